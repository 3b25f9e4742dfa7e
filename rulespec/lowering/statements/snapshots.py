"""`old` in a `then` block, which looks back past the moves of all the seats.

An engine remembers only the state before the last seat's move. So the first seat's move copies
what `old` will read into hidden variables, and the last one's clears them again.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, assert_never

from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir import build
from rulespec.ir.analysis import rebuilt, traits, walk
from rulespec.lowering.core.program import Scope
from rulespec.lowering.expressions import clauses

_At = tuple[ir.Expr, ...]


class Snapshot:
    """Of what `body`, the action, may change. `save` and `clear` are whole after `looking_back`."""

    def __init__(self, scope: Scope, seat: ir.Variable, body: ir.Block, span: Span) -> None:
        self._scope, self._seat, self._span = scope, seat, span
        self._written = {each for part in walk(body) for each in traits(part).writes}
        self._copies: dict[str, ir.Variable] = {}
        self._functions: dict[ir.Function, ir.Function] = {}
        self.save: list[ir.Statement] = []
        self.clear: list[ir.Statement] = []

    def looking_back(self, code: Any, *, is_old: bool = False) -> Any:
        """`code`, with the copies read under each `old`. A rule keeps its own `old`."""
        if isinstance(code, ir.Function) and is_old:
            if code not in self._functions:
                value = self.looking_back(code.value, is_old=True)
                self._functions[code] = replace(code, value=value)
            return self._functions[code]
        is_old = is_old or isinstance(code, ir.Old)
        node = rebuilt(code, lambda part: self.looking_back(part, is_old=is_old))
        return self._on_entry(node) if is_old and isinstance(node, ir.Expr) else node

    def _on_entry(self, node: ir.Expr) -> ir.Expr:
        match node:
            case ir.Load(variable=self._seat):
                return build.ZERO
            case ir.Load(variable=variable) if variable in self._written:
                copy = self._copy(
                    variable, "", (), variable.type, lambda at: build.load(variable, at)
                )
                return build.load(copy, node.indices)
            case ir.Size(of=of) if of.zone in self._written:
                return self._size(of)
            case ir.Count(of=ir.ZoneRef(zone, indices)) if zone in self._written:
                copy = self._copy(
                    zone,
                    ".counts",
                    (zone.supply.family.type,),
                    ir.number_range(0, min(max(zone.supply.ceilings), zone.largest_size)),
                    lambda at: build.own_count(ir.ZoneRef(zone, at[:-1]), at[-1]),
                )
                return ir.Load(node.low, node.high, copy, (*indices, node.kind))
            case ir.Piece() | ir.Marked() if node.of.zone in self._written:
                return self._in_row(node)
            case ir.Load() | ir.Size() | ir.Count() | ir.Piece() | ir.Marked():
                return node
            case (ir.Const() | ir.Local() | ir.Lookup() | ir.Not() | ir.Binary() | ir.Pick()) | (
                ir.Within() | ir.Checked() | ir.Old() | ir.Fold() | ir.Search() | ir.Call()
            ):
                return node
            case ir.Clamped() | ir.UncheckedPiece() | ir.Scan():
                raise AssertionError("only the C generator makes these")
        assert_never(node)

    def _size(self, of: ir.ZoneRef) -> ir.Expr:
        zone, sizes = of.zone, ir.number_range(0, of.zone.largest_size)
        copy = self._copy(zone, ".size", (), sizes, lambda at: build.own_size(ir.ZoneRef(zone, at)))
        return build.load(copy, of.indices)

    def _in_row(self, node: ir.Piece | ir.Marked) -> ir.Expr:
        zone, span = node.of.zone, node.span
        positions = ir.number_range(1, zone.largest_size)
        is_held = build.binary("<=", node.position, self._size(node.of))
        held = build.conditional(is_held, node.position, build.ZERO)
        position = build.checked(held, positions, f"the old position in `{zone.name}`", span)
        bits = (node.bit,) if isinstance(node, ir.Marked) else ()

        def read(at: _At) -> ir.Expr:
            row, (slot, *bit) = ir.ZoneRef(zone, at[: len(zone.indices)]), at[len(zone.indices) :]
            found = (
                ir.Marked(0, 1, row, slot, bit[0], span) if bit else build.piece(row, slot, span)
            )
            return build.conditional(build.binary("<=", slot, build.size(row)), found, build.ZERO)

        if bits:
            indices = positions, ir.number_range(0, self._scope.program.players)
            copy = self._copy(zone, ".marks", indices, ir.TRUTH.type, read)
        else:
            copy = self._copy(zone, ".pieces", (positions,), zone.supply.family.type, read)
        return build.load(copy, (*node.of.indices, position, *bits))

    def _copy(
        self,
        storage: ir.Storage,
        part: str,
        more_indices: tuple[ir.Type, ...],
        type_: ir.Type,
        read: Callable[[_At], ir.Expr],
    ) -> ir.Variable:
        name, program = f"{self._seat.name}.{storage.name}{part}", self._scope.program
        if name not in self._copies:
            indices = (*storage.indices, *more_indices)
            copy = program.internal_variable(name, type_, self._span, indices, "hidden")
            self._copies[name] = copy
            self.save.append(self._filled(copy, read))
            self.clear.append(self._filled(copy, lambda at: build.const(copy.initial)))
        return self._copies[name]

    def _filled(self, copy: ir.Variable, value: Callable[[_At], ir.Expr]) -> ir.Statement:
        series = clauses.Series(self._scope)
        at = tuple(series.each_of(type_) for type_ in copy.indices)
        return series.around(self._span, ir.Store(self._span, copy, at, value(at)))
