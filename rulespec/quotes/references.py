"""A spec's quotes, each found in its rulebook."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, product
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from rulespec.diagnostics import Diagnostic, InputError, Span, each_of, error
from rulespec.provenance import Part, Quote
from rulespec.quotes.matching import Finder, folded, sentences_in
from rulespec.quotes.passages import Miss, Passage, role
from rulespec.spec import Spec
from rulespec.syntax import files, nodes

if TYPE_CHECKING:
    from rulespec.rulebooks.reading import Rulebook

_RULES = ("rule", "ranking", "side", "everybody")


class CrossReference:
    """`passages` are the sentences of every rulebook, and `languages` begin with the original.

    `stale` quotes are in no sentence, and `vague` ones in several. `unquoted` rules cite nothing.
    The `aligned` languages are those whose sentences could be paired with the original's.
    Any `books` stand in for those that the spec names.
    """

    def __init__(self, spec: Spec, books: Sequence[Rulebook] = ()) -> None:
        self.spec = spec
        declared = [] if books else spec.rulebooks
        if not (declared or books):
            hint = 'add a line such as `rulebook en "rules.md"`'
            raise error("missing", Span(spec.name), "the spec names no rulebook", hint)
        books = books or each_of(declared, _read)
        self.languages = tuple(dict.fromkeys(each.lang for each in books))
        self.warnings: list[Diagnostic] = [found for each in books for found in each.warnings]
        self.notices: list[str] = []
        self._all = [passage for each in books for passage in _passages(each)]
        self.aligned = [each for each in self.languages[1:] if self._pair(books, each)]
        self._finder = Finder([each.text for each in self._all])
        self.stale: list[Miss] = []
        self.vague: list[Miss] = []
        self._found = {
            quote: self._quoted(quote) for each in spec.declarations for quote in each.quotes
        }
        for quote, passages in self._found.items():
            for passage in passages:
                passage.quotes.append(quote)
        for book, each in zip(books, declared, strict=False):
            for mark in each.marks:
                self._mark(mark, book.file)
        self._note_cases()
        self.passages = [each for each in self._all if _counts(each)]
        self.unquoted = list(self._unquoted())

    @property
    def exit_code(self) -> int:
        return int(bool(self.stale))

    @property
    def originals(self) -> list[Passage]:
        return [each for each in self.passages if each.lang == self.languages[0]]

    @property
    def added(self) -> list[Passage]:
        """The sentences of a translation that the original lacks, and the spec does not explain."""
        others = (each for each in self.passages if each.lang in self.aligned)
        return [each for each in others if not each.partners and each.status == "to_do"]

    def behind(self, file: str | PathLike[str], line: int) -> list[Passage]:
        """The sentences that a line of the spec encodes: those of the nearest quote around it."""
        path, resolved = Path(file).resolve(), cache(lambda name: Path(name).resolve())
        around = [
            each
            for each in self._found
            if each.part.span.line <= line <= each.part.last_line
            and resolved(each.part.span.file) == path
        ]
        return self._found[max(around, key=lambda each: len(each.parts))] if around else []

    def at(self, file: str | PathLike[str], line: int) -> list[Passage]:
        """The sentences that start on a line of a rulebook. Their `rules` say what quotes them."""
        path = Path(file).resolve()
        return [n for n in self.passages if n.line == line and Path(n.file).resolve() == path]

    def find(self, text: str) -> list[Passage]:
        """The sentences that hold `text`, unless it could be any of several."""
        return self._only(self._places(text, None))

    def _pair(self, books: Sequence[Rulebook], language: str) -> bool:
        from rulespec.proofreading.proofreader import partners

        try:
            links = partners(_joined(books, self.languages[0]), _joined(books, language))
        except InputError as problem:
            [found, *_] = problem.diagnostics
            self.notices.append(f"The sentences are not paired: {found.span}: {found.cause}.")
            return False
        passage_of = {id(each.sentence): each for each in self._all}
        for link in links:
            ours, theirs = ([passage_of[id(each)] for each in side] for side in link)
            for one, other in product(ours, theirs):
                one.partners.append(other)
                other.partners.append(one)
        return True

    def _places(self, text: str, place: str | None) -> list[list[Passage]]:
        runs = [self._all[each.start : each.stop] for each in self._finder.places(text)]
        return [run for run in runs if place and _is_at(run[0], place)] or runs

    def _only(self, runs: Sequence[list[Passage]]) -> list[Passage]:
        """A sentence that the rulebook repeats is one sentence."""
        is_one = len({folded("".join(each.text for each in run)) for run in runs}) == 1
        return [each for run in runs for each in run] if is_one else []

    def _quoted(self, quote: Quote) -> list[Passage]:
        if quote.authority not in (None, "rulebook"):
            return []
        together = " ".join(text for text, _ in quote.lines)
        if found := self._only(self._places(together, quote.place)):
            return found
        parts = (self._sought(text, span, quote.place) for text, span in quote.lines)
        return list(dict.fromkeys(each for part in parts for each in part))

    def _sought(self, text: str, span: Span, place: str | None = None) -> list[Passage]:
        """Of several sentences, only those that are missing go stale."""
        runs = self._places(text, place)
        if found := self._only(runs):
            return found
        if runs:
            self.vague.append(Miss(text, span, tuple(run[0] for run in runs)))
        elif len(parts := sentences_in(text)) > 1:
            return [each for part in parts for each in self._sought(part, span, place)]
        else:
            nearest = self._finder.nearest(text)
            self.stale.append(Miss(text, span, () if nearest is None else (self._all[nearest],)))
        return []

    def _mark(self, mark: nodes.NoRule, file: str) -> None:
        if not mark.is_heading:
            found = self._sought(mark.text, mark.span)
        else:
            own, wanted = [each for each in self._all if each.file == file], folded(mark.text)
            if not (found := [each for each in own if wanted and wanted in _titles(each)]):
                headings = [each for each in own if each.sentence.kind == "heading"]
                nearest = Finder([each.text for each in headings]).nearest(mark.text)
                near = () if nearest is None else (headings[nearest],)
                self.stale.append(Miss(mark.text, mark.span, near))
        for each in found:
            each.mark = mark.reason

    def _note_cases(self) -> None:
        """As in the FAQ, a case with no `source` has that of what it is `about`."""
        quoted = defaultdict[tuple[str, str], list[Passage]](list)
        for quote, passages in self._found.items():
            if role(quote) != "case" and quote.parts[0].kind != "variant":
                quoted[quote.part.kind, quote.part.name] += passages
        for case in self.spec.declarations:
            if case.keyword == "case" and not case.notes.source:
                for subject in case.notes.about:
                    for passage in quoted[subject.kind, subject.name]:
                        passage.tested_by.append(case.name)

    def _unquoted(self) -> Iterator[Part]:
        cited = {(n.span.file, n.span.line) for quote in self._found for n in quote.parts}
        for declared in self.spec.declarations:
            own: Sequence[nodes.Declaration] = [declared] * (declared.keyword in _RULES)
            if isinstance(declared, nodes.Phase):
                own = declared.actions if declared.actor else [declared]
            for each in own:
                is_explained = each.notes.source or each.notes.assumed
                if not is_explained and (each.span.file, each.span.line) not in cited:
                    last = max(part.span.line for part in nodes.walk([each]))
                    yield Part(each.keyword, each.name, each.span, last)


def cross_reference(spec: Spec) -> CrossReference:
    """Which sentence is which rule? It reads the rulebooks that the spec names."""
    return CrossReference(spec)


def if_readable(spec: Spec, notices: list[str]) -> CrossReference | None:
    """For work that can do without: a spec may be shared without its rulebook."""
    try:
        found = CrossReference(spec) if spec.rulebooks else None
    except InputError as problem:
        notices.append(f"The rulebook is left out: {problem.diagnostics[0].cause}.")
        return None
    notices += found.notices if found else ()
    return found


def _read(declared: nodes.Rulebook) -> Rulebook:
    from rulespec.rulebooks.reading import read_rulebook

    path = files.beside(declared.file.value, declared.file.span)
    return read_rulebook(path, declared.file.span, lang=declared.name, encoding=declared.encoding)


def _joined(books: Sequence[Rulebook], language: str) -> Rulebook:
    own = [each for each in books if each.lang == language]
    return replace(own[0], sentences=tuple(chain(*(each.sentences for each in own))))


def _passages(book: Rulebook) -> Iterator[Passage]:
    heading = ""
    for each in book.sentences:
        heading = f"{each.label} {each.text}".strip() if each.kind == "heading" else heading
        yield Passage(book.file, book.lang, each, heading)


def _counts(passage: Passage) -> bool:
    return passage.sentence.kind != "heading" or bool(passage.quotes)


def _titles(passage: Passage) -> set[str]:
    """Its heading, with and without a number."""
    number, _, title = passage.heading.partition(" ")
    is_numbered = any(map(str.isdigit, number)) or len(number) == 1
    return {folded(passage.heading), folded(title if is_numbered else passage.heading)}


def _is_at(passage: Passage, place: str) -> bool:
    own = passage.sentence
    pages = (f"{word} {own.page}" for word in ("", "p", "page") if own.page)
    return folded(place) in {folded(own.label), *_titles(passage), *map(folded, pages)} - {""}
