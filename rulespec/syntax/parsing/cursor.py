"""A position in one line's tokens. Keywords are ordinary names that the parser asks for."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from rulespec.diagnostics import InputError, Span, each_of, error, suggest
from rulespec.syntax import nodes
from rulespec.syntax.lexer import Line
from rulespec.syntax.parsing import hints
from rulespec.syntax.tokens import Token

T = TypeVar("T")


def unescape(text: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", text)


class Head(NamedTuple):
    """How a declaration begins, and so the first fields of its node."""

    span: Span
    keyword: str
    name: str

    def require_some(self, items: object, what: str, hint: str) -> None:
        if not items:
            raise error("syntax", self.span, f"`{self.name}` has no {what}", hint)


class Cursor:
    """`form` says how the line should look, where its first word does not."""

    def __init__(self, line: Line, form: str | None = None) -> None:
        last = line.tokens[-1].span
        after_last = Span(last.file, last.line, last.column + last.length, 1, last.line_text)
        self.tokens = [*line.tokens, Token("end", "", after_last)]
        self.children = line.children
        self.position = 0
        self._form = form

    def peek(self, ahead: int = 0) -> Token:
        try:
            return self.tokens[self.position + ahead]
        except IndexError:
            return self.tokens[-1]

    def advance(self) -> Token:
        token = self.peek()
        self.position += 1
        return token

    def since(self, start: Span) -> Span:
        return start.through(self.tokens[self.position - 1].span)

    @property
    def done(self) -> bool:
        return self.peek().kind == "end"

    def at(self, *words: str) -> bool:
        if self.peek().text != words[0]:
            return False
        return all(self.peek(ahead).text == word for ahead, word in enumerate(words))

    def accept(self, *words: str) -> bool:
        found = self.at(*words)
        self.position += len(words) if found else 0
        return found

    def expect(self, *words: str) -> None:
        for word in words:
            self.one_of(word)

    def one_of(self, *words: str) -> str:
        if self.peek().text in words:
            return self.advance().text
        *others, last = (f"`{word}`" for word in words)
        wanted = f"{', '.join(others)} or {last}" if others else last
        plain = "write one of them here" if others[1:] else f"write {wanted} here"
        if words != (")",) and not (self.done and words == (":",)):
            plain = self._how_to_write(plain)
        hint = suggest(self.peek().text, words, otherwise=plain)
        raise self.unexpected(wanted, hint, ends_a_value=words in ((":",), (")",)))

    def _how_to_write(self, otherwise: str) -> str:
        first, second, *_ = (token.text for token in self.tokens)
        is_edit = first in ("add", "replace") and second in hints.FORMS
        is_assignment = second in ("=", "+=", "-=", "[")
        form = None if is_assignment else hints.FORMS.get(second if is_edit else first)
        return self._form or (f"the form is {form}" if form else otherwise)

    def unexpected(self, wanted: str, hint: str, *, ends_a_value: bool = False) -> InputError:
        token = self.peek()
        found = "the line ends" if self.done else f"found `{token.text}`"
        first = self.tokens[0].text
        is_after_name = self.position == 2 and first in hints.FORMS and first != "require"
        if token.text == "=" and ends_a_value:
            hint = hint if is_after_name else "did you mean `==`?"
        at = min(self.position, len(self.tokens) - 1)
        hint = hints.for_words([each.text for each in self.tokens], at) or hint
        return error("syntax", token.span, f"expected {wanted}, but {found}", hint)

    def name(self, what: str = "a name") -> nodes.Name:
        if self.peek().kind != "name":
            rule = "a name is made of letters, digits and `_`, and starts with a letter"
            raise self.unexpected(
                what, rule if self.peek().kind == "string" else self._how_to_write(rule)
            )
        token = self.advance()
        return nodes.Name(token.span, token.text)

    def dotted_name(self, what: str = "a name") -> nodes.Name:
        """A name, which may be that of something of another's, as in `guard.play`."""
        first = self.name(what)
        last = f".{self.name().name}" if self.accept(".") else ""
        return nodes.Name(self.since(first.span), first.name + last)

    def number(self) -> int:
        if self.peek().kind != "number":
            raise self.unexpected("a number", "write it in digits")
        if self.peek(1).text == "." and self.peek(2).kind == "number":
            span = self.peek().span.through(self.peek(2).span)
            hint = "count in smaller units, such as half points; a range has two dots"
            raise error("syntax", span, "there are only whole numbers", hint)
        return int(self.advance().text)

    def string(self, what: str = "a text") -> str:
        if self.peek().kind != "string":
            raise self.unexpected(what, 'write it in "double quotes"')
        return unescape(self.advance().text[1:-1])

    def text(self, what: str = "a text") -> nodes.Text:
        return nodes.Text(self.peek().span, self.string(what))

    def optional_string(self) -> str:
        return self.string() if self.peek().kind == "string" else ""

    def separated(self, item: Callable[["Cursor"], T]) -> tuple[T, ...]:
        items = [item(self)]
        while self.accept(",") and not self.done and self.peek().text not in (")", "]"):
            items.append(item(self))
        return tuple(items)

    def bracketed(self, item: Callable[["Cursor"], T], pair: str = "()") -> tuple[T, ...]:
        """A list in brackets, which may be left out when it is empty."""
        if not self.accept(pair[0]) or self.accept(pair[1]):
            return ()
        items = self.separated(item)
        self.expect(pair[1])
        return items

    def indices(self, item: Callable[["Cursor"], T]) -> tuple[T, ...]:
        """Any number of items, each in its own square brackets."""
        items = []
        while self.accept("["):
            items.append(item(self))
            self.expect("]")
        return tuple(items)

    def finish(self) -> None:
        """The line ends here, and nothing is indented under it."""
        if not self.done:
            hint = self._how_to_write("remove the rest, or start a new line")
            raise self.unexpected("the end of the line", hint, ends_a_value=True)
        if self.children:
            span = self.children[0].start
            cause = "this line is indented, but the line above opens no block"
            hint = "line it up with the line above; only an open bracket continues a line"
            raise error("indentation", span, cause, hint)

    def optional_block(self) -> list[Line]:
        lines = [] if self.done else self.block()
        self.finish()
        return lines

    def block(self) -> list[Line]:
        """The lines after a colon: those indented below, or the rest of this line."""
        self.expect(":")
        if not self.done:
            rest = Line(self.tokens[self.position : -1], self.children)
            self.position, self.children = len(self.tokens) - 1, []
            return [rest]
        if not self.children:
            cause = "expected an indented block after this line"
            raise error("indentation", self.peek().span, cause, "indent the lines that belong here")
        lines, self.children = self.children, []
        return lines


def whole(line: Line, parse: Callable[[Cursor], T], form: str | None = None) -> T:
    """What `parse` reads, which must be all of the line."""
    found = parse(cursor := Cursor(line, form))
    cursor.finish()
    return found


def each_line(
    lines: list[Line], parse: Callable[[Cursor], T], form: str | None = None
) -> tuple[T, ...]:
    return each_of(lines, lambda line: whole(line, parse, form))
