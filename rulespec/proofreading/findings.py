"""What proofreading finds, as data."""

from dataclasses import dataclass
from typing import Literal

from rulespec.diagnostics import Diagnostic
from rulespec.rulebooks.reading import Rulebook
from rulespec.rulebooks.sentences import Sentence

Sentences = tuple[Sentence, ...]

# Weightiest first.
KINDS = (
    "win_lose",
    "number",
    "negation",
    "dropped",
    "who",
    "limit",
    "to_by",
    "may_must",
    "before_after",
    "opposite",
    "any_each",
    "only",
    "added",
    "glossary",
    "term",
    "simplified",
    "reworded",
    "two_readings",
)


@dataclass(frozen=True)
class Mark:
    """Words as they stand. `sense` is one of senses.toml, and a number has a `value`."""

    text: str
    sentence: Sentence
    sense: str = ""
    value: str = ""


@dataclass(frozen=True)
class Finding:
    """The sentences that go together, and the words in which they differ, if a side has any.

    `expected` is the usual term, the glossary's, or the Traditional characters.
    """

    kind: str
    original: tuple[Sentence, ...]
    translation: tuple[Sentence, ...]
    original_mark: Mark | None = None
    translation_mark: Mark | None = None
    expected: str = ""

    @property
    def original_line(self) -> int | None:
        return _line(self.original, self.original_mark)

    @property
    def translation_line(self) -> int | None:
        return _line(self.translation, self.translation_mark)


@dataclass(frozen=True)
class Proofreading:
    """`links` has the sentences that go together. Findings come weightiest first."""

    mode: Literal["translation", "editions", "alone"]
    original: Rulebook
    translation: Rulebook | None
    links: tuple[tuple[Sentences, Sentences], ...]
    findings: tuple[Finding, ...]
    warnings: tuple[Diagnostic, ...] = ()

    @property
    def exit_code(self) -> int:
        return 1 if self.findings else 0


def _line(sentences: tuple[Sentence, ...], mark: Mark | None) -> int | None:
    return mark.sentence.line if mark else sentences[0].line if sentences else None
