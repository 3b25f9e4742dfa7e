"""Choosing how to solve a game, and giving up early on one that cannot be solved."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import numpy as np

from engines.agents.base import Agent
from engines.chance import Undecided, undecided
from engines.play import loop
from engines.reference import Reference
from engines.steps import Breach, State
from properties.exploration import MAX_STATES, MAX_STATES_UNCOMPILED
from properties.graphs.sizes import bits_in
from properties.graphs.states import StateGraph
from properties.graphs.walkers.pruning import Pruning
from properties.solving import advice
from properties.solving.arenas import Bounds
from properties.solving.backward_induction import layers
from properties.solving.openness import is_open_so_far, is_plainly_open
from properties.solving.probes import Probe, TooManyOutcomes, probes, shows_a_secret
from properties.solving.profiles import Profile, Progress, open_profile, secret_profile
from properties.solving.reduction import beginning_at, sliced, without_questions
from properties.solving.results import Limit, Objective, Solution, Unsolvable
from properties.solving.stakes import Stakes
from properties.solving.trees import tree_size
from properties.solving.walks import Walked, best_seats
from rulespec import ir

# What each state that is allowed adds to the other limits. A label is read by the reference engine.
_STEPS_FOR_A_STATE, _BYTES_FOR_A_STATE, _HISTORIES_FOR_A_STATE = 6, 120, 0.5
_LABELS_FOR_A_STATE, _TRACES_FOR_A_STATE = 0.1, 0.01
_LEAST_BYTES, _LEAST_LABELS = 2**27, 10_000
# Up to this share of the states that are allowed, every move is followed, for the sake of advice.
_SMALL = 0.005
# A game looks large if its plays and its states each take more bits than this to tell apart.
_LARGE_BITS = 40
# A guess from a few plays is right on average, so it is rarely too high by these factors.
_STEP_MARGIN, _TREE_MARGIN = 10, 1000
# A secret is sought whenever the walk has grown so many times.
_FIRST_LOOK, _GROWTH = 500, 8
# As shares of the spread of results, the largest error with ends that are unknown, and with none.
_WITH_UNKNOWN, _ROUGHEST = 1e-4, 1e-2


class Solver:
    """Each of the `agents` is `best` or `random`, with a strategy or none. May raise `Unsolvable`.

    A `start` counts as known to all, though not the outcomes of a position's own chance. In a large
    game, a `best` seat that can win outright is taken to do so, unless it is `unhurried`.
    """

    def __init__(
        self,
        game: ir.Game,
        agents: Sequence[Agent],
        objective: Objective,
        start: loop.Start = None,
        *,
        unhurried: Collection[int] = (),
        max_states: int | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.game, self._agents, self._objective = game, agents, objective
        self.seats, self._progress = best_seats(agents), progress
        self._hurried = tuple(n for n in self.seats if objective == "win" and n not in unhurried)
        self._max_states, self._states = max_states, 0
        self._plain, self._root = _rooted(game, [each.strategy for each in agents], start)
        self._sliced, self.dead_cells = sliced(self._plain)
        self._engine = Reference(self._sliced, audit=False)
        names = [None, *(each.name for each in self._plain.strategies)]
        self._strategies = tuple(names.index(each.strategy) - 1 for each in agents)

    @cached_property
    def is_plainly_open(self) -> bool:
        return is_plainly_open(self._sliced, self.seats)

    @property
    def may_give_secrets_away(self) -> bool:
        """By taking its start as known to all."""
        if self._root is None:
            return False
        whole = sliced(without_questions(self.game, [each.strategy for each in self._agents]))[0]
        return not (self.is_plainly_open and is_plainly_open(whole, self.seats))

    @cached_property
    def profile(self) -> Profile:
        try:
            try:
                return self._accepted(self._find_profile())
            except MemoryError:
                raise self._too_large("memory", self._states) from None
        except Unsolvable as refusal:
            refusal.game, refusal.states = self.game, self._states
            raise

    def solution(self) -> Solution:
        profile = self.profile
        walked, stakes, seats = profile.walked, profile.walked.stakes, range(self.game.players)
        ends = [
            self._derived(seat, Bounds(*np.array([[profile.low], [profile.high]])))
            for seat in seats
        ]
        low, high = np.array([[e.low[0], e.high[0]] for e in ends]).T
        self._require_narrow(profile, float((high - low).max()))
        choices, situations = advice.first_choices(
            self.game, profile, self.seats, lambda seat: self._derived(seat, profile.bounds)
        )
        is_answer = 0 < len(self.seats) < len(seats) and len(stakes.teams(walked.pickers)) < 2
        return Solution(
            game=self.game,
            objective=self._objective,
            agents=tuple(map(str, self._agents)),
            value=tuple((stakes.sign * (low + high) / 2 + 0.0).tolist()),
            # Half the width, and as much again as the arithmetic here can add to it.
            error=float(
                np.max((high - low) / 2 + (high > low) * 4 * np.spacing(abs(high) + abs(low) + 1))
            ),
            method="best_response" if is_answer else profile.method,
            states=len(walked.graph.states),
            has_secrets=bool(profile.tree),
            first_choices=choices,
            situations=situations,
            never_made=advice.never_made(self.game, profile, self.seats),
            endless=None if profile.order else tuple((stakes.sign * stakes.endless + 0.0).tolist()),
            breakdown=_breakdown(walked.graph),
        )

    def _derived(self, seat: int, leaders: Bounds) -> Bounds:
        """A seat's bounds follow from the leader's, unless it is neither a partner nor a rival."""
        profile, stakes = self.profile, self.profile.walked.stakes
        if len(stakes.teams(pair := [profile.leader, seat])) == 1:
            return leaders
        if (total := stakes.total(pair, loops=not profile.order)) is None:
            return profile.bounds_for(seat)
        return Bounds(total - leaders.high, total - leaders.low)

    def _too_large(self, limit: Limit, many: float) -> Unsolvable:
        return Unsolvable(self.game, "too_large", limit=limit, many=int(many))

    @property
    def _allowed(self) -> int:
        return self._max_states or MAX_STATES

    def _find_profile(self) -> Profile:
        engine, (first, *_) = self._engine, self._probes
        is_secret = not self.is_plainly_open and shows_a_secret(
            engine, first.steps, self.seats, self.dead_cells
        )
        if not is_secret and (graph := self._open_graph(engine)):
            return open_profile(self._walked(graph, traces=False))
        most = self._allowed * _HISTORIES_FOR_A_STATE
        if self._histories > most * _TREE_MARGIN:
            raise self._too_large("histories", most)
        engine = Reference(self._plain, audit=False)
        graph = self._graph(engine, Pruning([], self._strategies), traces=True)
        for _ in self._legs(graph):
            if graph.steps_taken > most:
                raise self._too_large("histories", most)
        walked = self._walked(graph, traces=True)
        if not (order := layers(walked.arena)):
            raise Unsolvable(self.game, "loops_with_secrets")
        if tree_size(walked.arena, order) > most:
            raise self._too_large("histories", most)
        return secret_profile(walked, self._progress)

    def _open_graph(self, engine: Reference, winning: tuple[int, ...] = ()) -> StateGraph | None:
        """None if a secret matters."""
        graph = self._graph(engine, Pruning(self.dead_cells, self._strategies, winning))
        may_hurry, look_at = winning != self._hurried, _FIRST_LOOK
        for _ in self._legs(graph):
            if not self.is_plainly_open and graph.expanded and graph.steps_taken > look_at:
                if not self._is_open(graph):
                    return None
                look_at = graph.steps_taken * _GROWTH
            if may_hurry and not graph.is_complete and self._states > self._allowed * _SMALL:
                return self._open_graph(engine, self._hurried)
        return graph if self.is_plainly_open or self._is_open(graph) else None

    def _is_open(self, graph: StateGraph) -> bool:
        self._require_few_labels(graph, _LABELS_FOR_A_STATE)
        return is_open_so_far(graph, self.seats)

    def _require_few_labels(self, graph: StateGraph, share: float) -> None:
        if graph.labels.max(initial=0) > (most := max(_LEAST_LABELS, self._allowed * share)):
            raise self._too_large("outcomes", most)

    def _graph(self, engine: Reference, pruning: Pruning, *, traces: bool = False) -> StateGraph:
        first = loop.first_step(engine, self._root, undecided)
        if first.fault:
            raise Unsolvable(self.game, "broken", breakdown=first.breaches[-1])
        return StateGraph(engine, [first], traces=traces, forgets=pruning)

    def _legs(self, graph: StateGraph) -> Iterator[None]:
        most = self._allowed
        for _ in graph.legs(most * _STEPS_FOR_A_STATE + 2, most):
            self._states = len(graph.states)
            if self._progress:
                self._progress(min(self._states, most), most)
            if graph.lacks_memory or graph.size > max(_LEAST_BYTES, most * _BYTES_FOR_A_STATE):
                raise self._too_large("memory", self._states)
            slow = max(MAX_STATES_UNCOMPILED, most * MAX_STATES_UNCOMPILED // MAX_STATES)
            if not graph.is_native and graph.steps_taken > slow * _STEPS_FOR_A_STATE + 2:
                raise self._too_large("steps", slow * _STEPS_FOR_A_STATE)
            yield
        if self._states > most:
            raise self._too_large("states", most)
        if not graph.is_complete:
            raise self._too_large("steps", most * _STEPS_FOR_A_STATE)

    def _walked(self, graph: StateGraph, *, traces: bool) -> Walked:
        self._require_few_labels(graph, _TRACES_FOR_A_STATE if traces else _LABELS_FOR_A_STATE)
        walked = Walked(graph, self._agents, self._objective, traces=traces)
        if (walked.rows < 0).all():
            breakdown = _breakdown(graph)
            raise Unsolvable(
                self.game, "broken" if breakdown else "never_ends", breakdown=breakdown
            )
        return walked

    def _accepted(self, profile: Profile) -> Profile:
        self._require_narrow(profile, profile.high - profile.low)
        return profile

    def _require_narrow(self, profile: Profile, width: float) -> None:
        graph, error = profile.walked.graph, width / 2 / profile.walked.stakes.spread
        if error > _WITH_UNKNOWN and (breakdown := _breakdown(graph)):
            raise Unsolvable(self.game, "broken", breakdown=breakdown)
        if error > _ROUGHEST:
            raise self._too_large("work", 0)

    @cached_property
    def _probes(self) -> list[Probe]:
        """It refuses as soon as they rule a solution out."""
        found: list[Probe] = []
        most = self._allowed * _STEPS_FOR_A_STATE
        try:
            for probe in probes(self._engine, self._agents, self._root, most * _STEP_MARGIN):
                found.append(probe)
                self._require_one_value(found)
        except TooManyOutcomes:
            raise self._too_large("outcomes", most) from None
        return found

    def _require_one_value(self, tried: list[Probe]) -> None:
        ends = [each.end for each in tried if each.end]
        if ends and {seat for each in tried for seat in each.pickers} == {*self.seats}:
            stakes = Stakes(self.game, self._objective, ends)
            # Two teams so far may yet turn out to be three rivals.
            if len(self.seats) == 2 or len(stakes.teams(self.seats)) > 2:
                stakes.sides(self.seats)

    @property
    def _histories(self) -> int:
        return sum(each.histories for each in self._probes) // len(self._probes)

    @property
    def looks_large(self) -> bool:
        """A guess, from how many cells vary in a few plays. May raise `Unsolvable`."""
        states = [step.after for each in self._probes for step in each.steps]
        rows = np.array(states, float)
        for phase, cells in enumerate(self.dead_cells):
            rows[np.ix_(rows[:, ir.PHASE_CELL] == phase, np.array(cells, int))] = 0
        return min(bits_in(rows), self._histories.bit_length()) > _LARGE_BITS


def _rooted(
    game: ir.Game, strategies: Sequence[str | None], start: loop.Start
) -> tuple[ir.Game, State | None]:
    plain = without_questions(game, strategies)
    if not isinstance(start, ir.Position):
        return plain, loop.state_of(start)
    try:
        step = Reference(plain, audit=False).given(start, undecided)
    except Undecided:
        return beginning_at(plain, start)
    if step.fault:
        raise Unsolvable(game, "broken", breakdown=step.breaches[-1])
    return plain, step.after


def _breakdown(graph: StateGraph) -> Breach | None:
    """The nearest fault, or else the nearest player with no move."""
    steps = (step for each in (ir.FAULTS, ir.NEVER_STUCK) for _, step in graph.breaching(each))
    return next((step.breaches[-1] for step in steps), None)
