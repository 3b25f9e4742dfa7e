"""Saying who learns what, through which channel, and at which line of the spec."""

from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from engines import views
from engines.places import places
from engines.steps import Step, Told, action_of, move_text
from properties.leaks.observations import Looks, item_of, said_in, told_to
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import reads_hidden, traits

_HAPPENINGS = {
    "draw": "a draw happens",
    "roll": "a roll happens",
    "ranking": "the game ends",
    "reveal": "something is revealed",
}
_REVEAL_IT = "if players really do learn this, `reveal` what it depends on first"


class Difference(NamedTuple):
    """`channel` completes "can tell two plays apart by"."""

    channel: str
    span: Span
    hint: str


def difference(looks: Looks, one: Step, other: Step, seat: int) -> Difference:
    """The first thing in which two steps look different to `seat`."""
    steps = one, other
    found = (_told, _phase, _variables, _zones, _narration, _choices)
    return next(each for kind in found for each in kind(looks, steps, seat))


def parting(game: ir.Game, one: Step, other: Step) -> ir.Site | None:
    """The first branch that one of the steps takes and the other does not."""
    for sites in zip_longest(one.visits, other.visits):
        if sites[0] != sites[1]:
            taken = [game.sites[n] for n in sites if n is not None]
            branches = [each for each in taken if each.kind == "branch"]
            return min(branches, key=lambda each: each.span.line, default=None)
    return None


def _told(looks: Looks, steps: tuple[Step, Step], seat: int) -> Iterator[Difference]:
    for pair in zip_longest(*(told_to(step, seat) for step in steps)):
        one, other = (each and item_of(each) for each in pair)
        if one == other:
            continue
        one_ends = sum(looks.engine.is_over(step.after) for step in steps) == 1
        told: Told = min(filter(None, pair), key=lambda e: (e.channel == "ranking") != one_ends)
        if one and other and one.channel == other.channel:
            if told.channel == "reveal" or one.subject == other.subject:
                what = "the final ranking" if told.channel == "ranking" else f"a {told.channel}"
                yield Difference(what, told.span, "")
            else:
                which = f"which {told.channel} happens, `{one.subject}` or `{other.subject}`"
                yield Difference(which, told.span, _REVEAL_IT)
        elif told.channel == "ranking":
            hint = "to end on a hidden condition, `reveal` that condition first"
            yield Difference("whether the game ends", _cause(looks, steps, _leaves), hint)
        else:
            hint = f"{told.channel} either way, or `reveal` the condition first"
            yield Difference(f"whether {_HAPPENINGS[told.channel]}", told.span, hint)


def _leaves(statement: ir.Effect) -> bool:
    return traits(statement).leaves


def _phase(looks: Looks, steps: tuple[Step, Step], seat: int) -> Iterator[Difference]:
    one, other = (looks.game.phase_names.label(step.after[ir.PHASE_CELL]) for step in steps)
    if one != other:
        hint = (
            "go the same way whatever is hidden, for instance by asking a player who can only pass;"
            " or `reveal` the condition first"
        )
        channel = f"the phase that comes next, `{one}` or `{other}`"
        yield Difference(channel, _cause(looks, steps, _leaves), hint)


def _variables(looks: Looks, steps: tuple[Step, Step], seat: int) -> Iterator[Difference]:
    game = looks.game
    seen = views.visible(game, steps[0].after, seat)
    for variable in game.variables:
        for at in () if variable.internal else variable.instances():
            one, other = (step.after[variable.cell(at)] for step in steps)
            if one != other and variable.cell(at) in seen:
                values = " or ".join(map(variable.type.family.label, (one, other)))
                channel = f"the variable `{variable.label(at)}`, which is {values}"
                hint = f"hide `{variable.name}` from them; or, {_REVEAL_IT}"
                yield Difference(channel, _cause(looks, steps, _writes(variable)), hint)


