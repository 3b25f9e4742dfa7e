"""Options and ambiguities: the constants that a configuration may set."""

from rulespec import ir
from rulespec.diagnostics import conflict
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Program, once
from rulespec.syntax import nodes


def value(program: Program, name: str, type_: ir.Type, default: nodes.Expr) -> int:
    """The value of a constant that a patch may have set."""
    scope, what = program.scope(), f"`{name}`"
    if not (patches := program.patched.settings.get(name)):
        return operands.constant(scope, default, type_, what)
    values = [operands.constant(scope, patch.value, type_, what) for patch in patches]
    for patch, each in zip(patches, values, strict=True):
        if each != values[0]:
            raise conflict(what, patch.span, patches[0].span)
    return values[0]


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
