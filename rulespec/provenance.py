"""Where a rule or a figure comes from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from rulespec.diagnostics import Span

AUTHORITIES = ("rulebook", "designer", "house")
SUBJECTS = ("rule", "action", "phase", "define", "ranking", "edge", "ambiguity")


@dataclass(frozen=True)
class Subject:
    """A declaration that a case or an edge is about. The ranking has no name."""

    kind: str
    name: str
    span: Span = field(compare=False)


@dataclass(frozen=True)
class Notes:
    """If it `is_borrowed`, the source is that of something named in `about`.

    What is cited changes no verdict, so `hash=False` keeps it out of the keys of caches.
    """

    source: str | None = field(default=None, hash=False)
    place: str | None = field(default=None, hash=False)
    authority: str | None = field(default=None, hash=False)
    wording: str | None = None
    answer: str | None = None
    assumed: str | None = None
    inert: str | None = None
    situation: str | None = None
    about: tuple[Subject, ...] = ()
    is_borrowed: bool = field(default=False, hash=False)


@dataclass(frozen=True)
class Part:
    """A declaration, action, reading or `statement`. `span` is its first line."""

    kind: str
    name: str
    span: Span
    last_line: int

    def __str__(self) -> str:
        return self.name if self.kind == "statement" else f"{self.kind} {self.name}".strip()


@dataclass(frozen=True)
class Quote:
    """The `source` lines under the last of `parts`, each of which lies in the one before."""

    lines: tuple[tuple[str, Span], ...]
    parts: tuple[Part, ...]
    place: str | None = None
    authority: str | None = None

    @property
    def part(self) -> Part:
        return self.parts[-1]


@dataclass(frozen=True)
class Ruling:
    """An answer from whoever may give one: a `reading`, their own words, or both.

    It has a `question` if no ambiguity asks it. `date` is as it was written.
    """

    name: str
    question: str
    reading: str
    answer: str
    author: str
    date: str
    span: Span = field(compare=False)


def by_date(rulings: Sequence[Ruling]) -> tuple[Ruling, ...]:
    """The oldest first. One with no date such as 2027-01-31 is newer than those above it."""
    latest, keyed = "", []
    for each in rulings:
        date = each.date if re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", each.date) else latest
        latest = max(latest, date)
        keyed.append((date, each))
    return tuple(each for _, each in sorted(keyed, key=lambda pair: pair[0]))


def deciding(rulings: Sequence[Ruling]) -> Ruling | None:
    """The newest that names a reading."""
    return next((each for each in reversed(by_date(rulings)) if each.reading), None)


@dataclass(frozen=True)
class Assumption:
    """Data that no source gives: what has this `name`, or just those `members` of it."""

    name: str
    reason: str
    members: tuple[str, ...] = ()

    @property
    def subject(self) -> str:
        return f"{self.name} ({', '.join(self.members)})" if self.members else self.name
