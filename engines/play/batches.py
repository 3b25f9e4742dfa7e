"""What a simulation is asked for, and what it gives back, on either engine."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from engines.agents.base import Agent
from engines.play.loop import MAX_MOVES, Start
from rulespec import ir


class Ending(IntEnum):
    FINISHED = 0
    UNFINISHED = 1
    FAULT = 2
    STUCK = 3


@dataclass(frozen=True, kw_only=True)
class Setup:
    """Play goes on from `start`, and moves are counted from there.

    `watch`, `audit` and `leads` each add to a `Batch`. `follows` only saves a second compilation
    for a simulator that will take part in `Simulator.follow`.
    """

    agents: tuple[Agent, ...]
    seed: int = 0
    max_moves: int = MAX_MOVES
    start: Start = None
    watch: bool = False
    audit: bool = False
    leads: bool = False
    follows: bool = False

    @property
    def is_slow(self) -> bool:
        return any(agent.is_slow for agent in self.agents)

    @property
    def needs_compiler(self) -> bool:
        return any(agent.needs_compiler for agent in self.agents)

    @property
    def has_strategies(self) -> bool:
        return any(agent.strategy for agent in self.agents)


@dataclass(frozen=True)
class Batch:
    """One row for each game from number `first`.

    Only a finished game has `scores` and `win_shares`. `metrics` are as they stood when play
    stopped, or 0 after a fault; one whose formula faults is NaN.

    With `watch`, `sites` and `edges` say what each game reached. With `audit`, `breached` says
    which of `Game.checks` it violated, and `repeats` that some state came twice. Otherwise
    these have no columns, or are false. With `leads`, `lead_changes` counts the steps after which
    the sole leader by score was not the last sole leader.

    A test that faults counts as false, and play goes on. With `watch`, `edge_faults` says whose
    test did. If any agent has a strategy, `strategy_faults` counts each seat's turns on which one
    of its tests did, and `strays` those on which it allowed no move.
    """

    first: int
    endings: NDArray[np.int8]
    moves: NDArray[np.int64]
    scores: NDArray[np.float64]
    win_shares: NDArray[np.float64]
    metrics: NDArray[np.float64]
    sites: NDArray[np.bool_]
    edges: NDArray[np.bool_]
    breached: NDArray[np.bool_]
    repeats: NDArray[np.bool_]
    lead_changes: NDArray[np.int64]
    edge_faults: NDArray[np.bool_]
    strategy_faults: NDArray[np.int64]
    strays: NDArray[np.int64]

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
            np.zeros((games, len(game.checks) * setup.audit), np.bool_),
            np.zeros(games, np.bool_),
            np.zeros(games, np.int64),
            np.zeros((games, len(game.edges) * setup.watch), np.bool_),
            np.zeros((games, game.players * setup.has_strategies), np.int64),
            np.zeros((games, game.players * setup.has_strategies), np.int64),
        )


@dataclass(frozen=True)
class Followed:
    """How each play of one game, from number `first`, went under a second reading of it.

    `differs_at` is the index of the first step that differs, or -1. A play is `followed` if it
    finished, and the second reading reached its end on the same moves and outcomes.
    """

    first: int
    endings: NDArray[np.int8]
    differs_at: NDArray[np.int64]
    followed: NDArray[np.bool_]
    winner_changed: NDArray[np.bool_]

    @staticmethod
    def empty(numbers: range) -> "Followed":
        games = len(numbers)
        return Followed(
            numbers.start,
            np.zeros(games, np.int8),
            np.full(games, -1, np.int64),
            np.zeros(games, np.bool_),
            np.zeros(games, np.bool_),
        )
