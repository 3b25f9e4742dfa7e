"""Treating a hidden bag and the piles at its ends as one deck."""

from rulespec import ir
from rulespec.diagnostics import Span, error
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Scope
from rulespec.lowering.declarations import ends
from rulespec.lowering.expressions import clauses
from rulespec.syntax import nodes


def _pile(deck: ir.ZoneRef, end: str) -> ir.ZoneRef | None:
    pile = deck.zone.top if end == "top" else deck.zone.bottom
    return ir.ZoneRef(pile, deck.indices) if pile else None


def require_order(zone: ir.ZoneRef, end: str, span: Span) -> None:
    if end and not zone.zone.capacity and zone.zone.visibility != "hidden":
        cause = f"`{span.text}` is a bag that players see, so it has no {end}"
        raise error("type", span, cause, "declare it a `row`, or `hidden` for a shuffled deck")


def landing(target: ir.ZoneRef, end: str, span: Span) -> ir.ZoneRef:
    """Where pieces go that are put at that `end` of the target, if any is named."""
    require_order(target, end, span)
    if not end or target.zone.capacity:
        return target
    if not (pile := _pile(target, end)):
        cause = f"there is no telling which deck `{span.text}` is"
        raise error("context", span, cause, "name the zone here")
    return pile


def put_under(scope: Scope, landed: ir.ZoneRef, amount: ir.Expr, span: Span) -> ir.Block:
    """Takes the pieces that have just arrived to the bottom, as one packet."""
    size = build.size(landed)
    if not landed.zone.part_of:
        return (ir.MoveRun(span, landed, build.ONE, build.binary("-", size, amount), landed),)
    if amount.high <= 1:
        return ()
    # The bottom pile lies upside down, so the packet is only turned over.
    series = clauses.Series(scope)
    depth = series.loop("depth", build.ONE, build.binary("-", amount, build.ONE))
    lifted = ir.MoveRun(span, landed, build.binary("-", size, depth), build.ONE, landed)
    return (series.around(span, lifted),)


def shuffled(deck: ir.ZoneRef, span: Span) -> ir.Block:
    return tuple(ir.MoveRun(span, n, build.ONE, build.size(n), deck) for n in build.piles(deck))


def shuffle(scope: Scope, node: nodes.Shuffle) -> ir.Block:
    zone = operands.zone(scope, node.zone)
    if zone.zone.capacity or zone.zone.visibility != "hidden":
        return (ir.Shuffle(node.span, operands.row(scope, node.zone)),)
    held = clauses.Series(scope)
    deck = held.hold_zone(zone)
    return (*held.lets, *shuffled(deck, node.span))


def drawn(
    scope: Scope, amount: ir.Expr, deck: ir.ZoneRef, end: str, target: ir.ZoneRef, span: Span
) -> ir.Block:
    """For operands that cannot change."""
    whole = ir.Draw(span, amount, deck, target)
    if not deck.zone.piles:
        return (whole,)
    one = _one(scope, deck, end or "top", target, span)
    if amount == build.ONE:
        return one
    series, size = clauses.Series(scope), build.size(deck)
    series.loop("drawn", build.ONE, build.binary("min", amount, size))
    fits = build.all_of(
        build.binary("<=", *pair) for pair in ((build.ZERO, amount), (amount, size))
    )
    # The fault should count the whole deck.
    faulting = (*shuffled(deck, span), whole)
    return (ir.If(span, fits, (ir.For(span, tuple(series.clauses), one),), faulting),)


def _one(scope: Scope, deck: ir.ZoneRef, end: str, target: ir.ZoneRef, span: Span) -> ir.Block:
    def has_some(pile: ir.ZoneRef) -> ir.Expr:
        return build.binary("<", build.ZERO, build.size(pile))

    code: ir.Block = (ir.Draw(span, build.ONE, deck, target),)
    if far := _pile(deck, "bottom" if end == "top" else "top"):
        is_reached = build.binary("==", build.own_size(deck), build.ZERO)
        refill = ir.MoveRun(span, far, build.ONE, build.ONE, deck)
        code = (ir.If(span, build.all_of([is_reached, has_some(far)]), (refill,), ()), *code)
    if near := _pile(deck, end):
        spare = ir.ZoneRef(ends.in_passing(scope.program, deck.zone), deck.indices)
        lift = ir.MoveRun(span, near, build.size(near), build.ONE, spare)
        code = (ir.If(span, has_some(near), (lift, ir.Draw(span, build.ONE, spare, target)), code),)
    return code


def whole(shown: ir.Shown) -> ir.Shown:
    """What is in a deck, with its piles, and without their order."""
    if not (isinstance(shown, ir.ZoneRef) and shown.zone.piles):
        return shown
    kinds = map(build.const, shown.family.type.values)
    return ir.Handful(tuple(build.count(shown, kind) for kind in kinds), shown.family)


def at_most(count: ir.Expr, chosen: ir.Local) -> ir.Expr:
    """Each part of a deck keeps to a zone's limit, but their sum need not."""
    return (
        count if count.high <= chosen.high else build.binary("min", count, build.const(chosen.high))
    )
