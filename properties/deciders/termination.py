"""Deciding whether play ends. The same games, walks and measures serve all such checks."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from math import inf

from properties.certificates.formulas import MALFORMED
from properties.checker import Checker
from properties.deciders import hints, luck
from properties.deciders.base import Decider, Group, Kind, Stage
from properties.hunts.breaches import first_walk, long_walk, walk
from properties.hunts.unrolling import plays_breaking
from properties.kernel.termination import endings
from properties.termination import hunts, traps
from properties.termination.loops import Loops
from properties.termination.proving import Proving, halts
from rulespec import ir

_FIRST_HUNT_MOVES = 200_000
_LONG_HUNT_MOVES = 3_000_000
_STATES_TO_STALL_IN = 60
_DEEPEST_UNROLLING = 12
# A way out of steps that have more terms than this is seldom found in a few seconds.
_MOST_TERMS = 8000
_SECONDS_FOR_A_HEAVY_GAME, _SECONDS_FOR_A_LIGHT_GAME = 1, 30
_SECONDS_FOR_LUCK = 8
_SECONDS_TO_STALL_FIRST = 0.2


class TerminationKind(Kind, ABC):
    group = Group(
        lambda checker, kinds: [(1, TerminationDecider(checker, kinds))],
        "deciding whether play ends",
        hunts_first=True,
    )

    @abstractmethod
    def prove(self, checker: Checker, check: ir.Check, effort: int) -> None: ...


class TerminationDecider(Decider):
    """It hunts after the hunts for faults, and proves after `faults` and `never_stuck` are done."""

    def __init__(self, checker: Checker, kinds: dict[str, TerminationKind]) -> None:
        super().__init__(checker, checker.unsettled(*kinds))
        self._kinds = kinds
        self._proving = checker.once(Proving)
        self._deadline = inf

    @property
    def is_undecided(self) -> bool:
        return bool(self.unsettled or luck.undecided(self.checker)) and self.checker.has_time

    @property
    def _is_endless(self) -> bool:
        whole = self.checker.statuses[ir.TERMINATES]
        return bool(whole.excused or whole.violation)

    def recall(self) -> None:
        checker = self.checker
        hunts.read_saved(checker, self._sought())
        for check in filter(checker.certificates.has, self.unsettled):
            with suppress(*MALFORMED):
                self._proving.recall(check)
        self._infer()

    def hunt(self) -> None:
        hunts.read_saved(self.checker, self._sought())
        traps.report_halts(self.checker)
        if self.unsettled:
            with self.checker.spending(0.3):
                self._simulate(_FIRST_HUNT_MOVES, 0)

    def stages(self) -> Iterator[Stage]:
        checker = self.checker
        hints.note_faults(checker, checker.game.measures, checker.samples)
        self._infer()
        for stage in (
            Stage(0.1, self._follow_up),
            Stage(0.2, lambda: self._walk(first_walk(checker))),
            Stage(0.1, self._stall, _SECONDS_TO_STALL_FIRST),
            Stage(0.6, lambda: self.prove(0, "terminates")),
            Stage(0.2, self._stall),
            Stage(0.6, lambda: self.prove(0, "can_end") if self._is_endless else None),
            Stage(0.2, lambda: self._simulate(_LONG_HUNT_MOVES, _FIRST_HUNT_MOVES)),
            Stage(0.5, lambda: self.prove(1, "terminates")),
            Stage(0.2, self._unroll),
            Stage(0.5, lambda: self.prove(0, "can_end")),
            Stage(0.5, lambda: self.prove(1, "can_end")),
            Stage(0.5, lambda: self.prove(2)),
            Stage(0.8, lambda: self._walk(long_walk(checker))),
        ):
            if not self.unsettled:
                break
            if (left := self._patience()) > 0:
                yield stage._replace(at_most=min(left, stage.at_most))
            self._infer()
        for check in luck.undecided(checker):
            is_heavy = self._is_secondary() and self._is_heavy()
            seconds = _SECONDS_FOR_A_HEAVY_GAME if is_heavy else _SECONDS_FOR_LUCK
            yield Stage(0.9, partial(luck.decide, checker, check, thorough=not is_heavy), seconds)

    def _patience(self) -> float:
        """The seconds that are left, which begin to run once the work is secondary."""
        allowance = self.checker.allowance
        if self._deadline == inf and self._is_secondary():
            seconds = _SECONDS_FOR_A_HEAVY_GAME if self._is_heavy() else _SECONDS_FOR_A_LIGHT_GAME
            self._deadline = allowance.spent + seconds
        return self._deadline - allowance.spent

    def _is_heavy(self) -> bool:
        """Never if a user has said how long to try."""
        with self.checker.spending(0.3):
            return not self.checker.allowance.budget.is_timed and self._proving.size > _MOST_TERMS
        return True

    def _is_secondary(self) -> bool:
        """Whether all that is left is about a large game known to be endless, among other checks.

        Those proofs seldom succeed late, so they get the whole budget only if asked for alone.
        """
        checker = self.checker
        left = (checker.statuses[check] for check in checker.unsettled("terminates"))
        is_alone = {each.kind for each in checker.wanted} <= {*self._kinds, "never_stuck", "faults"}
        is_left = self._is_endless and all(each.excused for each in left)
        return is_left and checker.samples.is_thinned and not is_alone

    def _sought(self) -> list[Loops]:
        return [Loops(self.checker, check) for check in self.checker.unsettled("terminates")]

    def _simulate(self, moves: int, first: int) -> None:
        games = hunts.simulate(self.checker, self._sought(), moves, first)
        self.checker.simulated(self.unsettled, games)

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
                    hunts.seek_trap(checker, play, method)

    def _walk(self, most_steps: int) -> None:
        checker, graph = self.checker, self.checker.graph
        walk(checker, most_steps)
        if not graph.expanded and not graph.is_complete:
            return
        for loops in self._sought():
            hunts.read_graph(loops, graph, "exhaustive")
        if checker.unsettled("can_end"):
            traps.report_halts(checker)
            traps.report_traps(checker, graph, "exhaustive")
        left = [e for e in self.unsettled if not checker.accept(endings.walked(graph, e))]
        checker.walked(left, graph)

    def _infer(self) -> None:
        checker = self.checker
        if finite := checker.statuses[ir.TERMINATES].proof:
            for check in self.unsettled:
                checker.accept(endings.inferred(finite, check, halts(checker)))

    def prove(self, effort: int, *kinds: str) -> None:
        """One that is violated anyway comes last, for a short try at ruling out the rest."""
        checker = self.checker
        asked = checker.unsettled(*kinds or self._kinds)
        for check in sorted(asked, key=lambda each: bool(checker.statuses[each].excused)):
            is_violated = bool(checker.statuses[check].excused)
            if check in (left := self.unsettled) and not (is_violated and effort):
                share = 0.1 if is_violated else 1 if len(left) == 1 else 0.7
                with checker.spending(share, at_most=max(0, self._patience())):
                    self._kinds[check.kind].prove(checker, check, effort)
                self._infer()

    def _stall(self) -> None:
        for loops in self._sought():
            component = self._proving.stopped.get(loops.check)
            phases = component.phases if component else {*range(self.checker.game.over)}
            hunts.stall_anywhere(self.checker, loops, phases, _STATES_TO_STALL_IN)
        self._follow_up()

    def _unroll(self) -> None:
        """Z3 finds plays to the steps that no measure accounts for, and a search goes on."""
        checker, rng = self.checker, random.Random(self.checker.seed)
        for loops in self._sought():
            if not (component := self._proving.stopped.get(loops.check)):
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
