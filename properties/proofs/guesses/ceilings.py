"""The least linear bound on a counter that some states and steps allow, by linear programming."""

from fractions import Fraction
from math import lcm

import numpy as np
from numpy.typing import NDArray

from engines import work
from properties.proofs.samples import Rows

_ROWS_A_ROUND = 40
_LARGEST_WEIGHT = 1000
_PLAIN_SCALE, _LARGEST_SCALE = 6, 50_000
_MOST_ROUNDED = 6
_NOISE = 1e-5
# Of one entry in a solver's matrix, in the units of `engines.work`.
_ENTRY_PRICE = 1500

_Weights = NDArray[np.float64]


class Ceiling:
    """Whole weights for some quantities, and a constant for each phase, all over a `scale`.

    A point is a row: the counter, the quantities, and then a 1 for its phase among 0s. Its excess
    is how far the counter lies above the bound.
    """

    def __init__(self, costs: Rows, phases: int) -> None:
        self._costs = np.concatenate([costs, np.ones(phases)])
        self._quantities = len(costs)
        # Each row's first entry is at most the weighted sum of the others.
        self._rows = self._active = np.zeros((0, 1 + len(self._costs)), np.int64)
        self.weights = np.zeros(len(self._costs), np.int64)
        self.scale = 1

    def include(self, points: Rows) -> None:
        self._rows = np.concatenate([self._rows, np.unique(points, axis=0)])

    def exclude(self, point: Rows) -> None:
        self.include(np.concatenate([[1 - point[0]], -point[1:]])[None])

    def follow(self, before: Rows, after: Rows, start: int) -> None:
        """No step adds to the excess, unless it puts the counter back as far as its `start`."""
        is_reset = (after[:, 0] <= start)[:, None]
        self.include(np.where(is_reset, after, after - before))

    def fit(self) -> bool:
        """False if no bound was found. Only rows that a trial broke are given to the solver."""
        while self._activate(self.weights / self.scale):
            while (exact := self._least({})) is not None and self._activate(exact):
                pass
            if exact is None or not self._round(exact):
                return False
        return True

    def _activate(self, weights: _Weights) -> bool:
        """Whether these break any rows, of which it takes the worst."""
        work.meter.work += work.SAMPLE * self._rows.size
        excess = self._rows[:, 0] - self._rows[:, 1:] @ weights
        broken = np.flatnonzero(excess > _NOISE)
        worst = broken[np.argsort(-excess[broken], kind="stable")[:_ROWS_A_ROUND]]
        self._active = np.concatenate([self._active, self._rows[worst]])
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
                if (weights := self._least(fixed)) is not None:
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

    def _least(self, fixed: dict[int, int]) -> _Weights | None:
        from scipy.optimize import Bounds, LinearConstraint, milp

        least, terms = self._active[:, 0], self._active[:, 1:]
        work.meter.work += work.QUERY + _ENTRY_PRICE * int(np.count_nonzero(terms))
        # A weight is the difference of two that are not negative, so that its size can be priced.
        lows = np.zeros((2, len(self._costs)))
        highs = lows + np.inf
        highs[:, : self._quantities] = _LARGEST_WEIGHT
        for at, weight in fixed.items():
            lows[:, at] = highs[:, at] = max(weight, 0), max(-weight, 0)
        found = milp(
            np.tile(self._costs, 2),
            constraints=LinearConstraint(np.hstack([terms, -terms]), lb=least),
            bounds=Bounds(lows.ravel(), highs.ravel()),
        )
        return None if found.x is None else np.subtract(*np.split(found.x, 2))


def _scale(weights: _Weights) -> int:
    parts = (Fraction(each).limit_denominator(_LARGEST_WEIGHT) for each in weights.tolist() if each)
    return lcm(*(each.denominator for each in parts))
