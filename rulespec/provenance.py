"""Where a rule or a figure comes from."""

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
    """If it `is_borrowed`, the source is that of something named in `about`."""

    source: str | None = None
    place: str | None = None
    authority: str | None = None
    wording: str | None = None
    answer: str | None = None
    assumed: str | None = None
    inert: str | None = None
    situation: str | None = None
    about: tuple[Subject, ...] = ()
    is_borrowed: bool = False


@dataclass(frozen=True)
class Assumption:
    """Data that no source gives: what has this `name`, or just those `members` of it."""

    name: str
    reason: str
    members: tuple[str, ...] = ()

    @property
    def subject(self) -> str:
        return f"{self.name} ({', '.join(self.members)})" if self.members else self.name
