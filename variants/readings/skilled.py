"""How much a reading matters among players who have learned the game."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from math import sqrt
from typing import cast

from engines.agents.trained import TrainedAgent, tables
from engines.native.codegen.unit import Unavailable
from engines.native.training import with_weights
from rulespec import ir
from variants.readings.divergence import Search
from variants.runs.tasks import FollowTask, PlayTask
from variants.runs.workers import Workers
from variants.simulations.simulation import contrasts, figures_of
from variants.statistics import estimates
from variants.statistics.estimates import UNKNOWN, Estimate

EFFORT = 2.0
_GAMES = 2_000
# Trained players may find a way never to finish.
MOST_MOVES = 2_000
# Of the spread of the scores. Less is what a harmless move more or fewer can do to an agent.
_CLEAR_SHIFT = 0.1
_INTERVAL_IN_ERRORS = 3.92


@dataclass(frozen=True, kw_only=True)
class Skilled:
    """A judgement's figures, from `games` of an `agent` that was trained under the default.

    The differences are those of the seat that changes most. They are measured only if some games
    cannot be followed, and the agent can play both.
    """

    agent: str
    games: int
    games_affected: Estimate
    games_parted: Estimate
    winner_changed: Estimate
    win_rate_difference: Estimate = UNKNOWN
    score_difference: Estimate = UNKNOWN
    moves_scores: bool = False


class Trainer:
    """One agent plays under both readings, so that the luck of training makes no difference."""

    def __init__(self, workers: Workers, effort: float, notices: list[str]) -> None:
        self._workers, self._effort, self._notices = workers, effort, notices
        self._agents: dict[Hashable, TrainedAgent | None] = {}

    def agent(self, game: ir.Game) -> TrainedAgent | None:
        """None if it cannot play the game, or cannot be compiled."""
        if TrainedAgent().objection(game):
            return None
        plan, key = self._workers.plan, (game.configuration, tables.shape_of(game))
        if key not in self._agents:
            agent, self._agents[key] = TrainedAgent(effort=self._effort, seed=plan.seed), None
            setup = replace(plan.setup(game), agents=(agent,) * game.players)
            try:
                (setup,) = with_weights([(game, setup)], self._notices, plan.jobs)
            except Unavailable as reason:
                self._notices.append(f"No players are trained, because {reason}.")
                return None
            self._agents[key] = cast(TrainedAgent, setup.agents[0])
        return self._agents[key]

    def measure(self, search: Search, *, followed_games: int | None = None) -> Skilled | None:
        """None if they cannot play, or finish under half of their games.

        With `followed_games`, so many at most are only followed, and no differences are measured.
        """
        workers, (first, second) = self._workers, search.arms
        if search.is_slow(workers) or not (agent := self.agent(first.game)):
            return None
        limit = min(workers.plan.max_moves, MOST_MOVES)
        ours, theirs = (
            arm._replace(setup=replace(arm.setup, max_moves=limit))
            for arm in search.arms_with(agent)
        )
        numbers = range(
            min(search.usual_games(workers), followed_games or workers.plan.games or _GAMES)
        )
        followed = workers.run(FollowTask((ours, second)), numbers)
        if workers.interrupted or 2 * followed.finished < followed.games:
            return None
        found = Skilled(
            agent=str(agent),
            games=followed.finished,
            games_affected=followed.games_affected,
            games_parted=followed.games_parted,
            winner_changed=followed.winners_changed,
        )
        is_alike = tables.shape_of(first.game) == tables.shape_of(second.game)
        if followed.followed == followed.finished or not is_alike or followed_games:
            return found
        played = workers.run(PlayTask((ours, theirs)), numbers)
        if not played.games:
            return found
        differences = figures_of(contrasts((search.game, search.other), played))
        wins, score = _largest(differences.win_rate), _largest(differences.mean_score)
        spread = score.width / _INTERVAL_IN_ERRORS * sqrt(played.games)
        moves_scores = score.min_size > _CLEAR_SHIFT * spread
        return replace(
            found, win_rate_difference=wins, score_difference=score, moves_scores=moves_scores
        )


def _largest(by_seat: tuple[Estimate, ...]) -> Estimate:
    found = max(by_seat, key=lambda each: abs(each.value), default=UNKNOWN)
    return estimates.widened(found, len(by_seat)) if by_seat else found
