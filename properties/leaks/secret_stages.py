"""The order of work on one `secret`."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from random import Random

from engines.steps import Step
from properties.hunts.graph import StateGraph
from properties.hunts.scripts import follow, script_of, shrunk
from properties.hunts.unrolling import Unrolling, plays_breaking
from properties.leaks.lockstep import is_impossible
from properties.leaks.secret_proofs import Telling
from properties.leaks.secrets import Change, Keeper
from properties.leaks.wandering import Aim, Wanderer
from properties.leaks.workshop import LONGEST_PLAY, Workshop
from properties.proofs.obligations import Goal, Obligation
from properties.proofs.obstacles import obstacle
from properties.verdicts import Finding, Method

_QUICK_HUNT_RUNS = 1000
_AIMED_HUNT_RUNS = 10_000
_LONG_HUNT_RUNS = 150_000
_FIRST_WALK_RUNS = 15_000
_LONG_WALK_RUNS = 600_000
_CHANGES_TRIED = 3
_CHANGES_PICKED_FROM = 200
_PLAYS_BY_Z3 = 8


def _some_changes(keeper: Keeper, step: Step, random: Random) -> Iterator[Change]:
    for kind in keeper.kinds_of_change(step):
        some = [*islice(kind, _CHANGES_PICKED_FROM)]
        yield from random.sample(some, min(len(some), _CHANGES_TRIED))


class SecretStages:
    """Work is counted in runs of a step."""

    def __init__(self, workshop: Workshop, check: str, telling: Callable[[int], Telling]) -> None:
        self._workshop, self._inquiry, self._check = workshop, workshop.inquiry, check
        self._standing, self._telling = self._inquiry.standings[check], telling
        secrets = [each for each in self._inquiry.game.secrets if f"secret:{each.name}" == check]
        self._keepers = [Keeper(workshop.looks, each) for each in secrets]
        self._doubts: dict[bool, list[tuple[Keeper, Obligation]]] = {}
        self._graph = StateGraph(self._inquiry.engine)
        self._is_walk_whole = True
        self._runs = self._walked = self._plays = 0

    def read_witnesses(self) -> None:
        for play in (play for saved in self._inquiry.saved_plays for play in saved.plays):
            self._report(play, None, "simulation")

    def decide(self) -> None:
        stages: list[tuple[float, Callable[[], None]]] = [
            (0.7, lambda: self.prove(None)),
            (0.2, self.read_witnesses),
            (0.2, lambda: self.walk(_FIRST_WALK_RUNS)),
            (0.3, self.hunt),
            (0.3, lambda: self.prove(0)),
            (0.3, lambda: self.hunt(_AIMED_HUNT_RUNS)),
            (0.3, lambda: self.prove(1)),
            (0.2, self._unroll),
            (0.4, lambda: self.walk(_LONG_WALK_RUNS)),
            (0.5, lambda: self.hunt(_LONG_HUNT_RUNS)),
        ]
        for share, stage in stages:
            if self._is_undecided():
                with self._inquiry.spending(share):
                    stage()

    def _is_undecided(self) -> bool:
        return not self._standing.is_settled and self._inquiry.has_time

    def prove(self, effort: int | None) -> None:
        """With no `effort`, it leans on no invariant."""
        standing = self._standing
        if standing.excuses and not standing.rest_proved:
            standing.rest_proved = self._attempt(effort, excusing=True)
        may_hold = not standing.excused and (standing.rest_proved or not standing.excuses)
        if may_hold and self._attempt(effort, excusing=False):
            self._inquiry.proved(self._check, "z3", "no step shows anything that depends on it")

    def _attempt(self, effort: int | None, *, excusing: bool) -> bool:
        inquiry, workshop = self._inquiry, self._workshop
        inquiry.tried([self._check], "proof", "a proof, which ran out of time")
        if excusing not in self._doubts:
            excuses = self._standing.excuses if excusing else []
            self._doubts[excusing] = [
                (keeper, each)
                for keeper in self._keepers
                for seat in [keeper.secret.watcher]
                for each in self._telling(seat).obligations(keeper.secret, excuses)
                if not is_impossible(workshop.outlooks[seat], each.bad, each.premises)
            ]
        if doubts := [each for _, each in self._doubts[excusing]]:
            failure = effort is None or workshop.prover.prove(Goal(doubts), effort)
            if failure:
                inquiry.tried([self._check], "proof", "a proof, which failed")
                if failure is not True:
                    self._standing.obstacle = obstacle(workshop.prover.symbolic.cells, failure)
                return False
        return True

    def _suspects(self, step: Step) -> list[Keeper]:
        """The keepers that a proof has not already answered for at this step."""
        if (doubts := self._doubts.get(False)) is None:
            return self._keepers
        taken = step.before[0], step.move.action if step.move else None
        steps = ((k, o.transition) for k, o in doubts if o.transition)
        return [*dict.fromkeys(k for k, each in steps if (each.phase, each.action) == taken)]

    def _breaches(self, steps: list[Step], random: Random | None = None) -> Iterator[Finding]:
        """Those of the last step. With `random`, only a few changes are tried."""
        step = steps[-1]
        keepers = [each for each in self._suspects(step) if each.applies_to(step)]
        for keeper in random.sample(keepers, min(len(keepers), 2)) if random else keepers:
            for change in _some_changes(keeper, step, random) if random else keeper.changes(step):
                self._runs += 1
                if told := keeper.told_by(step, change):
                    yield Finding(tuple(steps), told[0], (), keeper.secret.watcher, hint=told[1])
                    break
                if not self._inquiry.has_time:
                    self._is_walk_whole = False
                    return

    def _first(
        self, play: Iterable[Step], random: Random | None, wanted: Callable[[Finding], bool]
    ) -> Finding | None:
        steps = []
        for step in play:
            steps.append(step)
            self._runs += 1
            if finding := next(filter(wanted, self._breaches(steps, random)), None):
                return finding
        return None

    def _report(self, play: Iterable[Step], random: Random | None, method: Method) -> None:
        inquiry = self._inquiry
        if not (finding := self._first(play, random, inquiry.is_news)):
            return
        is_excused = bool(inquiry.excuse(finding))

        def is_alike(other: Finding) -> bool:
            return bool(inquiry.excuse(other)) == is_excused

        def judge(steps: Iterable[Step]) -> Finding | None:
            return self._first(steps, Random(0), is_alike) if inquiry.has_time else None

        finding = shrunk(self._workshop.looks.engine, finding, judge)
        again = tuple(islice(follow(inquiry.engine, script_of(finding.steps)), len(finding.steps)))
        if again[-1].after == finding.steps[-1].after and not any(each.fault for each in again):
            inquiry.found(finding._replace(steps=again), method)

    def hunt(self, runs: int = _QUICK_HUNT_RUNS) -> None:
        suspects = (o.transition for doubts in self._doubts.values() for _, o in doubts)
        aim = Aim({(each.phase, each.action) for each in suspects if each})
        first, last = self._plays, self._runs + runs
        while self._runs < last and self._is_undecided():
            self._plays, self._runs = self._plays + 1, self._runs + 1
            number = self._plays - first
            wanderer = Wanderer(
                self._workshop.looks, aim, self._inquiry.seed * 1_000_003 + self._plays
            )
            play = wanderer.play(min(LONGEST_PLAY, 40 * (number & -number) ** 2, last - self._runs))
            self._report(play, wanderer.random, "simulation")
        self._inquiry.tried([self._check], "plays", f"{self._plays:,} plays")

    def walk(self, most_runs: int) -> None:
        inquiry, graph, standing = self._inquiry, self._graph, self._standing
        most_runs = self._workshop.walkable(most_runs)
        for source, step in graph.grow() if self._walked < most_runs else ():
            before = self._runs
            for finding in self._breaches([step]):
                if inquiry.is_news(finding):
                    inquiry.found(
                        finding._replace(steps=(*graph.play_to(source), step)), "exhaustive"
                    )
            self._walked += 1 + self._runs - before
            if self._walked >= most_runs or not self._is_undecided():
                break
        if not (graph.is_complete and self._is_walk_whole):
            text = f"a walk through the nearest {len(graph.edges):,} states"
            inquiry.tried([self._check] if graph.edges else [], "walk", text)
        elif standing.excused:
            standing.rest_proved = not standing.violation
        elif not standing.violation:
            detail = f"in all {len(graph.states):,} reachable states"
            inquiry.proved(self._check, "exhaustive", detail)

    def _unroll(self) -> None:
        targets = [each for doubts in self._doubts.values() for _, each in doubts]
        scripts = plays_breaking(Unrolling(self._workshop.prover.symbolic), targets)
        for script in islice((s for s in scripts if s is not None), _PLAYS_BY_Z3 if targets else 0):
            self._report(follow(self._workshop.looks.engine, script), None, "z3")
            if not self._is_undecided():
                return
