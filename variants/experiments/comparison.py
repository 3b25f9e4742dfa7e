"""What a change to the rules does."""

from dataclasses import dataclass, replace
from typing import Unpack

from engines.simulation.simulator import AgentUnavailable
from properties.verdicts import CheckReport, Result
from rulespec import Configuration, Spec, ir
from rulespec.diagnostics import Span, error
from rulespec.spec import BASE
from variants.experiments.skill import Skill, skill, usual_games
from variants.experiments.solutions import Solution, solved_cheaply
from variants.experiments.trainings import (
    Trained,
    among_trained,
    checked_effort,
    is_due,
    upsets,
)
from variants.runs.plans import Options, Origin, Plan, attributed_to, require_range
from variants.runs.starts import configured
from variants.runs.workers import Workers
from variants.simulations.broken_checks import BreakFinder, violated
from variants.simulations.simulation import (
    Experiment,
    Figures,
    Simulation,
    contrasts,
    figures_of,
    imprecise,
    play_alike,
    widest,
)
from variants.statistics import estimates
from variants.statistics.totals import Figure, PairedTotals


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """`difference` is the variant less the base.

    The differences in `real` are beyond chance, allowing for how many were looked at. `checks`
    are the variant's. Of its `violations`, the base has those named in `inherited` too.
    """

    base: Simulation
    variant: Simulation
    difference: Figures
    real: frozenset[Figure]
    skill: Skill | None
    checks: CheckReport | None
    violations: tuple[Result, ...]
    inherited: frozenset[str]
    partial: bool
    notices: tuple[str, ...]
    # The base's and the variant's, if both are cheap to solve.
    solutions: tuple[Solution, ...] = ()
    trained: Trained | None = None
    # The results of which trained players give another finding.
    changes_with_skill: tuple[Figure, ...] = ()

    @property
    def exit_code(self) -> int:
        return int(any(each.is_failure for each in (*self.violations, *self.base.violations)))


def compare(
    spec: Spec,
    variant: Configuration,
    *,
    against: Configuration = BASE,
    precision: float | None = None,
    start: Origin | None = None,
    skill_games: int | None = None,
    trainings: int | None = None,
    effort: float | None = None,
    budget: float | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """Plays both on the same seeds, and checks the variant. May raise `Interrupted`.

    With a `precision`, plays until no interval on a difference in win rate is wider. `budget` is
    the seconds for the checks. It, `skill_games` and `trainings` may be 0, to leave that part out.
    `effort` is that of each training.
    """
    plan = Plan(**options)
    require_range("--skill-games", skill_games, 0)
    require_range("--trainings", trainings, 0)
    asks_to_train, effort = bool(trainings or effort), checked_effort(effort)
    finder = BreakFinder(spec, plan, budget)
    games = games_to_compare(
        spec, configured(spec, against, start), configured(spec, variant, start)
    )
    experiment = Experiment(spec, games, plan, start, leads=True)
    arms, solves = experiment.arms, skill_games != 0
    solutions: tuple[Solution, ...] = ()

    def width(sums: PairedTotals) -> float:
        return widest(figures_of(contrasts(games, sums)))

    with Workers(plan) as workers:
        played = workers.run_to(experiment.task, precision, width)
        unused = "one player has nobody to beat" if skill_games and games[0].players == 1 else ""
        if skill_games is None:
            usual = usual_games(games[0].players, played.arms) if workers.is_native(arms) else 0
            skill_games = min(usual, played.games)
        try:
            measured = skill(arms, skill_games, workers)
        except AgentUnavailable as refusal:
            measured, unused = None, refusal.diagnostics[0].cause
        trained = None
        if trainings != 0 and (asks_to_train or (solves and is_due(arms, played, workers))):
            trained = among_trained(arms, workers, trainings, effort)
    base, changed = experiment.simulations(played, partial=workers.interrupted, peeked=2)
    report, violations, theirs = None, changed.violations, base.violations
    if finder.budget.seconds and not workers.interrupted:
        with workers.interruptible():
            report = finder.report(games[1])
            violations = violated((*report.results, *violations))
            names = (each.name for each in violations if each.is_failure)
            if again := [name for name in names if name in map(str, games[0].checks)]:
                theirs = violated((*finder.report(games[0], again).results, *theirs))
    if solves and not workers.interrupted:
        with workers.interruptible():
            solutions = solved_cheaply([(arm.game, arm.setup.start) for arm in arms])
    found = contrasts(games, played)
    notices = [*base.notices, *changed.notices, *imprecise(precision, width(played), played)]
    if unused:
        notices.append(f"--skill-games is not used, since {unused}.")
    if play_alike(base, changed):
        notices.append("The change touches no rule that is in play, so the two games are one.")
    tested = found | ({f: each.change for f, each in measured.figures.items()} if measured else {})
    real = estimates.significant({f: each.p_value for f, each in tested.items()})
    return workers.deliver(
        Comparison(
            base=base,
            variant=changed,
            difference=figures_of(found),
            real=real,
            skill=measured,
            solutions=solutions,
            trained=trained,
            changes_with_skill=upsets(trained, figures_of(found), real) if trained else (),
            checks=report,
            violations=violations,
            inherited=frozenset(each.name for each in theirs if each.is_failure),
            partial=workers.interrupted,
            notices=tuple(dict.fromkeys(notices)),
        )
    )


def baseline(variant: Configuration, against: tuple[str, ...]) -> Configuration:
    """What the command line compares with. Readings and options hold for both, unless alone."""
    if variant.variants or against:
        return replace(variant, variants=against)
    if not (variant.readings or variant.options):
        hint = "name a change with --with, --read or --set; `rulespec list GAME` shows them"
        raise error("flag", Span("rulespec compare"), "there is nothing to compare", hint)
    return Configuration(players=variant.players)


def games_to_compare(spec: Spec, base: Configuration, variant: Configuration) -> list[ir.Game]:
    """Both for the same number of players: the one that is named, or the lowest that fits."""
    named = {each.players for each in (base, variant)} - {None}
    theirs = set(spec.player_counts(variant))
    with attributed_to("--against", *(f"--with {name}" for name in base.variants)):
        ours = set(spec.player_counts(base))
    counts = named or ours & theirs
    if len(named) > 1 or not counts:
        span = Span(" ".join(variant.flags))
        cause = "the two games are not for the same number of players"
        raise error("range", span, cause, "simulate each by itself")
    players = min(filter(None, counts), default=0)
    return [spec.game(replace(each, players=players)) for each in (base, variant)]
