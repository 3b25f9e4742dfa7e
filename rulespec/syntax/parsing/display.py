"""Parsing what only readers need: the words for things, and how a board is drawn."""

from rulespec.diagnostics import each_of, error
from rulespec.syntax import nodes
from rulespec.syntax.parsing.cursor import Cursor
from rulespec.syntax.parsing.expressions import expression
from rulespec.syntax.parsing.notes import split_notes

_LABELLED = ("value", "zone", "var", "phase", "action", "rule", "key")


def labels(cursor: Cursor, keyword: str) -> nodes.Declaration:
    span = cursor.tokens[cursor.position - 1].span
    notes, lines = split_notes(cursor.block())
    return nodes.Labels(span, keyword, "", each_of(map(Cursor, lines), _label), notes=notes)


def _label(cursor: Cursor) -> nodes.Label:
    what = cursor.one_of(*_LABELLED)
    start = cursor.peek().span
    name = str(cursor.number()) if what == "key" else cursor.name().name
    if what == "value" and cursor.accept("."):
        name += f".{cursor.name().name}"
    span = cursor.since(start)
    texts = [nodes.Text(cursor.peek().span, cursor.string("the words for it"))]
    if not cursor.done:
        texts.append(nodes.Text(cursor.peek().span, cursor.string()))
    cursor.finish()
    return nodes.Label(span, what, name, tuple(texts))


def picture(cursor: Cursor, keyword: str) -> nodes.Declaration:
    cell = cursor.name()
    cursor.expect("in")
    board = cursor.name("a board")
    notes, lines = split_notes(cursor.block())
    glyphs = each_of(map(Cursor, lines), _glyph)
    return nodes.Picture(board.span, keyword, board.name, cell, glyphs, notes=notes)


def _glyph(cursor: Cursor) -> nodes.Glyph:
    span = cursor.peek().span
    text = cursor.string("what to draw")
    if not 1 <= len(text) <= 2 or not text.isprintable():
        hint = 'put the longer text in the legend: `"S" means "the samurai" if ...`'
        raise error("range", span, "a cell shows one or two characters", hint)
    legend = cursor.string() if cursor.accept("means") else ""
    condition = expression(cursor) if cursor.accept("if") else None
    cursor.finish()
    return nodes.Glyph(span, text, legend, condition)
