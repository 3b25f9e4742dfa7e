"""The dispatcher of expressions, and their operators."""

from functools import partial
from typing import assert_never

from rulespec import ir, limits
from rulespec.diagnostics import each_of, error
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Scope
from rulespec.lowering.core.values import Operand, Value, describe, number, truth
from rulespec.lowering.expressions import builtins, calls, clauses, folds, names, places, types
from rulespec.syntax import nodes

_TOO_LARGE = 10**limits.DIGITS


def expression(scope: Scope, node: nodes.Expr, expected: ir.Family | None) -> Operand:
    match node:
        case nodes.Number():
            return number(build.const(node.value))
        case nodes.Name():
            return names.name(scope, node, expected)
        case nodes.Index():
            return names.index(scope, node)
        case nodes.Attribute():
            return names.attribute(scope, node)
        case nodes.Call():
            declared = scope.program.globals.get(node.callee.name)
            if isinstance(declared, nodes.Define) and not builtins.is_meant(node, declared):
                return calls.define(scope, declared, node.callee, node.arguments)
            return builtins.call(scope, node, expected)
        case nodes.Unary(op="not"):
            return truth(build.negation(operands.condition(scope, node.operand)))
        case nodes.Unary():
            return number(build.binary(node.op, build.ZERO, operands.amount(scope, node.operand)))
        case nodes.Binary():
            return _binary(scope, node)
        case nodes.Comparison():
            pairs = zip(node.ops, node.operands, node.operands[1:], strict=False)
            return truth(build.all_of([_compare(scope, *pair) for pair in pairs]))
        case nodes.Conditional():
            return _conditional(scope, node, expected)
        case nodes.Pieces():
            return _handful(scope, node, expected)
        case nodes.Text():
            what, hint = "a text", "a text goes after `say`, or after the `else` of a `require`"
        case nodes.Items():
            what, hint = "a list", "a list goes after `in`, as in `x in (a, b)`"
        case nodes.Comprehension():
            what, hint = "a series", "put it inside `sum`, `count`, `any`, `all`, `min` or `max`"
        case nodes.Entry():
            what, hint = "a setting", "give arguments in order, with no names; `==` compares"
        case nodes.Range() | nodes.OrNone() | nodes.Container():
            what, hint = "a type", "a type goes after `in` or `:`"
        case _:
            assert_never(node)
    raise error("type", node.span, f"expected a value, but this is {what}", hint)


def _conditional(scope: Scope, node: nodes.Conditional, expected: ir.Family | None) -> Operand:
    test = operands.condition(scope, node.condition)
    if not _is_zone(scope, node.then):
        return operands.choice(test, operands.alike(scope, [node.otherwise, node.then], expected))
    then, otherwise = operands.zone(scope, node.then), operands.zone(scope, node.otherwise)
    if isinstance(test, ir.Const):
        return then if test.value else otherwise
    if then.zone is not otherwise.zone:
        hint = "use an `if` statement, or make them one zone with an index"
        raise error("type", node.span, "which of two zones is meant must be a constant", hint)
    scope.frame.charge_copies(test, len(then.indices), node.span)
    pairs = zip(then.indices, otherwise.indices, strict=True)
    return ir.ZoneRef(then.zone, tuple(build.conditional(test, a, b) for a, b in pairs))


def _is_zone(scope: Scope, node: nodes.Expr) -> bool:
    if isinstance(node, nodes.Conditional):
        return _is_zone(scope, node.then)
    base, given = operands.split_indices(node)
    # A phase or a reading may share a zone's name.
    if not isinstance(base, nodes.Name) or (not given and scope.program.is_label(base.name)):
        return False
    if base.name in scope.locals:
        return isinstance(scope.locals[base.name], ir.ZoneRef) and not given
    declared = scope.program.globals.get(base.name)
    return isinstance(declared, nodes.Zone) and len(declared.indices) == len(given)


def _binary(scope: Scope, node: nodes.Binary) -> Value:
    is_test = node.op in ("and", "or", "implies")
    lower = operands.condition if is_test else operands.amount
    left, right = each_of((node.left, node.right), partial(lower, scope))
    if node.op == "implies":
        return truth(build.binary("or", build.negation(left), right))
    if is_test:
        return truth(build.binary(node.op, left, right))
    result = build.binary(node.op, left, right, node.span)
    if max(-result.low, result.high) >= _TOO_LARGE:
        cause = f"this number could have more than {limits.DIGITS:,} digits"
        raise error("limit", node.span, cause, "narrow the types of its parts")
    return number(result)


def _compare(scope: Scope, op: str, left: nodes.Expr, right: nodes.Expr) -> ir.Expr:
    if op in ("in", "not in"):
        inside = _membership(scope, left, right)
        return inside if op == "in" else build.negation(inside)
    one, other = (side.expr for side in operands.alike(scope, [left, right]))
    if op in (">", ">="):
        return build.negation(build.binary("<=" if op == ">" else "<", one, other))
    return build.binary(op, one, other)


def _membership(scope: Scope, member: nodes.Expr, among: nodes.Expr) -> ir.Expr:
    if isinstance(among, nodes.Call) and scope.lists_places(among):
        return places.membership(scope, member, among).expr
    if isinstance(among, nodes.Range):
        tested = operands.amount(scope, member)
        scope.frame.charge_copies(tested, 1, member.span)
        above = build.binary("<=", operands.amount(scope, among.low), tested)
        return build.all_of([above, build.binary("<=", tested, operands.amount(scope, among.high))])
    if clauses.is_series(scope, among):
        return folds.contains(scope, member, among)
    if scope.is_type(among):
        type_ = types.resolve(scope, among)
        return build.within(operands.typed_as(scope, member, type_.family).expr, type_)
    if not isinstance(among, nodes.Items | nodes.Pieces) and (holder := _holder(scope, among)):
        kind = operands.fitted(scope, member, holder.family.type, "the kind")
        return build.binary("<", build.ZERO, build.count(holder, kind))
    items = among.items if isinstance(among, nodes.Items | nodes.Pieces) else (among,)
    sought, *options = (each.expr for each in operands.alike(scope, [member, *items]))
    scope.frame.charge_copies(sought, len(options), member.span)
    return build.any_of(build.binary("==", sought, option) for option in options)


def _holder(scope: Scope, node: nodes.Expr) -> ir.ZoneRef | ir.Handful | None:
    if isinstance(node, nodes.Name) and not scope.is_declared(node.name):
        return None
    found = operands.lower(scope, node)
    return None if isinstance(found, Value) else found


def _handful(scope: Scope, node: nodes.Pieces, expected: ir.Family | None) -> ir.Handful:
    if not node.items and not expected:
        raise error("type", node.span, "an empty handful needs a type", "pass it to an action")
    family = expected or operands.alike(scope, node.items)[0].family
    if family.name not in scope.program.declared(nodes.Family, "pieces"):
        cause = f"expected pieces, but each of these is {describe(family)}"
        hint = "square brackets list pieces; did you mean round ones?"
        raise error("type", node.span, cause, hint)
    kinds = [operands.fitted(scope, item, family.type, "the kind") for item in node.items]
    for varying in (kind for kind in kinds if not isinstance(kind, ir.Const)):
        scope.frame.charge_copies(varying, len(family.labels), node.span)
    counts = (
        build.total(build.binary("==", kind, build.const(counted)) for kind in kinds)
        for counted in family.type.values
    )
    return ir.Handful(tuple(counts), family)
