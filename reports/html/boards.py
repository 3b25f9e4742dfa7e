"""The part of a board's drawing that play never changes, as data for a page."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import atan2, degrees, dist, sqrt
from statistics import median

import numpy as np

from reports.output.documents import Json
from reports.stories.boards import BoardView, LinkView, column_names, link_details
from reports.stories.words import Words
from rulespec import ir
from rulespec.ir.analysis import reads_state

_Spot = tuple[float, float]
# In widths of a cell: a graph's usual link, the gap between parallel ones, and a grid with links.
_LINK, _PARALLEL, _SPACED = 5.0, 0.7, 1.9
_MARGIN = 1.6
_LAYOUT_ROUNDS = 60


def value_id(family: ir.Family, value: int) -> str:
    """What a page calls the seat, cell, link or column that stands for this value."""
    return f"{family.name}={value}"


def floor(words: Words, view: BoardView) -> Json:
    """Each cell's place, name, shade and id; the shades; the axes; the pieces; and any plan.

    Glyphs that depend on the state are drawn as pieces, and the others as print on the floor.
    Plain squares fill a grid. Anything else has a plan, and places in widths of a cell.
    """
    board = view.board
    glyphs = (
        g for each in dict.fromkeys((board, *(n.board for n in view.links))) for g in each.picture
    )
    pieces = [(g.text, _owner(words.game, g)) for g in glyphs if reads_state(g.shows)]
    shades = _shades(board)
    labels = enumerate(shades.family.labels) if shades else ()
    names = tuple((label, words.value(shades.family, n)) for n, label in labels if shades)
    is_graph, plan = board.layout == "graph", None
    spots: Sequence[_Spot] = board.points
    if is_graph or board.layout == "hexes" or view.links:
        spots = _spots(view)
        width, height = (round(max(axis) + 1 + is_graph, 2) for axis in zip(*spots, strict=True))
        plan = board.layout, width, height, tuple(_lines(words, view.links, spots))
    cells = tuple(
        (
            *spot,
            words.value(board.family, n) if is_graph else label,
            shades.values[n] if shades else None,
            value_id(board.family, n),
        )
        for n, (spot, label) in enumerate(zip(spots, board.family.labels, strict=True))
    )
    axes = () if is_graph else tuple(_axes(board, spots))
    return {"cells": cells, "shades": names, "axes": axes, "pieces": pieces, "plan": plan}


def _owner(game: ir.Game, glyph: ir.Glyph) -> int | None:
    """The seat whose piece it is, if its test is no more than `owner[c] == p1`."""
    match glyph.shows.value:
        case ir.Binary(op="==", left=ir.Load(variable=held), right=ir.Const(low=seat)):
            return seat if held.type.family == game.seats and seat != ir.NONE else None
    return None


def _axes(board: ir.Board, spots: Sequence[_Spot]) -> Iterator[tuple[float, float, str]]:
    """The names of columns and rows: at the margin, or for hexes before the first of each."""
    backwards = list(zip(board.points, spots, strict=True))[::-1]
    is_slanted, columns = board.layout == "hexes", column_names(board)
    left, top = (0, 0) if spots is board.points else (_MARGIN - 1, _MARGIN - 1)
    for column, (x, y) in sorted({point[0]: spot for point, spot in backwards}.items()):
        yield *((x - 0.5, y - 0.87) if is_slanted else (x, top)), columns[column]
    for row, (x, y) in sorted({point[1]: spot for point, spot in backwards}.items()):
        yield x - 1 if is_slanted else left, y, str(row)


def _shades(board: ir.Board) -> ir.Table | None:
    """The first attribute with named values."""
    tables = board.attributes.values()
    return next((each for each in tables if each.family.labels and each.family != ir.TRUTH), None)


def _spots(view: BoardView) -> list[_Spot]:
    board, scale = view.board, _SPACED if view.links else 1
    spots: Sequence[_Spot] = board.points
    if board.layout == "hexes":
        spots = [(x + y / 2, y * sqrt(3) / 2) for x, y in spots]
    elif board.layout == "graph":
        ends = tuple(link.ends for link in view.links)
        spots = spots or _laid_out(len(board.family.labels), ends)
        scale = _LINK / (median([dist(spots[a], spots[b]) for a, b in ends] or [1]) or 1)
    left, top = map(min, zip(*spots, strict=True))
    placed = (((x - left) * scale + _MARGIN, (y - top) * scale + _MARGIN) for x, y in spots)
    return [(round(x, 2), round(y, 2)) for x, y in placed]


@lru_cache(maxsize=16)
def _laid_out(count: int, ends: tuple[tuple[int, int], ...]) -> list[_Spot]:
    """Places lie about as far apart as there are links between them: stress majorization."""
    from scipy.sparse.csgraph import shortest_path

    joined = np.zeros((count, count))
    for one, other in ends:
        joined[one, other] = 1
    apart = shortest_path(joined, directed=False)
    apart[np.isinf(apart)] = apart[np.isfinite(apart)].max() + 1
    squares = apart**2
    centred = squares - squares.mean(0) - squares.mean(1)[:, None] + squares.mean()
    axes = np.linalg.eigh(centred)[1]
    # Places that have the same neighbours would otherwise start, and stay, on one spot.
    spots = axes[:, 0] + 1j * axes[:, min(1, count - 1)] + np.exp(1j * np.arange(count)) / 100
    for _ in range(_LAYOUT_ROUNDS):
        spots = (apart * np.exp(1j * np.angle(spots[:, None] - spots))).mean(1)
    return [(float(each.real), float(each.imag)) for each in spots]


def _lines(words: Words, links: Sequence[LinkView], spots: Sequence[_Spot]) -> Iterator[object]:
    """Each link's middle, length and angle, its words, its shade, its numbers and its id."""
    parallel = Counter(frozenset(link.ends) for link in links)
    drawn: Counter[frozenset[int]] = Counter()
    for link in links:
        (x, y), (to_x, to_y) = (spots[end] for end in sorted(link.ends))
        length, pair = dist((x, y), (to_x, to_y)) or 1, frozenset(link.ends)
        aside = (drawn[pair] - (parallel[pair] - 1) / 2) * _PARALLEL / length
        drawn[pair] += 1
        middle = (x + to_x) / 2 - (to_y - y) * aside, (y + to_y) / 2 + (to_x - x) * aside
        shape = *middle, length, degrees(atan2(to_y - y, to_x - x))
        shades, tables = _shades(link.board), link.board.attributes.values()
        shade = shades.values[link.number] if shades else ir.NONE
        yield (
            *(round(each, 2) for each in shape),
            words.value(link.board.family, link.number),
            link_details(words, link),
            shade,
            shades.family.label(shade) if shades else "",
            " ".join(str(each.values[link.number]) for each in tables if each.family == ir.NUMBER),
            value_id(link.board.family, link.number),
        )
