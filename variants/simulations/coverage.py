"""Which parts of a spec were reached, by simulated games or by its cases."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, partial
from operator import attrgetter
from typing import NamedTuple

from engines.chance import Stream
from engines.reference import Reference
from properties.cases import run_case
from rulespec import InputError, Spec, ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import live_sites
from variants.statistics.totals import Totals

# A case with chance in it may reach other branches under other outcomes.
_RUNS_OF_A_CASE = 10
_Key = tuple[str, str, Span]


class SiteCoverage(NamedTuple):
    """A rule that is compiled in several shapes counts the `games` of its busiest."""

    site: ir.Site
    games: int
    cases: tuple[str, ...]


@dataclass(frozen=True)
class Coverage:
    """Every phase, action, rule and branch that this configuration does not cut off."""

    sites: tuple[SiteCoverage, ...]

    @property
    def unreached(self) -> tuple[ir.Site, ...]:
        return tuple(each.site for each in self.sites if not (each.games or each.cases))


def coverage_of(spec: Spec, game: ir.Game, totals: Totals) -> Coverage:
    cases = _reached_by_cases(spec, game)
    found: dict[_Key, SiteCoverage] = {}
    for number in sorted(live_sites(game), key=lambda number: -totals.sites[number]):
        site = game.sites[number]
        if site.kind not in ("ensure", "edge"):
            found.setdefault(
                _key(site), SiteCoverage(site, totals.sites[number], (*cases[_key(site)],))
            )
    by_place = attrgetter("site.span.file", "site.span.line", "site.span.column")
    return Coverage(tuple(sorted(found.values(), key=by_place)))


def _key(site: ir.Site) -> _Key:
    return site.kind, site.name, site.span


def _reached_by_cases(spec: Spec, game: ir.Game) -> dict[_Key, dict[str, None]]:
    reached: dict[_Key, dict[str, None]] = defaultdict(dict)
    engine = cache(partial(Reference, audit=False))
    for heading in spec.cases(game.configuration):
        try:
            own, case = spec.case(heading, game.configuration)
        except InputError:
            # It cannot be stated under this configuration; `check` is the place to hear of that.
            continue
        for number in range(_RUNS_OF_A_CASE):
            steps = run_case(engine(own), case, sample=Stream(0, number).chance).steps
            for visited in (site for step in steps for site in step.visits):
                reached[_key(own.sites[visited])][case.name] = None
            if not any(step.outcomes for step in steps):
                break
    return reached
