"""The rows of a CSV or TSV file."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from rulespec.diagnostics import Span, error
from rulespec.syntax.cells import Cell, Row

DELIMITERS = ",\t;|"
_LAST_LINE = "end"


def rows(text: str, path: Path, delimiter: str) -> Iterator[Row]:
    """Blank rows are left out."""
    lines = text.split("\n")
    # A quote that is never closed would swallow the rows below it, and this last line too.
    stream = io.StringIO(f"{text}\n{_LAST_LINE}")
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=delimiter != "\t")
    number = 1
    try:
        for cells in reader:
            if reader.line_num > len(lines):
                if cells != [_LAST_LINE]:
                    raise csv.Error("a quote in this row is never closed")
                return
            if any(map(str.strip, cells)):
                yield list(_placed(cells, str(path), lines, number))
            number = reader.line_num + 1
    except csv.Error as problem:
        span = Span(str(path), number, 1, 1, lines[number - 1])
        raise error("table", span, str(problem), "check this row's quotes") from None


def _placed(cells: list[str], file: str, lines: list[str], number: int) -> Iterator[Cell]:
    column = 0
    for cell in cells:
        line, text = lines[number - 1], cell.strip()
        column = max(column, line.find(text, column))
        yield Cell(text, Span(file, number, column + 1, len(text), line))
        column += len(text)
        if "\n" in cell:
            number, column = number + cell.count("\n"), len(cell.rpartition("\n")[2])
