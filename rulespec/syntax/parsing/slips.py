"""Warning of lines that parse, but not as their author will have meant."""

import re
from collections.abc import Iterator

from rulespec.diagnostics import Diagnostic, warning
from rulespec.syntax import nodes
from rulespec.syntax.lexer import Line
from rulespec.syntax.parsing.notes import is_note
from rulespec.syntax.tokens import Token

_NEVER_ASKED_ABOUT = (
    *nodes.TYPE_KEYWORDS,
    *("game", "players", "zone", "var", "option", "table", "labels", "picture", "conserve"),
)


def slips(declaration: Line) -> list[Diagnostic]:
    return [*_lost_notes(declaration), *_late_givens(declaration), *_thousands(declaration)]


def _lost_notes(declaration: Line) -> Iterator[Diagnostic]:
    """Notes that reach no reader, or that a later one overrides."""
    keyword = declaration.tokens[0].text
    for note in filter(is_note, declaration.children):
        _, word, span = note.tokens[0]
        if keyword == "include":
            cause = "a note under `include` belongs to nothing"
            yield warning("no-effect", span, cause, "put it under a declaration in that file")
        elif word in ("situation", "answer") and keyword in _NEVER_ASKED_ABOUT:
            cause = f"the FAQ asks nothing about a `{keyword}`, so this `{word}` is never shown"
            yield warning("no-effect", span, cause, "put it under a rule, an action or a case")
    yield from _overridden(declaration)


def _overridden(line: Line) -> Iterator[Diagnostic]:
    """Several `source` lines are joined, but they have one place and one authority."""
    latest: dict[str, Token] = {}
    for child in line.children:
        yield from _overridden(child)
        if is_note(child):
            for word, value in zip(child.tokens[2::2], child.tokens[3::2], strict=False):
                earlier, latest[word.text] = latest.get(word.text, value), value
                if earlier.text != value.text:
                    cause = f"this `{word.text}` gives way to a later one"
                    hint = "the `source` lines of one thing share one `at` and one `by`"
                    yield warning(
                        "no-effect", earlier.span, cause, hint, (value.span, "this is used")
                    )


def _late_givens(line: Line) -> Iterator[Diagnostic]:
    """In `line`, if it is a case, or in one under it."""
    words = [child.tokens[0].text for child in line.children]
    if line.tokens[0].text == "variant":
        yield from (each for child in line.children for each in _late_givens(child))
    elif "case" in (token.text for token in line.tokens[:2]) and "given" in words:
        at = words.index("given")
        if {"play", "refuse", "expect"} & {*words[:at]}:
            cause = "`given` runs first, before the lines above it"
            yield warning("no-effect", line.children[at].start, cause, "move it up")


def _thousands(declaration: Line) -> Iterator[Diagnostic]:
    """In a list, `1,000` is two numbers."""
    for tokens in (line.tokens for line in declaration.walk()):
        for left, comma, right in zip(tokens, tokens[1:], tokens[2:], strict=False):
            is_joined = comma.text == "," and right.span.column == comma.span.column + 1
            if is_joined and left.kind == "number" and re.fullmatch("0[0-9]{2}", right.text):
                cause = f"`{left.text},{right.text}` is read as two numbers"
                hint = "write one number without a comma, or two with a space after it"
                yield warning("syntax", right.span, cause, hint)
