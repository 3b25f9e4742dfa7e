"""What was concluded about one configuration, as plain data that a worker or the cache can hold."""

from dataclasses import asdict, dataclass
from typing import Any

from engines.play import replays
from engines.steps import Breach
from engines.work import Budget
from properties.verdicts import Finding, Obstacle, Result, Witness
from rulespec import Configuration, Spec, ir
from rulespec.diagnostics import Span

# `checks` by name, `reached` sites, witnesses' `misfits` and `notices`, as JSON can hold them.
Conclusions = dict[str, Any]
UNTRIED = "the budget ran out before it was tried"


@dataclass(frozen=True)
class Task:
    """`content` is the hash of the game that is meant. Without `proves`, it only hunts."""

    spec: Spec
    configuration: Configuration
    content: str
    checks: tuple[str, ...]
    budget: Budget
    seed: int
    proves: bool


def untried(known: str | None) -> dict[str, Any]:
    """The entry of a check that no work has been done on."""
    return {
        "verdict": "open",
        "method": None,
        "detail": UNTRIED,
        "known": known,
        "vacuous": False,
        "witness": None,
        "obstacle": None,
        "caveats": [],
        "settled": False,
    }


def stored_witness(witness: Witness) -> dict[str, Any]:
    finding = witness.finding
    return {
        "plays": witness.replay["plays"],
        "lengths": [len(finding.steps), len(finding.twin)],
        "span": asdict(finding.breach.span),
        "message": finding.breach.message,
        "watcher": finding.watcher,
        "hint": finding.hint,
    }


def _witness(spec: Spec, game: ir.Game, check: str, stored: dict[str, Any]) -> Witness:
    saved = replays.record(spec, game, (), check=check) | {"plays": stored["plays"]}
    replayed = replays.replay(saved, spec=spec)
    plays = zip([*replayed.plays, []], stored["lengths"], strict=False)
    steps, twin = (tuple(play[:length]) for play, length in plays)
    breach = Breach(check, Span(**stored["span"]), stored["message"])
    finding = Finding(steps, breach, twin, stored["watcher"], replayed.loop, stored["hint"])
    return Witness(finding, saved)


def result(spec: Spec, game: ir.Game, check: str, entry: dict[str, Any]) -> Result:
    """A violation is played again on the reference engine."""
    return Result(
        check,
        game,
        entry["verdict"],
        entry["method"],
        entry["detail"],
        known=entry["known"],
        vacuous=entry["vacuous"],
        witness=entry["witness"] and _witness(spec, game, check, entry["witness"]),
        obstacle=entry["obstacle"] and Obstacle(**entry["obstacle"]),
    )
