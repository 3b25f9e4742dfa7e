"""Searching for the rules of a ranking, which the kernel then checks.

A quantity that no step of a strongly connected part raises must be level all round any loop, so
the steps that lower it can be struck out. The part then falls into smaller ones, each with
quantities of its own. If nothing is left, there is no loop. That is a lexicographic ranking.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Literal

import numpy as np

from engines.symbolic.smt.terms import Value, support
from engines.symbolic.smt.traversal import Evaluator, under
from properties.kernel.obligations import Goal, Obligation
from properties.kernel.termination.links import Link, is_long_sum
from properties.kernel.termination.rankings import Rankings, Rule
from properties.proofs.obligations import Failure
from properties.termination.candidates import CandidateMeasures
from properties.termination.components import Component, StepEvaluator
from properties.termination.measures import Quantity

_FAILURES_BY_EFFORT = (3, 5, 8)
_MOST_QUANTITIES = 40
_MOST_IDLE_GUESSES = 3
# A longer test of where a step leads, such as whether the game is won, is first left out.
_LONG_CONDITION = 3000


class RankingSearch:
    """It remembers what was shown, so it can be asked again after `TooMuchWork`.

    `rules` are those that it has applied since they were last cleared.
    """

    def __init__(self, evaluator: StepEvaluator, kernel: Rankings) -> None:
        self.evaluator, self.prover, self.kernel = evaluator, evaluator.prover, kernel
        self._terms, self._symbolic = self.prover.terms, self.prover.symbolic
        self._failures: dict[Obligation, tuple[int, Failure]] = {}
        self._example = cache(self._find_example)
        self._seems_impossible = cache(self._is_unsatisfiable)
        self._is_long = cache(lambda test: len(under([test])) > _LONG_CONDITION)
        self.rules: list[Rule] = []

    def names(self, phases: Iterable[int]) -> tuple[str, ...]:
        return tuple(map(self._symbolic.game.phase_names.label, phases))

    def starts(self, whole: Component, effort: int) -> Iterator[Component]:
        """It, after some with more steps that may be easier to rank. Each clears the `rules`."""
        loops = (link for each in whole.connected() for link in each.links)
        if long := {link.arc for link in loops if self._is_long(link.when)}:
            self.rules = []
            yield self._widened(whole, "forget", long)
        self.rules = []
        if loosened := self._loosened(whole, effort):
            yield loosened
        self.rules = []
        yield whole

    def _loosened(self, component: Component, effort: int) -> Component | None:
        """The component without its condition, but for the arcs that this plainly cuts.

        That is enough if the condition cannot outlast a round, and has far more samples.
        """
        pairs = self.evaluator.samples.pairs
        if not (rare := [link for link in component.unseen if link.arc in pairs]):
            return None
        cut = [link for link in rare if self._is_plainly_impossible(link, effort)]
        kept = self._cut(component, cut)
        arcs = {link.arc for link in kept.links} - {link.arc for link in cut}
        phases = component.phases
        is_cut = any(arc not in arcs for arc in pairs if phases.issuperset(arc))
        return self._widened(kept, "loosen", arcs) if is_cut else None

    def _widened(
        self, component: Component, kind: Literal["loosen", "forget"], arcs: set[tuple[int, int]]
    ) -> Component:
        pairs, links = self.evaluator.samples.pairs, component.links
        for arc in sorted(arcs):
            self.rules.append(Rule(kind, self.names(arc)))
            links = self.kernel.apply(links, self.rules[-1], "nothing")[1]
        seen = {arc: np.arange(len(pairs[arc][0])) for arc in sorted(arcs & pairs.keys())}
        return Component(links, component.seen | seen)

    def remains(self, component: Component, effort: int) -> Iterator[Component]:
        """Its parts that could not be struck out. Each of its loops lies in one of them."""
        for each in component.connected():
            if smaller := self._smaller(each, effort):
                yield from self.remains(smaller, effort)
            else:
                yield each

    def _smaller(self, component: Component, effort: int) -> Component | None:
        """A step that no sample shows may only be rare, so disproving it is a late resort."""
        candidates, most = CandidateMeasures(self.evaluator, component), _FAILURES_BY_EFFORT[effort]
        idle = islice(candidates.idle_seats(), _MOST_IDLE_GUESSES)
        smaller = (
            self._without(component, lambda link: self._is_plainly_impossible(link, effort))
            or self._levelled(component, candidates, candidates.hinted(), max(effort, 1))
            or self._levelled(component, candidates, islice(candidates.unhinted(), most), effort)
            or self._without(component, lambda link: not self._refute(link, effort))
            or self._levelled(component, candidates, idle, effort)
        )
        if smaller or not component.unseen:
            return smaller
        examples = [(link, model) for link in component.unseen if (model := self._example(link))]
        candidates = CandidateMeasures(self.evaluator, component, examples)
        guesses = islice(candidates.unhinted(), 2 * most)
        return self._levelled(component, candidates, guesses, effort)

    def _without(
        self, component: Component, is_impossible: Callable[[Link], bool]
    ) -> Component | None:
        cut = [*filter(is_impossible, component.unseen)]
        return self._cut(component, cut) if cut else None

    def _cut(self, component: Component, cut: list[Link]) -> Component:
        self.rules += (Rule("cut", self.names(link.arc), link.transition.name) for link in cut)
        return component.among([link for link in component.links if link not in cut])

    def _is_unsatisfiable(self, link: Link) -> bool:
        """By one quick query, which takes the invariants on trust."""
        read, phase = support(link.when), link.transition.phase
        facts = [fact.formula for fact in self.prover.offered if fact.phase == phase]
        near = (f for f in (*link.transition.premises, *facts) if not support(f) & ~read)
        query = self._symbolic.solver.query(link.when, *near, topic=link.transition)
        return query.check(patience=0).status == "impossible"

    def _is_plainly_impossible(self, link: Link, effort: int) -> bool:
        return self._seems_impossible(link) and not self._refute(link, effort)

    def _refute(self, link: Link, effort: int) -> Failure | None:
        return self.show(link.obligation(link.when), effort)

    def show(self, obligation: Obligation, effort: int) -> Failure | None:
        if obligation.bad == 0:
            return None
        tried, failure = self._failures.get(obligation, (-1, None))
        for each in range(tried + 1, effort + 1):
            if not (failure := self.prover.prove(Goal([obligation]), each)):
                self._failures.pop(obligation, None)
                break
            self._failures[obligation] = each, failure
        return failure

    def _levelled(
        self,
        component: Component,
        candidates: CandidateMeasures,
        quantities: Iterable[Quantity],
        effort: int,
    ) -> Component | None:
        """The steps that leave level the first of the quantities that no step raises."""
        phases = sorted(component.phases)
        for quantity in quantities if len(component.level) < _MOST_QUANTITIES else ():
            for values in self._ways_to_count(component, quantity, phases):
                rule = Rule("level", self.names(phases), values=values, words=quantity.words)
                obligations, links = self.kernel.apply(component.links, rule, "nothing")
                for link, obligation in zip(component.links, obligations, strict=True):
                    if failure := self.show(obligation, effort):
                        component.failure = component.failure or (quantity, failure)
                        candidates.rises += [(link, failure.model)] if failure.model else []
                        break
                else:
                    self.rules.append(rule)
                    return self.evaluator.levelled(component, quantity, links)
        return None

    def _ways_to_count(
        self, component: Component, quantity: Quantity, phases: list[int]
    ) -> Iterator[tuple[tuple[Value, ...], ...]]:
        """If no part of a long sum ever rises, Z3 need not add them up."""
        total, *others = values = [quantity.values[phase] for phase in phases]
        if is_long_sum(total) and component.seen and all(each is total for each in others):
            parts = tuple(map(self._terms.product, total.data[0], total.args))
            each_alone = [Quantity("", [part] * len(quantity.values)) for part in parts]
            if (self.evaluator.sampled(component, each_alone) <= 0).all():
                yield (parts,) * len(phases)
        yield tuple((value,) for value in values)

    def _find_example(self, link: Link) -> Evaluator | None:
        transition, symbolic = link.transition, self._symbolic
        facts = [*symbolic.cells.structure, *self.prover.proved_in(transition.phase)]
        query = symbolic.solver.query(link.when, *transition.premises, *facts, topic=transition)
        is_found = query.check(patience=1).status == "possible"
        return query.model() if is_found else None
