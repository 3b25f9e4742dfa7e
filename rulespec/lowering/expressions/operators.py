"""Type-checking and lowering expressions."""

from __future__ import annotations

from collections.abc import Sequence

from rulespec import ir, limits
from rulespec.diagnostics import Span, error, suggest
from rulespec.ir import build
from rulespec.lowering.core import constants
from rulespec.lowering.core.scope import Scope, Thing, Value, describe, fit, mismatch, number, truth
from rulespec.lowering.expressions import builtins, calls, names, types
from rulespec.syntax import nodes

_TOO_LARGE = 10**limits.DIGITS
_OUT_OF_PLACE = {
    nodes.Text: ("a text", "a text goes after `say`, or after the `else` of a `require`"),
    nodes.Items: ("a list", "a list goes after `in`, as in `x in (a, b)`"),
    nodes.Comprehension: ("a series", "put it inside `sum`, `count`, `any`, `all`, `min` or `max`"),
}


def thing(scope: Scope, node: nodes.Expr, expected: ir.Family | None = None) -> Thing:
    """`expected` only helps to find a name; it is the caller who checks the result."""
    scope.frame.charge(1, node.span)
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
            return truth(build.negation(condition(scope, node.operand)))
        case nodes.Unary():
            return number(build.binary(node.op, build.ZERO, amount(scope, node.operand)))
        case nodes.Binary():
            return _binary(scope, node)
        case nodes.Comparison():
            pairs = zip(node.ops, node.operands, node.operands[1:], strict=False)
            return truth(build.all_of([_compare(scope, *pair) for pair in pairs]))
        case nodes.Conditional():
            return _conditional(scope, node, expected)
        case nodes.Pieces():
            return _handful(scope, node, expected)
    what, hint = _OUT_OF_PLACE.get(type(node), ("a type", "a type goes after `in` or `:`"))
    raise error("type", node.span, f"expected a value, but this is {what}", hint)


def value(scope: Scope, node: nodes.Expr, expected: ir.Family | None = None) -> Value:
    found = thing(scope, node, expected)
    if not isinstance(found, Value):
        text = node.span.text
        hint = f"did you mean `size({text})`, or `{text}[KIND]`?"
        raise mismatch(node.span, describe(expected) if expected else "a value", found, hint)
    return found


def of_family(found: Value, family: ir.Family, node: nodes.Expr) -> Value:
    if found.family == family:
        return found
    text = node.span.text
    if family == ir.TRUTH:
        hint = f"did you mean `{text} {'> 0' if found.family == ir.NUMBER else '== ...'}`?"
    elif family == ir.NUMBER and found.family == ir.TRUTH:
        hint = f"did you mean `(1 if {text} else 0)`?"
    elif family == ir.NUMBER:
        hint = f"did you mean `next({text})`, or its number, `ordinal({text})`?"
    else:
        examples = " or ".join(f"`{label}`" for label in family.labels[:3])
        hint = suggest(text, family.labels, otherwise=f"did you mean a value such as {examples}?")
    raise mismatch(node.span, describe(family), found, hint)


def typed_as(scope: Scope, node: nodes.Expr, family: ir.Family) -> Value:
    return of_family(value(scope, node, family), family, node)


def condition(scope: Scope, node: nodes.Expr) -> ir.Expr:
    return typed_as(scope, node, ir.TRUTH).expr


def amount(scope: Scope, node: nodes.Expr) -> ir.Expr:
    return typed_as(scope, node, ir.NUMBER).expr


def fitted(scope: Scope, node: nodes.Expr, type_: ir.Type, what: ir.What) -> ir.Expr:
    return fit(typed_as(scope, node, type_.family), type_, what, node.span)


def player(scope: Scope, node: nodes.Expr) -> ir.Expr:
    return fitted(scope, node, scope.program.seats.type, "the player")


def constant(scope: Scope, node: nodes.Expr, type_: ir.Type, what: str) -> int:
    return constants.constant(fitted(scope, node, type_, what), node.span)


def zone(scope: Scope, node: nodes.Expr) -> ir.ZoneRef:
    found = thing(scope, node)
    if not isinstance(found, ir.ZoneRef):
        zones = scope.program.declared(nodes.Zone, "zone")
        raise mismatch(node.span, "a zone", found, suggest(node.span.text, zones))
    return found


def row(scope: Scope, node: nodes.Expr) -> ir.ZoneRef:
    found = zone(scope, node)
    if found.zone.capacity is None:
        raise mismatch(node.span, "a row", found, "a bag has no order; `draw` from it")
    return found


def _rank(scope: Scope, node: nodes.Expr) -> int:
    """How much a node needs to be told its type: the least needy is lowered first."""
    if isinstance(node, nodes.Conditional):
        return min(_rank(scope, node.then), _rank(scope, node.otherwise))
    if not isinstance(node, nodes.Name):
        return 1
    local = scope.locals.get(node.name)
    if isinstance(local, Value):
        return 0 if names.has_own_namespace(scope, local.family) else 2
    declared = scope.program.globals.get(node.name)
    if isinstance(declared, nodes.Ambiguity):
        return int(node.name in scope.program.phases)
    if node.name == "phase" and not declared:
        return 0
    if isinstance(declared, nodes.Variable) and declared.type == nodes.Name(node.span, "Phase"):
        return 0
    if isinstance(declared, nodes.Define):
        return 1
    return 2 if declared else 4 if node.name == "none" else 3


