"""Work that can be cut into ranges of game numbers, and done here or on a cluster."""

from collections.abc import Generator, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from copy import copy
from dataclasses import dataclass, replace
from time import perf_counter
from typing import NamedTuple, Protocol, Self, TypeVar

from engines.native.codegen.unit import Unavailable
from engines.native.runner import KnownBuilds
from engines.native.threads import available_cores
from engines.native.training import with_weights
from engines.readings.alignment import is_aligned
from engines.readings.differences import Readings
from engines.readings.following import follow
from engines.simulation.simulator import Batch, Ending, Followed, Setup, Simulator
from rulespec import ir
from variants.statistics.totals import Divergences, PairedTotals, Records, Totals


class Arm(NamedTuple):
    """One arm of an experiment: a game, and how it is played."""

    game: ir.Game
    setup: Setup


class Simulators:
    """Makes each arm's simulator once, since that may mean compiling."""

    def __init__(self, engine: str | None, jobs: int | None) -> None:
        self.engine, self.jobs = engine, jobs
        self._made: dict[Hashable, Simulator] = {}
        self._builds: KnownBuilds = {}

    @property
    def notices(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(n for each in self._made.values() for n in each.notices))

    def forget(self) -> None:
        self._made.clear()

    def of(self, arms: Sequence[Arm], games: int) -> list[Simulator]:
        def make(arm: Arm) -> None:
            simulator = Simulator(
                *arm, engine=self.engine, jobs=self.jobs, games=games, builds=self._builds
            )
            self._made[_key(arm)] = simulator

        missing = {_key(arm): arm for arm in arms if _key(arm) not in self._made}
        new = [*missing.values()]
        # All trainings share one bar. If one cannot be compiled, its simulator will say so.
        with suppress(Unavailable):
            setups = with_weights(new, [], self.jobs)
            new = [arm._replace(setup=setup) for arm, setup in zip(new, setups, strict=True)]
        pool = ThreadPoolExecutor(self.jobs or available_cores())
        try:
            list((pool.map if len(new) > 1 else map)(make, new))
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
    keeps_rows: bool = False
    counts_spreads: bool = False

    def nothing(self) -> PairedTotals:
        return self._totals([Batch(*arm, range(0)) for arm in self.arms])

    def _totals(self, batches: Sequence[Batch]) -> PairedTotals:
        played = [(*arm, batch) for arm, batch in zip(self.arms, batches, strict=True)]
        return PairedTotals.of(played, counts_spreads=self.counts_spreads)

    def play(self, simulators: list[Simulator], numbers: range) -> Generator[PairedTotals]:
        held = [Batch(*arm, range(0)) for arm in self.arms]
        left, clock = len(numbers), perf_counter()
        with ExitStack() as stack:
            # An engine's workers stop when its stream is closed.
            streams = [stack.enter_context(closing(each.batches(numbers))) for each in simulators]
            while left:
                waits = [0.0] * len(streams)
                for arm, stream in enumerate(streams):
                    if not len(held[arm].endings):
                        held[arm] = next(stream)
                        # Engines play ahead while we add up, so all the time is theirs.
                        waits[arm] -= clock - (clock := perf_counter())
                size = min(len(batch.endings) for batch in held)
                totals = self._totals([_rows(batch, 0, size) for batch in held])
                if self.keeps_rows:
                    totals = replace(totals, batches=(_rows(held[0], 0, size),))
                yield replace(totals, arms=tuple(map(_with_engine, totals.arms, simulators, waits)))
                held, left = [_rows(batch, size, None) for batch in held], left - size


def _with_engine(totals: Totals, simulator: Simulator, seconds: float) -> Totals:
    engines, notices = frozenset([simulator.engine]), frozenset(simulator.notices)
    return replace(totals, seconds=seconds, engines=engines, notices=notices)


@dataclass(frozen=True)
class RecordTask:
    """Keeps each game's row, for what sums cannot tell."""

    arms: tuple[Arm]

    def nothing(self) -> Records:
        return Records((Batch(*self.arms[0], range(0)),))

    def play(self, simulators: list[Simulator], numbers: range) -> Generator[Records]:
        with closing(simulators[0].batches(numbers)) as batches:
            for batch in batches:
                yield Records((batch,), frozenset(simulators[0].notices))


@dataclass(frozen=True)
class FollowTask:
    """Plays the first arm, and follows each play under the second."""

    arms: tuple[Arm, Arm]

    def nothing(self) -> Divergences:
        return Divergences()

    def play(self, simulators: list[Simulator], numbers: range) -> Generator[Divergences]:
        leader, follower = simulators
        natively = is_aligned(leader.game, follower.game) and leader.follow(follower, numbers)
        stretches = natively or followed_in_reference(leader, follower.game, numbers)
        with closing(stretches):
            yield from map(Divergences.of, stretches)


def followed_in_reference(leader: Simulator, other: ir.Game, numbers: range) -> Generator[Followed]:
    readings = Readings(leader.game, other)
    for number in numbers:
        steps, row = leader.steps(number), Followed(range(number, number + 1))
        followed, last = follow(readings, steps), steps[-1]
        if last.ends_play:
            row.endings[0] = Ending.FAULT if last.fault else Ending.STUCK
        elif not readings.engines[0].is_over(last.after):
            row.endings[0] = Ending.UNFINISHED
        row.differs_at[0] = -1 if followed.differs_at is None else followed.differs_at
        row.followed[0], row.winner_changed[0] = followed.followed, followed.winner_changed
        yield row


def _rows(batch: Batch, start: int, stop: int | None) -> Batch:
    cut = copy(batch)
    vars(cut).update({k: v[start:stop] for k, v in vars(batch).items() if k != "first"})
    cut.first += start
    return cut
