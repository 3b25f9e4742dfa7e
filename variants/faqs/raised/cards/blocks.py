"""One card that stops others, that answers another, or that a requirement spares."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir import build
from variants.faqs.effects.folding import conjuncts, none_and_some, parts, supposing
from variants.faqs.effects.leads import Lead
from variants.faqs.effects.prose import is_named
from variants.faqs.effects.sorts import MOST_LISTED
from variants.faqs.effects.uses import (
    Card,
    Deed,
    Effects,
    Requirement,
    Use,
    counted_card,
    given,
    needed,
)
from variants.faqs.raised.subjects import Raised
from variants.grouping import grouped

Reach = Literal["own", "player", "place"]


@dataclass(frozen=True)
class Block(Raised):
    """In `zone`, or by its lasting effect if there is none, `card` stops these deeds.

    It is the actor's `own`, or lies with the `player` or at the `place` that is chosen. Some deeds
    may still be aimed at the card `itself`, and others are `spared`.
    """

    kind = "block"
    part = "cards"
    card: Card
    zone: str
    reach: Reach
    stopped: tuple[Deed, ...]
    itself: tuple[Deed, ...]
    spared: tuple[Deed, ...]
    reason: str


@dataclass(frozen=True)
class Defence(Raised):
    """Whoever holds `card` may take `action`, where `attack` would ask for one of the `others`."""

    kind = "defence"
    part = "cards"
    card: Card
    attack: Card
    action: Deed
    others: tuple[Deed, ...]


@dataclass(frozen=True)
class Exemption(Raised):
    """A requirement never refuses `card`, nor anything while the card is in the actor's `zone`."""

    kind = "exemption"
    part = "cards"
    card: Card
    reason: str
    zone: str


class _Stop(NamedTuple):
    card: Card
    zone: str
    reach: Reach
    use: Use
    requirement: Requirement
    deeds: tuple[Deed, ...]
    spares_itself: bool
    mark: ir.Expr


def blocks(effects: Effects) -> Iterator[Lead]:
    flags = _flags(effects)
    by_use = {use: [*_stops(effects, use, flags)] for use in effects.uses}
    stops = [
        stop
        for use, own in by_use.items()
        for stop in own
        if all(
            any((n[:3], n.deeds) == (stop[:3], stop.deeds) for n in by_use[other])
            for other in effects.namesakes(use)
        )
    ]
    for (card, zone, reach), alike in grouped(stops, lambda each: each[:3]).items():
        reasons = {each.requirement.reason for each in alike}
        subject = Block(
            (card.name, zone) if zone else (card.name,),
            card,
            zone,
            reach,
            _once_each([deed for each in alike for deed in each.deeds], reach),
            tuple(dict.fromkeys(each.use.deed for each in alike if each.spares_itself)),
            _spared(effects, alike) if reach != "own" else (),
            reasons.pop() if len(reasons) == 1 else "",
        )
        yield Lead(subject, alike[0].use.site, tuple(each.requirement.span for each in alike))
    told = {each.requirement.span for each in stops}
    yield from _exemptions(effects, told)
    yield from _defences(effects)


def _once_each(deeds: list[Deed], reach: Reach) -> tuple[Deed, ...]:
    """A card that may not be played is named once, however many ways there are to play it."""
    alike = grouped(deeds, lambda each: (reach == "own" and each.card) or each)
    return tuple(first for first, *_ in alike.values())


def _flags(effects: Effects) -> dict[ir.Variable, Card]:
    """Each flag of a player that only one card sets, and only for whoever plays it."""
    setters: dict[ir.Variable, set[Card | None]] = {}
    for use, lines in effects.scripts:
        for line in lines:
            if isinstance(store := line.statement, ir.Store | ir.Roll):
                if isinstance(store, ir.Store) and store.value == build.FALSE:
                    continue
                is_own = use and [*map(line.value, store.indices)] == [use.actor]
                card = use.cards.get(line) if use and is_own else None
                setters.setdefault(store.variable, set()).add(card)
    return {
        flag: card
        for flag, (card, *others) in setters.items()
        if card and not others and flag.type.family == ir.TRUTH and not flag.initial
    }


def _stops(effects: Effects, use: Use, flags: dict[ir.Variable, Card]) -> Iterator[_Stop]:
    for requirement in use.requirements:
        for mark in dict.fromkeys(parts(requirement.condition)):
            if isinstance(mark, ir.Count) and (card := counted_card(mark)):
                zone, at = mark.of.zone.name, mark.of.indices
            elif isinstance(mark, ir.Load) and (card := flags.get(mark.variable)):
                zone, at = "", mark.indices
            else:
                continue
            without, rest = (
                supposing(requirement.condition, {mark: n}) for n in none_and_some(mark)
            )
            if without == build.FALSE or not (reach := _reach(effects, use, at)):
                continue
            if reach == "player":
                rest = supposing(rest, _apart(at[0], use.actor))
            if (zone or reach == "player") and (found := _stopped(effects, use, rest, card, reach)):
                yield _Stop(card, zone, reach, use, requirement, *found, mark)


