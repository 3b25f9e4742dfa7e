"""`never_stuck`: the player to act has a legal move."""

from properties.checker import Checker
from properties.deciders.safety import SafetyKind
from properties.kernel.obligations import Fact
from properties.kernel.safety.proof import Safety
from properties.proofs.obligations import Failure
from properties.proofs.obstacles import missed_move
from properties.proofs.prover import Prover
from properties.verdicts import Obstacle


class NeverStuck(SafetyKind):
    has_thorough_goal = True

    def helpers(self, prover: Prover, safety: Safety) -> list[Fact]:
        """Rules often pass the turn only to one who can move, so the claim is its own reason."""
        halts = ((each.origin, prover.terms.negate(each.bad)) for each in safety.goal.obligations)
        return [Fact(at, prover.induction.plain(free)) for at, free in halts if at is not None]

    def obstacle(self, checker: Checker, failure: Failure) -> Obstacle:
        missed = missed_move(checker.engine, checker.prover.symbolic, failure)
        return missed or super().obstacle(checker, failure)


KIND = NeverStuck()
