"""Errors and warnings for a terminal: the place, the cause, the line with a caret, and a hint."""

import unicodedata
from collections.abc import Iterable, Iterator

from rulespec.diagnostics import Diagnostic, Span

_MOST_SHOWN = 20
# Characters kept on either side of the caret, and under it, when a line is very long.
_CONTEXT = 80
# These would reorder the text around them on the screen.
_DIRECTION_MARKS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


def diagnostics_text(diagnostics: Iterable[Diagnostic]) -> str:
    """With no final newline."""
    every = list(diagnostics)
    blocks = ["\n".join(_lines(each)) for each in every[:_MOST_SHOWN]]
    if len(every) > _MOST_SHOWN:
        blocks.append(f"... and {len(every) - _MOST_SHOWN} more")
    return "\n\n".join(blocks)


def printable(text: str) -> str:
    """`text` on one line, with whatever could steer a terminal spelt out."""
    return "".join(map(_visible, text))


def _visible(character: str) -> str:
    if character == "\t":
        return "    "
    if unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp") or character in _DIRECTION_MARKS:
        return character.encode("unicode_escape").decode()
    return character


def _lines(diagnostic: Diagnostic) -> Iterator[str]:
    yield printable(f"{diagnostic.span}: {diagnostic.severity}: {diagnostic.cause}")
    yield from _excerpt(diagnostic.span)
    for span, remark in diagnostic.related:
        yield printable(f"{span}: note: {remark}")
        yield from _excerpt(span)
    if diagnostic.hint:
        yield printable(f"hint: {diagnostic.hint}")


def _excerpt(span: Span) -> Iterator[str]:
    if not span.line or not span.line_text.strip():
        return
    start = max(span.column - 1, 0)
    stop = start + min(span.length, _CONTEXT)
    before, marked, after = (
        span.line_text[:start],
        span.line_text[start:stop],
        span.line_text[stop:],
    )
    if len(before) > _CONTEXT:
        before = "..." + before[-_CONTEXT:]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT] + "..."
    before, marked, after = printable(before), printable(marked), printable(after)
    number = f"{span.line:>4}"
    yield f"{number} | {before}{marked}{after}".rstrip()
    yield f"{' ' * len(number)} | {' ' * _width(before)}{'^' * max(1, _width(marked))}"


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(0, int(wcswidth(text)))
