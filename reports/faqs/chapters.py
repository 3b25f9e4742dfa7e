"""The topic of the players' edition in which an entry stands, unless the editor says."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import NamedTuple

from reports.languages.translator import Translator
from reports.stories.words import Words, capitalised
from rulespec import ir
from rulespec.provenance import Notes
from rulespec.syntax import nodes
from variants.faqs.entries import Entry
from variants.faqs.raised.subjects import Raised
from variants.faqs.revisions.outlines import STANDING, Outline
from variants.faqs.topics import Topic
from variants.grouping import grouped

Part = IntEnum("Part", "setup play cards knowledge other end")
_HEADINGS = {
    Part.setup: r"(game )?set(ting)?[ _-]?up|preparation|(遊戲|游戏)?(準備|准备|設置|设置)",
    Part.play: r"(game ?|how to )?play(ing( the game)?)?",
    Part.end: r"(the )?end( of (the )?game)?|game end|winning( the game)?|(final )?scoring",
}
# What only says where to look, such as "page 3" or "§ 2.1", is no title.
_POINTER = re.compile(r"\b(pp?|pages?|sections?|rules?|chapters?|lines?)\b\.?\s*(?=\d)|[§¶]", re.I)
_NUMBER = re.compile(r"(第\s*)?(\d[\d.,，、\s-]*)[頁页節节章]?")  # noqa: RUF001
# With no more questions about play than this, a topic for each phase would be a bare list.
_MOST_UNDIVIDED = 10
_ORIGINS = ("case", "ruling", "edge", "ambiguity")


class Chapter(NamedTuple):
    """`written` is its title as the editor's file would have it, in the spec's language."""

    part: Part
    title: str
    written: str


def chapters(
    words: Words, outline: Outline, entries: Mapping[str, Entry]
) -> dict[Chapter, list[str]]:
    """The ids in each, all in the order of play."""
    play = _Play(words, outline)
    phases = {name: play.phase_of(each) for name, each in entries.items()}
    own = {name: _own_chapter(words, each) for name, each in entries.items()}
    usual: dict[int | None, Counter[Chapter]] = {}
    for name, chapter in own.items():
        if chapter and chapter.part == Part.play:
            usual.setdefault(phases[name], Counter())[chapter] += 1
    left = Counter(phases[name] for name in own if not own[name] and phases[name] in play.acting)
    is_divided = left.total() > _MOST_UNDIVIDED and not usual

    def chapter_of(name: str) -> Chapter:
        phase = phases[name]
        beside = usual.get(phase) if phase in play.acting else None
        if found := own[name] or (beside and max(sorted(beside), key=beside.__getitem__)):
            return found
        return play.chapter(phase, by_name=is_divided and left[phase] > 1)

    def order(name: str) -> tuple[object, ...]:
        entry, span = entries[name], entries[name].basis.span
        origin = _ORIGINS.index(entry.origin) + 1 if entry.origin in _ORIGINS else 0
        if isinstance(entry.subject, Raised):
            return False, bool(entry.subject.names)
        span = getattr(entry.subject, "span", span)
        return True, _numbers(entry.basis.notes), origin, span.file, span.line, name

    def place(chapter: Chapter) -> tuple[object, ...]:
        known = sorted(n for each in found[chapter] if (n := phases[each]) is not None)
        middle = known[len(known) // 2] if known else words.game.over
        cited = play.cited.index(chapter.written) if chapter.written in play.cited else None
        is_general = chapter == _fixed(words, chapter.part)
        return chapter.part, not is_general, cited is None, cited, middle, chapter.written

    found = grouped(sorted(entries, key=order), chapter_of)
    return {each: found[each] for each in sorted(found, key=place)}


def _fixed(words: Words, part: Part) -> Chapter:
    def title(tr: Translator) -> str:
        if part == Part.setup:
            return tr("Setting up")
        if part == Part.play:
            return tr("Playing the game")
        if part == Part.cards:
            return tr("Cards and effects")
        if part == Part.knowledge:
            return tr("What you may know")
        return tr("Ending and winning") if part == Part.end else tr("Other questions")

    return Chapter(part, title(words.tr), title(Translator()))


def _own_chapter(words: Words, entry: Entry) -> Chapter | None:
    subject, place = entry.subject, entry.basis.notes.place or ""
    if isinstance(subject, Raised) and subject.part != "play":
        return _fixed(words, Part[subject.part])
    if isinstance(subject, Topic) and subject.kind in ("tie", "loss"):
        return _fixed(words, Part.end)
    if not (title := _title(place)):
        return None
    if part := part_named(title):
        return _fixed(words, part)
    return Chapter(Part.play, _title(words.text(place)) or title, title)


def part_named(title: str) -> Part | None:
    """If it is one of the usual headings for set-up, play or the end."""
    return next((n for n, pattern in _HEADINGS.items() if re.fullmatch(pattern, title, re.I)), None)


def _title(place: str) -> str:
    first = _POINTER.sub("", re.split("[;；]", place)[0])  # noqa: RUF001
    return capitalised(_NUMBER.sub("", first).strip(" ,.:()"))


def see(words: Words, place: str) -> str:
    """A heading is quoted, each by itself, and a page is not."""
    parts = re.split(r"\s*[;；]\s*", words.text(place))  # noqa: RUF001
    if len(parts) > 1 and all(map(_title, place.split(";"))):
        quoted = [words.tr("“{heading}”", heading=each) for each in parts]
        return words.tr("See {page}.", page=words.joined(quoted))
    if _title(place):
        return words.tr("See “{rule}”.", rule=words.text(place))
    return words.tr("See {page}.", page=words.text(place))


def _numbers(notes: Notes) -> list[int]:
    return [int(n[:9]) for n in re.findall("[0-9]+", notes.place or "")] or [10**9]


class _Play:
    """In which declared phase each part of the rules first comes into play."""

    def __init__(self, words: Words, outline: Outline) -> None:
        self._words, game = words, words.game
        declared = {n.name: n for n in outline.rules if isinstance(n, nodes.Phase)}
        numbers = {name: game.phase_names.numbers[name] for name in declared}
        self._first_choice = min((numbers[n] for n in declared if declared[n].actor), default=0)
        self.acting = {n for n in numbers.values() if n >= self._first_choice}
        self._phases = dict(numbers)
        for name in sorted(declared, key=lambda each: not declared[each].actor):
            reached = outline.reach([declared[name]])
            owners = [declared[name], *(n for each in reached for n in outline.named.get(each, ()))]
            for each in (*reached, *(n.name for n in nodes.with_actions(owners))):
                self._phases.setdefault(each, numbers[name])
        # What only the ranking reads is about the end.
        for name in outline.reach(n for n in outline.rules if isinstance(n, STANDING)):
            self._phases.setdefault(name, game.over)
        self._phases["ranking"] = game.over
        in_order = (quote for each in (*declared.values(), *outline.rules) for quote in each.quotes)
        self.cited = list(dict.fromkeys(_title(each.place or "") for each in in_order))

    def phase_of(self, entry: Entry) -> int | None:
        found = next((self._phases[n] for n in self._names(entry) if n in self._phases), None)
        # The deal is the first to use the deck, but that is not when it runs out.
        is_of_play = isinstance(entry.subject, Raised) and entry.subject.part == "play"
        return None if is_of_play and found == 0 < self._first_choice else found

    def _names(self, entry: Entry) -> Iterator[str]:
        subject = entry.subject
        yield from (each.name or each.kind for each in getattr(subject, "notes", Notes()).about)
        yield from subject.names if isinstance(subject, Raised) else ()
        if isinstance(subject, ir.Case):
            yield from (line.name for line in subject.script[::-1] if isinstance(line, ir.Attempt))
        yield from [entry.basis.owner.name] if entry.basis.owner else ()
        yield from [subject.name] if isinstance(subject, ir.Ambiguity | Topic) else ()

    def chapter(self, number: int | None, *, by_name: bool) -> Chapter:
        words, game = self._words, self._words.game
        if number is None or number == game.over:
            return _fixed(words, Part.play if number is None else Part.end)
        name = game.phases[number].name
        if number < self._first_choice:
            return _fixed(words, Part.play if number else Part.setup)
        if part := part_named(name.replace("_", " ")):
            return _fixed(words, part)
        if not (by_name and words.shows("phase", name)):
            return _fixed(words, Part.play)
        titles = (capitalised(each.name("phase", name)) for each in (words, Words(game)))
        return Chapter(Part.play, *titles)
