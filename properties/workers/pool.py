"""Running jobs side by side, in worker processes that are ended when their time is up.

Each worker is a fresh interpreter. Z3 needs processes, and `multiprocessing` would run a caller's
own script again, or fork its threads.
"""

import atexit
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from math import inf
from pathlib import Path
from tempfile import TemporaryFile
from threading import TIMEOUT_MAX, Lock, Timer
from time import monotonic
from typing import Any, NamedTuple

from engines.work import Budget
from properties.workers.server import OUT_OF_WORK

# For a worker to start, and to wind up. It leaves a command as long again to start and to print.
GRACE_SECONDS = 1.0
_WINDING_UP_SECONDS = 0.3
# For the parent to replay what a worker found at the last moment.
LAST_REPLAY_SECONDS = 0.4
# After a longer job, a worker may hold much memory, and a new one costs little in comparison.
_SHORT_JOB_SECONDS = 5

# The parent alone answers Ctrl-C, and then stops its workers.
_WORKER = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path += sys.argv[1:];"
    "from properties.workers.server import serve; serve()"
)

Tell = Callable[[Any], None]


class Job(NamedTuple):
    """`work` is pickled, and given the `monotonic` time to be done by, and a way to tell news.

    `hear` is given each piece of news, in a thread of the parent. With a budget of counted work
    there is no such time, and the worker is ended only at the backstop.
    """

    work: Callable[[float, Tell], None]
    hear: Tell
    budget: Budget


class _Worker:
    def __init__(self) -> None:
        here = str(Path(__file__).absolute().parents[2])
        path = os.pathsep.join(filter(None, [here, os.environ.get("PYTHONPATH")]))
        self._stderr = TemporaryFile()  # noqa: SIM115
        # The caller's own folders come last, since one may hold an `engines/` or a `random.py`.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _WORKER, *map(os.path.abspath, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            env=os.environ | {"PYTHONPATH": path},
        )
        self.is_ended = False

    def end(self) -> None:
        """A compiler that it has started then goes too: see `engines.native.watchdog`."""
        self.is_ended = True
        self.process.kill()

    def run(self, job: Job) -> bool:
        """Whether it was done in time."""
        seconds = max(0, job.budget.seconds + GRACE_SECONDS) if job.budget.is_timed else inf
        deadline, timer = monotonic() + seconds, Timer(min(seconds, TIMEOUT_MAX), self.end)
        timer.start()
        try:
            is_done = self._exchange(job, deadline - _WINDING_UP_SECONDS)
        finally:
            timer.cancel()
            timer.join()
        if not (is_done or self.is_ended) and (status := self.process.wait()) != OUT_OF_WORK:
            self._stderr.seek(0)
            words = self._stderr.read().decode(errors="replace")
            raise RuntimeError(f"a worker stopped with status {status}\n{words}")
        return is_done

    def _exchange(self, job: Job, deadline: float) -> bool:
        assert self.process.stdin and self.process.stdout
        limits = deadline, inf if job.budget.is_timed else job.budget.backstop
        request = pickle.dumps((os.getcwd(), dict(os.environ), pickle.dumps(job.work), *limits))
        with suppress(OSError):
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()
        while True:
            try:
                kind, content = pickle.load(self.process.stdout)
            except (EOFError, pickle.UnpicklingError):
                return False
            if kind == "problem":
                raise content
            if kind == "done":
                return True
            job.hear(content)

    def close(self) -> None:
        with self._stderr, suppress(OSError), self.process:
            self.end()


# One worker is kept for the next job, since starting takes about a second.
_spare: list[_Worker] = []
_lock = Lock()


@atexit.register
def _close_spare() -> None:
    while _spare:
        _spare.pop().close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_spare.clear)


@contextmanager
def concluded(jobs: Sequence[Job], at_once: int) -> Iterator[list[Future[bool]]]:
    """Starts them in order. Each future says whether its job was done, or had to be cut short.

    Leaving the block ends those that are left.
    """
    busy: set[_Worker] = set()
    is_stopped = False

    def run(job: Job) -> bool:
        with _lock:
            if is_stopped:
                return False
            if _spare and _spare[0].process.poll() is not None:
                _close_spare()
            busy.add(worker := _spare.pop() if _spare else _Worker())
        began, is_done = monotonic(), False
        try:
            is_done = worker.run(job)
            return is_done
        finally:
            with _lock:
                busy.remove(worker)
                is_quick = is_done and monotonic() - began < _SHORT_JOB_SECONDS
                if is_quick and not (_spare or worker.is_ended):
                    _spare.append(worker)
                else:
                    worker.close()

    with ThreadPoolExecutor(at_once) as threads:
        try:
            yield [threads.submit(run, job) for job in jobs]
        finally:
            with _lock:
                is_stopped = True
                for worker in busy:
                    worker.end()
