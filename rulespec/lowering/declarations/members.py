"""The members of an enum, pieces, a board or links, as the spec, a table or a map lists them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from math import prod

from rulespec import ir, limits
from rulespec.diagnostics import InputError, clash, each_of, error, find
from rulespec.ir import build, grids
from rulespec.lowering.core import constants, operands
from rulespec.lowering.core.program import Program, Scope, once
from rulespec.lowering.core.values import Value
from rulespec.lowering.declarations import settings
from rulespec.syntax import files, nodes
from rulespec.tables import maps
from rulespec.tables.members import Source, read_members

_COPIES = ir.number_range(0, limits.COPIES)


@once
def read(program: Program, declared: nodes.Family) -> tuple[nodes.Member, ...]:
    if declared.keyword == "board":
        return tuple(cells(program, declared).values())
    flat = flattened(program, declared)
    found = tuple(kind for each in declared.members for kind in _kinds(program, flat, each))
    if declared.file:
        used, named = program.once("used", declared.name, declared.span, partial(_used, program))
        rows, headings = read_members(_source(program, declared), flat, named)
        for name in headings:
            program.symbols.use("attribute", name, declared.name, is_spelt=False)
        found = _as_the_spec_spells(rows, used)
    if declared.places:
        found = found or _between_neighbours(program, declared, declared.places)
        limits.enforce(len(found), limits.LINKS, "links", declared.span)
    for change in declared.changes:
        found = _changed(declared, found, change)
    _check_members(program, flat, found)
    return found


def _changed(
    owner: nodes.Family, kinds: tuple[nodes.Member, ...], change: nodes.Kind
) -> tuple[nodes.Member, ...]:
    places = {each.name: at for at, each in enumerate(kinds)}
    what = f"kind of `{owner.name}` called"
    if change.added is None:
        at = find(what, change.name, change.span, places)
        if len(kinds) == 1:
            cause = f"this leaves `{owner.name}` with no kinds"
            raise error("range", change.span, cause, f"use `replace {owner.keyword}`")
        return (*kinds[:at], *kinds[at + 1 :])
    if change.added.copies and owner.keyword != "pieces":
        sort = "a type of links" if owner.places else "an `enum`"
        cause = f"`{owner.name}` is {sort}, whose values have no copies"
        raise error("type", change.added.copies.span, cause, "leave the number out")
    at = (
        find(what, change.after.name, change.after.span, places) + 1 if change.after else len(kinds)
    )
    return (*kinds[:at], change.added, *kinds[at:])


@once
def family(program: Program, declared: nodes.Family) -> ir.Family:
    for attribute in (*declared.attributes, *flattened(program, declared).attributes):
        program.symbols.declare("attribute", attribute.name, attribute, declared.name)
    found = read(program, declared)
    family = ir.Family(declared.name, tuple(each.name for each in found))
    for each in found:
        program.symbols.declare("member", each.name, each, declared.name, family.type)
    return family


def flattened(program: Program, declared: nodes.Family) -> nodes.Family:
    """With `needs[Ingredient]` as one attribute for each ingredient, named after it."""
    attributes: list[nodes.Parameter] = []
    for each in declared.attributes:
        if each.index is None:
            attributes.append(each)
            continue
        labels = map((type_ := index_type(program, each.index)).family.label, type_.values)
        attributes += [replace(each, name=label, index=None) for label in labels]
    return replace(declared, attributes=tuple(attributes))


def index_type(program: Program, node: nodes.Expr) -> ir.Type:
    type_ = program.type_of(node)
    if type_.family == ir.NUMBER:
        hint = "each value names a column; for numbers, declare a `table`"
        raise error("type", node.span, "an attribute's index must be a type of named values", hint)
    return type_


def _used(program: Program) -> tuple[set[str], set[str]]:
    """The spec's free names; and in lower case, those that may be kinds, as `sum(...)` is not."""
    parts = nodes.walk(program.patched.declarations)
    named = nodes.Declaration | nodes.Parameter | nodes.Member | nodes.Reading
    declared = {part.name for part in parts if isinstance(part, named)}
    declared |= {part.name.name for part in parts if isinstance(part, nodes.Let)}
    declared |= {part.variable.name for part in parts if isinstance(part, nodes.Clause)}
    written = (part for part in parts if isinstance(part, nodes.Name))
    # The type of `this` is named as its rule is, after the kind.
    plain = (replace(n, name=n.name.partition(".")[0]) if "." in n.name else n for n in written)
    free = [each for each in plain if each.name not in declared]
    called = {id(part.callee) for part in parts if isinstance(part, nodes.Call)}
    values = {each.name for each in free if id(each) not in called}
    values |= {
        n.name.rpartition(".")[2] for n in parts if isinstance(n, nodes.Label) and n.what == "value"
    }
    return {each.name for each in free}, {name.casefold() for name in values}


