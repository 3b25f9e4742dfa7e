"""Random, well-typed expressions over the components of a generated spec."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count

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
    """What is declared so far. `risk` is the chance that a step that can fault goes unguarded."""

    rng: random.Random
    risk: float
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
    """Writes expressions at one point of a spec, at most `depth` deep."""

    world: World
    depth: int
    locals: tuple[tuple[str, str], ...] = ()

    @property
    def below(self) -> "Writer":
        return replace(self, depth=self.depth - 1)

    def pick(self, options):
        return self.world.rng.choice(options) if options else None

    def binding(self, name: str, sort: str) -> "Writer":
        return replace(self, locals=(*self.locals, (name, sort)))

    def place(self, slot: Slot) -> str:
        return slot.name + "".join(f"[{self.below.of_type(each)}]" for each in slot.indices)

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
        local = self.pick([name for name, its in self.locals if its == sort])
        if local and self.world.maybe(0.5):
            return local
        stored = [v for v in self.world.variables if sort_of(v.type) == sort]
        variable = self.pick([v for v in stored if self.depth > -1 or not v.indices])
        if variable and self.world.maybe(0.7):
            return self.place(variable)
        if sort == "number" and self.depth > -1 and self.world.maybe(0.6):
            return f"size({self.zone()[0]})"
        constants = {
            "number": ("0", "1", "1", "2", "3", "-1", "-2", "players", "goal"),
            "bool": ("true", "false", "(dispute == strict)"),
            "Player": ("p1", "p2", "p3" if self.world.reckless() else "p1"),
            "Suit": SUITS,
            "Card": KINDS,
        }
        return self.pick(constants[sort])

    def _call(self, sort: str) -> str | None:
        found = self.pick([each for each in self.world.defines if each[2] == sort])
        return found and f"{found[0]}({', '.join(map(self.of_type, found[1]))})"

    def domain(self, *, zones: bool, filled: bool = False) -> tuple[str, str]:
        """A domain and its sort. A `filled` one is never empty."""
        options = [
            *((name, sort) for name, sort in SORTS.items()),
            ("-1..1", "number"),
            ("reversed(1..3)", "number"),
            (f"({self._leaf('number')}, 2, {self._leaf('number')})", "number"),
            (f"Player {self.pick(['after', 'from'])} {self._leaf('Player')}", "Player"),
        ]
        if not filled:
            options.append((f"{self.of_type('0..1')}..{self.of_type('-1..2')}", "number"))
            options += [(self.zone()[0], "Card")] * 2 * zones
        return self.pick(options)

    def series(self, sort: str, *, filled: bool = False) -> str:
        inner, clauses = self, ""
        for _ in range(self.pick([1, 1, 1, 2])):
            domain, its = inner.domain(zones=True, filled=filled)
            inner = inner.binding(name := self.world.fresh("i"), its)
            clauses += f" for {name} in {domain}"
            if not filled and self.world.maybe(0.4):
                clauses += f" if {inner.value('bool')}"
        return inner.value(sort) + clauses

    def _chosen(self, sort: str) -> str:
        fold = self.pick(["min", "max", "first"])
        return f"{fold}({self.series(sort, filled=not self.world.reckless())})"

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
        )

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
            lambda: f"{self.zone()[0]}[{self.value('Card')}]",
            lambda: f"{self.value('Card')}.points",
            lambda: f"ordinal({self.value(self.pick(['Player', 'Suit', 'Card']))})",
            lambda: f"prices[{self.value('Suit')}][{self.of_type('1..2')}]",
            lambda: f"sum({self.series('number')})",
            lambda: f"count({self.series('bool')})",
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
            lambda: f"({self.value('number')} in {self.pick(['(0, 2)', '1..goal'])})",
            lambda: f"({self.value('Card')} {self.pick(['in', 'not in'])} Wild)",
            lambda: f"({self.value('Card')} in {self.zone()[0]})",
            lambda: f"{self.pick(['any', 'all'])}({self.series('bool')})",
            self._marks,
        )

    def _marks(self) -> str | None:
        if not (found := self.zone("row")):
            return None
        row = found[0]
        test = self.pick([f"face_up(top({row}))", f"seen({row}[1], {self.value('Player')})"])
        return self.guarded(test, f"size({row}) > 0", "false")
