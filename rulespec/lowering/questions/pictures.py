"""Lowering what it takes to draw a board."""

from rulespec import ir
from rulespec.diagnostics import unknown
from rulespec.ir import build
from rulespec.lowering.core.program import Program
from rulespec.lowering.core.scope import truth
from rulespec.lowering.declarations import attributes, families
from rulespec.lowering.expressions import calls, operators
from rulespec.syntax import nodes


def board(program: Program, declared: nodes.Family) -> ir.Board:
    family = families.family(program, declared)

    def column(name: str) -> ir.Table:
        return attributes.attribute(program, family, nodes.Name(declared.span, name))[0]

    divisions = [r for r in program.all(nodes.Regions, "regions") if r.board.name == declared.name]
    drawn = program.declared(nodes.Picture, "picture").get(declared.name)
    return ir.Board(
        family,
        tuple(families.cells(program, declared)),
        {each.name: column(each.name) for each in declared.attributes},
        {each.name: column(each.name.lower()) for each in divisions},
        picture(program, drawn) if drawn else (),
    )


def picture(program: Program, declared: nodes.Picture) -> tuple[ir.Glyph, ...]:
    boards = program.declared(nodes.Family, "board")
    if declared.name not in boards:
        raise unknown("board", declared.name, declared.span, boards)
    cells = families.family(program, boards[declared.name]).type

    def glyph(node: nodes.Glyph) -> ir.Glyph:
        scope, cell = calls.bind(program.scope("picture"), declared.cell.name, cells)
        test = operators.condition(scope, node.condition) if node.condition else build.TRUE
        return ir.Glyph(node.text, node.legend, scope.function(truth(test), node.span, *cell))

    return program.once(
        ("picture", declared.name),
        declared.name,
        declared.span,
        lambda: tuple(map(glyph, declared.glyphs)),
    )
