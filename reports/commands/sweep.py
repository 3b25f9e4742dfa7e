"""What `sweep` shows."""

from collections.abc import Callable

from reports.commands.listing import assumed_text, heading
from reports.commands.simulate import PARTIAL, brief_method, cautions, method_text, simulation_json
from reports.output.charts import Chart, Panel, line_chart, text_chart
from reports.output.documents import Json, ReplayFolder, game_json
from reports.output.tables import Cell, Table, listed, paragraph, sections
from reports.summaries.figures import (
    csv_headers,
    estimate_json,
    label,
    percent,
    value_text,
    wins_of,
)
from reports.summaries.violations import violations_text
from variants import Estimate, Sweep
from variants.experiments.sweeps import Aim, Point
from variants.grouping import grouped
from variants.statistics.estimates import UNKNOWN
from variants.statistics.totals import ALL_WIN, Figure

_MOVES = Figure("moves")
_MOST_TIED = 6


def _figures(result: Sweep) -> list[Figure]:
    """An option may change which sides there are, or which entries a metric has."""
    return [*dict.fromkeys(f for point in result.points for f in point.simulation.estimates)]


def _wins(result: Sweep) -> list[Figure]:
    """Of the sides if there are several, or else of the seats, or of all together."""
    found = wins_of([point.simulation.game for point in result.points], _figures(result))
    return [each for each in found if (each.kind == "side_wins") == (_rivals(result) == "sides")]


def _rivals(result: Sweep) -> str:
    return "sides" if all(point.simulation.side_gap for point in result.points) else "seats"


def _gaps(result: Sweep) -> dict[str, Callable[[Point], Estimate]]:
    """By its heading. A co-operative game has none."""
    if ALL_WIN in _wins(result):
        return {}
    return {
        f"Gap between {_rivals(result)}": lambda p: p.simulation.side_gap or p.simulation.seat_gap
    }


def _even_share(result: Sweep) -> float:
    """Where every line would lie in a fair game. All together are measured against one half."""
    wins = _wins(result)
    return 0.5 if ALL_WIN in wins else 1 / len(wins)


def _series(result: Sweep, figure: Figure) -> list[Estimate]:
    return [point.simulation.estimates.get(figure, UNKNOWN) for point in result.points]


def _label(result: Sweep, figure: Figure) -> str:
    runs = (point.simulation for point in result.points)
    return label(next(run.game for run in runs if figure in run.estimates), figure)


def _setting(result: Sweep, point: Point) -> str:
    return " ".join(f"{option}={value}" for option, value in result.values_at(point).items())


def sweep_table(result: Sweep) -> Table:
    figures = dict.fromkeys([*_wins(result), _MOVES, result.aim.figure if result.aim else _MOVES])
    series = {figure: _series(result, figure) for figure in figures}
    gaps = _gaps(result)
    rows = [
        (
            *result.values_at(point).values(),
            *(value_text(each[n], share=f.is_share, beside=each) for f, each in series.items()),
            *(percent(gap(point)) for gap in gaps.values()),
            "best" if point is result.best else "broken" if point.simulation.exit_code else "",
        )
        for n, point in enumerate(result.points)
    ]
    headers = (*result.options, *(_label(result, f) for f in figures), *gaps, "")
    return Table(headers, rows, right=range(len(figures) + len(result.options)))


def sweep_csv(result: Sweep) -> Table:
    figures = _figures(result)
    ends = csv_headers(*(figure.key for figure in figures))
    metrics = [figure for figure in figures if figure.kind == "metrics"]
    rows: list[tuple[Cell, ...]] = [
        (
            *result.values_at(point).values(),
            *(run.games, run.finished),
            *(end for figure in figures for end in run.estimates.get(figure, UNKNOWN)),
            *(
                run.unfinished,
                run.faults,
                run.stuck,
                *(run.counts.get(figure) for figure in metrics),
            ),
        )
        for point in result.points
        for run in [point.simulation]
    ]
    counts = ("unfinished", "faults", "stuck", *(f"{figure.key}_games" for figure in metrics))
    return Table((*result.options, "games", "finished", *ends, *counts), rows)


