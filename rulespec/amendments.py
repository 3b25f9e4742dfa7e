"""Lines that would give a spec one more ambiguity. No file is written."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rulespec.diagnostics import Span, error
from rulespec.syntax import nodes
from rulespec.syntax.parsing.parser import parse_text


@dataclass(frozen=True)
class Rewrite:
    """The `new` lines stand in place of the `old`, which begin at `line`."""

    file: str
    line: int
    old: tuple[str, ...]
    new: tuple[str, ...]

    @property
    def span(self) -> Span:
        return Span(self.file, self.line, 1, len(self.old[0]), self.old[0])


@dataclass(frozen=True)
class Amendment:
    """The `declaration` of the ambiguity `name`, and the `rewrites` that make the rules read it."""

    name: str
    declaration: str
    rewrites: tuple[Rewrite, ...]


def rewritten(lines: Sequence[str], rewrites: Iterable[Rewrite]) -> str:
    """One file's text."""
    lines = [*lines]
    for each in sorted(rewrites, key=lambda each: -each.line):
        there = slice(each.line - 1, each.line - 1 + len(each.old))
        if tuple(lines[there]) != each.old:
            raise error("replay", each.span, "this line has changed", "discover the reading again")
        lines[there] = each.new
    return "\n".join(lines)


def apply(
    declarations: Sequence[nodes.Declaration],
    amendment: Amendment,
    lines_of: Callable[[str], Sequence[str]],
) -> list[nodes.Declaration]:
    """The ambiguity has the place of the first line that reads it."""
    amended, first = [*declarations], amendment.rewrites[0].span
    for file in dict.fromkeys(each.file for each in amendment.rewrites):
        places = [at for at, each in enumerate(declarations) if each.span.file == file]
        own = [each for each in amendment.rewrites if each.file == file]
        parsed = parse_text(rewritten(lines_of(file), own), Path(file), []) if places else []
        parsed = [each for each in parsed if each.span.file == file]
        if not places or len(parsed) != len(places):
            raise error("replay", own[0].span, "this is no line of the spec's own rules")
        for at, each in zip(places, parsed, strict=True):
            amended[at] = each
    added = parse_text(amendment.declaration, Path(first.file), [])
    if [(each.keyword, each.name) for each in added] != [("ambiguity", amendment.name)]:
        raise error("replay", first, f"expected the ambiguity `{amendment.name}` alone")
    return [*amended, replace(added[0], span=first, quotes=())]
