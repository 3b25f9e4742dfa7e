"""What a strategy's claim means, state by state, on the reference engine.

The claim binds from any state that meets `from`, for as long as its player keeps to the strategy,
and until it is first broken. A fault in the claim's own lines breaks it. One in the rules ends the
play, and is left to `faults`.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from engines import causes
from engines.agents.strategies import allowed_moves
from engines.facts import Shown
from engines.reference import Reference
from engines.steps import Breach, Move, State, Step
from properties.verdicts import Finding
from rulespec import ir

_STATES_REMEMBERED = 5000


def peeking(
    engine: Reference, strategy: ir.Strategy, state: State, seat: int, moves: Iterable[Move]
) -> Breach | None:
    """The first read of what `seat` cannot see, in judging these moves."""
    for move in moves:
        test = strategy.tests.get((state[ir.PHASE_CELL], move.action))
        if test and (read := engine.peeks.unseen(test, state, seat, move.arguments)):
            cause = causes.Peek(Shown.one(engine.game.seats, seat), read)
            return Breach(ir.Check("strategy", strategy.name), test.span, cause)
    return None


class ClaimMonitor:
    def __init__(self, engine: Reference, strategy: ir.Strategy) -> None:
        assert strategy.claim
        self.engine, self.strategy, self.claim = engine, strategy, strategy.claim
        self.check = ir.Check("strategy", strategy.name)
        self._player = Shown.one(engine.game.seats, self.claim.player)
        self.breach = lru_cache(_STATES_REMEMBERED)(self._breach)
        self.starts = lru_cache(_STATES_REMEMBERED)(self._starts)

    def _starts(self, state: State) -> bool:
        return self.engine.may_hold(self.claim.start, state)

    def keeps(self, state: State) -> bool:
        return self.engine.holds(self.claim.goal, state)

    def allows(self, state: State, move: Move | None) -> bool:
        """Of a legal move. It allows the other players anything."""
        if move is None or self.engine.actor(state) != self.claim.player:
            return True
        return bool(allowed_moves(self.engine, self.strategy, state, [move]))

    def _breach(self, state: State) -> Breach | None:
        engine, claim = self.engine, self.claim
        if fault := engine.fault_in(claim.start, state) or engine.fault_in(claim.goal, state):
            return Breach(self.check, fault.span, fault.cause)
        if not self.keeps(state):
            return Breach(self.check, claim.goal.span, causes.StrategyFailed(self._player, "goal"))
        if engine.is_over(state) or engine.is_automatic(state):
            return None
        legal = engine.choices(state)
        if isinstance(legal, Step):
            if legal.fault or legal.actor != claim.player:
                return None
            legal = []
        elif engine.actor(state) != claim.player:
            return None
        return self._breach_in_choice(state, legal)

    def _breach_in_choice(self, state: State, legal: list[Move]) -> Breach | None:
        engine, has_move = self.engine, False
        if peek := peeking(engine, self.strategy, state, self.claim.player, legal):
            return peek
        for move in legal:
            test = self.strategy.tests.get((state[ir.PHASE_CELL], move.action))
            has_move |= not test or engine.holds(test, state, move.arguments)
            if test and (fault := engine.fault_in(test, state, move.arguments)):
                return Breach(self.check, fault.span, fault.cause)
        cause = causes.StrategyFailed(self._player, "no_move")
        return None if has_move else Breach(self.check, self.claim.span, cause)

    def bound(self, steps: Iterable[Step]) -> Iterator[tuple[Step, bool]]:
        """Each step that leaves a state, and whether the claim binds there."""
        binds = False
        for step in steps:
            if step.ends_play:
                return
            binds = binds and not self.breach(step.before) and self.allows(step.before, step.move)
            binds = binds or self.starts(step.after)
            yield step, binds

    def findings(self, steps: Iterable[Step]) -> Iterator[Finding]:
        so_far = []
        for step, binds in self.bound(steps):
            so_far.append(step)
            if binds and (breach := self.breach(step.after)):
                yield Finding(tuple(so_far), breach)
