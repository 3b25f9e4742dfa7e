"""From a file's bytes to its text. An encoding is guessed only where no other would fit."""

import codecs
import re
from contextlib import suppress
from pathlib import Path

from rulespec.diagnostics import Span, error

# UTF-32's mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BIG5_PAIR = re.compile(rb"[\x81-\xfe].", re.DOTALL)
# Big5's punctuation and its 5,401 frequent characters.
_BIG5_FREQUENT = (b"\xa1\x40", b"\xc6\x7e")
_CHINESE_WORD = re.compile("[\u4e00-\u9fff](?:[\u4e00-\u9fff]|(?![A-Za-z]))")
_LEGACY = {"cp950": "Big5", "gbk": "GBK", "cp932": "Shift JIS", "cp1252": "Windows-1252"}
_OTHER_FORMATS = {
    b"PK\x03\x04": "an Office or zip file",
    b"\xd0\xcf\x11\xe0": "an Office file",
    b"{\\rtf": "rich text",
    b"%PDF": "a PDF",
}
_HOW_TO_SAVE = 'save it as plain text in UTF-8; in a spreadsheet, choose "CSV UTF-8"'


def decode(data: bytes, path: Path) -> str:
    for start, what in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise error("encoding", Span(str(path), 1, 1), f"this is {what}", _HOW_TO_SAVE)
    encoding = _unicode_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as problem:
        if encoding == "utf-8" and _is_surely_big5(data):
            return data.decode("cp950")
        before = data[: problem.start].decode(encoding, "replace").split("\n")
        span = Span(str(path), len(before), len(before[-1]) + 1)
        cause = f"this is not {encoding.upper()} text"
        if fitting := [name for codec, name in _LEGACY.items() if _decoded(data, codec)]:
            cause += f"; it could be {' or '.join(fitting)}, or another old encoding"
        raise error("encoding", span, cause, _HOW_TO_SAVE) from None


def _unicode_encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows in the zero half of each Latin letter.
    even, odd = data[::2].count(0), data[1::2].count(0)
    if max(even, odd) * 8 > len(data):
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def _decoded(data: bytes, codec: str) -> str | None:
    with suppress(UnicodeDecodeError):
        return data.decode(codec)
    return None


def _is_surely_big5(data: bytes) -> bool:
    """Simplified Chinese and Western accents often decode as Big5 too, but to rare characters."""
    text = _decoded(data, "cp950")
    if not text or _decoded(data, "gb2312") or not _CHINESE_WORD.search(text):
        return False
    pairs = _BIG5_PAIR.findall(data)
    frequent = sum(_BIG5_FREQUENT[0] <= pair <= _BIG5_FREQUENT[1] for pair in pairs)
    return frequent >= max(3, 0.9 * len(pairs))
