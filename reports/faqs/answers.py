"""A FAQ in words, ready for Markdown, HTML or JSON."""

from collections.abc import Sequence
from dataclasses import dataclass

from reports.faqs.contrasts import contrast, under
from reports.faqs.examples import Example
from reports.faqs.frequencies import frequency_text, share_text
from reports.faqs.questions import question_and_answer
from reports.faqs.rulings import answering, outdates_wording
from reports.faqs.scenes import CommonScene
from reports.faqs.standings import standings
from reports.languages.translator import Translator
from reports.stories.words import Words, capitalised
from variants.faqs.entries import Entry, OtherReading
from variants.faqs.gathering import Faq


@dataclass(frozen=True)
class Answer:
    """`setting` is the scene of the example, and `story` its last steps.

    Each of its `standings` is a key and its text.
    """

    entry: Entry
    question: str
    answer: str
    readings: tuple[str, ...]
    often: str
    rule: str
    wording: str
    standings: tuple[tuple[str, str], ...]
    assumed: tuple[str, ...]
    setting: str
    story: tuple[str, ...]


def sections(faq: Faq, tr: Translator) -> list[tuple[str, list[Answer]]]:
    titles = {
        ("ruling",): tr("Settled questions"),
        ("case",): tr("Rulings"),
        ("edge", "mined"): tr("Special situations"),
        ("ambiguity",): tr("Where the rules are unclear"),
        ("check",): tr("Where the rules break down"),
    }
    common = CommonScene(faq.entries, tr)
    found = (
        (title, [_answer(faq, tr, each, common) for each in faq.entries if _part(each) in origins])
        for origins, title in titles.items()
    )
    return [(title, each) for title, each in found if each]


def _part(entry: Entry) -> str:
    return "ruling" if answering(entry) else entry.origin


def _answer(faq: Faq, tr: Translator, entry: Entry, common: CommonScene) -> Answer:
    words = Words(entry.game, tr)
    question, answer = question_and_answer(words, entry)
    notes = getattr(entry.subject, "notes", None)
    example = Example(words, entry)
    return Answer(
        entry,
        capitalised(question),
        answer,
        tuple(_reading(words, entry, each) for each in entry.others if not entry.is_settled),
        _often(words, entry, faq.agents),
        _rule(words, entry, question, answer),
        "" if outdates_wording(entry) else words.text(notes and notes.wording),
        tuple(standings(tr, entry)),
        tuple(words.sentence(words.text(each)) for each in entry.basis.assumed),
        example.setting(common),
        tuple(example.lines()),
    )


def _often(words: Words, entry: Entry, agents: Sequence[str]) -> str:
    if not entry.frequency:
        return ""
    tr, text = words.tr, frequency_text(words, entry.frequency, agents)
    if entry.counts_rule:
        return tr("The rule comes into play in {frequency}.", frequency=text)
    if entry.origin == "ambiguity" and not entry.is_settled:
        return tr("The readings differ in {frequency}.", frequency=text)
    return words.sentence(tr("in {frequency}", frequency=text))


def _reading(words: Words, entry: Entry, other: OtherReading) -> str:
    tr, reading = words.tr, words.reading(other.ambiguity, other.reading)
    if entry.origin == "ambiguity":
        lines = [tr("Another reading: {reading}", reading=words.sentence(reading))]
        if other.is_same:
            lines.append(tr("Proved to make no difference."))
        elif len(entry.others) > 1 and (found := other.frequency) and found.hits:
            often = found.trained or found
            share = share_text(words, often.hits, often.games)
            lines.append(tr("It differs in {share}.", share=share))
        return words.sentences(*lines)
    otherwise = under(words, other, contrast(words, entry, other), after_ours=False)
    if other is not next(each for each in entry.others if each.ambiguity is other.ambiguity):
        return otherwise
    question = words.text(other.ambiguity.question)
    return words.sentences(
        tr("This rests on our answer to “{question}”", question=question), otherwise
    )


def _rule(words: Words, entry: Entry, question: str, answer: str) -> str:
    notes, owner = entry.basis.notes, entry.basis.owner
    if notes.source:
        source, place = words.text(notes.source), words.text(notes.place)
        if source in answer:
            return words.tr("See “{rule}”.", rule=place) if place else ""
        return words.tr("{thing} ({which})", thing=source, which=place) if place else source
    if owner and words.shows(owner.kind, owner.name):
        name = words.name(owner.kind, owner.name)
        return "" if name in question else words.tr("Part of “{rule}”.", rule=name)
    return ""
