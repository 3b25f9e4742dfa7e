"""Handing configurations to workers, here or on a cluster."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, as_completed
from contextlib import contextmanager
from math import ceil

from engines.native.threads import available_cores
from engines.work import UNLIMITED, Budget
from properties.checking.results import Collector
from properties.workers import pool
from properties.workers.clusters import Cluster
from properties.workers.threads import Deadline

Progress = Callable[[int, int], None]


class Dispatch:
    """Each of the `waves` begins when the one before is over."""

    def __init__(
        self, waves: Sequence[Sequence[Collector]], jobs: int | None, cluster: Cluster | None
    ) -> None:
        self._cluster, self._budget = cluster, UNLIMITED
        self._at_once = cluster.threads() if cluster else jobs or available_cores()
        self._rounds = sum(ceil(len(wave) / self._at_once) for wave in waves)
        # More players take longer, and the longest should start first.
        self._waves = [
            sorted((each for each in wave if each.missing), key=lambda each: -each.game.players)
            for wave in waves
        ]
        self._done = 0
        self.was_cut = False

    def allow(self, budget: Budget, spent: float) -> Deadline:
        """Gives each configuration that budget, less its part of what is spent already."""
        if not budget.is_timed:
            self._budget = budget
            return Deadline.of(budget)
        self._budget = budget._replace(seconds=budget.seconds - spent / self._rounds)
        return Deadline(self._rounds * budget.seconds - spent + pool.GRACE_SECONDS)

    @contextmanager
    def running(self, progress: Progress | None) -> Iterator[None]:
        """The block runs beside the first wave. It is left when all the verdicts are stored."""
        first, *later = self._waves
        with self._wave(first, progress):
            if progress and any(self._waves):
                progress(0, sum(map(len, self._waves)))
            yield
        for wave in filter(None, later):
            with self._wave(wave, progress):
                pass

    @contextmanager
    def _wave(self, wave: Sequence[Collector], progress: Progress | None) -> Iterator[None]:
        may_split, is_remote = 2 * len(wave) <= self._at_once, bool(self._cluster)
        work = [
            (collector, job)
            for collector in wave
            for job in collector.jobs(self._budget, may_split=may_split, is_remote=is_remote)
        ]
        with (self._cluster or pool).concluded([job for _, job in work], self._at_once) as futures:
            yield
            owners = {future: each for future, (each, _) in zip(futures, work, strict=True)}
            over: dict[Collector, list[Future[bool]]] = {each: [] for each in wave}
            for future in as_completed(futures):
                self.was_cut |= not future.result()
                over[collector := owners.pop(future)].append(future)
                if collector not in owners.values():
                    collector.store(is_cut=not all(each.result() for each in over[collector]))
                    self._done += 1
                    if progress:
                        progress(self._done, sum(map(len, self._waves)))
