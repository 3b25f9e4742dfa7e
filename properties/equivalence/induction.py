"""Proving with Z3 that two readings take the same steps.

From any state that the first can reach, both must give the same player the same moves; and each
move must have the same odds, tell the same and leave the same state. Then every play is the same.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from engines.chance import first_outcome
from engines.play.loop import first_move, play_on, taking
from engines.readings.alignment import aligned, on_storage_of
from engines.readings.differences import Readings
from engines.readings.following import follow
from engines.steps import Step
from engines.symbolic.engine import Symbolic
from engines.symbolic.expressions import Evaluation
from engines.symbolic.smt.terms import TooMuchWork, Value, bounds
from engines.work import Budget
from properties.checker import Checker
from properties.equivalence.identity import Fingerprints, risky_invariants
from properties.equivalence.traces import Trace, Tracer
from properties.equivalence.walk import Equivalence
from properties.hunts import simulation
from properties.hunts.unrolling import plays_breaking
from properties.kernel.induction import Induction
from properties.kernel.obligations import Goal, Obligation
from properties.proofs.prover import EFFORTS
from rulespec import Spec, ir

# A proof that fails may point to a real play, but Z3 seldom finds one that is longer.
_DEEPEST = 30


def prove_by_induction(
    spec: Spec, readings: Readings, budget: Budget, *, unrolling: float = 1
) -> Equivalence:
    """Of the time that a failed proof leaves, the share `unrolling` goes to finding a play."""
    pair = aligned(*readings.games)
    if not pair or not (other := on_storage_of(*pair)):
        return Equivalence()
    checker = Checker(spec, pair[0], (), budget, seed=0)
    symbolic = checker.metered(Symbolic(pair[0], tells=True))
    if _bounds(symbolic) != _bounds(Symbolic(other, tells=True)):
        return Equivalence()
    with suppress(TooMuchWork, RecursionError):
        goals = [Goal([*_Steps(symbolic, other, order).obligations()]) for order in (False, True)]
        if len({tuple(each.bad for each in goal.obligations) for goal in goals}) == 1:
            goals.pop()
        with checker.spending(0.7):
            if not all(goal.obligations for goal in goals) or _proves(checker, symbolic, goals):
                return Equivalence(is_proved=True)
        with checker.spending(unrolling):
            plays = plays_breaking(symbolic, readings.engines[0], goals[0].obligations, _DEEPEST)
            for steps in filter(None, plays):
                if play := _counterexample(readings, steps):
                    return Equivalence(counterexample=play)
    return Equivalence()


def _proves(checker: Checker, symbolic: Symbolic, goals: Sequence[Goal]) -> bool:
    with checker.spending(0.2):
        simulation.sample(checker)
    prover = checker.prover_on(Induction(symbolic))
    return any(prover.prove(goal, effort) is None for effort in EFFORTS for goal in goals)


def _counterexample(readings: Readings, steps: list[Step]) -> list[Step] | None:
    """Z3 asks more than sameness needs, so the reference engine judges its play."""
    engine = readings.engines[0]
    # A difference in the legal moves shows only at the step after.
    steps += islice(play_on(engine, steps, taking(engine, first_move, first_outcome)), 1)
    return steps if follow(readings, steps).difference else None


def _bounds(symbolic: Symbolic) -> list[tuple[int, int]]:
    """Both readings are run on the first's unknowns, which must leave room for the second."""
    return [bounds(each) for each in symbolic.cells.unknowns.values()]


