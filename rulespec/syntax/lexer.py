"""Text to a tree of lines: each logical line's tokens, and the lines indented under it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from rulespec import limits
from rulespec.diagnostics import InputError, Problems, Span, error
from rulespec.syntax.tokens import Token, scan

_CLOSERS = {"(": ")", "[": "]"}
_TAB_WIDTHS = (4, 8, 2)


@dataclass
class Line:
    tokens: list[Token]
    children: list["Line"] = field(default_factory=list)

    @property
    def start(self) -> Span:
        return self.tokens[0].span

    def walk(self) -> Iterator["Line"]:
        """This line, and each one under it."""
        yield self
        for child in self.children:
            yield from child.walk()


def read_lines(
    text: str, file: str, problems: Problems, unread: list[Span], first_line: int = 1
) -> list[Line]:
    """A declaration with a line that cannot be read goes in `unread`, and why in `problems`."""
    found = []
    for lines in _declarations(text, file, first_line):
        with problems:
            if unreadable := [d for n in lines if isinstance(n, InputError) for d in n.diagnostics]:
                raise InputError(*unreadable)
            found += _arranged(list(_logical_lines(n for n in lines if isinstance(n, list))))
            continue
        unread += ((n.diagnostics if isinstance(n, InputError) else n)[0].span for n in lines)
    return found


def open_brackets(text: str) -> int:
    """How many more it opens than it closes."""
    lines = (line for lines in _declarations(text, "", 1) for line in lines)
    return sum(_opened(line) for line in lines if isinstance(line, list))


def _opened(tokens: list[Token]) -> int:
    return sum((t.text in _CLOSERS) - (t.text in (")", "]")) for t in tokens)


def _declarations(
    text: str, file: str, first_line: int
) -> Iterator[list[list[Token] | InputError]]:
    """The lines' tokens, cut before each line that starts at the margin outside any bracket."""
    lines: list[list[Token] | InputError] = []
    depth = 0
    for number, line in enumerate(text.split("\n"), start=first_line):
        tokens: list[Token] | InputError
        try:
            tokens = list(scan(Span(file, number, 1, len(line), line)))
        except InputError as unreadable:
            tokens = unreadable
        if not tokens:
            continue
        if lines and depth <= 0 and not line[0].isspace():
            yield lines
            lines, depth = [], 0
        lines.append(tokens)
        if isinstance(tokens, list):
            depth += _opened(tokens)
    if lines:
        yield lines


def _logical_lines(lines: Iterable[list[Token]]) -> Iterator[list[Token]]:
    tokens: list[Token] = []
    brackets: list[Token] = []
    for line in lines:
        tokens += line
        for token in line:
            if token.kind == "symbol":
                _match_bracket(token, brackets)
        if not brackets:
            yield tokens
            tokens = []
    if brackets:
        opener = brackets[-1]
        cause = f"this `{opener.text}` is never closed"
        raise error("syntax", opener.span, cause, f"add a `{_CLOSERS[opener.text]}`")


def _match_bracket(token: Token, brackets: list[Token]) -> None:
    if token.text in _CLOSERS:
        brackets.append(token)
        limits.enforce(len(brackets), limits.BRACKETS, "brackets within brackets", token.span)
    elif token.text in _CLOSERS.values():
        if not brackets:
            raise error("syntax", token.span, f"this `{token.text}` closes nothing", "remove it")
        opener = brackets.pop()
        if (closer := _CLOSERS[opener.text]) != token.text:
            cause = f"expected `{closer}`, but found `{token.text}`"
            hint = f"did you mean `{closer}`?"
            raise error("syntax", token.span, cause, hint, (opener.span, "it opens here"))


def _margin(tokens: list[Token]) -> str:
    span = tokens[0].span
    blank = filter(str.isspace, span.line_text[: span.column - 1])
    return "".join(blank).replace("\u3000", "  ")


def _arranged(lines: list[list[Token]]) -> list[Line]:
    levels = _levels(lines)
    top: list[Line] = []
    blocks = [top]
    for tokens, level in zip(lines, levels, strict=True):
        limits.enforce(level, limits.BRACKETS, "blocks within blocks", tokens[0].span)
        line = Line(tokens)
        blocks[level].append(line)
        blocks[level + 1 :] = [line.children]
    return top


def _levels(lines: list[list[Token]]) -> list[int]:
    """Where tabs and spaces are mixed, every tab width that makes sense must agree."""
    margins = [_margin(tokens) for tokens in lines]
    if not {"\t"} < set("".join(margins)):
        return _levels_under(lines, margins, _TAB_WIDTHS[0])
    readings = []
    for width in _TAB_WIDTHS:
        with suppress(InputError):
            levels = _levels_under(lines, margins, width)
            if _follows_colons(lines, levels) and levels not in readings:
                readings.append(levels)
    if len(readings) > 1:
        rows = zip(lines, *readings, strict=True)
        span = next(tokens[0].span for tokens, *levels in rows if len(set(levels)) > 1)
        cause = "tabs and spaces are mixed, so this line's block depends on how wide a tab is"
        raise error("indentation", span, cause, "indent with spaces alone, or tabs alone")
    return readings[0] if readings else _levels_under(lines, margins, _TAB_WIDTHS[0])


def _levels_under(lines: list[list[Token]], margins: list[str], tab_width: int) -> list[int]:
    levels: list[int] = []
    indents = [0]
    for tokens, margin in zip(lines, margins, strict=True):
        indent = len(margin.expandtabs(tab_width))
        if indent > indents[-1] and levels:
            indents.append(indent)
        while indent < indents[-1]:
            indents.pop()
        if indent != indents[-1]:
            cause = "this line's indentation matches no block above it"
            hint = "line it up with the lines that it belongs to"
            raise error("indentation", tokens[0].span, cause, hint)
        levels.append(len(indents) - 1)
    return levels


def _follows_colons(lines: list[list[Token]], levels: list[int]) -> bool:
    """Whether a block opens after each colon, and nowhere else but for a note."""
    for at in range(1, len(lines)):
        opens, is_deeper = lines[at - 1][-1].text == ":", levels[at] > levels[at - 1]
        is_note = (
            len(lines[at]) > 1 and lines[at][1].kind == "string" and lines[at][0].text != "say"
        )
        if opens != is_deeper and not (is_deeper and is_note):
            return False
    return True
