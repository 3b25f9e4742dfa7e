"""`secret:NAME`: no step tells a player what the secret holds."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, islice, takewhile
from random import Random

from engines.causes import SecretTold
from engines.facts import Instance, Shown
from engines.steps import Breach, Step
from properties.deciders.leaks import LeakDecider, LeakKind
from properties.hunts.scripts import follow, script_of, shrunk
from properties.kernel.leaks.observations import Difference
from properties.kernel.leaks.secrets.changes import Change, Ways
from properties.kernel.leaks.secrets.disclosure import SecretMonitor, Telling
from properties.kernel.leaks.secrets.exhaustive import MOST_RUNS_A_STEP, SecretWalk
from properties.kernel.leaks.secrets.proof import secrets_of
from properties.kernel.obligations import Goal, Obligation
from properties.kernel.proofs import Proof
from properties.leaks.context import Context
from properties.leaks.differences import difference
from properties.leaks.hazards import is_impossible
from properties.leaks.tours import tour
from properties.proofs.obstacles import obstacle
from properties.verdicts import Finding, Method
from rulespec import ir
from rulespec.plurals import counted

_TOUR_MOVES = 2_000_000
_TOUR_TRIES = 3
_OTHER_STEPS_TRIED = 2
_THINGS_TRIED = 3
_WAYS_TRIED = 2
_WAYS_PICKED_FROM = 200
_RUNS_TRIED = 4
_STEPS_EXAMINED = 2


def _some(kinds: list[Ways], random: Random) -> Iterator[Change]:
    for things in kinds:
        for thing in random.sample(things, min(len(things), _THINGS_TRIED)):
            ways = [*islice(thing, _WAYS_PICKED_FROM)]
            yield from random.sample(ways, min(len(ways), _WAYS_TRIED))


class SecretDecider(LeakDecider):
    def __init__(self, context: Context, check: ir.Check) -> None:
        super().__init__(context, check)
        self._secrets = secrets_of(self.checker.game, check)
        self._hazards: dict[bool, list[tuple[ir.Secret, Obligation]]] = {}
        self._runs = self._walked = 0

    @cached_property
    def _monitors(self) -> dict[ir.Secret, SecretMonitor]:
        context = self.context
        monitor = partial(SecretMonitor, context.observer, context.reruns, context.rules)
        return {each: monitor(each) for each in self._secrets}

    def read_witnesses(self) -> None:
        for play in self.checker.saved_plays:
            self._report(play, None, "simulation")

    def examine(self, play: list[Step], first: int) -> None:
        for last in range(first, min(first + _STEPS_EXAMINED, len(play))):
            for finding in self._breaches(play[: last + 1], Random(last), each_seat=True):
                if self.checker.is_new(finding):
                    self.checker.found(finding, "simulation")
                    return

    def attempt(self, effort: int | None, *, is_partial: bool) -> Proof | None:
        context, secrets = self.context, self.context.secrets
        if is_partial not in self._hazards:
            self._hazards[is_partial] = [
                (secret, each)
                for secret in self._secrets
                for each in secrets.obligations(secret, is_partial)
                if not is_impossible(secrets.induction, each)
            ]
        hazards = [each for _, each in self._hazards[is_partial]]
        self.bias.steps |= {(t.phase, t.action) for each in hazards if (t := each.transition)}
        if hazards and effort is not None:
            if failure := context.secret_prover.prove(Goal(hazards), effort):
                self.status.obstacle = obstacle(context.secret_prover.symbolic.cells, failure)
            else:
                self.checker.certificates.keep(self.check, context.secret_prover, {})
        return secrets.proof(self.check, is_partial=is_partial)

    def _suspects(self, step: Step) -> list[SecretMonitor]:
        """The monitors that a proof has not already answered for at this step."""
        if (hazards := self._hazards.get(False)) is None:
            return [*self._monitors.values()]
        taken = step.before[ir.PHASE_CELL], step.move.action if step.move else None
        steps = ((self._monitors[s], o.transition) for s, o in hazards if o.transition)
        return [*dict.fromkeys(m for m, each in steps if (each.phase, each.action) == taken)]

    def _breaches(
        self, steps: list[Step], random: Random | None = None, *, each_seat: bool = False
    ) -> Iterator[Finding]:
        """Those of the last step. With `random`, only a few changes and seats are tried."""
        step, last_run = steps[-1], self._runs + MOST_RUNS_A_STEP
        monitors = [each for each in self._suspects(step) if each.applies_to(step)]
        if not monitors:
            return
        first = self.context.reruns.record(step)
        if random and not each_seat:
            monitors = random.sample(monitors, min(len(monitors), 2))
        for monitor in monitors:
            kinds = monitor.changes.of(first)
            changes = _some(kinds, random) if random else chain.from_iterable(chain(*kinds))
            most = _RUNS_TRIED if random else None
            runs = (islice(monitor.told_by(first, change), most) for change in changes)
            for told in chain.from_iterable(runs):
                self._runs += 1
                if told:
                    yield self._finding(steps, monitor.secret, told)
                    break
                if not self.checker.has_time or self._runs > last_run:
                    return

    def _finding(self, steps: Sequence[Step], secret: ir.Secret, told: Telling) -> Finding:
        seat, observer = secret.watcher, self.context.observer
        channel, span = told if isinstance(told, Difference) else difference(observer, *told, seat)
        watcher = Shown.one(observer.game.seats, seat)
        cause = SecretTold(watcher, Instance.of(secret.storage, secret.at), channel)
        return Finding(tuple(steps), Breach(self.check, span, cause), (), seat)

    def _first(
        self,
        play: Iterable[Step],
        random: Random | None,
        wanted: Callable[[Finding], bool],
        is_tried: Callable[[Step], bool] = lambda _: True,
    ) -> Finding | None:
        steps = []
        for step in play:
            steps.append(step)
            self._runs += 1
            if not self.checker.has_time:
                break
            breaches = self._breaches(steps, random) if is_tried(step) else ()
            if finding := next(filter(wanted, breaches), None):
                return finding
        return None

    def _report(self, play: Iterable[Step], random: Random | None, method: Method) -> None:
        if finding := self._first(play, random, self.checker.is_new):
            self._shorten(finding, method)

    def _shorten(self, finding: Finding, method: Method) -> None:
        checker, engine = self.checker, self.context.observer.engine
        is_alike, telling = checker.alike(finding), frozenset(finding.steps[-1].visits)
        tries: Counter[frozenset[int]] = Counter()

        def is_tried(step: Step) -> bool:
            """A step that takes other branches is not tried for long."""
            tries[branches := frozenset(step.visits)] += 1
            return branches == telling or tries[branches] <= _OTHER_STEPS_TRIED

        judge = partial(self._first, random=Random(0), wanted=is_alike, is_tried=is_tried)
        finding = shrunk(engine, finding, judge)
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
        self.checker.tried(self.checks, "plays", counted(self.plays, "play"), games=self.plays)

    def tour(self) -> None:
        random = Random(self.checker.seed)
        for play in tour(self.checker, self.bias.steps, _TOUR_MOVES):
            tries = chain.from_iterable(self._breaches(play, random) for _ in range(_TOUR_TRIES))
            if finding := next(filter(self.checker.is_new, tries), None):
                self._shorten(finding, "simulation")
            if not self.is_undecided:
                return

    @cached_property
    def _walk(self) -> SecretWalk:
        return SecretWalk(self.checker.engine, self.check)

    def walk(self, most_work: int) -> None:
        checker, graph = self.checker, self._walk.graph
        for disclosure in self._walk.runs if self._walked < most_work else ():
            if disclosure:
                source, step, secret, told = disclosure
                if checker.is_new(finding := self._finding([step], secret, told)):
                    play = (*graph.play_to(source), step)
                    checker.found(finding._replace(steps=play), "exhaustive")
            self._walked += 1
            if self._walked >= most_work or not self.is_undecided:
                break
        if not (self.status.violation or checker.accept(self._walk.proof())) and graph.expanded:
            text = f"a walk through the nearest {graph.expanded:,} states"
            checker.tried(self.checks, "walk", text)

    def unroll(self) -> None:
        targets = [each for hazards in self._hazards.values() for _, each in hazards]
        for play in self.plays_to(self.context.secrets.induction.symbolic, targets):
            self._report(play, None, "z3")


class Secret(LeakKind):
    decider = SecretDecider

    def premises(self, game: ir.Game, check: ir.Check) -> list[ir.Function]:
        conditions = [each.condition for each in secrets_of(game, check)]
        return [*filter(None, conditions)] if all(conditions) else []


KIND = Secret()
