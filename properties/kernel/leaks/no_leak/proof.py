"""`no_leak` holds if, for each watcher, each step keeps two like plays alike or is excused."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from engines.symbolic.smt.terms import Value
from engines.symbolic.transitions import Transition
from properties.kernel.leaks.no_leak.doubts import doubts
from properties.kernel.leaks.no_leak.lockstep import Lockstep
from properties.kernel.leaks.no_leak.relations import Relation
from properties.kernel.leaks.reading import Reading
from properties.kernel.obligations import Obligation, is_excused
from properties.kernel.proofs import Lemma, Proof, excuses
from rulespec import ir


def proof_by_reading(reading: Reading) -> Proof | None:
    """An induction over steps with nothing left to solve."""
    game = reading.game
    if _hides_nothing(game):
        return Proof(game, ir.NO_LEAK, "z3", "since every player sees everything")
    if doubts(reading):
        return None
    return Proof(game, ir.NO_LEAK, "z3", "since each step shows only what is seen or revealed")


def _hides_nothing(game: ir.Game) -> bool:
    """Like plays are then in one state. The compiler's spare zones are empty between steps."""
    kept = (*game.variables, *(each for each in game.zones if not each.internal))
    return all(each.visibility == "public" for each in kept) and not any(
        action.unseen or any(each.secret for each in action.parameters) for action in game.actions
    )


class Part(NamedTuple):
    """One step for one watcher; or with no step of `ours`, the choice of a move in a phase.

    The second copy takes the step `theirs`. With none, the claim is that the step never `slips`.
    """

    relation: Relation
    origin: int | None
    ours: Transition | None = None
    theirs: Transition | None = None


class NoLeak:
    """Its methods may raise `TooMuchWork`. There is a relation for each seat."""

    def __init__(
        self, reading: Reading, relations: Sequence[Relation], *, is_partial: bool
    ) -> None:
        self._reading, self._relations, self._game = reading, relations, reading.game
        self._induction = relations[0].induction
        self._symbolic, self._terms = self._induction.symbolic, self._induction.terms
        self._excuses = excuses(self._game, ir.NO_LEAK) if is_partial else []
        self._lemmas: dict[Part, Lemma] = {}
        self.hazard, self._lockstep = cache(self._hazard), cache(Lockstep)

    @cached_property
    def _parts(self) -> list[Part]:
        assert [each.view.seat for each in self._relations] == [*range(self._game.players)]
        return [part for relation in self._relations for part in self._parts_for(relation)]

    def _parts_for(self, relation: Relation) -> Iterator[Part]:
        silence = relation.silence
        for origin, number in doubts(self._reading):
            if number is None:
                yield Part(relation, origin)
                continue
            ours = self._symbolic.transitions(origin)[number]
            yield from (Part(relation, origin, ours, n) for n in silence.counterparts(origin, ours))
            if silence.of(origin, ours).slips != 0:
                yield Part(relation, origin, ours)

    @property
    def left(self) -> list[Part]:
        return [each for each in self._parts if each not in self._lemmas]

    def _unexcused(self, part: Part) -> Value:
        """A menu is seen after some step, whose starting state is not at hand to be excused."""
        situations = self._excuses if part.theirs else ()
        return self._terms.negate(is_excused(self._symbolic, part.origin, situations))

    def _hazard(self, part: Part) -> Obligation:
        """About one copy, and enough for the part."""
        relation, origin, ours, theirs = part
        terms, lockstep = self._terms, self._lockstep(relation.view)
        if not ours:
            hazards = lockstep.hazards_in_menu(origin or 0)
        elif not theirs:
            hazards = [relation.silence.of(origin, ours).slips]
        elif theirs is ours:
            hazards = lockstep.hazards_in_step(ours)
        else:
            hazards = [terms.negate(relation.view.is_acting(ours))]
        bad = terms.all(terms.any(*hazards), self._unexcused(part))
        return Obligation(origin, bad, ours.premises if ours else (), ours)

    def comparison(self, part: Part) -> Obligation:
        """About two copies, and so to be refuted from what the part's relation knows."""
        relation, origin, ours, theirs = part
        if ours and not theirs:
            return self.hazard(part)
        premises: list[Value] = []
        if ours and theirs:
            premises, bad, *_ = relation.copies.step(origin, ours, theirs)
        else:
            bad = relation.copies.menus_differ(origin or 0)
        unexcused = self._unexcused(part)
        return Obligation(
            origin, bad, [*premises, unexcused, relation.copies.other(unexcused)], ours
        )

    def settle_in_one_copy(self, part: Part) -> bool:
        """Whether the induction has shown its hazard."""
        # Of two copies of one step, either may be taken for the one that has left the start.
        is_mixed = part.theirs not in (None, part.ours)
        if is_mixed and part.relation.may_wait_at_start(part.origin):
            return False
        return self._settle(part, self._induction.lemma(self.hazard(part)))

    def settle_in_two_copies(self, part: Part) -> bool:
        """Whether Z3 has refuted its comparison."""
        asked = self.comparison(part)
        return self._settle(part, part.relation.lemma(part.origin, asked.bad, asked.premises))

    def _settle(self, part: Part, lemma: Lemma | None) -> bool:
        if lemma:
            self._lemmas[part] = lemma
        return bool(lemma)

    def proof(self) -> Proof | None:
        if self.left:
            return None
        detail, lemmas = "for each player, on two copies of every step", self._lemmas.values()
        return Proof(self._game, ir.NO_LEAK, "z3", detail, lemmas, is_partial=bool(self._excuses))
