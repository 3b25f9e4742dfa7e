"""Which answers a player may be given as they stand, and in which words."""

from reports.faqs.raised.effects import has_foreign_name
from reports.faqs.results import asks_for_value, values_text
from reports.faqs.rulings import answering
from reports.stories.words import Words
from rulespec import ir
from rulespec.provenance import Notes
from variants.faqs.entries import Entry, Problem
from variants.faqs.raised.subjects import Raised
from variants.faqs.topics import Topic


def written_answer(entry: Entry) -> str:
    """The author's own, unless the rules in force contradict it."""
    subject = entry.subject
    is_written = isinstance(subject, ir.Case | Topic) and not entry.outdated
    return getattr(subject, "notes", Notes()).answer or "" if is_written else ""


def players_answer(words: Words, entry: Entry, answer: str) -> str:
    """Given the editor's `answer`. Empty if that only tells what some plays showed."""
    subject = entry.subject
    if (ruling := answering(entry)) and not entry.is_settled:
        return words.sentence(words.answer(ruling))
    if isinstance(subject, Raised):
        return answer if subject.is_printable and not has_foreign_name(words, subject) else ""
    if isinstance(subject, ir.Case) and entry.outdated and entry.values:
        return values_text(words, entry) if subject.notes.answer and asks_for_value(subject) else ""
    if isinstance(subject, Problem) or entry.outdated:
        return ""
    if written_answer(entry) or isinstance(subject, ir.Ambiguity):
        return answer
    return _of_topic(words, entry, subject, answer) if isinstance(subject, Topic) else ""


def _of_topic(words: Words, entry: Entry, topic: Topic, answer: str) -> str:
    if topic.kind == "site" and topic.notes.situation and topic.notes.source:
        return words.sentence(words.text(topic.notes.source))
    return answer if topic.kind == "loss" or entry.acts else ""
