"""Playing stretches of games in a compiled library."""

import ctypes
from collections.abc import Generator, Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from engines.agents.roaming import RoamingAgent
from engines.agents.uniform import RandomAgent
from engines.native import tapes
from engines.native.codegen.source import c_source
from engines.native.codegen.structs import ALLOCATOR, Job, Seat
from engines.native.codegen.unit import Features, Unavailable
from engines.native.libraries import PlayGames, load_library
from engines.native.threads import Halt, T, Work, available_cores, in_stretches
from engines.play.batches import Batch, Followed, Setup
from engines.play.loop import Opening, state_of
from engines.steps import Move
from rulespec import ir

Cells = tuple[NDArray[np.int8], NDArray[np.int64]]
_WORD = 2**64 - 1
# What a step costs besides its cells, in the units of `threads`.
_STEP_WORK = 100


def features_of(setup: Setup, *, notes: bool = False, follow: bool = False) -> Features:
    for agent in setup.agents:
        if not agent.headers:
            raise Unavailable(f"the agent `{agent.name}` is written in Python alone")
    follow |= setup.follows
    is_plain = all(agent == RandomAgent() for agent in setup.agents)
    notes |= not is_plain or setup.watch or setup.audit or setup.leads or follow
    # A hunt plays with each of the first two in turn, and should compile only once.
    kinds = dict.fromkeys((RandomAgent, RoamingAgent, *map(type, setup.agents)))
    return Features(
        notes=notes,
        watch=setup.watch,
        audit=setup.audit,
        agents=tuple(kinds) if notes else (),
        follow=follow,
        strategies=setup.has_strategies,
        position=setup.start if isinstance(setup.start, ir.Position) else None,
    )


class NativeRunner:
    """May raise `Unavailable`. Lesser troubles, such as a damaged cache, are added to `notices`.

    `failed_guesses` counts the steps so far for which a searching agent found no guess that fits.
    """

    def __init__(
        self, game: ir.Game, setup: Setup, notices: list[str], *, jobs: int | None, quick: bool
    ) -> None:
        self._game, self._setup, self._notices = game, setup, notices
        self._threads, self._quick = jobs or available_cores(), quick
        self.failed_guesses = 0
        self._libraries: dict[Features, PlayGames] = {}
        self._play_games = self._library()
        strategies = [None, *(each.name for each in game.strategies)]
        features = features_of(setup, notes=True)
        self._parameters = [np.array(each.parameters(game), np.int64) for each in setup.agents]
        seats = [
            Seat(strategies.index(a.strategy) - 1, features.agents.index(type(a)), own.ctypes.data)
            for a, own in zip(setup.agents, self._parameters, strict=True)
        ]
        self._seats = (Seat * len(seats))(*seats)
        state, opening = state_of(setup.start), setup.start
        self._opening_steps, tape = 0, []
        if isinstance(opening, Opening) and features.observes:
            self._opening_steps, tape = len(opening.steps) - 1, list(tapes.tape_of(game, opening))
            state = None
        self._opening, self._starts_midway = np.array(tape, np.int64), state is not None
        self._start = np.array(state or game.initial, np.int64)
        if self._start.shape != (game.cell_count,) or len(seats) != game.players:
            raise ValueError("the start or the agents do not belong to this game")

    def batches(self, numbers: range) -> Generator[Batch, None, None]:
        def work(stretch: range, halt: Halt) -> tuple[Batch, int]:
            batch = Batch.empty(self._game, self._setup, stretch)
            with self._job(stretch, halt) as job:
                job.point_at(batch)
                return batch, self._run(self._play_games, job)

        return self._shared(work, numbers)

    def states(self, numbers: range) -> Generator[Cells, None, None]:
        """For each stretch, its games' endings and all their cells."""
        play_games = self._library(notes=True)

        def work(stretch: range, halt: Halt) -> tuple[Cells, int]:
            endings = np.zeros(len(stretch), np.int8)
            with self._job(stretch, halt) as job:
                job.endings = endings.ctypes.data
                job.keeps_states = True
                job.counts_leads = False
                effort = self._run(play_games, job)
                return (endings, job.states.numbers()), 8 * effort

        return self._shared(work, numbers)

    def moves(self, number: int) -> list[Move]:
        """Those of one game."""
        # Only a library that listens can write a tape.
        play_games = self._library(follow=not features_of(self._setup).listens)

        def work(stretch: range, halt: Halt) -> tuple[list[int], int]:
            batch = Batch.empty(self._game, self._setup, stretch)
            with self._job(stretch, halt) as job:
                job.point_at(batch)
                job.writes_tape = True
                self._run(play_games, job)
                return job.tape.numbers().tolist(), 1

        (tape,) = self._shared(work, range(number, number + 1))
        return list(tapes.moves_on(self._game, tape))

    def follow(self, other: "NativeRunner", numbers: range) -> Iterator[Followed]:
        lead, follow = self._library(follow=True), other._library(follow=True)

        def work(stretch: range, halt: Halt) -> tuple[Followed, int]:
            followed = Followed.empty(stretch)
            with self._job(stretch, halt) as writing, other._job(stretch, halt) as reading:
                writing.endings = followed.endings.ctypes.data
                writing.writes_tape = True
                writing.counts_leads = reading.counts_leads = False
                effort = self._run(lead, writing)
                reading.point_at(followed)
                reading.max_moves = writing.max_moves
                writing.hand_vectors_to(reading)
                return followed, 4 * (effort + self._run(follow, reading))

        return self._shared(work, numbers)

    def _library(self, *, notes: bool = False, follow: bool = False) -> PlayGames:
        """Compiles the game again if these features are needed and were not foreseen."""
        features = features_of(self._setup, notes=notes, follow=follow)
        if features not in self._libraries:
            source = c_source(self._game, features)
            self._libraries[features] = load_library(source, self._notices, quick=self._quick)
        return self._libraries[features]

    def _shared(self, work: Work[T], numbers: range) -> Generator[T, None, None]:
        return in_stretches(work, numbers, self._threads, is_slow=self._setup.is_slow)

    @contextmanager
    def _job(self, numbers: range, halt: Halt) -> Iterator[Job]:
        setup = self._setup
        job = Job(
            **ALLOCATOR,
            halted=ctypes.addressof(halt),
            seed=setup.seed & _WORD,
            first=numbers.start & _WORD,
            games=len(numbers),
            max_moves=min(setup.max_moves, _WORD >> 1),
            seats=ctypes.addressof(self._seats),
            start=self._start.ctypes.data,
            starts_midway=self._starts_midway,
            opening=self._opening.ctypes.data,
            opening_length=len(self._opening),
            opening_steps=self._opening_steps,
            counts_leads=setup.leads,
        )
        try:
            yield job
        finally:
            job.release_vectors()

    def _run(self, play_games: PlayGames, job: Job) -> int:
        """Gives the work that it took."""
        play_games(job)
        self.failed_guesses += job.failed_guesses
        return int(job.steps) * (self._game.cell_count + _STEP_WORK)
