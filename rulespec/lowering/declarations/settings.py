"""Options, ambiguities and entries of tables: the constants that a configuration may set."""

from collections.abc import Sequence
from itertools import chain

from rulespec import ir
from rulespec.diagnostics import conflict
from rulespec.lowering.core import constants, operands
from rulespec.lowering.core.program import Program, Scope, once
from rulespec.syntax import nodes


def value(
    program: Program, name: str, type_: ir.Type, default: nodes.Expr, scope: Scope | None = None
) -> int:
    """The value of a constant that a patch may have set."""
    scope, what = scope or program.scope(), f"`{name}`"
    if not (patches := program.patched.settings.get(name)):
        return operands.constant(scope, default, type_, what)
    return _agreed(scope, patches, type_, what)


def _agreed(scope: Scope, patches: Sequence[nodes.Setting], type_: ir.Type, what: str) -> int:
    values = [operands.constant(scope, patch.value, type_, what) for patch in patches]
    for patch, each in zip(patches, values, strict=True):
        if each != values[0]:
            raise conflict(what, patch.span, patches[0].span)
    return values[0]


def entries(program: Program, table: ir.Array, type_: ir.Type) -> dict[tuple[int, ...], int]:
    """Those that patches have set, by their indices."""
    scope = program.scope()
    found: dict[tuple[int, ...], list[nodes.Setting]] = {}
    for each in chain(*program.patched.settings.values()):
        if each.indices and each.declared == table.name:
            at = operands.indices(scope, table, nodes.Name(each.span, table.name), each.indices)
            spans = (index.span for index in each.indices)
            found.setdefault(tuple(map(constants.constant, at, spans)), []).append(each)
    return {at: _agreed(scope, each, type_, f"`{table.label(at)}`") for at, each in found.items()}


@once
def option(program: Program, declared: nodes.Variable) -> ir.Option:
    type_ = program.type_of(declared.type)
    program.note_type(declared, type_)
    chosen = value(program, declared.name, type_, declared.value)
    return ir.Option(declared.name, type_, chosen, declared.notes)


def readings(declared: nodes.Ambiguity) -> ir.Family:
    return ir.Family(declared.name, tuple(reading.name for reading in declared.readings))


@once
def chosen_reading(program: Program, declared: nodes.Ambiguity) -> int:
    program.note_type(declared, type_ := readings(declared).type)
    default = nodes.Name(declared.span, declared.readings[0].name)
    return value(program, declared.name, type_, default)
