"""Rows of a table that are no kind: comments, headings and totals.

A kind may look like any of them, so a row is left out only on evidence, and never in silence
unless it is a plain comment.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from rulespec.diagnostics import Diagnostic, error, warning
from rulespec.syntax.tokens import as_name
from rulespec.tables.cells import Cell, Row, truth, whole_number
from rulespec.tables.totals import IF_A_KIND, Line, totals_among


def is_comment(row: Row) -> bool:
    return row[0].text.startswith("# ")


@dataclass
class RowFilter:
    """`numeric` columns hold numbers, and `named` are the kinds that the spec itself names."""

    header: Row
    columns: Mapping[str, int]
    numeric: Sequence[str]
    named: Collection[str]
    warnings: list[Diagnostic] = field(default_factory=list)

    def cells(self, row: Row) -> dict[str, Cell]:
        """Those that are wanted and filled."""
        found = ((name, row[at]) for name, at in self.columns.items() if at < len(row))
        return {name: cell for name, cell in found if cell.text}

    def kinds(self, above: Sequence[Row], below: Sequence[Row]) -> list[Row]:
        """Of the rows above and below the header."""
        for row in above:
            has_values = any(cell is not self._lead(row) for cell in self._values(row).values())
            if has_values and not is_comment(row) and self._is_shaped_like_a_kind(row):
                cause = "this row is above the header, and is left out"
                self._warn(row, cause, "if it is a kind, move it below the header")
        rows = [row for row in below if not self._is_aside(row)]
        totals = totals_among([self._line(row) for row in rows], self.warnings)
        rows = [row for at, row in enumerate(rows) if at not in totals]
        self._check_bare_names(rows)
        return rows

    def _warn(self, row: Row, cause: str, hint: str) -> None:
        self.warnings.append(warning("table", self._lead(row).span, cause, hint))

    def _lead(self, row: Row) -> Cell:
        return self.cells(row).get("name") or next(cell for cell in row if cell.text)

    def _values(self, row: Row) -> dict[str, Cell]:
        texts = ("name", "label", "assumed")
        return {n: c for n, c in self.cells(row).items() if n not in texts or n in self.numeric}

    def _line(self, row: Row) -> Line:
        lead, name = self._lead(row), self.cells(row).get("name")
        is_number = whole_number(lead.text) is not None
        values = {n: c for n, c in self._values(row).items() if c is not lead or is_number}
        could_be_a_kind = bool(name) and as_name(lead.text).isidentifier()
        return Line(lead, values, could_be_a_kind, self._is_named(row))

    def _is_named(self, row: Row) -> bool:
        return as_name(self._lead(row).text).casefold() in self.named

    def _is_shaped_like_a_kind(self, row: Row) -> bool:
        cells = self.cells(row)
        counts = [name for name in self.numeric if name in cells]
        return (
            "name" in cells
            and as_name(cells["name"].text).isidentifier()
            and not any(cell.text for cell in row[len(self.header) :])
            and all(re.search(r"\d|players", cells[name].text) for name in counts)
            and (bool(counts) or self._is_no_prose(row))
        )

    def _is_no_prose(self, row: Row) -> bool:
        """With no number to go by: a spreadsheet fills each row, with no space after a comma."""
        span = row[-1].span
        is_spaced = not span.cell and ", " in span.line_text.replace(row[0].text, "")
        return "copies" not in self.columns and len(row) >= len(self.header) and not is_spaced

    def _is_aside(self, row: Row) -> bool:
        cells = self.cells(row)
        name = cells.get("name")
        if self._repeats_header(row):
            return True
        if is_comment(row) or (name and name.text.startswith("# ")):
            return self._is_really_a_comment(row)
        if not name and all(truth(cell.text) == "false" for cell in cells.values()):
            # Tick boxes and formulas are often filled down past the last kind.
            if any(cell.text and truth(cell.text) != "false" for cell in row):
                self._warn(row, "this row has no name, and is left out", "name it, or remove it")
            return True
        if name and len(cells) > 1 and all(cell is name for cell in cells.values()):
            cause = f"`{name.text}` is merged across the table, and is left out as a heading"
            self._warn(row, cause, "start it with `# ` to make it a comment")
            return True
        return False

    def _repeats_header(self, row: Row) -> bool:
        at = self.columns["name"]
        if at < len(row) and row[at] is self.header[at]:
            return True
        texts, headings = ([cell.text for cell in each if cell.text] for each in (row, self.header))
        is_recased = [*map(str.casefold, texts)] == [*map(str.casefold, headings)]
        return texts == headings or (is_recased and len(texts) > 1)

    def _is_really_a_comment(self, row: Row) -> bool:
        """A first column of free text may start with `#`, as in `# of these was doubled`."""
        cells = self.cells(row)
        is_free = all(cell is not row[0] for cell in self._values(row).values())
        if is_free and self._is_shaped_like_a_kind(row):
            cause = f"`{cells['name'].text}` is read as a kind, though its row starts with `#`"
            self._warn(row, cause, "to leave it out, put `# ` before its name")
            return False
        has_name = "name" in cells and not cells["name"].text.startswith("# ")
        if has_name or any(whole_number(cell.text) is not None for cell in cells.values()):
            cause = "this row is left out as a comment, because of its `#`"
            self._warn(row, cause, "if it is a kind, remove the `#`; if not, remove the row")
        return True

    def _check_bare_names(self, rows: Sequence[Row]) -> None:
        """A heading or a remark among the rows would otherwise become one more kind."""
        values = [self._values(row) for row in rows]
        bare = [row for row, own in zip(rows, values, strict=True) if not own]
        others = [set(own) for own in values if own]
        if not bare or not others:
            return
        last = self._lead(rows[-1])
        is_apart = len(bare) == 1 and last.span.line > rows[-2][-1].span.line + 1
        is_prose = bare[-1] is rows[-1] and not as_name(last.text).isidentifier()
        if bare[-1] is rows[-1] and (is_apart or is_prose) and not self._is_named(rows[-1]):
            cause = f"`{last.text}` looks like a remark, not a kind"
            raise error("table", last.span, cause, f"start it with `# `; {IF_A_KIND}")
        if len(others) > 1 and set.intersection(*others):
            alone = (row for row in bare if sum(bool(cell.text) for cell in row) == 1)
            for row in (row for row in alone if not self._is_named(row)):
                cause = f"`{self._lead(row).text}` is read as a kind, though it has only a name"
                self._warn(row, cause, "if it is a heading, start it with `# `; or fill a cell")
