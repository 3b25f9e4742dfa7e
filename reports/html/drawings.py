"""A table as the data from which templates/table/ draws it, for a report and for `serve`."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from engines import views
from engines.places import place
from engines.reference import Reference
from engines.steps import State
from reports.html.boards import floor, value_id
from reports.html.captions import without_owner
from reports.html.faces import faces
from reports.html.racks import At, Racks, owner_of
from reports.output.documents import Json
from reports.stories.attributes import Attributes
from reports.stories.boards import BoardView, LinkView, board_views
from reports.stories.grids import Layer, layers
from reports.stories.tabletop import PieceView, contents, shown_places, shown_variables
from reports.stories.words import Words, capitalised
from rulespec import ir
from rulespec.ir.analysis import play_code, traits, walk

# A row with more pieces than this, none of them seen, is drawn as a pile.
_LONGEST_BLIND_ROW = 8
_LONGEST_GLYPH = 3


class Thing(NamedTuple):
    """An instance of a zone or a variable, or a piece in one. A `slot` of a row counts from 1."""

    of: ir.Storage
    at: At
    kind: int | None = None
    slot: int | None = None


class Drawing(NamedTuple):
    """`things` are what is drawn of zones and variables, by the ids that the page gives them.

    `values` are the ids of the seats, cells, links and columns that are drawn.
    """

    spots: list[Json]
    boards: list[Json]
    things: dict[str, Thing]
    values: set[str]


class _Grid(NamedTuple):
    """A variable that is drawn as a board. A gap in its index is a cell with no instance."""

    of: ir.Variable
    layer: Layer
    cells: list[At | None]


class Drawer:
    """Its `kit` is all that play never changes. `attributes` are printed on the pieces."""

    def __init__(
        self,
        words: Words,
        engine: Reference,
        attributes: Attributes | None = None,
    ) -> None:
        self._words, self._engine, self._game = words, engine, words.game
        self._attributes = attributes or {}
        self._places = shown_places(words)
        variables = dict.fromkeys(each for each, _ in shown_variables(words))
        self._grids = [_grid(of, n) for of in variables if of.indices for n in layers(words, of)]
        self._networks = {of: view for of in variables if (view := _network(self._game, of))}
        drawn = {*(each.of for each in self._grids), *self._networks, *_pictured(self._game)}
        self._variables = [each for each in variables if each not in drawn]
        zones = dict.fromkeys(each.zone for each in self._places)
        self._racks = Racks(words, [*zones, *self._variables])
        self._dice = {n.variable for n in walk(play_code(self._game)) if isinstance(n, ir.Roll)}

    @cached_property
    def kit(self) -> Json:
        words, game = self._words, self._game
        pictures = board_views(words, self._engine, game.initial)
        families = dict.fromkeys(each.zone.supply.family for each in self._places)
        return {
            "seats": [
                (capitalised(words.seat(n)), value_id(game.seats, n)) for n in range(game.players)
            ],
            "faces": {n.name: faces(words, n, self._attributes.get(n.name, ())) for n in families},
            "tokens": [each.name for each in families if self._is_token(each)],
            "racks": self._racks.data(self._attributes),
            "floors": [
                *(floor(words, each) for each in pictures),
                *map(self._network_floor, self._networks),
                *map(self._grid_floor, self._grids),
            ],
            "unseen": words.tr("face down"),
        }

    def _is_token(self, family: ir.Family) -> bool:
        """Pieces with nothing printed on them, and nothing to hide, are no cards."""
        zones = (each for each in self._game.zones if each.supply.family == family)
        is_open = all(each.visibility == "public" or each.internal for each in zones)
        return is_open and not self._attributes.get(family.name)

    def drawing(self, state: State, seat: int | None) -> Drawing:
        """It holds only what `seat` sees. With no seat, all is seen."""
        things: dict[str, Thing] = {}
        spots = [*self._zones(state, seat, things), *self._values(state, seat, things)]
        pictures = board_views(self._words, self._engine, state, seat)
        boards: list[Json] = [
            {"glyphs": [*each.glyphs, *(n.glyph for n in each.links)], "legend": each.legend}
            for each in pictures
        ]
        for of, view in self._networks.items():
            marks = [self._glyph(of, (each.number,), state, seat) for each in view.links]
            boards.append({"glyphs": [*view.glyphs, *marks], "legend": self._legend(of, {*marks})})
        for of, _, cells in self._grids:
            things |= {of.label(at): Thing(of, at) for at in cells if at}
            glyphs = [self._glyph(of, at, state, seat) if at else "" for at in cells]
            legend = self._legend(of, {*glyphs})
            boards.append({"glyphs": glyphs, "legend": legend})
        racked = (n for n in things.values() if (n.of, n.at) in self._racks.places)
        columns = {value_id(each.of.indices[-1].family, each.at[-1]) for each in racked}
        return Drawing(spots, boards, things, self._always_drawn | columns)

    @cached_property
    def _always_drawn(self) -> set[str]:
        drawn = [*board_views(self._words, self._engine, self._game.initial)]
        drawn += self._networks.values()
        boards = {view.board for view in drawn} | {n.board for view in drawn for n in view.links}
        boards |= {each.layer.board for each in self._grids if each.layer.board}
        families = (self._game.seats, *(each.family for each in boards))
        return {value_id(each, n) for each in families for n in range(len(each.labels))}

    def _spot(self, of: ir.Storage, at: At, text: str, **more: object) -> Json:
        words, owner = self._words, owner_of(self._game, of, at)
        name = words.storage(of, at)
        caption = name if owner is None else without_owner(words, of, name, words.seat(owner))
        spot = {
            "id": of.label(at),
            "name": capitalised(name),
            "caption": None if caption == name else capitalised(caption),
            "owner": owner,
            "rack": self._racks.places.get((of, at)),
            "text": text,
            **more,
        }
        return {key: value for key, value in spot.items() if value is not None}

    def _is_laid_out(self, of: ir.Storage, at: At) -> bool:
        """Of a long array, such as a flag for each cell, only the instances in use are drawn."""
        return of.length <= self._game.players or (of, at) in self._racks.places

    def _zones(self, state: State, seat: int | None, things: dict[str, Thing]) -> Iterator[Json]:
        for zone, at, _ in self._places:
            where = place(zone, at)
            if not (self._is_laid_out(zone, at) or any(state[n.start] for n in where.parts)):
                continue
            text, pieces = contents(self._words, state, where, seat)
            is_row = zone.capacity is not None
            if is_row and pieces and pieces[0].copies > 1:
                is_row = pieces[0].copies <= _LONGEST_BLIND_ROW
                pieces = (PieceView(None),) * pieces[0].copies if is_row else pieces
            things[where.label] = Thing(zone, at)
            for n, piece in enumerate(pieces):
                things[f"{where.label}/{n}"] = Thing(
                    zone, at, piece.kind, n + 1 if is_row else None
                )
            family = zone.supply.family.name
            yield self._spot(zone, at, text, family=family, pieces=pieces, row=is_row or None)

    def _values(self, state: State, seat: int | None, things: dict[str, Thing]) -> Iterator[Json]:
        for of, at in ((each, at) for each in self._variables for at in each.instances()):
            value, family = state[of.cell(at)], of.type.family
            is_in_use = self._is_laid_out(of, at) or value != of.initial
            if is_in_use and views.sees(self._game, state, of, at, seat):
                things[of.label(at)] = Thing(of, at)
                is_die = of in self._dice and not family.labels
                blank = 0 if is_die or family == ir.TRUTH else ir.NONE if family.labels else None
                yield self._spot(
                    of,
                    at,
                    self._words.value(family, value),
                    seat=self._seat_of(of, value),
                    die=is_die or None,
                    blank=value == blank or None,
                )

    def _seat_of(self, of: ir.Variable, value: int) -> int | None:
        return value if of.type.family == self._game.seats and value != ir.NONE else None

    def _mark(self, of: ir.Variable, value: int) -> str:
        """What stands on a cell for this value."""
        if (seat := self._seat_of(of, value)) is not None:
            return str(seat + 1)
        if of in self._networks and of.type.family == ir.TRUTH and value:
            return "✓"
        text = self._words.value(of.type.family, value)
        return text[:_LONGEST_GLYPH] if of.type.family.labels else text

    def _glyph(self, of: ir.Variable, at: At, state: State, seat: int | None) -> str:
        if not views.sees(self._game, state, of, at, seat):
            return "?"
        return "" if (value := state[of.cell(at)]) == of.initial else self._mark(of, value)

    def _named_values(self, of: ir.Variable) -> list[int]:
        return [n for n in of.type.values if n != of.initial] if of.type.family.labels else []

    def _legend(self, of: ir.Variable, used: set[str]) -> list[tuple[str, str]]:
        family = of.type.family
        told = ((self._mark(of, n), self._words.value(family, n)) for n in self._named_values(of))
        return [(mark, text) for mark, text in told if mark in used and mark != text]

    def _pieces(self, of: ir.Variable) -> list[tuple[str, int | None]]:
        return [(self._mark(of, n), self._seat_of(of, n)) for n in self._named_values(of)]

    def _network_floor(self, of: ir.Variable) -> Json:
        name = capitalised(self._words.name("var", of.name))
        own: Json = {"name": name, "pieces": self._pieces(of), "inks_links": True}
        return floor(self._words, self._networks[of]) | own

    def _grid_floor(self, grid: _Grid) -> Json:
        of, layer, instances = grid
        own: Json = {"name": layer.name, "pieces": self._pieces(of)}
        if layer.board:
            return floor(self._words, BoardView(layer.board, (), (), ())) | own
        width, names = len(layer.columns), (number for number, _ in layer.rows)
        cells = [
            (n % width + 1, n // width + 1, self._words.storage(of, at), None, of.label(at))
            for n, at in enumerate(filter(None, instances))
        ]
        axes = [(x, 0, str(each)) for x, each in enumerate(layer.columns, 1)]
        axes += [(0, y, str(each)) for y, each in enumerate(names, 1)]
        return own | {"cells": cells, "shades": (), "axes": axes, "plan": None}


def _grid(of: ir.Variable, layer: Layer) -> _Grid:
    if not layer.board:
        return _Grid(of, layer, [at for _, row in layer.rows for at in row])
    cells = layer.board.family.type.values
    return _Grid(of, layer, [(*layer.leading, n) if n in of.indices[-1] else None for n in cells])


def _network(game: ir.Game, of: ir.Variable) -> BoardView | None:
    """The bare board for a variable with a value for each link, if the links have no picture."""
    for links in (each for each in game.boards if each.places and not each.picture):
        if [n.family for n in of.indices] == [links.family] and of.length == len(links.ends):
            board = next(each for each in game.boards if each.family == links.places)
            lines = tuple(LinkView(links, n, "") for n in range(of.length))
            return BoardView(board, ("",) * len(board.family.labels), (), lines)
    return None


def _pictured(game: ir.Game) -> set[ir.Storage]:
    """The variables with a value for each cell that a board's picture already shows."""
    return {
        read
        for board in game.boards
        for code in walk(each.shows for each in board.picture)
        if (read := traits(code).reads) and [n.family for n in read.indices] == [board.family]
    }
