"""Which hidden pieces the rules give clues about, as tables for clues.h."""

from collections.abc import Iterator
from typing import NamedTuple

from rulespec import ir
from rulespec.ir.analysis import play_code, walk

# What is known of a piece is a bit for each kind.
_MOST_KINDS = 64
# A piece is followed by its number, in the spare bits of its marks.
_MARK_BITS = 14
# For each action, as clues.h lays them out.
ROWS = 32


class Clued(NamedTuple):
    """A slot of a row: its cell, the row's count of the first kind, and its marks."""

    at: int
    counts: int
    marks: int


def clued_zones(game: ir.Game) -> list[ir.Zone]:
    """The rows of one type of piece, something of whose pieces a `reveal` tells."""
    found = [each for each in dict.fromkeys(_told_of(game)) if each.kinds <= _MOST_KINDS]
    return [each for each in found if each.supply is found[0].supply]


def clued_slots(game: ir.Game) -> list[Clued]:
    slots = [
        Clued(start + zone.slots_offset + n, start + zone.COUNTS, start + zone.marks_offset + n)
        for zone in clued_zones(game)
        for start in map(zone.cell, zone.instances())
        for n in range(zone.capacity or 0)
    ]
    return slots[: (1 << max(0, _MARK_BITS - game.players)) - 1]


def _told_of(game: ir.Game) -> Iterator[ir.Zone]:
    code = list(walk(play_code(game)))
    bound: dict[ir.Local, list[ir.Expr]] = {}
    for let in (part for part in code if isinstance(part, ir.Let)):
        bound.setdefault(let.local, []).append(let.value)
    for reveal in code:
        if isinstance(reveal, ir.Reveal) and isinstance(told := reveal.subject, ir.Scalar):
            named = [part for part in walk([told], into_calls=False) if isinstance(part, ir.Local)]
            for part in walk([told, *(value for each in named for value in bound.get(each, ()))]):
                if isinstance(part, ir.Piece) and part.of.zone.has_marks:
                    yield from [part.of.zone] * (part.of.family != told.family)
