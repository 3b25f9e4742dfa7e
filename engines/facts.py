"""What the facts of a play are made of. None holds a game, so all compare and pickle by value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, dataclass_transform

from rulespec import ir


@dataclass_transform(frozen_default=True)
class Fact:
    """Each subclass is a frozen dataclass."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)


class Shown(NamedTuple):
    """One value, a count for each kind, or the kinds in a row from the bottom up."""

    family: ir.Family
    shape: Literal["value", "counts", "row"]
    values: tuple[int, ...]

    @staticmethod
    def one(family: ir.Family, value: int) -> "Shown":
        return Shown(family, "value", (value,))

    @property
    def text(self) -> str:
        if self.shape == "counts":
            return self.family.handful_label(self.values)
        return ", ".join(map(self.family.label, self.values)) or "nothing"


class Instance(NamedTuple):
    """One instance of a zone or a variable. With `at` cut short, all that begin so."""

    kind: Literal["zone", "var"]
    name: str
    indices: tuple[ir.Type, ...]
    at: tuple[int, ...]

    @staticmethod
    def of(storage: ir.Storage, at: Sequence[int]) -> "Instance":
        is_zone = isinstance(storage, ir.Zone)
        return Instance("zone" if is_zone else "var", storage.name, storage.indices, tuple(at))

    @property
    def text(self) -> str:
        pairs = zip(self.indices, self.at, strict=False)
        return self.name + "".join([f"[{index.family.label(n)}]" for index, n in pairs])
