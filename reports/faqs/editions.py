"""A FAQ with its editor's work: what each entry then says, and whether players get it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from reports.faqs.answers import Answer, sections
from reports.faqs.chapters import chapters
from reports.faqs.printable import players_answer
from reports.faqs.standings import ruling_behind, standing
from reports.languages import contexts
from reports.languages.translator import Translator
from reports.stories.words import Words
from reports.summaries.rulings import signature
from rulespec import ir
from variants.faqs.edits import Edit, Edits, read_edits
from variants.faqs.entries import Entry
from variants.faqs.gathering import Faq
from variants.faqs.ids import entry_ids
from variants.grouping import grouped


@dataclass(frozen=True)
class Item:
    """`found` is what the rules gave. If it is `left_out`, that says why players do not get it."""

    id: str
    found: Answer
    edit: Edit
    question: str
    answer: str
    left_out: str | None

    @property
    def entry(self) -> Entry:
        return self.found.entry


class Edition:
    """`sections` are the editor's, with every entry, and `topics` the players'."""

    def __init__(self, faq: Faq, tr: Translator | None = None, edits: Edits | None = None) -> None:
        self.faq, self.words = faq, Words(faq.game, tr)
        self.edits = edits or read_edits(faq.spec)
        ids = dict(zip(map(id, faq.entries), entry_ids(faq.entries), strict=True))
        found = sections(faq, self.words.tr)
        answers = {ids[id(each.entry)]: each for _, part in found for each in part}
        self.items = {name: self._item(name, each) for name, each in answers.items()}
        self.items |= {each.id: replace(each, left_out="repeated") for each in self._repeated()}
        self.sections = [
            (title, [self.items[ids[id(each.entry)]] for each in part]) for title, part in found
        ]
        self.topics = self._topics()

    def _item(self, name: str, found: Answer) -> Item:
        edit, words = self.edits.of(name), Words(found.entry.game, self.words.tr)
        answer = words.tr.lookup(edit.answer, contexts.of_answer(name)) if edit.answer else ""
        answer = answer or players_answer(words, found.entry, found.answer)
        left_out = None
        if edit.hide:
            left_out = "hidden"
        elif not answer and edit.hide is None:
            left_out = "unprintable"
        question = words.text(edit.question) or found.question
        return Item(name, found, edit, question, answer or found.answer, left_out)

    def _repeated(self) -> Iterator[Item]:
        """The open ambiguities that a printed answer is about, and turns on."""
        printed = [each for each in self.items.values() if not each.left_out]
        asked = {name for each in printed if (name := _doubt_asked(each.entry))}
        for each in printed:
            subject, edit = each.entry.subject, each.edit
            is_wanted = edit.hide is False or edit.question or edit.answer
            if isinstance(subject, ir.Ambiguity) and subject.name in asked and not is_wanted:
                yield each

    def _topics(self) -> list[tuple[str, list[Item]]]:
        left = {name: each for name, each in self.items.items() if not each.left_out}
        found = [
            (self.words.text(group.title), [left.pop(name) for name in group.ids if name in left])
            for group in self.edits.groups
        ]
        items = {id(each.entry): each for each in left.values()}
        usual = chapters(self.words, [each.entry for each in left.values()])
        found += [(title, [items[id(each)] for each in part]) for title, part in usual]
        merged = grouped(found, lambda each: each[0]).items()
        topics = [(title, [each for _, part in parts for each in part]) for title, parts in merged]
        return [each for each in topics if each[1]]


def _doubt_asked(entry: Entry) -> str | None:
    about = getattr(entry.subject, "notes", entry.basis.notes).about
    named = [each.name for each in about if each.kind == "ambiguity"]
    turns_on = {each.ambiguity.name for each in entry.others}
    is_asked = entry.origin != "ambiguity" and len(named) == 1 and named[0] in turns_on
    return named[0] if is_asked else None


def footnote(words: Words, item: Item) -> str:
    """Where the rule is, and on whose word the answer stands."""
    tr, entry = words.tr, item.entry
    stands, place = standing(entry), words.text(entry.basis.notes.place)
    parts = []
    if ruling := ruling_behind(entry):
        parts.append(words.sentence(signature(tr, ruling)))
    elif stands == "designer":
        parts.append(tr("The designer's ruling."))
    elif stands == "reading":
        parts.append(tr("Unofficial ruling."))
    if entry.basis.assumed:
        parts.append(tr("Rests on details that the rules do not give."))
    if place:
        parts.append(tr("See “{rule}”.", rule=place))
    return words.sentences(*parts)
