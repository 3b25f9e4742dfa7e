"""Expressions as terms."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, assert_never

from engines.symbolic import searches
from engines.symbolic.cells import Cells, Changes
from engines.symbolic.pivots import unknown_slot
from engines.symbolic.smt import arithmetic
from engines.symbolic.smt.arithmetic import cases_of, first_of, select
from engines.symbolic.smt.counts import counted
from engines.symbolic.smt.terms import LONGEST_SPLIT_SUM, Value, bounds
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import may_fault

# The locals by slot, then the changes on entry, for `old`.
Frame = list[Any]


def new_frame(slots: int, arguments: Sequence[Value]) -> Frame:
    return [*arguments, *[0] * (slots - len(arguments)), None]


class Evaluation(NamedTuple):
    """An expression's value, which means nothing where it `faults`."""

    value: Value
    faults: Value


class Place(NamedTuple):
    """An instance of a variable or zone: each first cell that it may have, with the test for it."""

    storage: ir.Storage
    at: tuple[Value, ...]
    starts: list[tuple[Value, int]]


class Expressions:
    """Reads the state `changes`. `faults` gathers the conditions under which reading faults."""

    def __init__(self, cells: Cells, changes: Changes) -> None:
        self.cells, self.terms = cells, cells.terms
        self.changes = changes
        self.faults: list[tuple[Value, Span]] = []
        self._calls: dict[object, tuple[Value, list[tuple[Value, Span]]]] = {}

    def switch_to(self, changes: Changes) -> None:
        self.changes, self._calls = changes, {}

    def get(self, address: int) -> Value:
        found = self.changes.get(address)
        return self.cells.unknowns[address] if found is None else found

    def put(self, address: int, value: Value) -> None:
        self.changes[address] = value
        self._calls.clear()

    def fault_if(self, condition: Value, span: Span) -> None:
        if condition != 0:
            self.faults.append((condition, span))

    def result(self, value: Value) -> Evaluation:
        return Evaluation(value, self.terms.any(*(when for when, _ in self.faults)))

    def sees(self, place: Place, seat: int) -> Value:
        """Whether it is among those who always do."""
        storage, players = place.storage, self.cells.game.players
        if storage.visibility == "private":
            return self.terms.equal(place.at[0], seat)
        if isinstance(storage.visibility, str):
            return int(storage.visibility == "public")
        masks = {storage.cell(at): storage.viewers(at, players) for at in storage.instances()}
        return self.terms.any(*(test for test, start in place.starts if masks[start] >> seat & 1))

    def place(self, storage: ir.Storage, indices: Sequence[ir.Expr], frame: Frame) -> Place:
        return self.place_at(storage, tuple(self.value(index, frame) for index in indices))

    def place_at(self, storage: ir.Storage, at: tuple[Value, ...]) -> Place:
        terms, known = self.terms, tuple(n for n in at if isinstance(n, int))
        if len(known) == len(at) and all(map(ir.Type.__contains__, storage.indices, known)):
            return Place(storage, at, [(1, storage.cell(known))])
        found: list[tuple[Value, tuple[int, ...]]] = [(1, ())]
        for index, type_ in zip(at, storage.indices, strict=True):
            cases = [c for c in cases_of(terms, index, type_.low, type_.high) if c[1] in type_]
            found = [(terms.all(a, b), (*so_far, n)) for a, so_far in found for b, n in cases]
        return Place(storage, at, [(test, storage.cell(n)) for test, n in found if test != 0])

    def read(self, place: Place, offset: int = 0) -> Value:
        return first_of(self.terms, [(test, self.get(at + offset)) for test, at in place.starts])

    def read_at(self, place: Place, index: Value, offsets: Sequence[int]) -> Value:
        """The cell at `offsets[index]`."""
        low, high = (min(max(end, 0), len(offsets) - 1) for end in bounds(index))
        return select(
            self.terms, index, [self.read(place, n) for n in offsets[low : high + 1]], low
        )

    def count(self, place: Place, zone: ir.Zone, kind: Value) -> Value:
        return self.read_at(place, kind, range(zone.COUNTS, zone.slots_offset))

    def write(self, place: Place, offset: int, value: Value) -> None:
        for test, at in place.starts:
            self.put(at + offset, self.terms.choose(test, value, self.get(at + offset)))

    def increase(self, place: Place, change: Value, type_: ir.Type) -> None:
        """The last instance gets what the others do not, so that their total is plain to see."""
        terms = self.terms
        shares = [terms.only_if(test, change) for test, _ in place.starts]
        if 1 < len(shares) <= LONGEST_SPLIT_SUM:
            shares[-1] = terms.subtract(change, terms.add(*shares[:-1]))
        for (_, at), share in zip(place.starts, shares, strict=True):
            self.put(at, terms.linear(((1, self.get(at)), (1, share)), 0, (type_.low, type_.high)))

    def provided(self, test: Value | Callable[[], Value], expr: ir.Expr, frame: Frame) -> Value:
        """`expr`, which is evaluated only if `test` holds. Only a fault needs that test."""
        earlier = len(self.faults)
        value = self.value(expr, frame)
        if met := self.faults[earlier:]:
            del self.faults[earlier:]
            holds = test() if callable(test) else test
            for fault, span in met:
                self.fault_if(self.terms.all(holds, fault), span)
        return value

    def call(self, function: ir.Function, arguments: Sequence[Value]) -> Value:
        key = (function, *arguments)
        if key not in self._calls:
            outer, self.faults = self.faults, []
            value = self.value(function.value, new_frame(function.slots, arguments))
            self._calls[key], self.faults = (value, self.faults), outer
        value, faults = self._calls[key]
        self.faults += faults
        return value

    def value(self, expr: ir.Expr, frame: Frame) -> Value:
        terms = self.terms
        match expr:
            case ir.Const():
                return expr.value
            case ir.Local():
                local: Value = frame[expr.slot]
                return local
            case ir.Load():
                return self.read(self.place(expr.variable, expr.indices, frame))
            case ir.Binary():
                return self._binary(expr, frame)
            case ir.Lookup():
                return self._lookup(expr.table, [self.value(i, frame) for i in expr.indices], 0)
            case ir.Size():
                return self.read(self.place(expr.of.zone, expr.of.indices, frame))
            case ir.Count(of=ir.ZoneRef(zone, indices)):
                place = self.place(zone, indices, frame)
                return self.count(place, zone, self.value(expr.kind, frame))
            case ir.Piece() | ir.Marked():
                return self._in_row(expr, frame)
            case ir.Not():
                return terms.negate(self.value(expr.operand, frame))
            case ir.Pick():
                index = self.value(expr.index, frame)
                options = [
                    (test, self.provided(test, expr.options[n], frame))
                    for test, n in cases_of(terms, index, 0, len(expr.options) - 1)
                ]
                return first_of(terms, options)
            case ir.Within():
                return arithmetic.within(terms, self.value(expr.value, frame), expr.type)
            case ir.Checked(type=type_):
                value = self.value(expr.value, frame)
                self.fault_if(terms.negate(arithmetic.within(terms, value, type_)), expr.span)
                return terms.narrowed(value, type_.low, type_.high)
            case ir.Old():
                now = self.changes
                self.switch_to(frame[-1])
                value = self.value(expr.value, frame)
                self.switch_to(now)
                return value
            case ir.Fold():
                return self._fold(expr, frame)
            case ir.Search():
                return self._search(expr, frame)
            case ir.Call():
                return self.call(expr.function, [self.value(a, frame) for a in expr.arguments])
            case ir.Clamped() | ir.UncheckedPiece() | ir.Scan():
                raise AssertionError("only the C generator makes these")
        assert_never(expr)

    def _binary(self, expr: ir.Binary, frame: Frame) -> Value:
        terms, left = self.terms, self.value(expr.left, frame)
        if expr.op in ("and", "or"):
            goes_on = left if expr.op == "and" else terms.negate(left)
            if goes_on == 0:
                return left
            right = self.provided(goes_on, expr.right, frame)
            return terms.all(left, right) if expr.op == "and" else terms.any(left, right)
        right = self.value(expr.right, frame)
        if expr.op in ("//", "%") and (by_zero := terms.equal(right, 0)) != 0:
            self.fault_if(by_zero, expr.span or Span(""))
        return arithmetic.operate(terms, expr.op, left, right)

    def _lookup(self, table: ir.Table, at: Sequence[Value], position: int) -> Value:
        if not at:
            return table.values[position]
        type_, stride = table.indices[-len(at)], table.strides[-len(at)]
        if isinstance(at[0], int) and type_.low <= at[0] <= type_.high:
            return self._lookup(table, at[1:], position + (at[0] - type_.low) * stride)
        low, high = (min(max(end, type_.low), type_.high) for end in bounds(at[0]))
        rows = (position + (n - type_.low) * stride for n in range(low, high + 1))
        if len(at) == 1:
            return select(self.terms, at[0], [table.values[row] for row in rows], low)
        return select(self.terms, at[0], [self._lookup(table, at[1:], row) for row in rows], low)

    def _in_row(self, expr: ir.Piece | ir.Marked, frame: Frame) -> Value:
        terms, zone = self.terms, expr.of.zone
        place, position = self.place(zone, expr.of.indices, frame), self.value(expr.position, frame)
        self.fault_if(terms.negate(terms.between(1, position, self.read(place))), expr.span)
        slot, slots = terms.subtract(position, 1), range(zone.capacity or 0)
        if isinstance(expr, ir.Piece):
            kind = self.read_at(place, slot, range(zone.slots_offset, zone.marks_offset))
            return terms.narrowed(kind, 0, zone.kinds - 1)
        bit = self.value(expr.bit, frame)
        if not zone.has_marks:
            return 1
        marks = [
            (test, self.read_at(place, slot, [self.cells.mark(zone, each, n) for each in slots]))
            for test, n in cases_of(terms, bit, 0, self.cells.game.players)
        ]
        return first_of(terms, marks)

    def passes(
        self,
        clauses: Sequence[ir.Clause],
        frame: Frame,
        going: Callable[[], Value] = lambda: 1,
        reached: Value = 1,
    ) -> Iterator[Value]:
        """For each possible pass, the test that it is made, with its locals set in the frame.

        Clauses are not evaluated, and so cannot fault, once `going` is false.
        """
        if reached == 0:
            return
        if not clauses:
            yield reached
            return
        terms, clause, rest = self.terms, clauses[0], clauses[1:]

        def read(expr: ir.Expr) -> Value:
            return self.provided(lambda: terms.all(reached, going()), expr, frame)

        if isinstance(clause, ir.When):
            yield from self.passes(rest, frame, going, terms.all(reached, read(clause.condition)))
        elif isinstance(clause, ir.Let):
            frame[clause.local.slot] = read(clause.value)
            yield from self.passes(rest, frame, going, reached)
        else:
            terms.check_limits()
            first, last = read(clause.first), read(clause.last)
            values = range(bounds(first)[0], bounds(last)[1] + 1)
            length = bounds(terms.subtract(last, first))[1] + 1
            by_offset = (terms.add(first, n) for n in range(length))
            for each in by_offset if 2 * length < len(values) else values:
                frame[clause.local.slot] = each
                is_sure = isinstance(first, int) and isinstance(last, int)
                inside = (
                    reached if is_sure else terms.all(reached, terms.between(first, each, last))
                )
                yield from self.passes(rest, frame, going, inside)

    def _search(self, search: ir.Search, frame: Frame) -> Value:
        terms, places = self.terms, search.graph.places

        def among(clauses: Sequence[ir.Clause], place: ir.Expr) -> list[Value]:
            tests: list[list[Value]] = [[] for _ in range(places)]
            for made in self.passes(clauses, frame):
                for test, n in cases_of(terms, self.provided(made, place, frame), 0, places - 1):
                    tests[n].append(terms.all(made, test))
            return [terms.any(*each) for each in tests]

        def at_each(loop: ir.Loop, test: ir.Expr, needed: Iterable[Value]) -> list[Value]:
            found = []
            for frame[loop.local.slot], is_needed in enumerate(needed):
                found.append(self.provided(is_needed, test, frame))
            return found

        starts, goals = among(search.starts, search.start), among(search.goals, search.goal)
        is_open = [*map(terms.truth, at_each(search.item, search.open, [1] * search.graph.items))]
        lengths = at_each(search.item, search.length, is_open)
        passable = at_each(search.place, search.passable, [1] * places)
        tests = searches.Tests(is_open, lengths, passable, starts, goals)
        return searches.result(terms, search, tests)

    def _spelt_out(self, fold: ir.Fold, frame: Frame, slot: int) -> Value:
        unknown, cases = frame[slot], []
        for test, frame[slot] in cases_of(self.terms, unknown, *bounds(unknown)):
            cases.append((test, self.provided(test, fold, frame)))
        frame[slot] = unknown
        return first_of(self.terms, cases)

    def _fold(self, fold: ir.Fold, frame: Frame) -> Value:
        if (slot := unknown_slot(self.cells.pivots(fold), frame)) is not None:
            return self._spelt_out(fold, frame, slot)
        terms, op = self.terms, fold.op
        cases: list[tuple[Value, Value]] = []
        stops: list[Value] = []

        def going() -> Value:
            return terms.negate(terms.any(*stops))

        def is_reached(made: Value) -> Value:
            return terms.all(made, going())

        for made in self.passes(_needed_clauses(fold), frame, going):
            value = self.provided(partial(is_reached, made), fold.value, frame)
            cases.append((made, value))
            if op in ("any", "all", "first"):
                decisive = 1 if op == "first" else value if op == "any" else terms.negate(value)
                stops.append(terms.all(made, decisive))
                if stops[-1] == 1:
                    break
        if op in ("any", "all"):
            return going() if op == "all" else terms.negate(going())
        if op == "sum":
            return counted(terms, [(1, terms.choose(made, value, 0)) for made, value in cases])
        self.fault_if(terms.negate(terms.any(*(made for made, _ in cases))), fold.span)
        if op == "first" or not cases:
            return first_of(terms, cases)
        ends = [bounds(value)[op == "min"] for _, value in cases]
        best: Value = max(ends) if op == "min" else min(ends)
        for made, value in cases:
            best = terms.choose(made, arithmetic.operate(terms, op, best, value), best)
        return best


def _needed_clauses(fold: ir.Fold) -> Sequence[ir.Clause]:
    """A sum over pieces stays linear without its test that a kind is there, since none add 0."""
    match fold.op, fold.clauses[-1:], fold.value:
        case "sum", (ir.When(ir.Binary(op="<", left=ir.Const(low=0), right=copies)),), value:
            factors = [value]
            if isinstance(value, ir.Binary) and value.op == "*":
                factors += value.left, value.right
            if copies in factors and copies.low >= 0 and not may_fault(value):
                return fold.clauses[:-1]
    return fold.clauses