class _Steps:
    def __init__(self, symbolic: Symbolic, other: ir.Game, by_order: bool) -> None:
        self._symbolic, self._terms, self._by_order = symbolic, symbolic.terms, by_order
        self._games = symbolic.game, other
        self._alike = Fingerprints().alike

    def obligations(self) -> Iterator[Obligation]:
        over = self._symbolic.game.over
        for origin in [*self._symbolic.origins, over]:
            found = [*self._invariants(origin)]
            found += self._rankings() if origin == over else self._phase(origin)
            yield from (each for each in found if each.bad != 0)

    def _invariants(self, origin: int | None) -> Iterator[Obligation]:
        """One that faults ends the play, so any that only one reading has must never fault."""
        ours, theirs = map(risky_invariants, self._games)
        state = self._symbolic.state_at(origin)
        for own, others in ((ours, theirs), (theirs, ours)):
            for each in own:
                if not any(self._alike(each, other) for other in others):
                    yield Obligation(origin, self._symbolic.evaluate(each, state).faults)

    def _rankings(self) -> Iterator[Obligation]:
        game, other = self._games
        for keys in zip(game.standing, other.standing, strict=True):
            for seat in range(game.players):
                yield from self._functions(game.over, keys, [seat])

    def _functions(
        self, origin: int | None, functions: Sequence[ir.Function], arguments: Sequence[Value] = ()
    ) -> Iterator[Obligation]:
        if not self._alike(*functions):
            state = self._symbolic.state_at(origin)
            ours, theirs = (self._symbolic.evaluate(each, state, arguments) for each in functions)
            yield from self._same_value(origin, ours, theirs)

    def _same_value(self, origin: int | None, *readings: Evaluation) -> Iterator[Obligation]:
        ours, theirs = readings
        yield from (Obligation(origin, each.faults) for each in readings)
        yield Obligation(origin, self._terms.negate(self._terms.equal(ours.value, theirs.value)))

    def _phase(self, origin: int | None) -> Iterator[Obligation]:
        ours, theirs = (game.phases[origin or 0] for game in self._games)
        tracer = partial(Tracer, self._symbolic, origin, by_order=self._by_order)
        if ours.actor and theirs.actor:
            yield from self._functions(origin, (ours.actor, theirs.actor))
            for number, actions in enumerate(zip(ours.actions, theirs.actions, strict=True)):
                if not self._alike(*actions):
                    yield from self._action(tracer(), number, actions)
        elif not self._alike(ours.procedure, theirs.procedure):
            assert ours.procedure and theirs.procedure
            traces = map(tracer().trace, (ours.procedure, theirs.procedure))
            yield from self._matched(origin, 1, *traces)

    def _action(
        self, tracer: Tracer, number: int, actions: Sequence[ir.Action]
    ) -> Iterator[Obligation]:
        state = self._symbolic.state_at(tracer.origin)
        arguments = [
            self._terms.variable(one.name, min(one.low, other.low), max(one.high, other.high))
            for one, other in zip(*(each.procedure.parameters for each in actions), strict=True)
        ]
        legal = [self._symbolic.legality(each, state, arguments) for each in actions]
        if not self._alike(*(each.guard for each in actions)):
            yield from self._same_value(tracer.origin, *legal)
        effects = [(*a.lets, a.procedure) for a in actions]
        if legal[0].value != 0 and not self._alike(*effects):
            traces = (
                tracer.trace(each.procedure, each.guard, number, arguments) for each in actions
            )
            yield from self._matched(tracer.origin, legal[0].value, *traces)

    def _matched(
        self, origin: int | None, legal: Value, ours: Trace, theirs: Trace
    ) -> Iterator[Obligation]:
        """The first reading meets no fault, and whatever it does, the second does too."""
        terms, first, second = self._terms, ours.transition, theirs.transition
        for risk in first.risks:
            if risk.check == ir.FAULTS:
                yield Obligation(origin, risk.when, [legal, *first.premises[: risk.after]], first)
        premises = [legal, *first.premises]
        wanted = [each for each in second.premises if each not in first.premises]
        wanted += [*self._same_observables(ours, theirs), *self._same_exits(ours, theirs)]
        for fact in dict.fromkeys(wanted):
            yield Obligation(origin, terms.negate(fact), premises, first)

    def _same_observables(self, ours: Trace, theirs: Trace) -> Iterator[Value]:
        terms = self._terms
        common = [key for key in ours.observables if key in theirs.observables]
        yield int(common == [key for key in theirs.observables if key in ours.observables])
        for key in ours.observables | theirs.observables:
            one, other = ours.observables.get(key), theirs.observables.get(key)
            yield terms.equal(one.when if one else 0, other.when if other else 0)
            if one and other:
                same = terms.all(*map(terms.equal, one.values, other.values))
                yield terms.implies(one.when, same)

    def _same_exits(self, ours: Trace, theirs: Trace) -> Iterator[Value]:
        terms, unknowns = self._terms, self._symbolic.cells.unknowns
        for phase, (when, changes) in ours.transition.exits.items():
            their_when, their_changes = theirs.transition.exits.get(phase, (0, changes))
            yield terms.implies(when, their_when)
            for address in changes | their_changes:
                before = unknowns.get(address, 0)
                pair = changes.get(address, before), their_changes.get(address, before)
                yield terms.implies(when, terms.equal(*pair))
