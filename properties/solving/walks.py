"""From a graph of states to an arena, and to what is won where play stops."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engines.agents.base import Agent
from engines.agents.best import BestAgent
from engines.standings import Standings
from engines.steps import Move
from properties.graphs.arrays import Integers, Rows
from properties.graphs.states import StateGraph
from properties.graphs.walkers.base import AUTOMATIC, OVER
from properties.solving.arenas import Arena, Bounds
from properties.solving.results import Objective
from properties.solving.stakes import Stakes
from rulespec import ir


class PhaseMove(NamedTuple):
    phase: int
    move: Move | None


class Walked:
    """In the `arena`, only the seats that are `best` pick. The others play at random.

    Its last position is where a step that faults leads. Its `moves` number those here.
    """

    def __init__(
        self, graph: StateGraph, agents: Sequence[Agent], objective: Objective, *, traces: bool
    ) -> None:
        self.graph, self._game = graph, graph.engine.game
        arena, self.moves = _arena(graph, traces=traces)
        is_free = np.isin(arena.actors, best_seats(agents))
        if (arena.counts[~is_free] > 1).any():
            arena = arena.following(arena.evenly(np.ones(len(arena.moves), bool)), is_free)
        self.arena = arena
        self.pickers: list[int] = np.flatnonzero(
            np.bincount(arena.actors[arena.counts > 1])
        ).tolist()
        # For each position, its row of the results, or `NONE`.
        self.rows = np.full(len(arena), ir.NONE, np.int32)
        self.stakes = Stakes(self._game, objective, self._ends())

    def _ends(self) -> list[Standings]:
        game, is_over = self._game, self.graph.column(ir.PHASE_CELL) == self._game.over
        if not len(ends := np.flatnonzero(is_over).astype(np.int32)):
            return []
        seats, rows = range(game.players), Rows(len(ends))
        columns = [self.graph.values(part, ends, [n])[0] for n in seats for part in game.standing]
        for column in columns:
            rows.add(column)
        self.rows[ends] = rows.numbers()
        _, examples = np.unique(self.rows[ends], return_index=True)
        table = np.stack([each[examples] for each in columns], 1)
        return [Standings(game, row) for row in table.reshape(len(table), len(seats), -1).tolist()]

    def ends(self, seat: int, states: Integers | None = None) -> Bounds:
        """What it gets in these states, or in each. Where the game is not over, that is unknown."""
        rows = self.rows if states is None else self.rows[states]
        results = self.stakes.results[:, seat]
        return Bounds(*(np.append(results, each)[rows] for each in self.stakes.unknown))


def best_seats(agents: Sequence[Agent]) -> list[int]:
    return [seat for seat, agent in enumerate(agents) if isinstance(agent, BestAgent)]


def _arena(graph: StateGraph, *, traces: bool) -> tuple[Arena, list[PhaseMove]]:
    labels, targets, count = graph.every_label, graph.targets, len(graph.states)
    edges = np.append(graph.starts, np.int32(len(targets)))
    # The edges of a label all leave one phase.
    examples = np.zeros(len(labels), np.int32)
    examples[graph.labels] = np.arange(len(targets), dtype=np.int32)
    phases = graph.column(ir.PHASE_CELL)[edges.searchsorted(examples, side="right") - 1].tolist()
    numbers: dict[PhaseMove, int] = {}
    named = (PhaseMove(phase, label.move) for phase, label in zip(phases, labels, strict=True))
    moves = np.array([numbers.setdefault(each, len(numbers)) for each in named], np.int32)
    moves = moves[graph.labels]
    is_first = np.ones(len(moves) + 1, bool)
    is_first[1:-1] = moves[1:] != moves[:-1]
    is_first[edges] = True
    starts = np.flatnonzero(is_first).astype(np.int32)
    actors = np.full(count + 1, AUTOMATIC, np.int8)
    actors[:count] = np.where(graph.actors == OVER, AUTOMATIC, graph.actors)
    arena = Arena(
        firsts=starts.searchsorted(edges).astype(np.int32),
        starts=starts,
        targets=np.where(targets < 0, np.int32(count), targets)
        if graph.breach_count > 1
        else targets,
        odds=np.array([float(each.odds) for each in labels])[graph.labels],
        actors=actors,
        moves=moves[starts[:-1]],
        states=np.arange(count + 1, dtype=np.int32),
        steps=np.arange(len(targets), dtype=np.int32) if traces else None,
    )
    return arena, [*numbers]
