"""Carrying out one task in a worker, which may be ended at any moment."""

from contextlib import nullcontext
from dataclasses import replace
from threading import Event, Thread

from properties.certificates.export import exported
from properties.checker import Checker, Status
from properties.checking import recall, scheduler, vacuity
from properties.checking.conclusions import Certified, Conclusion, Conclusions, StoredWitness, Task
from properties.workers.hashes import refuse_if_changed
from properties.workers.parcels import Parcel
from properties.workers.pool import Tell
from rulespec import ir

_TELLING_SECONDS = 0.1
_SHARE_FOR_EXPORT = 0.1


def conclude(task: Task, deadline: float, tell: Tell) -> None:
    """Tells what has changed, again and again, so that all its news together can stand alone."""
    with task.spec.opened() if isinstance(task.spec, Parcel) else nullcontext():
        _conclude(task, deadline, tell)


def _conclude(task: Task, deadline: float, tell: Tell) -> None:
    refuse_if_changed(task.spec, task.configuration, task.content)
    game = task.spec.game(task.configuration)
    budget = task.budget.until(deadline)
    if task.exports and budget.is_timed:
        budget = budget._replace(seconds=budget.seconds * (1 - _SHARE_FOR_EXPORT))
    checker = Checker(task.spec, game, task.checks, budget, seed=task.seed, kept=task.certificates)
    told: dict[ir.Check, Conclusion] = {}
    is_over = Event()

    def tell_changes(checks: dict[ir.Check, Conclusion]) -> None:
        changes = {check: each for check, each in checks.items() if told.get(check) != each}
        told.update(changes)
        misfits, notices = tuple(checker.misfits), tuple(dict.fromkeys(checker.notices))
        tell(Conclusions(changes, frozenset(checker.reached_sites), misfits, notices))

    def keep_telling() -> None:
        while not is_over.wait(_TELLING_SECONDS):
            tell_changes({check: _conclusion_if_cut(checker, check) for check in task.checks})

    reporter = Thread(target=keep_telling)
    reporter.start()
    try:
        (scheduler.decide if task.proves else scheduler.hunt)(checker)
    finally:
        is_over.set()
        reporter.join()
    tell_changes({check: _conclusion(checker.statuses[check]) for check in task.checks})
    if task.proves:
        plays = recall.plays_to_keep(checker)
        certificates = checker.certificates.packed(plays, with_kept=not task.is_whole)
        statuses = [checker.statuses[check] for check in task.checks]
        proofs = [*(e.best_proof for e in statuses), *(e.luck.proof for e in statuses if e.luck)]
        tell(Certified(certificates, exported(filter(None, proofs)) if task.exports else None))


def _conclusion_if_cut(checker: Checker, check: ir.Check) -> Conclusion:
    """It reads a copy, since the work goes on meanwhile."""
    status = checker.statuses[check]
    status = replace(status, tried=status.tried.copy())
    found = _conclusion(status)
    if found.caveats or (check.kind == "terminates" and found.witness and not status.luck):
        return replace(found, is_settled=False)
    if found.verdict == "open":
        ending = f"the budget ran out while {checker.stage}"
        detail = f"{found.detail}; {ending}" if status.tried else ending
        return replace(found, detail=detail, ran_out=True)
    if status.proof and not status.vacuous and vacuity.may_be_vacuous(checker, check):
        doubt = "though the budget ran out before play was seen to reach its subject"
        return replace(found, detail=f"{found.detail}, {doubt}", is_settled=False)
    return found


def _conclusion(status: Status) -> Conclusion:
    known = status.knowns[0].reason if status.knowns else None
    found = Conclusion(known=known, vacuous=status.vacuous, is_settled=status.is_settled)
    found = replace(found, covered=status.covered, fates=tuple(status.fates))
    if status.caveat:
        found = replace(found, caveats=(status.caveat,))
    if proof := status.proof:
        detail = proof.detail + status.doubt
        return replace(found, verdict=proof.verdict, method=proof.method, detail=detail)
    if shown := status.violation or status.excused:
        found = replace(
            found, verdict="violated", method=shown[0], witness=StoredWitness.of(shown[1])
        )
        found = replace(found, needs_luck=status.luck.is_needed if status.luck else None)
        if status.violation:
            outside = "this is a situation that its `known` does not excuse"
            return replace(found, known=None, detail=outside if status.knowns else "")
        assert status.excused
        detail = "" if status.is_settled else "other violations were not ruled out"
        detail = "no other violation is possible" if status.rest_proved else detail
        return replace(found, known=status.excused[2].reason, detail=detail)
    if status.tried:
        detail = f"tried {'; '.join(status.tried.values())}"
        found = replace(found, detail=detail, ran_out=bool(status.unfinished))
    return replace(found, obstacle=status.obstacle)
