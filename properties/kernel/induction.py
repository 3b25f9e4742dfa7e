"""Induction over steps. Search says what each obligation leans on, and all of that is checked.

A fact holds if every step into its phase keeps it, given facts of the phase that the step leaves.
So some facts hold together if each one's obligations lean only on those facts.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from types import MappingProxyType
from typing import NamedTuple

from engines.symbolic.cells import Changes
from engines.symbolic.engine import Symbolic
from engines.symbolic.smt.terms import Value, support
from engines.symbolic.smt.traversal import Plain, Substitution, conjuncts
from engines.symbolic.transitions import Transition
from properties.kernel.obligations import Fact, Goal, Obligation, is_excused
from properties.kernel.proofs import Lemma
from properties.kernel.queries import Queries, plainly_refutes
from rulespec import ir

Claim = Fact | Obligation


class Earlier(NamedTuple):
    """No step leads to a state that breaks the obligation and meets these `facts`."""

    facts: tuple[Fact, ...]


Leans = Mapping[Obligation, Sequence[Fact] | Earlier]


class Induction:
    """What has been `shown` of one engine's steps. Its methods may raise `TooMuchWork`."""

    def __init__(self, symbolic: Symbolic) -> None:
        self.symbolic, self.terms = symbolic, symbolic.terms
        self.queries = Queries(symbolic.solver)
        self.plain = Plain(self.terms, symbolic.cells.sums)
        self.after = cache(self._after)
        self.obligations_of = cache(self._obligations_of)
        self.one_step_before = cache(self._one_step_before)
        self.conjuncts = cache(partial(conjuncts, self.terms))
        self._shares: set[Value] = set()
        self._shown: dict[Claim, Lemma] = {}
        self._proved: dict[int, list[Value]] = defaultdict(list)
        self.shown = MappingProxyType(self._shown)

    def facts(self, phase: int, formula: Value) -> list[Fact]:
        """`formula`, which reads only the state, in pieces that can be proved one by one."""
        return [Fact(phase, each) for each in conjuncts(self.terms, self.plain(formula))]

    def premises_of(self, obligation: Obligation) -> list[Value]:
        """Each whole, and in parts, of which a proof may need only one."""
        whole = obligation.premises
        return [*dict.fromkeys((*whole, *(p for each in whole for p in self.conjuncts(each))))]

    def shares(self, cone: int) -> list[Value]:
        """Conservation for these variables alone: some parts of a whole are at most the whole."""
        terms, found = self.terms, []
        for whole, parts in self.symbolic.cells.wholes:
            if not support(whole) & ~cone:
                inside = [each for each in parts if support(each) & cone]
                if inside and len(inside) < len(parts):
                    found.append(terms.at_most(terms.add(*inside), whole))
        self._shares.update(found)
        return [each for each in found if each != 1]

    def always(
        self, formula: Callable[[Changes], Value], excuses: Sequence[ir.Function]
    ) -> list[Fact]:
        """In every state that a step leads to, it holds or one of `excuses` does."""
        symbolic = self.symbolic
        either = [
            self.terms.any(formula(symbolic.state_at(phase)), is_excused(symbolic, phase, excuses))
            for phase in range(symbolic.declared.over + 1)
        ]
        return [fact for phase, each in enumerate(either) for fact in self.facts(phase, each)]

    def _steps(self) -> Iterable[tuple[int | None, Transition]]:
        return self.symbolic.all_transitions()

    @cached_property
    def arrivals(self) -> dict[int, list[tuple[int | None, Transition]]]:
        """For each phase, the steps that may lead to it, with their origins."""
        found = defaultdict(list)
        for origin, transition in self._steps():
            for phase in transition.exits:
                found[phase].append((origin, transition))
        return found

    def _after(self, transition: Transition, phase: int) -> Substitution:
        """Reads a formula about the state in the state that this step leaves in `phase`."""
        renaming = self.symbolic.cells.renaming(transition.exits[phase].changes)
        return Substitution(self.terms, renaming)

    def _obligations_of(self, fact: Fact) -> tuple[Obligation, ...]:
        found = []
        for origin, transition in self.arrivals[fact.phase]:
            broken = self.terms.negate(self.after(transition, fact.phase)(fact.formula))
            if (bad := self.terms.all(transition.exits[fact.phase].when, broken)) != 0:
                found.append(Obligation(origin, bad, transition.premises, transition))
        return tuple(found)

    def _one_step_before(self, obligation: Obligation, earlier: Earlier) -> tuple[Obligation, ...]:
        assert obligation.origin is not None
        terms, cells, found = self.terms, self.symbolic.cells, []
        formulas = [obligation.bad, *obligation.premises, *(f.formula for f in earlier.facts)]
        # The earlier step may be the same one, so this one needs inputs of its own.
        inputs = terms.copies(support(*formulas) & ~cells.mask)
        for origin, transition in self.arrivals[obligation.origin]:
            when, changes = transition.exits[obligation.origin]
            later = Substitution(terms, cells.renaming(changes) | inputs)
            bad, *premises = map(later, formulas)
            found.append(Obligation(origin, terms.all(when, bad), transition.premises + premises))
        return tuple(found)

    def proved_in(self, phase: int) -> list[Value]:
        """What is proved so far, apart from `Cells.structure`."""
        return [*self._proved[phase]]

    def lemma(self, claim: Claim) -> Lemma | None:
        """None unless it has been shown."""
        if isinstance(claim, Obligation) and claim.bad == 0:
            return Lemma()
        return self._shown.get(claim)

    def lemmas(self, goal: Goal) -> list[Lemma] | None:
        """None unless all of it has been shown."""
        claims: list[Claim] = [*goal.obligations, *goal.facts]
        found = [*filter(None, map(self.lemma, claims))]
        return found if len(found) == len(claims) else None

    def admit(self, goal: Goal, leans: Leans) -> Obligation | None:
        """The goal and all that it leans on count as shown, unless an obligation fails."""
        new: dict[Claim, Lemma] = {}
        waiting: list[Claim] = []

        def needing(claims: Iterable[Claim]) -> Iterator[Lemma]:
            for claim in claims:
                if not (lemma := self.lemma(claim) or new.get(claim)):
                    lemma = new[claim] = Lemma()
                    waiting.append(claim)
                yield lemma

        for _ in needing([*goal.obligations, *goal.facts]):
            pass
        for claim in waiting:
            if isinstance(claim, Fact):
                if support(claim.formula) & ~self.symbolic.cells.mask:
                    return Obligation(claim.phase, self.terms.negate(claim.formula))
                new[claim].rests_on += needing(self.obligations_of(claim))
            elif (needs := self._discharge(claim, leans.get(claim, ()), new[claim])) is None:
                return claim
            else:
                new[claim].rests_on += needing(needs)
        self._shown.update(new)
        for fact in (each for each in new if isinstance(each, Fact)):
            self._proved[fact.phase].append(fact.formula)
        return None

    def _discharge(
        self, obligation: Obligation, leans: Sequence[Fact] | Earlier, lemma: Lemma
    ) -> Sequence[Claim] | None:
        """What it follows from. If that takes a query, `lemma` gets the formulas."""
        origin, bad = obligation.origin, obligation.bad
        if origin is None:
            facts = set[Value]()
        elif isinstance(leans, Earlier):
            own = [Fact(origin, each.formula) for each in leans.facts]
            return [*own, *self.one_step_before(obligation, leans)]
        elif self.lemma(Fact(origin, 0)):
            return [Fact(origin, 0)]
        else:
            for _, formula in leans:
                if plainly_refutes(formula, bad):
                    return [Fact(origin, formula)]
            facts = {each.formula for each in leans}
        premises = set(self.premises_of(obligation))

        def is_free(formula: Value) -> bool:
            return formula in premises or (origin is not None and self._is_structure(formula))

        def is_given(formula: Value) -> bool:
            if is_free(formula) or formula in facts:
                return True
            return origin is not None and self.lemma(Fact(origin, formula)) is not None

        found = self.queries.recall(bad, is_given)
        if not (found := found or self._ask(obligation, leans)):
            return None
        lemma.formulas, lemma.encoding = found.formulas, found.encoding
        lemma.about = self._about(obligation)
        used = (each for each in found.formulas[1:] if not is_free(each))
        return [] if origin is None else [Fact(origin, each) for each in used]

    def _is_structure(self, formula: Value) -> bool:
        is_plain = formula in self.symbolic.cells.concerns or formula in self._shares
        return is_plain or formula in self._slot_counts

    @cached_property
    def _slot_counts(self) -> set[Value]:
        return set(self.symbolic.cells.slot_counts)

    def _ask(self, obligation: Obligation, leans: Sequence[Fact] | Earlier) -> Lemma | None:
        """For an obligation that search did not ask about through `queries`."""
        given = [*obligation.premises]
        if obligation.origin is not None and not isinstance(leans, Earlier):
            given += (each.formula for each in leans)
            read = support(obligation.bad, *given)
            known = (*self.symbolic.cells.structure, *self._proved[obligation.origin])
            given += (each for each in known if support(each) & read)
        return self.queries.refute(obligation.bad, given, topic=obligation.transition)

    def _about(self, obligation: Obligation) -> str:
        origin, step = obligation.origin, obligation.transition
        phase = "start" if origin is None else self.symbolic.game.phase_names.label(origin)
        return f"{phase} {step.name}" if step and step.name != phase else phase
