"""Deciding the checks that one state or one step can violate, chiefly by induction."""

from collections.abc import Iterable
from functools import cached_property

from engines.steps import Step
from engines.symbolic.smt.terms import Value
from properties.checker import Checker
from properties.deciders.base import Decider, Group, Kind, Stage, even_shares
from properties.hunts import shrinking, simulation
from properties.hunts.breaches import findings, first_walk, long_walk, report, walk
from properties.hunts.unrolling import plays_breaking
from properties.kernel.obligations import Goal
from properties.kernel.proofs import Proof
from properties.kernel.safety.proof import Safety
from properties.proofs.guesses.counters import Counters
from properties.proofs.obligations import Failure, targets
from properties.proofs.obstacles import obstacle
from properties.proofs.prover import RECALLED
from properties.proofs.stuck import likely_moves
from properties.verdicts import Finding, Obstacle
from rulespec import ir
from rulespec.plurals import counted

_LONG_HUNT_MOVES = 20_000_000
# A game too large to sample whole is walked only this far, for its shortest plays.
_SHORT_WALK_STEPS = 5000
# Unrolling takes all the time that it is given, and must not hold up a proof that comes after it.
_BRIEF_UNROLLING_SECONDS = 5
_DEEPEST_UNROLLING = 200


class SafetyKind(Kind):
    """The engines mark its violations, or else its `ir.CheckKind` has a `condition`."""

    group = Group(
        lambda checker, kinds: [(1, SafetyDecider(checker, kinds))],
        "deciding the invariants, faults and stuck players",
        share=0.6,
    )
    # Whether its goal is another, and dearer, when more moves are tried.
    has_thorough_goal = False

    def conclude(self, checker: Checker, safety: Safety, effort: int) -> Proof | None:
        """Now that the goal is shown."""
        return safety.proof()

    def to_refute(self, safety: Safety) -> Goal:
        """What a play is sought against."""
        return safety.goal

    def obstacle(self, checker: Checker, failure: Failure) -> Obstacle:
        return obstacle(checker.prover.symbolic.cells, failure)


def _no_goals(_: Checker) -> dict[tuple[ir.Check, bool, bool], Safety]:
    return {}


