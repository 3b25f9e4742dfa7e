"""Types. Every value is an integer; its family says how it reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

NONE = -1


@dataclass(frozen=True)
class Family:
    """Values that can be compared with one another. Named values count from 0."""

    name: str
    labels: tuple[str, ...] = ()

    def __hash__(self) -> int:
        return hash(self.name)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each label's value."""
        return {label: value for value, label in enumerate(self.labels)}

    def label(self, value: int) -> str:
        if not self.labels:
            return str(value)
        if value == NONE:
            return "none"
        # Only a seat can be named past the end of its family.
        return self.labels[value] if value < len(self.labels) else f"p{value + 1}"

    def handful_label(self, counts: Sequence[int]) -> str:
        held = [(n, label) for n, label in zip(counts, self.labels, strict=True) if n]
        return ", ".join(label if n == 1 else f"{n} {label}" for n, label in held) or "nothing"

    @property
    def type(self) -> "Type":
        return Type(self.name, self, 0, len(self.labels) - 1)


@dataclass(frozen=True)
class Type:
    """`low..high`, or just the `members` between them."""

    name: str
    family: Family
    low: int
    high: int
    members: tuple[int, ...] | None = None

    def __contains__(self, value: int) -> bool:
        return self.low <= value <= self.high and (self.members is None or value in self.members)

    @property
    def values(self) -> Sequence[int]:
        return self.members or range(self.low, self.high + 1)

    @property
    def count(self) -> int:
        return len(self.members) if self.members else self.width

    @property
    def width(self) -> int:
        return self.high - self.low + 1


NUMBER = Family("number")
TRUTH = Family("bool", ("false", "true"))


def number_range(low: int, high: int) -> Type:
    return Type(f"{low}..{high}", NUMBER, low, high)


def type_of(name: str, family: Family, values: Sequence[int]) -> Type:
    members = tuple(sorted(set(values)))
    has_gaps = len(members) <= members[-1] - members[0]
    return Type(name, family, members[0], members[-1], members if has_gaps else None)
