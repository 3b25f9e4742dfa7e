"""Every reachable state, found breadth first, so that the first play to a state is a shortest."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from engines.reference import Reference
from engines.reference.engine import TooManyEvents
from engines.steps import Move, State, Step

# No walk could try every outcome of a step with more chance events, and each holds a kilobyte.
_MOST_EVENTS = 100_000


class Edge(NamedTuple):
    """One step out of a state. `target` is None if it faults."""

    move: Move | None
    outcomes: tuple[int, ...]
    target: int | None


class StateGraph:
    """States are numbered from 0: the declared one, or where `opening` ends.

    The first `len(edges)` have their edges: none if the game is over, or nobody can move.
    """

    def __init__(self, engine: Reference, opening: Sequence[Step] = ()) -> None:
        self.engine = engine
        self._opening = [*opening] or [engine.start()]
        self.states: list[State] = []
        self.edges: list[list[Edge]] = []
        self.is_complete = False
        self.steps_taken = 0
        self._arrivals: list[tuple[int, Edge] | None] = []
        self._walk = self._steps()

    def grow(self) -> Iterator[tuple[int | None, Step]]:
        """Goes on from where it stopped. Gives each step, with the state that it leaves."""
        with suppress(TooManyEvents):
            while (found := next(self._walk, None)) is not None:
                self.steps_taken += 1
                yield found

    def _steps(self) -> Iterator[tuple[int | None, Step]]:
        start = self._opening[-1]
        numbers: dict[State, int] = {}
        if not start.fault:
            numbers[start.after] = 0
            self.states.append(start.after)
            self._arrivals.append(None)
        yield None, start
        for source, state in enumerate(self.states):
            edges = []
            for step in self.engine.steps_from(state, most_events=_MOST_EVENTS):
                if step.kind != "halt":
                    target = None if step.fault else numbers.setdefault(step.after, len(numbers))
                    edges.append(Edge(step.move, tuple(n for _, n in step.outcomes), target))
                    if target == len(self.states):
                        self.states.append(step.after)
                        self._arrivals.append((source, edges[-1]))
                yield source, step
            self.edges.append(edges)
        self.is_complete = True

    def step(self, source: int, edge: Edge) -> Step:
        outcomes = iter(edge.outcomes)
        return self.engine.step(self.states[source], edge.move, lambda odds: next(outcomes))

    def play_to(self, state: int | None) -> list[Step]:
        """A shortest play to that state."""
        if state is None:
            return []
        steps = []
        while arrival := self._arrivals[state]:
            steps.append(self.step(*arrival))
            state = arrival[0]
        return [*self._opening, *reversed(steps)]
