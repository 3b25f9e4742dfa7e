"""Backward induction (Zermelo, 1913), with chance, for a game in which play cannot loop."""

import numpy as np

from properties.graphs.arrays import Integers, distinct, runs
from properties.graphs.walkers.base import Mask
from properties.solving.arenas import Arena, Bounds, best_of, offsets


def layers(arena: Arena) -> list[Integers] | None:
    """The positions in groups, to each of which only earlier ones lead. None if play can loop."""
    waiting = np.bincount(arena.targets, minlength=len(arena))
    found, nodes = [], np.flatnonzero(waiting == 0)
    while len(nodes):
        found.append(nodes)
        np.subtract.at(waiting, targets := arena.targets[runs(arena.edges, nodes)[0]], 1)
        nodes = distinct(targets[waiting[targets] == 0])
    return None if waiting.any() else found


def backward_induction(
    arena: Arena, order: list[Integers], maximises: Mask, ends: Bounds
) -> Bounds:
    """From bounds on the positions where play stops. `order` is the arena's `layers`."""
    low, high = ends.low.copy(), ends.high.copy()
    rounding = arena.rounding(max(abs(low).max(), abs(high).max()))
    for layer in reversed(order):
        if not len(nodes := layer[arena.counts[layer] > 0]):
            continue
        options, counts = runs(arena.firsts, nodes)
        edges, lengths = runs(arena.starts, options)
        targets, odds, slack = arena.targets[edges], arena.odds[edges], rounding * (lengths > 1)
        for values, outward in ((low, -slack), (high, slack)):
            sums = np.add.reduceat(odds * values[targets], offsets(lengths)[:-1]) + outward
            values[nodes] = best_of(sums, offsets(counts)[:-1], maximises[nodes])
    return Bounds(low, high)
