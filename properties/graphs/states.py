"""The graph of a game's reachable states, with a shortest play to each."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from math import inf, prod
from typing import NamedTuple, Self

from engines.chance import insisting
from engines.reference import Reference
from engines.reference.engine import TooManyEvents
from engines.steps import Move, State, Step
from properties.graphs.walk import Walk
from rulespec import ir

# No walk could try every outcome of a step with more chance events, and each holds a kilobyte.
_MOST_EVENTS = 100_000
# `branching` is right on average, so it is rarely too high by this factor.
_GUESS_MARGIN = 1000


def branching(step: Step) -> int:
    """A guess at how many outcomes the step has, from the choices along this one."""
    return prod(
        sum(map(bool, odds.weights)) if odds.weights else odds.total for odds, _ in step.outcomes
    )


def has_far_more_outcomes(step: Step, than: int) -> bool:
    return branching(step) > than * _GUESS_MARGIN


class Edge(NamedTuple):
    """One step out of a state. `target` is None if it faults."""

    move: Move | None
    outcomes: tuple[int, ...]
    target: int | None


class StateGraph:
    """States are numbered from 0: the declared one, or where `opening` ends.

    The first `len(edges)` have their edges: none if the game is over, or nobody can move. For each
    check, `breaches` has the states before and after every step so far that violates it.
    """

    def __init__(self, engine: Reference, opening: Sequence[Step] = ()) -> None:
        self.engine = engine
        self._opening = [*opening] or [engine.start()]
        self._walk = Walk((), self._successors)
        self.states = self._walk.nodes
        self.edges: list[list[Edge]] = []
        self._newest_edges: list[Edge] = []
        self.steps_taken = 0
        self.is_from_start = not opening
        self.breaches: dict[ir.Check, set[tuple[State, State]]] = {}

    @property
    def is_complete(self) -> bool:
        return self._walk.is_complete

    def grow(self, most_steps: float = inf) -> Iterator[tuple[int | None, Step]]:
        """As `Walk.grow`, but the first step is the last of the opening, and has no source."""
        if most_steps > 0 and not self.steps_taken:
            start, self.steps_taken = self._opening[-1], 1
            if not start.fault:
                self._walk.meet(start.after)
            yield None, self._noted(start)
        with suppress(TooManyEvents):
            for source, step, target in self._walk.grow(most_steps - 1):
                self.steps_taken += 1
                if step.kind != "halt":
                    outcomes = step.outcome_values
                    self._newest_edges.append(Edge(step.move, outcomes, target))
                yield source, self._noted(step)

    def _noted(self, step: Step) -> Step:
        for breach in step.breaches:
            self.breaches.setdefault(breach.check, set()).add((step.before, step.after))
        return step

    def grown(self, most_steps: int) -> Self:
        for _ in self.grow(most_steps):
            pass
        return self

    def _successors(self, state: State) -> Iterator[tuple[Step, State | None]]:
        for step in self.engine.steps_from(state, most_events=_MOST_EVENTS):
            yield step, None if step.ends_play else step.after
        self.edges.append(self._newest_edges)
        self._newest_edges = []

    def edges_from(self, source: int) -> list[Edge]:
        """None until they are all known."""
        return self.edges[source] if source < len(self.edges) else []

    def step(self, source: int, position: int) -> Step:
        """That along the state's edge at this position."""
        edge = (self.edges_from(source) or self._newest_edges)[position]
        return self.engine.step(self.states[source], edge.move, insisting(edge.outcomes))

    def steps(self, path: Iterable[tuple[int, int]]) -> list[Step]:
        return [self.step(source, position) for source, position in path]

    def play_to(self, state: int | None) -> list[Step]:
        """A shortest play to that state."""
        if state is None:
            return []
        path = ((self._walk.numbers[each], at) for each, at in self._walk.path_to(state))
        return [*self._opening, *self.steps(path)]
