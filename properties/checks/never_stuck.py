"""`never_stuck`: the player to act has a legal move."""

from properties.checker import Checker
from properties.deciders.safety import Excuses, SafetyKind
from properties.proofs import goals
from properties.proofs.obligations import Failure, Goal, Obligation
from properties.proofs.obstacles import missed_move
from properties.proofs.prover import Prover
from properties.proofs.stuck import stuck
from properties.verdicts import Obstacle
from rulespec import ir


class NeverStuck(SafetyKind):
    has_thorough_goal = True

    def goal(self, prover: Prover, check: ir.Check, excuses: Excuses, *, thorough: bool) -> Goal:
        halts = (
            Obligation(origin, bad)
            for origin in prover.symbolic.origins
            for bad in stuck(prover.symbolic, origin, thorough=thorough)
        )
        return Goal(goals.unexcused(prover, halts, excuses))

    def obstacle(self, checker: Checker, failure: Failure) -> Obstacle:
        missed = missed_move(checker.engine, checker.prover.symbolic, failure)
        return missed or super().obstacle(checker, failure)


KIND = NeverStuck()
