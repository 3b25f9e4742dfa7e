"""Gathering the facts of a FAQ: cases, edge cases, ambiguities and flaws, under each reading."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Unpack

from engines.agents.base import Agent
from properties.equivalence.unread import idle_changes
from properties.lapses import Lapse, distinct
from rulespec import Configuration, Spec, ir
from rulespec.spec import BASE
from variants.experiments.trainings import checked_effort
from variants.faqs.cases import Cases
from variants.faqs.entries import Entry, Problem, with_examples
from variants.faqs.games import Games
from variants.faqs.problems import problem_entries
from variants.faqs.quotes import without_stale_quotes
from variants.faqs.raised.basics import basic_entries, without_repeats
from variants.faqs.raised.effects import effect_entries
from variants.faqs.readings import ambiguity_entries, quick_judgements, ruling_entries
from variants.faqs.reruns import contrasted, rerun
from variants.faqs.topics import Key, Topic, declared_topics
from variants.grouping import grouped
from variants.readings.judgements import Judgement
from variants.readings.skilled import EFFORT, Trainer
from variants.runs.plans import Options, Plan
from variants.runs.workers import Workers

_STAGES = 3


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
    player_counts: tuple[int, ...] = ()

    @property
    def exit_code(self) -> int:
        """As in any simulation, a fault or a stuck player that the spec does not expect counts."""
        unexpected = Problem(ir.FAULTS, None), Problem(ir.NEVER_STUCK, None)
        return int(any(each.subject in unexpected for each in self.entries))


def faq(
    spec: Spec,
    configuration: Configuration = BASE,
    *,
    effort: float | None = None,
    evidence: bool = True,
    **options: Unpack[Options],
) -> Faq:
    """What will players ask? Without a player count, what the lowest lacks is sought in others.

    `effort` is that of training players, whose games are counted too, or 0 for none. With none
    given, nobody is trained beside chosen `agents`, `games` or the reference engine. Without
    `evidence`, as for players, nobody is trained and no other reading of an ambiguity is played.
    """
    plan = Plan(**options)
    configuration = plan.seated(configuration)
    if effort is None:
        is_plain = "agents" not in options and plan.games is None and plan.engine != "reference"
        effort = EFFORT * is_plain
    elif effort:
        checked_effort(effort)
    if not evidence:
        return gathered(spec, configuration, plan, ())
    notices: list[str] = []
    with Workers(plan) as workers:
        trainer = Trainer(workers, effort, notices) if effort else None
        judged = quick_judgements(spec, configuration, workers, trainer)
    trained = trainer.agent(spec.game(configuration)) if trainer else None
    found = gathered(spec, configuration, plan, judged, trained)
    return replace(found, notices=tuple(dict.fromkeys((*found.notices, *notices))))


def gathered(
    spec: Spec,
    configuration: Configuration,
    plan: Plan,
    judged: Sequence[Judgement],
    trained: Agent | None = None,
) -> Faq:
    game, games = spec.game(configuration), Games(spec, configuration, plan, trained)
    found = [contrasted(games.engine, each) for each in _entries(games, game, judged)]
    found.sort(key=lambda each: (each.origin != "case", -each.weight))
    surveys = [each.survey for each in games.miners.values()]
    notices = [notice for each in surveys for notice in each.notices]
    entries = tuple(without_stale_quotes(spec, found, notices))
    notices += idle_changes(spec, configuration)
    notices += (
        f"No rule reads `{each.ambiguity.name}={each.reading.name}`, so the FAQ cannot say what"
        " that reading changes."
        for each in judged
        if each.verdict == "unread"
    )
    lapses = distinct(*games.lapses())
    agents = tuple(map(str, plan.setup(game).agents))
    counts, played = tuple(games.counts), games.surveyed
    return Faq(spec, game, agents, played, plan.seed, entries, tuple(notices), lapses, counts)


def _entries(games: Games, game: ir.Game, judged: Sequence[Judgement]) -> list[Entry]:
    """Each source of questions leaves out what those before it have answered."""
    progress = games.plan.progress or (lambda done, total: None)
    progress(0, _STAGES)
    cases = Cases(games)
    progress(1, _STAGES)
    worded = with_examples(_worded(games, cases.answered))
    progress(2, _STAGES)
    mined = effect_entries(games, cases.told, [*cases.entries, *worded])
    problems = problem_entries(games, worded)
    progress(_STAGES, _STAGES)
    worded = [rerun(games, each) for each in worded]
    asked = [*ambiguity_entries(game, judged), *cases.entries, *worded]
    basics = basic_entries(games, asked, cases.answered)
    every = (*asked, *basics, *without_repeats(mined, basics), *problems)
    alike = grouped(every, lambda each: each.written_question or id(each)).values()
    return [*(first for first, *_ in alike), *ruling_entries(games.spec, game)]


def _worded(games: Games, answered: set[Key]) -> Iterator[Entry]:
    """What never comes up at first is sought with more players, and then with a strategy."""
    counts, done = games.counts, set(answered)
    tables: list[tuple[int, str | None]] = [(n, None) for n in (*counts[:2], counts[-1])]
    if set(games.plan.agent_names) == {"random"}:
        tables += [(counts[0], each.name) for each in games.game(counts[0]).strategies[:1]]

    def is_wanted(topic: Topic) -> bool:
        return topic.is_worded and topic.key not in done

    for players, strategy in dict.fromkeys(tables):
        if any(map(is_wanted, declared_topics(games.game(players)))):
            miner = games.miner(players, strategy)
            yield from miner.worded(is_wanted)
            done |= {each.key for each in miner.survey.topics if miner.survey.hits(each)}
