"""The built-ins for a board's rim, its corners and sides, and what is cut off from it."""

from collections.abc import Iterable

from rulespec import ir
from rulespec.diagnostics import error
from rulespec.ir import build, grids
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Program, Scope, once
from rulespec.lowering.core.values import Value, fit, truth
from rulespec.lowering.declarations import boards, members
from rulespec.lowering.expressions import clauses, paths
from rulespec.syntax import nodes


def _cell(scope: Scope, node: nodes.Expr) -> tuple[nodes.Family, ir.Expr]:
    found = operands.value(scope, node)
    return _board(scope, found.family, node), fit(found, found.family.type, "the cell", node.span)


def _board(scope: Scope, cells: ir.Family, node: nodes.Expr) -> nodes.Family:
    if not (board := scope.program.declared(nodes.Family, "board").get(cells.name)):
        hint = "only a `board` has a rim"
        raise error("type", node.span, f"`{node.span.text}` is not a cell", hint)
    return board


@once
def _rim(program: Program, board: nodes.Family) -> list[int]:
    around = grids.neighbours(members.cells(program, board), board.layout)
    return [cell for cell, each in enumerate(around) if len(each) < len(grids.STEPS[board.layout])]


@once
def _sides(program: Program, board: nodes.Family) -> dict[str, set[int]]:
    points = list(members.cells(program, board))
    return {
        name: grids.furthest(points, way)
        for name, way in grids.sides(board.layout, board.shape).items()
    }


def _is_among(
    program: Program, board: nodes.Family, name: str, found: Iterable[int], cell: ir.Expr
) -> Value:
    def lower() -> ir.Table:
        cells, among = members.family(program, board).type, set(found)
        values = tuple(int(each in among) for each in cells.values)
        return ir.Table(f"{board.name}.{name}", (cells,), ir.TRUTH, values)

    return truth(build.lookup(program.once((name, board.name), name, board.span, lower), [cell]))


def on_rim(scope: Scope, node: nodes.Call) -> Value:
    board, cell = _cell(scope, node.arguments[0])
    return _is_among(scope.program, board, "on_rim", _rim(scope.program, board), cell)


def is_corner(scope: Scope, node: nodes.Call) -> Value:
    program, (board, cell) = scope.program, _cell(scope, node.arguments[0])
    sides = _sides(program, board).values()
    corners = (n for n in _rim(program, board) if sum(n in side for side in sides) > 1)
    return _is_among(program, board, "is_corner", corners, cell)


def on_side(scope: Scope, node: nodes.Call) -> Value:
    """A side goes by its name, so a `Direction` or a spec's own type may give it too."""
    program, (at, named) = scope.program, node.arguments
    board, cell = _cell(scope, at)
    sides, side = _sides(program, board), operands.value(scope, named, program.sides)
    ways, cells = side.family, members.family(program, board).type
    possible = (n for n in range(len(ways.labels)) if side.expr.low <= n <= side.expr.high)
    if not any(ways.labels[n] in sides for n in possible) or not all(
        map(grids.is_compass_point, ways.labels)
    ):
        cause = f"`{named.span.text}` is not a side of `{board.name}`"
        raise error("type", named.span, cause, f"its sides are {', '.join(sides)}")

    def lower() -> ir.Table:
        values = (int(n in sides.get(way, ())) for n in cells.values for way in ways.labels)
        return ir.Table(f"{board.name}.on_side", (cells, ways.type), ir.TRUTH, tuple(values))

    table = program.once(("on_side", board.name, ways), "on_side", board.span, lower)
    return truth(build.lookup(table, [cell, fit(side, ways.type, "the side", named.span)]))


def enclosed(scope: Scope, node: nodes.Call) -> Value:
    """No path leads from the cell to the rim but over a wall. The cell itself is no wall."""
    walls, program = node.through, scope.program
    is_plain = walls and not (walls.past or walls.length or walls.otherwise)
    if not (walls and is_plain and walls.word == "by" and len(node.arguments) == 1):
        hint = "did you mean `enclosed(CELL by x in BOARD if TEST)`?"
        raise error("arity", node.span, "`enclosed` takes one cell, and what encloses it", hint)
    series, domain = clauses.Series(scope), walls.clause.domain
    _, cells, item, is_wall = paths.tested_values(scope, walls.clause)
    rim = _rim(program, _board(scope, cells, domain))
    cell = series.hold(operands.fitted(scope, node.arguments[0], cells.type, "the cell"), "cell")
    is_open = build.any_of([build.negation(is_wall), build.binary("==", item.local, cell)])
    graph, _ = boards.graph(program, cells, domain.span)
    place = ir.Loop(scope.frame.local("place", 0, cells.type.high), item.first, item.last)
    table = ir.Table(f"{cells.name}.rim", (ir.number_range(1, len(rim)),), cells, tuple(rim))
    goals = clauses.Series(scope)
    goal = build.lookup(table, [goals.loop("place", build.ONE, build.const(len(rim)))])
    tests = item, is_open, build.ONE, place, build.TRUE
    escapes = ir.Search(0, 1, "connected", graph, *tests, (), cell, (*goals.clauses,), goal, None)
    return truth(build.fold("all", series.clauses, build.negation(escapes), node.span))
