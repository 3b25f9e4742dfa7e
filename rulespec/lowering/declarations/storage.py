"""Lowering variables, zones, tables, options and ambiguities."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from rulespec import ir, limits
from rulespec.diagnostics import clash, error, suggest, warning
from rulespec.lowering.core.program import Program
from rulespec.lowering.declarations import attributes, families, orders
from rulespec.lowering.expressions import operators, types
from rulespec.patches import conflict
from rulespec.syntax import nodes


def setting(program: Program, name: str, type_: ir.Type, default: nodes.Expr) -> int:
    """The value of a constant that a patch may have set."""
    scope, what = program.scope(), f"`{name}`"
    if not (patches := program.patched.settings.get(name)):
        return operators.constant(scope, default, type_, what)
    values = [operators.constant(scope, patch.value, type_, what) for patch in patches]
    for patch, each in zip(patches, values, strict=True):
        if each != values[0]:
            raise conflict(what, patch.span, patches[0].span)
    return values[0]


def option(program: Program, declared: nodes.Variable) -> ir.Option:
    def lower() -> ir.Option:
        type_ = types.resolve(program.scope(), declared.type)
        value = setting(program, declared.name, type_, declared.value)
        return ir.Option(declared.name, type_, value, declared.notes)

    return program.once(("option", declared.name), declared.name, declared.span, lower)


def readings(declared: nodes.Ambiguity) -> ir.Family:
    return ir.Family(declared.name, tuple(reading.name for reading in declared.readings))


def chosen_reading(program: Program, declared: nodes.Ambiguity) -> int:
    def lower() -> int:
        default = nodes.Name(declared.span, declared.readings[0].name)
        return setting(program, declared.name, readings(declared).type, default)

    return program.once(("reading", declared.name), declared.name, declared.span, lower)


def _indices(program: Program, declared: nodes.Variable | nodes.Zone) -> tuple[ir.Type, ...]:
    indices = tuple(types.resolve(program.scope(), index) for index in declared.indices)
    by_player = indices and indices[0].family == program.seats and indices[0].low >= 0
    if declared.visibility == "private" and not by_player:
        cause = f"`{declared.name}` is private, but its first index is not a player"
        hint = f"did you mean `{declared.name}[Player]`, or `hidden`?"
        raise error("type", declared.span, cause, hint)
    return indices


def variable(program: Program, declared: nodes.Variable) -> ir.Variable:
    def lower() -> ir.Variable:
        scope, name = program.scope(), declared.name
        indices, type_ = _indices(program, declared), types.resolve(scope, declared.type)
        initial = operators.constant(scope, declared.value, type_, f"`{name}`")
        visibility = cast(ir.Visibility, declared.visibility)
        lowered = ir.Variable(
            name, indices, visibility, program.cell_count, declared.span, False, type_, initial
        )
        program.allocate(lowered)
        return lowered

    return program.once(("var", declared.name), declared.name, declared.span, lower)


def zone(program: Program, declared: nodes.Zone) -> ir.Zone:
    def lower() -> ir.Zone:
        indices, supply = _indices(program, declared), families.supply(program, declared.pieces)
        capacity = None
        if declared.capacity:
            fewest = max(1, sum(supply.copies) if declared.full else 0)
            allowed = ir.number_range(fewest, max(fewest, limits.STATE_CELLS))
            what = "the capacity"
            capacity = operators.constant(program.scope(), declared.capacity, allowed, what)
        visibility = cast(ir.Visibility, declared.visibility)
        place = (declared.name, indices, visibility, program.cell_count, declared.span, False)
        lowered = ir.Zone(*place, supply, capacity, declared.full)
        program.allocate(lowered)
        return lowered

    return program.once(("zone", declared.name), declared.name, declared.span, lower)


def spare_row(program: Program, like: ir.Zone) -> ir.ZoneRef:
    """A row that is empty between statements, for swapping through."""

    def lower() -> ir.Zone:
        spare = replace(like, name=f"{like.name}.spare", indices=(), base=program.cell_count)
        spare = replace(spare, visibility="hidden", internal=True, full=False)
        program.allocate(spare)
        return spare

    return ir.ZoneRef(program.once(("spare", like.name), like.name, like.span, lower), ())


def table(program: Program, declared: nodes.Variable) -> tuple[ir.Table, ir.Type]:
    def lower() -> tuple[ir.Table, ir.Type]:
        scope = program.scope()
        indices, type_ = _indices(program, declared), types.resolve(scope, declared.type)
        shape = ir.Array(declared.name, indices)
        limits.enforce(shape.length, limits.STATE_CELLS, "entries", declared.span)
        entries = [
            operators.constant(scope, entry, type_, f"an entry of `{declared.name}`")
            for entry in _entries(program, declared.value, declared.indices)
        ]
        values = [entries[0]] * shape.length
        for at, entry in zip(shape.instances(), entries, strict=True):
            values[shape.position(at)] = entry
        return ir.Table(declared.name, indices, type_.family, tuple(values)), type_

    return program.once(("table", declared.name), declared.name, declared.span, lower)


def _entries(
    program: Program, node: nodes.Expr, indices: Sequence[nodes.Expr]
) -> Iterator[nodes.Expr]:
    items = node.items if isinstance(node, nodes.Items) else (node,)
    is_named = any(isinstance(item, nodes.Entry) for item in items)
    if not indices:
        if is_named:
            hint = "remove these brackets, or give the table one more index"
            raise error("table", node.span, "expected one value, but found entries", hint)
        yield node
        return
    index = types.resolve(program.scope(), indices[0])
    if is_named:
        items = _by_name(program, node, items, index)
    elif len(items) != index.count:
        cause = f"expected {index.count} entries, but found {len(items)}"
        hint = f"give one for each value of {index.name}, in round brackets"
        raise error("table", node.span, cause, hint)
    elif order := orders.surprising_order(program, indices[0]):
        cause = f"the entries go to {order}, which is not how `{index.name}` is written"
        hint = f"name each entry, as in `({index.family.label(index.low)} = VALUE, ...)`"
        program.warnings.append(warning("order", indices[0].span, cause, hint))
    for item in items:
        yield from _entries(program, item, indices[1:])


def _by_name(
    program: Program, node: nodes.Expr, items: Sequence[nodes.Expr], index: ir.Type
) -> tuple[nodes.Expr, ...]:
    found: dict[int, nodes.Entry] = {}
    for item in items:
        if not isinstance(item, nodes.Entry):
            raise error("table", item.span, "this entry has no name", "name all of them, or none")
        key = operators.constant(program.scope(), item.key, index, "the index")
        if found.setdefault(key, item) is not item:
            raise clash(f"the entry `{item.span.text}`", item.span, found[key].span)
    for value in index.values:
        if value not in found:
            cause = f"there is no entry for `{index.family.label(value)}`"
            raise error("table", node.span, cause, f"give one for each value of {index.name}")
    return tuple(found[value].value for value in index.values)


def check_setting_names(program: Program, settings: Sequence[nodes.Setting]) -> None:
    names = program.declared(nodes.Declaration, "option", "ambiguity")
    for each in settings:
        if each.name not in names:
            choices = [
                *sorted(names),
                *(attributes.settable_names(program) if "." in each.name else ()),
            ]
            if each.name not in choices:
                cause = f"there is no option or ambiguity `{each.name}`"
                raise error("unknown-name", each.span, cause, suggest(each.name, choices))
