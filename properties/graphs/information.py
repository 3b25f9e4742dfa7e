"""What each seat can tell apart in a complete graph with traces, no cycle and no fault."""

from collections import deque
from collections.abc import Callable, Hashable
from functools import cached_property
from itertools import pairwise

import numpy as np

from engines import views
from engines.places import places
from engines.silence import bookkeeping
from engines.steps import is_unseen
from properties.graphs.arrays import LARGEST, Integers, Rows, changes, distinct, ranks, runs
from properties.graphs.flows import count_paths
from properties.graphs.states import StateGraph
from properties.graphs.walkers.base import Mask

_SETS_AT_ONCE = 2**16


class Information:
    """`spend` is told of the states that are read, and may raise."""

    def __init__(self, graph: StateGraph, spend: Callable[[int], None]) -> None:
        self._graph, self._game, self._spend = graph, graph.engine.game, spend

    def count_sets(self, seat: int) -> int:
        """The histories that `seat` can tell apart, and acts after.

        What follows a history depends only on the states that it leaves possible, so histories
        that leave the same ones are counted together.
        """
        starts, targets, members = _Sets(self._graph, *self.learned(seat), self._spend).graph()
        return count_paths(starts, targets, self._graph.actors[members] == seat)

    def learned(self, seat: int) -> tuple[Integers, Integers]:
        """Numbers for what it observes along each edge, or -1 if that is silent, and each view."""
        seen, observed = self._seen(seat), self._observed[0][seat][self._graph.labels]
        if self._game.has_unseen_actions:
            observed[self._silent(seat, seen)] = -1
        return observed, self._views(seat, seen)

    @cached_property
    def _observed(self) -> tuple[Integers, Mask]:
        """By seat and label: a number for what is observed, and whether that is nothing."""
        graph, game = self._graph, self._game
        examples = np.zeros(graph.labels.max(initial=-1) + 1, np.int32)
        examples[graph.labels] = np.arange(len(graph.labels), dtype=np.int32)
        observed = np.zeros((game.players, len(examples)), np.int32)
        is_quiet = np.zeros(observed.shape, bool)
        numbers: dict[Hashable, int] = {}
        for label, step in enumerate(map(graph.along, examples.tolist())):
            for seat in range(game.players):
                heard = views.observe(game, step, seat)._replace(cells=())
                observed[seat, label] = numbers.setdefault(heard, len(numbers))
                if is_unseen(game, step, seat):
                    is_quiet[seat, label] = not views.events_for(step, seat)
        return observed, is_quiet

    def _seen(self, seat: int) -> dict[int, Mask | None]:
        """As `views.visible`: each cell that may be seen, with the states if those are not all."""
        graph, game = self._graph, self._game
        sometimes: dict[int, Mask] = {}
        for zone, _, start in places(game):
            for cell in range(start + zone.marks_offset, start + zone.width):
                slot = cell - zone.marks_offset + zone.slots_offset
                sometimes[slot] = (graph.column(cell) >> seat & 1).astype(bool)
        for storage in dict.fromkeys(each.storage for each in game.sights):
            for at in storage.instances():
                is_granted = has_faulted = np.zeros(len(graph.states), bool)
                for sight in (each for each in game.sights if each.storage is storage):
                    values, faults = graph.values(sight.test, None, (*at, seat))
                    has_faulted = has_faulted | faults
                    is_granted = is_granted | (values.astype(bool) & ~has_faulted)
                for cell in range(storage.cell(at), storage.cell(at) + storage.width):
                    sometimes[cell] = is_granted | sometimes.get(cell, False)
        always = views.visible_without_tests(game, (0,) * game.cell_count, seat)
        return {**sometimes, **dict.fromkeys(always)}

    def _table(self, seen: dict[int, Mask | None]) -> Rows:
        """With a row for each state."""
        graph, rows = self._graph, Rows(len(self._graph.states))
        rows.add(graph.actors)
        for cell, where in seen.items():
            if where is not None:
                rows.add(where)
            rows.add(graph.column(cell) if where is None else graph.column(cell) * where)
        return rows

    def _views(self, seat: int, seen: dict[int, Mask | None]) -> Integers:
        """For each state, a number for the seat's view, the actor, and the seat's legal moves."""
        graph = self._graph
        unsure = (n for n in range(self._game.cell_count) if n not in seen or seen[n] is not None)
        if all(each.min() == each.max() for each in map(graph.column, unsure)):
            return np.arange(len(graph.states))
        rows, counts = self._table(seen), graph.option_counts
        moves, firsts = graph.moves[changes(graph.options)], counts.cumsum() - counts
        menus, acting = np.zeros(len(counts), np.int64), np.flatnonzero(graph.actors == seat)
        kinds = int(moves.max(initial=0)) + 1
        for position in range(counts[acting].max(initial=0)):
            acting = acting[counts[acting] > position]
            menus[acting] = ranks(menus[acting] * kinds + moves[firsts[acting] + position])
        rows.add(counts * (graph.actors == seat))
        rows.add(menus)
        return rows.numbers()

    def _silent(self, seat: int, seen: dict[int, Mask | None]) -> Mask:
        """For each edge, as `silence.is_silent`."""
        graph, inner = self._graph, bookkeeping(self._game)
        table = self._table({cell: seen[cell] for cell in seen.keys() - inner}).numbers()
        is_same = table[graph.sources] == table[graph.targets]
        is_silent: Mask = self._observed[1][seat][graph.labels] & is_same
        return is_silent


