"""Lowering metrics and `tally`. A metric with indices becomes one for each of its entries."""

from math import prod

from rulespec import ir, limits
from rulespec.diagnostics import each_of, error, find
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Program, Scope, once
from rulespec.lowering.expressions import calls
from rulespec.syntax import nodes


def quantity(scope: Scope, node: nodes.Expr, *parameters: ir.Local) -> ir.Function:
    value = operands.value(scope, node)
    if value.family != ir.TRUTH:
        operands.of_family(value, ir.NUMBER, node)
    return scope.function(value, node.span, *parameters)


@once
def _shape(program: Program, declared: nodes.Question) -> ir.Array:
    shape = ir.Array(declared.name, each_of(declared.indices, lambda n: program.type_of(n.type)))
    limits.enforce(shape.length, limits.METRIC_ENTRIES, "entries of a metric", declared.span)
    return shape


def metrics(program: Program, declared: nodes.Question) -> list[ir.Metric]:
    shape = _shape(program, declared)
    formula = _formula(program, declared, shape)

    def entry(at: tuple[int, ...]) -> ir.Metric:
        value = formula
        if formula and at:
            called = build.call(formula, [build.const(each) for each in at])
            value = ir.Function(formula.name, (), 0, called, formula.family, formula.span)
        return ir.Metric(shape.label(at), declared.text, value, shape, at)

    return list(map(entry, shape.instances()))


def _formula(program: Program, declared: nodes.Question, shape: ir.Array) -> ir.Function | None:
    if not declared.value:
        return None
    nodes.by_name(each.variable for each in declared.indices if each.variable)
    scope, parameters = program.scope(declared.name), list[ir.Local]()
    for index, type_ in zip(declared.indices, shape.indices, strict=True):
        if not index.variable:
            cause = "the formula has no name for this index"
            raise error("syntax", index.span, cause, f"did you mean `x in {index.span.text}`?")
        scope, made = calls.bind(scope, index.variable, type_)
        parameters += made
    return quantity(scope, declared.value, *parameters)


@once
def _numbers(program: Program, declared: nodes.Question) -> ir.Table:
    """Where each entry is among the game's metrics. A gap in a subset is never looked up."""
    every, shape = program.all(nodes.Question, "metric"), _shape(program, declared)
    earlier = (_shape(program, each) for each in every[: every.index(declared)])
    first = sum(prod(index.count for index in each.indices) for each in earlier)
    numbers = [first] * shape.length
    for number, at in enumerate(shape.instances(), first):
        numbers[shape.position(at)] = number
    return ir.Table(shape.name, shape.indices, ir.NUMBER, tuple(numbers))


def tally(scope: Scope, node: nodes.Tally) -> ir.Tally:
    program, name = scope.program, node.metric
    tallied = {m.name: m for m in program.all(nodes.Question, "metric") if m.value is None}
    declared = find("metric without a formula called", name.name, name.span, tallied)
    numbers = _numbers(program, declared)
    program.symbols.use("metric", name)
    number = build.lookup(numbers, operands.indices(scope, numbers, name, node.indices))
    amount = operands.amount(scope, node.amount) if node.amount else build.ONE
    return ir.Tally(node.span, number, amount)
