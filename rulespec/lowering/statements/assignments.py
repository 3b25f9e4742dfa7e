"""Lowering the statements that set variables."""

from collections.abc import Sequence
from dataclasses import replace

from rulespec import ir
from rulespec.diagnostics import Span, error, suggest
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Scope
from rulespec.lowering.core.values import Value, fit, number, typed
from rulespec.lowering.declarations import storage
from rulespec.lowering.expressions import clauses
from rulespec.lowering.statements import transfers
from rulespec.syntax import nodes


def _place(scope: Scope, node: nodes.Expr) -> ir.Load:
    variable, name, given = _variable(scope, node)
    return build.load(variable, operands.indices(scope, variable, name, given))


def reset(scope: Scope, node: nodes.Expr, span: Span) -> list[ir.Statement]:
    """Indices that are left out take all their values."""
    variable, name, given = _variable(scope, node)
    held, series = clauses.Series(scope), clauses.Series(scope)
    named = ir.Array(variable.name, variable.indices[: len(given)])
    at = [held.hold(index, "index") for index in operands.indices(scope, named, name, given)]
    at += map(series.each_of, variable.indices[len(given) :])
    store = ir.Store(span, variable, tuple(at), build.const(variable.initial))
    return [*held.lets, series.around(span, store)]


def _variable(scope: Scope, node: nodes.Expr) -> tuple[ir.Variable, nodes.Name, list[nodes.Expr]]:
    """The variable that a statement sets, and the indices that are given."""
    base, given = operands.split_indices(node)
    name = base.name if isinstance(base, nodes.Name) else base.span.text
    declared = scope.program.globals.get(name)
    variables = scope.program.declared(nodes.Variable, "var")
    if name in variables and name not in scope.locals:
        scope.program.symbols.use("var", written := nodes.Name(base.span, name))
        return storage.variable(scope.program, variables[name]), written, given
    if name in scope.locals or declared or not isinstance(base, nodes.Name):
        is_zone = isinstance(declared, nodes.Zone) and name not in scope.locals
        hint = "did you mean to `move` pieces?" if is_zone else "only a `var` can be set"
        raise error("type", base.span, f"`{name}` cannot be changed", hint)
    hint = suggest(name, variables, otherwise=f"did you mean `let {name} = ...`?")
    raise error("unknown-name", base.span, f"there is no variable `{name}`", hint)


def _store(place: ir.Load, value: Value, span: Span) -> ir.Store:
    variable = place.variable
    fitted = fit(value, variable.type, ir.Quote(variable.name), span)
    return ir.Store(span, variable, place.indices, fitted)


def assign(scope: Scope, node: nodes.Assign) -> list[ir.Statement]:
    place = _place(scope, node.target)
    type_ = place.variable.type
    if node.op == "=":
        return [_store(place, operands.typed_as(scope, node.value, type_.family), node.span)]
    operands.of_family(typed(place, type_), ir.NUMBER, node.target)
    result = build.binary(node.op[0], place, operands.amount(scope, node.value))
    return [_store(place, number(result), node.span)]


def swap(scope: Scope, node: nodes.Swap) -> Sequence[ir.Statement]:
    if isinstance(operands.lower(scope, node.one), ir.ZoneRef):
        return transfers.swap(scope, node)
    held = clauses.Series(scope)
    places, values = [], []
    for side in (node.one, node.other):
        place = _place(scope, side)
        place = replace(place, indices=tuple(held.hold(i, "index") for i in place.indices))
        places.append(place)
        values.append(typed(held.hold(place, "was"), place.variable.type))
    operands.of_family(values[1], values[0].family, node.other)
    crossed = zip(places, reversed(values), strict=True)
    return [*held.lets, *(_store(place, value, node.span) for place, value in crossed)]


def roll(scope: Scope, node: nodes.Roll) -> ir.Roll:
    place = _place(scope, node.target)
    variable, span = place.variable, node.span
    if node.among is None:
        return ir.Roll(span, variable, place.indices, (), build.ZERO, build.ONE)
    among = clauses.series_of(node.among)
    clauses.refuse_keys(among, "roll", "filter with `if`")
    clauses.refuse_otherwise(among, "roll")
    series = clauses.lower(scope, among.clauses)
    value = operands.fitted(series.scope, among.element, variable.type, ir.Quote(variable.name))
    return ir.Roll(span, variable, place.indices, tuple(series.clauses), value, series.weight)
