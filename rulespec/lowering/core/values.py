"""What an expression stands for, once it is lowered."""

from collections.abc import Callable
from dataclasses import dataclass

from rulespec import ir
from rulespec.diagnostics import InputError, Span, error
from rulespec.ir import build


@dataclass(frozen=True)
class Value:
    """A typed expression. `members` narrows its bounds, where its type has gaps."""

    expr: ir.Expr
    family: ir.Family
    members: tuple[int, ...] | None = None

    @property
    def type(self) -> ir.Type:
        if self.family == ir.NUMBER:
            return ir.number_range(self.expr.low, self.expr.high)
        return or_none(self.family.type) if self.expr.low == ir.NONE else self.family.type


Operand = Value | ir.ZoneRef | ir.Handful


@dataclass(frozen=True)
class Places:
    """Such as a ray or a group: after `lets`, the `nth` for each position that `is_one`.

    `size` and `holds` are shorter ways to count them and to test a place, which need no `lets`.
    """

    lets: list[ir.Clause]
    first: ir.Expr
    last: ir.Expr
    nth: Callable[[ir.Expr], Value]
    is_one: Callable[[ir.Expr], ir.Expr]
    size: ir.Expr | None = None
    holds: Callable[[ir.Expr], ir.Expr] | None = None


def number(expr: ir.Expr) -> Value:
    return Value(expr, ir.NUMBER)


def truth(expr: ir.Expr) -> Value:
    return Value(expr, ir.TRUTH)


def typed(expr: ir.Expr, type_: ir.Type) -> Value:
    return Value(expr, type_.family, type_.members)


def or_none(base: ir.Type) -> ir.Type:
    return ir.type_of(f"{base.name} or none", base.family, [ir.NONE, *base.values])


def describe(operand: Operand | ir.Family) -> str:
    match operand:
        case Value():
            return describe(operand.family)
        case ir.ZoneRef():
            shape = "bag" if operand.zone.capacity is None else "row"
            return f"a {shape} of `{operand.family.name}`"
        case ir.Handful():
            return f"a handful of `{operand.family.name}`"
    return {ir.NUMBER: "a number", ir.TRUTH: "true or false"}.get(operand, f"a `{operand.name}`")


def mismatch(span: Span, wanted: str, found: Operand, hint: str) -> InputError:
    return error("type", span, f"expected {wanted}, but `{span.text}` is {describe(found)}", hint)


def fit(value: Value, type_: ir.Type, what: ir.What, span: Span) -> ir.Expr:
    """`value`, checked against `type_` when it runs unless it always fits."""
    if value.members and all(member in type_ for member in value.members):
        return value.expr
    return build.checked(value.expr, type_, what, span)
