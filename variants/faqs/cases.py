"""A spec's cases as questions of the FAQ, and examples run again under other rules."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from engines.chance import CannotComeUp, Stream, first_outcome, insisting
from engines.play.replays import outcome_named
from engines.reference import Reference
from engines.steps import Chance, Fault, Move, State, Step
from properties.cases import CaseRun, run_case
from properties.refusals import Barred, barred
from rulespec import ir
from rulespec.provenance import Subject
from variants.faqs.entries import Entry
from variants.faqs.keywords import keywords
from variants.faqs.mining import Miner, site_of
from variants.faqs.topics import Topic

# Counted in steps and not in seconds, so that a FAQ is the same on every machine.
_MOST_STEPS = 3000
# How alike in words a case must be to a topic that it meets, to make a second entry needless.
_ANSWERS, _TOUCHES = 0.45, 0.15


class _TooLong(Exception):
    pass


class Rationed(Reference):
    """Gives up on a case that has too many outcomes."""

    steps_left = _MOST_STEPS

    def step(self, state: State, move: Move | None, chance: Chance) -> Step:
        self._spend()
        return super().step(state, move, chance)

    def given(self, opening: ir.Case | ir.Position, chance: Chance) -> Step:
        self._spend()
        return super().given(opening, chance)

    def _spend(self) -> None:
        self.steps_left -= 1
        if self.steps_left < 0:
            raise _TooLong

    def run(self, case: ir.Case, *, once: bool = False) -> CaseRun:
        """Under every outcome if that is affordable, and otherwise under one."""
        for sample in (None, Stream(0).chance)[once:]:
            self.steps_left = _MOST_STEPS
            with suppress(_TooLong):
                return run_case(self, case, sample=sample)
        return CaseRun(False, 0, ())


def is_unplayable(engine: Rationed, case: ir.Case) -> bool:
    """Whether it fails at a move that it means to play, rather than at what it expects."""
    failure = engine.run(case, once=True).failure
    moves = (line for line in case.script if isinstance(line, ir.Attempt) and line.legal)
    return failure is not None and any(line.span == failure.span for line in moves)


def refused(engine: Reference, case: ir.Case, run: CaseRun) -> list[Barred]:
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
    return found


def _topics_met(miner: Miner, steps: Sequence[Step], tried: list[Barred]) -> Iterator[Topic]:
    """A zone that a case empties to set its scene, or a move that it never tries, is no topic."""
    played = [step for step in steps if step.kind != "given"]
    spans = {each.refusal.span for each in tried}
    engine = miner.survey.engine
    for topic in miner.survey.topics:
        if topic.kind == "refusal":
            is_met = topic.span in spans
        elif topic.kind in ("runs_out", "fills", "forced"):
            earlier = steps[0] if steps else None
            is_new = topic.kind != "forced" and earlier and not topic.is_met(engine, earlier)
            is_met = bool(is_new) and any(topic.is_met(engine, step) for step in played)
        else:
            is_met = any(topic.is_met(engine, step) for step in played)
        if is_met:
            yield topic


def ruling(miner: Miner, engine: Rationed, case: ir.Case) -> tuple[Entry, list[Topic]]:
    """Also the topics that it answers."""
    run, game = engine.run(case), engine.game
    tried = refused(engine, case, run)
    met = list(_topics_met(miner, run.steps, tried))
    asked = keywords(case.question, case.notes.answer)
    likeness = {each: miner.vocabulary.likeness(asked, miner.keywords[each]) for each in met}
    deciding = (
        _named(miner, case, likeness) if case.notes.about else _guessed(miner, asked, likeness)
    )
    topic = next(iter(deciding), None)
    answered = [
        each
        for each in met
        if likeness[each] >= (_ANSWERS if each.is_worded else _TOUCHES)
        or (each in deciding and not each.is_worded)
    ]
    site = min(topic.sites, default=None) if topic else None
    notes = topic.notes if topic and topic.kind == "tie" and not case.notes.source else case.notes
    for each in tried:
        if topic and each.refusal.span == topic.span:
            site = site_of(engine.phase(each.state).actions[each.move.action])
    reads = [line.condition for line in case.script if isinstance(line, ir.Expectation)]
    entry = Entry(
        "case",
        case,
        game,
        miner.authorities.basis(topic.span if topic else case.span, notes, site, reads),
        miner.survey.frequency(miner.survey.hits(*deciding)) if deciding else None,
        steps=run.steps,
        barred=tuple(tried),
        counts_rule=not (case.notes.about and topic and topic.is_worded),
        proved=run.complete,
        outdated=run.failure is not None,
    )
    return entry, answered


def _guessed(miner: Miner, asked: frozenset[str], likeness: dict[Topic, float]) -> list[Topic]:
    """A case runs through much that it is not about. This is the nearest in its words."""

    def nearness(topic: Topic) -> tuple[float, bool, int]:
        cited = miner.vocabulary.likeness(asked, keywords(topic.notes.source))
        hits = miner.survey.hits(topic)
        return likeness[topic] + 2 * cited, hits > 0, -hits

    return [max(likeness, key=nearness)] if likeness else []


def _named(miner: Miner, case: ir.Case, likeness: dict[Topic, float]) -> list[Topic]:
    """What games are counted for: an edge if the case names one, else its first subject in play."""
    for subject in sorted(case.notes.about, key=lambda each: each.kind != "edge"):
        if subject.kind == "ranking":
            found = [each for each in likeness if each.kind == "tie"][-1:]
        else:
            found = [each for each in miner.survey.topics if _is_subject(miner.game, each, subject)]
        if found:
            return found
    return []


def _is_subject(game: ir.Game, topic: Topic, subject: Subject) -> bool:
    if topic.kind != "site":
        return topic.kind == subject.kind == "edge" and topic.name == subject.name
    site = game.sites[min(topic.sites)]
    # A phase in which somebody acts is reached through its actions.
    is_within = (site.kind, subject.kind, site.within) == ("action", "phase", subject.name)
    return is_within or (site.kind, site.name.partition("<")[0]) == (subject.kind, subject.name)


def _layout(game: ir.Game) -> object:
    storage = [(each.name, each.base, each.length) for each in (*game.variables, *game.zones)]
    actions = [
        (phase.name, [(each.name, len(each.procedure.parameters)) for each in phase.actions])
        for phase in game.phases
    ]
    return game.cell_count, storage, actions


def is_laid_out_alike(one: ir.Game, other: ir.Game) -> bool:
    """Whether a state or a move of the one means the same in the other."""
    return _layout(one) == _layout(other)


def again(game: ir.Game, step: Step, other: Reference) -> Step | None:
    """The same step of `game` under other rules, unless it does not fit them."""
    if step.kind not in ("move", "automatic") or not is_laid_out_alike(game, other.game):
        return None
    names = (odds.family.label(value) for odds, value in step.outcomes)
    chance = insisting(names, first_outcome, outcome_named)
    with suppress(CannotComeUp, Fault):
        if not (step.move and other.refusal(step.before, step.move)):
            return other.step(step.before, step.move, chance)
    return None
