"""The least linear bound on a counter that some states and steps allow, by linear programming."""

from collections.abc import Iterator
from fractions import Fraction
from math import lcm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines import work
from properties.proofs.samples import Rows

_ROWS_A_ROUND = 40
_LARGEST_WEIGHT = 1000
_PLAIN_SCALE, _LARGEST_SCALE = 6, 50_000
_MOST_ROUNDED, _MOST_THINNED = 6, 24
_MOST_WAYS, _MOST_ENDS = 6, 200
_PRICE_OF_A_CONSTANT = 0.05
_NOISE = 1e-5
# Of one entry in a solver's matrix, in the units of `engines.work`.
_ENTRY_PRICE = 1500

_Weights = NDArray[np.float64]
# The phases before and after a step.
Way = tuple[int, int]


class _Form(NamedTuple):
    """Only so many of the first quantities have weights. The way `afresh` may add to the excess."""

    width: int
    afresh: Way | None
    most_scale: int


class Ceiling:
    """Whole weights for some quantities, and a constant for each phase, all over a `scale`.

    A point is a row: the counter, the quantities, and then a 1 for its phase among 0s. Its excess
    is how far the counter lies above the bound.

    No step may add to the excess, unless it puts the counter back as far as its `start`. Failing
    that, the steps of one way may, as where a round begins. At first only the first `near`
    quantities have weights, since such a bound is the easiest to prove.
    """

    def __init__(self, costs: _Weights, phases: int, *, near: int, start: int) -> None:
        self._costs = np.concatenate([costs, np.full(phases, _PRICE_OF_A_CONSTANT)])
        self._quantities, self._start = len(costs), start
        # Each row's first entry is at most the weighted sum of the others.
        self._none = np.zeros((0, 1 + len(self._costs)), np.int64)
        self._points = self._wishes = self._active = self._none
        self._used = np.zeros(0, np.int64)
        self.is_generous = True
        self._rows: _Weights = np.zeros(0)
        self._steps: dict[Way, Rows] = {}
        self._ends: dict[Way, Rows] = {}
        self._forms = self._each_form(near)
        self._form = next(self._forms)
        self.weights = np.zeros(len(self._costs), np.int64)
        self.scale = 1

    def _each_form(self, near: int) -> Iterator[_Form]:
        def changes(way: Way) -> float:
            return np.count_nonzero(self._steps[way]) / max(1, len(self._steps[way]))

        for most_scale in (_PLAIN_SCALE, _LARGEST_SCALE):
            for width in sorted({near, self._quantities}):
                yield _Form(width, None, most_scale)
                # A step that begins a round changes much.
                ways = sorted(self._steps, key=changes, reverse=True)[:_MOST_WAYS]
                yield from (_Form(width, way, most_scale) for way in ways)

    def include(self, points: Rows) -> None:
        self._points = _joined(self._points, points)

    def exclude(self, point: Rows) -> None:
        self.include(np.concatenate([[1 - point[0]], -point[1:]])[None])

    def follow(self, way: Way, before: Rows, after: Rows) -> None:
        is_reset = (after[:, 0] <= self._start)[:, None]
        steps = np.where(is_reset, after, after - before)
        self._steps[way] = _joined(self._steps.get(way, self._none), steps)
        self._ends[way] = _joined(self._ends.get(way, self._none), after[:_MOST_ENDS])

    def allow_for(self, before: Rows, after: Rows) -> None:
        """Twice this step's gain, while some bound can: a bound with room is soon proved."""
        if self.is_generous:
            gain = (after - before)[:, :1]
            self._wishes = _joined(self._wishes, np.hstack([2 * gain, (after - before)[:, 1:]]))

    def excess(self, points: Rows) -> Rows:
        return points[:, 0] - points[:, 1:] @ self.weights // self.scale

    def fit(self) -> bool:
        """False if no bound was found."""
        while not self._fit():
            if len(self._wishes):
                self.is_generous, self._wishes, self._active = False, self._none, self._none
                self.weights, self.scale = 0 * self.weights, 1
                continue
            if not (form := next(self._forms, None)):
                return False
            if form.afresh != self._form.afresh:
                self._active = self._none
            self._form, self.weights, self.scale = form, 0 * self.weights, 1
        return True

    def _fit(self) -> bool:
        """The quantities of the last bound if they will do, or else as few others as will."""
        steps = (self._ends[w] if w == self._form.afresh else n for w, n in self._steps.items())
        self._rows = np.concatenate([self._points, self._wishes, *steps], dtype=np.float64)
        while self._activate(self.weights / self.scale):
            exact = self._solved(self._used)
            if exact is None or not self._round(exact) or self.scale > _PLAIN_SCALE:
                exact = self._solved(np.arange(self._form.width))
                if exact is None or not self._round(self._thinned(exact)):
                    return False
        return self.scale <= self._form.most_scale

    def _solved(self, used: Rows) -> _Weights | None:
        """With weights for these quantities alone. The solver gets only rows that a trial broke."""
        while (exact := self._least(used, {})) is not None and self._activate(exact):
            pass
        return exact

    def _thinned(self, exact: _Weights) -> _Weights:
        """Steps can be fitted by many small weights, which the next step then overturns."""
        tried: set[int] = set()
        while True:
            shares = abs(exact * self._costs)[: self._quantities]
            self._used = np.flatnonzero(shares > _NOISE)
            left = [at for at in self._used.tolist() if at not in tried]
            if not left or len(tried) == _MOST_THINNED:
                return exact
            tried.add(spare := min(left, key=lambda at: shares[at]))
            if (fewer := self._solved(self._used[self._used != spare])) is not None:
                exact = fewer

    def _activate(self, weights: _Weights) -> bool:
        """Whether these break any rows, of which it takes the worst."""
        work.meter.work += work.SAMPLE * self._rows.size
        excess = self._rows @ np.concatenate([[1], -weights])
        broken = np.flatnonzero(excess > _NOISE)
        worst = broken[np.argsort(-excess[broken], kind="stable")[:_ROWS_A_ROUND]]
        self._active = np.concatenate([self._active, self._rows[worst].astype(np.int64)])
        return bool(len(worst))

    def _round(self, exact: _Weights) -> bool:
        """A few weights are made whole one by one, since an integer program can take seconds."""
        fixed: dict[int, int] = {}
        best = exact
        while _scale(best) > _PLAIN_SCALE and len(fixed) < _MOST_ROUNDED:
            at = int(np.argmax((abs(best - best.round()) > _NOISE) * abs(best) * self._costs))
            nearest = round(best[at])
            for whole in (nearest, nearest + (1 if best[at] > nearest else -1)):
                fixed[at] = whole
                if (weights := self._least(self._used, fixed)) is not None:
                    break
            if weights is None:
                break
            best = weights
        for each in (best, exact):
            self.scale = min(_LARGEST_SCALE, _scale(each))
            self.weights = (self.scale * each).round().astype(np.int64)
            if (self.scale * self._active[:, 0] <= self._active[:, 1:] @ self.weights).all():
                return True
        return False

    def _least(self, used: Rows, fixed: dict[int, int]) -> _Weights | None:
        from scipy.optimize import Bounds, LinearConstraint, milp

        columns = np.concatenate([used, np.arange(self._quantities, len(self._costs))])
        least, terms = self._active[:, 0], self._active[:, 1 + columns]
        work.meter.work += work.QUERY + _ENTRY_PRICE * int(np.count_nonzero(terms))
        # A weight is the difference of two that are not negative, so that its size can be priced.
        lows = np.zeros((2, len(self._costs)))
        highs = lows + np.inf
        highs[:, : self._quantities] = _LARGEST_WEIGHT
        for at, weight in fixed.items():
            lows[:, at] = highs[:, at] = max(weight, 0), max(-weight, 0)
        found = milp(
            np.tile(self._costs[columns], 2),
            constraints=LinearConstraint(np.hstack([terms, -terms]), lb=least),
            bounds=Bounds(lows[:, columns].ravel(), highs[:, columns].ravel()),
        )
        if found.x is None:
            return None
        weights = np.zeros(len(self._costs))
        weights[columns] = np.subtract(*np.split(found.x, 2))
        return weights


def _scale(weights: _Weights) -> int:
    parts = (Fraction(each).limit_denominator(_LARGEST_WEIGHT) for each in weights.tolist() if each)
    return lcm(*(each.denominator for each in parts))


def _joined(rows: Rows, more: Rows) -> Rows:
    """Without the repeats among `more`."""
    hashes = more @ np.random.default_rng(0).integers(1, 2**62, more.shape[1])
    return np.concatenate([rows, more[np.unique(hashes, return_index=True)[1]]])
