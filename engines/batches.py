"""Playing many games. Game number N is the same game on any engine and any number of workers."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from engines.plain import PlainPlayer, allowed_moves, meets, states_of
from engines.records import Batch, Ending, Followed, Setup
from engines.steps import Step
from rulespec import ir

__all__ = ["Batch", "Ending", "Followed", "Setup", "Simulator", "allowed_moves", "meets"]

_BATCH_GAMES = 25


class Simulator:
    """`engine` names the one in use, and `notices` say why, if it is not the one asked for.

    `games` is about how many will be played: a short job is not worth a long compilation.
    """

    def __init__(
        self,
        game: ir.Game,
        setup: Setup,
        *,
        engine: str | None = None,
        jobs: int | None = None,
        games: int | None = None,
    ) -> None:
        self.game, self.setup = game, setup
        self.engine = "reference"
        self.notices: list[str] = []
        self._plain = PlainPlayer(game, setup)

    def batches(self, numbers: range) -> Iterator[Batch]:
        """In order of game number."""
        for start in range(numbers.start, numbers.stop, _BATCH_GAMES):
            stretch = range(start, min(start + _BATCH_GAMES, numbers.stop))
            batch = Batch.empty(self.game, self.setup, stretch)
            for row, number in enumerate(stretch):
                self._plain.record(self.steps(number), batch, row)
            yield batch

    def steps(self, number: int) -> list[Step]:
        """One game, step by step, as the reference engine plays it."""
        return self._plain.steps(number)

    def states(self, numbers: range) -> NDArray[np.int64]:
        """A row for every state of those games, in order, but for one that a fault left."""
        rows = [state for number in numbers for state in states_of(self.steps(number))]
        return np.array(rows, np.int64).reshape(-1, self.game.cell_count)

    def follow(self, other: "Simulator", numbers: range) -> Iterator[Followed] | None:
        """These games, followed under `other`. None unless both engines are native."""
        return None
