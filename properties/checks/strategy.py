"""`strategy:NAME`: a player who keeps to a strategy keeps what it claims."""

from collections.abc import Iterator
from copy import deepcopy
from functools import cached_property

from properties.checker import Checker
from properties.deciders import hints
from properties.deciders.base import Decider, Group, Kind, Stage, even_shares
from properties.hunts.breaches import first_walk, long_walk, walk
from properties.hunts.unrolling import plays_breaking
from properties.kernel.obligations import Goal, Obligation
from properties.kernel.proofs import Proof
from properties.kernel.strategies.monitor import ClaimMonitor
from properties.kernel.strategies.proof import never_binds, vacuous_proof
from properties.proofs.obligations import Failure, targets
from properties.proofs.obstacles import missed_move, obstacle
from properties.proofs.prover import RECALLED
from properties.proofs.samples import Samples
from properties.strategies.hunts import ClaimHunt
from properties.strategies.induction import ClaimProver
from properties.verdicts import Location, NoOpening, Obstacle
from rulespec import ir

_FIRST_HUNT_STATES = 6000
_LONG_HUNT_STATES = 40_000
_OPENINGS_UNROLLED = 3
_DEEPEST_UNROLLING = 30


def _no_proofs(_: Checker) -> dict[ir.Check, Proof | None]:
    return {}


