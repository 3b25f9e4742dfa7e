"""What a comparison found, in plain words."""

import math
from collections.abc import Iterator

from reports.commands.compare_rows import Row, rows, shown_rows, trained_rows
from reports.commands.solve import change_sentence
from reports.output.tables import listed
from reports.summaries.figures import (
    value_text,
)
from reports.summaries.metric_tables import figure_of, indexed_metrics
from rulespec import ir
from rulespec.plurals import counted
from variants import Comparison, Estimate
from variants.experiments.skill import SKILL, SKILL_WINS
from variants.grouping import grouped
from variants.simulations.simulation import play_alike
from variants.statistics.estimates import UNKNOWN
from variants.statistics.totals import Figure

# More games than this share going unfinished is news in itself.
_MOST_UNFINISHED = 0.01


def summary(result: Comparison) -> str:
    """The findings in plain words, the gravest first."""
    base, variant = result.base, result.variant
    skilled = list(_among_trained(result))
    sentences = [*skilled * bool(result.changes_with_skill), *_warnings(result)]
    if not (base.finished and variant.finished):
        return " ".join([*sentences, "Too few games were finished to compare the two."])
    if result.solutions and (change := change_sentence(*result.solutions)):
        sentences.append(change)
    plain, entries = shown_rows(result)
    by_kind = grouped(plain, lambda row: row.figure.kind)
    if not result.real:
        sentences.append(f"No difference was found in {counted(base.games, 'game')}.")
    if play_alike(base, variant):
        return " ".join([*sentences, "The change touches no rule that is in play."])
    if "all_win" in by_kind:
        by_kind.pop("all_lose", None)
        sentences.append(_difficulty(*by_kind.pop("all_win")))
    sides = [row for row in by_kind.pop("side_wins", []) if math.isfinite(row.difference.value)]
    gaps = base.side_gap, variant.side_gap
    sentences += _balance("side", sides, gaps)
    seats = by_kind.pop("wins", []) or by_kind.pop("win_rate", [])
    sentences += _balance("seat", seats, (base.seat_gap, variant.seat_gap))
    (moves,) = by_kind.pop("moves")
    if moves.is_real:
        way = "longer" if moves.difference.value > 0 else "shorter"
        sentences.append(f"Games get {way}, {moves.moved()} moves.")
    elif moves.difference.value:
        sentences.append(f"Their length changes by {moves.bound()} moves at most.")
    scores = by_kind.pop("mean_score", [])
    sentences += _scores([row for row in scores if row.is_real], len(scores))
    for row in (row for each in by_kind.values() for row in each if row.is_real):
        is_up = row.difference.value > 0
        if row.figure in (SKILL, SKILL_WINS):
            way = "more" if is_up else "less"
            sentences.append(f"Skill counts for {way}: a searching player's wins go {row.moved()}.")
        else:
            sentences.append(f"{row.label}: {'up' if is_up else 'down'} {row.moved()}.")
    for metric in indexed_metrics(base.game, variant.game):
        sentences += _largest_change(metric, entries)
    return " ".join(sentences + skilled * (not result.changes_with_skill))


def _among_trained(result: Comparison) -> Iterator[str]:
    if not result.trained:
        return
    every = trained_rows(result)
    known = [
        every[f] for f in result.trained.results if math.isfinite(every[f].difference.max_size)
    ]
    upset = [every[each] for each in result.changes_with_skill]
    if not known:
        yield "Trained players gave too few results to compare the two."
    elif not (moved := upset or [row for row in known if row.is_real]):
        row = max(known, key=lambda row: (row.figure.is_share, row.difference.max_size))
        what = "no chance of winning" if row.figure.is_share else "no score"
        yield f"Among trained players, {what} changes by more than {row.bound()}."
    else:
        row = max(moved, key=lambda row: (row.is_real, row.difference.value))
        told = f'among trained players, "{row.label}" {_course(row)}'
        if upset:
            plain = next(each for each in rows(result) if each.figure == row.figure)
            agents = listed(list(dict.fromkeys(result.base.agents)))
            other = f"among {agents} ones it {_course(plain)}"
            yield f"The finding changes with skill: {told}, but {other}."
            yield f"The rest is for {agents} players."
        else:
            yield f"{told[0].upper()}{told[1:]}."


def _course(row: Row) -> str:
    return f"goes {row.moved()}" if row.is_real else f"changes by {row.bound()} at most"


def _largest_change(metric: list[ir.Metric], entries: dict[Figure, Row]) -> Iterator[str]:
    if real := [row for each in metric if (row := entries[figure_of(each)]).is_real]:
        row = max(real, key=lambda row: abs(row.difference.value))
        way = "up" if row.difference.value > 0 else "down"
        others = f", the largest of {len(real)} changes in that table" * (len(real) > 1)
        yield f"{row.label}: {way} {row.moved()}{others}."


def _difficulty(won: Row) -> str:
    if not won.is_real:
        return f"The chance of winning changes by no more than {won.bound()}."
    way = "easier" if won.difference.value > 0 else "harder"
    return f"The game gets {way}: wins go {won.moved()}."


def _warnings(result: Comparison) -> Iterator[str]:
    failed = [each.name for each in result.violations if each.is_failure]
    if new := [name for name in failed if name not in result.inherited]:
        yield f"Mend this change before you play it: it violates {listed(new)}."
    if old := [name for name in failed if name in result.inherited]:
        yield f"With or without the change, the game violates {listed(old)}."
    lapses = (*result.base.lapses, *result.variant.lapses)
    if strays := sorted({f"`{each.name}`" for each in lapses if each.kind == "no_move"}):
        yield f"At times {listed(strays)} allowed no move, which may account for any difference."
    before, after = (each.unfinished / max(each.games, 1) for each in (result.base, result.variant))
    if max(before, after) > _MOST_UNFINISHED:
        yield f"{after:.1%} of games do not end in time with the change, and {before:.1%} without."


def _balance(what: str, wins: list[Row], gaps: tuple[Estimate | None, ...]) -> Iterator[str]:
    """Between the seats, or between the sides."""
    if len(wins) < 2:
        return
    if not (real := [row for row in wins if row.is_real]):
        widest = max(wins, key=lambda row: row.difference.max_size)
        yield f"No {what}'s chance of winning changes by more than {widest.bound()}."
        return
    row = max(real, key=lambda row: row.difference.value)
    way = "helps" if row.difference.value > 0 else "hurts"
    yield f"The change {way} {row.figure.name}, whose wins go {row.moved()}."
    before, after = (f"{100 * (each or UNKNOWN).value:.1f}" for each in gaps)
    yield f"The gap between the best {what} and the worst goes from {before} to {after} points."


def _scores(real: list[Row], players: int) -> Iterator[str]:
    for way, sign in (("rise", 1), ("fall", -1)):
        if found := [row for row in real if row.difference.value * sign > 0]:
            seats = listed([row.figure.name for row in found])
            size = sum(abs(row.difference.value) for row in found) / len(found)
            amount = value_text(Estimate(size, 0, found[0].difference.width))
            yield f"Scores {way} by about {amount}{f' for {seats}' * (len(found) < players)}."
