"""Text maps: a board drawn once for each attribute of its cells.

    layer colour: r = red, b = blue
    r r b
    r . b

In the first layer `.` is no cell; in later ones it is the attribute's default. Hexes are drawn as
they lie, with a space between two in a row, and each row half a cell aside from the last.
"""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from rulespec import limits
from rulespec.diagnostics import Diagnostic, Problems, Span, clash, error, find, suggest, warning
from rulespec.syntax import nodes
from rulespec.syntax.tokens import plain
from rulespec.tables.cells import cell_value

# No `p`, since `p1` is a player.
_COLUMN_LETTERS = "abcdefghijklmnoqrstuvwxyz"
_HEADING = re.compile(r"\s*layer\s+([^\s:]+)\s*(?::|$)", re.IGNORECASE)
_LEGEND_ENTRY = re.compile(r"\s*(\S)\s*=\s*([^,]*[^,\s])\s*(?:,|$)")
_Point = tuple[int, int]


@dataclass
class _Layer:
    span: Span
    attribute: nodes.Parameter
    legend: dict[str, nodes.Expr]
    rows: list[list[Span]] = field(default_factory=list)


def read_cells(
    text: str, path: Path, board: nodes.Family, warnings: list[Diagnostic]
) -> tuple[dict[_Point, nodes.Member], list[nodes.Name]]:
    """The cells by (column, row), both from 1, in reading order; and the layers' headings."""
    layers = _layers(text, str(path), board)
    width = next((len(row) for each in layers for row in each.rows if row[0].text != "#"), None)
    is_hexes = board.layout == "hexes"
    for layer in layers:
        layer.rows = [
            row
            for row in layer.rows
            if _is_drawn(
                row, layer, len(row) if is_hexes and "#" in layer.legend else width, warnings
            )
        ]
        if "." in layer.legend:
            cause = "`.` is no cell, or the default, whatever the legend says"
            warnings.append(warning("map", layer.legend["."].span, cause, "use another symbol"))
    if not layers or not layers[0].rows:
        span = layers[0].span if layers else Span(str(path), 1, 1)
        hint = "start with a line such as `layer colour: r = red`, and draw the board under it"
        raise error("map", span, "the map has no cells", hint)
    if is_hexes:
        _straighten(layers)
    for layer in layers:
        _check_shape(layer, layers[0])
    drawn_cells = sum(span.text != "." for row in layers[0].rows for span in row)
    limits.enforce(drawn_cells, limits.BOARD_CELLS, "cells on a board", layers[0].span)
    cells, problems = {}, Problems()
    for y, row in enumerate(layers[0].rows, start=1):
        for x, span in enumerate(row, start=1):
            drawn = [(layer, layer.rows[y - 1][x - 1]) for layer in layers]
            marked = [(layer, symbol) for layer, symbol in drawn if symbol.text != "."]
            with problems:
                if span.text != ".":
                    attributes = tuple(_attribute(layer, symbol) for layer, symbol in marked)
                    cells[x, y] = nodes.Member(span, cell_name(x, y), None, attributes)
                elif marked:
                    hint = "write `.` here, or add the cell to the first layer"
                    raise error("map", marked[0][1], "the first layer has no cell here", hint)
    problems.raise_any()
    if not cells:
        raise error("map", layers[0].span, "the map has no cells", "`.` stands for no cell")
    return cells, [nodes.Name(layer.span, layer.attribute.name) for layer in layers]


def _is_drawn(
    row: list[Span], layer: _Layer, width: int | None, warnings: list[Diagnostic]
) -> bool:
    """A line that starts with `#` is a row if it fits, as when `#` draws a wall, or a comment."""
    if row[0].text != "#":
        return True
    strange = [each for each in row[1:] if each.text not in (*layer.legend, *"#.0123456789")]
    has_wall, fits = "#" in layer.legend, len(row) == width or (width is None and len(row) > 1)
    if has_wall and fits and not strange:
        return True
    if len(row) > 1 and (fits or has_wall) and len(strange) <= (fits and has_wall):
        cause = "this line looks like a row, but is left out as a comment"
        hint = "a row is as wide as the others, with `#` and its other symbols in the legend"
        warnings.append(warning("map", row[0].through(row[-1]), cause, hint))
    return False


def cell_name(x: int, y: int) -> str:
    rounds, letter = divmod(x - 1, len(_COLUMN_LETTERS))
    return f"{_COLUMN_LETTERS[letter] * (rounds + 1)}{y}"


