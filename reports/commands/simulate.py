"""What `simulate` shows."""

from collections import Counter
from collections.abc import Iterator

from reports.commands.listing import assumed_text, heading
from reports.output.charts import Chart
from reports.output.documents import Json, ReplayFolder, game_json
from reports.output.tables import Table, listed, paragraph, sections
from reports.summaries.distributions import (
    distributions_chart,
    distributions_json,
    distributions_text,
)
from reports.summaries.figures import (
    as_displayed,
    bound_text,
    figures_json,
    for_readers,
    interval_text,
    value_text,
)
from reports.summaries.lapses import lapse_lines, lapses_json
from reports.summaries.metric_tables import figure_of, indexed_metrics, metric_table
from reports.summaries.violations import violation_json, violations_text
from rulespec import ir
from rulespec.plurals import counted
from variants import Simulation
from variants.simulations.coverage import Coverage
from variants.statistics.estimates import UNKNOWN, Estimate

PARTIAL = "PARTIAL: interrupted, so these figures cover only the games played by then."


def agents_text(agents: tuple[str, ...]) -> str:
    return agents[0] if len(set(agents)) == 1 else ",".join(agents)


def method_text(result: Simulation, each: str = "") -> str:
    """How the figures were got, in enough detail to get them again."""
    start = f" from {result.start}" if result.start else ""
    return paragraph(
        f"{counted(result.games, 'game')}{each}{start}; agents {agents_text(result.agents)}; "
        f"seed {result.seed}; {result.engine} engine. Intervals are at 95%."
    )


def cautions(result: Simulation, whose: str = "") -> list[str]:
    """What its figures leave out, and what else went wrong without ending a game."""
    causes = {
        f"reached the limit of {counted(result.max_moves, 'move')}": result.unfinished,
        "met a fault": result.faults,
        "left a player with no move": result.stuck,
    }
    found = [f"{counted(games, 'game')} that {cause}" for cause, games in causes.items() if games]
    left_out = f"The estimates{whose and f' for {whose}'} leave out {listed(found)}."
    return [left_out] * bool(found) + lapse_lines(result.lapses, whose and f"For {whose}")


def simulation_table(result: Simulation) -> Table:
    rows, apart = [], {figure_of(each) for each in result.game.metrics if each.at}
    for figure in for_readers([result.game], (f for f in result.estimates if f not in apart)):
        name, (each,) = as_displayed([result.game], figure, result.estimates[figure])
        share = figure.is_share
        rows.append((name, value_text(each, share=share), interval_text(each, share=share)))
    return Table(("Figure", "Mean", "Interval"), rows, right=(1,))


def _metric_text(result: Simulation, entries: list[ir.Metric]) -> str:
    found = [result.estimates[figure_of(each)] for each in entries]
    widest = max(found, key=lambda each: each.width if each.width > 0 else 0)
    errors = (Estimate(0, e.low - e.value, e.high - e.value) for e in found if e.width >= 0)
    error = max(errors, key=lambda each: each.max_size, default=UNKNOWN)
    table = metric_table(entries, lambda f: value_text(result.estimates[f], beside=[widest]))
    return f"{table}\nEach is a mean, within {bound_text(error)} either way."


def simulation_csv(result: Simulation) -> Table:
    if result.coverage:
        rows = [
            (site.kind, site.name, site.within, str(site.span), games, " ".join(cases))
            for site, games, cases in result.coverage.sites
        ]
        return Table(("kind", "name", "within", "place", "games", "cases"), rows)
    return Table(
        ("figure", "value", "low", "high", "games", "left_out"),
        [
            (figure.key, *each, result.counts[figure], result.games - result.counts[figure])
            for figure, each in result.estimates.items()
        ],
    )


def rows_csv(result: Simulation) -> Table:
    columns = (column.tolist() for column in result.rows.values())
    return Table(list(result.rows), list(zip(*columns, strict=True)))


def brief_method(result: Simulation, each: str = "") -> str:
    """For a chart's title."""
    return f"{result.games:,} games{each}, {agents_text(result.agents)}, seed {result.seed}"


def simulation_chart(result: Simulation) -> Chart:
    return distributions_chart(result, f"{heading(result.game)}: {brief_method(result)}")


def simulation_text(result: Simulation, folder: ReplayFolder | None = None) -> str:
    return sections(
        PARTIAL if result.partial else "",
        heading(result.game),
        violations_text(result.violations, folder),
        simulation_table(result).text() if result.finished else "No game was finished.",
        "\n".join(map(paragraph, _readers_notes(result))),
        *(_metric_text(result, each) for each in indexed_metrics(result.game) if result.finished),
        distributions_text(result) if result.distributions else "",
        "\n".join(map(paragraph, cautions(result))),
        _coverage_text(result.coverage) if result.coverage else "",
        f"{method_text(result)}\n{assumed_text(result.game)}",
    )


def _readers_notes(result: Simulation) -> Iterator[str]:
    """Where a figure or its interval might be misread."""
    shown = for_readers([result.game], result.estimates)
    ties = (result.estimates[each] for each in shown if each.kind.startswith("shared"))
    if any(each.value > 0 for each in ties):
        yield "A shared win is split: a draw between two counts as half a win for each."
    if len(result.lengths) == 1 and result.finished > 1 and result.moves.width > 0:
        yield (
            f"Every finished game took {counted(min(result.lengths), 'move')}. The interval only"
            " allows for games too rare to have come up."
        )


def _coverage_text(coverage: Coverage) -> str:
    total = Counter(each.site.kind for each in coverage.sites)
    in_games = Counter(each.site.kind for each in coverage.sites if each.games)
    never = Counter(site.kind for site in coverage.unreached)
    rows = [
        (kind, total[kind], in_games[kind], total[kind] - in_games[kind] - never[kind], never[kind])
        for kind in ("phase", "action", "rule", "branch")
        if total[kind]
    ]
    headers = ("Coverage", "In all", "In a game", "Only in a case", "Never")
    unreached = [
        f"  {site.span}: {site.kind} `{site.name}`" + (f" in {site.within}" if site.within else "")
        for site in coverage.unreached
    ]
    return sections(
        Table(headers, rows, right=(1, 2, 3, 4)).text(),
        "\n".join(["Never reached:", *unreached]) if unreached else "Everything was reached.",
    )


def simulation_json(result: Simulation) -> Json:
    return {
        **game_json(result.game),
        "agents": list(result.agents),
        "seed": result.seed,
        "max_moves": result.max_moves,
        "from": result.start,
        "games": result.games,
        "partial": result.partial,
        "unfinished": result.unfinished,
        "faults": result.faults,
        "stuck": result.stuck,
        "engine": result.engine,
        "play_seconds": result.play_seconds,
        **figures_json(result),
        "metric_games": {f.name: n for f, n in result.counts.items() if f.kind == "metrics"},
        "lapses": lapses_json(result.lapses),
        "violations": list(map(violation_json, result.violations)),
        **({"coverage": _coverage_json(result.coverage)} if result.coverage else {}),
        **({"distributions": distributions_json(result)} if result.distributions else {}),
    }


def _coverage_json(coverage: Coverage) -> list[Json]:
    return [
        {
            "kind": site.kind,
            "name": site.name,
            "within": site.within,
            "place": str(site.span),
            "games": games,
            "cases": list(cases),
        }
        for site, games, cases in coverage.sites
    ]
