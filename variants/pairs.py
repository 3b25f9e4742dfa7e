"""Readings that change nothing alone, but do so together with another."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulespec import InputError, Spec
from variants.doubts import Doubt
from variants.partings import Parting, Trial
from variants.statistics import Estimate, proportion
from variants.workers import Workers

# Each pair costs two compilations, and their number grows with the square of the readings'.
_MOST_PAIRS = 12


class Pair(NamedTuple):
    """`doubt` was never seen to differ alone, but it does once `partner` is read too."""

    doubt: Doubt
    partner: Doubt
    games_affected: Estimate
    winner_changed: Estimate
    parting: Parting


def pairs(
    spec: Spec, quiet: Sequence[Doubt], every: Sequence[Doubt], workers: Workers, notices: list[str]
) -> Iterator[Pair]:
    """Two readings that are both `quiet` are tried first, and only one way round."""
    wanted = [
        *((one, other) for at, one in enumerate(quiet) for other in quiet[at + 1 :]),
        *((one, other) for one in quiet for other in every if other not in quiet),
    ]
    trials = [
        (one, other, trial)
        for one, other in wanted
        if one.ambiguity.name != other.ambiguity.name
        and (trial := _trial(spec, one, other, workers))
    ]
    if len(trials) > _MOST_PAIRS:
        notices.append(
            f"Only {_MOST_PAIRS} of {len(trials)} pairs of readings were tried together."
        )
    del trials[_MOST_PAIRS:]
    workers.prepare([side for *_, trial in trials for side in trial.sides], 1)
    for one, other, trial in workers.staged(trials):
        sampled = trial.sample(workers)
        trial.hunt(workers, deeply=False)
        if trial.parting:
            counts = sampled.affected, sampled.winner_changed
            affected, changed = (proportion(count, sampled.finished) for count in counts)
            yield Pair(one, other, affected, changed, trial.parting)


def _trial(spec: Spec, one: Doubt, other: Doubt, workers: Workers) -> Trial | None:
    """At the fewest players for which, under `other`, `one` is lowered to something else."""
    if any(choice.name == one.ambiguity.name for choice in other.context.readings):
        return None
    for players in (count for count in one.counts if count in other.counts):
        try:
            games = one.games(spec, players, other.applied_to(other.context))
        except InputError:
            # They arise under variants that cannot be played together.
            return None
        if not (trial := Trial(spec, *games, workers.plan)).proof:
            return trial
    return None
