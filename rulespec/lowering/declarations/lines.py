"""The straight lines of a board, as tables. A line stops at the board's edge, or at a gap."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from rulespec import ir, limits
from rulespec.diagnostics import Span, error
from rulespec.ir import grids
from rulespec.lowering.core.program import Program
from rulespec.lowering.declarations import members
from rulespec.syntax import nodes


class Lines:
    """Each table is made when it is first needed. A direction that the board lacks goes nowhere."""

    def __init__(self, program: Program, board: nodes.Family, ways: ir.Family, span: Span) -> None:
        self._cells, self._ways, self._span = members.family(program, board), ways, span
        points, steps = members.cells(program, board), grids.STEPS[board.layout]
        self._next = [
            grids.next_cells(points, steps[name]) if name in steps else [None] * len(points)
            for name in ways.labels
        ]

    def _ray(self, cell: int, way: int) -> Iterator[int]:
        while (onward := self._next[way][cell]) is not None:
            yield (cell := onward)

    @cached_property
    def _rays(self) -> list[list[int]]:
        cells, ways = self._cells.type.values, self._ways.type.values
        return [list(self._ray(cell, way)) for cell in cells for way in ways]

    def _table(self, name: str, of: ir.Family, values: Iterable[int], *more: ir.Type) -> ir.Table:
        return ir.Table(f"{self._cells.name}.{name}", (self._cells.type, *more), of, tuple(values))

    @cached_property
    def step(self) -> ir.Table:
        firsts = (ray[0] if ray else ir.NONE for ray in self._rays)
        return self._table("step", self._cells, firsts, self._ways.type)

    @cached_property
    def reach(self) -> ir.Table:
        """By cell and direction, how many cells lie that way."""
        return self._table("reach", ir.NUMBER, map(len, self._rays), self._ways.type)

    @cached_property
    def cells(self) -> ir.Table:
        """By cell, direction and number of steps."""
        most = max(1, *map(len, self._rays))
        what = "entries in the table of a board's lines"
        limits.enforce(most * len(self._rays), limits.LINE_ENTRIES, what, self._span)
        padded = (cell for ray in self._rays for cell in ray + [0] * (most - len(ray)))
        return self._table("ray", self._cells, padded, self._ways.type, ir.number_range(1, most))

    def _by_pair(self, *, gives_way: bool) -> list[int]:
        count = len(self._cells.labels)
        values = [ir.NONE if gives_way else 0] * count**2
        for number, ray in enumerate(self._rays):
            start, way = divmod(number, len(self._ways.labels))
            for passed, cell in enumerate(ray):
                values[start * count + cell] = way if gives_way else passed
        return values

    @cached_property
    def direction(self) -> ir.Table:
        return self._table("direction", self._ways, self._by_pair(gives_way=True), self._cells.type)

    @cached_property
    def between(self) -> ir.Table:
        """By two cells, how many lie between them."""
        return self._table("between", ir.NUMBER, self._by_pair(gives_way=False), self._cells.type)


def of(program: Program, cells: ir.Family, span: Span) -> Lines:
    board = program.declared(nodes.Family, "board").get(cells.name)
    if not board:
        hint = "only a `board` has straight lines"
        raise error("type", span, f"`{span.text}` is not a cell", hint)
    ways = _directions(program, board, span)
    key = ("lines", board.name)
    return program.once(key, board.name, span, lambda: Lines(program, board, ways, span))


def _directions(program: Program, board: nodes.Family, span: Span) -> ir.Family:
    """A spec's own `Direction` serves, if it names the same ones."""
    declared = program.globals.get(program.directions.name)
    if not declared or declared.keyword not in nodes.TYPE_KEYWORDS:
        return program.directions
    own = program.type_of(nodes.Name(declared.span, declared.name)).family
    if missing := [name for name in grids.STEPS[board.layout] if name not in own.labels]:
        cause = f"the spec's own `{declared.name}` hides the board's, and has no `{missing[0]}`"
        raise error("type", span, cause, "give it another name, or all the board's directions")
    return own
