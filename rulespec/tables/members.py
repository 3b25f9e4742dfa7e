"""Component tables: a CSV file or a sheet, one row a kind, read into a type's members."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rulespec.diagnostics import Diagnostic, InputError, Span, each_of, error, unknown, warning
from rulespec.syntax import files, nodes
from rulespec.syntax.tokens import as_name
from rulespec.tables import columns, delimited, links
from rulespec.tables.cells import CROSSES, TICKS, Cell, Row, cell_value, truth
from rulespec.tables.row_filter import RowFilter, is_comment

_MOST_TITLE_ROWS = 50


class Source(NamedTuple):
    """A file as a spec names it, and where what is doubtful in it goes."""

    path: Path
    span: Span
    sheet: nodes.Text | None
    encoding: nodes.Text | None
    warnings: list[Diagnostic]

    def text(self, data: bytes) -> str:
        span, stated = (self.encoding.span, self.encoding.value) if self.encoding else (None, None)
        return files.decode(data, self.path, span, stated, self.warnings)


class _Table(NamedTuple):
    above: Sequence[Row]
    header: Row
    below: Sequence[Row]


def read_members(
    source: Source, family: nodes.Family, named: Collection[str]
) -> tuple[tuple[nodes.Member, ...], list[nodes.Name]]:
    """With the columns' headings. `named` holds the names that the spec uses, in lower case."""
    data, warnings = files.read_bytes(source.path, source.span, workbook=True), source.warnings
    read = _workbook_table if data.startswith(files.ZIP) else _text_table
    above, header, below = read(data, source, family)
    found = columns.find(header, [row for row in below if not is_comment(row)], family, warnings)
    kept = RowFilter(header, found, columns.numeric(family), named, warnings)
    rows = kept.kinds(above, below)
    members = each_of(rows, lambda row: _member(row, len(header), kept.cells(row), family))
    if not members:
        raise error("table", header[0].span, "the table has no rows", "add one row for each kind")
    cells = [kept.cells(row) for row in rows]
    if "copies" in found:
        warnings += _check_copies(header[found["copies"]], cells)
    warnings += _unclear_crosses(cells, family)
    return members, [nodes.Name(header[at].span, name) for name, at in found.items()]


def _text_table(data: bytes, source: Source, family: nodes.Family) -> _Table:
    if source.sheet:
        cause = f"`{source.path.name}` is no workbook, so it has no sheets"
        raise error("table", source.sheet.span, cause, "remove `sheet`, or name the workbook")
    text = source.text(data)
    readings, problem = [], None
    for delimiter in delimited.DELIMITERS:
        guesses: list[Diagnostic] = []
        try:
            rows = list(delimited.rows(text, source.path, delimiter, guesses))
            readings.append((links.with_names(rows, family), guesses))
        except InputError as unreadable:
            problem = problem or unreadable
    if not (table := _headed((rows for rows, _ in readings), family)):
        span = Span(str(source.path), 1, 1, 1, text.partition("\n")[0])
        raise problem or error("table", span, *_no_header(family))
    source.warnings.extend(next(w for rows, w in readings if any(r is table.header for r in rows)))
    return table


def _workbook_table(data: bytes, source: Source, family: nodes.Family) -> _Table:
    from rulespec.tables.workbooks import Workbook

    if source.encoding:
        cause = f"`{source.path.name}` is a workbook, which needs no encoding"
        raise error("table", source.encoding.span, cause, "remove `encoding`")
    book = Workbook(data, source.path)
    names = [name for name, is_shown in book.sheets.items() if is_shown]
    if source.sheet:
        asked = source.sheet.value.strip().casefold()
        names = [name for name in book.sheets if files.normalise(name).strip().casefold() == asked]
        if not names:
            raise unknown("sheet", source.sheet.value, source.sheet.span, book.sheets)
    sheets = {name: rows for name in names if (rows := links.with_names(book.rows(name), family))}
    tables = {name: table for name in sheets if (table := _headed([sheets[name]], family))}
    if not tables:
        span = book.span(names[0]) if len(names) == 1 else Span(str(source.path))
        raise error("table", span, *_no_header(family))
    chosen, table = next(iter(tables.items()))
    hint = f'say which to read: `from "{source.path.name}" sheet "{chosen}"`'
    if len(tables) > 1:
        cause = f"`{source.path.name}` has several tables, in the sheets {_quoted(tables)}"
        raise error("table", source.span, cause, hint)
    others = [
        n for n, is_shown in book.sheets.items() if n != chosen and (n in sheets or not is_shown)
    ]
    if others and not source.sheet:
        cause = f"only the sheet `{chosen}` is read, and not {_quoted(others)}"
        source.warnings.append(warning("table", source.span, cause, hint))
    return table


