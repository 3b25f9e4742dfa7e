"""A play that waits for each move, and if need be for each chance outcome."""

from collections.abc import Sequence
from dataclasses import dataclass

from engines.play.loop import MAX_AUTOMATIC_RUN
from engines.reference import Reference
from engines.steps import Chance, Move, Odds, State, Step


class _Undecided(Exception):
    def __init__(self, odds: Odds) -> None:
        self.odds = odds


@dataclass(frozen=True, eq=False, repr=False)
class Moment:
    """The `actor` has `moves`, or chance has `odds`, or else play has stopped.

    A step that waits for chance is not yet among the `steps`. It is run again from its start with
    each further outcome, which keeps a moment immutable.
    """

    engine: Reference
    steps: tuple[Step, ...]
    actor: int | None = None
    moves: Sequence[Move] = ()
    odds: Odds | None = None
    move: Move | None = None
    outcomes: tuple[int, ...] = ()

    @staticmethod
    def following(engine: Reference, steps: Sequence[Step], chance: Chance | None) -> "Moment":
        """The first wait after `steps`. With no `chance`, it waits for each outcome."""
        done = list(steps)
        run = next((n for n, step in enumerate(reversed(done)) if step.kind != "automatic"), 0)
        while not (done[-1].ends_play or engine.is_over(state := done[-1].after)):
            if not engine.is_automatic(state):
                if not isinstance(legal := engine.choices(state), Step):
                    return Moment(engine, tuple(done), engine.actor(state), legal)
                done.append(legal)
            elif (run := run + 1) > MAX_AUTOMATIC_RUN:
                break
            elif isinstance(step := _attempt(engine, state, None, (), chance), Step):
                done.append(step)
            else:
                return Moment(engine, tuple(done), odds=step)
        return Moment(engine, tuple(done))

    @property
    def state(self) -> State:
        return self.steps[-1].after

    @property
    def is_over(self) -> bool:
        """Whether the game has reached its end, which a play that breaks down has not."""
        return not self.steps[-1].ends_play and self.engine.is_over(self.state)

    def after_move(self, move: Move, chance: Chance | None) -> "Moment":
        return self._after(move, (), chance)

    def after_outcome(self, value: int) -> "Moment":
        return self._after(self.move, (*self.outcomes, value), None)

    def _after(
        self, move: Move | None, outcomes: tuple[int, ...], chance: Chance | None
    ) -> "Moment":
        step = _attempt(self.engine, self.state, move, outcomes, chance)
        if isinstance(step, Step):
            return Moment.following(self.engine, (*self.steps, step), chance)
        return Moment(self.engine, self.steps, odds=step, move=move, outcomes=outcomes)


def _attempt(
    engine: Reference, state: State, move: Move | None, known: Sequence[int], chance: Chance | None
) -> Step | Odds:
    unused = iter(known)

    def decide(odds: Odds) -> int:
        if (value := next(unused, None)) is not None:
            return value
        if chance is None:
            raise _Undecided(odds)
        return chance(odds)

    try:
        return engine.step(state, move, decide)
    except _Undecided as waiting:
        return waiting.odds
