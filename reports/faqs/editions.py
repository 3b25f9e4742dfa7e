"""A FAQ with its editor's work: what each entry then says, and whether players get it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from reports.faqs.answers import Answer, sections
from reports.faqs.chapters import Chapter, Part, chapters, part_named
from reports.faqs.printable import players_answer, written_answer
from reports.faqs.standings import standing
from reports.languages import contexts
from reports.languages.translator import Translator
from reports.stories.words import Words
from rulespec import ir
from rulespec.provenance import Notes
from variants.faqs.edits import Edit, Edits, read_edits
from variants.faqs.entries import Entry, Ruled
from variants.faqs.gathering import Faq
from variants.faqs.revisions.reviews import Absence, Review, Status

LeftOut = Literal["hidden", "unprintable", "repeated", "extra"]
# Two questions that turn on one doubt, and share so much of their words, are one question.
_SHARED_WORDS = 0.5


@dataclass(frozen=True)
class Item:
    """`found` is what the rules gave, and `question` and `answer` are what players get."""

    id: str
    found: Answer
    edit: Edit
    status: Status
    question: str
    answer: str
    left_out: LeftOut | None

    @property
    def entry(self) -> Entry:
        return self.found.entry

    @property
    def is_rewritten(self) -> bool:
        return bool(self.edit.question or self.edit.answer) and not self.status.is_stale

    @property
    def written_by(self) -> str:
        """Of the answer."""
        if self.is_rewritten and self.edit.answer:
            return "editor"
        subject = self.entry.subject
        is_authors = written_answer(self.entry) or isinstance(subject, ir.Ambiguity | Ruled)
        return "author" if is_authors else "rulespec"


class Heading(NamedTuple):
    """A topic of the players' edition. `written` is its title in the editor's file."""

    title: str
    written: str
    items: list[Item]


class Edition:
    """`sections` are the editor's, with every entry, and `topics` the players'."""

    def __init__(self, faq: Faq, tr: Translator | None = None, edits: Edits | None = None) -> None:
        self.faq, self.words = faq, Words(faq.game, tr)
        self.edits = edits or read_edits(faq.spec)
        self.review = Review(faq, self.edits)
        ids = {id(entry): name for name, entry in self.review.entries.items()}
        found = sections(faq, self.words.tr)
        answers = {ids[id(each.entry)]: each for _, part in found for each in part}
        self.items = {name: self._item(name, each) for name, each in answers.items()}
        self.items |= {each.id: replace(each, left_out="repeated") for each in self._repeated()}
        self.sections = [
            (title, [self.items[ids[id(each.entry)]] for each in part]) for title, part in found
        ]

    @property
    def printed(self) -> dict[str, Item]:
        return {name: each for name, each in self.items.items() if not each.left_out}

    @cached_property
    def absent(self) -> dict[str, Absence]:
        return dict(self.review.absent())

    def _item(self, name: str, found: Answer) -> Item:
        edit, status = self.edits.of(name), self.review.status(name)
        words, question, answer = Words(found.entry.game, self.words.tr), "", ""
        if not status.is_stale:
            question = words.text(edit.question)
            answer = edit.answer and words.tr.lookup(edit.answer, contexts.of_answer(name))
        answer = answer or players_answer(words, found.entry, found.answer)
        left_out: LeftOut | None = None
        if edit.hide:
            left_out = "hidden"
        elif not answer and (edit.hide is None or status.is_stale or found.entry.outdated):
            left_out = "unprintable"
        elif status.state == "extra":
            left_out = "extra"
        texts = question or found.question, answer or found.answer
        return Item(name, found, edit, status, *texts, left_out)

    def _repeated(self) -> Iterator[Item]:
        """The ambiguities that another printed entry asks too, unless the editor wants them."""
        printed = self.printed.values()
        others = [each.entry for each in printed if each.entry.origin != "ambiguity"]
        for each in (each for each in printed if each.entry.origin == "ambiguity"):
            is_wanted = each.edit.hide is False or each.edit.question or each.edit.answer
            if not is_wanted and any(_asks_the_same(other, each.entry) for other in others):
                yield each

    @cached_property
    def topics(self) -> list[Heading]:
        """What the editor has not placed joins its like, or else keeps its usual topic."""
        words, printed, groups = self.words, self.printed, self.edits.groups
        found = {n.title: Heading(words.text(n.title), n.title, []) for n in groups}
        homes = {name: group.title for group in groups for name in group.ids}
        for name in (each for each in homes if each in printed):
            found[homes[name]].items.append(printed[name])
        places = dict.fromkeys(found, (Part.play, 0))
        entries = {name: each.entry for name, each in printed.items()}
        for chapter, ids in chapters(words, self.review.facts.outline, entries).items():
            home = self._home(chapter, ids, homes)
            if home not in found:
                found[home], places[home] = Heading(chapter.title, home, []), (chapter.part, 1)
            elif chapter.part == Part.end and groups and home == groups[-1].title:
                places[home] = Part.end, 0
            found[home].items.extend(printed[name] for name in ids if name not in homes)
        return [found[n] for n in sorted(found, key=places.__getitem__) if found[n].items]

    def _home(self, chapter: Chapter, ids: list[str], homes: dict[str, str]) -> str:
        """The editor's topic of that name, or the one to which most of the chapter has gone."""
        is_general = chapter.part in (Part.setup, Part.end)
        for title in (each.title for each in self.edits.groups):
            if title == chapter.written or (is_general and part_named(title) == chapter.part):
                return title
        shares = Counter(homes[name] for name in ids if name in homes)
        return shares.most_common(1)[0][0] if 2 * shares.total() > len(ids) else chapter.written


def _asks_the_same(entry: Entry, doubt: Entry) -> bool:
    """Whether the author says that this doubt alone decides it, or it does and reads alike."""
    ambiguity = doubt.subject
    assert isinstance(ambiguity, ir.Ambiguity)
    about = getattr(entry.subject, "notes", Notes()).about
    turns_on = any(each.ambiguity.name == ambiguity.name for each in entry.others)
    if [each.name for each in about if each.kind == "ambiguity"] == [ambiguity.name]:
        stands = standing(doubt)
        if standing(entry) == stands and (turns_on or stands == "reading"):
            return True
        turns_on = True
    one, other = (
        set(re.findall(r"\w{4,}", text.casefold()))
        for text in (entry.written_question or "", ambiguity.question)
    )
    is_alike = len(one & other) >= _SHARED_WORDS * max(len(one), len(other), 1)
    return turns_on and is_alike and standing(entry) == standing(doubt)
