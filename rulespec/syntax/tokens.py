"""One line's text as tokens, with punctuation as word processors and input methods type it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from rulespec import limits
from rulespec.diagnostics import InputError, Span, error

# Each stands for one plain character, so that columns stay as they are in the file.
_PLAIN = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if not chr(code).isalpha()}
    | dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2212"), ord("-"))
    | dict.fromkeys(map(ord, "\x1a\u200b\u200e\u200f\u2060\ufeff"), ord(" "))
    | {0x3001: ord(","), 0x3010: ord("["), 0x3011: ord("]"), 0xD7: ord("*")}
)
_SIGNS = {"\u2264": "<=", "\u2265": ">=", "\u2260": "!="}
_PAIRED_QUOTES = {"\u201c": "\u201d", "\u300c": "\u300d", "\u300e": "\u300f", "\xab": "\xbb"}
_QUOTES = '"\u201c\u201d\u201e\uff02'
_JOINERS = "\u200c\u200d"
_TOKEN = re.compile(
    r"\s*(?:(?P<name>[A-Za-z_][A-Za-z_0-9]*)|(?P<number>[0-9]+)"
    r"|(?P<symbol>\.\.|//|[=!<>+-]=|[-+*%<>=:,.()\[\]\u2264\u2265\u2260])|(?P<other>[^\s#]))"
)
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"|"[^"]*"')
_HINTS = {
    "/": "divide with `//`, which rounds down",
    "&": "write `and`",
    "|": "write `or`",
    "!": "write `not`",
    ";": "put each statement on a line of its own",
    "{": "blocks are made by a colon and indentation",
    "\\": "a line continues while a bracket is open",
    "\u2026": "a range has two plain dots: `1..6`",
    **dict.fromkeys("'`\u2018\u2019", 'write text in "double quotes"'),
}


class Token(NamedTuple):
    kind: Literal["name", "number", "string", "symbol", "end"]
    text: str
    span: Span


@lru_cache(maxsize=1)
def plain(text: str) -> str:
    """Remembered, since a table scans each cell of a line in turn."""
    return text.translate(_PLAIN)


def as_name(text: str) -> str:
    return "_".join(plain(text).replace("-", " ").split())


def string_literal(text: str) -> str:
    """How a spec writes `text`, on one line, so that nothing in it is taken for code."""
    spaced = re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text)
    return '"' + spaced.replace("\\", "\\\\").replace('"', '\\"') + '"'


def scan(stretch: Span) -> Iterator[Token]:
    """The tokens in a stretch of one line."""
    file, number, line = stretch.file, stretch.line, stretch.line_text
    at, stop = stretch.column - 1, stretch.column - 1 + stretch.length
    folded = plain(line)
    while match := _TOKEN.match(folded, at, stop):
        group = match.lastgroup or ""
        start, at = match.span(group)
        kind: Literal["name", "number", "string", "symbol"]
        if group == "symbol":
            kind, text = "symbol", _SIGNS.get(match[group], match[group])
        elif group == "number":
            kind, text = "number", match[group]
        elif folded[start].isidentifier():
            # Not a regular expression: `\w` leaves out the vowel signs of Indic scripts.
            while at < stop and (("_" + folded[at]).isidentifier() or folded[at] in _JOINERS):
                at += 1
            kind, text = "name", folded[start:at]
        else:
            at = _end_of_text(Span(file, number, start + 1, 1, line), stop)
            kind, text = "string", f'"{line[start + 1 : at - 1]}"'
        span = Span(file, number, start + 1, at - start, line, stretch.cell)
        if kind == "number":
            limits.enforce(len(text), limits.DIGITS, "digits in a number", span)
        yield Token(kind, text, span)


def _end_of_text(opening: Span, stop: int) -> int:
    line, start, quote = opening.line_text, opening.column - 1, opening.text
    if quote not in _QUOTES and quote not in _PAIRED_QUOTES:
        raise _unexpected(opening)
    if match := _STRING.match(line, start, stop):
        return match.end()
    if quote in _PAIRED_QUOTES:
        depth = 0
        for at in range(start, stop):
            depth += (line[at] == quote) - (line[at] == _PAIRED_QUOTES[quote])
            if not depth:
                return at + 1
    for at in range(start + 1, stop):
        if line[at] in _QUOTES:
            return at + 1
    raise error("syntax", opening, "this text is never closed", 'end it with a `"`')


def _unexpected(span: Span) -> InputError:
    hint = _HINTS.get(span.text.translate(_PLAIN), "remove it, or put it in a text or a comment")
    return error("syntax", span, f"unexpected character {span.text!r}", hint)
