"""What a question is about, if rulespec raised it."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import ClassVar

from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.provenance import Notes


@dataclass(frozen=True)
class Raised:
    """Each kind is a subclass, whose fields are the facts of the answer.

    `names` are declared in the spec, and tell it from others of its kind after any other edit.
    An approval records the fields that are compared, so one that a seed may change is not.
    `part` is its place in the players' edition: `setup`, `play`, `cards`, `knowledge` or `end`.
    """

    kind: ClassVar[str]
    part: ClassVar[str] = "play"
    names: tuple[str, ...]

    @property
    def is_printable(self) -> bool:
        return True


def plain(fact: object) -> str:
    if isinstance(fact, Span | Notes | ir.Game):
        return ""
    if type(fact).__module__.startswith(ir.__name__):
        return getattr(fact, "name", "")
    if is_dataclass(fact):
        return plain([getattr(fact, each.name) for each in fields(fact) if each.compare])
    if isinstance(fact, Mapping | set | frozenset):
        return str(sorted(map(plain, fact.items() if isinstance(fact, Mapping) else fact)))
    return f"({','.join(map(plain, fact))})" if isinstance(fact, tuple | list) else str(fact)
