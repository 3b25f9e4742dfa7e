"""Deciding whether play ends. The same games, walks and measures serve all such checks."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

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
# No way out has been proved of a game whose steps have many more terms than this.
_MOST_TERMS = 50_000
_SECONDS_FOR_A_HEAVY_GAME, _SECONDS_FOR_A_LIGHT_GAME = 2, 30
_SECONDS_FOR_LUCK = 8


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

    @property
    def is_undecided(self) -> bool:
        return bool(self.unsettled or luck.undecided(self.checker)) and self.checker.has_time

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
        checker, spent = self.checker, 0.0
        hints.note_faults(checker, checker.game.measures, checker.samples)
        self._infer()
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
            if not self.unsettled:
                break
            if not self._is_secondary():
                yield stage
            elif (left := self._patience() - spent) > 0:
                began = checker.allowance.spent
                yield stage._replace(at_most=left)
                spent += checker.allowance.spent - began
            self._infer()
        for check in luck.undecided(checker):
            is_heavy = self._is_secondary() and self._patience() == _SECONDS_FOR_A_HEAVY_GAME
            seconds = _SECONDS_FOR_A_HEAVY_GAME if is_heavy else _SECONDS_FOR_LUCK
            yield Stage(0.9, partial(luck.decide, checker, check, with_z3=not is_heavy), seconds)

    def _patience(self) -> float:
        with self.checker.spending(0.3):
            if self._proving.size <= _MOST_TERMS:
                return _SECONDS_FOR_A_LIGHT_GAME
        return _SECONDS_FOR_A_HEAVY_GAME

    def _is_secondary(self) -> bool:
        """Whether all that is left is about a large game known to be endless, among other checks.

        Those proofs seldom succeed late, so they get the whole budget only if asked for alone.
        """
        checker, whole = self.checker, self.checker.statuses[ir.TERMINATES]
        left = (checker.statuses[check] for check in checker.unsettled("terminates"))
        is_alone = {each.kind for each in checker.wanted} <= {*self._kinds, "never_stuck", "faults"}
        is_endless = bool(whole.excused or whole.violation)
        is_left = is_endless and all(each.excused for each in left)
        return is_left and checker.samples.is_thinned and not is_alone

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

    def prove(self, effort: int) -> None:
        for check in self.unsettled:
            # One that is violated anyway gets one short try at ruling out other violations.
            is_violated = bool(self.checker.statuses[check].excused)
            if check in (left := self.unsettled) and not (is_violated and effort):
                with self.checker.spending(0.1 if is_violated else 1 if check == left[-1] else 0.7):
                    self._kinds[check.kind].prove(self.checker, check, effort)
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
