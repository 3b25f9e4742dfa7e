"""Estimates, in words and in JSON."""

import math
from collections.abc import Sequence

from reports.output.documents import Json
from reports.stories.scores import lowest_wins, spoken_sign
from rulespec import ir
from variants.simulations.simulation import Figures
from variants.statistics.estimates import Estimate
from variants.statistics.totals import Figure

_LABELS = {
    "win_rate": "{} wins",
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
        return next(each.text or each.name for each in game.metrics if each.name == figure.name)
    return _LABELS[figure.kind].format(figure.name)


def as_displayed(
    games: Sequence[ir.Game], figure: Figure, *estimates: Estimate
) -> tuple[str, Sequence[Estimate]]:
    """With its label. Where the lowest score wins, the ranking's key is the score's negative."""
    name = label(games[0], figure)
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


def figures_json(figures: Figures) -> Json:
    return {
        "win_rate": estimates_json(figures.win_rate),
        "mean_score": estimates_json(figures.mean_score),
        "moves": estimate_json(figures.moves),
        "shared_wins": estimate_json(figures.shared_wins),
        **({"lead_changes": estimate_json(figures.lead_changes)} if figures.lead_changes else {}),
        "metrics": {name: estimate_json(each) for name, each in figures.metrics.items()},
    }
