"""A board's geometry, worked out while compiling and kept as tables."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

from rulespec import ir
from rulespec.diagnostics import Span, error, unknown
from rulespec.lowering.core.program import Program
from rulespec.lowering.declarations import attributes, families
from rulespec.lowering.expressions import types
from rulespec.syntax import nodes

_DIRECTIONS = {"north": (0, -1), "west": (-1, 0), "east": (1, 0), "south": (0, 1)}
_Column = tuple[ir.Type, Sequence[int]]
_Graph = list[list[int]]


def derived_attributes(
    program: Program, declared: nodes.Declaration | None
) -> dict[str, Callable[[], _Column]]:
    """The attributes that cells and regions have without being given them."""
    if isinstance(declared, nodes.Regions):
        return {by.name: partial(_shared, program, declared, by) for by in declared.by}
    if not isinstance(declared, nodes.Family) or declared.keyword != "board":
        return {}
    found = {name: partial(_step, program, declared, name) for name in _DIRECTIONS}
    for axis, name in enumerate("xy"):
        found[name] = partial(_coordinate, program, declared, axis)
    for regions in program.all(nodes.Regions, "regions"):
        if regions.board.name == declared.name:
            found[regions.name.lower()] = partial(_region_column, program, regions)
    return dict(found)


def _coordinate(program: Program, board: nodes.Family, axis: int) -> _Column:
    values = [point[axis] for point in families.cells(program, board)]
    return ir.number_range(1, max(values)), values


def _step(program: Program, board: nodes.Family, direction: str) -> _Column:
    numbers = {point: number for number, point in enumerate(families.cells(program, board))}
    dx, dy = _DIRECTIONS[direction]
    type_ = types.or_none(families.family(program, board).type)
    return type_, [numbers.get((x + dx, y + dy), ir.NONE) for x, y in numbers]


def _cell_graph(program: Program, board: nodes.Family) -> _Graph:
    steps = [_step(program, board, direction)[1] for direction in _DIRECTIONS]
    return [[cell for cell in around if cell != ir.NONE] for around in zip(*steps, strict=True)]


def _board_of(program: Program, regions: nodes.Regions) -> nodes.Family:
    boards = program.declared(nodes.Family, "board")
    if regions.board.name not in boards:
        raise unknown("board", regions.board.name, regions.board.span, boards)
    return boards[regions.board.name]


def _distances(graph: _Graph, start: int) -> dict[int, int]:
    found, waiting = {start: 0}, deque([start])
    while waiting:
        here = waiting.popleft()
        for there in graph[here]:
            if there not in found:
                found[there] = found[here] + 1
                waiting.append(there)
    return found


def _first_cells(program: Program, regions: nodes.Regions) -> list[int]:
    """For each cell, the first cell of its region."""

    def flood() -> list[int]:
        board = _board_of(program, regions)
        cells = families.family(program, board)
        columns = [attributes.attribute(program, cells, by)[0].values for by in regions.by]
        looks = list(zip(*columns, strict=True))
        alike = [
            [there for there in around if looks[there] == looks[here]]
            for here, around in enumerate(_cell_graph(program, board))
        ]
        first: dict[int, int] = {}
        for cell in range(len(alike)):
            if cell not in first:
                first |= dict.fromkeys(_distances(alike, cell), cell)
        return [first[cell] for cell in range(len(alike))]

    return program.once(("regions", regions.name), regions.name, regions.span, flood)


def region_names(program: Program, regions: nodes.Regions) -> tuple[str, ...]:
    cells = families.family(program, _board_of(program, regions))
    firsts = dict.fromkeys(_first_cells(program, regions))
    return tuple(f"{regions.name.lower()}_{cells.labels[cell]}" for cell in firsts)


def _region_column(program: Program, regions: nodes.Regions) -> _Column:
    firsts = _first_cells(program, regions)
    numbers = {cell: number for number, cell in enumerate(dict.fromkeys(firsts))}
    return families.family(program, regions).type, [numbers[cell] for cell in firsts]


def _shared(program: Program, regions: nodes.Regions, by: nodes.Name) -> _Column:
    cells = families.family(program, _board_of(program, regions))
    table, type_ = attributes.attribute(program, cells, by)
    return type_, [table.values[cell] for cell in dict.fromkeys(_first_cells(program, regions))]


def _graph(program: Program, family: ir.Family, span: Span) -> _Graph:
    declared = program.globals.get(family.name)
    if isinstance(declared, nodes.Family) and declared.keyword == "board":
        return _cell_graph(program, declared)
    if not isinstance(declared, nodes.Regions):
        cause = f"`{span.text}` is neither a cell nor a region"
        raise error("type", span, cause, "only a `board` and its `regions` have geometry")
    region = _region_column(program, declared)[1]
    touching: list[set[int]] = [set() for _ in family.labels]
    for cell, around in enumerate(_cell_graph(program, _board_of(program, declared))):
        touching[region[cell]] |= {region[there] for there in around} - {region[cell]}
    return [sorted(around) for around in touching]


def geometry(program: Program, family: ir.Family, name: str, span: Span) -> ir.Table:
    """The table `adjacent`, `distance`, `degree` or `neighbour` of cells or of regions."""

    def lower() -> ir.Table:
        graph = _graph(program, family, span)
        places, label = range(len(graph)), f"{family.name}.{name}"
        if name == "degree":
            return ir.Table(label, (family.type,), ir.NUMBER, tuple(map(len, graph)))
        if name == "neighbour":
            most = max(1, *map(len, graph))
            padded = (n for around in graph for n in around + [0] * (most - len(around)))
            return ir.Table(label, (family.type, ir.number_range(1, most)), family, (*padded,))
        pair = (family.type, family.type)
        if name == "adjacent":
            touches = (int(there in around) for around in graph for there in places)
            return ir.Table(label, pair, ir.TRUTH, tuple(touches))
        reached = (_distances(graph, here) for here in places)
        steps = (each.get(there, len(graph)) for each in reached for there in places)
        return ir.Table(label, pair, ir.NUMBER, tuple(steps))

    return program.once(("geometry", family.name, name), name, span, lower)
