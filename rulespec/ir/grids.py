"""The layouts of a board's cells: which way each direction leads, in columns and rows."""

from collections.abc import Iterable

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


def directions(layouts: Iterable[str]) -> tuple[str, ...]:
    """Those that any of the layouts has, clockwise."""
    used = {name for layout in layouts for name in STEPS[layout]}
    return tuple(name for name in _COMPASS if name in used)


def next_cells(points: Iterable[Point], step: Point) -> list[int | None]:
    numbers = {point: number for number, point in enumerate(points)}
    return [numbers.get((x + step[0], y + step[1])) for x, y in numbers]


def neighbours(points: Iterable[Point], layout: str) -> list[list[int]]:
    """For each cell, in reading order."""
    columns = [next_cells(points, step) for step in STEPS[layout].values()]
    return [sorted(n for n in around if n is not None) for around in zip(*columns, strict=True)]
