"""When a symbolic step is silent to the watcher, and when two unlike steps end alike."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from engines.silence import bookkeeping
from engines.symbolic.cells import Changes
from engines.symbolic.smt.terms import Value
from engines.symbolic.smt.traversal import Substitution
from engines.symbolic.transitions import Transition
from properties.kernel.leaks.symbolic_views import Observable, SymbolicView
from rulespec import ir


class Silent(NamedTuple):
    """The step is silent exactly `when` this holds.

    If it `slips`, it is silent and yet changes the compiler's bookkeeping. Two copies share that,
    so no proof can go on from there.
    """

    when: Value = 0
    slips: Value = 0


def is_unseen(game: ir.Game, transition: Transition) -> bool:
    action = transition.action
    return action is not None and game.phases[transition.phase].actions[action].unseen


class Silence:
    def __init__(self, view: SymbolicView) -> None:
        self._view, self._symbolic, self._terms = view, view.symbolic, view.terms
        self.of = cache(self._of)

    def counterparts(self, origin: int | None, transition: Transition) -> list[Transition]:
        """The step, and the later ones that the watcher may take it for."""
        game, steps = self._symbolic.game, self._symbolic.transitions(origin)
        if not is_unseen(game, transition) or self._view.is_acting(transition) == 1:
            return [transition]
        return [each for each in steps[steps.index(transition) :] if is_unseen(game, each)]

    def _of(self, origin: int | None, transition: Transition) -> Silent:
        symbolic, terms, view = self._symbolic, self._terms, self._view
        stay, by = (
            transition.exits.get(transition.phase),
            symbolic.game.phases[transition.phase].actor,
        )
        if not (is_unseen(symbolic.game, transition) and stay and by):
            return Silent()
        told = (
            terms.all(view.is_told(each), 1 if each.amount is None else terms.less(0, each.amount))
            for each in transition.events
        )
        before, after = self._sight(symbolic.state_at(origin)), self._sight(stay.changes)
        changed = {at: self._apart(before[at], after[at]) for at in before}
        inner = [changed.pop(at, 0) for at in sorted(bookkeeping(symbolic.game))]
        actors = (symbolic.evaluate(by, s).value for s in (symbolic.state_at(origin), stay.changes))
        shows = terms.any(view.is_acting(transition), *told, *changed.values())
        when = terms.all(stay.when, terms.equal(*actors), terms.negate(shows))
        return Silent(when, terms.all(when, terms.any(*inner)))

    def end_apart(
        self, ours: Transition, theirs: Transition, other: Callable[[Value], Value]
    ) -> Value:
        """Whether the watcher sees other things after them. `other` reads the second copy."""
        terms, ways = self._terms, []
        for phase, (when, changes) in ours.exits.items():
            if phase not in theirs.exits:
                ways.append(when)
                continue
            here, there = self._sight(changes), self._sight(theirs.exits[phase].changes)
            apart = (self._apart(here[at], Observable(*map(other, there[at]))) for at in here)
            ways.append(
                terms.all(when, terms.any(terms.negate(other(theirs.exits[phase].when)), *apart))
            )
        return terms.any(*ways)

    def _sight(self, state: Changes) -> dict[int, Observable]:
        """By address, all that the watcher may see in a state."""
        view, cells = self._view, self._symbolic.cells
        there, recognised = Substitution(self._terms, cells.renaming(state)), view.recognised()
        return {
            at: Observable(there(when), there(unknown))
            for unknown, at in cells.addresses.items()
            if (when := 1 if view.always_sees(at) else recognised.get(unknown, 0)) != 0
        }

    def _apart(self, one: Observable, other: Observable) -> Value:
        terms = self._terms
        alike = terms.implies(one.when, terms.equal(one.value, other.value))
        return terms.negate(terms.all(terms.equal(one.when, other.when), alike))
