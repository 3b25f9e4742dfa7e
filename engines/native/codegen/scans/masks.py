"""Formulas over bit masks of any width, simplified by the bits that are known."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_
from typing import Literal

from rulespec import ir


class Unfit(Exception):
    """This code cannot be worked out on masks, or not within a limit."""


@dataclass(frozen=True, eq=False)
class Mask:
    """It has all the bits of `ones`, and none outside `maybe`. A negative number has no end."""

    ones: int
    maybe: int

    @property
    def is_fixed(self) -> bool:
        return self.ones == self.maybe

    def __and__(self, other: "Mask") -> "Mask":
        ones, maybe = self.ones & other.ones, self.maybe & other.maybe
        if ones == maybe:
            return fixed(ones)
        if self is other or not self.maybe & ~other.ones:
            return self
        if not other.maybe & ~self.ones:
            return other
        if one := _one_table(and_, self, other):
            return one
        if self.is_fixed or other.is_fixed:
            return Kept(ones, maybe, _whole(other if self.is_fixed else self))
        # The constants of a chain of `and`s meet, and are applied once.
        left, right = _whole(self), _whole(other)
        both = Joined(left.ones & right.ones, left.maybe & right.maybe, "&", left, right)
        return both & fixed(maybe)

    def __or__(self, other: "Mask") -> "Mask":
        ones, maybe = self.ones | other.ones, self.maybe | other.maybe
        if ones == maybe:
            return fixed(ones)
        if self is other or not other.maybe & ~self.ones:
            return self
        if not self.maybe & ~other.ones:
            return other
        if one := _one_table(or_, self, other):
            return one
        if isinstance(self, Kept) and isinstance(other, Kept) and self.maybe == other.maybe:
            return (self.of | other.of) & fixed(maybe)
        if isinstance(self, Inverse) and isinstance(other, Inverse):
            return ~(self.of & other.of)
        return Joined(ones, maybe, "|", self, other)

    def __invert__(self) -> "Mask":
        if self.is_fixed:
            return fixed(~self.ones)
        if isinstance(self, Chosen):
            return chosen([~row for row in self.rows], self.index)
        return self.of if isinstance(self, Inverse) else Inverse(~self.maybe, ~self.ones, self)


@dataclass(frozen=True, eq=False)
class Joined(Mask):
    op: Literal["&", "|"]
    left: Mask
    right: Mask


@dataclass(frozen=True, eq=False)
class Inverse(Mask):
    of: Mask


@dataclass(frozen=True, eq=False)
class Kept(Mask):
    """The bits of `of` that are in `maybe`."""

    of: Mask


@dataclass(frozen=True, eq=False)
class Spread(Mask):
    """Every bit, if the test holds."""

    test: ir.Expr


@dataclass(frozen=True, eq=False)
class Chosen(Mask):
    """One of some constants."""

    rows: tuple[int, ...]
    index: ir.Expr


@dataclass(frozen=True, eq=False)
class Compared(Mask):
    """Bit N compares `value` with the cell that lies N + `shift` after the `first` of `count`."""

    first: ir.Expr
    count: int
    op: Literal["equal", "above", "below"]
    value: ir.Expr
    shift: int


def fixed(bits: int) -> Mask:
    return Mask(bits, bits)


NOTHING, EVERYTHING = fixed(0), fixed(-1)


def chosen(rows: Sequence[int], index: ir.Expr) -> Mask:
    ones, maybe = reduce(and_, rows), reduce(or_, rows)
    return fixed(ones) if ones == maybe else Chosen(ones, maybe, tuple(rows), index)


def _one_table(op: Callable[[int, int], int], left: Mask, right: Mask) -> Mask | None:
    if isinstance(left, Chosen) and isinstance(right, Chosen) and left.index == right.index:
        return chosen([*map(op, left.rows, right.rows)], left.index)
    return None


def _whole(mask: Mask) -> Mask:
    return mask.of if isinstance(mask, Kept) else mask


def shifted(bits: int, down: int) -> int:
    return bits >> down if down >= 0 else bits << -down
