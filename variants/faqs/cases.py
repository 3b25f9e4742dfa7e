"""A spec's cases as questions of the FAQ."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from engines.chance import Stream
from engines.reference import Reference
from engines.steps import Fault, Move, Step
from engines.work import Budget
from properties.cases import CaseRun, run_case
from properties.refusals import Barred, barred
from rulespec import Configuration, InputError, ir
from rulespec.diagnostics import Span
from rulespec.provenance import Subject
from rulespec.spec import Heading
from variants.faqs.entries import Entry, OtherReading
from variants.faqs.games import Games, arises
from variants.faqs.mining import Miner, site_of
from variants.faqs.results import deciding_values
from variants.faqs.topics import Key, Topic

# A case whose outcomes take more work than this is run under just one.
_BUDGET = Budget(1)


class Cases:
    """`answered` are the topics that need no entry of their own beside these `entries`."""

    def __init__(self, games: Games) -> None:
        self._games, self._engine = games, games.engine
        self.answered: set[Key] = set()
        # Where those topics stand for which a case has a true `answer` in words.
        self.told: set[Span] = set()
        self.entries: list[Entry] = []
        for heading in games.spec.cases(games.configuration):
            players = heading.context.players or games.counts[0]
            # A case whose answer is empty is only a test.
            if heading.notes.answer == "" or players not in games.counts:
                continue
            game = games.game(players)
            if arises(game, heading.context) and (found := self._lowered(heading, game)):
                entry = self._entry(*self._playable(heading, *found))
                others = () if entry.outdated else tuple(self._failing_readings(heading, entry))
                self.entries.append(replace(entry, others=others))

    def _lowered(self, heading: Heading, game: ir.Game) -> tuple[ir.Game, ir.Case] | None:
        """Under this game's rules, whatever the case names. None if it needs what they lack."""
        with suppress(InputError):
            return self._games.spec.case(
                replace(heading, context=Configuration()), game.configuration
            )
        return None

    def _playable(self, heading: Heading, game: ir.Game, case: ir.Case) -> tuple[ir.Game, ir.Case]:
        """A script for the fewest players may lack the others' moves. It is told as written."""
        fewest = self._games.spec.player_counts(self._games.configuration)[0]
        if heading.context.players is None and game.players != fewest:
            failure = _run_once(self._engine(game), case).failure
            if failure and failure.span in _moves(case):
                return self._lowered(heading, self._games.game(fewest)) or (game, case)
        return game, case

    def _entry(self, game: ir.Game, case: ir.Case) -> Entry:
        miner, engine, about = self._games.miner(game.players), self._engine(game), case.notes.about
        run = run_case(engine, case, _BUDGET)
        if not (run.complete or run.failure):
            run = _run_once(engine, case)
        tried = _refused(engine, case, run)
        met = _topics_met(miner, run.steps, tried)
        deciding = _named(miner, about, met) if about else _last_reached(miner, run.steps, tried)
        topic = next(iter(deciding), None)
        answered = list(_answered(miner, about, met, deciding))
        self.answered |= {each.key for each in answered}
        if case.notes.answer and not run.failure:
            self.told |= {each.span for each in answered}
        self.answered |= {("edge", each.name) for each in about if each.kind == "edge"}
        site = min(topic.sites, default=None) if topic else None
        is_tie = topic and topic.kind == "tie" and not case.notes.source
        notes = topic.notes if topic and is_tie else case.notes
        for each in tried:
            if topic and each.refusal.span == topic.span:
                site = site_of(engine.phase(each.state).actions[each.move.action])
        reads = [line.condition for line in case.script if isinstance(line, ir.Expectation)]
        basis = miner.citations.basis(topic.span if topic else case.span, notes, site, reads)
        return Entry(
            "case",
            case,
            game,
            replace(basis, is_guessed=not (about or case.notes.source)),
            miner.survey.often(*deciding) if deciding else None,
            steps=run.steps,
            barred=tried,
            counts_rule=not (about and topic and topic.is_worded),
            proved=run.complete,
            outdated=run.failure is not None,
            values=deciding_values(case, run),
        )

    def _failing_readings(self, heading: Heading, entry: Entry) -> Iterator[OtherReading]:
        """The readings under which it fails. Of a case with `about`, only those that it names."""
        about = heading.notes.about
        named = {choice.name for choice in heading.context.readings}
        named |= {each.name for each in about if each.kind == "ambiguity"}
        for other in self._games.other_readings(entry.game, named if about else None):
            is_named = other.ambiguity.name in named
            if found := self._lowered(heading, other.game):
                engine, case = self._engine(found[0]), found[1]
                run = _run_once(engine, case)
                if run.failure and not run.is_misfit and (is_named or not _fails_early(case, run)):
                    tried = _refused(engine, case, run)
                    yield replace(other, game=engine.game, steps=run.steps, barred=tried)


