"""Runs and sets among the values of a series. `none` belongs to neither."""

from dataclasses import replace
from functools import cached_property

from rulespec import ir
from rulespec.diagnostics import Span, error
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Scope
from rulespec.lowering.core.values import Value, number
from rulespec.lowering.expressions import clauses, sorting
from rulespec.syntax import nodes

# Going through a range gives simpler code than going through the series, so it may be longer.
_RANGE_PREFERRED = 2


class Melds:
    """The series is lowered afresh for each use, since one use may run inside another."""

    def __init__(
        self, scope: Scope, over: nodes.Comprehension, expected: ir.Family | None, span: Span
    ) -> None:
        self._scope, self._over, self._expected, self._span = scope, over, expected, span
        self._series, self._each = self._passes()
        self._low = 0 if _may_be_none(self._each) else self._each.expr.low
        self._width = self._each.expr.high - self._low + 1
        self._most = build.most_passes(self._series.clauses)

    @cached_property
    def has_any(self) -> ir.Expr:
        return build.fold("any", self._series.clauses, build.TRUE, self._span)

    def distinct(self) -> Value:
        values, _ = self._values()
        return number(build.fold("sum", values.clauses, build.ONE, self._span))

    def sets(self, size: nodes.Expr) -> Value:
        held = clauses.Series(self._scope)
        each = held.hold(operands.amount(self._scope, size), "size")
        if each.high < 1:
            raise error("range", size.span, "a set has at least one value", "write 1 or more")
        if each.low < 1:
            possible = ir.number_range(1, each.high)
            each = held.hold(
                build.checked(each, possible, ir.Quote(size.span.text), size.span), "size"
            )
        values, value = self._values()
        made = build.binary("//", self._copies(value), each, self._span)
        return number(build.fold("sum", held.clauses + values.clauses, made, self._span))

    def largest(self, *, of_runs: bool) -> Value:
        """How long the longest run is, or how large the largest set. Of nothing, 0."""
        values, _, size = self._sizes(of_runs)
        found = build.fold("max", values.clauses, size, self._span)
        return number(build.conditional(self.has_any, found, build.ZERO))

    def top(self, name: str, *, of_runs: bool) -> Value:
        """The highest value in any of the longest runs, or of the largest sets."""
        values, value, size = self._sizes(of_runs)
        outer = clauses.Series(self._scope)
        most = outer.hold(build.fold("max", values.clauses, size, self._span, builtin=name), "most")
        values.when(build.binary("==", size, most))
        found = build.fold("max", outer.clauses + values.clauses, value, self._span, builtin=name)
        return Value(found, self._each.family)

    def _passes(self) -> tuple[clauses.Series, Value]:
        series = clauses.lower(self._scope, self._over.clauses)
        each = operands.value(series.scope, self._over.element, self._expected)
        each = replace(each, expr=series.hold(each.expr, "value"))
        if _may_be_none(each):
            series.when(build.binary("!=", each.expr, build.const(ir.NONE)))
        return series, each

    def _equal_to(self, value: ir.Expr) -> clauses.Series:
        series, each = self._passes()
        series.when(build.binary("==", each.expr, value))
        return series

    def _has(self, value: ir.Expr) -> ir.Expr:
        return build.fold("any", self._equal_to(value).clauses, build.TRUE, self._span)

    def _copies(self, value: ir.Expr) -> ir.Expr:
        series = self._equal_to(value)
        return build.fold("sum", series.clauses, series.weight, self._span)

    def _values(self) -> tuple[clauses.Series, ir.Expr]:
        """One pass for each distinct value."""
        if 0 < self._width <= _RANGE_PREFERRED * self._most:
            values = clauses.Series(self._scope)
            ends = map(build.const, (self._low, self._each.expr.high))
            value = values.loop("value", *ends)
            values.when(build.binary("<", build.ZERO, self._copies(value)))
            return values, value
        values, each = self._passes()
        earlier = self._equal_to(each.expr)
        is_earlier = sorting.is_ahead(sorting.position(earlier), sorting.position(values))
        values.when(build.negation(build.fold("any", earlier.clauses, is_earlier, self._span)))
        return values, each.expr

    def _sizes(self, of_runs: bool) -> tuple[clauses.Series, ir.Expr, ir.Expr]:
        """Each distinct value, with the size of its set, or of the run that leads up to it."""
        values, value = self._values()
        if not of_runs:
            return values, value, self._copies(value)
        longest = build.const(max(1, min(self._width, self._most)))
        run = clauses.Series(self._scope)
        length = run.loop("length", build.ONE, longest)
        is_broken = build.negation(self._has(run.hold(build.binary("-", value, length), "below")))
        run.when(build.binary("or", build.binary("==", length, longest), is_broken))
        return values, value, build.fold("first", run.clauses, length, self._span)


def _may_be_none(each: Value) -> bool:
    return each.family != ir.NUMBER and each.expr.low == ir.NONE
