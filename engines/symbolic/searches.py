"""Searches of a graph as terms. Each is exact, or else too much work."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import product
from typing import NamedTuple, assert_never

from engines.symbolic.smt.arithmetic import larger, smaller
from engines.symbolic.smt.terms import Terms, TooMuchWork, Value, bounds
from rulespec import ir
from rulespec.ir.graphs import NO_PATH, WORD, Graph
from rulespec.ir.searches import most_paths

# Past these, Z3 would get nowhere with the formula, and building it would use up a check's budget.
_MOST_DETOURS = 40_000
_MOST_PATHS = 20_000


class Tests(NamedTuple):
    """For each item whether it is `open`, and its `length`; the rest for each place."""

    open: Sequence[Value]
    length: Sequence[Value]
    passable: Sequence[Value]
    starts: Sequence[Value]
    goals: Sequence[Value]


class _Measure(NamedTuple):
    """How ways combine: one `then` another, or `either` of two. `never` is no way at all."""

    then: Callable[[Value, Value], Value]
    either: Callable[[Value, Value], Value]
    never: int


# For each place, the ways into it, by where they come from.
_Ways = list[dict[int, Value]]


def result(terms: Terms, search: ir.Search, tests: Tests) -> Value:
    graph = search.graph
    match search.op:
        case "connected":
            return terms.any(*map(terms.all, _reached(terms, graph, tests), tests.goals))
        case "group":
            return _as_number(terms, _reached(terms, graph, tests), search.word)
        case "groups":
            return _as_number(terms, _firsts(terms, graph, tests), search.word)
        case "shortest_path":
            return _shortest(terms, graph, tests)
        case "longest_path":
            return _longest(terms, graph, tests)
    assert_never(search.op)


def _as_number(terms: Terms, members: Sequence[Value], word: int | None) -> Value:
    if word is None:
        return terms.add(*members)
    return terms.linear((1 << n, each) for n, each in enumerate(members[word * WORD :][:WORD]))


def _entered(terms: Terms, graph: Graph, tests: Tests) -> Sequence[Value]:
    return tests.starts if graph.by_link else [*map(terms.all, tests.starts, tests.open)]


def _ways(graph: Graph, measure: _Measure, step: Callable[[int, int], Value]) -> _Ways:
    """`step` gives the way from a place over an item."""
    into: _Ways = [{} for _ in graph.arcs]
    for here, arcs in enumerate(graph.arcs):
        for there, item in arcs:
            if (way := step(here, item)) != measure.never:
                into[there][here] = measure.either(into[there].get(here, measure.never), way)
    return into


def _eliminate(measure: _Measure, into: _Ways) -> None:
    """Takes out the places from the last to the first, with a detour for each way through one.

    Then a way from or to a lower place stands for all that pass only higher ones than both. On a
    board this makes far fewer terms than spreading a step at a time, for as many steps as cells.
    """
    for here, middle, there in _detours(into):
        way = measure.then(into[middle][here], into[there][middle])
        into[there][here] = measure.either(into[there].get(here, measure.never), way)


def _detours(into: _Ways) -> list[tuple[int, int, int]]:
    """They are listed first, so that too many cost no terms."""
    before = [set(ways) for ways in into]
    after: list[set[int]] = [set() for _ in into]
    for there, ways in enumerate(into):
        for here in ways:
            after[here].add(there)
    found = []
    for middle in reversed(range(len(into))):
        ends = (sorted(n for n in side[middle] if n < middle) for side in (before, after))
        for here, there in product(*ends):
            if here != there:
                found.append((here, middle, there))
                before[there].add(here)
                after[here].add(there)
        if len(found) > _MOST_DETOURS:
            raise TooMuchWork
    return found


def _spread(
    graph: Graph,
    measure: _Measure,
    starts: Sequence[Value],
    steps: Sequence[Value],
    tests: Tests,
    provided: Callable[[Value, Value], Value],
) -> list[Value]:
    """The best way to each place. The first step is apart, since a start need not be passable."""
    best = list(starts)
    for here, arcs in enumerate(graph.arcs):
        for there, item in arcs:
            best[there] = measure.either(best[there], measure.then(starts[here], steps[item]))
    into = _ways(graph, measure, lambda here, item: provided(tests.passable[here], steps[item]))
    _eliminate(measure, into)
    places = range(graph.places)
    # Any path is one that goes down to its lowest place, and then one that goes up from it.
    downward = [(a, b) for b in reversed(places) for a in sorted(into[b]) if a > b]
    upward = [(a, b) for b in places for a in sorted(into[b]) if a < b]
    for here, there in downward + upward:
        best[there] = measure.either(best[there], measure.then(best[here], into[there][here]))
    return best


def _reached(terms: Terms, graph: Graph, tests: Tests) -> list[Value]:
    measure = _Measure(terms.all, terms.any, 0)
    return _spread(graph, measure, _entered(terms, graph, tests), tests.open, tests, terms.all)


def _firsts(terms: Terms, graph: Graph, tests: Tests) -> list[Value]:
    present = tests.open
    if graph.by_link:
        present = [terms.any(*(tests.open[link] for _, link in arcs)) for arcs in graph.arcs]
    measure = _Measure(terms.all, terms.any, 0)
    into = _ways(graph, measure, lambda here, item: terms.all(present[here], tests.open[item]))
    _eliminate(measure, into)
    return [
        terms.all(present[place], *(terms.negate(way) for n, way in ways.items() if n < place))
        for place, ways in enumerate(into)
    ]


def _shortest(terms: Terms, graph: Graph, tests: Tests) -> Value:
    never = 1 + sum(max(0, bounds(each)[1]) for each in tests.length)

    def provided(test: Value, length: Value) -> Value:
        return terms.choose(test, length, never)

    def then(first: Value, second: Value) -> Value:
        return never if never in (first, second) else terms.add(first, second)

    measure = _Measure(then, partial(smaller, terms), never)
    starts = [provided(each, 0) for each in _entered(terms, graph, tests)]
    best = _spread(
        graph, measure, starts, [*map(provided, tests.open, tests.length)], tests, provided
    )
    length = reduce(measure.either, map(provided, tests.goals, best))
    return terms.choose(terms.less(length, never), length, NO_PATH)


def _longest(terms: Terms, graph: Graph, tests: Tests) -> Value:
    """The greatest length among the sets of links that make a path, each with what it passes."""
    links = [n for n, is_open in enumerate(tests.open) if is_open != 0]
    part = Graph(graph.places, tuple(graph.links[n] for n in links), by_link=True)
    if most_paths(part) > _MOST_PATHS:
        raise TooMuchWork
    nothing: frozenset[int] = frozenset()
    waiting = [(place, nothing, nothing) for place in range(graph.places)]
    met = dict.fromkeys(waiting)
    for here, used, passed in waiting:
        beyond = passed | {here} if used and tests.passable[here] != 1 else passed
        for there, n in part.arcs[here]:
            if links[n] not in used and (path := (there, used | {links[n]}, beyond)) not in met:
                met[path] = None
                waiting.append(path)
    by_length: dict[Value, list[Value]] = defaultdict(list)
    for used, passed in dict.fromkeys(path[1:] for path in met):
        needs = [*(tests.open[n] for n in used), *(tests.passable[n] for n in passed)]
        by_length[terms.add(*(tests.length[n] for n in used))].append(terms.all(*needs))
    longest: Value = 0
    for length, ways in by_length.items():
        longest = larger(terms, longest, terms.choose(terms.any(*ways), length, 0))
    return longest
