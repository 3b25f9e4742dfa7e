"""Deciding, of play that can go on for ever, whether that needs luck."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from properties.certificates.formulas import MALFORMED
from properties.checker import Checker
from properties.hunts import simulation
from properties.hunts.breaches import first_walk
from properties.kernel.termination import luck
from properties.kernel.termination.rankings import Ranking
from properties.proofs.prover import RECALLED
from properties.termination import stalling
from properties.termination.proving import Proving
from rulespec import ir

_FEW_STEPS, _MANY_STEPS = 300, 2500
_PART_SAMPLED = 0.2


def undecided(checker: Checker) -> list[ir.Check]:
    asked = ((c, s) for c, s in checker.statuses.items() if c in checker.wanted and not s.luck)
    return [c for c, s in asked if c.kind == "terminates" and (s.violation or s.excused)]


def decide(checker: Checker, check: ir.Check, *, thorough: bool) -> None:
    status = checker.statuses[check]
    for attempt in attempts(checker, check, thorough=thorough):
        if not status.luck and checker.has_time:
            with checker.spending(0.7):
                status.luck = attempt()


def attempts(
    checker: Checker, check: ir.Check, *, thorough: bool
) -> Iterator[Callable[[], luck.Luck | None]]:
    """The cheapest first."""
    status = checker.statuses[check]
    lassos = [each[1].finding for each in (status.violation, status.excused) if each]
    yield partial(_recalled, checker, check)
    yield from (partial(stalling.by_policy, checker, each, _FEW_STEPS) for each in lassos)
    yield partial(_by_walk, checker, check, lambda _: _FEW_STEPS)
    if thorough:
        yield partial(_sample, checker)
        yield from (partial(stalling.by_induction, checker, each) for each in lassos)
        yield partial(by_ranking, checker, check)
        yield from (partial(stalling.by_policy, checker, each, _MANY_STEPS) for each in lassos)
        yield partial(_by_walk, checker, check, first_walk)


def _sample(checker: Checker) -> None:
    """If hunts settled every check, no proof has asked for samples yet."""
    if not checker.samples.steps:
        simulation.sample(checker, _PART_SAMPLED)


def _by_walk(
    checker: Checker, check: ir.Check, most_steps: Callable[[Checker], int]
) -> luck.Luck | None:
    with checker.spending(0.7):
        for _ in checker.graph.legs(most_steps(checker)):
            if not checker.has_time:
                break
    return luck.by_walk(checker.graph, check, checker.allowance)


def by_ranking(checker: Checker, check: ir.Check) -> luck.Luck | None:
    found = checker.once(Proving).find(check, "outcomes", 0)
    return _hand_over(checker, found, 0) if isinstance(found, Ranking) else None


def _recalled(checker: Checker, check: ir.Check) -> luck.Luck | None:
    if checker.certificates.has(name := luck.about(check)):
        with suppress(*MALFORMED):
            return _hand_over(checker, checker.once(Proving).kept(name, check), RECALLED)
    return None


def _hand_over(checker: Checker, ranking: Ranking, effort: int) -> luck.Luck | None:
    proving = checker.once(Proving)
    if not proving.is_shown(ranking, effort):
        return None
    proving.keep(luck.about(ranking.check), ranking)
    return luck.by_ranking(proving.kernel, ranking)
