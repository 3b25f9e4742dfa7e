"""Proving that two readings are the same game, or finding a shortest play on which they differ."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from engines.readings.differences import Readings
from engines.readings.following import counterpart
from engines.reference.engine import each_outcome
from engines.steps import State, Step
from properties.graphs.sizes import has_far_more_outcomes
from properties.graphs.walk import Walk

_Pair = tuple[State, State]


class Equivalence(NamedTuple):
    """`counterexample` is a play of the first reading on which the second differs.

    With neither that nor a proof, nothing was shown.
    """

    is_proved: bool = False
    counterexample: list[Step] | None = None


def walk_in_step(readings: Readings, *, most_steps: int) -> Equivalence:
    """Over pairs of states, which may differ where nobody sees."""
    engine, other = readings.engines
    first = engine.start()
    if readings.in_step(first, other.start()):
        return Equivalence(counterexample=[first])
    roots = [] if first.ends_play else [(first.after, readings.games[1].initial)]
    walk = Walk(roots, partial(_steps, readings))
    for source, (step, differs), _ in walk.grow(most_steps + 1):
        if differs:
            path = (next(islice(_steps(readings, p), n, None)) for p, n in walk.path_to(source))
            return Equivalence(counterexample=[first, *(each for (each, _), _ in path), step])
        if has_far_more_outcomes(step, most_steps + 1 - walk.steps_taken):
            break
    return Equivalence(walk.is_complete)


def _steps(readings: Readings, pair: _Pair) -> Iterator[tuple[tuple[Step, bool], _Pair | None]]:
    """Each step of the first reading, and whether the second's differs."""
    engine, other = readings.engines
    if engine.is_over(pair[0]):
        return
    differs = readings.in_choices(pair) is not None
    moves = engine.options(pair[0])
    if isinstance(moves, Step):
        yield from [((moves, True), None)] * differs
        return
    legal = [] if differs else other.moves(pair[1])
    for move in moves:
        for ours in each_outcome(partial(engine.step, pair[0], move)):
            if differs:
                yield (ours, True), None
                return
            theirs = counterpart(readings, ours, pair[1], readings.their_move(ours, pair[1], legal))
            after = None if ours.ends_play else (ours.after, theirs.after)
            yield (ours, readings.in_step(ours, theirs) is not None), after
