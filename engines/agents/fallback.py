"""A stand-in for `search` where no C can be compiled: a few playouts for each move, in Python.

It too sees only its own view. It guesses the rest by playing the game again with the moves and
outcomes that it saw, until every step looks as it did. Without such a guess it moves at random.
"""

from collections.abc import Sequence
from contextlib import suppress
from operator import mul
from statistics import fmean
from typing import NamedTuple

from engines import views
from engines.agents.seating import key_weights
from engines.chance import Stream
from engines.play.loop import Start, first_step, play_out, state_of
from engines.readings.differences import their_outcome
from engines.reference import Reference
from engines.steps import Fault, Move, Odds, State, Step, Told, move_text

# About a quarter of a second in a shipped game.
STEPS_FOR_A_MOVE = 2000
_TRIES_AT_A_STEP = 5
_PLAYOUT_MOVES = 200


class _Outcome(NamedTuple):
    """`common_score` is None unless every seat had the same result."""

    share: float
    common_score: float | None


class Muser:
    """`steps` is the play so far, from `start`."""

    def __init__(
        self, engine: Reference, seat: int, stream: Stream, start: Start, steps: Sequence[Step]
    ) -> None:
        self._engine, self._seat, self._stream = engine, seat, stream
        self._start, self._steps = start, steps
        self._steps_left = 0

    def choose(self, moves: Sequence[Move], iterations: int) -> Move:
        self._steps_left = STEPS_FOR_A_MOVE * (len(moves) > 1)
        first = self._stream.below(len(moves))
        found: dict[Move, list[_Outcome]] = {}
        for turn in range(first, first + iterations):
            if (state := self._guess()) is None:
                break
            move = moves[turn % len(moves)]
            found.setdefault(move, []).append(self._playout(state, move))
        # A team has no rival to beat, so it plays for its score.
        is_team = all(each.common_score is not None for tried in found.values() for each in tried)

        def worth(move: Move) -> float:
            return fmean(
                (each.common_score or 0) if is_team else each.share for each in found[move]
            )

        return max(found, key=worth, default=moves[first])

    def _guess(self) -> State | None:
        game, now = self._engine.game, self._steps[-1].after
        if self._steps_left > 0 and None not in views.view(game, now, self._seat):
            return now
        while self._steps_left > 0 and state_of(self._start) is None:
            state: State | None = game.initial
            for step in self._steps:
                state = state and self._imitated(state, step)
            if state:
                return state
        return None

    def _imitated(self, state: State, real: Step) -> State | None:
        """The state after a step that looks like the real one."""
        game = self._engine.game
        seen = views.observe(game, real, self._seat)
        outcomes = [value for _, value in self._seen_outcomes(real)]
        for _ in range(_TRIES_AT_A_STEP):
            move = None
            if real.move:
                if not (moves := self._moves_like(state, real, seen.move)):
                    return None
                move = moves[self._stream.below(len(moves))]
            step = self._steered(state, real, move, outcomes)
            if not step.fault and views.observe(game, step, self._seat) == seen:
                return step.after
        return None

    def _moves_like(self, state: State, real: Step, text: str | None) -> list[Move]:
        legal, game = self._engine.choices(state), self._engine.game
        self._steps_left -= 1
        if isinstance(legal, Step):
            return []
        is_hidden = real.actor != self._seat
        return [m for m in legal if move_text(game, state, m, hide_secrets=is_hidden) == text]

    def _seen_outcomes(self, step: Step) -> list[tuple[int, int]]:
        """Each one's place among the step's outcomes, and its value."""
        told = [e for e in step.events if isinstance(e, Told) and e.channel in ("draw", "roll")]
        return [(at, e.values[0]) for at, e in enumerate(told) if e.audience >> self._seat & 1]

    def _steered(self, state: State, real: Step, move: Move | None, wanted: list[int]) -> Step:
        """Runs the step again and again, putting right one more of the seen outcomes each time."""
        fixed: list[int] = []

        def chance(odds: Odds) -> int:
            value = their_outcome((odds, fixed.pop(0)), odds) if fixed else None
            return self._stream.chance(odds) if value is None else value

        for _ in range(len(wanted) + 1):
            self._steps_left -= 1
            if real.kind in ("start", "given"):
                step = first_step(self._engine, self._start, chance)
            else:
                step = self._engine.step(state, move, chance)
            pairs = zip(self._seen_outcomes(step), wanted, strict=False)
            if not (wrong := [(at, right) for (at, value), right in pairs if value != right]):
                break
            at, right = wrong[0]
            fixed[:] = [*(value for _, value in step.outcomes[:at]), right]
        return step

    def _playout(self, state: State, move: Move) -> _Outcome:
        """By the ranking where play stops."""
        engine, stream = self._engine, self._stream
        steps = [engine.step(state, move, stream.chance)]
        if not steps[0].fault:
            steps += play_out(
                engine,
                lambda state, seat, moves: moves[stream.below(len(moves))],
                stream.chance,
                max_moves=_PLAYOUT_MOVES,
                start=steps[0].after,
            )
        self._steps_left -= len(steps)
        with suppress(Fault):
            keys, winners = engine.ranking(steps[-1].after), engine.winners(steps[-1].after)
            score = sum(map(mul, key_weights(engine.game), keys[0]))
            is_common = len(winners) == len(keys)
            return _Outcome((self._seat in winners) / len(winners), score if is_common else None)
        return _Outcome(1 / engine.game.players, 0)
