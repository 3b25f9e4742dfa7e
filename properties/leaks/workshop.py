"""What the work on `no_leak` and on the secrets shares."""

from functools import cached_property

from properties.inquiry import Inquiry
from properties.leaks.looks import Looks, unchecked
from properties.leaks.sights import Outlook
from properties.proofs.prover import Prover


class Workshop:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry = inquiry

    @cached_property
    def looks(self) -> Looks:
        """For hunting. What it finds must be played again on the inquiry's own engine."""
        return Looks(unchecked(self.inquiry.game))

    @cached_property
    def prover(self) -> Prover:
        """Unlike the inquiry's own, its steps give what is told, and who has seen each piece."""
        game = self.inquiry.game
        prover = Prover(symbolic := self.inquiry.symbolic(tells=True), self.inquiry.samples)
        for invariant in game.invariants:
            for phase in range(game.over + 1):
                holds = symbolic.holds(invariant, symbolic.state_at(phase))
                prover.offer(prover.facts(phase, holds))
        return prover

    @cached_property
    def outlooks(self) -> list[Outlook]:
        return [Outlook(self.prover.symbolic, seat) for seat in range(self.inquiry.game.players)]
