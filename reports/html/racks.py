"""Arrays that are laid out side by side, such as the tiles of a track or the places of an arena."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from reports.html.boards import value_id
from reports.html.captions import without_owner
from reports.html.faces import sites
from reports.output.documents import Json
from reports.stories.attributes import MOST_COLUMNS, Attributes, has_sites
from reports.stories.words import Words, capitalised
from rulespec import ir

At = tuple[int, ...]

_MOST_ROWS = 6
# A public row of so many places for each player is a track, which they share.
_SHORTEST_TRACK = 7


def owner_of(game: ir.Game, of: ir.Storage, at: At) -> int | None:
    """The seat in front of which it lies."""
    is_owned = at and of.indices[0].family == game.seats and 0 <= at[0] < game.players
    return at[0] if is_owned else None


@dataclass
class _Rack:
    number: int
    rows: list[tuple[str, int | None]] = field(default_factory=list)


class Racks:
    """Arrays with one owner and the same last index share a rack, which has a column for each
    value. `places` gives an instance's rack, row and column."""

    def __init__(self, words: Words, storages: Iterable[ir.Storage]) -> None:
        self._words = words
        self._racks: dict[tuple[int | None, ir.Family, At], _Rack] = {}
        self.places: dict[tuple[ir.Storage, At], tuple[int, int, int]] = {}
        for each in filter(self._fits, storages):
            self._add(each)

    def _fits(self, of: ir.Storage) -> bool:
        game = self._words.game
        if not of.indices or of.indices[-1].family == game.seats:
            return False
        columns, owners = of.indices[-1].count, game.players if self._is_owned(of) else 1
        is_short = 1 < columns <= MOST_COLUMNS and of.length <= columns * owners * _MOST_ROWS
        return is_short or has_sites(game, of)

    def _is_owned(self, of: ir.Storage) -> bool:
        return of.indices[0].family == self._words.game.seats

    def _add(self, of: ir.Storage) -> None:
        words, last = self._words, of.indices[-1]
        is_track = isinstance(of, ir.Zone) and of.visibility == "public" and len(of.indices) == 2
        is_track &= last.count >= _SHORTEST_TRACK
        for leading in dict.fromkeys(at[:-1] for at in of.instances()):
            seat = owner_of(words.game, of, leading)
            owner = None if is_track else seat
            key = owner, last.family, (*last.values,)
            rack = self._racks.setdefault(key, _Rack(len(self._racks)))
            name = words.name("zone" if isinstance(of, ir.Zone) else "var", of.name)
            if seat is not None:
                name = without_owner(words, of, name, words.tr.used("as an owner", "a player"))
            which = [words.value(n.family, at) for n, at in zip(of.indices, leading, strict=False)]
            if told := words.listed(which[owner is not None :]):
                name = words.tr("{thing} ({which})", thing=name, which=told)
            for column, value in enumerate(last.values):
                self.places[of, (*leading, value)] = rack.number, len(rack.rows), column
            rack.rows.append((capitalised(name), seat if is_track else None))

    def data(self, attributes: Attributes) -> list[Json]:
        """A rack with `sites` is wrapped, with a tile in place of each column."""
        words, found = self._words, []
        for (owner, family, values), rack in self._racks.items():
            columns = [(capitalised(words.value(family, n)), value_id(family, n)) for n in values]
            made: Json = {"owner": owner, "columns": columns, "rows": rack.rows}
            if len(values) > MOST_COLUMNS:
                made["sites"] = sites(words, family, values, attributes.get(family.name, ()))
            found.append(made)
        return found
