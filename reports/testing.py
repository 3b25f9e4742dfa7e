"""A spec's checks as pytest tests."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import pytest

from properties.checking.configurations import at_each_count, one_change_each
from properties.checking.run import check
from properties.verdicts import CheckReport
from reports.commands.check import check_text
from rulespec import Configuration, Spec
from rulespec.spec import BASE


def as_tests(
    spec: Spec,
    configuration: Configuration = BASE,
    *,
    all_variants: bool = False,
    allow_open: bool = False,
    budget: float | None = None,
    jobs: int | None = None,
) -> Callable[..., None]:
    """A test for each check and case. Give it a name that pytest collects, such as `test_rules`.

    A `known` violation is an expected failure. An open check fails, unless `allow_open`.
    """
    games = at_each_count(spec, configuration)
    games += one_change_each(spec, configuration, []) if all_variants else ()
    names = [str(check) for game in games for check in game.checks]
    rule_sets = dict.fromkeys(replace(game.configuration, players=None) for game in games)
    names += (f"case:{case.name}" for rules in rule_sets for case in spec.cases(rules))

    @cache
    def report(only: tuple[str, ...], jobs: int | None) -> CheckReport:
        return check(
            spec, configuration, only=only, all_variants=all_variants, budget=budget, jobs=jobs
        )

    @pytest.mark.parametrize("check_name", list(dict.fromkeys(names)))
    def test(self: object = None, /, *, check_name: str, request: pytest.FixtureRequest) -> None:
        if hasattr(request.config, "workerinput"):
            # An xdist worker is dealt its tests as it goes, and has one core's share.
            whole = report((check_name,), jobs or 1)
        else:
            # Proofs share much of their work, so all that are selected are checked together.
            items = (item for item in request.session.items if isinstance(item, pytest.Function))
            own = (item.callspec.params["check_name"] for item in items if item.function is test)
            whole = report(tuple(dict.fromkeys(map(str, own))), jobs)
        results = tuple(each for each in whole.results if each.name == check_name)
        _conclude(replace(whole, results=results, unreached=()), allow_open)

    return test


def _conclude(report: CheckReport, allow_open: bool) -> None:
    if not report.results:
        pytest.skip("it is for another configuration")
    if report.exit_code == 1 or (report.exit_code and not allow_open):
        pytest.fail(check_text(report), pytrace=False)
    for each in report.results:
        if each.verdict == "open":
            pytest.skip(f"open: {each.detail}")
    for each in report.results:
        if each.known and each.verdict == "violated":
            pytest.xfail(f"known: {each.known}")
