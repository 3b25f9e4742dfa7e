"""Readings that change nothing alone, but do so together with another."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulespec import InputError, Spec
from variants.readings.alternatives import Alternative
from variants.readings.divergence import Divergence, Search
from variants.runs.workers import Workers
from variants.statistics.totals import Divergences

# Each pair costs two compilations, and their number grows with the square of the readings'.
_MOST_PAIRS = 12
# With more partners than this, they are first tried all at once.
_FEW_PARTNERS = 3


class Pair(NamedTuple):
    """`alternative` was never seen to differ alone, but it does once `partner` is read too."""

    alternative: Alternative
    partner: Alternative
    divergence: Divergence
    sampled: Divergences


def pairs(
    spec: Spec,
    inert: Sequence[Alternative],
    every: Sequence[Alternative],
    workers: Workers,
    notices: list[str],
) -> Iterator[Pair]:
    """Two readings that are both `inert` are tried first, and only one way round."""
    wanted = [(one, other) for at, one in enumerate(inert) for other in inert[at + 1 :]]
    divergent = [each for each in every if each not in inert]
    for one in workers.staged(inert):
        wanted += ((one, other) for other in _candidates(spec, one, divergent, workers))
    searches = [
        (one, other, search)
        for one, other in wanted
        if _may_join(one, other) and (search := _search(spec, one, [other], workers))
    ]
    if len(searches) > _MOST_PAIRS:
        notices.append(f"Only {_MOST_PAIRS} of {len(searches)} pairs of readings were tried.")
    del searches[_MOST_PAIRS:]
    workers.prepare([arm for *_, search in searches for arm in search.arms], 1)
    for one, other, search in workers.staged(searches):
        if divergence := _divergence(search, workers):
            yield Pair(one, other, divergence, search.sample(workers))


def _divergence(search: Search, workers: Workers) -> Divergence | None:
    if not search.is_slow(workers):
        search.sample(workers)
    search.hunt(workers)
    return search.divergence


def _may_join(one: Alternative, other: Alternative) -> bool:
    settled = (choice.name for choice in (other.choice, *other.context.readings))
    return one.ambiguity.name not in settled


def _candidates(
    spec: Spec, one: Alternative, divergent: Sequence[Alternative], workers: Workers
) -> Iterator[Alternative]:
    """Those of `divergent` that are worth trying singly with `one`.

    If `one` changes nothing under a whole group of readings, none of them is a candidate.
    """
    partners = [each for each in divergent if _may_join(one, each)]
    groups: list[dict[str, Alternative]] = []
    for each in partners:
        if len(partners) <= _FEW_PARTNERS or one.context.overlaid(each.context) != one.context:
            yield each
        elif group := next((g for g in groups if each.ambiguity.name not in g), None):
            group[each.ambiguity.name] = each
        else:
            groups.append({each.ambiguity.name: each})
    for members in ([*group.values()] for group in groups):
        if (search := _search(spec, one, members, workers)) and _divergence(search, workers):
            yield from members


def _search(
    spec: Spec, one: Alternative, others: Sequence[Alternative], workers: Workers
) -> Search | None:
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
        if not (search := Search(spec, *games, workers.plan)).proof:
            return search
    return None
