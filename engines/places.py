"""Where things lie in a state: the instances of zones, and each cell by name."""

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

    @property
    def parts(self) -> list["Place"]:
        """It, between any piles at its ends, from the top down."""
        zones = (self.zone.top, self.zone, self.zone.bottom)
        return [place(each, self.at) for each in zones if each]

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
    """Every instance of every zone that holds pieces between steps."""
    return (place(z, at) for z in game.zones if not z.internal for at in z.instances())


def declared_places(game: ir.Game) -> Iterator[Place]:
    """As readers know them, to whom a deck is one thing with its `parts`."""
    return (each for each in places(game) if not each.zone.part_of)


class Cell(NamedTuple):
    name: str
    number: int
    type: ir.Type
    is_public: bool


def named_cells(game: ir.Game, marks: str = "seen({})") -> Iterator[Cell]:
    """All that are in use. `marks` makes the name of a slot's marks from that of the slot."""
    for each in game.variables:
        for at in each.instances():
            yield Cell(each.label(at), each.cell(at), each.type, each.visibility == "public")
    viewers = ir.number_range(0, (2 << game.players) - 1)
    for zone in game.zones:
        family, is_public = zone.supply.family, zone.visibility == "public"
        piece = ir.Type(family.name, family, ir.NONE, zone.kinds - 1)
        for at in zone.instances():
            name, start = zone.label(at), zone.cell(at)
            for kind, label in enumerate(family.labels):
                count = ir.number_range(0, zone.supply.ceilings[kind])
                yield Cell(f"{name}[{label}]", start + zone.COUNTS + kind, count, is_public)
            yield Cell(f"size({name})", start, ir.number_range(0, zone.largest_size), True)
            for n in range(zone.capacity or 0):
                slot = f"{name}[{n + 1}]"
                yield Cell(slot, start + zone.slots_offset + n, piece, is_public)
                if zone.has_marks:
                    yield Cell(marks.format(slot), start + zone.marks_offset + n, viewers, True)
