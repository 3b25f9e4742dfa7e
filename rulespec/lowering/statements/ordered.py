"""A `for` over things as they were when it began, or in the order of keys; and `sort`.

The body of a `for` may change what it goes through. So each pass that the loop could make is
worked out beforehand into locals, and the loop then picks among those.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cmp_to_key
from typing import Any

from rulespec import ir, limits
from rulespec.diagnostics import Span, error
from rulespec.ir import build
from rulespec.ir.analysis import may_fault, rebuilt, walk
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Scope
from rulespec.lowering.core.values import Value
from rulespec.lowering.expressions import clauses, sorting
from rulespec.lowering.expressions.sorting import Key
from rulespec.syntax import nodes

_Known = dict[int, ir.Expr]


@dataclass(frozen=True)
class _Entry:
    """A value that comes up `copies` times, which may be none. All are locals or constants."""

    value: ir.Expr
    copies: ir.Expr
    keys: tuple[Key, ...]


def loop(scope: Scope, node: nodes.For) -> clauses.Series:
    """The passes of a `for` statement."""
    clause, span = node.clause, node.clause.span
    # Without keys, the test is made only as each value comes up.
    series = clauses.lower(scope, [clause if node.keys else replace(clause, condition=None)])
    each = series.scope.locals[clause.variable.name]
    assert isinstance(each, Value)
    keys = [sorting.key(series.scope, key) for key in node.keys]
    passes = clauses.Series(scope)
    entries = _entries(passes, series, _Entry(each.expr, series.weight, tuple(keys)), span)
    if not entries:
        entries = [_Entry(build.const(each.expr.low), build.ZERO, ())]
    if all(isinstance(key.expr, ir.Const) for entry in entries for key in entry.keys):
        entries.sort(key=cmp_to_key(lambda one, other: -sorting.is_ahead(one.keys, other.keys).low))
        at: ir.Expr = passes.loop("entry", build.ZERO, build.const(len(entries) - 1))
    else:
        what = "values to put in order by keys that vary"
        limits.enforce(len(entries), limits.SORTED, what, span, "loop over a row, or a subset")
        at = _in_order(passes, entries, span)
    copies = build.pick(at, [entry.copies for entry in entries])
    if copies.high > 1:
        passes.loop("copy", build.ONE, copies)
    else:
        passes.when(build.binary("<", build.ZERO, copies))
    limits.enforce(build.most_passes(passes.clauses), limits.LOOP_PASSES, "passes of a loop", span)
    value = replace(each, expr=build.pick(at, [entry.value for entry in entries]))
    passes.scope = scope.bind(clause.variable, passes.hold_value(value, clause.variable.name))
    if clause.condition:
        passes.when(operands.condition(passes.scope, clause.condition))
    return passes


def _entries(
    held: clauses.Series, series: clauses.Series, form: _Entry, span: Span
) -> list[_Entry]:
    """`form` on each pass that `series` could make, with the work put in `held`."""
    entries: list[_Entry] = []

    def read(expr: ir.Expr, known: _Known, is_made: ir.Expr, name: str) -> ir.Expr:
        held.scope.frame.charge_copies(expr, 1, span)
        found: ir.Expr = _given(expr, known)
        if not isinstance(found, ir.Const | ir.Local):
            found = build.conditional(is_made, found, build.const(found.low))
        return held.hold(found, name)

    def unroll(rest: Sequence[ir.Clause], known: _Known, is_made: ir.Expr) -> None:
        for number, clause in enumerate(rest):
            if isinstance(clause, ir.Loop):
                first, last = (
                    read(end, known, is_made, "end") for end in (clause.first, clause.last)
                )
                for each in map(build.const, range(first.low, last.high + 1)):
                    held.scope.frame.charge(1, span)
                    inside = [build.binary("<=", first, each), build.binary("<=", each, last)]
                    is_inside = build.all_of([is_made, *inside])
                    unroll(rest[number + 1 :], known | {clause.local.slot: each}, is_inside)
                return
            if isinstance(clause, ir.Let):
                known[clause.local.slot] = read(clause.value, known, is_made, clause.local.name)
                continue
            holds = build.binary("and", is_made, _given(clause.condition, known))
            held.scope.frame.charge_copies(holds, 1, span)
            # A test of locals alone is cheap to make again.
            is_plain = all(isinstance(n, ir.Binary | ir.Const | ir.Local) for n in walk([holds]))
            is_made = holds if is_plain and not may_fault(holds) else held.hold(holds, "counts")
            if is_made == build.FALSE:
                return
        weight = _given(form.copies, known)
        is_implied = is_made == build.binary("<", build.ZERO, weight)
        copies = weight if is_implied else build.conditional(is_made, weight, build.ZERO)
        keys = tuple(replace(key, expr=read(key.expr, known, is_made, "key")) for key in form.keys)
        value = read(form.value, known, is_made, "value")
        entries.append(_Entry(value, held.hold(copies, "copies"), keys))

    unroll(series.clauses, {}, build.TRUE)
    return entries


def _given(part: Any, known: _Known) -> Any:
    """`part` with what is known in place of its locals, and with constants folded anew."""
    if isinstance(part, ir.Local):
        return known.get(part.slot, part)
    match made := rebuilt(part, lambda child: _given(child, known)):
        case ir.Binary():
            return build.binary(made.op, made.left, made.right, made.span)
        case ir.Lookup():
            return build.lookup(made.table, made.indices)
        case ir.Count():
            return build.own_count(made.of, made.kind)
        case ir.Pick():
            return build.pick(made.index, made.options)
        case ir.Not():
            return build.negation(made.operand)
        case ir.Within():
            return build.within(made.value, made.type)
        case ir.Checked():
            return build.checked(made.value, made.type, made.what, made.span)
    return made


def _in_order(passes: clauses.Series, entries: Sequence[_Entry], span: Span) -> ir.Expr:
    """Adds a loop through the entries that have copies, and gives the number of each in turn."""

    def candidates() -> tuple[clauses.Series, ir.Expr, list[Key]]:
        series = clauses.Series(passes.scope)
        at = series.loop("entry", build.ZERO, build.const(len(entries) - 1))
        series.when(build.binary("<", build.ZERO, build.pick(at, [n.copies for n in entries])))
        keys = [
            replace(column[0], expr=series.hold(build.pick(at, [n.expr for n in column]), "key"))
            for column in zip(*(entry.keys for entry in entries), strict=True)
        ]
        return series, at, [*keys, *sorting.position(series)]

    present = build.total(build.binary("<", build.ZERO, entry.copies) for entry in entries)
    turn = passes.loop("turn", build.ZERO, build.binary("-", present, build.ONE))
    (own, at, own_keys), (others, _, other_keys) = candidates(), candidates()
    before = build.fold("sum", others.clauses, sorting.is_ahead(other_keys, own_keys), span)
    own.when(build.binary("==", before, turn))
    # Just one entry passes. A sum, unlike `first`, leaves the prover no fault to rule out.
    chosen = build.fold("sum", own.clauses, at, span)
    return passes.hold(build.binary("min", chosen, build.const(len(entries) - 1)), "entry")


def sort(scope: Scope, node: nodes.Sort) -> list[ir.Statement]:
    """Moves the best of the pieces that have not moved yet to the top, until all have."""
    span, turns = node.span, clauses.Series(scope)
    row = turns.hold_zone(operands.row(scope, node.zone))
    size = turns.hold(build.size(row), "size")
    moved = turns.loop("moved", build.ZERO, build.binary("-", size, build.ONE))
    left = turns.hold(build.binary("-", size, moved), "left")
    name = node.piece or nodes.Name(replace(span, length=0), "piece")
    keys = node.keys or (nodes.Key(span, name, "lowest"),)

    def unmoved() -> clauses.Series:
        series = clauses.Series(scope)
        piece = build.piece(row, series.loop("position", build.ONE, left), span)
        series.scope = scope.bind(name, series.hold_value(Value(piece, row.family), name.name))
        return series

    for key in keys:
        for part in walk([sorting.key(unmoved().scope, key).expr]):
            if isinstance(part, ir.Piece | ir.Marked) and part.of.zone is row.zone:
                cause = f"this key reads positions in `{row.zone.name}`, which sorting changes"
                raise error("context", key.span, cause, "name what it reads first, with `let`")
    best = sorting.best(scope, unmoved, keys, "highest", span)
    (position,) = sorting.position(best)
    first = build.fold("first", best.clauses, position.expr, span)
    return [turns.around(span, ir.MoveRun(span, row, first, build.ONE, row))]