class StrategyDecider(Decider):
    def __init__(self, checker: Checker, check: ir.Check) -> None:
        super().__init__(checker, [check])
        (strategy,) = (each for each in checker.game.strategies if each.name == check.subject)
        self._check, self.status = check, checker.statuses[check]
        self._monitor = ClaimMonitor(checker.engine, strategy)
        self._hunt = ClaimHunt(checker, self._monitor)
        # Proofs from kept certificates, which wait until a play has reached `from`.
        self._recalled = checker.once(_no_proofs)

    def recall(self) -> None:
        checker, check = self.checker, self._check
        self._read_saved()
        if self.status.is_settled or not checker.certificates.has(check):
            return
        prover = self._new_prover(Samples(checker.game))
        how = checker.certificates.recall(check, prover)
        argument = prover.argument(
            is_partial=bool(how["is_partial"]), thorough=bool(how["thorough"])
        )
        if not prover.attempt(argument, RECALLED):
            checker.certificates.keep(check, prover, how)
            self._recalled[check] = argument.proof()
            self._accept_recalled()

    def _accept_recalled(self) -> None:
        if self._hunt.openings and not self.status.is_settled:
            self._accept(self._recalled.get(self._check))

    def _read_saved(self) -> None:
        for play in self.checker.saved_plays:
            self._hunt.read(play, "simulation", shrink=False)

    def hunt(self) -> None:
        self._read_saved()
        with self.checker.spending(0.3):
            self._simulate(_FIRST_HUNT_STATES)

    def stages(self) -> Iterator[Stage]:
        checker, is_small = self.checker, not self.checker.samples.is_thinned
        self.hunt()
        self._accept_recalled()
        hints.note_faults(checker, self._monitor.claim.helpers, self._hunt.samples)
        stages = [
            Stage(0.2, lambda: self._walk(first_walk(checker))),
            Stage(0.2, self._seek_start),
            Stage(0.5, lambda: self._prove(0)),
            Stage(0.7, lambda: self._prove(1)),
            Stage(0.2, self._reach_unproved_starts),
            Stage(0.3, lambda: self._simulate(_LONG_HUNT_STATES)),
            Stage(0.3, self._unroll),
            Stage(0.6, lambda: self._prove(2)),
            Stage(0.8, lambda: self._walk(long_walk(checker))),
        ]
        # What is known to be violated gains little from a long search for other violations.
        yield from stages[: 1 if self.status.excused and not is_small else None]
        if not (self.status.is_settled or self._hunt.openings):
            self.status.obstacle = Obstacle(Location(()), NoOpening(self._check))

    def _accept(self, proof: Proof | None) -> None:
        self.checker.accept(proof)
        self.status.vacuous = bool(self.status.proof) and not self._hunt.openings

    def _simulate(self, states: int) -> None:
        if not self.status.is_settled:
            self._hunt.seek_openings(states)
            self._hunt.play_on(states)
            self.checker.simulated(self.checks, self._hunt.games)

    def _walk(self, most_steps: int) -> None:
        walk(self.checker, most_steps)
        if (proof := self._hunt.read_graph()) and not self.status.is_settled:
            self._accept(proof)

    def _seek_start(self) -> None:
        """Shows that `from` never holds, or else has Z3 look for a play that reaches it."""
        if self._hunt.openings:
            return
        prover, strategy = self.checker.prover, self._monitor.strategy
        goal = never_binds(prover.induction, strategy)
        with self.checker.spending(0.4):
            if not prover.prove(goal, 0):
                self._accept(vacuous_proof(prover.induction, strategy))
                return
        self._reach(goal.obligations)

    def _reach(self, starts: list[Obligation]) -> None:
        """Has Z3 look for a play to one of these states, and plays on from there."""
        checker = self.checker
        plays = plays_breaking(checker.prover.symbolic, checker.engine, starts, _DEEPEST_UNROLLING)
        if play := next(filter(None, plays), None):
            self._hunt.read(play, "z3")
            if not play[-1].ends_play and self._monitor.starts(play[-1].after):
                self._hunt.openings = {play[-1].after: play} | self._hunt.openings
            self._hunt.play_on(_FIRST_HUNT_STATES)

    def _reach_unproved_starts(self) -> None:
        starts = [*self._prover.unproved_starts] if self._hunt.openings else []
        for start in starts[:_OPENINGS_UNROLLED]:
            with self.checker.spending(0.5):
                if not self.status.is_settled:
                    self._reach([start])

    def _new_prover(self, samples: Samples) -> ClaimProver:
        prover = ClaimProver(self.checker.prover, self._check.subject, samples)
        self.checker.certificates.attach(str(self._check), prover)
        return prover

    @cached_property
    def _prover(self) -> ClaimProver:
        """Its samples must not change under it."""
        game = self.checker.game
        return self._new_prover(deepcopy(self._hunt.samples, {id(game): game}))

    def _prove(self, effort: int) -> None:
        checker, status = self.checker, self.status
        if not self._hunt.openings:
            return
        checker.trying(self._check, "induction", "induction")
        how = {"is_partial": bool(status.avoided), "thorough": effort > 1}
        if failure := self._prover.attempt(argument := self._prover.argument(**how), effort):
            status.obstacle = self._obstacle(argument.goal, failure)
            checker.tried(self.checks, "induction", "induction, which failed")
        else:
            checker.certificates.keep(self._check, self._prover, how)
            self._accept(argument.proof())

    def _obstacle(self, goal: Goal, failure: Failure) -> Obstacle:
        symbolic, stopped = self._prover.symbolic, failure.obligation
        is_about_moves = stopped in goal.obligations and stopped.transition is None
        if is_about_moves and (missed := missed_move(self.checker.engine, symbolic, failure)):
            return missed
        return obstacle(symbolic.cells, failure, is_for_strategy=True)

    def _unroll(self) -> None:
        if not self._hunt.openings:
            return
        checker, prover, status = self.checker, self._prover, self.status
        argument = prover.argument(is_partial=bool(status.avoided), thorough=True)
        breaking = targets(prover.terms, argument.goal)
        openings = [*self._hunt.openings.values()][:_OPENINGS_UNROLLED]
        for share, opening in even_shares(openings):
            plays = plays_breaking(
                prover.symbolic, checker.engine, breaking, _DEEPEST_UNROLLING, opening
            )
            with checker.spending(share):
                for play in filter(None, plays):
                    self._hunt.read(play, "z3")
                    if status.is_settled:
                        return


def _deciders(checker: Checker, kinds: dict[str, Kind]) -> Iterator[tuple[float, Decider]]:
    """One that is expected to hold needs a proof, and so the time that the others leave."""
    checks = sorted(checker.unsettled(*kinds), key=lambda each: not checker.statuses[each].knowns)
    for share, check in even_shares(checks):
        is_brief = checker.statuses[check].knowns and share < 1
        yield share / 3 if is_brief else share, StrategyDecider(checker, check)


class Strategy(Kind):
    group = Group(_deciders, "deciding the strategies", "playing the strategies")


KIND = Strategy()
