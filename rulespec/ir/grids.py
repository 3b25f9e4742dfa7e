"""The layouts of a board's cells: which way each direction leads, in columns and rows."""

from collections.abc import Iterable, Sequence

Point = tuple[int, int]

_COMPASS = {
    "north": (0, -1),
    "northeast": (1, -1),
    "east": (1, 0),
    "southeast": (1, 1),
    "south": (0, 1),
    "southwest": (-1, 1),
    "west": (-1, 0),
    "northwest": (-1, -1),
}
STEPS: dict[str, dict[str, Point]] = {
    "squares": {name: step for name, step in _COMPASS.items() if 0 in step},
    "diagonals": _COMPASS,
    # Each row lies half a cell to the right of the one above, so a column runs southeast.
    "hexes": {
        "northeast": (1, -1),
        "east": (1, 0),
        "southeast": (0, 1),
        "southwest": (-1, 1),
        "west": (-1, 0),
        "northwest": (0, -1),
    },
}
# Each side of a board lies furthest one way. Hexes with six ways are weighed along their own axes.
_FOUR_SIDES = STEPS["squares"]
_SIX_SIDES = {
    "north": (0, -1),
    "northeast": (1, 0),
    "southeast": (1, 1),
    "south": (0, 1),
    "southwest": (-1, 0),
    "northwest": (-1, -1),
}
_THREE_SIDES = {name: _SIX_SIDES[name] for name in ("northeast", "south", "northwest")}


def sides(layout: str, shape: str) -> dict[str, Point]:
    """A board from a map has no `shape`."""
    if layout != "hexes" or shape == "rectangle":
        return _FOUR_SIDES
    return _THREE_SIDES if shape == "triangle" else _SIX_SIDES


def furthest(points: Sequence[Point], way: Point) -> set[int]:
    reach = [x * way[0] + y * way[1] for x, y in points]
    most = max(reach)
    return {cell for cell, each in enumerate(reach) if each == most}


def cell_count(shape: str, size: Sequence[int]) -> int:
    if shape == "rectangle":
        return size[0] * size[1]
    (side,) = size
    return side * (side + 1) // 2 if shape == "triangle" else 3 * side * (side - 1) + 1


def points_of(shape: str, size: Sequence[int]) -> list[Point]:
    """In reading order. A hexagon is a rhombus less two corners, and a triangle is half of one."""
    width, height = (2 * size[0] - 1,) * 2 if shape == "hexagon" else (size[0], size[-1])
    every = ((x + 1, y + 1) for y in range(height) for x in range(width))
    return [(x, y) for x, y in every if shape == "rectangle" or size[0] < x + y < 3 * size[0]]


def is_compass_point(name: str) -> bool:
    return name in _COMPASS


def clockwise(names: Iterable[str]) -> tuple[str, ...]:
    used = set(names)
    return tuple(name for name in _COMPASS if name in used)


def directions(layouts: Iterable[str]) -> tuple[str, ...]:
    """Those that any of the layouts has, clockwise."""
    return clockwise(name for layout in layouts for name in STEPS[layout])


def next_cells(points: Iterable[Point], step: Point) -> list[int | None]:
    numbers = {point: number for number, point in enumerate(points)}
    return [numbers.get((x + step[0], y + step[1])) for x, y in numbers]


def neighbours(points: Iterable[Point], layout: str) -> list[list[int]]:
    """For each cell, in reading order."""
    columns = [next_cells(points, step) for step in STEPS[layout].values()]
    return [sorted(n for n in around if n is not None) for around in zip(*columns, strict=True)]
