"""CFR+ (Tammelin, 2014): regrets kept at 0 or above, updates in turn, and a weighted average."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np

from properties.solving.arenas import Floats
from properties.solving.treeplexes import Treeplex


def cfr_plus(
    sides: tuple[Treeplex, Treeplex], gains: tuple[Any, Any]
) -> Iterator[tuple[Floats, Floats]]:
    """After each iteration, the weights of each side's average plan, which later ones change.

    Each side's `gains` have a row for each of its own sequences.
    """
    regrets = [np.zeros(each.length) for each in sides]
    sums = np.zeros(sides[0].length), np.zeros(sides[1].length)
    behaviours = [side.behaviour(own) for side, own in zip(sides, regrets, strict=True)]
    plans = [side.plan(own) for side, own in zip(sides, behaviours, strict=True)]
    for iteration in count(1):
        for n, side in enumerate(sides):
            values = gains[n] @ plans[1 - n]
            for sequences, firsts, sizes, parents in reversed(side.levels):
                own = values[sequences]
                means = np.add.reduceat(own * behaviours[n][sequences], firsts)
                regrets[n][sequences] += own - means.repeat(sizes)
                np.add.at(values, parents, means)
            np.maximum(regrets[n], 0, out=regrets[n])
            behaviours[n] = side.behaviour(regrets[n])
            plans[n] = side.plan(behaviours[n])
            # Squared weights converge faster than the linear ones (Brown and Sandholm, 2019).
            sums[n][:] += iteration**2 * plans[n]
        yield sums
