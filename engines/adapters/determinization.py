"""Playing a guess at the hidden choices against what one seat saw."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from random import Random

from engines.adapters.evidence import (
    WRONG_TURN,
    Evidence,
    Matcher,
    Mismatch,
    Value,
    masked,
    move_values,
    secret_slots,
    seen_outcomes,
)
from engines.adapters.hidden_pieces import Choice, Locations
from engines.chance import drawn, preferring
from engines.reference import Reference
from engines.steps import Fault, Move, State, Step, action_of

_MOVES_TRIED = 40
# The place, among a step's choices, of its secret move.
MOVE = -1


@dataclass
class Guess:
    """`plan` holds the choices to keep where they can be, and `hints` values for secret moves.

    `trade` is the outcome that was just revised, and what took its place.
    """

    steps: list[Step] = field(default_factory=list)
    plan: dict[Choice, int | Move] = field(default_factory=dict)
    hints: dict[Choice, Counter[Value]] = field(default_factory=dict)
    trade: tuple[Value, ...] = ()
    hidden: list[Choice] = field(default_factory=list)
    locations: list[Locations] = field(default_factory=list)
    fitting: int = 0
    mismatch: Mismatch | None = None

    @property
    def shortfall(self) -> tuple[int, tuple[int, int]]:
        return -self.fitting, self.mismatch.distance if self.mismatch else (0, 0)

    def copy(self) -> "Guess":
        return replace(self, plan=dict(self.plan), hints={}, trade=())


class Replayer:
    """`effort` counts the steps that it has run."""

    def __init__(
        self, engine: Reference, seat: int, evidence: Sequence[Evidence], random: Random
    ) -> None:
        self._engine, self._seat, self._evidence, self._random = engine, seat, evidence, random
        self.chance = drawn(random.randrange)
        self.matcher, self.effort = Matcher(engine.game, seat), 0

    def played(self, guess: Guess, start: int) -> Guess:
        """Plays again from step `start`, up to the first that does not fit."""
        self.effort += 1
        guess.steps, guess.mismatch = guess.steps[:start], None
        guess.locations = guess.locations[:start]
        guess.hidden = [each for each in guess.hidden if each.step < start]
        for number in range(start, len(self._evidence)):
            try:
                guess.mismatch = self._extend(guess, number)
            except Fault:
                guess.mismatch = WRONG_TURN
            if guess.mismatch:
                guess.fitting = number
                return guess
        guess.fitting = len(self._evidence)
        return guess

    def _extend(self, guess: Guess, number: int) -> Mismatch | None:
        engine, sight = self._engine, self._evidence[number]
        state = guess.steps[-1].after if guess.steps else engine.game.initial
        if sight.kind == "halt":
            if not isinstance(halt := engine.choices(state), Step):
                return WRONG_TURN
            guess.steps.append(halt)
            return self.matcher.of_step(halt, sight)
        if engine.actor(state) != sight.actor:
            return WRONG_TURN
        if sight.offered is not None and (legal := engine.moves(state)) != sight.offered:
            return Mismatch((4, len(set(legal) ^ set(sight.offered))))
        moves = self._moves(guess, number, state)
        if isinstance(moves, Mismatch):
            return moves
        if sight.kind == "waiting":
            guess.steps.append(Step("move", state, state, sight.actor, moves[0]))
            return None if moves[0] or engine.moves(state) else WRONG_TURN
        tried = []
        for move in moves:
            step = self._step(guess, number, state, move)
            tried.append((step, mismatch := self.matcher.of_step(step, sight)))
            if not mismatch:
                break
        step, mismatch = min(tried, key=lambda each: each[1].distance if each[1] else (0, 0))
        guess.steps.append(step)
        if step.move and step.actor != self._seat and secret_slots(engine.game, state, step.move):
            guess.plan[Choice(number, MOVE)] = step.move
            guess.hidden.append(Choice(number, MOVE))
        seen = seen_outcomes(step, self._seat)
        guess.hidden += (Choice(number, at) for at in range(len(step.outcomes)) if at not in seen)
        return mismatch

    def _moves(self, guess: Guess, number: int, state: State) -> Sequence[Move | None] | Mismatch:
        """Those to try, in order. A secret one that is no longer legal gives way to its like."""
        game, sight, choice = self._engine.game, self._evidence[number], Choice(number, MOVE)
        if sight.move is None or sight.actor == self._seat:
            return [sight.move]
        if not secret_slots(game, state, sight.move):
            return self.matcher.of_move(state, sight.move) or [sight.move]
        hint = guess.hints.get(choice)
        if isinstance(kept := guess.plan.get(choice), Move):
            if not self.matcher.of_move(state, kept):
                return [kept]
            hint = move_values(game, state, kept)
            hint = hint - Counter(guess.trade[:1]) + Counter(guess.trade[1:])
        legal = (each for each in self._engine.moves(state) if each.action == sight.move.action)
        if not (moves := [each for each in legal if masked(game, state, each) == sight.move]):
            # An empty handful can be judged in place of a secret one. Other blanks would mislead.
            secrets = (p for p in action_of(game, state, sight.move).parameters if p.secret)
            is_fair = all(each.handful for each in secrets)
            return (is_fair and self.matcher.of_move(state, sight.move)) or Mismatch((3, 0))
        self._random.shuffle(moves)
        if hint:
            values = {each: move_values(game, state, each) for each in moves}
            moves.sort(key=lambda each: ((hint - values[each]).total(), values[each].total()))
        return moves[:_MOVES_TRIED]

    def _step(self, guess: Guess, number: int, state: State, move: Move | None) -> Step:
        """Only running a step shows which of its outcomes are seen, so it may be run again."""
        plan, real = guess.plan, self._evidence[number].outcomes

        tried: list[dict[Choice, int]] = []
        while True:
            self.effort += 1
            planned = (plan.get(Choice(number, at)) for at in count())
            step = self._engine.step(state, move, preferring(planned, self.chance))
            plan.update((Choice(number, at), n) for at, (_, n) in enumerate(step.outcomes))
            seen = [Choice(number, at) for at in seen_outcomes(step, self._seat)]
            forced = dict(zip(seen, real, strict=False))
            if forced in tried or all(plan[each] == value for each, value in forced.items()):
                break
            tried.append(forced)
            plan.update(forced)
        plan.update(forced)
        return step
