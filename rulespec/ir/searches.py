"""What a `Search` means, for whatever can evaluate its parts."""

from collections.abc import Sequence
from functools import lru_cache
from typing import assert_never

from rulespec import limits
from rulespec.ir.expressions import Expr, Loop, Search
from rulespec.ir.graphs import NO_PATH, WORD, Graph, Ways

# Counting so many paths while compiling takes a twentieth of a second.
_COUNTED_PATHS = 100_000


def tests(search: Search) -> tuple[tuple[Loop, Expr], ...]:
    """In the order of `Ways`, each with the loop whose local it reads."""
    return (search.item, search.open), (search.item, search.length), (search.place, search.passable)


def try_every_test(ways: Ways) -> None:
    """For their faults. After that, it cannot matter which of them a search makes."""
    for item in range(ways.graph.items):
        if ways.open(item):
            ways.length(item)
    for place in range(ways.graph.places):
        ways.passable(place)


def result(
    search: Search, ways: Ways, starts: Sequence[int], goals: Sequence[int]
) -> tuple[int, int]:
    """With roughly how many steps it took."""
    places = search.graph.places
    match search.op:
        case "connected":
            found = ways.reached(starts)
            return int(not found.isdisjoint(goals)), len(found)
        case "group":
            found = ways.reached(starts)
            return _as_number(found, search.word), len(found)
        case "groups":
            return _as_number(ways.firsts(), search.word), places
        case "shortest_path":
            return ways.shortest(starts, goals), places
        case "longest_path":
            lengths = ways.path_lengths(limits.PATHS + 1)
            longest = NO_PATH if len(lengths) > limits.PATHS else max(lengths, default=0)
            return longest, places + len(lengths)
    assert_never(search.op)


def _as_number(places: set[int], word: int | None) -> int:
    if word is None:
        return len(places)
    return sum(1 << place % WORD for place in places if place // WORD == word)


@lru_cache(maxsize=64)
def most_paths(graph: Graph) -> int:
    """A bound on those that `longest_path` tries. Past the limit if they are too many to count."""
    count = len(Ways(graph, lambda link: 1).path_lengths(_COUNTED_PATHS + 1))
    return count if count <= _COUNTED_PATHS else limits.PATHS + 1
