"""Sheets of text, such as a glossary, from a workbook or a delimited file."""

import re
from collections.abc import Sequence
from pathlib import Path

from rulespec.diagnostics import Diagnostic, InputError
from rulespec.rulebooks.blocks import Line
from rulespec.syntax.files import ZIP, decode, read_bytes
from rulespec.tables import delimited

SHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".ods")

Sheet = list[list[Line]]


def read_sheets(path: Path, warnings: list[Diagnostic]) -> list[Sheet]:
    """Each sheet that is shown. Rows are padded to one length."""
    data = read_bytes(path, workbook=True)
    if data.startswith(ZIP):
        from rulespec.tables.workbooks import Workbook

        book = Workbook(data, path)
        sheets = [book.rows(name) for name, is_shown in book.sheets.items() if is_shown]
    else:
        text, readings, problems = decode(data, path, None, None, warnings), [], []
        for delimiter in sorted(delimited.DELIMITERS, key=lambda each: each != "\t"):
            try:
                readings.append(list(delimited.rows(text, path, delimiter, [])))
            except InputError as problem:
                problems.append(problem)
        if problems and not any(map(_evenness, readings)):
            raise problems[0]
        sheets = [max(readings, key=_evenness)]
    tables = []
    for rows in filter(None, sheets):
        rows = [row for row in rows if not re.fullmatch(r"[-: ]*", "".join(c.text for c in row))]
        width = max(map(len, rows), default=0)
        tables.append(
            [
                [Line(row[0].span.line, row[n].text if n < len(row) else "") for n in range(width)]
                for row in rows
            ]
        )
    return tables


def _evenness(rows: Sequence[Sequence[object]]) -> int:
    """The right delimiter gives the most rows of one length."""
    lengths = [len(row) for row in rows if len(row) > 1]
    return max(map(lengths.count, set(lengths)), default=0)
