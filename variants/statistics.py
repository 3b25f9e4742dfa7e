"""Estimates with 95% intervals.

Sums are kept as exact integers. They add up alike in any order, so a result does not depend on
how its games were shared out.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from statistics import NormalDist
from typing import NamedTuple, TypeVar

K = TypeVar("K")

RISK = 0.05
Z = 1.959963984540054


class Estimate(NamedTuple):
    """All NaN if there were no games. An end that the games cannot fix is infinite."""

    value: float
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.high - self.low

    @property
    def least(self) -> float:
        """The smallest size that the interval allows."""
        return max(0.0, self.low, -self.high)

    @property
    def reach(self) -> float:
        """The largest size, of either sign, that the interval allows."""
        return max(abs(self.low), abs(self.high))


UNKNOWN = Estimate(math.nan, math.nan, math.nan)
ZERO = Estimate(0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Moments:
    count: int = 0
    total: int = 0
    squares: int = 0

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(
            self.count + other.count, self.total + other.total, self.squares + other.squares
        )

    @property
    def mean(self) -> Fraction:
        return Fraction(self.total, self.count)

    @property
    def scatter(self) -> Fraction:
        """The sum of squared distances from the mean."""
        return self.squares - self.mean * self.total


@dataclass(frozen=True)
class Joint:
    """Sums over the seeds at which both of two games gave a value."""

    count: int = 0
    first: int = 0
    second: int = 0
    products: int = 0

    def __add__(self, other: "Joint") -> "Joint":
        return Joint(
            self.count + other.count,
            self.first + other.first,
            self.second + other.second,
            self.products + other.products,
        )


class Contrast(NamedTuple):
    """`p_value` is the chance of a difference this large between two games that are alike."""

    estimate: Estimate
    p_value: float


def proportion(hits: float, count: int) -> Estimate:
    """Wilson's interval, which stays honest for rare events."""
    if not count:
        return UNKNOWN
    value, padded = hits / count, count + Z * Z
    centre = (hits + Z * Z / 2) / padded
    margin = Z * math.sqrt(hits * (count - hits) / count + Z * Z / 4) / padded
    return _around(value, centre, margin, 0, 1)


def share(moments: Moments, whole: int) -> Estimate:
    """The mean of values from 0 to `whole`, as a share of it.

    Agresti and Coull's interval, with the observed variance: a shared win varies less than a coin.
    """
    if not moments.count:
        return UNKNOWN
    padded = moments.count + Z * Z
    centre = (moments.total / whole + Z * Z / 2) / padded
    variance = (moments.squares / whole**2 + Z * Z / 2) / padded - centre**2
    return _around(float(moments.mean / whole), centre, Z * math.sqrt(variance / padded), 0, 1)


def mean(moments: Moments) -> Estimate:
    """Student's interval."""
    if moments.count < 2:
        return Estimate(float(moments.mean), -math.inf, math.inf) if moments.count else UNKNOWN
    error = _root(moments.scatter / (moments.count * (moments.count - 1)))
    return _around(float(moments.mean), float(moments.mean), _student(moments.count) * error)


def difference(
    first: Moments, second: Moments, joint: Joint, *, whole: int | None = None
) -> Contrast:
    """The second mean less the first, over paired seeds. With `whole`, they are shares of it.

    Either game may lack a value at some seeds; only the seeds that both have cancel any luck.
    """
    count = min(first.count, second.count)
    if not count:
        return Contrast(UNKNOWN, 1.0)
    together = (
        joint.products
        - first.mean * joint.second
        - second.mean * joint.first
        + joint.count * first.mean * second.mean
    )
    variance = (
        first.scatter / first.count**2
        + second.scatter / second.count**2
        - 2 * together / (first.count * second.count)
    )
    value = float((second.mean - first.mean) / (whole or 1))
    if whole:
        # Bonett and Price: one more pair each way, so that rare changes are not taken for none.
        padded = count + 2
        centre = value * count / padded
        squares = float(variance * count**2 / whole**2) + count * value**2 + 2
        error = math.sqrt(squares / padded - centre**2) / math.sqrt(padded)
        p_value = math.erfc(abs(centre) / error / math.sqrt(2))
        return Contrast(_around(value, centre, Z * error, -1, 1), p_value)
    if count < 2:
        return Contrast(Estimate(value, -math.inf, math.inf), 1.0)
    error = _root(variance * count / (count - 1))
    estimate = _around(value, value, _student(count) * error)
    # With no scatter, every pair differs alike: as likely, by luck, as so many heads in a row.
    unvarying = 0.5 ** (count - 1) if value else 1.0
    return Contrast(estimate, _student_tails(count, value / error) if error else unvarying)


def widened(estimate: Estimate, among: int) -> Estimate:
    """For a difference of shares that was picked as the largest of several (Bonferroni)."""
    factor = NormalDist().inv_cdf(1 - RISK / 2 / among) / Z
    centre = (estimate.low + estimate.high) / 2
    return _around(estimate.value, centre, factor * estimate.width / 2, -1, 1)


def beyond_chance(p_values: Mapping[K, float]) -> frozenset[K]:
    """Holm's method: the chance that any of those returned is mere luck is at most 5%."""
    passed = []
    for rank, key in enumerate(sorted(p_values, key=p_values.__getitem__)):
        if p_values[key] > RISK / (len(p_values) - rank):
            break
        passed.append(key)
    return frozenset(passed)


def _around(
    value: float, centre: float, margin: float, floor: float = -math.inf, ceiling: float = math.inf
) -> Estimate:
    low, high = max(centre - margin, floor), min(centre + margin, ceiling)
    return Estimate(value, float(min(low, value)), float(max(high, value)))


def _root(variance: Fraction) -> float:
    # The square of a very large score would not fit a float, though its root does.
    return float(math.isqrt(int(variance))) if variance > 1e300 else math.sqrt(variance)


def _student(count: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(count - 1, 1 - RISK / 2))


def _student_tails(count: int, ratio: float) -> float:
    from scipy.special import stdtr

    return float(2 * stdtr(count - 1, -abs(ratio)))
