"""Finding what a spec says to no effect, or to another effect than it seems to have."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from rulespec.diagnostics import Diagnostic, warning
from rulespec.syntax import nodes

_ONE_TEXT = ("phase", "rule", "key")
_warning = partial(warning, "no-effect")


def ineffective(declarations: Sequence[nodes.Declaration]) -> list[Diagnostic]:
    parts = nodes.walk(declarations)
    found = [*_unreachable(parts), *_face_down_in_public(parts), *_absent_players(parts)]
    for part in parts:
        match part:
            case nodes.Labels():
                found += _labels(part)
            case nodes.Picture():
                found += _hidden_glyphs(part)
            case nodes.Family():
                found += _attributes(part)
    return sorted(found, key=lambda each: (each.span.file, each.span.line))


def _unreachable(parts: Sequence[nodes.Node]) -> Iterator[Diagnostic]:
    rules = {part.name for part in parts if isinstance(part, nodes.Rule) and part.keyword == "rule"}
    blocks = (each for part in parts for each in vars(part).values() if isinstance(each, tuple))
    for block in blocks:
        for last, following in pairwise(block):
            if isinstance(last, nodes.RuleCall) and last.rule.name not in rules:
                last = last.as_keyword
            if isinstance(last, nodes.Goto | nodes.Return | nodes.Break):
                left = {nodes.Goto: "step", nodes.Return: "rule", nodes.Break: "loop"}[type(last)]
                cause = f"this never runs, since `{last.span.text}` leaves the {left} at once"
                yield _warning(following.span, cause, "move it above that line, or remove it")
                break


def _face_down_in_public(parts: Sequence[nodes.Node]) -> Iterator[Diagnostic]:
    zones = [part for part in parts if isinstance(part, nodes.Zone)]
    public = {n.name for n in zones} - {n.name for n in zones if n.visibility != "public"}
    for part in parts:
        if isinstance(part, nodes.Move | nodes.Draw) and part.face_down:
            target = part.target
            while isinstance(target, nodes.Index):
                target = target.base
            if isinstance(target, nodes.Name) and target.name in public:
                cause = f"`face down` hides nothing, since `{target.name}` is public"
                yield _warning(part.span, cause, "declare it a `hidden` row, or remove `face down`")


def _absent_players(parts: Sequence[nodes.Node]) -> Iterator[Diagnostic]:
    declared = [part for part in parts if isinstance(part, nodes.Players)]
    counts = {None, *(n for each in declared for n in range(each.fewest, each.most + 1))}
    for part in parts:
        if isinstance(part, nodes.Known | nodes.Witness) and part.context.players not in counts:
            cause = f"this never applies, since the game is not for {part.context.players} players"
            yield _warning(part.context.span, cause, "correct the number, or remove the line")


def _labels(block: nodes.Labels) -> Iterator[Diagnostic]:
    """A later block may mean to override an earlier one, but a line in the same block does not."""
    seen: dict[tuple[str, str], nodes.Label] = {}
    for line in block.lines:
        earlier = seen.get((line.what, line.name), line)
        seen[line.what, line.name] = line
        if earlier != line:
            cause = f"this label for `{line.name}` gives way to a later one"
            yield _warning(earlier.span, cause, "remove one of them", (line.span, "this is used"))
        if line.what in _ONE_TEXT and line.texts[1:]:
            cause = f"a {line.what} has one label, so this second one is never shown"
            yield _warning(line.texts[1].span, cause, "remove it")


def _hidden_glyphs(picture: nodes.Picture) -> Iterator[Diagnostic]:
    for glyph, following in pairwise(picture.glyphs):
        if glyph.condition is None:
            cause = "this is never drawn, since the line above it always holds"
            yield _warning(following.span, cause, "put the line with no `if` last")


def _attributes(family: nodes.Family) -> Iterator[Diagnostic]:
    for each in family.attributes:
        if each.secret:
            cause = "`secret` does not hide an attribute: everybody knows what each kind is"
            yield _warning(each.span, cause, "remove it, and keep the pieces in a `hidden` zone")
        if each.name == "copies" and family.keyword == "pieces" and not family.file:
            cause = "an attribute called `copies` does not set the supply"
            yield _warning(each.span, cause, "put the number before each kind, as in `4 ace`")
