"""Parsing what ties a spec to its rulebook: `rulebook`, `ruling`, and where each quote stands."""

import re
from collections.abc import Iterator

from rulespec.diagnostics import error
from rulespec.provenance import Part, Quote
from rulespec.syntax import nodes
from rulespec.syntax.lexer import Line
from rulespec.syntax.parsing.cursor import Cursor, Head, each_line
from rulespec.syntax.parsing.notes import is_source, split_notes, trailing_notes

_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*", re.IGNORECASE)
_NO_RULE = 'write `no rule "sentence"`, or `no rule under "heading"`'
_NAMED_INSIDE = ("action", "reading", "rule", "define")
_NAMELESS = ("ranking", "side", "everybody", "players", "game", "labels", "rulespec")


def rulebook(cursor: Cursor, head: Head) -> nodes.Declaration:
    start, words = cursor.peek().span, []
    while cursor.peek().kind in ("name", "number") or cursor.at("-"):
        words.append(cursor.advance().text)
    if not _TAG.fullmatch(tag := "".join(words).replace("_", "-")):
        hint = 'write `rulebook en "rules.md"`, or `rulebook zh-TW "rules.pdf"`'
        raise error("syntax", start, "a rulebook needs its language, and then its file", hint)
    language, *rest = tag.split("-")
    tag = "-".join([language.lower(), *(n.title() if len(n) == 4 else n.upper() for n in rest)])
    file = cursor.text("the rulebook's file")
    encoding = cursor.string() if cursor.accept("encoding") else None
    marks = each_line(cursor.optional_block(), _no_rule, _NO_RULE)
    return nodes.Rulebook(head.span, head.keyword, tag, file, encoding, marks)


def _no_rule(cursor: Cursor) -> nodes.NoRule:
    cursor.expect("no", "rule")
    is_heading = cursor.accept("under")
    text = cursor.text("a heading" if is_heading else "a sentence")
    reason = cursor.string("the reason") if cursor.accept("because") else ""
    return nodes.NoRule(text.span, text.value, is_heading, reason)


def ruling(cursor: Cursor, head: Head) -> nodes.Declaration:
    question = cursor.optional_string()
    reading = cursor.name("a reading") if cursor.accept("=") else None
    author = cursor.string("who gave it") if cursor.accept("by") else ""
    date = cursor.string("a date") if cursor.accept("on") else ""
    notes = trailing_notes(cursor)
    hint = f'write `ruling {head.name} = READING`, or indent `answer "text"` under it'
    head.require_some(reading or notes.answer, "reading and no answer", hint)
    return nodes.Ruling(*head, question, reading, author, date, notes=notes)


def quotes(line: Line, within: tuple[Part, ...] = ()) -> Iterator[Quote]:
    """Those of a declaration that has parsed, at any depth."""
    if not any(map(is_source, line.walk())):
        return
    parts = (*within, _part(line, within))
    if sources := list(filter(is_source, line.children)):
        notes, _ = split_notes(sources)
        texts = (Cursor(Line(each.tokens[1:])).text() for each in sources)
        lines = tuple((each.value, each.span) for each in texts)
        yield Quote(lines, parts, notes.place, notes.authority)
    for child in line.children:
        yield from () if is_source(child) else quotes(child, parts)


def _part(line: Line, within: tuple[Part, ...]) -> Part:
    cursor = Cursor(line)
    is_edit = len(within) == 1 and within[0].kind == "variant" and cursor.peek(2).text != "to"
    is_edit = is_edit and cursor.peek(1).kind == "name"
    is_edit = is_edit and (cursor.accept("add") or cursor.accept("replace"))
    cursor.accept("unseen")
    word = cursor.advance().text
    span = line.start.through(line.tokens[-1].span)
    last = max(each.tokens[-1].span.line for each in line.walk())
    if not within or is_edit or word in _NAMED_INSIDE:
        if word in _NAMELESS:
            return Part(word, "", span, last)
        if cursor.peek().kind == "name":
            return Part(word, cursor.dotted_name().name, span, last)
    return Part("statement", span.text.removesuffix(":"), span, last)
