"""The question and the answer of each kind of FAQ entry."""

from collections.abc import Sequence

from engines.steps import Said, Step
from properties.refusals import Barred
from reports.faqs.raised.registry import WORDINGS
from reports.faqs.results import acts_text, values_text
from reports.faqs.rulings import answering, ruled_answer
from reports.faqs.sentences import attempt_text, changed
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
    return (_loss if subject.kind == "loss" else _site)(words, entry, subject)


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
    """For a case with no answer: the numbers that it tests, or else what its last move did."""
    has_played = any(step.kind != "given" for step in entry.steps)
    lines = [values_text(words, entry)] if entry.values else []
    if not lines and (has_played or not entry.barred):
        lines = outcome(words, entry.steps)[-_MOST_SENTENCES:]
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
    if entry.acts:
        return acts_text(words, entry)
    lines = [words.said(each) for each in own] or _last_step(words, entry)[-_MOST_SENTENCES:]
    if not lines:
        return words.tr("Nothing changes, and play goes on.")
    return words.tr("For example: {story}", story=words.sentences(*lines))


def _last_step(words: Words, entry: Entry) -> list[str]:
    """Who won says nothing of a branch that merely came on the last turn."""
    is_incidental = isinstance(entry.subject, Topic) and entry.subject.kind == "site"
    for step in entry.steps[-1:] if is_incidental else ():
        return [words.said(each) for each in step.narration] or changed(words, step)
    return outcome(words, entry.steps[-1:])


def _written(words: Words, entry: Entry, answer: str) -> str:
    if not entry.outdated:
        return answer or _observed(words, entry)
    warning = words.tr("These rules change the usual answer.")
    if entry.origin != "case":
        return words.sentences(warning, _observed(words, entry))
    if entry.values:
        return words.sentences(values_text(words, entry), warning)
    lines = outcome(words, entry.steps, entry.barred)[-_MOST_SENTENCES:]
    return words.sentences(warning, *lines)


def _site(words: Words, entry: Entry, topic: Topic) -> tuple[str, str]:
    notes = topic.notes
    answer = _written(words, entry, words.answer(notes))
    if notes.source and not (notes.answer or _holds_always(entry)):
        answer = words.sentences(words.text(notes.source), answer)
    return words.tr("What if {situation}?", situation=words.text(notes.situation)), answer


def _loss(words: Words, entry: Entry, topic: Topic) -> tuple[str, str]:
    tr, notes = words.tr, topic.notes
    written = "" if entry.outdated else words.answer(notes)
    answer = written or tr("Nobody wins a game that ends so, whatever the scores.")
    return tr("What if {situation}?", situation=words.text(notes.situation)), answer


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
