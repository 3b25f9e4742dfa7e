"""What a person at the table is told of the steps since they last looked."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from engines.silence import noticed
from engines.steps import Step
from reports.stories.plays import StepSummary, numbered, step_summary, summary_lines
from reports.stories.words import Words


def news_lines(words: Words, steps: Sequence[Step], start: int, seat: int | None) -> list[str]:
    """From `steps[start]` on, and numbered as `replay` numbers them."""
    past, since = (noticed(words.game, part, seat) for part in (steps[:start], steps[start:]))
    told = numbered(since, len(numbered(past)) + 1).items()
    return [
        line
        for number, each in news(words, ((n, s, step_summary(words, s, seat)) for n, s in told))
        for line in summary_lines(words, each, number, cite=False, whole=True)
    ]


def news(
    words: Words, summaries: Iterable[tuple[int, Step, StepSummary]]
) -> list[tuple[int, StepSummary]]:
    """An automatic step that shows the seat nothing is left out. A phase that repeats, such as a
    deal of one card at a time, is told as one step.
    """
    told: list[tuple[int, StepSummary]] = []
    for number, step, new in summaries:
        if step.kind != "automatic":
            told.append((number, new))
        elif told and told[-1][1].headline == new.headline and not new.narration:
            first, earlier = told.pop()
            told.append((first, replace(earlier, details=earlier.details + new.details)))
        elif new.narration or new.details:
            told.append((number, new))
    return [(number, _counted(words, each)) for number, each in told]


def _counted(words: Words, told: StepSummary) -> StepSummary:
    runs = ((line, len(list(run))) for line, run in groupby(told.details))
    details = (
        words.tr("{change} ({count} times)", change=line, count=count) if count > 1 else line
        for line, count in runs
    )
    return replace(told, details=tuple(details))
