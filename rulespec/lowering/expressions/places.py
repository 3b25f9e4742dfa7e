"""The built-ins that list places, and the straight lines of a board, which are all tables."""

from rulespec import ir
from rulespec.diagnostics import error
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Scope
from rulespec.lowering.core.values import Places, Value, fit, number, truth
from rulespec.lowering.declarations import boards, lines
from rulespec.lowering.expressions import clauses, paths
from rulespec.syntax import nodes


def listed(scope: Scope, node: nodes.Call) -> Places:
    """For a call that `Scope.lists_places`."""
    name = node.callee.name
    if node.through or name in paths.SETS:
        return paths.places(scope, node)
    form = {"ray": "CELL, DIRECTION", "between": "CELL, CELL"}.get(name, "PLACE")
    if len(node.arguments) != len(form.split(",")):
        cause = f"`{name}` is given {len(node.arguments)} arguments"
        raise error("arity", node.span, cause, f"did you mean `{name}({form})`?")
    series = clauses.Series(scope)
    if name == "ray":
        found, cell, way = _heading(scope, node)
        at = [series.hold(cell, "cell"), series.hold(way, "direction")]
        table, last = found.cells, build.lookup(found.reach, at)
    elif name == "between":
        found, ends = _pair(scope, node)
        ends = [series.hold(each, "cell") for each in ends]
        ways, what = found.direction.family.type, "the direction from one cell to the other"
        way = build.checked(build.lookup(found.direction, ends), ways, what, node.span)
        at = [ends[0], series.hold(way, "direction")]
        table, last = found.cells, build.lookup(found.between, ends)
    else:
        (given,) = node.arguments
        place = operands.value(scope, given)
        degree, table = (
            boards.geometry(scope.program, nodes.Name(given.span, each), place.family)
            for each in ("degree", "neighbour")
        )
        at = [series.hold(fit(place, place.family.type, "the place", given.span), "centre")]
        last = build.lookup(degree, at)

    def nth(position: ir.Expr) -> Value:
        return Value(build.lookup(table, [*at, position]), table.family)

    return Places(series.clauses, build.ONE, last, nth, lambda position: build.TRUE)


def size(scope: Scope, node: nodes.Call) -> Value:
    found = listed(scope, node)
    return number(found.size or build.fold("first", found.lets, found.last, node.span))


def membership(scope: Scope, member: nodes.Expr, node: nodes.Call) -> Value:
    found, series = listed(scope, node), clauses.Series(scope)
    family = found.nth(found.first).family
    sought = series.hold(operands.typed_as(scope, member, family).expr, "place")
    if found.holds:
        series.when(build.within(sought, family.type))
        test = found.holds(build.binary("max", sought, build.ZERO))
    else:
        series.clauses += found.lets
        position = series.loop("place", found.first, found.last)
        series.when(found.is_one(position))
        test = build.binary("==", found.nth(position).expr, sought)
    return truth(build.fold("any", series.clauses, test, node.span))


def _heading(scope: Scope, node: nodes.Call) -> tuple[lines.Lines, ir.Expr, ir.Expr]:
    at, towards = node.arguments
    cell = operands.value(scope, at)
    found = lines.of(scope.program, cell.family, at.span)
    start = fit(cell, cell.family.type, "the cell", at.span)
    way = operands.fitted(scope, towards, found.reach.indices[1], "the direction")
    return found, start, way


def _pair(scope: Scope, node: nodes.Call) -> tuple[lines.Lines, list[ir.Expr]]:
    cells = operands.alike(scope, node.arguments)
    found = lines.of(scope.program, cells[0].family, node.arguments[0].span)
    return found, [fit(each, each.family.type, "the cell", node.span) for each in cells]


def step(scope: Scope, node: nodes.Call) -> Value:
    found, cell, way = _heading(scope, node)
    return Value(build.lookup(found.step, [cell, way]), found.step.family)


def direction(scope: Scope, node: nodes.Call) -> Value:
    found, ends = _pair(scope, node)
    return Value(build.lookup(found.direction, ends), found.direction.family)