def _hexes(layer: _Layer) -> dict[_Point, Span]:
    """By column and row, from 0. A column runs down and to the right."""
    halves = {(each.column - y, y): each for y, row in enumerate(layer.rows) for each in row}
    left, first = min((x for x, _ in halves), default=0), next(iter(halves), (0, 0))[0]
    for (x, _), symbol in halves.items():
        if (x - first) % 2:
            hint = "put a space between hexes, and start each row one character aside from the last"
            raise error("map", symbol, "this hex lies between two places", hint)
    return {((x - left) // 2, y): symbol for (x, y), symbol in halves.items()}


def _straighten(layers: list[_Layer]) -> None:
    """Makes each a rectangle, with `.` where nothing is drawn."""
    shape = _hexes(layers[0])
    width, height = max(x for x, _ in shape) + 1, len(layers[0].rows)
    limits.enforce(width * height, limits.SHEET_CELLS, "places in a map", layers[0].span)
    gap = Span(layers[0].span.file, 1, 1, 1, ".")
    for layer in layers:
        if (drawn := _hexes(layer)).keys() != shape.keys():
            hint = "draw every layer in the same shape, with `.` for the default"
            raise error("map", layer.span, "this layer is not the shape of the first", hint)
        layer.rows = [[drawn.get((x, y), gap) for x in range(width)] for y in range(height)]


def _layers(text: str, file: str, board: nodes.Family) -> list[_Layer]:
    attributes = {attribute.name: attribute for attribute in board.attributes}
    layers: dict[str, _Layer] = {}
    layer = None
    for number, line in enumerate(plain(text).split("\n"), start=1):
        whole = Span(file, number, 1, len(line), line)
        if not line.strip() or (layer is None and line.lstrip().startswith("#")):
            continue
        if heading := _HEADING.match(line):
            name, span = heading[1], _group(whole, heading, 1)
            attribute = find(f"attribute of `{board.name}` called", name, span, attributes)
            if name in layers:
                raise clash(f"the layer `{name}`", span, layers[name].span)
            layer = layers[name] = _Layer(span, attribute, _legend(whole, heading.end(), attribute))
        elif layer is None:
            hint = "put a line such as `layer colour: r = red` above it"
            raise error("map", whole, "this row belongs to no layer", hint)
        else:
            layer.rows.append([_group(whole, symbol, 0) for symbol in re.finditer(r"\S", line)])
    return list(layers.values())


def _group(line: Span, match: re.Match[str], group: int) -> Span:
    return replace(line, column=match.start(group) + 1, length=len(match[group]))


def _legend(line: Span, at: int, attribute: nodes.Parameter) -> dict[str, nodes.Expr]:
    legend: dict[str, nodes.Expr] = {}
    while at < len(line.line_text.rstrip()):
        entry = _LEGEND_ENTRY.match(line.line_text, at)
        if not entry:
            hint = "write `r = red, b = blue`, with one character for each value"
            raise error("map", replace(line, column=at + 1, length=1), "bad legend", hint)
        if entry[1] in legend:
            raise clash(f"`{entry[1]}`", _group(line, entry, 1), legend[entry[1]].span)
        legend[entry[1]] = cell_value(entry[2], _group(line, entry, 2), attribute)
        at = entry.end()
    return legend


def _check_shape(layer: _Layer, first: _Layer) -> None:
    width, hint = len(first.rows[0]), "draw every layer as the same rectangle, with `.` for gaps"
    if len(layer.rows) != len(first.rows):
        cause = f"this layer has {len(layer.rows)} rows, but the first has {len(first.rows)}"
        raise error("map", layer.span, cause, hint)
    for row in layer.rows:
        if len(row) != width:
            raise error("map", row[-1], f"this row is {len(row)} wide, not {width}", hint)


def _attribute(layer: _Layer, symbol: Span) -> nodes.Setting:
    if symbol.text in layer.legend:
        return nodes.Setting(symbol, layer.attribute.name, layer.legend[symbol.text])
    if symbol.text in "0123456789":
        return nodes.Setting(symbol, layer.attribute.name, nodes.Number(symbol, int(symbol.text)))
    cause = f"the legend of `{layer.attribute.name}` has no `{symbol.text}`"
    first = next(each for row in layer.rows for each in row if each.text == symbol.text)
    raise error("map", first, cause, suggest(symbol.text, layer.legend))
