"""Parsing the declarations that ask about a game: checks, cases, ambiguities and strategies."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from rulespec.diagnostics import Span, clash, error
from rulespec.provenance import SUBJECTS, Notes, Subject
from rulespec.syntax import nodes
from rulespec.syntax.lexer import Line
from rulespec.syntax.parsing.cursor import Cursor, Head, each_line
from rulespec.syntax.parsing.expressions import (
    after,
    clauses,
    expression,
    listed,
    optional,
    type_expression,
)
from rulespec.syntax.parsing.notes import closing_value, split_context, split_notes, trailing_notes
from rulespec.syntax.parsing.statements import block

_CONTEXT = ("players", "with", "read", "set")
_SHOWING = "write `in RULE` for all that a rule shows, or `in RULE: reveal VALUE` for one line"


def condition(cursor: Cursor, head: Head) -> nodes.Declaration:
    text = cursor.optional_string()
    cursor.expect(":")
    value, notes = closing_value(cursor)
    return nodes.Question(*head, text, value, notes=notes)


def metric(cursor: Cursor, head: Head) -> nodes.Declaration:
    indices = cursor.indices(_metric_index)
    text = cursor.optional_string()
    value = optional(cursor, "=")
    return nodes.Question(*head, text, value, indices, notes=trailing_notes(cursor))


def _metric_index(cursor: Cursor) -> nodes.MetricIndex:
    start, variable = cursor.peek().span, None
    if cursor.peek(1).text == "in":
        variable = cursor.name()
        cursor.advance()
    type_ = type_expression(cursor)
    return nodes.MetricIndex(cursor.since(start), variable, type_)


def _with_subjects(lines: list[Line]) -> tuple[Notes, list[Line]]:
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
    name = cursor.dotted_name()
    return Subject(kind, name.name, name.span)


def _when(lines: list[Line], *other_words: str) -> nodes.Expr | None:
    found: nodes.Expr | None = None
    for line in lines:
        cursor = Cursor(line)
        cursor.one_of("when", *other_words)
        if found:
            raise clash("`when`", line.start, found.span)
        found = expression(cursor)
        cursor.finish()
    return found


def edge(cursor: Cursor, head: Head) -> nodes.Declaration:
    question = cursor.string("a question")
    notes, lines = _with_subjects(cursor.optional_block())
    when = _when(lines, "about")
    return nodes.Question(*head, question, when, notes=notes)


def secret(cursor: Cursor, head: Head) -> nodes.Declaration:
    over = clauses(cursor)
    subject, watcher, during = after(cursor, ":"), after(cursor, "from"), optional(cursor, "while")
    if not cursor.accept("until"):
        return nodes.Secret(*head, over, subject, watcher, during, notes=trailing_notes(cursor))
    cursor.expect("shown")
    if cursor.at(":"):
        notes, lines = split_notes(cursor.block())
        showings = each_line(lines, _showing, _SHOWING)
    else:
        showings = () if cursor.done else (_showing(cursor),)
        notes = trailing_notes(cursor)
    return nodes.Secret(*head, over, subject, watcher, during, True, showings, notes=notes)


def _showing(cursor: Cursor) -> nodes.Showing:
    start = cursor.peek().span
    cursor.expect("in")
    places = cursor.separated(lambda each: each.dotted_name("a rule, an action or a phase"))
    test, span = optional(cursor, "if"), cursor.since(start)
    return nodes.Showing(span, places, test, block(cursor.block()) if cursor.at(":") else ())


def possible(cursor: Cursor, head: Head) -> nodes.Declaration:
    over = clauses(cursor)
    goal, during = after(cursor, ":"), optional(cursor, "while")
    return nodes.Possible(*head, over, goal, during, notes=trailing_notes(cursor))


def known(cursor: Cursor, head: Head) -> nodes.Declaration:
    reason = cursor.string("the reason")
    notes, lines = split_notes(cursor.optional_block())
    context, lines = split_context(lines, head.span, *_CONTEXT)
    situation = _when(lines, *_CONTEXT)
    return nodes.Known(*head, reason, context, situation, notes=notes)


def witness(cursor: Cursor, head: Head) -> nodes.Declaration:
    file = cursor.text("the file of a saved play")
    notes, lines = split_notes(cursor.optional_block())
    context, lines = split_context(lines, head.span, *_CONTEXT)
    for line in lines:
        Cursor(line).one_of(*_CONTEXT)
    return nodes.Witness(*head, file, context, notes=notes)


def measure(cursor: Cursor, head: Head) -> nodes.Declaration:
    cursor.expect(":")
    values = listed(cursor)
    return nodes.Measure(*head, values, notes=trailing_notes(cursor))


def position(cursor: Cursor, head: Head) -> nodes.Declaration:
    text = cursor.optional_string()
    notes, lines = split_notes(cursor.block())
    return nodes.Position(*head, text, block(lines), notes=notes)


def strategy(cursor: Cursor, head: Head) -> nodes.Declaration:
    text = cursor.optional_string()
    notes, lines = split_notes(cursor.block())
    restrictions, preferences = [], []
    bases: list[nodes.Name] = []
    claimed: dict[str, list[nodes.Expr]] = {"by": [], "from": [], "keeps": [], "given": []}

    def read(cursor: Cursor) -> None:
        words = [token.text for token in cursor.tokens]
        is_restriction = ("only", "if") in pairwise(words)
        if not is_restriction and cursor.accept("with"):
            bases.extend(cursor.separated(lambda c: c.name("a strategy")))
        elif not is_restriction and cursor.accept("prefer"):
            action, arguments = cursor.name("an action"), cursor.bracketed(expression)
            condition = expression(cursor) if cursor.accept("if") else None
            preferences.append(nodes.Preference(action.span, action, arguments, condition))
        elif not is_restriction and words[0] in claimed:
            claimed[cursor.advance().text].append(expression(cursor))
        else:
            action = cursor.name("an action")
            parameters = cursor.bracketed(Cursor.name)
            test = after(cursor, "only", "if")
            restrictions.append(nodes.Restriction(action.span, action, parameters, test))

    each_line(lines, read)
    claim = _claim(head, claimed) if any(claimed.values()) else None
    return nodes.Strategy(
        *head, text, (*restrictions,), claim, (*bases,), (*preferences,), notes=notes
    )


def _claim(head: Head, lines: dict[str, list[nodes.Expr]]) -> nodes.Claim:
    for word in ("by", "from", "keeps"):
        if not lines[word]:
            hint = "a strategy that is checked has `by PLAYER`, `from CONDITION` and `keeps GOAL`"
            raise error("syntax", head.span, f"`{head.name}` has no `{word}` line", hint)
        if len(lines[word]) > 1:
            raise clash(f"`{word}`", lines[word][1].span, lines[word][0].span)
    player, start, goal = lines["by"][0], lines["from"][0], lines["keeps"][0]
    return nodes.Claim(head.span, player, start, goal, tuple(lines["given"]))


def ambiguity(cursor: Cursor, head: Head) -> nodes.Declaration:
    question = cursor.string("a question")
    notes, lines = split_notes(cursor.block())
    context, lines = split_context(lines, head.span, "with", "read")
    readings: dict[str, nodes.Reading] = {}

    def read(cursor: Cursor) -> None:
        cursor.expect("reading")
        label = cursor.name()
        if label.name in readings:
            raise clash(f"the reading `{label.name}`", label.span, readings[label.name].span)
        text = cursor.string("what the reading says")
        readings[label.name] = nodes.Reading(label.span, label.name, text, trailing_notes(cursor))

    each_line(lines, read)
    head.require_some(readings, "readings", 'add lines such as `reading name "text"`')
    return nodes.Ambiguity(*head, question, tuple(readings.values()), context, notes=notes)


def _chance(cursor: Cursor) -> tuple[nodes.Expr, ...]:
    if not cursor.accept("with"):
        return ()
    cursor.expect("chance")
    return listed(cursor)


def case(cursor: Cursor, head: Head) -> nodes.Declaration:
    question = cursor.string("a question")
    notes, lines = _with_subjects(cursor.block())
    context, lines = split_context(lines, head.span, *_CONTEXT)
    parts = each_line(lines, _case_line)
    openings = [part for part in parts if isinstance(part, _Given)]
    if len(openings) > 1:
        raise clash("`given`", openings[1].span, openings[0].span)
    _, given, chance = openings[0] if openings else (None, (), ())
    script = tuple(part for part in parts if not isinstance(part, _Given))
    return nodes.Case(*head, question, context, given, chance, script, notes=notes)


class _Given(NamedTuple):
    span: Span
    body: nodes.Block
    chance: tuple[nodes.Expr, ...]


def _case_line(cursor: Cursor) -> _Given | nodes.Attempt | nodes.Expect:
    span = cursor.peek().span.through(cursor.tokens[-2].span)
    word = cursor.one_of("given", "play", "refuse", "expect", "about", *_CONTEXT)
    if word == "given":
        chance = _chance(cursor)
        return _Given(span, () if cursor.done and chance else block(cursor.block()), chance)
    if word == "expect":
        return nodes.Expect(span, expression(cursor))
    action, arguments = cursor.name("an action"), cursor.bracketed(expression)
    outcomes = _chance(cursor) if word == "play" else ()
    reason = cursor.string() if word == "refuse" and cursor.accept("because") else None
    return nodes.Attempt(span, word == "play", action, arguments, outcomes, reason)
