"""Options, ambiguities and entries of tables: the constants that a configuration may set."""

from collections.abc import Sequence
from itertools import chain

from rulespec import ir, patches
from rulespec.diagnostics import conflict, unknown
from rulespec.lowering.core import constants, operands
from rulespec.lowering.core.program import Program, Scope, once
from rulespec.provenance import Ruling, deciding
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


def rulings(program: Program, declared: nodes.Ambiguity) -> tuple[Ruling, ...]:
    own = [each for each in program.all(nodes.Ruling, "ruling") if each.name == declared.name]
    names = readings(declared).labels
    for reading in (each.reading for each in own):
        if reading and reading.name not in names:
            raise unknown("reading", reading.name, reading.span, names)
    return patches.rulings(own)


def check_ruling(program: Program, declared: nodes.Ruling) -> None:
    """A variant may add its ambiguity, or take it away."""
    names = [each.name for each in program.symbols if each.kind == "ambiguity"]
    is_own = not program.patched.variants or program.patched.is_from_variant(declared)
    if is_own and declared.name not in names and not (declared.question and declared.notes.answer):
        raise unknown("ambiguity", declared.name, declared.span, names)


@once
def chosen_reading(program: Program, declared: nodes.Ambiguity) -> int:
    program.note_type(declared, type_ := readings(declared).type)
    ruling = deciding(rulings(program, declared))
    default = nodes.Name(declared.span, ruling.reading if ruling else declared.readings[0].name)
    return value(program, declared.name, type_, default)
