"""Runs and rows of numbers, handled all at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[Any]
# Sums and products below this cannot overflow 64 bits.
LARGEST = 2**62


def runs(starts: Integers, nodes: Integers) -> tuple[Integers, Integers]:
    """The positions from `starts[n]` up to `starts[n + 1]` for each node, and how many each has."""
    first = starts[nodes]
    lengths = starts[nodes + 1] - first
    ends = lengths.cumsum()
    return np.arange(ends[-1] if len(ends) else 0) + (first - ends + lengths).repeat(
        lengths
    ), lengths


def changes(values: Integers) -> Integers:
    """The positions at which a run of equal values begins."""
    is_first = np.ones(len(values), bool)
    is_first[1:] = values[1:] != values[:-1]
    return is_first.nonzero()[0]


def distinct(values: Integers) -> Integers:
    """In rising order. On many integers, sorting is far quicker than `np.unique`."""
    values = np.sort(values)
    found: Integers = values[changes(values)]
    return found


def ranks(values: Integers) -> Integers:
    """Numbers from 0, which are equal where the values are."""
    return np.unique(values, return_inverse=True)[1]


class Rows:
    """A table that is given column by column, of which only the equality of rows is kept."""

    def __init__(self, length: int) -> None:
        self._keys, self._bound = np.zeros(length, np.int64), 1

    def add(self, column: Integers) -> None:
        low, high = int(column.min()), int(column.max())
        if low == high:
            return
        if column.dtype == object or high - low >= len(column):
            column, low, high = ranks(column), 0, len(column)
        if self._bound * (high - low + 1) > LARGEST:
            self._keys, self._bound = self.numbers(), len(column)
        self._keys *= high - low + 1
        self._keys += column.astype(np.int64) - low
        self._bound *= high - low + 1

    def numbers(self) -> Integers:
        """From 0, and equal where the rows are."""
        return ranks(self._keys)
