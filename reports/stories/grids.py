"""A variable or zone that is indexed like a board, drawn as one if it has no `picture`."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from wcwidth import wcswidth

from reports.stories.boards import LINE_WIDTH, BoardView, board_lines, padded
from reports.stories.words import Words, capitalised
from rulespec import ir
from rulespec.ir.analysis import play_code, walk

At = tuple[int, ...]

_FEWEST_LINES, _MOST_LINES = 3, 30
_COLUMNS = {"x", "col", "column", "file"}


def grid_lines(
    words: Words, of: ir.Storage, text: Callable[[At], str], is_unseen: Callable[[At], bool]
) -> list[str]:
    """None if it is no grid, or too wide. Each instance that is not in use has no `text`."""
    lines = []
    for layer in layers(words, of):
        if any(text(at) for at in of.instances() if at[: len(layer.leading)] == layer.leading):
            lines.append(words.tr("{name}: {text}", name=layer.name, text="").rstrip())
            lines += _drawn(
                words, of, layer, lambda at: text(at) or ("?" if is_unseen(at) else ".")
            )
    return lines if all(wcswidth(line) <= LINE_WIDTH for line in lines) else []


class Layer(NamedTuple):
    """The instances that begin with `leading`: the cells of a `board`, or else plain squares.

    The squares are given row by row from the top, each row with its number.
    """

    leading: At
    name: str
    board: ir.Board | None
    columns: Sequence[int] = ()
    rows: Sequence[tuple[int, Sequence[At]]] = ()


def layers(words: Words, of: ir.Storage) -> Iterator[Layer]:
    """One for each value of the indices that come before those of the grid."""
    boards = (each for each in words.game.boards if each.layout != "graph" and not each.places)
    board = next((each for each in boards if of.indices[-1].family == each.family), None)
    axes = of.indices[-1:] if board else of.indices[-2:]
    if board.picture if board else len(axes) < 2 or not all(map(_is_axis, axes)):
        return
    first = of.indices[: -len(axes)]
    for leading in product(*(each.values for each in first)):
        which = [words.value(each.family, n) for each, n in zip(first, leading, strict=True)]
        name = capitalised(words.name("var" if isinstance(of, ir.Variable) else "zone", of.name))
        if which:
            name = words.tr("{thing} ({which})", thing=name, which=words.listed(which))
        if board:
            yield Layer(leading, name, board)
        else:
            turned, upwards = _layout(words.game, of)
            ys, xs = ([*each.values] for each in axes[::turned])
            rows = [(y, [(*leading, *(y, x)[::turned]) for x in xs]) for y in ys[::upwards]]
            yield Layer(leading, name, None, xs, rows)


def _drawn(words: Words, of: ir.Storage, layer: Layer, text: Callable[[At], str]) -> list[str]:
    if board := layer.board:
        cells = board.family.type.values
        glyphs = tuple(text((*layer.leading, n)) if n in of.indices[-1] else "" for n in cells)
        return board_lines(words, BoardView(board, glyphs, (), ()))
    table = [["", *map(str, layer.columns)], *([str(y), *map(text, row)] for y, row in layer.rows)]
    width = max(wcswidth(each) for row in table for each in row[1:])
    return [f"{y:>2} {' '.join(padded(e, width) for e in row)}".rstrip() for y, *row in table]


def _layout(game: ir.Game, of: ir.Storage) -> tuple[int, int]:
    """-1 if the first index gives the column, and -1 if the rows count upwards.

    The names of the indices tell. Columns that are filled to a height of their own are piles.
    """
    names = {of.indices[-2].name.lower()}
    for part in walk(play_code(game)):
        match part:
            case ir.Store(variable=used, indices=(*_, first, second)) if used is of:
                pass
            case ir.ZoneRef(zone=used, indices=(*_, first, second)) if used is of:
                pass
            case _:
                continue
        heights = (each for each in walk([second]) if isinstance(each, ir.Load))
        if any(each.indices == (first,) for each in heights):
            return -1, -1
        names |= {each.name.lower() for each in walk([first]) if isinstance(each, ir.Local)}
    return -1 if names & _COLUMNS else 1, 1


def _is_axis(index: ir.Type) -> bool:
    return index.family == ir.NUMBER and _FEWEST_LINES <= index.count <= _MOST_LINES
