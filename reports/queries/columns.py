"""What the writer and the reader of a query sheet agree on."""

import re
from collections.abc import Iterator
from enum import Enum
from hashlib import sha256
from itertools import count, product
from string import ascii_uppercase
from typing import NamedTuple

from reports.languages.translator import Translator
from rulespec.quotes.matching import folded

ABOUT = "About"
_REFERENCE = re.compile(r"(\S+)((?: [A-Z]+=\S+)+) #([0-9a-f]{8}) (.+)")

Column = Enum(
    "Column",
    "NUMBER SENTENCE TRANSLATION QUESTION CHOICES STAKE EXAMPLE CHOICE WORDS AUTHOR DATE REFERENCE",
)


def headings(tr: Translator) -> dict[Column, str]:
    """A column is known again by its English heading, so those must never change."""
    return {
        Column.NUMBER: tr.used("as a column's heading: the question's number", "No."),
        Column.SENTENCE: tr("Sentence"),
        Column.TRANSLATION: tr("Translation"),
        Column.QUESTION: tr("Question"),
        Column.CHOICES: tr("Choices"),
        Column.STAKE: tr("What is at stake"),
        Column.EXAMPLE: tr("Example"),
        Column.CHOICE: tr("Your choice"),
        Column.WORDS: tr("Your answer in words"),
        Column.AUTHOR: tr("Your name"),
        Column.DATE: tr("Date"),
        Column.REFERENCE: tr("Reference"),
    }


def letters() -> Iterator[str]:
    return ("".join(each) for size in count(1) for each in product(ascii_uppercase, repeat=size))


def digest(text: str) -> str:
    return sha256(text.encode(errors="backslashreplace")).hexdigest()[:8]


class Reference(NamedTuple):
    """It travels in its row, so a letter keeps its reading however the sheet or the spec changes.

    `question` is a digest, which shows if the row has come to ask something else.
    """

    name: str
    readings: dict[str, str]
    question: str
    game: str

    def __str__(self) -> str:
        readings = " ".join(f"{letter}={name}" for letter, name in self.readings.items())
        return f"{self.name} {readings} #{self.question} {self.game}"


def question_digest(question: str) -> str:
    return digest(folded(question))


def reference_in(text: str) -> Reference | None:
    if not (found := _REFERENCE.fullmatch(" ".join(text.split()))):
        return None
    readings = dict(each.split("=", 1) for each in found[2].split())
    # These become names in a spec, where they must not be able to say anything more.
    is_safe = all(name.isidentifier() for name in (found[1], *readings.values()))
    return Reference(found[1], readings, found[3], found[4]) if is_safe else None
