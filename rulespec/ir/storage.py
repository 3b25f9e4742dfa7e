"""Where things are kept. A state is one tuple of integers, its cells; cell 0 is the phase."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from typing import Literal

from rulespec.diagnostics import Span
from rulespec.ir.types import Family, Type

PHASE_CELL = 0
# The internal variable that holds whom `end won by` has named.
WINNER_VARIABLE = "end.winner"
# `seen by` gives each instance, by its indices, a bit for each seat that always sees it.
Visibility = Literal["public", "private", "hidden"] | dict[tuple[int, ...], int]


@dataclass(frozen=True, eq=False)
class Array:
    name: str
    indices: tuple[Type, ...]

    @cached_property
    def strides(self) -> tuple[int, ...]:
        widths = [index.width for index in self.indices]
        return tuple(prod(widths[position + 1 :]) for position in range(len(widths)))

    @property
    def length(self) -> int:
        return prod(index.width for index in self.indices)

    def position(self, at: Sequence[int]) -> int:
        steps = zip(at, self.indices, self.strides, strict=True)
        return sum((value - index.low) * stride for value, index, stride in steps)

    def instances(self) -> Iterator[tuple[int, ...]]:
        return product(*(index.values for index in self.indices))

    def label(self, at: Sequence[int]) -> str:
        pairs = zip(self.indices, at, strict=True)
        return self.name + "".join(f"[{index.family.label(value)}]" for index, value in pairs)


@dataclass(frozen=True, eq=False)
class Table(Array):
    """Constants: an attribute, a declared `table`, or a board's geometry."""

    family: Family
    values: tuple[int, ...]

    @cached_property
    def bounds(self) -> tuple[int, int]:
        return min(self.values), max(self.values)


@dataclass(frozen=True, eq=False)
class Storage(Array):
    visibility: Visibility
    base: int
    span: Span
    # The compiler's own bookkeeping, which stories and views leave out.
    internal: bool

    @property
    def width(self) -> int:
        """Cells for each instance."""
        return 1

    @property
    def cell_range(self) -> range:
        return range(self.base, self.base + self.length * self.width)

    def cell(self, at: Sequence[int]) -> int:
        return self.base + self.position(at) * self.width

    def viewers(self, at: Sequence[int], players: int) -> int:
        """Who always sees this instance, one bit a seat. A `Sight` may add others."""
        if isinstance(self.visibility, dict):
            return self.visibility.get(tuple(at), 0)
        if self.visibility == "private":
            return 1 << at[0]
        return (1 << players) - 1 if self.visibility == "public" else 0

    def all_viewers(self, players: int) -> list[int]:
        """By position. A gap in an index has none."""
        found = [0] * self.length
        for at in self.instances():
            found[self.position(at)] = self.viewers(at, players)
        return found


@dataclass(frozen=True, eq=False)
class Variable(Storage):
    type: Type
    initial: int
    # An internal one that carries a value of the spec's from one step to a later one.
    is_kept: bool = False
    # An internal one that every step sets before it reads it.
    is_scratch: bool = False


@dataclass(frozen=True, eq=False)
class Supply:
    """A type of piece, and the copies of each kind."""

    family: Family
    copies: tuple[int, ...]

    @cached_property
    def ceilings(self) -> tuple[int, ...]:
        """The most of each kind that one zone may hold; more is a fault."""
        return tuple(2 * copies for copies in self.copies)


@dataclass(frozen=True, eq=False)
class Zone(Storage):
    """A bag, or with a `capacity` a row. Each instance's cells are, in order:

    - its size, then a count for each kind;
    - in a row, the kind in each slot from the bottom up, and `NONE` above the top;
    - in a row that is not public, each slot's marks: bit N says that seat N has seen the piece,
      and bit `players` that it lies face up. Above the top they are 0.

    Pieces that are put on the `top` or `bottom` of a hidden bag lie in two hidden rows, which are
    `part_of` it. The top of each is the piece furthest out. To an engine they are plain zones.
    """

    supply: Supply
    capacity: int | None
    full: bool
    top: "Zone | None" = None
    bottom: "Zone | None" = None
    part_of: str = ""

    COUNTS = 1

    @property
    def piles(self) -> tuple["Zone", ...]:
        return tuple(each for each in (self.top, self.bottom) if each)

    @property
    def kinds(self) -> int:
        return len(self.supply.copies)

    @property
    def slots_offset(self) -> int:
        return self.COUNTS + self.kinds

    @property
    def marks_offset(self) -> int:
        return self.slots_offset + (self.capacity or 0)

    @property
    def has_marks(self) -> bool:
        return self.capacity is not None and self.visibility != "public"

    @property
    def width(self) -> int:
        return self.marks_offset + ((self.capacity or 0) if self.has_marks else 0)

    @property
    def largest_size(self) -> int:
        return sum(self.supply.ceilings) if self.capacity is None else self.capacity
