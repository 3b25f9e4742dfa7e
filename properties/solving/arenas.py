"""A game as arrays: positions, the options in each, and the outcomes of each option."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from properties.graphs.arrays import Integers, changes, runs
from properties.graphs.walkers.base import Mask

Floats = NDArray[np.float64]


class Bounds(NamedTuple):
    """For each position. The true value lies between them."""

    low: Floats
    high: Floats


@dataclass(frozen=True)
class Arena:
    """Play starts at position 0, and stops at one with no options.

    Position N has the options from `firsts[N]` up to `firsts[N + 1]`, and option M the outcomes
    from `starts[M]` up to `starts[M + 1]`. Where there are several options, one of the `actors`
    picks. `moves` numbers each option's move, and `states` each position's state in the graph.
    Where it matters what players were told, `steps` has each outcome's edge in the graph.
    """

    firsts: Integers
    starts: Integers
    targets: Integers
    odds: Floats
    actors: Integers
    moves: Integers
    states: Integers
    steps: Integers | None = None

    def __len__(self) -> int:
        return len(self.firsts) - 1

    @cached_property
    def counts(self) -> Integers:
        """The options of each position."""
        return np.diff(self.firsts)

    @cached_property
    def owners(self) -> Integers:
        """The position of each option."""
        return np.arange(len(self), dtype=np.int32).repeat(self.counts)

    @cached_property
    def edges(self) -> Integers:
        """As `firsts`, for the outcomes of all of a position's options."""
        edges: Integers = self.starts[self.firsts]
        return edges

    def expected(self, values: Floats) -> Floats:
        """For each option."""
        from scipy.sparse import csr_array

        shape = len(self.moves), len(self)
        sums: Floats = csr_array((self.odds, self.targets, self.starts), shape=shape) @ values
        return sums

    def rounding(self, scale: float) -> float:
        """More than `expected` can be off by, on values up to that size. A sure step is exact."""
        return float((np.diff(self.starts).max(initial=0) + 4) * np.finfo(float).eps * scale)

    def following(self, weights: Floats, is_free: Mask | None = None) -> "Arena":
        """Without the options of no weight. Unless a position `is_free`, the rest become one."""
        options = np.flatnonzero(weights > 0)
        owners, (edges, lengths) = self.owners[options], runs(self.starts, options)
        is_apart = np.zeros(len(options), bool) if is_free is None else is_free[owners]
        shares = np.where(is_apart, 1, weights[options])
        is_apart[changes(owners)] = True
        return replace(
            self,
            firsts=offsets(np.bincount(owners[is_apart], minlength=len(self))),
            starts=offsets(lengths)[np.append(is_apart, True)],
            targets=self.targets[edges],
            odds=self.odds[edges] * shares.repeat(lengths),
            moves=self.moves[options[is_apart]],
            steps=None if self.steps is None else self.steps[edges],
        )

    def evenly(self, is_chosen: Mask) -> Floats:
        """Weights that are the same for the chosen options of a position."""
        shares = np.bincount(self.owners, is_chosen, len(self))[self.owners]
        weights: Floats = is_chosen / np.maximum(shares, 1)
        return weights

    def reached(self, is_taken: Mask) -> Mask:
        """The positions that play by these options can reach."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import breadth_first_order

        lengths = np.diff(self.starts)
        targets = self.targets[is_taken.repeat(lengths)]
        starts = offsets(lengths * is_taken)[self.firsts]
        matrix = csr_array((np.ones(len(targets)), targets, starts), shape=(len(self),) * 2)
        found = np.zeros(len(self), bool)
        found[breadth_first_order(matrix, 0, return_predecessors=False)] = True
        return found


def offsets(lengths: Integers) -> Integers:
    """Where each of these runs begins, and the last ends."""
    found = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=found[1:])
    return found


def best_of(values: Floats, firsts: Integers, maximises: Mask) -> Floats:
    """For each run of the values, which begin at `firsts` and are never empty."""
    highest, lowest = np.maximum.reduceat(values, firsts), np.minimum.reduceat(values, firsts)
    return np.where(maximises, highest, lowest)
