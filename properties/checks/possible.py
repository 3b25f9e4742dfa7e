"""`possible:NAME`: from every reachable state where it binds, some play reaches its goal."""

from functools import partial

from properties.checker import Checker
from properties.deciders.base import Decider, Group, Kind, Stage, even_shares
from properties.hunts.breaches import first_walk, long_walk, walk
from properties.kernel.termination import endings, goals
from properties.termination.approaches import Approaching
from properties.termination.goals import GoalHunt, read_graph
from properties.termination.proving import WAITING, halts
from rulespec import ir

# The steps of a hunt in all, and of each walk in it.
_FIRST_HUNT, _LONG_HUNT = (3000, 3000), (100_000, 200_000)


class PossibleDecider(Decider):
    def __init__(self, checker: Checker, check: ir.Check) -> None:
        super().__init__(checker, [check])
        self._check, self._hunt = check, GoalHunt(checker, check)

    def recall(self) -> None:
        if self.unsettled and self.checker.certificates.has(self._check):
            self.checker.once(Approaching).recall(self._check)

    def hunt(self) -> None:
        self._simulate(*_FIRST_HUNT)

    def stages(self) -> list[Stage]:
        checker = self.checker
        return [
            Stage(0.3, lambda: self._walk(first_walk(checker))),
            Stage(0.1, self.hunt),
            Stage(0.5, partial(self.prove, 0)),
            Stage(0.3, partial(self._simulate, *_LONG_HUNT)),
            Stage(0.5, partial(self.prove, 1)),
            Stage(0.9, lambda: self._walk(long_walk(checker))),
        ]

    def _simulate(self, steps: int, most_steps: int) -> None:
        self._hunt.read_saved(most_steps)
        self._hunt.simulate(steps, most_steps)
        self.checker.simulated(self.checks, self._hunt.games)

    def _walk(self, most_steps: int) -> None:
        checker = self.checker
        walk(checker, most_steps)
        if checker.graph.expanded:
            read_graph(checker, self._check)
        if self.unsettled and not checker.accept(goals.walked(checker.graph, self._check)):
            checker.walked([self._check], checker.graph)

    def prove(self, effort: int) -> None:
        checker = self.checker
        if endings.may_halt(checker.game, halts(checker)):
            checker.tried(self.checks, "ranking", WAITING)
        elif not checker.statuses[self._check].excused:
            checker.once(Approaching).prove(self._check, effort)


class Possible(Kind):
    needs = ir.NEVER_STUCK, ir.FAULTS
    group = Group(
        lambda checker, kinds: [
            (share, PossibleDecider(checker, check))
            for share, check in even_shares(checker.unsettled(*kinds))
        ],
        "deciding what stays possible",
        share=0.5,
    )

    def premises(self, game: ir.Game, check: ir.Check) -> list[ir.Function]:
        return [each.binds for each in goals.claims_of(game, check)]


KIND = Possible()
