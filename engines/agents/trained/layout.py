"""The records that describe features to C, and the rows of the weights that they are given."""

from collections.abc import Hashable, Sequence
from enum import IntEnum
from typing import NamedTuple

from rulespec import ir

# Past so many rows, features share them.
MOST_ROWS = 1 << 14
LARGEST = 1 << 20
# A type with more names than this shares rows among them.
MOST_NAMES = 512
# The copies in a handful, and the times that a seat has made a move, are told apart up to these.
COPIES, TIMES = 3, 6


class Sort(IntEnum):
    """How cells, or an argument, are read."""

    UNREAD = 0
    A_NUMBER = 1
    A_NAME = 2
    A_SEAT = 3
    A_SLOT = 4
    SLOT_MARKS = 5
    KIND_COUNTS = 6
    SEEN_KINDS = 7
    EQUAL_CELLS = 8
    AN_ATTRIBUTE = 9
    A_HANDFUL = 10
    TAKEN_COPIES = 11
    GATED_ATTRIBUTE = 12


class Site(NamedTuple):
    """A cell as one seat reads it. A value has the row that is so far from `row`, less `low`.

    `common` are rows that it shares with its like: for a change, or for a slot its kind. A slot's
    marks lie `apart` from it.
    """

    sort: int = Sort.UNREAD
    row: int = ir.NONE
    low: int = 0
    common: int = ir.NONE
    apart: int = 0


class Probe(NamedTuple):
    """What an argument points at: `width` cells from `at`, plus a `stride` for each of its units.

    A `second` argument of the move may take part, with a stride of its own.
    """

    sort: int
    row: int
    at: int
    stride: int = 0
    low: int = 0
    width: int = 1
    second: int = 0
    second_stride: int = 0

    @property
    def is_joint(self) -> bool:
        return bool(self.second_stride) or self.sort in (Sort.TAKEN_COPIES, Sort.GATED_ATTRIBUTE)


class Operand(NamedTuple):
    """A parameter, whose arguments start at `slot`. A piece that it names is tallied `at`.

    Its joint probes read other arguments too. From `told_row` are those for a value that the seat
    was shown in private, lately or earlier.
    """

    sort: int
    slot: int
    row: int
    told_row: int
    low: int
    kinds: int
    is_secret: int
    at: int
    first_probe: int
    first_joint_probe: int
    end_of_probes: int


class Verb(NamedTuple):
    """An action. Its rows are one for itself, one for each way to stop, and those for clues."""

    row: int
    is_unseen: int
    at: int
    first_operand: int
    operands: int


class Attribute(NamedTuple):
    row: int
    thousandths: int


# How far a move was foreseen: to a wait, to chance, to a telling of two sorts, or to three ends.
STOPS = 7


def ramp(value: int) -> int:
    """Each number to 8 begins a ramp, and then four to each doubling, as in `network.h`."""
    size = min(abs(value), LARGEST)
    shift = max(0, size.bit_length() - 3)
    return (4 * shift + (size >> shift)) * (1 if value >= 0 else -1)


def ramps(low: int, high: int) -> tuple[int, int]:
    """The first that such a number can touch, and how many."""
    first = ramp(low) - (low < 0)
    return first, ramp(high) - first + 1


class Layout:
    """Hands out rows, of which `rows` are in use, and says how a seat reads the game."""

    def __init__(self, game: ir.Game) -> None:
        self.game, self.rows = game, 0
        self._blocks, self._next = dict[Hashable, int](), 0

    def block(self, key: Hashable, count: int) -> int:
        """The first of so many rows, which are the same for the same key."""
        if key not in self._blocks:
            first = self._next if self._next + count <= MOST_ROWS else 0
            self._blocks[key], self._next = first, first + count
            self.rows = max(self.rows, self._next)
        return self._blocks[key]

    def relative(self, storage: ir.Storage, at: Sequence[int], seat: int) -> tuple[int, ...]:
        return tuple(
            (n - seat) % self.game.players if index.family == self.game.seats else n
            for n, index in zip(at, storage.indices, strict=True)
        )

    def may_see(self, storage: ir.Storage, at: Sequence[int], seat: int) -> bool:
        is_granted = any(each.storage is storage for each in self.game.sights)
        return is_granted or bool(storage.viewers(at, self.game.players) >> seat & 1)

    def sort(self, type_: ir.Type) -> tuple[Sort, int, int]:
        """With the `low` of its rows, and their number."""
        if type_.family == self.game.seats:
            return Sort.A_SEAT, ir.NONE, self.game.players + 1
        if type_.family in (ir.NUMBER, ir.TRUTH):
            return Sort.A_NUMBER, *ramps(type_.low, type_.high)
        return Sort.A_NAME, type_.low, min(type_.width, MOST_NAMES)
