"""Folds and tests as scans. Each function raises `Unfit` if it cannot make one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from engines.native.codegen.scans import layouts, masks
from engines.native.codegen.scans.blocks import BLOCK
from engines.native.codegen.scans.lanes import Frame, Lanes
from engines.native.codegen.scans.layouts import MOST_LANES, Layout
from engines.native.codegen.scans.masks import NOTHING, Mask, Unfit
from engines.native.codegen.scans.operations import NARROWEST_CELL, Shared
from engines.native.codegen.scans.routines import Writer
from engines.native.codegen.scans.values import (
    Cells,
    Tabled,
    Value,
    constants,
    packed,
    tabled,
    unpacked,
    width,
)
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir import build
from rulespec.ir.analysis import traits
from rulespec.ir.cost import work
from rulespec.ir.renaming import free_locals

_MOST_WEIGHTS = 8


@dataclass(frozen=True)
class _Passes:
    """A fold in one layout. `hits` is the lanes that count, or that settle an `any` or `all`."""

    lanes: Lanes
    hits: Mask
    value: Value


class Folds:
    """`finish` optimises the arguments of a scan."""

    def __init__(self, shared: Shared, finish: Callable[[ir.Expr], ir.Expr]) -> None:
        self._shared, self._finish = shared, finish

    def scan(self, fold: ir.Fold) -> ir.Expr:
        """The cheaper of the passes in their own order, and as their cells lie."""
        order, found = layouts.in_order(fold.clauses), []
        with suppress(Unfit):
            if fold.op == "sum" and fold.value.high > 1 and BLOCK <= order.count <= MOST_LANES:
                return self._weighted(fold, order)
        with suppress(Unfit):
            if order.count <= MOST_LANES:
                passes = self._passes(fold, order)
                found.append(self._reduced(fold, [passes]))
                if passes.lanes.is_aligned:
                    return found[0]
        with suppress(Unfit):
            if fold.op in ("any", "all", "sum"):
                found.append(self._by_shape(fold, order))
        if not found:
            raise Unfit
        return min(found, key=work)

    def sieve(self, clauses: Sequence[ir.Clause], bit: ir.Expr) -> ir.Scan:
        """Whether the pass of that number gets through the clauses. It faults if any pass does."""
        order = layouts.in_order(clauses)
        if order.count > MOST_LANES:
            raise Unfit
        lanes, writer = Lanes(order.count, self._shared), Writer(self._finish)
        _, live = order.enter(lanes, clauses)
        if lanes.faults.maybe:
            writer.fault_if(writer.union(lanes.faults, lanes.count))
        return writer.test(live, lanes.count, bit)

    def places(self, loop: ir.Loop, clauses: Sequence[ir.Clause], place: ir.Expr) -> ir.Scan:
        """Which of a loop's values the clauses give, as one table by the locals that they read."""
        test = build.fold("any", clauses, build.binary("==", place, loop.local), Span(""))
        lanes, order = Lanes(width(loop.local), self._shared), layouts.in_order([loop])
        frame: Frame = {slot: tabled(each) for slot, each in free_locals([test]).items()}
        frame[loop.local.slot] = Tabled(order.columns[0])
        found = lanes.test(test, frame, lanes.every)
        return Writer(self._finish).test(found, lanes.count, loop.local)

    def _passes(self, fold: ir.Fold, layout: Layout, *, is_trial: bool = False) -> _Passes:
        lanes = Lanes(layout.count, self._shared, is_trial=is_trial)
        frame, hits = layout.enter(lanes, fold.clauses)
        value = lanes.value(fold.value, frame, hits)
        if fold.op in ("any", "all") or (fold.op, fold.value.low, fold.value.high) == ("sum", 0, 1):
            holds = lanes.truth(value, hits)
            hits, value = hits & (~holds if fold.op == "all" else holds), build.ONE
        return _Passes(lanes, hits, value)

    def _weighted(self, fold: ir.Fold, order: Layout) -> ir.Expr:
        """A sum of cells, each times a constant, as of the costs of the cards in a hand."""
        lanes, term = Lanes(order.count, self._shared), fold.value
        frame, live = order.enter(lanes, fold.clauses)
        sides: Sequence[ir.Expr] = term, build.ONE
        if isinstance(term, ir.Binary) and term.op == "*":
            sides = term.left, term.right
        factors = [lanes.value(each, frame, live) for each in sides]
        factor, cells = sorted(factors, key=lambda each: isinstance(each, Cells))
        if not (isinstance(cells, Cells) and live.is_fixed) or lanes.faults.maybe:
            raise Unfit
        weights, used = np.zeros(cells.count, np.int64), unpacked(live.ones, order.count)
        np.add.at(weights, cells.offsets[used], constants(factor, order.count)[used])
        if (
            cells.count < BLOCK
            or max(-fold.low, fold.high, *map(abs, weights.tolist())) not in NARROWEST_CELL
        ):
            raise Unfit
        writer = Writer(self._finish)
        return writer.scan(writer.weighted_sum(cells.first, weights.tolist()), fold.low, fold.high)

    def _by_shape(self, fold: ir.Fold, order: Layout) -> ir.Expr:
        trial = self._passes(fold, order, is_trial=True)
        if trial.lanes.faults.maybe:
            raise Unfit
        shapes = layouts.by_shape(order, trial.lanes, trial.hits)
        parts = [self._passes(fold, each) for each in shapes]
        # Which pass comes first matters only to a fault.
        if not parts or any(each.lanes.faults.maybe for each in parts):
            raise Unfit
        return self._reduced(fold, parts)

    def _reduced(self, fold: ir.Fold, parts: Sequence[_Passes]) -> ir.Expr:
        writer = Writer(self._finish)
        for each in parts:
            _note_faults(writer, each, stops=fold.op in ("any", "all", "first"))
        if fold.op == "sum":
            terms = [term for each in parts for term in _terms(writer, each)]
            # A lane that faults may hold any value.
            total = " + ".join(terms) or "0"
            if parts[0].lanes.faults.maybe:
                total = f"clamp({total}, {fold.low}, {fold.high})"
            return writer.scan(total, fold.low, fold.high)
        if fold.op in ("any", "all"):
            hits = NOTHING
            for each in parts:
                hits |= each.hits
            union = writer.union(hits, max(each.lanes.count for each in parts))
            return writer.scan(f"{'NE' if fold.op == 'any' else 'EQ'}({union}, 0)", 0, 1)
        return _chosen(writer, fold, parts[0])


