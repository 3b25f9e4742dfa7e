"""What a strategy's claim means, state by state, on the reference engine.

The claim binds from any state that meets `from`, for as long as its player keeps to the strategy,
and until it is first broken. A fault ends the play, and is left to `faults`.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from engines import views
from engines.places import places
from engines.plain import allowed_moves
from engines.reference import Reference
from engines.reference.refusals import Watched
from engines.steps import Breach, Move, State, Step
from properties.verdicts import Finding
from rulespec import ir

_STATES_REMEMBERED = 5000


class Referee:
    def __init__(self, engine: Reference, strategy: ir.Strategy) -> None:
        assert strategy.claim
        self.engine, self.strategy, self.claim = engine, strategy, strategy.claim
        self.check = f"strategy:{strategy.name}"
        self._player = engine.game.seats.label(self.claim.player)
        self.breach = lru_cache(_STATES_REMEMBERED)(self._breach)
        self.starts = lru_cache(_STATES_REMEMBERED)(self._starts)

    def _starts(self, state: State) -> bool:
        return self.engine.holds(self.claim.start, state)

    def keeps(self, state: State) -> bool:
        return self.engine.holds(self.claim.goal, state)

    def allows(self, state: State, move: Move | None) -> bool:
        """Of a legal move. It allows the other players anything."""
        if move is None or self.engine.actor(state) != self.claim.player:
            return True
        return bool(allowed_moves(self.engine, self.strategy, state, [move]))

    def _breach(self, state: State) -> Breach | None:
        engine, claim = self.engine, self.claim
        if not self.keeps(state):
            message = f"{self._player} has kept to the strategy, and yet what it `keeps` is false"
            return Breach(self.check, claim.goal.span, message)
        if engine.is_over(state) or engine.is_automatic(state):
            return None
        legal = engine.choices(state)
        if isinstance(legal, Step):
            if legal.fault or legal.actor != claim.player:
                return None
            legal = []
        elif engine.actor(state) != claim.player:
            return None
        return self._objection(state, legal)

    def _objection(self, state: State, legal: list[Move]) -> Breach | None:
        game, has_move = self.engine.game, False
        seen = views.visible(game, state, self.claim.player)
        for move in legal:
            test, cells = (
                self.strategy.tests.get((state[ir.PHASE_CELL], move.action)),
                Watched(state),
            )
            has_move |= not test or self.engine.holds(test, cells, move.arguments)
            if test and (unseen := cells.read - seen):
                what = _owner_of(game, min(unseen))
                message = f"the strategy reads {what}, which {self._player} cannot see"
                return Breach(self.check, test.span, message)
        message = f"{self._player} has no legal move that the strategy allows"
        return None if has_move else Breach(self.check, self.claim.span, message)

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


def _owner_of(game: ir.Game, cell: int) -> str:
    for place in places(game):
        if place.start <= cell < place.start + place.zone.width:
            return f"what is in `{place.label}`"
    labels = {v.cell(at): v.label(at) for v in game.variables for at in v.instances()}
    return f"`{labels[cell]}`"
