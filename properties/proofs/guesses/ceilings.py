"""The least linear bound on a counter that some states and steps allow, by integer programming."""

import numpy as np
from numpy.typing import NDArray

from engines import work
from properties.proofs.samples import Rows

_ROWS_A_ROUND = 40
_MOST_NODES = 40
_LARGEST_WEIGHT = 1000
# Of one entry in a solver's matrix, in the units of `engines.work`.
_ENTRY_PRICE = 1500
_PRICE_OF_WHOLE = 8


class Ceiling:
    """Whole weights for some quantities, and a constant for each phase.

    A point is a row: the counter, the quantities, and then a 1 for its phase among 0s. Its excess
    is how far the counter lies above the bound.
    """

    def __init__(self, costs: Rows, phases: int) -> None:
        self._costs = np.concatenate([costs, np.ones(phases)])
        self._quantities = len(costs)
        # Each row's first entry is at most the weighted sum of the others.
        self._rows = self._active = np.zeros((0, 1 + len(self._costs)), np.int64)
        self.weights = np.zeros(len(self._costs), np.int64)

    def include(self, points: Rows) -> None:
        self._rows = np.concatenate([self._rows, np.unique(points, axis=0)])

    def exclude(self, point: Rows) -> None:
        self.include(np.concatenate([[1 - point[0]], -point[1:]])[None])

    def follow(self, before: Rows, after: Rows, start: int) -> None:
        """No step adds to the excess, unless it puts the counter back to its `start`."""
        is_reset = (after[:, 0] == start)[:, None]
        self.include(np.where(is_reset, after, after - before))

    def fit(self) -> bool:
        """False if no bound was found. Only rows that a trial broke are given to the solver."""
        while len(broken := np.flatnonzero((excess := self._excess()) > 0)):
            worst = broken[np.argsort(-excess[broken], kind="stable")[:_ROWS_A_ROUND]]
            self._active = np.concatenate([self._active, self._rows[worst]])
            if not self._solve():
                return False
        return True

    def _excess(self) -> Rows:
        work.meter.work += work.SAMPLE * self._rows.size
        excess: Rows = self._rows[:, 0] - self._rows[:, 1:] @ self.weights
        return excess

    def _solve(self) -> bool:
        """Fractions are quick to find, and say which few quantities are worth whole weights."""
        everything = np.arange(len(self._costs))
        if (weights := self._least(everything, is_whole=False)) is None:
            return False
        if not np.allclose(weights, weights.round()):
            used = np.flatnonzero((abs(weights) > 1e-6) | (everything >= self._quantities))
            weights = self._least(used, is_whole=True)
            if (weights := self._least(everything, is_whole=True) if weights is None else weights) is None:
                return False
        self.weights = weights.round().astype(np.int64)
        return bool((self._active[:, 1:] @ self.weights >= self._active[:, 0]).all())

    def _least(self, used: Rows, *, is_whole: bool) -> NDArray[np.float64] | None:
        from scipy.optimize import Bounds, LinearConstraint, milp

        least, terms = self._active[:, 0], self._active[:, 1 + used]
        work.meter.work += (work.QUERY + _ENTRY_PRICE * int(np.count_nonzero(terms))) * (
            _PRICE_OF_WHOLE if is_whole else 1
        )
        most = np.where(used < self._quantities, _LARGEST_WEIGHT, np.inf)
        # A weight is the difference of two that are not negative, so that its size can be priced.
        found = milp(
            np.tile(self._costs[used], 2),
            constraints=LinearConstraint(np.hstack([terms, -terms]), lb=least),
            integrality=np.full(2 * len(used), int(is_whole)),
            bounds=Bounds(0, np.tile(most, 2)),
            options={"node_limit": _MOST_NODES, "mip_rel_gap": 0.3},
        )
        if found.x is None:
            return None
        weights = np.zeros(len(self._costs))
        weights[used] = np.subtract(*np.split(found.x, 2))
        return weights
