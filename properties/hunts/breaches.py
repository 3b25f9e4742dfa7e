"""Reading a play, or every play, for the steps that violate a check."""

from collections.abc import Callable, Iterable, Iterator

from engines.steps import Step
from properties.checker import Checker
from properties.hunts.scripts import Judge, shrunk
from properties.kernel.exhaustive import walk_proof
from properties.verdicts import Finding, Method

FIRST_WALK_STEPS, LONG_WALK_STEPS = 30_000, 1_500_000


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


def walk(checker: Checker, most_steps: int) -> None:
    """Visits more of the reachable states. If that is all of them, the checks are decided."""
    graph = checker.graph
    for source, step in graph.grow(most_steps):
        checker.reached_sites.update(step.visits)
        for breach in checker.breaches(step):
            if checker.is_new(Finding((step,), breach)):
                checker.found(Finding((*graph.play_to(source), step), breach), "exhaustive")
        if not checker.has_time:
            break
    checks = checker.unsettled_audited + checker.unsettled_conditions
    left = [check for check in checks if not checker.accept(walk_proof(graph, check))]
    checker.walked(left, graph, is_whole=False)
