"""The graph of a game's reachable states, with a shortest play to each."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple, Self, overload

import numpy as np
from numpy.typing import NDArray

from engines.chance import insisting
from engines.reference import Reference
from engines.steps import Move, State, Step
from properties.graphs.walkers.base import Forgets, Label, Mask, Numbers, Walker
from properties.graphs.walkers.handover import Handover
from properties.graphs.walkers.native import NativeWalker
from properties.graphs.walkers.reference import ReferenceWalker
from rulespec import ir


class Edge(NamedTuple):
    """One step out of a state. `target` is None if it faults."""

    move: Move | None
    outcomes: tuple[int, ...]
    odds: Fraction
    target: int | None


class StateGraph:
    """States are numbered from 0: the declared one, or where `opening` ends.

    The first `expanded` have their edges: none if the game is over, or nobody can move. A walk
    begins on the reference engine, and begins again in C once that repays a build. `Walker` says
    what the arrays hold, and what `traces` and `forgets` do.
    """

    def __init__(
        self,
        engine: Reference,
        opening: Sequence[Step] = (),
        *,
        traces: bool = False,
        forgets: Forgets = False,
    ) -> None:
        self.engine = engine
        self._opening = [*opening] or [engine.start()]
        root = self._opening[-1].after
        self._handover = Handover(ReferenceWalker(engine, root, traces=traces, forgets=forgets))
        self.is_from_start, self._has_begun = not opening, False

    @property
    def _walker(self) -> Walker:
        return self._handover.walker

    @property
    def _has_root(self) -> bool:
        return self._has_begun and not self._opening[-1].fault

    @property
    def is_complete(self) -> bool:
        return self._walker.stop == "complete" or (self._has_begun and not self._has_root)

    @property
    def is_native(self) -> bool:
        return isinstance(self._walker, NativeWalker)

    @property
    def lacks_memory(self) -> bool:
        return self._walker.stop == "memory"

    @property
    def steps_taken(self) -> int:
        """The last of the opening is the first."""
        return self._has_begun + self._walker.steps

    @property
    def size(self) -> int:
        """In bytes."""
        return self._walker.size

    def legs(self, most_steps: float = inf, most_states: float = inf) -> Iterator[None]:
        """Walks on to `most_steps` in all, or past `most_states`, and pauses every so often."""
        if most_steps > 0:
            self._has_begun = True
            yield
        while self._has_root and not self._walker.stop and self._walker.states <= most_states:
            if (left := most_steps - self.steps_taken) <= 0:
                return
            self._handover.advance(left, most_states)
            yield

    def grown(self, most_steps: float) -> Self:
        for _ in self.legs(most_steps):
            pass
        return self

    def grow(self) -> Iterator[tuple[int | None, Step]]:
        """Every further step after its source, which only the reference engine can give."""
        if not self._has_begun:
            self._handover = Handover(ReferenceWalker(self.engine, self._walker.root, traces=True))
            self._has_begun = True
            yield None, self._opening[-1]
        assert isinstance(self._walker, ReferenceWalker) and self._walker.traces
        if self._has_root:
            yield from self._walker.taken(inf)

    @property
    def states(self) -> Sequence[State]:
        return _States(self._walker, self._walker.states * self._has_root)

    @property
    def expanded(self) -> int:
        return self._walker.expanded

    @property
    def depth(self) -> int:
        """Every play of up to so many steps has been walked."""
        state, steps = min(self.expanded, len(self.states) - 1), 0
        while state > 0:
            state, steps = self.source_of(int(self._walker.arrivals[state])), steps + 1
        return steps

    @property
    def actors(self) -> NDArray[np.int8]:
        return self._walker.actors[: self.expanded]

    @property
    def starts(self) -> Numbers:
        return self._walker.starts[: self.expanded + 1]

    @property
    def sources(self) -> Numbers:
        return np.repeat(np.arange(self.expanded, dtype=np.int32), np.diff(self.starts))

    @property
    def targets(self) -> Numbers:
        """`NONE` for a step that faults."""
        return self._walker.targets[: self.starts[-1]]

    @property
    def labels(self) -> Numbers:
        return self._walker.labels[: self.starts[-1]]

    def label(self, number: int) -> Label:
        return self._walker.label(number)

    @property
    def every_label(self) -> list[Label]:
        return [*map(self.label, range(self.labels.max(initial=-1) + 1))]

    @property
    def moves(self) -> Numbers:
        """For each edge, a number that is equal where the move is."""
        numbers: dict[Move | None, int] = {}
        by_label = [numbers.setdefault(each.move, len(numbers)) for each in self.every_label]
        return np.array(by_label, np.int32)[self.labels]

    @property
    def options(self) -> Numbers:
        """For each edge, a rising number that the outcomes of one move of one state share."""
        return np.cumsum(self._begins_option()[:-1], dtype=np.int32) - 1

    @property
    def option_counts(self) -> Numbers:
        """For each expanded state: its legal moves, or 1 if it is automatic."""
        return np.diff(np.cumsum(self._begins_option(), dtype=np.int32)[self.starts])

    def _begins_option(self) -> Mask:
        """For each edge, and for the end."""
        moves = self.moves
        is_first = np.ones(len(moves) + 1, bool)
        is_first[1:-1] = moves[1:] != moves[:-1]
        is_first[self.starts] = True
        return is_first

    @property
    def reached_sites(self) -> list[int]:
        """Under an audit."""
        reached: list[int] = np.flatnonzero(self._walker.sites).tolist()
        return reached + self._opening[-1].visits * self._has_begun

    def column(self, cell: int) -> NDArray[Any]:
        """Its value in every state."""
        return self._walker.column(cell)

    def values(
        self, function: ir.Function, numbers: Numbers | None = None, arguments: Sequence[int] = ()
    ) -> tuple[NDArray[Any], Mask]:
        """In these states or in all: its value, and whether it faults, in which case that is 0."""
        numbers = np.arange(len(self.states), dtype=np.int32) if numbers is None else numbers
        return self._walker.values(function, numbers, arguments)

    def holds(self, condition: ir.Function, numbers: Numbers | None = None) -> Mask:
        return self.values(condition, numbers)[0].astype(bool)

    def may_hold(self, condition: ir.Function, numbers: Numbers | None = None) -> Mask:
        values, faults = self.values(condition, numbers)
        return np.where(faults, True, values.astype(bool))

    def edges_from(self, source: int) -> list[Edge]:
        """None until they are all known."""
        walker = self._walker
        edges = slice(*walker.starts[source : source + 2] if source < self.expanded else (0, 0))
        pairs = zip(walker.labels[edges].tolist(), walker.targets[edges].tolist(), strict=True)
        return [Edge(*self.label(label), None if to == ir.NONE else to) for label, to in pairs]

    @property
    def breach_count(self) -> int:
        return self._has_begun + self._walker.mark_count

    def breaching(self, check: ir.Check, since: int = 0) -> Iterator[tuple[int | None, Step]]:
        """Each step that breaches it, nearest first, from an earlier `breach_count` on."""
        start, walker = self._opening[-1], self._walker
        if self._has_begun and not since and any(each.check == check for each in start.breaches):
            yield None, start
        marks = walker.marks[max(0, since - 1) : walker.mark_count]
        for source, edge, _ in marks[marks[:, 2] == self.engine.game.checks.index(check)]:
            step = self.engine.choices(walker.state(source)) if edge < 0 else self.along(edge)
            if not isinstance(step, Step) or all(each.check != check for each in step.breaches):
                raise AssertionError(f"the engines disagree about `{check}`")
            yield int(source), step

    def source_of(self, edge: int) -> int:
        return int(self.starts.searchsorted(np.int32(edge), side="right")) - 1

    def along(self, edge: int, before: State | None = None) -> Step:
        """As the reference engine takes it. The state `before` may hold what is forgotten."""
        walker, target = self._walker, self._walker.targets[edge]
        move, outcomes, _ = walker.label(int(walker.labels[edge]))
        before = before or walker.state(self.source_of(edge))
        step = self.engine.step(before, move, insisting(outcomes))
        reached = None if step.fault else walker.kept(step.after)
        if reached != (None if target < 0 else walker.state(target)):
            raise AssertionError("the engines disagree about a step")
        return step

    def step(self, source: int, position: int) -> Step:
        """That along the state's edge at this position."""
        return self.along(int(self._walker.starts[source]) + position)

    def steps(self, path: Iterable[tuple[int, int]]) -> list[Step]:
        return [self.step(source, position) for source, position in path]

    def arrival(self, state: int) -> tuple[int | None, Step]:
        """The step that first led to it, after its source."""
        edge = int(self._walker.arrivals[state])
        return (self.source_of(edge), self.along(edge)) if state else (None, self._opening[-1])

    def play_to(self, state: int | None) -> list[Step]:
        """A shortest play to that state."""
        if state is None:
            return []
        edges, play = [], [*self._opening]
        while state:
            edges.append(edge := int(self._walker.arrivals[state]))
            state = self.source_of(edge)
        for edge in reversed(edges):
            play.append(self.along(edge, play[-1].after))
        return play


class _States(Sequence[State]):
    def __init__(self, walker: Walker, count: int) -> None:
        self._walker, self._numbers = walker, range(count)

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, at: int) -> State: ...

    @overload
    def __getitem__(self, at: slice) -> list[State]: ...

    def __getitem__(self, at: int | slice) -> State | list[State]:
        if isinstance(at, slice):
            return [*map(self._walker.state, self._numbers[at])]
        return self._walker.state(self._numbers[at])
