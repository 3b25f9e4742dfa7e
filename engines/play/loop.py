"""The play loop of the reference engine: what comes next in a play, and when it stops."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engines.chance import drawn
from engines.reference import Reference
from engines.steps import Chance, Move, State, Step
from rulespec import ir

MAX_MOVES = 10_000
# Automatic phases can loop for ever without a move, so they need a limit of their own.
MAX_AUTOMATIC_RUN = 10_000


class Turn(NamedTuple):
    """A step that is due. An automatic one has no `actor` and no `moves`."""

    state: State
    actor: int | None
    moves: list[Move]


# Makes the step, or gives None to stop there.
Take = Callable[[Turn], Step | None]
# It is given the state, the seat and its moves.
Chooser = Callable[[State, int, list[Move]], Move]


@dataclass(frozen=True, eq=False)
class Opening:
    """The first steps of a play, from the declared state. Agents remember what they saw in them."""

    steps: tuple[Step, ...]

    @staticmethod
    def of(game: ir.Game, steps: Sequence[Step]) -> "Opening | State":
        """Steps that begin anywhere else give only the state that they leave."""
        is_whole = steps[0].kind == "start" and steps[0].before == game.initial
        return Opening(tuple(steps)) if is_whole else steps[-1].after


# With none, play starts from the declared state.
Start = ir.Position | Opening | State | None


def state_of(start: Start) -> State | None:
    if isinstance(start, Opening):
        return start.steps[-1].after
    return start if isinstance(start, tuple) else None


def first_step(engine: Reference, start: Start, chance: Chance) -> Step:
    if isinstance(start, ir.Position):
        return engine.given(start, chance)
    state = state_of(start)
    return Step("start", state, state) if state else engine.start()


def has_ended(engine: Reference, last: Step) -> bool:
    return last.ends_play or engine.is_over(last.after)


def is_finished(engine: Reference, last: Step) -> bool:
    """Whether the game has reached its end, which a play that breaks down has not."""
    return not last.ends_play and engine.is_over(last.after)


def automatic_run(steps: Sequence[Step]) -> int:
    """How many automatic steps they end with."""
    others = (n for n, step in enumerate(reversed(steps)) if step.kind != "automatic")
    return next(others, len(steps))


def play_on(
    engine: Reference,
    steps: Sequence[Step],
    take: Take,
    *,
    max_moves: int = MAX_MOVES,
    run: int = 0,
) -> Iterator[Step]:
    """Those after `steps`, until play `has_ended`, `take` stops it, or a limit is reached.

    Where the player has no move, the last is the `halt`. `run` counts any automatic steps that
    have just been made, and are not among `steps`.
    """
    last, moves = steps[-1], 0
    run += automatic_run(steps)
    while not has_ended(engine, last):
        state = last.after
        if engine.is_automatic(state):
            step = take(Turn(state, None, [])) if run < MAX_AUTOMATIC_RUN else None
            run += 1
        elif moves == max_moves:
            return
        elif isinstance(legal := engine.choices(state), Step):
            step = legal
        else:
            step, moves, run = take(Turn(state, engine.actor(state), legal)), moves + 1, 0
        if step is None:
            return
        yield (last := step)


def first_move(state: State, seat: int, moves: list[Move]) -> Move:
    return moves[0]


def taking(engine: Reference, choose: Chooser, chance: Chance) -> Take:
    def take(turn: Turn) -> Step:
        state, actor, moves = turn
        return engine.step(state, None if actor is None else choose(state, actor, moves), chance)

    return take


def play_out(
    engine: Reference,
    choose: Chooser,
    chance: Chance,
    *,
    max_moves: int = MAX_MOVES,
    start: Start = None,
) -> Iterator[Step]:
    """The steps of one play, its first included."""
    yield (first := first_step(engine, start, chance))
    yield from play_on(engine, [first], taking(engine, choose, chance), max_moves=max_moves)


def random_play(
    engine: Reference, below: Callable[[int], int], *, max_moves: int = MAX_MOVES
) -> Iterator[Step]:
    """One source of numbers picks both the moves and the outcomes."""
    return play_out(
        engine, lambda _, __, moves: moves[below(len(moves))], drawn(below), max_moves=max_moves
    )
