"""Estimates from repeats of an experiment, each of which has luck of its own besides its games'.

The spread among the repeats covers both. With few of them it may be small by chance, so an interval
is never narrower than that of all their games `pooled`. A repeat that gave no value is left out.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, stdev

from variants.statistics.estimates import RISK, UNKNOWN, Contrast, Estimate, Z, student


def mean(values: Sequence[float], pooled: Estimate, *, share: bool = False) -> Estimate:
    if not (given := [each for each in values if math.isfinite(each)]):
        return UNKNOWN
    value = fmean(given)
    margin = student(len(given)) * _error(given) if len(given) > 1 else math.inf
    low = value - max(margin, pooled.value - pooled.low)
    high = value + max(margin, pooled.high - pooled.value)
    return Estimate(value, max(low, 0.0), min(high, 1.0)) if share else Estimate(value, low, high)


def difference(values: Sequence[float], pooled: Contrast) -> Contrast:
    from scipy.special import stdtr

    estimate, given = mean(values, pooled.estimate), [n for n in values if math.isfinite(n)]
    if len(given) < 2:
        return Contrast(estimate, 1.0)
    error = _error(given)
    p_value = 2 * stdtr(len(given) - 1, -abs(estimate.value / error)) if error else 0
    return Contrast(estimate, max(float(p_value), pooled.p_value))


def are_apart(one: Estimate, other: Estimate, among: int) -> bool:
    """Whether they differ beyond chance, where so many pairs are looked at (Bonferroni)."""
    factor = NormalDist().inv_cdf(1 - RISK / 2 / among) / Z
    return abs(one.value - other.value) > factor * math.hypot(one.width, other.width) / 2


def _error(values: Sequence[float]) -> float:
    return stdev(values) / math.sqrt(len(values))
