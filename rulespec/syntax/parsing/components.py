"""Parsing the declarations of what is on the table: types, pieces, zones and variables."""

from copy import copy
from dataclasses import replace
from itertools import count

from rulespec import limits
from rulespec.diagnostics import InputError, error
from rulespec.syntax import nodes
from rulespec.syntax.lexer import Line
from rulespec.syntax.parsing import hints, kinds
from rulespec.syntax.parsing.cursor import Cursor, Head, each_line
from rulespec.syntax.parsing.expressions import (
    after,
    atom,
    clause,
    expression,
    listed,
    optional,
    postfix,
    type_expression,
)
from rulespec.syntax.parsing.notes import setting, split_notes, trailing_notes
from rulespec.syntax.parsing.parameters import parameter


def players(cursor: Cursor, head: Head) -> nodes.Declaration:
    start = cursor.peek().span
    fewest = cursor.number()
    if cursor.peek().text in ("-", "to", ",") and cursor.peek(1).kind == "number":
        raise cursor.unexpected("`..`", f"write a range, such as `{fewest}..{cursor.peek(1).text}`")
    most = cursor.number() if cursor.accept("..") else fewest
    span = cursor.since(start)
    if not 1 <= fewest <= most:
        raise error("range", span, "this is no number of players", "write `2`, or `2..6`")
    limits.enforce(most, limits.PLAYERS, "players", span)
    return nodes.Players(span, head.keyword, "", fewest, most, notes=trailing_notes(cursor))


def attribute(cursor: Cursor) -> nodes.Parameter:
    index = None
    if cursor.peek(1).text == "[":
        name = cursor.name()
        index, *more = _indices(cursor)
        if more:
            raise error("arity", more[0].span, "an attribute has one index", "declare a `table`")
        plain = nodes.Parameter(name.span, name.name, type_expression(cursor))
    else:
        plain = parameter(cursor)
    return replace(plain, default=optional(cursor, "="), index=index)


def family(cursor: Cursor, head: Head, own: kinds.Parse) -> nodes.Declaration:
    attributes = cursor.bracketed(attribute)
    if cursor.at("from"):
        file, sheet = after(cursor, "from"), optional(cursor, "sheet")
        encoding = optional(cursor, "encoding")
        return nodes.Family(
            *head, attributes, (), file, sheet, encoding, notes=trailing_notes(cursor)
        )
    notes, lines = split_notes(cursor.block())
    if len(lines) == 1 and lines[0].children and ":" not in (n.text for n in lines[0].tokens):
        # The members start after the colon, and they or the notes go on below.
        notes, below = split_notes(lines[0].children)
        lines = [Line(lines[0].tokens), *below]
    counted = head.keyword == "pieces"
    form = hints.MEMBER if counted else hints.VALUE
    rows = each_line(lines, lambda cursor: _members(cursor, own, counted=counted), form)
    members = [member for row in rows for member in row]
    head.require_some(members, "members", "list them after the colon")
    return nodes.Family(*head, attributes, (*members,), None, notes=notes)


def _members(cursor: Cursor, own: kinds.Parse, *, counted: bool) -> tuple[nodes.Member, ...]:
    in_brackets = cursor.at("(") and not counted
    listing = cursor.bracketed if in_brackets else cursor.separated
    found = listing(lambda c: _member(c, counted=counted))
    return (kinds.with_own(cursor, found, own),) if found and cursor.at(":") else found


def changes_a_kind(cursor: Cursor, verb: str) -> bool:
    """Whether the rest of a variant's line has `to TYPE` or `from TYPE`, after just a kind."""
    trial = copy(cursor)
    try:
        _member(trial, counted=True)
    except InputError:
        return False
    return trial.at("to" if verb == "add" else "from") and trial.peek(1).kind == "name"


def changed_kind(cursor: Cursor, verb: str, own: kinds.Parse) -> nodes.Kind:
    if verb == "remove":
        if cursor.peek(1).text != "from":
            raise cursor.unexpected("just a kind", "for fewer copies, write `set KIND.copies = 1`")
        name = cursor.name("a kind")
        cursor.expect("from")
        return nodes.Kind(name.span, "kind", name.name, cursor.name("a type"), None, None)
    added = _member(cursor, counted=True)
    if isinstance(added, nodes.EachKind):
        raise error("syntax", added.span, "`add` takes one kind", "give each a line of its own")
    cursor.expect("to")
    of = cursor.name("a type")
    place = cursor.name("a kind") if cursor.accept("after") else None
    added = kinds.with_own(cursor, (added,), own) if cursor.at(":") else added
    return nodes.Kind(added.span, "kind", added.name, of, added, place)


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


