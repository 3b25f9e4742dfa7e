"""Giving up on the reference engine, a single step of which can take minutes.

The thread is stopped by an exception, wherever it is. That suits only work in plain
Python, which shares nothing that could be left half done. Z3 and C need the `pool`.
"""

import ctypes
from collections.abc import Callable
from contextlib import suppress
from threading import Lock, Thread, Timer
from time import monotonic, process_time
from typing import Generic, TypeVar

from engines.work import Budget

T = TypeVar("T")
_WAKING_SECONDS = 0.02


class Deadline:
    """In `seconds`, but not before this process has worked `at_least` so long, however busy the
    machine is."""

    def __init__(self, seconds: float, *, at_least: float = 0) -> None:
        self._time, self._work = monotonic() + seconds, process_time() + at_least

    @staticmethod
    def of(budget: Budget) -> "Deadline":
        return (
            Deadline(budget.seconds) if budget.is_timed else Deadline(0, at_least=budget.backstop)
        )

    def share(self, share: float, *, at_least: float = 0) -> "Deadline":
        """Of what is left."""
        work = max(at_least, share * (self._work - process_time()))
        return Deadline(share * (self._time - monotonic()), at_least=work)

    @property
    def seconds_left(self) -> float:
        return max(0, self._time - monotonic(), self._work - process_time())


class StoppableThread(Generic[T]):
    """It starts at once."""

    def __init__(self, work: Callable[[], T]) -> None:
        self._value: T | None = None
        self._problem: Exception | None = None
        self._lock, self._is_running = Lock(), True
        self._thread = Thread(target=self._run, args=[work], daemon=True)
        self._thread.start()

    def _run(self, work: Callable[[], T]) -> None:
        with suppress(SystemExit):
            try:
                self._value = work()
            except Exception as problem:
                self._problem = problem
            finally:
                with self._lock:
                    self._is_running = False

    def result(self, deadline: Deadline) -> T | None:
        """None if it had to be stopped."""
        try:
            while self._is_running and deadline.seconds_left:
                self._thread.join(_WAKING_SECONDS)
        finally:
            self.stop()
        if self._problem:
            raise self._problem
        return self._value

    def stop(self) -> None:
        # The lock keeps the thread alive, and so keeps its number from passing to another.
        with self._lock:
            if self._is_running and self._thread.is_alive():
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(self._thread.ident or 0), ctypes.py_object(SystemExit)
                )
                # The exception is lost if it lands in a finalizer.
                again = Timer(1, self.stop)
                again.daemon = True
                again.start()
