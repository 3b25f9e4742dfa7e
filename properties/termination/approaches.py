"""Finding ways to the goal of a `possible`, by the search that finds ways to an end."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from engines.causes import NoCandidates
from engines.reference import Reference
from engines.steps import Chance, Fault, Move, State, Step
from properties.checker import Checker
from properties.kernel.termination import goals
from properties.kernel.termination.rankings import Ranking, Rule
from properties.proofs.prover import RECALLED
from properties.termination.components import Component, StepEvaluator
from properties.termination.escapes.search import EscapeSearch
from properties.termination.proving import Proving, frozen, halts
from properties.termination.ranking import RankingSearch
from rulespec import ir


class _Seeking(Reference):
    """The game as the search should see it: the goal is its end, and any other end a fault."""

    def __init__(self, game: ir.Game, claim: ir.Possibility) -> None:
        super().__init__(game, audit=False)
        self.claim = claim

    def step(self, state: State, move: Move | None, chance: Chance) -> Step:
        step, goal = super().step(state, move, chance), self.claim.goal
        if self.holds(goal, state) or self.holds(goal, step.after):
            step.after = (self.game.over, *step.after[1:])
        elif self.is_over(step.after):
            step.fault = Fault(goal.span, NoCandidates())
        return step


@dataclass(kw_only=True)
class _Unsettled(Component):
    """A phase may be `left` though no step leads to it."""

    left: set[int]
    engine: _Seeking

    @property
    def phases(self) -> set[int]:
        return self.left

    def counts(self, state: State) -> bool:
        return self.engine.is_over(state) or self.engine.may_hold(self.engine.claim.binds, state)


class Approaching:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._kernel = cache(lambda claim: goals.Approaches(checker.prover.induction, claim))
        self._engine = cache(lambda claim: _Seeking(checker.game, claim))
        self._search = cache(self._new_search)

    @cached_property
    def _evaluator(self) -> StepEvaluator:
        return self._checker.once(Proving).evaluator

    def _new_search(self, claim: ir.Possibility) -> EscapeSearch:
        ranking = RankingSearch(self._evaluator, self._kernel(claim))
        return EscapeSearch(ranking, self._engine(claim), "moves")

    def _rules(self, claim: ir.Possibility, effort: int) -> list[Rule] | None:
        kernel, pairs, rules = self._kernel(claim), self._evaluator.samples.pairs, []
        links, left = kernel.links, {*kernel.phases}
        while left:
            arcs = sorted({link.arc for link in links} & pairs.keys())
            seen = {arc: np.arange(len(pairs[arc][0])) for arc in arcs}
            unsettled = _Unsettled(links, seen, left=left, engine=self._engine(claim))
            if not (rule := self._search(claim).rule(unsettled, effort)):
                return None
            rules.append(rule)
            links = kernel.apply(links, rule, "moves")[1]
            left = left - {self._checker.game.phase_names.numbers[name] for name in rule.phases}
        return rules

    def prove(self, check: ir.Check, effort: int) -> None:
        checker, found = self._checker, []
        checker.trying(check, "ranking", "a search for a measure")
        for claim in goals.claims_of(checker.game, check):
            if (rules := self._rules(claim, effort)) is None:
                break
            found.append(rules)
        else:
            self._hand_over(check, found, effort)
        checker.tried([check], "ranking", "a search for a measure, which found none")

    def recall(self, check: ir.Check) -> None:
        """It raises if what was kept is malformed."""
        kept = self._checker.certificates.recall(check, self._checker.prover)
        self._hand_over(check, [[Rule(*frozen(e)) for e in rules] for rules in kept], RECALLED)

    def _hand_over(self, check: ir.Check, found: list[list[Rule]], effort: int) -> None:
        checker = self._checker
        arguments = [
            (self._kernel(claim), Ranking(check, "moves", rules))
            for claim, rules in zip(goals.claims_of(checker.game, check), found, strict=True)
        ]
        wanted = (kernel.goal(ranking) for kernel, ranking in arguments)
        is_shown = all(each and not checker.prover.prove(each, effort) for each in wanted)
        if is_shown and checker.accept(goals.approached(check, arguments, halts(checker))):
            checker.certificates.keep(check, checker.prover, found)
