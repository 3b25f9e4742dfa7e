"""The goals behind `conserve`, `invariant`, `ensure`, `faults` and `never_stuck`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from engines.symbolic.cells import Changes
from engines.symbolic.terms import Value
from properties.proofs.conservation import bookkeeping
from properties.proofs.obligations import Fact, Goal, Obligation
from properties.proofs.prover import Prover
from properties.proofs.stuck import stuck
from rulespec import ir
from rulespec.ir.probes import move_probes, state_probes

FAMILIES = ("invariant", "conserve", "ensure", "faults", "never_stuck")


def goal(prover: Prover, check: str, excuses: Sequence[ir.Function], *, thorough: bool) -> Goal:
    """No violation of `check` after the declared state, except where one of `excuses` holds."""
    symbolic, terms, game = prover.symbolic, prover.terms, prover.symbolic.game
    family, _, name = check.partition(":")

    def excused(state: Changes) -> Value:
        return terms.any(*(symbolic.holds(each, state) for each in excuses))

    def everywhere(formula: Callable[[Changes], Value]) -> list[Fact]:
        states = {phase: symbolic.state_at(phase) for phase in range(game.over + 1)}
        either = {phase: terms.any(formula(s), excused(s)) for phase, s in states.items()}
        return [fact for phase, each in either.items() for fact in prover.facts(phase, each)]

    if family == "invariant":
        (invariant,) = (each for each in game.invariants if each.name == name)
        return Goal(facts=everywhere(lambda state: symbolic.holds(invariant, state)))
    if family == "conserve":
        (supply,) = (each for each in game.supplies if each.family.name == name)
        totals = [symbolic.cells.total(supply, kind) for kind in supply.family.type.values]
        right = map(terms.equal, (symbolic.cells.unknowns[at] for at in totals), supply.copies)
        all_right = terms.all(*right)
        return Goal([*bookkeeping(symbolic, supply)], everywhere(lambda state: all_right))
    phases = range(game.over + 1) if check == "faults" else ()
    probes = state_probes(game)
    asked = {phase: _faultless(prover, phase, probes) for phase in phases}
    judged = {phase: _judged_without_fault(prover, phase) for phase in phases}
    if excuses:
        # An excuse is read in the state before the step, so these cannot be facts about a state.
        judged, asked = {phase: judged[phase] + asked[phase] for phase in phases}, {}
    found = []
    for origin in symbolic.origins:
        unexcused = terms.negate(excused(symbolic.state_at(origin)))
        for each in _breaches(prover, check, origin, judged, thorough):
            if (bad := terms.all(each.bad, unexcused)) != 0:
                found.append(replace(each, bad=bad))
    return Goal(found, [fact for facts in asked.values() for fact in facts])


def _breaches(
    prover: Prover, check: str, origin: int | None, judged: dict[int, list[Fact]], thorough: bool
) -> Iterator[Obligation]:
    symbolic, terms = prover.symbolic, prover.terms
    if check == "never_stuck":
        yield from (Obligation(origin, bad) for bad in stuck(symbolic, origin, thorough=thorough))
        return
    actor = symbolic.game.phases[origin or 0].actor
    if check == "faults" and actor:
        yield Obligation(origin, symbolic.evaluate(actor, symbolic.state_at(origin)).faults)
    for transition in symbolic.transitions(origin):
        for risk in transition.risks:
            if risk.check == check:
                premises = transition.premises[: risk.after]
                yield Obligation(origin, risk.when, premises, transition, risk.span)
        if check == "faults" and transition.action is not None:
            for test in move_probes(symbolic.game, transition.phase, transition.action):
                met = symbolic.evaluate(test, symbolic.state_at(origin), transition.arguments)
                bad = terms.all(transition.legal, met.faults)
                yield Obligation(origin, bad, transition.premises, transition, test.span)
        for phase, (when, _) in transition.exits.items():
            for fact in judged.get(phase, ()):
                bad = terms.all(when, terms.negate(prover.after(transition, phase)(fact.formula)))
                yield Obligation(origin, bad, transition.premises, transition)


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
