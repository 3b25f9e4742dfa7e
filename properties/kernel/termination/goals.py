"""The proofs of `possible:NAME`: by a walk, or by ways out that lead to its goal.

Unlike an end, a goal may be lost by a step to a state of which the claim does not speak. So a way
must not stop there, and each phase needs a way, whether or not it lies on a loop.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from engines.symbolic.smt.terms import Value
from engines.symbolic.smt.traversal import Substitution
from properties.graphs import cycles
from properties.graphs.states import StateGraph
from properties.graphs.walkers.base import Mask
from properties.kernel.induction import Induction
from properties.kernel.obligations import Goal, Obligation
from properties.kernel.proofs import Lemma, Proof, excuses
from properties.kernel.termination.endings import may_halt
from properties.kernel.termination.escapes import Escapes
from properties.kernel.termination.links import Link
from properties.kernel.termination.rankings import Choice, Ranking, Rankings, Rule
from rulespec import ir


def claims_of(game: ir.Game, check: ir.Check) -> list[ir.Possibility]:
    return [each for each in game.possibilities if ir.Check("possible", each.name) == check]


def lost(graph: StateGraph, claim: ir.Possibility) -> Mask:
    """The states from which no play reaches the goal, or a state that is yet to be walked."""
    hopeful = graph.holds(claim.goal)
    hopeful[graph.expanded :] = True
    return ~cycles.leading_to(graph, hopeful)


def excused(graph: StateGraph, check: ir.Check) -> Mask:
    found = np.zeros(len(graph.states), bool)
    for situation in excuses(graph.engine.game, check):
        found |= graph.holds(situation)
    return found


def walked(graph: StateGraph, check: ir.Check) -> Proof | None:
    game, states = graph.engine.game, len(graph.states)
    claims = claims_of(game, check)
    if not (claims and graph.is_complete and graph.is_from_start and graph.expanded == states):
        return None
    broken = np.zeros(states, bool)
    for claim in claims if states else ():
        broken |= lost(graph, claim) & graph.may_hold(claim.binds)
    if broken.any() and not excused(graph, check)[broken].all():
        return None
    detail = f"in all {states:,} reachable states"
    return Proof(game, check, "exhaustive", detail, is_partial=bool(broken.any()))


class Approaches(Rankings):
    """Each rule settles some phases: from there, a way reaches the goal, or else a state where the
    claim binds that is in a settled phase or has a lower measure.
    """

    def __init__(self, induction: Induction, claim: ir.Possibility) -> None:
        super().__init__(induction)
        symbolic, terms = induction.symbolic, induction.terms
        self.claim = claim
        self._wanting: list[Value] = []
        missed: list[Value] = []
        for phase in range(symbolic.game.over + 1):
            state = symbolic.state_at(phase)
            is_unmet = terms.negate(symbolic.holds(claim.goal, state))
            binds = symbolic.may_hold(claim.binds, state) if phase < symbolic.game.over else 0
            self._wanting.append(induction.plain(terms.all(is_unmet, binds)))
            missed.append(induction.plain(terms.all(is_unmet, terms.negate(binds))))
        self.phases = {phase for phase, test in enumerate(self._wanting) if test != 0}
        self.links, self._setbacks = self._into(self._wanting), self._into(missed)
        self._ways_fail = cache(self._failures)

    def _into(self, tests: Sequence[Value]) -> list[Link]:
        """Every step, from any state, into one that meets the test of its phase."""
        induction = self.induction
        links = (
            Link(step, target, self._terms.all(when, induction.after(step, target)(tests[target])))
            for phase in range(induction.symbolic.game.over)
            for step in induction.symbolic.transitions(phase)
            for target, (when, _) in step.exits.items()
        )
        return [link for link in links if link.when != 0]

    def goal(self, ranking: Ranking) -> Goal | None:
        """None if a phase would be left."""
        links, left, goal = self.links, {*self.phases}, Goal()
        for rule in ranking.rules:
            obligations, links = self.apply(links, rule, "moves")
            goal.obligations += obligations
            left -= {self._numbers[name] for name in rule.phases}
        # An obligation of a phase is about the states that a step leads to, and no others.
        symbolic = self.induction.symbolic
        at_start = Substitution(self._terms, symbolic.cells.renaming(symbolic.state_at(None)))
        first = [each for each in goal.obligations if each.origin == 0]
        goal.obligations += (Obligation(None, at_start(each.bad)) for each in first)
        return None if left else goal

    def apply(
        self, part: Sequence[Link], rule: Rule, choice: Choice
    ) -> tuple[list[Obligation], list[Link]]:
        settled = {self._numbers[name] for name in rule.phases}
        return [*self._ways_fail(tuple(part), rule)], [e for e in part if e.target not in settled]

    def _failures(self, part: tuple[Link, ...], rule: Rule) -> list[Obligation]:
        measure = self._values(rule)
        escapes = Escapes(self.induction, part, measure, may_choose=True, setbacks=self._setbacks)
        return [
            Obligation(phase, self._terms.all(self._wanting[phase], escapes.all_fail(phase, ways)))
            for phase, ways in zip(measure, rule.ways, strict=True)
        ]


def approached(
    check: ir.Check, arguments: Sequence[tuple[Approaches, Ranking]], halts: Sequence[Proof]
) -> Proof | None:
    """With one argument for each pass of its `for`. `halts` prove `never_stuck` and `faults`."""
    if not arguments:
        return None
    game = arguments[0][0].induction.symbolic.game
    if [each.claim for each, _ in arguments] != claims_of(game, check) or may_halt(game, halts):
        return None
    lemmas: list[Lemma] = [lemma for each in halts for lemma in each.lemmas]
    for approaches, ranking in arguments:
        is_ours = approaches.induction.symbolic.game is game
        if not is_ours or (shown := approaches.lemmas(ranking)) is None:
            return None
        lemmas += shown
    whole = Ranking(check, "moves", [rule for _, each in arguments for rule in each.rules])
    detail = f"since some moves and outcomes gain ground, by {whole.words}"
    return Proof(game, check, "z3", detail, lemmas)
