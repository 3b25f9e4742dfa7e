"""Lowering invariants, metrics, edges, witnesses and known violations."""

from collections.abc import Iterator
from dataclasses import replace

from rulespec import ir
from rulespec.configuration import Configuration
from rulespec.diagnostics import each_of, unknown
from rulespec.ir import build
from rulespec.lowering.core import constants, operands
from rulespec.lowering.core.program import Program, Scope
from rulespec.lowering.core.values import Value, truth
from rulespec.lowering.declarations import attributes, settings
from rulespec.lowering.expressions import clauses, premises
from rulespec.lowering.questions import stretches, subjects
from rulespec.lowering.statements.metrics import quantity
from rulespec.patches import configuration_of
from rulespec.syntax import files, nodes


def test(scope: Scope, node: nodes.Expr) -> ir.Function:
    return scope.function(truth(operands.condition(scope, node)), node.span)


def condition(program: Program, declared: nodes.Question) -> ir.Function:
    assert declared.value
    return test(program.scope(declared.name), declared.value)


def ending(program: Program, declared: nodes.Question) -> ir.Function:
    return stretches.with_asks(program, condition(program, declared))


def stretch(scope: Scope, node: nodes.Expr | None) -> ir.Function | None:
    return stretches.with_asks(scope.program, test(scope, node)) if node else None


def subject(program: Program, invariant: nodes.Question) -> ir.Function | None:
    assert invariant.value
    scope = program.scope(invariant.name)
    met = premises.premise(scope, invariant.value)
    return None if met == build.TRUE else scope.function(truth(met), invariant.value.span)


def measures(program: Program, declared: nodes.Measure) -> tuple[ir.Function, ...]:
    return each_of(declared.values, lambda node: quantity(program.scope(declared.name), node))


def witness(program: Program, declared: nodes.Witness) -> ir.SavedPlay | None:
    path = files.beside(declared.file.value, declared.file.span)
    program.files.add(path)
    saved = ir.SavedPlay(ir.Check.parse(declared.name), str(path), declared.span)
    return saved if is_in_force(program, declared.context) else None


def edge(program: Program, declared: nodes.Question) -> ir.Edge:
    when = condition(program, declared) if declared.value else None
    subjects.check(program, declared)
    notes = subjects.notes(program, declared)
    return ir.Edge(declared.name, declared.text, when, notes, declared.span)


def context(program: Program, node: nodes.Context) -> Configuration:
    declared = program.declared(nodes.Variant, "variant")
    applied = [variant.name for variant in program.patched.variants]
    for name in node.variants:
        if name.name not in declared and name.name not in applied:
            raise unknown("variant", name.name, name.span, [*declared, *applied])
    return configuration_of(node, program.declared(nodes.Ambiguity, "ambiguity"))


def is_in_force(program: Program, node: nodes.Context) -> bool:
    """Whether this configuration includes the one that `node` names."""
    context(program, node)
    applied = {variant.name for variant in program.patched.variants}
    if any(variant.name not in applied for variant in node.variants):
        return False
    attributes.check_setting_names(program, node.settings)
    holds = each_of(node.settings, lambda setting: _holds(program, setting))
    return all(holds) and node.players in (None, program.players)


def _holds(program: Program, setting: nodes.Setting) -> bool:
    if "." in setting.name or setting.indices:
        return setting in program.patched.settings.get(setting.name, [])
    scope = program.scope()
    current = operands.value(scope, nodes.Name(setting.span, setting.name))
    wanted = operands.typed_as(scope, setting.value, current.family).expr
    return current.expr == build.const(constants.constant(wanted, setting.value.span))


def ambiguity(program: Program, declared: nodes.Ambiguity) -> ir.Ambiguity:
    is_in_force(program, declared.context)
    return ir.Ambiguity(
        declared.name,
        declared.question,
        tuple(ir.Reading(each.name, each.text, each.notes) for each in declared.readings),
        settings.chosen_reading(program, declared),
        context(program, declared.context),
        declared.notes,
        declared.span,
        settings.rulings(program, declared),
    )


def known(program: Program, declared: nodes.Known) -> ir.Known | None:
    if not is_in_force(program, declared.context):
        return None
    situation = stretch(program.scope("when"), declared.situation)
    named = context(program, declared.context)
    return ir.Known(ir.Check.parse(declared.name), declared.reason, named, situation, declared.span)


def passes(
    program: Program, declared: nodes.Secret | nodes.Possible
) -> Iterator[tuple[Scope, tuple[tuple[str, str], ...]]]:
    """For each pass of the declaration's `for` clauses: its scope, and each name's value."""
    series = clauses.lower(program.scope(), declared.clauses)
    bound = [clause.variable for clause in declared.clauses]
    values = [operands.value(series.scope, name) for name in bound]
    columns = [constants.all_values(series.clauses, each.expr, declared.span) for each in values]
    for row in zip(*columns, strict=True) if columns else [()]:
        scope = program.scope(declared.name)
        for name, value, constant in zip(bound, values, row, strict=True):
            scope = scope.bind(name, Value(build.const(constant), value.family))
        labels = (value.family.label(n) for value, n in zip(values, row, strict=True))
        yield scope, tuple(zip((each.name for each in bound), labels, strict=True))


def possibilities(program: Program, declared: nodes.Possible) -> list[ir.Possibility]:
    goes_on = build.binary("!=", build.load(program.phase), build.const(program.over))
    found = []
    for scope, bound in passes(program, declared):
        goal = stretches.with_asks(program, test(scope, declared.goal))
        during = stretch(scope, declared.condition) or replace(goal, value=build.TRUE)
        binds = replace(during, value=build.binary("and", goes_on, during.value))
        found.append(ir.Possibility(declared.name, goal, binds, bound))
    return found
