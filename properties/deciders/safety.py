"""Deciding the checks that one state or one step can violate, chiefly by induction."""

from collections.abc import Iterable
from dataclasses import replace

from engines.steps import Step
from properties.checker import Checker
from properties.deciders.base import Decider, Group, Kind, Stage, even_shares
from properties.hunts import shrinking, simulation
from properties.hunts.breaches import findings, first_walk, long_walk, report, walk
from properties.hunts.unrolling import plays_breaking
from properties.kernel.induction import Induction
from properties.kernel.obligations import Fact, Goal
from properties.kernel.proofs import Proof
from properties.kernel.safety.passes import PassByPass, cut
from properties.kernel.safety.proof import Safety
from properties.proofs.guesses.passes import reserves
from properties.proofs.obligations import Failure, targets
from properties.proofs.obstacles import obstacle
from properties.proofs.prover import RECALLED, Prover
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

    def needs_steps(self, game: ir.Game, check: ir.Check) -> bool:
        return True

    def conclude(
        self, checker: Checker, prover: Prover, safety: Safety, effort: int
    ) -> Proof | None:
        """Now that the goal is shown."""
        return safety.proof()

    def helpers(self, prover: Prover, safety: Safety) -> list[Fact]:
        """Facts from which the goal follows, to be tried if it fails."""
        return []

    def to_refute(self, safety: Safety) -> Goal:
        """What a play is sought against."""
        return safety.goal

    def obstacle(self, checker: Checker, failure: Failure) -> Obstacle:
        return obstacle(checker.prover.symbolic.cells, failure)


def _no_goals(_: Checker) -> dict[tuple[Prover, ir.Check, bool, bool], Safety]:
    return {}


def _none_cut_short(_: Checker) -> dict[tuple[Prover, ir.Check], int]:
    return {}


def _player_of_passes(checker: Checker) -> Checker | None:
    """It only gathers samples, of the game with its long loops cut, and with no questions."""
    if (game := cut(checker.game)) is checker.game:
        return None
    bare = replace(game, variables=(checker.game.variables[0], *game.variables[1:]))
    bare = replace(bare, invariants=(), subjects={}, edges=(), knowns=())
    player = Checker(checker.spec, bare, (), seed=checker.seed)
    player.allowance = checker.allowance
    return player


def _prover_of_passes(checker: Checker) -> Prover:
    player = checker.once(_player_of_passes)
    assert player
    return checker.prover_on(Induction(checker.metered(PassByPass(checker.game))), player.samples)


def _sampled_prover_of_passes(checker: Checker) -> Prover:
    player, prover = checker.once(_player_of_passes), checker.once(_prover_of_passes)
    assert player
    with checker.allowance.afresh(), checker.spending(0.2):
        simulation.sample(player)
    prover.resample()
    for phase in range(checker.game.over + 1, prover.symbolic.game.over):
        prover.offer([f for n in reserves(prover.symbolic, phase) for f in prover.facts(phase, n)])
    return prover


