"""Lowering the many ways of moving pieces to `Move`, `MoveRun` and `Draw`."""

from collections.abc import Iterator
from dataclasses import replace

from rulespec import ir
from rulespec.diagnostics import Span, error
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Scope
from rulespec.lowering.core.values import Value, describe, mismatch
from rulespec.lowering.declarations import storage
from rulespec.lowering.expressions import clauses
from rulespec.lowering.statements import decks
from rulespec.syntax import nodes

_Run = tuple[ir.ZoneRef, ir.Expr, ir.Expr]


def run_of_row(scope: Scope, node: nodes.Expr) -> _Run | None:
    """The row, start and length of `row`, `row[i]`, `row[i..j]` or `top(row)`."""
    if isinstance(node, nodes.Index) and isinstance(node.index, nodes.Range):
        row = operands.row(scope, node.base)
        first, last = (operands.amount(scope, end) for end in (node.index.low, node.index.high))
        return row, first, build.binary("+", build.binary("-", last, first), build.ONE)
    found = operands.lower(scope, node)
    if isinstance(found, Value) and isinstance(found.expr, ir.Piece):
        return found.expr.of, found.expr.position, build.ONE
    if isinstance(found, ir.ZoneRef) and found.zone.capacity:
        return found, build.ONE, build.size(found)
    return None


def _target(scope: Scope, node: nodes.Expr, source: ir.ZoneRef | None) -> ir.ZoneRef:
    target = operands.zone(scope, node)
    if source and source.zone.supply is not target.zone.supply:
        wanted = f"a zone of `{source.family.name}`"
        raise mismatch(node.span, wanted, target, f"the pieces come from {describe(source)}")
    return target


class _Transfer(clauses.Series):
    """One statement's code. Operands are held in locals, since moving pieces may change them."""

    def __init__(self, scope: Scope, span: Span) -> None:
        super().__init__(scope)
        self.span = span

    def of_kind(
        self, amount: ir.Expr, kind: ir.Expr, source: ir.ZoneRef | None, target: ir.ZoneRef | None
    ) -> ir.Block:
        """From a row, it is the topmost pieces of the kind that go."""
        if source is None or source.zone.capacity is None:
            fetched = self._from_piles(amount, kind, source) if source else ()
            return *fetched, ir.Move(self.span, amount, kind, source, target)
        possible = ir.number_range(0, source.zone.capacity)
        amount = build.checked(amount, possible, "the number of pieces taken", self.span)
        repeat, search = clauses.Series(self.scope), clauses.Series(self.scope)
        size = build.size(source)
        if target and target.zone is source.zone and amount.high > 1:
            # The target may be this very row, where the pieces that have moved are again on top.
            above = build.binary("+", repeat.hold(size, "size"), build.ONE)
            size = build.binary("-", above, repeat.loop("taken", build.ONE, amount))
        else:
            repeat.loop("taken", build.ONE, amount)
        position = search.loop("position", build.ONE, size)
        search.when(build.binary("==", build.piece(source, position, self.span), kind))
        topmost = build.fold("max", search.clauses, position, self.span, row=source.zone.name)
        taking = ir.MoveRun(self.span, source, topmost, build.ONE, target)
        return (repeat.around(self.span, taking),)

    def _from_piles(
        self, amount: ir.Expr, kind: ir.Expr, deck: ir.ZoneRef
    ) -> Iterator[ir.Statement]:
        """The ends of a deck give up only what its shuffled part lacks."""
        for pile in build.piles(deck):
            held = clauses.Series(self.scope)
            lack = build.binary("-", amount, build.own_count(deck, kind))
            some = build.binary(
                "min", build.binary("max", lack, build.ZERO), build.count(pile, kind)
            )
            taking = self.of_kind(held.hold(some, "lacking"), kind, pile, deck)
            yield from (*held.lets, *taking)

    def each_kind(
        self, handful: ir.Handful | None, source: ir.ZoneRef, target: ir.ZoneRef
    ) -> ir.Block:
        """With no `handful`, all that a bag holds."""
        series = clauses.Series(self.scope)
        kind = series.loop("kind", build.ZERO, build.const(source.zone.kinds - 1))
        count = build.count(handful, kind) if handful else build.own_count(source, kind)
        amount = series.hold(count, "amount")
        series.when(build.binary("<", build.ZERO, amount))
        if handful:
            body = self.of_kind(amount, kind, source, target)
            return (ir.For(self.span, tuple(series.clauses), body),)
        moving = series.around(self.span, ir.Move(self.span, amount, kind, source, target))
        return *decks.shuffled(source, self.span), moving

    def arranged(
        self, node: nodes.Move | nodes.Draw, target: ir.ZoneRef, amount: ir.Expr
    ) -> Iterator[ir.Statement]:
        """What is done with the pieces once they have arrived."""
        if node.face_up and node.target:
            yield self._turn_up(target, amount, node.target)
        if node.end == "bottom":
            yield from decks.put_under(self.scope, target, amount, self.span)

    def _turn_up(self, target: ir.ZoneRef, amount: ir.Expr, node: nodes.Expr) -> ir.Statement:
        if target.zone.capacity is None:
            hint = "only pieces in a row lie face up; did you mean `reveal`?"
            raise mismatch(node.span, "a row", target, hint)
        start = build.binary("+", build.binary("-", build.size(target), amount), build.ONE)
        return ir.Show(self.span, target, start, amount, None, True)


