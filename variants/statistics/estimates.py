"""Estimates with 95% intervals.

Sums are kept as exact integers. They add up alike in any order, so a result does not depend on
how its games were shared out.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from statistics import NormalDist
from typing import Any, NamedTuple, Self, TypeVar

K = TypeVar("K")

RISK = 0.05
Z = 1.959963984540054
# With no more events than this, a score interval's end on the side of zero is too bold.
_FEW_EVENTS = 3.5


class Estimate(NamedTuple):
    """All NaN if there were no games. An end that the games cannot fix is infinite."""

    value: float
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.high - self.low

    @property
    def min_size(self) -> float:
        """The smallest size that the interval allows."""
        return max(0.0, self.low, -self.high)

    @property
    def max_size(self) -> float:
        """The largest size, of either sign, that the interval allows."""
        return max(abs(self.low), abs(self.high))


UNKNOWN = Estimate(math.nan, math.nan, math.nan)
ZERO = Estimate(0.0, 0.0, 0.0)


class Range(NamedTuple):
    """The values that one game can give. At an open end, `step` is the most that one event adds."""

    low: float = -math.inf
    high: float = math.inf
    step: float = 1


_ANY = Range()


class Sums:
    """A dataclass that adds field by field."""

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(added, vars(self).values(), vars(other).values()))


def added(one: Any, other: Any) -> Any:
    """Dictionaries add key by key, and sets are joined."""
    if type(one) is dict:
        return one | {key: one[key] + each if key in one else each for key, each in other.items()}
    return one | other if isinstance(one, frozenset) else one + other


@dataclass(frozen=True)
class Moments(Sums):
    count: int = 0
    total: int = 0
    squares: int = 0
    cubes: int = 0

    @property
    def mean(self) -> Fraction:
        return Fraction(self.total, self.count)

    @property
    def scatter(self) -> Fraction:
        """The sum of squared distances from the mean."""
        return self.squares - self.mean * self.total

    @property
    def skew(self) -> Fraction:
        """How fast the variance grows with the mean. For a rare event, it is the event's size."""
        if not (self.count and self.scatter):
            return Fraction(0)
        third = self.cubes - 3 * self.mean * self.squares + 2 * self.mean**2 * self.total
        return third / self.scatter


@dataclass(frozen=True)
class Joint(Sums):
    """Sums over the seeds at which both of two games gave a value.

    `gaps` are those of the second value less the first.
    """

    first: int = 0
    second: int = 0
    products: int = 0
    gaps: Moments = Moments()


class Contrast(NamedTuple):
    """`p_value` is the chance of a difference this large between two games that are alike."""

    estimate: Estimate
    p_value: float


def proportion(hits: float, count: int) -> Estimate:
    """Wilson's interval, with Poisson's bound where hits or misses are very few."""
    if not count:
        return UNKNOWN
    value, padded = hits / count, count + Z * Z
    centre = (hits + Z * Z / 2) / padded
    margin = Z * math.sqrt(hits * (count - hits) / count + Z * Z / 4) / padded
    low, high = _around(value, centre, margin, 0, 1)[1:]
    if 0 < hits < _FEW_EVENTS:
        low = min(low, _fewest(hits) / count)
    if 0 < count - hits < _FEW_EVENTS:
        high = max(high, 1 - _fewest(count - hits) / count)
    return Estimate(value, low, high)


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


def mean(moments: Moments, within: Range = _ANY) -> Estimate:
    if moments.count < 2:
        return Estimate(float(moments.mean), -math.inf, math.inf) if moments.count else UNKNOWN
    if not moments.scatter:
        return _unvarying(float(moments.mean), moments.count, *_unseen_range(moments, within))
    error = _root(moments.scatter / (moments.count * (moments.count - 1)))
    return _skewed(float(moments.mean), error, moments.skew, moments.count, within)


def difference(
    first: Moments,
    second: Moments,
    joint: Joint,
    *,
    whole: int | None = None,
    within: tuple[Range, Range] = (_ANY, _ANY),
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
        + joint.gaps.count * first.mean * second.mean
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
    if not error:
        (low, high), (other_low, other_high) = (
            _unseen_range(first, within[0]),
            _unseen_range(second, within[1]),
        )
        estimate = _unvarying(value, count, other_low - high, other_high - low)
        # Every pair differs alike: as likely, by luck, as so many heads in a row.
        return Contrast(estimate, 0.5 ** (count - 1) if value else 1.0)
    possible = Range(within[1].low - within[0].high, within[1].high - within[0].low)
    # As for shares: rare gaps of both signs can cancel, and leave no skew to widen the interval.
    estimate = _skewed(
        value, math.hypot(error, math.sqrt(2) / count), joint.gaps.skew, count, possible
    )
    from scipy.special import stdtr

    return Contrast(estimate, float(2 * stdtr(count - 1, -abs(value / error))))


def _skewed(value: float, error: float, skew: Fraction, count: int, within: Range) -> Estimate:
    """Student's interval for even values, and Agresti and Coull's for a rare event of any size."""
    event = float(skew / count)
    margin, shift = math.hypot(student(count) * error, Z * event), Z * Z * event / 2
    found = _around(value, value + shift, math.hypot(margin, shift), within.low, within.high)
    if error > math.sqrt(_FEW_EVENTS + 2) * abs(event):
        return found
    # So few events do not show that there are none the other way.
    even = _around(value, value, margin, within.low, within.high)
    return Estimate(value, min(found.low, even.low), max(found.high, even.high))


def _unseen_range(moments: Moments, within: Range) -> tuple[float, float]:
    """What an unseen game might give. An open end is taken to be a step off, or twice as far."""
    centre = float(moments.mean)
    step = max(within.step, _root(Fraction(moments.squares, moments.count)))
    low = within.low if math.isfinite(within.low) else centre - step
    return low, within.high if math.isfinite(within.high) else centre + step


def _unvarying(value: float, count: int, low: float, high: float) -> Estimate:
    """Every game gave `value`, yet a share too small to show may give as much as either end."""
    unseen = -math.expm1(math.log(RISK / 2) / count)
    return Estimate(value, value - unseen * (value - low), value + unseen * (high - value))


def widened(estimate: Estimate, among: int) -> Estimate:
    """For a difference of shares that was picked as the largest of several (Bonferroni)."""
    factor = NormalDist().inv_cdf(1 - RISK / 2 / among) / Z
    centre = (estimate.low + estimate.high) / 2
    return _around(estimate.value, centre, factor * estimate.width / 2, -1, 1)


def significant(p_values: Mapping[K, float]) -> frozenset[K]:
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


def _fewest(events: float) -> float:
    """The lowest expected number of events at which so many are no surprise."""
    from scipy.special import gammaincinv

    return float(gammaincinv(events, RISK))


def _root(variance: Fraction) -> float:
    # The square of a very large score would not fit a float, though its root does.
    return float(math.isqrt(int(variance))) if variance > 1e300 else math.sqrt(variance)


def student(count: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(count - 1, 1 - RISK / 2))
