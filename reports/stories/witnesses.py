"""What became of a `witness`."""

from typing import Any

from properties.verdicts import Fate, Result
from reports.output.tables import listed
from rulespec.plurals import counted


def fate_json(fate: Fate) -> dict[str, Any]:
    return fate._asdict() | {"shows": [*map(str, fate.shows)], "reason": fate.reason or None}


def fate_text(result: Result, fate: Fate) -> str:
    if fate.outcome == "unreached":
        return "the budget ran out before it was replayed."
    if fate.outcome != "replayed":
        return f"it could not be replayed ({fate.reason})."
    played = f"replayed ({counted(fate.steps, 'step')})"
    if fate.shows:
        text = f"{played}, and led to a violation of {listed([*map(str, fate.shows)])}"
        return text + (", but not of its own check." if result.check not in fate.shows else ".")
    if fate.opening:
        return f"{played}, and reaches the strategy's `from`."
    if result.ran_out:
        return f"{played}, and showed nothing before the budget ran out."
    return f"{played}, and showed nothing{' new' * (result.verdict == 'violated')}."
