"""The cells that a read of the state names, lane by lane."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engines.native.codegen.scans.masks import Mask, Unfit
from engines.native.codegen.scans.operations import Operations, uniform
from engines.native.codegen.scans.values import Cells, Tabled, Value, constants
from rulespec import ir
from rulespec.ir import build

Read = ir.Load | ir.Size | ir.Count | ir.UncheckedPiece
# A part of an array that is this long is compared apart from the rest.
_LONG_PART = 16


def read(lanes: Operations, node: Read, indices: Sequence[Value], live: Mask) -> Value:
    return lanes.apply(lambda _, *at: _cells(node, at, lanes.count), live, *indices)


def _cells(node: Read, at: Sequence[ir.Expr | Tabled], lanes: int) -> Value:
    """The run of cells is as long as it can be, so that many reads share one comparison."""
    varies = any(isinstance(each, Tabled) for each in at)
    first, count, offsets = [], 1, np.zeros(lanes, np.int64)
    for index, (low, high, stride) in zip(at, _dimensions(node), strict=True):
        is_part = not isinstance(node, ir.Load) or (count == 1 and stride >= _LONG_PART)
        is_apart = is_part or not isinstance(index, ir.Const)
        if not isinstance(index, Tabled) and (is_apart or not varies):
            if index.low < low or index.high > high:
                raise Unfit
            first.append(index)
        else:
            first.append(build.const(low))
            count += (high - low) * stride
            offsets += (np.minimum(np.maximum(constants(index, lanes), low), high) - low) * stride
    cell = uniform(_placed(node, first))
    return Cells(cell, count, offsets, range(node.low, node.high + 1)) if varies else cell


def _dimensions(node: Read) -> list[tuple[int, int, int]]:
    """The ends of each index, and the cells from one of its values to the next."""
    storage = node.variable if isinstance(node, ir.Load) else node.of.zone
    pairs = zip(storage.indices, storage.strides, strict=True)
    found = [(index.low, index.high, stride * storage.width) for index, stride in pairs]
    if isinstance(node, ir.Count):
        found.append((0, node.of.zone.kinds - 1, 1))
    elif isinstance(node, ir.UncheckedPiece):
        found.append((1, node.of.zone.capacity or 1, 1))
    return found


def _placed(node: Read, at: Sequence[ir.Expr]) -> ir.Expr:
    if isinstance(node, ir.Load):
        return replace(node, indices=tuple(at))
    of = ir.ZoneRef(node.of.zone, tuple(at[: len(node.of.indices)]))
    if isinstance(node, ir.Count):
        return replace(node, of=of, kind=at[-1])
    return (
        replace(node, of=of) if isinstance(node, ir.Size) else replace(node, of=of, position=at[-1])
    )
