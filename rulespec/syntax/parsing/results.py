"""Parsing the declarations that say who wins: `ranking`, `side` and `everybody loses`."""

from itertools import accumulate

from rulespec.syntax import nodes
from rulespec.syntax.parsing.cursor import Cursor, Head
from rulespec.syntax.parsing.expressions import expression, listed
from rulespec.syntax.parsing.notes import closing_value, trailing_notes

_AFTER_A_VALUE = ("if", "else", "and", "or", "implies", "in", "for", "by", "from", "after")


def ranking(cursor: Cursor, head: Head) -> nodes.Declaration:
    player = cursor.name()
    cursor.expect("by")
    ahead = range(len(cursor.tokens) - cursor.position)
    if not any(_has_direction(cursor, each) for each in ahead):
        keys = tuple((False, key) for key in listed(cursor))
    else:
        keys = cursor.bracketed(_key) if _is_all_in_brackets(cursor) else cursor.separated(_key)
    lowest, values = zip(*keys, strict=True)
    notes = trailing_notes(cursor)
    return nodes.Ranking(player.span, head.keyword, "", player, values, lowest, notes=notes)


def _key(cursor: Cursor) -> tuple[bool, nodes.Expr]:
    is_lowest = _has_direction(cursor, 0) and cursor.advance().text == "lowest"
    return is_lowest, expression(cursor)


def _has_direction(cursor: Cursor, ahead: int) -> bool:
    """Whether `lowest` or `highest` stands there before a value, and so is nobody's name."""
    word, following, third = (cursor.peek(ahead + n) for n in range(3))
    return (
        word.text in ("lowest", "highest")
        and following.kind in ("name", "number")
        and following.text not in _AFTER_A_VALUE
        and (following.text, third.text) != ("not", "in")
    )


def _is_all_in_brackets(cursor: Cursor) -> bool:
    words = [token.text for token in cursor.tokens[cursor.position : -2]]
    return all(accumulate((word == "(") - (word == ")") for word in words))


def side(cursor: Cursor, head: Head) -> nodes.Declaration:
    player = cursor.name("a name for the player")
    cursor.expect("=")
    value, notes = closing_value(cursor)
    return nodes.Side(player.span, head.keyword, "", player, value, notes=notes)


def loss(cursor: Cursor, head: Head) -> nodes.Declaration:
    cursor.expect("if")
    condition, notes = closing_value(cursor)
    return nodes.Loss(*head, condition, notes=notes)
