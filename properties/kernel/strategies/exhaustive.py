"""Judging each walked state where a claim binds, the nearest to a start first."""

from collections.abc import Iterator

from engines import work
from engines.steps import Breach, State, Step
from properties.graphs.states import StateGraph
from properties.graphs.walk import Walk
from properties.kernel.exhaustive import are_excused
from properties.kernel.proofs import Proof
from properties.kernel.strategies.monitor import ClaimMonitor
from rulespec import ir


class ClaimWalk:
    """`starts` are the graph's states that meet `from`. Its `walk` has a step for each breach."""

    def __init__(self, graph: StateGraph, strategy: ir.Strategy) -> None:
        self._graph, self._monitor = graph, ClaimMonitor(graph.engine, strategy)
        self._has_every_state = graph.is_complete and graph.is_from_start
        self.starts: list[int] = graph.may_hold(self._monitor.claim.start).nonzero()[0].tolist()
        self.walk: Walk[int, Breach | None] = Walk(self.starts, self._successors)
        self._broken: list[State] = []

    def _successors(self, number: int) -> Iterator[tuple[Breach | None, int | None]]:
        work.meter.work += work.STEP
        if breach := self._monitor.breach(state := self._graph.states[number]):
            self._broken.append(state)
            yield breach, None
            return
        for edge in self._graph.edges_from(number):
            is_new = edge.target is not None and edge.target not in self.walk.numbers
            yield None, edge.target if is_new and self._monitor.allows(state, edge.move) else None

    def play_to(self, node: int) -> list[Step]:
        path = self.walk.path_to(node)
        opening = self._graph.play_to(path[0][0] if path else self.walk.nodes[node])
        return [*opening, *self._graph.steps(path)]

    def proof(self) -> Proof | None:
        engine, check = self._graph.engine, self._monitor.check
        is_whole = self._has_every_state and self.walk.is_complete
        if not (is_whole and are_excused(engine, check, self._broken)):
            return None
        detail = f"in all {len(self._graph.states):,} reachable states"
        return Proof(engine.game, check, "exhaustive", detail, is_partial=bool(self._broken))