class SafetyDecider(Decider):
    """Goals are kept from one effort to the next, and with them what was shown of each."""

    def __init__(self, checker: Checker, kinds: dict[str, SafetyKind]) -> None:
        # The proofs of the others lean on the invariants.
        checks = sorted(checker.unsettled(*kinds), key=lambda check: check.kind != "invariant")
        super().__init__(checker, checks)
        self._kinds = kinds
        self._failures: dict[ir.Check, Failure] = {}
        self._goals = checker.once(_no_goals)

    def recall(self) -> None:
        checker = self.checker
        for check in filter(checker.certificates.has, self.unsettled):
            kept = checker.certificates.recall(check, checker.prover)
            for is_partial in checker.claims(check):
                if kept["is_partial"] and not is_partial:
                    break
                safety = self._safety(check, is_partial=is_partial, thorough=bool(kept["thorough"]))
                goal = safety.goal if kept["caveat"] else safety.goal + safety.strategies_goal
                if not (checker.prover.prove(goal, RECALLED) or kept["caveat"]):
                    self._accept(safety.proof(), thorough=bool(kept["thorough"]))

    def _accept(self, proof: Proof | None, *, thorough: bool) -> None:
        if proof and self.checker.accept(proof):
            how = {
                "is_partial": proof.is_partial,
                "thorough": thorough,
                "caveat": bool(proof.caveat),
            }
            self.checker.certificates.keep(proof.check, self.checker.prover, how)

    def stages(self) -> list[Stage]:
        checker = self.checker
        return [
            Stage(0.4, lambda: self.prove(0)),
            Stage(0.2, lambda: walk(checker, first_walk(checker))),
            Stage(0.5, lambda: self.prove(1)),
            Stage(0.1, self.hunt_with_hypothesis),
            Stage(0.2, self.unroll, at_most=_BRIEF_UNROLLING_SECONDS),
            Stage(0.2, lambda: simulation.hunt(checker, _LONG_HUNT_MOVES)),
            Stage(0.5, lambda: self.prove(2)),
            Stage(0.3, self.unroll),
            Stage(0.8, lambda: walk(checker, long_walk(checker) or _SHORT_WALK_STEPS)),
        ]

    def _safety(self, check: ir.Check, *, is_partial: bool, thorough: bool) -> Safety:
        key = check, is_partial, thorough and self._kinds[check.kind].has_thorough_goal
        if key not in self._goals:
            induction = self.checker.prover.induction
            moves = likely_moves(induction.symbolic, thorough=thorough)
            self._goals[key] = Safety(induction, check, moves, is_partial=is_partial)
        return self._goals[key]

    def prove(self, effort: int) -> None:
        checker = self.checker
        for share, check in even_shares(self.unsettled):
            checker.trying(check, "induction", "induction")
            # Early checks prove helpers for the later ones, so they get more than an even share.
            with checker.spending(max(0.5, share)):
                for is_partial in checker.claims(check):
                    proof = self._attempt(check, effort, is_partial=is_partial)
                    self._accept(proof, thorough=effort > 1)

    def _attempt(self, check: ir.Check, effort: int, *, is_partial: bool) -> Proof | None:
        checker, kind = self.checker, self._kinds[check.kind]
        safety = self._safety(check, is_partial=is_partial, thorough=effort > 1)
        if check in self._failures:
            # The search for a bound may have been cut short.
            self._bound(self._failures[check])
        while failure := checker.prover.prove(safety.goal, effort):
            self._failures[check] = failure
            if not self._bound(failure):
                break
        if failure:
            checker.statuses[check].obstacle = kind.obstacle(checker, failure)
            checker.tried([check], "induction", "induction, which failed")
            return None
        return kind.conclude(checker, safety, effort)

    def _bound(self, failure: Failure) -> bool:
        """Whether there are new bounds on a counter, with which to try again."""
        prover, known = self.checker.prover, len(self.checker.prover.offered)
        if failure.model:
            prover.offer(self._counters.bounds(failure.obligation, failure.model))
        return len(prover.offered) > known

    @cached_property
    def _counters(self) -> Counters:
        prover = self.checker.prover

        def trusted(phase: int) -> list[Value]:
            offered = (fact.formula for fact in prover.offered if fact.phase == phase)
            return [*prover.proved_in(phase), *offered]

        return Counters(prover.induction, prover.generator, trusted)

    def unroll(self, most_steps: int = _DEEPEST_UNROLLING) -> None:
        checker = self.checker
        for share, check in even_shares(self.unsettled):
            if not (status := checker.statuses[check]).is_settled:
                with checker.spending(share):
                    safety = self._safety(check, is_partial=bool(status.avoided), thorough=True)
                    refute(checker, check, self._kinds[check.kind].to_refute(safety), most_steps)

    def hunt_with_hypothesis(self, work: int = 20_000) -> None:
        checker, checks = self.checker, self.unsettled

        def judge(steps: Iterable[Step]) -> Finding | None:
            wanted = (each for each in findings(checker, steps) if each.breach.check in checks)
            return next(filter(checker.is_new, wanted), None)

        if plays := shrinking.hunt(checker, judge, steps=simulation.MOST_MOVES // 4, work=work):
            checker.tried(checks, "hypothesis", f"{counted(plays, 'play')} by Hypothesis")


def refute(
    checker: Checker, check: ir.Check, goal: Goal, most_steps: int = _DEEPEST_UNROLLING
) -> None:
    """Has Z3 look for a play that breaks the goal."""
    symbolic = checker.prover.symbolic
    plays = plays_breaking(symbolic, checker.engine, targets(symbolic.terms, goal), most_steps)
    for depth, play in enumerate(plays):
        if play:
            report(checker, play, "z3")
            return
        if depth > 1:
            checker.tried([check], "unrolling", f"every play of up to {depth} steps")
