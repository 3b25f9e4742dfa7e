"""The order of work on `strategy:NAME`."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from itertools import islice

from engines.symbolic.transitions import Exit
from properties.checks import hints, safety
from properties.hunts.scripts import follow
from properties.hunts.unrolling import Unrolling, plays_breaking
from properties.inquiry import Inquiry
from properties.proofs.obligations import Failure, Goal, Obligation
from properties.proofs.obstacles import missed_move, obstacle
from properties.strategies.hunts import Hunt
from properties.strategies.induction import ClaimProver
from properties.strategies.referee import Referee
from properties.strategies.restricted import Restricted
from properties.verdicts import Method, Obstacle
from rulespec import ir

_FIRST_HUNT_STATES = 6000
_LONG_HUNT_STATES = 40_000
_FIRST_WALK_STEPS = 30_000
_LONG_WALK_STEPS = 1_500_000
_OPENINGS_UNROLLED = 3
_DEEPEST_UNROLLING = 30


def hunt(inquiry: Inquiry) -> None:
    """Looks for violations, and tries no proof."""
    _each_claim(inquiry, _Trial.hunt)


def decide(inquiry: Inquiry) -> None:
    """It hunts too, so it needs no `hunt` before it."""
    _each_claim(inquiry, _Trial.decide)


def _each_claim(inquiry: Inquiry, work: Callable[["_Trial"], None]) -> None:
    checks = inquiry.unsettled("strategy")
    claims = [each for each in inquiry.game.strategies if f"strategy:{each.name}" in checks]
    # One that is expected to hold needs a proof, and so the time that the others leave.
    claims.sort(key=lambda each: not inquiry.standings[f"strategy:{each.name}"].knowns)
    for position, strategy in enumerate(claims):
        trial = _Trial(inquiry, strategy)
        share = 1 / (len(claims) - position)
        with inquiry.spending(share / 3 if trial.standing.knowns and share < 1 else share):
            work(trial)


class _Trial:
    def __init__(self, inquiry: Inquiry, strategy: ir.Strategy) -> None:
        self._inquiry, self._referee = inquiry, Referee(inquiry.engine, strategy)
        self._check = self._referee.check
        self.standing = inquiry.standings[self._check]
        self._hunt = Hunt(inquiry, self._referee)

    def hunt(self) -> None:
        for saved in self._inquiry.saved_plays:
            for play in saved.plays:
                self._hunt.read(play, "simulation", shrink=False)
        with self._inquiry.spending(0.3):
            self._simulate(_FIRST_HUNT_STATES)

    def decide(self) -> None:
        inquiry, is_small = self._inquiry, not self._inquiry.samples.is_thinned
        self.hunt()
        hints.note_faults(inquiry, self._referee.claim.helpers, self._hunt.samples)
        stages: list[tuple[float, Callable[[], None]]] = [
            (0.2, lambda: self._walk(_FIRST_WALK_STEPS * is_small)),
            (0.2, self._seek_start),
            (0.5, lambda: self._prove(0)),
            (0.7, lambda: self._prove(1)),
            (0.2, self._reach_doubted),
            (0.3, lambda: self._simulate(_LONG_HUNT_STATES)),
            (0.3, self._unroll),
            (0.6, lambda: self._prove(2)),
            (0.8, lambda: self._walk(_LONG_WALK_STEPS * is_small)),
        ]
        # What is known to be violated gains little from a long search for other violations.
        for share, stage in stages[: 1 if self.standing.excused and not is_small else None]:
            if not self.standing.is_settled and inquiry.has_time:
                with inquiry.spending(share):
                    stage()
        if not (self.standing.is_settled or self._hunt.openings):
            advice = (
                "No play was found that reaches it, so the claim may be empty. Save one, and"
                f' name it in a line `witness {self._check} "opening.json"`.'
            )
            self.standing.obstacle = Obstacle("the strategy's `from` condition", {}, advice)

    def _conclude(self, method: Method, detail: str) -> None:
        if self.standing.excused:
            self.standing.rest_proved = True
        else:
            self._inquiry.proved(self._check, method, detail)
            self.standing.vacuous = not self._hunt.openings

    def _simulate(self, states: int) -> None:
        if not self.standing.is_settled:
            self._hunt.seek_openings(states)
            self._hunt.play_on(states)
            self._inquiry.tried(
                [self._check], "simulation", f"{self._hunt.games:,} simulated games"
            )

    def _walk(self, most_steps: int) -> None:
        graph = self._inquiry.graph
        safety.walk(self._inquiry, most_steps)
        self._hunt.read_graph()
        if graph.is_complete and not self.standing.is_settled:
            self._conclude("exhaustive", f"in all {len(graph.states):,} reachable states")

    def _seek_start(self) -> None:
        """Shows that `from` never holds, or else has Z3 look for a play that reaches it."""
        inquiry, start = self._inquiry, self._referee.claim.start
        if self._hunt.openings:
            return
        prover, symbolic = inquiry.prover, inquiry.prover.symbolic
        origins = (None, *range(inquiry.game.over + 1))
        targets = [Obligation(o, symbolic.may_hold(start, symbolic.state_at(o))) for o in origins]
        with inquiry.spending(0.4):
            if not prover.prove(Goal(targets), 0):
                self._conclude("z3", "since no play reaches its `from` condition")
                return
        self._reach(targets)

    def _reach(self, starts: list[Obligation]) -> None:
        """Has Z3 look for a play to one of these states, and plays on from there."""
        inquiry = self._inquiry
        for script in plays_breaking(
            Unrolling(inquiry.prover.symbolic), starts, _DEEPEST_UNROLLING
        ):
            if script is not None:
                self._hunt.read(play := [*follow(inquiry.engine, script)], "z3")
                if not play[-1].ends_play and self._referee.starts(play[-1].after):
                    self._hunt.openings = {play[-1].after: play} | self._hunt.openings
                self._hunt.play_on(_FIRST_HUNT_STATES)
                return

    def _reach_doubted(self) -> None:
        for start in [*self._prover.doubted][:_OPENINGS_UNROLLED] if self._hunt.openings else ():
            with self._inquiry.spending(0.5):
                if not self.standing.is_settled:
                    self._reach([start])

    @cached_property
    def _prover(self) -> ClaimProver:
        """Its samples must not change under it."""
        whole, game = self._inquiry.prover, self._inquiry.game
        restricted = Restricted(whole.symbolic, self._referee.strategy)
        return ClaimProver(whole, restricted, deepcopy(self._hunt.samples, {id(game): game}))

    def _prove(self, effort: int) -> None:
        inquiry, standing = self._inquiry, self.standing
        if not self._hunt.openings:
            return
        inquiry.tried([self._check], "induction", "induction, which ran out of time")
        failure = self._prover.attempt(standing.excuses if standing.excused else [], effort)
        if failure:
            standing.obstacle = self._obstacle(failure)
            inquiry.tried([self._check], "induction", "induction, which failed")
        else:
            self._conclude("z3", "by induction over every step that the strategy allows")

    def _obstacle(self, failure: Failure) -> Obstacle:
        prover = self._prover
        if prover.is_about_moves(failure) and (
            missed := missed_move(self._inquiry.engine, prover.symbolic, failure)
        ):
            return missed
        found = obstacle(prover.symbolic.cells, failure)
        advice = found.advice.replace("add an invariant", "add a line to the strategy")
        advice = advice.replace("`invariant helper:", "`given")
        return replace(found, advice=advice.replace("If play", "If play by the strategy"))

    def _unroll(self) -> None:
        if not self._hunt.openings:
            return
        inquiry, prover, standing = self._inquiry, self._prover, self.standing
        wanted = prover.goal(standing.excuses if standing.excused else [], thorough=True)
        targets = [Obligation(phase, prover.terms.negate(f)) for phase, f in wanted.facts]
        openings = [*islice(self._hunt.openings.items(), _OPENINGS_UNROLLED)]
        for position, (state, opening) in enumerate(openings):
            unrolling = Unrolling(prover.symbolic)
            origin = None if len(opening) == 1 else state[ir.PHASE_CELL]
            unrolling.frontier = {origin: Exit(1, prover.symbolic.cells.constants(state))}
            with inquiry.spending(1 / (len(openings) - position)):
                plays = plays_breaking(unrolling, targets + wanted.obligations, _DEEPEST_UNROLLING)
                for script in plays:
                    if script is not None:
                        self._hunt.read(follow(inquiry.engine, script, opening), "z3")
                    if standing.is_settled:
                        return
