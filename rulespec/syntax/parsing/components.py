"""Parsing the declarations of what is on the table: types, pieces, zones and variables."""

from itertools import count

from rulespec import limits
from rulespec.diagnostics import each_of, error
from rulespec.syntax import nodes
from rulespec.syntax.lexer import Line
from rulespec.syntax.parsing import hints
from rulespec.syntax.parsing.cursor import Cursor
from rulespec.syntax.parsing.expressions import atom, clause, expression, listed, type_expression
from rulespec.syntax.parsing.notes import require_some, setting, split_notes, trailing_notes

_VISIBILITIES = ("public", "private", "hidden")


def players(cursor: Cursor, keyword: str) -> nodes.Declaration:
    start = cursor.peek().span
    fewest = cursor.number()
    if cursor.peek().text in ("-", "to", ",") and cursor.peek(1).kind == "number":
        raise cursor.unexpected("`..`", f"write a range, such as `{fewest}..{cursor.peek(1).text}`")
    most = cursor.number() if cursor.accept("..") else fewest
    span = cursor.since(start)
    if not 1 <= fewest <= most:
        raise error("range", span, "this is no number of players", "write `2`, or `2..6`")
    limits.enforce(most, limits.PLAYERS, "players", span)
    return nodes.Players(span, keyword, "", fewest, most, notes=trailing_notes(cursor))


def parameter(cursor: Cursor) -> nodes.Parameter:
    secret = cursor.peek(1).kind == "name" and cursor.accept("secret")
    name = cursor.name()
    if not cursor.accept(":"):
        raise cursor.unexpected("a type", f"write `{name.name}: TYPE`, such as `Player` or `1..6`")
    return nodes.Parameter(name.span, name.name, type_expression(cursor), secret)


def _attribute(cursor: Cursor) -> nodes.Parameter:
    index = None
    if cursor.peek(1).text == "[":
        name = cursor.name()
        index, *more = _indices(cursor)
        if more:
            raise error("arity", more[0].span, "an attribute has one index", "declare a `table`")
        plain = nodes.Parameter(name.span, name.name, type_expression(cursor))
    else:
        plain = parameter(cursor)
    default = expression(cursor) if cursor.accept("=") else None
    return nodes.Parameter(plain.span, plain.name, plain.type, plain.secret, default, index)