def move(scope: Scope, node: nodes.Move) -> list[ir.Statement]:
    transfer = _Transfer(scope, node.span)
    run = None
    if node.what == "these" and node.piece and node.piece is not node.source and node.source:
        family = operands.zone(scope, node.source).family
        found = operands.lower(scope, node.piece, family)
        if isinstance(found, Value) and found.family == family:
            if isinstance(found.expr, ir.Piece):
                hint = f"did you mean `move {node.piece.span.text} to ...`?"
                raise error("type", node.piece.span, "a position in a row takes no `from`", hint)
            node = replace(node, what="kind")
    if node.piece and node.piece is node.source:
        run = run_of_row(scope, node.piece)
        if not run:
            hint = f"did you mean `move {node.piece.span.text} from ... to ...`?"
            raise error("type", node.piece.span, "expected positions in a row", hint)
    source = run[0] if run else operands.zone(scope, node.source) if node.source else None
    target = _landing(scope, node, source) if node.target else None
    if node.what != "kind" or _repeats_operands(node, source):
        source, target = (transfer.hold_zone(each) if each else None for each in (source, target))
    code, amount = _moving(transfer, node, source, target, run)
    after = [*transfer.arranged(node, target, amount)] if target else []
    return [*transfer.lets, *code, *after]


def _landing(scope: Scope, node: nodes.Move | nodes.Draw, source: ir.ZoneRef | None) -> ir.ZoneRef:
    assert node.target
    return decks.landing(_target(scope, node.target, source), node.end, node.target.span)


def _is_arranged(node: nodes.Move | nodes.Draw) -> bool:
    return node.face_up or node.end == "bottom"


def _repeats_operands(node: nodes.Move | nodes.Draw, source: ir.ZoneRef | None) -> bool:
    return _is_arranged(node) or bool(source and (source.zone.capacity or source.zone.piles))


def _moving(
    transfer: _Transfer,
    node: nodes.Move,
    source: ir.ZoneRef | None,
    target: ir.ZoneRef | None,
    run: _Run | None,
) -> tuple[ir.Block, ir.Expr]:
    """The code, and how many pieces it moves."""
    scope, either = transfer.scope, source or target
    assert either
    family = either.family
    amount = operands.amount(scope, node.amount) if node.amount else build.ONE
    if node.what == "kind":
        assert node.piece
        kind = operands.fitted(scope, node.piece, family.type, "the kind")
        if _repeats_operands(node, source):
            amount, kind = transfer.hold(amount, "amount"), transfer.hold(kind, "kind")
        return transfer.of_kind(amount, kind, source, target), amount
    assert source and target and node.source
    if node.what == "top":
        operands.row(scope, node.source)
        amount = transfer.hold(amount, "amount")
        start = build.binary("+", build.binary("-", build.size(source), amount), build.ONE)
        return (ir.MoveRun(node.span, source, start, amount, target),), amount
    if node.what == "all" and source.zone.capacity:
        run = (source, build.ONE, build.size(source))
    if run:
        amount = transfer.hold(run[2], "amount")
        return (ir.MoveRun(node.span, source, run[1], amount, target),), amount
    holder, amount = None, build.size(source)
    if node.piece:
        found = operands.lower(scope, node.piece, family)
        held = transfer.hold_operand(found, "count")
        if not isinstance(held, ir.Handful) or held.family != family:
            hint = "write `move N of KIND from ...`, `move KIND from ...` or `move all from ...`"
            raise mismatch(node.piece.span, f"a kind or a handful of `{family.name}`", found, hint)
        holder, amount = held, build.total(held.counts)
    amount = transfer.hold(amount, "amount") if _is_arranged(node) else amount
    return transfer.each_kind(holder, source, target), amount


