"""`no_leak`: two plays that look alike to a player go on looking alike."""

from collections.abc import Iterable
from functools import cached_property

from engines.steps import Step
from properties.deciders.leaks import QUICK_HUNT, LeakDecider, LeakKind
from properties.kernel.leaks.no_leak.information_sets import InformationSets
from properties.kernel.leaks.no_leak.proof import proof_by_reading
from properties.kernel.leaks.observations import Observer, Plays
from properties.kernel.leaks.reading import Reading
from properties.kernel.obligations import Obligation
from properties.kernel.proofs import Proof
from properties.leaks import findings
from properties.leaks.context import Context
from properties.leaks.twins import Twins
from properties.proofs.prover import RECALLED
from properties.verdicts import Method
from rulespec import ir
from rulespec.plurals import counted

_MOST_WORK_TO_SHORTEN = 1200
_TRIES_A_PLAY = 10


class NoLeakDecider(LeakDecider):
    def __init__(self, context: Context, check: ir.Check) -> None:
        super().__init__(context, check)
        self._targets: dict[bool, list[Obligation]] = {}

    def attempt(self, effort: int | None, *, is_partial: bool) -> Proof | None:
        context, certificates = self.context, self.checker.certificates
        if proof := proof_by_reading(context.reading):
            return proof
        search = context.search(is_partial)
        search.in_lockstep()
        if effort is not None and search.argument.left:
            if effort == RECALLED:
                search.recall(certificates.recall(self.check, context.prover))
            else:
                search.in_two_copies(effort)
            if not search.argument.left:
                certificates.keep(self.check, context.prover, search.certificate)
        if search.argument.left:
            self.bias, self.status.obstacle = search.bias, search.obstacle
            self._targets[is_partial] = search.targets
        return search.argument.proof()

    def read_witnesses(self) -> None:
        observer = Observer(self.checker.engine)
        for saved in self.checker.saved_twins:
            for seat in range(self.checker.game.players):
                plays = observer.first_leak(saved, seat)
                if plays and self._is_new(plays, seat):
                    self._record(plays, seat, "simulation")

    def examine(self, play: list[Step], first: int) -> None:
        going = [each for each in play if not each.ends_play]
        self._follow(Twins(self.guided_player()), going, "simulation", QUICK_HUNT)

    @cached_property
    def _sets(self) -> InformationSets:
        return InformationSets(self.checker.engine)

    def walk(self, most_work: int) -> None:
        checker, sets = self.checker, self._sets
        for _, leak, _ in sets.walk.grow() if sets.work < most_work else ():
            if leak:
                finding = findings.finding_of(checker, Observer(checker.engine), *leak)
                if checker.is_new(finding):
                    checker.found(finding, "exhaustive")
            if sets.work >= most_work or not self.is_undecided:
                break
        if not (self.status.violation or checker.accept(sets.proof())) and sets.depth:
            checker.tried(
                self.checks,
                "walk",
                f"all pairs of plays of up to {sets.depth} steps",
                depth=sets.depth,
            )

    def simulate(self, work: int) -> None:
        for length in self.lengths():
            twins = Twins(player := self.guided_player())
            if self._follow(twins, player.play(length), "simulation", work):
                self._hunt_shorter(min(work, _MOST_WORK_TO_SHORTEN))
            if (work := work - twins.steps_taken - 1) <= 0:
                break
        self.checker.tried(
            self.checks, "twins", f"{counted(self.plays, 'play')} with twins", games=self.plays
        )

    def _hunt_shorter(self, work: int) -> None:
        """Hunts on among plays that are shorter than the one found."""
        status = self.status
        while work > 0 and (best := status.violation or status.excused):
            twins = Twins(player := self.guided_player())
            for leak in twins.leaks_along(player.play(len(best[1].finding.steps) - 1)):
                if not self.checker.has_time:
                    return
                if leak:
                    self._record(*leak, "simulation")
                    break
            work -= twins.steps_taken + 1

    def _follow(self, twins: Twins, play: Iterable[Step], method: Method, work: int) -> bool:
        """Whether the play's twins showed a leak that was news."""
        for leak in twins.leaks_along(play):
            if leak and self._is_new(*leak) and self._record(*leak, method):
                return True
            if twins.steps_taken > work or not self.checker.has_time:
                break
        return False

    def _is_new(self, plays: Plays, seat: int) -> bool:
        finding = findings.finding_of(self.checker, self.context.observer, plays, seat)
        return self.checker.is_new(finding)

    def _record(self, plays: Plays, seat: int, method: Method) -> bool:
        checker = self.checker
        shorter = findings.shortened(checker, self.context.observer, plays, seat)
        finding = findings.replayed(checker, shorter, seat)
        if finding:
            checker.found(finding, method)
        return finding is not None

    def unroll(self) -> None:
        targets = [each for some in self._targets.values() for each in some]
        for play in self.plays_to(self.context.relations[0].symbolic, targets):
            for _ in range(_TRIES_A_PLAY):
                if self.is_undecided:
                    self._follow(Twins(self.guided_player()), play, "z3", QUICK_HUNT)


class NoLeak(LeakKind):
    decider = NoLeakDecider

    def evident(self, game: ir.Game) -> Proof | None:
        return proof_by_reading(Reading(game))


KIND = NoLeak()
