"""From one wait to the next, on the reference engine. `runtime/waits.h` does the same in C."""

from typing import NamedTuple

from engines.chance import Stream, Undecided, insisting, undecided
from engines.play.loop import Turn, automatic_run, is_finished, play_on
from engines.play.names import Listing
from engines.reference import Reference
from engines.steps import Move, Odds, State, Step
from rulespec import ir


class Due(NamedTuple):
    """All that the next steps depend on. A `state` that C made stays in its bytes.

    Chance takes the `outcomes`, and then follows the stream whose counter is `luck`, if there is
    one. `run` counts the automatic steps that have just been made in a row.
    """

    state: State | bytes
    move: Move | None
    outcomes: tuple[int, ...]
    luck: int | None
    run: int


class Wait(NamedTuple):
    """The `actor` has `moves`, or chance has `odds`, or else play has stopped.

    A step that waits for chance is still `due`, and is run again from its start with each further
    outcome. `steps` led here, and are None if C made them.
    """

    due: Due
    phase: int
    steps: tuple[Step, ...] | None
    actor: int | None = None
    moves: Listing = Listing()
    odds: Odds | None = None
    is_over: bool = False


def next_wait(engine: Reference, due: Due, *, lists_moves: bool = True) -> Wait:
    """It raises `CannotComeUp` for an impossible outcome."""
    state, move, outcomes, luck, run = due
    assert isinstance(state, tuple)
    stream = None if luck is None else Stream.at(luck)
    chance = insisting(outcomes, stream.chance if stream else undecided)
    steps, waiting, odds = list[Step](), Turn(state, None, []), None

    def take(turn: Turn) -> Step | None:
        nonlocal waiting
        waiting = turn
        return None if turn.moves else engine.step(turn.state, None, chance)

    last = Step("start", state, state)
    try:
        if move:
            steps.append(last := engine.step(state, move, chance))
            move, run = None, 0
        for step in play_on(engine, [last], take, max_moves=int(lists_moves), run=run):
            steps.append(last := step)
    except Undecided as event:
        odds = event.odds
    left = outcomes[sum(len(step.outcomes) for step in steps) :] if odds else ()
    luck = stream.counter if stream else None
    due = Due(last.after, move, left, luck, run + automatic_run(steps))
    phase, is_over = last.after[ir.PHASE_CELL], is_finished(engine, last)
    return Wait(due, phase, tuple(steps), waiting.actor, Listing(waiting.moves), odds, is_over)
