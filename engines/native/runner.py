"""Playing stretches of games in a compiled library."""

import ctypes
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from time import thread_time

import numpy as np
from numpy.typing import NDArray

from engines.agents.uniform import RandomAgent
from engines.agents.weighted import WeightedAgent
from engines.native import tapes
from engines.native.builds import Builds
from engines.native.codegen.structs import ALLOCATOR, Job, Seat
from engines.native.codegen.unit import Features, Unavailable
from engines.native.threads import Halt, T, available_cores, in_stretches
from engines.play.batches import Batch, Followed, Setup
from engines.play.loop import Opening, state_of
from engines.steps import Move, Step
from rulespec import ir

_WORD = 2**64 - 1
# What a step costs besides its cells, in the units of `threads`.
_STEP_WORK = 100
# Runners that share these look each build up only once, which for a large game is dear.
KnownBuilds = dict[tuple[ir.Game, Features], Builds]


def features_of(setup: Setup, *, notes: bool = False, follow: bool = False) -> Features:
    for agent in setup.agents:
        if not agent.headers:
            raise Unavailable(f"the agent `{agent.name}` is written in Python alone")
    follow |= setup.follows
    is_plain = all(agent == RandomAgent() for agent in setup.agents)
    notes |= not is_plain or any((setup.watch, setup.audit, setup.leads, setup.habits, follow))
    # A hunt plays with each of the first two in turn, and should compile only once.
    kinds = dict.fromkeys((RandomAgent, WeightedAgent, *map(type, setup.agents)))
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

    If `quick`, play begins on a quick build, and passes to a tuned one if the job is long.
    `failed_guesses` counts the steps so far for which a searching agent found no guess that fits.
    """

    def __init__(
        self,
        game: ir.Game,
        setup: Setup,
        notices: list[str],
        *,
        jobs: int | None,
        quick: bool,
        known: KnownBuilds | None = None,
    ) -> None:
        self._game, self._setup, self._notices = game, setup, notices
        self._threads, self._quick = jobs or available_cores(), quick
        self.failed_guesses = 0
        self._made: dict[Features, Builds] = {}
        self._known = {} if known is None else known
        self._builds()  # What cannot be compiled is refused now.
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
            self._opening_steps = len(opening.steps) - 1
            state, tape = None, list(tapes.tape_of(game, opening.steps))
        self._opening, self._starts_midway = np.array(tape, np.int64), state is not None
        self._start = np.array(state or game.initial, np.int64)
        if self._start.shape != (game.cell_count,) or len(seats) != game.players:
            raise ValueError("the start or the agents do not belong to this game")

    def batches(self, numbers: range) -> Generator[Batch, None, None]:
        return self._stretches(self._builds(), numbers, lambda batch, job: batch)

    def states(self, numbers: range) -> Generator[tuple[Batch, NDArray[np.int64]], None, None]:
        """Each batch, with all the cells of its games' states."""
        return self._stretches(
            self._builds(notes=True),
            numbers,
            lambda batch, job: (batch, job.states.numbers()),
            keeps_states=True,
        )

    def rehearse(self, numbers: range) -> None:
        """Plays them in order on this thread, for an agent that learns. It may halt them."""
        endings = np.empty(len(numbers), np.int8)
        with self._job(numbers, Halt(0), endings=endings.ctypes.data) as job:
            self._run(self._builds(), job, numbers)

    def moves(self, number: int) -> list[Move]:
        """Those of one game."""
        # Only a library that listens can write a tape.
        builds = self._builds(follow=not features_of(self._setup).listens)
        (tape,) = self._stretches(
            builds, range(number, number + 1), lambda _, j: j.tape.numbers(), writes_tape=True
        )
        return [
            each for each in tapes.items_on(self._game, tape.tolist()) if isinstance(each, Move)
        ]

    def guess(
        self, made: Sequence[Step], begun: Sequence[Step], number: int
    ) -> list[Move | int] | None:
        """The moves and outcomes that a `Guesser` finds with the luck of that game, if any.

        A move that waits for chance is only `begun`.
        """
        steps = [each for each in made if each.kind != "halt"]
        opening = np.array([*tapes.tape_of(self._game, [*steps, *begun])], np.int64)
        (tape,) = self._stretches(
            self._builds(),
            range(number, number + 1),
            lambda _, job: None if job.failed_guesses else job.tape.numbers(),
            opening=opening.ctypes.data,
            opening_length=len(opening),
            opening_steps=len(steps) - 1,
        )
        return None if tape is None else list(tapes.items_on(self._game, tape.tolist()))

    def _stretches(
        self, builds: Builds, numbers: range, read: Callable[[Batch, Job], T], **fields: int
    ) -> Generator[T, None, None]:
        def work(stretch: range, halt: Halt) -> tuple[T, int]:
            batch = Batch(self._game, self._setup, stretch, is_unset=True)
            with self._job(stretch, halt, **fields) as job:
                job.point_at(batch)
                effort = self._run(builds, job, numbers) * (8 if job.keeps_states else 1)
                return read(batch, job), effort

        return in_stretches(work, numbers, self._threads, is_slow=self._setup.is_slow)

    def follow(self, other: "NativeRunner", numbers: range) -> Generator[Followed]:
        lead, follow = self._builds(follow=True), other._builds(follow=True)

        def work(stretch: range, halt: Halt) -> tuple[Followed, int]:
            followed = Followed(stretch)
            with self._job(stretch, halt) as writing, other._job(stretch, halt) as reading:
                writing.endings = followed.endings.ctypes.data
                writing.writes_tape = True
                writing.counts_leads = reading.counts_leads = False
                effort = self._run(lead, writing, numbers)
                reading.point_at(followed)
                reading.max_moves = writing.max_moves
                writing.hand_vectors_to(reading)
                return followed, 4 * (effort + self._run(follow, reading, numbers))

        return in_stretches(work, numbers, self._threads, is_slow=self._setup.is_slow)

    def _builds(self, *, notes: bool = False, follow: bool = False) -> Builds:
        """Compiles the game again if these features are needed and were not foreseen."""
        features = features_of(self._setup, notes=notes, follow=follow)
        if features not in self._made:
            key = self._game, features
            builds = self._known.get(key) or Builds(*key, self._notices)
            builds.wait(quick=self._quick)
            self._made[features] = self._known[key] = builds
        return self._made[features]

    @contextmanager
    def _job(self, numbers: range, halt: Halt, **fields: int) -> Iterator[Job]:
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
            habit_seat=setup.habit_seat,
            habit_count=setup.habits,
        )
        for name, value in fields.items():
            setattr(job, name, value)
        try:
            yield job
        finally:
            job.release_vectors()

    def _run(self, builds: Builds, job: Job, numbers: range) -> int:
        """Plays a stretch of those `numbers`, and gives the work that it took."""
        began = thread_time()
        builds.wait().play_games(ctypes.byref(job))
        seconds, left = thread_time() - began, (numbers.stop & _WORD) - job.first - job.games
        builds.spend(seconds, ahead=seconds / job.games * left)
        self.failed_guesses += job.failed_guesses
        # A metric's entries count too, which keeps a batch of very short games small.
        entries = int(job.games) * sum(bool(each.at) for each in self._game.metrics)
        return int(job.steps) * (self._game.cell_count + _STEP_WORK) + entries * _STEP_WORK
