"""Which entry of a FAQ answers each question, and which questions have none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Literal

from reports.asked.files import read_questions
from reports.asked.index import Index
from reports.asked.terms import terms_of
from reports.catalogues.finding import catalogues_of, translator
from reports.faqs.editions import Edition, Item
from reports.languages.tags import ENGLISH
from rulespec import Spec
from rulespec.diagnostics import Diagnostic
from rulespec.plurals import counted
from rulespec.rulebooks.blocks import Line
from rulespec.rulebooks.sentences import language_of
from variants import Faq
from variants.grouping import grouped

_SURE, _POSSIBLE, _LEAD = 0.55, 0.3, 0.1
_UNPRINTED = 0.15
_CANDIDATES = 3

Verdict = Literal["likely", "perhaps", "none"]


@dataclass(frozen=True)
class Match:
    """`entries` are the likeliest first."""

    line: int
    question: str
    verdict: Verdict
    fit: float
    entries: tuple[Item, ...]


@dataclass(frozen=True)
class Answers:
    faq: Faq
    matches: tuple[Match, ...]
    warnings: tuple[Diagnostic, ...] = ()
    notices: tuple[str, ...] = ()


class Questions:
    """Read before the FAQ is made, so that a wrong file or language costs no waiting."""

    def __init__(self, spec: Spec, file: Path, lang: str = ENGLISH) -> None:
        self._warnings: list[Diagnostic] = []
        self._lines = read_questions(file, self._warnings)
        self._tags = {each: language_of(each.text) for each in self._lines}
        # Every catalogue in a language that was asked in. A short question may hide its script.
        asked = {tag.partition("-")[0] for tag in self._tags.values()}
        kept = (tag for tag in catalogues_of(spec).values() if tag)
        wanted = [lang, ENGLISH, *(tag for tag in kept if tag.partition("-")[0] in asked)]
        self._translators = [translator(spec, each) for each in dict.fromkeys(wanted)]

    def answered_by(self, faq: Faq) -> Answers:
        editions = [Edition(faq, tr).items for tr in self._translators]
        searches = [_Search(each, self._lines) for each in editions]
        matches = [
            max((each.match(line) for each in searches), key=lambda found: found.fit)
            for line in self._lines
        ]
        known = {each.tag.partition("-")[0] for each in searches} | {"und"}
        foreign = grouped(self._tags.values(), lambda tag: tag)
        notices = (
            f"The FAQ has no catalogue for {tag}, the language of {counted(len(own), 'question')}. "
            "`rulespec translate` starts one."
            for tag, own in foreign.items()
            if tag.partition("-")[0] not in known
        )
        return Answers(faq, tuple(matches), tuple(self._warnings), tuple(notices))


class _Search:
    """Of the FAQ in one language."""

    def __init__(self, items: Mapping[str, Item], lines: Sequence[Line]) -> None:
        self._items = items
        texts = {name: (each.question, each.answer) for name, each in items.items()}
        self.tag = language_of(" ".join(text for pair in texts.values() for text in pair))
        self._index = Index(texts, self.tag)
        self._terms = dict(zip(lines, terms_of([e.text for e in lines], self.tag), strict=True))

    def match(self, line: Line) -> Match:
        fits = [each for each in self._index.fits(self._terms[line]) if each[1] >= _POSSIBLE]
        # What players are not given should not hide what they are.
        fits.sort(key=lambda each: _UNPRINTED * bool(self._items[each[0]].left_out) - each[1])
        entries = tuple(self._items[name] for name, _ in fits[:_CANDIDATES])
        fit, second, *_ = (*(each for _, each in fits), 0, 0)
        is_sure = fit >= _SURE and fit - second >= _LEAD
        verdict: Verdict = "likely" if is_sure else "perhaps" if fits else "none"
        return Match(line.number, line.text, verdict, fit, entries)


def find_answers(faq: Faq, file: str | PathLike[str], *, lang: str = ENGLISH) -> Answers:
    """Which entry answers each question in the file? `lang` names a catalogue to search too."""
    return Questions(faq.spec, Path(file), lang).answered_by(faq)
