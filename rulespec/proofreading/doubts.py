"""Sentences that are open to two readings."""

from collections.abc import Iterator, Sequence

from rulespec.proofreading.findings import Finding, Mark
from rulespec.proofreading.language import Language
from rulespec.rulebooks.sentences import Sentence

_NEARBY = 2


def two_readings(sentences: Sequence[Sentence], language: Language) -> Iterator[Finding]:
    """The mark's `sense` names the doubt, as the language's file does."""
    texts = [language.fold(each.text) for each in sentences]
    doubts = language.doubts()
    for at, sentence in enumerate(sentences):
        taken = set()
        for doubt in doubts if sentence.kind != "heading" else ():
            if not (found := doubt.cue.search(texts[at])):
                continue
            around = texts[max(0, at - _NEARBY) : at + _NEARBY + 1] if doubt.nearby else [texts[at]]
            start, end = found.span(found.lastindex or 0)
            if start not in taken and not (doubt.unless and any(map(doubt.unless.search, around))):
                taken.add(start)
                mark = Mark(sentence.text[start:end], sentence, doubt.name)
                yield Finding("two_readings", (sentence,), (), mark)
