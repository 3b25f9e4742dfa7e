"""How a game plays."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import isfinite
from typing import Unpack

from engines.simulation.simulator import Ending
from properties.equivalence.unread import idle_changes
from properties.equivalence.walk import are_identical
from properties.lapses import Lapse, explained, peeks
from properties.verdicts import Result
from rulespec import Configuration, Spec, ir
from rulespec.plurals import counted
from rulespec.spec import BASE
from variants.runs.plans import Options, Origin, Plan
from variants.runs.starts import Start, configured, start_of
from variants.runs.tasks import Playing, Side
from variants.runs.workers import Workers
from variants.simulations.coverage import Coverage, coverage_of
from variants.simulations.violations import mishaps
from variants.statistics import estimates as statistics
from variants.statistics.estimates import Estimate
from variants.statistics.ranges import range_of
from variants.statistics.totals import Figure, Totalled, Totals, whole_win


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
    def seat_gap(self) -> Estimate:
        """The best seat's win rate less the worst's. Its interval spans theirs."""
        values, lows, highs = zip(*self.win_rate, strict=True)
        if not isfinite(gap := max(values) - min(values)):
            return statistics.UNKNOWN
        return Estimate(gap, max(0.0, max(lows) - min(highs)), max(highs) - min(lows))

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


@dataclass(frozen=True, kw_only=True)
class Simulation(Figures):
    """`games` includes those that are `unfinished`, met `faults` or were `stuck`.

    `lengths` counts the finished games by their moves. `violations` show a fault and a stuck
    player, if any was met. `counts` says how many games each estimate rests on, and `lapses` what
    went wrong with the metrics and strategies.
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
    **options: Unpack[Options],
) -> Simulation:
    """With a `precision`, plays until no win rate's interval is wider. May raise `Interrupted`."""
    plan = Plan(**options)
    game = spec.game(configured(spec, configuration, start))
    opening = start_of(spec, game, start)
    side = Side(game, replace(plan.setup(game), start=opening.point, watch=coverage))
    with Workers(plan) as workers:
        played = workers.run_to(
            Playing((side,)), precision, lambda sums: widest(estimated(game, sums.sides[0]))
        )
    (totals,) = played.sides
    result = simulation_of(spec, side, opening, totals, partial=workers.interrupted)
    result = replace(result, notices=result.notices + imprecise(precision, widest(result), played))
    if coverage and not workers.interrupted:
        result = replace(result, coverage=coverage_of(spec, game, totals))
    return workers.deliver(result)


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


def play_alike(one: Simulation, other: Simulation) -> bool:
    """Their rules are the same, and so are their figures, which a strategy or metric can move."""
    is_level = bool(one.finished) and one.estimates == other.estimates
    return is_level and are_identical(one.game, other.game)


def widest(figures: Figures) -> float:
    return max(each.width for each in figures.win_rate)


def imprecise(precision: float | None, width: float, played: Totalled) -> tuple[str, ...]:
    if precision is None or width <= precision:
        return ()
    return (f"--precision {precision:g} was not reached in {counted(played.games, 'game')}.",)


def simulation_of(
    spec: Spec, side: Side, start: Start, totals: Totals, *, partial: bool, peeking: bool = True
) -> Simulation:
    """With `peeking`, it plays a sample to see whether a strategy reads what it should not."""
    game, setup = side
    peeked = peeks(*side) if peeking and not partial else ()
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
        violations=tuple(mishaps(spec, side, start, totals)),
        notices=(*sorted(totals.notices), *unread_notices(spec, side)),
        partial=partial,
        counts={figure: sums.count for figure, sums in totals.moments.items()},
        lapses=(*explained(*side, totals.lapses), *peeked),
    )


def unread_notices(spec: Spec, side: Side) -> list[str]:
    strategies = [agent.strategy for agent in side.setup.agents if agent.strategy]
    return idle_changes(spec, side.game.configuration, strategies)
