"""Parsing the declarations that say who wins: `ranking`, `side` and `everybody loses`."""

from itertools import accumulate

from rulespec.syntax import nodes
from rulespec.syntax.parsing.cursor import Cursor, Head
from rulespec.syntax.parsing.expressions import key
from rulespec.syntax.parsing.notes import closing_value, trailing_notes


def ranking(cursor: Cursor, head: Head) -> nodes.Declaration:
    player = cursor.name()
    cursor.expect("by")
    keys = cursor.bracketed(key) if _is_all_in_brackets(cursor) else cursor.separated(key)
    return nodes.Ranking(player.span, head.keyword, "", player, keys, notes=trailing_notes(cursor))


def _is_all_in_brackets(cursor: Cursor) -> bool:
    """Keys may stand in brackets so as to take several lines."""
    words = [token.text for token in cursor.tokens[cursor.position : -2]]
    depths = accumulate((word == "(") - (word == ")") for word in words)
    return len(words) > 1 and all(depths)


def side(cursor: Cursor, head: Head) -> nodes.Declaration:
    player = cursor.name("a name for the player")
    cursor.expect("=")
    value, notes = closing_value(cursor)
    return nodes.Side(player.span, head.keyword, "", player, value, notes=notes)


def loss(cursor: Cursor, head: Head) -> nodes.Declaration:
    cursor.expect("if")
    condition, notes = closing_value(cursor)
    return nodes.Loss(*head, condition, notes=notes)
