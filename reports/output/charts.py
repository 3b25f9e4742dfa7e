"""Charts of estimates with their intervals, and histograms. The caller supplies every word."""

import io
import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any

from wcwidth import wcswidth

from reports.output.escaping import one_line
from rulespec.diagnostics import Span, error
from variants.statistics.estimates import ZERO, Estimate

FORMATS = ("svg", "png", "pdf")
# Okabe and Ito's colours, which the colour-blind can tell apart; the markers differ too.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_MARKERS = "osD^vP"
_STYLE: dict[Any, Any] = {
    # Text stays text, so that the viewer's fonts draw any script, and `$` is only a sign.
    "svg.fonttype": "none",
    "text.parse_math": False,
    "svg.hashsalt": "rulespec",
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_UNDATED = {
    "svg": {"Date": None, "Creator": None, "Type": None, "Format": None},
    "pdf": {"CreationDate": None},
}
_MOST_TICKS = 20
_TEXT_COLUMNS = 56


@dataclass(frozen=True)
class Chart:
    """Drawn when it is asked for, and the same bytes each time."""

    draw: Callable[[Any], None]
    height: float

    def image(self, form: str) -> bytes:
        import matplotlib
        from matplotlib.figure import Figure

        written = io.BytesIO()
        with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            figure = Figure(figsize=(7.5, self.height), layout="constrained")
            self.draw(figure)
            figure.savefig(written, format=form, dpi=150, metadata=_UNDATED.get(form))
        return written.getvalue()


def format_of(path: Path) -> str:
    if (form := path.suffix.lower().removeprefix(".")) not in FORMATS:
        hint = f"did you mean `{path.stem}.svg`? A chart is {', '.join(FORMATS)}"
        raise error("flag", Span(f"-o {path}"), "this is not the name of a chart", hint)
    return form


@dataclass(frozen=True)
class Panel:
    """Named `series` of estimates. With `share` they are percentages; `mark` is a dashed line."""

    axis: str
    series: Mapping[str, Sequence[Estimate]]
    share: bool = False
    mark: float | None = None


def _plot(axes: Any, panel: Panel, *, sideways: bool, joined: bool) -> None:
    scale = 100 if panel.share else 1
    for number, (name, estimates) in enumerate(panel.series.items()):
        # Set a little apart, or else one series' intervals would hide another's.
        shift = (
            (number - (len(panel.series) - 1) / 2) * (0.5 if sideways else 0.2) / len(panel.series)
        )
        places = [at + shift for at in range(len(estimates))]
        values = [each.value * scale for each in estimates]
        known = [each if math.isfinite(each.width) else ZERO for each in estimates]
        errors = [[abs(each[end] - each.value) * scale for each in known] for end in (1, 2)]
        axes.errorbar(
            *((values, places) if sideways else (places, values)),
            **{"xerr" if sideways else "yerr": errors},
            label=one_line(name),
            color=_COLOURS[number % len(_COLOURS)],
            marker=_MARKERS[number % len(_MARKERS)],
            markersize=4,
            linestyle="-" if joined else "none",
            linewidth=1.2,
            capsize=2,
        )
    if panel.mark is not None:
        line = axes.axvline if sideways else axes.axhline
        line(panel.mark * scale, color="#777777", linestyle="--", linewidth=0.8)
    (axes.set_xlabel if sideways else axes.set_ylabel)(one_line(panel.axis) + " (%)" * panel.share)
    axes.grid(axis="x" if sideways else "y", color="#e5e5e5")
    if len(panel.series) > 1:
        columns = min(len(panel.series), 3)
        axes.legend(frameon=False, ncols=columns, loc="lower left", bbox_to_anchor=(0, 1))


def interval_chart(rows: Sequence[str], panel: Panel) -> Chart:
    """A row for each name, from the top down."""

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        _plot(axes, panel, sideways=True, joined=False)
        axes.set_yticks(range(len(rows)), list(map(one_line, rows)))
        axes.set_ylim(len(rows) - 0.5, -0.5)

    return Chart(draw, 1.1 + len(rows) * (0.2 + 0.08 * len(panel.series)))


def line_chart(axis: str, values: Sequence[str], panels: Sequence[Panel], title: str = "") -> Chart:
    """Panels, one under another, over the same evenly spaced `values`."""

    def draw(figure: Any) -> None:
        column = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
        for axes, panel in zip(column, panels, strict=True):
            _plot(axes, panel, sideways=False, joined=True)
        ticks = range(0, len(values), math.ceil(len(values) / _MOST_TICKS))
        column[-1].set_xticks(ticks, [one_line(values[at]) for at in ticks])
        column[-1].set_xlabel(one_line(axis))
        if title:
            figure.suptitle(one_line(title), fontsize="medium", wrap=False)

    return Chart(draw, 0.9 + 2.3 * len(panels))


def histograms(
    panels: Mapping[str, tuple[Sequence[range], Mapping[str, Sequence[float]]]],
    axis: str,
    title: str,
) -> Chart:
    """One under another. Each has its bins, and named series with a share for each bin."""

    def draw(figure: Any) -> None:
        column = figure.subplots(len(panels), squeeze=False)[:, 0]
        for axes, (name, (bins, series)) in zip(column, panels.items(), strict=True):
            edges = [each.start - 0.5 for each in bins] + [bins[-1].stop - 0.5]
            for (label, shares), colour in zip(series.items(), cycle(_COLOURS)):
                heights, is_alone = [100 * each for each in shares], len(series) == 1
                axes.stairs(heights, edges, label=one_line(label), color=colour, fill=is_alone)
            axes.set(xlabel=one_line(name), ylabel=f"{axis} (%)")
            axes.locator_params(axis="x", integer=True, min_n_ticks=1)
            if len(series) > 1:
                axes.legend(frameon=False)
        figure.suptitle(one_line(title), fontsize="medium", wrap=False)

    return Chart(draw, 0.6 + 1.9 * len(panels))


def text_histogram(bins: Sequence[range], shares: Sequence[float]) -> str:
    """For a terminal. A share that is not zero has at least one mark."""
    names = [f"{e.start:,}" + f" to {e.stop - 1:,}" * (e.stop - e.start > 1) for e in bins]
    room, scale = max(map(len, names)), _TEXT_COLUMNS / max(shares)
    return "\n".join(
        f"{name:>{room}} {share:6.1%} |{'#' * math.ceil(share * scale)}"
        for name, share in zip(names, shares, strict=True)
    )


def text_chart(
    rows: Sequence[tuple[str, Estimate]], mark: float, ends: Callable[[float], str]
) -> str:
    """For a terminal: `o` is a value, dashes are its interval, and `:` is the `mark`."""
    known = [(one_line(name), each) for name, each in rows if math.isfinite(each.width)]
    if not known:
        return ""
    low = min(mark, *(each.low for _, each in known))
    high = max(mark, *(each.high for _, each in known))
    room = max(wcswidth(name) for name, _ in known)

    def column(value: float) -> int:
        return round((value - low) / (high - low or 1) * (_TEXT_COLUMNS - 1))

    lines = []
    for name, each in known:
        cells = [
            "-" if column(each.low) <= at <= column(each.high) else " "
            for at in range(_TEXT_COLUMNS)
        ]
        cells[column(mark)], cells[column(each.value)] = ":", "o"
        lines.append(f"{' ' * (room - wcswidth(name))}{name} |{''.join(cells)}".rstrip())
    scale = ends(low) + ends(high).rjust(_TEXT_COLUMNS - len(ends(low)))
    return "\n".join([*lines, f"{' ' * room} +{'-' * _TEXT_COLUMNS}", f"{' ' * room}  {scale}"])
