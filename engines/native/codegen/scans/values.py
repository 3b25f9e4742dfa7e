"""What an expression is in all the lanes at once. An `ir.Expr` is the same in each."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engines.native.codegen.scans import masks
from engines.native.codegen.scans.masks import NOTHING, Mask, Unfit
from rulespec import ir
from rulespec.ir import build

Numbers = NDArray[Any]
# These bound the tables in the C, and the time to make them.
_MOST_ROWS = 512
MOST_ENTRIES = 200_000
_MOST_CASES = 24


@dataclass(frozen=True, eq=False)
class Tabled:
    """Known ahead for each value of the `axes`. The last dimension is the lanes, or 1 for all."""

    numbers: Numbers
    axes: tuple[ir.Expr, ...] = ()


@dataclass(frozen=True, eq=False)
class Cells:
    """In each lane, the cell at an offset from the `first` of `count`. It is one of `values`."""

    first: ir.Expr
    count: int
    offsets: Numbers
    values: range


@dataclass(frozen=True, eq=False)
class Cases:
    """Each lane that matters is in just one of the masks."""

    each: tuple[tuple[Mask, "Plain"], ...]


Plain = ir.Expr | Tabled | Cells
Value = Plain | Mask | Cases


def width(expr: ir.Expr) -> int:
    return expr.high - expr.low + 1


def packed(truths: Numbers) -> int:
    if len(truths) == 1:
        return -int(bool(truths[0]))
    return int.from_bytes(np.packbits(truths != 0, bitorder="little").tobytes(), "little")


def unpacked(bits: int, lanes: int) -> Numbers:
    raw = (bits & 2**lanes - 1).to_bytes((lanes + 7) // 8, "little")
    return np.unpackbits(np.frombuffer(raw, np.uint8), count=lanes, bitorder="little").view(bool)


def tabled(value: ir.Expr | Tabled) -> Tabled:
    if isinstance(value, Tabled):
        return value
    if isinstance(value, ir.Const):
        return Tabled(np.array([value.value]))
    if width(value) > _MOST_ROWS:
        raise Unfit
    return Tabled(np.arange(value.low, value.high + 1)[:, None], (value,))


def is_static(value: Value) -> bool:
    """Whether each lane's value is a constant."""
    return isinstance(value, ir.Const) or (isinstance(value, Tabled) and not value.axes)


def constants(value: Value, lanes: int) -> Numbers:
    if not isinstance(value, ir.Const | Tabled) or not is_static(value):
        raise Unfit
    return np.broadcast_to(tabled(value).numbers, lanes)


def tabulate(function: Callable[..., Numbers], *operands: ir.Expr | Tabled) -> Tabled:
    tables = [*map(tabled, operands)]
    axes = tuple(dict.fromkeys(axis for each in tables for axis in each.axes))
    rows = prod(map(width, axes))
    if rows > _MOST_ROWS or rows * max(each.numbers.shape[-1] for each in tables) > MOST_ENTRIES:
        raise Unfit
    numbers = function(*(_aligned(each, axes) for each in tables))
    return Tabled(numbers.astype(np.int64, copy=False), axes)


def _aligned(table: Tabled, axes: Sequence[ir.Expr]) -> Numbers:
    if not table.axes:
        return table.numbers
    order = [table.axes.index(axis) for axis in axes if axis in table.axes]
    shape = [width(axis) if axis in table.axes else 1 for axis in axes]
    return table.numbers.transpose(*order, len(order)).reshape(*shape, -1)


def nonzero(value: ir.Expr | Tabled) -> Mask:
    if isinstance(value, ir.Const):
        return masks.fixed(-bool(value.value))
    if not isinstance(value, Tabled):
        return masks.Spread(0, -1, value)
    rows = tuple(map(packed, value.numbers.reshape(-1, value.numbers.shape[-1])))
    return masks.chosen(rows, position(value.axes))


def position(axes: Iterable[ir.Expr]) -> ir.Expr:
    """From 0, among all the combinations of their values."""
    found: ir.Expr = build.ZERO
    for axis in axes:
        above = build.binary("-", axis, build.const(axis.low))
        found = build.total([build.binary("*", found, build.const(width(axis))), above])
    return found


def merged(cases: Iterable[tuple[Mask, Plain]]) -> Value:
    """Equal values share a case."""
    found: dict[Plain, Mask] = {}
    for where, value in cases:
        found[value] = found.get(value, NOTHING) | where
    if len(found) > _MOST_CASES:
        raise Unfit
    if len(found) <= 1:
        return next(iter(found), build.ZERO)
    return Cases(tuple((where, value) for value, where in found.items()))