def regions(cursor: Cursor, head: Head) -> nodes.Declaration:
    cursor.expect("of")
    board = cursor.name("a board")
    cursor.expect("by")
    by = cursor.separated(lambda c: c.name("an attribute"))
    return nodes.Regions(*head, board, by, notes=trailing_notes(cursor))


def subset(cursor: Cursor, head: Head) -> nodes.Declaration:
    members: tuple[nodes.Expr, ...] = ()
    if cursor.one_of("of", ":") == "of":
        of, test = type_expression(cursor), None
        cursor.expect(":")
        if cursor.peek(1).text == "in" and of.span.text != "bool":
            test = clause(cursor)
            if test.domain != of:
                cause = f"this is not `{of.span.text}`, which `{head.name}` is a subset of"
                hint = f"did you mean `subset {head.name}: {test.span.text}`?"
                raise error("type", test.domain.span, cause, hint)
        else:
            members = listed(cursor)
    else:
        test = clause(cursor)
        of = test.domain
    return nodes.Subset(*head, of, members, test, notes=trailing_notes(cursor))


def alias(cursor: Cursor, head: Head) -> nodes.Declaration:
    cursor.expect("=")
    of = type_expression(cursor)
    return nodes.Subset(*head, of, (), None, notes=trailing_notes(cursor))


def _indices(cursor: Cursor) -> tuple[nodes.Expr, ...]:
    indices = []
    while cursor.accept("["):
        indices.append(type_expression(cursor))
        cursor.expect("]")
    cursor.expect(":")
    return tuple(indices)


_Names = tuple[nodes.Name | None, ...]


def _named_indices(cursor: Cursor) -> tuple[_Names, tuple[nodes.Expr, ...]]:
    names, indices = [], []
    while cursor.accept("["):
        names.append(cursor.name() if cursor.peek(1).text == "in" else None)
        if names[-1]:
            cursor.expect("in")
        indices.append(type_expression(cursor))
        cursor.expect("]")
    cursor.expect(":")
    return tuple(names), tuple(indices)


def _visibility(cursor: Cursor, names: _Names) -> str | nodes.SeenBy:
    start = cursor.peek().span
    if not cursor.accept("seen"):
        return cursor.one_of("public", "private", "hidden", "seen by")
    cursor.expect("by")
    who, condition = postfix(cursor), optional(cursor, "if")
    return nodes.SeenBy(cursor.since(start), names, who, condition)


def _refuse_idle_names(names: _Names, visibility: str | nodes.SeenBy) -> None:
    if isinstance(visibility, str) and (named := [each for each in names if each]):
        cause, hint = "only `seen by` reads an index by name", f"remove `{named[0].name} in`"
        raise error("syntax", named[0].span, cause, hint)


def zone(cursor: Cursor, head: Head) -> nodes.Declaration:
    names, indices = _named_indices(cursor)
    is_row = cursor.one_of("bag", "row") == "row"
    cursor.expect("of")
    if is_row and cursor.peek(1).text in (",", ""):
        raise cursor.unexpected("a capacity", f"write `row of 5 {cursor.peek().text}`")
    capacity = atom(cursor) if is_row else None
    pieces = cursor.name("a type of piece")
    if not cursor.accept(","):
        raise cursor.unexpected("who sees the zone", "add `, public`, `, private` or `, hidden`")
    visibility = _visibility(cursor, names)
    _refuse_idle_names(names, visibility)
    full = cursor.accept(",") and bool(cursor.one_of("full"))
    notes = trailing_notes(cursor)
    return nodes.Zone(*head, indices, pieces, capacity, visibility, full, notes=notes)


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


def variable(cursor: Cursor, head: Head) -> nodes.Declaration:
    if head.keyword == "option" and cursor.at("["):
        raise cursor.unexpected("`:`", "an option is one value; declare a `table` for several")
    names, indices = _named_indices(cursor)
    type_ = type_expression(cursor)
    if cursor.done or cursor.at(","):
        example = "false" if type_.span.text == "bool" else "VALUE"
        wanted = "a starting value" if head.keyword == "var" else "a value"
        raise cursor.unexpected(wanted, f"write `= {example}` after the type")
    cursor.expect("=")
    value = _entries(cursor) if head.keyword == "table" else expression(cursor)
    marked = head.keyword == "var" and cursor.accept(",")
    visibility = _visibility(cursor, names) if marked else "public"
    _refuse_idle_names(names, visibility)
    return nodes.Variable(*head, indices, type_, value, visibility, notes=trailing_notes(cursor))