class _Sets:
    """The sets of states that a history can leave possible, numbered as they are met.

    An edge is `observed` as a number, or as -1 if it is silent.
    """

    def __init__(
        self, graph: StateGraph, observed: Integers, views: Integers, spend: Callable[[int], None]
    ) -> None:
        self._starts, self._targets = graph.starts, graph.targets
        self._observed, self._views, self._spend = observed, views, spend
        self._states, self._letters = len(views), int(observed.max(initial=0)) + 1
        self._has_silence = observed.min(initial=0) < 0
        self._by_view = views.argsort(kind="stable").astype(np.int32)
        self._place = np.empty(len(views), np.int32)
        self._place[self._by_view] = np.arange(len(views), dtype=np.int32)
        # The numbers of the sets of one state, and of the others by their members' bytes.
        self._singles, self._larger = np.full(len(views), -1, np.int32), dict[bytes, int]()
        self._singles[0], self._count = 0, 1
        # The sets that have no edges yet: their members end to end, and where each begins.
        self._waiting: deque[tuple[Integers, Integers]] = deque()
        self._wait(np.zeros(1, np.int32), np.ones(1, np.int32))

    def graph(self) -> tuple[Integers, Integers, Integers]:
        """Where each set's edges start, their targets, and one member of each set."""
        degrees, targets, examples = [np.zeros(1, np.int64)], [], []
        while self._waiting:
            members, sizes = self._waiting.popleft()
            examples.append(members[sizes.cumsum() - sizes])
            sources, following = self._split(np.arange(len(sizes)).repeat(sizes), members)
            degrees.append(np.bincount(sources, minlength=len(sizes)))
            targets.append(following)
        return np.concatenate(degrees).cumsum(), np.concatenate(targets), np.concatenate(examples)

    def _wait(self, members: Integers, sizes: Integers) -> None:
        """In lots so small that a set, what is observed and a state fit in one key."""
        lot = max(1, min(_SETS_AT_ONCE, LARGEST // (self._letters * self._states)))
        ends = np.concatenate([[0], sizes.cumsum()])
        for first, last in pairwise([*range(0, len(sizes), lot), len(sizes)]):
            self._waiting.append((members[ends[first] : ends[last]], sizes[first:last]))

    def _edges(self, sets: Integers, members: Integers) -> tuple[Integers, Integers]:
        self._spend(len(members))
        edges, degrees = runs(self._starts, members)
        return sets.repeat(degrees), edges

    def _heard(self, sets: Integers, members: Integers) -> tuple[Integers, Integers]:
        """Each edge that is not silent and that may come next, after its set."""
        met, found = sets * self._states + members, []
        while len(members):
            sets, edges = self._edges(sets, members)
            if not self._has_silence:
                return sets, edges
            is_silent = self._observed[edges] < 0
            found.append((sets[~is_silent], edges[~is_silent]))
            further = sets[is_silent] * self._states + self._targets[edges[is_silent]]
            met = np.concatenate([met, further := np.setdiff1d(further, met)])
            sets, members = np.divmod(further, self._states)
        return np.concatenate([each[0] for each in found]), np.concatenate([e[1] for e in found])

    def _split(self, sets: Integers, members: Integers) -> tuple[Integers, Integers]:
        """An edge to a set for each thing that can be observed next: its source and its target."""
        sets, edges = self._heard(sets, members)
        heard = sets * self._letters + self._observed[edges]
        keys = distinct(heard * self._states + self._place[self._targets[edges]])
        heard, places = np.divmod(keys, self._states)
        members = self._by_view[places]
        firsts = changes(heard * self._states + self._views[members])
        return heard[firsts] // self._letters, self._numbers(members, firsts)

    def _numbers(self, members: Integers, firsts: Integers) -> Integers:
        sizes = np.diff(firsts, append=len(members))
        alone = members[firsts[sizes == 1]]
        new = distinct(alone[self._singles[alone] < 0])
        self._singles[new] = np.arange(self._count, self._count + len(new))
        self._count += len(new)
        numbers, fresh = self._singles[members[firsts]], []
        data, larger = members.tobytes(), np.flatnonzero(sizes > 1)
        begins = firsts[larger] * members.itemsize
        ends = begins + sizes[larger] * members.itemsize
        for at, begin, end in zip(larger.tolist(), begins.tolist(), ends.tolist(), strict=True):
            numbers[at] = number = self._larger.setdefault(data[begin:end], self._count)
            if number == self._count:
                self._count += 1
                fresh.append(at)
        more, lengths = runs(np.append(firsts, len(members)), np.array(fresh, int))
        self._wait(np.append(new, members[more]), np.append(np.ones(len(new), int), lengths))
        return numbers
