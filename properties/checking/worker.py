"""Carrying out one task in a worker, which may be ended at any moment."""

from dataclasses import asdict, replace
from threading import Event, Thread
from typing import Any

from properties.checker import Checker, Status
from properties.checking import scheduler
from properties.checking.conclusions import UNTRIED, Conclusions, Task, stored_witness, untried
from properties.checks import vacuity
from properties.checks.safety import STRATEGIES_LEFT_OUT
from properties.workers.hashes import refuse_if_changed
from properties.workers.pool import Tell

_TELLING_SECONDS = 0.1


def conclude(task: Task, deadline: float, tell: Tell) -> None:
    """Tells what has changed, again and again, so that all its news together can stand alone."""
    refuse_if_changed(task.spec, task.configuration, task.content)
    game = task.spec.game(task.configuration)
    checker = Checker(task.spec, game, task.checks, task.budget.until(deadline), seed=task.seed)
    told: dict[str, Any] = {}
    is_over = Event()

    def tell_changes(entries: dict[str, Any]) -> None:
        changes = {check: each for check, each in entries.items() if told.get(check) != each}
        told.update(changes)
        tell(_conclusions(checker, changes))

    def keep_telling() -> None:
        while not is_over.wait(_TELLING_SECONDS):
            tell_changes({check: _entry_if_cut(checker, check) for check in task.checks})

    teller = Thread(target=keep_telling)
    teller.start()
    try:
        (scheduler.decide if task.proves else scheduler.hunt)(checker)
    finally:
        is_over.set()
        teller.join()
    tell_changes(
        {check: _qualified(checker, check, checker.statuses[check]) for check in task.checks}
    )


def _conclusions(checker: Checker, entries: dict[str, Any]) -> Conclusions:
    return {
        "checks": entries,
        "reached": sorted(checker.reached_sites),
        "misfits": [*dict.fromkeys(checker.misfits)],
        "notices": [n for n in dict.fromkeys(checker.notices) if n != STRATEGIES_LEFT_OUT],
    }


def _entry_if_cut(checker: Checker, check: str) -> dict[str, Any]:
    """It reads a copy, since the work goes on meanwhile."""
    status = checker.statuses[check]
    status = replace(status, tried=status.tried.copy())
    entry = _qualified(checker, check, status)
    if entry["caveats"]:
        return entry | {"settled": False}
    if entry["verdict"] == "open":
        ending = f"the budget ran out while {checker.stage}"
        return entry | {"detail": f"{entry['detail']}; {ending}" if status.tried else ending}
    if status.proof and not status.vacuous and vacuity.is_in_doubt(checker, check):
        doubt = "though the budget ran out before play was seen to reach its subject"
        return entry | {"detail": f"{entry['detail']}, {doubt}", "settled": False}
    return entry


def _qualified(checker: Checker, check: str, status: Status) -> dict[str, Any]:
    """What a proof leaves out belongs to its entry, so that the cache keeps the two together."""
    is_partial = check == "faults" and STRATEGIES_LEFT_OUT in checker.notices
    is_proved = bool(status.proof or status.rest_proved)
    return _entry(status) | {"caveats": [STRATEGIES_LEFT_OUT] * (is_partial and is_proved)}


def _entry(status: Status) -> dict[str, Any]:
    entry = untried(status.knowns[0].reason if status.knowns else None)
    entry |= {"detail": "", "vacuous": status.vacuous, "settled": status.is_settled}
    if status.proof:
        return entry | {
            "verdict": "proved",
            "method": status.proof[0],
            "detail": status.proof[1],
        }
    if shown := status.violation or status.excused:
        entry |= {"verdict": "violated", "method": shown[0], "witness": stored_witness(shown[1])}
        if status.violation:
            outside = "this is a situation that its `known` does not excuse"
            return entry | {"known": None, "detail": outside if status.knowns else ""}
        assert status.excused
        detail = "" if status.is_settled else "other violations were not ruled out"
        detail = "no other violation is possible" if status.rest_proved else detail
        return entry | {"known": status.excused[2].reason, "detail": detail}
    tried = "; ".join(status.tried.values())
    detail = f"tried {tried}" if tried else UNTRIED
    obstacle = asdict(status.obstacle) if status.obstacle else None
    return entry | {"detail": detail, "obstacle": obstacle}
