"""Text to a tree of lines: each logical line's tokens, and the lines indented under it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from rulespec.diagnostics import Span, error

_SYMBOL = re.compile(r"\.\.|//|[=!<>+-]=|[-+*%<>=:,.()\[\]]")
_NUMBER = re.compile(r"[0-9]{1,300}")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_CLOSERS = {"(": ")", "[": "]"}
_HINTS = {
    "/": "divide with `//`, which rounds down",
    "'": 'write text in "double quotes"',
    "&": "write `and`",
    "|": "write `or`",
    "!": "write `not`",
    ";": "put each statement on a line of its own",
    "{": "blocks are made by a colon and indentation",
}


@dataclass(frozen=True)
class Token:
    kind: Literal["name", "number", "string", "symbol", "end"]
    text: str
    span: Span


@dataclass
class Line:
    tokens: list[Token]
    children: list["Line"] = field(default_factory=list)


def read_lines(text: str, file: str) -> list[Line]:
    top: list[Line] = []
    open_blocks: list[tuple[int, list[Line]]] = [(0, top)]
    for tokens in _logical_lines(text, file):
        span = tokens[0].span
        indent = len(span.line_text[: span.column - 1].expandtabs(4))
        depth, siblings = open_blocks[-1]
        if indent > depth and siblings:
            open_blocks.append((indent, siblings[-1].children))
        while indent < open_blocks[-1][0]:
            open_blocks.pop()
        if indent != open_blocks[-1][0]:
            cause = "this line's indentation matches no block above it"
            raise error("indentation", span, cause, "line it up with the lines that it belongs to")
        open_blocks[-1][1].append(Line(tokens))
    return top


def _logical_lines(text: str, file: str) -> Iterator[list[Token]]:
    tokens: list[Token] = []
    brackets: list[Token] = []
    for number, line in enumerate(text.split("\n"), start=1):
        for token in scan(Span(file, number, 1, len(line), line)):
            tokens.append(token)
            _match_bracket(token, brackets)
        if tokens and not brackets:
            yield tokens
            tokens = []
    if brackets:
        opener = brackets[-1]
        cause = f"this `{opener.text}` is never closed"
        raise error("syntax", opener.span, cause, f"add a `{_CLOSERS[opener.text]}`")


def _match_bracket(token: Token, brackets: list[Token]) -> None:
    if token.text in _CLOSERS:
        brackets.append(token)
    elif token.text in _CLOSERS.values():
        if not brackets:
            raise error("syntax", token.span, f"this `{token.text}` closes nothing", "remove it")
        opener = brackets.pop()
        if (closer := _CLOSERS[opener.text]) != token.text:
            cause = f"expected `{closer}`, but found `{token.text}`"
            hint = f"did you mean `{closer}`?"
            raise error("syntax", token.span, cause, hint, (opener.span, "it opens here"))


def scan(stretch: Span) -> Iterator[Token]:
    """The tokens in a stretch of one line."""
    line = stretch.line_text
    at, stop = stretch.column - 1, stretch.column - 1 + stretch.length

    def span_to(end: int) -> Span:
        return Span(stretch.file, stretch.line, at + 1, end - at, line)

    while at < stop and line[at] != "#":
        end = at + 1
        if line[at].isidentifier():
            # Not a regular expression: `\w` leaves out the vowel signs of Indic scripts.
            while end < stop and ("_" + line[end]).isidentifier():
                end += 1
            yield Token("name", line[at:end], span_to(end))
        elif match := _NUMBER.match(line, at, stop):
            yield Token("number", match[0], span_to(end := match.end()))
        elif match := _STRING.match(line, at, stop):
            yield Token("string", match[0], span_to(end := match.end()))
        elif match := _SYMBOL.match(line, at, stop):
            yield Token("symbol", match[0], span_to(end := match.end()))
        elif line[at] == '"':
            raise error("syntax", span_to(end), "this text is never closed", 'end it with a `"`')
        elif not line[at].isspace():
            hint = _HINTS.get(line[at], "remove it, or put it inside a text or a comment")
            raise error("syntax", span_to(end), f"unexpected character {line[at]!r}", hint)
        at = end
