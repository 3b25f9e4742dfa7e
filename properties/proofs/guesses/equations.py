"""Linear equations that hold in every sample, each with as few terms as can be found."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import gcd, lcm

import numpy as np

from engines import work
from engines.symbolic.smt.terms import Term, Terms, Value
from properties.proofs.samples import Rows, SampleEvaluator

_LARGEST_DENOMINATOR = 12
# Of a step in the product of two matrices, in the units of `engines.work`.
_PRODUCT_PRICE = 0.1

# Whole weights, by the number of a quantity.
_Weights = dict[int, int]


def equations(
    terms: Terms, sampled: SampleEvaluator, phase: int, quantities: Sequence[Term]
) -> list[Value]:
    """The shortest first. Together they imply every equation among the quantities that vary."""
    varying = [each for each in quantities if sampled.extent(phase, each).varies]
    matrix, found = sampled.matrix(phase, varying), []
    for weights in relations(matrix):
        side = terms.linear((n, varying[at]) for at, n in weights.items())
        found.append(terms.equal(side, sum(n * int(matrix[at, 0]) for at, n in weights.items())))
    return found


def relations(matrix: Rows) -> Iterator[_Weights]:
    """Weights of its rows whose sum is the same in every column. The shortest first."""
    for weights in sorted(_shortened([*_dependencies(matrix)]), key=len):
        totals = np.array([*weights.values()]) @ matrix[[*weights]]
        if (totals == totals[0]).all():
            yield weights


def _dependencies(matrix: Rows) -> Iterator[_Weights]:
    """Each row that is a combination of earlier ones, by elimination on their covariances."""
    if not matrix.size:
        return
    centred = matrix - matrix.mean(axis=1, keepdims=True)
    rest, rows = centred @ centred.T, len(matrix)
    work.meter.work += int(_PRODUCT_PRICE * rows * rows * (matrix.shape[1] + 10 * rows))
    variances, mixes = rest.diagonal().copy(), np.eye(rows)
    for row in range(rows):
        if rest[row, row] > 1e-8 * variances[row]:
            later = slice(row + 1, rows)
            shares = rest[later, row, None] / rest[row, row]
            rest[later, later] -= shares * rest[row, later]
            mixes[later, : row + 1] -= shares * mixes[row, : row + 1]
            continue
        used = np.flatnonzero(abs(mixes[row]) > 1e-3).tolist()
        ratios = [Fraction(mixes[row, at]).limit_denominator(_LARGEST_DENOMINATOR) for at in used]
        if (scale := lcm(*(each.denominator for each in ratios))) <= _LARGEST_DENOMINATOR:
            yield {at: int(n * scale) for at, n in zip(used, ratios, strict=True) if n}


def _shortened(system: list[_Weights]) -> list[_Weights]:
    """An equivalent system, in which no equation is shortened by adding a multiple of another."""
    is_changed = True
    while is_changed:
        is_changed = False
        work.meter.work += work.CELL * len(system) ** 2
        for at in range(len(system)):
            for other in system:
                if other is not system[at] and (shorter := _combined(system[at], other)):
                    system[at], is_changed = shorter, True
    return system


def _combined(one: _Weights, other: _Weights) -> _Weights | None:
    shared = one.keys() & other.keys()
    if 2 * len(shared) <= len(other):
        return None
    ratios = Counter(Fraction(one[at], other[at]) for at in sorted(shared))
    ((ratio, cancelled),) = ratios.most_common(1)
    if cancelled <= len(other) - len(shared):
        return None
    weights = {
        at: ratio.denominator * one.get(at, 0) - ratio.numerator * other.get(at, 0)
        for at in one | other
    }
    common = gcd(*weights.values())
    return {at: n // common for at, n in weights.items() if n}
