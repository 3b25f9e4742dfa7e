"""Which `require`s stand in the way of a move, in one state."""

from contextlib import suppress
from typing import NamedTuple

from engines import causes
from engines.expressions import Expressions, new_frame
from engines.reference import Reference
from engines.reference.peeks import TracedCells
from engines.steps import Fault, Move, Refusal, State, action_of
from rulespec import ir
from rulespec.ir import build


class Barred(NamedTuple):
    """A move that `seat` may not make in `state`."""

    state: State
    seat: int
    move: Move
    refusal: Refusal

    @property
    def is_worded(self) -> bool:
        """Whether the reason is the spec's own sentence, and not a quotation of its code."""
        cause = self.refusal.cause
        is_stated = isinstance(cause, causes.Required) and bool(cause.reason)
        return is_stated or isinstance(cause, causes.PiecesMissing | causes.NotThere)


def barred(engine: Reference, state: State, move: Move, *, openly: bool = False) -> Barred | None:
    """May raise `Fault`."""
    refusal, seat = engine.refusal(state, move, openly=openly), engine.actor(state)
    return Barred(state, seat, move, refusal) if refusal and seat is not None else None


def cells_behind(game: ir.Game, refused: Barred) -> set[int]:
    """Those that the `require` which refuses it reads, itself or through an earlier `let`."""
    action = action_of(game, refused.state, refused.move)
    cells = TracedCells(refused.state)
    frame = new_frame(action.procedure.slots, refused.move.arguments)
    if any(isinstance(c, ir.When) and c.span == refused.refusal.span for c in action.guard):
        for clause in action.guard:
            if isinstance(clause, ir.Let):
                frame[clause.local.slot] = Expressions().cached(clause.value)(cells, frame)
            elif isinstance(clause, ir.When) and clause.span == refused.refusal.span:
                Expressions().cached(clause.condition)(cells, frame)
                break
    return set(cells.read)


def bars(action: ir.Action, position: int) -> tuple[ir.Clause, ...]:
    """Clauses that pass once for each move which the guard's clause at `position` refuses."""
    clause = action.guard[position]
    assert isinstance(clause, ir.When)
    return (*action.guard[:position], ir.When(build.negation(clause.condition)))


def requirements(action: ir.Action) -> list[int]:
    """The positions of the `require`s in the guard."""
    return [n for n, each in enumerate(action.guard) if isinstance(each, ir.When) and each.span]


def first_barred(engine: Reference, state: State, number: int, position: int) -> Barred | None:
    """The first move of the phase's action `number` that this `require` refuses, if any."""
    action = engine.phase(state).actions[number]
    clauses, frame = bars(action, position), new_frame(action.procedure.slots)
    looped = {each.local.slot for each in clauses if isinstance(each, ir.Loop)}
    with suppress(Fault):
        for _ in Expressions().passes(clauses)(state, frame):
            arguments = (
                frame[local.slot] if local.slot in looped else 0 if each.handful else each.type.low
                for each in action.parameters
                for local in each.locals
            )
            return barred(engine, state, Move(number, tuple(arguments)))
    return None


def barred_moves(engine: Reference, state: State) -> list[Barred]:
    """For each `require` of the phase that refuses some move, one such move."""
    found = (
        first_barred(engine, state, number, position)
        for number, action in enumerate(engine.phase(state).actions)
        for position in requirements(action)
    )
    return list(filter(None, found))
