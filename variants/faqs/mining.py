"""Mining a game for what its players will ask."""

from collections.abc import Callable

from engines.reference.peeks import TracedCells
from engines.steps import State
from rulespec import ir
from variants.faqs.citations import Citations
from variants.faqs.entries import Entry, Frequency, consequence
from variants.faqs.frequencies import Survey
from variants.faqs.results import acts
from variants.faqs.topics import Topic


class Miner:
    def __init__(self, survey: Survey) -> None:
        self.survey, self.game = survey, survey.game
        self.citations = Citations(survey.game)

    def frequency(self, topic: Topic) -> Frequency:
        return self.survey.often(topic)

    def worded(self, is_wanted: Callable[[Topic], bool]) -> list[Entry]:
        """The edges, and the branches to which the spec gives a `situation`. Edges come first."""
        kept: list[Topic] = []
        for topic in self.survey.topics:
            is_answered = topic.kind == "edge" and bool(topic.notes.answer)
            if topic.is_worded and (self.survey.hits(topic) or is_answered):
                edges = (each for each in kept if each.kind == "edge" and topic.kind != "edge")
                if not any(self.survey.coincide(topic, edge, 0) for edge in edges):
                    kept.append(topic)
        return [self._entry(topic) for topic in kept if is_wanted(topic)]

    def _entry(self, topic: Topic) -> Entry:
        (steps, aftermath), frequency = self.survey.example(topic), self.frequency(topic)
        engine, last = self.survey.engine, steps[-1] if steps else None
        visited = [n for n in (last.visits if last else ()) if n in topic.sites]
        site = next(iter(visited or sorted(topic.sites)), None)
        block = () if site is None else self.citations.blocks.get(site, ())
        return Entry(
            "edge" if topic.kind == "edge" else "mined",
            topic,
            self.game,
            self.citations.basis(topic.span, topic.notes, site),
            frequency,
            frequency.share * (consequence(engine, last) if last else 1),
            steps,
            aftermath,
            says=self.citations.says(topic.sites),
            cells=self._cells_read(topic, last.after) if last else frozenset(),
            acts=acts(self.game, block) if topic.kind == "site" else (),
        )

    def _cells_read(self, topic: Topic, state: State) -> frozenset[int]:
        cells = TracedCells(state)
        if topic.kind == "edge" and topic.condition:
            return frozenset(cells.read if self.survey.engine.holds(topic.condition, cells) else ())
        return frozenset()


def site_of(action: ir.Action) -> int | None:
    return next((each.site for each in action.procedure.body if isinstance(each, ir.Visit)), None)
