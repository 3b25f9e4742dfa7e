"""The built-in functions."""

from collections.abc import Callable
from dataclasses import replace

from rulespec import ir
from rulespec.diagnostics import error, suggest
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import PLACE_LISTS, Scope
from rulespec.lowering.core.values import Operand, Value, fit, mismatch, number, truth
from rulespec.lowering.declarations import boards
from rulespec.lowering.expressions import calls, clauses, folds, kinds, paths, places, results, rims
from rulespec.syntax import nodes

# What other languages call things.
_OTHER_NAMES = {
    **dict.fromkeys(("len", "length"), "`size`"),
    **dict.fromkeys(("random", "randint", "rand", "roll"), "the statement `roll`"),
    **dict.fromkeys(("sorted", "sort"), "`by`, as in `nth(2, p for p in Player by coins[p])`"),
    "range": "`LOW..HIGH`",
    "empty": "`size(ZONE) == 0`",
}


def is_meant(node: nodes.Call, namesake: nodes.Define) -> bool:
    """Whether a call means the built-in, since the spec's own define could not be meant."""
    if node.through:
        return True
    takes_none = bool(node.arguments) and not namesake.parameters
    return namesake.name in every_name() and (has_series(node) or takes_none)


def has_series(node: nodes.Call) -> bool:
    return any(isinstance(each, nodes.Comprehension) for each in node.arguments)


def call(scope: Scope, node: nodes.Call, expected: ir.Family | None) -> Operand:
    name, given = node.callee.name, node.arguments
    if name not in every_name() and not node.through and scope.is_type(node.callee):
        return kinds.find(scope, node)
    if name == "enclosed":
        return rims.enclosed(scope, node)
    if node.through or name in paths.NAMES:
        return paths.call(scope, node)
    if name in PLACE_LISTS:
        raise paths.several_places(node)
    if name in ("min", "max") and len(given) > 1:
        values = operands.alike(scope, given, expected)
        return Value(build.balanced(name, [each.expr for each in values]), values[0].family)
    if name in folds.NAMES:
        return folds.fold(scope, node, expected)
    if name not in _FUNCTIONS:
        if name in scope.program.rules:
            raise calls.rule_as_value(node.callee)
        hint = suggest(name, [*scope.program.declared(nodes.Define, "define"), *every_name()])
        if name in _OTHER_NAMES:
            hint = f"did you mean {_OTHER_NAMES[name]}?"
        if scope.is_declared(name):
            hint = f"did you mean `{name}[...]`, or plain `{name}`?"
        raise error("unknown-name", node.callee.span, f"there is no function `{name}`", hint)
    form, lower = _FUNCTIONS[name]
    if len(given) != len(form.split(",")):
        cause = f"`{name}` is given {len(given)} arguments"
        raise error("arity", node.span, cause, f"did you mean `{name}({form})`?")
    return lower(scope, node)


def _size(scope: Scope, node: nodes.Call) -> Value:
    if isinstance(listing := node.arguments[0], nodes.Call) and scope.lists_places(listing):
        return places.size(scope, listing)
    holder = operands.lower(scope, node.arguments[0])
    if isinstance(holder, ir.Handful):
        return number(build.total(holder.counts))
    return number(build.size(operands.zone(scope, node.arguments[0])))


def _named_value(scope: Scope, node: nodes.Expr) -> Value:
    found = operands.value(scope, node)
    if found.family == ir.NUMBER:
        raise mismatch(node.span, "a player or a named value", found, "did you mean `+ 1`?")
    return Value(fit(found, found.family.type, ir.Quote(node.span.text), node.span), found.family)


def _next(scope: Scope, node: nodes.Call) -> Value:
    found = _named_value(scope, node.arguments[0])
    type_ = found.family.type
    declared = scope.program.built_in_types["Phase"].members
    if declared and found.family == scope.program.phase_names:
        # The phases that the compiler makes are passed over.
        ring = declared if node.callee.name == "next" else declared[::-1]
        following = dict(zip(ring, (*ring[1:], ring[0]), strict=True))
        values = tuple(following.get(each, each) for each in type_.values)
        table = ir.Table(node.callee.name, (type_,), found.family, values)
        return Value(build.lookup(table, [found.expr]), found.family)
    steps = 1 if node.callee.name == "next" else type_.high
    return Value(clauses.stepped(found.expr, build.const(steps), type_), found.family)


