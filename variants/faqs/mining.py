"""Mining a game for what its players will ask."""

from collections import Counter
from collections.abc import Callable, Collection

from engines.places import places
from engines.reference.peeks import TracedCells
from engines.steps import State
from properties.refusals import Barred, barred_moves, first_barred
from rulespec import ir
from variants.faqs.citations import Citations
from variants.faqs.entries import Entry, Frequency, Shortage, consequence
from variants.faqs.frequencies import Survey
from variants.faqs.rule_order import coincidences
from variants.faqs.topics import Key, Topic
from variants.grouping import grouped

# What happens in more games than this is no surprise, unless the spec itself singles it out.
_RARE = {"site": 0.3, "forced": 0.6, "refusal": 0.6}
# Beyond these, more of one kind would pad the FAQ.
_MOST_OF_A_KIND = {"site": 4, "forced": 1, "refusal": 4, "together": 1, "runs_out": 4, "fills": 2}
# A game with less to ask about than this is asked about its everyday refusals too.
_FEWEST = 5
_PRECEDENCE = {"refusal": 1, "site": 2}


class Miner:
    def __init__(self, survey: Survey) -> None:
        self.survey, self.game = survey, survey.game
        self.citations = Citations(survey.game)
        sites = (each for each in survey.topics if each.kind == "site")
        actions = (each for each in sites if self.game.sites[min(each.sites)].kind == "action")
        self._actions = grouped(actions, lambda each: each.name)

    def frequency(self, topic: Topic) -> Frequency:
        return self.survey.frequency(self.survey.hits(topic))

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

    def unworded(self, answered: Collection[Key], asked: int) -> list[Entry]:
        """All else that is worth a question, and is not among or beside the `asked` so far."""
        covered = [
            each
            for each in self.survey.topics
            if each.key in answered or (each.is_worded and self.survey.hits(each))
        ]
        notable = [each for each in self.survey.topics if self._is_notable(each, _RARE)]
        if len(notable) + asked < _FEWEST:
            lax = _RARE | {"refusal": 1}
            notable = [each for each in self.survey.topics if self._is_notable(each, lax)]
        candidates = list(map(self._entry, notable))
        candidates += coincidences(self.survey, self.citations)
        # A refusal yields to its cause, and a plain branch, which is the vaguest, to everything.
        candidates.sort(key=lambda each: (_PRECEDENCE.get(_topic(each).kind, 0), -each.weight))
        kept: dict[tuple[str, object], Entry] = {}
        taken, kinds = list(covered), Counter[str]()
        for entry in candidates:
            topic = _topic(entry)
            owner = entry.basis.owner.name if entry.basis.owner else topic.name
            key = (topic.kind, topic.numbers if topic.kind in ("tie", "together") else owner)
            if key in kept or kinds[topic.kind] == _MOST_OF_A_KIND.get(topic.kind):
                continue
            if topic.kind != "together":
                if any(self._repeats(topic, other) for other in taken):
                    continue
                taken.append(topic)
            kept[key] = entry
            kinds[topic.kind] += 1
        return list(kept.values())

    def _repeats(self, topic: Topic, other: Topic) -> bool:
        if topic is other or (topic.text and topic.text == other.text):
            return True
        if "tie" in (topic.kind, other.kind) and not other.is_worded and topic.kind != "site":
            return False
        if topic.kind in ("runs_out", "fills") and other.is_worded:
            is_counted = topic.name in self.citations.zones_counted(other)
            if is_counted and self.survey.implies(other, topic):
                return True
        # A refusal adds nothing to the situation that causes it.
        return self.survey.coincide(topic, other, 1, mutual=topic.kind != "refusal")

    def _is_notable(self, topic: Topic, rare: dict[str, float]) -> bool:
        if topic.is_worded or not 0 < self.frequency(topic).share <= rare.get(topic.kind, 1):
            return False
        if topic.kind == "refusal":
            # A refusal may be rare merely because its action is, and yet be met at every use.
            uses = max(map(self.survey.hits, self._actions.get(topic.name, ())), default=0)
            is_seldom = self.survey.hits(topic) <= rare["refusal"] * uses
            return bool(topic.text) and (is_seldom or rare["refusal"] == 1)
        if topic.kind == "forced":
            return self.game.labels.get(("phase", topic.name)) != ("",)
        if topic.kind != "site":
            return True
        site = self.game.sites[min(topic.sites)]
        owner = self.citations.owner(site)
        if not owner or self.game.labels.get((owner.kind, owner.name)) == ("",):
            return False
        # An author who words some branches has chosen not to word the others.
        is_curated = any(each.notes.situation for each in self.game.sites)
        return site is owner or not is_curated

    def _entry(self, topic: Topic) -> Entry:
        (steps, aftermath), frequency = self.survey.example(topic), self.frequency(topic)
        engine, last = self.survey.engine, steps[-1] if steps else None
        visited = [n for n in (last.visits if last else ()) if n in topic.sites]
        site = next(iter(visited or sorted(topic.sites)), None)
        if topic.kind == "refusal" and last:
            site = site_of(engine.phase(last.after).actions[topic.numbers[0]])
        reads = self.game.ranking if topic.kind == "tie" else ()
        barred = self._barred(topic, last.after) if last else ()
        return Entry(
            "edge" if topic.kind == "edge" else "mined",
            topic,
            self.game,
            self.citations.basis(topic.span, topic.notes, site, reads),
            frequency,
            frequency.share * (consequence(engine, last) if last and not barred else 1),
            steps,
            aftermath,
            barred=barred,
            says=self.citations.says(topic.sites),
            cells=self._cells_read(topic, last.after) if last else frozenset(),
            shortage=self._shortage(topic) if topic.kind in ("runs_out", "fills") else None,
            only_move=engine.moves(last.after)[0] if topic.kind == "forced" and last else None,
        )

    def _cells_read(self, topic: Topic, state: State) -> frozenset[int]:
        cells = TracedCells(state)
        if topic.kind == "edge" and topic.condition:
            return frozenset(cells.read if self.survey.engine.holds(topic.condition, cells) else ())
        return frozenset()

    def _barred(self, topic: Topic, state: State) -> tuple[Barred, ...]:
        if topic.kind == "forced":
            # What a player would try in its place is a way to pass.
            found = barred_moves(self.survey.engine, state)
            return tuple([each for each in found if not each.move.arguments] or found[:1])
        if topic.kind == "refusal":
            return tuple(filter(None, [first_barred(self.survey.engine, state, *topic.numbers)]))
        return ()

    def _shortage(self, topic: Topic) -> Shortage:
        survey, goes_on, undone = self.survey, False, False
        zones = (each for each in places(self.game) if each.zone.name == topic.name)
        sizes = [[part.start for part in each.parts] for each in zones]
        for number in survey.holding(topic):
            first, *rest = survey.play(number)[survey.first_step(topic, number) :]
            goes_on |= any(step.kind == "move" for step in rest)
            at_first, *later = (
                [sum(s.after[n] for n in each) for each in sizes] for s in (first, *rest)
            )
            reached = at_first.index((min if topic.kind == "runs_out" else max)(at_first))
            undone |= any(each[reached] != at_first[reached] for each in later)
        return Shortage(goes_on, undone)


def site_of(action: ir.Action) -> int | None:
    return next((each.site for each in action.procedure.body if isinstance(each, ir.Visit)), None)


def _topic(entry: Entry) -> Topic:
    assert isinstance(entry.subject, Topic)
    return entry.subject