def everything(scope: Scope, source: ir.ZoneRef, target: ir.ZoneRef, span: Span) -> ir.Block:
    """`move all`, between zones whose indices cannot change."""
    if source.zone.capacity:
        return (ir.MoveRun(span, source, build.ONE, build.size(source), target),)
    return _Transfer(scope, span).each_kind(None, source, target)


def draw(scope: Scope, node: nodes.Draw) -> list[ir.Statement]:
    amount, source = operands.amount(scope, node.amount), operands.zone(scope, node.source)
    if source.zone.capacity:
        hint = f"did you mean `move the top {node.amount.span.text} from ...`?"
        raise mismatch(node.source.span, "a bag to draw from", source, hint)
    decks.require_order(source, node.source_end, node.source.span)
    target, transfer = _landing(scope, node, source), _Transfer(scope, node.span)
    is_twofold = bool(node.up_to or node.reshuffling or source.zone.piles)
    if is_twofold or _is_arranged(node):
        amount, target = transfer.hold(amount, "amount"), transfer.hold_zone(target)
    source = transfer.hold_zone(source) if is_twofold else source
    code: list[ir.Statement] = []

    def take(wanted: ir.Expr, *, up_to: bool) -> ir.Expr:
        held = clauses.Series(scope)
        taken = held.hold(
            build.binary("min", wanted, build.size(source)) if up_to else wanted, "taken"
        )
        code.extend(
            (*held.lets, *decks.drawn(scope, taken, source, node.source_end, target, node.span))
        )
        return taken

    taken = take(amount, up_to=node.up_to or bool(node.reshuffling))
    if node.reshuffling:
        discards = transfer.hold_zone(_target(scope, node.reshuffling, source))
        refill = everything(scope, discards, source, node.span)
        code.append(ir.If(node.span, build.binary("<", taken, amount), refill, ()))
        rest = build.binary("max", build.binary("-", amount, taken), build.ZERO)
        taken = build.binary("+", taken, take(rest, up_to=node.up_to))
    return [*transfer.lets, *code, *transfer.arranged(node, target, taken)]


def swap(scope: Scope, node: nodes.Swap) -> list[ir.Statement]:
    transfer, span = _Transfer(scope, node.span), node.span
    one = transfer.hold_zone(operands.zone(scope, node.one))
    other = transfer.hold_zone(_target(scope, node.other, one))
    if (one.zone.capacity is None) != (other.zone.capacity is None):
        raise mismatch(node.other.span, describe(one), other, "swap two bags, or two rows")
    if one.zone.capacity:
        spare = storage.spare_row(scope.program, one.zone)
        legs = ((one, spare), (other, one), (spare, other))
        moves = tuple(ir.MoveRun(span, a, build.ONE, build.size(a), b) for a, b in legs)
        if one.zone is not other.zone:
            return [*transfer.lets, *moves]
        pairs = zip(one.indices, other.indices, strict=True)
        distinct = build.any_of(build.binary("!=", a, b) for a, b in pairs)
        return [*transfer.lets, ir.If(span, distinct, moves, ())]
    series = clauses.Series(scope)
    kind = series.loop("kind", build.ZERO, build.const(one.zone.kinds - 1))
    surplus = series.hold(
        build.binary("-", build.own_count(one, kind), build.own_count(other, kind)), "more"
    )
    forth = ir.Move(span, build.binary("max", surplus, build.ZERO), kind, one, other)
    lack = build.binary("max", build.binary("-", build.ZERO, surplus), build.ZERO)
    back = ir.Move(span, lack, kind, other, one)
    shuffles = (*decks.shuffled(one, span), *decks.shuffled(other, span))
    return [*transfer.lets, *shuffles, ir.For(span, tuple(series.clauses), (forth, back))]
