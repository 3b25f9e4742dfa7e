"""Putting values in place of locals, and working out what that makes constant."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import may_fault, rebuilt


def substituted(part: Any, values: Mapping[int, ir.Expr]) -> Any:
    """`values` are by slot, and none of them faults."""
    if isinstance(part, ir.Local):
        return values.get(part.slot, part)
    if not isinstance(part, ir.Fold):
        return _folded(rebuilt(part, lambda child: substituted(child, values)))
    clauses = []
    for clause in part.clauses:
        clause = substituted(clause, values)
        if isinstance(clause, ir.Let) and isinstance(clause.value, ir.Const):
            values = {**values, clause.local.slot: clause.value}
        else:
            clauses.append(clause)
    value = substituted(part.value, values)
    return replace(part, clauses=tuple(clauses), value=value) if clauses else value


def _folded(part: Any) -> Any:
    match part:
        case ir.Binary(left=ir.Const(), right=ir.Const()) if not may_fault(part):
            return build.binary(part.op, part.left, part.right)
        case ir.Not(operand=ir.Const()):
            return build.negation(part.operand)
        case ir.Lookup() if all(isinstance(each, ir.Const) for each in part.indices):
            return build.lookup(part.table, part.indices)
        case ir.Pick(index=ir.Const()):
            return build.pick(part.index, part.options)
        case ir.Checked(value=ir.Const(low=n)) if n in part.type:
            return part.value
        case ir.Clamped(value=ir.Const(low=n)) if part.low <= n <= part.high:
            return part.value
    return part
