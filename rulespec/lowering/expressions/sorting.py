"""A series in the order of its keys: the best of it, the nth, and a value's place in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Scope
from rulespec.lowering.core.values import Value, number
from rulespec.lowering.expressions import clauses
from rulespec.syntax import nodes


@dataclass(frozen=True)
class Key:
    expr: ir.Expr
    lowest_first: bool = False


def key(scope: Scope, node: nodes.Key, *, lowest_first: bool = False) -> Key:
    """`lowest_first` holds where the key does not name its own end."""
    node = unbracketed(scope, node)
    value = operands.value(scope, node.value)
    return Key(value.expr, node.end == "lowest" if node.end else lowest_first)


def unbracketed(scope: Scope, node: nodes.Key) -> nodes.Key:
    """`lowest (a + b)` is parsed as a call, which it is only of a series or a spec's own define."""

    def is_end(word: nodes.Name) -> bool:
        return word.name in ("lowest", "highest") and not scope.is_declared(word.name)

    def split(value: nodes.Expr) -> tuple[nodes.Expr, str]:
        match value:
            case nodes.Call(callee=word, arguments=(only,), through=None) if is_end(word):
                return (value, "") if isinstance(only, nodes.Comprehension) else (only, word.name)
            case nodes.Binary():
                left, end = split(value.left)
                return replace(value, left=left), end
            case nodes.Comparison():
                left, end = split(value.operands[0])
                return replace(value, operands=(left, *value.operands[1:])), end
            case nodes.Conditional():
                then, end = split(value.then)
                return replace(value, then=then), end
            case nodes.Index() | nodes.Attribute():
                base, end = split(value.base)
                return replace(value, base=base), end
        return value, ""

    return node if node.end else nodes.Key(node.span, *split(node.value))


def is_ahead(one: Sequence[Key], other: Sequence[Key]) -> ir.Expr:
    """Whether `one` comes strictly before `other`. Each key is read up to twice."""
    ahead: ir.Expr = build.FALSE
    for own, theirs in reversed([*zip(one, other, strict=True)]):
        low, high = (own.expr, theirs.expr) if own.lowest_first else (theirs.expr, own.expr)
        by_later_keys = build.binary("and", build.binary("==", low, high), ahead)
        ahead = build.binary("or", build.binary("<", low, high), by_later_keys)
    return ahead


def is_level(one: Sequence[Key], other: Sequence[Key]) -> ir.Expr:
    pairs = zip(one, other, strict=True)
    return build.all_of(build.binary("==", own.expr, theirs.expr) for own, theirs in pairs)


def position(series: clauses.Series) -> list[Key]:
    """Keys that put its passes in the order in which they come."""
    loops = (each for each in series.clauses if isinstance(each, ir.Loop))
    return [Key(loop.local, lowest_first=True) for loop in loops]


def _held_keys(series: clauses.Series, given: Sequence[nodes.Key]) -> list[Key]:
    found = (key(series.scope, each) for each in given)
    return [replace(each, expr=series.hold(each.expr, "key")) for each in found]


def best(
    scope: Scope,
    passes: Callable[[], clauses.Series],
    keys: Sequence[nodes.Key],
    name: str,
    span: Span,
) -> clauses.Series:
    """The passes that do best: of each key in turn, among those that are level so far."""
    outer = clauses.Series(scope)
    bests: list[ir.Expr] = []

    def level_so_far() -> clauses.Series:
        series = passes()
        for earlier, top in zip(keys, bests, strict=False):
            series.when(build.binary("==", key(series.scope, earlier).expr, top))
        return series

    for node in keys:
        series = level_so_far()
        each = key(series.scope, node, lowest_first=name == "lowest")
        op = "min" if each.lowest_first else "max"
        top = build.fold(op, series.clauses, each.expr, span, builtin=name)
        bests.append(outer.hold(top, "key"))
    series = level_so_far()
    return replace(series, clauses=outer.clauses + series.clauses)


def nth(
    scope: Scope, node: nodes.Call, over: nodes.Comprehension, expected: ir.Family | None
) -> tuple[Value, ir.Expr]:
    """The value, and whether there is one."""
    outer = clauses.Series(scope)
    wanted = outer.hold(operands.amount(scope, node.arguments[0]), "nth")
    own, others = (clauses.lower(scope, over.clauses) for _ in range(2))
    own_keys, other_keys = ([*_held_keys(s, over.keys), *position(s)] for s in (own, others))
    others.when(is_ahead(other_keys, own_keys))
    before = own.hold(build.fold("sum", others.clauses, others.weight, node.span), "before")
    own.when(build.binary("<", before, wanted))
    own.when(build.binary("<=", wanted, build.binary("+", before, own.weight)))
    each = operands.value(own.scope, over.element, expected)
    passes = outer.clauses + own.clauses
    found = build.fold("first", passes, each.expr, node.span, builtin="nth")
    return replace(each, expr=found), build.fold("any", passes, build.TRUE, node.span)


def standing(scope: Scope, node: nodes.Call, over: nodes.Comprehension) -> tuple[Value, ir.Expr]:
    """`place` or `tied`, and whether the value has one. With no keys, any value has."""
    name, others = node.callee.name, clauses.lower(scope, over.clauses)
    each = operands.value(others.scope, over.element)
    own = clauses.Series(scope)
    sought = own.hold(operands.typed_as(scope, node.arguments[0], each.family).expr, "value")
    if over.keys:
        among = clauses.lower(scope, over.clauses)
        among.when(build.binary("==", operands.value(among.scope, over.element).expr, sought))
        own_keys, other_keys = _held_keys(among, over.keys), _held_keys(others, over.keys)
        own.clauses += among.clauses
    else:
        own_keys, other_keys = [Key(sought)], [Key(others.hold(each.expr, "key"))]
    others.when((is_ahead if name == "place" else is_level)(other_keys, own_keys))
    found = build.fold("sum", others.clauses, others.weight, node.span)
    if name == "place":
        found = build.binary("+", found, build.ONE)
    has_one = build.fold("any", own.clauses, build.TRUE, node.span) if over.keys else build.TRUE
    if own.clauses:
        found = build.fold("first", own.clauses, found, node.span, builtin=name)
    return number(found), has_one
