"""Types that list their values: enums, pieces, boards and regions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from math import prod

from rulespec import ir, limits
from rulespec.diagnostics import clash, error, unknown
from rulespec.lint.unused import free_names
from rulespec.lowering.core import constants
from rulespec.lowering.core.program import Program
from rulespec.lowering.declarations import attributes, boards, storage
from rulespec.lowering.expressions import operators, types
from rulespec.syntax import files, nodes
from rulespec.tables import maps
from rulespec.tables import members as tables

KEYWORDS = ("enum", "pieces", "board", "regions")


def members(program: Program, declared: nodes.Family) -> tuple[nodes.Member, ...]:
    def read() -> tuple[nodes.Member, ...]:
        if declared.keyword == "board":
            return tuple(cells(program, declared).values())
        flat = attributes.flattened(program, declared)
        found = tuple(kind for each in declared.members for kind in _kinds(program, flat, each))
        if declared.file:
            used, named = program.once(
                "used", declared.name, declared.span, partial(_used, program)
            )
            rows = tables.read_members(_source(program, declared), flat, named, program.warnings)
            found = _as_the_spec_spells(rows, used)
        _check_members(program, flat, found)
        return found

    return program.once(("members", declared.name), declared.name, declared.span, read)


def _used(program: Program) -> tuple[set[str], set[str]]:
    """The spec's free names; and in lower case, those that may be kinds, as `sum(...)` is not."""
    parts = nodes.walk(program.patched.declarations)
    used = free_names(program.patched.declarations)
    called = {id(part.callee) for part in parts if isinstance(part, nodes.Call)}
    values = {n.name for n in parts if isinstance(n, nodes.Name) and id(n) not in called} & used
    values |= {
        n.name.rpartition(".")[2] for n in parts if isinstance(n, nodes.Label) and n.what == "value"
    }
    return used, {name.casefold() for name in values}


def _kinds(program: Program, owner: nodes.Family, line: nodes.Member) -> Iterator[nodes.Member]:
    if not isinstance(line, nodes.EachKind):
        yield line
        return
    span, varied = line.span, [each for each in owner.attributes if each.default is None]
    if not varied:
        hint = "declare attributes, such as `pieces Card(rank: Rank, suit: Suit):`"
        raise error("attribute", span, f"`{owner.name}` has nothing to combine", hint)
    resolved = [types.resolve(program.scope(), each.type) for each in varied]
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


def cells(program: Program, board: nodes.Family) -> dict[tuple[int, int], nodes.Member]:
    def read() -> dict[tuple[int, int], nodes.Member]:
        source = _source(program, board)
        text = source.text(files.read_bytes(source.path, source.span), program.warnings)
        return maps.read_cells(text, source.path, board, program.warnings)

    return program.once(("cells", board.name), board.name, board.span, read)


def _source(program: Program, declared: nodes.Family) -> tables.Source:
    assert declared.file
    file = _text(program, declared.file, "a file's name")
    sheet = _text(program, declared.sheet, "a sheet's name") if declared.sheet else None
    encoding = _text(program, declared.encoding, "an encoding") if declared.encoding else None
    path = files.beside(file.value, file.span)
    program.files.add(path)
    return tables.Source(path, file.span, sheet, encoding)


def _text(program: Program, node: nodes.Expr, what: str) -> nodes.Text:
    if isinstance(node, nodes.Conditional):
        test = operators.condition(program.scope(), node.condition)
        holds = constants.constant(test, node.condition.span)
        return _text(program, node.then if holds else node.otherwise, what)
    if not isinstance(node, nodes.Text):
        raise error("type", node.span, f"expected {what}", 'write it in "double quotes"')
    return node


def _as_the_spec_spells(rows: tuple[nodes.Member, ...], used: set[str]) -> tuple[nodes.Member, ...]:
    """A sheet's `Cow` or `COW` is `cow`, unless the spec itself writes its kinds with capitals."""
    capitalised = {row.name for row in rows if row.name != row.name.lower()}
    if capitalised & used or not {name.lower() for name in capitalised} & used:
        return rows
    return tuple(replace(row, name=row.name.lower()) for row in rows)


def _check_members(program: Program, owner: nodes.Family, found: tuple[nodes.Member, ...]) -> None:
    seen: dict[str, nodes.Node] = {}
    declared: dict[str, nodes.Parameter] = {}
    for each in owner.attributes:
        if declared.setdefault(each.name, each) is not each:
            raise clash(f"the attribute `{each.name}`", each.span, declared[each.name].span)
    for member in found:
        if seen.setdefault(member.name, program.globals.get(member.name, member)) is not member:
            raise clash(f"`{member.name}`", member.span, seen[member.name].span)
        given: dict[str, nodes.Setting] = {}
        for setting in member.attributes:
            if setting.name == "copies" and "copies" not in declared:
                hint = f"put the number first, as in `4 {member.name}`"
                raise error("unknown-name", setting.span, "there is no attribute `copies`", hint)
            if setting.name not in declared:
                raise unknown("attribute", setting.name, setting.span, declared)
            if given.setdefault(setting.name, setting) is not setting:
                raise clash(f"`{setting.name}`", setting.span, given[setting.name].span)


def family(program: Program, declared: nodes.Declaration) -> ir.Family:
    def lower() -> ir.Family:
        if isinstance(declared, nodes.Regions):
            return ir.Family(declared.name, boards.region_names(program, declared))
        assert isinstance(declared, nodes.Family)
        return ir.Family(declared.name, tuple(each.name for each in members(program, declared)))

    return program.once(("family", declared.name), declared.name, declared.span, lower)


def all_families(program: Program) -> Iterator[ir.Family]:
    """Leaves out a family whose own declaration is being lowered."""
    for declared in program.all(nodes.Declaration, *KEYWORDS):
        names = {declared.name}
        if isinstance(declared, nodes.Regions):
            names.add(declared.board.name)
        stages = ("family", "members", "cells", "regions")
        if not any(program.is_under_way((stage, name)) for stage in stages for name in names):
            yield family(program, declared)


def homes(program: Program, label: str) -> list[ir.Family]:
    """The families that have a value of this name."""
    if program.homes is None:
        return [each for each in all_families(program) if label in each.numbers]
    return program.homes.get(label, [])


def index_labels(program: Program) -> None:
    """For when every family has been lowered."""
    program.homes = {}
    for each in all_families(program):
        for label in each.labels:
            program.homes.setdefault(label, []).append(each)


def supply(program: Program, name: nodes.Name) -> ir.Supply:
    pieces = program.declared(nodes.Family, "pieces")
    if name.name not in pieces:
        raise unknown("type of piece", name.name, name.span, pieces)
    declared = pieces[name.name]

    def lower() -> ir.Supply:
        allowed = ir.number_range(0, limits.COPIES)
        copies = (
            storage.setting(
                program, f"{each.name}.copies", allowed, each.copies or nodes.Number(each.span, 1)
            )
            for each in members(program, declared)
        )
        return ir.Supply(family(program, declared), tuple(copies))

    return program.once(("supply", name.name), name.name, name.span, lower)
