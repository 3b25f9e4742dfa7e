"""Working on a Dask cluster that is already running."""

import logging
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from threading import Event, Thread
from typing import Any, TypeVar
from uuid import uuid4

from engines.cache import source_digest
from properties.workers import pool
from rulespec import InputError
from rulespec.diagnostics import Span, error

_CONNECT_SECONDS = 4
# How long a cluster may be without workers: one that was killed is usually started again.
_NO_WORKER_SECONDS = 10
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
    """A connection to one whose workers all have this version of rulespec."""

    def __init__(self, address: str) -> None:
        self._span = Span(f"--scheduler {address}")
        self._client = self._connect(address)
        try:
            self._check_workers()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with suppress(ConnectionError):
            _with_timeout(self._client.close, _CONNECT_SECONDS)

    def problem(self, cause: str, hint: str) -> InputError:
        return error("cluster", self._span, cause, hint)

    def _connect(self, address: str) -> Any:
        try:
            import distributed
        except ImportError:
            raise self.problem("Dask is not installed", "install `rulespec[cluster]`") from None
        hint = "give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786"
        if not address.strip():
            # Given no address, Dask would start a cluster of its own.
            raise self.problem("the address is empty", hint)
        # Dask logs tracebacks of its own for what we report in a line.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        client: Any = distributed.Client
        try:
            return client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except OSError:
            raise self.problem("no scheduler answers there", hint) from None
        except (ValueError, TypeError, RuntimeError, AssertionError) as problem:
            raise self.problem(f"cannot connect: {problem}", hint) from None

    def threads(self) -> int:
        hint = "start one with `dask worker ADDRESS`"

        def count() -> int:
            self._client.wait_for_workers(1, timeout=_NO_WORKER_SECONDS)
            return max(1, sum(self._client.nthreads().values()))

        try:
            return _with_timeout(count, _NO_WORKER_SECONDS + _REPLY_SECONDS)
        except TimeoutError:
            raise self.problem("the cluster has no workers", hint) from None

    def _check_workers(self) -> None:
        # Sent whole and not by name, so that it runs where rulespec is missing or different.
        def their_release() -> str:
            try:
                from properties.workers.clusters import release
            except ImportError:
                return "none, or one too old"
            return release()

        self.threads()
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
            raise self.problem(cause, "start the workers with the same version of Python")

    def _mismatch(self, worker: str, theirs: str) -> InputError:
        cause = f"{worker} has another version of rulespec: {theirs}, where this is {release()}"
        return self.problem(cause, "install the same version everywhere, and restart the workers")

    @contextmanager
    def explaining(self, work: str) -> Iterator[None]:
        """Turns Dask's failures in the block into errors that say what to do."""
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker:
            cause = f"several workers died in turn on the same {work}"
            raise self.problem(cause, "see the workers' logs") from None
        except InputError:
            raise
        except Exception as problem:
            # A client that has lost its scheduler fails in many ways, some of them bare.
            is_cut_off = isinstance(problem, CancelledError | OSError)
            if not is_cut_off and self._client.status == "running":
                raise
            raise self.problem("the scheduler was lost", "start it, and run again") from None

    def submit(self, function: Callable[..., bytes | str], *arguments: object) -> Any:
        """Dask's future of it, for `answer`. Dask runs a lost one again."""
        key = f"rulespec-{uuid4().hex}"
        return self._client.submit(_on_worker, release(), function, *arguments, key=key)

    def answer(self, future: Any) -> tuple[str, bytes | str]:
        """With the address of the worker that gave it."""
        worker, theirs, answer = _with_timeout(future.result)
        if theirs != release():
            raise self._mismatch(f"the worker {worker}", theirs)
        return worker, answer

    @contextmanager
    def concluded(self, jobs: Sequence[pool.Job], at_once: int) -> Iterator[list[Future[bool]]]:
        """As `pool.concluded`, but a job's news is heard only when it is over."""
        is_stopped = Event()

        def run(job: pool.Job) -> bool:
            is_over = Event()
            with self.explaining("checks"):
                future = self.submit(_run_job, pickle.dumps((job.work, job.budget)))
                try:
                    future.add_done_callback(lambda _: is_over.set())
                    while not is_over.wait(1):
                        if is_stopped.is_set():
                            return False
                        self.threads()
                    _, answer = self.answer(future)
                finally:
                    future.release()
            assert isinstance(answer, bytes)
            news, outcome = pickle.loads(answer)
            for each in news:
                job.hear(each)
            if isinstance(outcome, InputError):
                raise outcome
            return bool(outcome)

        with ThreadPoolExecutor(at_once) as threads:
            try:
                yield [threads.submit(run, job) for job in jobs]
            finally:
                is_stopped.set()
                threads.shutdown(cancel_futures=True)


@cache
def release() -> str:
    """The version, with a digest of the code: two checkouts may share a number and play unalike."""
    digest = source_digest("rulespec", "engines", "properties", "variants")[:8]
    try:
        return f"{version('rulespec')} ({digest})"
    except PackageNotFoundError:
        return f"unpackaged ({digest})"


def _on_worker(
    wanted: str, function: Callable[..., bytes | str], *arguments: object
) -> tuple[str, str, bytes | str]:
    """Only bytes and text travel, and they are not opened by another version."""
    from distributed import get_worker

    return get_worker().address, release(), function(*arguments) if wanted == release() else b""


def _run_job(payload: bytes) -> bytes:
    """In a process of its own, so that it can be ended when its time is up."""
    (work, budget), news = pickle.loads(payload), list[object]()
    with pool.concluded([pool.Job(work, news.append, budget)], 1) as (future,):
        try:
            return pickle.dumps((news, future.result()))
        except InputError as problem:
            return pickle.dumps((news, problem))
