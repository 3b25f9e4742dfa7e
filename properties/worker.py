"""Carrying out one task, here or in a process of its own."""

import pickle
import sys
import traceback
from dataclasses import asdict
from typing import Any

from properties import stages
from properties.conclusions import Conclusions, Task, stored_witness
from properties.contents import game_hash
from properties.inquiry import Inquiry, Standing
from rulespec import InputError
from rulespec.diagnostics import Span, error


def conclude(task: Task) -> Conclusions:
    game = task.spec.game(task.configuration)
    inquiry = Inquiry(task.spec, game, task.checks, seconds=task.seconds, seed=task.seed)
    (stages.decide if task.proves else stages.hunt)(inquiry)
    return {
        "checks": {check: _entry(inquiry.standings[check]) for check in task.checks},
        "reached": sorted(inquiry.reached_sites),
        "misfits": [*dict.fromkeys(inquiry.misfits)],
        "notices": [*dict.fromkeys(inquiry.notices)],
    }


def _entry(standing: Standing) -> dict[str, Any]:
    entry: dict[str, Any] = {
        "verdict": "open",
        "method": None,
        "detail": "",
        "known": standing.knowns[0].reason if standing.knowns else None,
        "vacuous": standing.vacuous,
        "witness": None,
        "obstacle": None,
        "settled": standing.is_settled,
    }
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
    detail = f"tried {tried}" if tried else "the budget ran out before it was tried"
    obstacle = asdict(standing.obstacle) if standing.obstacle else None
    return entry | {"detail": detail, "obstacle": obstacle}


def _refuse_if_changed(task: Task) -> None:
    """This process reads the tables and maps anew, and must not answer for another game."""
    if game_hash(task.spec.game(task.configuration)) != task.content:
        cause = "a file that the spec names has changed since the spec was read"
        raise error("no-file", Span(str(task.spec.path)), cause, "load the spec and check it again")


def serve() -> None:
    """Answers one task from the parent process, through the standard streams."""
    answer: Conclusions | Exception
    try:
        task = pickle.load(sys.stdin.buffer)
        _refuse_if_changed(task)
        answer = conclude(task)
    except InputError as problem:
        answer = problem
    except Exception:
        answer = RuntimeError(traceback.format_exc())
    sys.stdout.buffer.write(pickle.dumps(answer))