def alike(
    scope: Scope, given: Sequence[nodes.Expr], expected: ir.Family | None = None
) -> list[Value]:
    """Values that must be of one family."""
    lead = min(range(len(given)), key=lambda at: _rank(scope, given[at]))
    first = value(scope, given[lead], expected)
    return [
        first if at == lead else typed_as(scope, node, first.family)
        for at, node in enumerate(given)
    ]


def choice(index: ir.Expr, options: Sequence[Value]) -> Value:
    picked = build.pick(index, [option.expr for option in options])
    members: set[int] = set()
    for option in options:
        if not option.members and not isinstance(option.expr, ir.Const):
            return Value(picked, options[0].family)
        members.update(option.members or [option.expr.low])
    return Value(picked, options[0].family, tuple(sorted(members)))


def _conditional(scope: Scope, node: nodes.Conditional, expected: ir.Family | None) -> Thing:
    test = condition(scope, node.condition)
    if not _is_zone(scope, node.then):
        return choice(test, alike(scope, [node.otherwise, node.then], expected))
    then, otherwise = zone(scope, node.then), zone(scope, node.otherwise)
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
    base, given = names.split_indices(node)
    # A phase or a reading may share a zone's name.
    if not isinstance(base, nodes.Name) or (not given and scope.program.is_label(base.name)):
        return False
    if base.name in scope.locals:
        return isinstance(scope.locals[base.name], ir.ZoneRef) and not given
    declared = scope.program.globals.get(base.name)
    return isinstance(declared, nodes.Zone) and len(declared.indices) == len(given)


def _binary(scope: Scope, node: nodes.Binary) -> Value:
    if node.op == "implies":
        premise = build.negation(condition(scope, node.left))
        return truth(build.binary("or", premise, condition(scope, node.right)))
    if node.op in ("and", "or"):
        left = condition(scope, node.left)
        return truth(build.binary(node.op, left, condition(scope, node.right)))
    left = amount(scope, node.left)
    result = build.binary(node.op, left, amount(scope, node.right), node.span)
    if max(-result.low, result.high) >= _TOO_LARGE:
        cause = f"this number could have more than {limits.DIGITS:,} digits"
        raise error("limit", node.span, cause, "narrow the types of its parts")
    return number(result)


def _compare(scope: Scope, op: str, left: nodes.Expr, right: nodes.Expr) -> ir.Expr:
    if op in ("in", "not in"):
        inside = _membership(scope, left, right)
        return inside if op == "in" else build.negation(inside)
    one, other = (side.expr for side in alike(scope, [left, right]))
    if op in (">", ">="):
        return build.negation(build.binary("<=" if op == ">" else "<", one, other))
    return build.binary(op, one, other)


def _membership(scope: Scope, member: nodes.Expr, among: nodes.Expr) -> ir.Expr:
    if isinstance(among, nodes.Range):
        tested = amount(scope, member)
        scope.frame.charge_copies(tested, 1, member.span)
        above = build.binary("<=", amount(scope, among.low), tested)
        return build.all_of([above, build.binary("<=", tested, amount(scope, among.high))])
    if types.is_type(scope, among):
        type_ = types.resolve(scope, among)
        return build.within(typed_as(scope, member, type_.family).expr, type_)
    if not isinstance(among, nodes.Items | nodes.Pieces) and (holder := _holder(scope, among)):
        family = holder.family if isinstance(holder, ir.Handful) else holder.zone.supply.family
        kind = fitted(scope, member, family.type, "the kind")
        return build.binary("<", build.ZERO, names.count_of(holder, kind))
    items = among.items if isinstance(among, nodes.Items | nodes.Pieces) else (among,)
    sought, *options = (each.expr for each in alike(scope, [member, *items]))
    scope.frame.charge_copies(sought, len(options), member.span)
    return build.any_of(build.binary("==", sought, option) for option in options)


def _holder(scope: Scope, node: nodes.Expr) -> ir.ZoneRef | ir.Handful | None:
    if isinstance(node, nodes.Name) and not names.is_declared(scope, node.name):
        return None
    found = thing(scope, node)
    return None if isinstance(found, Value) else found


def _handful(scope: Scope, node: nodes.Pieces, expected: ir.Family | None) -> ir.Handful:
    if not node.items and not expected:
        raise error("type", node.span, "an empty handful needs a type", "pass it to an action")
    family = expected or alike(scope, node.items)[0].family
    check_is_pieces(scope, family, node.span)
    kinds = [fitted(scope, item, family.type, "the kind") for item in node.items]
    for varying in (kind for kind in kinds if not isinstance(kind, ir.Const)):
        scope.frame.charge_copies(varying, len(family.labels), node.span)
    counts = (
        build.total(build.binary("==", kind, build.const(counted)) for kind in kinds)
        for counted in family.type.values
    )
    return ir.Handful(tuple(counts), family)


def check_is_pieces(scope: Scope, family: ir.Family, span: Span) -> None:
    if family.name not in scope.program.declared(nodes.Family, "pieces"):
        hint = "square brackets list pieces; did you mean round ones?"
        raise error("type", span, f"expected pieces, but each of these is {describe(family)}", hint)
