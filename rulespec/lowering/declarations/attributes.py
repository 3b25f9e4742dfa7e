"""The attributes of named values, each as a table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulespec import ir
from rulespec.diagnostics import each_of, error, unknown
from rulespec.lowering.core.program import Program
from rulespec.lowering.declarations import boards, families, storage
from rulespec.lowering.expressions import operators, types
from rulespec.syntax import nodes


def flattened(program: Program, declared: nodes.Family) -> nodes.Family:
    """With `needs[Ingredient]` as one attribute for each ingredient, named after it."""
    attributes: list[nodes.Parameter] = []
    for each in declared.attributes:
        if each.index is None:
            attributes.append(each)
            continue
        labels = map((type_ := _index_of(program, each.index)).family.label, type_.values)
        attributes += [replace(each, name=label, index=None) for label in labels]
    return replace(declared, attributes=tuple(attributes))


def _index_of(program: Program, node: nodes.Expr) -> ir.Type:
    type_ = types.resolve(program.scope(), node)
    if type_.family == ir.NUMBER:
        hint = "each value names a column; for numbers, declare a `table`"
        raise error("type", node.span, "an attribute's index must be a type of named values", hint)
    return type_


def indexed_attribute(
    program: Program, of: ir.Family, name: nodes.Name
) -> tuple[ir.Table, ir.Type] | None:
    declared = program.globals.get(of.name)
    attributes = declared.attributes if isinstance(declared, nodes.Family) else ()
    written = next((each.index for each in attributes if each.name == name.name), None)
    if written is None:
        return None

    def lower() -> tuple[ir.Table, ir.Type]:
        index = _index_of(program, written)
        # A gap in a subset is never looked up, so any column may fill it.
        filled = (n if n in index else index.low for n in range(index.low, index.high + 1))
        columns = [
            attribute(program, of, replace(name, name=index.family.label(n))) for n in filled
        ]
        rows = zip(*(table.values for table, _ in columns), strict=True)
        type_, values = columns[0][1], tuple(value for row in rows for value in row)
        return ir.Table(f"{of.name}.{name.name}", (of.type, index), type_.family, values), type_

    return program.once(("indexed", of.name, name.name), name.name, name.span, lower)


def attribute(program: Program, of: ir.Family, name: nodes.Name) -> tuple[ir.Table, ir.Type]:
    def lower() -> tuple[ir.Table, ir.Type]:
        declared = program.globals.get(of.name)
        own = {}
        if isinstance(declared, nodes.Family):
            own = {each.name: each for each in flattened(program, declared).attributes}
            if any(each.index and each.name == name.name for each in declared.attributes):
                cause = f"`{name.name}` takes an index"
                raise error("arity", name.span, cause, f"did you mean `{name.name}[...]`?")
        if isinstance(declared, nodes.Family) and name.name in own:
            type_, values = _declared_attribute(program, declared, own[name.name])
        else:
            derived = boards.derived_attributes(program, declared)
            if declared and declared.keyword == "pieces":
                derived["copies"] = lambda: _copies(program, declared)
            if name.name not in derived:
                what = f"attribute of `{of.name}` called"
                raise unknown(what, name.name, name.span, [*own, *derived])
            type_, values = derived[name.name]()
        return ir.Table(f"{of.name}.{name.name}", (of.type,), type_.family, tuple(values)), type_

    return program.once(("attribute", of.name, name.name), name.name, name.span, lower)


def _copies(program: Program, pieces: nodes.Declaration) -> tuple[ir.Type, Sequence[int]]:
    copies = families.supply(program, nodes.Name(pieces.span, pieces.name)).copies
    return ir.number_range(0, max(copies)), copies


def _declared_attribute(
    program: Program, owner: nodes.Family, declared: nodes.Parameter
) -> tuple[ir.Type, Sequence[int]]:
    type_ = types.resolve(program.scope(), declared.type)
    by_folded = {label.casefold(): label for label in ("none", *type_.family.labels)}

    def value(member: nodes.Member) -> int:
        given = {setting.name: setting.value for setting in member.attributes}
        node = given.get(declared.name, declared.default)
        if node is None:
            hint = f"give it one, or declare a default: `{declared.name}: {type_.name} = ...`"
            raise error("attribute", member.span, f"`{member.name}` has no `{declared.name}`", hint)
        if owner.file and isinstance(node, nodes.Name) and node.name not in type_.family.numbers:
            node = replace(node, name=by_folded.get(node.name.casefold(), node.name))
        name = f"{member.name}.{declared.name}"
        if type_.family == program.seats and name not in program.patched.settings:
            seat = operators.typed_as(program.scope(), node, program.seats).expr
            if isinstance(node, nodes.Name) and isinstance(seat, ir.Checked):
                return seat.value.low
        return storage.setting(program, name, type_, node)

    return type_, each_of(families.members(program, owner), value)


def settable_names(program: Program) -> Iterator[str]:
    for declared in program.all(nodes.Family, *families.KEYWORDS):
        fields = [each.name for each in flattened(program, declared).attributes]
        fields += ["copies"] if declared.keyword == "pieces" else []
        yield from (
            f"{each.name}.{name}" for each in families.members(program, declared) for name in fields
        )
