"""A parsed spec, from which a `Game` is made for any configuration."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from rulespec import amendments, catalogue, patches
from rulespec.configuration import Configuration
from rulespec.diagnostics import Diagnostic, InputError, Problems, Span, error
from rulespec.lint.ineffective import ineffective
from rulespec.lint.unused import unused
from rulespec.provenance import Notes
from rulespec.syntax import files, nodes
from rulespec.syntax.parsing.parser import PartlyParsed, parse_text

if TYPE_CHECKING:
    from rulespec import ir
    from rulespec.lowering.game import Compiled
    from rulespec.symbols.table import SymbolTable

BASE = Configuration()


@dataclass(frozen=True)
class Heading:
    """A variant or a case, as it is listed. `context` is the configuration that it names."""

    name: str
    text: str
    context: Configuration
    notes: Notes
    span: Span


class Spec:
    """`name` is what finds it again: a shipped game's name, or the path that was given.

    `text` is that of its own file. It may have an `amendment`, which no file holds.
    """

    def __init__(
        self,
        name: str,
        path: Path,
        declarations: list[nodes.Declaration],
        warnings: Sequence[Diagnostic] = (),
        *,
        text: str | None = None,
        amendment: amendments.Amendment | None = None,
    ) -> None:
        self.name = name
        self.path = path
        self.declarations = tuple(declarations)
        self.amendment = amendment
        self._text = text
        self._warnings = tuple(warnings)
        self._games: dict[Configuration, Compiled] = {}

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_games": {}}

    def lines(self, file: str) -> list[str]:
        is_own = self._text is not None and file == str(self.path)
        return files.normalise(self._text or "" if is_own else files.read_text(Path(file))).split(
            "\n"
        )

    def amended(self, amendment: amendments.Amendment) -> Spec:
        declarations = amendments.apply(self.declarations, amendment, self.lines)
        return Spec(self.name, self.path, declarations, amendment=amendment)

    def player_counts(self, configuration: Configuration = BASE) -> range:
        return patches.player_counts(
            patches.apply(self.declarations, configuration), str(self.path)
        )

    def game(self, configuration: Configuration = BASE) -> ir.Game:
        return self._compiled(configuration).game

    def _compiled(self, configuration: Configuration) -> Compiled:
        if configuration not in self._games:
            patched = patches.apply(self.declarations, configuration)
            if configuration.players is None:
                fewest = patches.player_counts(patched, str(self.path))[0]
                self._games[configuration] = self._compiled(replace(configuration, players=fewest))
            else:
                self._games[configuration] = self.lower(patched)
        return self._games[configuration]

    def lower(self, patched: patches.Patched) -> Compiled:
        from rulespec.lowering.game import Compiled

        return Compiled(patched, str(self.path))

    @property
    def files(self) -> list[Path]:
        """The files behind every game that has been made so far."""
        declaring = {self.path, *(Path(each.span.file) for each in self.declarations)}
        return sorted(declaring.union(*(each.files for each in self._games.values())))

    @property
    def variants(self) -> list[Heading]:
        return [
            Heading(
                each.name, each.text, Configuration(variants=(each.name,)), each.notes, each.span
            )
            for each in self.declarations
            if isinstance(each, nodes.Variant)
        ]

    @property
    def rulebooks(self) -> list[nodes.Rulebook]:
        return [each for each in self.declarations if isinstance(each, nodes.Rulebook)]

    def cases(self, configuration: Configuration = BASE) -> list[Heading]:
        """A case that a variant adds names that variant."""
        declarations = patches.apply(self.declarations, configuration).declarations
        ambiguities = [each.name for each in declarations if each.keyword == "ambiguity"]
        own = set(map(id, self.declarations))
        found = []
        for each in declarations:
            if isinstance(each, nodes.Case):
                context = patches.configuration_of(each.context, ambiguities)
                if id(each) not in own:
                    context = Configuration(variants=configuration.variants).overlaid(context)
                found.append(Heading(each.name, each.question, context, each.notes, each.span))
        return found

    def case(
        self, heading: Heading, configuration: Configuration = BASE
    ) -> tuple[ir.Game, ir.Case]:
        """The case under `configuration`, with its own choices on top."""
        merged = configuration.overlaid(heading.context)
        counts = self.player_counts(merged)
        if heading.context.players is not None and heading.context.players not in counts:
            cause = f"the case is for {heading.context.players} players, which the game is not"
            raise error("range", heading.span, cause, f"choose from {counts[0]} to {counts[-1]}")
        return self._compiled(merged).case(heading.name)

    def drafted(self, text: str, configuration: Configuration) -> tuple[ir.Game, ir.Case]:
        """A case that is not in the spec, whatever configuration its `text` names."""
        (declared,) = parse_text(text, self.path, [])
        assert isinstance(declared, nodes.Case)
        return self.borrowed(declared, configuration)

    def borrowed(self, case: nodes.Case, configuration: Configuration) -> tuple[ir.Game, ir.Case]:
        """A case of another spec, under this one's rules."""
        return self._compiled(configuration).case(case)

    def attributes(self, family: nodes.Family, configuration: Configuration) -> list[ir.Table]:
        return self._compiled(configuration).attributes(family)

    def validate(self) -> None:
        """Compiles every variant and case, so that a mistake in an unused one is still found."""
        self.game()
        problems = Problems()
        for variant in self.variants:
            with problems:
                self.game(variant.context)
        for case in self.cases():
            with problems:
                self.case(case)
        problems.raise_any()

    def symbols(self, configuration: Configuration | None = None) -> SymbolTable:
        """The names under `configuration`, or under each one that the spec names.

        Lowering goes as far as any errors let it. They are for `validate` to report.
        """
        from rulespec.lowering.game import Compiled
        from rulespec.symbols import outline, table

        outline.declare(symbols := table.SymbolTable(), self.declarations)
        written, lowered = list(self.declarations), set[Span]()
        for each in [configuration] if configuration else dict.fromkeys(self.configurations()):
            with suppress(InputError):
                patched = patches.apply(self.declarations, each)
                written += [variant for variant in patched.variants if variant not in written]
                compiled = Compiled(patched, str(self.path), symbols)
                for case in self.cases(each):
                    if case.span not in lowered and each.overlaid(case.context) == each:
                        lowered.add(case.span)
                        with suppress(InputError):
                            compiled.case(case.name)
        outline.link(symbols, written)
        return symbols

    def configurations(self) -> Iterator[Configuration]:
        """Between them, these put every line of the spec in force."""
        parts = nodes.walk(self.declarations)
        ambiguities = [each.name for each in parts if isinstance(each, nodes.Ambiguity)]
        groups = [(BASE, self.declarations)] + [
            (Configuration(variants=each.name), tuple(edit.declaration for edit in each.edits))
            for each in self.declarations
            if isinstance(each, nodes.Variant)
        ]
        for under, declarations in groups:
            yield under
            for each in declarations:
                if isinstance(each, nodes.Case | nodes.Known | nodes.Witness | nodes.Ambiguity):
                    yield under.overlaid(patches.configuration_of(each.context, ambiguities))

    def warnings(self) -> list[Diagnostic]:
        """The `input_warnings`, and what is declared and never used under any variant."""
        return [*self.input_warnings(), *unused(self.declarations)]

    def input_warnings(self) -> list[Diagnostic]:
        """What was left out, overridden or guessed in making the games so far, or the base game."""
        if not self._games:
            with suppress(InputError):
                self.game()
        found = (each for compiled in self._games.values() for each in compiled.warnings)
        variants = (each for compiled in self._games.values() for each in compiled.variants)
        no_effect = ineffective(
            [*self.declarations, *(n for n in variants if n not in self.declarations)]
        )
        return list(dict.fromkeys([*self._warnings, *found, *no_effect]))


def load(game: str | PathLike[str]) -> Spec:
    """Reads a spec, by its path or by the name of a shipped game."""
    path = catalogue.locate(str(game))
    warnings: list[Diagnostic] = []
    return _parsed(str(game), files.read_text(path, warnings=warnings), path, warnings)


def loads(text: str, *, path: str | PathLike[str] = "spec.rules") -> Spec:
    """Reads a spec from text. Files that it names are looked for beside `path`."""
    return _parsed(str(path), text, Path(path), [])


def _parsed(name: str, text: str, path: Path, warnings: list[Diagnostic]) -> Spec:
    try:
        return Spec(name, path, parse_text(text, path, warnings), warnings, text=text)
    except PartlyParsed as partly:
        from rulespec.recovery import all_errors

        raise all_errors(partly, Spec(name, path, []).lower) from None
