"""Reading a file of questions: text, Markdown, DOCX or a sheet."""

import re
from collections.abc import Iterator
from pathlib import Path

from rulespec import limits
from rulespec.diagnostics import Diagnostic, Span, error
from rulespec.rulebooks.blocks import Line, block
from rulespec.rulebooks.sheets import SHEETS, Sheet, read_sheets
from rulespec.syntax.files import ZIP, decode, read_bytes

_HEADER = re.compile(
    r"(?i)(your |players?'?s?'? )?(questions?|q)|(玩家|你的|您的)?(問題|问题|提問|提问)"
)
_LEAD = re.compile(r"(?i)^(?:q\d*|question ?\d*|問|问)\s*[:.\uff1a]\s*")
_ASKING = re.compile("[?\uff1f嗎吗呢]")


def read_questions(path: Path, warnings: list[Diagnostic]) -> list[Line]:
    """One for each line, paragraph or row."""
    found = [each for each in _lines(path, warnings) if any(map(str.isalpha, each.text))]
    if not found:
        hint = "write one question on each line, or in each row of a column"
        raise error("questions", Span(str(path)), "this file has no questions", hint)
    limits.enforce(len(found), limits.QUESTIONS, "questions", Span(str(path)), "split the file")
    for each in found:
        place = Span(str(path), each.number)
        limits.enforce(len(each.text), limits.SENTENCE_CHARACTERS, "characters", place)
    return [Line(each.number, _LEAD.sub("", " ".join(each.text.split()))) for each in found]


def _lines(path: Path, warnings: list[Diagnostic]) -> Iterator[Line]:
    if path.suffix.lower() in SHEETS:
        for sheet in read_sheets(path, warnings):
            yield from _questions_in(sheet)
        return
    data = read_bytes(path, workbook=True)
    if data.startswith(ZIP):
        from rulespec.rulebooks import word

        found = [each for each in word.blocks(data, Span(str(path))) if each.kind != "heading"]
    else:
        lines = enumerate(decode(data, path, None, None, warnings).split("\n"), start=1)
        found = [block("text", [Line(*each)]) for each in lines if not re.match("#+ ", each[1])]
    for each in found:
        yield Line(each.lines[0].number, " ".join(line.text for line in each.lines))


def _questions_in(sheet: Sheet) -> list[Line]:
    """The column that a header names, or else the one that asks most."""
    columns = list(zip(*sheet, strict=True))
    for column in columns:
        if _HEADER.fullmatch(column[0].text.strip()):
            return list(column[1:])

    def asking(column: tuple[Line, ...]) -> tuple[int, int]:
        texts = [each.text for each in column]
        return sum(bool(_ASKING.search(each)) for each in texts), sum(map(len, texts))

    return list(max(columns, key=asking, default=()))
