"""Rewriting code so that less of it can fault, with the same meaning.

In `x in 1..7 and grid[x] == mine`, the index cannot fault, so it is clamped instead of checked.
What cannot fault can be worked out without a branch, or left out if nothing needs its value.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from engines.native.codegen.facts import Facts
from engines.native.codegen.scans.scanner import Scanner
from engines.native.codegen.substitution import substituted
from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import rebuilt, walk

T = TypeVar("T")

_NOTHING_KNOWN = Facts()
_TINY_FUNCTION_NODES = 12


class Optimiser:
    def __init__(self) -> None:
        self._functions: dict[ir.Function, ir.Function] = {}
        self.scanned = Scanner()

    def __call__(self, code: T) -> T:
        """Takes a function, a node, or a tuple of statements."""
        optimised: T = self.scanned(self._optimised(code, _NOTHING_KNOWN))
        return optimised

    def guard(self, clauses: Sequence[ir.Clause]) -> tuple[ir.Clause, ...]:
        """It is not yet `scanned`, so its tests can still be taken apart."""
        return self._clauses(clauses, _NOTHING_KNOWN)[0]

    def _optimised(self, part: Any, facts: Facts) -> Any:
        """Facts pass only into expressions, since a statement may make them false."""
        match part:
            case ir.Const() | ir.Local():
                return part
            case ir.Function() if part in self.scanned.finished:
                return part
            case ir.Function():
                if part not in self._functions:
                    value = self._optimised(part.value, _NOTHING_KNOWN)
                    optimised = self._functions[part] = replace(part, value=value)
                    self._functions[optimised] = optimised
                return self._functions[part]
            case ir.Binary(op="and" | "or"):
                left = self._optimised(part.left, facts)
                right = self._optimised(part.right, facts.given(left, part.op == "and"))
                return replace(part, left=left, right=right)
            case ir.Pick(index=ir.Not(operand=test), options=(otherwise, then)):
                return self._optimised(replace(part, index=test, options=(then, otherwise)), facts)
            case ir.Pick(options=(otherwise, then)):
                test = self._optimised(part.index, facts)
                otherwise = self._optimised(otherwise, facts.given(test, False))
                options = otherwise, self._optimised(then, facts.given(test, True))
                return replace(part, index=test, options=options)
            case ir.Fold():
                clauses, inside = self._clauses(part.clauses, facts)
                return replace(part, clauses=clauses, value=self._optimised(part.value, inside))
            case ir.Call() if _is_tiny(part):
                pairs = zip(part.function.parameters, part.arguments, strict=True)
                value = substituted(part.function.value, {each.slot: n for each, n in pairs})
                return self._optimised(value, facts)
            case ir.Old():
                facts = _NOTHING_KNOWN
        return _unchecked(rebuilt(part, lambda child: self._optimised(child, facts)), facts)

    def _clauses(
        self, clauses: Sequence[ir.Clause], facts: Facts
    ) -> tuple[tuple[ir.Clause, ...], Facts]:
        optimised = []
        for clause in clauses:
            optimised.append(clause := self._optimised(clause, facts))
            if isinstance(clause, ir.When):
                facts = facts.given(clause.condition, True)
            elif isinstance(clause, ir.Loop):
                facts = facts.inside(clause)
        return tuple(optimised), facts


def _unchecked(part: Any, facts: Facts) -> Any:
    match part:
        case ir.Checked(type=type_) if type_.members is None:
            low, high = facts.bounds(part.value)
            if type_.low <= low and high <= type_.high:
                return ir.Clamped(part.low, part.high, part.value)
        case ir.Checked() if (part.value, part.type) in facts.typed:
            return ir.Clamped(part.low, part.high, part.value)
        case ir.Piece(of=row, position=at) if capacity := row.zone.capacity:
            if facts.bounds(at)[0] >= 1 and facts.is_at_most(at, build.size(row)):
                piece = ir.UncheckedPiece(ir.NONE, part.high, row, _clamped(at, 1, capacity))
                return _clamped(piece, part.low, part.high)
    return part


def _clamped(value: ir.Expr, low: int, high: int) -> ir.Expr:
    return value if low <= value.low and value.high <= high else ir.Clamped(low, high, value)


def _is_tiny(call: ir.Call) -> bool:
    """Such a call is replaced by its value, which the facts around the call then apply to."""
    parts = list(walk([call.function.value], into_calls=False))
    return (
        len(parts) <= _TINY_FUNCTION_NODES
        and not any(isinstance(part, ir.Fold | ir.Search | ir.Call) for part in parts)
        and all(isinstance(each, ir.Const | ir.Local | ir.Load) for each in call.arguments)
        and not any(isinstance(each, ir.Load) and each.indices for each in call.arguments)
    )
