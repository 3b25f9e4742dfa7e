"""What a question is about, if rulespec raised it."""

from dataclasses import dataclass
from typing import ClassVar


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
