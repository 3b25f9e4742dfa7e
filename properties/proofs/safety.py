"""The goals behind `conserve`, `invariant`, `ensure`, `faults` and `never_stuck`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from engines.symbolic.cells import Changes
from engines.symbolic.smt.terms import Value
from properties.proofs.conservation import bookkeeping
from properties.proofs.obligations import Fact, Goal, Obligation
from properties.proofs.prover import Prover
from properties.proofs.stuck import stuck
from rulespec import ir
from rulespec.ir.probes import claim_probes, move_probes, question_probes

FAMILIES = ("invariant", "conserve", "ensure", "faults", "never_stuck")


def goal(
    prover: Prover, check: ir.Check, excuses: Sequence[ir.Function], *, thorough: bool
) -> Goal:
    """No violation of `check` after the declared state, except where one of `excuses` holds."""
    symbolic, terms, game = prover.symbolic, prover.terms, prover.symbolic.game

    def excused(state: Changes) -> Value:
        return terms.any(*(symbolic.holds(each, state) for each in excuses))

    def everywhere(formula: Callable[[Changes], Value]) -> list[Fact]:
        states = {phase: symbolic.state_at(phase) for phase in range(game.over + 1)}
        either = {phase: terms.any(formula(s), excused(s)) for phase, s in states.items()}
        return [fact for phase, each in either.items() for fact in prover.facts(phase, each)]

    if check.kind == "invariant":
        (invariant,) = (each for each in game.invariants if each.name == check.subject)
        return Goal(facts=everywhere(lambda state: symbolic.holds(invariant, state)))
    if check.kind == "conserve":
        (supply,) = (each for each in game.supplies if each.family.name == check.subject)
        totals = [symbolic.cells.total(supply, kind) for kind in supply.family.type.values]
        right = map(terms.equal, (symbolic.cells.unknowns[at] for at in totals), supply.copies)
        all_right = terms.all(*right)
        return Goal([*bookkeeping(symbolic, supply)], everywhere(lambda state: all_right))
    if check == ir.FAULTS:
        found = _faultless_in_every_state(prover, question_probes(game), excuses)
        judged = {phase: _judged_without_fault(prover, phase) for phase in range(game.over + 1)}
        found.obligations += _unexcused(prover, _after_each_step(prover, judged), excuses)
    else:
        found = Goal()
    breaches = (
        b for origin in symbolic.origins for b in _breaches(prover, check, origin, thorough)
    )
    found.obligations[:0] = _unexcused(prover, breaches, excuses)
    return found


def strategies_goal(prover: Prover, excuses: Sequence[ir.Function]) -> Goal:
    """No line of a strategy faults, which `goal` leaves out."""
    symbolic, game = prover.symbolic, prover.symbolic.game

    def in_tests() -> Iterator[Obligation]:
        for origin, step in symbolic.all_transitions():
            for test in () if step.action is None else move_probes(game, step.phase, step.action):
                met = symbolic.evaluate(test, symbolic.state_at(origin), step.arguments)
                bad = prover.terms.all(step.legal, met.faults)
                yield Obligation(origin, bad, step.premises, step, test.span)

    found = _faultless_in_every_state(prover, claim_probes(game), excuses)
    found.obligations += _unexcused(prover, in_tests(), excuses)
    return found


def _unexcused(
    prover: Prover, breaches: Iterable[Obligation], excuses: Sequence[ir.Function]
) -> list[Obligation]:
    symbolic, terms = prover.symbolic, prover.terms

    @cache
    def unexcused(origin: int | None) -> Value:
        state = symbolic.state_at(origin)
        return terms.negate(terms.any(*(symbolic.holds(each, state) for each in excuses)))

    found = (replace(each, bad=terms.all(each.bad, unexcused(each.origin))) for each in breaches)
    return [each for each in found if each.bad != 0]


def _breaches(
    prover: Prover, check: ir.Check, origin: int | None, thorough: bool
) -> Iterator[Obligation]:
    symbolic = prover.symbolic
    if check == ir.NEVER_STUCK:
        yield from (Obligation(origin, bad) for bad in stuck(symbolic, origin, thorough=thorough))
        return
    actor = symbolic.game.phases[origin or 0].actor
    if check == ir.FAULTS and actor:
        yield Obligation(origin, symbolic.evaluate(actor, symbolic.state_at(origin)).faults)
    for transition in symbolic.transitions(origin):
        for risk in transition.risks:
            if risk.check == check:
                premises = transition.premises[: risk.after]
                yield Obligation(origin, risk.when, premises, transition, risk.span)


def _after_each_step(prover: Prover, facts: dict[int, list[Fact]]) -> Iterator[Obligation]:
    terms = prover.terms
    for origin, transition in prover.symbolic.all_transitions():
        for phase, (when, _) in transition.exits.items():
            for fact in facts[phase]:
                bad = terms.all(when, terms.negate(prover.after(transition, phase)(fact.formula)))
                yield Obligation(origin, bad, transition.premises, transition)


def _faultless_in_every_state(
    prover: Prover, probes: Sequence[ir.Function], excuses: Sequence[ir.Function]
) -> Goal:
    phases = range(prover.symbolic.game.over + 1)
    facts = {phase: _faultless(prover, phase, probes) for phase in phases}
    if excuses:
        # An excuse is read in the state before the step, so these cannot be facts about a state.
        return Goal(_unexcused(prover, _after_each_step(prover, facts), excuses))
    return Goal(facts=[fact for each in facts.values() for fact in each])


def _judged_without_fault(prover: Prover, phase: int) -> list[Fact]:
    """The invariants are evaluated after every step, and the ranking after the last."""
    game = prover.symbolic.game
    found = _faultless(prover, phase, game.invariants)
    for seat in range(game.players) if phase == game.over else ():
        found += _faultless(prover, phase, game.ranking, seat)
    return found


def _faultless(
    prover: Prover, phase: int, functions: Sequence[ir.Function], *arguments: int
) -> list[Fact]:
    symbolic = prover.symbolic
    faults = (symbolic.evaluate(f, symbolic.state_at(phase), arguments).faults for f in functions)
    return [fact for each in faults for fact in prover.facts(phase, prover.terms.negate(each))]
