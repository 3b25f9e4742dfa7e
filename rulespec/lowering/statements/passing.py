"""Lowering `pass`, in which several zones change hands at once."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from rulespec import ir, limits
from rulespec.diagnostics import Span, error
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Program, Scope, once
from rulespec.lowering.core.values import Value, fit, mismatch, typed
from rulespec.lowering.expressions import clauses
from rulespec.lowering.statements import decks, sights, transfers
from rulespec.syntax import nodes


class _Passing(NamedTuple):
    happens: ir.Expr
    source: ir.ZoneRef
    target: ir.ZoneRef


def pass_on(scope: Scope, node: nodes.PassOn) -> list[ir.Statement]:
    """Every zone is named, then each is lifted into a spare one, and then all are put down."""
    held, span = clauses.Series(scope), node.span
    passings = [_passing(held, each, node) for each in _scopes(scope, node.clause)]
    spare = _spares(scope.program, passings[0].source.zone, len(passings))
    lifts: list[ir.Statement] = []
    drops: list[ir.Statement] = []
    for number, (happens, source, target) in enumerate(passings):
        between = ir.ZoneRef(spare, (build.const(number),))
        shown = _shown(scope, source, target, node)
        lifts += _provided(
            span, happens, *shown, *transfers.everything(scope, source, between, span)
        )
        drops += _provided(span, happens, *transfers.everything(scope, between, target, span))
    return [*held.lets, *lifts, *drops]


def _scopes(scope: Scope, clause: nodes.Clause | None) -> Iterator[Scope]:
    if clause is None:
        yield scope
        return
    if clause.start or not scope.is_type(clause.domain):
        cause, hint = (
            "`pass` goes over a whole type, all at once",
            "write `for p in Player if TEST`",
        )
        raise error("type", clause.span, cause, hint)
    type_ = scope.program.dispatch.type(scope, clause.domain)
    limits.enforce(type_.count, limits.PLAYERS, "zones passed at once", clause.span)
    for value in type_.values:
        yield scope.bind(clause.variable, typed(build.const(value), type_))


def _passing(held: clauses.Series, scope: Scope, node: nodes.PassOn) -> _Passing:
    test = node.clause and node.clause.condition
    happens = held.hold(operands.condition(scope, test), "passes") if test else build.TRUE

    def hold(of: ir.ZoneRef) -> ir.ZoneRef:
        """One who does not pass need have no receiver."""
        pairs = zip(of.indices, of.zone.indices, strict=True)
        at = (
            n if isinstance(n, ir.Const) else build.conditional(happens, n, build.const(type_.low))
            for n, type_ in pairs
        )
        return held.hold_zone(ir.ZoneRef(of.zone, tuple(at)))

    source = operands.zone(scope, node.source)
    return _Passing(happens, hold(source), hold(_target(scope, source, node.receiver)))


def _target(scope: Scope, source: ir.ZoneRef, node: nodes.Expr) -> ir.ZoneRef:
    zone, seats = source.zone, scope.program.seats
    found = operands.lower(scope, node, seats)
    if isinstance(found, ir.ZoneRef) and found.zone.supply is zone.supply:
        return found
    if not (isinstance(found, Value) and found.family == seats):
        wanted = f"a player, or a zone of `{source.family.name}`"
        raise mismatch(node.span, wanted, found, "write `pass hand[p] to next(p) for p in Player`")
    if not zone.indices or zone.indices[0].family != seats:
        cause = f"`{zone.name}` cannot go to a player, since its first index is not a player"
        raise error("type", node.span, cause, "name the zone that the pieces go to")
    receiver = fit(found, zone.indices[0], "the receiver", node.span)
    return ir.ZoneRef(zone, (receiver, *source.indices[1:]))


@once
def _spares(program: Program, like: ir.Zone, count: int) -> ir.Zone:
    """They are empty between statements."""
    name, indices = f"{like.name}.passed{count}", (ir.number_range(0, count - 1),)
    spare = replace(like, name=name, indices=indices, base=program.cell_count)
    spare = replace(spare, visibility="hidden", internal=True, full=False, top=None, bottom=None)
    program.allocate(spare)
    return spare


def _shown(
    scope: Scope, source: ir.ZoneRef, target: ir.ZoneRef, node: nodes.PassOn
) -> list[ir.Statement]:
    """To each who will see the pieces where they arrive, and does not see them now."""
    if source.zone.visibility == "public" or target.zone.visibility == "hidden":
        return []
    series, seat = clauses.Series(scope), None
    if target.zone.visibility != "public":
        seat = series.each_of(scope.program.seats.type)
        saw, will = (
            sights.always_sees(scope.program, of.zone, of.indices, seat) for of in (source, target)
        )
        series.when(build.binary("and", will, build.negation(saw)))
    reveal: ir.Statement = ir.Reveal(node.span, decks.whole(source), seat, node.source.span.text)
    if source.zone.capacity:
        reveal = ir.Show(node.span, source, build.ONE, build.size(source), seat, False)
    return [series.around(node.span, reveal)]


def _provided(span: Span, test: ir.Expr, *code: ir.Statement) -> ir.Block:
    if isinstance(test, ir.Const):
        return code if test.value else ()
    return (ir.If(span, test, code, ()),)
