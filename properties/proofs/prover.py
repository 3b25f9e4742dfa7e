"""Proof by induction over steps, with helper invariants found on the way.

An obligation may lean on facts that are not proved yet. Each of those must then survive every
step into its phase, perhaps leaning on more. A fact that does not is dropped, and whatever leaned
on it is tried again. What survives is handed to the kernel, which checks it all.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from typing import NamedTuple

from engines.symbolic.smt.terms import Value, support
from engines.symbolic.smt.traversal import Evaluator
from properties.kernel.induction import Earlier, Induction
from properties.kernel.obligations import Fact, Goal, Obligation
from properties.proofs.discharge import ObligationQuery
from properties.proofs.guesses.counters import Counters
from properties.proofs.guesses.generator import InvariantGenerator
from properties.proofs.obligations import Failure
from properties.proofs.samples import SampleEvaluator, Samples
from rulespec import ir

EFFORTS = range(3)
# An effort that needs no samples, and guesses nothing.
RECALLED = -1
# How long a chain of guesses, each made for the sake of the last, may grow.
_GENERATIONS_BY_EFFORT = (3, 4, 6)
_EARLIER_STEPS = 2


class Hint(NamedTuple):
    """What may be enough for an obligation: `facts`, and other formulas that are `given`."""

    facts: list[Fact]
    given: list[Value]
    is_blurred: bool = False


class Prover:
    """Its methods may raise `TooMuchWork`, after which it can be asked again."""

    def __init__(self, induction: Induction, samples: Samples) -> None:
        self.induction, symbolic = induction, induction.symbolic
        self.symbolic, self.terms = symbolic, symbolic.terms
        self.facts, self.after = induction.facts, induction.after
        self.sampled = SampleEvaluator(samples, symbolic.cells)
        self.generator = InvariantGenerator(symbolic, self.sampled)
        self._counters = Counters(induction, self.generator, self._trusted)
        self._proved: dict[int, dict[Value, None]] = defaultdict(dict)
        # With each one's generation, which is 0 for a fact that was not guessed.
        self._assumed: dict[int, dict[Value, int]] = defaultdict(dict)
        self._dropped: dict[Fact, tuple[int, Failure]] = {}
        self._leans_on: dict[Obligation, tuple[Fact, ...]] = {}
        # As the kernel is told it, where deeper induction has steps of its own.
        self._argument: dict[Obligation, Sequence[Fact] | Earlier] = {}
        self._misled: set[Obligation] = set()
        self.offered: dict[Fact, None] = {}
        self._remembered: dict[Fact, None] = {}
        self._hint: Callable[[Obligation], Hint | None] = lambda _: None

    def remember(self, facts: list[Fact], hint: Callable[[Obligation], Hint | None]) -> None:
        """From an earlier run, perhaps of other rules."""
        self._remembered = dict.fromkeys(fact for fact in facts if self.sampled.always(*fact))
        self._hint = hint

    def resample(self) -> None:
        """There are samples now, which there were not when it was first asked."""
        self.sampled = SampleEvaluator(self.sampled.samples, self.symbolic.cells)
        self.generator = InvariantGenerator(self.symbolic, self.sampled)
        self._counters = Counters(self.induction, self.generator, self._trusted)
        self._assumed.clear()
        self._leans_on.clear()
        self.offered, self._remembered = (
            {f: None for f in facts if self.induction.lemma(f) or self.sampled.always(*f)}
            for facts in (self.offered, self._remembered)
        )

    def offer(self, facts: list[Fact]) -> None:
        """Facts that any proof may lean on, provided that they turn out to be provable."""
        self.offered.update((fact, None) for fact in facts if self.sampled.always(*fact))

    def offer_conditions(self, conditions: Iterable[ir.Function]) -> None:
        symbolic = self.symbolic
        for condition in conditions:
            for phase in range(symbolic.game.over + 1):
                self.offer(self.facts(phase, symbolic.holds(condition, symbolic.state_at(phase))))

    def proved_in(self, phase: int) -> list[Value]:
        """What is proved so far, apart from `Cells.structure`."""
        return [*self._proved[phase]]

    def _trusted(self, phase: int) -> list[Value]:
        return [*self._proved[phase], *(f.formula for f in self.offered if f.phase == phase)]

    def fit_bounds(self, obligation: Obligation, effort: int, model: Evaluator) -> list[Value]:
        """Offers bounds on a counter, and gives the new ones of the obligation's phase."""
        fitted = self._counters.bounds(obligation, model, effort)
        found = [fact for fact in fitted if fact not in self.offered]
        self.offer(found)
        new = [fact for fact in found if fact in self.offered]
        for phase, formula in new:
            self._assumed[phase][formula] = 0
        return [formula for phase, formula in new if phase == obligation.origin]

    def prove(self, goal: Goal, effort: int) -> Failure | None:
        """None if the goal is proved. `effort` is one of `EFFORTS`, or `RECALLED`."""
        for fact in (*self.offered, *self._remembered, *goal.facts):
            if not (self._is_dropped(fact, effort) or fact.formula in self._proved[fact.phase]):
                self._assumed[fact.phase][fact.formula] = 0
        while True:
            for fact in goal.facts:
                if self._is_dropped(fact, effort):
                    return self._dropped[fact][1]
            outcome = self._attempt(goal, effort)
            if isinstance(outcome, Failure):
                return outcome
            if isinstance(outcome, set):
                if refused := self.induction.admit(goal, self._argument):
                    return Failure(refused, None)
                for phase, formula in sorted(filter(self.induction.lemma, outcome), key=_age):
                    self._proved[phase][formula] = None
                    self._assumed[phase].pop(formula, None)
                return None

    def _is_dropped(self, fact: Fact, effort: int) -> bool:
        if fact.formula in self._proved[fact.phase]:
            return False
        return fact in self._dropped and self._dropped[fact][0] >= effort

    def _attempt(self, goal: Goal, effort: int) -> set[Fact] | Failure | None:
        """All the facts that the goal needs, if they survive; None if one had to be dropped."""
        needed: set[Fact] = set()
        waiting: list[Fact | Obligation] = [*reversed(goal.facts), *reversed(goal.obligations)]
        while waiting:
            subject = waiting.pop()
            if isinstance(subject, Obligation):
                leans_on = self._support(subject, None, effort)
                if isinstance(leans_on, Failure):
                    return leans_on
                waiting += leans_on
            elif subject not in needed and subject.formula not in self._proved[subject.phase]:
                needed.add(subject)
                for obligation in self._obligations_of(subject):
                    leans_on = self._support(obligation, subject, effort)
                    if isinstance(leans_on, Failure):
                        self._dropped[subject] = effort, leans_on
                        if leans_on.model:
                            self._counters.doubt(subject)
                        if effort > 0 and self._counters.is_misleading(subject):
                            self._start_again(goal, support(subject.formula))
                        self._assumed[subject.phase].pop(subject.formula, None)
                        return None
                    waiting += leans_on
        return needed

    def _start_again(self, goal: Goal, size: int) -> None:
        """The obligations that lean on guesses about that size get a fitted bound instead."""
        for obligation in goal.obligations:
            for phase, formula in self._leans_on.get(obligation, ()):
                assumed = self._assumed[phase]
                if support(formula) == size and assumed.get(formula):
                    kept = {f: age for f, age in assumed.items() if not (age and support(f) & size)}
                    self._assumed[phase] = kept
                    self._leans_on.pop(obligation, None)
                    self._misled.add(obligation)

    def _obligations_of(self, fact: Fact) -> Sequence[Obligation]:
        return self.induction.obligations_of(fact)

    def _support(
        self, obligation: Obligation, owner: Fact | None, effort: int
    ) -> tuple[Fact, ...] | Failure:
        """The unproved facts that `obligation` leans on."""
        known = self._leans_on.get(obligation)
        generation = self._assumed[owner.phase].get(owner.formula, 0) if owner else 0
        if known is None or any(self._is_dropped(fact, effort) for fact in known):
            found = self._carried_over(obligation, owner, effort) if owner else None
            found = self._as_before(obligation, effort) if found is None else found
            if found is not None:
                self._argument[obligation] = found
            else:
                generation += 1
                is_bound = bool(owner and self._counters.is_fitted(owner))
                outcome = self._discharge(obligation, generation, effort, is_bound=is_bound)
                if isinstance(outcome, Failure) and generation == 1 and effort == EFFORTS[-1]:
                    earlier = self._from_earlier(obligation, effort, _EARLIER_STEPS)
                    outcome = outcome if earlier is None else earlier
                if isinstance(outcome, Failure):
                    return outcome
                found = outcome
            self._leans_on[obligation] = known = found
        for phase, formula in known:
            if formula not in self._proved[phase]:
                self._assumed[phase].setdefault(formula, generation)
        return known

    def _carried_over(
        self, obligation: Obligation, owner: Fact, effort: int
    ) -> tuple[Fact, ...] | None:
        """If the step leaves the fact alone, it is enough that it held before."""
        if obligation.origin is None or not obligation.transition:
            return None
        before = Fact(obligation.origin, owner.formula)
        if 0 in self._proved[before.phase]:
            return ()
        if self.after(obligation.transition, owner.phase)(owner.formula) != owner.formula:
            return None
        if self._is_dropped(before, effort):
            return None
        if before in self._remembered or self.induction.lemma(before):
            return (before,)
        is_likely = self.sampled.count(before.phase) and self.sampled.always(*before)
        return (before,) if is_likely and effort != RECALLED else None

    def _as_before(self, obligation: Obligation, effort: int) -> tuple[Fact, ...] | None:
        """One query, with those of the earlier facts that are still in the running."""
        if not (hint := self._hint(obligation)):
            return None
        facts = [f for f in hint.facts if f in self._remembered and not self._is_dropped(f, effort)]
        given = [*hint.given, *(fact.formula for fact in facts)]
        topic, queries = obligation.transition or obligation.origin, self.induction.queries
        bad = queries.blurred(obligation.bad) if hint.is_blurred else obligation.bad
        return tuple(facts) if queries.refute(bad, given, topic=topic, patience=1) else None

    def _discharge(
        self, obligation: Obligation, generation: int, effort: int, *, is_bound: bool = False
    ) -> tuple[Fact, ...] | Failure:
        """It is blurred if Z3 gives up; and first of all if it is to keep a counter's bound."""
        phase = -1 if obligation.origin is None else obligation.origin
        if obligation.bad == 0 or 0 in self._proved[phase]:
            return ()
        depth_left, fitted = -inf, None
        if effort != RECALLED:
            depth_left = _GENERATIONS_BY_EFFORT[effort] + 1 - generation
            if obligation in self._misled or self._counters.overflowing(obligation, effort):
                fitted = partial(self.fit_bounds, obligation, effort)

        def query(bad: Value) -> ObligationQuery:
            return ObligationQuery(
                self.induction,
                self.generator,
                replace(obligation, bad=bad),
                [*self._proved[phase]],
                [*self._assumed[phase]],
                lambda guess: self._is_dropped(Fact(phase, guess), effort),
                max(effort, 0),
            )

        def when_blurred() -> tuple[Value, ...] | None:
            """Its failures may be unreal, so they get no rough guesses."""
            if (bad := self.induction.queries.blurred(obligation.bad)) is obligation.bad:
                return None
            outcome = query(bad).run(depth_left=min(0, depth_left), fitted=None)
            return None if isinstance(outcome, Failure) else outcome

        is_first = is_bound or bool(fitted and self._counters.has_bounds)
        if not is_first or (found := when_blurred()) is None:
            outcome = query(obligation.bad).run(depth_left=depth_left, fitted=fitted)
            if not isinstance(outcome, Failure):
                found = outcome
            elif outcome.model or is_first or (found := when_blurred()) is None:
                return outcome
        self._argument[obligation] = leans_on = tuple(Fact(phase, each) for each in found)
        return leans_on

    def _from_earlier(
        self, obligation: Obligation, effort: int, steps: int
    ) -> tuple[Fact, ...] | None:
        """Deeper induction: shows that no step leads to a state that breaks `obligation`."""
        if obligation.origin is None or not steps:
            return None
        leans_on: list[Fact] = []
        deeper = Earlier(tuple(Fact(obligation.origin, f) for f in self._proved[obligation.origin]))
        for earlier in self.induction.one_step_before(obligation, deeper):
            outcome: tuple[Fact, ...] | Failure | None = self._discharge(earlier, 2, effort)
            if isinstance(outcome, Failure):
                outcome = self._from_earlier(earlier, effort, steps - 1)
            if outcome is None:
                return None
            leans_on += outcome
        self._argument[obligation] = deeper
        return tuple(leans_on)


def _age(fact: Fact) -> tuple[int, int]:
    return fact.phase, -1 if isinstance(fact.formula, int) else fact.formula.number
