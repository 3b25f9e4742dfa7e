"""Showing that steps lie on no loop.

States are finite, so endless play needs a loop, and a loop stays in one strongly connected part of
the graph of phases. A quantity that no step of that part raises must be level all round the loop,
so the steps that lower it can be struck out. The part then falls into smaller ones, each with
quantities of its own. If nothing is left, there is no loop. That is a lexicographic ranking.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice

import numpy as np

from engines.symbolic.smt.terms import Value, support
from engines.symbolic.smt.traversal import Evaluator
from properties.kernel.obligations import Goal, Obligation
from properties.proofs.obligations import Failure
from properties.termination.candidates import CandidateMeasures
from properties.termination.components import Component, Link, StepEvaluator
from properties.termination.measures import Quantity

_FAILURES_BY_EFFORT = (3, 5, 8)
_MOST_QUANTITIES = 40


class Ranking:
    """It remembers what was shown, so it can be asked again after `TooMuchWork`."""

    def __init__(self, evaluator: StepEvaluator) -> None:
        self.evaluator, self.prover = evaluator, evaluator.prover
        self._terms, self._symbolic = self.prover.terms, self.prover.symbolic
        self._obligations: dict[object, Obligation] = {}
        self._failures: dict[Obligation, tuple[int, Failure]] = {}
        self._example = cache(self._find_example)
        self._seems_impossible = cache(self._is_unsatisfiable)
        self.used: dict[str, None] = {}

    def loosened(self, component: Component, effort: int) -> Component | None:
        """The component without its condition, but for the arcs that this plainly cuts.

        That is enough if the condition cannot outlast a round, and has far more samples.
        """
        pairs = self.evaluator.samples.pairs
        if not (rare := [link for link in component.unseen if link.arc in pairs]):
            return None
        cut = [link for link in rare if self._is_plainly_impossible(link, effort)]
        kept = [link for link in component.links if link not in cut]
        arcs = {link.arc for link in kept} - {link.arc for link in cut}
        links = [
            Link(link.transition, link.target, link.transition.exits[link.target].when)
            if link.arc in arcs
            else link
            for link in kept
        ]
        seen = {arc: np.arange(len(pairs[arc][0])) for arc in sorted(arcs & pairs.keys())}
        phases = component.phases
        is_cut = any(arc not in arcs for arc in pairs if phases.issuperset(arc))
        return Component(links, seen) if is_cut else None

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
        smaller = (
            self._without(component, lambda link: self._is_plainly_impossible(link, effort))
            or self._levelled(component, candidates, candidates.hinted(), max(effort, 1))
            or self._levelled(component, candidates, islice(candidates.unhinted(), most), effort)
            or self._without(component, lambda link: not self.refute(link, 1, effort))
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
        links = [e for e in component.links if e.arc in component.seen or not is_impossible(e)]
        return component.among(links) if len(links) < len(component.links) else None

    def _is_unsatisfiable(self, link: Link) -> bool:
        """By one quick query, which takes the invariants on trust."""
        read, phase = support(link.when), link.transition.phase
        facts = [fact.formula for fact in self.prover.offered if fact.phase == phase]
        near = (f for f in (*link.transition.premises, *facts) if not support(f) & ~read)
        query = self._symbolic.solver.query(link.when, *near, topic=link.transition)
        return query.check(patience=0).status == "impossible"

    def _is_plainly_impossible(self, link: Link, effort: int) -> bool:
        return self._seems_impossible(link) and not self.refute(link, 1, effort)

    def refute(self, link: Link, also: Value, effort: int) -> Failure | None:
        """None if no reachable step of the link meets `also`."""
        return self.show(link.obligation(self._terms.all(link.when, also)), effort)

    def show(self, obligation: Obligation, effort: int) -> Failure | None:
        if obligation.bad == 0:
            return None
        key = obligation.origin, obligation.transition, obligation.bad
        obligation = self._obligations.setdefault(key, obligation)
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
        for quantity in quantities if len(component.level) < _MOST_QUANTITIES else ():
            for link in component.links:
                goes_up = self._terms.less(0, self.evaluator.change(link, quantity))
                if failure := self.refute(link, goes_up, effort):
                    component.failure = component.failure or (quantity, failure)
                    candidates.rises += [(link, failure.model)] if failure.model else []
                    break
            else:
                self.used[quantity.words] = None
                return self.evaluator.levelled(component, quantity)
        return None

    def _find_example(self, link: Link) -> Evaluator | None:
        transition, symbolic = link.transition, self._symbolic
        facts = [*symbolic.cells.structure, *self.prover.proved_in(transition.phase)]
        query = symbolic.solver.query(link.when, *transition.premises, *facts, topic=transition)
        is_found = query.check(patience=1).status == "possible"
        return query.model() if is_found else None
