"""Random, well-typed expressions over the components of a generated spec."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count

from tests.support.generated_boards import board_number, board_truth

KINDS = ("ace", "bee", "cat")
SUITS = ("red", "green", "blue")
# The sort of each named type. `Wild` is a subset with a gap in it.
SORTS = {"bool": "bool", "Player": "Player", "Suit": "Suit", "Card": "Card", "Wild": "Card"}


@dataclass(frozen=True)
class Slot:
    """A variable or a zone. A zone's `type` is `bag` or `row`."""

    name: str
    indices: tuple[str, ...]
    type: str
    capacity: int = 0


@dataclass
class World:
    """What is declared so far.

    `risk` is the chance that a step that can fault goes unguarded, and `surge` that a value is
    intricate wherever it stands, an index included.
    """

    rng: random.Random
    risk: float
    surge: float = 0
    has_board: bool = False
    # Whether pieces are put on the top and bottom of the deck.
    is_stacked: bool = False
    variables: list[Slot] = field(default_factory=list)
    zones: list[Slot] = field(default_factory=list)
    defines: list[tuple[str, tuple[str, ...], str]] = field(default_factory=list)
    serial: count = field(default_factory=lambda: count(1))

    def fresh(self, prefix: str) -> str:
        return f"{prefix}{next(self.serial)}"

    def maybe(self, chance: float) -> bool:
        return self.rng.random() < chance

    def reckless(self) -> bool:
        return self.maybe(self.risk)

    def one(self, *makers: Callable[[], str | None]):
        """The result of a maker picked at random among those that have one."""
        while (made := self.rng.choice(makers)()) is None:
            pass
        return made


def sort_of(type_: str) -> str:
    return "number" if ".." in type_ else SORTS.get(type_, "optional")


def ends(type_: str) -> tuple[int, int]:
    low, high = type_.split("..")
    return int(low), int(high)


