"""One reading against another: whether they part, where, and how often."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import inf
from typing import NamedTuple

from engines.agents.base import Agent
from engines.agents.uniform import RandomAgent
from engines.agents.weighted import WeightedAgent
from engines.play import replays
from engines.readings import following
from engines.readings.alignment import aligned, is_aligned
from engines.readings.differences import Difference, Readings
from engines.simulation.simulator import Ending, Simulator
from engines.steps import Step
from engines.work import Budget
from properties.equivalence.identity import are_identical
from properties.equivalence.walk import walk_in_step
from properties.equivalence.worker import prove_in_worker
from properties.workers.pool import GRACE_SECONDS
from properties.workers.threads import Deadline, StoppableThread
from rulespec import Spec, ir
from variants.runs.plans import Plan
from variants.runs.tasks import Arm, FollowTask, PlayTask
from variants.runs.workers import Workers
from variants.statistics.estimates import UNKNOWN, Estimate
from variants.statistics.totals import Divergences, Figure, PairedTotals, Totals

# The default number of games is cut to fit so many moves. Following them costs several times
# as much as playing them, and far more again on the reference engine.
_PLAYED_MOVES, _FOLLOWED_MOVES, _REFERENCE_MOVES = 1_000_000, 300_000, 6_000
_FEWEST_GAMES, _MOST_GAMES = 30, 10_000
_PILOT_GAMES = 20
_USUAL_CELLS = 500
# A hunt that has found nothing plays this many times the usual number of games.
_DEEP_HUNT = 10
# Steps of a walk that only looks for a shorter play, and of one that is after a proof.
_SHORT_WALK, _PROOF = 2_000, 300_000
_SHORT_WALK_CELLS, _CELLS_WALKED = 80_000, 50_000_000
# A divergence at the first step after a set-up is not worth shortening.
_SHORT = 2
_PROOF_SECONDS = 30.0
_NEVER = Deadline(inf)


class Divergence(NamedTuple):
    """A play under each reading, replayed from `replay`. They agree for `shared` steps."""

    games: tuple[ir.Game, ir.Game]
    plays: tuple[list[Step], list[Step]]
    shared: int
    difference: Difference
    replay: replays.Replay


@dataclass
class Search:
    """What has been learnt so far about two readings, at one number of players."""

    spec: Spec
    game: ir.Game
    other: ir.Game
    plan: Plan
    most_games: int = _MOST_GAMES
    sampled: Divergences | None = None
    divergence: Divergence | None = None
    hunted: int = 0
    proof: str | None = None
    _pilot: Totals | None = None

    def __post_init__(self) -> None:
        if are_identical(self.game, self.other):
            self.proof = "identical"

    @cached_property
    def _readings(self) -> Readings:
        return Readings(self.game, self.other)

    @cached_property
    def arms(self) -> tuple[Arm, Arm]:
        first, second = aligned(self.game, self.other) or (self.game, self.other)
        ours, theirs = (replace(self.plan.setup(each), follows=True) for each in (first, second))
        return Arm(first, ours), Arm(second, theirs)

    def arms_with(self, agent: Agent) -> tuple[Arm, Arm]:
        """For a pilot or a hunt, which are not held to the agents that were asked for."""
        first, second = self.arms
        setup = replace(first.setup, agents=(agent,) * self.game.players)
        return first._replace(setup=setup), second._replace(setup=setup)

    def _pilot_moves(self, workers: Workers) -> int:
        if self._pilot is None:
            numbers = range(min(_PILOT_GAMES, self.most_games))
            self._pilot = workers.run(PlayTask(self.arms_with(RandomAgent())[:1]), numbers).arms[0]
        moves = self._pilot.moments[Figure("moves")].total
        return moves + self._pilot.endings[Ending.UNFINISHED] * self.plan.max_moves

    def is_slow(self, workers: Workers, *, follows: bool = True) -> bool:
        is_native = workers.is_native(self.arms_with(RandomAgent())[:1])
        return not is_native or (follows and not is_aligned(*(arm.game for arm in self.arms)))

    def usual_games(self, workers: Workers, *, follows: bool = True) -> int:
        """Fewer of a longer game, so that the wait is about the same."""
        moves, cells = self._pilot_moves(workers), self.arms[0].game.cell_count
        # Following compares every cell after every step.
        allowed = _FOLLOWED_MOVES * _USUAL_CELLS // max(_USUAL_CELLS, cells)
        allowed = allowed if follows else _PLAYED_MOVES
        allowed = _REFERENCE_MOVES if self.is_slow(workers, follows=follows) else allowed
        games = allowed * _PILOT_GAMES // (moves + 1)
        games = max(round(games, 1 - len(str(games))), _FEWEST_GAMES)
        return min(games, self.most_games, _MOST_GAMES)

    def _numbers(self, workers: Workers, *, follows: bool) -> range:
        usual = self.usual_games(workers, follows=follows)
        return range(self.plan.games_for(self.arms[0].setup, usual))

    def sample(self, workers: Workers) -> Divergences:
        if self.sampled is None:
            self.sampled = self._follow(workers, self.arms, self._numbers(workers, follows=True))
        return self.sampled

    def play_in_full(self, workers: Workers) -> PairedTotals:
        return workers.run(PlayTask(self.arms), self._numbers(workers, follows=False))

    def parted_back(self, workers: Workers) -> Estimate:
        """The share of the other reading's random games that the default cannot follow."""
        if self.is_slow(workers):
            return UNKNOWN
        first, second = self.arms_with(RandomAgent())
        numbers = range(self.usual_games(workers) // 4)
        return workers.run(FollowTask((second, first)), numbers).games_parted

    def hunt(self, workers: Workers) -> None:
        """Looks for a divergence, or for a shorter one than is known."""
        if self._walk(workers, self._short_walk) or (
            self.divergence and self.divergence.shared <= _SHORT
        ):
            return
        games = self.usual_games(workers)
        if not (self.is_slow(workers) and self.divergence):
            self._hunt(workers, games // 4)

    def hunt_longer(self, workers: Workers) -> None:
        games = self.usual_games(workers)
        self._hunt(workers, 0 if self.is_slow(workers) else games * _DEEP_HUNT)

    def _hunt(self, workers: Workers, games: int) -> None:
        numbers = range(self.hunted, self.hunted + games)
        self.hunted += self._follow(workers, self.arms_with(WeightedAgent()), numbers).games

    def prove(self, workers: Workers, budget: float | None) -> None:
        """With no `budget`, Z3 has its usual work, and the walk as long as its steps take."""
        if self._walk(workers, self._short_walk) or budget == 0 or workers.interrupted:
            return
        deadline = Deadline(inf if budget is None else budget + GRACE_SECONDS)
        with workers.interruptible():
            games, allowed = (self.game, self.other), Budget.of(budget, _PROOF_SECONDS)
            found = prove_in_worker(self.spec, games, allowed, unrolling=0.5 if budget else 1)
            if found.is_proved:
                self.proof = "z3"
            elif found.counterexample:
                self._offer(found.counterexample)
        if not self.divergence:
            self._walk(workers, min(_PROOF, _CELLS_WALKED // self.game.cell_count), deadline)

    @property
    def _short_walk(self) -> int:
        return min(_SHORT_WALK, _SHORT_WALK_CELLS // self.game.cell_count)

    def _walk(self, workers: Workers, steps: int, deadline: Deadline = _NEVER) -> bool:
        """Whether that settled it."""
        if self.proof or workers.interrupted:
            return True
        with workers.interruptible():
            thread = StoppableThread(partial(walk_in_step, self._readings, most_steps=steps))
            if not (walk := thread.result(deadline)):
                return False
            if walk.counterexample:
                self._offer(walk.counterexample)
            elif walk.is_proved:
                assert not self.divergence, "a play parts where a walk of every state found none to"
                self.proof = "exhaustive"
            return walk.is_proved or walk.counterexample is not None
        return True

    def _follow(self, workers: Workers, arms: tuple[Arm, Arm], numbers: range) -> Divergences:
        found = workers.run(FollowTask(arms), numbers)
        for length, number in found.examples[:1]:
            if not self.divergence or length < self.divergence.shared:
                # The arms may have been given extra cells, which a story should not mention.
                setup = replace(arms[0].setup, max_moves=min(length + 1, self.plan.max_moves))
                engine = None if setup.needs_compiler else "reference"
                self._offer(Simulator(self.game, setup, engine=engine).steps(number))
        return found

    def _offer(self, steps: list[Step]) -> None:
        fork = following.fork(self._readings, steps)
        assert fork, "the engines disagree about where two readings part"
        if self.divergence and self.divergence.shared <= fork.shared:
            return
        games = self.game, self.other
        saved = replays.record_fork(self.spec, games, fork.plays, fork.shared)
        ours, theirs = replays.replay(saved, spec=self.spec).plays
        self.divergence = Divergence(games, (ours, theirs), fork.shared, fork.difference, saved)
