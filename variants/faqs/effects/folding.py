"""Working out as much of an expression as follows from what is supposed."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import count, islice

from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import reads_state, rebuilt, slots_read, walk

Bindings = Mapping[int, ir.Expr]
# What a part of an expression is supposed to be, or None where nothing is supposed.
Supposal = Callable[[ir.Expr], ir.Expr | None]

# A larger define stays a call, so that nested ones cannot grow without bound.
_LARGEST_INLINED = 150
# Beyond any frame, so that locals from different frames never clash.
_fresh_slots = count(1_000_000)


def unknown(like: ir.Expr, low: int | None = None) -> ir.Local:
    """A value of which only the bounds are known."""
    least = like.low if low is None else low
    family = like.family if isinstance(like, ir.Local) else None
    return ir.Local(least, max(least, like.high), next(_fresh_slots), "", family)


def folded(expr: ir.Expr, bound: Bindings, supposal: Supposal | None = None) -> ir.Expr:
    """With small tests inlined. Faults are ignored: the rules are taken to be sound."""
    found = _folded(expr, bound, supposal)
    found = (supposal(found) if supposal else None) or found
    return build.const(found.low) if found.low == found.high else found


def supposing(expr: ir.Expr, facts: Mapping[ir.Expr, ir.Expr]) -> ir.Expr:
    kinds = tuple({type(each) for each in facts})
    return folded(expr, {}, lambda part: facts.get(part) if isinstance(part, kinds) else None)


def _folded(expr: ir.Expr, bound: Bindings, supposal: Supposal | None) -> ir.Expr:
    def inner(part: ir.Expr) -> ir.Expr:
        return folded(part, bound, supposal)

    def within(part: object) -> object:
        if isinstance(part, ir.Expr):
            return inner(part)
        return rebuilt(part, within)

    match expr:
        case ir.Const():
            return expr
        case ir.Local():
            return bound.get(expr.slot, expr)
        case ir.Checked():
            return inner(expr.value)
        case ir.Not():
            return build.negation(inner(expr.operand))
        case ir.Binary():
            return _binary(expr, inner(expr.left), inner(expr.right))
        case ir.Within():
            return build.within(inner(expr.value), expr.type)
        case ir.Pick():
            index = inner(expr.index)
            if isinstance(index, ir.Const) and 0 <= index.value < len(expr.options):
                return inner(expr.options[index.value])
            return replace(expr, index=index, options=tuple(map(inner, expr.options)))
        case ir.Lookup():
            at = tuple(map(inner, expr.indices))
            pairs = zip(at, expr.table.indices, strict=True)
            is_known = all(isinstance(n, ir.Const) and n.value in type_ for n, type_ in pairs)
            return build.lookup(expr.table, at) if is_known else replace(expr, indices=at)
        case ir.Call(function=function):
            arguments = tuple(map(inner, expr.arguments))
            if _is_inlined(function):
                return folded(function.value, dict(enumerate(arguments)), supposal)
            return replace(expr, arguments=arguments)
        case ir.Fold():
            clauses, inside = folded_clauses(expr.clauses, bound, supposal)
            if ir.When(build.FALSE) in clauses and expr.op in ("any", "all", "sum"):
                return build.const(expr.op == "all")
            return replace(expr, clauses=clauses, value=folded(expr.value, inside, supposal))
        case ir.Search() | ir.Old():
            read = [bound[slot] for slot in sorted(slots_read(expr)) if slot in bound]
            # All that is kept is which locals it reads.
            return ir.Pick(expr.low, expr.high, unknown(expr), (unknown(expr), *read))
    found = rebuilt(expr, within)
    assert isinstance(found, ir.Expr)
    return found


def _binary(expr: ir.Binary, left: ir.Expr, right: ir.Expr) -> ir.Expr:
    deciding = {"and": build.FALSE, "or": build.TRUE}.get(expr.op)
    if deciding and deciding in (left, right):
        return deciding
    if expr.op in ("==", "!=", "<", "<=") and left == right:
        return build.const(expr.op in ("==", "<="))
    if expr.op in ("//", "%", "bit") and right.low <= 0:
        return replace(expr, left=left, right=right)
    return build.binary(expr.op, left, right, expr.span)


def folded_clauses(
    clauses: tuple[ir.Clause, ...], bound: Bindings, supposal: Supposal | None = None
) -> tuple[tuple[ir.Clause, ...], Bindings]:
    """Each `let` is put in its places, and each loop gets a new local."""
    inside, kept = dict(bound), list[ir.Clause]()
    for clause in clauses:
        if isinstance(clause, ir.Let):
            inside[clause.local.slot] = let_value(clause, inside, supposal)
        elif isinstance(clause, ir.When):
            kept.append(ir.When(folded(clause.condition, inside, supposal)))
        else:
            ends = [folded(each, inside, supposal) for each in (clause.first, clause.last)]
            local = inside[clause.local.slot] = unknown(clause.local)
            kept.append(ir.Loop(local, *ends))
    return tuple(kept), inside


def let_value(let: ir.Let, bound: Bindings, supposal: Supposal | None = None) -> ir.Expr:
    value = folded(let.value, bound, supposal)
    return value if _is_small(value, into_calls=False) else unknown(value)


def _is_small(code: ir.Expr, *, into_calls: bool) -> bool:
    return not any(islice(walk([code], into_calls=into_calls), _LARGEST_INLINED, None))


@lru_cache(maxsize=1024)
def _is_inlined(function: ir.Function) -> bool:
    """A number that is read from the state keeps its name, by which it is compared."""
    is_test = function.family == ir.TRUTH or not reads_state(function)
    return is_test and _is_small(function.value, into_calls=True)


def parts(expr: ir.Expr) -> Iterator[ir.Expr]:
    return (each for each in walk([expr], into_calls=False) if isinstance(each, ir.Expr))


def conjuncts(expr: ir.Expr) -> list[ir.Expr]:
    match expr:
        case ir.Binary(op="and"):
            return [*conjuncts(expr.left), *conjuncts(expr.right)]
        case ir.Not(operand=ir.Binary(op="or") as either):
            return [n for x in (either.left, either.right) for n in conjuncts(build.negation(x))]
    return [] if expr == build.TRUE else [expr]


def is_alternative(expr: ir.Expr) -> bool:
    """Whether it can be met in either of two ways."""
    match expr:
        case ir.Binary(op="or") | ir.Not(operand=ir.Binary(op="and")) | ir.Pick():
            return True
    return False


def presence(expr: ir.Expr) -> tuple[ir.Expr, bool] | None:
    """If all that it tests is whether a count or a size is above 0: that, and whether it is."""
    match expr:
        case ir.Not():
            found = presence(expr.operand)
            return found and (found[0], not found[1])
        case ir.Binary(op="<" | "<=" | "==" | "!=", left=left, right=right):
            amount, other = (right, left) if isinstance(left, ir.Const) else (left, right)
            if isinstance(amount, ir.Count | ir.Size) and isinstance(other, ir.Const):
                without, some = (supposing(expr, {amount: n}) for n in none_and_some(amount))
                if {without, some} == {build.TRUE, build.FALSE}:
                    return amount, some == build.TRUE
    return None


def none_and_some(amount: ir.Expr) -> tuple[ir.Expr, ir.Expr]:
    return build.ZERO, unknown(amount, low=1)