def _kinds(program: Program, owner: nodes.Family, line: nodes.Member) -> Iterator[nodes.Member]:
    if not isinstance(line, nodes.EachKind):
        yield line
        return
    span, varied = line.span, [each for each in owner.attributes if each.default is None]
    if not varied:
        hint = "declare attributes, such as `pieces Card(rank: Rank, suit: Suit):`"
        raise error("attribute", span, f"`{owner.name}` has nothing to combine", hint)
    resolved = [program.type_of(each.type) for each in varied]
    limits.enforce(prod(each.count for each in resolved), limits.COMBINATIONS, "kinds", span)
    for values in product(*(each.values for each in resolved)):
        words, settings = [], []
        for attribute, type_, value in zip(varied, resolved, values, strict=True):
            word = type_.family.label(value)
            node = nodes.Name(span, word) if type_.family.labels else nodes.Number(span, value)
            words.append(word.replace("-", "minus"))
            settings.append(nodes.Setting(span, attribute.name, node))
        prefix = varied[0].name if resolved[0].family == ir.NUMBER else ""
        yield nodes.Member(span, prefix + "_".join(words), line.copies, tuple(settings))


@once
def cells(program: Program, board: nodes.Family) -> dict[tuple[int, int], nodes.Member]:
    if board.size:
        sizes = ir.number_range(1, limits.BOARD_CELLS)
        size = [operands.constant(program.scope(), n, sizes, "the size") for n in board.size]
        count = grids.cell_count(board.shape, size)
        limits.enforce(count, limits.BOARD_CELLS, "cells on a board", board.span)
        points = grids.points_of(board.shape, size)
        return {point: nodes.Member(board.span, maps.cell_name(*point)) for point in points}
    source = _source(program, board)
    text = source.text(files.read_bytes(source.path, source.span))
    found, headings = maps.read_cells(text, source.path, board, program.warnings)
    for name in headings:
        program.symbols.use("attribute", name, board.name)
    return found


def _between_neighbours(
    program: Program, links: nodes.Family, places: nodes.Name
) -> tuple[nodes.Member, ...]:
    board = program.declared(nodes.Family, "board").get(program.type_of(places).name)
    if not board:
        hint = 'list them after a colon, or add `from "FILE"`; only a `board` has neighbours'
        raise error("missing", links.span, f"`{links.name}` has no links", hint)
    span, names = links.span, family(program, board).labels

    def link(*ends: str) -> nodes.Member:
        pairs = zip(nodes.ENDS, ends, strict=True)
        given = (nodes.Setting(span, end, nodes.Name(span, name)) for end, name in pairs)
        return nodes.Member(span, "_".join(ends), None, tuple(given))

    around = enumerate(grids.neighbours(cells(program, board), board.layout))
    found = tuple(link(names[a], names[b]) for a, others in around for b in others if a < b)
    if not found:
        raise error("missing", span, f"no two cells of `{board.name}` are neighbours", "add cells")
    return found


def _source(program: Program, declared: nodes.Family) -> Source:
    assert declared.file
    file = _text(program, declared.file, "a file's name")
    sheet = _text(program, declared.sheet, "a sheet's name") if declared.sheet else None
    encoding = _text(program, declared.encoding, "an encoding") if declared.encoding else None
    path = files.beside(file.value, file.span)
    program.files.add(path)
    return Source(path, file.span, sheet, encoding, program.warnings)