class SafetyDecider(Decider):
    """Goals are kept from one effort to the next, and with them what was shown of each."""

    def __init__(self, checker: Checker, kinds: dict[str, SafetyKind]) -> None:
        # The proofs of the others lean on the invariants.
        checks = sorted(checker.unsettled(*kinds), key=lambda check: check.kind != "invariant")
        super().__init__(checker, checks)
        self._kinds = kinds
        self._failures: dict[tuple[Prover, ir.Check], Failure] = {}
        self._goals = checker.once(_no_goals)
        # With the effort, the proofs that had neither failed nor succeeded when their time was up.
        self._cut_short = checker.once(_none_cut_short)

    def recall(self) -> None:
        checker = self.checker
        for check in filter(checker.certificates.has, self.unsettled):
            kept = checker.certificates.recall(check, checker.prover)
            is_cut = kept["is_cut"] and checker.once(_player_of_passes)
            prover = checker.once(_prover_of_passes) if is_cut else checker.prover
            thorough = bool(kept["thorough"])
            for is_partial in checker.claims(check):
                if kept["is_partial"] and not is_partial:
                    break
                safety = self._safety(prover, check, is_partial=is_partial, thorough=thorough)
                goal = safety.goal if kept["caveat"] else safety.goal + safety.strategies_goal
                if not (prover.prove(goal, RECALLED) or kept["caveat"]):
                    self._accept(prover, safety.proof(), thorough=thorough)

    def _accept(self, prover: Prover, proof: Proof | None, *, thorough: bool) -> None:
        if proof and self.checker.accept(proof):
            how = {
                "is_partial": proof.is_partial,
                "is_cut": prover is not self.checker.prover,
                "thorough": thorough,
                "caveat": bool(proof.caveat),
            }
            self.checker.certificates.keep(proof.check, self.checker.prover, how)

    def stages(self) -> list[Stage]:
        checker = self.checker
        return [
            Stage(0.3, self._prove_without_steps),
            Stage(0.4, lambda: self.prove_pass_by_pass(0)),
            Stage(0.5, lambda: self.prove_pass_by_pass(1)),
            Stage(0.6, self._build_steps),
            Stage(0.4, lambda: self.prove(0)),
            Stage(0.2, lambda: walk(checker, first_walk(checker))),
            Stage(0.5, lambda: self.prove(1)),
            Stage(0.6, self.resume),
            Stage(0.1, self.hunt_with_hypothesis),
            Stage(0.2, self.unroll, at_most=_BRIEF_UNROLLING_SECONDS),
            Stage(0.2, lambda: simulation.hunt(checker, _LONG_HUNT_MOVES)),
            Stage(0.4, lambda: self.prove_pass_by_pass(2)),
            Stage(0.5, lambda: self.prove(2)),
            Stage(0.3, self.unroll),
            Stage(0.8, lambda: walk(checker, long_walk(checker) or _SHORT_WALK_STEPS)),
        ]

    def _safety(
        self, prover: Prover, check: ir.Check, *, is_partial: bool, thorough: bool
    ) -> Safety:
        key = prover, check, is_partial, thorough and self._kinds[check.kind].has_thorough_goal
        if key not in self._goals:
            induction = prover.induction
            moves = likely_moves(induction.symbolic, thorough=thorough)
            self._goals[key] = Safety(induction, check, moves, is_partial=is_partial)
        return self._goals[key]

    def _prove_without_steps(self) -> None:
        """The steps may be too large to build."""
        checker = self.checker
        checks = [c for c in self.unsettled if not self._kinds[c.kind].needs_steps(checker.game, c)]
        if checks:
            self._prove(checker.prover, checks, 0)

    def _build_steps(self) -> None:
        """A step that is cut short must be built anew, so no one check's share pays for it."""
        for origin in (symbolic := self.checker.prover.symbolic).origins:
            symbolic.transitions(origin)

    def prove(self, effort: int) -> None:
        self._prove(self.checker.prover, self.unsettled, effort)

    def prove_pass_by_pass(self, effort: int) -> None:
        checker = self.checker
        checks = [check for check in self.unsettled if not checker.statuses[check].knowns]
        if checks and checker.once(_player_of_passes) is not None:
            self._prove(checker.once(_sampled_prover_of_passes), checks, effort)

    def _prove(self, prover: Prover, checks: list[ir.Check], effort: int) -> None:
        """Each has an even share first, so that a hard one starves no other."""
        for share, check in even_shares(checks):
            self._take_turn(prover, check, effort, share)
        self._resume([(prover, check) for check in checks])

    def resume(self) -> None:
        self._resume([*self._cut_short])

    def _resume(self, proofs: list[tuple[Prover, ir.Check]]) -> None:
        """Other kinds of check rest on `faults` and `never_stuck`, so those go first."""
        left = [each for each in proofs if each in self._cut_short and each[1] in self.unsettled]
        left.sort(key=lambda each: each[1] not in (ir.FAULTS, ir.NEVER_STUCK))
        for share, (prover, check) in even_shares(left):
            if self.checker.has_time:
                self._take_turn(prover, check, self._cut_short[prover, check], max(0.5, share))

    def _take_turn(self, prover: Prover, check: ir.Check, effort: int, share: float) -> None:
        checker = self.checker
        checker.trying(check, "induction", "induction")
        self._cut_short[prover, check] = effort
        with checker.spending(share):
            for is_partial in checker.claims(check):
                proof = self._attempt(prover, check, effort, is_partial=is_partial)
                self._accept(prover, proof, thorough=effort > 1)
            del self._cut_short[prover, check]

    def _attempt(
        self, prover: Prover, check: ir.Check, effort: int, *, is_partial: bool
    ) -> Proof | None:
        checker, kind = self.checker, self._kinds[check.kind]
        safety = self._safety(prover, check, is_partial=is_partial, thorough=effort > 1)
        if failure := self._failures.get((prover, check)):
            # The search for a bound may have been cut short.
            self._bound(prover, failure, effort)
        while failure := prover.prove(safety.goal, effort):
            self._failures[prover, check] = failure
            if not self._bound(prover, failure, effort):
                break
        if failure and failure.model and (helpers := kind.helpers(prover, safety)):
            with checker.spending(0.8):
                if not prover.prove(Goal(facts=helpers), effort):
                    failure = prover.prove(safety.goal, effort)
        if not failure:
            return kind.conclude(checker, prover, safety, effort)
        if prover is checker.prover:
            checker.statuses[check].obstacle = kind.obstacle(checker, failure)
        checker.tried([check], "induction", "induction, which failed")
        return None

    def _bound(self, prover: Prover, failure: Failure, effort: int) -> bool:
        """Whether there are new bounds on a counter, with which to try again."""
        obligation, model = failure.obligation, failure.model
        return bool(model and prover.fit_bounds(obligation, effort, model))

    def unroll(self, most_steps: int = _DEEPEST_UNROLLING) -> None:
        checker = self.checker
        for share, check in even_shares(self.unsettled):
            if not (status := checker.statuses[check]).is_settled:
                with checker.spending(share):
                    is_partial = bool(status.avoided)
                    safety = self._safety(
                        checker.prover, check, is_partial=is_partial, thorough=True
                    )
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
            checker.tried([check], "unrolling", f"every play of up to {depth} steps", depth=depth)
