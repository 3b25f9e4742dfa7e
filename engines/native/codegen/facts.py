"""What is known part of the way through an expression, from the tests and loops around it."""

from dataclasses import dataclass, field, replace

from rulespec import ir
from rulespec.ir.bounds import Interval, bounds_of


@dataclass(frozen=True)
class Facts:
    """Narrower `ranges` for some expressions, and `ordered` pairs: the first is no greater.

    Those that are `typed` lie in that type, which may have gaps.
    """

    ranges: dict[ir.Expr, Interval] = field(default_factory=dict)
    ordered: frozenset[tuple[ir.Expr, ir.Expr]] = frozenset()
    typed: frozenset[tuple[ir.Expr, ir.Type]] = frozenset()

    def bounds(self, expr: ir.Expr) -> Interval:
        if not self.ranges:
            return expr.low, expr.high
        low, high = self.ranges.get(expr, (expr.low, expr.high))
        if isinstance(expr, ir.Binary) and expr.op in ("+", "-"):
            least, most = bounds_of(expr.op, self.bounds(expr.left), self.bounds(expr.right))
            return max(low, least), min(high, most)
        return low, high

    def is_at_most(self, lesser: ir.Expr, greater: ir.Expr) -> bool:
        return (
            lesser == greater
            or (lesser, greater) in self.ordered
            or self.bounds(lesser)[1] <= self.bounds(greater)[0]
        )

    def inside(self, loop: ir.Loop) -> "Facts":
        return replace(self, ordered=self.ordered | {(loop.local, loop.last)})

    def given(self, test: ir.Expr, holds: bool) -> "Facts":
        match test:
            case ir.Not():
                return self.given(test.operand, not holds)
            case ir.Binary(op="and" | "or") if holds == (test.op == "and"):
                return self.given(test.left, holds).given(test.right, holds)
            case ir.Within() if holds:
                known = replace(self, typed=self.typed | {(test.value, test.type)})
                return known._narrowed(test.value, test.type.low, test.type.high)
            case ir.Binary(op="<" | "<="):
                lesser, greater = (test.left, test.right) if holds else (test.right, test.left)
                gap = int(holds == (test.op == "<"))
                known = replace(self, ordered=self.ordered | {(lesser, greater)})
                known = known._narrowed(lesser, lesser.low, greater.high - gap)
                return known._narrowed(greater, lesser.low + gap, greater.high)
            case ir.Binary(op="==" | "!=", right=ir.Const(low=n)) if holds == (test.op == "!="):
                low, high = self.bounds(test.left)
                return self._narrowed(test.left, low + (low == n), high - (high == n))
        return self

    def _narrowed(self, expr: ir.Expr, least: int, most: int) -> "Facts":
        low, high = self.bounds(expr)
        low, high = max(low, least), min(high, most)
        if low > high or isinstance(expr, ir.Const):
            return self
        return replace(self, ranges=self.ranges | {expr: (low, high)})
