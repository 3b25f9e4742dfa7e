"""What names mean at one point of a spec."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from rulespec import ir, limits
from rulespec.diagnostics import InputError, Span, error
from rulespec.ir import build
from rulespec.ir.analysis import walk
from rulespec.lowering.core import budget

if TYPE_CHECKING:
    from rulespec.lowering.core.program import Program


@dataclass(frozen=True)
class Value:
    """A typed expression. `members` narrows its bounds, where its type has gaps."""

    expr: ir.Expr
    family: ir.Family
    members: tuple[int, ...] | None = None


# What an expression can stand for.
Thing = Value | ir.ZoneRef | ir.Handful


def number(expr: ir.Expr) -> Value:
    return Value(expr, ir.NUMBER)


def truth(expr: ir.Expr) -> Value:
    return Value(expr, ir.TRUTH)


def typed(expr: ir.Expr, type_: ir.Type) -> Value:
    return Value(expr, type_.family, type_.members)


def describe(thing: Thing | ir.Family) -> str:
    match thing:
        case Value():
            return describe(thing.family)
        case ir.ZoneRef():
            shape = "bag" if thing.zone.capacity is None else "row"
            return f"a {shape} of `{thing.zone.supply.family.name}`"
        case ir.Handful():
            return f"a handful of `{thing.family.name}`"
    return {ir.NUMBER: "a number", ir.TRUTH: "true or false"}.get(thing, f"a `{thing.name}`")


def mismatch(span: Span, wanted: str, found: Thing, hint: str) -> InputError:
    return error("type", span, f"expected {wanted}, but `{span.text}` is {describe(found)}", hint)


def fit(value: Value, type_: ir.Type, what: ir.What, span: Span) -> ir.Expr:
    """`value`, checked against `type_` when it runs unless it always fits."""
    if value.members and all(member in type_ for member in value.members):
        return value.expr
    return build.checked(value.expr, type_, what, span)


@dataclass
class Frame:
    """The locals of one function or procedure."""

    owner: str
    slots: int = 0
    counts_visits: bool = True
    terms: int = 0

    def charge(self, terms: int, span: Span) -> None:
        self.terms += terms
        limits.enforce(self.terms, limits.TERMS, "terms in one rule", span, "split it up")

    def charge_copies(self, expr: ir.Expr, copies: int, span: Span) -> None:
        """For an operand that the lowered form repeats, which nesting would multiply."""
        self.charge(copies * sum(1 for _ in walk([expr], into_calls=False)), span)

    def local(self, name: str, low: int, high: int) -> ir.Local:
        self.slots += 1
        return ir.Local(low, high, self.slots - 1, name)


@dataclass(frozen=True)
class Scope:
    program: Program
    frame: Frame
    # A `let` that did not compile holds its error, so that its uses add none.
    locals: dict[str, Thing | InputError] = field(default_factory=dict)
    in_ensure: bool = False

    def bind(self, name: str, thing: Thing | InputError) -> Scope:
        return replace(self, locals=self.locals | {name: thing})

    def hold(self, expr: ir.Expr, name: str, lets: list[ir.Let]) -> ir.Expr:
        """`expr`, evaluated once by a `Let` that is added to `lets`."""
        if isinstance(expr, ir.Const | ir.Local):
            return expr
        lets.append(ir.Let(self.frame.local(name, expr.low, expr.high), expr))
        return lets[-1].local

    def hold_zone(self, of: ir.ZoneRef, lets: list[ir.Let]) -> ir.ZoneRef:
        return ir.ZoneRef(of.zone, tuple(self.hold(each, "index", lets) for each in of.indices))

    def hold_thing(self, thing: Thing, name: str, lets: list[ir.Let]) -> Thing:
        if isinstance(thing, Value):
            return replace(thing, expr=self.hold(thing.expr, name, lets))
        if isinstance(thing, ir.ZoneRef):
            return self.hold_zone(thing, lets)
        return replace(thing, counts=tuple(self.hold(each, name, lets) for each in thing.counts))

    def function(self, value: Value, span: Span, *parameters: ir.Local) -> ir.Function:
        frame = self.frame
        made = ir.Function(frame.owner, parameters, frame.slots, value.expr, value.family, span)
        budget.check(made)
        return made

    def procedure(self, body: ir.Block, span: Span, *parameters: ir.Local) -> ir.Procedure:
        made = ir.Procedure(self.frame.owner, parameters, self.frame.slots, body, span)
        budget.check(made)
        return made
