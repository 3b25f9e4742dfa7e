"""The locals of one function or procedure, and the limits on its size, work and nesting."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from rulespec import ir, limits
from rulespec.diagnostics import Span
from rulespec.ir import cost
from rulespec.ir.analysis import walk

Code = TypeVar("Code", ir.Function, ir.Procedure)
_NOWHERE = Span("")
_ADVICE = "it goes by the types' bounds, so narrow them, or spread the work over several steps"


@dataclass
class Frame:
    """The locals of one function or procedure."""

    owner: str
    slots: int = 0
    counts_visits: bool = True
    terms: int = 0
    latest: Span = _NOWHERE

    def charge(self, terms: int, span: Span) -> None:
        # Once it is too large, all the rest of it gives that one error.
        if self.terms <= limits.TERMS:
            self.terms, self.latest = self.terms + terms, span
        limits.enforce(self.terms, limits.TERMS, "terms in one rule", self.latest, "split it up")

    def charge_copies(self, expr: ir.Expr, copies: int, span: Span) -> None:
        """For an operand that the lowered form repeats, which nesting would multiply."""
        self.charge(copies * sum(1 for _ in walk([expr], into_calls=False)), span)

    def local(self, name: str, low: int, high: int) -> ir.Local:
        self.slots += 1
        return ir.Local(low, high, self.slots - 1, name)


def _enforce(measured: cost.Cost, span: Span) -> None:
    if measured.depth > limits.NESTING:
        raise limits.too_deep(span)
    limits.enforce(measured.work, limits.WORK_PER_STEP, "operations in one step", span, _ADVICE)


def within_limits(code: Code) -> Code:
    _enforce(cost.cost(code), code.span)
    return code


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
