"""Work that can be cut into ranges of game numbers, and done here or on a cluster."""

from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, fields, replace
from time import perf_counter
from typing import Any, NamedTuple, Protocol, Self, TypeVar

import numpy as np

from engines.native.threads import available_cores
from engines.readings.alignment import is_aligned
from engines.readings.differences import Readings
from engines.readings.following import follow
from engines.simulation.simulator import Batch, Ending, Followed, Setup, Simulator
from properties.lapses import counts_of
from rulespec import ir
from variants.statistics.totals import Partings, Totalled, Totals, columns


class Side(NamedTuple):
    """A game, and how it is played."""

    game: ir.Game
    setup: Setup


class Simulators:
    """Makes each side's simulator once, since that may mean compiling."""

    def __init__(self, engine: str | None, jobs: int | None) -> None:
        self.engine, self.jobs = engine, jobs
        self._made: dict[Hashable, Simulator] = {}

    @property
    def notices(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(n for each in self._made.values() for n in each.notices))

    def of(self, sides: Sequence[Side], games: int) -> list[Simulator]:
        def make(side: Side) -> None:
            simulator = Simulator(*side, engine=self.engine, jobs=self.jobs, games=games)
            self._made[_key(side)] = simulator

        missing = {_key(side): side for side in sides if _key(side) not in self._made}
        pool = ThreadPoolExecutor(self.jobs or available_cores())
        try:
            list((pool.map if len(missing) > 1 else map)(make, missing.values()))
        finally:
            pool.shutdown(cancel_futures=True)
        return [self._made[_key(side)] for side in sides]


def _key(side: Side) -> Hashable:
    """The steps of a saved opening cannot be hashed, but its simulator keeps it alive."""
    return side.game, replace(side.setup, start=None), id(side.setup.start)


class Sums(Protocol):
    @property
    def games(self) -> int: ...

    def __add__(self, other: Self, /) -> Self: ...


S = TypeVar("S", bound=Sums)
S_co = TypeVar("S_co", bound=Sums, covariant=True)


class Task(Protocol[S_co]):
    @property
    def sides(self) -> tuple[Side, ...]: ...

    def nothing(self) -> S_co:
        """The sums over no games."""

    def play(self, simulators: list[Simulator], numbers: range) -> Generator[S_co]:
        """Sums over successive stretches of `numbers`, given a simulator for each side."""


@dataclass(frozen=True)
class Playing:
    """Plays every side in full, on the same seeds."""

    sides: tuple[Side, ...]

    def nothing(self) -> Totalled:
        batches = [Batch.empty(*side, range(0)) for side in self.sides]
        return self._totalled(batches, lambda _, totals: totals)

    def play(self, simulators: list[Simulator], numbers: range) -> Generator[Totalled]:
        waits = [0.0] * len(simulators)
        clock = perf_counter()

        def signed(side: int, totals: Totals) -> Totals:
            seconds, waits[side] = waits[side], 0
            engines, notices = {simulators[side].engine}, simulators[side].notices
            return replace(
                totals, seconds=seconds, engines=frozenset(engines), notices=frozenset(notices)
            )

        with ExitStack() as stack:
            streams = [closed_by(stack, each.batches(numbers)) for each in simulators]
            held = [Batch.empty(*side, range(0)) for side in self.sides]
            left = len(numbers)
            while left:
                for side, stream in enumerate(streams):
                    if not len(held[side].endings):
                        held[side] = next(stream)
                        # Engines play ahead while we add up, so all the time is theirs.
                        waits[side] -= clock - (clock := perf_counter())
                size = min(len(batch.endings) for batch in held)
                yield self._totalled([_rows(batch, 0, size) for batch in held], signed)
                held, left = [_rows(batch, size, None) for batch in held], left - size

    def _totalled(self, batches: list[Batch], sign: Callable[[int, Totals], Totals]) -> Totalled:
        figures = [
            dict(columns(game, batch, leads=setup.leads))
            for (game, setup), batch in zip(self.sides, batches, strict=True)
        ]
        lapses = [
            counts_of(*side, batch, batch.endings == Ending.FINISHED)
            for side, batch in zip(self.sides, batches, strict=True)
        ]
        sides = (sign(n, Totals.of(each, figures[n], lapses[n])) for n, each in enumerate(batches))
        return Totalled.of(tuple(sides), figures)


@dataclass(frozen=True)
class Following:
    """Plays the first side, and follows each play under the second."""

    sides: tuple[Side, Side]

    def nothing(self) -> Partings:
        return Partings()

    def play(self, simulators: list[Simulator], numbers: range) -> Generator[Partings]:
        leader, follower = simulators
        natively = is_aligned(leader.game, follower.game) and leader.follow(follower, numbers)
        with ExitStack() as stack:
            stretches = natively or followed_plainly(leader, follower.game, numbers)
            yield from map(Partings.of, closed_by(stack, stretches))


def followed_plainly(leader: Simulator, other: ir.Game, numbers: range) -> Iterator[Followed]:
    readings = Readings(leader.game, other)
    for number in numbers:
        steps, row = leader.steps(number), Followed.empty(range(number, number + 1))
        pursuit, last = follow(readings, steps), steps[-1]
        if last.ends_play:
            row.endings[0] = Ending.FAULT if last.fault else Ending.STUCK
        elif not readings.engines[0].is_over(last.after):
            row.endings[0] = Ending.UNFINISHED
        row.differs_at[0] = -1 if pursuit.differs_at is None else pursuit.differs_at
        row.followed[0], row.winner_changed[0] = pursuit.followed, pursuit.winner_changed
        yield row


T = TypeVar("T")


def closed_by(stack: ExitStack, stream: Iterator[T]) -> Iterator[T]:
    """An engine's workers stop when its stream is closed."""
    if isinstance(stream, Generator):
        stack.callback(stream.close)
    return stream


def _rows(batch: Batch, start: int, stop: int | None) -> Batch:
    parts = {each.name: getattr(batch, each.name) for each in fields(batch)}
    cut: dict[str, Any] = {k: v[start:stop] for k, v in parts.items() if isinstance(v, np.ndarray)}
    return replace(batch, first=batch.first + start, **cut)
