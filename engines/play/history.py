"""A play that waits for each move, and if need be for each chance outcome."""

from collections.abc import Sequence
from dataclasses import dataclass

from engines.chance import Undecided, insisting, undecided
from engines.play.loop import Turn, is_finished, play_on
from engines.reference import Reference
from engines.steps import Chance, Move, Odds, State, Step


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """The `actor` has `moves`, or chance has `odds`, or else play has stopped.

    A step that waits for chance is not yet among the `steps`. It is run again from its start with
    each further outcome, which keeps a history immutable.
    """

    engine: Reference
    steps: tuple[Step, ...]
    actor: int | None = None
    moves: Sequence[Move] = ()
    odds: Odds | None = None
    move: Move | None = None
    outcomes: tuple[int, ...] = ()

    @staticmethod
    def following(engine: Reference, steps: Sequence[Step], chance: Chance | None) -> "History":
        """The first wait after `steps`. With no `chance`, it waits for each outcome."""
        done, waiting = list(steps), list[Turn]()

        def take(turn: Turn) -> Step | None:
            if turn.moves:
                waiting.append(turn)
                return None
            return engine.step(turn.state, None, chance or undecided)

        try:
            for step in play_on(engine, steps, take):
                done.append(step)
        except Undecided as event:
            return History(engine, tuple(done), odds=event.odds)
        _, actor, moves = waiting[0] if waiting else (None, None, ())
        return History(engine, tuple(done), actor, moves)

    @property
    def state(self) -> State:
        return self.steps[-1].after

    @property
    def is_over(self) -> bool:
        return is_finished(self.engine, self.steps[-1])

    def after_move(self, move: Move, chance: Chance | None) -> "History":
        return self._after(move, (), chance)

    def after_outcome(self, value: int) -> "History":
        return self._after(self.move, (*self.outcomes, value), None)

    def _after(
        self, move: Move | None, outcomes: tuple[int, ...], chance: Chance | None
    ) -> "History":
        try:
            step = self.engine.step(self.state, move, insisting(outcomes, chance or undecided))
        except Undecided as event:
            return History(self.engine, self.steps, odds=event.odds, move=move, outcomes=outcomes)
        return History.following(self.engine, (*self.steps, step), chance)
