"""Spreading games over a Dask cluster that is already running."""

import pickle
from collections.abc import Generator
from functools import lru_cache, reduce
from operator import add
from queue import Empty, SimpleQueue
from time import perf_counter
from typing import Any

from engines.simulation.simulator import AgentUnavailable
from properties.workers.clusters import Cluster
from variants.runs.tasks import Arm, S, Simulators, Task

# A range should outlast its round trip, yet be little to lose with a worker or on Ctrl-C.
_RANGE_SECONDS = 0.5
_FIRST_RANGE = 8


def play(cluster: Cluster, simulators: Simulators, task: Task[S], numbers: range) -> Generator[S]:
    """`simulators` are this machine's, whose figures the cluster must give."""
    with cluster.explaining("games"):
        yield from _play(cluster, simulators, task, numbers)


def _play(cluster: Cluster, simulators: Simulators, task: Task[S], numbers: range) -> Generator[S]:
    """Each range is counted once, when it comes back."""
    # This machine plays again any game that it must show, so it needs the agents too.
    compiled = [arm for arm in task.arms if arm.setup.needs_compiler]
    made = dict(zip(map(id, compiled), simulators.of(compiled, len(numbers)), strict=True))
    # Workers are sent the weights that were trained here.
    arms = [Arm(arm.game, made[id(arm)].setup) if id(arm) in made else arm for arm in task.arms]
    payload = pickle.dumps((task, arms, simulators.engine, len(numbers)))
    size, threads = _FIRST_RANGE, cluster.threads()
    running: set[Any] = set()
    returned: SimpleQueue[Any] = SimpleQueue()
    try:
        while numbers or running:
            while numbers and len(running) < 2 * threads:
                cut = min(size, len(numbers) // threads + 1)
                future = cluster.submit(_play_range, payload, numbers.start, numbers[:cut].stop)
                running.add(future)
                future.add_done_callback(returned.put)
                numbers = numbers[cut:]
            try:
                running.remove(future := returned.get(timeout=1))
            except Empty:
                threads = cluster.threads()
                continue
            worker, answer = cluster.answer(future)
            if isinstance(answer, str):
                cause = f"the worker {worker} cannot compile the game: {answer}"
                raise cluster.problem(cause, "install a C compiler there, and restart the worker")
            sums, seconds = pickle.loads(answer)
            size = max(1, int(sums.games * min(4, _RANGE_SECONDS / (seconds + 1e-9))))
            threads = cluster.threads()
            yield sums
    finally:
        for future in running:
            future.release()


@lru_cache(maxsize=4)
def _unpacked(payload: bytes) -> tuple[Task[Any], list[Any]]:
    task, arms, engine, games = pickle.loads(payload)
    return task, Simulators(engine, jobs=1).of(arms, games)


def _play_range(payload: bytes, start: int, stop: int) -> bytes | str:
    """Runs on a worker, and gives sums, or why an agent cannot play there."""
    try:
        task, simulators = _unpacked(payload)
    except AgentUnavailable as refusal:
        return refusal.diagnostics[0].cause
    began = perf_counter()
    sums = reduce(add, task.play(simulators, range(start, stop)))
    return pickle.dumps((sums, perf_counter() - began))
