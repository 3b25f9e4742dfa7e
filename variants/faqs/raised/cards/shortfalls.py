"""What happens when an effect cannot be done in full: too little to draw, or a count at its end."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rulespec import ir
from rulespec.ir import build
from variants.faqs.effects.folding import conjuncts, folded, parts, unknown
from variants.faqs.effects.leads import Lead
from variants.faqs.effects.prose import Passage, Prose, Sources
from variants.faqs.effects.scripts import Line, Test
from variants.faqs.effects.uses import Deed, Effects
from variants.faqs.raised.subjects import Raised
from variants.grouping import grouped

# A higher ceiling is most likely there only to keep the game finite.
_HIGHEST_CEILING = 12


class Remedy(NamedTuple):
    """The zone is refilled from the `other`, or that is drawn from `instead`, or neither.

    If it `falls_short`, what still cannot be drawn is forgone.
    """

    way: Literal["refill", "instead", "none"]
    other: str
    falls_short: bool


@dataclass(frozen=True)
class EmptySource(Raised):
    """Of all draws from `zone`, or of those for one `deed`. `text` tells what else follows."""

    kind = "empty"
    zone: str
    deed: Deed | None
    remedy: Remedy
    text: Prose


@dataclass(frozen=True)
class Clamp(Raised):
    kind = "clamp"
    variable: str
    limit: int
    is_ceiling: bool


class _Draw(NamedTuple):
    zone: ir.Zone
    remedy: Remedy | None
    deed: Deed | None
    line: Line
    sites: tuple[int, ...]


def empty_sources(effects: Effects, sources: Sources) -> Iterator[Lead]:
    draws = [each for each in _draws(effects) if _is_shown(effects.game, "zone", each.zone)]
    for zone, of_zone in grouped(draws, lambda each: each.zone).items():
        is_uniform = len({each.remedy for each in of_zone}) == 1
        deeds = {each.deed for each in of_zone}
        parted = [of_zone] if is_uniform else grouped(of_zone, lambda each: each.deed).values()
        for alike in parted:
            first, is_general = alike[0], is_uniform and (len(deeds) > 1 or None in deeds)
            deed = None if is_general else first.deed
            is_forgone = first.remedy and first.remedy.way == "none"
            # To take from a rival's hand is no draw, and says nothing of one's own running out.
            is_hand = zone.visibility == "private"
            if is_forgone and (is_hand or (is_general and _is_refilled(effects, zone))):
                continue
            if first.remedy and (deed or is_general) and len({n.remedy for n in alike}) == 1:
                names = (zone.name, deed.name) if deed else (zone.name,)
                spans = tuple(effects.game.sites[n].span for each in alike for n in each.sites)
                site = next(iter(first.sites), None)
                text = _sequel(effects, sources, first) if first.remedy.way == "none" else ()
                is_bare = is_general and first.remedy.way == "none" and not text
                if is_bare and _sets_off_more(effects, zone):
                    continue
                yield Lead(
                    EmptySource(names, zone.name, deed, first.remedy, text),
                    site,
                    (*spans, zone.span),
                )


def _is_refilled(effects: Effects, zone: ir.Zone) -> bool:
    """Whether some other rule fills it because it is low."""
    lines = (line for _, each in effects.scripts for line in each if _refill(line, zone))
    tested = (part for line in lines for test in line.tests for part in parts(test.condition))
    return any(isinstance(each, ir.Size) and each.of.zone is zone for each in tested)


def _sets_off_more(effects: Effects, zone: ir.Zone) -> bool:
    """Whether its being empty may also end the game or change a count, which is the real answer."""
    return any(
        _sized(test.condition, zone, is_empty=True) != build.FALSE
        for _, lines in effects.scripts
        for line in lines
        if isinstance(line.statement, ir.Goto | ir.Store)
        for test in line.tests
        if any(isinstance(n, ir.Size) and n.of.zone is zone for n in parts(test.condition))
    )


def _sequel(effects: Effects, sources: Sources, draw: _Draw) -> Prose:
    """The source of the rule that draws, if it speaks of the zone's running out."""
    for site in (effects.game.sites[each] for each in draw.line.sites[:-3:-1]):
        text, name = sources.of(site.notes, (), effects.game), draw.zone.name.replace("_", " ")
        if re.search(rf"{re.escape(name)} (runs out|is empty|is gone)", text):
            return (Passage(text),)
    return ()


def _is_shown(game: ir.Game, kind: str, storage: ir.Storage) -> bool:
    return not storage.internal and game.labels.get((kind, storage.name)) != ("",)


def _draws(effects: Effects) -> Iterator[_Draw]:
    """Those before which the rules look at what is left. No remedy means one beyond our words."""
    for use, lines in effects.scripts:
        for at, line in enumerate(lines):
            draw = line.statement
            if (
                not isinstance(draw, ir.Draw)
                or draw.source.zone.part_of
                or draw.source.zone.internal
            ):
                continue
            zone = draw.source.zone
            near = [n for n in lines if n.acts and n.rules[: len(line.rules)] == line.rules]
            later = (n.statement for n in lines[at + 1 : at + 30] if n.sites == line.sites)
            # One `draw … reshuffling` is two draws.
            if any(isinstance(n, ir.Draw) and n.span == draw.span for n in later):
                continue
            if found := _remedy(zone, line, draw, near):
                deed = effects.deed_at(use, line) if use else None
                yield _Draw(zone, found[0], deed if deed and deed.card else None, line, found[1])


