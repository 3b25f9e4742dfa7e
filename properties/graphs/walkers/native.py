"""The walk in a compiled library. Python owns the large arrays, and C fills them."""

import ctypes
import weakref
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from time import thread_time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engines import work
from engines.native.builds import Builds
from engines.native.codegen.moves import numbered_actions
from engines.native.codegen.structs import ALLOCATOR, Job, Vector, Walk
from engines.native.codegen.unit import Features
from engines.reference import Reference
from engines.steps import Move, State
from properties.graphs.walkers import base
from properties.graphs.walkers.base import Forgets, Label, Mask, Numbers, Walker, roomy
from properties.graphs.walkers.forgetting import questions_of
from properties.graphs.walkers.handfuls import merged_routes
from properties.graphs.walkers.packing import Packing
from rulespec import ir

_WALKED, _TOO_MANY_EVENTS, _TOO_MANY_TO_LIST, _OUT_OF_RANGE = range(1, 5)
_HEADERS = ("cursor", "states", "labels", "outcomes", "pruning", "walk")
_FULLEST_TABLE = 0.75
_UNLIMITED = 2**62
_ANSWERS_A_CALL = 2**16
_num = ctypes.c_int64


def compiled_questions(game: ir.Game) -> tuple[ir.Function, ...]:
    return (*game.standing, *questions_of(game))


def walking_builds(engine: Reference, *, traces: bool = False, prunes: bool = False) -> Builds:
    """It may raise `Unavailable`."""
    features = Features(
        entry=" ".join(f"walks/{name}.h" for name in _HEADERS),
        follow=True,
        watch=engine.audits,
        audit=engine.audits,
        strategies=prunes,
        traces=traces,
        merged=frozenset() if traces else merged_routes(engine.game),
        questions=compiled_questions(engine.game),
    )
    return Builds(engine.game, features, [])


