"""Playing a game through, on the reference engine."""

from collections.abc import Callable, Iterator

from engines.reference import Reference
from engines.steps import Chance, Move, State, Step
from rulespec import ir

MAX_MOVES = 10_000
# Automatic phases can loop for ever without a move, so they need a limit of their own.
MAX_AUTOMATIC_RUN = 10_000

Chooser = Callable[[State, int, list[Move]], Move]
# With none, play starts from the declared state.
Start = ir.Case | State | None


def first_step(engine: Reference, start: Start, chance: Chance) -> Step:
    if start is None:
        return engine.start()
    return Step("start", start, start) if isinstance(start, tuple) else engine.given(start, chance)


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
