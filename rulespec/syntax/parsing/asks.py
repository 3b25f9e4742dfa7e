"""Parsing `ask`."""

from collections.abc import Callable
from dataclasses import replace

from rulespec.diagnostics import Span, each_of, error
from rulespec.provenance import Notes
from rulespec.syntax import nodes
from rulespec.syntax.lexer import Line
from rulespec.syntax.parsing.cursor import Cursor
from rulespec.syntax.parsing.expressions import expression
from rulespec.syntax.parsing.notes import split_notes
from rulespec.syntax.parsing.parameters import choice

_Parse = Callable[[list[Line]], nodes.Block]
_UNDER = "under `ask PLAYER:` stand `action NAME:` blocks; for one, write `ask PLAYER to NAME:`"


def ask(cursor: Cursor, span: Span, block: _Parse) -> nodes.Ask:
    player = expression(cursor)
    if not cursor.accept("to"):
        if not cursor.at(":"):
            cursor.expect("to")
        if player.span.text.split()[-2:] == ["or", "decline"]:
            hint = "write `action decline: pass` among the others"
            raise error("syntax", span, "`or decline` follows a single action", hint)
        notes, lines = split_notes(cursor.block())
        actions = each_of(lines, lambda line: _action(Cursor(line, _UNDER), block))
        if not actions:
            raise error("syntax", span, "this `ask` has no action", _UNDER)
        nodes.by_name(actions, "the action")
        shared = (n if n.notes != Notes() else replace(n, notes=notes) for n in actions)
        return nodes.Ask(span, player, tuple(shared))
    name, parameters = cursor.name("an action"), cursor.bracketed(choice)
    declining = []
    if cursor.accept("or"):
        declining.append(nodes.Rule(cursor.peek().span, "action", "decline", (), ()))
        cursor.expect("decline")
    if if_able := cursor.accept("if"):
        cursor.expect("able")
    notes, lines = split_notes(cursor.block())
    offered = nodes.Rule(name.span, "action", name.name, parameters, block(lines), notes=notes)
    nodes.by_name(actions := (offered, *declining), "the action")
    return nodes.Ask(span, player, actions, bool(declining), if_able)


def _action(cursor: Cursor, block: _Parse) -> nodes.Rule:
    if cursor.at("unseen", "action"):
        hint = "everybody sees that a player is asked; make the choice a `secret` argument"
        raise error("syntax", cursor.peek().span, "an action under `ask` cannot be unseen", hint)
    cursor.expect("action")
    name, parameters = cursor.name(), cursor.bracketed(choice)
    notes, lines = split_notes(cursor.block())
    return nodes.Rule(name.span, "action", name.name, parameters, block(lines), notes=notes)


def with_else(found: nodes.Statement, line: Line, block: _Parse) -> nodes.Ask:
    cursor = Cursor(line)
    word = cursor.advance()
    if not isinstance(found, nodes.Ask) or not (found.may_decline or found.if_able):
        hint = "end the `ask` with `or decline` or `if able`; or line this up with its `if`"
        raise error("syntax", word.span, "nothing can lead to this `else`", hint)
    return replace(found, otherwise=block(cursor.block()))
