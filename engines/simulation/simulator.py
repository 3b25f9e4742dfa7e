"""Playing many games. Game number N is the same game on any engine and any number of workers."""

from collections.abc import Generator, Iterator
from contextlib import closing
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engines.native.codegen.unit import Unavailable
from engines.native.compilers import CompilerFailed
from engines.native.runner import KnownBuilds, NativeRunner
from engines.native.training import with_weights
from engines.play.batches import Batch, Ending, Followed, Setup
from engines.play.loop import Opening
from engines.readings.alignment import is_aligned
from engines.simulation.reference_runner import ReferenceRunner, states_of
from engines.steps import Step
from rulespec import ir
from rulespec.diagnostics import Diagnostic, InputError, Span

__all__ = ["Batch", "Ending", "Followed", "Setup", "Simulator"]

_BATCH_GAMES = 25
# However short each is, so many games repay tuning, so a quick build would only be in the way.
_SURELY_LONG = 1_000_000
_OTHER = "choose another agent, such as `random`"


class AgentUnavailable(InputError):
    """An agent cannot play the game, or is written in C alone and the game cannot be compiled."""


class Simulator:
    """`engine` names the one in use. `notices` say why if it is not the one asked for, and tell of
    trouble with the cache. An agent that `needs_compiler` chooses in C on either engine.

    `games` is about how many will be played. Unless they are sure to repay a tuned build, play
    begins on a quick one. In its own `setup`, each `trained` agent has been trained.
    """

    def __init__(
        self,
        game: ir.Game,
        setup: Setup,
        *,
        engine: str | None = None,
        jobs: int | None = None,
        games: int | None = None,
        builds: KnownBuilds | None = None,
    ) -> None:
        for agent in setup.agents:
            if cause := agent.objection(game):
                raise AgentUnavailable(Diagnostic("flag", Span(f"--agents {agent}"), cause, _OTHER))
        self.game, self.setup = game, setup
        self.notices: list[str] = []
        self._native: NativeRunner | None = None
        if engine != "reference" or setup.needs_compiler:
            quick = games is not None and games < _SURELY_LONG
            try:
                (self.setup,) = with_weights([(game, setup)], self.notices, jobs)
                self._native = NativeRunner(
                    game, self.setup, self.notices, jobs=jobs, quick=quick, known=builds
                )
            except Unavailable as reason:
                self._fall_back(reason)
        self.engine = "native" if self._native and engine != "reference" else "reference"

    @cached_property
    def _reference(self) -> ReferenceRunner:
        return ReferenceRunner(self.game, self.setup)

    def _fall_back(self, reason: Unavailable) -> None:
        if agent := next((each for each in self.setup.agents if each.needs_compiler), None):
            cause = f"`{agent.name}` runs only as compiled C, but {reason}"
            hint = _OTHER
            if isinstance(reason, CompilerFailed):
                hint = f"install a C compiler, as `pip install 'rulespec[zig]'` does; or {hint}"
            raise AgentUnavailable(Diagnostic("flag", Span(f"--agents {agent}"), cause, hint))
        self.notices.append(f"The slower reference engine is in use, because {reason}.")
        self._native, self.engine = None, "reference"

    def batches(self, numbers: range) -> Generator[Batch]:
        """In order of game number. Their sizes depend on the engine, but not on `jobs`."""
        if not (self._native and self.engine == "native"):
            yield from self._reference_batches(numbers)
            return
        with closing(self._native.batches(numbers)) as batches:
            for batch in batches:
                self._raise_limits(batch)
                yield batch

    def _reference_batches(self, numbers: range) -> Iterator[Batch]:
        size = 1 if self.setup.is_slow else _BATCH_GAMES
        for start in range(numbers.start, numbers.stop, size):
            stretch = range(start, min(start + size, numbers.stop))
            batch = Batch(self.game, self.setup, stretch)
            for row, number in enumerate(stretch):
                self._reference.record(self.steps(number), batch, row)
            yield batch

    def _raise_limits(self, batch: Batch) -> None:
        """C gives up on an action with too many moves, and the reference engine says which."""
        if batch.endings.max() > max(Ending):
            self.steps(batch.first + int(batch.endings.argmax()))
            raise AssertionError("the engines disagree about the number of legal moves")

    def steps(self, number: int) -> list[Step]:
        """One game, step by step, as the reference engine plays it."""
        if not (self._native and self.setup.needs_compiler):
            return self._reference.steps(number)
        chosen = iter(self._native.moves(number))
        return self._reference.steps(
            number, lambda state, seat, legal: legal[legal.index(next(chosen))]
        )

    def states(self, numbers: range) -> NDArray[np.int64]:
        """A row for every state of those games, in order, but for one that a fault left."""
        if self._native and self.engine == "native":
            try:
                parts = [np.empty(0, np.int64)]
                with closing(self._native.states(numbers)) as stretches:
                    for batch, cells in stretches:
                        self._raise_limits(batch)
                        parts.append(cells)
                return np.concatenate(parts).reshape(-1, self.game.cell_count)
            except Unavailable as reason:
                self._fall_back(reason)
        rows = [state for number in numbers for state in states_of(self.steps(number))]
        return np.array(rows, np.int64).reshape(-1, self.game.cell_count)

    def follow(self, other: "Simulator", numbers: range) -> Generator[Followed] | None:
        """These games, followed under `other`. None unless the native engine can do it."""
        is_native = self.engine == other.engine == "native"
        if not (is_native and self._native and other._native):
            return None
        if isinstance(self.setup.start, Opening) or not is_aligned(self.game, other.game):
            return None
        try:
            return self._native.follow(other._native, numbers)
        except Unavailable:
            return None
