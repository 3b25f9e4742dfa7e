"""A variable or zone that is indexed like a board, drawn as one if it has no `picture`."""

from collections.abc import Callable, Iterator
from itertools import product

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
    for leading, name, drawn in _layers(
        words, of, lambda at: text(at) or ("?" if is_unseen(at) else ".")
    ):
        if any(text(at) for at in of.instances() if at[: len(leading)] == leading):
            lines += [words.tr("{name}: {text}", name=name, text="").rstrip(), *drawn]
    return lines if all(wcswidth(line) <= LINE_WIDTH for line in lines) else []


def _layers(
    words: Words, of: ir.Storage, text: Callable[[At], str]
) -> Iterator[tuple[At, str, list[str]]]:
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
            cells = board.family.type.values
            glyphs = tuple(text((*leading, n)) if n in axes[0] else "" for n in cells)
            yield leading, name, board_lines(words, BoardView(board, glyphs, (), ()))
        else:
            turned, upwards = _layout(words.game, of)
            rows, columns = ([*each.values] for each in axes[::turned])
            table = [
                [str(y), *(text((*leading, *(y, x)[::turned])) for x in columns)]
                for y in rows[::upwards]
            ]
            table.insert(0, ["", *map(str, columns)])
            width = max(wcswidth(each) for row in table for each in row[1:])
            cut = (f"{y:>2} {' '.join(padded(e, width) for e in row)}" for y, *row in table)
            yield leading, name, [line.rstrip() for line in cut]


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
