"""What `compare` shows."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from reports.commands.listing import assumed_text, changes, heading
from reports.commands.simulate import PARTIAL, cautions, method_text, simulation_json
from reports.commands.solve import change_json, change_sentence, change_text
from reports.output.documents import Json, ReplayFolder
from reports.output.tables import Cell, Table, listed, paragraph, sections
from reports.summaries import figures
from reports.summaries.figures import (
    as_displayed,
    bound_text,
    csv_headers,
    estimate_json,
    figures_json,
    label,
    number,
    value_text,
)
from reports.summaries.metric_tables import figure_of, indexed_metrics, metric_table
from reports.summaries.trained import trained_json, trained_method
from reports.summaries.violations import violation_json, violations_text
from rulespec import ir
from rulespec.plurals import counted
from variants import Comparison, Estimate
from variants.experiments.skill import SKILL, SKILL_WINS, Skill
from variants.grouping import grouped
from variants.simulations.simulation import play_alike
from variants.statistics.estimates import UNKNOWN
from variants.statistics.totals import Figure

# More games than this share going unfinished is news in itself.
_MOST_UNFINISHED = 0.01
_MOST_NAMED = 4
# A metric with a longer text goes by its name, so that the table fits the page.
_LONGEST_LABEL = 30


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


def _shown(result: Comparison) -> tuple[list[Row], dict[Figure, Row]]:
    """What readers see: the plain rows, and the entries of metrics with indices."""
    games, every = (result.base.game, result.variant.game), {r.figure: r for r in rows(result)}
    entries = {figure_of(each) for game in games for each in game.metrics if each.at}
    plain = [every[each] for each in figures.for_readers(games, every) if each not in entries]
    return plain, {each: every[each] for each in entries}


def _trained_rows(result: Comparison, *, for_readers: bool = True) -> dict[Figure, Row]:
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


def _finding(row: Row) -> str:
    if row.is_real:
        return "real"
    if row.difference.width == 0:
        return "none seen" if row.difference.value == 0 else "too few games"
    bound = bound_text(row.difference, share=row.figure.is_share)
    return f"no difference larger than {bound}" if math.isfinite(row.difference.max_size) else ""


def comparison_table(result: Comparison) -> Table:
    return _table("Figure", _shown(result)[0])


def _trained_text(result: Comparison) -> str:
    if not result.trained:
        return ""
    every = _trained_rows(result)
    shown = [every[each] for each in (*result.trained.results, Figure("moves"))]
    return f"{_table('Trained players', shown).text()}\n{trained_method(result.trained)}"


def _table(title: str, shown: list[Row]) -> Table:
    cells = [
        (
            row.label if len(row.label) <= _LONGEST_LABEL else row.figure.name or row.label,
            *row.values(),
            number(row.difference, share=row.figure.is_share, signed=True),
            _finding(row),
        )
        for row in shown
    ]
    return Table((title, "Base", "Variant", "Difference", "Finding"), cells, right=(1, 2))


def _metric_tables(result: Comparison) -> Iterator[str]:
    _, by_figure = _shown(result)

    def cell(figure: Figure) -> str:
        return "* " * by_figure[figure].is_real + " to ".join(by_figure[figure].values())

    for entries in indexed_metrics(result.base.game, result.variant.game):
        yield f"{metric_table(entries, cell)}\nFrom the base to the variant; * marks what is real."


def comparison_csv(result: Comparison) -> Table:
    ends = csv_headers("base", "variant", "difference")
    cells: list[tuple[Cell, ...]] = [
        (
            *(row.figure.key, *row.base, *row.variant, *row.difference),
            *(row.is_real, *_counts(result, row.figure)),
        )
        for row in rows(result, for_readers=False)
    ]
    if trained := result.trained:
        played = [n for lost in trained.unfinished for n in (trained.games - lost, lost)]
        cells += (
            (
                f"trained.{figure.key}",
                *row.base,
                *row.variant,
                *row.difference,
                row.is_real,
                *played,
            )
            for figure, row in _trained_rows(result, for_readers=False).items()
        )
    counts = ("base_games", "base_left_out", "variant_games", "variant_left_out")
    return Table(("figure", *ends, "significant", *counts), cells)


def _counts(result: Comparison, figure: Figure) -> Iterator[int | None]:
    for side, run in enumerate((result.base, result.variant)):
        if figure in (SKILL, SKILL_WINS) and (skill := result.skill):
            yield from (skill.finished[side], skill.games - skill.finished[side])
        elif figure in run.counts:
            yield from (run.counts[figure], run.games - run.counts[figure])
        else:
            yield from (None, None)


def comparison_cautions(result: Comparison) -> list[str]:
    lines = [*cautions(result.base, "the base"), *cautions(result.variant, "the variant")]
    if result.skill and (games := result.skill.unfinished):
        lines.append(f"The estimates of skill leave out {counted(games, 'game')} with no result.")
    return lines


def summary(result: Comparison) -> str:
    """The findings in plain words, the gravest first."""
    base, variant = result.base, result.variant
    skilled = list(_among_trained(result))
    sentences = [*skilled * bool(result.changes_with_skill), *_warnings(result)]
    if not (base.finished and variant.finished):
        return " ".join([*sentences, "Too few games were finished to compare the two."])
    if result.solutions and (change := change_sentence(*result.solutions)):
        sentences.append(change)
    plain, entries = _shown(result)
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
    every = _trained_rows(result)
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


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return listed([*names[:_MOST_NAMED], f"{more} more"] if more > 1 else names)


def _checks_text(result: Comparison) -> str:
    if not result.checks:
        return "The variant's checks were not run."
    results = result.checks.results
    tally = Counter("changed" if each.changed else each.verdict for each in results)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in tally.items())
    parts = [f"Checks on the variant: {counts}."]
    still_open = [each.name for each in results if each.verdict == "open"]
    dropped = [f"ensure:{name}" for name in result.variant.game.dropped_ensures]
    named = {
        "Open, so run `rulespec check` for longer": still_open,
        "Changed by it": [each.name for each in results if each.changed],
        "Dropped with a replaced rule": dropped,
    }
    parts += [f"{lead}: {_some(names)}." for lead, names in named.items() if names]
    return paragraph(" ".join(parts))


def _legend(result: Comparison) -> str:
    count = len(result.difference.estimates) + len(result.skill.figures if result.skill else ())
    parts = [
        "Differences in shares are in percentage points.",
        f"`real` means beyond chance, allowing for {count} comparisons.",
    ]
    if skill := result.skill:
        even = (
            "" if skill.wins else f"; without skill it would win {1 / result.base.game.players:.0%}"
        )
        parts.append(
            f"{skill.agent} played {counted(skill.games, 'game')} of each against random, in every "
            f"seat in turn{even}."
        )
    elif result.base.game.players > 1:
        parts.append("Skill was not measured; --skill-games asks for it.")
    return paragraph(" ".join(parts))


def comparison_text(result: Comparison, folder: ReplayFolder | None = None) -> str:
    base, variant = result.base, result.variant
    rules = base.game.configuration
    against = ", ".join(
        filter(None, [listed(rules.variants), *changes(replace(rules, variants=()))])
    )
    only_base = (
        v for v in base.violations if all(v.name != each.name for each in result.violations)
    )
    return sections(
        PARTIAL if result.partial else "",
        paragraph(f"{heading(variant.game)}, against {against or 'the base game'}"),
        paragraph(summary(result)),
        violations_text(result.violations, folder, "The variant"),
        violations_text(only_base, folder, "The base"),
        comparison_table(result).text() if base.finished or variant.finished else "",
        *(_metric_tables(result) if base.finished or variant.finished else ()),
        _trained_text(result),
        change_text(*result.solutions) if result.solutions else "",
        "\n".join(map(paragraph, comparison_cautions(result))),
        _checks_text(result),
        "\n".join(
            [_legend(result), method_text(base, " of each"), assumed_text(base.game, variant.game)]
        ),
    )


def _skill_json(skill: Skill) -> Json:
    return {
        "base": estimate_json(skill.base),
        "variant": estimate_json(skill.variant),
        "difference": estimate_json(skill.change.estimate),
    }


def comparison_json(result: Comparison) -> Json:
    skill = result.skill and {
        "agent": result.skill.agent,
        "games": result.skill.games,
        "unfinished": result.skill.unfinished,
        **_skill_json(result.skill),
        **({"wins": _skill_json(result.skill.wins)} if result.skill.wins else {}),
    }
    checks = result.checks and [
        {"name": each.name, "verdict": each.verdict, "known": each.known, "changed": each.changed}
        for each in result.checks.results
    ]
    return {
        "summary": summary(result),
        "base": simulation_json(result.base),
        "variant": simulation_json(result.variant),
        "difference": figures_json(result.difference),
        "significant": sorted(figure.key for figure in result.real),
        "skill": skill,
        "trained": result.trained and trained_json(result.trained),
        "changes_with_skill": [figure.key for figure in result.changes_with_skill],
        "solved": change_json(*result.solutions) if result.solutions else None,
        "checks": checks,
        "violations": list(map(violation_json, result.violations)),
        "partial": result.partial,
    }
