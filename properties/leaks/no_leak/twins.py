"""Hunting for a leak with twins: plays that differ from another only in what a player cannot see.

A twin begins at one unseen choice, made otherwise. It then keeps in step with the play, for as
long as it looks the same to somebody.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engines.chance import preferring
from engines.steps import Move, Odds, Step
from properties.leaks.guided_plays import GuidedPlayer
from properties.leaks.no_leak.findings import Pairs
from properties.leaks.observations import is_leak

_MOST_TWINS = 8
_TRIES_A_STEP = 3


class _Twin(NamedTuple):
    """`steps` are those since it began. They look the same as the play's to the `watchers`."""

    steps: list[Step]
    watchers: list[int]


class Twins:
    def __init__(self, player: GuidedPlayer) -> None:
        self._player, self._observer, self._random = player, player.observer, player.random
        self._seats = sorted(player.bias.watchers) or [*range(self._observer.game.players)]
        self.steps_taken = 0

    def leaks_along(self, play: Iterable[Step]) -> Iterator[tuple[Pairs, int] | None]:
        """Each leak with its watcher, and None after each step."""
        steps: list[Step] = []
        twins: list[_Twin] = []
        started = 0
        for step in play:
            steps.append(step)
            self.steps_taken += 1
            following = [(twin, self._in_step(twin, step)) for twin in twins]
            fresh = [(_Twin([], self._seats), each) for each in self._otherwise(step)]
            twins = []
            for twin, other in (*following, *fresh):
                watchers, learner = self._compare(step, other, twin.watchers)
                if other and learner is not None:
                    whole = [*steps[: -1 - len(twin.steps)], *twin.steps, other]
                    yield [*zip(steps, whole, strict=True)], learner
                if not (other and watchers and other.after != step.after):
                    continue
                started += not twin.steps
                grown = _Twin([*twin.steps, other], watchers)
                if len(twins) < _MOST_TWINS:
                    twins.append(grown)
                # Each twin gets an even chance, so that a secret from the deal can last the game.
                elif (place := self._random.randrange(started)) < _MOST_TWINS:
                    twins[place] = grown
            yield None

    def _compare(
        self, step: Step, other: Step | None, watchers: list[int]
    ) -> tuple[list[int], int | None]:
        """To whom the steps look the same, and somebody to whom they leak."""
        self.steps_taken += 1
        observer, alike = self._observer, []
        for seat in watchers if other else ():
            assert other
            if step.move != other.move and seat == step.actor:
                continue
            ours, theirs = observer.of(step, seat), observer.of(other, seat)
            if ours and theirs and is_leak(ours, theirs):
                return [], seat
            if ours and ours == theirs:
                alike.append(seat)
        return alike, None

    def _lookalikes(self, step: Step, legal: Iterable[Move]) -> list[Move]:
        """The moves that others cannot tell from the step's."""
        assert step.move
        same_action = [move for move in legal if move.action == step.move.action]
        seen = self._observer.move(step.before, step.move, is_own=False)
        return [m for m in same_action if self._observer.move(step.before, m, is_own=False) == seen]

    def _in_step(self, twin: _Twin, step: Step) -> Step | None:
        state, move = twin.steps[-1].after, step.move
        menu = self._observer.menu(state)
        if menu and move and move not in menu[1]:
            if not (alike := self._lookalikes(step, menu[1])):
                return None
            move = self._random.choice(alike)
        chance = preferring(step.outcome_values, self._player.chance)
        return self._observer.engine.step(state, move, chance)

    def _otherwise(self, step: Step) -> Iterator[Step]:
        """The step again, with one choice changed that not every watcher sees."""
        engine, outcomes, chance = self._observer.engine, step.outcome_values, self._player.chance
        if step.move and (menu := self._observer.menu(step.before)):
            others = [move for move in self._lookalikes(step, menu[1]) if move != step.move]
            for move in self._random.sample(others, min(len(others), _TRIES_A_STEP - 1)):
                yield engine.step(step.before, move, preferring(outcomes, chance))
        unseen = [
            position
            for position, event in enumerate(step.chance_events)
            if not all(event.audience >> seat & 1 for seat in self._seats)
        ]
        for at in self._random.sample(unseen, min(len(unseen), 2 * _TRIES_A_STEP)):
            if (value := self._another(*step.outcomes[at])) is not None:
                changed = [*outcomes[:at], value, *outcomes[at + 1 :]]
                yield engine.step(step.before, step.move, preferring(changed, chance))

    def _another(self, odds: Odds, value: int) -> int | None:
        tries = (self._player.chance(odds) for _ in range(4 * _TRIES_A_STEP))
        return next((each for each in tries if each != value), None)
