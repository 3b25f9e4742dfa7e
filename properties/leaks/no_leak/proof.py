"""Proving `no_leak`: for each watcher, each step keeps two like plays alike, or is excused."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from engines.symbolic.smt.terms import Value, support
from engines.symbolic.smt.traversal import Evaluator
from engines.symbolic.transitions import Transition
from properties.leaks.guided_plays import Aim
from properties.leaks.lockstep import Lockstep, is_impossible, touching
from properties.leaks.no_leak.memory import DETAILS, Memory
from properties.leaks.no_leak.self_composition import Copies
from properties.leaks.symbolic_views import Outlook, reachable_moves
from properties.proofs.obligations import Fact, Goal, Obligation
from properties.proofs.obstacles import location, state_entry
from properties.proofs.prover import Prover
from properties.verdicts import Obstacle
from rulespec import ir

_MOST_VALUES_SHOWN = 10
_MOST_RANGES = 30


@dataclass(eq=False)
class _Duty:
    """One step for one watcher; or with no `transition`, the choice of a move in a phase.

    `doubt` is what `Lockstep` left, and `broken` the obligation that `model` breaks.
    """

    seat: int
    origin: int | None
    transition: Transition | None
    is_examined: bool = False
    doubt: Value = 1
    broken: Obligation | None = None
    model: Evaluator | None = None


class Proof:
    """Steps from a state in which one of `excuses` holds are let off.

    Its methods may raise `TooMuchWork`, after which they can be called again.
    """

    def __init__(
        self, prover: Prover, outlooks: Sequence[Outlook], excuses: Sequence[ir.Function] = ()
    ) -> None:
        self._prover, self._outlooks, self._excuses = prover, outlooks, excuses
        self._symbolic, self._terms = prover.symbolic, prover.terms
        self._copies = cache(lambda seat: Copies(outlooks[seat]))

    @cached_property
    def _duties(self) -> list[_Duty]:
        """Those that are not yet shown."""
        moves = reachable_moves(self._symbolic)
        phases = dict.fromkeys(origin for origin, _ in moves if origin is not None)
        steps = [*moves, *((phase, None) for phase in phases)]
        return [_Duty(outlook.seat, *each) for outlook in self._outlooks for each in steps]

    def _unexcused(self, duty: _Duty) -> Value:
        """A menu is seen after some step, whose starting state is not at hand to be excused."""
        state = self._symbolic.state_at(duty.origin)
        excused = (self._symbolic.holds(each, state) for each in self._excuses if duty.transition)
        return self._terms.negate(self._terms.any(*excused))

    def in_lockstep(self) -> bool:
        """Whether that is enough for every step."""
        locksteps = [Lockstep(outlook) for outlook in self._outlooks]
        for duty in [each for each in self._duties if not each.is_examined]:
            self._terms.check_limits()
            lockstep, transition = locksteps[duty.seat], duty.transition
            if transition:
                doubts, premises = lockstep.doubts_in_step(transition), transition.premises
            else:
                doubts, premises = lockstep.doubts_in_menu(duty.origin or 0), []
            doubt = self._terms.all(self._terms.any(*doubts), self._unexcused(duty))
            if is_impossible(self._symbolic, doubt, premises):
                self._duties.remove(duty)
            duty.is_examined, duty.doubt = True, doubt
        return not self._duties

    def in_two_copies(self, effort: int) -> bool:
        """Whether every step is now shown. It gives up at the first watcher that it fails for."""
        if self.in_lockstep():
            return True
        if effort:
            self._prove_helpers(effort - 1)
        seats = dict.fromkeys(duty.seat for duty in self._duties)
        return all(self._for_watcher(seat, effort) for seat in seats)

    def _for_watcher(self, seat: int, effort: int) -> bool:
        def left() -> list[_Duty]:
            return [duty for duty in self._duties if duty.seat == seat]

        copies, cells = self._copies(seat), self._symbolic.cells

        @cache
        def background(origin: int | None) -> list[Value]:
            if origin is None:
                return []
            facts = [*cells.structure, *cells.slot_counts, *self._prover.proved_in(origin)]
            return copies.in_both(facts) + [0] * (0 in facts)

        for duty in left():
            self._attempt(duty, background(duty.origin), [], effort)
        for detail in DETAILS[: 2 + effort]:
            if remaining := left():
                doubt = support(*(each.broken.bad for each in remaining if each.broken))
                moves = reachable_moves(self._symbolic)
                memory = Memory(copies, self._prover, moves, background, doubt, detail)
                for duty in remaining:
                    self._attempt(duty, background(duty.origin), memory.at(duty.origin), effort)
        return not left()

    def _attempt(
        self, duty: _Duty, background: list[Value], memories: list[Value], effort: int
    ) -> None:
        copies, transition = self._copies(duty.seat), duty.transition
        if transition:
            premises, bad, *_ = copies.step(transition)
        else:
            premises, bad = [], copies.menus_differ(duty.origin or 0)
        given = [*premises, *memories, *copies.in_both([self._unexcused(duty)])]
        query = self._symbolic.solver.query(bad, *given, topic="copies")
        query.add(touching(background, bad, *(given if effort else touching(premises, bad))))
        status = "impossible" if 0 in background else query.check(patience=1 + effort).status
        if status == "impossible":
            self._duties.remove(duty)
        else:
            duty.broken = Obligation(duty.origin, bad, given, transition)
            duty.model = query.model() if status == "possible" else None

    def _prove_helpers(self, effort: int) -> None:
        """Proves what it can of one copy: the invariants, and what samples say of the doubts."""
        prover, symbolic, terms = self._prover, self._symbolic, self._terms
        for duty in [*self._duties]:
            premises = duty.transition.premises if duty.transition else ()
            doubt = Obligation(duty.origin, duty.doubt, premises, duty.transition)
            if not prover.prove(Goal([doubt]), effort):
                self._duties.remove(duty)
        wanted: dict[Fact, None] = {}
        for duty in self._duties:
            if (phase := duty.origin) is None or not prover.observer.count(phase):
                continue
            read = support(duty.broken.bad if duty.broken else duty.doubt) & symbolic.cells.mask
            claims = [symbolic.holds(i, symbolic.state_at(phase)) for i in symbolic.game.invariants]
            claims += prover.guesser.equations(phase)
            for unknown in terms.variables_in(read)[:_MOST_RANGES]:
                column = prover.observer.column(phase, unknown)
                claims.append(terms.between(int(column.min()), unknown, int(column.max())))
            facts = (fact for claim in claims for fact in prover.facts(phase, claim))
            wanted.update((fact, None) for fact in facts if support(fact.formula) & read)
        for fact in wanted:
            if prover.observer.always(*fact):
                prover.prove(Goal(facts=[fact]), effort)

    @property
    def targets(self) -> list[Obligation]:
        """What a play would have to reach, for a leak to be possible."""
        return [duty.broken for duty in self._duties if duty.broken]

    @property
    def aim(self) -> Aim:
        aim = Aim()
        for duty in self._duties:
            aim.watchers.add(duty.seat)
            if duty.transition:
                aim.steps.add((duty.transition.phase, duty.transition.action))
            if duty.broken and duty.model:
                aim.values.update(
                    map(duty.model, self._terms.variables_in(support(duty.broken.bad)))
                )
        return aim

    @property
    def obstacle(self) -> Obstacle | None:
        """Where it stopped. A value that differs is given for each of the two plays."""
        duty = next((each for each in self._duties if each.broken), None)
        if not (duty and duty.broken):
            return None
        game, cells, model = self._symbolic.game, self._symbolic.cells, duty.model
        where, watcher = location(game, duty.origin, duty.transition), game.seats.label(duty.seat)
        where = replace(where, watcher=watcher, is_choice=not duty.transition)
        if not model:
            return Obstacle(where, "too_hard")
        other = self._copies(duty.seat).other
        read = self._terms.variables_in(support(duty.broken.bad) & cells.mask)
        read.sort(key=lambda each: (model(each) == model(other(each)), model(each) == each.low))
        state = (state_entry(cells, v, int(model(v)), int(model(other(v)))) for v in read)
        return Obstacle(where, "told_apart", tuple(state)[:_MOST_VALUES_SHOWN])
