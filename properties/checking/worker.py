"""Carrying out one task in a worker, which may be ended at any moment."""

from dataclasses import asdict, replace
from threading import Event, Thread
from time import monotonic
from typing import Any

from properties.checking import scheduler
from properties.checking.conclusions import UNTRIED, Conclusions, Task, stored_witness, untried
from properties.checks import vacuity
from properties.checks.safety import STRATEGIES_LEFT_OUT
from properties.inquiry import Inquiry, Standing
from properties.workers.hashes import refuse_if_changed
from properties.workers.pool import Tell

_TELLING_SECONDS = 0.1


def conclude(task: Task, deadline: float, tell: Tell) -> None:
    """Tells what has changed, again and again, so that all its news together can stand alone."""
    refuse_if_changed(task.spec, task.configuration, task.content)
    game, seconds = task.spec.game(task.configuration), min(task.seconds, deadline - monotonic())
    inquiry = Inquiry(task.spec, game, task.checks, seconds=max(0, seconds), seed=task.seed)
    told: dict[str, Any] = {}
    is_over = Event()

    def tell_changes(entries: dict[str, Any]) -> None:
        changes = {check: each for check, each in entries.items() if told.get(check) != each}
        told.update(changes)
        tell(_conclusions(inquiry, changes))

    def keep_telling() -> None:
        while not is_over.wait(_TELLING_SECONDS):
            tell_changes({check: _entry_if_cut(inquiry, check) for check in task.checks})

    teller = Thread(target=keep_telling)
    teller.start()
    try:
        (scheduler.decide if task.proves else scheduler.hunt)(inquiry)
    finally:
        is_over.set()
        teller.join()
    tell_changes(
        {check: _qualified(inquiry, check, inquiry.standings[check]) for check in task.checks}
    )


def _conclusions(inquiry: Inquiry, entries: dict[str, Any]) -> Conclusions:
    return {
        "checks": entries,
        "reached": sorted(inquiry.reached_sites),
        "misfits": [*dict.fromkeys(inquiry.misfits)],
        "notices": [n for n in dict.fromkeys(inquiry.notices) if n != STRATEGIES_LEFT_OUT],
    }


def _entry_if_cut(inquiry: Inquiry, check: str) -> dict[str, Any]:
    """It reads a copy, since the work goes on meanwhile."""
    standing = inquiry.standings[check]
    standing = replace(standing, tried=standing.tried.copy())
    entry = _qualified(inquiry, check, standing)
    if entry["caveats"]:
        return entry | {"settled": False}
    if entry["verdict"] == "open":
        ending = f"the budget ran out while {inquiry.stage}"
        return entry | {"detail": f"{entry['detail']}; {ending}" if standing.tried else ending}
    if standing.proof and not standing.vacuous and vacuity.is_in_doubt(inquiry, check):
        doubt = "though the budget ran out before play was seen to reach its subject"
        return entry | {"detail": f"{entry['detail']}, {doubt}", "settled": False}
    return entry


def _qualified(inquiry: Inquiry, check: str, standing: Standing) -> dict[str, Any]:
    """What a proof leaves out belongs to its entry, so that the cache keeps the two together."""
    is_partial = check == "faults" and STRATEGIES_LEFT_OUT in inquiry.notices
    is_proved = bool(standing.proof or standing.rest_proved)
    return _entry(standing) | {"caveats": [STRATEGIES_LEFT_OUT] * (is_partial and is_proved)}


def _entry(standing: Standing) -> dict[str, Any]:
    entry = untried(standing.knowns[0].reason if standing.knowns else None)
    entry |= {"detail": "", "vacuous": standing.vacuous, "settled": standing.is_settled}
    if standing.proof:
        return entry | {
            "verdict": "proved",
            "method": standing.proof[0],
            "detail": standing.proof[1],
        }
    if shown := standing.violation or standing.excused:
        entry |= {"verdict": "violated", "method": shown[0], "witness": stored_witness(shown[1])}
        if standing.violation:
            outside = "this is a situation that its `known` does not excuse"
            return entry | {"known": None, "detail": outside if standing.knowns else ""}
        assert standing.excused
        detail = "" if standing.is_settled else "other violations were not ruled out"
        detail = "no other violation is possible" if standing.rest_proved else detail
        return entry | {"known": standing.excused[2].reason, "detail": detail}
    tried = "; ".join(standing.tried.values())
    detail = f"tried {tried}" if tried else UNTRIED
    obstacle = asdict(standing.obstacle) if standing.obstacle else None
    return entry | {"detail": detail, "obstacle": obstacle}
