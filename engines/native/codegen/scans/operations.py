"""Operators on values in lanes. A result is right in the `live` lanes, and may be anything else."""

from collections.abc import Callable, Iterator
from itertools import islice, product
from typing import Any, Literal

import numpy as np

from engines.native.codegen.scans import masks
from engines.native.codegen.scans.masks import EVERYTHING, NOTHING, Mask, Unfit
from engines.native.codegen.scans.values import (
    Cases,
    Cells,
    Plain,
    Tabled,
    Value,
    merged,
    nonzero,
    packed,
    tabulate,
    unpacked,
)
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir import build
from rulespec.ir.analysis import traits, walk
from rulespec.ir.renaming import free_locals

_NUMPY: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "//": lambda a, b: a // np.where(b, b, 1),
    "%": lambda a, b: a % np.where(b, b, 1),
    "min": np.minimum,
    "max": np.maximum,
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    "bit": lambda a, b: a >> b.clip(0, 62) & 1,
}
COMPARISONS = ("==", "!=", "<", "<=")
_Relation = Literal["equal", "above", "below"]
# For a cell on the left and on the right: what to ask of it, and whether to invert the answer.
_RELATIONS: dict[str, tuple[_Relation, _Relation, bool]] = {
    "==": ("equal", "equal", False),
    "!=": ("equal", "equal", True),
    "<": ("below", "above", False),
    "<=": ("above", "below", True),
}
NARROWEST_CELL = range(-(2**15), 2**15)
_MOST_CELL_VALUES = 16
_MOST_SHIFTS = 24
_LARGEST_ARGUMENT = 60


class Shared:
    """What all the tries at one game share. Steps are counted, so that compiling stays quick."""

    def __init__(self) -> None:
        self.steps_left = 0
        self._functions: dict[int, ir.Function] = {}

    def spend(self, steps: int = 1) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise Unfit

    def as_function(self, expr: ir.Expr) -> ir.Function:
        """Of the locals that it reads."""
        if id(expr) not in self._functions:
            if any(isinstance(part, ir.Old) for part in walk([expr], into_calls=False)):
                raise Unfit
            parameters = tuple(free_locals([expr]).values())
            self._functions[id(expr)] = ir.Function("", parameters, 0, expr, ir.NUMBER, Span(""))
        return self._functions[id(expr)]


