"""States from simulated games. A guess that one of them refutes is never worth a proof."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache

import numpy as np
from numpy.typing import NDArray

from engines import work
from engines.steps import State
from engines.symbolic.cells import Cells
from engines.symbolic.smt.terms import Term, Value
from engines.symbolic.smt.traversal import Evaluator
from rulespec import ir

Rows = NDArray[np.int64]

# For each phase. More would refute few further guesses, and slow the testing of all.
_MOST_STATES = 6000
_MOST_VALUES = 12_000_000
_MOST_COLUMNS_REMEMBERED = 3000


class Samples:
    """Distinct states by phase, thinned evenly. The declared state is no sample."""

    def __init__(self, game: ir.Game) -> None:
        self._game = game
        self._most = max(100, min(_MOST_STATES, _MOST_VALUES // game.cell_count))
        self._weights = hash_weights(game)
        self._keys: dict[int, Rows] = {}
        self._rows: dict[int, Rows] = {}
        self.is_thinned = False

    def add(self, states: Rows) -> None:
        """Keeps the states with the lowest hashes, which is a fair sample in any order."""
        if not len(states):
            return
        hashes = (states @ self._weights).view(np.uint64)
        hashes = ((hashes ^ hashes >> np.uint64(31)) * np.uint64(0x9E3779B97F4A7C15)).view(np.int64)
        is_new = hashes != hashes[0]
        narrow = narrowest(states)
        for phase in np.unique(states[is_new, ir.PHASE_CELL]).tolist():
            here = is_new & (states[:, ir.PHASE_CELL] == phase)
            keys, rows = hashes[here], states[here].astype(narrow)
            if phase in self._rows:
                keys = np.concatenate([self._keys[phase], keys])
                rows = np.concatenate([self._rows[phase], rows])
            keys, first = np.unique(keys, return_index=True)
            self.is_thinned |= len(keys) > self._most
            self._keys[phase], self._rows[phase] = keys[: self._most], rows[first[: self._most]]

    def add_states(self, states: Sequence[State]) -> None:
        """Numbers beyond 64 bits cannot be sampled, and leave the prover to do without."""
        with suppress(OverflowError):
            self.add(np.array(states, np.int64))

    def of(self, phase: int) -> Rows:
        return self._rows.get(phase, np.zeros((0, self._game.cell_count), np.int64))


class SampleEvaluator:
    """Evaluates terms about the state on all the samples of a phase at once."""

    def __init__(self, samples: Samples, cells: Cells) -> None:
        self.samples, self._cells = samples, cells
        self.always = cache(lambda phase, fact: bool(self.column(phase, fact).all()))
        self._columns = cache(lambda phase: np.ascontiguousarray(samples.of(phase).T))
        self._current: tuple[int, Evaluator] | None = None

    def count(self, phase: int) -> int:
        return len(self.samples.of(phase))

    def _evaluator(self, phase: int) -> Evaluator:
        if not self._current or self._current[0] != phase:
            self._current = phase, evaluator(self._cells, self._columns(phase))
        if len(self._current[1].known) > _MOST_COLUMNS_REMEMBERED:
            self._current[1].known.clear()
        return self._current[1]

    def column(self, phase: int, value: Value) -> Rows:
        """Numbers beyond 64 bits come out wrong, which can only spoil a guess."""
        evaluate = self._evaluator(phase)
        known = len(evaluate.known)
        try:
            found = np.asarray(evaluate(value), np.int64)
        except OverflowError:
            found = np.zeros(1, np.int64)
        work.meter.work += work.SAMPLE * self.count(phase) * (1 + len(evaluate.known) - known)
        return np.broadcast_to(found, self.count(phase))

    def matrix(self, phase: int, values: Sequence[Value]) -> Rows:
        """A row for each value."""
        rows = [self.column(phase, value) for value in values]
        return np.array(rows, np.int64).reshape(len(values), self.count(phase))


def hash_weights(game: ir.Game) -> Rows:
    return np.random.default_rng(0).integers(1, 2**62, game.cell_count) * 2 + 1


def narrowest(states: Rows) -> np.dtype[np.integer]:
    return np.result_type(np.int8, *map(np.min_scalar_type, (states.min(), -states.max() - 1)))


def evaluator(cells: Cells, columns: Rows) -> Evaluator:
    """For many states at once, given with a row for each cell."""

    def variable(unknown: Term) -> Rows:
        column: Rows = cells.value_in(_Widened(columns), cells.addresses[unknown])
        return column

    return Evaluator(variable, np.where, lambda each: np.asarray(each, np.int64))


class _Widened:
    """Samples are stored narrow, but arithmetic on them must not wrap."""

    def __init__(self, columns: Rows) -> None:
        self._columns = columns

    def __getitem__(self, cell: int) -> Rows:
        column: Rows = self._columns[cell].astype(np.int64)
        return column
