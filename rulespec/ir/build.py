"""Making expressions: bounds are worked out, and constants folded, unless that hides a fault."""

from collections.abc import Iterable, Sequence
from functools import reduce
from math import prod

from rulespec.diagnostics import Span
from rulespec.ir import expressions as ir
from rulespec.ir.analysis import may_fault
from rulespec.ir.bounds import bounds_of
from rulespec.ir.statements import Handful
from rulespec.ir.storage import Table, Variable
from rulespec.ir.types import NONE, Type


def const(value: int) -> ir.Const:
    return ir.Const(int(value), int(value))


FALSE = ZERO = const(0)
TRUE = ONE = const(1)


def _settled(expr: ir.Expr) -> ir.Expr:
    return const(expr.low) if expr.low == expr.high and not may_fault(expr) else expr


def load(variable: Variable, indices: Sequence[ir.Expr] = ()) -> ir.Load:
    return ir.Load(variable.type.low, variable.type.high, variable, tuple(indices))


def lookup(table: Table, indices: Sequence[ir.Expr]) -> ir.Expr:
    if all(isinstance(index, ir.Const) for index in indices):
        return const(table.values[table.position([index.low for index in indices])])
    return _settled(ir.Lookup(*table.bounds, table, tuple(indices)))


def piles(of: ir.ZoneRef) -> list[ir.ZoneRef]:
    return [ir.ZoneRef(pile, of.indices) for pile in of.zone.piles]


def size(of: ir.ZoneRef) -> ir.Expr:
    """With the piles at the ends of a deck, as in `count`."""
    return total(map(own_size, (of, *piles(of))))


def own_size(of: ir.ZoneRef) -> ir.Expr:
    return ir.Size(0, of.zone.largest_size, of)


def count(of: ir.ZoneRef | Handful, kind: ir.Expr) -> ir.Expr:
    if isinstance(of, Handful):
        return pick(kind, of.counts)
    return total(own_count(part, kind) for part in (of, *piles(of)))


def own_count(of: ir.ZoneRef, kind: ir.Expr) -> ir.Expr:
    ceiling = max(of.zone.supply.ceilings[kind.low : kind.high + 1])
    return ir.Count(0, min(ceiling, of.zone.largest_size), of, kind)


def piece(of: ir.ZoneRef, position: ir.Expr, span: Span) -> ir.Expr:
    return ir.Piece(0, of.zone.kinds - 1, of, position, span)


def negation(operand: ir.Expr) -> ir.Expr:
    if isinstance(operand, ir.Not):
        return operand.operand
    return _settled(ir.Not(1 - operand.high, 1 - operand.low, operand))


def binary(op: str, left: ir.Expr, right: ir.Expr, span: Span | None = None) -> ir.Expr:
    neutral = {"+": ZERO, "*": ONE, "and": TRUE, "or": FALSE}.get(op)
    if left == neutral:
        return right
    if right == neutral or (op, right) in (("-", ZERO), ("//", ONE)):
        return left
    if op in ("and", "or") and isinstance(left, ir.Const):
        return left
    low, high = bounds_of(op, (left.low, left.high), (right.low, right.high))
    return _settled(ir.Binary(low, high, op, left, right, span))


def total(terms: Iterable[ir.Expr]) -> ir.Expr:
    return balanced("+", list(terms) or [ZERO])


def all_of(conditions: Iterable[ir.Expr]) -> ir.Expr:
    return balanced("and", list(conditions) or [TRUE])


def any_of(conditions: Iterable[ir.Expr]) -> ir.Expr:
    return balanced("or", list(conditions) or [FALSE])


def balanced(op: str, terms: list[ir.Expr]) -> ir.Expr:
    """A tree, not a chain, so that a sum over hundreds of kinds stays shallow."""
    if len(terms) <= 4:
        return reduce(lambda left, right: binary(op, left, right), terms)
    half = len(terms) // 2
    return binary(op, balanced(op, terms[:half]), balanced(op, terms[half:]))


def pick(index: ir.Expr, options: Sequence[ir.Expr]) -> ir.Expr:
    if isinstance(index, ir.Const):
        return options[index.value]
    low, high = min(each.low for each in options), max(each.high for each in options)
    return _settled(ir.Pick(low, high, index, tuple(options)))


def conditional(condition: ir.Expr, then: ir.Expr, otherwise: ir.Expr) -> ir.Expr:
    return pick(condition, (otherwise, then))


def always_within(value: ir.Expr, type_: Type) -> bool:
    if value.low < type_.low or value.high > type_.high:
        return False
    return type_.members is None or all(n in type_ for n in range(value.low, value.high + 1))


def within(value: ir.Expr, type_: Type) -> ir.Expr:
    low = int(always_within(value, type_))
    never = value.high < type_.low or value.low > type_.high
    high = low if isinstance(value, ir.Const) else int(not never)
    return _settled(ir.Within(low, high, value, type_))


def checked(value: ir.Expr, type_: Type, what: ir.What, span: Span) -> ir.Expr:
    if always_within(value, type_):
        return value
    low, high = max(value.low, type_.low), min(value.high, type_.high)
    if low > high:
        low, high = type_.low, type_.high
    return ir.Checked(low, high, value, type_, what, span)


def most_passes(clauses: Iterable[ir.Clause]) -> int:
    loops = (clause for clause in clauses if isinstance(clause, ir.Loop))
    return prod(max(0, loop.last.high - loop.first.low + 1) for loop in loops)


def fold(
    op: str,
    clauses: Sequence[ir.Clause],
    value: ir.Expr,
    span: Span,
    *,
    builtin: str = "",
    row: str = "",
) -> ir.Expr:
    low, high = (0, 1) if op in ("any", "all") else (value.low, value.high)
    if op == "sum":
        passes = most_passes(clauses)
        low, high = min(0, low * passes), max(0, high * passes)
    return _settled(ir.Fold(low, high, op, tuple(clauses), value, builtin or op, row, span))


def are_allies(side_of: ir.Function, seat: ir.Expr, other: ir.Expr) -> ir.Expr:
    """A seat on no side is its own only ally."""
    own, theirs = call(side_of, [seat]), call(side_of, [other])
    is_shared = all_of([binary("<", const(NONE), own), binary("==", own, theirs)])
    return any_of([binary("==", seat, other), is_shared])


def call(function: ir.Function, arguments: Sequence[ir.Expr]) -> ir.Expr:
    value = function.value
    return _settled(ir.Call(value.low, value.high, function, tuple(arguments)))
