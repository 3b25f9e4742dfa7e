"""`faults`: no play meets a fault, and nor does a question about one."""

from collections.abc import Iterator, Sequence

from properties.checker import Checker
from properties.deciders.safety import Excuses, SafetyKind, refute
from properties.proofs import goals
from properties.proofs.obligations import Fact, Goal, Obligation
from properties.proofs.prover import Prover
from rulespec import ir
from rulespec.ir.probes import claim_probes, may_fault_in_strategies, move_probes, question_probes

_SECONDS_FOR_STRATEGIES = 3
STRATEGIES_LEFT_OUT = (
    "The proof of `faults` leaves out the lines of the strategies, which were too hard for it."
    " No play was found in which one of them faults."
)


class Faults(SafetyKind):
    def goal(self, prover: Prover, check: ir.Check, excuses: Excuses, *, thorough: bool) -> Goal:
        """It leaves out the lines of the strategies."""
        game = prover.symbolic.game
        found = _faultless_in_every_state(prover, question_probes(game), excuses)
        judged = {phase: _judged_without_fault(prover, phase) for phase in range(game.over + 1)}
        found.obligations += goals.unexcused(prover, _after_each_step(prover, judged), excuses)
        found.obligations[:0] = goals.unexcused(prover, _in_steps(prover), excuses)
        return found

    def may_conclude(self, checker: Checker, effort: int, excuses: Excuses) -> bool:
        """A rule of thumb often rests on far subtler facts than the rules do.

        It is no part of the game, so one that is too hard is only searched, and a caveat says so.
        """
        status = checker.statuses[ir.FAULTS]
        wanted, earlier = None, status.excused
        if not may_fault_in_strategies(checker.game):
            return True
        with checker.spending(0.3, at_most=_SECONDS_FOR_STRATEGIES):
            wanted = _strategies_goal(checker.prover, excuses)
            if not checker.prover.prove(wanted, effort):
                return True
        if not (effort or checker.samples.is_thinned):
            # A walk through every state comes next, and may leave out nothing.
            return False
        with checker.spending(0.3, at_most=_SECONDS_FOR_STRATEGIES):
            if wanted:
                refute(checker, ir.FAULTS, wanted)
        if status.violation or status.excused is not earlier:
            return False
        status.caveat = STRATEGIES_LEFT_OUT
        return True

    def to_refute(self, prover: Prover, goal: Goal, excuses: Excuses) -> Goal:
        more = _strategies_goal(prover, excuses)
        return Goal(goal.obligations + more.obligations, goal.facts + more.facts)


def _in_steps(prover: Prover) -> Iterator[Obligation]:
    symbolic = prover.symbolic
    for origin in symbolic.origins:
        if actor := symbolic.game.phases[origin or 0].actor:
            yield Obligation(origin, symbolic.evaluate(actor, symbolic.state_at(origin)).faults)
        yield from goals.risks(prover, ir.FAULTS, origin)


def _strategies_goal(prover: Prover, excuses: Excuses) -> Goal:
    """No line of a strategy faults."""
    symbolic, game = prover.symbolic, prover.symbolic.game

    def in_tests() -> Iterator[Obligation]:
        for origin, step in symbolic.all_transitions():
            for test in () if step.action is None else move_probes(game, step.phase, step.action):
                met = symbolic.evaluate(test, symbolic.state_at(origin), step.arguments)
                bad = prover.terms.all(step.legal, met.faults)
                yield Obligation(origin, bad, step.premises, step, test.span)

    found = _faultless_in_every_state(prover, claim_probes(game), excuses)
    found.obligations += goals.unexcused(prover, in_tests(), excuses)
    return found


def _after_each_step(prover: Prover, facts: dict[int, list[Fact]]) -> Iterator[Obligation]:
    terms = prover.terms
    for origin, transition in prover.symbolic.all_transitions():
        for phase, (when, _) in transition.exits.items():
            for fact in facts[phase]:
                bad = terms.all(when, terms.negate(prover.after(transition, phase)(fact.formula)))
                yield Obligation(origin, bad, transition.premises, transition)


def _faultless_in_every_state(
    prover: Prover, probes: Sequence[ir.Function], excuses: Excuses
) -> Goal:
    phases = range(prover.symbolic.game.over + 1)
    facts = {phase: _faultless(prover, phase, probes) for phase in phases}
    if excuses:
        # An excuse is read in the state before the step, so these cannot be facts about a state.
        return Goal(goals.unexcused(prover, _after_each_step(prover, facts), excuses))
    return Goal(facts=[fact for each in facts.values() for fact in each])


def _judged_without_fault(prover: Prover, phase: int) -> list[Fact]:
    """The invariants are evaluated after every step, and the ranking after the last."""
    game = prover.symbolic.game
    found = _faultless(prover, phase, game.invariants)
    for seat in range(game.players) if phase == game.over else ():
        found += _faultless(prover, phase, game.standing, seat)
    return found


def _faultless(
    prover: Prover, phase: int, functions: Sequence[ir.Function], *arguments: int
) -> list[Fact]:
    symbolic = prover.symbolic
    faults = (symbolic.evaluate(f, symbolic.state_at(phase), arguments).faults for f in functions)
    return [fact for each in faults for fact in prover.facts(phase, prover.terms.negate(each))]


KIND = Faults()
