"""Everything that a report shows of one game."""

from dataclasses import dataclass, replace
from typing import Unpack

from engines.simulation.simulator import Simulator
from properties.checking.run import check
from properties.lapses import Lapse, distinct
from properties.surveys import Survey, survey
from properties.verdicts import CheckReport
from rulespec import Configuration, InputError, Spec, ir
from rulespec.quotes.references import CrossReference, if_readable
from rulespec.spec import BASE, Heading
from variants.experiments.balances import Balance, weighed
from variants.experiments.comparison import Comparison, compare
from variants.experiments.restricted_play import Care
from variants.faqs.gathering import Faq, gathered
from variants.readings.run import Ambiguities, ambiguities
from variants.runs.plans import Options, Plan
from variants.runs.workers import Interrupted

_COMPARED_GAMES = 4000
_BRIEFLY = Care(trainings=6, effort=0.4, work=6 * 10**8, fewest_games=300)
# With fewer games than this it is a quick look, for which nobody is trained.
_TRAINED_GAMES = 2000


@dataclass(frozen=True)
class GameReport:
    checks: CheckReport
    faq: Faq
    readings: Ambiguities
    comparisons: tuple[tuple[Heading, Comparison], ...]
    survey: Survey
    notices: tuple[str, ...]
    rulebook: CrossReference | None = None
    balance: Balance | None = None

    @property
    def lapses(self) -> tuple[Lapse, ...]:
        """One for each thing that lapsed, in whichever games that was first seen."""
        runs = (run for _, each in self.comparisons for run in (each.base, each.variant))
        return distinct(*self.faq.lapses, *(lapse for run in runs for lapse in run.lapses))

    @property
    def exit_code(self) -> int:
        """A report tells what is open, so that is no failure of the report."""
        return int(self.checks.exit_code == 1)


def game_report(
    spec: Spec,
    configuration: Configuration = BASE,
    *,
    budget: float | None = None,
    **options: Unpack[Options],
) -> GameReport:
    """`budget` is that of `check`. Readings and variants are only played, which is quick."""
    try:
        return _report(spec, Plan(**options).seated(configuration), budget, options)
    except Interrupted:
        # Half a report is no report.
        raise KeyboardInterrupt from None


def _report(
    spec: Spec, configuration: Configuration, budget: float | None, options: Options
) -> GameReport:
    readings = ambiguities(spec, configuration, budget=0, **(options | {"games": None}))
    questions = gathered(spec, configuration, Plan(**options), readings.judgements)
    jobs, progress = options.get("jobs"), options.get("progress")
    checks = check(
        spec, configuration, budget=budget, jobs=jobs, seed=readings.seed, progress=progress
    )
    notices = [*checks.notices, *readings.notices, *questions.notices]
    base = replace(configuration, players=questions.game.players)
    games, seed = options.get("games"), readings.seed
    surveyed = survey(spec, base, games=games, budget=budget, jobs=jobs, seed=seed)
    notices += surveyed.notices
    balance = _balance(spec, spec.game(base), Plan(**options))
    notices += balance.notices if balance else ()
    options["games"] = options.get("games") or min(questions.games, _COMPARED_GAMES)
    comparisons = []
    for heading in spec.variants:
        if heading.name not in configuration.variants:
            try:
                variant = base.overlaid(heading.context)
                result = compare(spec, variant, against=base, skill_games=0, budget=0, **options)
            except InputError as problem:
                notices.append(f"`{heading.name}` is left out: {problem.diagnostics[0].cause}.")
                continue
            comparisons.append((heading, result))
            notices += result.variant.notices
    rulebook = if_readable(spec, notices)
    compared = tuple(comparisons)
    return GameReport(
        checks, questions, readings, compared, surveyed, tuple(notices), rulebook, balance
    )


def _balance(spec: Spec, game: ir.Game, plan: Plan) -> Balance | None:
    """None on the reference engine, where games for every item would take too long."""
    is_quick, plain = (
        (plan.games or _TRAINED_GAMES) < _TRAINED_GAMES,
        replace(plan, agents="random"),
    )
    if Simulator(game, plain.setup(game), engine=plan.engine, games=1).engine != "native":
        return None
    plan = plain if is_quick else replace(plan, agents="trained", games=None)
    return weighed(spec, [game], plan, _BRIEFLY)
