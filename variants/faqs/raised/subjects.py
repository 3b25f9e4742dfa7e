"""What a question is about, if rulespec raised it."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Raised:
    """Each kind is a subclass, whose fields are the facts of the answer.

    `names` are declared in the spec, and tell it from others of its kind after any other edit.
    """

    kind: ClassVar[str]
    names: tuple[str, ...]
