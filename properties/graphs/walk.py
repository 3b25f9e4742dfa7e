"""Walking any graph, which is given by its roots and by the successors of a node."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from math import inf
from typing import Generic, TypeVar

N = TypeVar("N", bound=Hashable)
S = TypeVar("S")


class Walk(Generic[N, S]):
    """Breadth first, so that the first path to a node is a shortest.

    `successors` gives each step out of a node, with the node that it leads to, if any. Nodes are
    numbered from 0 as they are met. No step is kept, since steps are larger than nodes.
    """

    def __init__(
        self, roots: Iterable[N], successors: Callable[[N], Iterable[tuple[S, N | None]]]
    ) -> None:
        self.nodes: list[N] = []
        self.numbers: dict[N, int] = {}
        self.steps_taken = 0
        self.is_complete = False
        self._successors = successors
        self._arrivals: list[tuple[int, int] | None] = []
        self._untaken = self._steps()
        for root in roots:
            self.meet(root)

    def meet(self, node: N, arrival: tuple[int, int] | None = None) -> int:
        """Its number. With no `arrival`, a new node is a root."""
        number = self.numbers.setdefault(node, len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(node)
            self._arrivals.append(arrival)
        return number

    def grow(
        self, most_steps: float = inf, most_nodes: float = inf
    ) -> Iterator[tuple[int, S, int | None]]:
        """Gives each step between its source and its target, going on from where it stopped.

        It stops after `most_steps` in all, or on meeting more than `most_nodes`. A walk whose
        `successors` have raised takes no more steps, and is never complete.
        """
        while self.steps_taken < most_steps and len(self.nodes) <= most_nodes:
            if (taken := next(self._untaken, None)) is None:
                return
            self.steps_taken += 1
            yield taken

    def path_to(self, number: int) -> list[tuple[N, int]]:
        """From a root: each node that is left, with the position among its steps of that taken."""
        path = []
        while arrival := self._arrivals[number]:
            number, position = arrival
            path.append((self.nodes[number], position))
        return path[::-1]

    def _steps(self) -> Iterator[tuple[int, S, int | None]]:
        for source, _ in enumerate(self.nodes):
            yield from self._steps_from(source)
        self.is_complete = True

    def _steps_from(self, source: int) -> Iterator[tuple[int, S, int | None]]:
        for position, (step, node) in enumerate(self._successors(self.nodes[source])):
            yield source, step, None if node is None else self.meet(node, (source, position))


class DepthFirstWalk(Walk[N, S]):
    """It meets a loop in a graph too large to finish.

    `ancestors` are the nodes on the path to the latest source.
    """

    def __init__(self, root: N, successors: Callable[[N], Iterable[tuple[S, N | None]]]) -> None:
        super().__init__([root], successors)
        self.ancestors = {0}

    def _steps(self) -> Iterator[tuple[int, S, int | None]]:
        # Plays outrun Python's own stack.
        stack = [(0, self._steps_from(0))]
        while stack:
            new = len(self.nodes)
            if (taken := next(stack[-1][1], None)) is None:
                self.ancestors.remove(stack.pop()[0])
                continue
            yield taken
            if taken[2] == new:
                self.ancestors.add(new)
                stack.append((new, self._steps_from(new)))
        self.is_complete = True
