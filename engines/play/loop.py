"""Playing a game through, on the reference engine."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from engines.reference import Reference
from engines.steps import Chance, Move, State, Step
from rulespec import ir

MAX_MOVES = 10_000
# Automatic phases can loop for ever without a move, so they need a limit of their own.
MAX_AUTOMATIC_RUN = 10_000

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


def play_out(
    engine: Reference,
    choose: Chooser,
    chance: Chance,
    *,
    max_moves: int = MAX_MOVES,
    start: Start = None,
) -> Iterator[Step]:
    """The steps of one play. `choose` is given the state, the seat and its moves.

    It stops at the end of the game, after a step that `ends_play`, or at either limit.
    """
    step = first_step(engine, start, chance)
    moves = automatic_run = 0
    while True:
        yield step
        state = step.after
        if step.ends_play or engine.is_over(state):
            return
        if engine.is_automatic(state):
            if automatic_run == MAX_AUTOMATIC_RUN:
                return
            step, automatic_run = engine.step(state, None, chance), automatic_run + 1
        elif moves == max_moves:
            return
        elif isinstance(legal := engine.choices(state), Step):
            step = legal
        else:
            actor = engine.actor(state)
            assert actor is not None
            step = engine.step(state, choose(state, actor, legal), chance)
            moves, automatic_run = moves + 1, 0
