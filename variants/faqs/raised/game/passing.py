"""May I pass or decline, may I then come back, and who starts a later round?"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal

from engines.facts import Shown
from engines.steps import Said
from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import traits, walk
from variants.faqs.effects.uses import Card
from variants.faqs.entries import Entry
from variants.faqs.raised.game.conditions import is_by_seat, is_round, opened
from variants.faqs.raised.game.context import Context, sourced
from variants.faqs.raised.game.lines import (
    Line,
    lines,
    live_actions,
    live_phases,
    read,
    steps_of,
    written,
)
from variants.faqs.raised.subjects import Raised
from variants.grouping import grouped

# What a move that does little is called, even if it costs something.
_OF_PASSING = r"\b(pass|skip|decline|refuse|check|fold|hold|stop|stay|wait|end|done|finish|no\w*)\b"
_MOST_LISTED = 6


@dataclass(frozen=True)
class MustMove(Raised):
    kind: ClassVar[str] = "pass"


@dataclass(frozen=True)
class PassedOut(Raised):
    """Whoever makes this `action` has no more turns `until` then."""

    kind: ClassVar[str] = "pass"
    action: str
    until: Literal["next_round", "end", "later"]


@dataclass(frozen=True)
class MayDecline(Raised):
    """One may always turn down these `actions`, by a move that is named `instead` or by none."""

    kind: ClassVar[str] = "decline"
    actions: tuple[str, ...]
    instead: str = ""


@dataclass(frozen=True)
class Compulsory(Raised):
    """Choices that cannot be turned down: some `actions`, or those of some `cards`."""

    kind: ClassVar[str] = "compulsory"
    actions: tuple[str, ...] = ()
    cards: tuple[Card, ...] = ()


@dataclass(frozen=True)
class NewRound(Raised):
    """The spec's `sentence` says who starts, or else the lead goes round. What is always
    `announced` stands with the player counts for which it is.
    """

    kind: ClassVar[str] = "new-round"
    sentence: str
    counts: tuple[int, ...]
    announced: tuple[tuple[tuple[Said, ...], tuple[int, ...]], ...]


def passing_entries(context: Context) -> Iterator[Entry]:
    if context.is_uniform(_free_moves):
        yield from _passes(context)
    yield from _asks(context)
    yield from _new_round(context)


def owning_kind(game: ir.Game, place: str) -> Card | None:
    """The kind whose own rule has this name, or holds the ask that has."""
    for site in game.sites:
        name, dot, _ = site.name.partition(".")
        if site.kind == "rule" and dot and re.match(rf"{re.escape(name)}[._]", place):
            for family in (each.family for each in game.supplies if name in each.family.numbers):
                return Card(family, family.numbers[name])
    return None


def _is_free(action: ir.Action) -> bool:
    tests = (each.condition for each in action.guard if isinstance(each, ir.When))
    return not action.parameters and all(each.low for each in tests)


def _free_moves(context: Context) -> set[tuple[str, bool]]:
    """Those with no argument, which may be ways to pass, and whether each is always open."""
    actions = (action for _, action, _ in steps_of(live_phases(context.game)) if action)
    return {(each.name, _is_free(each)) for each in actions if not each.parameters}


def _does_nothing(game: ir.Game, action: ir.Action) -> bool:
    """It changes only whose turn it is, and flags."""
    effects = [traits(each) for each in walk([action.procedure])]
    return not action.parameters and not any(
        each.tells
        or any(
            isinstance(n, ir.Zone)
            or (
                isinstance(n, ir.Variable)
                and not n.internal
                and n.type.family not in (game.seats, ir.TRUTH, game.phase_names)
            )
            for n in each.writes
        )
        for each in effects
    )


def _may_be_empty(action: ir.Action) -> bool:
    """Whether some arguments may amount to declining, such as no cards, `none` or 0."""
    return any(
        each.handful
        or each.type.low < 0
        or each.type.family == ir.TRUTH
        or (each.type.family == ir.NUMBER and each.type.low == 0)
        for each in action.parameters
    )


def _notes(game: ir.Game, phase: ir.Phase, action: ir.Action) -> list[ir.Site]:
    return [
        n for n in game.sites if (n.kind, n.name, n.within) == ("action", action.name, phase.name)
    ]


def _passes(context: Context) -> Iterator[Entry]:
    game, can_pass = context.game, False
    phases = [each for each in live_phases(game) if each.actor and not context.is_ask(each)]
    names = Counter(action.name for phase in phases for action in live_actions(phase))
    for phase in phases:
        actions = live_actions(phase)
        for action in actions:
            name = game.labels.get(("action", action.name), ("",))[0] + " " + action.name
            is_idle = _does_nothing(game, action)
            can_pass |= is_idle or _may_be_empty(action) or not action.parameters
            can_pass |= bool(re.search(_OF_PASSING, name.replace("_", " ")))
            if not (is_idle and _is_free(action)):
                continue
            span, notes = action.procedure.span, sourced(_notes(game, phase, action))
            others = [each.name for each in actions if each is not action]
            if until := _sits_out(context, phase, action):
                if not context.is_asked(context.naming("action", action.name), r"\bback\b|again"):
                    yield context.entry(PassedOut((action.name,), action.name, until), span, notes)
            elif len(others) == 1 == names[others[0]] and ("action", action.name) in game.labels:
                subject = MayDecline((phase.name,), (*others,), action.name)
                if not context.is_asked(r"\b(must|have to)\b", context.naming("action", others[0])):
                    yield context.entry(subject, span, notes)
    if phases and not can_pass and not context.is_asked(r"\b(pass|skip)\b"):
        yield context.entry(MustMove(()), phases[0].span)


def _sits_out(
    context: Context, phase: ir.Phase, action: ir.Action
) -> Literal["next_round", "end", "later"] | None:
    """It sets a flag that no move clears, and every choice of the next player reads that flag."""
    game = context.game
    assert phase.actor
    stores = lines(game, lambda node: isinstance(node, ir.Store))
    flags = [
        node.variable
        for line in stores
        if isinstance(node := line.node, ir.Store)
        and line.action is action
        and not line.tests
        and is_by_seat(game, node.variable)
        and node.variable.type.family == ir.TRUTH
        and (node.indices, node.value) == ((phase.actor.value,), build.TRUE)
    ]
    if len(flags) != 1:
        return None
    (flag,), turn = flags, read(phase.actor)
    changes = [(line, line.node) for line in stores if isinstance(line.node, ir.Store)]
    clearing = [line for line, n in changes if n.variable is flag and n.value != build.TRUE]
    passing_on = [n for line, n in changes if n.variable in turn and line.phase is phase]
    if any(line.action for line in clearing):
        return None
    if not passing_on or not all(flag in read(each.value) for each in passing_on):
        return None
    number = game.phases.index(phase)
    moves = [s for s in context.steps if s.actor is not None and s.before[ir.PHASE_CELL] == number]
    if not moves or any(step.before[flag.cell([step.actor or 0])] for step in moves):
        return None
    if not clearing:
        return "end"
    counting = {line.phase for line, n in changes if is_round(game, n.variable)}
    return "next_round" if all(line.phase in counting for line in clearing) else "later"


def _asks(context: Context) -> Iterator[Entry]:
    game = context.game
    asks = [*filter(context.is_ask, live_phases(game))]

    def is_new(phase: ir.Phase) -> bool:
        about = context.naming("action", phase.actions[0].name)
        return not context.is_asked(r"\b(must|have to|decline)\b", about)

    def is_bound(phase: ir.Phase, game: ir.Game = game) -> bool:
        action = phase.actions[0]
        is_idle = _does_nothing(game, action) or _may_be_empty(action)
        return len(phase.actions) == 1 and not is_idle

    unavoidable, avoidable = set[str](), set[str]()
    for other in map(context.with_players, context.games.counts):
        for phase in live_phases(other.game):
            offered = [each.name for each in live_actions(phase)]
            unavoidable.update([] if phase.may_decline else offered)
            if other.is_ask(phase) and not is_bound(phase, other.game):
                avoidable.update(offered)
    # A name that stands for both sorts of choice would make either answer false.
    by_name = grouped(asks, lambda each: each.actions[0].name)
    optional = [e[0] for name, e in by_name.items() if name not in unavoidable and is_new(e[0])]
    if 0 < len(optional) <= _MOST_LISTED:
        names = tuple(each.actions[0].name for each in optional)
        yield context.entry(MayDecline((), names), optional[0].span)
    by_kind = grouped(asks, lambda each: owning_kind(game, each.name))
    plain = by_kind.pop(None, [])
    if cards := [card for card, own in by_kind.items() if card and all(map(is_bound, own))]:
        subject = Compulsory(("cards",), cards=tuple(cards))
        yield context.entry(subject, by_kind[cards[0]][0].span)
    bound = [e[0] for name, e in by_name.items() if e[0] in plain and name not in avoidable]
    if 0 < len(bound := [*filter(is_new, bound)]) <= _MOST_LISTED:
        names = tuple(each.actions[0].name for each in bound)
        yield context.entry(Compulsory((), names), bound[0].span)


def _new_round(context: Context) -> Iterator[Entry]:
    game = context.game
    turns = read(*(each.actor for each in game.phases if each.actor))
    turns = {n for n in turns if isinstance(n, ir.Variable) and n.type.family == game.seats}
    counting = [
        phase
        for phase, action, procedure in steps_of(live_phases(game))
        if not action and any(is_round(game, each) for each in written(procedure))
    ]
    if len(counting) != 1 or context.is_asked(r"who (starts|begins|goes first|leads)"):
        return
    (phase,) = counting
    changes = lines(game, lambda n: isinstance(n, ir.Store | ir.Roll) and n.variable in turns)
    own = [each for each in changes if each.phase is phase]
    notes = sourced(own[0].rules, r"\b(starts?|first|begins?|leads?)\b") if own else None
    if len(own) == 1 and notes and context.is_as_published:
        sentence = notes.source or ""
    elif _goes_round(game, own, changes):
        sentence = ""
    else:
        return
    counts = context.games.counts
    said = grouped(counts, lambda count: _announced(context.games.game(count), phase.name))
    announced = tuple((each, tuple(same)) for each, same in said.items() if each)
    yield context.entry(NewRound((), sentence, tuple(counts), announced), own[0].span, notes)


def _is_sure(line: Line) -> bool:
    return not any(each.encloses for each in line.tests)


def _goes_round(game: ir.Game, own: list[Line], changes: list[Line]) -> bool:
    """The turn is set from a marker, which only this phase changes, and by one seat."""
    match own:
        case [Line(node=ir.Store(value=ir.Load(variable=marker, indices=())))] if _is_sure(own[0]):
            moved = lines(
                game, lambda n: isinstance(n, ir.Store | ir.Roll) and n.variable is marker
            )
            following = build.binary("+", build.load(marker), build.ONE)
            onward = build.binary("%", following, build.const(game.players))
            return [
                (
                    each.phase,
                    _is_sure(each),
                    isinstance(each.node, ir.Store) and opened(each.node.value),
                )
                for each in moved
            ] == [(own[0].phase, True, onward)]
    return False


def _announced(game: ir.Game, phase: str) -> tuple[Said, ...]:
    """What the phase says of every new round, in figures that no play changes."""
    found = []
    for line in lines(game, lambda node: isinstance(node, ir.Say)):
        say = line.node
        if line.phase.name != phase or not isinstance(say, ir.Say) or line.tests:
            continue
        values = [each for each in say.parts if not isinstance(each, str)]
        if values and all(isinstance(n, ir.Scalar) and n.value.low == n.value.high for n in values):
            parts = (
                Shown.one(n.family, n.value.low) if isinstance(n, ir.Scalar) else str(n)
                for n in say.parts
            )
            found.append(Said(tuple(parts), say.span, say.template))
    return tuple(found)
