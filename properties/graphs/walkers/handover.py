"""When a walk passes from the reference engine to C.

That rests on counted work alone, so neither load nor a cache can change a verdict.
"""

from contextlib import suppress
from functools import cached_property
from math import inf
from weakref import WeakKeyDictionary

import numpy as np

from engines import work
from engines.native.builds import Builds, quick_seconds
from engines.native.codegen.unit import Unavailable
from engines.reference import Reference
from properties.graphs.walkers.base import Walker
from properties.graphs.walkers.native import NativeWalker, walking_builds
from properties.graphs.walkers.reference import ReferenceWalker

# The steps that the reference engine takes in any case, and that give a step in C its price.
_STEPS_PRICED = 100
# The seconds that a build takes besides the rules' share.
_BUILD_SECONDS = 0.3
# A walk may end at any moment, so it first spends this share of a build's cost without one.
_PATIENCE = 1 / 3
_LEG_WORK = work.SECOND // 20
# A complete walk can be a proof, so the reference engine repeats it from states spread over it.
_STATES_CONFIRMED, _EDGES_CONFIRMED = 64, 64
# By whether they trace. None where there is no compiling the game.
_BUILDS: WeakKeyDictionary[Reference, dict[bool, Builds | None]] = WeakKeyDictionary()


class Handover:
    """`walker` is the one in use."""

    def __init__(self, walker: Walker) -> None:
        self.walker, self._work = walker, 0

    def advance(self, steps_left: float, most_states: float) -> None:
        """By one leg, which is short enough for a look at the time and at Ctrl-C."""
        began = work.meter.work
        try:
            if not isinstance(self.walker, NativeWalker) and (builds := self._builds(steps_left)):
                self.walker = self._native(builds)
            walker, steps = self.walker, 1
            if isinstance(walker, NativeWalker):
                steps = int(min(steps_left, walker.steps, 1 + _LEG_WORK // walker.price))
            walker.advance(steps, most_states)
            if walker.stop == "complete" and isinstance(walker, NativeWalker):
                _confirm(walker)
        except MemoryError:
            self.walker.stop = "memory"
        self._work += work.meter.work - began

    @cached_property
    def _build_work(self) -> float:
        return work.SECOND * (_BUILD_SECONDS + quick_seconds(self.walker.engine.game))

    def _builds(self, steps_left: float) -> Builds | None:
        slow = self.walker
        if slow.steps < _STEPS_PRICED and self._work < work.SECOND:
            return None
        builds = _BUILDS.setdefault(slow.engine, {})
        if slow.traces not in builds:
            ahead = steps_left * self._work / slow.steps
            if self._work < _PATIENCE * self._build_work or ahead < self._build_work:
                return None
            builds[slow.traces] = None
            with suppress(Unavailable):
                built = walking_builds(slow.engine, traces=slow.traces, prunes=bool(slow.pruning))
                built.wait()
                builds[slow.traces] = built
        return builds[slow.traces]

    def _native(self, builds: Builds) -> NativeWalker:
        """It begins again, and catches up."""
        slow = self.walker
        fast = NativeWalker(
            slow.engine, slow.root, builds, traces=slow.traces, forgets=slow.forgets
        )
        fast.price += self._work // slow.steps // work.NATIVE_GAIN
        fast.advance(slow.steps, inf)
        if (fast.states, fast.edges, fast.mark_count) != (slow.states, slow.edges, slow.mark_count):
            raise AssertionError("the engines disagree about the nearest states")
        return fast


def _confirm(fast: Walker) -> None:
    for number in np.unique(np.linspace(0, fast.states - 1, _STATES_CONFIRMED).astype(int)):
        first, stop = fast.starts[number : number + 2]
        if stop - first > _EDGES_CONFIRMED:
            continue
        state = fast.state(number)
        slow = ReferenceWalker(fast.engine, state, traces=fast.traces, forgets=fast.forgets)
        while not (slow.expanded or slow.stop):
            slow.advance(1, inf)
        if _steps_from(slow, 0) != _steps_from(fast, number):
            raise AssertionError("the engines disagree about the steps from a state")


def _steps_from(walker: Walker, number: int) -> tuple[list[object], list[int]]:
    """Where each leads, and the checks that they breach."""
    edges, marks = slice(*walker.starts[number : number + 2]), walker.marks[: walker.mark_count]
    pairs = zip(walker.labels[edges].tolist(), walker.targets[edges].tolist(), strict=True)
    steps: list[object] = [
        (walker.label(label), to >= 0 and walker.state(to)) for label, to in pairs
    ]
    return steps, marks[slice(*marks[:, 0].searchsorted([number, number + 1])), 2].tolist()
