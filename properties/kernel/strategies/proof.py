"""The goals of a claim, and its proof once one of them is shown."""

from collections.abc import Iterator
from functools import cached_property

from engines.symbolic.smt.terms import Value
from engines.symbolic.transitions import Transition
from properties.kernel.induction import Induction
from properties.kernel.obligations import Goal, Obligation, unexcused
from properties.kernel.proofs import Proof, excuses
from properties.kernel.safety.stuck import Moves, stuck
from properties.kernel.strategies.induction import ClaimInduction
from rulespec import ir


def never_binds(whole: Induction, strategy: ir.Strategy) -> Goal:
    assert strategy.claim
    symbolic, start = whole.symbolic, strategy.claim.start
    origins = (None, *range(symbolic.game.over + 1))
    return Goal([Obligation(o, symbolic.may_hold(start, symbolic.state_at(o))) for o in origins])


def vacuous_proof(whole: Induction, strategy: ir.Strategy) -> Proof | None:
    game, lemmas = whole.symbolic.game, whole.lemmas(never_binds(whole, strategy))
    if lemmas is None or strategy not in game.strategies:
        return None
    detail = "since no play reaches its `from` condition"
    return Proof(game, ir.Check("strategy", strategy.name), "z3", detail, lemmas)


class ClaimArgument:
    """If it `is_partial`, it leaves out the situations that a `known` excuses."""

    def __init__(self, induction: ClaimInduction, moves: Moves, *, is_partial: bool) -> None:
        self._induction, self._restricted, self._moves = induction, induction.restricted, moves
        self._game, self._check = self._restricted.game, induction.check
        self._excuses = excuses(self._game, self._check) if is_partial else []

    @cached_property
    def goal(self) -> Goal:
        induction, symbolic = self._induction, self._restricted
        breaches = (
            Obligation(origin, bad, (), transition)
            for origin in symbolic.origins
            for bad, transition in self._breaches(origin)
        )
        facts = induction.always(symbolic.kept, self._excuses)
        return Goal(unexcused(symbolic, breaches, self._excuses), facts)

    def _breaches(self, origin: int | None) -> Iterator[tuple[Value, Transition | None]]:
        symbolic, terms = self._restricted, self._restricted.terms
        state = symbolic.state_at(origin)
        if origin is None:
            yield terms.negate(symbolic.kept(state)), None
        if (has_turn := symbolic.has_turn(state)) != 0:
            for has_no_move in stuck(symbolic, origin, self._moves):
                yield terms.all(has_turn, has_no_move), None
            yield from ((symbolic.misreads(origin, t), t) for t in symbolic.transitions(origin))

    def proof(self) -> Proof | None:
        if (lemmas := self._induction.lemmas(self.goal)) is None:
            return None
        detail = "by induction over every step that the strategy allows"
        return Proof(self._game, self._check, "z3", detail, lemmas, is_partial=bool(self._excuses))
