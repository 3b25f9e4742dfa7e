"""Component tables: a CSV or TSV file, one row a kind, read into the members of a type."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from rulespec.diagnostics import InputError, Span, clash, error, suggest
from rulespec.syntax import files, nodes
from rulespec.syntax.expressions import parse_fragment

_DELIMITERS = ",\t;"
_Row = list[tuple[str, Span]]


def read_members(path: Path, family: nodes.Family, asked_at: Span) -> tuple[nodes.Member, ...]:
    text = files.read_text(path, asked_at)
    header, rows = _header_and_rows(text, path)
    columns = _columns(header, family)
    members = tuple(_member(row, columns, family) for row in rows)
    if not members:
        raise error("table", header[0][1], "the table has no rows", "add one row for each kind")
    return members


def _as_name(text: str) -> str:
    return "_".join(text.replace("-", " ").split())


def _header_and_rows(text: str, path: Path) -> tuple[_Row, list[_Row]]:
    """The header is the first row with a `name` cell, under whichever delimiter gives one."""
    for delimiter in _DELIMITERS:
        rows = list(_rows(text, path, delimiter))
        for number, row in enumerate(rows):
            if any(cell.casefold() == "name" for cell, _ in row):
                for later in rows[number + 1 :]:
                    _refuse_overflow(later, len(row))
                return row, rows[number + 1 :]
    span = Span(str(path), 1, 1, 1, text.partition("\n")[0])
    raise error("table", span, "the table has no `name` column", "put `name` in its header row")


def _refuse_overflow(row: _Row, width: int) -> None:
    for cell, span in row[width:]:
        if cell:
            cause = "this row has more cells than the header"
            raise error("table", span, cause, "quote a cell that holds a comma")


def _rows(text: str, path: Path, delimiter: str) -> Iterator[_Row]:
    lines = text.split("\n")
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != "\t")
    number = 1
    try:
        for cells in reader:
            line, column, row = lines[number - 1], 0, []
            for cell in map(str.strip, cells):
                column = max(column, line.find(cell, column))
                row.append((cell, Span(str(path), number, column + 1, len(cell), line)))
                column += len(cell)
            if any(cell for cell, _ in row):
                yield row
            number = reader.line_num + 1
    except csv.Error as problem:
        span = Span(str(path), number, 1, 1, lines[number - 1])
        raise error("table", span, str(problem), "check this row's quotes") from None


def _columns(header: _Row, family: nodes.Family) -> dict[str, int]:
    wanted = ["name", "copies", "assumed", *(attribute.name for attribute in family.attributes)]
    by_heading = {name.casefold(): name for name in wanted}
    columns: dict[str, int] = {}
    unused = {}
    for position, (cell, span) in enumerate(header):
        name = by_heading.get(_as_name(cell).casefold())
        if name is None:
            unused[cell] = span
        elif name in columns:
            raise clash(f"the column `{name}`", span, header[columns[name]][1])
        else:
            columns[name] = position
    # A misspelt optional column would otherwise be passed over, and its values lost.
    for cell, span in unused.items():
        missing = [name for name in wanted if name not in columns]
        if (hint := suggest(cell, missing, otherwise="-", closeness=0.8)) != "-":
            raise error("table", span, f"there is no attribute `{cell}`", hint)
    for attribute in family.attributes:
        if attribute.name not in columns and attribute.default is None:
            cause = f"the table has no `{attribute.name}` column"
            raise error("table", header[0][1], cause, "add it, or give the attribute a default")
    return columns


def _member(row: _Row, columns: dict[str, int], family: nodes.Family) -> nodes.Member:
    cells = {name: row[at] for name, at in columns.items() if at < len(row) and row[at][0]}
    text, span = cells.get("name", ("", row[0][1]))
    if not (name := _as_name(text)).isidentifier():
        cause = f"`{text}` cannot be a name" if text else "this row has no name"
        raise error("table", span, cause, "use letters, digits and `_`, starting with a letter")
    attributes = tuple(
        nodes.Setting(cells[each.name][1], each.name, cell_value(*cells[each.name], each))
        for each in family.attributes
        if each.name in cells
    )
    copies = cell_value(*cells["copies"], None) if "copies" in cells else None
    assumed = cells["assumed"][0] if "assumed" in cells else None
    if assumed and assumed.casefold() in ("no", "false"):
        assumed = None
    return nodes.Member(span, name, copies, attributes, assumed)


def cell_value(text: str, span: Span, attribute: nodes.Parameter | None) -> nodes.Expr:
    if attribute and attribute.type == nodes.Name(span, "bool"):
        truth = {"yes": "true", "no": "false", "1": "true", "0": "false"}
        return nodes.Name(span, truth.get(text.casefold(), text.casefold()))
    if span.text != text:
        raise error("table", span, "this cell is not a plain value", "write a number or a name")
    try:
        return parse_fragment(span)
    except InputError:
        if _as_name(text).isidentifier():
            return nodes.Name(span, _as_name(text))
        raise
