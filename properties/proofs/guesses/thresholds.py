"""Which numbers a failure turns on, and from what value."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from engines.symbolic.smt.terms import Term, Value, support
from engines.symbolic.smt.traversal import Evaluator
from properties.proofs.samples import SampleEvaluator

_MOST_VARIABLES = 40
_MOST_TRIED = 256


class Threshold(NamedTuple):
    """The formula is true from `first` on, going up if `sign` is 1 and down if it is -1."""

    variable: Term
    sign: int
    first: int


def thresholds(
    sampled: SampleEvaluator,
    phase: int,
    formula: Value,
    model: Evaluator,
    among: Iterable[Term],
    *,
    rising: bool = False,
) -> Iterator[Threshold]:
    """For variables that `model` puts beyond the samples, and which alone make `formula` true.

    With `rising`, for any that does so on its way up from the least sample.
    """
    ways: dict[Term, Any] = {}
    for each in among:
        extent, now = sampled.extent(phase, each), int(model(each))
        end = min(now, extent.low) if rising else min(max(now, extent.low), extent.high)
        is_small = max(each.high, -each.low) < 2**31
        if now != end and each.support & support(formula) and is_small:
            ways[each] = np.linspace(end, now, _MOST_TRIED).round().astype(np.int64)
        if len(ways) == _MOST_VARIABLES:
            break
    rows = {each: row for row, each in enumerate(ways)}

    def tried(variable: Term) -> Any:
        """A row for each variable, along which that one alone changes."""
        if variable not in ways:
            return model(variable)
        values = np.full((len(ways), _MOST_TRIED), model(variable), np.int64)
        values[rows[variable]] = ways[variable]
        return values

    try:
        holds = Evaluator(tried, np.where, lambda each: np.asarray(each, np.int64))(formula)
    except OverflowError:
        return
    for each, way in ways.items():
        if not holds[rows[each], 0]:
            first = int(way[np.argmax(holds[rows[each]])])
            yield Threshold(each, 1 if way[-1] > way[0] else -1, first)
