"""Working out, while compiling, the expressions that read no state."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import chain, product
from math import prod
from operator import itemgetter
from typing import assert_never

from rulespec import ir, limits
from rulespec.diagnostics import Span, error
from rulespec.ir import analysis, cost, searches
from rulespec.ir.graphs import Ways
from rulespec.ir.printer import text

# Tabulating is only an optimisation, so it stops before compiling gets slow (about half a second).
_TABULATING_WORK = 600_000


_Locals = dict[int, int]
_Evaluator = Callable[[_Locals], int]


class ConstantFault(Exception):
    pass


def constant(expr: ir.Expr, span: Span) -> int:
    return expr.value if isinstance(expr, ir.Const) else all_values((), expr, span)[0]


def all_values(clauses: Sequence[ir.Clause], expr: ir.Expr, span: Span) -> list[int]:
    """`expr` on each pass of `clauses`. Both must be constant."""
    code = list(analysis.walk([*clauses, expr], into_calls=False))
    bound = {part.local.slot for part in code if isinstance(part, ir.Loop | ir.Let)}
    reads_local = any(isinstance(part, ir.Local) and part.slot not in bound for part in code)
    if reads_local or any(map(analysis.reads_state, [*clauses, expr])):
        cause = f"`{span.text}` changes during play, so it is no constant"
        raise error("constant", span, cause, "use only numbers, options, readings and `players`")
    work = cost.of_series(clauses, [expr]).work
    limits.enforce(work, limits.WORK_PER_CONSTANT, "operations for one constant", span)
    try:
        return list(_series(clauses, expr)({}))
    except (ConstantFault, ZeroDivisionError) as fault:
        cause = str(fault) if isinstance(fault, ConstantFault) else "this divides by zero"
        raise error("constant", span, cause, "change the value, or widen its type") from None


def whatever_the_state(expr: ir.Expr) -> Callable[[_Locals], int | None]:
    """Its value for these locals, or None if that may depend on the state, or is a fault."""
    if not analysis.reads_state(expr):
        return partial(_unless_fault, _evaluator(expr))
    if isinstance(expr, ir.Binary) and expr.op in ("and", "or"):
        sides, decisive = [*map(whatever_the_state, (expr.left, expr.right))], int(expr.op == "or")

        def joined(local: _Locals) -> int | None:
            found = [side(local) for side in sides]
            return decisive if decisive in found else None if None in found else 1 - decisive

        return joined
    if isinstance(expr, ir.Not):
        operand = whatever_the_state(expr.operand)
        return lambda local: None if (found := operand(local)) is None else 1 - found
    if isinstance(expr, ir.Pick):
        index, *options = map(whatever_the_state, (expr.index, *expr.options))
        return lambda local: None if (at := index(local)) is None else options[at](local)
    if isinstance(expr, ir.Call):
        body, *arguments = map(whatever_the_state, (expr.function.value, *expr.arguments))
        return lambda local: body(
            {slot: n for slot, each in enumerate(arguments) if (n := each(local)) is not None}
        )
    return lambda local: None


def _unless_fault(value: _Evaluator, local: _Locals) -> int | None:
    try:
        return value(local)
    except (ConstantFault, ZeroDivisionError, KeyError):  # A missing local depends on the state.
        return None


def _evaluator(expr: ir.Expr) -> _Evaluator:
    """A closure, so that a table of many results looks at each node only once."""
    match expr:
        case ir.Const(value=number):
            return lambda local: number
        case ir.Local():
            return itemgetter(expr.slot)
        case ir.Lookup(table=table):
            at = list(map(_evaluator, expr.indices))
            return lambda local: table.values[table.position([index(local) for index in at])]
        case ir.Binary(op="and" | "or"):
            left, right, decisive = _evaluator(expr.left), _evaluator(expr.right), expr.op == "or"
            return lambda local: found if (found := left(local)) == decisive else right(local)
        case ir.Binary():
            operate, (left, right) = ir.OPERATORS[expr.op], map(_evaluator, (expr.left, expr.right))
            return lambda local: operate(left(local), right(local))
        case ir.Not():
            operand = _evaluator(expr.operand)
            return lambda local: 1 - operand(local)
        case ir.Pick():
            index, *options = map(_evaluator, (expr.index, *expr.options))
            return lambda local: options[index(local)](local)
        case ir.Within():
            value = _evaluator(expr.value)
            return lambda local: int(value(local) in expr.type)
        case ir.Checked():
            value = _evaluator(expr.value)
            return lambda local: _checked(expr, value(local))
        case ir.Fold():
            series = _series(expr.clauses, expr.value)
            return lambda local: _fold(expr, iter(series(local)))
        case ir.Search():
            return _search(expr)
        case ir.Call():
            body, arguments = _body(expr.function), list(enumerate(map(_evaluator, expr.arguments)))
            return lambda local: body({slot: argument(local) for slot, argument in arguments})
        case ir.Old():
            return _evaluator(expr.value)
        case ir.Load() | ir.Size() | ir.Count() | ir.Piece() | ir.Marked():
            raise AssertionError(f"{expr} reads the state")
        case ir.Clamped() | ir.UncheckedPiece() | ir.Scan():
            raise AssertionError("only the C generator makes these")
    assert_never(expr)


@lru_cache(maxsize=256)
def _body(function: ir.Function) -> _Evaluator:
    return _evaluator(function.value)


def _search(search: ir.Search) -> _Evaluator:
    starts, goals = _series(search.starts, search.start), _series(search.goals, search.goal)
    tests = [(loop.local.slot, _evaluator(test)) for loop, test in searches.tests(search)]

    def bound(local: _Locals, slot: int, test: _Evaluator) -> Callable[[int], int]:
        return lambda value: test(local | {slot: value})

    def evaluate(local: _Locals) -> int:
        ends = list(starts(local)), list(goals(local))
        ways = Ways(search.graph, *(bound(local, *each) for each in tests))
        searches.try_every_test(ways)
        return searches.result(search, ways, *ends)[0]

    return evaluate


def _checked(check: ir.Checked, value: int) -> int:
    if value not in check.type:
        label = check.type.family.label(value)
        raise ConstantFault(f"{check.what} is {label}, which is outside {check.type.name}")
    return value


def _fold(fold: ir.Fold, values: Iterator[int]) -> int:
    if fold.op in ("any", "all"):
        return int(any(values) if fold.op == "any" else all(values))
    if fold.op == "sum":
        return sum(values)
    first = next(values, None)
    if first is None:
        raise ConstantFault(f"`{fold.builtin}` is given nothing to choose from")
    return first if fold.op == "first" else (min if fold.op == "min" else max)([first, *values])


def _series(clauses: Sequence[ir.Clause], expr: ir.Expr) -> Callable[[_Locals], Iterable[int]]:
    """`expr` on each pass of `clauses`, worked out only as far as it is asked for."""
    if not clauses:
        value = _evaluator(expr)
        return lambda local: [value(local)]
    clause, rest = clauses[0], _series(clauses[1:], expr)
    if isinstance(clause, ir.When):
        holds = _evaluator(clause.condition)
        return lambda local: rest(local) if holds(local) else ()
    slot = clause.local.slot
    if isinstance(clause, ir.Let):
        value = _evaluator(clause.value)
        return lambda local: rest(local | {slot: value(local)})
    first, last = _evaluator(clause.first), _evaluator(clause.last)
    return lambda local: chain.from_iterable(
        rest(local | {slot: n}) for n in range(first(local), last(local) + 1)
    )


def tabulated(function: ir.Function, types: Sequence[ir.Type]) -> ir.Table | None:
    """A table of all the results, for a function that loops and reads no state."""
    if analysis.reads_state(function):
        return None
    if prod(type_.width for type_ in types) * cost.cost(function).work > _TABULATING_WORK:
        return None
    code = list(analysis.walk([function]))
    if types and not any(isinstance(part, ir.Fold | ir.Search) for part in code):
        return None
    values = _results(_Meaning(_spelt_out(code), tuple(types), function))
    return ir.Table(function.name, tuple(types), function.family, values) if values else None


@dataclass(frozen=True)
class _Meaning:
    """Equal for functions that give the same results, as most do from one variant to the next."""

    code: Hashable
    types: tuple[ir.Type, ...]
    function: ir.Function = field(compare=False)


def _spelt_out(code: Sequence[analysis.Code]) -> Hashable:
    functions = ((part.name, text(part.value)) for part in code if isinstance(part, ir.Function))
    tables = (part.table for part in code if isinstance(part, ir.Lookup))
    return *functions, *((table.indices, table.values) for table in tables)


@lru_cache(maxsize=256)
def _results(meaning: _Meaning) -> tuple[int, ...] | None:
    values, types = [], meaning.types
    for at in product(*(range(type_.low, type_.high + 1) for type_ in types)):
        # A gap in a subset is never looked up, so any of the function's values may fill it.
        nearest = [n if n in type_ else type_.low for n, type_ in zip(at, types, strict=True)]
        try:
            values.append(_body(meaning.function)(dict(enumerate(nearest))))
        except (ConstantFault, ZeroDivisionError):
            return None
    return tuple(values)
