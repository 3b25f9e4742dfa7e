"""The attributes of named values, each as a table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from rulespec import ir
from rulespec.diagnostics import each_of, error, find, unknown
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Program, once
from rulespec.lowering.declarations import boards, members, settings
from rulespec.syntax import nodes


def indexed_attribute(
    program: Program, of: ir.Family, name: nodes.Name
) -> tuple[ir.Table, ir.Type] | None:
    if (written := _index_of(program.globals.get(of.name), name)) is None:
        return None
    program.symbols.use("attribute", name, of.name)

    def lower() -> tuple[ir.Table, ir.Type]:
        index = members.index_type(program, written)
        # A gap in a subset is never looked up, so any column may fill it.
        filled = (n if n in index else index.low for n in range(index.low, index.high + 1))
        columns = [
            attribute(program, of, replace(name, name=index.family.label(n))) for n in filled
        ]
        rows = zip(*(table.values for table, _ in columns), strict=True)
        type_, values = columns[0][1], tuple(value for row in rows for value in row)
        return ir.Table(f"{of.name}.{name.name}", (of.type, index), type_.family, values), type_

    return program.once(("indexed", of.name, name.name), name.name, name.span, lower)


def attribute(program: Program, of: ir.Family, name: nodes.Named) -> tuple[ir.Table, ir.Type]:
    declared = program.globals.get(of.name)
    if _index_of(declared, name):
        cause = f"`{name.name}` takes an index"
        raise error("arity", name.span, cause, f"did you mean `{name.name}[...]`?")
    columns = _columns(program, declared) if declared else {}
    source, column = find(f"attribute of `{of.name}` called", name.name, name.span, columns)

    def lower() -> tuple[ir.Table, ir.Type]:
        type_, values = column()
        program.symbols.declare("attribute", name.name, source, of.name, type_)
        return ir.Table(f"{of.name}.{name.name}", (of.type,), type_.family, tuple(values)), type_

    found = program.once(("attribute", of.name, name.name), name.name, name.span, lower)
    program.symbols.use("attribute", name, of.name)
    return found


def _index_of(declared: nodes.Declaration | None, name: nodes.Named) -> nodes.Expr | None:
    attributes = declared.attributes if isinstance(declared, nodes.Family) else ()
    return next((each.index for each in attributes if each.name == name.name), None)


@once
def _columns(
    program: Program, declared: nodes.Declaration
) -> dict[str, tuple[nodes.Node, Callable[[], boards.Column]]]:
    """Each attribute, with what declares it and how to work it out. Declared ones come first."""
    found: dict[str, tuple[nodes.Node, Callable[[], boards.Column]]] = {}
    if isinstance(declared, nodes.Family):
        for each in members.flattened(program, declared).attributes:
            found[each.name] = each, partial(_declared_attribute, program, declared, each)
    derived = boards.derived_attributes(program, declared)
    if declared.keyword == "pieces":
        derived["copies"] = partial(_copies, program, declared)
    return found | {name: (declared, derived[name]) for name in derived if name not in found}


def _copies(program: Program, pieces: nodes.Declaration) -> boards.Column:
    copies = members.supply(program, pieces).copies
    return ir.number_range(0, max(copies)), copies


def _declared_attribute(
    program: Program, owner: nodes.Family, declared: nodes.Parameter
) -> boards.Column:
    type_ = program.type_of(declared.type)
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
            seat = operands.typed_as(program.scope(), node, program.seats).expr
            if isinstance(node, nodes.Name) and isinstance(seat, ir.Checked):
                return seat.value.low
        return settings.value(program, name, type_, node)

    return type_, each_of(members.read(program, owner), value)


def check_setting_names(program: Program, given: Sequence[nodes.Setting]) -> None:
    names = program.declared(nodes.Declaration, "option", "ambiguity")

    tables = program.declared(nodes.Variable, "table")

    def check(each: nodes.Setting) -> None:
        choices = [*sorted(names), *(_settable(program) if "." in each.name else ())]
        if each.indices and "." not in each.declared:
            find("table", each.declared, each.span, tables)
        elif each.name in tables:
            hint = f"set one entry, as in `{each.name}[INDEX]`, or use `replace table`"
            raise error("type", each.span, f"`{each.name}` is a table", hint)
        elif each.name not in choices:
            raise unknown("option or ambiguity", each.name, each.span, choices)

    each_of(given, check)


def _settable(program: Program) -> Iterator[str]:
    for declared in program.all(nodes.Family, *nodes.FAMILY_KEYWORDS):
        fields = [each.name for each in members.flattened(program, declared).attributes]
        fields += ["copies"] if declared.keyword == "pieces" else []
        for member in members.read(program, declared):
            yield from (f"{member.name}.{name}" for name in fields)