def _note_faults(writer: Writer, passes: _Passes, *, stops: bool) -> None:
    faults, count = passes.lanes.faults, passes.lanes.count
    if faults.maybe:
        condition = f"({writer.union(faults, count)})"
        if stops:
            fault, hit = (
                writer.reduced("lowest_in", each, count) for each in (faults, passes.hits)
            )
            condition += f" && {fault} <= {hit}"
        writer.fault_if(condition)


def _terms(writer: Writer, passes: _Passes) -> Iterator[str]:
    lanes = passes.lanes
    for where, value in lanes.numbers(passes.value, passes.hits):
        weights: list[tuple[Mask, ir.Expr]] = []
        if isinstance(value, Tabled):
            numbers = constants(value, lanes.count)
            distinct = sorted(set(numbers[unpacked(passes.hits.maybe, lanes.count)].tolist()))
            if len(distinct) > _MOST_WEIGHTS:
                raise Unfit
            weights += ((masks.fixed(packed(numbers == n)), build.const(n)) for n in distinct)
        else:
            weights.append((masks.EVERYTHING, value))
        for some, weight in weights:
            if weight != build.ZERO:
                count = writer.reduced("bits_in", passes.hits & where & some, lanes.count)
                yield f"{writer.argument(weight)} * {count}"


def _chosen(writer: Writer, fold: ir.Fold, passes: _Passes) -> ir.Expr:
    """`first`, or a `min` or `max` of values that only rise or only fall from lane to lane."""
    count, hits = passes.lanes.count, passes.hits
    numbers = constants(passes.value, count).clip(fold.low, fold.high)
    steps = np.diff(numbers[unpacked(hits.maybe, count)]) * (-1 if fold.op == "max" else 1)
    is_first = fold.op == "first" or (steps >= 0).all()
    if not (is_first or (steps <= 0).all()):
        raise Unfit
    lane = writer.reduced("lowest_in" if is_first else "highest_in", hits, count)
    if traits(fold).faults or passes.lanes.faults.maybe:
        lane = writer.checked(lane, count - 1)
    found = writer.scan(lane, 0, count - 1)
    if (np.diff(numbers) == 1).all():
        return build.binary("+", found, build.const(numbers[0]))
    table = ir.Table("lanes", (ir.number_range(0, count - 1),), ir.NUMBER, tuple(numbers.tolist()))
    return build.lookup(table, [found])
