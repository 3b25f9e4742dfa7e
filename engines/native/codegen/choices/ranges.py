"""Turning tests into the ends of a range, so that what lies outside it is never tried."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import may_fault, slots_read


class Range(NamedTuple):
    first: ir.Expr
    last: ir.Expr

    def overlap(self, other: "Range") -> "Range":
        return Range(
            _extreme("max", self.first, other.first), _extreme("min", self.last, other.last)
        )


def _extreme(op: str, one: ir.Expr, other: ir.Expr) -> ir.Expr:
    for lesser, greater in (one, other), (other, one):
        if lesser.high <= greater.low and not may_fault(lesser) and not may_fault(greater):
            return lesser if op == "min" else greater
    return build.binary(op, one, other)


def narrowed(loop: ir.Loop, rest: Sequence[ir.Clause]) -> tuple[ir.Loop, list[ir.Clause]]:
    """The loop, less the values that the clauses after it rule out by size, and those left."""
    if may_fault(loop):
        return loop, list(rest)
    slot = loop.local.slot
    ends, left = taken_from(rest, {slot}, {slot}, Range(loop.first, loop.last))
    return replace(loop, first=ends.first, last=ends.last), left


def taken_from(
    clauses: Sequence[ir.Clause],
    terms: set[int],
    varying: set[int],
    whole: Range,
    fits: Callable[[Range], bool] = lambda _: True,
) -> tuple[Range, list[ir.Clause]]:
    """The range that these clauses leave to the sum of the locals in `terms`, and the others.

    Its ends read nothing that is `varying`. No test is taken from behind a possible fault.
    """
    ends, varying = whole, set(varying)
    left: list[ir.Clause] = []
    outermost = Range(build.const(whole.first.low), build.const(whole.last.high))
    sums = [sorted(terms)]
    for position, clause in enumerate(clauses):
        if may_fault(clause):
            return ends, [*left, *clauses[position:]]
        if isinstance(clause, ir.When):
            found = _range_of(clause.condition, sums, varying, outermost)
            if found and fits(found):
                ends = ends.overlap(found)
                continue
        else:
            varying.add(clause.local.slot)
            if isinstance(clause, ir.Let) and _terms(clause.value) in sums:
                sums.append([clause.local.slot])
        left.append(clause)
    return ends, left


def _terms(expr: ir.Expr) -> list[int] | None:
    """The slots, if it is a sum of locals."""
    match expr:
        case ir.Local():
            return [expr.slot]
        case ir.Binary(op="+") if (left := _terms(expr.left)) and (right := _terms(expr.right)):
            return sorted(left + right)
    return None


def _range_of(
    test: ir.Expr, sums: list[list[int]], varying: set[int], whole: Range
) -> Range | None:
    def is_fixed(expr: ir.Expr) -> bool:
        return not slots_read(expr) & varying

    match test:
        case ir.Not(operand=ir.Binary(op="<" | "<=" | "==" | "!=") as inner):
            op = {"<": "<=", "<=": "<", "==": "!=", "!=": "=="}[inner.op]
            opposite = ir.Binary(0, 1, op, inner.right, inner.left, None)
            return _range_of(opposite, sums, varying, whole)
        case ir.Within(type=ir.Type(members=None) as type_) if _terms(test.value) in sums:
            return Range(build.const(type_.low), build.const(type_.high))
        case ir.Binary(op="or"):
            for excuse, other in (test.left, test.right), (test.right, test.left):
                if is_fixed(excuse) and (found := _range_of(other, sums, varying, whole)):
                    ends = zip(whole, found, strict=True)
                    return Range(*(build.conditional(excuse, any_, own) for any_, own in ends))
        case ir.Binary(op="<" | "<=" | "==" | "!="):
            if _terms(test.left) in sums and is_fixed(test.right):
                return _compared(test.op, test.right, whole, is_above=False)
            if _terms(test.right) in sums and is_fixed(test.left):
                return _compared(test.op, test.left, whole, is_above=True)
    return None


def _compared(op: str, other: ir.Expr, whole: Range, *, is_above: bool) -> Range | None:
    if op == "==":
        return Range(other, other)
    if op == "!=":
        return _compared("<", other, whole, is_above=True) if other == whole.first else None
    gap = build.const(op == "<")
    if is_above:
        return Range(build.binary("+", other, gap), whole.last)
    return Range(whole.first, build.binary("-", other, gap))
