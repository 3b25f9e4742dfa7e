"""The rows of each sheet of an .xlsx or .ods workbook, as the text of their values.

Calamine reads the values. It gives a cell with an error, or with a formula that was never worked
out, as an empty one, which would take a default. So those are looked for in the sheet's XML, along
with its size, since calamine sets memory aside for every cell up to the last.
"""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from inspect import signature
from itertools import product
from pathlib import Path, PurePosixPath
from typing import Any
from xml.etree.ElementTree import Element, ParseError, fromstring
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from rulespec import limits
from rulespec.diagnostics import Span, error
from rulespec.syntax.files import normalise
from rulespec.tables.cells import Cell, Row

_Point = tuple[int, int]
_REFERENCE = re.compile(r"([A-Z]{1,3})([0-9]+)")
_SUMMARY = re.compile(
    r"(?:SUM|SUBTOTAL|AVERAGE|MEDIAN|MAX|MIN|COUNTA?)\((?:\d+[,;])?([A-Z]+)\d*:\1\d*\)"
    r"|SUBTOTAL\(\d+,\w+\)"
)
_DAMAGE = (
    *(CalamineError, BadZipFile, ParseError, zlib.error, EOFError),
    *(LookupError, ValueError, RuntimeError, OSError),
)
# Merges are read from the XML. A newer calamine warns unless it is told; an older one cannot be.
_WITHOUT_MERGES: dict[str, Any] = (
    {"load_merged_cells": False}
    if "load_merged_cells" in signature(CalamineWorkbook.get_sheet_by_name).parameters
    else {}
)


@dataclass
class _SheetScan:
    """What calamine does not say of a sheet. Points are a row and a column, from 0."""

    span: Span
    height: int = 0
    width: int = 0
    valueless: dict[_Point, str] = field(default_factory=dict)
    merged: list[tuple[_Point, _Point]] = field(default_factory=list)
    summaries: set[_Point] = field(default_factory=set)

    def note_formula(self, point: _Point, formula: str) -> None:
        found = _SUMMARY.fullmatch(re.sub(r"^\w*:?=|[][$. ]", "", formula))
        if found and found[1] in (None, _letters(point[1])):
            self.summaries.add(point)

    def reach(self, row: int, column: int) -> None:
        self.height, self.width = max(self.height, row + 1), max(self.width, column + 1)
        if self.height * self.width > limits.SHEET_CELLS:
            reached = f"{_letters(self.width - 1)}{self.height}"
            advice = f"this one reaches {reached}, so delete what lies outside the table"
            cells = self.height * self.width
            limits.enforce(cells, limits.SHEET_CELLS, "cells in a sheet", self.span, advice)


