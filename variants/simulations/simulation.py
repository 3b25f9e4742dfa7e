"""How a game plays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import isfinite
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from engines.agents.trained import TrainedAgent
from engines.simulation.simulator import Batch, Ending
from properties.equivalence.identity import are_identical
from properties.equivalence.unread import idle_changes
from properties.lapses import Lapse, explained, peeks
from properties.verdicts import Result
from rulespec import Configuration, Spec, ir
from rulespec.plurals import counted
from rulespec.spec import BASE
from variants.runs.plans import Options, Origin, Plan
from variants.runs.starts import Start, configured, start_of
from variants.runs.tasks import Arm, PlayTask
from variants.runs.workers import Workers
from variants.simulations.coverage import Coverage, coverage_of
from variants.simulations.violations import violations_met
from variants.statistics import estimates as statistics
from variants.statistics.estimates import Contrast, Estimate
from variants.statistics.ranges import range_of
from variants.statistics.totals import (
    ALL_LOSE,
    ALL_WIN,
    Figure,
    PairedTotals,
    Totals,
    rows_of,
    whole_win,
)

_TRAINED_ONCE = (
    "Each rule set's agent was trained once, and a difference may be the luck of that training."
    " `compare --trainings` allows for it."
)


@dataclass(frozen=True)
class Figures:
    """Estimates over the finished games. Tuples go by seat, and a shared win is split."""

    estimates: Mapping[Figure, Estimate]

    def _named(self, kind: str) -> dict[str, Estimate]:
        return {each.name: found for each, found in self.estimates.items() if each.kind == kind}

    @property
    def win_rate(self) -> tuple[Estimate, ...]:
        return tuple(self._named("win_rate").values())

    @property
    def wins(self) -> tuple[Estimate, ...]:
        """As `win_rate`, but each seat has all of its side's part of a win."""
        return tuple(self._named("wins").values()) or self.win_rate

    @property
    def side_wins(self) -> dict[str, Estimate]:
        return self._named("side_wins")

    @property
    def all_win(self) -> Estimate | None:
        """For a co-operative game."""
        return self.estimates.get(ALL_WIN)

    @property
    def all_lose(self) -> Estimate | None:
        """For a game with a loss for all."""
        return self.estimates.get(ALL_LOSE)

    @property
    def seat_gap(self) -> Estimate:
        """The best seat's wins less the worst's. Its interval spans theirs."""
        return _gap(self.wins)

    @property
    def side_gap(self) -> Estimate | None:
        return _gap([*self.side_wins.values()]) if len(self.side_wins) > 1 else None

    @property
    def mean_score(self) -> tuple[Estimate, ...]:
        return tuple(self._named("mean_score").values())

    @property
    def moves(self) -> Estimate:
        return self.estimates[Figure("moves")]

    @property
    def shared_wins(self) -> Estimate:
        return self.estimates[Figure("shared_wins")]

    @property
    def lead_changes(self) -> Estimate | None:
        """Only a comparison counts these, since it slows play."""
        return self.estimates.get(Figure("lead_changes"))

    @property
    def metrics(self) -> dict[str, Estimate]:
        return self._named("metrics")


def _gap(wins: Sequence[Estimate]) -> Estimate:
    values, lows, highs = zip(*wins, strict=True)
    if not isfinite(gap := max(values) - min(values)):
        return statistics.UNKNOWN
    return Estimate(gap, max(0.0, max(lows) - min(highs)), max(highs) - min(lows))


@dataclass(frozen=True, kw_only=True)
class Simulation(Figures):
    """`games` includes those that are `unfinished`, met `faults` or were `stuck`.

    `lengths` counts the finished games by their moves. `violations` show a fault and a stuck
    player, if any was met. `counts` says how many games each estimate rests on, and `lapses` what
    went wrong with the metrics and strategies.

    If asked for, `distributions` count the finished games by each value of a figure, and `rows`
    has a column for each figure, with an entry for each game.
    """

    spec: Spec
    game: ir.Game
    agents: tuple[str, ...]
    seed: int
    max_moves: int
    start: str | None
    games: int
    unfinished: int
    faults: int
    stuck: int
    lengths: Mapping[int, int]
    engine: str
    play_seconds: float
    violations: tuple[Result, ...]
    notices: tuple[str, ...]
    partial: bool = False
    coverage: Coverage | None = None
    counts: Mapping[Figure, int] = field(default_factory=dict)
    lapses: tuple[Lapse, ...] = ()
    distributions: Mapping[Figure, Mapping[int, int]] = field(default_factory=dict)
    rows: Mapping[str, NDArray[Any]] = field(default_factory=dict, compare=False)

    @property
    def finished(self) -> int:
        return self.games - self.unfinished - self.faults - self.stuck

    @property
    def exit_code(self) -> int:
        return int(any(each.is_failure for each in self.violations))


def simulate(
    spec: Spec,
    configuration: Configuration = BASE,
    *,
    precision: float | None = None,
    start: Origin | None = None,
    coverage: bool = False,
    distributions: bool = False,
    rows: bool = False,
    **options: Unpack[Options],
) -> Simulation:
    """With a `precision`, plays until no win rate's interval is wider. May raise `Interrupted`."""
    plan = Plan(**options)
    game = spec.game(configured(spec, configuration, start))
    experiment = Experiment(spec, [game], plan, start, watch=coverage, leads=distributions or rows)
    task = replace(experiment.task, keeps_rows=rows, counts_spreads=distributions)
    with Workers(plan) as workers:
        played = workers.run_to(task, precision, experiment.widest)
    (result,) = experiment.simulations(played, partial=workers.interrupted)
    result = replace(result, notices=result.notices + imprecise(precision, widest(result), played))
    if distributions:
        counted_by = {Figure("moves"): result.lengths, **played.spreads}
        ordered = {figure: dict(sorted(each.items())) for figure, each in counted_by.items()}
        result = replace(result, distributions=ordered)
    if rows:
        result = replace(result, rows=_rows(experiment.arms[0], played.batches))
    if coverage and not workers.interrupted:
        result = replace(result, coverage=coverage_of(spec, game, played.arms[0]))
    return workers.deliver(result)


