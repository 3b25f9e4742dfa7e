"""Choosing a measure, and ways that lower it or leave.

To rule out a trap, the search chooses both moves and outcomes. To show that only luck keeps play
going, it chooses outcomes alone. It tries single steps first, and then short runs, which it learns
from real states: a state that those so far do not serve gives the next.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from engines.reference import Reference
from engines.steps import State
from engines.symbolic.smt.terms import Value, support
from engines.symbolic.smt.traversal import Evaluator, under
from properties.kernel.obligations import Obligation
from properties.kernel.termination.rankings import Choice, Rule
from properties.proofs.obligations import Failure
from properties.termination.components import Component
from properties.termination.escapes.runs import Measure, Runs
from properties.termination.escapes.tallies import tallies
from properties.termination.escapes.ways import WayLists, Ways, each_way
from properties.termination.ranking import RankingSearch

_MOST_GUESSES = 3
_MOST_PHASES = 4
_STATES_TO_JUDGE_BY = 12
_MOST_STATES_EXPLORED = 40
_FIRST_RUNS, _MOST_RUNS = 4, 60
_MOST_WAYS = 2000
# Z3 makes no headway with a formula larger than this.
_MOST_TERMS = 60_000


class EscapeSearch:
    def __init__(self, ranking: RankingSearch, engine: Reference, choice: Choice) -> None:
        self._ranking, self._prover, self._terms = ranking, ranking.prover, ranking.prover.terms
        self._evaluator, self._engine, self._choice = ranking.evaluator, engine, choice
        self._ways = WayLists(self._prover)
        self._size = cache(lambda roots, mask: len(under(roots, (), mask)))
        self._guesses: dict[object, tuple[Runs, list[Measure]]] = {}
        self._learned: dict[object, Ways] = defaultdict(tuple)

    def remains(self, component: Component, effort: int) -> Iterator[Component]:
        """The parts in which play may stay."""
        for each in self._ranking.remains(component, effort):
            if rule := self.rule(each, effort):
                self._ranking.rules.append(rule)
                links = self._ranking.kernel.apply(each.links, rule, self._choice)[1]
                yield from self.remains(each.among(links), effort)
            else:
                yield each

    def rule(self, component: Component, effort: int) -> Rule | None:
        return next(filter(None, self._attempts(component, effort)), None)

    def _attempts(self, component: Component, effort: int) -> Iterator[Rule | None]:
        phases = sorted(component.phases)
        for hint in self._evaluator.quantities.measures:
            yield self._by_single_steps(component, phases, hint, max(effort, 1))
        if self._choice == "moves":
            self._prover.offer([fact for phase in phases for fact in tallies(self._prover, phase)])
        # A phase with a move that always leaves, such as to bank a score, is the cheapest to drop.
        for phase in filter(self._may_be_left, phases) if self._choice == "moves" else ():
            yield self._by_single_steps(component, [phase], (), effort)
        arrivals = [link.target for link in component.links]
        for phase in sorted(phases, key=arrivals.count, reverse=True)[: _MOST_PHASES << effort]:
            runs, measures = self._likely(component, phase)
            for measure in measures:
                if self._choice == "moves":
                    yield self._by_runs(component, phase, measure, runs, effort)
                    yield self._by_single_steps(component, [phase], measure, effort)
                else:
                    ways = self._ways.by_luck(component, phase, {phase})
                    rule = self._rule([phase], measure, [ways])
                    yield self._shown(component, rule, measure, effort)

    def _may_be_left(self, phase: int) -> bool:
        """Whether it has a plain move, among several."""
        actions = self._prover.symbolic.game.phases[phase].actions
        return len(actions) > 1 and not any(each.parameters for each in actions)

    def _likely(self, component: Component, phase: int) -> tuple[Runs, list[Measure]]:
        """Measures that a run lowers from each state tried, among them those where it is lowest."""
        key = tuple(component.links), phase
        if key in self._guesses:
            return self._guesses[key]
        evaluator, sampled = self._evaluator, self._prover.sampled
        runs = Runs(self._engine, evaluator, component, phase, may_choose=self._choice == "moves")
        states = sampled.samples.of(phase)
        falls = (evaluator.sampled_simple(component) < 0).sum(axis=1)
        order = [n for n in np.argsort(-falls, kind="stable").tolist() if falls[n]]
        simple = ([evaluator.quantities.simple[n]] for n in order)
        hints, favourites = evaluator.quantities.measures, evaluator.quantities.favourites
        left: list[Measure] = [(), *hints, *favourites, *simple]
        tried: set[int] = set()

        def untried() -> Iterator[int]:
            for measure in filter(None, left[:_MOST_GUESSES]) if len(states) else ():
                values = sampled.column(phase, measure[0].values[phase])
                yield from np.argsort(values, kind="stable")[:2].tolist()
            yield from range(min(len(states), _STATES_TO_JUDGE_BY))

        while left and len(tried) < _MOST_STATES_EXPLORED:
            self._terms.check_limits()
            if (row := next((n for n in untried() if n not in tried), None)) is None:
                break
            tried.add(row)
            if component.counts(state := tuple(states[row].tolist())):
                working = runs.working(state, left)
                left = [measure for measure, run in zip(left, working, strict=True) if run]
        self._guesses[key] = runs, left[:_MOST_GUESSES]
        return self._guesses[key]

    def _rule(self, phases: Sequence[int], measure: Measure, ways: Sequence[Ways]) -> Rule:
        values = tuple(tuple(each.values[phase] for each in measure) for phase in phases)
        words = measure[0].words if measure else ""
        return Rule("escape", self._ranking.names(phases), "", values, tuple(ways), words)

    def _by_single_steps(
        self, component: Component, phases: list[int], measure: Measure, effort: int
    ) -> Rule | None:
        def ways(phase: int) -> Ways:
            seen = {arc: rows for arc, rows in component.seen.items() if arc[0] == phase}
            changes = self._evaluator.sampled(Component([], seen), measure).T.tolist()
            if measure and changes and all(step < [0] * len(step) for step in changes):
                return self._ways.any_step(phase)
            if self._choice == "moves":
                return self._ways.single_steps(phase)
            return self._ways.by_luck(component, phase, component.phases)

        rule = self._rule(phases, measure, [*map(ways, phases)])
        return self._shown(component, rule, measure, effort)

    def _shown(
        self, component: Component, rule: Rule, measure: Measure, effort: int
    ) -> Rule | None:
        obligations = self._obligations(component, rule, measure)
        if not obligations or any(map(self._sampled_against, obligations)):
            return None
        for obligation in obligations:
            if failure := self._ranking.show(obligation, effort):
                component.failure = (measure[0], failure) if measure else component.failure
                return None
        return rule

    def _obligations(self, component: Component, rule: Rule, measure: Measure) -> list[Obligation]:
        """None of them, if they would be too large."""
        numbers = self._prover.symbolic.game.phase_names.numbers
        steps = {(link.arc[0], link.transition.name): link.transition for link in component.links}
        roots = {step: [*step.premises] for step in steps.values()}
        for link in component.links:
            changes = (self._evaluator.change(link, each) for each in measure)
            roots[link.transition] += (link.when, *changes)
        for first, ways in zip(rule.phases, rule.ways, strict=True):
            size = 0
            for count, (phase, way, depth) in enumerate(each_way(ways, first)):
                if step := steps.get((numbers[phase], way.action)):
                    size += self._size(tuple(roots[step]), -1 if depth else step.inputs)
                if size > _MOST_TERMS or count > _MOST_WAYS:
                    if measure and measure[0].is_hint:
                        failure = Failure(Obligation(numbers[phase], 1, (), step), None)
                        component.failure = measure[0], failure
                    return []
        return self._ranking.kernel.apply(component.links, rule, self._choice)[0]

    def _sampled_against(self, obligation: Obligation) -> State | None:
        phase, sampled = obligation.origin or 0, self._prover.sampled
        if support(obligation.bad) & ~self._prover.symbolic.cells.mask:
            return None
        rows = np.flatnonzero(sampled.column(phase, obligation.bad))
        return tuple(sampled.samples.of(phase)[rows[0]].tolist()) if len(rows) else None

    def _by_runs(
        self, component: Component, phase: int, measure: Measure, runs: Runs, effort: int
    ) -> Rule | None:
        key = runs, tuple(measure)

        def learn(state: State | None) -> bool:
            if not (state and (run := runs.working(state, [measure])[0])):
                return False
            known = self._learned[key]
            for free in (runs.free_steps(run, measure), ()):
                self._learned[key] = self._ways.with_run(known, run, free)
                if self._learned[key] != known:
                    return True
            return False

        samples = self._prover.sampled.samples.of(phase)
        for row in () if self._learned[key] else samples[:_FIRST_RUNS]:
            learn(tuple(row.tolist()))
        for _ in range(_MOST_RUNS):
            rule = self._rule([phase], measure, [self._learned[key]])
            if not (obligations := self._obligations(component, rule, measure)):
                break
            if state := self._sampled_against(obligations[0]):
                if not learn(state):
                    break
            elif not learn(self._imagined(phase, obligations[0].bad)):
                if not (failure := self._ranking.show(obligations[0], effort)):
                    return rule
                component.failure = (measure[0], failure) if measure else component.failure
                if not learn(self._state_in(phase, failure.model)):
                    break
        return None

    def _imagined(self, phase: int, bad: Value) -> State | None:
        """By one quick query, which takes the invariants on trust."""
        prover, cells = self._prover, self._prover.symbolic.cells
        facts = [fact.formula for fact in prover.offered if fact.phase == phase]
        facts += (*prover.proved_in(phase), *cells.structure, *cells.slot_counts)
        query = prover.symbolic.solver.query(bad, *facts, topic=phase)
        is_found = query.check(patience=0).status == "possible"
        return self._state_in(phase, query.model() if is_found else None)

    def _state_in(self, phase: int, model: Evaluator | None) -> State | None:
        """The engine can play on only from one whose zones add up."""
        cells = self._prover.symbolic.cells
        if model and all(map(model, (*cells.structure, *cells.slot_counts))):
            return cells.state_in(phase, model)
        return None
