"""Files that pair texts with their translations: PO, XLIFF and sheets."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from rulespec.diagnostics import Diagnostic, Span, error
from rulespec.rulebooks.blocks import Line, block
from rulespec.rulebooks.reading import Rulebook, rulebook_of
from rulespec.rulebooks.sentences import language_of
from rulespec.rulebooks.sheets import SHEETS, Sheet, read_sheets
from rulespec.syntax.files import read_bytes

_CATALOGUES = (".po", ".pot")
_XLIFF = (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff")
_SOURCE = re.compile(r"(?i)(source|original|term|msgid|原文|術語|术语)( text| term)?")
_TARGET = re.compile(r"(?i)(target|translation|msgstr|譯文|译文|翻譯|翻译|譯名|译名)( text| term)?")
_LANGUAGE = re.compile(
    r"(?i)(en|zh|fr|de)([-_]\w+)*|(traditional |simplified )?chinese( \(\w+\))?|english|french"
    r"|german|français|deutsch|[繁正简簡]?[體体]?中文?|[英法德][文語语]"
)
_ASIDE = re.compile(r"(?i)id|key|notes?|comments?|context|remarks?|status|備註|备注|說明|说明")
_PLACEHOLDER = re.compile(r"\{\w*\}|%(\(\w+\)|\d\$)?[sd]|</?\w[^<>]*>")


class Entry(NamedTuple):
    source: Line
    target: Line


def is_bilingual(path: Path) -> bool:
    return path.suffix.lower() in (*_CATALOGUES, *_XLIFF, *SHEETS)


def read_bilingual(path: Path) -> tuple[Rulebook, Rulebook]:
    """The sentences of one entry have the same `block` in each."""
    warnings: list[Diagnostic] = []
    entries = _entries(path, warnings) or [
        entry for table in _tables(path, warnings) for entry in _longest_columns(table)
    ]
    if not any(entry.target.text.strip() for entry in entries):
        cause = "this file has no text with a translation beside it"
        hint = "a sheet needs a column for each language, and a catalogue needs filling in"
        raise error("rulebook", Span(str(path)), cause, hint)
    first, second = (
        rulebook_of([block("text", [_plain(line)]) for line in side], str(path), None, warnings)
        for side in zip(*entries, strict=True)
    )
    return first, second


def read_glossary(
    path: Path, original: Rulebook, translation: Rulebook, warnings: list[Diagnostic]
) -> list[tuple[str, str]]:
    """Either way round. Of a table, it takes the two columns that the texts use most."""
    entries = _entries(path, warnings)
    tables = [[list(entry) for entry in entries]] if entries else _tables(path, warnings)
    texts = ["\n".join(s.text for s in book.sentences).lower() for book in (original, translation)]
    terms = []
    for table in tables:
        rows = [[cell.text for cell in row] for row in table if not _is_header(row)]
        columns = list(zip(*rows, strict=True))
        uses = [[_uses(column, text) for column in columns] for text in texts]
        pairs = permutations(range(len(columns)), 2)
        if best := max(pairs, key=lambda p: uses[0][p[0]] + uses[1][p[1]], default=None):
            terms += [(row[best[0]], row[best[1]]) for row in rows]
    if not (terms := [pair for pair in terms if all(pair)]):
        hint = "give each term a row, with its translation in the next column"
        raise error("table", Span(str(path)), "this glossary has no terms", hint)
    return terms


def _uses(terms: Sequence[str], text: str) -> int:
    return sum(term.lower() in text for term in terms if not re.fullmatch(r"[\da-zA-Z]?\d*", term))


def _plain(line: Line) -> Line:
    return replace(line, text=_PLACEHOLDER.sub("…", line.text))


def _entries(path: Path, warnings: list[Diagnostic]) -> list[Entry]:
    if path.suffix.lower() in _XLIFF:
        return _Xliff(path).entries
    if path.suffix.lower() not in _CATALOGUES:
        return []
    from reports.languages.po_files import read_po

    entries = []
    for each in read_po(path, warnings):
        if not each.obsolete:
            number = each.linenum or 1
            target = (
                each.msgstr_plural[max(each.msgstr_plural)] if each.msgid_plural else each.msgstr
            )
            entries.append(
                Entry(Line(number, each.msgid_plural or each.msgid), Line(number, target))
            )
    return entries


class _Xliff:
    """Versions 1.2 and 2. Expat is used directly, since a tree would not keep the lines."""

    _UNITS = ("trans-unit", "segment")
    _NOT_TEXT = frozenset(["alt-trans", "match", "bpt", "ept", "ph", "it"])

    def __init__(self, path: Path) -> None:
        self.entries: list[Entry] = []
        self._open: list[str] = []
        self._lines: dict[str, Line] = {}
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        try:
            parser.Parse(read_bytes(path), True)
        except (expat.ExpatError, ValueError, LookupError):
            span = Span(str(path), parser.ErrorLineNumber, parser.ErrorColumnNumber + 1)
            cause = "this is not well-formed XLIFF"
            raise error("rulebook", span, cause, "export it again, in UTF-8") from None

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._open.append(name := name.rpartition(":")[2])
        if name in self._UNITS:
            self._lines = {}
        elif name in ("source", "target") and self._NOT_TEXT.isdisjoint(self._open):
            self._lines[name] = Line(self._parser.CurrentLineNumber, "")

    def _text(self, text: str) -> None:
        for name, line in self._lines.items():
            if name in self._open and self._NOT_TEXT.isdisjoint(self._open):
                self._lines[name] = replace(line, text=line.text + text)

    def _end(self, name: str) -> None:
        if self._open.pop() in self._UNITS and (source := self._lines.get("source")):
            self.entries.append(Entry(source, self._lines.get("target", Line(source.number, ""))))


def _tables(path: Path, warnings: list[Diagnostic]) -> list[Sheet]:
    return [] if path.suffix.lower() in (*_CATALOGUES, *_XLIFF) else read_sheets(path, warnings)


def _is_header(row: Sequence[Line]) -> bool:
    names = (_SOURCE, _TARGET, _LANGUAGE)
    return sum(any(name.fullmatch(cell.text) for name in names) for cell in row) > 1


def _longest_columns(table: Sheet) -> Iterator[Entry]:
    """Those that a header names, or else the two with most text, if they differ in language."""
    start = next((n + 1 for n, row in enumerate(table[:10]) if _is_header(row)), 0)
    header, rows = [cell.text for cell in table[start - 1]] if start else [], table[start:]
    texts = [" ".join(cell.text for cell in column) for column in zip(*rows, strict=True)]
    columns = [n for n in range(len(texts)) if not (header and _ASIDE.fullmatch(header[n]))]
    columns.sort(key=lambda n: -sum(map(str.isalpha, texts[n])))
    columns.sort(key=lambda n: bool(header) and not _LANGUAGE.fullmatch(header[n]))
    if len(columns) < 2:
        return
    lang = language_of(texts[columns[0]])
    other = next((n for n in columns if language_of(texts[n]) not in (lang, "und")), columns[1])
    source, target = sorted((columns[0], other))
    with suppress(ValueError):
        [source], [target] = (
            [n for n, name in enumerate(header) if pattern.fullmatch(name)]
            for pattern in (_SOURCE, _TARGET)
        )
    yield from (Entry(row[source], row[target]) for row in rows)
