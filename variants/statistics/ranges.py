"""The values that each figure can take in one game, by the bounds of the lowered form."""

from functools import lru_cache
from math import inf

from rulespec import ir
from rulespec.ir.analysis import play_code, walk
from variants.statistics.estimates import Range
from variants.statistics.totals import Figure

# Results are kept as floats, which count exactly up to here.
_LARGEST = 2**53


def range_of(game: ir.Game, figure: Figure) -> Range:
    """Of a figure that is no share."""
    if figure.kind == "mean_score":
        return _of(game.ranking[0].value)
    if figure.kind != "metrics":
        return Range(0, inf)
    number, metric = next(each for each in enumerate(game.metrics) if each[1].name == figure.name)
    if metric.value:
        return _of(metric.value.value)
    tallies = _tallies(game)
    amounts = [
        _of(each.amount) for each in tallies if each.metric.low <= number <= each.metric.high
    ]
    low, high = min([0, *(a.low for a in amounts)]), max([0, *(a.high for a in amounts)])
    return Range(-inf if low else 0, inf if high else 0, min(high - low, _LARGEST))


@lru_cache(maxsize=2)
def _tallies(game: ir.Game) -> list[ir.Tally]:
    """Kept, since a metric may have thousands of entries."""
    code = walk([*play_code(game), *(each.procedure for each in game.positions)])
    return [each for each in code if isinstance(each, ir.Tally)]


def _of(value: ir.Expr) -> Range:
    return Range(
        value.low if abs(value.low) <= _LARGEST else -inf,
        value.high if abs(value.high) <= _LARGEST else inf,
    )