def _sized(expr: ir.Expr, zone: ir.Zone, *, is_empty: bool) -> ir.Expr:
    def supposal(part: ir.Expr) -> ir.Expr | None:
        if isinstance(part, ir.Size) and zone.name in (part.of.zone.name, part.of.zone.part_of):
            return build.ZERO if is_empty else unknown(part, low=int(part.of.zone is zone))
        return None

    return folded(expr, {}, supposal)


def _means_empty(test: Test, zone: ir.Zone) -> bool:
    both = [_sized(test.condition, zone, is_empty=each) for each in (True, False)]
    return both == [build.TRUE, build.FALSE]


def _remedy(
    zone: ir.Zone, line: Line, draw: ir.Draw, near: Sequence[Line]
) -> tuple[Remedy | None, tuple[int, ...]] | None:
    """With the sites that decide it."""
    limits = (
        build.binary("<", build.ZERO, line.value(draw.amount)),
        *(t.condition for t in line.tests),
    )
    falls_short = any(_sized(each, zone, is_empty=True) == build.FALSE for each in limits)
    shared = {each.span for each in line.tests}

    def is_for_empty(other: Line) -> bool:
        own = [t for t in other.tests if t.span != other.statement.span]
        gates = [t for t in own if _means_empty(t, zone)]
        is_before = near.index(other) < near.index(line)
        if not gates or not (is_before or any(t.span in shared for t in gates)):
            return False
        return all(t in gates or t.span in shared for t in own)

    built_in = [n for n in near if n.statement.span == draw.span and _refill(n, zone)]
    if built_in:
        return Remedy("refill", _refill(built_in[0], zone), falls_short), line.sites[-1:]
    then = list({n.statement.span: n for n in near if is_for_empty(n)}.values())
    then = [each for each in then if not isinstance(each.statement, ir.Shuffle)]
    if not then:
        around = shared - {draw.span}
        others = (t for n in near for t in n.tests if t.span in around and t not in line.tests)
        is_tested = any(_sized(t.condition, zone, is_empty=True) == build.TRUE for t in others)
        remedy = None if is_tested else Remedy("none", "", True)
        return (remedy, line.sites[-1:]) if falls_short else None
    other, sites = then[0].statement, (*then[0].sites[-1:], *line.sites[-1:])
    if len(then) == 1 and (source := _refill(then[0], zone)):
        return Remedy("refill", source, falls_short), sites
    if len(then) == 1 and isinstance(other, ir.Draw) and other.target == draw.target:
        is_alike = other.amount == draw.amount == build.ONE
        return Remedy("instead", other.source.zone.name, False) if is_alike else None, sites
    return None, sites


def _refill(line: Line, zone: ir.Zone) -> str:
    """The name of another zone, if the line moves the whole of it into this one."""
    move = line.statement
    if not (isinstance(move, ir.Move | ir.MoveRun) and move.source and move.target):
        return ""
    amount = line.value(move.amount if isinstance(move, ir.Move) else move.length)
    is_all = isinstance(amount, ir.Size) or (isinstance(amount, ir.Count) and line.is_looped)
    is_filtered = sum(each.span == move.span for each in line.tests) > 2
    is_other = move.target.zone is zone and not move.source.zone.part_of
    return move.source.zone.name if is_all and is_other and not is_filtered else ""


def clamps(effects: Effects) -> Iterator[Lead]:
    for _, lines in effects.scripts:
        for line in lines:
            store = line.statement
            if isinstance(store, ir.Store) and _is_shown(effects.game, "var", store.variable):
                name, type_ = store.variable.name, store.variable.type
                is_ceiling = _clamped(line, store) if type_.family == ir.NUMBER else None
                limit = type_.high if is_ceiling else type_.low
                if is_ceiling is None or _stops_sooner(effects, store.variable, limit, is_ceiling):
                    continue
                if 1 < limit <= _HIGHEST_CEILING if is_ceiling else not limit:
                    spans = tuple(effects.game.sites[each].span for each in line.sites[-1:])
                    subject = Clamp(
                        (name, "most" if is_ceiling else "least"), name, limit, is_ceiling
                    )
                    yield Lead(subject, line.sites[-1] if line.sites else None, spans)


def _stops_sooner(effects: Effects, variable: ir.Variable, limit: int, is_ceiling: bool) -> bool:
    """Whether some other rule holds it to another limit."""
    values = (
        line.value(line.statement.value)
        for _, lines in effects.scripts
        for line in lines
        if isinstance(line.statement, ir.Store) and line.statement.variable is variable
    )
    return any(
        isinstance(end, ir.Const) and end.value != limit
        for each in values
        if isinstance(each, ir.Binary) and each.op == ("min" if is_ceiling else "max")
        for end in (each.left, each.right)
    )


def _clamped(line: Line, store: ir.Store) -> bool | None:
    """True if a gain stops at the top of the variable's type, and False if a loss at the bottom."""
    old, type_ = line.value(build.load(store.variable, store.indices)), store.variable.type
    value = line.value(store.value)
    if not isinstance(value, ir.Binary) or old not in parts(value):
        return None
    for op, end in (("min", type_.high), ("max", type_.low)):
        if value.op == op and build.const(end) in (value.left, value.right):
            return op == "min"
    # A gain that is only one effect of a test with other parts, and has no `else`.
    own = conjuncts(line.tests[-1].condition) if line.tests and not line.tests[-1].is_exit else []
    has_room = build.binary("<", old, build.const(type_.high)) in own
    return (
        True if has_room and len(own) > 1 and value == build.binary("+", old, build.ONE) else None
    )
