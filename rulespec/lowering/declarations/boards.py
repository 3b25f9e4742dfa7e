"""A board's geometry, worked out while compiling and kept as tables."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

from rulespec import ir, limits
from rulespec.diagnostics import InputError, Span, error
from rulespec.ir import grids
from rulespec.ir.graphs import Graph
from rulespec.lowering.core.program import Program, once
from rulespec.lowering.core.values import or_none
from rulespec.lowering.declarations import members
from rulespec.syntax import nodes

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
    found = {name: partial(_step, program, declared, name) for name in grids.STEPS[declared.layout]}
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
    onward = grids.next_cells(members.cells(program, board), grids.STEPS[board.layout][direction])
    type_ = or_none(members.family(program, board).type)
    return type_, [ir.NONE if cell is None else cell for cell in onward]


def _cell_graph(program: Program, board: nodes.Family) -> _Graph:
    return grids.neighbours(members.cells(program, board), board.layout)


@once
def link_graph(program: Program, links: nodes.Family) -> tuple[Graph, ir.Family]:
    """With the family of its places."""
    assert links.places
    places, span = program.type_of(links.places).family, links.places.span
    if places.name not in program.globals or places.name in program.declared(nodes.Family, "links"):
        hint = "name an `enum`, a `board` or its `regions`"
        raise error("type", span, f"links cannot join values of `{span.text}`", hint)
    limits.enforce(len(places.labels), limits.BOARD_CELLS, "places with links", span)
    family = members.family(program, links)
    ends = (program.dispatch.attribute(program, family, nodes.Name(span, n)) for n in nodes.ENDS)
    one, other = (table.values for table, _ in ends)
    pairs = tuple(zip(one, other, strict=True))
    for link, (start, end) in zip(members.read(program, links), pairs, strict=True):
        if start == end or ir.NONE in (start, end):
            cause = f"`{link.name}` does not join two different places"
            raise error("range", link.span, cause, "change one of its ends")
    return Graph(len(places.labels), pairs, by_link=True), places


def graph(program: Program, tested: ir.Family, span: Span) -> tuple[Graph, ir.Family]:
    """For a search through links or through places. With the family of its places."""
    if links := program.declared(nodes.Family, "links").get(tested.name):
        return link_graph(program, links)
    around = _graph(program, tested, span)
    pairs = tuple((a, b) for a, others in enumerate(around) for b in others if a < b)
    return Graph(len(around), pairs, by_link=False), tested


def no_geometry(span: Span) -> InputError:
    hint = "only a `board`, its `regions` and a type with `links` between its values have geometry"
    return error("type", span, f"`{span.text}` is neither a cell nor a region", hint)


def _linked(program: Program, family: ir.Family, span: Span) -> _Graph:
    graphs = (link_graph(program, each) for each in program.all(nodes.Family, "links"))
    if not (arcs := [each.arcs for each, places in graphs if places == family]):
        raise no_geometry(span)
    return [sorted({there for out in ways for there, _ in out}) for ways in zip(*arcs, strict=True)]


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
        return _linked(program, family, span)
    region = _region_column(program, declared)[1]
    touching: list[set[int]] = [set() for _ in family.labels]
    board = program.find(nodes.Family, "board", declared.board)
    for cell, around in enumerate(_cell_graph(program, board)):
        touching[region[cell]] |= {region[there] for there in around} - {region[cell]}
    return [sorted(around) for around in touching]


@once
def geometry(program: Program, table: nodes.Name, family: ir.Family) -> ir.Table:
    """The table `adjacent`, `distance`, `degree` or `neighbour` of some type of places."""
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
