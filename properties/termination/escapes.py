"""Showing that play can always get out of the loops that a ranking leaves.

Where nobody is stuck and nothing faults, a trap is a set of states whose every step lies on a loop
inside it, and so inside one `Component`. It holds no state with a step that leaves that. Nor can
every state of it have a step that lowers some measure, since one of them is lowest.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice, product
from math import prod
from typing import NamedTuple

import numpy as np

from engines.symbolic.smt.terms import Term, Value, bounds, support
from engines.symbolic.smt.traversal import Substitution, under
from engines.symbolic.transitions import Transition
from properties.kernel.obligations import Obligation
from properties.proofs.obligations import Failure
from properties.proofs.stuck import some_moves
from properties.termination.components import Component, Link
from properties.termination.measures import Quantity
from properties.termination.ranking import Ranking

_MOST_MOVES = 400
_MOST_OUTCOMES = 216
_MOST_GUESSES = 12
# Z3 makes no headway with a formula larger than this.
_MOST_TERMS = 60_000


class _Instance(NamedTuple):
    """One move. Unless it `is_rolled`, `read` leaves its outcome unknown."""

    legal: Value
    read: Substitution
    is_rolled: bool


def _chance(transition: Transition) -> int:
    return transition.inputs & ~support(*transition.arguments)


class Escapes:
    """Sound only for a game that meets no fault. It says nothing of a player who is stuck."""

    def __init__(self, ranking: Ranking) -> None:
        self._ranking, self._prover, self._terms = ranking, ranking.prover, ranking.prover.terms
        self._instances = cache(self._find_instances)

    def remains(self, component: Component, effort: int) -> Iterator[Component]:
        """The parts in which a trap may lie."""
        for each in self._ranking.remains(component, effort):
            phases = sorted(each.phases)
            closed = (phase for phase in phases if self._can_lower(each, phase, (), effort))
            if (phase := next(closed, None)) is not None:
                links = [link for link in each.links if phase not in link.arc]
                yield from self.remains(each.among(links), effort)
            elif not any(self._serves(each, measure, effort) for measure in self._measures(each)):
                yield each

    def _measures(self, component: Component) -> Iterator[Sequence[Quantity]]:
        quantities = self._ranking.evaluator.quantities
        yield from quantities.measures
        changes = self._ranking.evaluator.sampled_simple(component)
        falls = (changes < 0).sum(axis=1)
        for position in np.argsort(-falls, kind="stable")[:_MOST_GUESSES].tolist():
            if falls[position]:
                yield [quantities.simple[position]]

    def _serves(self, component: Component, measure: Sequence[Quantity], effort: int) -> bool:
        can_lower, phases = partial(self._can_lower, component, measure=measure), component.phases
        if not all(can_lower(phase, effort=None) for phase in phases):
            return False
        effort = max(effort, measure[0].is_hint)
        if not all(can_lower(phase, effort=effort) for phase in sorted(phases)):
            return False
        self._ranking.used[measure[0].words] = None
        return True

    def _lowers(self, link: Link, measure: Sequence[Quantity]) -> Value:
        terms = self._terms
        lower: Value = 0
        for quantity in reversed(measure):
            change = self._ranking.evaluator.change(link, quantity)
            lower = terms.any(terms.less(change, 0), terms.all(terms.equal(change, 0), lower))
        return lower

    def _can_lower(
        self, component: Component, phase: int, measure: Sequence[Quantity], effort: int | None
    ) -> bool:
        """Whether some step always lowers it or leaves the part. With no `effort`, a guess."""
        terms, ranking, prover = self._terms, self._ranking, self._prover
        stalls: dict[Transition, Value] = dict.fromkeys(prover.symbolic.transitions(phase), 0)
        for link in component.links:
            if link.transition in stalls:
                stays = terms.all(link.when, terms.negate(self._lowers(link, measure)))
                stalls[link.transition] = terms.any(stalls[link.transition], stays)
        if self._always_falls(component, phase, measure):
            every = (Obligation(phase, bad, t.premises, t) for t, bad in stalls.items())
            if effort is None or not any(ranking.show(each, effort) for each in every):
                return True
        sizes = (
            len(under([bad], (), t.inputs)) * len(self._instances(t)) for t, bad in stalls.items()
        )
        if sum(sizes) > _MOST_TERMS:
            if measure and measure[0].is_hint:
                hardest = max(stalls, key=lambda each: len(self._instances(each)))
                component.failure = measure[0], Failure(Obligation(phase, 1, (), hardest), None)
            return False
        bad = terms.all(*(self._every_step_stalls(*each) for each in stalls.items()))
        is_about_state = not support(bad) & ~prover.symbolic.cells.mask
        if is_about_state and not prover.sampled.always(phase, terms.negate(bad)):
            return False
        if effort is None:
            return is_about_state or measure[0].is_hint
        if (failure := ranking.show(Obligation(phase, bad), effort)) and measure:
            component.failure = measure[0], failure
        return not failure

    def _always_falls(self, component: Component, phase: int, measure: Sequence[Quantity]) -> bool:
        seen = {arc: rows for arc, rows in component.seen.items() if arc[0] == phase}
        changes = self._ranking.evaluator.sampled(Component([], seen), measure)
        return bool(measure) and all(step < [0] * len(step) for step in changes.T.tolist())

    def _every_step_stalls(self, transition: Transition, stalls: Value) -> Value:
        """True, for some values of its unknowns, in any state where every step `stalls`."""
        terms, chance = self._terms, _chance(transition)
        # With no faults, the other premises hold for any legal move.
        odds = terms.all(*(each for each in transition.premises if support(each) & chance))
        denials = []
        for legal, read, is_rolled in self._instances(transition):
            fails = (terms.implies if is_rolled else terms.all)(read(odds), read(stalls))
            denials.append(terms.implies(legal, fails))
        return terms.all(*denials)

    def _find_instances(self, transition: Transition) -> list[_Instance]:
        """Some moves, each with its every outcome if they are few, or else with an unknown one."""
        terms, found = self._terms, list[_Instance]()
        dice, moves = terms.variables_in(_chance(transition)), [*self._moves(transition)]
        faces = [range(die.low, die.high + 1) for die in dice]
        ways = prod(die.high - die.low + 1 for die in dice)
        is_few = ways <= _MOST_OUTCOMES and ways * len(moves) <= 2 * _MOST_MOVES
        for fits, move in moves:
            if (legal := terms.all(fits, Substitution(terms, move)(transition.legal))) != 0:
                rolls: list[dict[Term, Value]] = (
                    [dict(zip(dice, each, strict=True)) for each in product(*faces)]
                    if is_few
                    else [terms.copies(_chance(transition))]
                )
                found += (_Instance(legal, Substitution(terms, move | r), is_few) for r in rolls)
        return found

    def _moves(self, transition: Transition) -> Iterator[tuple[Value, dict[Term, Value]]]:
        """Values for the arguments, with the test that they lie within their bounds."""
        symbolic, terms, plain = self._prover.symbolic, self._terms, self._prover.generator.plain
        if transition.action is None:
            yield 1, {}
            return
        action = symbolic.game.phases[transition.phase].actions[transition.action]
        moves = some_moves(symbolic, action, symbolic.state_at(transition.phase), (), False)
        for move in islice(moves, _MOST_MOVES):
            pairs = [*zip(transition.arguments, map(plain, move), strict=True)]
            fits = terms.all(*(terms.between(bounds(a)[0], n, bounds(a)[1]) for a, n in pairs))
            yield fits, {a: n for a, n in pairs if isinstance(a, Term)}