def _run_once(engine: Reference, case: ir.Case) -> CaseRun:
    return run_case(engine, case, _BUDGET, sample=Stream(0).chance)


def _moves(case: ir.Case) -> list[Span]:
    return [line.span for line in case.script if isinstance(line, ir.Attempt) and line.legal]


def _fails_early(case: ir.Case, run: CaseRun) -> bool:
    """Whether it fails in setting its scene, or before its last move. That is no other answer."""
    assert run.failure
    return not run.steps or bool(run.steps[0].fault) or run.failure.span in _moves(case)[:-1]


def _refused(engine: Reference, case: ir.Case, run: CaseRun) -> tuple[Barred, ...]:
    """The moves that the script tried and the rules refused."""
    rests = [step.after for step in run.steps if not engine.is_automatic(step.after)]
    found: list[Barred] = []
    played = 0
    for line in case.script:
        if played >= len(rests):
            break
        if isinstance(line, ir.Attempt) and (phase := rests[played][ir.PHASE_CELL]) in line.moves:
            state, (action, arguments) = rests[played], line.moves[phase]
            with suppress(Fault):
                move = Move(action, tuple(engine.evaluate(each, state) for each in arguments))
                found += filter(None, [barred(engine, state, move)])
        if run.failure and run.failure.span == line.span:
            break
        played += isinstance(line, ir.Attempt) and line.legal
    return tuple(found)


def _topics_met(miner: Miner, steps: Sequence[Step], tried: Sequence[Barred]) -> list[Topic]:
    """The sites and ties of its play, and the `require`s that refused it. Its scene is no topic."""
    played = [step for step in steps if step.kind != "given"]
    spans, engine = {each.refusal.span for each in tried}, miner.survey.engine

    def is_met(topic: Topic) -> bool:
        if topic.kind in ("site", "tie"):
            return any(topic.is_met(engine, step) for step in played)
        return topic.kind == "refusal" and topic.span in spans

    return list(filter(is_met, miner.survey.topics))


def _last_reached(miner: Miner, steps: Sequence[Step], tried: Sequence[Barred]) -> list[Topic]:
    """What decides a case without `about`: the rarest site of its last move, by preference one
    with a source. If it plays no move, its last refusal.
    """
    moves = [n for n, step in enumerate(steps) if step.kind == "move"]
    met = _topics_met(miner, steps[max(moves, default=0) :], () if moves else tried[-1:])

    def merit(topic: Topic) -> tuple[bool, bool, bool, int]:
        hits = miner.survey.hits(topic)
        return topic.kind == "refusal", bool(topic.notes.source), hits > 0, -hits

    return sorted((each for each in met if each.kind != "tie"), key=merit, reverse=True)[:1]


def _named(miner: Miner, about: Sequence[Subject], met: list[Topic]) -> list[Topic]:
    """What games are counted for: an edge if the case names one, else its first subject in play."""
    for subject in sorted(about, key=lambda each: each.kind != "edge"):
        ties = [each for each in met if each.kind == "tie"]
        if found := ties[-1:] if subject.kind == "ranking" else _topics_of(miner, subject):
            return found
    return []


def _topics_of(miner: Miner, subject: Subject) -> list[Topic]:
    def is_subject(topic: Topic) -> bool:
        if topic.kind != "site":
            return topic.kind == subject.kind == "edge" and topic.name == subject.name
        site = miner.game.sites[min(topic.sites)]
        # A phase in which somebody acts is reached through its actions.
        is_within = (site.kind, subject.kind, site.within) == ("action", "phase", subject.name)
        return is_within or (site.kind, site.name) == (subject.kind, subject.name)

    return list(filter(is_subject, miner.survey.topics))


def _answered(
    miner: Miner, about: Sequence[Subject], met: list[Topic], deciding: list[Topic]
) -> Iterator[Topic]:
    """Of what it met: its moves and refusals, and what is part of its subjects or has them as part.

    What the spec gives an `answer` of its own is still asked.
    """
    subjects = [*deciding, *(topic for each in about for topic in _topics_of(miner, each))]
    sites, inside = {n for each in subjects for n in each.sites}, miner.citations.inside
    for topic in met:
        if topic.kind == "site":
            (site,) = topic.sites
            is_move = miner.game.sites[site].kind == "action" and not topic.is_worded
            is_part = any(site in inside(each) or each in inside(site) for each in sites)
            if (is_move or is_part) and not (topic.is_worded and topic.notes.answer):
                yield topic
        elif topic.kind == "refusal" or any(each.kind == "ranking" for each in about):
            yield topic
