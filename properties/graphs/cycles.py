"""Cycles and dead ends in a graph whose nodes are numbered from 0."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

import numpy as np

from engines.steps import State, Step
from properties.graphs.states import StateGraph
from properties.graphs.walk import Walk

Arc = tuple[int, int]
_Quantifier = Callable[[Iterable[bool]], bool]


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


def shortest_cycle(graph: StateGraph, root: int, inside: Collection[int]) -> list[Step]:
    """From `root` back to it, through states `inside`, among which there must be such a way."""

    def successors(source: int) -> Iterator[tuple[tuple[int, int], int | None]]:
        for position, edge in enumerate(graph.edges[source]):
            yield (source, position), edge.target if edge.target in inside else None

    walk = Walk([root], successors)
    source, last = next((source, step) for source, step, target in walk.grow() if target == 0)
    return graph.steps([*walk.path_to(source), last])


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


def is_forced(
    graph: StateGraph, counts: Callable[[State], bool], moves: _Quantifier, outcomes: _Quantifier
) -> bool:
    """Whether any or all `moves`, with any or all of their `outcomes`, keep play from ending."""
    targets: dict[int, dict[object, list[int | None]]] = {}
    for source, edges in enumerate(graph.edges):
        for edge in edges if counts(graph.states[source]) else ():
            targets.setdefault(source, {}).setdefault(edge.move, []).append(edge.target)
    before = None
    while 0 in targets and len(targets) != before:
        before = len(targets)
        for source in reversed([*targets]):
            if not moves(outcomes(n in targets for n in ns) for ns in targets[source].values()):
                del targets[source]
    return 0 in targets
