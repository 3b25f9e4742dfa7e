"""`can_end`: from every reachable state, some play leads to an end."""

from properties.checker import Checker
from properties.deciders.termination import TerminationDecider, TerminationKind
from properties.verdicts import Method
from rulespec import ir

_WAITING = "no proof, since one would rest on `never_stuck` and `faults`, which are not both proved"


class CanEnd(TerminationKind):
    needs = ir.TERMINATES, ir.NEVER_STUCK, ir.FAULTS

    def prove(self, decider: TerminationDecider, check: ir.Check, effort: int) -> None:
        checker = decider.checker
        if not (_has_no_other_halts(checker) and checker.statuses[ir.FAULTS].proof):
            checker.tried([check], "ranking", _WAITING)
            return
        remains = decider.escapes.remains(decider.ranking.evaluator.whole(None, []), effort)
        if words := decider.attempt(check, remains, may_choose=True):
            checker.conclude(check, "z3", f"since some move and outcome gains ground, by {words}")

    def infer(self, checker: Checker, check: ir.Check, method: Method) -> None:
        if _has_no_other_halts(checker):
            detail = "since every play is finite, and none gets stuck or meets a fault"
            checker.conclude(check, method, detail)
        else:
            checker.tried([check], "ranking", _WAITING)


def _has_no_other_halts(checker: Checker) -> bool:
    """Whether a game with no trap that loops would settle `can_end`."""
    halts = [checker.statuses[check] for check in (ir.NEVER_STUCK, ir.FAULTS)]
    if checker.statuses[ir.CAN_END].excused:
        return all(each.is_settled and not each.violation for each in halts)
    return all(each.proof for each in halts)


KIND = CanEnd()
