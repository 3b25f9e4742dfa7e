"""Proving a claim by induction over the restricted game."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from engines.symbolic.smt.terms import Value
from engines.symbolic.smt.traversal import conjuncts
from engines.symbolic.transitions import Transition
from properties.kernel.claims import ClaimInduction
from properties.kernel.obligations import Fact, Goal, Obligation, is_excused
from properties.kernel.safety.stuck import stuck
from properties.proofs.obligations import Failure
from properties.proofs.prover import Prover
from properties.proofs.samples import Samples
from properties.proofs.stuck import likely_moves
from properties.strategies.restricted import Restricted
from rulespec import ir

_MOST_PAIRED = 4


class ClaimProver(Prover):
    """`samples` are states where the claim binds."""

    def __init__(self, whole: Prover, restricted: Restricted, samples: Samples) -> None:
        induction = ClaimInduction(whole.induction, restricted, restricted.claim.start)
        super().__init__(induction, samples)
        self._entries = induction.entries
        self._whole, self._restricted, self._claim = whole, restricted, restricted.claim
        self._phases = range(restricted.game.over + 1)
        self._effort = 0
        self._asked: set[Fact] = set()
        self._goals: dict[tuple[bool, bool], Goal] = {}
        # States that meet `from`, which the proof would rather do without and no sample shows.
        self.unproved_starts: dict[Obligation, None] = {}
        self.offer_conditions((*self._claim.helpers, self._claim.goal, *restricted.game.invariants))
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
        if fact in whole.offered and fact not in self._asked:
            whole.prove(Goal(facts=[fact]), self._effort)
            self._asked.add(fact)
        return () if whole.induction.lemma(fact) else super()._obligations_of(fact)

    def _discharge(
        self, obligation: Obligation, generation: int, effort: int
    ) -> tuple[Fact, ...] | Failure:
        if obligation.transition not in self._entries:
            return super()._discharge(obligation, generation, effort)
        assert obligation.transition
        phase, whole = obligation.transition.phase, self._whole
        if not whole.sampled.always(phase, self.terms.negate(obligation.bad)):
            return Failure(Obligation(phase, obligation.bad), None)
        wanted = Obligation(phase, obligation.bad)
        if failure := whole.prove(Goal([wanted]), effort):
            self.unproved_starts[wanted] = None
        return failure or ()

    def attempt(self, excuses: Sequence[ir.Function], effort: int) -> Failure | None:
        """None if the claim is never broken, except in states where one of `excuses` holds."""
        self._effort, key = effort, (bool(excuses), effort > 1)
        for phase in self._phases:
            self._proved[phase].update(dict.fromkeys(self._whole.proved_in(phase)))
        if key not in self._goals:
            self._goals[key] = self.goal(excuses, thorough=effort > 1)
        return self.prove(self._goals[key], effort)

    def is_about_moves(self, failure: Failure) -> bool:
        """Whether it says that the strategy may allow no move."""
        asked = any(failure.obligation in goal.obligations for goal in self._goals.values())
        return asked and failure.obligation.transition is None

    def goal(self, excuses: Sequence[ir.Function], *, thorough: bool) -> Goal:
        symbolic, terms, found = self._restricted, self.terms, Goal()
        for phase in self._phases:
            kept = symbolic.kept(symbolic.state_at(phase))
            found.facts += self.facts(phase, terms.any(kept, is_excused(symbolic, phase, excuses)))
        for origin in symbolic.origins:
            for bad, transition in self._breaches(origin, thorough):
                bad = terms.all(bad, terms.negate(is_excused(symbolic, origin, excuses)))
                if bad != 0:
                    found.obligations.append(Obligation(origin, bad, (), transition))
        return found

    def _breaches(
        self, origin: int | None, thorough: bool
    ) -> Iterator[tuple[Value, Transition | None]]:
        symbolic, state = self._restricted, self._restricted.state_at(origin)
        if origin is None:
            yield self.terms.negate(symbolic.kept(state)), None
        if (has_turn := symbolic.has_turn(state)) != 0:
            for has_no_move in stuck(symbolic, origin, likely_moves(symbolic, thorough=thorough)):
                yield self.terms.all(has_turn, has_no_move), None
            yield from ((symbolic.misreads(origin, t), t) for t in symbolic.transitions(origin))
