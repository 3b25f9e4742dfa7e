"""Boards, for drawing. Play reads their geometry from tables, and never from here."""

from dataclasses import dataclass

from rulespec.ir.expressions import Function
from rulespec.ir.storage import Table
from rulespec.ir.types import Family


@dataclass(frozen=True)
class Glyph:
    """One line of a `picture`: `text` is drawn on a cell for which `shows` is true."""

    text: str
    legend: str
    shows: Function


@dataclass(frozen=True, eq=False)
class Board:
    """Cells in a `layout` of `grids.py`; or the places of a "graph", or the "links" between some.

    `points` has each cell's column and row, from 1 at the top left; a graph may have none. Links
    have the `places` that they join, and each one's `ends`.

    `attributes` are those declared, and `regions` give each cell's region, under each way of
    dividing the board. A cell shows the first glyph of `picture` that holds for it.
    """

    family: Family
    points: tuple[tuple[int, int], ...]
    attributes: dict[str, Table]
    regions: dict[str, Table]
    picture: tuple[Glyph, ...]
    layout: str = "squares"
    places: Family | None = None
    ends: tuple[tuple[int, int], ...] = ()
