"""Parsing statements."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from rulespec import limits
from rulespec.diagnostics import InputError, Span, each_of, error, suggest
from rulespec.provenance import Notes
from rulespec.syntax import nodes
from rulespec.syntax.lexer import Line
from rulespec.syntax.parsing import asks, hints
from rulespec.syntax.parsing.cursor import Cursor, unescape, whole
from rulespec.syntax.parsing.expressions import (
    after,
    argument,
    clause,
    expression,
    key,
    keys,
    listed,
    optional,
    parse_fragment,
    postfix,
)
from rulespec.syntax.parsing.notes import NOTE_WORDS, split_notes, without_sources

_ASSIGNMENTS = ("=", "+=", "-=")
# After a variable that is itself called `from`.
_GOES_ON = ("from", "if")
_TEMPLATE_PART = re.compile(r"\{\{|\}\}|\{[^{}]*\}|[^{}]+|.")


def block(lines: list[Line]) -> nodes.Block:
    groups: list[list[Line]] = []
    for line in without_sources(lines):
        is_open = groups and _opens(groups[-1][0], "if") and not _is_last(groups[-1][-1])
        is_asking = groups and len(groups[-1]) == 1 and _opens(groups[-1][0], "ask")
        if (is_open and _opens(line, "elif", "else")) or (is_asking and _opens(line, "else")):
            groups[-1].append(line)
        else:
            groups.append([line])
    return each_of(groups, _group)


def _group(lines: list[Line]) -> nodes.Statement:
    if _opens(lines[0], "if"):
        return _if(lines)
    found = _statement(lines[0])
    return asks.with_else(found, lines[1], block) if lines[1:] else found


def _opens(line: Line, *words: str) -> bool:
    following = line.tokens[1].text if len(line.tokens) > 1 else ""
    return line.tokens[0].text in words and following not in _ASSIGNMENTS


def _is_last(branch: Line) -> bool:
    """`else if` is a mistake for `elif`, and the branches after it are no further one."""
    return _opens(branch, "else") and not Cursor(branch).at("else", "if")


def _if(lines: list[Line]) -> nodes.Statement:
    if len(lines) > limits.NESTING:
        raise limits.too_deep(lines[limits.NESTING].start)
    otherwise: nodes.Block = ()
    otherwise_notes = Notes()
    for span, condition, body, notes in reversed(each_of(lines, _branch)):
        if condition is None:
            otherwise, otherwise_notes = body, notes
        else:
            otherwise = (nodes.If(span, condition, body, otherwise, notes, otherwise_notes),)
            otherwise_notes = Notes()
    return otherwise[0]


def _branch(line: Line) -> tuple[Span, nodes.Expr | None, nodes.Block, Notes]:
    cursor = Cursor(line)
    word = cursor.advance()
    if word.text == "else" and cursor.at("if"):
        raise cursor.unexpected("`:`", "did you mean `elif`?")
    condition = None if word.text == "else" else expression(cursor)
    span = cursor.since(word.span)
    notes, lines = split_notes(cursor.block())
    return span, condition, block(lines) or (nodes.Pass(span),), notes


def _statement(line: Line) -> nodes.Statement:
    """Assignments and calls are told by their shape, so any word can name a variable or a rule."""
    word = line.tokens[0]
    if _opens(line, "elif", "else"):
        hint = "line it up with its `if`"
        raise error("syntax", word.span, f"this `{word.text}` follows no `if`", hint)
    if line.children and line.tokens[-1].text != ":":
        line = Line(line.tokens, without_sources(line.children))
    is_keyword = word.text in _KEYWORDS
    if is_keyword and len(line.tokens) > 1 and line.tokens[1].kind != "symbol":
        return whole(line, _keyword_statement)
    try:
        plain = whole(line, _assignment_or_call)
    except InputError:
        if not is_keyword:
            raise
        return whole(line, _keyword_statement)
    if is_keyword and isinstance(plain, nodes.RuleCall):
        with suppress(InputError):
            meant = whole(line, _keyword_statement)
            return meant if plain.owner else replace(plain, as_keyword=meant)
    return plain


def _assignment_or_call(cursor: Cursor) -> nodes.Statement:
    word = cursor.peek()
    is_word = word.kind == "name" and cursor.peek(1).kind not in ("name", "number", "string")
    if not is_word and not (word.text == "(" and any(n.text == "." for n in cursor.tokens)):
        hint = suggest(word.text, ["if", "elif", "else", *_KEYWORDS])
        if cursor.peek(1).kind == "string":
            hint = suggest(word.text, ["say", *NOTE_WORDS])
        if word.text in NOTE_WORDS:
            hint = "a note has a text, and stands under a declaration, an action or an `if`"
        hint = hints.STATEMENTS.get(word.text, hint)
        raise error("syntax", word.span, f"no statement starts with `{word.text}`", hint)
    target = postfix(cursor)
    if cursor.done and isinstance(target, nodes.Name):
        return nodes.RuleCall(target.span, target, ())
    if cursor.done and isinstance(target, nodes.Call):
        return nodes.RuleCall(target.span, target.callee, target.arguments)
    if cursor.done and isinstance(target, nodes.Attribute):
        return nodes.RuleCall(target.span, target.attribute, target.arguments, owner=target.base)
    op = cursor.one_of(*_ASSIGNMENTS)
    value = expression(cursor)
    return nodes.Assign(cursor.since(word.span), target, op, value)


def _keyword_statement(cursor: Cursor) -> nodes.Statement:
    word = cursor.advance()
    return _KEYWORDS[word.text](cursor, word.span.through(cursor.tokens[-2].span))


def _while(cursor: Cursor, span: Span) -> nodes.Statement:
    condition = expression(cursor)
    if not cursor.accept(",", "at", "most"):
        raise cursor.unexpected("a bound", "write `while CONDITION, at most N times:`")
    limit = expression(cursor)
    cursor.expect("times")
    return nodes.While(span, condition, limit, block(cursor.block()))


def _require(cursor: Cursor, span: Span) -> nodes.Statement:
    condition = expression(cursor)
    return nodes.Require(span, condition, cursor.string() if cursor.accept("else") else None)


def _move(cursor: Cursor, span: Span) -> nodes.Statement:
    amount = piece = None
    if cursor.accept("all", "from"):
        what, source = "all", expression(cursor)
    elif cursor.accept("the", "top"):
        what, amount = "top", None if cursor.at("from") else expression(cursor)
        source = after(cursor, "from")
    else:
        first = expression(cursor)
        if cursor.accept("of"):
            what, amount, piece = "kind", first, expression(cursor)
            source = after(cursor, "from")
        else:
            what, piece = "these", first
            source = optional(cursor, "from") or first
            if source is first and not cursor.at("to"):
                cursor.expect("of")
    end, target = _end_and_zone(cursor, "to")
    return nodes.Move(span, what, amount, piece, source, target, *_facing(cursor), end)


def _end(cursor: Cursor, span: Span) -> nodes.Statement:
    return nodes.Goto(span, None, after(cursor, "won", "by") if cursor.at("won") else None)


def _end_and_zone(cursor: Cursor, word: str) -> tuple[str, nodes.Expr]:
    cursor.expect(word)
    end = next((each for each in ("top", "bottom") if cursor.accept("the", each, "of")), "")
    if cursor.at("top", "of") or cursor.at("bottom", "of"):
        raise cursor.unexpected("a zone", f"did you mean `the {cursor.peek().text} of`?")
    return end, expression(cursor)


def _facing(cursor: Cursor) -> tuple[bool, bool]:
    side = cursor.one_of("up", "down") if cursor.accept("face") else None
    return side == "up", side == "down"


def _some_of_a_kind(cursor: Cursor) -> tuple[nodes.Expr | None, nodes.Expr]:
    first = expression(cursor)
    return (first, expression(cursor)) if cursor.accept("of") else (None, first)


def _add(cursor: Cursor, span: Span) -> nodes.Statement:
    (amount, piece), (end, target) = _some_of_a_kind(cursor), _end_and_zone(cursor, "to")
    return nodes.Move(span, "kind", amount, piece, None, target, *_facing(cursor), end)


def _remove(cursor: Cursor, span: Span) -> nodes.Statement:
    (amount, piece), source = _some_of_a_kind(cursor), after(cursor, "from")
    return nodes.Move(span, "kind", amount, piece, source, None)


def _draw(cursor: Cursor, span: Span) -> nodes.Statement:
    if cursor.at("from") and cursor.peek(1).kind == "name" and cursor.peek(1).text not in _GOES_ON:
        raise cursor.unexpected("how many to draw", "did you mean `draw 1 from`?")
    up_to, amount = cursor.accept("up", "to"), expression(cursor)
    (source_end, source), (end, target) = (_end_and_zone(cursor, word) for word in ("from", "to"))
    facing = _facing(cursor)
    discards = after(cursor, "reshuffling") if cursor.accept(",") else None
    return nodes.Draw(span, amount, source, target, *facing, end, source_end, up_to, discards)


def _pass(cursor: Cursor, span: Span) -> nodes.Statement:
    if cursor.done:
        return nodes.Pass(span)
    source, receiver = expression(cursor), after(cursor, "to")
    return nodes.PassOn(span, source, receiver, clause(cursor) if cursor.accept("for") else None)


def _sort(cursor: Cursor, span: Span) -> nodes.Statement:
    if cursor.peek(1).text != "in":
        return nodes.Sort(span, None, expression(cursor), ())
    piece, zone = cursor.name(), after(cursor, "in")
    cursor.expect("by")
    return nodes.Sort(span, piece, zone, cursor.separated(key))


def _roll(cursor: Cursor, span: Span) -> nodes.Statement:
    target = expression(cursor)
    return nodes.Roll(span, target, argument(cursor) if cursor.accept("among") else None)


def _say(cursor: Cursor, span: Span) -> nodes.Statement:
    quoted = cursor.peek()
    template = cursor.string()
    parts: list[str | nodes.Expr] = []
    sources = []
    for match in _TEMPLATE_PART.finditer(quoted.text, 1, len(quoted.text) - 1):
        part = match[0]
        place = replace(quoted.span, column=quoted.span.column + match.start(), length=len(part))
        if part in ("{", "}"):
            cause = f"this `{part}` has no partner"
            raise error("syntax", place, cause, f"write `{part * 2}` for a plain brace")
        if part in ("{{", "}}"):
            parts.append(part[0])
        elif part.startswith("{"):
            inside = replace(place, column=place.column + 1, length=len(part) - 2)
            parts.append(parse_fragment(inside))
            sources.append(inside.text)
        else:
            parts.append(unescape(part))
    return nodes.Say(span, tuple(parts), template, tuple(sources))


def _flip(cursor: Cursor, span: Span) -> nodes.Statement:
    subject = expression(cursor)
    cursor.expect("face", "up")
    return nodes.Reveal(span, subject, None, face_up=True)


def _tally(cursor: Cursor, span: Span) -> nodes.Tally:
    metric, indices = cursor.name("a metric"), cursor.indices(expression)
    return nodes.Tally(span, metric, indices, optional(cursor, "by"))


_KEYWORDS: dict[str, Callable[[Cursor, Span], nodes.Statement]] = {
    "let": lambda c, span: nodes.Let(span, c.name(), after(c, "=")),
    "for": lambda c, span: nodes.For(span, clause(c), keys(c), block(c.block())),
    "while": _while,
    "ask": lambda c, span: asks.ask(c, span, block),
    "goto": lambda c, span: nodes.Goto(span, expression(c)),
    "end": _end,
    "return": lambda c, span: nodes.Return(span, None if c.done else expression(c)),
    "break": lambda c, span: nodes.Break(span),
    "pass": _pass,
    "require": _require,
    "move": _move,
    "add": _add,
    "remove": _remove,
    "draw": _draw,
    "shuffle": lambda c, span: nodes.Shuffle(span, expression(c)),
    "sort": _sort,
    "swap": lambda c, span: nodes.Swap(span, expression(c), after(c, "with")),
    "reset": lambda c, span: nodes.Reset(span, listed(c)),
    "roll": _roll,
    "reveal": lambda c, span: nodes.Reveal(span, expression(c), optional(c, "to")),
    "turn": _flip,
    "say": _say,
    "ensure": lambda c, span: nodes.Ensure(span, c.name(), after(c, ":")),
    "tally": _tally,
    "mark": lambda c, span: nodes.Mark(span, c.name("an edge")),
}
KEYWORDS = tuple(_KEYWORDS)
