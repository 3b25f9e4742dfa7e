"""What a simulation is asked for, and what it gives back, on either engine."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from engines.agents.base import Agent
from engines.play.loop import MAX_MOVES, Start
from rulespec import ir


class Ending(IntEnum):
    FINISHED = 0
    UNFINISHED = 1
    FAULT = 2
    STUCK = 3


class Habit(IntEnum):
    """Turns on which a strategy would forbid every move, or only some.

    Of the latter, those on which such a move was `TAKEN`, and would be `EXPECTED` of random play.
    """

    FORCED = 0
    OFFERED = 1
    TAKEN = 2
    EXPECTED = 3


@dataclass(frozen=True, kw_only=True)
class Setup:
    """Play goes on from `start`, and moves are counted from there.

    `watch`, `audit`, `leads` and `habits` each add to a `Batch`. `follows` only saves a second
    compilation for a simulator that will take part in `Simulator.follow`.
    """

    agents: tuple[Agent, ...]
    seed: int = 0
    max_moves: int = MAX_MOVES
    start: Start = None
    watch: bool = False
    audit: bool = False
    leads: bool = False
    follows: bool = False
    habits: int = 0
    habit_seat: int = 0

    @property
    def is_slow(self) -> bool:
        return any(agent.is_slow for agent in self.agents)

    @property
    def needs_compiler(self) -> bool:
        return any(agent.needs_compiler for agent in self.agents)

    @property
    def has_strategies(self) -> bool:
        return bool(self.habits) or any(agent.strategy for agent in self.agents)


class Batch:
    """One row for each game from number `first`.

    Only a finished game has `scores`, `win_shares`, `wins` and `sides`, which are as in
    `Standings`; the last has columns only if the game has sides. `metrics` are as they stood when
    play stopped, or 0 after a fault; one whose formula faults is NaN.

    With `watch`, `sites` and `edges` say what each game reached. With `audit`, `breached` says
    which of `Game.checks` it violated, and `repeats` that some state came twice. Otherwise
    these have no columns, or are false. With `leads`, `lead_changes` counts the steps after which
    the one seat or side that led by score was not the last to do so, and `deficits` has the most
    that each seat's score was ever behind the best.

    A test that faults counts as false, and play goes on. With `watch`, `edge_faults` says whose
    test did. If any agent has a strategy, `strategy_faults` counts each seat's turns on which one
    of its tests did, and `strays` those on which it allowed no move.

    `habits` holds the moves of the `habit_seat` against so many of the game's first strategies. For
    each, it has every `Habit` in the first half of that game's moves, and then in the second.
    """

    def __init__(
        self, game: ir.Game, setup: Setup, numbers: range, *, is_unset: bool = False
    ) -> None:
        """If it `is_unset`, every row of the first seven columns must be written."""
        self.first, games = numbers.start, len(numbers)
        column = np.empty if is_unset else np.zeros
        self.endings = column(games, np.int8)
        self.moves = column(games, np.int64)
        self.scores = column((games, game.players))
        self.win_shares = column((games, game.players))
        self.wins = column((games, game.players))
        self.sides = column((games, game.players * bool(game.sides)), np.int64)
        self.metrics = column((games, len(game.metrics)))
        self.sites = np.zeros((games, len(game.sites) * setup.watch), np.bool_)
        self.edges = np.zeros((games, len(game.edges) * setup.watch), np.bool_)
        self.breached = np.zeros((games, len(game.checks) * setup.audit), np.bool_)
        self.repeats = np.zeros(games, np.bool_)
        self.lead_changes = np.zeros(games, np.int64)
        self.deficits = np.zeros((games, game.players * setup.leads))
        self.edge_faults = np.zeros_like(self.edges)
        self.strategy_faults = np.zeros((games, game.players * setup.has_strategies), np.int64)
        self.strays = np.zeros_like(self.strategy_faults)
        self.habits = np.zeros((games, setup.habits, 2, len(Habit)))


class Followed:
    """How each play of one game, from number `first`, went under a second reading of it.

    `differs_at` is the index of the first step that differs, or -1. A play is `followed` if it
    finished, and the second reading reached its end on the same moves and outcomes.
    """

    def __init__(self, numbers: range) -> None:
        self.first, games = numbers.start, len(numbers)
        self.endings = np.zeros(games, np.int8)
        self.differs_at = np.full(games, -1, np.int64)
        self.followed = np.zeros(games, np.bool_)
        self.winner_changed = np.zeros(games, np.bool_)
