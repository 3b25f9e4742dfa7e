"""Giving a `trained` agent its weights: from the cache, or by letting it play and learn.

One training is one thread, and its work is counted. So its weights depend only on the rules and on
the agent's own fields.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import cycle
from threading import Event
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from engines.agents.base import Agent
from engines.agents.trained import TrainedAgent, tables
from engines.cache import Cached
from engines.native.builds import source_of
from engines.native.runner import NativeRunner, features_of
from engines.native.threads import available_cores
from engines.play.batches import Setup
from engines.progress import BAR
from rulespec import ir

# For each unit of effort. A small game has been learned long before its work is spent.
_WORK, _GAMES = 700_000_000, 20_000
# Play that goes on longer is cut off, and won by nobody.
_MOST_MOVES = 2000
_STRETCH_WORK = 30_000_000
# Far from any seed that a user would type, so that no game is both learned from and measured.
_SEEDS = 2**63
_SPREAD = 0.05
# With less effort than this in all, a quick build is soon enough done.
_WORTH_TUNING = 3
_WAKING_SECONDS = 0.1


class _Course(NamedTuple):
    """What one agent is to learn: games from the start, or from a `position`."""

    game: ir.Game
    agent: TrainedAgent
    position: ir.Position | None


def with_weights(
    arms: Sequence[tuple[ir.Game, Setup]], notices: list[str], jobs: int | None
) -> list[Setup]:
    """Each setup, with its agents ready to play that game. May raise `Unavailable`."""

    def course(game: ir.Game, setup: Setup, agent: Agent) -> _Course | None:
        position = setup.start if isinstance(setup.start, ir.Position) else None
        is_new = isinstance(agent, TrainedAgent) and agent.weights is None
        return _Course(game, cast(TrainedAgent, agent), position) if is_new else None

    wanted = (course(game, setup, each) for game, setup in arms for each in setup.agents)
    courses = list(dict.fromkeys(filter(None, wanted)))
    ready: dict[_Course | None, Agent] = {}
    if courses:
        ready.update(zip(courses, _side_by_side(courses, notices, jobs), strict=True))
    return [
        replace(setup, agents=tuple(ready.get(course(game, setup, a), a) for a in setup.agents))
        for game, setup in arms
    ]


def _side_by_side(courses: list[_Course], notices: list[str], jobs: int | None) -> list[Agent]:
    """This thread only waits and draws the bar, so Ctrl-C reaches it, and stops the others."""
    done, is_stopped = [0.0] * len(courses), Event()
    is_short = sum(each.agent.effort for each in courses) < _WORTH_TUNING

    def work(number: int) -> Agent:
        def watch(share: float) -> None:
            if is_stopped.is_set():
                raise CancelledError
            done[number] += share

        return _Trainer(notices, watch, is_short).trained(courses[number])

    pool = ThreadPoolExecutor(jobs or available_cores())
    try:
        futures = [pool.submit(work, number) for number in range(len(courses))]
        with BAR.get()("training") as show:
            while wait(futures, _WAKING_SECONDS).not_done:
                if show:
                    show(round(100 * sum(done)), 100 * len(done))
        return [each.result() for each in futures]
    finally:
        is_stopped.set()
        pool.shutdown(cancel_futures=True)


@dataclass(frozen=True)
class _Trainer:
    """`watch` is told each further share of the work that is done. It may raise, to stop it."""

    notices: list[str]
    watch: Callable[[float], None]
    is_short: bool

    def trained(self, course: _Course, share: float = 1) -> TrainedAgent:
        game, agent, position = course
        agents, seed = (agent,) * game.players, _SEEDS + agent.seed
        setup = Setup(agents=agents, seed=seed, max_moves=_MOST_MOVES, start=position)
        # The C is the rules' meaning: it holds no name and no comment.
        rules = sha256(source_of(game, features_of(setup)).encode()).hexdigest()
        strategy = [each.name == agent.strategy for each in game.strategies if agent.strategy]
        key = rules, float(agent.effort), agent.seed, strategy and (strategy, agent.adjusting)
        cached = Cached[NDArray[np.float16]]("trained", key, ("engines",))
        if (weights := cached.load()) is None:
            free = None
            if agent.strategy:
                unbound = course._replace(agent=replace(agent, strategy=None))
                free = self.trained(unbound, share / (1 + agent.adjusting))
                share *= agent.adjusting / (1 + agent.adjusting)
            cached.save(weights := self._learn(game, setup, agent, free, share))
        else:
            self.watch(share)
        return replace(agent, weights=weights.astype(np.float32))

    def _learn(
        self,
        game: ir.Game,
        setup: Setup,
        agent: TrainedAgent,
        free: TrainedAgent | None,
        share: float,
    ) -> NDArray[np.float16]:
        """Against itself; or in each seat in turn against the `free` one, which stays as it is."""
        effort = agent.effort * (agent.adjusting if free else 1)
        weights = _first_weights(game, agent.seed) if free is None else np.array(free.weights)
        networks, rows, width = weights.shape
        # As `Lesson` in learning.h.
        lesson = np.zeros(16 + networks * rows * (width + 4) // 2, np.int64)
        limits, spent = lesson[:2], lesson[2:4]
        limits[:] = max(1, round(effort * _WORK)), max(1, round(effort * _GAMES))
        learner, seats = replace(agent, weights=weights, lesson=lesson), range(game.players)
        seatings = [tuple(learner if n == seat else free for n in seats) for seat in seats if free]
        runners = cycle(
            NativeRunner(
                game, replace(setup, agents=each), self.notices, jobs=1, quick=self.is_short
            )
            for each in seatings or [(learner,) * game.players]
        )
        done = 0.0
        while done < 1:
            work, games = map(int, spent)
            more = 1 + min(games, games * _STRETCH_WORK // (work + 1), int(limits[1]) // 100)
            next(runners).rehearse(range(games, games + more))
            before, done = done, min(1.0, float((spent / limits).max()))
            if done < 1 and spent[1] < games + more:
                raise MemoryError
            self.watch(share * (done - before))
        return weights.astype(np.float16)


def _first_weights(game: ir.Game, seed: int) -> NDArray[np.float32]:
    """The heads, which come last, start at zero, and so it starts by playing at random."""
    shape = tables.shape_of(game)
    # Of numpy's random numbers, only the raw bits are promised to stay the same.
    bits = np.random.PCG64(seed).random_raw(int(np.prod(shape))).reshape(shape) >> np.uint64(48)
    weights: NDArray[np.float32] = ((bits / 2**15 - 1) * _SPREAD).astype(np.float32)
    weights[:, -2:] = 0
    return weights
