"""Restricted play (Jaffe et al., 2012): each seat in turn does without a thing, and no other does.

Everything is done several times over, each time with its own games and its own training.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import add
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.agents.base import Agent
from engines.agents.registry import seat_agents
from engines.agents.trained import TrainedAgent
from engines.native.codegen.unit import Unavailable
from engines.native.training import with_weights
from engines.play.batches import Ending, Habit, Setup
from engines.play.loop import MAX_MOVES
from properties.verdicts import Result
from rulespec import Spec, ir
from variants.experiments.restrictions import Restrictions, Subject, strategy_name
from variants.runs.plans import SLOW_GAMES, Origin, ready
from variants.runs.starts import start_of
from variants.runs.tasks import Arm, RecordTask
from variants.runs.workers import Workers
from variants.simulations.violations import violations_met
from variants.statistics.totals import Records, Totals, whole_win

Numbers = NDArray[np.float64]
_PILOT_GAMES = 32
# A seat that cannot win may never let the game end. So it is cut off at so many times the usual.
_PATIENCE, _FEWEST_MOVES = 4, 200
# A move costs about as much as its state has cells, and so many more.
_MOVE_WORK = 200
_MOST_GAMES = 16_000
# With this much training in all, there is play enough to repay a tuned build.
_WORTH_TUNING = 3


class Care(NamedTuple):
    """How much to spend. `work` is that of all the games, and `effort` that of each training.

    An `adjusting` share of that goes on a restricted seat that learns to manage.
    """

    trainings: int = 8
    effort: float = 2
    adjusting: float = 0.15
    work: int = 4 * 10**9
    fewest_games: int = 1600


@dataclass(frozen=True)
class Results:
    """Of one seat in each game. `wins` are in parts of `whole_win`, and 0 if it did not finish.

    More is better in `scores`, which are then NaN.
    """

    wins: Numbers
    scores: Numbers

    @property
    def unfinished(self) -> float:
        return float(np.isnan(self.scores).mean())

    @classmethod
    def joined(cls, parts: Sequence["Results"]) -> "Results":
        return cls(*(np.concatenate([getattr(e, n) for e in parts]) for n in ("wins", "scores")))


class Table:
    """One rule set, with its players. Raises `KeyboardInterrupt` once the workers are stopped."""

    def __init__(
        self,
        spec: Spec,
        game: ir.Game,
        subjects: Sequence[Subject],
        origin: Origin | None,
        workers: Workers,
        care: Care,
    ) -> None:
        self._spec, self._workers, self.care, plan = spec, workers, care, workers.plan
        names = [each.strip() for each in plan.agent_names]
        names = [
            n.replace("trained", f"trained:{care.effort:g}", 1) if _is_bare(n) else n for n in names
        ]
        self.agents = seat_agents(game, names, plan.agent_names)
        own = {each.strategy for each in self.agents if each.strategy}
        self.restrictions = Restrictions(game, subjects, own)
        self.game, self._start = game, start_of(spec, game, origin)
        self.violations: dict[str, Result] = {}
        self.notices: dict[str, None] = {}
        self._setup = Setup(
            agents=self.agents, seed=plan.seed, max_moves=plan.max_moves, start=self._start.point
        )
        self._lineups = self._trained()
        self.max_moves, self._stretch = self._measured()
        self._setup = replace(self._setup, max_moves=self.max_moves)
        self._free: list[list[Results]] = []
        habits = [list(self._free_play(repeat)) for repeat in range(care.trainings)]
        # By repeat, seat, subject, half of the game and `Habit`.
        self.habits: NDArray[np.float64] = np.array(habits)

    @property
    def learns(self) -> bool:
        return any(isinstance(each, TrainedAgent) for each in self.agents)

    @property
    def games(self) -> int:
        """For a subject that is offered to every seat."""
        return self._stretch * self.care.trainings * self.game.players

    @property
    def unfinished(self) -> float:
        return Results.joined(self.free(range(self.game.players))).unfinished

    def habits_with(self, subject: Subject) -> NDArray[np.float64]:
        if subject not in self.restrictions.named:
            return np.zeros((*self.habits.shape[:2], 2, len(Habit)))
        return self.habits[:, :, self.restrictions.named.index(subject)]

    def free(self, seats: Sequence[int], *, adjusted: bool = False) -> list[Results]:
        """For each repeat. A seat that adjusts also learns its rivals' ways, so this one must."""
        results = self._adjusted_free if adjusted else self._free
        return [Results.joined([each[seat] for seat in seats]) for each in results]

    def without(
        self, subject: Subject, seats: Sequence[int], *, adjusted: bool = False
    ) -> list[Results]:
        """The same games as `free` gives."""
        return list(map(Results.joined, self._restricted(subject, seats, adjusted=adjusted)))

    @cached_property
    def _adjusted_free(self) -> list[list[Results]]:
        return self._restricted(None, range(self.game.players), adjusted=True)

    def _trained(self) -> list[tuple[Agent, ...]]:
        game, setup, notices = self.restrictions.game, self._setup, list[str]()

        def lineup(repeat: int) -> Setup:
            seed = setup.seed * self.care.trainings + repeat
            return replace(setup, agents=tuple(_if_trained(a, seed=seed) for a in setup.agents))

        setups = list(map(lineup, range(self.care.trainings)))
        # If the game cannot be compiled, its simulator will say so.
        with suppress(Unavailable):
            setups = with_weights(
                [(game, each) for each in setups], notices, self._workers.plan.jobs
            )
        self.notices |= dict.fromkeys(notices)
        return [each.agents for each in setups]

    def _measured(self) -> tuple[int, int]:
        """The limit on moves, and the games for each seat in each repeat, after a few on trial."""
        plan, game, care = self._workers.plan, self.game, self.care
        stretches, limit = care.trainings * game.players, plan.max_moves
        if self._setup.is_slow:
            return limit, -(-(plan.games or SLOW_GAMES) // stretches)
        named = len(self.restrictions.named)
        arm = self._arm(self._lineups[0], habits=named)
        if self.learns and care.trainings * care.effort >= _WORTH_TUNING:
            # So many short runs would each be content with a quick build.
            self._workers.prepare([arm], sys.maxsize)
        pilot = self._records(arm, range(_PILOT_GAMES))
        moves, ended = pilot.column("moves"), pilot.column("endings") == Ending.FINISHED
        if limit == MAX_MOVES and ended.any():
            limit = min(limit, max(_FEWEST_MOVES, _PATIENCE * int(moves[ended].max())))
        if plan.games:
            return limit, -(-plan.games // stretches)
        work = (1 + named) * (1 + np.minimum(moves, limit).mean()) * (game.cell_count + _MOVE_WORK)
        games = min(max(int(care.work / work), care.fewest_games), _MOST_GAMES)
        return limit, -(-(games if self._workers.is_native([arm]) else SLOW_GAMES) // stretches)

    def _free_play(self, repeat: int) -> Iterator[NDArray[Any]]:
        self._free.append([])
        for seat in range(self.game.players):
            named = len(self.restrictions.named)
            arm = self._arm(self._lineups[repeat], habits=named, habit_seat=seat)
            records = self._records(arm, self._numbers(repeat, seat))
            self._free[repeat].append(self._results(records, seat))
            yield reduce(add, (each.habits.sum(axis=0) for each in records.batches))

    def _restricted(
        self, subject: Subject | None, seats: Sequence[int], *, adjusted: bool
    ) -> list[list[Results]]:
        def bound(agent: Agent) -> Agent:
            agent = replace(agent, strategy=strategy_name(subject, agent.strategy))
            return (
                _if_trained(agent, weights=None, adjusting=self.care.adjusting)
                if adjusted
                else agent
            )

        arms = [
            [self._arm(_changed(agents, seat, bound)) for seat in seats] for agents in self._lineups
        ]
        # An agent equals itself with other weights, and there is no room for all of those.
        self._workers.forget()
        self._workers.prepare([arm for row in arms for arm in row] * adjusted, self._stretch)
        return [
            [
                self._results(self._records(arm, self._numbers(repeat, seat)), seat)
                for seat, arm in zip(seats, row, strict=True)
            ]
            for repeat, row in enumerate(arms)
        ]

    def _arm(self, agents: tuple[Agent, ...], **more: Any) -> Arm:
        game = self.restrictions.game
        return Arm(
            game, replace(self._setup, agents=ready(game, agents, self._setup.start), **more)
        )

    def _numbers(self, repeat: int, seat: int) -> range:
        """The same under any rules, however many games those get."""
        first = (1 + repeat * self.game.players + seat) << 32
        return range(first, first + self._stretch)

    def _records(self, arm: Arm, numbers: range) -> Records:
        records = self._workers.run(RecordTask((arm,)), numbers)
        if self._workers.interrupted:
            raise KeyboardInterrupt
        self.notices |= dict.fromkeys(sorted(records.notices))
        endings = records.column("endings")
        met = {ir.FAULTS: Ending.FAULT, ir.NEVER_STUCK: Ending.STUCK}.items()
        if any(str(check) not in self.violations and end in endings for check, end in met):
            totals = reduce(add, (Totals.of(*arm, each, {}) for each in records.batches))
            found = violations_met(self._spec, arm, self._start, totals)
            self.violations = {each.name: each for each in found} | self.violations
        return records

    def _results(self, records: Records, seat: int) -> Results:
        wins = np.rint(records.column("wins")[:, seat] * whole_win(self.game))
        scores = records.column("scores")[:, seat] * self.game.signs[0]
        return Results(wins, np.where(records.column("endings") == Ending.FINISHED, scores, np.nan))


def _is_bare(name: str) -> bool:
    return name.partition("+")[0] == TrainedAgent.name


def _if_trained(agent: Agent, **changes: Any) -> Agent:
    return replace(agent, **changes) if isinstance(agent, TrainedAgent) else agent


def _changed(
    agents: tuple[Agent, ...], seat: int, change: Callable[[Agent], Agent]
) -> tuple[Agent, ...]:
    return tuple(change(each) if n == seat else each for n, each in enumerate(agents))