def _no_header(family: nodes.Family) -> tuple[str, str]:
    if family.places:
        return "the table has no `from` and `to` columns", "put them in its header row"
    return "the table has no `name` column", "put `name` in its header row"


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _headed(readings: Iterable[Sequence[Row]], family: nodes.Family) -> _Table | None:
    """The header has a `name` cell. A title above it may too, but has fewer of the others."""
    wanted = columns.wanted(family)
    candidates = []
    for rows in readings:
        comments = 0
        for at, row in enumerate(rows):
            if at - comments >= _MOST_TITLE_ROWS:
                break
            comments += is_comment(row)
            meant = {columns.meaning(cell, family) for cell in row if cell.text} - {None}
            if wanted["name"] in meant:
                exact = {columns.exact(cell) for cell in row} & wanted.keys()
                is_plain = "name" in exact and not is_comment(row)
                candidates.append(((len(meant) - is_comment(row), is_plain, len(exact)), rows, at))
    if not candidates:
        return None
    if any(rank[1] for rank, _, _ in candidates):
        candidates = [each for each in candidates if not is_comment(each[1][each[2]])]
    _, rows, at = max(candidates, key=lambda candidate: candidate[0])
    return _Table(rows[:at], rows[at], rows[at + 1 :])


def _member(row: Row, width: int, cells: Mapping[str, Cell], family: nodes.Family) -> nodes.Member:
    for cell in row[width:]:
        if cell.text:
            cause = "this row has more cells than the header"
            raise error("table", cell.span, cause, "quote a cell that holds a comma")
    for cell in cells.values():
        if not cell.has_value and cell.text.startswith("="):
            cause = "this formula was saved without its value"
            raise error("table", cell.span, cause, "recalculate it in a spreadsheet, and save")
        if not cell.has_value:
            raise error("table", cell.span, f"this cell is `{cell.text}`", "mend its formula")
    if "name" not in cells:
        raise error("table", row[0].span, "this row has no name", "give it one, or remove the row")
    text, span, *_ = cells["name"]
    if not (name := as_name(text)).isidentifier():
        hint = (
            "use letters, digits and `_`, starting with a letter; a `label` column takes any text"
        )
        raise error("table", span, f"`{text}` cannot be a name", hint)

    def setting(attribute: nodes.Parameter) -> nodes.Setting:
        text, span, *_ = cells[attribute.name]
        return nodes.Setting(span, attribute.name, cell_value(text, span, attribute))

    attributes = each_of((each for each in family.attributes if each.name in cells), setting)
    counted = cells.get("copies")
    copies = cell_value(counted.text, counted.span, None) if counted else None
    assumed = cells["assumed"].text if "assumed" in cells else None
    if assumed and truth(assumed) == "false":
        assumed = None
    is_attribute = any(each.name.casefold() == "label" for each in family.attributes)
    label = cells["label"].text if "label" in cells and not is_attribute else None
    return nodes.Member(span, name, copies, attributes, assumed, label)


def _check_copies(heading: Cell, rows: Sequence[Mapping[str, Cell]]) -> Iterator[Diagnostic]:
    if not any("copies" in cells for cells in rows):
        cause = "this column is empty, so every kind has one copy"
        yield warning("table", heading.span, cause, "fill it, or remove it")
        return

    def check(at: int) -> None:
        cells, name = rows[at], rows[at]["name"]
        if "copies" not in cells:
            cause = f"`{as_name(name.text)}` has an empty `copies` cell, which could mean 0 or 1"
            hint = "write the number; if the row is a heading, start it with `# `"
            raise error("table", name.span, cause, hint)
        if at and rows[at - 1].get("copies") is cells["copies"]:
            cause = "this cell is merged down, so it could be the copies of each kind or of all"
            raise error("table", cells["copies"].span, cause, "write the number in each row")

    each_of(range(len(rows)), check)


def _unclear_crosses(
    rows: Sequence[Mapping[str, Cell]], family: nodes.Family
) -> Iterator[Diagnostic]:
    for each in family.attributes:
        marks = {c[each.name].text.casefold(): c[each.name] for c in rows if each.name in c}
        if "x" in marks and marks.keys() & TICKS:
            cause = "`x` is read as yes, though this column has ticks too"
            yield warning("table", marks["x"].span, cause, "write `yes` or `no`")
        has_blanks = any(each.name not in cells for cells in rows)
        if marks and has_blanks and all(mark[0] in CROSSES for mark in marks):
            text, span, *_ = next(iter(marks.values()))
            cause = f"`{text}` is read as no, though nothing in this column says yes"
            yield warning("table", span, cause, "write `yes` or `no`")