def sweep_chart(result: Sweep) -> Chart:
    """Along the last option. A grid has a line for each combination of the others."""
    game, aim, along = result.game, result.aim, result.options[-1]
    lines = {" ".join(map(str, rest)): line for rest, line in result.lines_along(along).items()}
    if len(result.options) == 1:
        wins = {f.name or _label(result, f): _series(result, f) for f in _wins(result)}
        panels = [Panel("Wins", wins, share=True, mark=_even_share(result))]
    else:
        measures = _gaps(result) or {"Wins": lambda p: p.simulation.estimates[ALL_WIN]}
        panels = [
            Panel(axis, {name: [*map(of, line)] for name, line in lines.items()}, share=True)
            for axis, of in measures.items()
        ]
    for figure in dict.fromkeys([_MOVES, aim.figure if aim else _MOVES]):
        mark = aim.target if aim and aim.figure == figure else None
        series = {
            name or figure.key: [point.simulation.estimates.get(figure, UNKNOWN) for point in line]
            for name, line in lines.items()
        }
        panels.append(Panel(_label(result, figure), series, figure.is_share, mark))
    method = brief_method(result.points[0].simulation, _each(result))
    values = [result.values_at(point)[along] for point in next(iter(lines.values()))]
    return line_chart(along, values, panels, f"{heading(game)}: {method}")


def summary(result: Sweep) -> str:
    best, aim = result.best, result.aim
    if result.idle == result.options:
        names = listed([f"`{option}`" for option in result.options])
        return f"No rule in play depends on {names}, so no value is better than another."
    if best is None:
        if not (result.has_rivals or aim):
            example = "all_win=50%" if ALL_WIN in _wins(result) else "moves=60"
            return f"Say what is best with --aim, such as --aim {example}."
        measured = f" in which {aim.figure.key} could be measured" if aim else ""
        return f"No value gave sound, finished games{measured}."
    if aim:
        share = aim.figure.is_share
        reached = value_text(best.simulation.estimates[aim.figure], share=share)
        target = f"{aim.target:.1%}" if share else f"{aim.target:g}"
        verb = f"gives the {aim.extreme}" if aim.extreme else f"comes nearest the aim of {target}"
        opening = f"{verb} ({_label(result, aim.figure)}: {reached})"
    else:
        points = 100 * best.miss.value
        opening = f"is the fairest, with {points:.1f} points between the {_rivals(result)}"
    tied = listed([point.value for point in result.tied])
    if len(result.options) > 1:
        tied = listed([_setting(result, point) for point in result.tied[:_MOST_TIED]])
        tied += f", nor from {more} more" if (more := len(result.tied[_MOST_TIED:])) else ""
    elif tied:
        tied = f"{result.option}={tied}"
    doubt = f" These games cannot tell it from {tied}." if tied else ""
    return f"{_setting(result, best)} {opening}.{doubt}"


def _text_chart(result: Sweep) -> str:
    wins = _wins(result)

    def spread(figure: Figure) -> float:
        values = [each.value for each in _series(result, figure) if each.width >= 0]
        return round(max(values, default=0) - min(values, default=0), 9)

    figure, mark = result.aim[:2] if result.aim else (max(wins, key=spread), _even_share(result))
    values = (point.value for point in result.points)
    ends = "{:.1%}".format if figure.is_share else "{:.4g}".format
    drawn = text_chart(list(zip(values, _series(result, figure), strict=True)), mark, ends)
    caption = f"{_label(result, figure)}, by {result.option}; the dotted line is {ends(mark)}"
    return (
        f"{caption}\n{drawn}" if drawn and (result.aim or len(wins) > 1 or ALL_WIN in wins) else ""
    )


def _each(result: Sweep) -> str:
    return " a combination" if len(result.options) > 1 else " a value"


def sweep_cautions(result: Sweep) -> list[str]:
    return [
        line
        for point in result.points
        for line in cautions(point.simulation, _setting(result, point))
    ]


def sweep_text(result: Sweep, folder: ReplayFolder | None = None) -> str:
    runs = [point.simulation for point in result.points]
    met = ((point, each) for point in result.points for each in point.simulation.violations)
    told = [
        violations_text([each], folder, f"With {_setting(result, point)}, the game")
        for (point, each), *_ in grouped(met, lambda m: (m[1].name, m[1].is_failure)).values()
    ]
    return sections(
        PARTIAL if result.partial else "",
        heading(result.game),
        paragraph(summary(result)),
        *told,
        sweep_table(result).text(),
        _text_chart(result),
        "\n".join(map(paragraph, sweep_cautions(result))),
        f"{method_text(runs[0], _each(result))}\n{assumed_text(*(run.game for run in runs))}",
    )


def _aim_json(aim: Aim) -> Json:
    return {"figure": aim.figure.key, "target": aim.target, "extreme": aim.extreme}


def sweep_json(result: Sweep) -> Json:
    return game_json(result.game) | {
        "option": result.option,
        "options": list(result.options),
        "aim": result.aim and _aim_json(result.aim),
        "best": result.best and result.best.value,
        "best_varied": result.best and result.values_at(result.best),
        "tied_with_best": [point.value for point in result.tied],
        "values": [
            {
                "value": point.value,
                "varied": result.values_at(point),
                "distance_from_aim": estimate_json(point.miss),
                **simulation_json(point.simulation),
            }
            for point in result.points
        ],
        "partial": result.partial,
    }
