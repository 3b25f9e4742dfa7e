"""Lowering what it takes to draw a board."""

from rulespec import ir
from rulespec.diagnostics import each_of
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Program, once
from rulespec.lowering.core.values import truth
from rulespec.lowering.declarations import attributes, members
from rulespec.lowering.expressions import calls
from rulespec.syntax import nodes


def board(program: Program, declared: nodes.Family) -> ir.Board:
    family = members.family(program, declared)

    def column(name: str) -> ir.Table:
        return attributes.attribute(program, family, nodes.Name(declared.span, name))[0]

    divisions = [r for r in program.all(nodes.Regions, "regions") if r.board.name == declared.name]
    drawn = program.declared(nodes.Picture, "picture").get(declared.name)
    return ir.Board(
        family,
        tuple(members.cells(program, declared)),
        {each.name: column(each.name) for each in declared.attributes},
        {each.name: column(each.name.lower()) for each in divisions},
        picture(program, drawn) if drawn else (),
    )


@once
def picture(program: Program, declared: nodes.Picture) -> tuple[ir.Glyph, ...]:
    drawn = program.find(nodes.Family, "board", declared)
    cells = members.family(program, drawn).type

    def glyph(node: nodes.Glyph) -> ir.Glyph:
        scope, cell = calls.bind(program.scope("picture"), declared.cell, cells)
        test = operands.condition(scope, node.condition) if node.condition else build.TRUE
        return ir.Glyph(node.text, node.legend, scope.function(truth(test), node.span, *cell))

    return each_of(declared.glyphs, glyph)
