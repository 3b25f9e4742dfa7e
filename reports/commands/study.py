"""What `study` shows, and the folder of tables and charts that it writes."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path

from engines.simulation.simulator import Ending
from reports.commands.listing import assumed_text
from reports.commands.simulate import agents_text
from reports.output import escaping
from reports.output.charts import Chart, Panel, interval_chart, line_chart
from reports.output.documents import Json, game_json, save
from reports.output.tables import Cell, Table, paragraph, sections
from reports.stories.words import Words, capitalised, spaced
from reports.summaries.figures import (
    csv_headers,
    estimate_json,
    estimates_json,
    label,
    number,
    percent,
)
from reports.summaries.lapses import lapse_lines, lapses_json
from rulespec.plurals import counted
from variants.experiments.studies import Lengths, Row, Study, StudyTable
from variants.grouping import grouped
from variants.statistics.estimates import UNKNOWN
from variants.statistics.totals import Figure

_METHOD = (
    "Shares are of all games played, so an unfinished game is won by nobody, and outlasts every "
    "length. Intervals are at 95%. A change is in points, from the first row of its group."
)
_PARTIAL = "PARTIAL: interrupted, so only the rows that were complete are here."
_CURVE_POINTS = 30
# A survival curve is drawn until this percentage of each row's finished games have ended.
_CURVE_REACH = 98


def _seat(table: StudyTable) -> int:
    return table.rows[0].arm.game.seats.labels.index(table.plan.seat)


def _wins(table: StudyTable) -> str:
    game = table.rows[0].arm.game
    if all(row.arm.game.is_cooperative for row in table.rows):
        return "Won"
    return capitalised(f"{Words(game).seat(_seat(table))} wins")


def _metric(table: StudyTable, name: str | None) -> str:
    return label(table.rows[0].arm.game, Figure("metrics", name) if name else Figure("moves"))


def _within(lengths: Lengths, percentage: int) -> str:
    found = lengths.within(percentage)
    return f"{found:,}" if found is not None else "no end" if lengths.unfinished else ""


def _side_wins(side: str, row: Row) -> str:
    return percent(row.side_wins[side]) if side in row.side_wins else ""


def _table(table: StudyTable) -> Table:
    plan, seat = table.plan, _seat(table)
    columns: dict[str, Callable[[Row], str]] = {
        "Games": lambda row: f"{row.games:,}",
        "Unfinished": lambda row: f"{row.endings[Ending.UNFINISHED]:,}",
        _wins(table): lambda row: percent(row.wins[seat]),
    }
    if any(row.wins_change for row in table.rows):
        columns["Change"] = lambda row: (
            number(row.wins_change, share=True, signed=True) if row.wins_change else ""
        )
    for side in dict.fromkeys(side for row in table.rows for side in row.side_wins):
        heading = label(table.rows[0].arm.game, Figure("side_wins", side))
        columns[heading] = partial(_side_wins, side)
    if plan.among:
        columns["Reached"] = lambda row: percent(row.reached)
        columns["Wins from there"] = lambda row: (
            percent(row.wins_there[seat]) if row.reached.value > 0 else ""
        )
    columns["Median"] = lambda row: _within(row.lengths, 50)
    columns["9 in 10"] = lambda row: _within(row.lengths, 90)
    headers = [*(capitalised(spaced(name)) for name in plan.vary), *columns]
    rows = [[*row.labels, *(cell(row) for cell in columns.values())] for row in table.rows]
    return Table(headers, rows, right=range(len(plan.vary), len(headers)))


def _agents(row: Row) -> str:
    return agents_text(tuple(map(str, row.arm.setup.agents)))


def _flags(row: Row) -> str:
    """What `simulate` needs to play the same games."""
    game, setup = row.arm
    start = ["--from", row.start] if row.start else []
    limits = f"--games {row.games} --seed {setup.seed} --max-moves {setup.max_moves}"
    return " ".join([*game.configuration.flags, *start, "--agents", _agents(row), limits])


def _remarks(table: StudyTable) -> Iterator[str]:
    plan, rows = table
    among = f' "Reached" counts the games with any: {_metric(table, plan.among)}.' * bool(
        plan.among
    )
    over = ", in those games" * bool(plan.among)
    yield f'{among} "Median" and "9 in 10" are of: {_metric(table, plan.length)}{over}.'.strip()
    agents = "; ".join(dict.fromkeys(map(_agents, rows)))
    starts = ", ".join(dict.fromkeys(Path(r.start).name if r.start else "the set-up" for r in rows))
    limits = ", ".join(dict.fromkeys(f"{row.arm.setup.max_moves:,}" for row in rows))
    yield f"Agents: {agents}. From {starts}, to at most {limits} moves."
    for row in rows:
        if row.broken:
            yield (
                f"VIOLATED: {counted(row.broken, 'game')} met a fault or left a player with no "
                f"move. To see one, simulate with {_flags(row)}."
            )
    yield from _cautions(table)


def _cautions(table: StudyTable) -> Iterator[str]:
    """One line for each lapse, over all rows. The JSON has them row by row."""
    every = (each for row in table.rows for each in row.lapses)
    for lapses in grouped(every, lambda each: (each.kind, each.name)).values():
        whole = lapses[0]._replace(games=sum(each.games or 0 for each in lapses))
        yield from lapse_lines([whole], f"In {counted(len(lapses), 'row')} of {table.plan.name}")


def study_cautions(study: Study) -> Iterator[str]:
    return (line for table in study.tables for line in _cautions(table))


def _assumed(study: Study) -> str:
    return assumed_text(*(row.arm.game for table in study.tables for row in table.rows))


def study_text(study: Study) -> str:
    parts = [
        sections(
            escaping.one_line(table.plan.title),
            _table(table).text(),
            "\n".join(map(paragraph, _remarks(table))),
        )
        for table in study.tables
    ]
    title = escaping.one_line(study.file.title)
    return sections(title, _PARTIAL * study.partial, *parts, paragraph(_METHOD), _assumed(study))


def _common_json(row: Row) -> Json:
    return {
        "wins": estimates_json(row.wins),
        "wins_change": estimate_json(row.wins_change),
        "wins_there": estimates_json(row.wins_there),
        "side_wins": {side: estimate_json(each) for side, each in row.side_wins.items()},
    }


def _row_json(row: Row) -> Json:
    return {
        "labels": list(row.labels),
        "game": game_json(row.arm.game),
        "flags": _flags(row),
        "games": row.games,
        "unfinished": row.endings[Ending.UNFINISHED],
        "faults": row.endings[Ending.FAULT],
        "stuck": row.endings[Ending.STUCK],
        "win_rate": estimates_json(row.win_rate),
        "change": estimate_json(row.change),
        "reached": estimate_json(row.reached),
        "win_rate_there": estimates_json(row.win_rate_there),
        **(_common_json(row) if row.arm.game.has_common_results else {}),
        "lengths": sorted(row.lengths.finished.items()),
        "unfinished_there": row.lengths.unfinished,
        "lapses": lapses_json(row.lapses),
    }


def study_json(study: Study) -> Json:
    tables = [
        {key: getattr(plan, key) for key in ("name", "title", "vary", "seat", "among", "length")}
        | {"rows": list(map(_row_json, rows))}
        for plan, rows in study.tables
    ]
    return {"title": study.file.title, "partial": study.partial, "tables": tables}


def study_csv(study: Study) -> Table:
    every = [row for table in study.tables for row in table.rows]
    sides = dict.fromkeys(side for row in every for side in row.side_wins)
    common = ["wins", "wins_change", "wins_there", *(f"side_wins.{side}" for side in sides)]
    common *= any(row.arm.game.has_common_results for row in every)

    def cells(table: StudyTable, row: Row) -> list[Cell]:
        seat, lengths = _seat(table), row.lengths
        faulted = {each.name: each.games for each in row.lapses if each.kind == "metric_fault"}
        shares = (row.win_rate[seat], row.change or UNKNOWN, row.reached, row.win_rate_there[seat])
        wins = [row.wins[seat], row.wins_change or UNKNOWN, row.wins_there[seat]]
        wins += [row.side_wins.get(side, UNKNOWN) for side in sides]
        return [
            *(table.plan.name, " / ".join(row.labels), row.games, row.endings[Ending.UNFINISHED]),
            *(end for estimate in shares for end in estimate),
            *(lengths.within(50), lengths.within(90)),
            *(row.endings[Ending.FAULT], row.endings[Ending.STUCK]),
            *(faulted.get(name or "", 0) for name in (table.plan.among, table.plan.length)),
            *(end for estimate in wins[: len(common)] for end in estimate),
        ]

    headers = csv_headers("win_rate", "change", "reached", "win_rate_there")
    last = ("faults", "stuck", "among_faults", "length_faults", *csv_headers(*common))
    return Table(
        ["table", "row", "games", "unfinished", *headers, "median", "ninth_decile", *last],
        [cells(table, row) for table in study.tables for row in table.rows],
    )


def _groups(table: StudyTable) -> dict[str, dict[str, Row]]:
    """The rows by their earlier choices, and then by the last."""
    return {
        ", ".join(labels): {row.labels[-1] if row.labels else "": row for row in rows}
        for labels, rows in groupby(table.rows, key=lambda row: row.labels[:-1])
    }


def _wins_chart(table: StudyTable) -> Chart:
    groups, seat = _groups(table), _seat(table)
    series = {
        name: [row.wins_there[seat] for row in rows.values()] for name, rows in groups.items()
    }
    axis = _wins(table) + " from there" * bool(table.plan.among)
    return interval_chart(list(next(iter(groups.values()))), Panel(axis, series, share=True))


def _survival_chart(table: StudyTable) -> Chart:
    ended = (Lengths(row.lengths.finished, 0).within(_CURVE_REACH) or 0 for row in table.rows)
    longest = max(1, *ended)
    points = range(0, longest + 1, math.ceil(longest / _CURVE_POINTS))
    panels = [
        Panel(
            name or "Still going",
            {
                each: [row.lengths.beyond(length) for length in points]
                for each, row in rows.items()
                if row.lengths.games
            },
            share=True,
        )
        for name, rows in _groups(table).items()
    ]
    axis = _metric(table, table.plan.length)
    return line_chart(axis, list(map(str, points)), panels, "Games still going")


def write_study(study: Study, folder: Path) -> None:
    """A page with every table and chart, and the same figures as CSV."""
    parts = [f"# {escaping.markdown(study.file.title)}", f"Made by `rulespec study`. {_METHOD}"]
    for table in study.tables:
        parts += [f"## {escaping.markdown(table.plan.title)}", _table(table).markdown()]
        parts += [escaping.markdown(" ".join(_remarks(table)))]
        charts = {"wins": _wins_chart} | (
            {"survival": _survival_chart} if table.plan.length else {}
        )
        for kind, chart in charts.items():
            save(folder / f"{table.plan.name}-{kind}.svg", chart(table).image("svg"))
            parts.append(f"![{capitalised(kind)}]({table.plan.name}-{kind}.svg)")
    parts.append(escaping.markdown(_assumed(study)))
    save(folder / "study.csv", study_csv(study).csv() + "\n")
    save(folder / "study.md", sections(*parts) + "\n")
