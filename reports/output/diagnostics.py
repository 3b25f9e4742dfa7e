"""Errors and warnings for a terminal: the place, the cause, the line with a caret, and a hint."""

from collections.abc import Iterable, Iterator

from reports.output.escaping import printable
from rulespec.diagnostics import Diagnostic, Span

_MOST_SHOWN = 20
# Characters kept on either side of the caret, and under it, when a line is very long.
_CONTEXT = 80


def diagnostics_text(diagnostics: Iterable[Diagnostic]) -> str:
    """With no final newline."""
    every = list(diagnostics)
    blocks = ["\n".join(_lines(each)) for each in every[:_MOST_SHOWN]]
    if len(every) > _MOST_SHOWN:
        blocks.append(f"... and {len(every) - _MOST_SHOWN} more")
    return "\n\n".join(blocks)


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
    line = span.line_text
    before, marked, after = line[:start], line[start:stop], line[stop:]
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
