"""A query sheet as an .xlsx workbook. Every cell is a string, so none can be a formula."""

from io import BytesIO
from typing import Any

from reports.output.escaping import terminal
from reports.queries.columns import ABOUT, Column
from reports.queries.sheets import Sheet
from rulespec.rulebooks.blocks import width

_WIDTHS = dict(zip(Column, (6, 28, 24, 26, 28, 40, 70, 12, 34, 14, 12, 16), strict=True))
_BLANKS = (Column.CHOICE, Column.WORDS, Column.AUTHOR, Column.DATE)
_CELL = {"text_wrap": True, "valign": "top", "border": 1, "border_color": "#C8C8C8"}
_LINE_POINTS = 15
# Excel's limits.
_LONGEST_CELL, _TALLEST_ROW = 32_767, 409
_A4 = 9


def workbook(sheet: Sheet) -> bytes:
    from xlsxwriter import Workbook

    with Workbook(written := BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"title": " ".join(terminal(sheet.title).split())})
        _questions(book, sheet)
        about, wrapped = book.add_worksheet(ABOUT), book.add_format({"text_wrap": True})
        about.set_column(0, 0, 100)
        for row, text in enumerate((sheet.title, *sheet.about)):
            about.write_string(2 * row, 0, _text(text), wrapped)
    return written.getvalue()


def _text(text: str) -> str:
    """XlsxWriter would pass a text that looks like `<r>...</r>` on as XML."""
    shown = terminal(text)[: _LONGEST_CELL - 1]
    return shown + " " * shown.endswith("</r>")


def _style(column: Column) -> dict[str, object]:
    """In a cell that is formatted as text, an answer such as "-1" or "1/2" stays as it is typed."""
    if column not in _BLANKS:
        return {**_CELL, "font_color": "#808080"} if column is Column.REFERENCE else {**_CELL}
    kind = "yyyy-mm-dd" if column is Column.DATE else "@"
    return {**_CELL, "bg_color": "#FFF8DC", "num_format": kind}


def _height(cells: dict[Column, str]) -> int:
    """Not every program fits a row to its text."""
    lines = (
        sum(width(line) // _WIDTHS[column] + 1 for line in text.split("\n"))
        for column, text in cells.items()
    )
    return min(_LINE_POINTS * max(lines) + _LINE_POINTS // 2, _TALLEST_ROW)


def _questions(book: Any, sheet: Sheet) -> None:
    page, headings = book.add_worksheet("Questions"), sheet.headings
    title = book.add_format({**_CELL, "bold": True, "bg_color": "#16352F", "font_color": "white"})
    for x, column in enumerate(Column):
        style = book.add_format(_style(column))
        page.set_column(x, x, _WIDTHS[column])
        page.write_string(0, x, _text(headings[column]), title)
        for y, row in enumerate(sheet.rows, start=1):
            if text := row.cells.get(column):
                page.write_string(y, x, _text(text), style)
            else:
                page.write_blank(y, x, None, style)
            if column is Column.CHOICE:
                offered = {"validate": "list", "source": [*row.choices][:26], "show_error": False}
                page.data_validation(y, x, y, x, offered)
    for y, cells in enumerate([headings, *(row.cells for row in sheet.rows)]):
        page.set_row(y, _height(cells))
    page.ignore_errors({"number_stored_as_text": f"A2:A{len(sheet.rows) + 1}"})
    page.autofilter(0, 0, len(sheet.rows), len(Column) - 1)
    page.freeze_panes(1, 0)
    page.set_landscape()
    page.set_paper(_A4)
    page.fit_to_pages(1, 0)
    page.repeat_rows(0)
