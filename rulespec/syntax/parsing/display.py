"""Parsing what only readers need: the words for things, and how a board is drawn."""

from rulespec.diagnostics import error
from rulespec.syntax import nodes
from rulespec.syntax.parsing.cursor import Cursor, Head, each_line
from rulespec.syntax.parsing.expressions import optional
from rulespec.syntax.parsing.notes import split_notes

LABELLED = ("value", "zone", "var", "phase", "action", "rule", "key")


def labels(cursor: Cursor, head: Head) -> nodes.Declaration:
    notes, lines = split_notes(cursor.block())
    return nodes.Labels(*head, each_line(lines, _label), notes=notes)


def _label(cursor: Cursor) -> nodes.Label:
    what = cursor.one_of(*LABELLED)
    start = cursor.peek().span
    named = cursor.dotted_name if what in ("value", "rule") else cursor.name
    name = str(cursor.number()) if what == "key" else named().name
    span = cursor.since(start)
    text = cursor.text("the words for it")
    return nodes.Label(span, what, name, (text,) if cursor.done else (text, cursor.text()))


def picture(cursor: Cursor, head: Head) -> nodes.Declaration:
    cell = cursor.name()
    cursor.expect("in")
    board = cursor.name("a board")
    notes, lines = split_notes(cursor.block())
    glyphs = each_line(lines, _glyph)
    return nodes.Picture(board.span, head.keyword, board.name, cell, glyphs, notes=notes)


def _glyph(cursor: Cursor) -> nodes.Glyph:
    span = cursor.peek().span
    text = cursor.string("what to draw")
    if not 1 <= len(text) <= 2 or not text.isprintable():
        hint = 'put the longer text in the legend: `"S" means "the samurai" if ...`'
        raise error("range", span, "a cell shows one or two characters", hint)
    legend = cursor.string() if cursor.accept("means") else ""
    return nodes.Glyph(span, text, legend, optional(cursor, "if"))
