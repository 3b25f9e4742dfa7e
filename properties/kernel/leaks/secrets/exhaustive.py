"""Deciding a secret exactly, by making every change to every step."""

from collections.abc import Iterator
from itertools import chain

from engines.reference import Reference
from engines.reference.altered import Altered
from engines.steps import State, Step
from properties.graphs.states import StateGraph
from properties.kernel.exhaustive import are_excused
from properties.kernel.leaks.observations import Observer, unchecked
from properties.kernel.leaks.secrets.disclosure import SecretMonitor, Telling
from properties.kernel.leaks.secrets.flows import FlowRules
from properties.kernel.leaks.secrets.proof import secrets_of
from properties.kernel.proofs import Proof
from rulespec import ir

# A shuffle whose odds have changed can fall in too many ways to try.
MOST_RUNS_A_STEP = 20_000

# The state that a step leaves, the step, and how it tells a secret.
Disclosure = tuple[int | None, Step, ir.Secret, Telling]


class SecretWalk:
    """`runs` has an item for each run of a step, so that it can be paused. Most are None."""

    def __init__(self, engine: Reference, check: ir.Check) -> None:
        game, self._check = engine.game, check
        observer, self._reruns, rules = Observer(unchecked(game)), Altered(game), FlowRules(game)
        self._monitors = [
            SecretMonitor(observer, self._reruns, rules, each) for each in secrets_of(game, check)
        ]
        self.graph, self.runs = StateGraph(engine), self._runs()
        self._telling: set[State] = set()
        self._is_whole = False

    def _runs(self) -> Iterator[Disclosure | None]:
        is_whole = True
        for source, step in self.graph.grow():
            yield None
            monitors = [each for each in self._monitors if each.applies_to(step)]
            for monitor in monitors:
                first = self._reruns.record(step)
                changes = chain.from_iterable(chain(*monitor.changes.of(first)))
                runs = chain.from_iterable(monitor.told_by(first, each) for each in changes)
                for number, telling in enumerate(runs):
                    if telling:
                        self._telling.add(step.before)
                    yield telling and (source, step, monitor.secret, telling)
                    if telling or number == MOST_RUNS_A_STEP:
                        is_whole &= bool(telling)
                        break
        self._is_whole = is_whole

    def proof(self) -> Proof | None:
        graph, check = self.graph, self._check
        if not (self._is_whole and graph.is_complete and self._monitors):
            return None
        if not are_excused(graph.engine, check, self._telling):
            return None
        detail, is_partial = f"in all {len(graph.states):,} reachable states", bool(self._telling)
        return Proof(graph.engine.game, check, "exhaustive", detail, is_partial=is_partial)
