"""How length, scores, margins and comebacks vary from game to game."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

from reports.output.charts import Chart, histograms, text_histogram
from reports.output.documents import Json
from reports.output.tables import paragraph, sections
from reports.stories.scores import spoken_sign
from reports.summaries.figures import as_displayed, for_readers
from variants import Simulation
from variants.statistics.totals import COMEBACK, MARGIN, Figure

_MOST_TEXT_BARS, _MOST_DRAWN_BARS = 12, 40


class _Shown(NamedTuple):
    """A series for each seat, or one with no name."""

    title: str
    series: dict[str, Mapping[int, int]]


def _shown(result: Simulation) -> Iterator[_Shown]:
    found, game = result.distributions, result.game
    if not result.finished:
        return
    yield _Shown("Moves", {"": found[Figure("moves")]})
    means = [each for each in for_readers([game], result.estimates) if each.kind == "mean_score"]
    sign = spoken_sign(game)
    scores: dict[str, Mapping[int, int]] = {
        as_displayed([game], each)[0]: {
            sign * score: games for score, games in found[Figure("score", each.name)].items()
        }
        for each in means
    }
    if scores:
        yield _Shown("Score", scores)
    if scores and found[MARGIN]:
        yield _Shown("The winner's margin", {"": found[MARGIN]})
        yield _Shown("The most that the winner was behind", {"": found[COMEBACK]})


def _quantile(games: Mapping[int, int], share: float) -> int:
    values, total = sorted(games), sum(games.values())
    running = accumulate(games[value] for value in values)
    return next(value for value, n in zip(values, running, strict=True) if n >= share * total)


def _range_text(games: Mapping[int, int]) -> str:
    if len(games) == 1:
        return f"always {min(games):,}"
    low, median, high = (_quantile(games, share) for share in (0.05, 0.5, 0.95))
    return f"median {median:,}; nine in ten from {low:,} to {high:,}"


def _binned(shown: _Shown, most: int) -> tuple[list[range], dict[str, list[float]]]:
    """Bins of one round width, and each series' share of games in each."""
    values = {value for games in shown.series.values() for value in games}
    low, high = min(values), max(values)
    widths = (step * 10**power for power in range(len(str(high - low)) + 1) for step in (1, 2, 5))
    width = next(each for each in widths if high // each - low // each < most)
    bins = [range(n * width, (n + 1) * width) for n in range(low // width, high // width + 1)]
    shares = {}
    for name, games in shown.series.items():
        counts = Counter[int]()
        for value, number in games.items():
            counts[value // width * width] += number
        shares[name] = [counts[each.start] / counts.total() for each in bins]
    return bins, shares


def _text(shown: _Shown) -> str:
    lines = [f"{name or shown.title}: {_range_text(each)}." for name, each in shown.series.items()]
    together = sum(map(Counter, shown.series.values()), Counter[int]())
    bins, shares = _binned(_Shown(shown.title, {"": together}), _MOST_TEXT_BARS)
    drawn = [text_histogram(bins, shares[""])] * (len(together) > 1)
    return "\n".join([*map(paragraph, lines), *drawn])


def distributions_text(result: Simulation) -> str:
    """The seats' scores share one chart."""
    return sections(*map(_text, _shown(result)))


def distributions_chart(result: Simulation, title: str) -> Chart:
    panels = {each.title: _binned(each, _MOST_DRAWN_BARS) for each in _shown(result)}
    return histograms(panels, "Games", title)


def distributions_json(result: Simulation) -> Json:
    return {
        figure.key: [{"value": value, "games": games} for value, games in counts.items()]
        for figure, counts in result.distributions.items()
    }
