"""Hunting for a leak with twins: plays that differ from another only in what a player cannot see.

A twin begins at one unseen choice, made otherwise. It then keeps in step with the play, for as
long as it looks the same to somebody. It may sit out a silent step, or take more of them.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engines.chance import preferring
from engines.steps import Move, Odds, State, Step, action_of
from properties.kernel.leaks.observations import Plays, is_leak
from properties.leaks.guided_plays import GuidedPlayer

_MOST_TWINS = 8
_TRIES_A_STEP = 3


class _Twin(NamedTuple):
    """`steps` follow the play's first `shared`, and end in `state`.

    They look the same as the play's to the `watchers`.
    """

    shared: int
    steps: list[Step]
    state: State
    watchers: list[int]


class Twins:
    def __init__(self, player: GuidedPlayer) -> None:
        self._player, self._observer, self._random = player, player.observer, player.random
        self._seats = sorted(player.bias.watchers) or [*range(self._observer.game.players)]
        self._has_unseen_actions = self._observer.game.has_unseen_actions
        self.steps_taken = 0

    def leaks_along(self, play: Iterable[Step]) -> Iterator[tuple[Plays, int] | None]:
        """Each leak with its watcher, and None after each step."""
        steps: list[Step] = []
        twins: list[_Twin] = []
        started = 0
        for step in play:
            new = _Twin(len(steps), [], step.before, self._seats)
            steps.append(step)
            self.steps_taken += 1
            following = [(twin, self._in_step(twin, step)) for twin in twins]
            fresh = [(new, [each]) for each in self._otherwise(step)]
            fresh += [(new, each) for each in self._out_of_step(step)]
            twins = []
            for twin, others in (*following, *fresh):
                watchers, learner = self._compare(step, others, twin.watchers)
                own, state = [*twin.steps, *others], others[-1].after if others else twin.state
                if learner is not None:
                    yield ([*steps], [*steps[: twin.shared], *own]), learner
                if not watchers or state == step.after:
                    continue
                started += twin is new
                grown = _Twin(twin.shared, own, state, watchers)
                if len(twins) < _MOST_TWINS:
                    twins.append(grown)
                # Each twin gets an even chance, so that a secret from the deal can last the game.
                elif (place := self._random.randrange(started)) < _MOST_TWINS:
                    twins[place] = grown
            yield None

    def _compare(
        self, step: Step, others: list[Step], watchers: list[int]
    ) -> tuple[list[int], int | None]:
        """To whom the step looks the same as the `others`, and somebody to whom they leak."""
        self.steps_taken += 1
        observer, alike = self._observer, []
        for seat in watchers:
            noticed = [each for each in others if not observer.is_silent(each, seat)]
            if observer.is_silent(step, seat):
                if not noticed and (not others or observer.menu(others[-1].after)):
                    alike.append(seat)
                continue
            if len(noticed) != 1 or (other := noticed[0]) is not others[-1]:
                continue
            if observer.move_in(step, seat) != observer.move_in(other, seat):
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
        seen = self._observer.move(step.before, step.move, is_own=False)
        likely = [move for move in legal if seen is None or move.action == step.move.action]
        return [m for m in likely if self._observer.move(step.before, m, is_own=False) == seen]

    def _is_silent(self, step: Step, watchers: list[int]) -> bool:
        """To one of them, and with a way to go on."""
        is_silent = any(self._observer.is_silent(step, seat) for seat in watchers)
        return is_silent and self._observer.menu(step.after) is not None

    def _silent_steps(self, state: State, watchers: list[int]) -> list[Step]:
        """A few at random, or none."""
        observer, taken = self._observer, list[Step]()
        for _ in range(self._random.randint(1, _TRIES_A_STEP)):
            _, legal = observer.menu(state) or (None, ())
            if unseen := [move for move in legal if action_of(observer.game, state, move).unseen]:
                self.steps_taken += 1
                step = observer.engine.step(state, self._random.choice(unseen), self._player.chance)
                if self._is_silent(step, watchers):
                    taken.append(step)
                    state = step.after
        return taken

    def _in_step(self, twin: _Twin, step: Step) -> list[Step]:
        if not self._has_unseen_actions:
            return self._matching(twin.state, step)
        if self._is_silent(step, twin.watchers):
            if self._random.random() < 0.5:
                return []
        elif self._random.random() < 0.3:
            taken = self._silent_steps(twin.state, twin.watchers)
            return taken + self._matching(taken[-1].after if taken else twin.state, step)
        taken = self._matching(twin.state, step)
        if not self._is_silent(step, twin.watchers):
            while 0 < len(taken) <= _TRIES_A_STEP and self._is_silent(taken[-1], twin.watchers):
                if not (more := self._matching(taken[-1].after, step)):
                    break
                taken += more
        return taken

    def _matching(self, state: State, step: Step) -> list[Step]:
        """A step from `state` with a move that looks like this one's, if there is such a move."""
        menu, move = self._observer.menu(state), step.move
        if menu and move and move not in menu[1]:
            if not (alike := self._lookalikes(step, menu[1])):
                return []
            move = self._random.choice(alike)
        chance = preferring(step.outcome_values, self._player.chance)
        return [self._observer.engine.step(state, move, chance)]

    def _out_of_step(self, step: Step) -> Iterator[list[Step]]:
        """Nothing in place of a silent step, and silent steps before any move."""
        if not (self._has_unseen_actions and step.move):
            return
        if self._is_silent(step, self._seats):
            yield []
        if taken := self._silent_steps(step.before, self._seats):
            yield taken + self._matching(taken[-1].after, step)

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
