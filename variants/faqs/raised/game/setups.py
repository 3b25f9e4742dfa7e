"""What is dealt and laid out at each number of players, whatever the luck of the deal."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import ClassVar, Literal, NamedTuple

from engines.chance import Stream
from engines.places import declared_places
from engines.play.loop import first_move, play_out
from engines.steps import State, Step
from rulespec import ir
from rulespec.ir.analysis import play_code, traits, walk
from rulespec.provenance import Notes
from rulespec.syntax import nodes
from variants.faqs.entries import Entry
from variants.faqs.raised.game.conditions import is_by_seat, is_told
from variants.faqs.raised.game.context import Context
from variants.faqs.raised.game.lines import (
    always_leaves,
    lines,
    live_actions,
    live_phases,
    read,
    steps_of,
)
from variants.faqs.raised.game.luck import Luck, moved_whole
from variants.faqs.raised.subjects import Raised
from variants.grouping import grouped


class Given(NamedTuple):
    """What has this `name` gets something. `at` is None where every instance gets the same."""

    how: Literal["supply", "drawn", "placed", "set"]
    name: str
    at: tuple[int, ...] | None = None


# A number, or a count for each kind.
Quantity = int | tuple[int, ...]


@dataclass(frozen=True)
class SetUp(Raised):
    """`shares` give each quantity with the player `counts` that have it. Where the spec's own
    `sentences` tell the set-up, there are none.
    """

    kind: ClassVar[str] = "setup"
    part: ClassVar[str] = "setup"
    counts: tuple[int, ...]
    shares: tuple[tuple[Given, tuple[tuple[Quantity, tuple[int, ...]], ...]], ...] = ()
    sentences: tuple[str, ...] = ()
    starter: int | Literal["random"] | None = None


def set_up_entries(context: Context) -> Iterator[Entry]:
    if context.is_asked(
        r"\bset(ting)?[ -]?up\b|how many .* dealt|^(what|how many) .* start with\b"
    ):
        return
    if context.is_about("phase", context.game.phases[0].name):
        return
    game, counts = context.game, tuple(context.games.counts)
    steps = {count: _opening(context, context.games.game(count)) for count in counts}
    # Where one count deals nothing at first, its opening would run on into the first turn.
    common = set.intersection(*({*map(_phase, each)} for each in steps.values()))
    steps = {n: [*takewhile(lambda e: _phase(e) in common, each)] for n, each in steps.items()}
    told = _told(context, steps[counts[0]])
    span, notes = game.phases[0].span, next(iter(told), None)
    if len(context.games.spec.player_counts()) == 1 and told and context.is_as_published:
        sentences = tuple(dict.fromkeys(each.source or "" for each in told))
        yield context.entry(SetUp((), counts, sentences=sentences), span, notes)
        return
    unfinished = {name for n in counts for name in _unfinished(context.with_players(n), steps[n])}
    found = [
        (given, quantity, count)
        for count in counts
        for given, quantity in _shares(context, context.games.game(count), steps[count])
        if given.name not in unfinished
    ]
    shares = tuple(
        (given, tuple((n, tuple(e[2] for e in same)) for n, same in grouped(rows, _second).items()))
        for given, rows in grouped(found, lambda each: each[0]).items()
    )
    if shares and not _omits_hands(game, steps[counts[0]], {given.name for given, _ in shares}):
        subject = SetUp((), counts, shares, starter=_starter(context, steps[counts[0]]))
        yield context.entry(subject, span, notes, assumed=_assumed(context, subject))


def _omits_hands(game: ir.Game, steps: Sequence[Step], told: Collection[str]) -> bool:
    """Without what the players hold, the rest would be taken for the whole set-up."""
    sizes = _sizes(game, steps[-1].after) if steps else {}
    hands = {n.name for n in game.zones if n.visibility == "private" and is_told(game, n)}
    dealt = hands & {name for (name, _), size in sizes.items() if size}
    return bool(dealt) and dealt.isdisjoint(told)


def _second(row: tuple[Given, Quantity, int]) -> Quantity:
    return row[1]


def _phase(step: Step) -> int:
    return step.before[ir.PHASE_CELL]


def _comes_once(context: Context, number: int) -> bool:
    """Whether it is reached only from the start, through phases that are so too."""
    phases = context.game.phases
    before = {phases.index(each.phase) for each in context.jumps.get(number, ())} - {number}
    is_in_line = len(before) == 1 and min(before) < number
    return not before or (is_in_line and _comes_once(context, min(before)))


def _unfinished(context: Context, steps: Sequence[Step]) -> Iterator[str]:
    """What is still dealt or set after a first choice, before the turns that repeat."""
    game, dealt = context.game, {*map(_phase, steps)}

    def is_preparing(phase: ir.Phase) -> bool:
        number = game.phases.index(phase)
        is_left = all(always_leaves(procedure.body) for _, _, procedure in steps_of([phase]))
        is_last = any(each.phase is phase for each in context.jumps[game.over])
        is_repeated = any(each.phase is phase for each in context.jumps[number])
        return is_left and not (is_last or is_repeated) and _comes_once(context, number)

    later = [n for n in live_phases(game) if game.phases.index(n) not in dealt and is_preparing(n)]
    for each in walk(procedure for _, _, procedure in steps_of(later)):
        if isinstance(each, ir.Draw | ir.Store):
            yield from (storage.name for storage in traits(each).writes)


def _opening(context: Context, game: ir.Game) -> list[Step]:
    """The automatic steps until pieces are dealt, and any more that no later turn repeats."""
    engine, kept = context.games.engine(game), list[Step]()
    _, *steps = play_out(engine, first_move, Stream(0).chance, max_moves=0)
    for step in steps:
        if step.kind != "automatic" or step.fault:
            return []
        is_new = bool(kept) and _phase(step) != _phase(kept[-1])
        has_dealt = is_new and _sizes(game, step.before) != _sizes(game, game.initial)
        if has_dealt and not _comes_once(context, _phase(step)):
            break
        kept.append(step)
    return kept


def _sure(game: ir.Game, steps: Sequence[Step]) -> tuple[list[Step], Luck]:
    """The steps before chance first decides where play goes, and what it can change in those."""
    luck, by_phase = Luck(), grouped(steps, _phase)
    for position, step in enumerate(steps):
        own, procedure = by_phase[_phase(step)], game.phases[_phase(step)].procedure
        if procedure and step is own[0]:
            luck.follow(procedure.body, repeats=len(own) > 1)
            if luck.decides:
                return _sure(game, steps[:position])
    return [*steps], luck


def _sizes(game: ir.Game, state: State) -> dict[tuple[str, tuple[int, ...]], int]:
    return {
        (each.zone.name, each.at): sum(state[part.start] for part in each.parts)
        for each in declared_places(game)
    }


def _told(context: Context, steps: Sequence[Step]) -> list[Notes]:
    """The sources of the opening and its choices that are cited from the same place as its own."""
    game = context.game
    sites = [game.sites[number] for step in steps for number in step.visits]
    if not sites or not (own := sites[0].notes).source:
        return []
    chosen = {p.name for n, p in enumerate(game.phases) if p.actor and _comes_once(context, n)}
    leading = [each for each in game.sites if each.kind == "action" and each.within in chosen]
    is_single = {p.name: len(live_actions(p)) == 1 for p in game.phases}
    more = [*sites[1:], *(each for each in leading if is_single[each.within])]
    return [
        own,
        *(e.notes for e in more if e.notes.source and own.place and e.notes.place == own.place),
    ]


def _shares(
    context: Context, game: ir.Game, steps: Sequence[Step]
) -> Iterator[tuple[Given, Quantity]]:
    for supply in game.supplies:
        others = (context.games.game(count).supplies for count in context.games.counts)
        rows = [e.copies for each in others for e in each if e.family.name == supply.family.name]
        varying = tuple(
            n * (len({*all_}) > 1) for n, *all_ in zip(supply.copies, *rows, strict=False)
        )
        if any(varying):
            yield Given("supply", supply.family.name), varying
    steps, luck = _sure(game, steps)
    if game.phases[0].procedure and not steps:
        return
    procedures = [p for n in dict.fromkeys(map(_phase, steps)) if (p := game.phases[n].procedure)]
    state = steps[-1].after if steps else game.initial
    code = list(walk(procedures))
    drawn_from = {each.source.zone for each in code if isinstance(each, ir.Draw)}
    filled = (each for node in code for each in traits(node).writes if isinstance(each, ir.Zone))
    whole = [*filter(None, (moved_whole(n) for n in code if isinstance(n, ir.For)))]
    moves = (each for each in code if isinstance(each, ir.Move) and each not in whole)
    picked = {each.target.zone for each in moves if each.target}
    sizes = _sizes(game, state)
    for zone in dict.fromkeys(filled):
        if not is_told(game, zone) or zone.full or zone in drawn_from | luck.sizes:
            continue
        is_drawn = zone in luck.contents
        # Some of its pieces are picked out, so to deal that many would be another game.
        if is_drawn and zone in picked:
            continue
        held: dict[tuple[int, ...], Quantity] = {}
        for at in zone.instances():
            start = zone.cell(at) + zone.COUNTS
            held[at] = sizes[zone.name, at] if is_drawn else state[start : start + zone.kinds]
        yield from _each(game, "drawn" if is_drawn else "placed", zone, held)
    stores = (each for each in walk(play_code(game)) if isinstance(each, ir.Store))
    counters = {each.variable for each in stores if each.variable in read(each.value)}
    for variable in game.variables:
        is_counter = variable.type.family == ir.NUMBER and variable in counters - luck.contents
        values = {state[variable.cell(at)] for at in variable.instances()}
        is_plain = not variable.indices or is_by_seat(game, variable)
        if is_counter and is_plain and is_told(game, variable) and len(values) == 1:
            # A counter that starts from the bottom, or from 1, is no part of a set-up.
            yield from (
                (Given("set", variable.name), n) for n in values if n > max(1, variable.type.low)
            )


def _each(
    game: ir.Game,
    how: Literal["drawn", "placed"],
    zone: ir.Zone,
    held: dict[tuple[int, ...], Quantity],
) -> Iterator[tuple[Given, Quantity]]:
    some = {at: n for at, n in held.items() if (any(n) if isinstance(n, tuple) else n)}
    if some == held and len({*held.values()}) == 1:
        yield Given(how, zone.name), next(iter(held.values()))
    elif len(some) <= game.players:
        yield from ((Given(how, zone.name, at), quantity) for at, quantity in some.items())


def _starter(context: Context, steps: Sequence[Step]) -> int | Literal["random"] | None:
    """Seats that differ in nothing but their number need no word on who is first."""
    game, state = context.game, steps[-1].after if steps else context.game.initial
    number = state[ir.PHASE_CELL]
    if number == game.over or not (actor := game.phases[number].actor):
        return None
    if isinstance(seat := actor.value, ir.Const):
        return seat.value if ("value", game.seats.label(seat.value)) in game.labels else None
    opening = {game.phases[_phase(step)] for step in steps}
    changes = lines(game, lambda n: isinstance(n, ir.Store | ir.Roll))
    match [
        each
        for each in changes
        if each.phase in opening
        and isinstance(seat, ir.Load)
        and seat.variable in traits(each.node).writes
    ]:
        case [line] if isinstance(line.node, ir.Roll) and not (line.node.clauses or line.tests):
            return "random"
    return None


def _assumed(context: Context, subject: SetUp) -> Iterator[str]:
    """Lowering has folded the options that a counter starts from, so its declaration is read."""
    declared = (context.declarations.get(given.name) for given, _ in subject.shares)
    values = [each.value for each in declared if isinstance(each, nodes.Variable)]
    named = {each.name for each in nodes.walk(values) if isinstance(each, nodes.Name)}
    return (each.reason for each in context.game.assumptions if each.name in named)
