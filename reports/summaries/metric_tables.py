"""A metric with indices, as one compact table."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from reports.output.tables import WIDTH, Table, sections
from rulespec import ir
from variants.grouping import grouped
from variants.statistics.totals import Figure


def indexed_metrics(*games: ir.Game) -> list[list[ir.Metric]]:
    """The entries of each. Those that the games have in common stand once."""
    entries = {each.name: each for game in games for each in game.metrics if each.at}
    return [*grouped(entries.values(), lambda e: (e.declared.name, len(e.at))).values()]


def figure_of(entry: ir.Metric) -> Figure:
    return Figure("metrics", entry.name)


def title(entry: ir.Metric) -> str:
    return entry.text or entry.declared.name


def index_labels(entry: ir.Metric) -> list[str]:
    pairs = zip(entry.declared.indices, entry.at, strict=True)
    return [index.family.label(value) for index, value in pairs]


def metric_table(entries: Sequence[ir.Metric], cell: Callable[[Figure], str]) -> str:
    """The index with the fewest values runs across. What is wider than the page goes on below."""
    places = {tuple(index_labels(each)): cell(figure_of(each)) for each in entries}
    axes = [[*dict.fromkeys(labels)] for labels in zip(*places, strict=True)]
    across = min(range(len(axes)), key=lambda axis: len(axes[axis]))
    rows: dict[str, dict[str, str]] = {}
    for labels, text in places.items():
        rest = ", ".join(labels[:across] + labels[across + 1 :])
        rows.setdefault(rest, {})[labels[across]] = text
    corner = title(entries[0])
    room = WIDTH - max(len(corner) + 2, *map(len, rows))
    widths = {
        column: 2 + max(len(column) + 2, *(len(row.get(column, "")) for row in rows.values()))
        for column in axes[across]
    }
    tables = (
        Table(
            (corner, *columns),
            [(name, *map(row.get, columns)) for name, row in rows.items()],
            right=range(1, len(columns) + 1),
        )
        for columns in _fitting(widths.items(), room)
    )
    return sections(*(each.text() for each in tables))


def _fitting(widths: Iterable[tuple[str, int]], room: int) -> Iterator[list[str]]:
    columns, used = list[str](), 0
    for column, width in widths:
        if columns and used + width > room:
            yield columns
            columns, used = [], 0
        columns.append(column)
        used += width
    yield columns
