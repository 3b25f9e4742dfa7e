"""Proving `no_leak`: for each watcher, each step keeps two like plays alike, or is excused."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from engines.symbolic.smt.terms import Value, support
from engines.symbolic.smt.traversal import Evaluator, Substitution
from engines.symbolic.transitions import Transition
from properties.kernel.obligations import Fact, Goal, Obligation, is_excused
from properties.leaks.guided_plays import Bias
from properties.leaks.lockstep import Lockstep, is_impossible, touching
from properties.leaks.no_leak.memory import DETAILS, Memory
from properties.leaks.no_leak.self_composition import Copies
from properties.leaks.no_leak.silence import Silence
from properties.leaks.symbolic_views import OriginStep, SymbolicView, reachable_steps
from properties.proofs.obstacles import location, state_entry
from properties.proofs.prover import Prover
from properties.verdicts import Obstacle
from rulespec import ir

_MOST_VALUES_SHOWN = 10
_MOST_RANGES = 30


@dataclass(eq=False)
class _Lemma:
    """One step for one watcher; or with no `transition`, the choice of a move in a phase.

    The second copy takes the step `theirs`. With none, the claim is that the step never `slips`.
    `hazard` is what `Lockstep` left, and `broken` the obligation that `model` breaks.
    """

    seat: int
    origin: int | None
    transition: Transition | None = None
    theirs: Transition | None = None
    is_examined: bool = False
    hazard: Value = 1
    broken: Obligation | None = None
    model: Evaluator | None = None


class Proof:
    """Steps from a state in which one of `excuses` holds are let off.

    Its methods may raise `TooMuchWork`, after which they can be called again.
    """

    def __init__(
        self, prover: Prover, views: Sequence[SymbolicView], excuses: Sequence[ir.Function] = ()
    ) -> None:
        self._prover, self._views, self._excuses = prover, views, excuses
        self._symbolic, self._terms = prover.symbolic, prover.terms
        self._copies = cache(lambda seat: Copies(views[seat], self._silences[seat]))
        self._silences = [Silence(view) for view in views]

    @cached_property
    def _steps(self) -> list[OriginStep]:
        return [*reachable_steps(self._symbolic.game, self._symbolic.transitions)]

    @cached_property
    def _lemmas(self) -> list[_Lemma]:
        """Those that are not yet shown."""
        return [lemma for view in self._views for lemma in self._lemmas_for(view.seat)]

    def _lemmas_for(self, seat: int) -> Iterator[_Lemma]:
        silence = self._silences[seat]
        for origin, ours in self._steps:
            yield from (_Lemma(seat, origin, ours, s) for s in silence.counterparts(origin, ours))
            if silence.of(origin, ours).slips != 0:
                yield _Lemma(seat, origin, ours)
        phases = dict.fromkeys(origin for origin, _ in self._steps if origin is not None)
        yield from (_Lemma(seat, phase) for phase in phases)

    def _unexcused(self, lemma: _Lemma) -> Value:
        """A menu is seen after some step, whose starting state is not at hand to be excused."""
        excuses = self._excuses if lemma.theirs else ()
        return self._terms.negate(is_excused(self._symbolic, lemma.origin, excuses))

    def in_lockstep(self) -> bool:
        """Whether that is enough for every step."""
        locksteps = [Lockstep(view) for view in self._views]
        for lemma in [each for each in self._lemmas if not each.is_examined]:
            self._terms.check_limits()
            lockstep, transition = locksteps[lemma.seat], lemma.transition
            premises = transition.premises if transition else []
            if not transition:
                hazards = lockstep.hazards_in_menu(lemma.origin or 0)
            elif not lemma.theirs:
                hazards = [self._silences[lemma.seat].of(lemma.origin, transition).slips]
            elif lemma.theirs is transition:
                hazards = lockstep.hazards_in_step(transition)
            else:
                hazards = [self._terms.negate(self._views[lemma.seat].is_acting(transition))]
            hazard = self._terms.all(self._terms.any(*hazards), self._unexcused(lemma))
            if is_impossible(self._symbolic, hazard, premises):
                self._lemmas.remove(lemma)
            lemma.is_examined, lemma.hazard = True, hazard
        return not self._lemmas

    def in_two_copies(self, effort: int) -> bool:
        """Whether every step is now shown. It gives up at the first watcher that it fails for."""
        if self.in_lockstep():
            return True
        if effort:
            self._prove_helpers(effort - 1)
        seats = dict.fromkeys(lemma.seat for lemma in self._lemmas)
        return all(self._for_watcher(seat, effort) for seat in seats)

    def _for_watcher(self, seat: int, effort: int) -> bool:
        def left() -> list[_Lemma]:
            return [lemma for lemma in self._lemmas if lemma.seat == seat]

        copies, cells = self._copies(seat), self._symbolic.cells

        @cache
        def background(origin: int | None) -> list[Value]:
            if origin is None:
                return []
            facts = [*cells.structure, *cells.slot_counts, *self._proved_in(origin)]
            return copies.in_both(facts) + [0] * (0 in facts)

        for lemma in left():
            self._attempt(lemma, background(lemma.origin), [], effort)
        for detail in DETAILS[: 2 + effort]:
            if remaining := left():
                hazard = support(*(each.broken.bad for each in remaining if each.broken))
                memory = Memory(copies, self._prover, self._steps, background, hazard, detail)
                for lemma in remaining:
                    self._attempt(lemma, background(lemma.origin), memory.at(lemma.origin), effort)
        return not left()

    def _may_wait_at_start(self, origin: int | None) -> bool:
        """Whether one copy may still be in the declared state, while the other has gone on."""
        return origin == 0 and any(each.unseen for each in self._symbolic.game.phases[0].actions)

    def _proved_in(self, phase: int) -> list[Value]:
        """The prover's facts are of states that a step has led to."""
        symbolic, facts = self._symbolic, [*self._prover.proved_in(phase)]
        if not self._may_wait_at_start(phase):
            return facts
        at_start = Substitution(self._terms, symbolic.cells.renaming(symbolic.state_at(None)))
        return [fact for fact in facts if at_start(fact) == 1]

    def _attempt(
        self, lemma: _Lemma, background: list[Value], memories: list[Value], effort: int
    ) -> None:
        copies, transition = self._copies(lemma.seat), lemma.transition
        if transition and lemma.theirs:
            premises, bad, *_ = copies.step(lemma.origin, transition, lemma.theirs)
        elif transition:
            premises, bad = transition.premises, lemma.hazard
        else:
            premises, bad = [], copies.menus_differ(lemma.origin or 0)
        given = [*premises, *memories, *copies.in_both([self._unexcused(lemma)])]
        query = self._symbolic.solver.query(bad, *given, topic="copies")
        query.add(touching(background, bad, *(given if effort else touching(premises, bad))))
        status = "impossible" if 0 in background else query.check(patience=1 + effort).status
        if status == "impossible":
            self._lemmas.remove(lemma)
        else:
            lemma.broken = Obligation(lemma.origin, bad, given, transition)
            lemma.model = query.model() if status == "possible" else None

    def _prove_helpers(self, effort: int) -> None:
        """Proves what it can of one copy: the invariants, and what samples say of the hazards."""
        prover, symbolic, terms = self._prover, self._symbolic, self._terms
        for lemma in [*self._lemmas]:
            # Of two copies of one step, either may be taken for the one that has left the start.
            is_mixed = lemma.theirs not in (None, lemma.transition)
            if is_mixed and self._may_wait_at_start(lemma.origin):
                continue
            premises = lemma.transition.premises if lemma.transition else ()
            hazard = Obligation(lemma.origin, lemma.hazard, premises, lemma.transition)
            if not prover.prove(Goal([hazard]), effort):
                self._lemmas.remove(lemma)
        wanted: dict[Fact, None] = {}
        for lemma in self._lemmas:
            if (phase := lemma.origin) is None or not prover.sampled.count(phase):
                continue
            read = support(lemma.broken.bad if lemma.broken else lemma.hazard) & symbolic.cells.mask
            claims = [symbolic.holds(i, symbolic.state_at(phase)) for i in symbolic.game.invariants]
            claims += prover.generator.equations(phase)
            for unknown in terms.variables_in(read)[:_MOST_RANGES]:
                column = prover.sampled.column(phase, unknown)
                claims.append(terms.between(int(column.min()), unknown, int(column.max())))
            facts = (fact for claim in claims for fact in prover.facts(phase, claim))
            wanted.update((fact, None) for fact in facts if support(fact.formula) & read)
        for fact in wanted:
            if prover.sampled.always(*fact):
                prover.prove(Goal(facts=[fact]), effort)

    @property
    def targets(self) -> list[Obligation]:
        """What a play would have to reach, for a leak to be possible."""
        return [lemma.broken for lemma in self._lemmas if lemma.broken]

    @property
    def bias(self) -> Bias:
        bias = Bias()
        for lemma in self._lemmas:
            bias.watchers.add(lemma.seat)
            if lemma.transition:
                bias.steps.add((lemma.transition.phase, lemma.transition.action))
            if lemma.broken and lemma.model:
                read = self._terms.variables_in(support(lemma.broken.bad))
                bias.values.update(map(lemma.model, read))
        return bias

    @property
    def obstacle(self) -> Obstacle | None:
        """Where it stopped. A value that differs is given for each of the two plays."""
        lemma = next((each for each in self._lemmas if each.broken), None)
        if not (lemma and lemma.broken):
            return None
        game, cells, model = self._symbolic.game, self._symbolic.cells, lemma.model
        where = location(game, lemma.origin, lemma.transition)
        where = replace(where, watcher=game.seats.label(lemma.seat), is_choice=not lemma.transition)
        if not model:
            return Obstacle(where, "too_hard")
        other = self._copies(lemma.seat).other
        read = self._terms.variables_in(support(lemma.broken.bad) & cells.mask)
        read.sort(key=lambda each: (model(each) == model(other(each)), model(each) == each.low))
        state = (state_entry(cells, v, int(model(v)), int(model(other(v)))) for v in read)
        return Obstacle(where, "told_apart", tuple(state)[:_MOST_VALUES_SHOWN])
