"""Parsing the declarations that ask about a game: checks, cases, ambiguities and strategies."""

from rulespec.diagnostics import clash
from rulespec.syntax import nodes
from rulespec.syntax.cursor import Cursor
from rulespec.syntax.expressions import clauses, expression
from rulespec.syntax.lexer import Line
from rulespec.syntax.notes import require_some, split_context, split_notes, trailing_notes
from rulespec.syntax.statements import block

_CONTEXT = ("players", "with", "read", "set")


def condition(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    text = cursor.optional_string()
    cursor.expect(":")
    value = expression(cursor)
    return nodes.Question(name.span, keyword, name.name, text, value, notes=trailing_notes(cursor))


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
    notes, lines = split_notes([] if cursor.done else cursor.block())
    cursor.finish()
    return nodes.Question(name.span, keyword, name.name, question, _when(lines), notes=notes)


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


def known(cursor: Cursor, keyword: str) -> nodes.Declaration:
    first = cursor.name("a check")
    check = f"{first.name}:{cursor.name().name}" if cursor.accept(":") else first.name
    span = cursor.since(first.span)
    reason = cursor.string("the reason")
    notes, lines = split_notes([] if cursor.done else cursor.block())
    cursor.finish()
    context, lines = split_context(lines, span, *_CONTEXT)
    situation = _when(lines, *_CONTEXT)
    return nodes.Known(span, keyword, check, check, reason, context, situation, notes=notes)


def strategy(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    text = cursor.optional_string()
    notes, lines = split_notes(cursor.block())
    restrictions = []
    for line in lines:
        cursor = Cursor(line)
        action = cursor.name("an action")
        parameters = cursor.bracketed(Cursor.name)
        cursor.expect("only", "if")
        restrictions.append(nodes.Restriction(action.span, action, parameters, expression(cursor)))
        cursor.finish()
    return nodes.Strategy(name.span, keyword, name.name, text, tuple(restrictions), notes=notes)


def ambiguity(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    question = cursor.string("a question")
    notes, lines = split_notes(cursor.block())
    context, lines = split_context(lines, name.span, "with", "read")
    readings: dict[str, nodes.Reading] = {}
    for line in lines:
        cursor = Cursor(line)
        cursor.expect("reading")
        label = cursor.name()
        if label.name in readings:
            raise clash(f"the reading `{label.name}`", label.span, readings[label.name].span)
        text = cursor.string("what the reading says")
        readings[label.name] = nodes.Reading(label.span, label.name, text, trailing_notes(cursor))
    require_some(readings, "readings", name, 'add lines such as `reading name "text"`')
    return nodes.Ambiguity(
        name.span, keyword, name.name, question, tuple(readings.values()), context, notes=notes
    )


def _chance(cursor: Cursor) -> tuple[nodes.Expr, ...]:
    if not cursor.accept("with"):
        return ()
    cursor.expect("chance")
    return cursor.separated(expression)


def case(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    question = cursor.string("a question")
    notes, lines = split_notes(cursor.block())
    context, lines = split_context(lines, name.span, *_CONTEXT)
    given: nodes.Block = ()
    chance: tuple[nodes.Expr, ...] = ()
    given_at = None
    script: list[nodes.Attempt | nodes.Expect] = []
    for line in lines:
        cursor = Cursor(line)
        span = line.tokens[0].span.through(line.tokens[-1].span)
        word = cursor.one_of("given", "play", "refuse", "expect", *_CONTEXT)
        if word == "given":
            if given_at:
                raise clash("`given`", span, given_at)
            given_at, chance = span, _chance(cursor)
            given = () if cursor.done and chance else block(cursor.block())
        elif word == "expect":
            script.append(nodes.Expect(span, expression(cursor)))
        else:
            action, arguments = cursor.name("an action"), cursor.bracketed(expression)
            outcomes = _chance(cursor) if word == "play" else ()
            reason = cursor.string() if word == "refuse" and cursor.accept("because") else None
            script.append(nodes.Attempt(span, word == "play", action, arguments, outcomes, reason))
        cursor.finish()
    require_some(script, "`play`, `refuse` or `expect`", name, "add what the case should show")
    return nodes.Case(
        name.span, keyword, name.name, question, context, given, chance, (*script,), notes=notes
    )
