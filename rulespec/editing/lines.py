"""Reading lines that may not parse: their words, and the blocks that their indents make."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from rulespec.diagnostics import InputError, Span
from rulespec.syntax.tokens import Token, plain, scan


def tokens(line: str) -> list[Token]:
    """Those before the first character that cannot be read."""
    found: list[Token] = []
    with suppress(InputError):
        found.extend(scan(Span("", 1, 1, len(line), line)))
    return found


def words(line: str) -> list[str]:
    return [each.text for each in tokens(line)]


def is_blank(line: str) -> bool:
    return plain(line).lstrip()[:1] in ("", "#")


def margin(line: str) -> str:
    return line[: len(line) - len(plain(line).lstrip())]


def indent(line: str) -> int:
    return len(margin(line).replace("\u3000", "  ").expandtabs(4))


def block_end(lines: Sequence[str], start: int) -> int:
    """The index of the last line that stands under the one at `start`, or closes its bracket."""
    last, own = start, indent(lines[start])
    for at in range(start + 1, len(lines)):
        if not is_blank(lines[at]):
            if indent(lines[at]) <= own and plain(lines[at]).lstrip()[0] not in ")]":
                break
            last = at
    return last


def in_scope(lines: Sequence[str], start: int) -> Iterator[tuple[str, bool]]:
    """Upwards, the earlier lines of each block around `start`, and whether each heads one."""
    own = indent(lines[start])
    for line in (each for each in reversed(lines[:start]) if not is_blank(each)):
        if not own:
            return
        if indent(line) <= own:
            yield line, indent(line) < own
            own = indent(line)


def relocated(span: Span, lines: Sequence[str]) -> int | None:
    """The number of the line that `span` was on, after edits elsewhere."""
    same = (n for n, line in enumerate(lines, start=1) if line == span.line_text)
    return min(same, key=lambda number: abs(number - span.line), default=None)


def last_edited(old: Sequence[str], new: Sequence[str]) -> int:
    """The number of the last line in `new` that differs, or that is above one that was removed."""
    pairs = enumerate(zip(reversed(old), reversed(new), strict=False))
    same = next((at for at, (one, other) in pairs if one != other), min(len(old), len(new)))
    return max(1, len(new) - same)
