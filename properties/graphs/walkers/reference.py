"""The walk on the reference engine, which `runtime/walks/` follows in C."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engines.chance import weight_of
from engines.reference import Reference
from engines.reference.engine import TooManyEvents, probability
from engines.steps import Fault, State, Step
from properties.graphs.walk import Walk
from properties.graphs.walkers import base
from properties.graphs.walkers.base import AUTOMATIC, OVER, Forgets, Label, Walker, narrowed
from properties.graphs.walkers.handfuls import merging
from rulespec import ir


class ReferenceWalker(Walker):
    def __init__(
        self, engine: Reference, root: State, *, traces: bool = False, forgets: Forgets = False
    ) -> None:
        super().__init__(engine, root, traces=traces, forgets=forgets)
        self._stepper = engine if traces else merging(engine)
        self._walk = Walk([self.root], self._successors)
        self._labels: list[Label] = []
        self._label_numbers: dict[Hashable, int] = {}

    def advance(self, steps: int, most_states: float) -> None:
        for _ in islice(self.taken(most_states), steps):
            pass

    def taken(self, most_states: float) -> Iterator[tuple[int, Step]]:
        """Each further step, after its source."""
        with suppress(TooManyEvents):
            for source, step, target in self._walk.grow(most_nodes=most_states):
                self._keep(source, step, target)
                yield source, step
        if self.states <= most_states:
            self.stop = "complete" if self._walk.is_complete else "refused"

    def _successors(self, state: State) -> Iterator[tuple[Step, State | None]]:
        self.actors[self.expanded] = OVER if self.engine.is_over(state) else AUTOMATIC
        with suppress(Fault):
            if (actor := self.engine.actor(state)) is not None:
                self.actors[self.expanded] = actor
        prune = self.pruning and partial(self.pruning.kept, self.engine, state)
        for step in self._stepper.steps_from(state, most_events=base.MOST_EVENTS, among=prune):
            self._make_room(1)
            yield step, None if step.ends_play else self.kept(step.after)
        self.expanded += 1
        self.starts[self.expanded] = self.edges

    def _keep(self, source: int, step: Step, target: int | None) -> None:
        edge = ir.NONE if step.kind == "halt" else self.edges
        if edge != ir.NONE:
            self.targets[edge] = ir.NONE if target is None else target
            self.labels[edge] = self._label_of(step)
            self.edges += 1
        if target == self.states:
            self.arrivals[self.states] = edge
            self.states += 1
        self.steps += 1
        if self.engine.audits:
            self.sites[step.visits] = True
        if breaches := step.breaches if self.engine.audits else step.breaches[-1:] * step.ends_play:
            checks = sorted({self.engine.game.checks.index(each.check) for each in breaches})
            self._add_marks(np.array([(source, edge, check) for check in checks]))

    def _label_of(self, step: Step) -> int:
        events = ((value, weight_of(odds, value), odds.total) for odds, value in step.outcomes)
        trace = (step.actor, *step.events) if self.traces else ()
        key = step.before[ir.PHASE_CELL], step.move, tuple(events), trace
        if (number := self._label_numbers.setdefault(key, len(self._labels))) == len(self._labels):
            self._labels.append(Label(step.move, step.outcome_values, probability(step)))
        return number

    def label(self, number: int) -> Label:
        return self._labels[number]

    def state(self, number: int) -> State:
        return self._walk.nodes[number]

    def column(self, cell: int) -> NDArray[Any]:
        return narrowed(np.array([state[cell] for state in self._walk.nodes], object))

    @property
    def size(self) -> int:
        return super().size + self.states * (8 * len(self.root) + 200)
