"""Verdicts in a grid by player count, and what each variant and reading does to them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from properties.verdicts import CheckReport, Result
from rulespec import Configuration, ir

# From the most to the least alarming.
STANDINGS = ("violated", "mended", "open", "changed", "known", "vacuous", "proved")
_EFFECTS = ("breaks", "breaks, as known,", "mends", "changes", "restores", "leaves open")


def standing(result: Result) -> str:
    """A verdict, as the spec's expectations colour it."""
    if result.changed:
        return "changed"
    if result.known is not None and result.verdict != "open":
        return "known" if result.verdict == "violated" else "mended"
    return "vacuous" if result.vacuous and result.verdict == "proved" else result.verdict


def is_case(result: Result) -> bool:
    return result.check.kind == "case"


def rules_of(subject: ir.Game | Result) -> Configuration:
    return replace(subject.configuration, players=None)


def by_rules(report: CheckReport) -> dict[Configuration, list[Result]]:
    """The rules that were asked for come first. A case with rules of its own joins the nearest."""
    groups: dict[Configuration, list[Result]] = {rules_of(game): [] for game in report.games}
    for result in report.results:
        own = rules_of(result)
        within = [each for each in groups if own.overlaid(each) == own or each == own]
        nearest = max(within or list(groups)[:1] or [own], key=lambda each: len(each.flags))
        groups.setdefault(nearest, []).append(result)
    return groups


@dataclass(frozen=True)
class Grid:
    """A row for each check. The cases that hold are only counted, in `cases_proved`."""

    players: list[int]
    rows: dict[ir.Check, dict[int, Result]]
    cases_proved: Counter[int]


def grid(results: Sequence[Result]) -> Grid:
    rows: dict[ir.Check, dict[int, Result]] = {}
    proved: Counter[int] = Counter()
    for result in sorted(results, key=is_case):
        if is_case(result) and standing(result) == "proved":
            proved[result.players] += 1
        else:
            rows.setdefault(result.check, {})[result.players] = result
    return Grid(sorted({each.players for each in results}), rows, proved)


def _effect(before: Result | None, after: Result) -> str | None:
    was, now = before and standing(before), standing(after)
    if was == now:
        return None
    if now == "changed":
        return "changes" if is_case(after) else "mends"
    if now == "violated":
        return "breaks"
    if now == "known":
        return None if was == "violated" else "breaks, as known,"
    if now == "open":
        return "leaves open"
    if is_case(after) and was == "changed":
        # It failed only because it describes other rules, so there was nothing to mend.
        return "restores"
    return "mends" if was in ("violated", "known") else None


def effects(
    base: Sequence[Result], other: Sequence[Result]
) -> dict[str, dict[ir.Check, list[int]]]:
    """By effect, the gravest first: each check, with its player counts."""
    before = {(each.name, each.players): each for each in base}
    found: dict[str, dict[ir.Check, list[int]]] = {effect: {} for effect in _EFFECTS}
    for result in other:
        if effect := _effect(before.get((result.name, result.players)), result):
            found[effect].setdefault(result.check, []).append(result.players)
    return {effect: checks for effect, checks in found.items() if checks}


def number_ranges(numbers: Iterable[int]) -> str:
    """Such as `2, 4-6`."""
    runs = groupby(enumerate(sorted(set(numbers))), key=lambda pair: pair[1] - pair[0])
    spans = ([number for _, number in run] for _, run in runs)
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in spans)
