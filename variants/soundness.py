"""Which checks a change to the rules breaks."""

from collections.abc import Iterable, Sequence

from engines.differences import Readings
from engines.following import follow
from properties.verdicts import CheckReport, Result
from rulespec import Spec, ir
from rulespec.diagnostics import Span, error
from variants.plans import Plan


class Checker:
    """Checks each configuration once, for so many `seconds`; with none, not at all."""

    def __init__(self, spec: Spec, plan: Plan, seconds: float, *, proves: bool = True) -> None:
        if not 0 <= seconds < float("inf"):
            hint = "give a number of seconds, or 0 to skip"
            raise error("flag", Span(f"--budget {seconds}"), "this is out of range", hint)
        self._spec, self._plan, self.seconds = spec, plan, seconds
        self._proves = proves
        self._reports: dict[ir.Game, CheckReport] = {}

    def report(self, game: ir.Game) -> CheckReport | None:
        if self.seconds and game not in self._reports:
            from properties.checking import check

            plan = self._plan
            self._reports[game] = check(
                self._spec,
                game.configuration,
                budget=self.seconds,
                prove=self._proves,
                jobs=plan.jobs,
                seed=plan.seed,
            )
        return self._reports.get(game)

    def violations(self, game: ir.Game, met: Iterable[Result] = ()) -> tuple[Result, ...]:
        """One for each check, with those `met` in simulation. A case that changed is none."""
        report = self.report(game)
        found: dict[str, Result] = {}
        for each in (*(report.results if report else ()), *met):
            earlier = found.get(each.name)
            is_news = not earlier or each.is_failure > earlier.is_failure
            if each.verdict == "violated" and not each.changed and is_news:
                found[each.name] = each
        return tuple(found.values())

    def breaks(self, game: ir.Game, other: ir.Game, met: Iterable[Result]) -> tuple[Result, ...]:
        """The checks that the reading `other` violates, and `game` does not."""
        theirs = self.violations(other, met)
        return only_under(game, theirs, self.violations(game) if theirs else ())


def only_under(
    default: ir.Game, theirs: Sequence[Result], ours: Sequence[Result]
) -> tuple[Result, ...]:
    """Of a reading's violations, those that the `default` neither has nor shares."""
    known = {each.name for each in ours if each.known}
    shared = {each.name for each in ours} - known
    return tuple(
        each
        for each in theirs
        if each.name not in shared
        and not (each.known and each.name in known)
        and not _shows_under(default, each)
    )


def _shows_under(default: ir.Game, result: Result) -> bool:
    """A rare violation may have been met under one reading by luck alone."""
    if not result.witness or result.witness.finding.twin or result.witness.replay.get("case"):
        return False
    finding = result.witness.finding
    pursuit = follow(Readings(result.game, default, audit=True), finding.steps)
    if finding.loop:
        return pursuit.differs_at is None
    return any(breach.check == result.name for step in pursuit.steps for breach in step.breaches)
