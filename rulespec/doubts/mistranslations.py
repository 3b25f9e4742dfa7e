"""A finding of proofreading, as a reading of the rule that quotes its sentence."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from rulespec.configuration import Choice, Configuration
from rulespec.doubts.changes import Changes
from rulespec.doubts.proposals import Proposal, amended, names_of, proposals, unused_name
from rulespec.doubts.sentences import Cues, Sentences
from rulespec.doubts.sites import Sites
from rulespec.proofreading.findings import Finding, Proofreading
from rulespec.proofreading.senses import SENSES
from rulespec.provenance import Quote
from rulespec.quotes.matching import folded, words
from rulespec.quotes.references import CrossReference
from rulespec.spec import Spec
from rulespec.syntax import nodes

# A question that has this share of a sentence's words only asks whether the sentence holds.
_RESTATED = 0.7
_READINGS = {"original": "As the original has it", "translation": "As the translation has it"}
_NO = re.compile(r"(no|non|nein)\b|[不否]", re.IGNORECASE)
_TOPICS = {
    "floor": ("floor", "no_floor"),
    "rounding": ("rounded_up", "rounded_down"),
    "tie": ("tie", "picked"),
    "up_to": ("none_allowed", "none_refused"),
    **dict.fromkeys(("inclusive", "between"), ("included", "excluded")),
    **dict.fromkeys(("should", "vague", "may_not"), ("may", "must")),
}


class ChangedRule(NamedTuple):
    """A reading that the spec declares, or else that of a `proposal`."""

    choice: Choice
    proposal: Proposal | None = None


class Mistranslations:
    """The spec's quotes are sought in the original that was proofread, whichever it names."""

    def __init__(self, spec: Spec, configuration: Configuration, result: Proofreading) -> None:
        self._spec, self._configuration, self._result = spec, configuration, result
        self._book = CrossReference(spec, [result.original])
        self._passages = {id(each.sentence): each for each in self._book.passages}
        self._taken = names_of(spec)

    @property
    def is_quoted(self) -> bool:
        return any(each.quotes for each in self._book.passages)

    @cached_property
    def _sites(self) -> Sites:
        return Sites(self._spec, self._configuration, Sentences(self._spec))

    @cached_property
    def _discovered(self) -> list[Proposal]:
        return [*proposals(self._spec, self._configuration)]

    def rule_for(self, finding: Finding) -> ChangedRule | None:
        mark = finding.original_mark
        own = [mark.sentence] if mark else finding.original
        passages = [self._passages[id(each)] for each in own if id(each) in self._passages]
        if not passages:
            return None
        cues = Cues(" ".join(each.text for each in passages))
        rules = [*dict.fromkeys(quote for each in passages for quote in each.rules)]
        questions = [quote for each in passages for quote in each.questions]
        declared = [*self._declared(finding, cues, questions)]
        if finding.kind == "two_readings" and not declared:
            return self._doubted(finding, rules)
        return (
            ChangedRule(declared[0]) if len(declared) == 1 else self._derived(finding, cues, rules)
        )

    def _derived(self, finding: Finding, cues: Cues, quotes: Sequence[Quote]) -> ChangedRule | None:
        if not quotes or not (change := Changes(self._sites, finding, cues, quotes).only_one()):
            return None
        self._taken.add(name := unused_name(f"line_{finding.original_line}", self._taken))
        question, under = "Which does the rule follow?", self._configuration
        if not (made := amended(self._spec, under, name, question, _READINGS, cues, change.write)):
            return None
        proposal = Proposal(finding.kind, change.span, change.text, *made)
        return ChangedRule(Choice(name, "translation"), proposal)

    def _doubted(self, finding: Finding, quotes: Sequence[Quote]) -> ChangedRule | None:
        cue = finding.original_mark.sense if finding.original_mark else ""
        found = [
            each
            for each in (self._discovered if quotes else ())
            if each.topic in _TOPICS.get(cue, (cue,))
            if self._sites.sentences.quote_at(each.span) in quotes
        ]
        if len(found) != 1:
            return None
        declared = found[0].spec.declarations[-1]
        assert isinstance(declared, nodes.Ambiguity)
        return ChangedRule(Choice(declared.name, declared.readings[1].name), found[0])

    def _declared(self, finding: Finding, cues: Cues, quotes: Sequence[Quote]) -> Iterator[Choice]:
        names = {each.parts[0].name for each in quotes if each.parts[0].kind == "ambiguity"}
        translated = folded("".join(each.text for each in finding.translation))
        for each in self._spec.game(self._configuration).ambiguities:
            for at, reading in enumerate(each.readings if each.name in names else ()):
                is_cited = bool(translated) and folded(reading.notes.source or "") == translated
                is_named = self._is_named(reading.name)
                says_so = _says(finding, cues, each.question, reading.text, is_named=is_named)
                if at != each.chosen and (is_cited or says_so):
                    yield Choice(each.name, reading.name)

    def _is_named(self, reading: str) -> bool:
        """After the translation, or its language."""
        other = self._result.translation
        tag = (
            other.lang.lower().replace("-", "_")
            if other and self._result.mode != "editions"
            else ""
        )
        return reading.lower() in {tag, tag.partition("_")[0], "translation", "translated"}


def _says(finding: Finding, cues: Cues, question: str, answer: str, *, is_named: bool) -> bool:
    """Whether a reading has the slip's own cue, or answers no to a question about that cue."""
    old, new, said = finding.original_mark, finding.translation_mark, Cues(answer)
    if finding.kind == "two_readings":
        return bool(old and Cues(f"{question} {answer}").settles(old.sense))
    if finding.kind == "number":
        return bool(new and [*map(str, said.numbers)] == [new.value])
    if finding.kind == "who":
        return bool(new and new.sense in said.senses)
    if not _NO.match(answer):
        return False
    if finding.kind == "dropped":
        own = {"i" if each == "you" else each for each in words(cues.text)}
        return len(own & {*words(question)}) >= _RESTATED * len(own)
    kinds = {SENSES[each].kind for each in Cues(question).senses if each in SENSES}
    is_about = bool(old and old.sense in Cues(question).senses)
    if finding.kind == "limit":
        is_about = not new or new.sense == "exactly"
        is_about &= "limit" in kinds or bool({*cues.numbers} & {*Cues(question).numbers})
    return is_named and is_about