def _ordinal(scope: Scope, node: nodes.Call) -> Value:
    return number(build.binary("+", _named_value(scope, node.arguments[0]).expr, build.ONE))


def _abs(scope: Scope, node: nodes.Call) -> Value:
    signed = operands.amount(scope, node.arguments[0])
    scope.frame.charge_copies(signed, 1, node.span)
    larger = build.binary("max", signed, build.binary("-", build.ZERO, signed))
    return number(build.binary("max", larger, build.ZERO))


def _old(scope: Scope, node: nodes.Call) -> Operand:
    if not scope.in_ensure:
        hint = "keep the earlier value with `let`"
        raise error("context", node.span, "`old` belongs in an `ensure`", hint)
    then = operands.lower(scope, node.arguments[0])
    if isinstance(then, Value):
        return replace(then, expr=_on_entry(then.expr))
    counts = [build.count(then, build.const(kind)) for kind in then.family.type.values]
    scope.frame.charge_copies(counts[0], len(counts), node.span)
    return ir.Handful(tuple(map(_on_entry, counts)), then.family)


def _on_entry(expr: ir.Expr) -> ir.Expr:
    return ir.Old(expr.low, expr.high, expr)


def _top(scope: Scope, node: nodes.Call) -> Value:
    row = operands.row(scope, node.arguments[0])
    scope.frame.charge_copies(build.size(row), 1, node.span)
    return Value(build.piece(row, build.size(row), node.span), row.family)


def _the(scope: Scope, node: nodes.Call) -> Value:
    of = operands.zone(scope, node.arguments[0])
    what = f"the number of pieces in `{of.zone.name}`"
    series = clauses.Series(scope)
    of = series.hold_zone(of)
    one = series.hold(build.checked(build.size(of), ir.number_range(1, 1), what, node.span), "size")
    if of.zone.capacity:
        kind = build.piece(of, one, node.span)
    else:
        kind = series.loop("kind", build.ZERO, build.const(of.zone.kinds - 1))
        series.when(build.binary("<", build.ZERO, build.count(of, kind)))
    return Value(build.fold("first", series.clauses, kind, node.span), of.family)


def _marked(scope: Scope, node: nodes.Call) -> Value:
    place = node.arguments[0]
    piece = operands.value(scope, place).expr
    if not isinstance(piece, ir.Piece):
        hint = "write `row[position]` or `top(row)`"
        raise error("type", place.span, "expected a position in a row", hint)
    bit: ir.Expr = build.const(scope.program.players)
    if node.callee.name == "seen":
        bit = operands.player(scope, node.arguments[1])
    return truth(ir.Marked(0, 1, piece.of, piece.position, bit, node.span))


def _geometry(scope: Scope, node: nodes.Call) -> Value:
    places = operands.alike(scope, node.arguments)
    family, name = places[0].family, replace(node.callee, span=node.arguments[0].span)
    table = boards.geometry(scope.program, name, family)
    at = [fit(place, family.type, "the place", node.span) for place in places]
    return Value(build.lookup(table, at), table.family)


_FUNCTIONS: dict[str, tuple[str, Callable[[Scope, nodes.Call], Operand]]] = {
    "size": ("ZONE", _size),
    "next": ("PLAYER", _next),
    "previous": ("PLAYER", _next),
    "ordinal": ("VALUE", _ordinal),
    "abs": ("NUMBER", _abs),
    "old": ("VALUE", _old),
    "top": ("ROW", _top),
    "the": ("ZONE", _the),
    "face_up": ("ROW[POSITION]", _marked),
    "seen": ("ROW[POSITION], PLAYER", _marked),
    "adjacent": ("PLACE, PLACE", _geometry),
    "distance": ("PLACE, PLACE", _geometry),
    "step": ("CELL, DIRECTION", places.step),
    "direction": ("CELL, CELL", places.direction),
    "on_rim": ("CELL", rims.on_rim),
    "is_corner": ("CELL", rims.is_corner),
    "on_side": ("CELL, SIDE", rims.on_side),
    "score": ("PLAYER", results.score),
    "wins": ("PLAYER", results.wins),
}


def every_name() -> tuple[str, ...]:
    return (*folds.NAMES, *_FUNCTIONS, "enclosed", *dict.fromkeys((*paths.NAMES, *PLACE_LISTS)))
