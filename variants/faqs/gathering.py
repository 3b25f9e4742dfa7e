"""Gathering a FAQ: cases, edge cases, ambiguities and findings, under each reading."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Unpack

from engines.steps import Said, Step
from properties.checking.run import check
from properties.equivalence.unread import idle_changes
from properties.lapses import Lapse, distinct
from rulespec import Configuration, InputError, Spec, ir
from rulespec.configuration import Choice
from rulespec.ir.analysis import live_sites
from rulespec.spec import BASE, Heading
from variants.faqs.cases import Rationed, again, is_laid_out_alike, is_unplayable, refused, ruling
from variants.faqs.entries import Alternative, Entry, Problem
from variants.faqs.frequencies import Survey
from variants.faqs.keywords import keywords
from variants.faqs.mining import Miner
from variants.faqs.readings import ambiguity_entries, arises, glance
from variants.faqs.topics import Topic, declared_topics
from variants.readings.judgements import Judgement
from variants.runs.plans import Options, Plan

GAMES = 4000
_STAGES = 3
# Two questions that share this much of their words are one.
_SAME_WORDS = 0.75
_RELATED = 0.22


@dataclass(frozen=True)
class Faq:
    """Frequencies come from `games` plays by `agents`.

    Cases come as written, then all else by weight.
    """

    spec: Spec
    game: ir.Game
    agents: tuple[str, ...]
    games: int
    seed: int
    entries: tuple[Entry, ...]
    notices: tuple[str, ...] = ()
    lapses: tuple[Lapse, ...] = ()

    @property
    def exit_code(self) -> int:
        """As in any simulation, a fault or a stuck player that the spec does not expect counts."""
        unexpected = {Problem(ir.FAULTS, None), Problem(ir.NEVER_STUCK, None)}
        return int(
            any(each.origin == "check" and each.subject in unexpected for each in self.entries)
        )


def faq(spec: Spec, configuration: Configuration = BASE, **options: Unpack[Options]) -> Faq:
    """What will players ask? Without a player count, what the lowest lacks is sought in others."""
    plan = Plan(**options)
    configuration = seated(configuration, plan)
    return gathered(spec, configuration, plan, glance(spec, configuration, plan))


def seated(configuration: Configuration, plan: Plan) -> Configuration:
    """A list of agents says how many play."""
    if len(plan.agent_names) > 1 and configuration.players is None:
        return replace(configuration, players=len(plan.agent_names))
    return configuration


def gathered(
    spec: Spec, configuration: Configuration, plan: Plan, judged: Sequence[Judgement]
) -> Faq:
    game, editor = spec.game(configuration), _Editor(spec, configuration, plan)
    found = _distinct([*ambiguity_entries(game, judged), *editor.entries()])
    entries = tuple(sorted(found, key=lambda each: (each.origin != "case", -each.weight)))
    surveys = [each.survey for each in editor.miners.values()]
    notices = [notice for each in surveys for notice in each.notices]
    notices += idle_changes(spec, configuration)
    notices += (
        f"No rule reads `{each.ambiguity.name}={each.reading.name}`, so the FAQ cannot say what"
        " that reading changes."
        for each in judged
        if each.verdict == "unread"
    )
    lapses = distinct(*(lapse for each in surveys for lapse in each.lapses()))
    agents = tuple(map(str, plan.setup(game).agents))
    return Faq(spec, game, agents, editor.games, plan.seed, entries, tuple(notices), lapses)


class _Editor:
    def __init__(self, spec: Spec, configuration: Configuration, plan: Plan) -> None:
        self._spec, self._configuration, self._plan = spec, configuration, plan
        first = spec.game(configuration)
        self.games = plan.games_for(plan.setup(first), GAMES)
        self.counts = (
            [first.players] if configuration.players else [*spec.player_counts(configuration)]
        )
        self.miners: dict[tuple[int, str | None], Miner] = {}
        self._engine = cache(Rationed)

    def game(self, players: int, *choices: Choice) -> ir.Game:
        own = Configuration(players=players, readings=choices)
        return self._spec.game(self._configuration.overlaid(own))

    def _miner(self, players: int, strategy: str | None = None) -> Miner:
        if (players, strategy) not in self.miners:
            game, plan = self.game(players), self._plan
            setup = (replace(plan, agents=f"random+{strategy}") if strategy else plan).setup(game)
            survey = Survey(game, setup, self.games, engine=plan.engine, jobs=plan.jobs)
            self.miners[players, strategy] = Miner(survey)
        return self.miners[players, strategy]

    def entries(self) -> list[Entry]:
        """In the order in which they keep a question that two of them ask."""
        progress = self._plan.progress or (lambda done, total: None)
        progress(0, _STAGES)
        rulings = list(self._rulings())
        progress(1, _STAGES)
        answered = {_key(topic) for _, topics in rulings for topic in topics}
        merged = {name for e, _ in rulings for name in _subjects(e.subject, "edge")}
        mined = self._worded(answered, merged)
        progress(2, _STAGES)
        main = self._miner(self.counts[0])
        mined += main.unworded(
            [
                topic
                for topic in main.survey.topics
                if _key(topic) in answered or (topic.is_worded and main.survey.hits(topic))
            ]
        )
        problems: dict[object, Entry] = {}
        for miner in dict.fromkeys([main, *self.miners.values()]):
            _keep_examples(problems, miner.problems())
        shown = list(self._witnessed(list(problems.values())))
        progress(_STAGES, _STAGES)
        return [*(e for e, _ in rulings), *map(self._under_others, mined), *shown]

    def _witnessed(self, problems: list[Entry]) -> Iterator[Entry]:
        """A flaw that no game met may have a saved play. `check` judges whether that shows it."""
        for entry in problems:
            assert isinstance(entry.subject, Problem)
            name, game = str(entry.subject.check), entry.game
            if not entry.steps and any(
                each.check == entry.subject.check for each in game.witnesses
            ):
                report = check(self._spec, game.configuration, only=name, budget=0, prove=False)
                for result in report.results:
                    if result.name == name and result.witness:
                        found = result.witness.finding
                        entry = replace(entry, steps=found.steps, loop=found.loop, proved=True)
            yield entry

    def _worded(self, answered: set[object], merged: set[str]) -> list[Entry]:
        """What never comes up at first is sought with more players, and then with a strategy.

        The `merged` edges are asked about by cases.
        """
        tables: list[tuple[int, str | None]] = [
            (n, None) for n in (*self.counts[:2], self.counts[-1])
        ]
        if set(self._plan.agent_names) == {"random"}:
            tables += [
                (self.counts[0], each.name) for each in self.game(self.counts[0]).strategies[:1]
            ]
        found: dict[object, Entry] = {}
        met: set[object] = set()

        def is_wanted(topic: Topic) -> bool:
            key = _key(topic)
            is_asked = topic.name in merged if topic.kind == "edge" else key in answered
            return topic.is_worded and key not in met and not is_asked

        for players, strategy in dict.fromkeys(tables):
            if any(map(is_wanted, declared_topics(self.game(players)))):
                miner = self._miner(players, strategy)
                _keep_examples(found, miner.worded(is_wanted))
                met |= {_key(each) for each in miner.survey.topics if miner.survey.hits(each)}
        return list(found.values())

    def _is_open(self, ambiguity: ir.Ambiguity) -> bool:
        return arises(self.game(self.counts[0]), ambiguity.context)

    def _other_readings(self, game: ir.Game) -> Iterator[Alternative]:
        for ambiguity in filter(self._is_open, game.ambiguities):
            for reading in ambiguity.readings:
                if reading is not ambiguity.readings[ambiguity.chosen]:
                    try:
                        other = self.game(game.players, Choice(ambiguity.name, reading.name))
                    except InputError:
                        # A variant in force has settled this ambiguity.
                        continue
                    yield Alternative(ambiguity, reading, other)

    def _rulings(self) -> Iterator[tuple[Entry, list[Topic]]]:
        """A case whose answer is empty is only a test."""
        for heading in self._spec.cases(self._configuration):
            players = heading.context.players or self.counts[0]
            if heading.notes.answer == "" or players not in self.counts:
                continue
            if arises(self.game(players), heading.context) and (
                found := self._case(heading, self.game(players))
            ):
                game, case = self._fitting(heading, *found)
                entry, topics = ruling(self._miner(game.players), self._engine(game), case)
                alternatives = () if entry.outdated else tuple(self._contrary(game, heading))
                yield replace(entry, alternatives=alternatives), topics

    def _fitting(self, heading: Heading, game: ir.Game, case: ir.Case) -> tuple[ir.Game, ir.Case]:
        """A script for the fewest players may lack the others' moves. It is told as written."""
        fewest = self._spec.player_counts(self._configuration)[0]
        is_stretched = heading.context.players is None and game.players != fewest
        if is_stretched and is_unplayable(self._engine(game), case):
            return self._case(heading, self.game(fewest)) or (game, case)
        return game, case

    def _case(self, heading: Heading, game: ir.Game) -> tuple[ir.Game, ir.Case] | None:
        """Under this game's rules, whatever the case names. None if it needs what they lack."""
        try:
            return self._spec.case(replace(heading, context=Configuration()), game.configuration)
        except InputError:
            return None

    def _contrary(self, game: ir.Game, heading: Heading) -> Iterator[Alternative]:
        """A reading that merely upsets the scene which a case sets is no other answer to it.

        A case that says what it is about names its ambiguities. Otherwise words must decide.
        """
        asked, vocabulary = (
            keywords(heading.text, heading.notes.answer),
            self._miner(game.players).vocabulary,
        )
        named = {choice.name for choice in heading.context.readings}
        named |= _subjects(heading, "ambiguity")
        for other in self._other_readings(game):
            ambiguity = other.ambiguity
            own = keywords(ambiguity.question, *(each.text for each in ambiguity.readings))
            is_alike = not heading.notes.about and vocabulary.likeness(asked, own) >= _RELATED
            if (ambiguity.name in named or is_alike) and (found := self._case(heading, other.game)):
                engine, case = self._engine(found[0]), found[1]
                run = engine.run(case, once=True)
                if run.failure and not run.is_misfit:
                    barred = tuple(refused(engine, case, run))
                    yield replace(other, game=engine.game, steps=run.steps, barred=barred)

    def _under_others(self, entry: Entry) -> Entry:
        """Runs the example's last step under the plain rules, and under each other reading."""
        topic, game = entry.subject, entry.game
        if not (isinstance(topic, Topic) and topic.is_worded and entry.steps):
            return entry
        *before, step = entry.steps
        alternatives = []
        for other in self._other_readings(game):
            redone = again(game, step, self._engine(other.game))
            if redone and _is_told_otherwise(entry, topic, other.game, redone):
                alternatives.append(replace(other, steps=(*before, redone)))
        outdated = bool(topic.notes.answer) and self._is_changed(topic, game, step)
        return replace(entry, alternatives=tuple(alternatives), outdated=outdated)

    def _is_changed(self, topic: Topic, game: ir.Game, step: Step) -> bool:
        """Whether this step goes otherwise in the game that the topic's answer was written for."""
        if game.players not in self._spec.player_counts():
            return False
        plain = self._spec.game(Configuration(players=game.players))
        declared = {each.span for each in plain.edges} | {each.span for each in plain.sites}
        if plain is game or topic.span not in declared:
            return False
        redone = again(game, step, self._engine(plain))
        if not is_laid_out_alike(game, plain):
            return True
        return redone is None or (redone.after, _said(redone)) != (step.after, _said(step))


