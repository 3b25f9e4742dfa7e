"""The question and the answer of each kind of FAQ entry."""

from collections.abc import Sequence

from engines.steps import Said, Step, action_of
from properties.refusals import Barred
from reports.faqs.raised.registry import WORDINGS
from reports.faqs.rulings import answering, ruled_answer
from reports.faqs.sentences import attempt_text
from reports.stories import breaches
from reports.stories.checks import check_question
from reports.stories.plays import step_summary
from reports.stories.words import Words
from rulespec import ir
from variants.faqs.entries import Entry, Problem, Ruled
from variants.faqs.raised.subjects import Raised
from variants.faqs.topics import Topic

_MOST_SENTENCES = 3


def question_and_answer(words: Words, entry: Entry) -> tuple[str, str]:
    subject = entry.subject
    if isinstance(subject, Raised):
        return WORDINGS[type(subject)](words, entry, subject)
    if isinstance(subject, ir.Ambiguity | Ruled) and (ruling := answering(entry)):
        return words.text(subject.question), ruled_answer(words, entry, ruling)
    assert not isinstance(subject, Ruled)
    if isinstance(subject, ir.Ambiguity):
        reading = words.sentence(words.reading(subject))
        return words.text(subject.question), reading
    if isinstance(subject, ir.Case):
        if subject.notes.answer is None:
            return words.text(subject.question), _as_run(words, entry)
        written = words.answer(subject.notes, subject.name)
        return words.text(subject.question), _written(words, entry, written)
    if isinstance(subject, Problem):
        return _problem(words, entry, subject)
    if subject.kind == "edge":
        written = words.answer(subject.notes, subject.name)
        return words.text(subject.text), _written(words, entry, written)
    return _MINED[subject.kind](words, entry, subject)


def outcome(words: Words, steps: Sequence[Step], barred: Sequence[Barred] = ()) -> list[str]:
    """What came of the last move, in sentences."""
    if barred:
        return [attempt_text(words, barred[-1])]
    start = max((n for n, step in enumerate(steps) if step.kind == "move"), default=0)
    summaries = [step_summary(words, step) for step in steps[start:] if step.kind != "start"]
    said = [line for each in summaries for line in each.narration]
    return [
        words.sentence(line) for line in said or (d for each in summaries for d in each.details)
    ]


def _as_run(words: Words, entry: Entry) -> str:
    """For a case that gives no answer: what its last move did, and what it was refused."""
    has_played = any(step.kind != "given" for step in entry.steps)
    lines = outcome(words, entry.steps)[-_MOST_SENTENCES:] if has_played or not entry.barred else []
    lines += (attempt_text(words, each) for each in entry.barred[-_MOST_SENTENCES:])
    return words.sentences(*lines) or words.tr("Nothing changes, and play goes on.")


def _own_narration(entry: Entry) -> list[Said]:
    own = [each for last in entry.steps[-1:] for each in last.narration if each.span in entry.says]
    # A loop may say one line many times.
    return list({each.span: each for each in reversed(own)}.values())[::-1][:_MOST_SENTENCES]


def _holds_always(entry: Entry) -> bool:
    """Whether the subject is narrated without blanks, and so alike in every game."""
    own = _own_narration(entry)
    return bool(own) and not any(each.shown for each in own)


def _observed(words: Words, entry: Entry) -> str:
    own = _own_narration(entry)
    if _holds_always(entry):
        return words.sentences(*map(words.said, own))
    lines = [words.said(e) for e in own] or outcome(words, entry.steps[-1:])[-_MOST_SENTENCES:]
    if not lines:
        return words.tr("Nothing changes, and play goes on.")
    return words.tr("For example: {story}", story=words.sentences(*lines))


def _written(words: Words, entry: Entry, answer: str) -> str:
    if not entry.outdated:
        return answer or _observed(words, entry)
    warning = words.tr("These rules change the usual answer.")
    if entry.origin != "case":
        return words.sentences(warning, _observed(words, entry))
    lines = outcome(words, entry.steps, entry.barred)[-_MOST_SENTENCES:]
    return words.sentences(warning, *lines)


def _site(words: Words, entry: Entry, topic: Topic) -> tuple[str, str]:
    tr, notes, owner = words.tr, topic.notes, entry.basis.owner
    answer = _written(words, entry, words.answer(notes))
    if notes.situation:
        if notes.source and not (notes.answer or _holds_always(entry)):
            answer = words.sentences(words.text(notes.source), answer)
        return tr("What if {situation}?", situation=words.text(notes.situation)), answer
    assert owner
    name, is_whole = words.name(owner.kind, owner.name), owner.span == topic.span
    if is_whole and owner.kind == "action":
        return tr("What happens when I {action}?", action=name), answer
    if is_whole:
        return tr("How does {rule} work?", rule=name), answer
    answer = words.sentences(tr("Yes, now and then it takes another course."), answer)
    if owner.kind == "action":
        return tr("Can something unusual happen when I {action}?", action=name), answer
    return tr("Can something unusual happen in {rule}?", rule=name), answer


