"""Playing a guess at the hidden choices against what one seat saw."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from random import Random

from engines.adapters.evidence import (
    WRONG_TURN,
    Judge,
    Misfit,
    Sight,
    Value,
    masked,
    move_values,
    secret_slots,
    seen_outcomes,
)
from engines.adapters.hidden_pieces import Choice, Trail
from engines.reference import Reference
from engines.steps import Fault, Move, Odds, State, Step, action_of

_MOVES_TRIED = 40
# The place, among a step's choices, of its secret move.
MOVE = -1


@dataclass
class Guess:
    """`plan` holds the choices to keep where they can be, and `wishes` values for secret moves.

    `trade` is the outcome that was just revised, and what took its place.
    """

    steps: list[Step] = field(default_factory=list)
    plan: dict[Choice, int | Move] = field(default_factory=dict)
    wishes: dict[Choice, Counter[Value]] = field(default_factory=dict)
    trade: tuple[Value, ...] = ()
    hidden: list[Choice] = field(default_factory=list)
    trails: list[Trail] = field(default_factory=list)
    fitting: int = 0
    misfit: Misfit | None = None

    @property
    def shortfall(self) -> tuple[int, tuple[int, int]]:
        return -self.fitting, self.misfit.distance if self.misfit else (0, 0)

    def copy(self) -> "Guess":
        return replace(self, plan=dict(self.plan), wishes={}, trade=())


class Replayer:
    """`effort` counts the steps that it has run."""

    def __init__(
        self, engine: Reference, seat: int, sights: Sequence[Sight], random: Random
    ) -> None:
        self._engine, self._seat, self._sights, self._random = engine, seat, sights, random
        self.judge, self.effort = Judge(engine.game, seat), 0

    def played(self, guess: Guess, start: int) -> Guess:
        """Plays again from step `start`, up to the first that does not fit."""
        self.effort += 1
        guess.steps, guess.misfit = guess.steps[:start], None
        guess.trails = guess.trails[:start]
        guess.hidden = [each for each in guess.hidden if each.step < start]
        for number in range(start, len(self._sights)):
            try:
                guess.misfit = self._extend(guess, number)
            except Fault:
                guess.misfit = WRONG_TURN
            if guess.misfit:
                guess.fitting = number
                return guess
        guess.fitting = len(self._sights)
        return guess

    def _extend(self, guess: Guess, number: int) -> Misfit | None:
        engine, sight = self._engine, self._sights[number]
        state = guess.steps[-1].after if guess.steps else engine.game.initial
        if sight.kind == "halt":
            if not isinstance(halt := engine.choices(state), Step):
                return WRONG_TURN
            guess.steps.append(halt)
            return self.judge.of_step(halt, sight)
        if engine.actor(state) != sight.actor:
            return WRONG_TURN
        if sight.offered is not None and (legal := engine.moves(state)) != sight.offered:
            return Misfit((4, len(set(legal) ^ set(sight.offered))))
        moves = self._moves(guess, number, state)
        if isinstance(moves, Misfit):
            return moves
        if sight.kind == "waiting":
            guess.steps.append(Step("move", state, state, sight.actor, moves[0]))
            return None if moves[0] or engine.moves(state) else WRONG_TURN
        tried = []
        for move in moves:
            step = self._step(guess, number, state, move)
            tried.append((step, misfit := self.judge.of_step(step, sight)))
            if not misfit:
                break
        step, misfit = min(tried, key=lambda each: each[1].distance if each[1] else (0, 0))
        guess.steps.append(step)
        if step.move and step.actor != self._seat and secret_slots(engine.game, state, step.move):
            guess.plan[Choice(number, MOVE)] = step.move
            guess.hidden.append(Choice(number, MOVE))
        seen = seen_outcomes(step, self._seat)
        guess.hidden += (Choice(number, at) for at in range(len(step.outcomes)) if at not in seen)
        return misfit

    def _moves(self, guess: Guess, number: int, state: State) -> Sequence[Move | None] | Misfit:
        """Those to try, in order. A secret one that is no longer legal gives way to its like."""
        game, sight, choice = self._engine.game, self._sights[number], Choice(number, MOVE)
        if sight.move is None or sight.actor == self._seat:
            return [sight.move]
        if not secret_slots(game, state, sight.move):
            return self.judge.of_move(state, sight.move) or [sight.move]
        wish = guess.wishes.get(choice)
        if isinstance(kept := guess.plan.get(choice), Move):
            if not self.judge.of_move(state, kept):
                return [kept]
            wish = move_values(game, state, kept)
            wish = wish - Counter(guess.trade[:1]) + Counter(guess.trade[1:])
        legal = (each for each in self._engine.moves(state) if each.action == sight.move.action)
        if not (moves := [each for each in legal if masked(game, state, each) == sight.move]):
            # An empty handful can be judged in place of a secret one. Other blanks would mislead.
            is_fair = all(
                p.handful for p in action_of(game, state, sight.move).parameters if p.secret
            )
            return (self.judge.of_move(state, sight.move) if is_fair else None) or Misfit((3, 0))
        self._random.shuffle(moves)
        if wish:
            values = {each: move_values(game, state, each) for each in moves}
            moves.sort(key=lambda each: ((wish - values[each]).total(), values[each].total()))
        return moves[:_MOVES_TRIED]

    def _step(self, guess: Guess, number: int, state: State, move: Move | None) -> Step:
        """Only running a step shows which of its outcomes are seen, so it may be run again."""
        plan, real = guess.plan, self._sights[number].outcomes

        def chance(odds: Odds) -> int:
            planned = plan.get(choice := Choice(number, next(places)))
            if not (isinstance(planned, int) and weight_of(odds, planned)):
                plan[choice] = planned = odds.at(self._random.randrange(odds.total))
            return planned

        tried: list[dict[Choice, int]] = []
        while True:
            places, self.effort = count(), self.effort + 1
            step = self._engine.step(state, move, chance)
            seen = [Choice(number, at) for at in seen_outcomes(step, self._seat)]
            forced = dict(zip(seen, real, strict=False))
            if forced in tried or all(plan[each] == value for each, value in forced.items()):
                break
            tried.append(forced)
            plan.update(forced)
        plan.update(forced)
        return step


def weight_of(odds: Odds, value: int) -> int:
    if value not in odds.values:
        return 0
    return odds.weights[odds.values.index(value)] if odds.weights else 1
