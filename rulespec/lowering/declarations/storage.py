"""Lowering variables, zones and tables."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from rulespec import ir, limits
from rulespec.diagnostics import clash, each_of, error, warning
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Program, once
from rulespec.lowering.declarations import ends, members, orders, settings
from rulespec.syntax import nodes


def _indices(program: Program, declared: nodes.Variable | nodes.Zone) -> tuple[ir.Type, ...]:
    indices = each_of(declared.indices, program.type_of)
    by_player = indices and indices[0].family == program.seats and indices[0].low >= 0
    if declared.visibility == "private" and not by_player:
        cause = f"`{declared.name}` is private, but its first index is not a player"
        hint = f"did you mean `{declared.name}[Player]`, or `hidden`?"
        raise error("type", declared.span, cause, hint)
    return indices


def _visibility(declared: nodes.Variable | nodes.Zone) -> ir.Visibility:
    """The test of `seen by` may read the storage itself, so `sights` fills that in afterwards."""
    seen = declared.visibility
    return {} if isinstance(seen, nodes.SeenBy) else cast(ir.Visibility, seen)


@once
def variable(program: Program, declared: nodes.Variable) -> ir.Variable:
    scope, name = program.scope(), declared.name
    indices, type_ = _indices(program, declared), program.type_of(declared.type)
    program.note_type(declared, type_)
    initial = operands.constant(scope, declared.value, type_, f"`{name}`")
    visibility = _visibility(declared)
    lowered = ir.Variable(
        name, indices, visibility, program.cell_count, declared.span, False, type_, initial
    )
    program.allocate(lowered)
    return lowered


@once
def zone(program: Program, declared: nodes.Zone) -> ir.Zone:
    indices, supply = _indices(program, declared), members.supply(program, declared.pieces)
    capacity = None
    if declared.capacity:
        fewest = max(1, sum(supply.copies) if declared.full else 0)
        allowed = ir.number_range(fewest, max(fewest, limits.STATE_CELLS))
        what = "the capacity"
        capacity = operands.constant(program.scope(), declared.capacity, allowed, what)
    visibility = _visibility(declared)
    place = (declared.name, indices, visibility, program.cell_count, declared.span, False)
    lowered = ends.with_piles(program, ir.Zone(*place, supply, capacity, declared.full))
    program.note_type(declared, lowered)
    for each in (lowered, *lowered.piles):
        program.allocate(each)
    return lowered


@once
def spare_row(program: Program, like: ir.Zone) -> ir.ZoneRef:
    """A row that is empty between statements, for swapping through."""
    spare = replace(like, name=f"{like.name}.spare", indices=(), base=program.cell_count)
    spare = replace(spare, visibility="hidden", internal=True, full=False)
    program.allocate(spare)
    return ir.ZoneRef(spare, ())


@once
def table(program: Program, declared: nodes.Variable) -> tuple[ir.Table, ir.Type]:
    scope = program.scope()
    indices, type_ = _indices(program, declared), program.type_of(declared.type)
    program.note_type(declared, type_)
    shape = ir.Array(declared.name, indices)
    limits.enforce(shape.length, limits.STATE_CELLS, "entries", declared.span)
    what = f"an entry of `{declared.name}`"
    written = _entries(program, declared.value, declared.indices)
    entries = each_of(written, lambda entry: operands.constant(scope, entry, type_, what))
    values = [entries[0]] * shape.length
    changed = settings.entries(program, shape, type_)
    for at, entry in zip(shape.instances(), entries, strict=True):
        values[shape.position(at)] = changed.get(at, entry)
    return ir.Table(declared.name, indices, type_.family, tuple(values)), type_


def _entries(program: Program, node: nodes.Expr, indices: Sequence[nodes.Expr]) -> list[nodes.Expr]:
    items = node.items if isinstance(node, nodes.Items) else (node,)
    is_named = any(isinstance(item, nodes.Entry) for item in items)
    if not indices:
        if is_named:
            hint = "remove these brackets, or give the table one more index"
            raise error("table", node.span, "expected one value, but found entries", hint)
        return [node]
    index = program.type_of(indices[0])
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
    rows = each_of(items, lambda item: _entries(program, item, indices[1:]))
    return [entry for row in rows for entry in row]


def _by_name(
    program: Program, node: nodes.Expr, items: Sequence[nodes.Expr], index: ir.Type
) -> tuple[nodes.Expr, ...]:
    found: dict[int, nodes.Entry] = {}

    def place(item: nodes.Expr) -> None:
        if not isinstance(item, nodes.Entry):
            raise error("table", item.span, "this entry has no name", "name all of them, or none")
        key = operands.constant(program.scope(), item.key, index, "the index")
        if found.setdefault(key, item) is not item:
            raise clash(f"the entry `{item.span.text}`", item.span, found[key].span)

    each_of(items, place)
    for value in index.values:
        if value not in found:
            cause = f"there is no entry for `{index.family.label(value)}`"
            raise error("table", node.span, cause, f"give one for each value of {index.name}")
    return tuple(found[value].value for value in index.values)
