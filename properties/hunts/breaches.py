"""Reading a play, or every play, for the steps that violate a check."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from engines.steps import Step
from properties.checker import Checker
from properties.graphs.sizes import bits_in, edges_of, some_steps
from properties.hunts.scripts import Judge, shrunk
from properties.kernel.exhaustive import walk_proof
from properties.verdicts import Finding, Method
from rulespec import ir

_FIRST_WALK_STEPS, _LONG_WALK_STEPS = 3_000_000, 60_000_000
_MOST_BYTES = 2**30
# Most cells follow from others, so a game of some millions of states may seem to hold this many.
_MOST_BITS = 100


def findings(checker: Checker, steps: Iterable[Step]) -> Iterator[Finding]:
    so_far = []
    for step in steps:
        so_far.append(step)
        for breach in checker.breaches(step):
            yield Finding(tuple(so_far), breach)


def judge_like(checker: Checker, model: Finding) -> Judge:
    is_alike = checker.alike(model)
    return lambda steps: next(filter(is_alike, findings(checker, steps)), None)


def _shrink(checker: Checker, finding: Finding, method: Method) -> None:
    checker.found(shrunk(checker.engine, finding, judge_like(checker, finding)), method)


def report(
    checker: Checker,
    steps: Iterable[Step],
    method: Method,
    shrink: Callable[[Checker, Finding, Method], None] | None = _shrink,
) -> None:
    """Records each new violation in a play, and a shorter one if the check is wanted."""
    for finding in findings(checker, steps):
        if checker.is_new(finding):
            checker.found(finding, method)
            if shrink and finding.breach.check in checker.wanted:
                shrink(checker, finding, method)


def _if_promising(checker: Checker, steps: int) -> int:
    """None at all in a game that is far too large for so many."""
    samples, phases = checker.samples, range(checker.game.over + 1)
    is_hopeless = samples.is_thinned and (
        any(bits_in(samples.of(each)) > _MOST_BITS for each in phases)
        or any(edges_of(each, checker.game) > steps for each in some_steps(checker.engine, plays=1))
    )
    return 0 if is_hopeless else steps


def first_walk(checker: Checker) -> int:
    return _if_promising(checker, _FIRST_WALK_STEPS)


def long_walk(checker: Checker) -> int:
    return _if_promising(checker, _LONG_WALK_STEPS)


def walk(checker: Checker, most_steps: int) -> None:
    """Visits more of the reachable states. If that is all of them, the checks are decided."""
    graph, breaches, states, is_read = checker.graph, 0, 0, False
    for _ in graph.legs(most_steps):
        is_read = _read(checker, _breaching(checker, breaches, states))
        breaches, states = graph.breach_count, len(graph.states)
        is_idle = graph.is_native and not checker.unsettled()
        if is_idle or not (is_read and checker.has_time) or graph.size > _MOST_BYTES:
            break
    checker.reached_sites.update(graph.reached_sites)
    checks = checker.unsettled_audited + checker.unsettled_conditions
    left = [each for each in checks if not (is_read and checker.accept(walk_proof(graph, each)))]
    checker.walked(left, graph)


def _breaching(checker: Checker, breaches: int, states: int) -> Iterator[tuple[int | None, Step]]:
    """The steps beyond so many breaches and states that could change how a check stands."""
    graph = checker.graph

    def into_failures(condition: ir.Function) -> Iterator[tuple[int | None, Step]]:
        numbers = np.arange(states, len(graph.states), dtype=np.int32)
        return map(graph.arrival, numbers[~graph.holds(condition, numbers)].tolist())

    for check in checker.statuses if graph.breach_count > breaches else checker.conditions:
        status, condition = checker.statuses[check], checker.conditions.get(check)
        for each in into_failures(condition) if condition else graph.breaching(check, breaches):
            if status.violation or (status.excused and status.is_settled):
                break
            yield each


def _read(checker: Checker, steps: Iterable[tuple[int | None, Step]]) -> bool:
    """Whether there was time for all."""
    for count, (source, step) in enumerate(steps):
        if count > len(checker.statuses) and not checker.has_time:
            return False
        for breach in checker.breaches(step):
            if checker.is_new(Finding((step,), breach)):
                checker.found(Finding((*checker.graph.play_to(source), step), breach), "exhaustive")
    return True
