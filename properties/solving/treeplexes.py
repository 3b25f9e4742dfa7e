"""One side's strategies in the sequence form (von Stengel, 1996)."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from properties.graphs.arrays import Integers, changes
from properties.solving.arenas import Floats


class Level(NamedTuple):
    """The sets in which a side has made the same number of choices, and their `sequences`."""

    sequences: slice
    # For each set: where its sequences begin among those, how many it has, and the one before it.
    firsts: Integers
    sizes: Integers
    parents: Integers


class Treeplex:
    """Sequence 0 is the empty one. Set N follows `parents[N]`, and has those from `firsts[N]` on.

    A behaviour gives each sequence the chance of its last move, and a plan that of all its moves.
    """

    def __init__(self, firsts: Integers, parents: Integers, depths: Integers) -> None:
        self.firsts, self.parents, self.sizes = firsts, parents, np.diff(firsts)
        self.length, ends = int(firsts[-1]), [*changes(depths).tolist(), len(depths)]
        self.levels = [
            Level(
                slice(firsts[a], firsts[b]), firsts[a:b] - firsts[a], self.sizes[a:b], parents[a:b]
            )
            for a, b in pairwise(ends)
        ]

    def behaviour(self, weights: Floats, otherwise: Floats | None = None) -> Floats:
        """In proportion to the weights. In a set where all are 0, it is even or as `otherwise`."""
        found = np.ones(self.length)
        if self.levels:
            totals = np.add.reduceat(weights, self.firsts[:-1]).repeat(self.sizes)
            found[1:] = 1 / self.sizes.repeat(self.sizes) if otherwise is None else otherwise[1:]
            np.divide(weights[1:], totals, out=found[1:], where=totals > 0)
        return found

    def plan(self, behaviour: Floats) -> Floats:
        found = behaviour.copy()
        for level in self.levels:
            found[level.sequences] *= found[level.parents].repeat(level.sizes)
        return found
