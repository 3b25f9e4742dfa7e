"""Deciding `no_leak` exactly, by following each set of states that a player cannot tell apart.

The walk is breadth first, so the first leak that it meets is a shortest. A set is passed over if
every two of its states have been in one before, so there are no more sets than pairs of states.
A set takes in all that silent steps lead to, and they add nothing to its depth.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engines.reference import Reference
from engines.steps import Move, State, Step
from properties.graphs.walk import Walk
from properties.kernel.leaks.observations import Item, Observation, Observer, Plays, is_excused
from properties.kernel.proofs import Proof, excuses
from rulespec import ir

# Reading so many steps again costs about as much as taking one.
_REVISITS_A_STEP = 10


class _Trail(NamedTuple):
    """A play, by its last step."""

    step: Step
    earlier: "_Trail | None"

    def steps(self) -> list[Step]:
        found, trail = [], self
        while trail.earlier:
            found.append(trail.step)
            trail = trail.earlier
        return [trail.step, *reversed(found)]


class _Edge(NamedTuple):
    """A step, the number of the state that it leads to, and how each seat sees it, if at all."""

    step: Step
    target: int
    seen: tuple[tuple[Move | None, Observation] | None, ...]


@dataclass(eq=False, slots=True)
class _Set:
    """The numbers of states that `seat` cannot tell apart after `depth` steps, with their plays."""

    seat: int
    trails: dict[int, _Trail]
    depth: int


class InformationSets:
    """Leaks from states that no `known` excuses are looked for apart from the others.

    A step of the `walk` is a leak with its watcher, or more often None, so that it can be paused.
    """

    def __init__(self, engine: Reference) -> None:
        self._observer = observer = Observer(engine)
        self._excuses = excuses(engine.game, ir.NO_LEAK)
        self._has_leak = self._has_unexpected_leak = False
        start, seats = observer.engine.start(), range(observer.game.players)
        self.states = {start.after: 0}
        self._edges: dict[int, list[_Edge]] = {}
        self._shared: dict[Observation, Observation] = {}
        self._partners: list[dict[int, int]] = [defaultdict(int) for _ in seats]
        self.work = self.depth = 0
        roots = (_Set(seat, {0: _Trail(start, None)}, 0) for seat in seats)
        self.walk = Walk(() if observer.of(start, 0) is None else roots, self._successors)

    def proof(self) -> Proof | None:
        if not self.walk.is_complete or self._has_unexpected_leak:
            return None
        game = self._observer.game
        detail = f"for every two plays, through all {len(self.states):,} reachable states"
        return Proof(game, ir.NO_LEAK, "exhaustive", detail, is_partial=self._has_leak)

    def _successors(self, source: _Set) -> Iterator[tuple[tuple[Plays, int] | None, _Set | None]]:
        seat, self.depth, holds = source.seat, source.depth, self._observer.engine.holds
        by_move: dict[Move | None, dict[Observation, dict[int, _Trail]]] = defaultdict(dict)
        unexpected: dict[Move | None, dict[Observation, _Trail]] = defaultdict(dict)
        members = [*source.trails.items()]
        for state, trail in members:
            if state not in self._edges:
                yield from self._expand(state, trail.step.after)
            is_unexpected = not any(holds(each, trail.step.after) for each in self._excuses)
            for step, target, seen in self._edges[state]:
                look, longer = seen[seat], _Trail(step, trail)
                if look is None:
                    if source.trails.setdefault(target, longer) is longer:
                        members.append((target, longer))
                    continue
                move, observation = look
                by_move[move].setdefault(observation, {}).setdefault(target, longer)
                if is_unexpected:
                    unexpected[move].setdefault(observation, longer)
            self.work += len(self._edges[state]) // _REVISITS_A_STEP
            yield None, None
        # The walk keeps every set, but never needs its plays again.
        source.trails.clear()
        for move, outcomes in by_move.items():
            each = {seen: next(iter(alike.values())) for seen, alike in outcomes.items()}
            for among in (unexpected[move], each):
                if pair := _leaking_pair([*among]):
                    self._has_leak = True
                    self._has_unexpected_leak |= among is not each
                    one, other = (among[observation].steps() for observation in pair)
                    yield ((one, other), seat), None
            for alike in outcomes.values():
                if _adds_a_pair(self._partners[seat], [*alike]):
                    yield None, _Set(seat, alike, self.depth + 1)

    def _expand(self, number: int, state: State) -> Iterator[tuple[None, None]]:
        observer, edges = self._observer, []
        for step in observer.engine.steps_from(state):
            self.work += 1
            yield None, None
            seen: list[tuple[Move | None, Observation] | None] = []
            for seat in range(observer.game.players):
                if not (observation := observer.of(step, seat)):
                    break
                if observer.is_silent(step, seat):
                    seen.append(None)
                    continue
                shared = self._shared.setdefault(observation, observation)
                seen.append((observer.move_in(step, seat), shared))
            if seen:
                target = self.states.setdefault(step.after, len(self.states))
                edges.append(_Edge(step, target, tuple(seen)))
        self._edges[number] = edges


def _adds_a_pair(partners: dict[int, int], states: Sequence[int]) -> bool:
    together = sum(1 << state for state in states)
    if all(partners[state] & together == together for state in states):
        return False
    for state in states:
        partners[state] |= together
    return True


def _leaking_pair(observations: Sequence[Observation]) -> tuple[Observation, Observation] | None:
    """Two of these different observations that nothing excuses."""
    first_after: dict[tuple[Item, ...], Observation] = {}
    for observation in observations if len(observations) > 1 else ():
        for length in range(len(observation.told) + 1):
            item = _item_at(observation, length)
            if not (item and item.channel == "reveal"):
                other = first_after.setdefault(observation.told[:length], observation)
                both_end = item is None and other is not observation
                if both_end or not is_excused(item, _item_at(other, length)):
                    return other, observation
    return None


def _item_at(observation: Observation, position: int) -> Item | None:
    return observation.told[position] if position < len(observation.told) else None
