"""Expressions as closures, each a function of the state's cells and a frame of locals."""

import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, assert_never

from engines import causes, work
from engines.facts import Instance, Shown
from engines.steps import Fault
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir import searches
from rulespec.ir.analysis import may_fault
from rulespec.ir.graphs import Ways

Cells = Sequence[int]
# The locals by slot, then the cells on entry, for `old`.
Frame = list[Any]
Evaluate = Callable[[Cells, Frame], int]
Passes = Callable[[Cells, Frame], Iterator[object]]

_COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le}
_FOLDS: dict[str, Callable[[Iterator[int]], int | None]] = {
    "sum": sum,
    "any": any,
    "all": all,
    "min": lambda values: min(values, default=None),
    "max": lambda values: max(values, default=None),
    "first": lambda values: next(values, None),
}


def new_frame(slots: int, arguments: Sequence[int] = ()) -> Frame:
    return [*arguments, *[0] * (slots - len(arguments)), None]


class Expressions:
    def __init__(self) -> None:
        self._cached: dict[int, tuple[Evaluate, ir.Expr]] = {}

    def cached(self, expr: ir.Expr) -> Evaluate:
        """`value`, by identity, since hashing a tree is slow. Holding it keeps its id its own."""
        if id(expr) not in self._cached:
            self._cached[id(expr)] = self.value(expr), expr
        return self._cached[id(expr)][0]

    def offset(self, array: ir.Array, at: Sequence[ir.Expr], start: int, width: int) -> Evaluate:
        """`start`, plus `width` for each instance before the one at `at`."""
        terms = []
        for index, type_, stride in zip(at, array.indices, array.strides, strict=True):
            start -= type_.low * stride * width
            if isinstance(index, ir.Const):
                start += index.value * stride * width
            else:
                terms.append((self.value(index), stride * width))
        if not terms:
            return lambda cells, frame: start
        if len(terms) == 1:
            ((only, step),) = terms
            return lambda cells, frame: start + only(cells, frame) * step
        if len(terms) == 2:
            (row, across), (column, down) = terms
            return lambda c, f: start + row(c, f) * across + column(c, f) * down
        return lambda cells, frame: start + sum([term(cells, frame) * n for term, n in terms])

    def zone_start(self, of: ir.ZoneRef) -> Evaluate:
        return self.offset(of.zone, of.indices, of.zone.base, of.zone.width)

    def value(self, expr: ir.Expr) -> Evaluate:
        match expr:
            case ir.Const(low=constant):
                return lambda cells, frame: constant
            case ir.Local(slot=slot):
                return lambda cells, frame: frame[slot]
            case ir.Load(variable=ir.Variable(indices=(), base=only)):
                return lambda cells, frame: cells[only]
            case ir.Load(variable=variable):
                cell = self.offset(variable, expr.indices, variable.base, 1)
                return lambda cells, frame: cells[cell(cells, frame)]
            case ir.Lookup(table=table):
                entry, values = self.offset(table, expr.indices, 0, 1), table.values
                return lambda cells, frame: values[entry(cells, frame)]
            case ir.Size():
                zone = self.zone_start(expr.of)
                return lambda cells, frame: cells[zone(cells, frame)]
            case ir.Count():
                zone, kind, counts = self.zone_start(expr.of), self.value(expr.kind), ir.Zone.COUNTS
                return lambda cells, frame: cells[zone(cells, frame) + counts + kind(cells, frame)]
            case ir.Piece():
                occupied = self._occupied(expr.of, expr.position, expr.span)
                slots = expr.of.zone.slots_offset
                return lambda cells, frame: cells[occupied(cells, frame) + slots]
            case ir.Marked():
                return self._marked(expr)
            case ir.Not():
                operand = self.value(expr.operand)
                return lambda cells, frame: 1 - operand(cells, frame)
            case ir.Binary():
                return self._binary(expr)
            case ir.Pick():
                index, options = self.value(expr.index), [self.value(o) for o in expr.options]
                return lambda cells, frame: options[index(cells, frame)](cells, frame)
            case ir.Within(type=type_):
                tested = self.value(expr.value)
                return lambda cells, frame: int(tested(cells, frame) in type_)
            case ir.Checked():
                return self._checked(expr)
            case ir.Old():
                earlier = self.value(expr.value)
                return lambda cells, frame: earlier(frame[-1], frame)
            case ir.Fold():
                return self._fold(expr)
            case ir.Search():
                return self._search(expr)
            case ir.Call(function=function):
                body, arguments = self.cached(function.value), [*map(self.value, expr.arguments)]
                rest = new_frame(function.slots - len(arguments))
                return lambda cells, frame: body(cells, [a(cells, frame) for a in arguments] + rest)
            case ir.Clamped() | ir.UncheckedPiece() | ir.Scan():
                raise AssertionError("only the C generator makes these")
        assert_never(expr)

    def _binary(self, expr: ir.Binary) -> Evaluate:
        left, right = self.value(expr.left), self.value(expr.right)
        if expr.op == "and":
            return lambda cells, frame: left(cells, frame) and right(cells, frame)
        if expr.op == "or":
            return lambda cells, frame: left(cells, frame) or right(cells, frame)
        if expr.op in _COMPARISONS:
            holds = _COMPARISONS[expr.op]
            return lambda cells, frame: 1 if holds(left(cells, frame), right(cells, frame)) else 0
        operate = ir.OPERATORS[expr.op]
        if expr.op not in ("//", "%"):
            return lambda cells, frame: operate(left(cells, frame), right(cells, frame))

        def divide(cells: Cells, frame: Frame) -> int:
            dividend, divisor = left(cells, frame), right(cells, frame)
            if divisor == 0:
                assert expr.span
                raise Fault(expr.span, causes.DivisionByZero(dividend))
            return operate(dividend, divisor)

        return divide

    def _checked(self, expr: ir.Checked) -> Evaluate:
        value, type_ = self.value(expr.value), expr.type
        allowed = type_.values

        def check(cells: Cells, frame: Frame) -> int:
            if (found := value(cells, frame)) not in allowed:
                shown = Shown.one(type_.family, found)
                raise Fault(expr.span, causes.OutOfRange(expr.what, shown, type_.name))
            return found

        return check

    def _occupied(self, row: ir.ZoneRef, position: ir.Expr, span: Span) -> Evaluate:
        """The row's first cell, plus the number of slots under `position`."""
        start_of, position_of = self.zone_start(row), self.value(position)
        indices = [self.value(index) for index in row.indices]

        def locate(cells: Cells, frame: Frame) -> int:
            start, at = start_of(cells, frame), position_of(cells, frame)
            if not 1 <= at <= cells[start]:
                instance = Instance.of(row.zone, [index(cells, frame) for index in indices])
                raise Fault(span, causes.NoPosition(instance, cells[start], at, at))
            return start + at - 1

        return locate

    def _marked(self, expr: ir.Marked) -> Evaluate:
        occupied, bit = self._occupied(expr.of, expr.position, expr.span), self.value(expr.bit)
        zone = expr.of.zone

        def marked(cells: Cells, frame: Frame) -> int:
            at, which = occupied(cells, frame), bit(cells, frame)
            return cells[at + zone.marks_offset] >> which & 1 if zone.has_marks else 1

        return marked

    def passes(self, clauses: Sequence[ir.Clause]) -> Passes:
        """Yields once for each pass, with its locals set in the frame."""
        inner: Passes | None = None
        tests: list[Evaluate] = []
        for clause in reversed(clauses):
            if isinstance(clause, ir.When):
                tests = [self.value(clause.condition), *tests]
            else:
                inner, tests = self._loop(clause, tests, inner), []
        rest = inner or (lambda cells, frame: iter((None,)))
        if not tests:
            return rest
        return lambda c, f: rest(c, f) if all(test(c, f) for test in tests) else iter(())

    def _loop(
        self, clause: ir.Loop | ir.Let, tests: list[Evaluate], inner: Passes | None
    ) -> Passes:
        """Sets a local to each of its values, and goes on with those that pass the `tests`."""
        slot, values = clause.local.slot, self._values_taken(clause)

        def loop(cells: Cells, frame: Frame) -> Iterator[object]:
            work.meter.work += work.PASS * len(taken := values(cells, frame))
            for each in taken:
                frame[slot] = each
                for test in tests:
                    if not test(cells, frame):
                        break
                else:
                    if inner:
                        yield from inner(cells, frame)
                    else:
                        yield None

        return loop

    def _values_taken(self, clause: ir.Loop | ir.Let) -> Callable[[Cells, Frame], Sequence[int]]:
        if isinstance(clause, ir.Let):
            value = self.value(clause.value)
            return lambda cells, frame: (value(cells, frame),)
        first, last = self.value(clause.first), self.value(clause.last)
        return lambda cells, frame: range(first(cells, frame), last(cells, frame) + 1)

    def _search(self, search: ir.Search) -> Evaluate:
        listed = (search.starts, search.start), (search.goals, search.goal)
        ends = [(self.passes(clauses), self.value(place)) for clauses, place in listed]
        tests = [(loop.local.slot, self.value(test)) for loop, test in searches.tests(search)]
        is_risky = any(may_fault(test) for _, test in searches.tests(search))

        def bound(cells: Cells, frame: Frame, slot: int, test: Evaluate) -> Callable[[int], int]:
            def at(value: int) -> int:
                work.meter.work += work.PASS
                frame[slot] = value
                return test(cells, frame)

            return at

        def evaluate(cells: Cells, frame: Frame) -> int:
            starts, goals = ([at(cells, frame) for _ in each(cells, frame)] for each, at in ends)
            ways = Ways(search.graph, *(bound(cells, frame, *each) for each in tests))
            if is_risky:
                searches.try_every_test(ways)
            found, steps = searches.result(search, ways, starts, goals)
            work.meter.work += work.PASS * steps
            return found

        return evaluate

    def _fold(self, fold: ir.Fold) -> Evaluate:
        passes, value = self.passes(fold.clauses), self.value(fold.value)
        combine = _FOLDS[fold.op]
        if_empty = causes.NotInRow(fold.row) if fold.row else causes.NoCandidates(fold.builtin)

        def evaluate(cells: Cells, frame: Frame) -> int:
            result = combine(value(cells, frame) for _ in passes(cells, frame))
            if result is None:
                raise Fault(fold.span, if_empty)
            return int(result)

        return evaluate
