"""Component tables: a CSV or TSV file, one row a kind, read into the members of a type."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from rulespec.diagnostics import InputError, Span, clash, each_of, error, suggest
from rulespec.syntax import files, nodes
from rulespec.syntax.cells import as_name, cell_value, truth

_DELIMITERS = ",\t;|"
_MEANS_COPIES = ("count", "quantity", "qty", "amount", "張數", "數量")
_MEANS_TOTAL = ("total", "totals", "sum", "grand_total", "合計", "總計")
_LAST_LINE = "end"
_MOST_TITLE_ROWS = 50
_Row = list[tuple[str, Span]]


def read_members(path: Path, family: nodes.Family, asked_at: Span) -> tuple[nodes.Member, ...]:
    text = files.read_text(path, asked_at)
    header, rows = _header_and_rows(text, path, family)
    columns = _columns(header, family)
    members = each_of(rows, lambda row: _member(row, len(header), columns, family))
    if not members:
        raise error("table", header[0][1], "the table has no rows", "add one row for each kind")
    _refuse_footer(members)
    if any(each.copies for each in members):
        for uncounted in (each for each in members if not each.copies):
            cause = f"`{uncounted.name}` has an empty `copies` cell, which could mean 0 or 1"
            raise error("table", uncounted.span, cause, "write the number")
    return members


def _header_and_rows(text: str, path: Path, family: nodes.Family) -> tuple[_Row, list[_Row]]:
    """The header has a `name` cell. A title above it may too, but has fewer of the others."""
    wanted = set(_headings(family))
    candidates = []
    problem = None
    for delimiter in _DELIMITERS:
        try:
            rows = list(_rows(text, path, delimiter))
        except InputError as unreadable:
            problem = problem or unreadable
            continue
        for number, row in enumerate(rows[:_MOST_TITLE_ROWS]):
            headings = {as_name(cell).casefold() for cell, _ in row}
            if "name" in headings:
                candidates.append((len(headings & wanted), number, rows))
    if not candidates:
        span = Span(str(path), 1, 1, 1, text.partition("\n")[0])
        hint = "put `name` in its header row"
        raise problem or error("table", span, "the table has no `name` column", hint)
    _, number, rows = max(candidates, key=lambda candidate: candidate[0])
    header = rows[number]
    repeats = [cell for cell, _ in header]
    return header, [row for row in rows[number + 1 :] if [cell for cell, _ in row] != repeats]


def _headings(family: nodes.Family) -> dict[str, str]:
    wanted = ["name", "copies", "assumed", "label", *(each.name for each in family.attributes)]
    return {name.casefold(): name for name in wanted}


def _refuse_footer(members: tuple[nodes.Member, ...]) -> None:
    """A total or a remark under the table would otherwise become one more kind."""
    *others, last = members
    is_total = last.name.casefold() in _MEANS_TOTAL
    is_remark = not (last.copies or last.attributes) and all(
        n.copies or n.attributes for n in others
    )
    if others and (is_total or (is_remark and last.span.line > others[-1].span.line + 1)):
        cause = f"`{last.span.text}` looks like {'a total' if is_total else 'a remark'}, not a kind"
        raise error("table", last.span, cause, "remove the row; if it is a kind, move it up")


def _refuse_overflow(row: _Row, width: int) -> None:
    for cell, span in row[width:]:
        if cell:
            cause = "this row has more cells than the header"
            raise error("table", span, cause, "quote a cell that holds a comma")


def _rows(text: str, path: Path, delimiter: str) -> Iterator[_Row]:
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
            line, column, row = lines[number - 1], 0, []
            for cell in map(str.strip, cells):
                column = max(column, line.find(cell, column))
                row.append((cell, Span(str(path), number, column + 1, len(cell), line)))
                column += len(cell)
            if any(cell for cell, _ in row) and not row[0][0].startswith("# "):
                yield row
            number = reader.line_num + 1
    except csv.Error as problem:
        span = Span(str(path), number, 1, 1, lines[number - 1])
        raise error("table", span, str(problem), "check this row's quotes") from None


def _columns(header: _Row, family: nodes.Family) -> dict[str, int]:
    by_heading = _headings(family)
    columns: dict[str, int] = {}
    unused = {}
    for position, (cell, span) in enumerate(header):
        name = by_heading.get(as_name(cell).casefold())
        if name is None:
            unused[cell] = span
        elif name in columns:
            raise clash(f"the column `{name}`", span, header[columns[name]][1])
        else:
            columns[name] = position
    # A misspelt optional column would otherwise be passed over, and its values lost.
    missing = [name for name in by_heading.values() if name not in columns]
    for cell, span in unused.items():
        hint = suggest(cell, missing, otherwise="-", closeness=0.8)
        if family.keyword == "pieces" and "copies" in missing and cell.casefold() in _MEANS_COPIES:
            hint = "did you mean `copies`?"
        if hint != "-":
            raise error("table", span, f"there is no attribute `{cell}`", hint)
    for attribute in family.attributes:
        if attribute.name not in columns and attribute.default is None:
            cause = f"the table has no `{attribute.name}` column"
            raise error("table", header[0][1], cause, "add it, or give the attribute a default")
    return columns


def _member(row: _Row, width: int, columns: dict[str, int], family: nodes.Family) -> nodes.Member:
    _refuse_overflow(row, width)
    cells = {name: row[at] for name, at in columns.items() if at < len(row) and row[at][0]}
    text, span = cells.get("name", ("", row[0][1]))
    if not text:
        raise error("table", span, "this row has no name", "give it one, or remove the row")
    if not (name := as_name(text)).isidentifier():
        hint = "use letters, digits and `_`, starting with a letter"
        raise error("table", span, f"`{text}` cannot be a name", hint)
    attributes = tuple(
        nodes.Setting(cells[each.name][1], each.name, cell_value(*cells[each.name], each))
        for each in family.attributes
        if each.name in cells
    )
    copies = cell_value(*cells["copies"], None) if "copies" in cells else None
    assumed = cells["assumed"][0] if "assumed" in cells else None
    if assumed and truth(assumed) == "false":
        assumed = None
    is_attribute = any(each.name.casefold() == "label" for each in family.attributes)
    label = cells["label"][0] if "label" in cells and not is_attribute else None
    return nodes.Member(span, name, copies, attributes, assumed, label)
