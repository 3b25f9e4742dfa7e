"""Reading a play for the breaches that the reference engine marks on its steps."""

from collections.abc import Callable, Iterable, Iterator

from engines.steps import Step
from properties.hunts.scripts import Judge, shrunk
from properties.inquiry import Inquiry
from properties.verdicts import Finding, Method


def findings(steps: Iterable[Step]) -> Iterator[Finding]:
    so_far = []
    for step in steps:
        so_far.append(step)
        for breach in step.breaches:
            yield Finding(tuple(so_far), breach)


def judge_like(inquiry: Inquiry, model: Finding) -> Judge:
    """Finds a violation of the same check, which is excused only if `model` is."""
    check, is_excused = model.breach.check, bool(inquiry.excuse(model))

    def judge(steps: Iterable[Step]) -> Finding | None:
        alike = (each for each in findings(steps) if each.breach.check == check)
        return next((each for each in alike if bool(inquiry.excuse(each)) == is_excused), None)

    return judge


def _shrink(inquiry: Inquiry, finding: Finding, method: Method) -> None:
    inquiry.found(shrunk(inquiry.engine, finding, judge_like(inquiry, finding)), method)


def report(
    inquiry: Inquiry,
    steps: Iterable[Step],
    method: Method,
    shrink: Callable[[Inquiry, Finding, Method], None] | None = _shrink,
) -> None:
    """Records each new violation in a play, and a shorter one if the check is wanted."""
    for finding in findings(steps):
        if inquiry.is_news(finding):
            inquiry.found(finding, method)
            if shrink and finding.breach.check in inquiry.wanted:
                shrink(inquiry, finding, method)
