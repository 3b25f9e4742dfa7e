"""What a walk keeps, whichever engine takes its steps."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.reference import Reference
from engines.steps import Fault, Move, State
from properties.graphs.walkers.forgetting import forgotten_cells
from properties.graphs.walkers.memory import memory_at_hand
from properties.graphs.walkers.pruning import Pruning
from rulespec import ir

Numbers = NDArray[np.int32]
Mask = NDArray[np.bool_]
# Whether to forget, or else just what to leave out.
Forgets = bool | Pruning
# In place of a seat. The first also stands where working out who acts is a fault.
AUTOMATIC, OVER = -1, -2
# No walk could try every outcome of a step with more chance events, and each holds a kilobyte.
MOST_EVENTS = 100_000
# Reading a graph takes memory too, so the walk itself may have only this share of what there is.
_SHARE_OF_MEMORY = 0.25
_BYTES_UNCHECKED = 2**24
_MOST_ITEMS = 2**31 - 1


class Label(NamedTuple):
    """What many edges share. The `odds` of a move's outcomes add up to one."""

    move: Move | None
    outcomes: tuple[int, ...]
    odds: Fraction


class Walker(ABC):
    """Breadth first from a root, numbering states, edges and labels as it meets them.

    The first `expanded` states have all their edges, from `starts[n]` up to `starts[n + 1]`. A
    state's `arrival` is the edge that first led to it. Every array has room to spare at its end.

    Each of the `marks` is a step that breaches a check: its source, its edge or `NONE` for a halt,
    and the check's place in the game's. Without an audit, only steps that end play are marked.

    With `traces`, edges share a label only if their steps have the same actor and events. Without,
    the orders in which one draw puts pieces in a bag are one edge. If it `forgets`, a variable that
    no later step or question reads has its first value, although a player may have seen another.
    """

    def __init__(self, engine: Reference, root: State, *, traces: bool, forgets: Forgets) -> None:
        self.engine, self.traces, self.forgets = engine, traces, forgets
        self.pruning = forgets if isinstance(forgets, Pruning) else None
        cells = forgotten_cells(engine.game) if forgets is True else forgets and forgets.dead_cells
        self._forgotten = cells or [[]] * (engine.game.over + 1)
        self.root = self.kept(root)
        self.states, self.expanded, self.edges, self.steps, self.mark_count = 1, 0, 0, 0, 0
        self.stop: Literal["complete", "refused", "memory"] | None = None
        self.starts, self.arrivals = np.zeros(2, np.int32), np.full(1, ir.NONE, np.int32)
        self.targets, self.labels = np.empty(0, np.int32), np.empty(0, np.int32)
        self.actors, self.marks = np.empty(1, np.int8), np.empty((0, 3), np.int32)
        self.sites = np.zeros(len(engine.game.sites), bool)

    def kept(self, state: State) -> State:
        """Without what is forgotten."""
        if not (forgotten := self._forgotten[state[ir.PHASE_CELL]]):
            return state
        cells = [*state]
        for cell in forgotten:
            cells[cell] = self.engine.game.initial[cell]
        return tuple(cells)

    @abstractmethod
    def advance(self, steps: int, most_states: float) -> None:
        """By so many steps, or until it has met more than `most_states`."""

    @abstractmethod
    def label(self, number: int) -> Label: ...

    @abstractmethod
    def column(self, cell: int) -> NDArray[Any]: ...

    @abstractmethod
    def state(self, number: int) -> State: ...

    def values(
        self, function: ir.Function, numbers: Numbers, arguments: Sequence[int]
    ) -> tuple[NDArray[Any], Mask]:
        """Its value in each of these states, and where it faults, in which case that is 0."""
        values, faults = np.zeros(len(numbers), object), np.zeros(len(numbers), bool)
        for at, number in enumerate(numbers.tolist()):
            try:
                values[at] = int(self.engine.evaluate(function, self.state(number), arguments))
            except Fault:
                faults[at] = True
        return narrowed(values), faults

    @property
    def size(self) -> int:
        """The bytes that are in use."""
        return 9 * self.states + 8 * self.edges + 12 * self.mark_count

    def _make_room(self, steps: int) -> None:
        """For so many more. It may raise `MemoryError`."""
        states, edges, size = self.states + steps, self.edges + steps, self.size
        is_large = size > _BYTES_UNCHECKED
        if edges >= _MOST_ITEMS or (
            is_large and size > _SHARE_OF_MEMORY * (size + memory_at_hand())
        ):
            raise MemoryError
        self.starts = roomy(self.starts, states + 1)
        self.arrivals, self.actors = roomy(self.arrivals, states), roomy(self.actors, states)
        self.targets, self.labels = roomy(self.targets, edges), roomy(self.labels, edges)

    def _add_marks(self, marks: NDArray[Any]) -> None:
        count = self.mark_count + len(marks)
        self.marks = roomy(self.marks, count)
        self.marks[self.mark_count : count], self.mark_count = marks, count


def roomy(array: NDArray[Any], length: int) -> NDArray[Any]:
    """It, or a longer copy. The system gives memory to the new end only as that is filled."""
    if len(array) >= length:
        return array
    longer = np.empty((max(length, len(array) * 3 // 2), *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


def narrowed(values: NDArray[Any]) -> NDArray[Any]:
    """Python's integers as those of 64 bits, if they fit."""
    try:
        return values.astype(np.int64)
    except OverflowError:
        return values
