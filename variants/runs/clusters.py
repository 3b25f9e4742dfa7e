"""Spreading games over a Dask cluster that is already running."""

import logging
import pickle
import sys
from collections.abc import Callable, Generator
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from functools import cache, lru_cache, reduce
from importlib.metadata import PackageNotFoundError, version
from operator import add
from queue import Empty, SimpleQueue
from threading import Thread
from time import perf_counter
from typing import Any, TypeVar
from uuid import uuid4

from engines.cache import source_digest
from engines.simulation.simulator import AgentUnavailable
from rulespec import InputError
from rulespec.diagnostics import Span, error
from variants.runs.tasks import S, Simulators, Task

_CONNECT_SECONDS = 4
# How long a cluster may be without workers: one that was killed is usually started again.
_NO_WORKER_SECONDS = 10
# A range should outlast its round trip, yet be little to lose with a worker or on Ctrl-C.
_RANGE_SECONDS = 0.5
_FIRST_RANGE = 8

# The longest wait for a reply that should come at once.
_REPLY_SECONDS = 20

T = TypeVar("T")


def _with_timeout(call: Callable[[], T], seconds: float = _REPLY_SECONDS) -> T:
    """A Dask client that loses its scheduler in the middle of a call can wait for ever."""
    reply: Future[T] = Future()

    def ask() -> None:
        try:
            reply.set_result(call())
        except BaseException as problem:
            reply.set_exception(problem)

    Thread(target=ask, daemon=True).start()
    if not wait([reply], seconds).done:
        raise ConnectionError("the scheduler does not reply")
    return reply.result()


