"""Lowering what it takes to draw a board."""

from dataclasses import replace
from functools import partial

from rulespec import ir
from rulespec.diagnostics import each_of, find
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Program, once
from rulespec.lowering.core.values import truth
from rulespec.lowering.declarations import attributes, boards, families, members
from rulespec.lowering.expressions import calls
from rulespec.syntax import nodes


def all_boards(program: Program) -> tuple[ir.Board, ...]:
    """Each board and type of links, and whatever else has links between its values."""
    return program.each(_drawable(program).values(), partial(_board, program))


def _drawable(program: Program) -> dict[str, nodes.Family | nodes.Regions]:
    links = program.all(nodes.Family, "links")
    names = [each.name for each in (*program.all(nodes.Family, "board"), *links)]
    names += (family.name for _, family in program.each(links, partial(boards.link_graph, program)))
    found = {name: program.globals[name] for name in names}
    return {name: n for name, n in found.items() if isinstance(n, nodes.Family | nodes.Regions)}


def _board(program: Program, declared: nodes.Family | nodes.Regions) -> ir.Board:
    family = families.family(program, declared)

    def column(name: str) -> ir.Table:
        return attributes.attribute(program, family, nodes.Name(declared.span, name))[0]

    drawn = program.declared(nodes.Picture, "picture").get(declared.name)
    board = ir.Board(family, (), {}, {}, picture(program, drawn) if drawn else (), "graph")
    if isinstance(declared, nodes.Regions):
        return board
    columns = {each.name: column(each.name) for each in declared.attributes if not each.index}
    if declared.places:
        graph, places = boards.link_graph(program, declared)
        columns = {name: columns[name] for name in columns if name not in nodes.ENDS}
        return replace(board, attributes=columns, layout="links", places=places, ends=graph.links)
    if not declared.layout:
        axes = [columns[n].values for n in "xy" if n in columns and columns[n].family == ir.NUMBER]
        points = tuple(zip(axes[0], axes[1], strict=True)) if len(axes) == 2 else ()
        return replace(board, attributes=columns, points=points)
    divisions = [r for r in program.all(nodes.Regions, "regions") if r.board.name == declared.name]
    regions = {each.name: column(each.name.lower()) for each in divisions}
    points = tuple(members.cells(program, declared))
    return ir.Board(family, points, columns, regions, board.picture, declared.layout)


@once
def picture(program: Program, declared: nodes.Picture) -> tuple[ir.Glyph, ...]:
    drawn = find("board", declared.name, declared.span, _drawable(program))
    program.symbols.use(drawn.keyword, declared)
    cells = families.family(program, drawn).type

    def glyph(node: nodes.Glyph) -> ir.Glyph:
        scope, cell = calls.bind(program.scope("picture"), declared.cell, cells)
        test = operands.condition(scope, node.condition) if node.condition else build.TRUE
        return ir.Glyph(node.text, node.legend, scope.function(truth(test), node.span, *cell))

    return each_of(declared.glyphs, glyph)
