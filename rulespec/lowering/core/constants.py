"""Working out, while compiling, the expressions that read no state."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from math import prod
from typing import assert_never

from rulespec import ir, limits
from rulespec.diagnostics import Span, error
from rulespec.ir import analysis, cost
from rulespec.ir.printer import text

# Tabulating is only an optimisation, so it stops before compiling gets slow (about half a second).
_TABULATING_WORK = 600_000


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
    local: dict[int, int] = {}
    try:
        return [evaluate(expr, local) for _ in _passes(clauses, local)]
    except ConstantFault as fault:
        raise error("constant", span, str(fault), "change the value, or widen its type") from None


def evaluate(expr: ir.Expr, local: dict[int, int]) -> int:
    match expr:
        case ir.Const():
            return expr.value
        case ir.Local():
            return local[expr.slot]
        case ir.Lookup():
            at = [evaluate(index, local) for index in expr.indices]
            return expr.table.values[expr.table.position(at)]
        case ir.Binary(op="and" | "or"):
            left = evaluate(expr.left, local)
            return left if left == (expr.op == "or") else evaluate(expr.right, local)
        case ir.Binary():
            left, right = evaluate(expr.left, local), evaluate(expr.right, local)
            if right == 0 and expr.op in ("//", "%"):
                raise ConstantFault("this divides by zero")
            return ir.OPERATORS[expr.op](left, right)
        case ir.Not():
            return 1 - evaluate(expr.operand, local)
        case ir.Pick():
            return evaluate(expr.options[evaluate(expr.index, local)], local)
        case ir.Within():
            return int(evaluate(expr.value, local) in expr.type)
        case ir.Checked():
            if (value := evaluate(expr.value, local)) not in expr.type:
                label = expr.type.family.label(value)
                raise ConstantFault(f"{expr.what} is {label}, which is outside {expr.type.name}")
            return value
        case ir.Fold():
            return _fold(expr, local)
        case ir.Call():
            arguments = [evaluate(argument, local) for argument in expr.arguments]
            return evaluate(expr.function.value, dict(enumerate(arguments)))
        case ir.Old():
            return evaluate(expr.value, local)
        case ir.Load() | ir.Size() | ir.Count() | ir.Piece() | ir.Marked():
            raise AssertionError(f"{expr} reads the state")
        case ir.Clamped() | ir.UncheckedPiece():
            raise AssertionError("only the C generator makes these")
    assert_never(expr)


def _fold(fold: ir.Fold, local: dict[int, int]) -> int:
    values = (evaluate(fold.value, local) for _ in _passes(fold.clauses, local))
    if fold.op in ("any", "all"):
        return int(any(values) if fold.op == "any" else all(values))
    if fold.op == "sum":
        return sum(values)
    first = next(values, None)
    if first is None:
        raise ConstantFault(f"`{fold.builtin}` is given nothing to choose from")
    return first if fold.op == "first" else (min if fold.op == "min" else max)([first, *values])


def _passes(clauses: Sequence[ir.Clause], local: dict[int, int]) -> Iterator[None]:
    if not clauses:
        yield
        return
    clause, rest = clauses[0], clauses[1:]
    if isinstance(clause, ir.Loop):
        for value in range(evaluate(clause.first, local), evaluate(clause.last, local) + 1):
            local[clause.local.slot] = value
            yield from _passes(rest, local)
    elif isinstance(clause, ir.Let):
        local[clause.local.slot] = evaluate(clause.value, local)
        yield from _passes(rest, local)
    elif evaluate(clause.condition, local):
        yield from _passes(rest, local)


def tabulated(function: ir.Function, types: Sequence[ir.Type]) -> ir.Table | None:
    """A table of all the results, for a function that loops and reads no state."""
    if analysis.reads_state(function):
        return None
    if prod(type_.width for type_ in types) * cost.cost(function).work > _TABULATING_WORK:
        return None
    code = list(analysis.walk([function]))
    if types and not any(isinstance(part, ir.Fold) for part in code):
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
            values.append(evaluate(meaning.function.value, dict(enumerate(nearest))))
        except ConstantFault:
            return None
    return tuple(values)
