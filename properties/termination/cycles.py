"""Cycles and dead ends in a graph whose nodes are numbered from 0."""

from collections import deque
from collections.abc import Collection, Sequence

import numpy as np

from properties.graphs.states import Edge, StateGraph

Arc = tuple[int, int]


def components(arcs: Sequence[Arc], nodes: int) -> list[int]:
    """A number for each node, which it shares with those that it can reach and return from."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    if not arcs:
        return [*range(nodes)]
    sources, targets = np.array(arcs, np.int32).T
    matrix = coo_array((np.ones(len(arcs), bool), (sources, targets)), shape=(nodes, nodes))
    labels: list[int] = connected_components(matrix, connection="strong")[1].tolist()
    return labels


def arcs_of(graph: StateGraph) -> list[Arc]:
    return [
        (source, edge.target)
        for source, edges in enumerate(graph.edges)
        for edge in edges
        if edge.target is not None
    ]


def on_cycles(arcs: Sequence[Arc], nodes: int) -> set[int]:
    labels = components(arcs, nodes)
    return {source for source, target in arcs if labels[source] == labels[target]}


def shortest_cycle(graph: StateGraph, root: int, inside: Collection[int]) -> list[tuple[int, Edge]]:
    """From `root` back to it, through states `inside`, among which there must be such a way."""
    arrivals: dict[int, tuple[int, Edge]] = {}
    waiting = deque([root])
    while root not in arrivals:
        source = waiting.popleft()
        for edge in graph.edges[source]:
            if edge.target is not None and edge.target in inside and edge.target not in arrivals:
                arrivals[edge.target] = source, edge
                waiting.append(edge.target)
    cycle = [arrivals[root]]
    while cycle[-1][0] != root:
        cycle.append(arrivals[cycle[-1][0]])
    return cycle[::-1]


def traps(graph: StateGraph) -> list[list[int]]:
    """The smallest sets of states that play cannot leave and in which the game is not over."""
    arcs = arcs_of(graph)
    labels = components(arcs, len(graph.states))
    leaky = {labels[source] for source, target in arcs if labels[source] != labels[target]}
    found: dict[int, list[int]] = {}
    for number, state in enumerate(graph.states[: len(graph.edges)]):
        if labels[number] not in leaky and not graph.engine.is_over(state):
            found.setdefault(labels[number], []).append(number)
    return [*found.values()]


def walked(graph: StateGraph, most_steps: int) -> StateGraph:
    for _ in zip(range(most_steps), graph.grow(), strict=False):
        pass
    return graph
