"""The built-in functions of a series."""

from dataclasses import replace

from rulespec import ir
from rulespec.diagnostics import error
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Scope
from rulespec.lowering.core.values import Value, mismatch, number, truth
from rulespec.lowering.expressions import clauses
from rulespec.syntax import nodes

NAMES = ("sum", "count", "any", "all", "min", "max", "first", "highest", "lowest")


def fold(
    scope: Scope, node: nodes.Call, over: nodes.Comprehension, expected: ir.Family | None
) -> Value:
    op = node.callee.name
    if op in ("highest", "lowest"):
        return _extreme(scope, node, over, expected)
    if over.keys:
        hint = f"did you mean `{'lowest' if op == 'min' else 'highest'}(...)`?"
        raise error("arity", over.keys[0].span, f"`{op}` takes no `by`", hint)
    series = clauses.lower(scope, over.clauses)
    if op in ("min", "max", "first"):
        each = operands.value(series.scope, over.element, expected)
        return replace(each, expr=build.fold(op, series.clauses, each.expr, node.span))
    if op in ("any", "all"):
        test = operands.condition(series.scope, over.element)
        return truth(build.fold(op, series.clauses, test, node.span))
    if op == "count":
        _refuse_counted_values(series.scope, over)
    lower = operands.amount if op == "sum" else operands.condition
    term = build.binary("*", lower(series.scope, over.element), series.weight)
    return number(build.fold("sum", series.clauses, term, node.span))


def _refuse_counted_values(scope: Scope, over: nodes.Comprehension) -> None:
    """`count(p for p in Player if test)` is what most people write first."""
    element = over.element
    found = scope.locals.get(element.name) if isinstance(element, nodes.Name) else None
    if isinstance(found, Value) and found.family != ir.TRUTH:
        last = over.clauses[-1]
        series = f"for {last.variable.name} in {last.domain.span.text}"
        test = last.condition.span.text if last.condition else "TEST"
        hint = f"`count` counts the tests that hold: did you mean `count({test} {series})`?"
        raise mismatch(element.span, "true or false", found, hint)


def _extreme(
    scope: Scope, node: nodes.Call, over: nodes.Comprehension, expected: ir.Family | None
) -> Value:
    """Finds the best of each key among those level so far, and then the first that has them all."""
    name = node.callee.name
    if not over.keys:
        hint = f"write `{name}(x for x in TYPE by KEY)`"
        raise error("arity", node.span, f"`{name}` needs something to go by", hint)
    op = "max" if name == "highest" else "min"
    outer = clauses.Series(scope)
    bests: list[ir.Expr] = []

    def level_so_far() -> clauses.Series:
        series = clauses.lower(scope, over.clauses)
        for key, best in zip(over.keys, bests, strict=False):
            series.when(build.binary("==", operands.value(series.scope, key).expr, best))
        return series

    for key in over.keys:
        series = level_so_far()
        each = operands.value(series.scope, key)
        bests.append(
            outer.hold(build.fold(op, series.clauses, each.expr, node.span, builtin=name), "key")
        )
    series = level_so_far()
    each = operands.value(series.scope, over.element, expected)
    chosen = build.fold("first", outer.clauses + series.clauses, each.expr, node.span, builtin=name)
    return replace(each, expr=chosen)
