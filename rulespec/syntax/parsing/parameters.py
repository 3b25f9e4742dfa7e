"""Parsing parameters."""

from dataclasses import replace

from rulespec.syntax import nodes
from rulespec.syntax.parsing.cursor import Cursor
from rulespec.syntax.parsing.expressions import optional, type_expression

_ONLY_ACTIONS = (
    "only an action's parameter can be narrowed; give this one a type, as in `p: Player`"
)


def parameter(cursor: Cursor) -> nodes.Parameter:
    found = _heading(cursor, may_narrow=False)
    if cursor.at("if"):
        raise cursor.unexpected("`)`", _ONLY_ACTIONS)
    return found


def choice(cursor: Cursor) -> nodes.Parameter:
    """An action's parameter, which may be narrowed."""
    found = _heading(cursor, may_narrow=True)
    found = replace(found, condition=optional(cursor, "if"))
    if (found.is_narrowed or found.condition) and cursor.accept("else"):
        return replace(found, reason=cursor.string("a reason"))
    return found


def _heading(cursor: Cursor, *, may_narrow: bool) -> nodes.Parameter:
    is_called_secret = cursor.peek(1).text == "in" and cursor.peek(2).text not in (":", "in")
    secret = cursor.peek(1).kind == "name" and not is_called_secret and cursor.accept("secret")
    name = cursor.name()
    is_narrowed = may_narrow and cursor.accept("in")
    if not is_narrowed and not cursor.accept(":"):
        hint = f"write `{name.name}: TYPE`, such as `Player` or `1..6`"
        raise cursor.unexpected("a type", _ONLY_ACTIONS if cursor.at("in") else hint)
    type_ = type_expression(cursor)
    return nodes.Parameter(name.span, name.name, type_, secret, is_narrowed=is_narrowed)
