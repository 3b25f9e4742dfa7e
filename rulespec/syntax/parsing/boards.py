"""Parsing the declarations of boards, and of the links between places."""

from dataclasses import replace

from rulespec.diagnostics import error
from rulespec.syntax import nodes
from rulespec.syntax.parsing import components, hints
from rulespec.syntax.parsing.cursor import Cursor, Head, each_line
from rulespec.syntax.parsing.expressions import after, expression, optional
from rulespec.syntax.parsing.notes import setting, split_notes, trailing_notes


def board(cursor: Cursor, head: Head) -> nodes.Declaration:
    attributes = cursor.bracketed(components.attribute)
    if indexed := [each for each in attributes if each.index]:
        cause = "a board's attribute has no index"
        raise error("arity", indexed[0].span, cause, "declare one attribute for each layer")
    layout, shape = "squares", ""
    size: tuple[nodes.Expr, ...] = ()
    if cursor.accept(":"):
        if cursor.at("from"):
            raise cursor.unexpected("`squares` or `hexes`", "name one, or remove the `:`")
        if cursor.peek().text not in ("squares", "hexes") or cursor.peek(1).text == "by":
            shape, size = "rectangle", (expression(cursor), after(cursor, "by"))
        layout = cursor.one_of("squares", "hexes")
        if layout == "squares" and cursor.accept("with"):
            layout = cursor.one_of("diagonals")
        if not size and cursor.at("in"):
            if layout != "hexes":
                raise cursor.unexpected(
                    "`from`", "only hexes lie `in a hexagon` or `in a triangle`"
                )
            cursor.expect("in", "a")
            shape, size = cursor.one_of("hexagon", "triangle"), (after(cursor, "of", "side"),)
    file = None if size else after(cursor, "from")
    encoding = optional(cursor, "encoding") if file else None
    notes = trailing_notes(cursor)
    declared = nodes.Family(*head, attributes, (), file, encoding=encoding, notes=notes)
    return replace(declared, layout=layout, size=size, shape=shape)


def links(cursor: Cursor, head: Head) -> nodes.Declaration:
    """Its ends are two attributes more."""
    attributes = cursor.bracketed(components.attribute)
    if taken := [each for each in attributes if each.name in nodes.ENDS]:
        cause = f"every link has `{taken[0].name}`, for one of its ends"
        raise error("duplicate", taken[0].span, cause, "remove it, or give it another name")
    cursor.expect("between")
    places = cursor.name("a type of places")
    ends = (nodes.Parameter(head.span, end, places) for end in nodes.ENDS)
    declared = nodes.Family(*head, (*ends, *attributes), (), None, places=places)
    if cursor.accept("from"):
        file, sheet = expression(cursor), optional(cursor, "sheet")
        encoding, notes = optional(cursor, "encoding"), trailing_notes(cursor)
        return replace(declared, file=file, sheet=sheet, encoding=encoding, notes=notes)
    if cursor.done:
        return replace(declared, notes=trailing_notes(cursor))
    notes, lines = split_notes(cursor.block())
    namer = nodes.LinkNamer()
    rows = each_line(lines, lambda line: line.separated(lambda c: _link(c, namer)), hints.LINK)
    return replace(declared, members=tuple(link for row in rows for link in row), notes=notes)


def _link(cursor: Cursor, namer: nodes.LinkNamer) -> nodes.Member:
    name = None
    if cursor.peek(1).text == "=":
        name = cursor.name()
        cursor.advance()
    one = cursor.name("a place")
    cursor.expect("to")
    other = cursor.name("a place")
    name = name or nodes.Name(cursor.since(one.span), namer(one.name, other.name))
    ends = (nodes.Setting(n.span, end, n) for end, n in zip(nodes.ENDS, (one, other), strict=True))
    return nodes.Member(name.span, name.name, None, (*ends, *cursor.bracketed(setting)))
