"""Proving a claim by induction over the restricted game."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from engines.symbolic.smt.terms import Value
from engines.symbolic.smt.traversal import conjuncts
from properties.kernel.obligations import Fact, Goal, Obligation
from properties.kernel.strategies.induction import ClaimInduction
from properties.kernel.strategies.proof import ClaimArgument
from properties.proofs.obligations import Failure
from properties.proofs.prover import Prover
from properties.proofs.samples import Samples
from properties.proofs.stuck import likely_moves

_MOST_PAIRED = 4


class ClaimProver(Prover):
    """`samples` are states where the claim binds."""

    def __init__(self, whole: Prover, name: str, samples: Samples) -> None:
        self._induction = induction = ClaimInduction(whole.induction, name)
        super().__init__(induction, samples)
        self._whole, self._entries, claim = whole, induction.entries, induction.restricted.claim
        self._effort = 0
        self._asked: set[Fact] = set()
        self._arguments: dict[tuple[bool, bool], ClaimArgument] = {}
        # States that meet `from`, which the proof would rather do without and no sample shows.
        self.unproved_starts: dict[Obligation, None] = {}
        self.offer_conditions((*claim.helpers, claim.goal, *self.symbolic.game.invariants))
        for entry, phase in self._entries.items():
            self.offer([Fact(phase, each) for each in self._like(entry.exits[phase].when)])

    def _like(self, start: Value) -> Iterator[Value]:
        """A strategy often restores its `from` condition whenever the turn comes round."""
        terms, parts = self.terms, conjuncts(self.terms, start)
        yield from parts
        for one, other in permutations(parts, 2) if len(parts) <= _MOST_PAIRED else ():
            yield terms.implies(one, other)

    def _obligations_of(self, fact: Fact) -> Sequence[Obligation]:
        """What is true of the whole game needs no second proof."""
        whole = self._whole
        if (fact in whole.offered or fact in whole._remembered) and fact not in self._asked:
            whole.prove(Goal(facts=[fact]), self._effort)
            self._asked.add(fact)
        return () if whole.induction.lemma(fact) else super()._obligations_of(fact)

    def _discharge(
        self, obligation: Obligation, generation: int, effort: int, *, is_bound: bool = False
    ) -> tuple[Fact, ...] | Failure:
        if obligation.transition not in self._entries:
            return super()._discharge(obligation, generation, effort, is_bound=is_bound)
        assert obligation.transition
        phase, whole = obligation.transition.phase, self._whole
        if not whole.sampled.always(phase, self.terms.negate(obligation.bad)):
            return Failure(Obligation(phase, obligation.bad), None)
        wanted = Obligation(phase, obligation.bad)
        if failure := whole.prove(Goal([wanted]), effort):
            self.unproved_starts[wanted] = None
        return failure or ()

    def argument(self, *, is_partial: bool, thorough: bool) -> ClaimArgument:
        if (key := (is_partial, thorough)) not in self._arguments:
            moves = likely_moves(self.symbolic, thorough=thorough)
            self._arguments[key] = ClaimArgument(self._induction, moves, is_partial=is_partial)
        return self._arguments[key]

    def attempt(self, argument: ClaimArgument, effort: int) -> Failure | None:
        """None if its goal is shown."""
        self._effort = effort
        for phase in range(self.symbolic.game.over + 1):
            self._proved[phase].update(dict.fromkeys(self._whole.proved_in(phase)))
        return self.prove(argument.goal, effort)
