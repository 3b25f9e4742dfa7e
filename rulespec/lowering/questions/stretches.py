"""Tests that pick out a stretch of play, in which a phase takes in the asks that it makes."""

from dataclasses import replace
from functools import cache
from typing import Any

from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import rebuilt
from rulespec.lowering.core.program import Program
from rulespec.lowering.expressions import actors


def with_asks(program: Program, test: ir.Function) -> ir.Function:
    """`phase` is the one in which the waiting effect began, unless it is compared with an ask's."""
    if not program.origins or not actors.reads_phase(program, [test]):
        return test
    now, asks = build.load(program.phase), program.origins
    origin = build.pick(now, [asks.get(n, build.const(n)) for n in range(program.over + 1)])

    def is_phase(code: ir.Expr) -> bool:
        return code == now or (isinstance(code, ir.Lookup) and code.indices == (now,))

    def names_an_ask(one: ir.Expr, other: ir.Expr) -> bool:
        return is_phase(one) and isinstance(other, ir.Const) and other.value in asks

    @cache
    def function(called: ir.Function) -> ir.Function:
        return replace(called, value=widened(called.value))

    def widened(code: Any) -> Any:
        match code:
            case ir.Function():
                return function(code)
            case ir.Load() if code == now:
                return origin
            case ir.Pick() if code.index == now:
                # This is `actor`, who is still whoever is asked.
                return code
            case ir.Binary(left=a, right=b) if names_an_ask(a, b) or names_an_ask(b, a):
                return code
            case ir.Within() if is_phase(code.value) and any(n in code.type for n in asks):
                return build.any_of([code, rebuilt(code, widened)])
        return rebuilt(code, widened)

    return function(test)
