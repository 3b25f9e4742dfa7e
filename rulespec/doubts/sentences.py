"""The sentence behind a line of the rules, and the cues in it."""

from collections.abc import Sequence
from functools import cached_property

from rulespec.diagnostics import Span
from rulespec.proofreading.doubts import two_readings
from rulespec.proofreading.language import codes, language
from rulespec.proofreading.passages import passages
from rulespec.provenance import Quote
from rulespec.quotes.matching import sentences_in
from rulespec.quotes.passages import role
from rulespec.quotes.references import CrossReference
from rulespec.rulebooks.sentences import Sentence, language_of
from rulespec.spec import Spec

_NEARBY = 2


class Cues:
    """Those of one sentence. `senses` are as in senses.toml, and `doubts` as a language has."""

    def __init__(self, text: str, quote: Quote | None = None) -> None:
        code = language_of(text).partition("-")[0]
        self.text, self.quote = text, quote
        self._language = language(code if code in codes() else "en")
        sentence = Sentence(text, 1)
        cues = [cue for each in passages([sentence], self._language) for cue in each.cues]
        self.senses = {each.sense for each in cues}
        self.numbers = [int(each.value) for each in cues if each.value.isdecimal()]

    @cached_property
    def doubts(self) -> set[str]:
        found = two_readings([Sentence(self.text, 1)], self._language)
        return {each.original_mark.sense for each in found if each.original_mark}

    def settles(self, doubt: str) -> bool:
        return self._language.settles(doubt, self.text)


class Sentences:
    """What a spec quotes. With a `book`, the sentences round each quote are known too."""

    def __init__(self, spec: Spec, book: CrossReference | None = None) -> None:
        quotes = (quote for each in spec.declarations for quote in each.quotes)
        self._quotes, self._book = [each for each in quotes if role(each) == "rule"], book
        self._cues: dict[Quote, list[Cues]] = {}

    def quote_at(self, span: Span) -> Quote | None:
        """The nearest around it."""
        around = (
            each
            for each in self._quotes
            if each.part.span.file == span.file
            and each.part.span.line <= span.line <= each.part.last_line
        )
        return max(around, key=lambda each: len(each.parts), default=None)

    def behind(self, span: Span) -> list[Cues]:
        if not (quote := self.quote_at(span)):
            return []
        if quote not in self._cues:
            texts = sentences_in(" ".join(text for text, _ in quote.lines))
            self._cues[quote] = [Cues(each, quote) for each in texts]
        return self._cues[quote]

    def settle(self, doubt: str, spans: Sequence[Span]) -> bool:
        """Whether those behind these lines do, or their neighbours under the same heading."""
        found = [each for span in spans for each in self.behind(span)]
        every = self._book.originals if self._book else []
        quoted = {n for s in spans if self._book for n in self._book.behind(s.file, s.line)}
        for at, passage in enumerate(every):
            if passage in quoted:
                near = every[max(0, at - _NEARBY) : at + _NEARBY + 1]
                found += (Cues(each.text) for each in near if each.heading == passage.heading)
        return any(each.settles(doubt) for each in found)
