"""Finding proved checks that say nothing, because play never meets what they are about."""

from engines.symbolic.smt.terms import Value
from properties.checker import Checker
from properties.proofs.obligations import Goal, Obligation
from rulespec import ir


def _subjects(game: ir.Game) -> dict[ir.Check, list[ir.Function]]:
    """For a check with a premise, conditions of which one must be met for it to bite."""
    found = {ir.Check("invariant", name): [subject] for name, subject in game.subjects.items()}
    found |= {ir.Check("terminates", ending.name): [ending] for ending in game.endings}
    always = {secret.name for secret in game.secrets if not secret.condition}
    for secret in game.secrets:
        if secret.condition and secret.name not in always:
            found.setdefault(ir.Check("secret", secret.name), []).append(secret.condition)
    return found


def is_in_doubt(checker: Checker, check: ir.Check) -> bool:
    """Whether `flag` might find it vacuous."""
    if check.kind == "ensure":
        return checker.reached_sites.isdisjoint(_sites_of(checker.game, check.subject))
    return check in _subjects(checker.game)


def _sites_of(game: ir.Game, ensure: str) -> set[int]:
    return {n for n, site in enumerate(game.sites) if (site.kind, site.name) == ("ensure", ensure)}


def flag(checker: Checker) -> None:
    """A check is flagged only if its subject is shown to be out of reach."""
    subjects = _subjects(checker.game)
    for check, status in checker.statuses.items():
        has_subject = check in subjects or check.kind == "ensure"
        if not (has_subject and status.proof and check in checker.wanted):
            continue
        is_met: bool | None = None
        with checker.spending(0.3):
            if check in subjects:
                is_met = _is_ever_true(checker, subjects[check])
            else:
                is_met = _is_ever_run(checker, check.subject)
        status.vacuous = is_met is False
        if is_met is None:
            method, detail = status.proof
            status.proof = method, f"{detail}, though no play was seen to reach its subject"


def _unless_proved(checker: Checker, never: Goal) -> bool | None:
    return False if any(not checker.prover.prove(never, effort) for effort in (0, 1)) else None


def _is_ever_run(checker: Checker, ensure: str) -> bool | None:
    sites = _sites_of(checker.game, ensure)
    if sites & checker.reached_sites or checker.graph.is_complete:
        return bool(sites & checker.reached_sites)
    visits = [
        Obligation(origin, when, transition.premises[:after], transition)
        for origin, transition in checker.prover.symbolic.all_transitions()
        for site, when, after in transition.visits
        if site in sites
    ]
    return _unless_proved(checker, Goal(visits))


def _is_ever_true(checker: Checker, conditions: list[ir.Function]) -> bool | None:
    states = checker.graph.states if checker.graph.is_complete else [checker.game.initial]
    is_seen = any(checker.engine.may_hold(each, state) for state in states for each in conditions)
    if is_seen or checker.graph.is_complete:
        return is_seen
    prover = checker.prover
    symbolic, terms = prover.symbolic, prover.terms

    def is_false(phase: int) -> Value:
        state = symbolic.state_at(phase)
        return terms.negate(terms.any(*(symbolic.may_hold(each, state) for each in conditions)))

    phases = range(checker.game.over + 1)
    never = [fact for phase in phases for fact in prover.facts(phase, is_false(phase))]
    if not all(prover.observer.always(*fact) for fact in never):
        return True
    return _unless_proved(checker, Goal(facts=never))
