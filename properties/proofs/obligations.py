"""Where a proof stopped, and what a play would have to reach there."""

from typing import NamedTuple

from engines.symbolic.smt.terms import Terms, Value
from engines.symbolic.smt.traversal import Evaluator
from properties.kernel.obligations import Goal, Obligation
from properties.proofs.samples import SampleEvaluator


class Failure(NamedTuple):
    """The obligation at which a proof stopped, and a state that breaks it, unless Z3 gave up.

    `unproved` are guesses that would have helped, which neither a sample nor a proof decides.
    `sampled` holds the states that play was seen to reach.
    """

    obligation: Obligation
    model: Evaluator | None
    unproved: tuple[Value, ...] = ()
    sampled: SampleEvaluator | None = None


def targets(terms: Terms, goal: Goal) -> list[Obligation]:
    """A play that breaks one of these breaks the goal."""
    lost = [Obligation(phase, terms.negate(formula)) for phase, formula in goal.facts]
    return lost + goal.obligations
