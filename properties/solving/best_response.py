"""A best response in the sequence form. What it gains is the other plan's exploitability."""

import numpy as np

from properties.solving.arenas import Floats
from properties.solving.treeplexes import Treeplex

# Moves whose values differ by less than this share are equal but for rounding.
_TIE = 1e-12


def best_response(treeplex: Treeplex, gains: Floats) -> tuple[float, Floats]:
    """Its value and its behaviour, from what the plays that end after each sequence bring."""
    values, is_best = gains.copy(), np.ones(treeplex.length)
    for sequences, firsts, sizes, parents in reversed(treeplex.levels):
        best = np.maximum.reduceat(values[sequences], firsts)
        is_best[sequences] = values[sequences] >= (best - _TIE * abs(best)).repeat(sizes)
        np.add.at(values, parents, best)
    return float(values[0]), treeplex.behaviour(is_best)
