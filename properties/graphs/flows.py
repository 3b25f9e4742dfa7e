"""Exact sums over all the paths from node 0, in a graph that has no cycle and no fault.

Amounts are pushed forwards one layer at a time, so only those at the front take memory. They are
integers of 64 bits until those might overflow, and Python's from then on.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import lcm
from typing import NamedTuple

import numpy as np

from properties.graphs.arrays import LARGEST, Integers, changes, distinct, runs
from properties.graphs.states import StateGraph


class _Layer(NamedTuple):
    """Nodes to which only earlier layers lead, their edges, and how many each has."""

    nodes: Integers
    edges: Integers
    degrees: Integers
    # The distinct targets.
    reached: Integers


def _layers(starts: Integers, targets: Integers) -> Iterator[_Layer]:
    waiting = np.zeros(len(starts) - 1, np.int32)
    np.add.at(waiting, targets, np.int32(1))
    nodes = np.zeros(1, np.int32)
    while len(nodes):
        edges, degrees = runs(starts, nodes)
        np.subtract.at(waiting, own := targets[edges], np.int32(1))
        yield _Layer(nodes, edges, degrees, reached := distinct(own))
        nodes = reached[waiting[reached] == 0]
    if waiting.any():
        raise ValueError("the graph has a cycle")


def count_paths(starts: Integers, targets: Integers, is_goal: Integers) -> int:
    """Those that end at a goal."""
    counts: Integers = np.zeros(len(starts) - 1, np.int64)
    counts[0], found, pushed = 1, 0, 1
    for nodes, edges, degrees, _ in _layers(starts, targets):
        found += int(counts[nodes[is_goal[nodes]]].sum())
        if counts.dtype != object:
            pushed += int(counts[nodes].max()) * len(edges)
            counts = counts.astype(object) if pushed > LARGEST else counts
        np.add.at(counts, targets[edges], counts[nodes].repeat(degrees))
        counts[nodes] = 0
    return found


def expected_visits(graph: StateGraph, classes: Integers) -> list[Fraction]:
    """For each class of states, numbered from 0, when every legal move is as likely as another."""
    numbers: dict[Fraction, int] = {}
    odds_of = np.array([numbers.setdefault(e.odds, len(numbers)) for e in graph.every_label], int)
    odds, targets, choices = [*numbers], graph.targets, graph.option_counts
    visits = [Fraction()] * (int(classes.max()) + 1)
    # A state's chance is its amount over the scale of the layer that last added to it.
    amounts: Integers = np.zeros(len(classes), np.int64)
    amounts[0], scales, scaled_at = 1, [1], np.zeros(len(classes), np.int32)
    for nodes, edges, degrees, reached in _layers(graph.starts, targets):
        order = nodes[classes[nodes].argsort()]
        firsts = changes(classes[order])
        sums = np.add.reduceat(amounts[order], firsts).tolist()
        for each, amount in zip(classes[order[firsts]].tolist(), sums, strict=True):
            visits[each] += Fraction(amount, scales[-1])
        if not len(edges):
            continue
        own, ways = odds_of[graph.labels[edges]], np.maximum(1, choices[nodes])
        kinds, counts, earlier = distinct(own), distinct(ways), distinct(scaled_at[reached])
        by_odds = lcm(*(odds[each].denominator for each in kinds.tolist()))
        by_choice = lcm(*counts.tolist())
        scales.append(scales[-1] * by_odds * by_choice)
        if scales[-1] > LARGEST and amounts.dtype != object:
            amounts = amounts.astype(object)
        rescaling = [scales[-1] // scales[each] for each in earlier.tolist()]
        amounts[reached] *= _spread(rescaling, earlier, scaled_at[reached], amounts)
        scaled_at[reached] = len(scales) - 1
        shares = _spread([by_choice // each for each in counts.tolist()], counts, ways, amounts)
        pushed = (amounts[nodes] * shares).repeat(degrees)
        if by_odds > 1:
            pushed *= _spread([int(odds[n] * by_odds) for n in kinds.tolist()], kinds, own, amounts)
        np.add.at(amounts, targets[edges], pushed)
        amounts[nodes] = 0
    return visits


def _spread(values: list[int], keys: Integers, wanted: Integers, like: Integers) -> Integers:
    """The value of each key that is wanted. The `keys` rise."""
    return np.array(values, like.dtype)[keys.searchsorted(wanted)]