def _subjects(declared: object, kind: str) -> set[str]:
    about = declared.notes.about if isinstance(declared, Heading | ir.Case) else ()
    return {each.name for each in about if each.kind == kind}


def _keep_examples(found: dict[object, Entry], entries: Iterable[Entry]) -> None:
    """Each subject keeps the first entry that has an example of it."""
    for entry in entries:
        key = _key(entry.subject)
        if key not in found or (entry.steps and not found[key].steps):
            found[key] = entry


def _said(step: Step) -> list[Said]:
    return [event for event in step.events if isinstance(event, Said)]


def _is_told_otherwise(entry: Entry, topic: Topic, other: ir.Game, redone: Step) -> bool:
    """The topic's own lines must differ: a step does much else that a reading may touch."""
    spans = {entry.game.sites[number].span for number in topic.sites}
    if not spans & {other.sites[number].span for number in live_sites(other)}:
        return bool(spans)
    own, others = (
        [s.text for s in _said(step) if s.span in entry.says] for step in (entry.steps[-1], redone)
    )
    return bool(spans & {other.sites[number].span for number in redone.visits}) and own != others


def _key(subject: object) -> object:
    """What a subject has in common with itself at another player count."""
    if isinstance(subject, Topic):
        return subject.kind, subject.name, subject.span, subject.kind == "tie" and subject.numbers
    return subject


