"""The figures of a comparison, as readers see them."""

from collections.abc import Iterator
from typing import NamedTuple

from reports.summaries import figures
from reports.summaries.figures import (
    as_displayed,
    bound_text,
    label,
    value_text,
)
from reports.summaries.metric_tables import figure_of
from variants import Comparison, Estimate
from variants.statistics.estimates import UNKNOWN
from variants.statistics.totals import Figure


class Row(NamedTuple):
    """A metric that only one of the games has is unknown in the other."""

    figure: Figure
    label: str
    base: Estimate
    variant: Estimate
    difference: Estimate
    is_real: bool

    def values(self) -> list[str]:
        both = self.base, self.variant
        return [value_text(each, share=self.figure.is_share, beside=both) for each in both]

    def moved(self) -> str:
        before, after = self.values()
        if before != after:
            return f"from {before} to {after}"
        change = value_text(self.difference, share=self.figure.is_share, signed=True)
        return f"from {before} by {change.lstrip('+-')}{' points' * self.figure.is_share}"

    def bound(self) -> str:
        share = self.figure.is_share
        return bound_text(self.difference, share=share) + " points" * share


def rows(result: Comparison, *, for_readers: bool = True) -> Iterator[Row]:
    base, variant = result.base, result.variant
    for figure in dict.fromkeys([*base.estimates, *variant.estimates]):
        games = [each.game for each in (base, variant) if figure in each.estimates]
        sides = [each.estimates.get(figure, UNKNOWN) for each in (base, variant, result.difference)]
        name, said = as_displayed(games, figure, *sides)
        first, second, change = said if for_readers else sides
        yield Row(figure, name, first, second, change, figure in result.real)
    for figure, skill in result.skill.figures.items() if result.skill else ():
        name, change = label(base.game, figure), skill.change.estimate
        yield Row(figure, name, skill.base, skill.variant, change, figure in result.real)


def shown_rows(result: Comparison) -> tuple[list[Row], dict[Figure, Row]]:
    """What readers see: the plain rows, and the entries of metrics with indices."""
    games, every = (result.base.game, result.variant.game), {r.figure: r for r in rows(result)}
    entries = {figure_of(each) for game in games for each in game.metrics if each.at}
    plain = [every[each] for each in figures.for_readers(games, every) if each not in entries]
    return plain, {each: every[each] for each in entries}


def trained_rows(result: Comparison, *, for_readers: bool = True) -> dict[Figure, Row]:
    if not (trained := result.trained):
        return {}
    games, found = (result.base.game, result.variant.game), {}
    for figure in trained.difference.estimates:
        sides = [
            each.estimates[figure] for each in (trained.base, trained.variant, trained.difference)
        ]
        name, said = as_displayed(games, figure, *sides)
        first, second, change = said if for_readers else sides
        found[figure] = Row(figure, name, first, second, change, figure in trained.real)
    return found
