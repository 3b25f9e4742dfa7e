"""The order of work on one configuration: cheap and likely first, while the budget lasts."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress

from properties.certificates.formulas import MALFORMED
from properties.checker import Checker
from properties.checking import recall, vacuity
from properties.checking.conclusions import APART
from properties.checks import kind_named
from properties.deciders.base import Decider, Group
from properties.hunts import simulation, witnesses
from properties.hunts.breaches import report
from rulespec import ir

_FIRST_HUNT_MOVES = 400_000
_SHARE_FOR_CERTIFICATES = 0.3
_SHARE_TO_RESUME = 0.9
_PARTS_SAMPLED_FOR_PREMISES = 0.05, 1


def hunt(checker: Checker) -> None:
    """Looks for violations, and tries no proof."""
    _read_saved(checker)
    _hunt_first(checker)
    for group, kinds in _turns():
        if not group.hunts_first:
            hunt_kinds(checker, kinds)


def decide(checker: Checker) -> None:
    checker.wanted |= {need for check in checker.wanted for need in kind_named(check.kind).needs}
    for check in checker.unsettled():
        checker.accept(kind_named(check.kind).evident(checker.game))
    _read_saved(checker)
    _recall(checker)
    if any(check.kind not in APART for check in checker.wanted):
        _hunt_first(checker)
    if checker.unsettled():
        _sample(checker, 1)
    else:
        for part in _PARTS_SAMPLED_FOR_PREMISES:
            if vacuity.has_unseen_premises(checker):
                _sample(checker, part)
    turns = _turns()
    for position, (group, kinds) in enumerate(turns, start=1):
        later = {
            kind for _, others in turns[position:] for kind in others if not _is_advisory(kind)
        }
        is_awaited = any(check.kind in later for check in checker.unsettled())
        with _allowing(checker, kinds, group.share if is_awaited else 1):
            decide_kinds(checker, kinds)
    if checker.allowance.budget.is_timed:
        _use_what_is_left(checker)
    checker.stage = "looking for vacuous checks"
    vacuity.flag(checker)


def _use_what_is_left(checker: Checker) -> None:
    """Proofs that were cut short go on, and a check whose needs they meet gets another turn."""
    was_open = set(checker.unsettled())
    for group, kinds in _turns():
        if checker.has_time and checker.unsettled(*kinds):
            checker.stage = group.deciding
            with checker.spending(_SHARE_TO_RESUME):
                settled = was_open.difference(checker.unsettled())
                if any(settled & {*kind_named(c.kind).needs} for c in checker.unsettled(*kinds)):
                    decide_kinds(checker, kinds)
                for _, decider in deciders(checker, kinds):
                    decider.resume()


def _sample(checker: Checker, part: float) -> None:
    with checker.allowance.afresh(), checker.spending(0.2):
        simulation.sample(checker, part)


@contextmanager
def _allowing(checker: Checker, kinds: Sequence[str], share: float) -> Iterator[None]:
    """Kinds that are `APART` get the same counted work with a worker of their own as without."""
    is_apart = kinds[0] in APART and not checker.allowance.budget.is_timed
    afresh = checker.allowance.afresh() if is_apart else nullcontext()
    with afresh, checker.spending(1 if is_apart else share):
        yield


def _is_advisory(kind: str) -> bool:
    return ir.CHECK_KINDS[kind].is_advisory


def _turns() -> list[tuple[Group, list[str]]]:
    """Advisory kinds come last, so that they take nothing from the proofs of the others."""
    found: dict[tuple[bool, Group], list[str]] = {}
    for kind in sorted(ir.CHECK_KINDS, key=_is_advisory):
        found.setdefault((_is_advisory(kind), kind_named(kind).group), []).append(kind)
    return [(group, kinds) for (_, group), kinds in found.items()]


def _read_saved(checker: Checker) -> None:
    for check in checker.unsettled():
        kind = ir.CHECK_KINDS[check.kind]
        if kind.condition and not kind.is_audited:
            checker.conditions[check] = kind.condition(checker.game, check.subject)
    checker.stage = "checking the invariants at the start"
    check_start(checker)
    checker.stage = "replaying the witnesses"
    witnesses.replay_witnesses(checker)


def _recall(checker: Checker) -> None:
    """Kinds that are `APART` seldom need a certificate or a sample, so they are tried with none."""
    if checker.certificates:
        checker.stage = "trying the kept certificates"
        recall.replay_kept(checker)
    for group, kinds in _turns():
        if not checker.certificates:
            if kinds[0] not in APART:
                continue
            checker.stage = group.deciding
        with _allowing(checker, kinds, 1), checker.spending(_SHARE_FOR_CERTIFICATES):
            for _, decider in deciders(checker, kinds):
                with checker.spending(0.7), suppress(*MALFORMED):
                    decider.recall()


def _hunt_first(checker: Checker) -> None:
    checker.stage = "compiling and playing simulated games"
    with checker.spending(0.3):
        simulation.hunt(checker, _FIRST_HUNT_MOVES)
    for group, kinds in _turns():
        if group.hunts_first:
            hunt_kinds(checker, kinds)


def check_start(checker: Checker) -> None:
    """No step leads to the declared state, so no other hunt would look at it."""
    report(checker, [checker.engine.start()], "exhaustive")


def deciders(checker: Checker, kinds: Sequence[str]) -> Iterable[tuple[float, Decider]]:
    """For kinds of one group."""
    return kind_named(kinds[0]).group.deciders(checker, {name: kind_named(name) for name in kinds})


def hunt_kinds(checker: Checker, kinds: Sequence[str]) -> None:
    checker.stage = kind_named(kinds[0]).group.hunting
    for share, decider in deciders(checker, kinds):
        with checker.spending(share):
            decider.hunt()


def decide_kinds(checker: Checker, kinds: Sequence[str]) -> None:
    checker.stage = kind_named(kinds[0]).group.deciding
    for share, decider in deciders(checker, kinds):
        with checker.spending(share):
            for stage in decider.stages():
                if decider.is_undecided:
                    with checker.spending(stage.share, at_most=stage.at_most):
                        stage.run()
