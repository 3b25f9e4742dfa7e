"""The tree of a game with secrets, and each side's information sets, with perfect recall."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from properties.graphs.arrays import Integers, ranks, runs
from properties.graphs.information import Information
from properties.solving.arenas import Arena, Floats, offsets
from properties.solving.results import Unsolvable
from properties.solving.treeplexes import Treeplex
from properties.solving.walks import Walked


def tree_size(arena: Arena, order: Sequence[Integers]) -> float:
    """The paths from the start. `order` is the arena's layers."""
    paths = np.ones(len(arena))
    with np.errstate(over="ignore"):
        for layer in reversed(order):
            edges, degrees = runs(arena.edges, layer)
            sources = np.arange(len(layer)).repeat(degrees)
            paths[layer] += np.bincount(sources, paths[arena.targets[edges]], len(layer))
    return float(paths[0])


@dataclass(frozen=True)
class Side:
    """For each position, its `sets` where it picks and the `last` sequence that it has played.

    `options` are all those that it picks among, and `sequences` has the sequence of each.
    """

    treeplex: Treeplex
    sets: Integers
    last: Integers
    options: Integers
    sequences: Integers


class Tree:
    """A position of the `arena` is a whole history. Outcome N leads to position N + 1.

    `chances` is that of each position, if the seats that pick all make for it.
    """

    def __init__(self, walked: Walked) -> None:
        self._walked, graph = walked, walked.arena
        layers, taken = [np.zeros(1, np.int32)], []
        while len(layers[-1]):
            taken.append(runs(graph.edges, layers[-1])[0])
            layers.append(graph.targets[taken[-1]])
        states, edges = np.concatenate(layers), np.concatenate(taken)
        options, counts = runs(graph.firsts, states)
        assert graph.steps is not None
        self._steps = graph.steps[edges]
        self.arena = Arena(
            firsts=offsets(counts),
            starts=offsets(np.diff(graph.starts)[options]),
            targets=np.arange(1, len(states), dtype=np.int32),
            odds=graph.odds[edges],
            actors=graph.actors[states],
            moves=graph.moves[options],
            states=states,
            steps=self._steps,
        )
        ends = offsets(np.array([*map(len, layers[:-1])])).tolist()
        self.layers = [np.arange(*each) for each in pairwise(ends)]
        # For each position but the first, the option and the position that lead to it.
        self._arrivals = np.arange(len(options)).repeat(np.diff(self.arena.starts))
        self.parents = self.arena.owners[self._arrivals]
        self.chances: Floats = np.ones(len(states))
        for layer in self.layers[1:]:
            self.chances[layer] = self.chances[self.parents[layer - 1]] * self.arena.odds[layer - 1]

    def _histories(self, information: Information, seat: int) -> Integers:
        """For each position, a number that is equal where the seat has seen and done the same."""
        observed, views = information.learned(seat)
        views = np.append(views, len(views))[self._walked.graph.targets]
        letters = np.where(
            observed < 0, -1, ranks(observed.astype(np.int64) * (views.max() + 1) + views)
        )
        width, found = int(letters.max()) + 1, np.zeros(len(self.arena), np.int64)
        # After silent steps, one history is met at several depths.
        known, numbers = np.zeros((2, 0), np.int64)
        for layer in self.layers[1:]:
            found[layer] = found[self.parents[layer - 1]]
            heard = layer[letters[self._steps[layer - 1]] >= 0]
            keys = found[heard] * width + letters[self._steps[heard - 1]]
            new = np.setdiff1d(keys, known)
            places, fresh = known.searchsorted(new), 1 + len(known) + np.arange(len(new))
            known, numbers = np.insert(known, places, new), np.insert(numbers, places, fresh)
            found[heard] = numbers[known.searchsorted(keys)]
        return found

    def side(self, information: Information, seats: Sequence[int]) -> Side:
        """Partners count as one player only if each knows what the others knew when they chose."""
        arena, game = self.arena, self._walked.graph.engine.game
        picks = np.isin(arena.actors, seats) & (arena.counts > 1)
        nodes, keys = np.flatnonzero(picks), np.zeros(len(arena), np.int64)
        for seat in seats:
            own = arena.actors == seat
            keys[own] = self._histories(information, seat)[own] * game.players + seat
        # The option by which the side last chose, or -1, and how often it has chosen.
        chosen, depths = np.full(len(arena), -1), np.zeros(len(arena), np.int32)
        for layer in self.layers[1:]:
            parents = self.parents[layer - 1]
            chosen[layer] = np.where(picks[parents], self._arrivals[layer - 1], chosen[parents])
            depths[layer] = depths[parents] + picks[parents]
        _, examples, alike = np.unique(keys[nodes], return_index=True, return_inverse=True)
        order = depths[nodes[examples]].argsort(kind="stable")
        examples, sets = nodes[examples[order]], np.full(len(arena), -1)
        sets[nodes] = order.argsort()[alike]
        options, counts = runs(arena.firsts, nodes)
        firsts = 1 + offsets(arena.counts[examples])
        sequences = np.zeros(len(arena.moves) + 1, np.int32)
        sequences[options] = options + (firsts[sets[nodes]] - arena.firsts[nodes]).repeat(counts)
        last = sequences[chosen]
        if (last[nodes] != last[examples[sets[nodes]]]).any():
            raise Unsolvable(game, "partners_with_secrets")
        treeplex = Treeplex(firsts, last[examples], depths[examples])
        return Side(treeplex, sets, last, options, sequences[options])
