"""Finding proved checks that say nothing, because play never meets what they are about."""

from engines.symbolic.cells import Changes
from engines.symbolic.smt.terms import Value
from properties.checker import Checker
from properties.checks import kind_named
from properties.kernel.obligations import Goal, Obligation
from rulespec import ir


def may_be_vacuous(checker: Checker, check: ir.Check) -> bool:
    """Whether `flag` might find it vacuous."""
    kind = kind_named(check.kind)
    if (sites := kind.sites(checker.game, check)) is not None:
        return checker.reached_sites.isdisjoint(sites)
    return bool(kind.premises(checker.game, check))


def has_unseen_premises(checker: Checker) -> bool:
    """Whether `flag` would have a use for more samples."""
    proved = [c for c, status in checker.statuses.items() if status.proof and c in checker.wanted]
    for check in (each for each in proved if may_be_vacuous(checker, each)):
        premises = kind_named(check.kind).premises(checker.game, check)
        if not (premises and _is_seen(checker, premises)):
            return True
    return False


def flag(checker: Checker) -> None:
    """A check is flagged only if its subject is shown to be out of reach."""
    for check, status in checker.statuses.items():
        if not (status.proof and check in checker.wanted and may_be_vacuous(checker, check)):
            continue
        kind = kind_named(check.kind)
        is_met: bool | None = None
        with checker.spending(0.3):
            if (sites := kind.sites(checker.game, check)) is not None:
                is_met = _is_ever_run(checker, sites)
            else:
                is_met = _is_ever_true(checker, kind.premises(checker.game, check))
        status.vacuous = is_met is False
        if is_met is None:
            status.doubt = ", though no play was seen to reach its subject"


def _unless_proved(checker: Checker, never: Goal) -> bool | None:
    return False if any(not checker.prover.prove(never, effort) for effort in (0, 1)) else None


def _is_ever_run(checker: Checker, sites: set[int]) -> bool | None:
    """No play so far has reached them."""
    if checker.graph.is_complete:
        return False
    visits = [
        Obligation(origin, when, transition.premises[:after], transition)
        for origin, transition in checker.prover.symbolic.all_transitions()
        for site, when, after in transition.visits
        if site in sites
    ]
    return _unless_proved(checker, Goal(visits))


def _is_ever_true(checker: Checker, conditions: list[ir.Function]) -> bool | None:
    if checker.graph.is_complete:
        return any(checker.graph.may_hold(each).any() for each in conditions)
    return _is_seen(checker, conditions) or _unless_proved(checker, _never(checker, conditions))


def _is_seen(checker: Checker, conditions: list[ir.Function]) -> bool:
    if any(checker.engine.may_hold(each, checker.game.initial) for each in conditions):
        return True
    is_sampled = any(len(checker.samples.of(phase)) for phase in range(checker.game.over + 1))
    facts = _never(checker, conditions).facts if is_sampled else ()
    return not all(checker.prover.sampled.always(*fact) for fact in facts)


def _never(checker: Checker, conditions: list[ir.Function]) -> Goal:
    symbolic, terms = checker.prover.symbolic, checker.prover.terms

    def is_false(state: Changes) -> Value:
        return terms.negate(terms.any(*(symbolic.may_hold(each, state) for each in conditions)))

    return Goal(facts=checker.prover.induction.always(is_false, ()))
