"""The steps and menus that reading does not clear, even with what the players remember.

A stop is a phase, and whose turn it is. A watcher remembers a value at a stop if any two plays that
look alike to them agree on it there. All is remembered at the start, and each step into a stop
strikes out what it does not surely keep, until none strikes out more.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

from properties.kernel.leaks.no_leak.close_reading import CloseStep
from properties.kernel.leaks.origins import MOST_INSTANCES, Known, Origins, Unreadable
from properties.kernel.leaks.reading import Reading, shows_only_the_known
from rulespec import ir
from rulespec.ir.analysis import traits, walk

# The origin and number of a step, or None for the number of a menu.
Doubt = tuple[int | None, int | None]


class _Subject(NamedTuple):
    """One instance, or the sum of several."""

    storage: ir.Storage
    instances: tuple[tuple[int, ...], ...]

    def read(self, origins: Origins) -> Known:
        values = [origins.read(self.storage, at) for at in self.instances]
        return origins.total(*values) if len(values) > 1 else values[0]


class _Stop(NamedTuple):
    phase: int
    turn: int


# Who remembers each subject, one bit a seat.
_Memory = dict[_Subject, int]


@lru_cache(1)
def doubts(reading: Reading) -> list[Doubt]:
    steps = [*reading.steps()]
    found: list[Doubt] = [(o, n or 0) for o, n in steps if not reading.step(o or 0, n).is_clear]
    phases = dict.fromkeys(origin for origin, _ in steps if origin is not None)
    found += ((phase, None) for phase in phases if not reading.is_menu_clear(phase))
    memories, hopes = _Memories(reading), [(origin or 0, number) for origin, number in found]
    if not any(memories.may_clear(*each) for each in hopes):
        return found
    memories.settle()
    return [doubt for doubt, each in zip(found, hopes, strict=True) if not memories.clears(*each)]


def _subjects(game: ir.Game) -> Iterator[_Subject]:
    """Of a handful that is chosen `by all`, the size may be known though the pieces are not."""
    for storage in (*game.variables, *game.zones):
        if storage.visibility != "public" and storage.length <= MOST_INSTANCES:
            yield from (_Subject(storage, (at,)) for at in storage.instances())
    for record in (each for each in game.records if each.parameter.handful):
        for seat in range(game.players):
            own = (at for at in record.variable.instances() if at[0] == seat)
            yield _Subject(record.variable, (*own,))


class _Step(CloseStep):
    def __init__(self, game: ir.Game, on_leaving: Callable[["_Step", int], None]) -> None:
        super().__init__(game)
        self._on_leaving = on_leaving

    def _leave(self, phases: Sequence[int]) -> None:
        for phase in phases:
            self._on_leaving(self, phase)
        super()._leave(phases)

    def remembering(self, memory: _Memory) -> _Memory:
        """As much of it as the plays agree on here."""
        found = {}
        for subject, mask in memory.items():
            if not self.agree(mask, value := [subject.read(self)]):
                seats = (1 << n for n in range(self.players) if mask >> n & 1)
                mask = sum(each for each in seats if self.agree(each, value))
            if mask:
                found[subject] = mask
        return found


class _Memories:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._game = reading, reading.game
        self._everything = dict.fromkeys(_subjects(self._game), (1 << self._game.players) - 1)
        self._held: dict[_Stop, _Memory] = {}
        self._waiting: dict[_Stop, None] = {}
        self._turn = cache(self._turn_in)

    def _turn_in(self, number: int) -> ir.Variable | None:
        """The public variable that says who acts, or that elsewhere does and is read here."""
        phase, seats = self._game.phases[number], (0, self._game.players - 1)
        actors = (each.actor.value for each in self._game.phases if each.actor)
        turns = {each.variable for each in actors if isinstance(each, ir.Load) and not each.indices}
        code = [each for each in (phase.actor, phase.procedure) if each]
        for each in (traits(part).reads for part in walk(code)):
            if isinstance(each, ir.Variable) and each in turns and each.visibility == "public":
                return each if (each.type.low, each.type.high) == seats else None
        return None

    def _stops(self, phase: int, step: _Step | None = None) -> list[_Stop]:
        """Those of the phase, or those that the step may now go to."""
        if phase == self._game.over:
            return []
        if not (variable := self._turn(phase)):
            return [_Stop(phase, 0)]
        turn = step.read(variable, ()) if step else None
        return [
            _Stop(phase, n)
            for n in range(self._game.players)
            if turn == n or not isinstance(turn, int)
        ]

    def _at(self, stop: _Stop, memory: _Memory, on_leaving: Callable[[_Step, int], None]) -> _Step:
        step = _Step(self._game, on_leaving)
        if variable := self._turn(stop.phase):
            step.write(variable, (), stop.turn)
            step.entry = step.versions
        for subject, mask in memory.items():
            step.learn(mask, subject.read(step))
        return step

    def _is_clear(
        self,
        stop: _Stop,
        number: int | None,
        memory: _Memory,
        on_leaving: Callable[[_Step, int], None] = lambda *_: None,
    ) -> bool:
        phase, step = self._game.phases[stop.phase], self._at(stop, memory, on_leaving)
        if number is None:
            return shows_only_the_known(step, phase)
        with suppress(Unreadable, RecursionError):
            return step.followed(stop.phase, number if phase.actor else None).is_clear
        return False

    def may_clear(self, phase: int, number: int | None) -> bool:
        """Whether it would be clear if nobody ever forgot anything."""
        return all(self._is_clear(each, number, self._everything) for each in self._stops(phase))

    def clears(self, phase: int, number: int | None) -> bool:
        """Once the memories are settled."""
        held = (each for each in self._held.items() if each[0].phase == phase)
        return all(self._is_clear(stop, number, memory) for stop, memory in held)

    def settle(self) -> None:
        for stop in self._stops(0):
            self._keep(stop, self._everything)
        while self._waiting:
            del self._waiting[stop := next(iter(self._waiting))]
            phase = self._game.phases[stop.phase]
            for number in range(len(phase.actions)) if phase.actor else [0]:
                if not self._is_clear(stop, number, self._held[stop], self._arrive):
                    exits = self._reading.step(stop.phase, number if phase.actor else None).exits
                    for target in (each for to in exits for each in self._stops(to)):
                        self._keep(target, {})

    def _arrive(self, step: _Step, phase: int) -> None:
        for stop in self._stops(phase, step):
            self._keep(stop, step.remembering(self._held.get(stop, self._everything)))

    def _keep(self, stop: _Stop, memory: _Memory) -> None:
        if self._held.get(stop) != memory:
            self._held[stop], self._waiting[stop] = memory, None
