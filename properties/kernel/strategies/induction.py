"""Induction over the game in which one player keeps to a strategy.

Its facts hold wherever the claim binds. Each must hold in every reachable state that meets `from`,
which is for the induction over the whole game to show, and must survive every step that is allowed.
"""

from functools import cached_property

from engines.symbolic.transitions import Exit, Transition
from properties.kernel.induction import Claim, Induction
from properties.kernel.obligations import Fact, Obligation
from properties.kernel.proofs import Lemma
from properties.kernel.strategies.restricted import Restricted
from rulespec import ir


class ClaimInduction(Induction):
    def __init__(self, whole: Induction, name: str) -> None:
        (strategy,) = (each for each in whole.symbolic.game.strategies if each.name == name)
        self.check, self.restricted = (
            ir.Check("strategy", name),
            Restricted(whole.symbolic, strategy),
        )
        super().__init__(self.restricted)
        self._whole, self._start = whole, self.restricted.claim.start

    @cached_property
    def entries(self) -> dict[Transition, int]:
        """Steps that change nothing, and lead from anywhere to the states that meet `from`."""
        found = {}
        for phase in range(self.symbolic.game.over + 1):
            when = self.symbolic.may_hold(self._start, self.symbolic.state_at(phase))
            if (when := self.plain(when)) != 0:
                exits = {phase: Exit(when, {})}
                found[Transition(phase, None, "from", exits=exits)] = phase
        return found

    def _steps(self) -> list[tuple[int | None, Transition]]:
        """With no origin, an entry may assume nothing that is known only where the claim binds."""
        return [*((None, entry) for entry in self.entries), *super()._steps()]

    def lemma(self, claim: Claim) -> Lemma | None:
        """What is true of the whole game needs no second proof."""
        if isinstance(claim, Fact):
            return self._whole.lemma(claim) or super().lemma(claim)
        if claim.transition in self.entries:
            assert claim.transition
            return self._whole.lemma(Obligation(claim.transition.phase, claim.bad))
        return super().lemma(claim)
