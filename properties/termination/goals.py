"""Finding states from which the goal of a `possible` is out of reach."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache, partial

from engines import causes
from engines.steps import Breach, State, Step
from properties.checker import Checker
from properties.graphs import cycles
from properties.graphs.states import StateGraph
from properties.hunts import simulation
from properties.kernel.termination import goals
from properties.verdicts import Finding
from rulespec import ir

_FIRST_STEPS = 40
_MOST_MOVES = 500


def _finding(
    claim: ir.Possibility, steps: Sequence[Step], states: int, lost_by: int | None
) -> Finding:
    cause = causes.OutOfReach(claim.bound, states, lost_by)
    return Finding(tuple(steps), Breach(ir.Check("possible", claim.name), claim.goal.span, cause))


def read_graph(checker: Checker, check: ir.Check) -> None:
    """Reports the nearest violation among the states walked so far, and the nearest unexcused."""
    graph = checker.graph
    excused = goals.excused(graph, check)
    for claim in goals.claims_of(checker.game, check):
        lost = goals.lost(graph, claim)
        broken = lost & graph.may_hold(claim.binds)
        for among in (each for each in (broken & ~excused, broken & excused) if each.any()):
            steps = graph.play_to(last := int(among.argmax()))
            number, source = len(steps) - 1, graph.arrival(last)[0]
            while source is not None and lost[source]:
                number, source = number - 1, graph.arrival(source)[0]
            # In a walk that stopped short, a state that is not lost may only be in doubt.
            is_known = source is None or graph.expanded == len(graph.states)
            is_known = is_known or bool(cycles.leading_to(graph, graph.holds(claim.goal))[source])
            states = int(cycles.following(graph, last).sum())
            checker.found(
                _finding(claim, steps, states, number if is_known else None), "exhaustive"
            )


class GoalHunt:
    """What is lost stays lost, so in each play it walks on from the last state that is in doubt."""

    def __init__(self, checker: Checker, check: ir.Check) -> None:
        self._checker, self._status = checker, checker.statuses[check]
        self._claims = goals.claims_of(checker.game, check)
        self.games = self._steps = 0

    def read_saved(self, most_steps: int) -> None:
        for play in self._checker.saved_plays:
            self._read([e.after for e in play if not e.ends_play], play.copy, most_steps)

    def simulate(self, steps: int, most_steps: int) -> None:
        """For about so many `steps` in all, and `most_steps` in one walk."""
        checker, last = self._checker, self._steps + steps
        simulators = simulation.simulators(checker, max_moves=_MOST_MOVES)
        while self._steps < last and checker.has_time and not self._status.is_settled:
            simulator, number = simulators[self.games % 2], self.games // 2
            states = simulation.states_of(simulator, number)
            self._read(states, partial(simulator.steps, number), most_steps)
            self.games, self._steps = self.games + 1, self._steps + 1 + len(states)

    def _read(self, states: list[State], play: Callable[[], list[Step]], most_steps: int) -> None:
        for claim in self._claims:
            if not self._status.is_settled:
                self._read_for(claim, states, play, most_steps)

    def _read_for(
        self,
        claim: ir.Possibility,
        states: list[State],
        play: Callable[[], list[Step]],
        most_steps: int,
    ) -> None:
        engine, doubted = self._checker.engine, list[int]()
        for number, state in reversed([*enumerate(states)]):
            if engine.holds(claim.goal, state):
                break
            is_avoided = any(engine.holds(each, state) for each in self._status.avoided)
            doubted += [number] * (not is_avoided and engine.may_hold(claim.binds, state))
        ahead = cache(lambda number: self._ahead(claim, states[number], most_steps))
        if not (doubted and ahead(doubted[0])):
            return
        lost_by = bisect_left(range(doubted[0]), True, key=lambda number: bool(ahead(number)))
        last = next(number for number in reversed(doubted) if number >= lost_by and ahead(number))
        is_known = not lost_by or ahead(lost_by - 1) == 0
        found = _finding(claim, play()[: last + 1], ahead(last) or 0, lost_by if is_known else None)
        assert found.steps[-1].after == states[last]
        self._checker.found(found, "simulation")

    def _ahead(self, claim: ir.Possibility, state: State, most_steps: int) -> int | None:
        """How many states can follow, if none meets the goal; 0 if one does; None if too many."""
        graph, steps = StateGraph(self._checker.engine, [Step("start", state, state)]), _FIRST_STEPS
        while not (is_met := graph.grown(steps).holds(claim.goal).any()) and not graph.is_complete:
            if (steps := 4 * steps) > most_steps or not self._checker.has_time:
                break
        self._steps += graph.steps_taken
        return 0 if is_met else len(graph.states) if graph.is_complete else None