def _zones(looks: Looks, steps: tuple[Step, Step], seat: int) -> Iterator[Difference]:
    game = looks.game
    one, other = (views.view(game, step.after, seat) for step in steps)
    apart = [
        each
        for each in places(game)
        if one[each.start : each.start + each.zone.width]
        != other[each.start : each.start + each.zone.width]
    ]
    for place in sorted(apart, key=lambda each: one[each.start] == other[each.start]):
        span = _cause(looks, steps, _writes(place.zone))
        if one[place.start] != other[place.start]:
            sizes = f"{one[place.start]} or {other[place.start]}"
            hint = f"everybody sees the size of every zone; {_REVEAL_IT}"
            yield Difference(f"the size of `{place.label}`, which is {sizes}", span, hint)
        elif place.marks(steps[0].after) != place.marks(steps[1].after):
            hint = f"everybody knows who has seen each piece; {_REVEAL_IT}"
            yield Difference(f"who has seen the pieces in `{place.label}`", span, hint)
        elif place.zone.visibility == "public":
            hint = "pieces that come into the open need a `reveal` first, or to be turned face up"
            yield Difference(f"the pieces in `{place.label}`", span, hint)
        else:
            hint = "pieces that are handed over face down need a `reveal` to their receiver"
            yield Difference(f"the pieces in `{place.label}`", span, hint)


def _narration(looks: Looks, steps: tuple[Step, Step], seat: int) -> Iterator[Difference]:
    for pair in zip_longest(*map(said_in, steps)):
        one, other = (f'"{each.text}"' if each else "silence" for each in pair)
        if one != other:
            hint = f"everybody reads the narration, so leave this out of it; or, {_REVEAL_IT}"
            span = next(filter(None, pair)).span
            yield Difference(f"the narration, {one} or {other}", span, hint)


def _choices(looks: Looks, steps: tuple[Step, Step], seat: int) -> Iterator[Difference]:
    game, engine, state = looks.game, looks.engine, steps[0].after
    actors = [engine.actor(step.after) for step in steps]
    if actors[0] != actors[1]:
        by = engine.phase(state).actor
        assert by
        names = " or ".join(game.seats.label(each) for each in actors if each is not None)
        hint = "ask every player in turn, and let those pass who cannot act; or `reveal` who can"
        yield Difference(f"who is asked to act, {names}", by.span, hint)
    one, other = (set(engine.moves(step.after)) for step in steps)
    for move in sorted(one ^ other):
        holder, lacker = steps if move in one else steps[::-1]
        span = action_of(game, state, move).procedure.span
        span = refusal.span if (refusal := engine.refusal(lacker.after, move)) else span
        text = move_text(game, holder.after, move)
        hint = "allow the move either way, and `reveal` whether it works"
        yield Difference(f"their legal moves: `{text}` is legal in only one", span, hint)


def _writes(storage: ir.Storage) -> Callable[[ir.Effect], bool]:
    return lambda statement: storage in traits(statement).writes


def _cause(looks: Looks, steps: tuple[Step, Step], fits: Callable[[ir.Effect], bool]) -> Span:
    """The likeliest statement that `fits`: one that only one step ran, or that reads a secret."""
    step = steps[0]
    phase = looks.engine.phase(step.before)
    procedure = phase.actions[step.move.action].procedure if step.move else phase.procedure
    assert procedure
    one, other = ([*filter(fits, _run(procedure.body, set(each.visits)))] for each in steps)
    shared = {*map(id, one)} & {*map(id, other)}
    best = min(one + other, key=lambda s: (id(s) in shared, not reads_hidden([s])), default=None)
    return best.span if best else procedure.span


def _run(block: ir.Block, visited: set[int]) -> Iterator[ir.Effect]:
    """The statements that a step may have run, to judge by the sites that it visited."""
    for statement in block:
        if isinstance(statement, ir.Visit) and statement.site not in visited:
            return
        if not isinstance(statement, ir.Let):
            yield statement
        for inner in traits(statement).runs:
            yield from _run(inner, visited)
