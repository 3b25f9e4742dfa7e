"""Reading one instance of a zone out of a state."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engines.facts import Instance
from rulespec import ir


class Place(NamedTuple):
    """One instance of a zone."""

    zone: ir.Zone
    at: tuple[int, ...]
    start: int

    @property
    def label(self) -> str:
        return self.zone.label(self.at)

    @property
    def instance(self) -> Instance:
        return Instance("zone", self.zone.name, self.zone.indices, self.at)

    def counts(self, cells: Sequence[int]) -> Sequence[int]:
        return cells[self.start + self.zone.COUNTS : self.start + self.zone.slots_offset]

    def pieces(self, cells: Sequence[int]) -> Sequence[int]:
        """A row's kinds, from the bottom up."""
        slots = self.start + self.zone.slots_offset
        return cells[slots : slots + cells[self.start]]

    def marks(self, cells: Sequence[int]) -> Sequence[int]:
        if not self.zone.has_marks:
            return [0] * cells[self.start]
        marks = self.start + self.zone.marks_offset
        return cells[marks : marks + cells[self.start]]


def place(zone: ir.Zone, at: Sequence[int]) -> Place:
    return Place(zone, tuple(at), zone.cell(at))


def places(game: ir.Game) -> Iterator[Place]:
    """Every instance of every zone that the spec declares."""
    return (place(z, at) for z in game.zones if not z.internal for at in z.instances())
