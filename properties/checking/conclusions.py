"""What was concluded about one configuration, as data that a worker can send and the cache keep."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from engines.play import replays
from engines.work import Budget
from properties.certificates.cache import Kept
from properties.certificates.folders import Exported
from properties.verdicts import (
    NOTHING_COVERED,
    Covered,
    Fate,
    Finding,
    Method,
    Obstacle,
    Result,
    Verdict,
    Witness,
)
from rulespec import Configuration, Spec, ir

UNTRIED = "the budget ran out before it was tried"
# These kinds share no work with the others, so they may have a worker of their own.
APART = ("no_leak", "secret")


@dataclass(frozen=True)
class Task:
    """`content` is the hash of the game that is meant. Without `proves`, it only hunts.

    `certificates` are to be tried first. If it `is_whole`, no verdict comes from the cache.
    """

    spec: Spec
    configuration: Configuration
    content: str
    checks: tuple[ir.Check, ...]
    budget: Budget
    seed: int
    proves: bool
    exports: bool = False
    certificates: Kept | None = None
    is_whole: bool = False


class StoredWitness(NamedTuple):
    """Its `finding` has no steps: they are played again from `replay`, and cut to `lengths`."""

    finding: Finding
    replay: replays.Replay
    lengths: tuple[int, int]

    @staticmethod
    def of(witness: Witness) -> "StoredWitness":
        finding = witness.finding
        lengths = len(finding.steps), len(finding.twin)
        return StoredWitness(finding._replace(steps=(), twin=()), witness.replay, lengths)

    def replayed(self, spec: Spec, game: ir.Game) -> Witness:
        # The replay's heading says where the spec is, which may differ from run to run.
        saved = replays.record(spec, game, (), check=self.finding.breach.check)
        saved |= {"plays": self.replay["plays"]}
        plays = zip([*replays.replay(saved, spec=spec).plays, []], self.lengths, strict=False)
        steps, twin = (tuple(play[:length]) for play, length in plays)
        return Witness(self.finding._replace(steps=steps, twin=twin), saved)


@dataclass(frozen=True)
class Conclusion:
    """A `Result` without its game. `caveats` say what a proof leaves out."""

    verdict: Verdict = "open"
    method: Method | None = None
    detail: str = UNTRIED
    known: str | None = None
    vacuous: bool = False
    witness: StoredWitness | None = None
    obstacle: Obstacle | None = None
    ran_out: bool = True
    caveats: tuple[str, ...] = ()
    is_settled: bool = False
    needs_luck: bool | None = None
    covered: Covered = NOTHING_COVERED
    fates: tuple[Fate, ...] = ()

    def result(self, spec: Spec, game: ir.Game, check: ir.Check) -> Result:
        """A violation is played again on the reference engine."""
        offered = [Fate(Path(each.path).name) for each in game.witnesses if each.check == check]
        return Result(
            check,
            game,
            self.verdict,
            self.method,
            self.detail,
            known=self.known,
            vacuous=self.vacuous,
            witness=self.witness.replayed(spec, game) if self.witness else None,
            obstacle=self.obstacle,
            ran_out=self.ran_out and self.verdict == "open",
            needs_luck=self.needs_luck,
            covered=self.covered if self.verdict == "open" else None,
            fates=(*self.fates, *offered[len(self.fates) :]),
        )


@dataclass(frozen=True)
class Conclusions:
    """With the sites that were `reached`, and a notice for each witness that no longer fits."""

    checks: dict[ir.Check, Conclusion] = field(default_factory=dict)
    reached: frozenset[int] = frozenset()
    misfits: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()

    def __add__(self, later: "Conclusions") -> "Conclusions":
        return Conclusions(
            self.checks | later.checks,
            self.reached | later.reached,
            tuple(dict.fromkeys(self.misfits + later.misfits)),
            tuple(dict.fromkeys(self.notices + later.notices)),
        )


class Certified(NamedTuple):
    """A worker's last news."""

    certificates: Kept
    exported: Exported | None
