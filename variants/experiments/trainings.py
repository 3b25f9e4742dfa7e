"""A comparison among trained players. Training has luck of its own, so it is done many times."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from engines.agents.base import is_one_team
from engines.agents.trained import MAX_EFFORT, MIN_EFFORT, TrainedAgent
from engines.agents.uniform import RandomAgent
from engines.simulation.simulator import Ending
from properties.equivalence.identity import are_identical
from rulespec import ir
from rulespec.diagnostics import Span, error
from variants.runs.plans import GAMES
from variants.runs.tasks import Arm, PlayTask
from variants.runs.workers import Workers
from variants.simulations.simulation import Figures, contrasts, estimated
from variants.statistics import estimates, repeats
from variants.statistics.totals import ALL_WIN, Figure, PairedTotals

_EFFORT = 0.5
# Unless their number is given, trainings go on in these rounds until no interval on a change in
# the chance of winning is wider than this. Each plays the games of one among the usual number.
_ROUNDS, _WIDTH, _USUAL = (8, 12, 16, 20, 24, 32, 40), 0.04, 16
# Past this, more games would only measure the luck of training more exactly.
_MOST_GAMES = 10 * GAMES
# Trained players may find a way never to finish. A few games show how long theirs are, and the
# usual number is then cut to about so many moves.
_TRIAL_GAMES, _MOVES = 10, 400 * GAMES


@dataclass(frozen=True, kw_only=True)
class Trained:
    """Each of the `trainings` made one agent for each rule set, which played all the seats.

    A figure is the mean of theirs, and its interval covers the luck of training and of play. The
    differences in `real` are beyond chance. The `results` are the figures that players play for.
    `games` are those of each rule set, of which so many were `unfinished`.
    """

    agent: str
    trainings: int
    games: int
    unfinished: tuple[int, int]
    base: Figures
    variant: Figures
    difference: Figures
    real: frozenset[Figure]
    results: tuple[Figure, ...]


def checked_effort(effort: float | None) -> float:
    if effort is not None and not MIN_EFFORT <= effort <= MAX_EFFORT:
        hint = f"give a number from {MIN_EFFORT} to {MAX_EFFORT:,}, which is about its seconds"
        raise error("flag", Span(f"--effort {effort:g}"), "this is out of range", hint)
    return effort or _EFFORT


def is_due(arms: Sequence[Arm], played: PairedTotals, workers: Workers) -> bool:
    """Unless they are asked for, there are none beside a quick look, or beside chosen agents."""
    is_plain = all(agent == RandomAgent() for agent in arms[0].setup.agents)
    is_thorough = (workers.plan.games or GAMES) >= GAMES
    ends = all(2 * each.lengths.total() >= each.games for each in played.arms)
    differ = not are_identical(arms[0].game, arms[1].game)
    return is_plain and is_thorough and ends and differ and workers.is_native(arms)


def among_trained(
    arms: Sequence[Arm], workers: Workers, trainings: int | None, effort: float
) -> Trained | None:
    """None if it was interrupted."""
    plan, games, parts = workers.plan, [arm.game for arm in arms], trainings or _USUAL
    each = -(-min(plan.games or GAMES, _MOST_GAMES) // parts)
    played: list[PairedTotals] = []
    for count in (trainings,) if trainings else _ROUNDS:
        agents = (
            TrainedAgent(effort=effort, seed=plan.seed + n) for n in range(len(played), count)
        )
        tasks = [PlayTask(tuple(_seated(arm, agent) for arm in arms)) for agent in agents]
        workers.prepare([arm for task in tasks for arm in task.arms], each)
        workers.expect(each * len(tasks) * len(arms))
        for task in tasks:
            numbers = range(len(played) * each, (len(played) + 1) * each)
            trial = workers.run(task, numbers[:_TRIAL_GAMES])
            most = plan.games or _MOVES * trial.games // (parts * _moves(trial, plan.max_moves) + 1)
            played.append(trial + workers.run(task, numbers[_TRIAL_GAMES:most]))
        if workers.interrupted:
            return None
        found = _summed(games, played, str(TrainedAgent(effort=effort)))
        changes = (found.difference.estimates[f] for f in found.results if f.is_share)
        if not any(change.width > _WIDTH for change in changes):
            break
    return found


def _summed(games: Sequence[ir.Game], played: Sequence[PairedTotals], agent: str) -> Trained:
    pooled = sum(played[1:], played[0])

    def side(arm: int) -> Figures:
        own = [estimated(games[arm], sums.arms[arm]).estimates for sums in played]
        together = estimated(games[arm], pooled.arms[arm]).estimates
        return Figures(
            {
                figure: repeats.mean(
                    [one[figure].value for one in own], whole, share=figure.is_share
                )
                for figure, whole in together.items()
            }
        )

    apart = [contrasts(games, sums) for sums in played]
    found = {
        figure: repeats.difference([one[figure].estimate.value for one in apart], whole)
        for figure, whole in contrasts(games, pooled).items()
    }
    first, second = (each.games - each.endings[Ending.FINISHED] for each in pooled.arms)
    return Trained(
        agent=agent,
        trainings=len(played),
        games=pooled.games,
        unfinished=(first, second),
        base=side(0),
        variant=side(1),
        difference=Figures({figure: each.estimate for figure, each in found.items()}),
        real=estimates.significant({figure: each.p_value for figure, each in found.items()}),
        results=tuple(each for each in _results(games, found) if each in found),
    )


def upsets(trained: Trained, plain: Figures, real: frozenset[Figure]) -> tuple[Figure, ...]:
    """The results that move another way than in the `plain` differences, by more than chance."""

    def is_upset(figure: Figure) -> bool:
        ours, theirs = trained.difference.estimates[figure], plain.estimates[figure]
        ways = (figure in trained.real) * ours.value, (figure in real) * theirs.value
        is_alike = ways[0] * ways[1] > 0 or not any(ways)
        return not is_alike and repeats.are_apart(ours, theirs, len(trained.results))

    return tuple(filter(is_upset, trained.results))


def _seated(arm: Arm, agent: TrainedAgent) -> Arm:
    return arm._replace(setup=replace(arm.setup, agents=(agent,) * arm.game.players, leads=False))


def _moves(played: PairedTotals, limit: int) -> int:
    """Under the rules that took the most."""
    return max(
        each.moments[Figure("moves")].total + limit * each.endings[Ending.UNFINISHED]
        for each in played.arms
    )


def _results(games: Sequence[ir.Game], figures: Mapping[Figure, object]) -> list[Figure]:
    """Those that players play for: who wins, or how well a team does."""
    if all(map(is_one_team, games)):
        return [ALL_WIN, Figure("mean_score", games[0].seats.labels[0])]
    seats = "wins" if any(game.has_common_results for game in games) else "win_rate"
    return [each for each in figures if each.kind in ("side_wins", seats)]
