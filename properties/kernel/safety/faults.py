"""`faults`: no play meets a fault, and nor does a question about one."""

from collections.abc import Iterator, Sequence

from properties.kernel.induction import Induction
from properties.kernel.obligations import Fact, Goal, Obligation, risks, unexcused
from rulespec import ir
from rulespec.ir.analysis import traits, walk
from rulespec.ir.probes import claim_probes, move_probes, question_probes

Excuses = Sequence[ir.Function]


def goal(induction: Induction, excuses: Excuses) -> Goal:
    """It leaves out the lines of the strategies."""
    game = induction.symbolic.declared
    found = _faultless_in_every_state(induction, question_probes(game), excuses)
    judged = {phase: _judged_without_fault(induction, phase) for phase in range(game.over + 1)}
    found.obligations += unexcused(induction.symbolic, _after_each_step(induction, judged), excuses)
    found.obligations[:0] = unexcused(induction.symbolic, _in_steps(induction), excuses)
    return found


def _in_steps(induction: Induction) -> Iterator[Obligation]:
    symbolic = induction.symbolic
    for origin in symbolic.origins:
        phase = symbolic.game.phases[origin or 0]
        if actor := phase.actor:
            yield Obligation(origin, symbolic.evaluate(actor, symbolic.state_at(origin)).faults)
        code = [part for each in phase.actions for part in (*each.guard, each.procedure)]
        if any(traits(part).faults for part in walk(filter(None, (actor, phase.procedure, *code)))):
            yield from risks(symbolic, ir.FAULTS, origin)


def strategies_goal(induction: Induction, excuses: Excuses) -> Goal:
    """No line of a strategy faults."""
    symbolic, game = induction.symbolic, induction.symbolic.declared

    def in_tests() -> Iterator[Obligation]:
        for origin, step in symbolic.all_transitions():
            for test in () if step.action is None else move_probes(game, step.phase, step.action):
                met = symbolic.evaluate(test, symbolic.state_at(origin), step.arguments)
                bad = induction.terms.all(step.legal, met.faults)
                yield Obligation(origin, bad, step.premises, step, test.span)

    found = _faultless_in_every_state(induction, claim_probes(game), excuses)
    found.obligations += unexcused(induction.symbolic, in_tests(), excuses)
    return found


def _after_each_step(induction: Induction, facts: dict[int, list[Fact]]) -> Iterator[Obligation]:
    terms = induction.terms
    for origin, transition in induction.symbolic.all_transitions() if any(facts.values()) else ():
        for phase, (when, _) in transition.exits.items():
            for fact in facts.get(phase, ()):
                later = induction.after(transition, phase)(fact.formula)
                bad = terms.all(when, terms.negate(later))
                yield Obligation(origin, bad, transition.premises, transition)


def _faultless_in_every_state(
    induction: Induction, probes: Sequence[ir.Function], excuses: Excuses
) -> Goal:
    phases = range(induction.symbolic.declared.over + 1)
    facts = {phase: _faultless(induction, phase, probes) for phase in phases}
    if excuses:
        # An excuse is read in the state before the step, so these cannot be facts about a state.
        return Goal(unexcused(induction.symbolic, _after_each_step(induction, facts), excuses))
    return Goal(facts=[fact for each in facts.values() for fact in each])


def _judged_without_fault(induction: Induction, phase: int) -> list[Fact]:
    """The invariants are evaluated after every step, and the ranking after the last."""
    game = induction.symbolic.declared
    found = _faultless(induction, phase, game.invariants)
    for seat in range(game.players) if phase == game.over else ():
        found += _faultless(induction, phase, game.standing, seat)
    return found


def _faultless(
    induction: Induction, phase: int, functions: Sequence[ir.Function], *arguments: int
) -> list[Fact]:
    symbolic = induction.symbolic
    faults = (symbolic.evaluate(f, symbolic.state_at(phase), arguments).faults for f in functions)
    return [fact for each in faults for fact in induction.facts(phase, symbolic.terms.negate(each))]
