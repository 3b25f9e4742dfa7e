"""The table at one moment, as one seat or an all-seeing reader finds it."""

from collections.abc import Iterator
from typing import NamedTuple

from engines import views
from engines.places import Place, declared_places
from engines.reference import Reference
from engines.steps import State
from reports.stories.boards import board_lines, board_views
from reports.stories.grids import grid_lines
from reports.stories.words import Words, capitalised
from rulespec import ir


class PieceView(NamedTuple):
    """So many like pieces. If the reader cannot see them, they have no `kind`."""

    kind: int | None
    copies: int = 1
    face_down: bool = False


class StorageView(NamedTuple):
    """A zone with its `pieces`, or a variable. `owner` is the seat in front of which it lies."""

    name: str
    owner: int | None
    text: str
    pieces: tuple[PieceView, ...] | None
    storage: ir.Storage
    cells: range


def shown_places(words: Words) -> list[Place]:
    return [each for each in declared_places(words.game) if words.shows("zone", each.zone.name)]


def shown_variables(words: Words) -> Iterator[tuple[ir.Variable, tuple[int, ...]]]:
    for variable in words.game.variables:
        if not variable.internal and words.shows("var", variable.name):
            yield from ((variable, at) for at in variable.instances())


def storage_views(words: Words, state: State, seat: int | None = None) -> list[StorageView]:
    """Of a long array, such as a flag for each cell, only the instances in use are given."""
    game, found = words.game, []

    def add(
        of: ir.Storage, at: tuple[int, ...], text: str, pieces: tuple[PieceView, ...] | None
    ) -> None:
        owner = at[0] if at and of.indices[0].family == game.seats else None
        is_seat = owner is not None and 0 <= owner < game.players
        name = capitalised(words.storage(of, at))
        cells = range(of.cell(at), of.cell(at) + (of.width if isinstance(of, ir.Zone) else 1))
        found.append(StorageView(name, owner if is_seat else None, text, pieces, of, cells))

    for place in shown_places(words):
        if any(state[part.start] for part in place.parts) or place.zone.length <= game.players:
            add(place.zone, place.at, *contents(words, state, place, seat))
    for variable, at in shown_variables(words):
        value = state[variable.cell(at)]
        is_in_use = variable.length <= game.players or value != variable.initial
        if is_in_use and views.sees(game, state, variable, at, seat):
            add(variable, at, words.value(variable.type.family, value), None)
    return found


def contents(
    words: Words, state: State, place: Place, seat: int | None
) -> tuple[str, tuple[PieceView, ...]]:
    """In words, and piece by piece."""
    game, family = words.game, place.zone.supply.family

    held = views.pieces(game, state, place, seat)
    if place.zone.capacity is None or set(held) <= {None}:
        is_stacked = any(state[part.start] for part in place.parts if part != place)
        text = (
            _from_the_top(words, state, place, seat) if is_stacked else words.pieces(family, held)
        )
        return text, tuple(PieceView(*each) for each in held.items())
    laid = zip(
        views.row(game, state, place, seat), views.face_down(game, state, place), strict=True
    )
    row = tuple(PieceView(kind, 1, is_down) for kind, is_down in laid)

    def text_of(piece: PieceView) -> str:
        if piece.kind is None:
            return "?"
        name = words.value(family, piece.kind)
        return words.tr("{piece} (face down)", piece=name) if piece.face_down else name

    return words.listed(map(text_of, row)), row


def _from_the_top(words: Words, state: State, deck: Place, seat: int | None) -> str:
    """A deck with pieces at its ends."""
    game, family, texts = words.game, deck.zone.supply.family, []
    for part in (each for each in deck.parts if state[each.start]):
        held = views.own_pieces(game, state, part, seat)
        text = words.pieces(family, held)
        if part != deck and set(held) != {None}:
            kinds = views.row(game, state, part, seat)[:: -1 if part.zone is deck.zone.top else 1]
            text = words.listed("?" if n is None else words.value(family, n) for n in kinds)
        if part.zone is deck.zone.top:
            text = words.tr("{pieces} on top", pieces=text)
        elif part != deck:
            text = words.tr("{pieces} at the bottom", pieces=text)
        texts.append(text)
    return words.tr("; ").join(texts)


def table_lines(
    words: Words, engine: Reference, state: State, seat: int | None = None, *, brief: bool = False
) -> list[str]:
    return [line for part in table_parts(words, engine, state, seat, brief=brief) for line in part]


def table_parts(
    words: Words, engine: Reference, state: State, seat: int | None = None, *, brief: bool = False
) -> list[list[str]]:
    """The lines of each board, then of what lies in the middle, then of each seat's things.

    Empty zones are left out, and if it is `brief`, variables that have their first value.
    """
    boards = [board_lines(words, each) for each in board_views(words, engine, state, seat)]
    at_first = storage_views(words, words.game.initial, seat) if brief else []
    in_use = [
        stored
        for stored in storage_views(words, state, seat)
        if stored.pieces or (stored.pieces is None and stored not in at_first)
    ]
    arrays = dict.fromkeys(each.storage for each in in_use if each.storage.indices)
    grids = {each: _grid(words, state, seat, each, in_use) for each in arrays}
    listed = [each for each in in_use if not grids.get(each.storage)]
    return [*boards, *filter(None, grids.values())] + [
        [words.tr("{name}: {text}", name=s.name, text=s.text) for s in listed if s.owner == owner]
        for owner in (None, *range(words.game.players))
    ]


def _grid(
    words: Words, state: State, seat: int | None, of: ir.Storage, in_use: list[StorageView]
) -> list[str]:
    """A dot is an empty zone or a variable's first value, and `?` one that is not seen."""
    texts = {each.cells.start: each.text for each in in_use if each.storage is of}

    def text(at: tuple[int, ...]) -> str:
        if of.cell(at) not in texts or isinstance(of, ir.Zone):
            return texts.get(of.cell(at), "")
        is_seat = isinstance(of, ir.Variable) and of.type.family == words.game.seats
        return words.game.seats.label(state[of.cell(at)]) if is_seat else texts[of.cell(at)]

    def is_unseen(at: tuple[int, ...]) -> bool:
        return isinstance(of, ir.Variable) and not views.sees(words.game, state, of, at, seat)

    lines = grid_lines(words, of, text, is_unseen)
    if lines and isinstance(of, ir.Variable):
        lines.append(f"   . {words.value(of.type.family, of.initial)}")
    return lines
