"""The rows of a query sheet that has come back, whatever has been done to it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from reports.languages.translator import Translator
from reports.queries.columns import ABOUT, Column, headings
from rulespec.diagnostics import Diagnostic, InputError, Span, each_of, error, warning
from rulespec.quotes.matching import folded
from rulespec.syntax import files
from rulespec.tables import delimited
from rulespec.tables.cells import Cell, Row

_COLUMNS = {folded(text): column for column, text in headings(Translator()).items()}
_ANSWERS = {Column.CHOICE, Column.WORDS}
# What keeps a cell of a CSV file from being run as a formula.
_GUARD = re.compile(r"^'(?=\s*[=+@-])")


@dataclass(frozen=True)
class Reply:
    """`extras` are the cells of any columns that were added, each after its heading."""

    span: Span
    cells: dict[Column, str]
    extras: tuple[str, ...]

    def __getitem__(self, column: Column) -> str:
        return self.cells.get(column, "")


def read_replies(path: Path, warnings: list[Diagnostic]) -> list[Reply]:
    data = files.read_bytes(path, workbook=True)
    read = _workbook_tables if data.startswith(files.ZIP) else _text_tables
    tables = list(read(data, path, warnings))
    if not tables:
        cause = "this is no query sheet: no row has the headings `Question` and `Your choice`"
        hint = "write one with `rulespec ambiguities GAME -o queries.xlsx`, and keep its first row"
        if path.suffix.lower() in (".html", ".htm"):
            hint = "a page holds no answers; give the .csv file that its button saves"
        raise error("table", Span(str(path)), cause, hint)
    return [reply for header, rows in tables for reply in _replies(header, rows)]


def _workbook_tables(
    data: bytes, path: Path, warnings: list[Diagnostic]
) -> Iterator[tuple[Row, list[Row]]]:
    from rulespec.tables.workbooks import Workbook

    book = Workbook(data, path)
    if book.has_comments:
        cause, hint = "comments on cells are not read", "copy any answer in them to its row"
        warnings.append(warning("table", Span(str(path)), cause, hint))
    for name in book.sheets:
        if header := _header(rows := book.rows(name)):
            yield header, rows
        elif rows and name != ABOUT:
            cause, hint = "this sheet is not read", "copy any answer in it to the questions"
            warnings.append(warning("table", book.span(name), cause, hint))


def _text_tables(
    data: bytes, path: Path, warnings: list[Diagnostic]
) -> Iterator[tuple[Row, list[Row]]]:
    text = files.decode(data, path, None, None, warnings)
    for delimiter in delimited.DELIMITERS:
        with suppress(InputError):
            if header := _header(rows := list(delimited.rows(text, path, delimiter, []))):
                yield header, rows
                return


def _column(cell: Cell) -> Column | None:
    return _COLUMNS.get(folded(cell.text.partition("\n")[0]))


def _is_header(row: Row) -> bool:
    found = set(map(_column, row))
    return Column.QUESTION in found and bool(_ANSWERS & found)


def _header(rows: Sequence[Row]) -> Row | None:
    """A sort may have left it anywhere."""
    return next(filter(_is_header, rows), None)


def _replies(header: Row, rows: Sequence[Row]) -> tuple[Reply, ...]:
    found = list(map(_column, header))
    columns = {x: each for x, each in enumerate(found) if each and found.index(each) == x}

    def reply(row: Row) -> Reply:
        cells, extras = {}, []
        for x, cell in enumerate(row):
            if not cell.has_value:
                cause = f"this cell holds `{cell.text}`, and not what was typed"
                raise error("table", cell.span, cause, "type it again, after a `'`")
            if text := _GUARD.sub("", cell.text.replace("_x000D_", "")):
                title = header[x].text.partition("\n")[0] if x < len(header) else ""
                if x in columns:
                    cells[columns[x]] = text
                else:
                    extras.append(f"{title}: {text}" if title else text)
        first = row[0].span
        where = first.cell.rpartition(", column")[0]
        return Reply(Span(first.file, first.line, 1, cell=where), cells, tuple(extras))

    return each_of((row for row in rows if not _is_header(row)), reply)