def _zone(words: Words, entry: Entry, topic: Topic) -> tuple[str, str]:
    tr, zone, shortage = words.tr, words.name("zone", topic.name), entry.shortage
    assert shortage
    if ("zone", topic.name) not in entry.game.labels:
        zone = tr("the {zone}", zone=zone)
    if not shortage.play_goes_on:
        answer = tr("In every game that we followed, that was the end of the game.")
    elif topic.kind == "fills":
        later = tr("Room can be made again.") if shortage.is_undone else tr("It stays full.")
        answer = words.sentences(tr("Play goes on, but nothing more fits there."), later)
    elif shortage.is_undone:
        answer = tr(
            "Play goes on. Nothing can be taken from it until it is refilled, which can happen."
        )
    else:
        answer = tr("Play goes on without it. It was not refilled in any game that we followed.")
    if topic.kind == "fills":
        return tr("What happens when {zone} is full?", zone=zone), answer
    return tr("What happens when {zone} runs out?", zone=zone), answer


def _tie(words: Words, entry: Entry, topic: Topic) -> tuple[str, str]:
    tr, (level,) = words.tr, topic.numbers
    if level == 1 and entry.game.sides:
        question = tr("Who wins if the leaders are level, and on different sides?")
    elif level == 1:
        question = tr("Who wins if the leaders finish level?")
    else:
        question = tr("Who wins if “{key}” does not break a tie?", key=words.key(level))
    if level == len(entry.game.ranking) and entry.game.sides:
        return question, tr("Nothing else breaks the tie, so their sides share the win.")
    if level == len(entry.game.ranking):
        return question, tr("Nothing else breaks the tie, so they share the win.")
    return question, tr("Of those players, the one with {key} wins.", key=words.key(level + 1))


def _loss(words: Words, entry: Entry, topic: Topic) -> tuple[str, str]:
    tr, notes = words.tr, topic.notes
    written = "" if entry.outdated else words.answer(notes)
    answer = written or tr("Nobody wins a game that ends so, whatever the scores.")
    if notes.situation:
        return tr("What if {situation}?", situation=words.text(notes.situation)), answer
    return tr("Can everybody lose?"), written or words.sentences(tr("Yes, they can."), answer)


def _forced(words: Words, entry: Entry, topic: Topic) -> tuple[str, str]:
    assert entry.only_move
    tr, move = words.tr, words.move(entry.steps[-1].after, entry.only_move)
    question = tr(
        "What if I have only one legal move while {phase}?", phase=words.name("phase", topic.name)
    )
    return question, tr("You must make it. In the example, that is to {move}.", move=move)


def _refusal(words: Words, entry: Entry, topic: Topic) -> tuple[str, str]:
    (barred,), state = entry.barred, entry.steps[-1].after
    action = words.name("action", action_of(entry.game, state, barred.move).name)
    return (
        words.tr("Why might I not be allowed to {action}?", action=action),
        words.sentence(words.refusal(barred.refusal)),
    )


def _together(words: Words, entry: Entry, topic: Topic) -> tuple[str, str]:
    first, second = (words.name("rule", entry.game.sites[n].name) for n in topic.numbers)
    return (
        words.tr("Which is settled first, {first} or {second}?", first=first, second=second),
        words.sentence(words.tr("When one move brings both, {first} comes first", first=first)),
    )


_MINED = {
    "site": _site,
    "runs_out": _zone,
    "fills": _zone,
    "tie": _tie,
    "loss": _loss,
    "forced": _forced,
    "refusal": _refusal,
    "together": _together,
}


def _problem(words: Words, entry: Entry, problem: Problem) -> tuple[str, str]:
    tr = words.tr
    if problem.reason:
        account = words.sentence(words.text(problem.reason))
    elif entry.loop:
        account = tr("The same position can come round again, and no rule stops it.")
    elif problem.check == ir.NEVER_STUCK:
        account = tr("The rules do not say what happens then.")
    else:
        breach = next(each for each in entry.steps[-1].breaches if each.check == problem.check)
        account = tr("In the example, {message}.", message=breaches.account(words, breach.cause))
    yes = tr.used("as the answer to whether a flaw can occur", "Yes.")
    return check_question(words, problem.check), words.sentences(yes, account)
