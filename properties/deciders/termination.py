"""Deciding whether play ends. The same games, walks and measures serve all such checks."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property

from properties.checker import Checker
from properties.deciders import hints
from properties.deciders.base import Decider, Group, Kind, Stage
from properties.hunts.breaches import first_walk, long_walk, walk
from properties.hunts.unrolling import plays_breaking
from properties.termination import hunts, traps
from properties.termination.components import Component, StepEvaluator
from properties.termination.escapes import Escapes
from properties.termination.loops import Loops
from properties.termination.ranking import Ranking
from properties.termination.samples import StepSamples
from properties.verdicts import Method
from rulespec import ir

_FIRST_HUNT_MOVES = 200_000
_LONG_HUNT_MOVES = 3_000_000
_STATES_TO_STALL_IN = 60
_DEEPEST_UNROLLING = 12
_MOST_MEASURES_NAMED = 6
_SHARE_FOR_AN_ENDLESS_GAME = 1 / 12


class TerminationKind(Kind, ABC):
    group = Group(
        lambda checker, kinds: [(1, TerminationDecider(checker, kinds))],
        "deciding whether play ends",
        hunts_first=True,
    )

    @abstractmethod
    def prove(self, decider: "TerminationDecider", check: ir.Check, effort: int) -> None: ...

    @abstractmethod
    def infer(self, checker: Checker, check: ir.Check, method: Method) -> None:
        """Concludes what it can, now that `method` has shown every play to be finite."""


class TerminationDecider(Decider):
    """It hunts after the hunts for faults, and proves after `faults` and `never_stuck` are done."""

    def __init__(self, checker: Checker, kinds: dict[str, TerminationKind]) -> None:
        super().__init__(checker, checker.unsettled(*kinds))
        self._kinds = kinds
        self._stopped: dict[ir.Check, Component] = {}

    def hunt(self) -> None:
        hunts.read_saved(self.checker, self._sought())
        traps.report_halts(self.checker)
        if self.unsettled:
            with self.checker.spending(0.3):
                self._simulate(_FIRST_HUNT_MOVES, 0)

    def stages(self) -> Iterator[Stage]:
        checker, is_small = self.checker, not self.checker.samples.is_thinned
        hints.note_faults(checker, checker.game.measures, checker.samples)
        seconds_left = checker.allowance.budget.seconds * _SHARE_FOR_AN_ENDLESS_GAME
        for stage in (
            Stage(0.1, self._follow_up),
            Stage(0.2, lambda: self._walk(first_walk(checker))),
            Stage(0.6, lambda: self.prove(0)),
            Stage(0.2, self._stall),
            Stage(0.6, lambda: self.prove(1)),
            Stage(0.2, lambda: self._simulate(_LONG_HUNT_MOVES, _FIRST_HUNT_MOVES)),
            Stage(0.2, self._unroll),
            Stage(0.5, lambda: self.prove(2)),
            Stage(0.8, lambda: self._walk(long_walk(checker))),
        ):
            if is_small or not self._is_secondary():
                yield stage
            elif seconds_left > 0:
                began = checker.allowance.spent
                yield stage._replace(at_most=seconds_left)
                seconds_left -= checker.allowance.spent - began
            self._infer()

    def _is_secondary(self) -> bool:
        """Whether all that is left is about a game known to be endless, among other checks.

        Those proofs seldom succeed late, so they get the whole budget only if asked for alone.
        """
        checker, whole = self.checker, self.checker.statuses[ir.TERMINATES]
        left = (checker.statuses[check] for check in checker.unsettled("terminates"))
        is_alone = {each.kind for each in checker.wanted} <= {*self._kinds, "never_stuck", "faults"}
        is_endless = bool(whole.excused or whole.violation)
        return is_endless and all(each.excused for each in left) and not is_alone

    def _sought(self) -> list[Loops]:
        return [Loops(self.checker, check) for check in self.checker.unsettled("terminates")]

    def _simulate(self, moves: int, first: int) -> None:
        games = hunts.simulate(self.checker, self._sought(), moves, first)
        self.checker.tried(self.unsettled, "simulation", f"{games:,} simulated games")

    def _follow_up(self) -> None:
        """A play that violates one check may violate another, or end in a trap."""
        checker = self.checker
        traps.report_halts(checker)
        for check in (each for each in checker.statuses if each.kind == "terminates"):
            for method, play in traps.plays_against(checker, check):
                for loops in self._sought():
                    if found := loops.judge(play):
                        loops.report(found, method, shrink=False)
                if checker.unsettled("can_end"):
                    traps.search_from(checker, play, method, traps.STEPS_IN_A_TRAP)

    def _walk(self, most_steps: int) -> None:
        checker, graph = self.checker, self.checker.graph
        walk(checker, most_steps)
        if not graph.expanded and not graph.is_complete:
            return
        for loops in self._sought():
            hunts.read_graph(checker, loops)
        is_whole = True
        if checker.unsettled("can_end"):
            traps.report_halts(checker)
            is_whole = traps.report_traps(checker, graph, "exhaustive")
        checker.walked(self.unsettled, graph, is_whole=is_whole)

    def _infer(self) -> None:
        if proof := self.checker.statuses[ir.TERMINATES].proof:
            for check in self.unsettled:
                self._kinds[check.kind].infer(self.checker, check, proof.method)

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(StepEvaluator(self.checker.prover, StepSamples(self.checker)))

    @cached_property
    def escapes(self) -> Escapes:
        return Escapes(self.ranking)

    def prove(self, effort: int) -> None:
        for check in self.unsettled:
            # One that is violated anyway gets one short try at ruling out other violations.
            is_violated = bool(self.checker.statuses[check].excused)
            if check in (left := self.unsettled) and not (is_violated and effort):
                with self.checker.spending(0.1 if is_violated else 1 if check == left[-1] else 0.7):
                    self._kinds[check.kind].prove(self, check, effort)
                self._infer()

    def attempt(
        self, check: ir.Check, remains: Iterator[Component], *, may_choose: bool = False
    ) -> str | None:
        """If nothing remains, the measures in words."""
        checker, ranking = self.checker, self.ranking
        checker.trying(check, "ranking", "a search for a measure")
        ranking.used.clear()
        if component := next(remains, None):
            self._stopped[check] = component
            cells = checker.prover.symbolic.cells
            checker.statuses[check].obstacle = component.obstacle(cells, may_choose=may_choose)
            checker.tried([check], "ranking", "a search for a measure, which found none")
            return None
        named = [*ranking.used][:_MOST_MEASURES_NAMED]
        more = " and more" * (len(ranking.used) > len(named))
        return f"a measure made of {', '.join(named)}{more}" if named else "the order of the phases"

    def _stall(self) -> None:
        for loops in self._sought():
            component = self._stopped.get(loops.check)
            phases = component.phases if component else {*range(self.checker.game.over)}
            hunts.stall_anywhere(self.checker, loops, phases, _STATES_TO_STALL_IN)
        self._follow_up()

    def _unroll(self) -> None:
        """Z3 finds plays to the steps that no measure accounts for, and a search goes on."""
        checker, rng = self.checker, random.Random(self.checker.seed)
        for loops in self._sought():
            if not (component := self._stopped.get(loops.check)):
                continue
            targets = [link.obligation(link.when) for link in component.links]
            plays = plays_breaking(
                checker.prover.symbolic, checker.engine, targets, _DEEPEST_UNROLLING
            )
            for steps in filter(None, plays):
                play = [step for step in steps if not step.ends_play]
                if found := loops.judge(play):
                    loops.report(found, "z3")
                elif play and not checker.engine.is_over(play[-1].after):
                    hunts.stall(checker, loops, play, rng)
                if loops.is_settled:
                    break
        self._follow_up()
