"""Work that can be cut into ranges of game numbers, and done here or on a cluster."""

from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from copy import copy
from dataclasses import dataclass, replace
from time import perf_counter
from typing import NamedTuple, Protocol, Self, TypeVar

from engines.native.threads import available_cores
from engines.readings.alignment import is_aligned
from engines.readings.differences import Readings
from engines.readings.following import follow
from engines.simulation.simulator import Batch, Ending, Followed, Setup, Simulator
from properties.lapses import counts_of
from rulespec import ir
from variants.statistics.totals import Divergences, PairedTotals, Totals, columns


class Arm(NamedTuple):
    """One arm of an experiment: a game, and how it is played."""

    game: ir.Game
    setup: Setup


class Simulators:
    """Makes each arm's simulator once, since that may mean compiling."""

    def __init__(self, engine: str | None, jobs: int | None) -> None:
        self.engine, self.jobs = engine, jobs
        self._made: dict[Hashable, Simulator] = {}

    @property
    def notices(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(n for each in self._made.values() for n in each.notices))

    def of(self, arms: Sequence[Arm], games: int) -> list[Simulator]:
        def make(arm: Arm) -> None:
            simulator = Simulator(*arm, engine=self.engine, jobs=self.jobs, games=games)
            self._made[_key(arm)] = simulator

        missing = {_key(arm): arm for arm in arms if _key(arm) not in self._made}
        pool = ThreadPoolExecutor(self.jobs or available_cores())
        try:
            list((pool.map if len(missing) > 1 else map)(make, missing.values()))
        finally:
            pool.shutdown(cancel_futures=True)
        return [self._made[_key(arm)] for arm in arms]


def _key(arm: Arm) -> Hashable:
    """The steps of a saved opening cannot be hashed, but its simulator keeps it alive."""
    return arm.game, replace(arm.setup, start=None), id(arm.setup.start)


class Summable(Protocol):
    @property
    def games(self) -> int: ...

    def __add__(self, other: Self, /) -> Self: ...


S = TypeVar("S", bound=Summable)
S_co = TypeVar("S_co", bound=Summable, covariant=True)


class Task(Protocol[S_co]):
    @property
    def arms(self) -> tuple[Arm, ...]: ...

    def nothing(self) -> S_co:
        """The sums over no games."""

    def play(self, simulators: list[Simulator], numbers: range) -> Generator[S_co]:
        """Sums over successive stretches of `numbers`, given a simulator for each arm."""


@dataclass(frozen=True)
class PlayTask:
    """Plays every arm in full, on the same seeds."""

    arms: tuple[Arm, ...]

    def nothing(self) -> PairedTotals:
        batches = [Batch(*arm, range(0)) for arm in self.arms]
        return self._paired(batches, lambda _, totals: totals)

    def play(self, simulators: list[Simulator], numbers: range) -> Generator[PairedTotals]:
        waits = [0.0] * len(simulators)
        clock = perf_counter()

        def signed(arm: int, totals: Totals) -> Totals:
            seconds, waits[arm] = waits[arm], 0
            engines, notices = {simulators[arm].engine}, simulators[arm].notices
            return replace(
                totals, seconds=seconds, engines=frozenset(engines), notices=frozenset(notices)
            )

        with ExitStack() as stack:
            streams = [closed_by(stack, each.batches(numbers)) for each in simulators]
            held = [Batch(*arm, range(0)) for arm in self.arms]
            left = len(numbers)
            while left:
                for arm, stream in enumerate(streams):
                    if not len(held[arm].endings):
                        held[arm] = next(stream)
                        # Engines play ahead while we add up, so all the time is theirs.
                        waits[arm] -= clock - (clock := perf_counter())
                size = min(len(batch.endings) for batch in held)
                yield self._paired([_rows(batch, 0, size) for batch in held], signed)
                held, left = [_rows(batch, size, None) for batch in held], left - size

    def _paired(self, batches: list[Batch], sign: Callable[[int, Totals], Totals]) -> PairedTotals:
        figures = [
            dict(columns(game, batch, leads=setup.leads))
            for (game, setup), batch in zip(self.arms, batches, strict=True)
        ]
        lapses = [
            counts_of(*arm, batch, batch.endings == Ending.FINISHED)
            for arm, batch in zip(self.arms, batches, strict=True)
        ]
        arms = (sign(n, Totals.of(each, figures[n], lapses[n])) for n, each in enumerate(batches))
        return PairedTotals.of(tuple(arms), figures)


@dataclass(frozen=True)
class FollowTask:
    """Plays the first arm, and follows each play under the second."""

    arms: tuple[Arm, Arm]

    def nothing(self) -> Divergences:
        return Divergences()

    def play(self, simulators: list[Simulator], numbers: range) -> Generator[Divergences]:
        leader, follower = simulators
        natively = is_aligned(leader.game, follower.game) and leader.follow(follower, numbers)
        with ExitStack() as stack:
            stretches = natively or followed_plainly(leader, follower.game, numbers)
            yield from map(Divergences.of, closed_by(stack, stretches))


def followed_plainly(leader: Simulator, other: ir.Game, numbers: range) -> Iterator[Followed]:
    readings = Readings(leader.game, other)
    for number in numbers:
        steps, row = leader.steps(number), Followed(range(number, number + 1))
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
    cut = copy(batch)
    vars(cut).update({k: v[start:stop] for k, v in vars(batch).items() if k != "first"})
    cut.first += start
    return cut
