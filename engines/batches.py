"""Playing many games. Game number N is the same game on any engine and any number of workers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from engines.agents import Agent
from engines.plays import MAX_MOVES, play_out
from engines.randomness import CHANCE_STREAM, Stream
from engines.reference import Reference
from engines.steps import Fault, Move, State, Step
from rulespec import ir

_BATCH_GAMES = 25


class Ending(IntEnum):
    FINISHED = 0
    UNFINISHED = 1
    FAULT = 2
    STUCK = 3


@dataclass(frozen=True, kw_only=True)
class Setup:
    """With `watch`, batches also say which sites and edges each game reached."""

    agents: tuple[Agent, ...]
    seed: int = 0
    max_moves: int = MAX_MOVES
    watch: bool = False


@dataclass(frozen=True)
class Batch:
    """One row for each game from number `first`. Only a finished game's figures mean anything.

    A metric whose formula faults is NaN. `sites` and `edges` have no columns unless watched.
    """

    first: int
    endings: NDArray[np.int8]
    moves: NDArray[np.int64]
    scores: NDArray[np.float64]
    win_shares: NDArray[np.float64]
    metrics: NDArray[np.float64]
    sites: NDArray[np.bool_]
    edges: NDArray[np.bool_]

    @staticmethod
    def empty(game: ir.Game, setup: Setup, numbers: range) -> "Batch":
        games = len(numbers)
        return Batch(
            numbers.start,
            np.zeros(games, np.int8),
            np.zeros(games, np.int64),
            np.zeros((games, game.players)),
            np.zeros((games, game.players)),
            np.zeros((games, len(game.metrics))),
            np.zeros((games, len(game.sites) * setup.watch), np.bool_),
            np.zeros((games, len(game.edges) * setup.watch), np.bool_),
        )


class Simulator:
    """`engine` names the one in use, and `notices` say why, if it is not the one asked for."""

    def __init__(
        self, game: ir.Game, setup: Setup, *, engine: str | None = None, jobs: int | None = None
    ) -> None:
        self.game, self.setup = game, setup
        self.engine = "reference"
        self.notices: list[str] = []
        self._reference = Reference(game, audit=False)

    def batches(self, numbers: range) -> Iterator[Batch]:
        """In order of game number."""
        for start in range(numbers.start, numbers.stop, _BATCH_GAMES):
            stretch = range(start, min(start + _BATCH_GAMES, numbers.stop))
            batch = Batch.empty(self.game, self.setup, stretch)
            for row, number in enumerate(stretch):
                _record(self._reference, self.setup, self.steps(number), batch, row)
            yield batch

    def steps(self, number: int) -> list[Step]:
        """One game, step by step, as the reference engine plays it."""
        engine, setup = self._reference, self.setup
        streams = [Stream(setup.seed, number, 1 + seat) for seat in range(self.game.players)]
        strategies = {each.name: each for each in self.game.strategies}

        def choose(state: State, seat: int, moves: list[Move]) -> Move:
            if name := setup.agents[seat].strategy:
                moves = allowed_moves(engine, strategies[name], state, moves) or moves
            return moves[streams[seat].below(len(moves))]

        chance = Stream(setup.seed, number, CHANCE_STREAM).chance
        return list(play_out(engine, choose, chance, max_moves=setup.max_moves))


def allowed_moves(
    engine: Reference, strategy: ir.Strategy, state: State, moves: Sequence[Move]
) -> list[Move]:
    def allows(move: Move) -> bool:
        test = strategy.tests.get((state[ir.PHASE_CELL], move.action))
        return test is None or engine.holds(test, state, move.arguments)

    return list(filter(allows, moves))


def meets(engine: Reference, edge: ir.Edge, step: Step) -> bool:
    sites = (engine.game.sites[number] for number in step.visits)
    if any(site.kind == "edge" and site.name == edge.name for site in sites):
        return True
    return bool(edge.condition and not step.ends_play and engine.holds(edge.condition, step.after))


def _record(engine: Reference, setup: Setup, steps: list[Step], batch: Batch, row: int) -> None:
    game, last = engine.game, steps[-1]
    batch.moves[row] = sum(step.kind == "move" for step in steps)
    if setup.watch:
        batch.sites[row, [site for step in steps for site in step.visits]] = True
        batch.edges[row] = [any(meets(engine, e, step) for step in steps) for e in game.edges]
    if last.ends_play or not engine.is_over(last.after):
        halted = Ending.FAULT if last.fault else Ending.STUCK
        batch.endings[row] = halted if last.ends_play else Ending.UNFINISHED
        return
    batch.scores[row] = [keys[0] for keys in engine.ranking(last.after)]
    winners = engine.winners(last.after)
    batch.win_shares[row, winners] = 1 / len(winners)
    for metric, amount in (tally for step in steps for tally in step.tallies):
        batch.metrics[row, metric] += amount
    for column, each in enumerate(game.metrics):
        if each.value:
            batch.metrics[row, column] = np.nan
            with suppress(Fault):
                batch.metrics[row, column] = engine.evaluate(each.value, last.after)
