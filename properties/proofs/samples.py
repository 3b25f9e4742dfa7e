"""States from simulated games. A guess that one of them refutes is never worth a proof."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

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
# About so many states are kept besides for each rare value of a variable or of a zone's size.
_STATES_A_VALUE = 100
_MOST_WATCHED = 100
# For each pair of phases.
_MOST_STEPS, _MOST_STEP_VALUES = 1500, 500_000
# An extreme that fewer samples reach is more likely the tail of a distribution than a law.
_SHARE_AT_A_TRUE_BOUND = 0.004
# One long game can fill that share alone.
_PLAYS_AT_A_TRUE_BOUND = 4
_SHARE_AT_A_SURE_BOUND = 0.04


class Samples:
    """Distinct states by phase. The declared state is no sample.

    The first `most` of a phase are thinned evenly. Those after them have some rare value, since a
    game's last turn has laws of its own. `steps` are pairs of states, by their phases, no two
    of which make the same change.
    """

    def __init__(self, game: ir.Game) -> None:
        self._game = game
        self.most = max(100, min(_MOST_STATES, _MOST_VALUES // game.cell_count))
        self._weights = hash_weights(game)
        stored = sorted((*game.variables[1:], *game.zones), key=lambda each: each.length)
        self._watched = [each.cell(at) for each in stored for at in each.instances()][
            :_MOST_WATCHED
        ]
        self._keys: dict[int, Rows] = {}
        self._rows: dict[int, Rows] = {}
        # For each sample, the number of a play that reached it.
        self.plays: dict[int, Rows] = {}
        self._played = 0
        self.steps: dict[tuple[int, int], Rows] = {}
        self._changes: dict[tuple[int, int], Rows] = {}
        self.is_thinned = False

    def add(self, states: Rows) -> None:
        """Plays from the declared state. The lowest hashes are a fair sample in any order."""
        if not len(states):
            return
        sums = (states @ self._weights).view(np.uint64)
        hashes = _mixed(sums)
        is_new = hashes != hashes[0]
        numbers = self._played + np.cumsum(~is_new)
        self._played = int(numbers[-1])
        states, phases = states.astype(narrowest(states)), states[:, ir.PHASE_CELL]
        for phase in np.unique(phases[is_new]).tolist():
            here = is_new & (phases == phase)
            keys, rows, plays = hashes[here], states[here], numbers[here]
            if phase in self._rows:
                keys = np.concatenate([self._keys[phase], keys])
                rows = np.concatenate([self._rows[phase], rows])
                plays = np.concatenate([self.plays[phase], plays])
            keys, first = np.unique(keys, return_index=True)
            self.is_thinned |= len(keys) > self.most
            kept = self._kept(keys, rows[:, self._watched][first])
            self._keys[phase], self._rows[phase] = keys[kept], rows[first[kept]]
            self.plays[phase] = plays[first[kept]]
        self._add_steps(states, np.flatnonzero(is_new[:-1] & is_new[1:]), _mixed(np.diff(sums)))

    def _kept(self, keys: Rows, values: Rows) -> Rows:
        """The places of the lowest keys, and then of the states with the rarest values."""
        if len(keys) <= self.most or not values.size:
            return np.arange(min(len(keys), self.most))
        alike = np.full(len(keys), len(keys))
        for column in values.T.astype(np.uint8):
            alike = np.minimum(alike, np.bincount(column)[column])
        rank = (alike * (keys.view(np.uint64) >> np.uint64(20) & np.uint64(1023)))[self.most :]
        rare = np.flatnonzero(rank < 1024 * _STATES_A_VALUE)
        rare = np.sort(rare[np.argsort(rank[rare], kind="stable")[: self.most // 3]])
        return np.concatenate([np.arange(self.most), self.most + rare])

    def _add_steps(self, states: Rows, starts: Rows, changes: Rows) -> None:
        phases, count = states[:, ir.PHASE_CELL].astype(np.int64), self._game.over + 1
        ways = phases[starts] * count + phases[starts + 1]
        most = max(100, min(_MOST_STEPS, _MOST_STEP_VALUES // self._game.cell_count))
        for number in np.unique(ways).tolist():
            way, here = divmod(number, count), starts[ways == number]
            here = here[np.unique(changes[here], return_index=True)[1][:most]]
            keys, pairs = changes[here], np.stack([states[here], states[here + 1]], axis=1)
            if way in self.steps:
                keys = np.concatenate([self._changes[way], keys])
                pairs = np.concatenate([self.steps[way], pairs])
            kept = np.unique(keys, return_index=True)[1][:most]
            self._changes[way], self.steps[way] = keys[kept], pairs[kept]

    def add_states(self, states: Sequence[State]) -> None:
        """Numbers beyond 64 bits cannot be sampled, and leave the prover to do without."""
        with suppress(OverflowError):
            self.add(np.array(states, np.int64))

    def of(self, phase: int) -> Rows:
        return self._rows.get(phase, np.zeros((0, self._game.cell_count), np.int64))


class Extent(NamedTuple):
    """The values of a quantity in the samples. Any two differ by a multiple of `stride`.

    An end may be a law if several plays reach it, and is sure if many samples do.
    """

    low: int
    high: int
    is_low_a_law: bool
    is_high_a_law: bool
    stride: int
    is_low_sure: bool = False
    is_high_sure: bool = False

    @property
    def varies(self) -> bool:
        return self.low < self.high


class SampleEvaluator:
    """Evaluates terms about the state on all the samples of a phase at once."""

    def __init__(self, samples: Samples, cells: Cells) -> None:
        self.samples, self._cells = samples, cells
        self.always = cache(lambda phase, fact: bool(self.column(phase, fact).all()))
        self.extent = cache(self._extent)
        self._columns = cache(lambda phase: np.ascontiguousarray(samples.of(phase).T))
        self._current: tuple[int, Evaluator] | None = None

    def count(self, phase: int) -> int:
        return len(self.samples.of(phase))

    def _extent(self, phase: int, value: Value) -> Extent:
        column = self.column(phase, value)
        if not len(column):
            return Extent(0, 0, False, False, 0)
        low, high, fair = int(column.min()), int(column.max()), column[: self.samples.most]
        is_low, is_high = (self._is_law(phase, fair == end) for end in (low, high))
        is_dense = high - low < 2 or low + 1 in column
        stride = 1 if is_dense else int(np.gcd.reduce(column - low))
        sure = (bool(np.mean(fair == end) >= _SHARE_AT_A_SURE_BOUND) for end in (low, high))
        return Extent(low, high, is_low, is_high, stride, *sure)

    def _is_law(self, phase: int, is_reached: NDArray[np.bool_]) -> bool:
        if (share := is_reached.mean()) < _SHARE_AT_A_TRUE_BOUND:
            return False
        if share > 0.5 or len(is_reached) < self.samples.most:
            return True
        plays = self.samples.plays[phase][: len(is_reached)][is_reached]
        return len({*plays[:100].tolist()}) >= _PLAYS_AT_A_TRUE_BOUND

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


def _mixed(sums: NDArray[np.uint64]) -> Rows:
    return ((sums ^ sums >> np.uint64(31)) * np.uint64(0x9E3779B97F4A7C15)).view(np.int64)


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
