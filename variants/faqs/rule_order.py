"""Two rules that sometimes both act in one step, so that players ask which comes first."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from engines.steps import Step
from rulespec import ir
from rulespec.ir.analysis import may_leave
from variants.faqs.citations import Citations
from variants.faqs.entries import Entry, Frequency, consequence
from variants.faqs.frequencies import Survey
from variants.faqs.topics import Topic

# Two rules that the same moves nearly always bring together are one procedure.
_MOST_OFTEN_TOGETHER = 0.8


class _Rules:
    def __init__(self, game: ir.Game, citations: Citations) -> None:
        shown = [
            number
            for number in citations.blocks
            if (site := game.sites[number]).kind == "rule"
            and game.labels.get(("rule", site.name)) != ("",)
        ]
        self._citations = citations
        self._says = {number: citations.says([number]) for number in shown}

    def acting(self, step: Step) -> list[int]:
        """In order. A rule with narration may run and do nothing, so it must be heard to act."""
        heard = {each.span for each in step.narration}
        run = (number for number in dict.fromkeys(step.visits) if number in self._says)
        return [n for n in run if self._says[n] & heard or not (self._says[n] or heard)]

    def could_swap(self, first: int, second: int) -> bool:
        """Not if one is part of the other, or the second is the one that closes the step."""
        is_part = first in self._citations.inside(second) or second in self._citations.inside(first)
        return not (is_part or may_leave(self._citations.blocks[second]))


def coincidences(survey: Survey, citations: Citations) -> Iterator[Entry]:
    """Only pairs that kept one order in every game that was read."""
    game, rules = survey.game, _Rules(survey.game, citations)
    acted: Counter[tuple[object, int]] = Counter()
    causes: dict[tuple[int, int], set[object]] = {}
    together: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for number, play in enumerate(survey.sample):
        for index, step in enumerate(play):
            acting = rules.acting(step)
            cause = step.before[ir.PHASE_CELL], step.move and step.move.action
            acted.update((cause, rule) for rule in acting)
            for pair in combinations(acting, 2):
                together.setdefault(pair, []).append((index, number))
                causes.setdefault(pair, set()).add(cause)
    for (first, second), met in together.items():
        times = (sum(acted[c, rule] for c in causes[first, second]) for rule in (first, second))
        is_seldom = len(met) <= _MOST_OFTEN_TOGETHER * min(times)
        if is_seldom and (second, first) not in together and rules.could_swap(first, second):
            index, number = min(met)
            steps, site = survey.play(number)[: index + 1], game.sites[first]
            frequency = Frequency(len({n for _, n in met}), len(survey.sample), game.players)
            yield Entry(
                "mined",
                Topic("together", site.name, site.span, numbers=(first, second)),
                game,
                citations.basis(site.span, site.notes, first),
                frequency,
                frequency.share * consequence(survey.engine, steps[-1]),
                steps,
                says=citations.says([first, second]),
            )
