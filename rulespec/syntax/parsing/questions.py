"""Parsing the declarations that ask about a game: checks, cases, ambiguities and strategies."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rulespec.diagnostics import Diagnostic, Span, clash, each_of, error, warning
from rulespec.syntax import nodes
from rulespec.syntax.lexer import Line
from rulespec.syntax.parsing.cursor import Cursor
from rulespec.syntax.parsing.expressions import clauses, expression, listed
from rulespec.syntax.parsing.notes import (
    closing_value,
    require_some,
    split_context,
    split_notes,
    split_question_notes,
    trailing_notes,
)
from rulespec.syntax.parsing.statements import block

_CONTEXT = ("players", "with", "read", "set")


def condition(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    text = cursor.optional_string()
    cursor.expect(":")
    value, notes = closing_value(cursor)
    return nodes.Question(name.span, keyword, name.name, text, value, notes=notes)


def metric(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    text = cursor.optional_string()
    value = expression(cursor) if cursor.accept("=") else None
    return nodes.Question(name.span, keyword, name.name, text, value, notes=trailing_notes(cursor))


def _when(lines: list[Line], *other_words: str) -> nodes.Expr | None:
    found: nodes.Expr | None = None
    for line in lines:
        cursor = Cursor(line)
        cursor.one_of("when", *other_words)
        if found:
            raise clash("`when`", line.tokens[0].span, found.span)
        found = expression(cursor)
        cursor.finish()
    return found


def edge(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    question = cursor.string("a question")
    notes, lines = split_question_notes([] if cursor.done else cursor.block())
    cursor.finish()
    when = _when(lines, "about")
    return nodes.Question(name.span, keyword, name.name, question, when, notes=notes)


def secret(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    over = clauses(cursor)
    cursor.expect(":")
    subject = expression(cursor)
    cursor.expect("from")
    watcher = expression(cursor)
    during = expression(cursor) if cursor.accept("while") else None
    notes = trailing_notes(cursor)
    return nodes.Secret(name.span, keyword, name.name, over, subject, watcher, during, notes=notes)


def check_name(cursor: Cursor) -> nodes.Name:
    first = cursor.name("a check")
    check = f"{first.name}:{cursor.name().name}" if cursor.accept(":") else first.name
    return nodes.Name(cursor.since(first.span), check)


def known(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = check_name(cursor)
    check, span = name.name, name.span
    reason = cursor.string("the reason")
    notes, lines = split_notes([] if cursor.done else cursor.block())
    cursor.finish()
    context, lines = split_context(lines, span, *_CONTEXT)
    situation = _when(lines, *_CONTEXT)
    return nodes.Known(span, keyword, check, check, reason, context, situation, notes=notes)


def witness(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = check_name(cursor)
    check, span = name.name, name.span
    file = nodes.Text(cursor.peek().span, cursor.string("the file of a saved play"))
    notes, lines = split_notes([] if cursor.done else cursor.block())
    cursor.finish()
    context, lines = split_context(lines, span, *_CONTEXT)
    for line in lines:
        Cursor(line).one_of(*_CONTEXT)
    return nodes.Witness(span, keyword, check, file, context, notes=notes)


def measure(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    cursor.expect(":")
    values = listed(cursor)
    return nodes.Measure(name.span, keyword, name.name, values, notes=trailing_notes(cursor))


def position(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    text = cursor.optional_string()
    notes, lines = split_notes(cursor.block())
    return nodes.Position(name.span, keyword, name.name, text, block(lines), notes=notes)


def strategy(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    text = cursor.optional_string()
    notes, lines = split_notes(cursor.block())
    restrictions = []
    bases: list[nodes.Name] = []
    claimed: dict[str, list[nodes.Expr]] = {"by": [], "from": [], "keeps": [], "given": []}

    def read(line: Line) -> None:
        cursor = Cursor(line)
        words = [token.text for token in line.tokens]
        is_restriction = ("only", "if") in pairwise(words)
        if not is_restriction and cursor.accept("with"):
            bases.extend(cursor.separated(lambda c: c.name("a strategy")))
        elif not is_restriction and words[0] in claimed:
            claimed[cursor.advance().text].append(expression(cursor))
        else:
            action = cursor.name("an action")
            parameters = cursor.bracketed(Cursor.name)
            cursor.expect("only", "if")
            test = expression(cursor)
            restrictions.append(nodes.Restriction(action.span, action, parameters, test))
        cursor.finish()

    each_of(lines, read)
    claim = _claim(name, claimed) if any(claimed.values()) else None
    return nodes.Strategy(
        name.span, keyword, name.name, text, (*restrictions,), claim, (*bases,), notes=notes
    )


def _claim(name: nodes.Name, lines: dict[str, list[nodes.Expr]]) -> nodes.Claim:
    for word in ("by", "from", "keeps"):
        if not lines[word]:
            hint = "a strategy that is checked has `by PLAYER`, `from CONDITION` and `keeps GOAL`"
            raise error("syntax", name.span, f"`{name.name}` has no `{word}` line", hint)
        if len(lines[word]) > 1:
            raise clash(f"`{word}`", lines[word][1].span, lines[word][0].span)
    player, start, goal = lines["by"][0], lines["from"][0], lines["keeps"][0]
    return nodes.Claim(name.span, player, start, goal, tuple(lines["given"]))


def ambiguity(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    question = cursor.string("a question")
    notes, lines = split_notes(cursor.block())
    context, lines = split_context(lines, name.span, "with", "read")
    readings: dict[str, nodes.Reading] = {}

    def read(cursor: Cursor) -> None:
        cursor.expect("reading")
        label = cursor.name()
        if label.name in readings:
            raise clash(f"the reading `{label.name}`", label.span, readings[label.name].span)
        text = cursor.string("what the reading says")
        readings[label.name] = nodes.Reading(label.span, label.name, text, trailing_notes(cursor))

    each_of(map(Cursor, lines), read)
    require_some(readings, "readings", name, 'add lines such as `reading name "text"`')
    return nodes.Ambiguity(
        name.span, keyword, name.name, question, tuple(readings.values()), context, notes=notes
    )


def _chance(cursor: Cursor) -> tuple[nodes.Expr, ...]:
    if not cursor.accept("with"):
        return ()
    cursor.expect("chance")
    return listed(cursor)


def case(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    question = cursor.string("a question")
    notes, lines = split_question_notes(cursor.block())
    context, lines = split_context(lines, name.span, *_CONTEXT)
    parts = each_of(lines, _case_line)
    openings = [part for part in parts if isinstance(part, _Given)]
    if len(openings) > 1:
        raise clash("`given`", openings[1].span, openings[0].span)
    _, given, chance = openings[0] if openings else (None, (), ())
    script = tuple(part for part in parts if not isinstance(part, _Given))
    return nodes.Case(
        name.span, keyword, name.name, question, context, given, chance, script, notes=notes
    )


def late_givens(line: Line) -> Iterator[Diagnostic]:
    """In `line`, if it is a case, or in one under it."""
    words = [child.tokens[0].text for child in line.children]
    if Cursor(line).at("variant"):
        yield from (each for child in line.children for each in late_givens(child))
    elif "case" in (token.text for token in line.tokens[:2]) and "given" in words:
        at = words.index("given")
        if {"play", "refuse", "expect"} & {*words[:at]}:
            cause = "`given` runs first, before the lines above it"
            yield warning("no-effect", line.children[at].tokens[0].span, cause, "move it up")


class _Given(NamedTuple):
    span: Span
    body: nodes.Block
    chance: tuple[nodes.Expr, ...]


def _case_line(line: Line) -> _Given | nodes.Attempt | nodes.Expect:
    cursor = Cursor(line)
    span = line.tokens[0].span.through(line.tokens[-1].span)
    word = cursor.one_of("given", "play", "refuse", "expect", "about", *_CONTEXT)
    part: _Given | nodes.Attempt | nodes.Expect
    if word == "given":
        chance = _chance(cursor)
        part = _Given(span, () if cursor.done and chance else block(cursor.block()), chance)
    elif word == "expect":
        part = nodes.Expect(span, expression(cursor))
    else:
        action, arguments = cursor.name("an action"), cursor.bracketed(expression)
        outcomes = _chance(cursor) if word == "play" else ()
        reason = cursor.string() if word == "refuse" and cursor.accept("because") else None
        part = nodes.Attempt(span, word == "play", action, arguments, outcomes, reason)
    cursor.finish()
    return part
