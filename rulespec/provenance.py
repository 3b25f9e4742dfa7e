"""Where a rule or a figure comes from."""

from dataclasses import dataclass

AUTHORITIES = ("rulebook", "designer", "house")


@dataclass(frozen=True)
class Notes:
    source: str | None = None
    place: str | None = None
    authority: str | None = None
    wording: str | None = None
    answer: str | None = None
    assumed: str | None = None
    inert: str | None = None
    situation: str | None = None


@dataclass(frozen=True)
class Assumption:
    """Data that no source gives."""

    subject: str
    reason: str