class NativeWalker(Walker):
    """`price` is the work of a step. It may raise `Unavailable`."""

    def __init__(
        self,
        engine: Reference,
        root: State,
        builds: Builds,
        *,
        traces: bool = False,
        forgets: Forgets = False,
    ) -> None:
        super().__init__(engine, root, traces=traces, forgets=forgets)
        game, root, self._builds, self.price = engine.game, self.root, builds, work.NATIVE_STEP
        library = builds.wait()
        self._questions, self._actions = compiled_questions(game), numbered_actions(game)
        self._labels: dict[int, Label] = {}
        self.packing = Packing(game, root)
        self._fields = np.array(self.packing.fields, np.int64)
        self._packed = np.array([self.packing.pack(root)], np.uint64)
        pairs = [(cell, game.initial[cell]) for cells in self._forgotten for cell in cells]
        self._resets = np.array(pairs, np.int64)
        self._reset_starts = np.cumsum([0, *map(len, self._forgotten)], dtype=np.int32)
        self._table, self._halted = np.zeros(2, np.uint64), _num(0)
        job = Job(**ALLOCATOR, halted=ctypes.addressof(self._halted))
        self._walk = Walk(
            job=ctypes.addressof(job),
            fields=self._fields.ctypes.data,
            resets=self._resets.ctypes.data,
            reset_starts=self._reset_starts.ctypes.data,
            sites=self.sites.ctypes.data,
            words=self.packing.words,
            most_events=base.MOST_EVENTS,
            faults_check=game.checks.index(ir.FAULTS),
            stuck_check=game.checks.index(ir.NEVER_STUCK),
        )
        if self.pruning:
            self._strategies = np.array(self.pruning.strategies, np.int64)
            self._walk.strategies = self._strategies.ctypes.data
            self._walk.winning = sum(1 << seat for seat in self.pruning.winning)
        self._point()
        library.begin_walk(ctypes.byref(self._walk))
        weakref.finalize(self, _end, library, self._walk, job).atexit = False
        if self._halted.value:
            raise MemoryError

    def _point(self) -> None:
        walk = self._walk
        for name in ("starts", "targets", "labels", "arrivals", "actors"):
            setattr(walk, name, getattr(self, name).ctypes.data)
        walk.packed, walk.table = self._packed.ctypes.data, self._table.ctypes.data
        walk.table_bits = len(self._table).bit_length() - 1

    def _make_room(self, steps: int) -> None:
        entries = self._table
        try:
            super()._make_room(steps)
            self._packed = roomy(self._packed, states := self.states + steps)
            if states > _FULLEST_TABLE * len(entries):
                self._table = np.zeros(1 << int(states / _FULLEST_TABLE).bit_length(), np.uint64)
        finally:
            self._point()
        if self._table is not entries:
            fill = self._builds.wait().fill_table
            fill(ctypes.byref(self._walk), _address(entries), _num(len(entries)))

    def advance(self, steps: int, most_states: float) -> None:
        walk, began, size = self._walk, thread_time(), self.size
        self._make_room(steps)
        walk.most_steps, walk.most_states = self.steps + steps, int(min(most_states, _UNLIMITED))
        self._builds.wait().walk_on(ctypes.byref(walk))
        self._builds.spend(thread_time() - began)
        if self._halted.value:
            raise MemoryError
        if walk.status == _OUT_OF_RANGE:
            raise AssertionError("a cell is beyond its range")
        self._add_marks(_items(walk.marks, 0, walk.marks.count).reshape(-1, 3))
        walk.marks.count = 0
        steps, self.steps = walk.steps - self.steps, walk.steps
        self.states, self.expanded, self.edges = walk.states, walk.expanded, walk.edges
        work.meter.work += self.price * steps + work.BYTE * (self.size - size)
        if walk.status == _TOO_MANY_TO_LIST:
            self.engine.options(self.state(self.expanded))
            raise AssertionError("the engines disagree about the number of legal moves")
        if walk.status:
            self.stop = "complete" if walk.status == _WALKED else "refused"

    def label(self, number: int) -> Label:
        if number not in self._labels:
            ends = [0, *_items(self._walk.label_ends, max(0, number - 1), number + 1).tolist()]
            self._labels[number] = self._read(_items(self._walk.records, *ends[-2:]).tolist())
        return self._labels[number]

    def _read(self, record: list[int]) -> Label:
        move, at = None, 3
        if record[2] != ir.NONE:
            _, number, action = self._actions[record[2]]
            at += len(action.procedure.parameters)
            move = Move(number, tuple(record[3:at]))
        outcomes, weight, total = [], 1, 1
        while at < len(record):
            if record[at] == ir.NONE:
                outcomes.append(record[at + 1])
                weight, total, at = weight * record[at + 2], total * record[at + 3], at + 4
            else:
                at += 1 + record[at]
        return Label(move, tuple(outcomes), Fraction(weight, total))

    def state(self, number: int) -> State:
        return self.packing.unpack(self._packed[number].tolist())

    def column(self, cell: int) -> NDArray[Any]:
        word, shift, mask, low = self.packing.fields[cell]
        cells: NDArray[np.int64] = (
            self._packed.view(np.int64)[: self.states, word] >> shift & mask
        ) + low
        return cells

    def values(
        self, function: ir.Function, numbers: Numbers, arguments: Sequence[int]
    ) -> tuple[NDArray[Any], Mask]:
        if function not in self._questions:
            return super().values(function, numbers, arguments)
        if len(numbers) and not 0 <= numbers.min() <= numbers.max() < self.states:
            raise IndexError("there is no such state")
        numbers, given = np.ascontiguousarray(numbers, np.int32), np.array(arguments, np.int64)
        values, faults = np.empty(len(numbers), np.int64), np.empty(len(numbers), bool)
        question = _num(self._questions.index(function))
        answer = partial(self._builds.wait().answer, ctypes.byref(self._walk), question)
        for first in range(0, len(numbers), _ANSWERS_A_CALL):
            some = numbers[first : first + _ANSWERS_A_CALL]
            results = _address(values[first:]), _address(faults[first:])
            answer(_address(given), _address(some), _num(len(some)), *results)
        work.meter.work += self.price * len(numbers) // 2
        return values, faults

    @property
    def size(self) -> int:
        labels: int = 8 * self._walk.records.count + 24 * self._walk.label_ends.count
        return super().size + 8 * self.packing.words * self.states + self._table.nbytes + labels


def _address(array: NDArray[Any]) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


def _items(vector: Vector, start: int, stop: int) -> NDArray[np.int64]:
    if not 0 <= start <= stop <= vector.count:
        raise IndexError("there is no such item")
    data = ctypes.string_at(vector.at + 8 * start, 8 * (stop - start)) if start < stop else b""
    return np.frombuffer(data, np.int64)


def _end(library: ctypes.CDLL, walk: Walk, job: Job) -> None:
    """It holds the `job`, to which the walk only points."""
    library.end_walk(ctypes.byref(walk))
