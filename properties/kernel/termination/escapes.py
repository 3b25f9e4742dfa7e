"""The formula that no way out works.

In a trap every step stays inside, and where players can keep play going, so does every outcome of
some move. Take a state there at which a measure is lowest: no run from it leaves, or lowers that.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engines.symbolic.smt.terms import Term, Terms, Value, bounds, support
from engines.symbolic.smt.traversal import Substitution
from engines.symbolic.transitions import Transition
from properties.kernel.induction import Induction
from properties.kernel.termination.links import Link, of_the_state
from rulespec import ir


class Way(NamedTuple):
    """A step, and `then` the ways on from each phase that it may reach.

    With no `move` it must work for any that is made, and with no `outcome` for any that comes up.
    """

    action: str
    move: tuple[Value, ...] | None = None
    outcome: tuple[int, ...] | None = None
    then: tuple[tuple[str, tuple["Way", ...]], ...] = ()


def chance_of(transition: Transition) -> int:
    return transition.inputs & ~support(*transition.arguments)


def given(
    terms: Terms, unknowns: Sequence[Value], values: Sequence[Value]
) -> tuple[Value, dict[Term, Value]]:
    """The test that the values lie within the unknowns' bounds, and what to put for each."""
    pairs = [*zip(unknowns, values, strict=True)]
    fits = terms.all(*(terms.between(bounds(a)[0], n, bounds(a)[1]) for a, n in pairs))
    return fits, {a: n for a, n in pairs if isinstance(a, Term)}


def _fault_free(terms: Terms, transition: Transition) -> dict[Value, None]:
    """The premises that only say that the step meets no fault."""
    risks = (each for each in transition.risks if each.check == ir.FAULTS)
    denials = ((each.after, terms.negate(each.when)) for each in risks)
    return {denial: None for n, denial in denials if transition.premises[n : n + 1] == [denial]}


class Escapes:
    """Ways out of `links`, or down a `measure`, whose values in a phase are compared in order.

    It takes for granted that no outcome of a move that it makes is a fault. So a way may name its
    move only if we `may_choose`, in a game that is proved to have none. A way gains nothing by
    one of the `setbacks`, whatever the measure does there, and must go on from it.
    """

    def __init__(
        self,
        induction: Induction,
        links: Sequence[Link],
        measure: Mapping[int, Sequence[Value]],
        *,
        may_choose: bool,
        setbacks: Sequence[Link] = (),
    ) -> None:
        self._induction, self._terms = induction, induction.terms
        self._links, self._measure, self._may_choose = links, measure, may_choose
        self._setbacks = setbacks
        # These stand for the measure where the run began.
        self._marks = [
            self._terms.variable("mark", min(lows), max(highs))
            for values in zip(*measure.values(), strict=True)
            for lows, highs in [zip(*map(bounds, values), strict=True)]
        ]

    def all_fail(self, phase: int, ways: Sequence[Way]) -> Value:
        """True, for some values of its unknowns, in each state where none of them works."""
        marks = zip(self._marks, self._measure[phase], strict=True)
        at_first = {mark: value for mark, value in marks if isinstance(mark, Term)}
        return Substitution(self._terms, at_first)(self._all_fail(phase, ways))

    def _all_fail(self, phase: int, ways: Sequence[Way]) -> Value:
        terms, transitions = self._terms, self._induction.symbolic.transitions(phase)
        named: list[Value] = []
        made: list[Value] = []
        for transition in transitions:
            own = [way for way in ways if way[0] == transition.name]
            named += (self._is_barred(transition, w) for w in own if w[1] is not None)
            if any(way[1] is None for way in ways):
                made.append(self._is_made(transition, [way for way in own if way[1] is None]))
        return terms.all(*named, terms.any(*made) if made else 1)

    def _is_barred(self, transition: Transition, way: Way) -> Value:
        """Its move is illegal, or fails."""
        terms = self._terms
        if not self._may_choose:
            raise ValueError("the players choose their own moves")
        values = [of_the_state(self._induction, each) for each in way[1] or ()]
        fits, move = given(terms, transition.arguments, values)
        legal = terms.all(fits, Substitution(terms, move)(transition.legal))
        return 1 if legal == 0 else terms.implies(legal, self._fails(transition, move, way))

    def _is_made(self, transition: Transition, ways: Sequence[Way]) -> Value:
        """Some move is legal, and these ways all fail with it."""
        terms = self._terms
        move = terms.copies(support(*transition.arguments))
        legal = Substitution(terms, move)(transition.legal)
        fails = (self._fails(transition, move, way) for way in ways or [Way(transition.name)])
        return terms.all(legal, *fails)

    def _fails(self, transition: Transition, move: Mapping[Term, Value], way: Way) -> Value:
        terms, chance = self._terms, chance_of(transition)
        *_, outcome, then = way
        stalls = [
            terms.all(link.when, self._induction.after(transition, link.target)(later))
            for link in self._links
            if link.transition is transition
            for later in [self._goes_on(link.target, dict(then))]
        ]
        stalls += (
            terms.all(link.when, self._induction.after(transition, link.target)(later))
            for link in self._setbacks
            if link.transition is transition
            for later in [self._fails_on(link.target, dict(then))]
        )
        safe = _fault_free(terms, transition)
        premises = (each for each in transition.premises if each not in safe)
        odds = terms.all(*(each for each in premises if support(each) & chance))
        stays = terms.all(terms.any(*stalls), *safe)
        if outcome is None:
            return Substitution(terms, {**move, **terms.copies(chance)})(terms.all(odds, stays))
        fits, rolled = given(terms, terms.variables_in(chance), [*map(int, outcome)])
        read = Substitution(terms, {**move, **rolled})
        comes_up = terms.all(fits, read(odds))
        return 1 if comes_up == 0 else terms.implies(comes_up, read(stays))

    def _goes_on(self, phase: int, then: Mapping[str, Sequence[Way]]) -> Value:
        """The measure is no lower here, and the ways on from here fail."""
        terms = self._terms
        lower: Value = 0
        pairs = [*zip(self._measure.get(phase, ()), self._marks, strict=False)]
        for value, mark in reversed(pairs):
            lower = terms.any(terms.less(value, mark), terms.all(terms.equal(value, mark), lower))
        return terms.all(terms.negate(lower), self._fails_on(phase, then))

    def _fails_on(self, phase: int, then: Mapping[str, Sequence[Way]]) -> Value:
        game = self._induction.symbolic.game
        if phase == game.over:
            return 1
        return self._all_fail(phase, then.get(game.phases[phase].name, ()))
