"""The order of work on `no_leak` or one secret: cheap and likely first, while the budget lasts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from itertools import islice

from engines.steps import Step
from engines.symbolic.engine import Symbolic
from properties.hunts.scripts import follow
from properties.hunts.unrolling import Unrolling, plays_breaking
from properties.leaks.context import Workshop
from properties.leaks.guided_plays import Aim, Wanderer
from properties.proofs.obligations import Obligation
from rulespec import ir

# Work is counted in runs of a step.
QUICK_HUNT = 2000
_AIMED_HUNT = 12_000
_LONG_HUNT = 150_000
_FIRST_WALK = 15_000
_LONG_WALK = 500_000
# A walk keeps a whole state for each step that it takes.
_MOST_VALUES_WALKED = 20_000_000
# A game too large to sample whole is walked only this far, for its shortest plays.
_TOKEN_WALK_SHARE = 0.05
_SHORTEST_PLAY, _LONGEST_PLAY = 40, 2500
_PLAYS_BY_Z3 = 8
_DEEPEST_UNROLLING = 200


class Stages(ABC):
    """`proved_how` is the detail of a proof by Z3."""

    proved_how: str

    def __init__(self, workshop: Workshop, check: ir.Check) -> None:
        self.workshop, self.checker, self.check = workshop, workshop.checker, check
        self.status = self.checker.statuses[check]
        self.aim = Aim()
        self.plays = 0

    def decide(self) -> None:
        stages: list[tuple[float, Callable[[], None]]] = [
            (0.7, lambda: self.prove(None)),
            (0.2, self.read_witnesses),
            (0.2, lambda: self.walk(self._walkable(_FIRST_WALK))),
            (0.3, lambda: self.hunt(QUICK_HUNT)),
            (0.3, lambda: self.prove(0)),
            (0.3, lambda: self.hunt(_AIMED_HUNT)),
            (0.3, lambda: self.prove(1)),
            (0.2, self.unroll),
            (0.4, lambda: self.walk(self._walkable(_LONG_WALK))),
            (0.5, lambda: self.hunt(_LONG_HUNT)),
            (0.8, lambda: self.prove(2)),
        ]
        for share, stage in stages:
            if self.is_undecided:
                with self.checker.spending(share):
                    stage()

    @property
    def is_undecided(self) -> bool:
        return not self.status.is_settled and self.checker.has_time

    def _walkable(self, work: int) -> int:
        share = _TOKEN_WALK_SHARE if self.checker.samples.is_thinned else 1
        return min(int(share * work), _MOST_VALUES_WALKED // self.checker.game.cell_count)

    def prove(self, effort: int | None) -> None:
        """With no `effort`, it leans on nothing that would have to be guessed."""
        status = self.status
        self.checker.tried([self.check], "proof", "a proof, which ran out of time")
        if status.excuses and not status.rest_proved:
            status.rest_proved = self.attempt(effort, excusing=True)
        may_hold = not status.excused and (status.rest_proved or not status.excuses)
        if may_hold and self.attempt(effort, excusing=False):
            self.checker.proved(self.check, "z3", self.proved_how)
        self.checker.tried([self.check], "proof", "a proof, which failed")

    def walked_everywhere(self, detail: str) -> None:
        if self.status.excused:
            self.status.rest_proved = not self.status.violation
        elif not self.status.violation:
            self.checker.proved(self.check, "exhaustive", detail)

    def wanderer(self) -> Wanderer:
        self.plays += 1
        return Wanderer(self.workshop.looks, self.aim, self.checker.seed * 1_000_003 + self.plays)

    def lengths(self) -> Iterator[int]:
        """How far to take each play: mostly a short way, with ever longer plays among them."""
        number = 0
        while self.is_undecided:
            number += 1
            yield min(_LONGEST_PLAY, _SHORTEST_PLAY * (number & -number) ** 2)

    def plays_to(self, symbolic: Symbolic, targets: list[Obligation]) -> Iterator[list[Step]]:
        """Plays that Z3 finds to a step in doubt, however unlikely they are."""
        unrolling = Unrolling(symbolic)
        scripts = plays_breaking(unrolling, targets, _DEEPEST_UNROLLING)
        for script in islice((s for s in scripts if s is not None), _PLAYS_BY_Z3 * bool(targets)):
            yield [*follow(self.workshop.looks.engine, script)]
            if not self.is_undecided:
                return

    @abstractmethod
    def attempt(self, effort: int | None, *, excusing: bool) -> bool:
        """Whether Z3 shows that there is no violation, or none but those that a `known` expects."""

    @abstractmethod
    def read_witnesses(self) -> None: ...

    @abstractmethod
    def walk(self, most_work: int) -> None: ...

    @abstractmethod
    def hunt(self, work: int) -> None: ...

    @abstractmethod
    def unroll(self) -> None: ...
