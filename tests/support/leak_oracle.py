"""`no_leak` by brute force, from its definition in docs/leaks.md.

It shares no code with the checks or with `engines.views`, so that it can judge them.
"""

from functools import cache
from itertools import pairwise, product, zip_longest
from typing import NamedTuple

from engines.places import places
from engines.reference import Reference
from engines.steps import Fault, Said, Told, action_of, argument_values
from rulespec import ir

STEP_COST, PAIR_COST = 100, 1
UNSEEN = ()


class TooLarge(Exception):
    pass


class Heard(NamedTuple):
    channel: str
    subject: str
    content: object


class Look(NamedTuple):
    """A step, to one player."""

    move: tuple | None
    told: tuple[Heard, ...]
    narration: tuple[str, ...]
    view: tuple


def sees(seat, storage, at):
    """Always, and so whatever the state."""
    if isinstance(storage.visibility, dict):
        return bool(storage.visibility[tuple(at)] >> seat & 1)
    return storage.visibility == "public" or (storage.visibility == "private" and at[0] == seat)


def has_seen(seat, marks):
    return bool(marks >> seat & 1)


def leaks(one, other):
    """Whether these looks of a next step, in two plays that have looked the same, are a leak."""
    if one.move != other.move or one == other:
        return False
    for here, there in zip_longest(one.told, other.told):
        if here != there:
            return not _is_given_openly(here, there)
    return True


def _is_given_openly(here, there):
    if any(each and each.channel == "reveal" for each in (here, there)):
        return True
    return bool(here and there) and (here.channel, here.subject) == (there.channel, there.subject)


class Oracle:
    def __init__(self, game, most_work):
        self.game = game
        self.engine = Reference(game)
        self.places = list(places(game))
        self.values = [
            (variable, at)
            for variable in game.variables
            if not variable.internal
            for at in variable.instances()
        ]
        self._work_left = most_work
        self.turn, self.view = cache(self._turn), cache(self._view)
        self._steps_from, self._next_looks = cache(self._steps_from), cache(self._next_looks)

    def spend(self, work):
        self._work_left -= work
        if self._work_left < 0:
            raise TooLarge

    def _turn(self, state):
        """Who is to act and their legal moves, or None if working them out is a fault."""
        try:
            return self.engine.actor(state), tuple(self.engine.moves(state))
        except Fault:
            return None

    def _view(self, seat, state):
        """What the seat sees between steps, or None if the legal moves fault."""
        if self.turn(state) is None:
            return None
        actor, moves = self.turn(state)
        values = tuple(state[v.cell(at)] for v, at in self.values if sees(seat, v, at))
        zones = tuple(self._zone_view(seat, state, place) for place in self.places)
        return values, zones, state[ir.PHASE_CELL], actor, moves if actor == seat else ()

    def granted(self, seat, state):
        """What a test that changes lets the seat see, as if it were revealed. May raise `Fault`."""
        found = []
        for sight in self.game.sights:
            storage = sight.storage
            for at in storage.instances():
                if not sees(seat, storage, at) and self.engine.evaluate(
                    sight.test, state, (*at, seat)
                ):
                    width = getattr(storage, "marks_offset", 1)
                    held = state[storage.cell(at) :][:width]
                    found.append(Heard("reveal", storage.label(at), held))
        return found

    def _zone_view(self, seat, state, place):
        whole = sees(seat, place.zone, place.at)
        if place.zone.capacity is None:
            return tuple(place.counts(state)) if whole else sum(place.counts(state))
        # Everybody knows who has seen which piece of a row, and which lie face up.
        return tuple(
            (kind if whole or has_seen(seat, marks) else None, marks)
            for kind, marks in zip(place.pieces(state), place.marks(state), strict=True)
        )

    def look(self, seat, step):
        """None for a step that is not compared."""
        if step.ends_play or (view := self.view(seat, step.after)) is None:
            return None
        told = self.granted(seat, step.before) + self.granted(seat, step.after)
        told += [
            Heard(event.channel, event.subject, event.text)
            for event in step.events
            if isinstance(event, Told) and event.channel != "ranking" and event.audience >> seat & 1
            if not event.span.text.startswith("seen by")
        ]
        if self.engine.is_over(step.after):
            told.append(Heard("ranking", "", tuple(self.engine.standings(step.after).rows)))
        narration = tuple(event.text for event in step.events if isinstance(event, Said))
        return Look(self._move_seen(seat, step), tuple(told), narration, view)

    def is_silent(self, seat, step):
        return self.look(seat, step) == Look(UNSEEN, (), (), self.view(seat, step.before))

    def looks(self, seat, play):
        return [self.look(seat, step) for step in play if not self.is_silent(seat, step)]

    def _move_seen(self, seat, step):
        if step.move is None:
            return None
        action = action_of(self.game, step.before, step.move)
        if action.unseen and step.actor != seat:
            return UNSEEN
        arguments = tuple(
            None if parameter.secret and step.actor != seat else values
            for parameter, values in argument_values(action, step.move)
        )
        return step.actor, action.name, arguments

    def _steps_from(self, state):
        steps = []
        for step in self.engine.steps_from(state):
            self.spend(STEP_COST)
            if not step.ends_play:
                steps.append(step)
        return steps

    def reachable_steps(self):
        start = self.engine.start()
        states = [] if start.ends_play else [start.after]
        found, steps = set(states), []
        for state in states:
            for step in self._steps_from(state):
                steps.append(step)
                if step.after not in found:
                    found.add(step.after)
                    states.append(step.after)
        return steps

    def _next_looks(self, seat, state):
        """By move as the seat sees it, then by look, where silent steps and one more lead to."""
        found, states = {}, [state]
        for step in (step for each in states for step in self._steps_from(each)):
            self.spend(PAIR_COST)
            if self.is_silent(seat, step):
                states += [step.after] * (step.after not in states)
            elif look := self.look(seat, step):
                found.setdefault(look.move, {}).setdefault(look, set()).add(step.after)
        return found

    def shortest_leak(self):
        """In steps that are not silent."""
        start = self.engine.start()
        if start.ends_play:
            return None
        # A seat, and the ends of two plays that have looked the same to it.
        alike = {(seat, start.after, start.after) for seat in range(self.game.players)}
        met, length = set(alike), 0
        while alike:
            length += 1
            following = set()
            for seat, state, twin in sorted(alike):
                ours, theirs = self._next_looks(seat, state), self._next_looks(seat, twin)
                for move in filter(theirs.__contains__, ours):
                    for one, other in product(ours[move], theirs[move]):
                        self.spend(PAIR_COST)
                        if leaks(one, other):
                            return length
                        if one == other:
                            for ends in product(ours[move][one], theirs[move][other]):
                                self.spend(PAIR_COST)
                                following.add((seat, *sorted(ends)))
            alike = following - met
            met |= alike
        return None

    def confirms(self, finding):
        plays = finding.steps, finding.twin
        if not all(map(self._is_play, plays)):
            return False
        if any(self.is_silent(finding.watcher, play[-1]) for play in plays):
            return False
        ours, theirs = (self.looks(finding.watcher, play) for play in plays)
        if None in ours or None in theirs:
            return False
        return ours[:-1] == theirs[:-1] and leaks(ours[-1], theirs[-1])

    def _is_play(self, steps):
        joined = all(step.after == following.before for step, following in pairwise(steps))
        return joined and steps[0].after == self.game.initial
