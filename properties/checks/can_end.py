"""`can_end`: from every reachable state, some play leads to an end."""

from properties.checker import Checker
from properties.deciders.termination import TerminationKind
from properties.termination.proving import WAITING, Proving
from rulespec import ir


class CanEnd(TerminationKind):
    needs = ir.TERMINATES, ir.NEVER_STUCK, ir.FAULTS

    def prove(self, checker: Checker, check: ir.Check, effort: int) -> None:
        stuck = checker.statuses[ir.NEVER_STUCK]
        is_excused = checker.statuses[check].excused and stuck.is_settled and not stuck.violation
        if checker.statuses[ir.FAULTS].proof and (stuck.proof or is_excused):
            checker.once(Proving).prove(check, "moves", effort, is_partial=False)
        else:
            checker.tried([check], "ranking", WAITING)


KIND = CanEnd()
