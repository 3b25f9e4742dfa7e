"""Following a play under another reading, move by move and outcome by outcome.

This defines what the native engine's `follow` must give.
"""

from collections import deque
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from engines.chance import Stream, preferring
from engines.play.loop import first_move, is_finished, play_on, play_out, taking
from engines.readings.differences import Difference, Readings, their_outcome
from engines.reference import Reference
from engines.steps import Move, Odds, State, Step

# A continuation runs on through so many automatic steps, to show what comes of it.
_FURTHER_STEPS = 4


class FollowedPlay(NamedTuple):
    """`steps` are the other reading's, up to and with the one at which it diverges."""

    steps: list[Step]
    differs_at: int | None
    difference: Difference | None
    followed: bool
    winner_changed: bool


class Fork(NamedTuple):
    """A play under each reading. They agree for `shared` steps, the start included."""

    readings: Readings
    plays: tuple[list[Step], list[Step]]
    shared: int
    difference: Difference


class _Tape:
    """Offers a play's moves and outcomes in order. Once `diverged`, it makes them up."""

    def __init__(self, readings: Readings, steps: Sequence[Step]) -> None:
        self._readings, self._stream = readings, Stream(0)
        self.diverged = False
        self.chance = preferring(iter(self._next, None), self._made_up, self._outcome)
        self.left: deque[Step | tuple[Odds, int]] = deque()
        for step in steps:
            self.left.extend([step, *step.outcomes] if step.move else step.outcomes)

    def _next(self) -> Step | tuple[Odds, int] | None:
        return self.left.popleft() if self.left and not self.diverged else None

    def choose(self, state: State, seat: int, legal: list[Move]) -> Move:
        step = self._next()
        if isinstance(step, Step) and step.actor == seat:
            move = self._readings.their_move(step, state, legal)
            if move is not None:
                return move
        self.diverged = True
        return legal[self._stream.below(len(legal))]

    def _outcome(self, odds: Odds, item: Step | tuple[Odds, int]) -> int | None:
        return None if isinstance(item, Step) else their_outcome(item, odds)

    def _made_up(self, odds: Odds) -> int:
        self.diverged = True
        return self._stream.chance(odds)


def counterpart(readings: Readings, step: Step, state: State, move: Move | None) -> Step:
    """The other reading's step from `state`, with the outcomes of `step` where it can have them."""
    tape = _Tape(readings, [])
    tape.left.extend(step.outcomes)
    return readings.engines[1].step(state, move, tape.chance)


def follow(readings: Readings, ours: Sequence[Step]) -> FollowedPlay:
    """`ours` is a play of the first reading, from the set-up."""
    (engine, other), tape = readings.engines, _Tape(readings, ours)
    theirs: list[Step] = []
    differs_at, difference = None, None
    for at, step in enumerate(play_out(other, tape.choose, tape.chance, max_moves=len(ours))):
        if not difference and at == len(ours):
            break
        theirs.append(step)
        if not difference:
            choices = readings.in_choices((ours[at].before, step.before)) if at else None
            if difference := choices or readings.in_step(ours[at], step):
                differs_at = at
        if tape.diverged:
            break
    finished = is_finished(engine, ours[-1]) and is_finished(other, theirs[-1])
    followed = finished and not tape.diverged and not tape.left
    changed = followed and engine.winners(ours[-1].after) != other.winners(theirs[-1].after)
    return FollowedPlay(theirs, differs_at, difference, followed, changed)


def fork(readings: Readings, ours: Sequence[Step]) -> Fork | None:
    """The play up to its first difference, and a short continuation under each reading.

    Where a reading allows a move that the other does not, its continuation plays that move.
    """
    theirs, at, difference, *_ = follow(readings, ours)
    if at is None or difference is None:
        return None
    first, second = (
        _continued(engine, list(steps[: at + 1]), only)
        for engine, steps, only in zip(
            readings.engines, (ours, theirs), difference.only, strict=True
        )
    )
    return Fork(readings, (first, second), at, difference)


def _continued(engine: Reference, steps: list[Step], move: Move | None) -> list[Step]:
    chance = Stream(0).chance
    if move is not None:
        steps[-1] = engine.step(steps[-1].before, move, chance)
    automatic = play_on(engine, steps, taking(engine, first_move, chance), max_moves=0)
    return [*steps, *islice(automatic, _FURTHER_STEPS)]
