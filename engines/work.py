"""Counting work, so that a search stops at the same point on a busy machine as on an idle one.

Whatever may take long adds its price to `meter.work`. A price is in nanoseconds of an idle machine.
It need only be rough, but must never depend on timing, or on what a cache holds.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from time import monotonic
from typing import NamedTuple

# The reference engine: a step, each cell of its state, and each pass of a loop.
STEP, CELL, PASS = 40_000, 150, 1500
# A walk in C: a step, which also costs its work on the reference engine over the gain; a byte
# that is kept; and an arc in a search for cycles.
NATIVE_STEP, NATIVE_GAIN, BYTE, ARC = 50, 1000, 3, 60
# Formulas: asking for a term, passing one in a walk, making one in Z3, and one sample's value.
TERM, VISIT, ENCODING, SAMPLE = 15_000, 8000, 25_000, 2
# Z3: a query, and one of the units that its `rlimit` counts.
QUERY, SOLVING = 3_000_000, 300
SECOND = 10**9


class _Meter(threading.local):
    work = 0


meter = _Meter()


class Budget(NamedTuple):
    """Seconds of counted work; or, if a user named them, seconds on the clock."""

    seconds: float = inf
    is_timed: bool = False

    @staticmethod
    def of(asked: "float | Budget | None", usual: float) -> "Budget":
        if isinstance(asked, Budget):
            return asked
        return Budget(usual) if asked is None else Budget(asked, is_timed=True)

    @property
    def backstop(self) -> float:
        """Seconds of a processor after which counted work is ended, since some has no price."""
        return 3 * self.seconds + 60

    def until(self, deadline: float) -> "Budget":
        """Cut to end by that `monotonic` time."""
        return self._replace(seconds=max(0, min(self.seconds, deadline - monotonic())))


UNLIMITED = Budget()


class Allowance:
    """A budget that this thread is spending."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._began, self._work = monotonic(), meter.work
        self._limit = budget.seconds

    @property
    def spent(self) -> float:
        if self.budget.is_timed:
            return monotonic() - self._began
        return (meter.work - self._work) / SECOND

    @property
    def left(self) -> float:
        return max(0, self._limit - self.spent)

    @contextmanager
    def share(self, share: float, *, at_most: float = inf) -> Iterator[None]:
        """Within the block, only that share of what is left is."""
        outer = self._limit
        self._limit = min(outer, self.spent + min(share * self.left, at_most))
        try:
            yield
        finally:
            self._limit = outer

    @contextmanager
    def afresh(self) -> Iterator[None]:
        """The block has the whole budget again, and takes none of it. A clock is not set back."""
        outer, spent = self._limit, meter.work - self._work
        if not self.budget.is_timed:
            self._limit, self._work = self.budget.seconds, meter.work
        try:
            yield
        finally:
            self._limit, self._work = outer, meter.work - spent