def _rows(arm: Arm, batches: Sequence[Batch]) -> dict[str, NDArray[Any]]:
    """In order of game number, which a cluster does not keep."""
    endings = np.array([each.name.lower() for each in Ending], object)
    parts = [
        {
            "game": batch.first + np.arange(len(batch.endings)),
            "ending": endings[batch.endings],
            **{figure.key: column for figure, column in rows_of(*arm, batch).items()},
        }
        for batch in sorted(batches or [Batch(*arm, range(0))], key=lambda batch: batch.first)
    ]
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


class Experiment:
    """Games that are played on the same seeds, and from the same `origin`."""

    def __init__(
        self, spec: Spec, games: Sequence[ir.Game], plan: Plan, origin: Origin | None, **setup: Any
    ) -> None:
        self._spec, self._starts = spec, [start_of(spec, game, origin) for game in games]
        self.arms = tuple(
            Arm(game, replace(plan.setup(game, start.point), **setup))
            for game, start in zip(games, self._starts, strict=True)
        )
        self.task = PlayTask(self.arms)

    def widest(self, played: PairedTotals) -> float:
        pairs = zip(self.arms, played.arms, strict=True)
        return max(widest(estimated(arm.game, totals)) for arm, totals in pairs)

    def simulations(
        self, played: PairedTotals, *, partial: bool, peeked: int = 1
    ) -> list[Simulation]:
        """For the first `peeked`, it plays a sample to see whether a strategy reads a secret."""
        found = [
            _simulation(self._spec, *each, partial=partial, peeking=number < peeked)
            for number, each in enumerate(zip(self.arms, self._starts, played.arms, strict=True))
        ]
        is_trained = any(isinstance(each, TrainedAgent) for each in self.arms[0].setup.agents)
        caution = (_TRAINED_ONCE,) * (is_trained and len(found) > 1)
        return [replace(each, notices=each.notices + caution) for each in found]


def estimated(game: ir.Game, totals: Totals) -> Figures:
    whole = whole_win(game)
    return Figures(
        {
            figure: statistics.share(sums, whole)
            if figure.is_share
            else statistics.mean(sums, range_of(game, figure))
            for figure, sums in totals.moments.items()
        }
    )


def contrasts(games: Sequence[ir.Game], played: PairedTotals) -> dict[Figure, Contrast]:
    """The second game less the first, in each figure that both have."""
    first, second = (each.moments for each in played.arms)

    def contrast(figure: Figure) -> Contrast:
        sums = first[figure], second[figure], played.joints[1, figure]
        if figure.is_share:
            return statistics.difference(*sums, whole=whole_win(games[0]))
        ranges = range_of(games[0], figure), range_of(games[1], figure)
        return statistics.difference(*sums, within=ranges)

    return {figure: contrast(figure) for figure in first if figure in second}


def figures_of(found: Mapping[Figure, Contrast]) -> Figures:
    return Figures({figure: each.estimate for figure, each in found.items()})


def play_alike(one: Simulation, other: Simulation) -> bool:
    """Their rules are the same, and so are their figures, which a strategy or metric can move."""
    is_level = bool(one.finished) and one.estimates == other.estimates
    return is_level and are_identical(one.game, other.game)


def widest(figures: Figures) -> float:
    return max(each.width for each in (*figures.wins, *figures.side_wins.values()))


def imprecise(precision: float | None, width: float, played: PairedTotals) -> tuple[str, ...]:
    if precision is None or width <= precision:
        return ()
    return (f"--precision {precision:g} was not reached in {counted(played.games, 'game')}.",)


def _simulation(
    spec: Spec, arm: Arm, start: Start, totals: Totals, *, partial: bool, peeking: bool
) -> Simulation:
    game, setup = arm
    peeked = peeks(*arm) if peeking and not partial else ()
    return Simulation(
        estimated(game, totals).estimates,
        spec=spec,
        game=game,
        agents=tuple(map(str, setup.agents)),
        seed=setup.seed,
        max_moves=setup.max_moves,
        start=start.name,
        games=totals.games,
        unfinished=totals.endings[Ending.UNFINISHED],
        faults=totals.endings[Ending.FAULT],
        stuck=totals.endings[Ending.STUCK],
        lengths=dict(sorted(totals.lengths.items())),
        engine="+".join(sorted(totals.engines)) or "none",
        play_seconds=totals.seconds,
        violations=tuple(violations_met(spec, arm, start, totals)),
        notices=(*sorted(totals.notices), *unread_notices(spec, arm)),
        partial=partial,
        counts={figure: sums.count for figure, sums in totals.moments.items()},
        lapses=(*explained(*arm, totals.lapses), *peeked),
    )


def unread_notices(spec: Spec, arm: Arm) -> list[str]:
    strategies = [agent.strategy for agent in arm.setup.agents if agent.strategy]
    return idle_changes(spec, arm.game.configuration, strategies)
