"""The rows of a CSV or TSV file."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from rulespec.diagnostics import Diagnostic, Span, error, warning
from rulespec.tables.cells import Cell, Row

DELIMITERS = ",\t;|\uff0c\uff1b"
_LAST_LINE = "end"


def rows(text: str, path: Path, delimiter: str, warnings: list[Diagnostic]) -> Iterator[Row]:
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
                row = list(_placed(cells, str(path), lines, number))
                warnings += _swallowed(row, cells, lines[number - 1 : reader.line_num], delimiter)
                yield row
            number = reader.line_num + 1
    except csv.Error as problem:
        span = Span(str(path), number, 1, 1, lines[number - 1])
        raise error("table", span, str(problem), "check this row's quotes") from None


def _swallowed(
    row: Row, cells: list[str], lines: list[str], delimiter: str
) -> Iterator[Diagnostic]:
    """A stray quote, such as a ditto mark, makes one cell of everything up to the next."""
    least = max(len(cells) - 1, 2)
    if sum(_is_like_a_row(line.split(delimiter), least) for line in lines) < 2:
        return
    for cell, text in zip(row, cells, strict=True):
        if "\n" in text and text.count(delimiter) >= len(cells) - 1:
            span = Span(cell.span.file, row[0].span.line, lines[0].find('"') + 1, 1, lines[0])
            last = span.line + len(lines) - 1
            cause = f"a quote makes one cell of what look like rows, down to line {last}"
            yield warning("table", span, cause, "if they are rows, remove the quote")


def _is_like_a_row(parts: list[str], least: int) -> bool:
    """Prose has a space after each comma, and seldom a bare number between two."""
    is_prose = any(part.startswith(" ") for part in parts)
    return len(parts) >= least and (not is_prose or any(part.strip().isdigit() for part in parts))


def _placed(cells: list[str], file: str, lines: list[str], number: int) -> Iterator[Cell]:
    column = 0
    for cell in cells:
        line, text = lines[number - 1], cell.strip()
        column = max(column, line.find(text, column))
        yield Cell(text, Span(file, number, column + 1, len(text), line))
        column += len(text)
        if "\n" in cell:
            number, column = number + cell.count("\n"), len(cell.rpartition("\n")[2])