def _question(entry: Entry) -> frozenset[str]:
    subject = entry.subject
    if isinstance(subject, Topic):
        return keywords(subject.text if subject.kind == "edge" else subject.notes.situation)
    return keywords(subject.question if isinstance(subject, ir.Case | ir.Ambiguity) else "")


def _is_answered(entry: Entry, earlier: list[Entry]) -> bool:
    """Whether a named check is `known` for a reason that an edge's answer already gives."""
    if not (isinstance(entry.subject, Problem) and entry.subject.check.subject):
        return False
    reason = keywords(entry.subject.reason)
    edges = (each.subject for each in earlier if isinstance(each.subject, Topic))
    told = (keywords(each.text, each.notes.answer) for each in edges)
    return bool(reason) and any(len(reason & each) >= _SAME_WORDS * len(reason) for each in told)


def _distinct(entries: list[Entry]) -> Iterator[Entry]:
    asked: list[tuple[Entry, frozenset[str]]] = []
    for entry in entries:
        if _is_answered(entry, [each for each, _ in asked]):
            continue
        words = _question(entry)
        # Two cases that differ by a word are the author's contrast, and no accident.
        rivals = (w for e, w in asked if w == words or e.origin != entry.origin)
        if not any(words and len(words & w) >= _SAME_WORDS * len(words | w) for w in rivals):
            asked.append((entry, words))
            yield entry
