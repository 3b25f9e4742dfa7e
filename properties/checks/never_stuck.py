"""`never_stuck`: the player to act has a legal move."""

from properties.checker import Checker
from properties.deciders.safety import SafetyKind
from properties.proofs.obligations import Failure
from properties.proofs.obstacles import missed_move
from properties.verdicts import Obstacle


class NeverStuck(SafetyKind):
    has_thorough_goal = True

    def obstacle(self, checker: Checker, failure: Failure) -> Obstacle:
        missed = missed_move(checker.engine, checker.prover.symbolic, failure)
        return missed or super().obstacle(checker, failure)


KIND = NeverStuck()