class Workbook:
    """`sheets` says of each whether it is shown."""

    def __init__(self, data: bytes, path: Path) -> None:
        self._file = str(path)
        with self._reading():
            self._parts = _unpacked(data, Span(self._file))
            # Calamine unpacks without a limit, so it is given only what has been measured.
            with ZipFile(measured := io.BytesIO(), "w") as archive:
                for name, part in self._parts.items():
                    archive.writestr(name, part)
            # It reads every sheet of an .ods file as it opens it.
            self._surveys = dict(self._ods_surveys()) if "content.xml" in self._parts else {}
            measured.seek(0)
            self._book = CalamineWorkbook.from_filelike(measured)
        self.sheets = {
            each.name: each.visible == SheetVisibleEnum.Visible
            for each in self._book.sheets_metadata
            if each.typ == SheetTypeEnum.WorkSheet
        }

    @property
    def has_comments(self) -> bool:
        """Such notes on cells are no part of their values."""
        is_annotated = b"<office:annotation" in self._parts.get("content.xml", b"")
        return is_annotated or any("comment" in name.lower() for name in self._parts)

    def span(self, sheet: str) -> Span:
        return Span(self._file, cell=f'sheet "{sheet}"')

    def rows(self, sheet: str) -> list[Row]:
        """Blank rows are left out. A merged cell stands in every place that it covers."""
        with self._reading():
            scan = self._surveys.get(sheet) or self._xlsx_survey(sheet)
            loaded = self._book.get_sheet_by_name(sheet, **_WITHOUT_MERGES)
            values = loaded.to_python(skip_empty_area=False)
        texts = {
            (y, x): text
            for y, row in enumerate(values)
            for x, value in enumerate(row)
            if value != "" and (text := _text(value))
        } | scan.valueless
        width = max((x + 1 for _, x in texts), default=0)
        found = {y: self._row(sheet, y, width, texts, scan) for y in sorted({y for y, _ in texts})}
        for (top, left), (bottom, right) in scan.merged:
            if (top, left) in texts:
                down = range(top, min(bottom + 1, len(values)))
                for y, x in product(down, range(left, min(right + 1, width))):
                    if y in found:
                        found[y][x] = found[top][left]
        return list(found.values())

    def _row(
        self, sheet: str, y: int, width: int, texts: dict[_Point, str], scan: _SheetScan
    ) -> Row:
        cells = [texts.get((y, x), "") for x in range(width)]
        line, column, row = " | ".join(cells).replace("\n", " "), 1, []
        for x, text in enumerate(cells):
            where = f'sheet "{sheet}", row {y + 1}, column {_letters(x)}'
            span = Span(self._file, y + 1, column, len(text), line, where)
            row.append(Cell(text, span, (y, x) not in scan.valueless, (y, x) in scan.summaries))
            column += len(text) + len(" | ")
        return row

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE:
            cause = "this is no .xlsx or .ods workbook, or it is damaged or has a password"
            hint = 'open it in a spreadsheet, and save it as .xlsx, .ods or "CSV UTF-8"'
            raise error("table", Span(self._file), cause, hint) from None

    def _xml(self, ending: str) -> Element:
        names = [name for name in self._parts if name.lower().endswith(ending.lower())]
        return fromstring(self._parts[min(names, key=len)])

    def _xlsx_survey(self, sheet: str) -> _SheetScan:
        book = self._xml("workbook.xml")
        targets = {each.get("Id"): each.attrib["Target"] for each in self._xml("workbook.xml.rels")}
        links = {each.get("name"): _attribute(each, "id") for each in book.iterfind(".//{*}sheet")}
        root = self._xml(f"/{PurePosixPath(targets[links[sheet]]).name}")
        # A program that writes formulas without working them out asks for this, and stores 0.
        is_stale = any(n.get("fullCalcOnLoad") in ("1", "true") for n in book.iterfind("{*}calcPr"))
        scan, y = _SheetScan(self.span(sheet)), -1
        for row in root.iterfind("{*}sheetData/{*}row"):
            y, x = int(row.get("r", y + 2)) - 1, -1
            for cell in row.iterfind("{*}c"):
                y, x = _point(cell.attrib["r"]) if "r" in cell.attrib else (y, x + 1)
                if len(cell):
                    scan.reach(y, x)
                    value, formula = cell.findtext("{*}v"), cell.findtext("{*}f")
                    scan.note_formula((y, x), formula or "")
                    is_blank = not value and cell.get("t") not in ("str", "inlineStr")
                    if cell.get("t") == "e":
                        scan.valueless[y, x] = value or "#N/A"
                    elif formula is not None and (is_blank or (is_stale and value == "0")):
                        scan.valueless[y, x] = f"={formula}"
        for merge in root.iterfind("{*}mergeCells/{*}mergeCell"):
            first, _, last = merge.attrib["ref"].partition(":")
            scan.merged.append((_point(first), _point(last or first)))
        return scan

    def _ods_surveys(self) -> Iterator[tuple[str, _SheetScan]]:
        for table in fromstring(self._parts["content.xml"]).iterfind(".//{*}spreadsheet/{*}table"):
            name = _attribute(table, "name")
            scan, y = _SheetScan(self.span(name)), 0
            for row in table.iterfind(".//{*}table-row"):
                x, height = 0, _count(row, "rows-repeated")
                for cell in row:
                    width = _count(cell, "columns-repeated")
                    _survey_ods_cell(scan, cell, range(y, y + height), range(x, x + width))
                    x += width
                y += height
            yield name, scan


def _survey_ods_cell(scan: _SheetScan, cell: Element, rows: range, columns: range) -> None:
    kinds = [value for key, value in cell.items() if key.endswith("}value-type")]
    formula = _attribute(cell, "formula")
    if not (kinds or formula):
        return
    scan.reach(rows[-1], columns[-1])
    scan.note_formula((rows[0], columns[0]), formula)
    shown = cell.findtext("{*}p")
    if "error" in kinds or (not kinds and shown is None):
        text = shown or f"={formula.partition('=')[2]}"
        scan.valueless |= dict.fromkeys(product(rows, columns), text)
    down, across = _count(cell, "rows-spanned") - 1, _count(cell, "columns-spanned") - 1
    if down or across:
        scan.merged.append(((rows[0], columns[0]), (rows[0] + down, columns[0] + across)))


def _unpacked(data: bytes, span: Span) -> dict[str, bytes]:
    """`zipfile` stops at the size that a part declares, so a false size gains nothing."""
    with ZipFile(io.BytesIO(data)) as archive:
        endings = (".xml", ".rels", "mimetype")
        parts = [each for each in archive.infolist() if each.filename.lower().endswith(endings)]
        size, what = sum(each.file_size for each in parts), "bytes in the workbook, once unpacked"
        limits.enforce(size, limits.WORKBOOK_XML_BYTES, what, span, "keep only the table in it")
        return {each.filename: archive.open(each).read(each.file_size) for each in parts}


def _attribute(element: Element, name: str) -> str:
    """Whatever its namespace, which differs from one edition of a format to the next."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")


def _count(element: Element, what: str) -> int:
    return max(1, int(_attribute(element, f"number-{what}") or 1))


def _point(reference: str) -> _Point:
    if not (match := _REFERENCE.fullmatch(reference.upper())):
        raise ValueError(reference)
    column = sum(26**n * (ord(letter) - ord("@")) for n, letter in enumerate(match[1][::-1]))
    return int(match[2]) - 1, column - 1


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _text(value: object) -> str:
    """A spreadsheet shows 15 digits, which hides the dust of binary fractions."""
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else normalise(str(value)).strip()
