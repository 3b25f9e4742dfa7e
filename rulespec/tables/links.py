"""A table of links needs no `name` column, since a link can be named after its ends."""

from collections.abc import Sequence

from rulespec.syntax import nodes
from rulespec.syntax.tokens import as_name
from rulespec.tables import columns
from rulespec.tables.cells import Cell, Row
from rulespec.tables.row_filter import is_comment


def with_names(rows: Sequence[Row], family: nodes.Family) -> Sequence[Row]:
    """With that column added, if the header has `from` and `to` and lacks it."""
    for at, header in enumerate(rows if family.places else ()):
        headings = [columns.exact(cell) for cell in header]
        if is_comment(header) or not {*nodes.ENDS} <= {*headings}:
            continue
        if any(columns.meaning(cell, family) == "name" for cell in header if cell.text):
            break
        namer, width = nodes.LinkNamer(), len(header)
        named = [*rows[:at], [*header, Cell("name", header[0].span)]]
        for row in filter(None, rows[at + 1 :]):
            padded = row + [Cell("", row[-1].span)] * (width - len(row))
            one, other = (padded[headings.index(end)] for end in nodes.ENDS)
            name = ""
            if one.text and other.text and not is_comment(row):
                name = namer(as_name(one.text).lower(), as_name(other.text).lower())
            elif not is_comment(row):
                name = one.text or other.text
            named.append([*padded[:width], Cell(name, one.span), *padded[width:]])
        return named
    return rows
