"""What `compare` shows."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from reports.commands.compare_rows import Row, rows, shown_rows, trained_rows
from reports.commands.compare_summary import summary
from reports.commands.listing import assumed_text, changes, heading
from reports.commands.simulate import PARTIAL, cautions, method_text, simulation_json
from reports.commands.solve import change_json, change_text
from reports.output.documents import Json, ReplayFolder
from reports.output.tables import Cell, Table, listed, paragraph, sections
from reports.summaries.figures import (
    bound_text,
    csv_headers,
    estimate_json,
    figures_json,
    number,
)
from reports.summaries.metric_tables import indexed_metrics, metric_table
from reports.summaries.trained import trained_json, trained_method
from reports.summaries.violations import violation_json, violations_text
from rulespec.plurals import counted
from variants import Comparison
from variants.experiments.skill import SKILL, SKILL_WINS, Skill
from variants.statistics.totals import Figure

_MOST_NAMED = 4
# A metric with a longer text goes by its name, so that the table fits the page.
_LONGEST_LABEL = 30


def _finding(row: Row) -> str:
    if row.is_real:
        return "real"
    if row.difference.width == 0:
        return "none seen" if row.difference.value == 0 else "too few games"
    bound = bound_text(row.difference, share=row.figure.is_share)
    return f"no difference larger than {bound}" if math.isfinite(row.difference.max_size) else ""


def comparison_table(result: Comparison) -> Table:
    return _table("Figure", shown_rows(result)[0])


def _trained_text(result: Comparison) -> str:
    if not result.trained:
        return ""
    every = trained_rows(result)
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
    _, by_figure = shown_rows(result)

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
            for figure, row in trained_rows(result, for_readers=False).items()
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