class Operations:
    """In a trial, cells are not compared: `reads` only notes which were wanted, in which lanes."""

    def __init__(self, count: int, shared: Shared, *, is_trial: bool = False) -> None:
        self.count, self.shared, self._is_trial = count, shared, is_trial
        self.every = masks.fixed(2**count - 1)
        self.reads: list[tuple[Cells, int]] = []
        self.is_aligned = True

    def truth(self, value: Value, live: Mask) -> Mask:
        match value:
            case Mask():
                return value
            case Cells():
                return self._compared(value, "above", build.ZERO, live)
            case Cases():
                found = NOTHING
                for where, each in value.each:
                    found |= where & self.truth(each, live & where)
                return found
        return nonzero(value)

    def cases(self, value: Value, live: Mask) -> list[tuple[Mask, Plain]]:
        match value:
            case Mask() if value.is_fixed:
                return [(EVERYTHING, Tabled(unpacked(value.ones, self.count).astype(np.int64)))]
            case Mask():
                return [(value, build.ONE), (~value, build.ZERO)]
            case Cases():
                return [each for each in value.each if each[0].maybe & live.maybe]
        return [(EVERYTHING, value)]

    def numbers(self, value: Value, live: Mask) -> Iterator[tuple[Mask, ir.Expr | Tabled]]:
        """Its cases, with one for each value that a cell may hold."""
        for where, each in self.cases(value, live):
            if not isinstance(each, Cells):
                yield where, each
                continue
            if len(each.values) > _MOST_CELL_VALUES:
                raise Unfit
            for held in map(build.const, each.values):
                yield where & self._compared(each, "equal", held, live & where), held

    def joined(self, options: list[tuple[Mask, Value]], live: Mask, *, is_truth: bool) -> Value:
        """Each option in its own lanes."""
        if len(options) == 1:
            return options[0][1]
        if is_truth:
            found = NOTHING
            for where, each in options:
                found |= where & self.truth(each, live & where)
            return found
        return merged(
            (where & inner, value)
            for where, each in options
            for inner, value in self.cases(each, live & where)
        )

    def apply(
        self, function: Callable[..., Value], live: Mask, *operands: Value, is_truth: bool = False
    ) -> Value:
        """`function` takes its live lanes, and then expressions or tables."""
        options = []
        for combination in product(*(self.numbers(each, live) for each in operands)):
            self.shared.spend()
            where = EVERYTHING
            for mask, _ in combination:
                where &= mask
            if where.maybe & live.maybe:
                options.append((where, function(live & where, *(n for _, n in combination))))
        return self.joined(options, live, is_truth=is_truth)

    def binary(self, op: str, left: Value, right: Value, live: Mask) -> Value:
        if op in COMPARISONS:
            on_left, on_right, is_inverted = _RELATIONS[op]
            for side, other, relation in ((left, right, on_left), (right, left, on_right)):
                if isinstance(other, ir.Bounded) and isinstance(side, Cells):
                    found = self._compared(side, relation, other, live)
                    return ~found if is_inverted else found
            if isinstance(left, Cases) and isinstance(right, ir.Bounded):
                cases = self.cases(left, live)
                options = [(n, self.binary(op, each, right, live & n)) for n, each in cases]
                return self.joined(options, live, is_truth=True)

        def combine(_: Mask, a: ir.Expr | Tabled, b: ir.Expr | Tabled) -> Value:
            if isinstance(a, Tabled) or isinstance(b, Tabled):
                return tabulate(_NUMPY[op], a, b)
            return uniform(build.binary(op, a, b))

        return self.apply(combine, live, left, right, is_truth=op in COMPARISONS)

    def combined(self, op: str, passes: list[tuple[Mask, Value]], live: Mask) -> Value:
        """The `sum`, `min` or `max` of the values in their lanes, or the one that is `first`."""
        if op == "first":
            return self.joined(passes, live, is_truth=False)
        cases = [
            (where & n, each) for where, value in passes for n, each in self.cases(value, live)
        ]
        known = [(where, each) for where, each in cases if isinstance(each, ir.Const)]
        found = NOTHING
        if op != "sum" and len(known) == len(cases):
            # Taken best first, no two constants need be compared.
            best_first: list[tuple[Mask, Plain]] = []
            for where, each in sorted(known, key=lambda n: n[1].value, reverse=op == "max"):
                best_first.append((where & ~found, each))
                found |= where
            return merged(best_first)
        result: Value = build.ZERO
        for where, value in passes:
            if op == "sum":
                result = self.binary(
                    "+", result, self._either(where, value, build.ZERO, live), live
                )
            else:
                best = self.binary(op, result, value, live & where & found)
                result = self._either(where, self._either(found, best, value, live), result, live)
                found |= where
        return result

    def _either(self, test: Mask, then: Value, otherwise: Value, live: Mask) -> Value:
        options = [(n, each) for n, each in ((test, then), (~test, otherwise)) if (live & n).maybe]
        return self.joined(options, live, is_truth=False)

    def _compared(self, cells: Cells, op: _Relation, value: ir.Expr, live: Mask) -> Mask:
        if value.low not in NARROWEST_CELL or value.high not in NARROWEST_CELL:
            raise Unfit
        if self._is_trial:
            self.reads.append((cells, live.maybe))
            return masks.Spread(0, -1, value)
        wanted = unpacked(live.maybe, self.count)
        shifts = cells.offsets - np.arange(self.count)
        distinct = sorted(set(shifts[wanted].tolist()))
        if len(distinct) > _MOST_SHIFTS:
            raise Unfit
        self.is_aligned &= len(distinct) <= 1
        found = NOTHING
        for shift in distinct:
            maybe = masks.shifted(2**cells.count - 1, shift)
            part: Mask = masks.Compared(0, maybe, cells.first, cells.count, op, value, shift)
            found |= part & masks.fixed(packed(shifts == shift)) if distinct[1:] else part
        return found


def uniform(expr: ir.Expr) -> ir.Expr:
    """Of parts that cannot fault. As an argument, it is worked out whichever lanes are live."""
    if isinstance(expr, ir.Const):
        return expr
    if any(islice(walk([expr], into_calls=False), _LARGEST_ARGUMENT, None)) or traits(expr).faults:
        raise Unfit
    return expr
