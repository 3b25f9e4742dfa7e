"""A spec that keeps the symbols of each game made from it, and whose lowering can be given up."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rulespec import patches
from rulespec.diagnostics import Diagnostic, InputError, Problems
from rulespec.lowering.game import Compiled
from rulespec.lowering.glance import glance
from rulespec.spec import BASE, Spec
from rulespec.symbols import outline
from rulespec.symbols.table import SymbolTable
from rulespec.syntax import nodes


class Superseded(Exception):
    """The text has changed again, so nobody wants the rest of the work."""


class StoppableTable(SymbolTable):
    """Lowering comes here for every name, which makes it the place to stop."""

    def __init__(self, is_superseded: Callable[[], bool]) -> None:
        super().__init__()
        self._is_superseded = is_superseded

    def use(self, kind: str, name: nodes.Named, owner: str = "", *, is_spelt: bool = True) -> None:
        if self._is_superseded():
            raise Superseded
        super().use(kind, name, owner, is_spelt=is_spelt)


class _Telling(Problems):
    def __init__(self, tell: Callable[[InputError], None]) -> None:
        super().__init__()
        self._tell = tell

    def add(self, problem: InputError) -> None:
        self._tell(problem)
        super().add(problem)


class Draft(Spec):
    """Each game has a table of its own, as in any command, so that its errors are the same."""

    def __init__(
        self,
        path: Path,
        declarations: list[nodes.Declaration],
        warnings: Sequence[Diagnostic],
        is_superseded: Callable[[], bool],
    ) -> None:
        super().__init__(str(path), path, declarations, warnings)
        self._is_superseded = is_superseded
        self._tables: list[SymbolTable] = []
        # Called with each as lowering meets it, long before they are raised together.
        self.on_error: Callable[[InputError], None] = lambda _: None

    def lower(self, patched: patches.Patched) -> Compiled:
        return Compiled(patched, str(self.path), self._table(), None, _Telling(self.on_error))

    def other_files(self) -> Iterator[tuple[nodes.Family, nodes.Text]]:
        """The tables and maps that no game so far has chosen."""
        read = {each.resolve() for each in self.files}
        for declared in self.declarations:
            if isinstance(declared, nodes.Family) and declared.file:
                folder = Path(declared.span.file).parent
                files = (
                    each for each in nodes.walk([declared.file]) if isinstance(each, nodes.Text)
                )
                yield from (
                    (declared, n) for n in files if (folder / n.value).resolve() not in read
                )

    def read_from(self, family: nodes.Family, file: nodes.Text) -> None:
        """As if the options had chosen that file."""
        chosen = replace(family, file=file)
        declarations = (chosen if each is family else each for each in self.declarations)
        glance(patches.apply(declarations, BASE), chosen, 0, self._table())

    def _table(self) -> SymbolTable:
        self._tables.append(StoppableTable(self._is_superseded))
        return self._tables[-1]

    def symbols_so_far(self, beside: Sequence[nodes.Declaration]) -> SymbolTable:
        """With those of the declarations `beside` the spec, in files of variants."""
        outline.declare(merged := SymbolTable(), written := [*self.declarations, *beside])
        merged.absorb(self._tables)
        outline.link(merged, written)
        return merged
