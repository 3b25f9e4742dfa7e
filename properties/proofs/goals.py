"""The parts from which a kind of check builds its goal."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from engines.symbolic.cells import Changes
from engines.symbolic.engine import Symbolic
from engines.symbolic.smt.terms import Value
from properties.proofs.obligations import Fact, Goal, Obligation
from properties.proofs.prover import Prover
from rulespec import ir


def is_excused(symbolic: Symbolic, origin: int | None, excuses: Sequence[ir.Function]) -> Value:
    return symbolic.terms.any(*(symbolic.holds(e, symbolic.state_at(origin)) for e in excuses))


def always(
    prover: Prover, formula: Callable[[Changes], Value], excuses: Sequence[ir.Function]
) -> list[Fact]:
    """In every state that a step leads to, it holds or one of `excuses` does."""
    symbolic, terms = prover.symbolic, prover.terms
    either = [
        terms.any(formula(symbolic.state_at(phase)), is_excused(symbolic, phase, excuses))
        for phase in range(symbolic.game.over + 1)
    ]
    return [fact for phase, each in enumerate(either) for fact in prover.facts(phase, each)]


def risks(prover: Prover, check: ir.Check, origin: int | None) -> Iterator[Obligation]:
    """Where the symbolic engine says that a step from `origin` may violate the check."""
    for transition in prover.symbolic.transitions(origin):
        for risk in transition.risks:
            if risk.check == check:
                premises = transition.premises[: risk.after]
                yield Obligation(origin, risk.when, premises, transition, risk.span)


def unexcused(
    prover: Prover, breaches: Iterable[Obligation], excuses: Sequence[ir.Function]
) -> list[Obligation]:
    """They are let off where one of `excuses` holds before the step."""
    terms = prover.terms
    binds = cache(lambda origin: terms.negate(is_excused(prover.symbolic, origin, excuses)))
    found = (replace(each, bad=terms.all(each.bad, binds(each.origin))) for each in breaches)
    return [each for each in found if each.bad != 0]


def targets(prover: Prover, goal: Goal) -> list[Obligation]:
    """A play that breaks one of these breaks the goal."""
    lost = [Obligation(phase, prover.terms.negate(formula)) for phase, formula in goal.facts]
    return lost + goal.obligations
