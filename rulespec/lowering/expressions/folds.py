"""The built-in functions of a series."""

from dataclasses import replace
from functools import partial

from rulespec import ir
from rulespec.diagnostics import error
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Scope
from rulespec.lowering.core.values import Value, mismatch, number, truth
from rulespec.lowering.expressions import clauses, sorting
from rulespec.lowering.expressions.melds import Melds
from rulespec.syntax import nodes

_PLAIN = ("sum", "count", "any", "all", "min", "max", "first", "highest", "lowest")
_MELDS = ("distinct", "sets", "longest_run", "run_top", "largest_set", "commonest")
# What these take before their series.
_LEADING = {"nth": "N", "place": "VALUE", "tied": "VALUE", "sets": "SIZE"}
NAMES = (*_PLAIN, "nth", "place", "tied", *_MELDS)
_TAKE_KEYS = ("first", "highest", "lowest", "nth", "place", "tied")
_MAY_FIND_NOTHING = ("min", "max", *_TAKE_KEYS, "run_top", "commonest")


def fold(scope: Scope, node: nodes.Call, expected: ir.Family | None) -> Value:
    name = node.callee.name
    over = _series(scope, node)
    if name not in _TAKE_KEYS:
        hint = f"did you mean `{'lowest' if name == 'min' else 'highest'}(...)`?"
        clauses.refuse_keys(over, name, hint if name in _PLAIN else "its order does not matter")
    if name not in _MAY_FIND_NOTHING or (name in ("place", "tied") and not over.keys):
        clauses.refuse_otherwise(over, name)
    if name not in _MAY_FIND_NOTHING:
        return _measure(scope, node, over)
    found, exists = _choice(scope, node, over, expected)
    if not over.otherwise:
        return found
    return operands.choice(exists, [operands.typed_as(scope, over.otherwise, found.family), found])


def _series(scope: Scope, node: nodes.Call) -> nodes.Comprehension:
    name, given = node.callee.name, node.arguments
    is_whole = len(given) == 1 + (name in _LEADING)
    if is_whole and (name not in _PLAIN or clauses.is_series(scope, given[-1])):
        return clauses.series_of(given[-1])
    leading = f"{_LEADING[name]}, " if name in _LEADING else ""
    hint = f"did you mean `{name}({leading}VALUE for x in TYPE)`?"
    what = "a value and a series" if leading else "a series"
    raise error("arity", node.span, f"`{name}` takes {what}", hint)


def _measure(scope: Scope, node: nodes.Call, over: nodes.Comprehension) -> Value:
    """What has a value even for an empty series."""
    op = node.callee.name
    if op in _MELDS:
        melds = Melds(scope, over, None, node.span)
        if op == "sets":
            return melds.sets(node.arguments[0])
        return melds.distinct() if op == "distinct" else melds.largest(of_runs=op == "longest_run")
    series = clauses.lower(scope, over.clauses)
    if op in ("any", "all"):
        test = operands.condition(series.scope, over.element)
        return truth(build.fold(op, series.clauses, test, node.span))
    if op == "count":
        _refuse_counted_values(series.scope, over)
    lower = operands.amount if op == "sum" else operands.condition
    term = build.binary("*", lower(series.scope, over.element), series.weight)
    return number(build.fold("sum", series.clauses, term, node.span))


def _choice(
    scope: Scope, node: nodes.Call, over: nodes.Comprehension, expected: ir.Family | None
) -> tuple[Value, ir.Expr]:
    """What may find nothing, and the test that it finds something."""
    name, span = node.callee.name, node.span
    if name == "nth":
        return sorting.nth(scope, node, over, expected)
    if name in ("place", "tied"):
        return sorting.standing(scope, node, over)
    if name in _MELDS:
        melds = Melds(scope, over, expected, span)
        return melds.top(name, of_runs=name == "run_top"), melds.has_any
    if name in ("highest", "lowest") and not over.keys:
        hint = f"write `{name}(x for x in TYPE by KEY)`"
        raise error("arity", span, f"`{name}` needs something to go by", hint)
    passes = partial(clauses.lower, scope, over.clauses)
    series = sorting.best(scope, passes, over.keys, name, span)
    each = operands.value(series.scope, over.element, expected)
    op = name if name in ("min", "max") else "first"
    found = replace(each, expr=build.fold(op, series.clauses, each.expr, span, builtin=name))
    if not over.otherwise:
        return found, build.TRUE
    return found, build.fold("any", passes().clauses, build.TRUE, span)


def contains(scope: Scope, member: nodes.Expr, among: nodes.Expr) -> ir.Expr:
    over = clauses.series_of(among)
    clauses.refuse_keys(over, "in", "its order does not matter")
    clauses.refuse_otherwise(over, "in")
    held, series = clauses.Series(scope), clauses.lower(scope, over.clauses)
    each = operands.value(series.scope, over.element)
    sought = held.hold(operands.typed_as(scope, member, each.family).expr, "value")
    is_it = build.binary("==", each.expr, sought)
    return build.fold("any", held.clauses + series.clauses, is_it, among.span)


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
