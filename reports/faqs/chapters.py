"""The topic of the players' edition in which an entry stands, unless the editor says."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from reports.stories.words import Words, capitalised
from rulespec import ir
from rulespec.ir.analysis import walk
from variants.faqs.entries import Entry
from variants.faqs.raised.subjects import Raised
from variants.faqs.topics import Topic
from variants.grouping import grouped

_SETUP, _PLAY, _CARDS, _KNOWLEDGE, _OTHER, _END = range(6)
_PARTS = {"setup": _SETUP, "cards": _CARDS, "knowledge": _KNOWLEDGE, "end": _END}
_SETUP_TITLE = re.compile(r"set(ting)?[ _-]?up|preparation|components|遊戲準備|设置|設置", re.I)
_END_TITLE = re.compile(r"(the )?end( of (the )?game)?|game end|winning|(final )?scoring", re.I)
# What only says where to look, such as "page 3" or "§ 2.1", is no title.
_NUMBERS = re.compile(r"\b(pp?|pages?|sections?|rules?|chapters?|lines?)\b\.?\s*(?=\d)|[§¶]", re.I)
_TAIL = re.compile(r"[\s,，、]*(第\s*)?\d.*|[;；].*")  # noqa: RUF001


class Chapter(NamedTuple):
    part: int
    title: str


def chapters(words: Words, entries: Sequence[Entry]) -> list[tuple[str, list[Entry]]]:
    """In the order of play."""
    play = _Play(words)
    phases = {id(each): play.phase_of(each) for each in entries}
    own = {id(each): _own_chapter(words, each) for each in entries}
    usual: dict[int | None, Counter[Chapter]] = {}
    for key, chapter in own.items():
        if chapter and chapter.part == _PLAY and phases[key] is not None:
            usual.setdefault(phases[key], Counter())[chapter] += 1

    def chapter_of(entry: Entry) -> Chapter:
        phase = phases[id(entry)]
        beside = usual.get(phase)
        return own[id(entry)] or (
            max(sorted(beside), key=beside.__getitem__) if beside else play.chapter(phase)
        )

    def order(pair: tuple[Chapter, list[Entry]]) -> tuple[int, float]:
        known = sorted(n for each in pair[1] if (n := phases[id(each)]) is not None)
        return pair[0].part, known[len(known) // 2] if known else len(words.game.phases)

    found = sorted(grouped(entries, chapter_of).items(), key=order)
    return [(chapter.title, each) for chapter, each in found]


def _fixed(words: Words, part: int) -> Chapter:
    tr = words.tr
    if part == _SETUP:
        return Chapter(part, tr("Setting up"))
    if part == _PLAY:
        return Chapter(part, tr("Playing the game"))
    if part == _CARDS:
        return Chapter(part, tr("Cards and effects"))
    if part == _KNOWLEDGE:
        return Chapter(part, tr("What you may know"))
    return Chapter(part, tr("Ending and winning") if part == _END else tr("Other questions"))


def _own_chapter(words: Words, entry: Entry) -> Chapter | None:
    subject = entry.subject
    if isinstance(subject, Raised) and subject.part in _PARTS:
        return _fixed(words, _PARTS[subject.part])
    if isinstance(subject, Topic) and subject.kind in ("tie", "loss"):
        return _fixed(words, _END)
    place = entry.basis.notes.place or ""
    if not (title := _title(place)):
        return None
    if _SETUP_TITLE.fullmatch(title) or _END_TITLE.fullmatch(title):
        return _fixed(words, _SETUP if _SETUP_TITLE.fullmatch(title) else _END)
    return Chapter(_PLAY, capitalised(_title(words.text(place)) or title))


def _title(place: str) -> str:
    return _TAIL.sub("", _NUMBERS.sub("", place)).strip(" ,.:")


class _Play:
    """In which phase each part of the rules first comes into play."""

    def __init__(self, words: Words) -> None:
        self._words, game = words, words.game
        self._phases: dict[str, int] = {}
        for number, phase in enumerate(game.phases):
            code = [*filter(None, [phase.procedure]), *(each.procedure for each in phase.actions)]
            self._phases.setdefault(phase.name, number)
            for each in walk(code):
                if isinstance(each, ir.Visit):
                    self._phases.setdefault(game.sites[each.site].name, number)

    def phase_of(self, entry: Entry) -> int | None:
        about = getattr(entry.subject, "notes", entry.basis.notes).about
        names = [*(each.name for each in about), *getattr(entry.subject, "names", ())]
        names += [entry.basis.owner.name] if entry.basis.owner else []
        return next((self._phases[each] for each in names if each in self._phases), None)

    def chapter(self, number: int | None) -> Chapter:
        return _fixed(self._words, _OTHER if number is None else _PLAY)
