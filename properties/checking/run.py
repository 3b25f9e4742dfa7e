"""Are the rules sound? Every check of a spec, under the configurations asked for."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from math import inf
from os import PathLike
from pathlib import Path
from time import monotonic

from engines.work import Budget
from properties.certificates.folders import Folder
from properties.checking.case_results import Cases
from properties.checking.conclusions import Task
from properties.checking.configurations import at_each_count, is_described, one_change_each
from properties.checking.dispatch import Dispatch
from properties.checking.results import Collector
from properties.checking.source_cache import SourceCache
from properties.verdicts import CheckReport, Result
from properties.workers import pool
from properties.workers.clusters import Cluster
from properties.workers.hashes import game_meaning
from rulespec import Configuration, Spec, ir
from rulespec.diagnostics import Span, unknown
from rulespec.lint.switched_off import sites_in_play

DEFAULT_BUDGET = 180.0
_BASE = Configuration()


def check(
    spec: Spec,
    configuration: Configuration = _BASE,
    *,
    only: Iterable[str] = (),
    all_variants: bool = False,
    budget: float | Budget | None = None,
    prove: bool = True,
    jobs: int | None = None,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
    export: str | PathLike[str] | None = None,
    scheduler: str | None = None,
) -> CheckReport:
    """Checks every player count, unless `configuration` names one.

    `only` holds names of checks, or the parts before their colons. `budget` is the seconds allowed
    for each configuration; without it, work is counted and not timed. Without `prove`, it only
    hunts for violations, which is quick; and if `budget` is 0 too, it takes as long as the spec's
    witnesses and a first few games need. The obligations of the proofs are written to the folder
    `export`. `scheduler` is the address of a Dask cluster to work on.
    """
    began = monotonic()
    only, notices = (only,) if isinstance(only, str) else tuple(only), list[str]()
    budget = Budget.of(budget, DEFAULT_BUDGET)
    games = at_each_count(spec, configuration)
    asked, sources = set(games), SourceCache(spec)
    if all_variants:
        sources.validate()
        games += one_change_each(spec, configuration, notices)
    games = [*dict.fromkeys(games)]
    rule_sets = [
        *dict.fromkeys(replace(g.configuration, players=configuration.players) for g in games)
    ]
    _refuse_unknown(only, spec, games, rule_sets)

    folder = None if export is None else Folder(Path(export))

    def is_wanted(check: ir.Check) -> bool:
        return not only or str(check) in only or check.kind in only

    def collector_of(game: ir.Game) -> Collector:
        wanted, meaning = tuple(filter(is_wanted, game.checks)), game_meaning(game)
        task = Task(spec, game.configuration, meaning.digest, wanted, budget, seed, prove)
        return Collector(game, replace(task, exports=bool(folder)), meaning, folder)

    collectors = {game: collector_of(game) for game in games}
    with ExitStack() as stack:
        cluster = None if scheduler is None else stack.enter_context(closing(Cluster(scheduler)))
        # Variants come after the rules that were asked for, whose certificates they try first.
        waves = [
            [each for game, each in collectors.items() if (game in asked or not prove) == is_first]
            for is_first in (True, False)
        ]
        dispatch = Dispatch(waves, jobs, cluster)
        end = dispatch.allow(
            budget if budget.seconds or prove else Budget(inf), monotonic() - began
        )
        for collector in collectors.values():
            stack.enter_context(closing(collector)).replay_cached()
        with dispatch.running(progress):
            sources.validate()
            cases = Cases(sources, end, budget, seed=seed)
            of_cases = cases.results(rule_sets, is_wanted, only)
            sources.save_cases()
        last = end.share(1, at_least=pool.LAST_REPLAY_SECONDS)
        results = [each for collector in collectors.values() for each in collector.results(last)]
    reached: set[ir.Site] = set()
    for game, collector in collectors.items():
        reached.update(game.sites[site] for site in collector.cache.held.reached)
        notices += collector.notices
    results = [replace(each, changed=_is_mended(spec, each, results)) for each in results]
    results += {(each.name, each.configuration): each for each in of_cases}.values()
    is_unplayed = not reached and dispatch.was_cut
    unreached = () if only or not prove or is_unplayed else _unreached(spec, games, reached, cases)
    if folder:
        notices += folder.finish(results)
    said = tuple(dict.fromkeys(notices))
    return CheckReport(spec, tuple(games), tuple(results), unreached, said, end.seconds_left)


def _refuse_unknown(
    only: Sequence[str], spec: Spec, games: Sequence[ir.Game], rule_sets: Sequence[Configuration]
) -> None:
    if not only:
        return
    checks = [check for game in games for check in game.checks]
    checks += (ir.Check("ensure", name) for game in games for name in game.dropped_ensures)
    checks += (ir.Check("case", case.name) for rules in rule_sets for case in spec.cases(rules))
    names = [*map(str, checks), *(check.kind for check in checks)]
    for asked in only:
        if asked not in names:
            # `crows_kept` is likelier to mean `ensure:crows_kept` than anything spelt like it.
            whole = [str(check) for check in checks if check.subject == asked]
            raise unknown("check", asked, Span(f"--only {asked}"), whole or names)


def _is_mended(spec: Spec, result: Result, results: Sequence[Result]) -> bool:
    """A `known` that is proved where it does not claim otherwise: other rules, or other players."""
    if result.known is None or result.verdict != "proved":
        return False
    game = result.game
    claims = [
        k for k in game.knowns if k.check == result.check and is_described(spec, game, k.context)
    ]
    if any(known.context.players for known in claims):
        return False
    rules = replace(game.configuration, players=None)
    alike = (each for each in results if replace(each.game.configuration, players=None) == rules)
    return not claims or any(e.name == result.name and e.verdict == "violated" for e in alike)


def _unreached(
    spec: Spec, games: Sequence[ir.Game], reached: set[ir.Site], cases: Cases
) -> tuple[ir.Site, ...]:
    in_play = ((game, sorted(sites_in_play(game, spec.declarations))) for game in games)
    sites = dict.fromkeys(game.sites[number] for game, numbers in in_play for number in numbers)
    left = (s for s in sites if s not in reached and s.kind not in ("ensure", "edge"))
    return tuple(site for site in left if not cases.has_reached(site))
