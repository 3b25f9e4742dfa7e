"""Paragraphs, headings, list items and table rows, and how to find them in wrapped lines."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

Kind = Literal["heading", "text", "item", "row"]

_MARKER = re.compile(
    r"\s*(?:[•◦▪▫■□●○◆◇►▶➢➤✓★☆※‧·・\uf0a7\uf0b7]\s*|[-*+\u2013\u2014]\s+"
    r"|(?P<label>\d{1,3}(?:\.\d{1,2})+(?=[.\s])|\d{1,3}(?=[.)、\uff0e\uff09](?!\d))"
    # 五、六個人 is "five or six people", and no fifth item.
    r"|[a-h](?=[.)]\s)|(?!一、[二兩两]|二、三|三、四|四、五|五、六|六、七|七、八|八、九)"
    r"[一二三四五六七八九十]{1,3}(?=、)"
    r"|[①-⑳])[.)、\uff0e\uff09]?\s*"
    r"|[(\uff08](?P<inner>\d{1,2}|[a-h]|[一二三四五六七八九十])[)\uff09]\s*)(?=\S)"
)
_ENDED = re.compile(r"[.!?:;。\uff01\uff1f\uff1a\uff1b…][\"'”\u2019»」』)\uff09\s]*$")
_PAUSED = re.compile(r"[,\uff0c、(\uff08\u00ad-]$")
_COLUMNS = re.compile(r"\s*\t\s*|\s+\|\s+|(?<![.!?:\s]) {3,}")
_RULE = re.compile(r"[\s|:+=_*~─━═-]*")
_NARROWEST_COLUMN = 28
_WIDEST_HEADING = 50
_LONGEST_ROW = 500


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    page: int | None = None


@dataclass(frozen=True)
class Block:
    """`label` is the number that a list or a heading gives it."""

    kind: Kind
    lines: tuple[Line, ...]
    label: str = ""


def is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def width(text: str) -> int:
    return len(text) if text.isascii() else len(text) + sum(map(is_wide, text))


def block(kind: Kind, lines: Sequence[Line], label: str = "") -> Block:
    """A bullet or number that was typed at the start is taken off."""
    if kind != "row" and (marker := _MARKER.match(lines[0].text)):
        lines = [replace(lines[0], text=lines[0].text[marker.end() :]), *lines[1:]]
        label = label or marker["label"] or marker["inner"] or ""
        kind = "item" if kind == "text" else kind
    return Block(kind, tuple(lines), label)


def row(cells: Sequence[str], number: int, page: int | None = None) -> Block:
    return Block("row", (Line(number, " | ".join(filter(None, map(str.strip, cells))), page),))


def is_like_a_heading(text: str) -> bool:
    return (
        width(text) <= _WIDEST_HEADING and not re.search(r"[\d,\uff0c]", text) and not _ended(text)
    )


def unwrap(lines: Sequence[Line], *, find_headings: bool = True) -> Iterator[Block]:
    """The blocks of text that has no markup, where a line may end only for want of room."""
    widths = [width(line.text.strip()) for line in lines]
    run: list[Line] = []
    for at, line in enumerate(lines):
        if _RULE.fullmatch(line.text):
            continue
        may_be_a_row = not run and len(line.text) <= _LONGEST_ROW
        if may_be_a_row and len(cells := _COLUMNS.split(_unmarked(line.text).strip("| \t"))) > 1:
            yield row(cells, line.number, line.page)
            continue
        run.append(line)
        room = max(_NARROWEST_COLUMN, *widths[max(0, at - 3) : at + 4])
        if at + 1 == len(lines) or not _runs_on(line.text.strip(), lines[at + 1].text, room):
            found = block("text", run)
            is_title = len(run) == 1 and is_like_a_heading(found.lines[0].text)
            if find_headings and is_title and (found.kind == "text" or found.label):
                found = replace(found, kind="heading")
            yield found
            run = []


def _ended(text: str) -> bool:
    return bool(_ENDED.search(text[-12:]))


def _unmarked(text: str) -> str:
    return text[marker.end() :] if (marker := _MARKER.match(text)) else text


def _runs_on(text: str, following: str, room: int) -> bool:
    if _RULE.fullmatch(following):
        return False
    following = following.strip()
    word = 2 if is_wide(following[0]) else len(following.split()[0])
    is_full = width(text) + word >= 0.8 * room
    if marker := _MARKER.match(following):
        # A sentence that ends in a number may be wrapped just before it.
        return bool(marker["label"]) and is_full and bool(re.search(r" (?:to|of|by|is|at)$", text))
    if _COLUMNS.search(following):
        return False
    return is_full or bool(_PAUSED.search(text)) or (following[0].islower() and not _ended(text))
