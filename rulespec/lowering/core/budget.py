"""Holding lowered code to the limits on work and nesting."""

from collections.abc import Sequence

from rulespec import ir, limits
from rulespec.diagnostics import Span
from rulespec.ir import cost

_ADVICE = "it goes by the types' bounds, so narrow them, or spread the work over several steps"


def _enforce(measured: cost.Cost, span: Span) -> None:
    if measured.depth > limits.NESTING:
        raise limits.too_deep(span)
    limits.enforce(measured.work, limits.WORK_PER_STEP, "operations in one step", span, _ADVICE)


def check(callee: ir.Function | ir.Procedure) -> None:
    _enforce(cost.cost(callee), callee.span)


def check_guard(guard: Sequence[ir.Clause], parameters: Sequence[ir.Parameter], span: Span) -> None:
    """How many handfuls there are to choose is known only in play, and is limited there."""
    counts = {local for each in parameters if each.handful for local in each.locals}
    once = [
        ir.Let(each.local, each.last)
        if isinstance(each, ir.Loop) and each.local in counts
        else each
        for each in guard
    ]
    _enforce(cost.of_series(once, ()), span)
