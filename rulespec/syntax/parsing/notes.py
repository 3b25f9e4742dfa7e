"""Parsing the lines that describe a declaration: its notes and its configuration."""

from dataclasses import replace

from rulespec.diagnostics import Span, clash, error, suggest
from rulespec.provenance import AUTHORITIES, Notes
from rulespec.syntax import nodes
from rulespec.syntax.lexer import Line
from rulespec.syntax.parsing.cursor import Cursor, whole
from rulespec.syntax.parsing.expressions import after, expression

NOTE_WORDS = ("source", "wording", "answer", "assumed", "inert", "situation")


def split_notes(lines: list[Line]) -> tuple[Notes, list[Line]]:
    """The notes among `lines`, and the other lines."""
    found: dict[str, str] = {}
    others = []
    for line in lines:
        word = line.tokens[0].text
        if not is_note(line):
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


def is_note(line: Line) -> bool:
    return line.tokens[0].text in NOTE_WORDS and Cursor(line).peek(1).kind == "string"


def is_source(line: Line) -> bool:
    return line.tokens[0].text == "source" and is_note(line)


def without_sources(lines: list[Line]) -> list[Line]:
    """A statement keeps no notes. Its sources are among the `quotes` of its declaration."""
    split_notes(list(filter(is_source, lines)))
    return [each for each in lines if not is_source(each)]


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
    cursor.children = []
    if len(below) > 1:
        hint = "put it in round brackets, inside which it may take several lines"
        raise error("syntax", below[1].start, "this value goes on past its line", hint)
    return whole(below[0], expression), notes


def setting(cursor: Cursor) -> nodes.Setting:
    name, indices = cursor.dotted_name(), []
    while cursor.accept("["):
        indices.append(expression(cursor))
        cursor.expect("]")
    path = name.name + "".join(f"[{index.span.text}]" for index in indices)
    span = cursor.since(name.span)
    return nodes.Setting(span, path, after(cursor, "="), tuple(indices))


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
            if cursor.at("..") or cursor.at(","):
                hint = "repeat the declaration for each count, or leave the line out"
                raise error("syntax", cursor.peek().span, "`players` takes one number here", hint)
        elif word.text == "with":
            variants = cursor.separated(lambda c: c.name("a variant"))
            context = replace(context, variants=context.variants + variants)
        else:
            context = replace(context, settings=context.settings + cursor.separated(setting))
        cursor.finish()
    return context, others
