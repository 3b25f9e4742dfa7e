"""Tables and paragraphs, for the terminal, Markdown and spreadsheets."""

import csv
import io
import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reports.output import escaping

WIDTH = 100
Cell = str | int | float | None


@dataclass(frozen=True)
class Table:
    """None and NaN are empty cells. The columns numbered in `right` are aligned to the right."""

    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    right: Sequence[int] = ()

    def text(self, *, wrap_last: bool = False) -> str:
        """With `wrap_last`, the last column is folded to fit the page."""
        headers, *rows = self._cells(escaping.one_line)
        if wrap_last and rows:
            columns = list(zip(headers, *rows, strict=True))[:-1]
            room = WIDTH - sum(max(len(c[0]) + 2, *map(len, c)) + 2 for c in columns)
            rows = [[*row[:-1], textwrap.fill(row[-1], max(room, 30))] for row in rows]
        return self._laid_out("simple", headers, *rows)

    def markdown(self) -> str:
        return self._laid_out("pipe", *self._cells(escaping.markdown))

    def csv(self) -> str:
        written = io.StringIO()
        csv.writer(written, lineterminator="\n").writerows(self._cells(escaping.csv_cell))
        return written.getvalue().removesuffix("\n")

    def _cells(self, escape: Callable[[str], str]) -> list[list[str]]:
        return [[_cell(cell, escape) for cell in row] for row in (self.headers, *self.rows)]

    def _laid_out(self, style: str, headers: list[str], *rows: list[str]) -> str:
        from tabulate import tabulate

        sides = ["right" if n in self.right else "left" for n in range(len(self.headers))]
        laid_out = tabulate(
            rows, headers, tablefmt=style, disable_numparse=True, colalign=sides if rows else None
        )
        return "\n".join(line.rstrip() for line in laid_out.split("\n"))


def _cell(cell: Cell, escape: Callable[[str], str]) -> str:
    if isinstance(cell, str):
        return escape(cell)
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return f"{cell:.10g}" if math.isfinite(cell) else ""
    return "" if cell is None else str(cell)


def paragraph(text: str, *, indent: str = "", lead: str | None = None) -> str:
    """Folded to the page. `lead` stands in place of the first line's indent."""
    return textwrap.fill(
        escaping.one_line(text),
        WIDTH,
        initial_indent=indent if lead is None else lead,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def sections(*parts: str | None) -> str:
    """Those that are not empty, with a blank line between."""
    return "\n\n".join(filter(None, parts))


def listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)
