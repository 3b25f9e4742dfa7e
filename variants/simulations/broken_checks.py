"""Which checks a change to the rules breaks."""

from collections.abc import Iterable, Sequence

from engines.readings.differences import Readings
from engines.readings.following import follow
from engines.work import Budget
from properties.checking.run import check
from properties.verdicts import CheckReport, Result
from rulespec import Configuration, Spec, ir
from rulespec.diagnostics import Span, error
from variants.grouping import grouped
from variants.runs.plans import Plan

# A game with so few cells can usually be proved whole in the time that a hunt takes.
_SMALL_STATE = 100
_SECONDS = 10.0


class BreakFinder:
    """Spends `budget` seconds on a configuration's checks."""

    def __init__(self, spec: Spec, plan: Plan, budget: float | None) -> None:
        if budget is not None and not 0 <= budget < float("inf"):
            hint = "give a number of seconds, or 0 to skip"
            raise error("flag", Span(f"--budget {budget}"), "this is out of range", hint)
        self._spec, self._plan, self.budget = spec, plan, Budget.of(budget, _SECONDS)
        self._defaults: dict[Configuration, tuple[Result, ...]] = {}

    def report(
        self,
        game: ir.Game,
        only: Sequence[str] = (),
        *,
        prove: bool = True,
        spec: Spec | None = None,
    ) -> CheckReport:
        return check(
            spec or self._spec,
            game.configuration,
            only=only,
            budget=self.budget,
            prove=prove,
            jobs=self._plan.jobs,
            seed=self._plan.seed,
        )

    def breaks(
        self, game: ir.Game, other: ir.Game, amended: Spec | None = None
    ) -> tuple[Result, ...]:
        """The checks that the reading `other` violates, and `game` does not.

        Unless a budget was named, a large game's are only hunted. Both may be games of the
        `amended` spec, which by default plays as ours does.
        """
        prove = self.budget.is_timed or game.cell_count <= _SMALL_STATE
        if game.configuration not in self._defaults:
            self._defaults[game.configuration] = violated(
                self.report(game, [*map(str, game.checks)], prove=prove).results
            )
        ours = self._defaults[game.configuration]
        names = [str(own) for own in other.checks if all(own != each.check for each in ours)]
        theirs = (
            violated(self.report(other, names, prove=prove, spec=amended).results) if names else ()
        )
        return only_under(game, theirs, ours)


def violated(results: Iterable[Result]) -> tuple[Result, ...]:
    """One for each check that is, and an unexcused one if there is. A changed case is none."""
    found = (each for each in results if each.verdict == "violated" and not each.changed)
    by_check = grouped(found, lambda each: each.name).values()
    return tuple(max(alike, key=lambda each: each.is_failure) for alike in by_check)


def only_under(
    default: ir.Game, theirs: Sequence[Result], ours: Sequence[Result]
) -> tuple[Result, ...]:
    """Of a reading's violations, those that the `default` neither has nor shares."""
    shared = {each.name for each in ours}
    return tuple(e for e in theirs if e.name not in shared and not _shows_under(default, e))


def _shows_under(default: ir.Game, result: Result) -> bool:
    """A rare violation may have been met under one reading by luck alone."""
    if not result.witness or result.witness.finding.twin or result.witness.replay.get("case"):
        return False
    finding = result.witness.finding
    followed = follow(Readings(result.game, default, audit=True), finding.steps)
    if finding.loop:
        return followed.differs_at is None
    return any(breach.check == result.check for step in followed.steps for breach in step.breaches)
