"""What `sweep` shows."""

from reports.charts import Chart, Panel, line_chart, text_chart
from reports.documents import Json, ReplayFolder, game_json
from reports.figures import estimate_json, label, number, value_text
from reports.listings import assumed_text, heading
from reports.simulations import PARTIAL, agents_text, left_out_text, method_text, simulation_json
from reports.tables import Cell, Table, listed, paragraph, sections
from reports.violations import violations_text
from variants import Estimate, Sweep
from variants.statistics import UNKNOWN
from variants.totals import Figure

_MOVES = Figure("moves")


def _figures(result: Sweep) -> list[Figure]:
    return list(result.points[0].simulation.estimates)


def _series(result: Sweep, figure: Figure) -> list[Estimate]:
    return [point.simulation.estimates.get(figure, UNKNOWN) for point in result.points]


def sweep_table(result: Sweep) -> Table:
    figures = [each for each in _figures(result) if each.kind == "win_rate"] + [_MOVES]
    figures += [result.aim.figure] if result.aim and result.aim.figure not in figures else []
    rows = [
        (
            point.value,
            *(
                value_text(
                    point.simulation.estimates[f], share=f.is_share, beside=_series(result, f)
                )
                for f in figures
            ),
            number(point.simulation.seat_gap, share=True),
            "best" if point is result.best else "broken" if point.simulation.exit_code else "",
        )
        for point in result.points
    ]
    headers = (result.option, *(label(result.game, f) for f in figures), "Gap between seats", "")
    return Table(headers, rows, right=range(len(figures) + 1))


def sweep_csv(result: Sweep) -> Table:
    figures = _figures(result)
    ends = [f"{figure.key}{end}" for figure in figures for end in ("", "_low", "_high")]
    rows: list[tuple[Cell, ...]] = [
        (value, run.games, run.finished, *(n for f in figures for n in run.estimates[f]))
        for value, run, _ in result.points
    ]
    return Table((result.option, "games", "finished", *ends), rows)


def sweep_chart(result: Sweep) -> Chart:
    game, aim = result.game, result.aim
    wins = {f.name: _series(result, f) for f in _figures(result) if f.kind == "win_rate"}
    panels = [Panel("Wins", wins, share=True, mark=1 / game.players)]
    for figure in dict.fromkeys([_MOVES, aim.figure if aim else _MOVES]):
        mark = aim.target if aim and aim.figure == figure else None
        series = {figure.key: _series(result, figure)}
        panels.append(Panel(label(game, figure), series, figure.is_share, mark))
    first = result.points[0].simulation
    method = f"{first.games:,} games a value, {agents_text(first.agents)}, seed {first.seed}"
    values = [point.value for point in result.points]
    return line_chart(result.option, values, panels, f"{heading(game)}: {method}")


def summary(result: Sweep) -> str:
    best, aim = result.best, result.aim
    if best is None:
        alone = result.game.players == 1 and not aim
        return (
            "Say what is best with --aim, such as --aim moves=60."
            if alone
            else "No value gave sound, finished games."
        )
    if aim:
        share = aim.figure.is_share
        reached = value_text(best.simulation.estimates[aim.figure], share=share)
        target = f"{aim.target:.1%}" if share else f"{aim.target:g}"
        opening = f"comes nearest the aim of {target} ({label(result.game, aim.figure)}: {reached})"
    else:
        opening = f"is the fairest, with {100 * best.miss.value:.1f} points between the seats"
    rivals = [point.value for point in result.rivals]
    doubt = f" These games cannot tell it from {result.option}={listed(rivals)}." if rivals else ""
    return f"{result.option}={best.value} {opening}.{doubt}"


def _text_chart(result: Sweep) -> str:
    seats = [each for each in _figures(result) if each.kind == "win_rate"]

    def spread(figure: Figure) -> float:
        values = [each.value for each in _series(result, figure) if each.width >= 0]
        return round(max(values, default=0) - min(values, default=0), 9)

    figure, mark = result.aim or (max(seats, key=spread), 1 / len(seats))
    values = (point.value for point in result.points)
    ends = "{:.1%}".format if figure.is_share else "{:.4g}".format
    drawn = text_chart(list(zip(values, _series(result, figure), strict=True)), mark, ends)
    caption = f"{label(result.game, figure)}, by {result.option}; the dotted line is {ends(mark)}"
    return f"{caption}\n{drawn}" if drawn and (result.aim or len(seats) > 1) else ""


def sweep_text(result: Sweep, folder: ReplayFolder | None = None) -> str:
    runs = [point.simulation for point in result.points]
    told: dict[tuple[str, bool], str] = {}
    for value, run, _ in result.points:
        for each in run.violations:
            if (key := (each.name, each.is_failure)) not in told:
                told[key] = violations_text(
                    [each], folder, f"With {result.option}={value}, the game"
                )
    left_out = (left_out_text(run, f" for {value}") for value, run, _ in result.points)
    return sections(
        PARTIAL if result.partial else "",
        heading(result.game),
        paragraph(summary(result)),
        *told.values(),
        sweep_table(result).text(),
        _text_chart(result),
        "\n".join(filter(None, left_out)),
        f"{method_text(runs[0], ' a value')}\n{assumed_text(*(run.game for run in runs))}",
    )


def sweep_json(result: Sweep) -> Json:
    return game_json(result.game) | {
        "option": result.option,
        "aim": result.aim and {"figure": result.aim.figure.key, "target": result.aim.target},
        "best": result.best and result.best.value,
        "tied_with_best": [point.value for point in result.rivals],
        "values": [
            {"value": value, "distance_from_aim": estimate_json(miss), **simulation_json(run)}
            for value, run, miss in result.points
        ],
        "partial": result.partial,
    }
