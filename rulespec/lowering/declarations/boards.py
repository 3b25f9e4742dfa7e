"""A board's geometry, worked out while compiling and kept as tables."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

from rulespec import ir
from rulespec.diagnostics import Span, error
from rulespec.lowering.core.program import Program, once
from rulespec.lowering.core.values import or_none
from rulespec.lowering.declarations import members
from rulespec.syntax import nodes

_DIRECTIONS = {"north": (0, -1), "west": (-1, 0), "east": (1, 0), "south": (0, 1)}
Column = tuple[ir.Type, Sequence[int]]
_Graph = list[list[int]]


def derived_attributes(
    program: Program, declared: nodes.Declaration
) -> dict[str, Callable[[], Column]]:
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


def _coordinate(program: Program, board: nodes.Family, axis: int) -> Column:
    values = [point[axis] for point in members.cells(program, board)]
    return ir.number_range(1, max(values)), values


def _step(program: Program, board: nodes.Family, direction: str) -> Column:
    numbers = {point: number for number, point in enumerate(members.cells(program, board))}
    dx, dy = _DIRECTIONS[direction]
    type_ = or_none(members.family(program, board).type)
    return type_, [numbers.get((x + dx, y + dy), ir.NONE) for x, y in numbers]


def _cell_graph(program: Program, board: nodes.Family) -> _Graph:
    steps = [_step(program, board, direction)[1] for direction in _DIRECTIONS]
    return [[cell for cell in around if cell != ir.NONE] for around in zip(*steps, strict=True)]


def _distances(graph: _Graph, start: int) -> dict[int, int]:
    found, waiting = {start: 0}, deque([start])
    while waiting:
        here = waiting.popleft()
        for there in graph[here]:
            if there not in found:
                found[there] = found[here] + 1
                waiting.append(there)
    return found


@once
def first_cells(program: Program, regions: nodes.Regions) -> list[int]:
    """For each cell, the first cell of its region."""
    board = program.find(nodes.Family, "board", regions.board)
    cells = members.family(program, board)
    columns = [program.dispatch.attribute(program, cells, by)[0].values for by in regions.by]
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


@once
def regions_family(program: Program, regions: nodes.Regions) -> ir.Family:
    cells = members.family(program, program.find(nodes.Family, "board", regions.board))
    firsts = dict.fromkeys(first_cells(program, regions))
    family = ir.Family(
        regions.name, tuple(f"{regions.name.lower()}_{cells.labels[n]}" for n in firsts)
    )
    for label in family.labels:
        program.symbols.declare("member", label, regions, regions.name, family.type)
    return family


def _region_column(program: Program, regions: nodes.Regions) -> Column:
    firsts = first_cells(program, regions)
    numbers = {cell: number for number, cell in enumerate(dict.fromkeys(firsts))}
    return regions_family(program, regions).type, [numbers[cell] for cell in firsts]


def _shared(program: Program, regions: nodes.Regions, by: nodes.Name) -> Column:
    cells = members.family(program, program.find(nodes.Family, "board", regions.board))
    table, type_ = program.dispatch.attribute(program, cells, by)
    return type_, [table.values[cell] for cell in dict.fromkeys(first_cells(program, regions))]


def _graph(program: Program, family: ir.Family, span: Span) -> _Graph:
    declared = program.globals.get(family.name)
    if isinstance(declared, nodes.Family) and declared.keyword == "board":
        return _cell_graph(program, declared)
    if not isinstance(declared, nodes.Regions):
        cause = f"`{span.text}` is neither a cell nor a region"
        raise error("type", span, cause, "only a `board` and its `regions` have geometry")
    region = _region_column(program, declared)[1]
    touching: list[set[int]] = [set() for _ in family.labels]
    board = program.find(nodes.Family, "board", declared.board)
    for cell, around in enumerate(_cell_graph(program, board)):
        touching[region[cell]] |= {region[there] for there in around} - {region[cell]}
    return [sorted(around) for around in touching]


@once
def geometry(program: Program, table: nodes.Name, family: ir.Family) -> ir.Table:
    """The table `adjacent`, `distance`, `degree` or `neighbour` of cells or of regions."""
    graph = _graph(program, family, table.span)
    places, label = range(len(graph)), f"{family.name}.{table.name}"
    if table.name == "degree":
        return ir.Table(label, (family.type,), ir.NUMBER, tuple(map(len, graph)))
    if table.name == "neighbour":
        most = max(1, *map(len, graph))
        padded = (n for around in graph for n in around + [0] * (most - len(around)))
        return ir.Table(label, (family.type, ir.number_range(1, most)), family, (*padded,))
    pair = (family.type, family.type)
    if table.name == "adjacent":
        touches = (int(there in around) for around in graph for there in places)
        return ir.Table(label, pair, ir.TRUTH, tuple(touches))
    reached = (_distances(graph, here) for here in places)
    steps = (each.get(there, len(graph)) for each in reached for there in places)
    return ir.Table(label, pair, ir.NUMBER, tuple(steps))