def family(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    attributes = cursor.bracketed(_attribute)
    if keyword == "board" and (indexed := [each for each in attributes if each.index]):
        cause = "a board's attribute has no index"
        raise error("arity", indexed[0].span, cause, "declare one attribute for each layer")
    if keyword == "board" or cursor.at("from"):
        cursor.expect("from")
        file = expression(cursor)
        sheet = expression(cursor) if keyword != "board" and cursor.accept("sheet") else None
        encoding = expression(cursor) if cursor.accept("encoding") else None
        notes = trailing_notes(cursor)
        return nodes.Family(
            name.span, keyword, name.name, attributes, (), file, sheet, encoding, notes=notes
        )
    notes, lines = split_notes(cursor.block())
    if len(lines) == 1 and lines[0].children:
        # The members start after the colon, and they or the notes go on below.
        notes, below = split_notes(lines[0].children)
        lines = [Line(lines[0].tokens), *below]
    counted = keyword == "pieces"
    form = hints.MEMBER if counted else hints.VALUE
    rows = each_of(lines, lambda line: _members(Cursor(line, form), counted=counted))
    members = [member for row in rows for member in row]
    require_some(members, "members", name, "list them after the colon")
    return nodes.Family(name.span, keyword, name.name, attributes, (*members,), None, notes=notes)


def _members(cursor: Cursor, *, counted: bool) -> tuple[nodes.Member, ...]:
    in_brackets = cursor.at("(") and not counted
    listing = cursor.bracketed if in_brackets else cursor.separated
    members = listing(lambda c: _member(c, counted=counted))
    cursor.finish()
    return members


def _member(cursor: Cursor, *, counted: bool) -> nodes.Member:
    copies = atom(cursor) if counted and cursor.peek().kind != "name" else None
    start = cursor.peek().span
    if cursor.at("from") and cursor.peek(1).kind == "string":
        raise cursor.unexpected("a name", "remove the `:` before `from`")
    if counted and cursor.peek(1).text == "of" and cursor.peek(2).text == "each":
        raise cursor.unexpected("a number", "copies are a number, or a constant in brackets")
    if copies and cursor.accept("of", "each"):
        return nodes.EachKind(cursor.since(start), "", copies)
    name = cursor.name()
    return nodes.Member(name.span, name.name, copies, cursor.bracketed(setting))


def regions(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    cursor.expect("of")
    board = cursor.name("a board")
    cursor.expect("by")
    by = cursor.separated(lambda c: c.name("an attribute"))
    return nodes.Regions(name.span, keyword, name.name, board, by, notes=trailing_notes(cursor))


def subset(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    members: tuple[nodes.Expr, ...] = ()
    if cursor.one_of("of", ":") == "of":
        of, test = type_expression(cursor), None
        cursor.expect(":")
        if cursor.peek(1).text == "in" and of.span.text != "bool":
            test = clause(cursor)
            if test.domain != of:
                cause = f"this is not `{of.span.text}`, which `{name.name}` is a subset of"
                hint = f"did you mean `subset {name.name}: {test.span.text}`?"
                raise error("type", test.domain.span, cause, hint)
        else:
            members = listed(cursor)
    else:
        test = clause(cursor)
        of = test.domain
    notes = trailing_notes(cursor)
    return nodes.Subset(name.span, keyword, name.name, of, members, test, notes=notes)


def alias(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    cursor.expect("=")
    of = type_expression(cursor)
    return nodes.Subset(name.span, keyword, name.name, of, (), None, notes=trailing_notes(cursor))


def _indices(cursor: Cursor) -> tuple[nodes.Expr, ...]:
    indices = []
    while cursor.accept("["):
        indices.append(type_expression(cursor))
        cursor.expect("]")
    cursor.expect(":")
    return tuple(indices)


def zone(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    indices = _indices(cursor)
    is_row = cursor.one_of("bag", "row") == "row"
    cursor.expect("of")
    if is_row and cursor.peek(1).text in (",", ""):
        raise cursor.unexpected("a capacity", f"write `row of 5 {cursor.peek().text}`")
    capacity = atom(cursor) if is_row else None
    pieces = cursor.name("a type of piece")
    if not cursor.accept(","):
        raise cursor.unexpected("who sees the zone", "add `, public`, `, private` or `, hidden`")
    visibility = cursor.one_of(*_VISIBILITIES)
    full = cursor.accept(",") and bool(cursor.one_of("full"))
    notes = trailing_notes(cursor)
    return nodes.Zone(
        name.span, keyword, name.name, indices, pieces, capacity, visibility, full, notes=notes
    )


def _entries(cursor: Cursor) -> nodes.Expr:
    start = cursor.peek().span
    if not _opens_named_entries(cursor):
        return expression(cursor)
    items = cursor.bracketed(_entry)
    return nodes.Items(cursor.since(start), items)


def _entry(cursor: Cursor) -> nodes.Expr:
    key = _entries(cursor)
    if cursor.accept("=") or cursor.accept(":"):
        return nodes.Entry(key.span, key, _entries(cursor))
    return key


def _opens_named_entries(cursor: Cursor) -> bool:
    """No expression holds a `=` or a `:`."""
    depth = 0
    for ahead in count():
        text = cursor.peek(ahead).text
        depth += (text == "(") - (text == ")")
        if depth <= 0 or text in ("=", ":", ""):
            break
    return depth > 0 and bool(text)


def variable(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    if keyword == "option" and cursor.at("["):
        raise cursor.unexpected("`:`", "an option is one value; declare a `table` for several")
    indices = _indices(cursor)
    type_ = type_expression(cursor)
    if cursor.done or cursor.at(","):
        example = "false" if type_.span.text == "bool" else "VALUE"
        wanted = "a starting value" if keyword == "var" else "a value"
        raise cursor.unexpected(wanted, f"write `= {example}` after the type")
    cursor.expect("=")
    value = _entries(cursor) if keyword == "table" else expression(cursor)
    marked = keyword == "var" and cursor.accept(",")
    visibility = cursor.one_of(*_VISIBILITIES) if marked else "public"
    notes = trailing_notes(cursor)
    return nodes.Variable(
        name.span, keyword, name.name, indices, type_, value, visibility, notes=notes
    )