def _text(program: Program, node: nodes.Expr, what: str) -> nodes.Text:
    if isinstance(node, nodes.Conditional):
        test = operands.condition(program.scope(), node.condition)
        holds = constants.constant(test, node.condition.span)
        return _text(program, node.then if holds else node.otherwise, what)
    if not isinstance(node, nodes.Text):
        raise error("type", node.span, f"expected {what}", 'write it in "double quotes"')
    return node


def resolve_other_sources(program: Program, declared: nodes.Family) -> None:
    """For the symbols in the tests that choose a file, past the one that holds."""
    for part in nodes.walk([n for n in (declared.file, declared.sheet, declared.encoding) if n]):
        if isinstance(part, nodes.Conditional):
            with suppress(InputError):
                operands.condition(program.scope(), part.condition)


def _as_the_spec_spells(rows: tuple[nodes.Member, ...], used: set[str]) -> tuple[nodes.Member, ...]:
    """A sheet's `Cow` or `COW` is `cow`, unless the spec itself writes its kinds with capitals."""
    capitalised = {row.name for row in rows if row.name != row.name.lower()}
    if capitalised & used or not {name.lower() for name in capitalised} & used:
        return rows
    return tuple(replace(row, name=row.name.lower()) for row in rows)


def _check_members(program: Program, owner: nodes.Family, found: tuple[nodes.Member, ...]) -> None:
    seen: dict[str, nodes.Node] = {}
    declared = nodes.by_name(owner.attributes, "the attribute")

    def check(member: nodes.Member) -> None:
        if seen.setdefault(member.name, program.globals.get(member.name, member)) is not member:
            raise clash(f"`{member.name}`", member.span, seen[member.name].span)
        given: dict[str, nodes.Setting] = {}
        for setting in member.attributes:
            if setting.name == "copies" and "copies" not in declared:
                hint = f"put the number first, as in `4 {member.name}`"
                raise error("unknown-name", setting.span, "there is no attribute `copies`", hint)
            find("attribute", setting.name, setting.span, declared)
            if given.setdefault(setting.name, setting) is not setting:
                raise clash(f"`{setting.name}`", setting.span, given[setting.name].span)
            if not owner.file or any(member is each.added for each in owner.changes):
                program.symbols.use("attribute", setting, owner.name)

    each_of(found, check)


def supply(program: Program, name: nodes.Named) -> ir.Supply:
    declared = program.find(nodes.Family, "pieces", name, "type of piece")

    def copies(kind: nodes.Member) -> int:
        written, setting = kind.copies or nodes.Number(kind.span, 1), f"{kind.name}.copies"
        given = [written, *(each.value for each in program.patched.settings.get(setting, ()))]
        scope = _with_attributes(program, declared, kind, given)
        return settings.value(program, setting, _COPIES, written, scope)

    def lower() -> ir.Supply:
        return ir.Supply(family(program, declared), each_of(read(program, declared), copies))

    return program.once(("supply", name.name), name.name, name.span, lower)


def _with_attributes(
    program: Program, owner: nodes.Family, kind: nodes.Member, given: list[nodes.Expr]
) -> Scope:
    """A scope in which the attributes that `given` names are those of `kind`."""
    scope, kinds = program.scope(), family(program, owner)
    plain = {each.name for each in owner.attributes if not each.index} - {"players"}
    parts = nodes.walk(given)
    others = {id(each.attribute) for each in parts if isinstance(each, nodes.Attribute)}
    others |= {id(each.callee) for each in parts if isinstance(each, nodes.Call)}
    for name in parts:
        if isinstance(name, nodes.Name) and name.name in plain and id(name) not in others:
            namesake = program.globals.get(name.name)
            # A constant of that name comes first, as it does everywhere else.
            if namesake is None or namesake.keyword in ("var", "zone"):
                table, _ = program.dispatch.attribute(program, kinds, name)
                value = Value(build.const(table.values[kinds.numbers[kind.name]]), table.family)
                scope = scope.bind(replace(name, span=replace(name.span, length=0)), value)
    return scope
