"""Cycles and dead ends in a graph whose nodes are numbered from 0."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from engines import work
from engines.steps import State, Step
from properties.graphs.states import StateGraph
from properties.graphs.walkers.base import OVER, Mask, Numbers

Arc = tuple[int, int]
_Quantifier = Callable[[Iterable[bool]], bool]


def strong_components(sources: Numbers, targets: Numbers, nodes: int) -> Numbers:
    """A number for each node, which it shares with those that it can reach and return from."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    if not len(sources):
        return np.arange(nodes, dtype=np.int32)
    work.meter.work += work.ARC * len(sources)
    matrix = coo_array((np.ones(len(sources), bool), (sources, targets)), shape=(nodes, nodes))
    labels: Numbers = connected_components(matrix, connection="strong")[1]
    return labels


def components(arcs: Sequence[Arc], nodes: int) -> list[int]:
    sources, targets = np.array(arcs, np.int32).reshape(-1, 2).T
    labels: list[int] = strong_components(sources, targets, nodes).tolist()
    return labels


def _arcs(graph: StateGraph, allowed: Mask | None = None) -> tuple[Numbers, Numbers]:
    """The sources and targets of the edges that do not fault, between states that are allowed."""
    sources, targets = graph.sources, graph.targets
    kept = targets >= 0
    if allowed is not None:
        kept &= allowed[sources] & allowed[targets]
    return (sources, targets) if kept.all() else (sources[kept], targets[kept])


def _components(sources: Numbers, targets: Numbers, nodes: int) -> Numbers:
    """In most games every step leads further from the start, which is quick to see."""
    if (sources <= targets).all():
        return np.arange(nodes, dtype=np.int32)
    return strong_components(sources, targets, nodes)


def circling(graph: StateGraph, allowed: Mask | None = None) -> Mask:
    """The states that lie on a cycle of those that are allowed."""
    sources, targets = _arcs(graph, allowed)
    labels = _components(sources, targets, len(graph.states))
    found = np.zeros(len(labels), bool)
    found[sources[labels[sources] == labels[targets]]] = True
    return found


def shortest_cycle(graph: StateGraph, root: int, inside: Mask) -> list[Step]:
    """From `root` back to it, through states `inside`, among which there must be such a way."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order

    sources, targets = _arcs(graph, inside)
    starts = sources.searchsorted(np.arange(len(inside) + 1, dtype=np.int32)).astype(np.int32)
    matrix = csr_array((np.ones(len(targets)), targets.copy(), starts), shape=(len(inside),) * 2)
    order, earlier = breadth_first_order(matrix, root)
    source, target = int(order[np.isin(order, sources[targets == root])][0]), root
    path: list[tuple[int, int]] = []
    while not path or target != root:
        path.append((source, [edge.target for edge in graph.edges_from(source)].index(target)))
        source, target = int(earlier[source]), source
    return graph.steps(reversed(path))


def nearest_lasso(graph: StateGraph, allowed: Mask | None = None) -> tuple[list[Step], int] | None:
    """A play to the nearest cycle of allowed states and round it, and the cycle's length."""
    if not (inside := circling(graph, allowed)).any():
        return None
    cycle = shortest_cycle(graph, root := int(inside.argmax()), inside)
    return [*graph.play_to(root), *cycle], len(cycle)


def traps(graph: StateGraph) -> list[Numbers]:
    """The smallest sets of states that play cannot leave and in which the game is not over.

    They are in the order of their nearest states, and each rises.
    """
    sources, targets = _arcs(graph)
    labels = _components(sources, targets, len(graph.states))
    is_leaky = np.zeros(len(labels), bool)
    is_leaky[labels[sources[labels[sources] != labels[targets]]]] = True
    is_trapped = ~is_leaky[labels[: graph.expanded]] & (graph.actors != OVER)
    trapped = np.flatnonzero(is_trapped).astype(np.int32)
    trapped = trapped[np.argsort(labels[trapped], kind="stable")]
    groups = np.split(trapped, np.flatnonzero(np.diff(labels[trapped])) + 1)
    return sorted(groups, key=lambda each: each[0]) if len(trapped) else []


def _reached(sources: Numbers, targets: Numbers, roots: Mask) -> Mask:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import breadth_first_order

    # One more node leads to all the roots.
    extra, firsts = len(roots), np.flatnonzero(roots).astype(np.int32)
    arcs = np.append(sources, np.full_like(firsts, extra)), np.append(targets, firsts)
    work.meter.work += work.ARC * len(arcs[0])
    matrix = coo_array((np.ones(len(arcs[0]), bool), arcs), shape=(extra + 1,) * 2).tocsr()
    found = np.zeros(extra + 1, bool)
    found[breadth_first_order(matrix, extra, return_predecessors=False)] = True
    return found[:extra]


def leading_to(graph: StateGraph, goals: Mask) -> Mask:
    """The states from which some play reaches one of these, which are among them."""
    sources, targets = _arcs(graph)
    return _reached(targets, sources, goals)


def following(graph: StateGraph, state: int) -> Mask:
    """The states that some play from this one reaches, itself included."""
    return _reached(*_arcs(graph), np.arange(len(graph.states)) == state)


def is_forced(
    graph: StateGraph, counts: Callable[[State], bool], moves: _Quantifier, outcomes: _Quantifier
) -> bool:
    """Whether any or all `moves`, with any or all of their `outcomes`, keep play from ending."""
    targets: dict[int, dict[object, list[int | None]]] = {}
    for source in range(graph.expanded):
        for edge in graph.edges_from(source) if counts(graph.states[source]) else ():
            targets.setdefault(source, {}).setdefault(edge.move, []).append(edge.target)
    before = None
    while 0 in targets and len(targets) != before:
        before = len(targets)
        for source in reversed([*targets]):
            if not moves(outcomes(n in targets for n in ns) for ns in targets[source].values()):
                del targets[source]
    return 0 in targets
