"""The C file being written: its constant tables and functions, named by number alone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

from engines.agents.base import Agent
from rulespec import ir

# With a bit to spare, the sum or difference of any two values cannot overflow.
_LARGEST = 2**62 - 1


class Unavailable(Exception):
    """Why the native engine cannot play this game here."""


@dataclass(frozen=True, kw_only=True)
class Features:
    """What is compiled in, besides plain play. Each costs time to compile, and some to run.

    With `notes`, steps can be watched and agents asked for moves. All but `position` need that.
    `entry` is the headers in `runtime/` whose functions Python calls, with spaces between them.
    """

    entry: str = "simulation/rows.h simulation/lanes.h simulation/games.h"
    notes: bool = False
    watch: bool = False
    audit: bool = False
    agents: tuple[type[Agent], ...] = ()
    follow: bool = False
    strategies: bool = False
    position: ir.Position | None = None
    # For a walk. walks.py says what they do.
    traces: bool = False
    merged: frozenset[tuple[ir.Zone, ir.Zone]] = frozenset()
    questions: tuple[ir.Function, ...] = ()

    @property
    def observes(self) -> bool:
        return any(kind.observes for kind in self.agents)

    @property
    def foresees(self) -> bool:
        return any(kind.foresees for kind in self.agents)

    @property
    def listens(self) -> bool:
        return self.observes or self.follow


def ensure_fits(*values: int) -> None:
    if any(abs(value) > _LARGEST for value in values):
        raise Unavailable("this game's numbers may not fit in 64 bits")


def integer_type(values: Iterable[int], *, bits: int = 8) -> str:
    """The narrowest, of at least so many `bits`."""
    widest = max((~value if value < 0 else value for value in values), default=0)
    ensure_fits(widest)
    while widest >> bits - 1:
        bits *= 2
    return f"int{bits}_t"


def literal(value: int) -> str:
    ensure_fits(value)
    return str(int(value)) if value >= 0 else f"({value})"


def listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def families_of(game: ir.Game) -> list[ir.Family]:
    """Those that chance can yield. C knows one by its place in this list."""
    rolled = [each.type.family for each in game.variables]
    return list(dict.fromkeys(rolled + [each.family for each in game.supplies]))


class Unit:
    def __init__(self, game: ir.Game, features: Features) -> None:
        self.game, self.features = game, features
        self.definitions: list[str] = []
        self._tables: dict[tuple[str, tuple[int, ...]], str] = {}
        self._zones: dict[ir.Zone, str] = {}
        self._numbers = count()
        self.families = families_of(game)

    def fresh(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers)}"

    def table(self, values: Sequence[int], type_: str | None = None) -> str:
        key = type_ or integer_type(values), tuple(values)
        if key not in self._tables:
            name = self._tables[key] = self.fresh("table")
            items = listed(map(literal, values))
            self.definitions.append(f"static const {key[0]} {name}[] UNUSED = {{{items}}};")
        return self._tables[key]

    def zone(self, zone: ir.Zone) -> str:
        """A pointer to its description."""
        if zone not in self._zones:
            name = self._zones[zone] = self.fresh("zone")
            fields = (
                zone.kinds,
                ir.NONE if zone.capacity is None else zone.capacity,
                self.families.index(zone.supply.family),
                int(zone.has_marks),
                self.table(zone.supply.copies, "num"),
            )
            self.definitions.append(f"static const Zone {name} UNUSED = {{{listed(fields)}}};")
        return f"&{self._zones[zone]}"

    def uniform_odds(self, type_: ir.Type) -> str:
        values = self.table(type_.members, "num") if type_.members else 0
        size = literal(type_.count)
        fields = self.families.index(type_.family), literal(type_.low), size, size, values, 0, 0
        return f"{{{listed(fields)}}}"

    def define(self, head: str, parameters: Sequence[str], body: Iterable[str]) -> None:
        """Every function takes the play and the cells, and then its own `parameters`."""
        all_ = listed(f"{each} UNUSED" for each in ("Play *p", "cell *restrict c", *parameters))
        self.definitions.append("\n".join((f"{head}({all_}) {{", *body, "}")))
