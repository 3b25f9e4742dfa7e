"""What the work on `no_leak` and on the secrets shares."""

from functools import cache, cached_property

from engines.reference import altered as concrete
from engines.symbolic.altered import Altered
from engines.symbolic.engine import Symbolic
from properties.checker import Checker
from properties.leaks.observations import Observer, unchecked
from properties.leaks.secrets.flows import FlowRules
from properties.leaks.secrets.proof import SecretProof
from properties.leaks.symbolic_views import SymbolicView
from properties.proofs.prover import Prover


class Context:
    def __init__(self, checker: Checker) -> None:
        self.checker, self.rules = checker, FlowRules(checker.game)
        self.secret_proof = cache(lambda seat: SecretProof(self._altered, self.rules, seat))

    @cached_property
    def observer(self) -> Observer:
        """For hunting. What it finds must be played again on the checker's own engine."""
        return Observer(unchecked(self.checker.game))

    @cached_property
    def prover(self) -> Prover:
        """Unlike the checker's own, its steps give what is told, and who has seen each piece."""
        return self.checker.prover_on(self.checker.metered(Symbolic(self.checker.game, tells=True)))

    @cached_property
    def views(self) -> list[SymbolicView]:
        seats = range(self.checker.game.players)
        return [SymbolicView(self.prover.symbolic, seat) for seat in seats]

    @cached_property
    def reruns(self) -> concrete.Altered:
        return concrete.Altered(self.checker.game)

    @cached_property
    def _altered(self) -> Altered:
        return self.checker.metered(Altered(self.checker.game))

    @cached_property
    def secret_prover(self) -> Prover:
        return self.checker.prover_on(self._altered)
