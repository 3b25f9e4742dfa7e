"""Parsing the lines that describe a declaration: its notes and its configuration."""

from collections.abc import Iterator
from dataclasses import replace

from rulespec.diagnostics import Diagnostic, Span, clash, error, suggest, warning
from rulespec.provenance import AUTHORITIES, SUBJECTS, Notes, Subject
from rulespec.syntax import nodes
from rulespec.syntax.lexer import Line
from rulespec.syntax.parsing.cursor import Cursor
from rulespec.syntax.parsing.expressions import expression
from rulespec.syntax.tokens import Token

NOTE_WORDS = ("source", "wording", "answer", "assumed", "inert", "situation")
_NEVER_ASKED_ABOUT = (
    *("game", "players", "enum", "pieces", "board", "regions", "subset", "type"),
    *("zone", "var", "option", "table", "labels", "picture", "conserve"),
)


def split_notes(lines: list[Line]) -> tuple[Notes, list[Line]]:
    """The notes among `lines`, and the other lines."""
    found: dict[str, str] = {}
    others = []
    for line in lines:
        word = line.tokens[0].text
        if not _is_note(line):
            others.append(line)
            continue
        cursor = Cursor(line)
        cursor.advance()
        text = cursor.string()
        found[word] = f"{found[word]} {text}" if word in found else text
        if word == "source" and cursor.accept("at"):
            found["place"] = cursor.string()
        if word == "source" and cursor.accept("by"):
            found["authority"] = cursor.one_of(*AUTHORITIES)
        cursor.finish()
    return Notes(**found, about=(), is_borrowed=False), others


def _is_note(line: Line) -> bool:
    return line.tokens[0].text in NOTE_WORDS and Cursor(line).peek(1).kind == "string"


def lost_notes(declaration: Line) -> Iterator[Diagnostic]:
    """Notes that reach no reader, or that a later one overrides."""
    keyword = declaration.tokens[0].text
    for note in filter(_is_note, declaration.children):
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
        if _is_note(child):
            for word, value in zip(child.tokens[2::2], child.tokens[3::2], strict=False):
                earlier, latest[word.text] = latest.get(word.text, value), value
                if earlier.text != value.text:
                    cause = f"this `{word.text}` gives way to a later one"
                    hint = "the `source` lines of one thing share one `at` and one `by`"
                    yield warning(
                        "no-effect", earlier.span, cause, hint, (value.span, "this is used")
                    )


def split_question_notes(lines: list[Line]) -> tuple[Notes, list[Line]]:
    """For a case or an edge, which may also say what it is `about`."""
    notes, lines = split_notes(lines)
    others = []
    for line in lines:
        if (cursor := Cursor(line)).accept("about"):
            notes = replace(notes, about=notes.about + cursor.separated(_subject))
            cursor.finish()
        else:
            others.append(line)
    return notes, others


def _subject(cursor: Cursor) -> Subject:
    span = cursor.peek().span
    if (kind := cursor.one_of(*SUBJECTS)) == "ranking":
        return Subject(kind, "", span)
    name = cursor.name()
    return Subject(kind, name.name, name.span)


def trailing_notes(cursor: Cursor) -> Notes:
    """The notes indented under a declaration of one line."""
    notes, cursor.children = split_notes(cursor.children)
    for line in cursor.children:
        if len(line.tokens) > 1 and line.tokens[1].kind == "string":
            raise Cursor(line).unexpected("a note", suggest(line.tokens[0].text, NOTE_WORDS))
    cursor.finish()
    return notes


def closing_value(cursor: Cursor) -> tuple[nodes.Expr, Notes]:
    """The value that ends a declaration, on its line or the one below, and its notes."""
    notes, below = split_notes(cursor.children)
    if not (cursor.done and below):
        return expression(cursor), trailing_notes(cursor)
    if len(below) > 1:
        hint = "put it in round brackets, inside which it may take several lines"
        raise error("syntax", below[1].tokens[0].span, "this value goes on past its line", hint)
    cursor = Cursor(below[0])
    value = expression(cursor)
    cursor.finish()
    return value, notes


def setting(cursor: Cursor) -> nodes.Setting:
    name = cursor.name()
    path = f"{name.name}.{cursor.name().name}" if cursor.accept(".") else name.name
    span = cursor.since(name.span)
    cursor.expect("=")
    return nodes.Setting(span, path, expression(cursor))


def split_context(lines: list[Line], span: Span, *words: str) -> tuple[nodes.Context, list[Line]]:
    """The configuration named by the lines that start with one of `words`, and the other lines."""
    context = nodes.Context(span)
    players_at = None
    others = []
    for line in lines:
        cursor = Cursor(line)
        word = cursor.advance()
        if word.text not in words:
            others.append(line)
            continue
        if word.text == "players":
            if players_at:
                raise clash("`players`", word.span, players_at)
            players_at = word.span
            context = replace(context, players=cursor.number(), span=cursor.since(word.span))
        elif word.text == "with":
            variants = cursor.separated(lambda c: c.name("a variant"))
            context = replace(context, variants=context.variants + variants)
        else:
            context = replace(context, settings=context.settings + cursor.separated(setting))
        cursor.finish()
    return context, others


def require_some(items: object, what: str, name: nodes.Name, hint: str) -> None:
    if not items:
        raise error("syntax", name.span, f"`{name.name}` has no {what}", hint)
