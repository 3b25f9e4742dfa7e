"""The declarations of one configuration, each lowered when it is first needed."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

from rulespec import ir, limits
from rulespec.diagnostics import Diagnostic, InputError, Problems, Span, clash, error
from rulespec.lowering.core.scope import Frame, Scope
from rulespec.patches import Patched
from rulespec.syntax import nodes

T = TypeVar("T")
D = TypeVar("D", bound=nodes.Declaration)

TYPE_KEYWORDS = ("enum", "pieces", "board", "regions", "subset", "type")
VALUE_KEYWORDS = ("zone", "var", "option", "table", "define", "ambiguity")
# These share one namespace. Every other keyword has its own.
_GLOBAL_KEYWORDS = (*TYPE_KEYWORDS, *VALUE_KEYWORDS)


class Program:
    def __init__(self, patched: Patched, players: int) -> None:
        self.patched = patched
        self.players = players
        self.problems = Problems()
        self.homes: dict[str, list[ir.Family]] | None = None
        self.files: set[Path] = set()
        self.warnings: list[Diagnostic] = [*patched.warnings]
        self.specialisations: Counter[str] = Counter()
        self._by_keyword: dict[object, Any] = {}
        self.globals: dict[str, nodes.Declaration] = {}
        self._check_names()
        self.rules = self.declared(nodes.Rule, "rule")
        self.phases = self.declared(nodes.Phase, "phase")
        self.seats = ir.Family("Player", tuple(f"p{n}" for n in range(1, players + 1)))
        self.phase_names = ir.Family("Phase", (*self.phases, "over"))
        self.variables: list[ir.Variable] = []
        self.zones: list[ir.Zone] = []
        self.cell_count = 0
        self.sites: dict[ir.Site, int] = {}
        self._done: dict[Hashable, Any] = {}
        self._under_way: list[Hashable] = []
        self.phase = self.internal_variable("phase", self.phase_names.type, Span(""))

    def _check_names(self) -> None:
        seen: dict[tuple[str, str], nodes.Declaration] = {}
        for each in self.patched.declarations:
            is_global = each.keyword in _GLOBAL_KEYWORDS
            if is_global:
                self.globals.setdefault(each.name, each)
            earlier = seen.setdefault(("" if is_global else each.keyword, each.name), each)
            if earlier is not each and each.keyword not in (*nodes.REPEATABLE, "rulespec"):
                with self.problems:
                    raise clash(f"`{each.name or each.keyword}`", each.span, earlier.span)
        self.problems.raise_any()

    def all(self, cls: type[D], *keywords: str) -> list[D]:
        if (key := ("all", cls, keywords)) not in self._by_keyword:
            found = (each for each in self.patched.declarations if each.keyword in keywords)
            self._by_keyword[key] = [each for each in found if isinstance(each, cls)]
        return cast(list[D], self._by_keyword[key])

    def declared(self, cls: type[D], *keywords: str) -> Mapping[str, D]:
        if (key := ("named", cls, keywords)) not in self._by_keyword:
            self._by_keyword[key] = {each.name: each for each in self.all(cls, *keywords)}
        return cast(dict[str, D], self._by_keyword[key])

    def is_label(self, name: str) -> bool:
        """Whether a phase or a reading has this name."""
        ambiguities = self.all(nodes.Ambiguity, "ambiguity")
        return name in self.phases or any(r.name == name for a in ambiguities for r in a.readings)

    def scope(self, owner: str = "") -> Scope:
        return Scope(self, Frame(owner))

    def once(self, key: Hashable, what: str, span: Span, lower: Callable[[], T]) -> T:
        """`lower()`, remembered under `key` with any error, and refused if it needs itself."""
        if key in self._under_way:
            hint = "recursion is not allowed; use a loop, or a phase that repeats"
            raise error("cycle", span, f"`{what}` depends on itself", hint)
        if key not in self._done:
            self._under_way.append(key)
            try:
                self._done[key] = lower()
            except InputError as problem:
                self._done[key] = problem
            finally:
                self._under_way.pop()
        if isinstance(result := self._done[key], InputError):
            raise InputError(*result.diagnostics)
        return cast(T, result)

    def is_under_way(self, key: Hashable) -> bool:
        return key in self._under_way

    @contextmanager
    def collecting(self, span: Span) -> Iterator[None]:
        """Notes an error and goes on, so that one run reports several."""
        with self.problems:
            try:
                yield
            except RecursionError:
                raise limits.too_deep(span) from None

    def allocate(self, storage: ir.Variable | ir.Zone) -> None:
        cell_count = self.cell_count + storage.length * storage.width
        limits.enforce(cell_count, limits.STATE_CELLS, "values in the state", storage.span)
        self.cell_count = cell_count
        if isinstance(storage, ir.Variable):
            self.variables.append(storage)
        else:
            self.zones.append(storage)

    def internal_variable(self, name: str, type_: ir.Type, span: Span) -> ir.Variable:
        variable = ir.Variable(name, (), "public", self.cell_count, span, True, type_, type_.low)
        self.allocate(variable)
        return variable

    def visit(self, site: ir.Site) -> ir.Visit:
        return ir.Visit(site.span, self.sites.setdefault(site, len(self.sites)))
