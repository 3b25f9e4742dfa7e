"""Recognising endless play, and saying what keeps it going."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

from engines import causes, work
from engines.reference import Reference
from engines.steps import Breach, State, Step
from properties.checker import Checker
from properties.graphs.cycles import is_forced
from properties.graphs.states import StateGraph
from properties.hunts.scripts import shrunk
from properties.kernel.termination.links import condition_of
from properties.verdicts import Finding, Method
from rulespec import ir

_STATES_REMEMBERED = 20_000
_ALTERNATIVES_TRIED = 200
_STEPS_AROUND_A_LOOP = 2000
_WORK_AROUND_A_LOOP = work.SECOND // 5
_SECONDS_TO_SHORTEN = 0.7


class Loops:
    """The loops that violate one check. Once one is excused, only the unexcused are sought."""

    def __init__(self, checker: Checker, check: ir.Check) -> None:
        self.check, self._checker = check, checker
        self.status = checker.statuses[check]
        self._condition = condition_of(checker.game, check)
        self._holds = lru_cache(_STATES_REMEMBERED)(checker.engine.holds)
        self._may_hold = lru_cache(_STATES_REMEMBERED)(checker.engine.may_hold)

    @property
    def is_settled(self) -> bool:
        return self.status.is_settled

    def counts(self, state: State) -> bool:
        """Whether the check speaks of this state."""
        return not self._condition or self._may_hold(self._condition, state)

    def is_unexcused(self, state: State) -> bool:
        return self.counts(state) and not any(self._holds(e, state) for e in self.status.excuses)

    def is_sought(self, state: State) -> bool:
        return self.is_unexcused(state) if self.status.excused else self.counts(state)

    def first_in(self, states: Iterable[State]) -> tuple[int, int] | None:
        """The positions at which the first loop begins and ends."""
        latest: dict[State, int] = {}
        so_far: list[State] = []
        barrier = -1
        for end, state in enumerate(states):
            so_far.append(state)
            if (start := latest.get(state, -1)) > barrier:
                backwards = range(end, start, -1)
                barrier = next((n for n in backwards if not self.is_sought(so_far[n])), barrier)
                if barrier < start:
                    return start, end
            latest[state] = end
        return None

    def judge(self, steps: Iterable[Step]) -> Finding | None:
        read: list[Step] = []

        def states() -> Iterator[State]:
            for step in steps:
                if not step.ends_play:
                    read.append(step)
                    yield step.after

        found = self.first_in(states())
        return self.lasso(read, found[1] - found[0]) if found else None

    def lasso(self, steps: Sequence[Step], loop: int) -> Finding:
        span = (self._condition or self._checker.engine.phase(steps[-1].after)).span
        return Finding(tuple(steps), Breach(self.check, span, causes.Repeats()), loop=loop)

    def report(self, finding: Finding, method: Method, *, shrink: bool = True) -> None:
        checker, is_alike = self._checker, self._checker.alike(finding)

        def judge(steps: Iterable[Step]) -> Finding | None:
            found = self.judge(steps) if checker.has_time else None
            return found if found and is_alike(found) else None

        if shrink:
            with checker.spending(1, at_most=_SECONDS_TO_SHORTEN):
                finding = shrunk(checker.engine, finding, judge)
        cause = causes.Repeats(_needs(checker.engine, finding, self.counts))
        checker.found(finding._replace(breach=finding.breach._replace(cause=cause)), method)


def _needs(engine: Reference, lasso: Finding, counts: Callable[[State], bool]) -> tuple[bool, bool]:
    """Whether it needs the players' help, and luck. One that leads only to more loops is not."""
    cycle = lasso.steps[-lasso.loop :]
    has_choice = any(step.move and len(engine.moves(step.before)) > 1 for step in cycle)
    has_chance = any(step.outcomes and _has_chance(engine, step) for step in cycle)
    if not (has_choice or has_chance):
        return False, False
    graph, limit = StateGraph(engine, lasso.steps), work.meter.work + _WORK_AROUND_A_LOOP
    for _ in graph.legs(_STEPS_AROUND_A_LOOP):
        if work.meter.work > limit:
            break
    if is_forced(graph, counts, all, all):
        return False, False
    if has_choice != has_chance:
        return has_choice, has_chance
    if is_forced(graph, counts, any, all):
        return True, False
    return not is_forced(graph, counts, all, any), True


def _has_chance(engine: Reference, step: Step) -> bool:
    outcomes = islice(engine.outcomes(step.before, step.move), _ALTERNATIVES_TRIED)
    return any(other.after != step.after for _, other in outcomes)
