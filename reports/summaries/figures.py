"""Estimates, in words and in JSON."""

import math
from collections.abc import Iterable, Sequence

from reports.output.documents import Json
from reports.stories.scores import has_scores, lowest_wins, spoken_sign
from reports.summaries.metric_tables import index_labels, title
from rulespec import ir
from rulespec.ir.analysis import reads_seat
from variants.simulations.simulation import Figures
from variants.statistics.estimates import Estimate
from variants.statistics.totals import ALL_LOSE, ALL_WIN, Figure

_LABELS = {
    "win_rate": "{} wins",
    "wins": "{} wins",
    "side_wins": "Wins for {}",
    "all_win": "Won",
    "all_lose": "Everybody loses",
    "shared_by_sides": "Shared wins",
    "skill_wins": "A searching player wins",
    "mean_score": "{}'s score",
    "moves": "Moves",
    "shared_wins": "Shared wins",
    "lead_changes": "Lead changes",
    "unfinished": "Unfinished",
    "skill": "Search beats random",
}
_MOST_DECIMALS = 6


def label(game: ir.Game, figure: Figure) -> str:
    if figure.kind == "metrics":
        metric = next(each for each in game.metrics if each.name == figure.name)
        return title(metric) + f" ({', '.join(index_labels(metric))})" * bool(metric.at)
    if figure.kind == "mean_score" and _has_one_score(game):
        return "Score"
    if figure == ALL_LOSE and game.is_cooperative:
        return "Lost"
    return _LABELS[figure.kind].format(figure.name)


def _has_one_score(game: ir.Game) -> bool:
    return game.is_cooperative and not reads_seat(game.ranking[0])


def for_readers(games: Sequence[ir.Game], figures: Iterable[Figure]) -> list[Figure]:
    """Those that say something, where seats win or lose together. JSON and CSV have them all."""
    left_out = set[str]()
    if any(game.has_common_results for game in games):
        left_out |= {"win_rate", "shared_wins", "skill"}
    if all(game.is_cooperative for game in games):
        left_out |= {"wins", "shared_by_sides", "lead_changes"}
    else:
        left_out.add("all_win")
    if not all(map(has_scores, games)):
        left_out.add("mean_score")
    repeats = games[0].seats.labels[1:] if all(map(_has_one_score, games)) else ()
    same_score = {Figure("mean_score", seat) for seat in repeats}
    kept = (each for each in figures if each.kind not in left_out and each not in same_score)
    return sorted(kept, key=lambda each: each.kind != "side_wins")


def wins_of(games: Sequence[ir.Game], figures: Iterable[Figure]) -> list[Figure]:
    """Those that tell readers who wins: sides and seats, or all together."""
    kinds = ("side_wins", "wins", "win_rate", "all_win")
    return [each for each in for_readers(games, figures) if each.kind in kinds]


def as_displayed(
    games: Sequence[ir.Game], figure: Figure, *estimates: Estimate
) -> tuple[str, Sequence[Estimate]]:
    """With its label. Where the lowest score wins, the ranking's key is the score's negative."""
    # Of two games, the one whose seats can differ has the words that fit both.
    name = label(min(games, key=lambda game: (game.is_cooperative, _has_one_score(game))), figure)
    if figure.kind != "mean_score" or not all(map(lowest_wins, games)):
        return name, estimates
    if all(spoken_sign(game) < 0 for game in games):
        estimates = tuple(Estimate(-e.value, -e.high, -e.low) for e in estimates)
    return f"{name} (lowest wins)", estimates


def _decimals(estimate: Estimate, share: bool) -> int:
    """As many as the interval's width can bear. A percentage has at least one."""
    scale = 100 if share else 1
    if not 0 < (width := estimate.width * scale) < math.inf:
        return int(share) if (estimate.value * scale).is_integer() else 2
    return min(max(int(share), math.ceil(-math.log10(width / 3))), _MOST_DECIMALS)


def _written(value: float, places: int, signed: bool) -> str:
    if not math.isfinite(value):
        return "?"
    return f"{value:{'+' if signed and round(value, places) else ''}z,.{places}f}"


def value_text(
    estimate: Estimate,
    *,
    share: bool = False,
    signed: bool = False,
    beside: Sequence[Estimate] = (),
) -> str:
    """A share is a percentage, and a signed one is in percentage points.

    It gets as many decimals as any that it stands `beside`.
    """
    scale = 100 if share else 1
    known = [each for each in beside if each.width > 0] or [estimate]
    places = max(_decimals(each, share) for each in known)
    unit = "%" if share and not signed and math.isfinite(estimate.value) else ""
    return _written(estimate.value * scale, places, signed) + unit


def interval_text(estimate: Estimate, *, share: bool = False, signed: bool = False) -> str:
    scale, places = 100 if share else 1, _decimals(estimate, share)
    return " to ".join(_written(end * scale, places, signed) for end in estimate[1:])


def number(estimate: Estimate, *, share: bool = False, signed: bool = False) -> str:
    """The value, and then its interval in brackets."""
    value = value_text(estimate, share=share, signed=signed)
    if not estimate.width > 0:
        return value
    return f"{value} ({interval_text(estimate, share=share, signed=signed)})"


def percent(estimate: Estimate) -> str:
    return number(estimate, share=True)


def rate_text(estimate: Estimate) -> str:
    """In whole percent, and empty if it is unknown."""
    if not math.isfinite(value := estimate.value):
        return ""
    return "<1%" if 0 < value < 0.005 else f"{value:.0%}"


def bound_text(estimate: Estimate, *, share: bool = False) -> str:
    """The largest difference that the interval allows, rounded up."""
    if not math.isfinite(estimate.max_size):
        return "?"
    scale, places = 100 if share else 1, _decimals(estimate, share)
    return _written(math.ceil(estimate.max_size * scale * 10**places) / 10**places, places, False)


def csv_headers(*names: str) -> list[str]:
    """Those of the three columns that each estimate takes in CSV."""
    return [f"{name}{end}" for name in names for end in ("", "_low", "_high")]


def estimate_json(estimate: Estimate | None) -> Json | None:
    """What the games cannot fix is null."""
    if estimate is None:
        return None
    return {key: n if math.isfinite(n) else None for key, n in estimate._asdict().items()}


def estimates_json(estimates: Sequence[Estimate]) -> list[Json | None]:
    return list(map(estimate_json, estimates))


def _common_json(figures: Figures) -> Json:
    if Figure("shared_by_sides") not in figures.estimates:
        return {}
    alone = (ALL_WIN, ALL_LOSE, Figure("shared_by_sides"))
    return {
        "wins": estimates_json(figures.wins),
        "side_wins": {side: estimate_json(each) for side, each in figures.side_wins.items()},
        **{f.kind: estimate_json(each) for f, each in figures.estimates.items() if f in alone},
    }


def figures_json(figures: Figures) -> Json:
    return {
        "win_rate": estimates_json(figures.win_rate),
        **_common_json(figures),
        "mean_score": estimates_json(figures.mean_score),
        "moves": estimate_json(figures.moves),
        "shared_wins": estimate_json(figures.shared_wins),
        **({"lead_changes": estimate_json(figures.lead_changes)} if figures.lead_changes else {}),
        "metrics": {name: estimate_json(each) for name, each in figures.metrics.items()},
    }
