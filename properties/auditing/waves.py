"""The three waves of work on slips, and handing them to workers, here or on a cluster."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import as_completed
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import Any

from engines.native.slips import Leads
from engines.native.threads import available_cores
from engines.work import Budget
from properties.auditing import cases
from properties.auditing.examination import Examiner
from properties.auditing.hunts import Hunt
from properties.checking.configurations import at_each_count
from properties.workers import pool
from properties.workers.clusters import Cluster
from properties.workers.parcels import Files
from rulespec import Configuration, Spec, ir
from rulespec.slips.generator import slips_of
from rulespec.slips.slip import Slip

# Given the rules, and what is known of each of its slips, it gives news of them one by one.
Work = Callable[[Spec, Configuration, Mapping[Slip, Any]], Iterator[tuple[Slip | None, Any]]]
Hear = Callable[[str | None, Any], None]


def try_cases(
    seed: int, spec: Spec, configuration: Configuration, untried: Mapping[Slip, Collection[str]]
) -> Iterator[tuple[Slip, Any]]:
    """Each that is caught, with its judgement; and at the end the others, with none."""
    left = dict.fromkeys(untried)
    for slip, judgement in cases.catches(spec, configuration, untried, seed):
        del left[slip]
        yield slip, judgement
    yield from left.items()


def hunt(
    players: int, seed: int, spec: Spec, configuration: Configuration, slips: Mapping[Slip, None]
) -> Iterator[tuple[Slip | None, Any]]:
    """First the checks that fail as written, and any notices."""
    own = Hunt(spec, replace(configuration, players=players), [*slips], seed)
    yield None, (own.failing, own.notices)
    yield from ((slip, (players, hunted)) for slip, hunted in own.results())


def examine(
    failing: Collection[ir.Check],
    seed: int,
    spec: Spec,
    configuration: Configuration,
    leads: Mapping[Slip, Mapping[int, Leads]],
) -> Iterator[tuple[Slip, Any]]:
    examiner = Examiner(spec, at_each_count(spec, configuration), failing, seed)
    return ((slip, examiner.judgement(slip, own)) for slip, own in leads.items())


def _here(
    work: Work,
    spec: Spec,
    configuration: Configuration,
    slips: Mapping[Slip, Any],
    _: float,
    tell: pool.Tell,
) -> None:
    for slip, news in work(spec, configuration, slips):
        tell((slip and slip.name, news))


def _elsewhere(
    work: Work, files: Files, named: Mapping[str, Any], deadline: float, tell: pool.Tell
) -> None:
    with files.opened() as (spec, configuration):
        slips = {n: named[n.name] for n in slips_of(spec, configuration) if n.name in named}
        _here(work, spec, configuration, slips, deadline, tell)


class Waves:
    """What is found of a slip does not depend on which others share its job."""

    def __init__(
        self, spec: Spec, configuration: Configuration, jobs: int | None, cluster: Cluster | None
    ) -> None:
        self._spec, self._configuration, self._cluster = spec, configuration, cluster
        self.at_once = cluster.threads() if cluster else jobs or available_cores()
        self.was_cut = False

    def run(
        self, parts: Sequence[tuple[Work, Mapping[Slip, Any]]], hear: Hear, budget: Budget
    ) -> None:
        """`hear` is given each slip's name, and the news of it."""
        lock = Lock()

        def heard(told: tuple[str | None, Any]) -> None:
            with lock:
                hear(*told)

        if not self._cluster and min(self.at_once, len(parts)) <= 1 and not budget.is_timed:
            for work, slips in parts:
                _here(work, self._spec, self._configuration, slips, budget.seconds, heard)
            return
        if parts and budget.seconds <= 0:
            self.was_cut = True
            return
        each = (
            budget._replace(seconds=budget.seconds / -(-len(parts) // self.at_once))
            if parts
            else budget
        )
        jobs = [pool.Job(self._packed(work, slips), heard, each) for work, slips in parts]
        with (self._cluster or pool).concluded(jobs, self.at_once) as futures:
            for future in as_completed(futures):
                self.was_cut |= not future.result()

    def _packed(self, work: Work, slips: Mapping[Slip, Any]) -> Callable[[float, pool.Tell], None]:
        if not self._cluster:
            return partial(_here, work, self._spec, self._configuration, slips)
        named = {slip.name: known for slip, known in slips.items()}
        return partial(_elsewhere, work, Files(self._spec, self._configuration), named)


def dealt(slips: Mapping[Slip, Any], hands: int, fewest: int) -> list[dict[Slip, Any]]:
    """Each hand costs a compilation, so none has fewer than so many, if there are more."""
    items, hands = [*slips.items()], max(1, min(hands, len(slips) // fewest))
    return [dict(items[first::hands]) for first in range(hands) if items]
