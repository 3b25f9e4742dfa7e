"""The order of work on `no_leak`: cheap and likely first, while the budget lasts."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import islice

from engines.steps import State, Step
from properties.hunts.scripts import follow
from properties.hunts.unrolling import Unrolling, plays_breaking
from properties.leaks import findings
from properties.leaks.findings import CHECK, Pairs
from properties.leaks.knowledge import Knowledge
from properties.leaks.looks import Looks
from properties.leaks.proof import Proof
from properties.leaks.twins import Twins
from properties.leaks.wandering import Aim, Wanderer
from properties.leaks.workshop import LONGEST_PLAY, Workshop
from properties.verdicts import Method

_QUICK_HUNT_STEPS = 2000
_AIMED_HUNT_STEPS = 12_000
_LONG_HUNT_STEPS = 150_000
_SHORTENING_STEPS = 1200
_FIRST_WALK_STEPS = 15_000
_LONG_WALK_STEPS = 400_000
_PLAYS_BY_Z3 = 8
_TRIES_A_PLAY = 10


class LeakStages:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop, self._inquiry = workshop, workshop.inquiry
        self._standing = self._inquiry.standings[CHECK]
        self._proofs: dict[bool, Proof] = {}
        self._aim = Aim()
        self._plays = 0

    def read_witnesses(self) -> None:
        looks = Looks(self._inquiry.engine)
        for plays in (saved.plays for saved in self._inquiry.saved_plays if len(saved.plays) == 2):
            for seat in range(self._inquiry.game.players):
                if pairs := looks.first_leak(zip(plays[0], plays[1], strict=False), seat):
                    self._record(pairs, seat, "simulation", any_leak=False)

    def decide(self) -> None:
        stages: list[tuple[float, Callable[[], None]]] = [
            (0.7, lambda: self.prove(None)),
            (0.2, self.read_witnesses),
            (0.2, lambda: self.walk(_FIRST_WALK_STEPS)),
            (0.3, self.hunt),
            (0.3, lambda: self.prove(0)),
            (0.3, lambda: self.hunt(_AIMED_HUNT_STEPS)),
            (0.3, lambda: self.prove(1)),
            (0.2, self._unroll),
            (0.4, lambda: self.walk(_LONG_WALK_STEPS)),
            (0.5, lambda: self.hunt(_LONG_HUNT_STEPS)),
            (0.8, lambda: self.prove(2)),
        ]
        for share, stage in stages:
            if self._is_undecided():
                with self._inquiry.spending(share):
                    stage()

    def _is_undecided(self) -> bool:
        return bool(self._inquiry.unsettled(CHECK)) and self._inquiry.has_time

    def prove(self, effort: int | None) -> None:
        """With no `effort`, only in lockstep."""
        standing = self._standing
        if standing.excuses and not standing.rest_proved:
            standing.rest_proved = self._attempt(effort, excusing=True)
        may_hold = not standing.excused and (standing.rest_proved or not standing.excuses)
        if may_hold and self._attempt(effort, excusing=False):
            self._inquiry.proved(CHECK, "z3", "for each player, on two copies of every step")

    def _attempt(self, effort: int | None, *, excusing: bool) -> bool:
        workshop, standing = self._workshop, self._standing
        if excusing not in self._proofs:
            excuses = standing.excuses if excusing else []
            self._proofs[excusing] = Proof(workshop.prover, workshop.outlooks, excuses)
        proof = self._proofs[excusing]
        self._inquiry.tried([CHECK], "proof", "a proof on two copies, which ran out of time")
        if proof.in_lockstep() if effort is None else proof.in_two_copies(effort):
            return True
        self._aim, standing.obstacle = proof.aim, proof.obstacle
        self._inquiry.tried([CHECK], "proof", "a proof on two copies, which failed")
        return False

    @cached_property
    def _knowledge(self) -> Knowledge:
        engine, excuses = self._inquiry.engine, self._standing.excuses

        def is_expected(state: State) -> bool:
            return any(engine.holds(each, state) for each in excuses)

        return Knowledge(Looks(engine), is_expected)

    def walk(self, most_steps: int) -> None:
        inquiry, knowledge = self._inquiry, self._knowledge
        most_steps = self._workshop.walkable(most_steps)
        for leak in knowledge.grow() if knowledge.work < most_steps else ():
            if leak:
                finding = findings.finding_of(inquiry, Looks(inquiry.engine), *leak)
                if inquiry.is_news(finding):
                    inquiry.found(finding, "exhaustive")
            if knowledge.work >= most_steps or self._standing.is_settled or not inquiry.has_time:
                break
        if not knowledge.is_complete:
            text = f"all pairs of plays of up to {knowledge.depth} steps"
            inquiry.tried([CHECK] if knowledge.depth else [], "walk", text)
        elif self._standing.excused:
            self._standing.rest_proved = not self._standing.violation
        elif not self._standing.violation:
            detail = f"for every two plays, through all {knowledge.states:,} reachable states"
            inquiry.proved(CHECK, "exhaustive", detail)

    def _twins(self) -> tuple[Wanderer, Twins]:
        self._plays += 1
        seed = self._inquiry.seed * 1_000_003 + self._plays
        wanderer = Wanderer(self._workshop.looks, self._aim, seed)
        return wanderer, Twins(wanderer)

    def hunt(self, steps: int = _QUICK_HUNT_STEPS, *, shortening: int = _SHORTENING_STEPS) -> None:
        """Short plays come first, with longer ones among them. A leak found is then bettered."""
        first = self._plays
        while steps > 0 and self._is_undecided():
            number = self._plays - first + 1
            wanderer, twins = self._twins()
            length = min(LONGEST_PLAY, 40 * (number & -number) ** 2)
            if self._follow(twins, wanderer.play(length), "simulation", steps):
                self._shorten(shortening)
            steps -= twins.steps_taken + 1
        self._inquiry.tried([CHECK], "twins", f"{self._plays:,} plays with their twins")

    def _shorten(self, steps: int) -> None:
        standing = self._standing
        while (
            steps > 0
            and self._inquiry.has_time
            and (best := standing.violation or standing.excused)
        ):
            wanderer, twins = self._twins()
            play = wanderer.play(len(best[1].finding.steps) - 1)
            self._follow(twins, play, "simulation", steps, any_leak=True)
            steps -= twins.steps_taken + 1

    def _follow(
        self,
        twins: Twins,
        play: Iterable[Step],
        method: Method,
        most: int,
        *,
        any_leak: bool = False,
    ) -> bool:
        """Whether the play's twins showed a leak that was news."""
        for leak in twins.leaks_along(play):
            if leak and self._record(*leak, method, any_leak=any_leak):
                return True
            if twins.steps_taken > most or not self._inquiry.has_time:
                break
        return False

    def _record(self, pairs: Pairs, seat: int, method: Method, *, any_leak: bool) -> bool:
        inquiry, looks = self._inquiry, self._workshop.looks
        if not (any_leak or inquiry.is_news(findings.finding_of(inquiry, looks, pairs, seat))):
            return False
        finding = findings.replayed(inquiry, findings.shortened(inquiry, looks, pairs, seat), seat)
        if finding:
            inquiry.found(finding, method)
        return finding is not None

    def _unroll(self) -> None:
        """Z3 finds plays that reach a step in doubt, and their twins are tried."""
        targets = [each for proof in self._proofs.values() for each in proof.targets]
        scripts = plays_breaking(Unrolling(self._workshop.prover.symbolic), targets)
        for script in islice((s for s in scripts if s is not None), _PLAYS_BY_Z3 if targets else 0):
            play = [*follow(self._workshop.looks.engine, script)]
            for _ in range(_TRIES_A_PLAY):
                if not self._is_undecided():
                    return
                self._follow(self._twins()[1], play, "z3", _QUICK_HUNT_STEPS)
