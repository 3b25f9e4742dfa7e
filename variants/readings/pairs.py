"""Readings that change nothing alone, but do so together with another."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulespec import InputError, Spec
from variants.readings.alternatives import Doubt
from variants.readings.divergence import Parting, Trial
from variants.runs.workers import Workers
from variants.statistics.estimates import Estimate

# Each pair costs two compilations, and their number grows with the square of the readings'.
_MOST_PAIRS = 12
# With more partners than this, they are first tried all at once.
_FEW_PARTNERS = 3


class Pair(NamedTuple):
    """`doubt` was never seen to differ alone, but it does once `partner` is read too."""

    doubt: Doubt
    partner: Doubt
    games_affected: Estimate
    winner_changed: Estimate
    parting: Parting
    games_parted: Estimate


def pairs(
    spec: Spec, quiet: Sequence[Doubt], every: Sequence[Doubt], workers: Workers, notices: list[str]
) -> Iterator[Pair]:
    """Two readings that are both `quiet` are tried first, and only one way round."""
    wanted = [(one, other) for at, one in enumerate(quiet) for other in quiet[at + 1 :]]
    loud = [each for each in every if each not in quiet]
    for one in workers.staged(quiet):
        wanted += ((one, other) for other in _suspects(spec, one, loud, workers))
    trials = [
        (one, other, trial)
        for one, other in wanted
        if _may_join(one, other) and (trial := _trial(spec, one, [other], workers))
    ]
    if len(trials) > _MOST_PAIRS:
        notices.append(f"Only {_MOST_PAIRS} of {len(trials)} pairs of readings were tried.")
    del trials[_MOST_PAIRS:]
    workers.prepare([side for *_, trial in trials for side in trial.sides], 1)
    for one, other, trial in workers.staged(trials):
        if parting := _parting(trial, workers):
            sampled = trial.sample(workers)
            shares = sampled.games_affected, sampled.winners_changed
            yield Pair(one, other, *shares, parting, sampled.games_parted)


def _parting(trial: Trial, workers: Workers) -> Parting | None:
    if not trial.is_slow(workers):
        trial.sample(workers)
    trial.hunt(workers)
    return trial.parting


def _may_join(one: Doubt, other: Doubt) -> bool:
    settled = (choice.name for choice in (other.choice, *other.context.readings))
    return one.ambiguity.name not in settled


def _suspects(spec: Spec, one: Doubt, loud: Sequence[Doubt], workers: Workers) -> Iterator[Doubt]:
    """Those of `loud` that are worth trying singly with `one`.

    If `one` changes nothing under a whole group of readings, none of them is a suspect.
    """
    partners = [each for each in loud if _may_join(one, each)]
    groups: list[dict[str, Doubt]] = []
    for each in partners:
        if len(partners) <= _FEW_PARTNERS or one.context.overlaid(each.context) != one.context:
            yield each
        elif group := next((g for g in groups if each.ambiguity.name not in g), None):
            group[each.ambiguity.name] = each
        else:
            groups.append({each.ambiguity.name: each})
    for members in ([*group.values()] for group in groups):
        if (trial := _trial(spec, one, members, workers)) and _parting(trial, workers):
            yield from members


def _trial(spec: Spec, one: Doubt, others: Sequence[Doubt], workers: Workers) -> Trial | None:
    """At the fewest players for which, under the `others`, `one` is lowered to something else."""
    under = one.context
    for other in others:
        under = under.overlaid(other.context)
    for other in others:
        under = other.applied_to(under)
    for players in (n for n in one.counts if all(n in other.counts for other in others)):
        try:
            games = one.games(spec, players, under)
        except InputError:
            # They arise under variants that cannot be played together.
            return None
        if not (trial := Trial(spec, *games, workers.plan)).proof:
            return trial
    return None
