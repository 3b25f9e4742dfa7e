"""Boards at one moment, as one seat or an all-seeing reader finds them, and drawn as text."""

from collections.abc import Sequence
from typing import NamedTuple

from wcwidth import wcswidth

from engines.reference import Reference
from engines.steps import State
from reports.stories.words import Words
from rulespec import ir

LINE_WIDTH = 76


class LinkView(NamedTuple):
    board: ir.Board
    number: int
    glyph: str

    @property
    def ends(self) -> tuple[int, int]:
        return self.board.ends[self.number]


class BoardView(NamedTuple):
    """Places, with the text on each and on the links between them, and what those texts mean."""

    board: ir.Board
    glyphs: tuple[str, ...]
    legend: tuple[tuple[str, str], ...]
    links: tuple[LinkView, ...]


def board_views(
    words: Words, engine: Reference, state: State, seat: int | None = None
) -> list[BoardView]:
    found, boards = [], words.game.boards
    for board in (each for each in boards if not each.places):
        linked = [each for each in boards if each.places == board.family and each.picture]
        if not (board.picture or linked):
            continue
        drawn = {each: engine.picture(each, state, seat) for each in (board, *linked)}
        used = (g for each in drawn for g in each.picture if g.legend and g in drawn[each])
        legend = tuple(dict.fromkeys((each.text, words.text(each.legend)) for each in used))
        texts = {each: tuple(g.text if g else "" for g in drawn[each]) for each in drawn}
        links = (LinkView(each, *pair) for each in linked for pair in enumerate(texts[each]))
        found.append(BoardView(board, texts[board], legend, tuple(links)))
    return found


def column_names(board: ir.Board) -> dict[int, str]:
    labels = (label.rstrip("0123456789") for label in board.family.labels)
    return {x: label for (x, _), label in zip(board.points, labels, strict=True)}


def link_details(words: Words, link: LinkView) -> str:
    """Its numbers and named values, such as a length and a colour."""
    tables = (each for each in link.board.attributes.values() if each.family != ir.TRUTH)
    values = ((each.family, each.values[link.number]) for each in tables)
    return words.listed(words.value(of, n) for of, n in values if not of.labels or n != ir.NONE)


def board_lines(words: Words, view: BoardView) -> list[str]:
    board = view.board
    names = [words.value(board.family, place) for place in board.family.type.values]
    if board.layout == "graph":
        lines = _in_columns([f"{g} {n}" for g, n in zip(view.glyphs, names, strict=True) if g])
        listed = list(view.links)
    else:
        sides, listed = _sides(view)
        lines = _grid_lines(view, sides)

    def link_text(link: LinkView) -> str:
        one, other = (names[end] for end in link.ends)
        details = link_details(words, link)
        return f"{one} -{link.glyph or '-'}- {other}" + f" ({details})" * bool(details)

    lines += _in_columns([*map(link_text, listed)])
    legend = words.listed(f"{glyph} {meaning}" for glyph, meaning in view.legend)
    return [*lines, legend] if legend else lines


def _sides(view: BoardView) -> tuple[dict[tuple[int, int], str], list[LinkView]]:
    """The glyphs that fit between two squares, by twice their column and row; and the rest."""
    sides: dict[tuple[int, int], str] = {}
    rest = []
    for link in (each for each in view.links if each.glyph):
        (x, y), (to_x, to_y) = (view.board.points[end] for end in link.ends)
        is_side = view.board.layout != "hexes" and abs(x - to_x) + abs(y - to_y) == 1
        if is_side and (x + to_x, y + to_y) not in sides:
            sides[x + to_x, y + to_y] = link.glyph
        else:
            rest.append(link)
    return sides, rest


def padded(text: str, width: int) -> str:
    return text + " " * (width - wcswidth(text))


def _grid_lines(view: BoardView, sides: dict[tuple[int, int], str]) -> list[str]:
    board, names = view.board, column_names(view.board)
    texts = sides | {(2 * x, 2 * y): g for (x, y), g in zip(board.points, view.glyphs, strict=True)}
    is_slanted = board.layout == "hexes"
    stride = 1 if view.links and not is_slanted else 2
    columns, rows = (
        range(2, 2 * max(axis) + 1, stride) for axis in zip(*board.points, strict=True)
    )
    width = max(map(wcswidth, [*texts.values(), *names.values()]))
    # Half a hex and its gap must be a whole number of characters.
    width += is_slanted and width % 2 == 0

    def line(y: int, row: list[str]) -> str:
        indent = " " * (is_slanted * (width + 1) * y // 4)
        margin = y // 2 if y and y % 2 == 0 else ""
        return f"{indent}{margin:>2} {' '.join(padded(text, width) for text in row)}".rstrip()

    heading = line(0, ["" if x % 2 else names.get(x // 2, "") for x in columns])
    return [heading, *(line(y, [texts.get((x, y), "") for x in columns]) for y in rows)]


def _in_columns(texts: Sequence[str]) -> list[str]:
    width = 3 + max(map(wcswidth, texts), default=0)
    count = max(1, LINE_WIDTH // width)
    rows = (texts[start : start + count] for start in range(0, len(texts), count))
    return ["".join(padded(text, width) for text in row).rstrip() for row in rows]
