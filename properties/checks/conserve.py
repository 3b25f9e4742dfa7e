"""`conserve:TYPE`: over all zones, each kind's count equals its supply."""

from properties.deciders.safety import Excuses, SafetyKind
from properties.proofs import goals
from properties.proofs.conservation import bookkeeping
from properties.proofs.obligations import Goal
from properties.proofs.prover import Prover
from rulespec import ir


class Conserve(SafetyKind):
    def goal(self, prover: Prover, check: ir.Check, excuses: Excuses, *, thorough: bool) -> Goal:
        symbolic, terms = prover.symbolic, prover.terms
        (supply,) = (each for each in symbolic.game.supplies if each.family.name == check.subject)
        totals = [symbolic.cells.total(supply, kind) for kind in supply.family.type.values]
        right = map(terms.equal, (symbolic.cells.unknowns[at] for at in totals), supply.copies)
        all_right = terms.all(*right)
        obligations = [*bookkeeping(symbolic, supply)]
        return Goal(obligations, goals.always(prover, lambda _: all_right, excuses))

    def to_refute(self, prover: Prover, goal: Goal, excuses: Excuses) -> Goal:
        """The bookkeeping is about no step of any play."""
        return Goal(facts=goal.facts)


KIND = Conserve()
