"""Running tasks, here or on a cluster, so that Ctrl-C loses nothing."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from math import ceil, isfinite
from typing import Generic, Self, TypeVar

from properties.workers.clusters import Cluster
from rulespec.diagnostics import Span, error
from variants.runs import clusters
from variants.runs.plans import SLOW_GAMES, Plan
from variants.runs.tasks import Arm, S, Simulators, Task

R = TypeVar("R")

# Enough games to tell how many more are needed.
_FIRST_ROUND = 1000
# Aiming a little past the mark saves a string of ever smaller rounds.
_OVERSHOOT = 1.05
_MOST_GROWTH = 100


class Interrupted(KeyboardInterrupt, Generic[R]):
    """Ctrl-C. `result` holds the games that were played by then, and is marked `partial`."""

    def __init__(self, result: R) -> None:
        super().__init__()
        self.result = result


class Workers:
    """Once `interrupted`, it plays nothing more, and each task gives its sums so far."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.interrupted = False
        self._simulators = Simulators(plan.engine, plan.jobs)
        self._cluster: Cluster | None = None
        self._done = self._expected = self._stages = 0
        self._is_staged = False

    def __enter__(self) -> Self:
        if self.plan.scheduler is not None:
            self._cluster = Cluster(self.plan.scheduler)
        return self

    def __exit__(self, *_: object) -> None:
        if self._cluster:
            self._cluster.close()

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            self.interrupted = True

    def deliver(self, result: R) -> R:
        if self.interrupted:
            raise Interrupted(result)
        return result

    def expect(self, work: int) -> None:
        """Announces work to come, so that progress does not reach its end too soon."""
        self._expected = max(self._expected, self._done + work)

    def count_stages(self) -> None:
        """From now on, progress counts stages and not games."""
        self._is_staged = True

    def staged(self, stages: Collection[R]) -> Iterator[R]:
        """Each in turn, until interrupted."""
        self.count_stages()
        before = self._stages
        for stage in stages:
            if self.interrupted:
                return
            if self.plan.progress:
                self.plan.progress(self._stages, before + len(stages))
            yield stage
            self._stages += 1

    @property
    def notices(self) -> tuple[str, ...]:
        return self._simulators.notices

    def prepare(self, arms: Sequence[Arm], games: int) -> None:
        """Compiles them side by side, rather than one by one as they come up."""
        if arms and not self._cluster and not self.interrupted:
            with self.interruptible():
                self._simulators.of(arms, games)

    def forget(self) -> None:
        """Lets go of the simulators so far, with their agents' weights and their notices."""
        self._simulators.forget()

    def is_native(self, arms: Sequence[Arm]) -> bool:
        """On this machine, so that a cluster plays as many games as it would."""
        if not self.interrupted:
            with self.interruptible():
                return all(each.engine == "native" for each in self._simulators.of(arms, 1))
        return False

    def run(self, task: Task[S], numbers: range) -> S:
        sums = task.nothing()
        self.expect(len(numbers) * len(task.arms))
        if self.interrupted or not numbers:
            return sums
        with self.interruptible():
            if self._cluster:
                stretches = clusters.play(self._cluster, self._simulators, task, numbers)
            else:
                stretches = task.play(self._simulators.of(task.arms, len(numbers)), numbers)
            with closing(stretches):
                for stretch in stretches:
                    sums += stretch
                    self._done += stretch.games * len(task.arms)
                    if self.plan.progress and not self._is_staged:
                        self.plan.progress(self._done, max(self._expected, self._done))
        return sums

    def run_to(self, task: Task[S], precision: float | None, width: Callable[[S], float]) -> S:
        """The plan's games; with a `precision`, enough for that `width`, and at most the plan's."""
        most, setup = self.plan.games, task.arms[0].setup
        if precision is None:
            return self.run(task, range(self.plan.games_for(setup)))
        if not 0 < precision < 1:
            hint = "give a width between 0 and 1: 0.02 is one percentage point either way"
            raise error("flag", Span(f"--precision {precision}"), "this is out of range", hint)
        sums, wanted = task.nothing(), SLOW_GAMES if setup.is_slow else _FIRST_ROUND
        while not self.interrupted and sums.games != most:
            sums += self.run(task, range(sums.games, min(wanted, most or wanted)))
            if not isfinite(reached := width(sums)) or reached <= precision:
                break
            growth = min(reached / precision, _MOST_GROWTH**0.5) ** 2
            wanted = ceil(sums.games * growth * _OVERSHOOT)
        return sums
