"""`faults`: no play meets a fault, and nor does a question about one."""

from properties.checker import Checker
from properties.deciders.safety import SafetyKind, refute
from properties.kernel.obligations import Goal
from properties.kernel.proofs import Proof
from properties.kernel.safety.proof import Safety
from properties.proofs.prover import Prover
from rulespec import ir

_SECONDS_FOR_STRATEGIES = 3


class Faults(SafetyKind):
    def conclude(
        self, checker: Checker, prover: Prover, safety: Safety, effort: int
    ) -> Proof | None:
        """A rule of thumb often rests on far subtler facts than the rules do.

        It is no part of the game, so one that is too hard is only searched, and a caveat says so.
        """
        status = checker.statuses[ir.FAULTS]
        wanted, earlier = None, status.excused
        if not safety.has_strategies:
            return safety.proof()
        with checker.spending(0.3, at_most=_SECONDS_FOR_STRATEGIES):
            wanted = safety.strategies_goal
            if not prover.prove(wanted, effort):
                return safety.proof()
        if not (effort or checker.samples.is_thinned):
            # A walk through every state comes next, and may leave out nothing.
            return None
        with checker.spending(0.3, at_most=_SECONDS_FOR_STRATEGIES):
            if wanted and prover is checker.prover:
                refute(checker, ir.FAULTS, wanted)
        if status.violation or status.excused is not earlier:
            return None
        return safety.proof(with_strategies=False)

    def to_refute(self, safety: Safety) -> Goal:
        return safety.goal + safety.strategies_goal


KIND = Faults()