@dataclass(frozen=True)
class Writer:
    """Writes expressions at one point of a spec, `depth` deep, and without what is `banned`."""

    world: World
    depth: int
    locals: tuple[tuple[str, str], ...] = ()
    banned: frozenset[str] = frozenset({"old"})

    @property
    def below(self) -> "Writer":
        return replace(self, depth=self.depth - 1)

    def pick(self, options):
        return self.world.rng.choice(options) if options else None

    def binding(self, name: str, sort: str) -> "Writer":
        return replace(self, locals=(*self.locals, (name, sort)))

    def without(self, *names: str) -> "Writer":
        return replace(self, banned=self.banned | {*names})

    def local(self, sort: str) -> str | None:
        return self.pick([name for name, its in self.locals if its == sort])

    def _surges(self) -> bool:
        return "surge" not in self.banned and self.world.maybe(self.world.surge)

    def place(self, slot: Slot) -> str:
        if slot in self.world.zones and self._surges():
            calm = self.without("surge")
            test = replace(calm, depth=1)._truth()
            return f"({calm.place(slot)} if {test} else {calm.place(slot)})"
        if (alias := self.local(slot.name)) and self.world.maybe(0.5):
            return alias
        return slot.name + "".join(f"[{self.below.of_type(each)}]" for each in slot.indices)

    def handful(self) -> str:
        written = f"[{', '.join(self.below.value('Card') for _ in range(self.pick([1, 2])))}]"
        return self.pick([written, self.local("handful") or written])

    def holder(self) -> str:
        """A zone or a handful."""
        if "old" not in self.banned and self.world.maybe(0.2):
            return f"old({self.zone()[0]})"
        return self.handful() if self.world.maybe(0.3) else self.zone()[0]

    def zone(self, *shapes: str) -> tuple[str, Slot] | None:
        slot = self.pick([z for z in self.world.zones if not shapes or z.type in shapes])
        return slot and (self.place(slot), slot)

    def of_type(self, type_: str) -> str:
        """A value that fits `type_`, unless the writer is being reckless."""
        if type_ == "Card or none":
            return self.pick(["none", self.value("Card")])
        value = self.value(sort_of(type_))
        if self.world.reckless() or type_ in ("bool", "Player", "Suit", "Card"):
            return value
        if type_ == "Wild":
            return f"({value} if {value} in Wild else cat)"
        low, high = ends(type_)
        wrapped = f"({value} % {high - low + 1} + {low})"
        return self.pick([wrapped, wrapped, f"max({low}, min({high}, {value}))"])

    def value(self, sort: str) -> str:
        if self._surges():
            calm = self.without("surge")
            inner = replace(calm, depth=1)
            return f"({calm.value(sort)} if {inner._truth()} else {inner.value(sort)})"
        if "old" not in self.banned and self.world.maybe(0.3):
            # A guard goes inside `old` with what it guards, or else neither does.
            return f"old({self.without('old').value(sort)})"
        if self.depth <= 0 or self.world.maybe(0.2):
            return self._leaf(sort)
        below = self.below
        special = {"number": below._number, "bool": below._truth}.get(sort)
        if special and self.world.maybe(0.75):
            return special()
        return self.world.one(
            lambda: f"({below.value(sort)} if {below.value('bool')} else {below.value(sort)})",
            lambda: below._call(sort),
            lambda: below._chosen(sort),
            lambda: below._named(sort),
            lambda: below._named(sort),
        )

    def _leaf(self, sort: str) -> str:
        if (local := self.local(sort)) and self.world.maybe(0.5):
            return local
        stored = [v for v in self.world.variables if sort_of(v.type) == sort]
        variable = self.pick([v for v in stored if self.depth > -1 or not v.indices])
        if variable and self.world.maybe(0.7):
            return self.place(variable)
        if sort == "number" and self.depth > -1 and self.world.maybe(0.6):
            return f"size({self.zone()[0]})"
        constants = {
            "number": ("0", "1", "1", "2", "3", "-1", "-2", "players", "goal"),
            "bool": (
                "true",
                "false",
                "(dispute == strict)",
                *["(phase == stage0)"] * ("phase" not in self.banned),
            ),
            "Player": ("p1", "p2", "p3" if self.world.reckless() else "p1"),
            "Suit": (*SUITS, "Suit.red"),
            "Card": KINDS,
        }
        return self.pick(constants[sort])

    def _call(self, sort: str) -> str | None:
        found = self.pick([each for each in self.world.defines if each[2] == sort])
        return found and f"{found[0]}({', '.join(map(self.of_type, found[1]))})"

    def entries(self) -> tuple[str, str]:
        """A variable or table without its last index, and its sort."""
        arrays = [v for v in self.world.variables if v.indices and sort_of(v.type) != "optional"]
        if not (slot := self.pick(arrays)):
            return "faces", "number"
        leading = "".join(f"[{self.below.of_type(each)}]" for each in slot.indices[:-1])
        return slot.name + leading, sort_of(slot.type)

    def keys(self, how_many: int) -> str:
        ends = (self.pick(["", "", "lowest ", "highest "]) for _ in range(how_many))
        values = ((end, self.value(self.pick(["number", "bool"]))) for end in ends)
        keys = (end + (f"({v})" if v[0] in "[-" else v) for end, v in values)
        return f" by {', '.join(keys)}" * bool(how_many)

    def domain(self, *, zones: bool, filled: bool = False) -> tuple[str, str]:
        """A domain and its sort. A `filled` one is never empty."""
        plain = replace(self, depth=min(0, self.depth))
        options = [
            *((name, sort) for name, sort in SORTS.items()),
            self.pick([("-1..1", "number"), ("-1..1", "number"), plain.entries()]),
            self.pick(
                [("reversed(1..3)", "number"), ("reversed(Wild)", "Card"), ("faces", "number")]
            ),
            (f"({plain.value('number')}, 2, {self._leaf('number')})", "number"),
            (f"Player {self.pick(['after', 'from'])} {plain.value('Player')}", "Player"),
        ]
        if not filled:
            options.append((f"{self.of_type('0..1')}..{self.of_type('-1..2')}", "number"))
            options += [(self.holder(), "Card")] * 2 * zones
        return self.pick(options)

    def series(self, sort: str, *, filled: bool = False, keys: int = 0) -> str:
        inner, clauses = self, ""
        for _ in range(self.pick([1, 1, 1, 2])):
            domain, its = inner.domain(zones=True, filled=filled)
            inner = inner.binding(name := self.world.fresh("i"), its)
            clauses += f" for {name} in {domain}"
            if not filled and self.world.maybe(0.4):
                clauses += f" if {inner.value('bool')}"
        return inner.value(sort) + clauses + inner.keys(keys)

    def _short_series(self, sort: str, keys: int = 0) -> str:
        """For what lowers its series several times over."""
        plain = replace(self, depth=min(0, self.depth)).without("surge")
        domain, its = plain.domain(zones=True)
        inner = plain.binding(name := self.world.fresh("i"), its)
        test = f" if {inner.value('bool')}" * self.world.maybe(0.3)
        each = name if its == sort and self.world.maybe(0.7) else inner.value(sort)
        return f"{each} for {name} in {domain}{test}{inner.keys(keys)}"

    def _otherwise(self, sort: str) -> str:
        return "" if self.world.reckless() else f" otherwise {self.value(sort)}"

    def _sorted(self, sort: str) -> str:
        if self.world.maybe(0.5):
            series = self._short_series(sort, self.pick([0, 1, 2]))
            return f"nth({self.below.of_type('1..3')}, {series}{self._otherwise(sort)})"
        name = self.pick(["run_top", "commonest", "max", "first"])
        return f"{name}({self._short_series(sort)}{self._otherwise(sort)})"

    def _measured(self) -> str:
        sort = self.pick(["number", "Card", "Player"])
        name = self.pick(["distinct", "longest_run", "largest_set", "sets", "place", "tied"])
        if name in ("place", "tied"):
            keys = self.pick([0, 1, 2])
            series = self._short_series(sort, keys) + self._otherwise("number") * bool(keys)
            return f"{name}({self._leaf(sort)}, {series})"
        size = f"{self.below.of_type('1..2')}, " * (name == "sets")
        return f"{name}({size}{self.pick([self._short_series(sort), self.entries()[0]])})"

    def _chosen(self, sort: str) -> str:
        if self.world.maybe(0.25):
            return self._sorted(sort)
        fold = self.pick(["min", "max", "first", "highest", "lowest"])
        keys = self.pick([1, 2]) * fold.endswith("est")
        return f"{fold}({self.series(sort, filled=not self.world.reckless(), keys=keys)})"

    def guarded(self, value: str, test: str, otherwise: str) -> str:
        return value if self.world.reckless() else f"({value} if {test} else {otherwise})"

    def _named(self, sort: str) -> str | None:
        if sort in ("number", "bool"):
            return None
        return self.world.one(
            lambda: f"{self.pick(['next', 'previous'])}({self.value(sort)})",
            lambda: f"{self.pick(['min', 'max'])}({self.value(sort)}, {self.value(sort)})",
            lambda: f"{self.value('Card')}.suit" if sort == "Suit" else None,
            lambda: self._piece() if sort == "Card" else None,
            lambda: self._piece() if sort == "Card" else None,
            lambda: self._found() if sort == "Card" else None,
            lambda: f"{self.cell()}.room.hue" if sort == "Suit" and self.world.has_board else None,
            lambda: self._actor() if sort == "Player" else None,
        )

    def _found(self) -> str:
        return f"Card(serial={self.of_type('1..3')})"

    def _actor(self) -> str | None:
        return None if "actor" in self.banned else self.guarded("actor", "actor != none", "p2")

    def cell(self) -> str:
        start, way = self.local("Cell") or "pawn", self.pick(["north", "east", "south", "west"])
        step = self.guarded(f"{start}.{way}", f"{start}.{way} != none", "c2")
        near = f"{self.pick(['first', 'max'])}(n for n in neighbours({start}))"
        return self.pick([start, start, "b1", step, near])

    def _on_board(self, *forms: str) -> str | None:
        return self.pick(forms).format(self.cell(), self.cell()) if self.world.has_board else None

    def _ranked(self, function: str) -> str | None:
        return None if "ranking" in self.banned else f"{function}({self.value('Player')})"

    def _piece(self) -> str:
        zone, slot = self.zone()
        optional = self.pick([v for v in self.world.variables if v.type == "Card or none"])
        if optional and self.world.maybe(0.4):
            place = self.place(optional)
            return self.guarded(place, f"{place} != none", "bee")
        if slot.type == "bag":
            return self.guarded(f"the({zone})", f"size({zone}) == 1", "ace")
        at = self.pick([1, 2])
        piece = self.pick([f"top({zone})", f"{zone}[{at}]"])
        return self.guarded(piece, f"size({zone}) >= {at}", "cat")

    def _divisor(self) -> str:
        value = self.value("number")
        safe = self.pick(["2", "3", "-2", "-3", f"({value} * 2 + 1)"])
        return value if self.world.reckless() else safe

    def _number(self) -> str:
        def number() -> str:
            return self.value("number")

        return self.world.one(
            lambda: f"({number()} {self.pick('++--*')} {number()})",
            lambda: f"({number()} {self.pick('++--*')} {number()})",
            lambda: f"({number()} {self.pick(['//', '%'])} {self._divisor()})",
            lambda: f"{self.pick(['min', 'max'])}({number()}, {number()})",
            lambda: f"{self.pick(['abs', '-'])}({number()})",
            lambda: f"{self.holder()}[{self.value('Card')}]",
            lambda: f"{self.pick(['size', 'size', 'worth'])}({self.holder()})",
            lambda: (row := self.zone("row")) and f"bottom({row[0]})",
            lambda: f"{self.value('Card')}.{self.pick(['points', 'points', 'copies'])}",
            lambda: f"{self.value('Card')}.likes[{self.value('Suit')}]",
            lambda: f"{self.value('Card')}.bonus({self.of_type('0..1')})",
            lambda: self._ranked("score"),
            lambda: self._on_board(
                "distance({}, {})", "({}.x + {}.y)", "distance({}.room, {}.room)"
            ),
            lambda: board_number(self),
            lambda: f"ordinal({self.value(self.pick(['Player', 'Suit', 'Card']))})",
            lambda: f"prices[{self.value('Suit')}][{self.of_type('1..2')}]",
            lambda: f"sum({self.series('number')})",
            lambda: f"count({self.series('bool')})",
            self._measured,
        )

    def _truth(self) -> str:
        def truth() -> str:
            return self.value("bool")

        def comparison() -> str:
            sort = self.pick(["number", "number", "number", "Player", "Card", "Suit"])
            ops = [self.pick(["==", "!=", "<", "<=", ">", ">="]) for _ in range(2)]
            rest = "".join(f" {op} {self.value(sort)}" for op in ops[: self.pick([1, 1, 1, 2])])
            return f"({self.value(sort)}{rest})"

        return self.world.one(
            comparison,
            comparison,
            comparison,
            lambda: f"({truth()} {self.pick(['and', 'or', 'implies'])} {truth()})",
            lambda: f"(not {truth()})",
            lambda: f"({self.value('number')} in (0, {self.value('number')}))",
            lambda: f"({self.value('number')} in 1..{self.value('number')})",
            lambda: f"({self.value('Card')} in {self.handful()})",
            lambda: self._ranked("wins"),
            lambda: self._on_board("adjacent({}, {})", "({} == {})"),
            lambda: f"({self.value('Card')} {self.pick(['in', 'not in'])} Wild)",
            lambda: f"({self.value('Card')} in {self.holder()})",
            lambda: f"{self.pick(['any', 'all'])}({self.series('bool')})",
            lambda: f"({self._leaf('number')} in ({self._short_series('number')}))",
            lambda: board_truth(self),
            self._marks,
        )

    def _marks(self) -> str | None:
        if not (found := self.zone("row")):
            return None
        row = found[0]
        test = self.pick([f"face_up(top({row}))", f"seen({row}[1], {self.value('Player')})"])
        return self.guarded(test, f"size({row}) > 0", "false")