def _apart(one: ir.Expr, other: ir.Expr) -> dict[ir.Expr, ir.Expr]:
    return {
        build.binary(op, *pair): build.const(op == "!=")
        for op in ("==", "!=")
        for pair in ((one, other), (other, one))
    }


def _reach(effects: Effects, use: Use, at: tuple[ir.Expr, ...]) -> Reach | None:
    if at == (use.actor,):
        return "own"
    for parameter in use.action.parameters:
        if at == parameter.locals:
            return "player" if parameter.type.family == effects.game.seats else "place"
    return None


def _stopped(
    effects: Effects, use: Use, rest: ir.Expr, card: Card, reach: Reach
) -> tuple[tuple[Deed, ...], bool] | None:
    """The deeds that `rest` refuses, and whether the card itself may still be chosen."""
    if rest == build.FALSE:
        return (use.deed if reach != "own" or not use.is_asked else Deed(use.action.name),), False
    for parameter in use.singles(effects.pieces):
        kinds = parameter.type.values
        barred = [each for each in kinds if given(rest, parameter, each) == build.FALSE]
        if reach == "own" and 0 < len(barred) <= MOST_LISTED:
            return tuple(use.own_deed(parameter, each) for each in barred), False
        left = [Card(parameter.type.family, each) for each in kinds if each not in barred]
        if reach == "place" and left == [card]:
            return (use.deed,), True
    return None


def _spared(effects: Effects, stops: list[_Stop]) -> tuple[Deed, ...]:
    """Other cards that are aimed at the same sort of thing, and never look for this one."""
    mark = stops[0].mark
    assert isinstance(mark, ir.Count | ir.Load)
    storage = mark.of.zone if isinstance(mark, ir.Count) else mark.variable

    def looks(use: Use) -> bool:
        tests = [each.condition for each in use.requirements]
        tests += (each.condition for line in use.lines for each in line.tests)
        return any(
            counted_card(part) == stops[0].card
            or (isinstance(part, ir.Load) and part.variable is storage)
            for test in {id(each): each for each in tests}.values()
            for part in parts(test)
        )

    aimed = [u for u in effects.uses if u.deed.card and u.singles([storage.indices[0].family])]
    looking = {use.deed.card for use in aimed if looks(use)}
    return tuple(dict.fromkeys(use.deed for use in aimed if use.deed.card not in looking))


def _exemptions(effects: Effects, told: set[Span]) -> Iterator[Lead]:
    found = []
    for use in effects.uses:
        for parameter in use.singles(effects.pieces):
            for each in use.requirements:
                if each.reason and each.span not in told and each.reads(parameter):
                    found.append((use, each, _exemption(effects.game, use, each, parameter)))
    for alike in grouped(found, lambda each: each[1].reason).values():
        subject, *others = {each for *_, each in alike}
        if subject and not others:
            yield Lead(subject, alike[0][0].site, tuple(each.span for _, each, _ in alike))


def _exemption(
    game: ir.Game, use: Use, requirement: Requirement, parameter: ir.Parameter
) -> Exemption | None:
    family, condition = parameter.type.family, requirement.condition
    rests = [given(condition, parameter, each) for each in family.type.values]
    if rests.count(build.TRUE) != 1 or build.FALSE in rests or len(rests) <= MOST_LISTED:
        return None
    card = Card(family, rests.index(build.TRUE))
    # A kind that merely has the lowest number is no exception that the rules make.
    pair = {parameter.locals[0], build.const(card.kind)}
    if not any(isinstance(n, ir.Binary) and {n.left, n.right} == pair for n in parts(condition)):
        return None
    is_all_it_asks = len({each for each in rests if each != build.TRUE}) == 1
    if is_all_it_asks or is_named(game, card, requirement.reason):
        return None
    lifting = (
        part.of.zone.name
        for part in parts(condition)
        if isinstance(part, ir.Count)
        and (counted_card(part), part.of.indices) == (card, (use.actor,))
        and supposing(condition, {part: none_and_some(part)[1]}) == build.TRUE
    )
    return Exemption((card.name,), card, requirement.reason, next(lifting, ""))


def _defences(effects: Effects) -> Iterator[Lead]:
    for use in effects.uses:
        attack, others = use.deed.card, effects.beside(use)
        tests = [n for each in use.requirements for n in conjuncts(each.condition)]
        if not (use.is_asked and attack and others and len(tests) == 1):
            continue
        count, leading = needed(tests[0]), [u for u, _ in effects.entries(use.phase) if u]
        is_rivals = all(each.actor != use.actor for each in leading if each.phase != use.phase)
        is_held = count and count.of.zone.visibility == "private" and is_rivals
        if count and is_held and count.of.indices == (use.actor,) and (card := counted_card(count)):
            rest = tuple(Deed(each.action.name) for each in others)
            subject = Defence(
                (card.name, attack.name), card, attack, Deed(use.action.name, card), rest
            )
            yield Lead(subject, use.site, (use.action.procedure.span,))
