"""Finding the mistakes and the names of a spec as it stands in an editor, the edited part first."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from rulespec.configuration import Configuration
from rulespec.diagnostics import Diagnostic, InputError, Span
from rulespec.editing import glances, memory, mending
from rulespec.editing.drafts import Draft, StoppableTable, Superseded
from rulespec.editing.names import Names
from rulespec.lint.unused import unused
from rulespec.recovery import all_errors
from rulespec.spec import BASE, Heading, Spec
from rulespec.syntax import files, nodes
from rulespec.syntax.parsing.parser import Parsed, PartlyParsed, parse_text

# What is found before its configuration has been lowered to the end.
_EARLY = "early"


@dataclass(frozen=True)
class Sources:
    """A spec's own file, the files of variants for it, and the editor's texts by resolved path."""

    root: Path
    texts: Mapping[Path, str]
    variant_files: tuple[Path, ...] = ()

    def load(self) -> Spec:
        """Its tables are read later, so the caller puts the texts in use."""
        text = files.read_text(self.root)
        return Spec(str(self.root), self.root, parse_text(text, self.root, []), text=text)


class Problem(NamedTuple):
    """`under` is the first configuration in which it was met."""

    diagnostic: Diagnostic
    under: Configuration = BASE


@dataclass(frozen=True)
class Findings:
    """What is known so far. `problems` go by the part of the work that found them.

    Until it `is_complete`, the `names` are those of the base game and of the edited part.
    """

    sources: Sources
    problems: Mapping[Hashable, tuple[Problem, ...]] = field(default_factory=dict)
    names: Names | None = None
    spec: Spec | None = None
    files: frozenset[Path] = frozenset()
    is_complete: bool = False

    @property
    def all_problems(self) -> list[Problem]:
        first: dict[Diagnostic, Problem] = {}
        for each in (problem for found in self.problems.values() for problem in found):
            first.setdefault(each.diagnostic, each)
        return [*first.values()]

    @property
    def errors(self) -> list[Diagnostic]:
        return [each for each, _ in self.all_problems if each.severity == "error"]


def analyse(
    sources: Sources,
    edited: tuple[Path, int] | None = None,
    tell: Callable[[Findings], object] = lambda _: None,
    is_superseded: Callable[[], bool] = lambda: False,
) -> Findings:
    """Tells what it has found, stage by stage. `edited` is a file and the number of a line."""
    analysis = _Analysis(sources, tell, is_superseded)
    with analysis.buffers.in_use():
        analysis.run(edited)
    return analysis.findings


class _Analysis:
    def __init__(
        self,
        sources: Sources,
        tell: Callable[[Findings], object],
        is_superseded: Callable[[], bool],
    ) -> None:
        self.findings, self.buffers = Findings(sources), files.Buffers(sources.texts)
        self._sources, self._tell, self._is_superseded = sources, tell, is_superseded
        self._is_parsed = True

    def run(self, edited: tuple[Path, int] | None) -> None:
        root, warnings = self._sources.root, list[Diagnostic]()
        if edited:
            near = glances.near(root, *edited, StoppableTable(self._is_superseded))
            self._note(_EARLY, *map(Problem, near))
        draft = Draft(root, self._parse(root, warnings), warnings, self._is_superseded)
        beside = [n for path in self._sources.variant_files for n in self._parse(path, warnings)]
        is_game = any(each.keyword not in ("variant", "rulespec") for each in draft.declarations)
        is_game = is_game or not draft.variants
        if edited and self._is_parsed:
            draft.on_error = self._note_early
        if is_game:
            self._lower_edited(draft, beside, edited)
        is_sound = is_game and self._attempt(BASE, BASE, Span(str(root), 1, 1), draft.game)
        draft.on_error = lambda _: None
        self._note(_EARLY)
        for heading in draft.cases() if is_sound else ():
            if heading.context == BASE:
                self._case(draft, heading)
        self._publish(names=self._names(draft, beside), spec=draft)
        if is_game:
            self._lower_the_rest(draft, is_sound)
        if self._is_parsed:
            found = draft.warnings() if is_sound else [*warnings, *unused(draft.declarations)]
            self._note("warnings", *map(Problem, found))
        self._publish(names=self._names(draft, beside), is_complete=True)

    def _parse(self, path: Path, warnings: list[Diagnostic]) -> list[nodes.Declaration]:
        part, beyond = ("syntax", path), ("beyond syntax", path)
        try:
            found = parse_text(
                files.read_text(path, warnings=warnings), path, warnings, self._blocks
            )
        except InputError as problem:
            self._note(part, *map(Problem, problem.diagnostics))
            if isinstance(problem, PartlyParsed):
                lower = Draft(path, [], (), self._is_superseded).lower
                self._note(beyond, *map(Problem, all_errors(problem, lower).diagnostics))
            self._is_parsed = self._is_parsed and path != self._sources.root
            return mending.parseable(path, self._sources.texts)
        cleared = {**self.findings.problems, part: (), beyond: ()}
        self.findings = replace(self.findings, problems=cleared)
        return found

    def _blocks(self, text: str, file: str) -> Iterator[Parsed]:
        for parsed in memory.parse(text, file):
            self._stop_if_superseded()
            yield parsed

    def _stop_if_superseded(self) -> None:
        if self._is_superseded():
            raise Superseded

    def _lower_edited(
        self, draft: Draft, beside: list[nodes.Declaration], edited: tuple[Path, int] | None
    ) -> None:
        """A case or a variant may need another game than the base one."""
        if not edited:
            return
        path, line = edited
        own = (each for each in (*draft.declarations, *beside) if each.span.file == str(path))
        above = [each for each in own if each.span.line <= line]
        last = max(above, key=lambda each: each.span.line, default=None)
        if isinstance(last, nodes.Variant):
            name = str(path) if path in self._sources.variant_files else last.name
            self._game(draft, Configuration(variants=name), last.span)
        elif isinstance(last, nodes.Case):
            for heading in (each for each in draft.cases() if each.span == last.span):
                self._case(draft, heading)

    def _lower_the_rest(self, draft: Draft, is_sound: bool) -> None:
        """With a mistake in the base game, the variants are lowered only for their names."""
        others = {each.context: each.span for each in draft.variants}
        for path in self._sources.variant_files:
            others[Configuration(variants=path)] = Span(str(path), 1, 1)
        if not is_sound:
            for configuration in others:
                with suppress(InputError):
                    draft.game(configuration)
            return
        sound = [BASE, *(each for each, span in others.items() if self._game(draft, each, span))]
        cases: dict[Span, Heading] = {}
        for heading in (each for under in sound for each in draft.cases(under)):
            cases.setdefault(heading.span, heading)
        for heading in cases.values():
            self._case(draft, heading)
        counts = (Configuration(players=n) for n in draft.player_counts()[1:])
        for configuration in dict.fromkeys([*counts, *draft.configurations()]):
            self._game(draft, configuration, None)
        for family, file in draft.other_files():
            self._note(file, *_in_other_file(draft, family, file))

    def _game(self, draft: Draft, configuration: Configuration, span: Span | None) -> bool:
        return self._attempt(configuration, configuration, span, partial(draft.game, configuration))

    def _case(self, draft: Draft, heading: Heading) -> None:
        part = "case", heading.name
        self._attempt(part, heading.context, heading.span, partial(draft.case, heading))

    def _attempt(
        self, part: Hashable, under: Configuration, span: Span | None, work: Callable[[], object]
    ) -> bool:
        """A mistake that has no place of its own goes to `span`, if there is one."""
        if part in self.findings.problems:
            return not self.findings.problems[part]
        found: list[Diagnostic] = []
        try:
            work()
        except InputError as problem:
            found = [*_placed(problem, span)]
            if self._is_parsed:
                # The base game's own account of a mistake comes first.
                self._note(part, *(Problem(each, under) for each in found), is_first=part == BASE)
            return False
        if self._is_parsed:
            self._note(part)
        return True

    def _note_early(self, problem: InputError) -> None:
        known = self.findings.problems[_EARLY]
        if new := [n for n in map(Problem, _placed(problem, None)) if n not in known]:
            self._note(_EARLY, *known, *new)

    def _names(self, draft: Draft, beside: list[nodes.Declaration]) -> Names:
        return Names(draft.symbols_so_far(beside), [*draft.declarations, *beside])

    def _note(self, part: Hashable, *found: Problem, is_first: bool = False) -> None:
        earlier = self.findings.problems
        self._publish(
            problems={part: found} | dict(earlier) if is_first else {**earlier, part: found}
        )

    def _publish(self, **changes: Any) -> None:
        self._stop_if_superseded()
        self.findings = replace(self.findings, files=frozenset(self.buffers.asked), **changes)
        self._tell(self.findings)


def _placed(problem: InputError, span: Span | None) -> Iterator[Diagnostic]:
    for each in problem.diagnostics:
        if each.span.line or Path(each.span.file).is_absolute():
            yield each
        elif span:
            yield replace(each, span=span)


def _in_other_file(draft: Draft, family: nodes.Family, file: nodes.Text) -> Iterator[Problem]:
    """Only warnings, since the options that choose the file may change what it must fit."""
    try:
        draft.read_from(family, file)
    except InputError as problem:
        path = Path(file.span.file).parent / file.value
        own = (n for n in problem.diagnostics if Path(n.span.file) == path or n.span == file.span)
        yield from (Problem(replace(each, severity="warning")) for each in own)
