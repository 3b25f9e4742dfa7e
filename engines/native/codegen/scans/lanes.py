"""Working out an expression in all the lanes at once, with calls and inner loops written out.

`live` is exactly the lanes in which the reference engine would come to the expression.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import assert_never

import numpy as np

from engines.native.codegen.scans import masks
from engines.native.codegen.scans.masks import EVERYTHING, NOTHING, Mask, Unfit
from engines.native.codegen.scans.operations import Operations, Shared, uniform
from engines.native.codegen.scans.reads import read
from engines.native.codegen.scans.values import (
    MOST_ENTRIES,
    Cells,
    Numbers,
    Tabled,
    Value,
    constants,
    is_static,
    packed,
    tabulate,
    unpacked,
)
from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import may_fault, reads_state, slots_read
from rulespec.ir.cost import work

# By slot. A local that is missing is the same in every lane.
Frame = dict[int, Value]
# So that no product of two overflows in numpy.
_LARGEST = 2**31
# A loop of more passes than this is searched for the few that each lane really makes.
_SHORT_LOOP = 4
# The work of a fold that is written out though it is the same in every lane, since it may fault.
_MOST_REPEATED = 400


class Lanes(Operations):
    def __init__(self, count: int, shared: Shared, *, is_trial: bool = False) -> None:
        super().__init__(count, shared, is_trial=is_trial)
        self.faults = NOTHING

    def test(self, expr: ir.Expr, frame: Frame, live: Mask) -> Mask:
        return self.truth(self.value(expr, frame, live), live)

    def value(self, expr: ir.Expr, frame: Frame, live: Mask) -> Value:
        if not live.maybe:
            return build.const(expr.low)
        if max(-expr.low, expr.high) > _LARGEST:
            raise Unfit
        self.shared.spend()
        match expr:
            case ir.Const():
                return expr
            case ir.Local():
                return frame.get(expr.slot, expr)
            case ir.Not():
                operand = self.value(expr.operand, frame, live)
                if isinstance(operand, ir.Bounded):
                    return build.negation(operand)
                return ~self.truth(operand, live)
            case ir.Binary(op="and" | "or"):
                return self._logical(expr, frame, live)
            case ir.Binary():
                left, right = self._values((expr.left, expr.right), frame, live)
                if expr.op in ("//", "%"):
                    self._require(self.binary("!=", right, build.ZERO, live), live)
                return self.binary(expr.op, left, right, live)
            case ir.Lookup(table=table):
                indices = self._values(expr.indices, frame, live)
                return self.apply(lambda _, *at: _looked_up(table, at), live, *indices)
            case ir.Load():
                return read(self, expr, self._values(expr.indices, frame, live), live)
            case ir.Size():
                return read(self, expr, self._values(expr.of.indices, frame, live), live)
            case ir.Count():
                at = self._values((*expr.of.indices, expr.kind), frame, live)
                return read(self, expr, at, live)
            case ir.UncheckedPiece():
                at = self._values((*expr.of.indices, expr.position), frame, live)
                return read(self, expr, at, live)
            case ir.Piece():
                return self._piece(expr, frame, live)
            case ir.Pick():
                return self._pick(expr, frame, live)
            case ir.Within():
                return self._within(self.value(expr.value, frame, live), expr.type, live)
            case ir.Checked():
                value = self.value(expr.value, frame, live)
                self._require(self._within(value, expr.type, live), live)
                return self._clamped(value, expr.low, expr.high, live)
            case ir.Clamped():
                return self._clamped(self.value(expr.value, frame, live), expr.low, expr.high, live)
            case ir.Call(function=function):
                arguments = self._values(expr.arguments, frame, live)
                if kept := _kept_whole(function, arguments):
                    return kept
                slots = (each.slot for each in function.parameters)
                return self.value(function.value, dict(zip(slots, arguments, strict=True)), live)
            case ir.Fold() | ir.Search():
                function = self.shared.as_function(expr)
                arguments = self._values(function.parameters, frame, live)
                if kept := _kept_whole(function, arguments):
                    return kept
                is_alike = all(isinstance(each, ir.Bounded) for each in arguments)
                if isinstance(expr, ir.Search) or (is_alike and work(expr) > _MOST_REPEATED):
                    raise Unfit
                return self._fold(expr, frame, live)
            case ir.Marked() | ir.Old() | ir.Scan():
                raise Unfit
        assert_never(expr)

    def _values(self, exprs: Sequence[ir.Expr], frame: Frame, live: Mask) -> list[Value]:
        return [self.value(each, frame, live) for each in exprs]

    def _require(self, holds: Value, live: Mask) -> None:
        self.faults |= live & ~self.truth(holds, live)

    def _logical(self, expr: ir.Binary, frame: Frame, live: Mask) -> Value:
        left = self.value(expr.left, frame, live)
        holds = self.truth(left, live)
        rest = live & (holds if expr.op == "and" else ~holds)
        if not rest.maybe:
            return left
        right = self.value(expr.right, frame, rest)
        if isinstance(left, ir.Bounded) and isinstance(right, ir.Bounded):
            return uniform(build.binary(expr.op, left, right))
        other = self.truth(right, rest)
        return holds & other if expr.op == "and" else holds | other

    def _pick(self, expr: ir.Pick, frame: Frame, live: Mask) -> Value:
        index = self.value(expr.index, frame, live)
        if isinstance(index, ir.Const):
            return self.value(expr.options[index.value], frame, live)
        if isinstance(index, Tabled) and all(isinstance(n, ir.Const) for n in expr.options):
            options = np.array([each.low for each in expr.options])
            return tabulate(lambda at: options.take(at, mode="clip"), index)
        if len(expr.options) == 2:
            wheres = [~(holds := self.truth(index, live)), holds]
        else:
            numbers = map(build.const, range(len(expr.options)))
            wheres = [self.truth(self.binary("==", index, n, live), live) for n in numbers]
        pairs = zip(wheres, expr.options, strict=True)
        found = [(n, self.value(each, frame, live & n)) for n, each in pairs if (live & n).maybe]
        same = [each for _, each in found if isinstance(each, ir.Bounded)]
        if isinstance(index, ir.Bounded) and len(same) == len(expr.options):
            return uniform(build.pick(index, same))
        if all(where.is_fixed and is_static(each) for where, each in found):
            chosen = [unpacked(where.ones, self.count) for where, _ in found]
            return Tabled(np.select(chosen, [constants(n, self.count) for _, n in found]))
        return self.joined(found, live, is_truth=expr.low >= 0 and expr.high <= 1)

    def _within(self, value: Value, type_: ir.Type, live: Mask) -> Value:
        def test(_: Mask, each: ir.Expr | Tabled) -> Value:
            if not isinstance(each, Tabled):
                return uniform(build.within(each, type_))
            if type_.members:
                return tabulate(lambda n: np.isin(n, type_.values), each)
            return tabulate(lambda n: (type_.low <= n) & (n <= type_.high), each)

        return self.apply(test, live, value, is_truth=True)

    def _clamped(self, value: Value, low: int, high: int, live: Mask) -> Value:
        def clamp(_: Mask, each: ir.Expr | Tabled) -> Value:
            if isinstance(each, Tabled):
                return tabulate(lambda n: np.minimum(np.maximum(n, low), high), each)
            if isinstance(each, ir.Const):
                return build.const(min(max(each.value, low), high))
            return each if low <= each.low and each.high <= high else ir.Clamped(low, high, each)

        if isinstance(value, Cells):
            start, stop = max(low, value.values.start), min(high + 1, value.values.stop)
            return replace(value, values=range(start, stop))
        return self.apply(clamp, live, value)

    def _piece(self, expr: ir.Piece, frame: Frame, live: Mask) -> Value:
        *at, position = self._values((*expr.of.indices, expr.position), frame, live)
        size = read(self, ir.Size(0, expr.of.zone.largest_size, expr.of), at, live)
        self._require(self.binary("<=", build.ONE, position, live), live)
        self._require(self.binary("<=", position, size, live), live)
        position = self._clamped(position, 1, expr.of.zone.capacity or 1, live)
        slot = ir.UncheckedPiece(ir.NONE, expr.high, expr.of, expr.position)
        return self._clamped(read(self, slot, [*at, position], live), 0, expr.high, live)

    def _fold(self, fold: ir.Fold, frame: Frame, live: Mask) -> Value:
        """`found` is the lanes that have met a pass that counts."""
        found, stops = NOTHING, fold.op in ("any", "all", "first")
        met: list[tuple[Mask, Value]] = []
        for inside, reached, faults in self._passes(fold.clauses, frame, EVERYTHING, live, NOTHING):
            counted = reached & ~found if stops else reached
            self.faults |= faults & ~found if stops else faults
            if not (here := live & counted).maybe:
                continue
            value = self.value(fold.value, inside, here)
            if fold.op in ("any", "all"):
                holds = self.truth(value, here)
                reached &= holds if fold.op == "any" else ~holds
            met.append((counted, value))
            found |= reached
        if fold.op in ("any", "all"):
            return found if fold.op == "any" else ~found
        if fold.op != "sum":
            self._require(found, live)
        return self._clamped(self.combined(fold.op, met, live), fold.low, fold.high, live)

    def _passes(
        self, clauses: Sequence[ir.Clause], frame: Frame, reached: Mask, live: Mask, faults: Mask
    ) -> Iterator[tuple[Frame, Mask, Mask]]:
        """Each pass's locals, its lanes, and those that fault on the way if they go on."""
        for position, clause in enumerate(clauses):
            if not (here := live & reached).maybe:
                break
            before, self.faults = self.faults, faults
            if isinstance(clause, ir.Loop):
                ends = self._values((clause.first, clause.last), frame, here)
            else:
                frame, reached = self.past(clause, frame, reached, live)
            faults, self.faults = self.faults, before
            if isinstance(clause, ir.Loop):
                yield frame, NOTHING, faults
                rest = clauses[position + 1 :]
                for value, where in self._loop(clause, ends, rest, frame, here):
                    inside = frame | {clause.local.slot: value}
                    yield from self._passes(rest, inside, reached & where, live, NOTHING)
                return
        yield frame, reached, faults

    def past(
        self, clause: ir.Let | ir.When, frame: Frame, reached: Mask, live: Mask
    ) -> tuple[Frame, Mask]:
        if isinstance(clause, ir.When):
            return frame, reached & self.test(clause.condition, frame, live & reached)
        return frame | {clause.local.slot: self.value(clause.value, frame, live & reached)}, reached

    def between(self, first: Value, value: Value, last: Value, live: Mask) -> Mask:
        above, below = self.binary("<=", first, value, live), self.binary("<=", value, last, live)
        return self.truth(above, live) & self.truth(below, live)

    def _loop(
        self, loop: ir.Loop, ends: list[Value], rest: Sequence[ir.Clause], frame: Frame, live: Mask
    ) -> Iterator[tuple[Value, Mask]]:
        """The local's value in each pass, and the lanes that make it."""
        first, last = ends
        values = range(loop.first.low, loop.last.high + 1)
        if isinstance(first, ir.Const) and isinstance(last, ir.Const):
            values = range(first.value, last.value + 1)
            if (allowed := self._allowed(loop, values, rest, frame)) is not None:
                yield from self._compacted(allowed & unpacked(live.maybe, self.count), values)
                return
        if isinstance(first, Tabled) and not first.axes:
            longest = loop.last.high - first.numbers.min()
            for step in range(longest + 1):
                value = Tabled(first.numbers + step)
                if not (live & (where := self.between(first, value, last, live))).maybe:
                    return
                yield self._clamped(value, values[0], values[-1], live), where
            return
        for each in map(build.const, values):
            yield each, self.between(first, each, last, live)

    def _allowed(
        self, loop: ir.Loop, values: range, rest: Sequence[ir.Clause], frame: Frame
    ) -> Numbers | None:
        """By pass and lane, whether the loop's first test holds, if it is known ahead."""
        if not (rest and isinstance(rest[0], ir.When)) or len(values) <= _SHORT_LOOP:
            return None
        test, count = rest[0].condition, len(values) * self.count
        while isinstance(test, ir.Binary) and test.op == "and" and reads_state(test):
            test = test.left
        slots = slots_read(test) - {loop.local.slot}
        if reads_state(test) or may_fault(test) or count > MOST_ENTRIES:
            return None
        if not all(slot in frame and is_static(frame[slot]) for slot in slots):
            return None
        wide: Frame = {
            n: Tabled(np.tile(constants(frame[n], self.count), len(values))) for n in slots
        }
        wide[loop.local.slot] = Tabled(np.repeat(values, self.count))
        lanes = Lanes(count, self.shared)
        holds = lanes.test(test, wide, lanes.every)
        return unpacked(holds.maybe, count).reshape(len(values), self.count)

    def _compacted(self, allowed: Numbers, values: range) -> Iterator[tuple[Value, Mask]]:
        """Each lane's passes, side by side with those as far from their lanes, or else in turn."""
        passes, lanes = np.nonzero(allowed)
        if not len(passes):
            return
        turns = allowed.cumsum(axis=0)[passes, lanes]
        keys = passes - lanes if len(set((passes - lanes).tolist())) <= 2 * turns.max() else turns
        for key in sorted(set(keys.tolist())):
            numbers, where = np.full(self.count, values[0]), np.zeros(self.count, bool)
            numbers[lanes[keys == key]] += passes[keys == key]
            where[lanes[keys == key]] = True
            yield Tabled(numbers), masks.fixed(packed(where))


@lru_cache(maxsize=32)
def _entries(table: ir.Table) -> Numbers:
    return np.array(table.values)


def _looked_up(table: ir.Table, at: Sequence[ir.Expr | Tabled]) -> Value:
    same = [each for each in at if not isinstance(each, Tabled)]
    if len(same) == len(at):
        pairs = zip(same, table.indices, strict=True)
        if any(each.low < index.low or each.high > index.high for each, index in pairs):
            raise Unfit
        return uniform(build.lookup(table, same))
    return tabulate(lambda *n: _entries(table).take(table.position(n), mode="clip"), *at)


def _kept_whole(function: ir.Function, arguments: Sequence[Value]) -> ir.Expr | None:
    """A call that is the same in every lane is made once."""
    same = [each for each in arguments if isinstance(each, ir.Bounded)]
    if len(same) < len(arguments) or may_fault(function) or not reads_state(function):
        return None
    return uniform(build.call(function, same))
