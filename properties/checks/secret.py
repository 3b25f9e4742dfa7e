"""`secret:NAME`: no step tells a player what the secret holds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile
from random import Random

from engines.steps import Step
from properties.deciders.leaks import LeakDecider, LeakKind
from properties.graphs.states import StateGraph
from properties.hunts.scripts import follow, script_of, shrunk
from properties.kernel.obligations import Goal, Obligation
from properties.leaks.context import Context
from properties.leaks.lockstep import is_impossible
from properties.leaks.secrets.changes import Change, Ways
from properties.leaks.secrets.disclosure import SecretMonitor
from properties.proofs.obstacles import obstacle
from properties.verdicts import Finding, Method
from rulespec import ir
from rulespec.plurals import counted

_THINGS_TRIED = 3
_WAYS_TRIED = 2
_WAYS_PICKED_FROM = 200
_RUNS_TRIED = 4
# A shuffle whose odds have changed can fall in too many ways to try.
_MOST_RUNS_A_STEP = 20_000


def _some(kinds: list[Ways], random: Random) -> Iterator[Change]:
    for things in kinds:
        for thing in random.sample(things, min(len(things), _THINGS_TRIED)):
            ways = [*islice(thing, _WAYS_PICKED_FROM)]
            yield from random.sample(ways, min(len(ways), _WAYS_TRIED))


class SecretDecider(LeakDecider):
    proved_how = "no step shows anything that depends on it"

    def __init__(self, context: Context, check: ir.Check) -> None:
        super().__init__(context, check)
        secrets = [each for each in self.checker.game.secrets if each.name == check.subject]
        self._monitors = [
            SecretMonitor(context.observer, context.reruns, context.rules, each) for each in secrets
        ]
        self._hazards: dict[bool, list[tuple[SecretMonitor, Obligation]]] = {}
        self._graph = StateGraph(self.checker.engine)
        self._is_walk_whole = True
        self._runs = self._walked = 0

    def read_witnesses(self) -> None:
        for play in self.checker.saved_plays:
            self._report(play, None, "simulation")

    def attempt(self, effort: int | None, excuses: Sequence[ir.Function]) -> bool:
        context = self.context
        if (excusing := bool(excuses)) not in self._hazards:
            self._hazards[excusing] = [
                (monitor, each)
                for monitor in self._monitors
                for each in context.secret_proof(monitor.seat).obligations(monitor.secret, excuses)
                if not is_impossible(context.secret_prover.symbolic, each.bad, each.premises)
            ]
        hazards = [each for _, each in self._hazards[excusing]]
        self.bias.steps |= {(t.phase, t.action) for each in hazards if (t := each.transition)}
        if not hazards or effort is None:
            return not hazards
        if failure := context.secret_prover.prove(Goal(hazards), effort):
            self.status.obstacle = obstacle(context.secret_prover.symbolic.cells, failure)
        return failure is None

    def _suspects(self, step: Step) -> list[SecretMonitor]:
        """The monitors that a proof has not already answered for at this step."""
        if (hazards := self._hazards.get(False)) is None:
            return self._monitors
        taken = step.before[ir.PHASE_CELL], step.move.action if step.move else None
        steps = ((m, o.transition) for m, o in hazards if o.transition)
        return [*dict.fromkeys(m for m, each in steps if (each.phase, each.action) == taken)]

    def _breaches(self, steps: list[Step], random: Random | None = None) -> Iterator[Finding]:
        """Those of the last step. With `random`, only a few changes are tried."""
        step, last_run = steps[-1], self._runs + _MOST_RUNS_A_STEP
        monitors = [each for each in self._suspects(step) if each.applies_to(step)]
        if not monitors:
            return
        first = self.context.reruns.record(step)
        for monitor in random.sample(monitors, min(len(monitors), 2)) if random else monitors:
            kinds = monitor.changes.of(first)
            changes = _some(kinds, random) if random else chain.from_iterable(chain(*kinds))
            most = _RUNS_TRIED if random else None
            runs = (islice(monitor.told_by(first, change), most) for change in changes)
            for told in chain.from_iterable(runs):
                self._runs += 1
                if told:
                    yield Finding(tuple(steps), told, (), monitor.seat)
                    break
                if not self.checker.has_time or self._runs > last_run:
                    return

    def _first(
        self, play: Iterable[Step], random: Random | None, wanted: Callable[[Finding], bool]
    ) -> Finding | None:
        steps = []
        for step in play:
            steps.append(step)
            self._runs += 1
            if not self.checker.has_time:
                break
            if finding := next(filter(wanted, self._breaches(steps, random)), None):
                return finding
        return None

    def _report(self, play: Iterable[Step], random: Random | None, method: Method) -> None:
        checker = self.checker
        if not (finding := self._first(play, random, checker.is_new)):
            return
        engine, is_alike = self.context.observer.engine, checker.alike(finding)
        finding = shrunk(engine, finding, lambda steps: self._first(steps, Random(0), is_alike))
        again = tuple(islice(follow(checker.engine, script_of(finding.steps)), len(finding.steps)))
        if again[-1].after == finding.steps[-1].after and not any(each.fault for each in again):
            checker.found(finding._replace(steps=again), method)

    def simulate(self, work: int) -> None:
        last = self._runs + work
        for length in self.lengths():
            player, self._runs = self.guided_player(), self._runs + 1
            play = takewhile(lambda _: self._runs < last, player.play(length))
            self._report(play, player.random, "simulation")
            if self._runs >= last:
                break
        self.checker.tried(self.checks, "plays", counted(self.plays, "play"))

    def walk(self, most_work: int) -> None:
        checker, graph = self.checker, self._graph
        for source, step in graph.grow() if self._walked < most_work else ():
            before = self._runs
            for finding in filter(checker.is_new, self._breaches([step])):
                checker.found(finding._replace(steps=(*graph.play_to(source), step)), "exhaustive")
            self._walked += 1 + self._runs - before
            # A step that was cut short was not tried with every change.
            self._is_walk_whole &= checker.has_time and self._runs - before <= _MOST_RUNS_A_STEP
            if self._walked >= most_work or not self.is_undecided:
                break
        checker.walked(self.unsettled, graph, is_whole=self._is_walk_whole)

    def unroll(self) -> None:
        targets = [each for hazards in self._hazards.values() for _, each in hazards]
        for play in self.plays_to(self.context.secret_prover.symbolic, targets):
            self._report(play, None, "z3")


class Secret(LeakKind):
    decider = SecretDecider

    def premises(self, game: ir.Game, check: ir.Check) -> list[ir.Function]:
        conditions = [each.condition for each in game.secrets if each.name == check.subject]
        return [*filter(None, conditions)] if all(conditions) else []


KIND = Secret()
