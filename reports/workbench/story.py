"""The story so far, as one seat or an all-seeing reader knows it."""

from collections.abc import Sequence

from engines.silence import is_silent
from engines.steps import Step
from reports.output.documents import Json
from reports.stories.breaches import account
from reports.stories.plays import StepSummary, step_summary
from reports.stories.words import Words, place_in_spec
from reports.terminal.updates import news
from reports.workbench.luck import fixable


class Story:
    """Steps go by the numbers that the seat would give them, so no number counts an unseen move."""

    def __init__(self, words: Words, seat: int | None) -> None:
        self._words, self._seat = words, seat
        # By a step's identity, which lasts since the step is kept here too.
        self._silences: dict[int, tuple[Step, bool]] = {}
        self._summaries: dict[int, tuple[Step, StepSummary]] = {}

    def places(self, steps: Sequence[Step]) -> list[int]:
        """Where the steps are that have a number, which begins at 1."""
        game = self._words.game
        for step in steps if game.has_unseen_actions else ():
            if id(step) not in self._silences:
                self._silences[id(step)] = step, is_silent(game, step, self._seat)
        silent = {key for key, (_, is_so) in self._silences.items() if is_so}
        return [
            n for n, step in enumerate(steps) if step.kind != "start" and id(step) not in silent
        ]

    def summary(self, step: Step) -> StepSummary:
        if id(step) not in self._summaries:
            self._summaries[id(step)] = step, step_summary(self._words, step, self._seat)
        return self._summaries[id(step)][1]

    def entries(self, steps: Sequence[Step], last: int) -> Json:
        """Of so many steps at the end. An entry tells of those from its `number` to `until`."""
        known = [steps[each] for each in self.places(steps)]
        recent = [*enumerate(known, 1)][-last:]
        told = news(self._words, ((n, step, self.summary(step)) for n, step in recent))
        ends = [*(number - 1 for number, _ in told[1:]), len(known)]
        entries = [
            self._entry(number, each, known[number - 1 : until])
            for (number, each), until in zip(told, ends, strict=False)
        ]
        return {"entries": entries, "is_cut": len(known) > last}

    def _entry(self, number: int, told: StepSummary, steps: Sequence[Step]) -> Json:
        words = self._words
        breaches = (each for step in steps for each in step.breaches if self._seat is None)
        return {
            "number": number,
            "until": number + len(steps) - 1,
            "seat": steps[0].actor,
            "headline": told.headline,
            "narration": told.narration,
            "details": told.details,
            "has_luck": any(fixable(words.game, each, self._seat) for each in steps),
            "breaches": [
                f"{n.check}: {words.sentence(account(words, n.cause))} [{place_in_spec(n.span)}]"
                for n in breaches
            ],
        }
