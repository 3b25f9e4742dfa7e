"""Saying who learns what, through which channel, and at which line of the spec."""

from collections.abc import Callable, Iterator
from itertools import zip_longest

from engines import views
from engines.causes import Channel
from engines.facts import Shown
from engines.places import places
from engines.steps import Step, Told, action_of, move_text
from properties.kernel.leaks.observations import Difference, Observer, item_of, said_in, told_to
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import reads_hidden, traits


def difference(observer: Observer, one: Step, other: Step, seat: int) -> Difference:
    """The first thing in which two steps look different to `seat`."""
    steps = one, other
    found = (_told, _phase, _variables, _zones, _narration, _choices)
    return next(each for kind in found for each in kind(observer, steps, seat))


def diverging_branch(game: ir.Game, one: Step, other: Step) -> ir.Site | None:
    """The first branch that one of the steps takes and the other does not."""
    for sites in zip_longest(one.visits, other.visits):
        if sites[0] != sites[1]:
            taken = [game.sites[n] for n in sites if n is not None]
            branches = [each for each in taken if each.kind == "branch"]
            return min(branches, key=lambda each: each.span.line, default=None)
    return None


def _told(observer: Observer, steps: tuple[Step, Step], seat: int) -> Iterator[Difference]:
    for pair in zip_longest(*(told_to(observer.game, step, seat) for step in steps)):
        one, other = (each and item_of(each) for each in pair)
        if one == other:
            continue
        one_ends = sum(observer.engine.is_over(step.after) for step in steps) == 1
        told: Told = min(filter(None, pair), key=lambda e: (e.channel == "ranking") != one_ends)
        if not (one and other and one.channel == other.channel):
            if told.channel == "ranking":
                yield Difference(Channel("ending"), _cause(observer, steps, _leaves))
            else:
                yield Difference(Channel("whether", (told.channel,)), told.span)
        elif told.channel != "reveal" and one.subject != other.subject:
            parts = told.channel, one.subject, other.subject
            yield Difference(Channel("which", parts), told.span)
        elif told.channel == "ranking":
            yield Difference(Channel("ranking"), told.span)
        else:
            yield Difference(Channel("told", (told.channel,)), told.span)


def _leaves(statement: ir.Effect) -> bool:
    return traits(statement).leaves


def _phase(observer: Observer, steps: tuple[Step, Step], seat: int) -> Iterator[Difference]:
    one, other = (observer.game.phase_names.label(step.after[ir.PHASE_CELL]) for step in steps)
    if one != other:
        yield Difference(Channel("phase", (one, other)), _cause(observer, steps, _leaves))


def _variables(observer: Observer, steps: tuple[Step, Step], seat: int) -> Iterator[Difference]:
    game = observer.game
    seen = views.visible(game, steps[0].after, seat)
    for variable in game.variables:
        for at in () if variable.internal else variable.instances():
            one, other = (step.after[variable.cell(at)] for step in steps)
            if one != other and variable.cell(at) in seen:
                values = (Shown.one(variable.type.family, each) for each in (one, other))
                channel = Channel("variable", (variable.name, variable.label(at), *values))
                yield Difference(channel, _cause(observer, steps, _writes(variable)))


def _zones(observer: Observer, steps: tuple[Step, Step], seat: int) -> Iterator[Difference]:
    game = observer.game
    one, other = (views.view(game, step.after, seat) for step in steps)
    apart = [
        each
        for each in places(game)
        if one[each.start : each.start + each.zone.width]
        != other[each.start : each.start + each.zone.width]
    ]
    for place in sorted(apart, key=lambda each: one[each.start] == other[each.start]):
        sizes = [Shown.one(ir.NUMBER, step.after[place.start]) for step in steps]
        if sizes[0] != sizes[1]:
            channel = Channel("size", (place.label, *sizes))
        elif place.marks(steps[0].after) != place.marks(steps[1].after):
            channel = Channel("marks", (place.label,))
        else:
            is_open = place.zone.visibility == "public"
            channel = Channel("open_pieces" if is_open else "handed_pieces", (place.label,))
        yield Difference(channel, _cause(observer, steps, _writes(place.zone)))


def _narration(observer: Observer, steps: tuple[Step, Step], seat: int) -> Iterator[Difference]:
    for one, other in zip_longest(*map(said_in, steps)):
        if (one and one.text) != (other and other.text):
            parts = tuple(each.parts if each else None for each in (one, other))
            yield Difference(Channel("narration", parts), (one or other).span)


def _choices(observer: Observer, steps: tuple[Step, Step], seat: int) -> Iterator[Difference]:
    game, engine, state = observer.game, observer.engine, steps[0].after
    actors = [engine.actor(step.after) for step in steps]
    if actors[0] != actors[1]:
        by = engine.phase(state).actor
        assert by
        players = tuple(Shown.one(game.seats, each) for each in actors if each is not None)
        yield Difference(Channel("actor", players), by.span)
    one, other = (set(engine.moves(step.after)) for step in steps)
    for move in sorted(one ^ other):
        holder, lacker = steps if move in one else steps[::-1]
        span = action_of(game, state, move).procedure.span
        span = refusal.span if (refusal := engine.refusal(lacker.after, move)) else span
        yield Difference(Channel("moves", (move_text(game, holder.after, move),)), span)


def _writes(storage: ir.Storage) -> Callable[[ir.Effect], bool]:
    return lambda statement: storage in traits(statement).writes


def _cause(observer: Observer, steps: tuple[Step, Step], fits: Callable[[ir.Effect], bool]) -> Span:
    """The likeliest statement that `fits`: one that only one step ran, or that reads a secret."""

    def procedure(step: Step) -> ir.Procedure:
        phase = observer.engine.phase(step.before)
        found = phase.actions[step.move.action].procedure if step.move else phase.procedure
        assert found
        return found

    one, other = ([*filter(fits, _run(procedure(s).body, set(s.visits)))] for s in steps)
    shared = {*map(id, one)} & {*map(id, other)}
    best = min(one + other, key=lambda s: (id(s) in shared, not reads_hidden([s])), default=None)
    return best.span if best else procedure(steps[0]).span


def _run(block: ir.Block, visited: set[int]) -> Iterator[ir.Effect]:
    """The statements that a step may have run, to judge by the sites that it visited."""
    for statement in block:
        if isinstance(statement, ir.Visit) and statement.site not in visited:
            return
        if not isinstance(statement, ir.Let):
            yield statement
        for inner in traits(statement).runs:
            yield from _run(inner, visited)