class Cluster:
    """`simulators` are this machine's, whose figures the cluster must give."""

    def __init__(self, address: str, simulators: Simulators) -> None:
        self._span, self._simulators = Span(f"--scheduler {address}"), simulators
        self._client = self._connect(address)
        try:
            self._check_workers()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with suppress(ConnectionError):
            _with_timeout(self._client.close, _CONNECT_SECONDS)

    def _problem(self, cause: str, hint: str) -> InputError:
        return error("cluster", self._span, cause, hint)

    def _connect(self, address: str) -> Any:
        try:
            import distributed
        except ImportError:
            raise self._problem("Dask is not installed", "install `rulespec[cluster]`") from None
        hint = "give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786"
        if not address.strip():
            # Given no address, Dask would start a cluster of its own.
            raise self._problem("the address is empty", hint)
        # Dask logs tracebacks of its own for what we report in a line.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        client: Any = distributed.Client
        try:
            return client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except OSError:
            raise self._problem("no scheduler answers there", hint) from None
        except (ValueError, TypeError, RuntimeError, AssertionError) as problem:
            raise self._problem(f"cannot connect: {problem}", hint) from None

    def _threads(self) -> int:
        hint = "start one with `dask worker ADDRESS`"

        def count() -> int:
            self._client.wait_for_workers(1, timeout=_NO_WORKER_SECONDS)
            return max(1, sum(self._client.nthreads().values()))

        try:
            return _with_timeout(count, _NO_WORKER_SECONDS + _REPLY_SECONDS)
        except TimeoutError:
            raise self._problem("the cluster has no workers", hint) from None

    def _check_workers(self) -> None:
        # Sent whole and not by name, so that it runs where rulespec is missing or different.
        def their_release() -> str:
            try:
                from variants.runs.clusters import release
            except ImportError:
                return "none, or one too old"
            return release()

        self._threads()
        versions = self._client.get_versions()["workers"]
        for worker, installed in versions.items():
            self._check_python(worker, installed["host"]["python"])
        releases = self._client.run(their_release, workers=[*versions], on_error="return")
        for worker, theirs in releases.items():
            if theirs != release():
                raise self._mismatch(f"the worker {worker}", str(theirs))

    def _check_python(self, worker: str, release: str) -> None:
        """Bytecode from another Python can crash it."""
        theirs, ours = ".".join(release.split(".")[:2]), "{}.{}".format(*sys.version_info)
        if theirs != ours:
            cause = f"the worker {worker} runs Python {theirs}, where this is Python {ours}"
            raise self._problem(cause, "start the workers with the same version of Python")

    def _mismatch(self, worker: str, theirs: str) -> InputError:
        cause = f"{worker} has another version of rulespec: {theirs}, where this is {release()}"
        return self._problem(cause, "install the same version everywhere, and restart the workers")

    def play(self, task: Task[S], numbers: range) -> Generator[S]:
        """Each range is counted once, when it comes back. Dask runs a lost one again."""
        from distributed import KilledWorker

        try:
            yield from self._play(task, numbers)
        except KilledWorker:
            cause = "several workers died in turn on the same games"
            raise self._problem(cause, "see the workers' logs") from None
        except InputError:
            raise
        except Exception as problem:
            # A client that has lost its scheduler fails in many ways, some of them bare.
            is_cut_off = isinstance(problem, CancelledError | OSError)
            if not is_cut_off and self._client.status == "running":
                raise
            raise self._problem("the scheduler was lost", "start it, and run again") from None

    def _play(self, task: Task[S], numbers: range) -> Generator[S]:
        payload = pickle.dumps((task, self._simulators.engine, len(numbers)))
        # This machine plays again any game that it must show, so it needs the agents too.
        self._simulators.of([arm for arm in task.arms if arm.setup.needs_compiler], len(numbers))
        size, threads = _FIRST_RANGE, self._threads()
        running: set[Any] = set()
        returned: SimpleQueue[Any] = SimpleQueue()
        try:
            while numbers or running:
                while numbers and len(running) < 2 * threads:
                    cut = min(size, len(numbers) // threads + 1)
                    arguments = (release(), payload, numbers.start, numbers[:cut].stop)
                    key = f"rulespec-{uuid4().hex}"
                    running.add(future := self._client.submit(_play_range, *arguments, key=key))
                    future.add_done_callback(returned.put)
                    numbers = numbers[cut:]
                try:
                    running.remove(future := returned.get(timeout=1))
                except Empty:
                    threads = self._threads()
                    continue
                worker, theirs, answer = _with_timeout(future.result)
                if theirs != release():
                    raise self._mismatch(f"the worker {worker}", theirs)
                if isinstance(answer, str):
                    cause = f"the worker {worker} cannot compile the game: {answer}"
                    raise self._problem(cause, "install a C compiler there, and restart the worker")
                sums, seconds = pickle.loads(answer)
                size = max(1, int(sums.games * min(4, _RANGE_SECONDS / (seconds + 1e-9))))
                threads = self._threads()
                yield sums
        finally:
            for future in running:
                future.release()


@cache
def release() -> str:
    """The version, with a digest of the code: two checkouts may share a number and play unalike."""
    digest = source_digest("rulespec", "engines", "properties", "variants")[:8]
    try:
        return f"{version('rulespec')} ({digest})"
    except PackageNotFoundError:
        return f"unpackaged ({digest})"


@lru_cache(maxsize=4)
def _unpacked(payload: bytes) -> tuple[Task[Any], list[Any]]:
    task, engine, games = pickle.loads(payload)
    return task, Simulators(engine, jobs=1).of(task.arms, games)


def _play_range(wanted: str, payload: bytes, start: int, stop: int) -> tuple[str, str, bytes | str]:
    """Runs on a worker, and gives sums, or why an agent cannot play there.

    Only bytes and text travel, and they are not opened by another version.
    """
    from distributed import get_worker

    address = get_worker().address
    if wanted != release():
        return address, release(), b""
    try:
        task, simulators = _unpacked(payload)
    except AgentUnavailable as refusal:
        return address, release(), refusal.diagnostics[0].cause
    began = perf_counter()
    sums = reduce(add, task.play(simulators, range(start, stop)))
    return address, release(), pickle.dumps((sums, perf_counter() - began))
