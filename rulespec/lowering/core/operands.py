"""Lowering an expression where a certain sort of thing is wanted: a test, a player, a zone."""

from collections.abc import Sequence

from rulespec import ir
from rulespec.diagnostics import InputError, each_of, error, suggest
from rulespec.ir import build
from rulespec.lowering.core import constants
from rulespec.lowering.core.program import Scope
from rulespec.lowering.core.values import Operand, Value, describe, fit, mismatch
from rulespec.plurals import counted
from rulespec.syntax import nodes


def lower(scope: Scope, node: nodes.Expr, expected: ir.Family | None = None) -> Operand:
    """`expected` only helps to find a name; it is the caller who checks the result."""
    scope.frame.charge(1, node.span)
    return scope.program.dispatch.expression(scope, node, expected)


def value(scope: Scope, node: nodes.Expr, expected: ir.Family | None = None) -> Value:
    found = lower(scope, node, expected)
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
    found = lower(scope, node)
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
    if isinstance(local, InputError):
        return 0
    if isinstance(local, Value):
        return 0 if scope.program.has_own_namespace(local.family) else 2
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


def split_indices(node: nodes.Expr) -> tuple[nodes.Expr, list[nodes.Expr]]:
    found: list[nodes.Expr] = []
    while isinstance(node, nodes.Index):
        found.insert(0, node.index)
        node = node.base
    return node, found


def indices(
    scope: Scope, array: ir.Array, at: nodes.Name, given: Sequence[nodes.Expr]
) -> tuple[ir.Expr, ...]:
    if len(given) != len(array.indices):
        form = array.name + "".join(f"[{index.name}]" for index in array.indices)
        cause = f"`{array.name}` takes {counted(len(array.indices), 'index', 'indices')}"
        raise error("arity", at.span, f"{cause}, not {len(given)}", f"did you mean `{form}`?")
    what = f"the index of `{array.name}`"
    pairs = zip(given, array.indices, strict=True)
    return each_of(pairs, lambda pair: fitted(scope, *pair, what))
