"""Sharing games among threads, in stretches whose sizes depend on neither timing nor threads."""

import ctypes
import os
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

import numpy as np

T = TypeVar("T")
Halt = ctypes.c_int64
# Plays a stretch, and gives the result and the work that it took. It halts all if memory runs out.
Work = Callable[[range, Halt], tuple[T, int]]

# Work is counted in cells of the state, for each step. This is some hundredths of a second.
_STRETCH_WORK = 100_000_000
_MOST_GAMES = 32_768
_GROWTH = 4
_WAKING_SECONDS = 0.1
# Once it has freed a block this large, glibc keeps freed memory. Until then it hands each batch's
# arrays back to the system, and fetching them again takes longer than a short game.
_KEPT_BYTES = 24 << 20


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_stretches(
    work: Work[T], numbers: range, threads: int, *, is_slow: bool
) -> Generator[T, None, None]:
    """In order. The main thread only waits, so Ctrl-C reaches it, and halts the others at once.

    The first stretch shows how much work a game is. If games may be slow, it is one game, and
    some more are begun singly so that the other threads need not wait for it.
    """
    np.empty(_KEPT_BYTES, np.uint8)
    halt, pool = Halt(0), ThreadPoolExecutor(threads)
    pending: deque[Future[tuple[T, int]]] = deque()
    start = numbers.start

    def begin(games: int) -> None:
        nonlocal start
        if stretch := range(start, min(start + games, numbers.stop)):
            pending.append(pool.submit(work, stretch, halt))
            start = stretch.stop

    try:
        size = 1 if is_slow else 32
        for _ in range(64 if is_slow else 1):
            begin(size)
        largest = _STRETCH_WORK * size // max(1, _awaited(pending[0])[1]) if pending else 0
        while pending:
            while len(pending) <= 2 * threads and start < numbers.stop:
                size = max(1, min(size * _GROWTH, largest, _MOST_GAMES))
                begin(size)
            result, _ = _awaited(pending.popleft())
            if halt.value:
                raise MemoryError
            yield result
    finally:
        halt.value = 1
        pool.shutdown(cancel_futures=True)


def _awaited(future: Future[T]) -> T:
    """On Windows, a wait without a time limit cannot be interrupted."""
    while True:
        with suppress(TimeoutError):
            return future.result(_WAKING_SECONDS)
