"""What the work on `no_leak` and on the secrets shares."""

from functools import cache, cached_property

from engines.reference import altered as concrete
from engines.symbolic.altered import Altered
from engines.symbolic.engine import Symbolic
from properties.checker import Checker
from properties.kernel.induction import Induction
from properties.kernel.leaks.no_leak.proof import NoLeak
from properties.kernel.leaks.no_leak.relations import Relation
from properties.kernel.leaks.observations import Observer, unchecked
from properties.kernel.leaks.reading import Reading
from properties.kernel.leaks.secrets.flows import FlowRules
from properties.kernel.leaks.secrets.proof import Secrets
from properties.leaks.search import LeakSearch
from properties.proofs.prover import Prover


class Context:
    """A prover is made only if a proof needs invariants."""

    def __init__(self, checker: Checker) -> None:
        self.checker, self.rules = checker, FlowRules(checker.game)
        self.reading = Reading(checker.game)
        self.search = cache(self._search)

    @cached_property
    def observer(self) -> Observer:
        """For hunting. What it finds must be played again on the checker's own engine."""
        return Observer(unchecked(self.checker.game))

    @cached_property
    def reruns(self) -> concrete.Altered:
        return concrete.Altered(self.checker.game)

    @cached_property
    def relations(self) -> list[Relation]:
        """Unlike the checker's own, these steps give what is told, and who has seen each piece."""
        game = self.checker.game
        induction = Induction(self.checker.metered(Symbolic(game, tells=True)))
        return [Relation(self.reading, induction, seat) for seat in range(game.players)]

    @cached_property
    def prover(self) -> Prover:
        return self.checker.prover_on(self.relations[0].induction)

    def _search(self, is_partial: bool) -> LeakSearch:
        argument = NoLeak(self.reading, self.relations, is_partial=is_partial)
        return LeakSearch(argument, self.relations, lambda: self.prover)

    @cached_property
    def secrets(self) -> Secrets:
        return Secrets(self.reading, self.checker.metered(Altered(self.checker.game)))

    @cached_property
    def secret_prover(self) -> Prover:
        return self.checker.prover_on(self.secrets.induction)
