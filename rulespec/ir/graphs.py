"""Constant graphs, and the ways through the parts of one that are open."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush
from itertools import islice

# Of a search's result: no path, or too many to try.
NO_PATH = -1
# A set of places is passed about as numbers of so many bits, which fit the C engine's.
WORD = 61


@dataclass(frozen=True)
class Graph:
    """Places from 0, and the links between them, which lead both ways.

    Its items are what a search tests: the links if it is `by_link`, and otherwise the places.
    """

    places: int
    links: tuple[tuple[int, int], ...]
    by_link: bool

    def __hash__(self) -> int:
        return hash((self.places, len(self.links)))

    @property
    def items(self) -> int:
        return len(self.links) if self.by_link else self.places

    @cached_property
    def arcs(self) -> list[list[tuple[int, int]]]:
        """For each place, those next to it, each with the item that lets a path go there."""
        found: list[list[tuple[int, int]]] = [[] for _ in range(self.places)]
        for link, ends in enumerate(self.links):
            for here, there in (ends, ends[::-1]):
                found[here].append((there, link if self.by_link else there))
        return found


@dataclass(frozen=True)
class Ways:
    """A graph in one state. A path takes `open` items, and goes on only from `passable` places."""

    graph: Graph
    open: Callable[[int], int]
    length: Callable[[int], int] = lambda item: 1
    passable: Callable[[int], int] = lambda place: 1

    def _entered(self, starts: Iterable[int]) -> set[int]:
        return {place for place in starts if self.graph.by_link or self.open(place)}

    def reached(self, starts: Iterable[int]) -> set[int]:
        found = self._entered(starts)
        waiting = sorted(found)
        while waiting:
            for there, item in self.graph.arcs[waiting.pop()]:
                if there not in found and self.open(item):
                    found.add(there)
                    waiting += [there] if self.passable(there) else []
        return found

    def firsts(self) -> set[int]:
        """The first place of each group. Where links are tested, a group has an open one."""
        found: set[int] = set()
        grouped: set[int] = set()
        for place in range(self.graph.places):
            if place not in grouped and len(group := self.reached([place])) > self.graph.by_link:
                found.add(place)
                grouped |= group
        return found

    def shortest(self, starts: Iterable[int], goals: Iterable[int]) -> int:
        first, last, done = self._entered(starts), set(goals), set()
        waiting = [(0, place) for place in sorted(first)]
        while waiting:
            length, here = heappop(waiting)
            if here in last:
                return length
            if here not in done and (here in first or self.passable(here)):
                for there, item in self.graph.arcs[here]:
                    if there not in done and self.open(item):
                        heappush(waiting, (length + self.length(item), there))
            done.add(here)
        return NO_PATH

    def path_lengths(self, most: int) -> list[int]:
        """Of every path that takes no link twice, once each way; but no more than `most`."""
        return list(islice(self._path_lengths(), most))

    def _path_lengths(self) -> Iterator[int]:
        lengths = {link: self.length(link) for link in range(self.graph.items) if self.open(link)}
        arcs = [
            [(there, 1 << n, lengths[n], self.passable(there)) for there, n in out if n in lengths]
            for out in self.graph.arcs
        ]
        waiting = [(place, 0, 0) for place in range(self.graph.places)]
        while waiting:
            here, used, so_far = waiting.pop()
            for there, link, length, goes_on in arcs[here]:
                if not used & link:
                    yield so_far + length
                    if goes_on:
                        waiting.append((there, used | link, so_far + length))
