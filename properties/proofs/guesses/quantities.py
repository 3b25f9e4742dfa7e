"""What a rulebook would name: single values, totals, counts over seats or cells, turn order."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from engines.symbolic.cells import Cells
from engines.symbolic.smt.arithmetic import select
from engines.symbolic.smt.terms import Term, Value, support
from engines.symbolic.smt.traversal import Plain
from rulespec import ir

# An array with more instances than this is a board or a ledger, of which only totals are taken.
MOST_INSTANCES = 32
# Named values that are told apart one by one.
_MOST_NAMES = 12


def is_numeric(storage: ir.Storage) -> bool:
    """A zone stands for its size, and a truth for 0 or 1."""
    return not isinstance(storage, ir.Variable) or storage.type.family in (ir.NUMBER, ir.TRUTH)


class Quantities:
    """Each is a term about the state, as `plain` restates it."""

    def __init__(self, cells: Cells) -> None:
        self._cells, self.terms, game = cells, cells.terms, cells.game
        self.plain = Plain(cells.terms, cells.sums)
        self.storages: list[ir.Storage] = [*game.variables[1:], *game.zones]

    def distinct(self, values: Iterable[Value]) -> list[Term]:
        return [each for each in dict.fromkeys(map(self.plain, values)) if isinstance(each, Term)]

    def values(self, storage: ir.Storage, offset: int = 0) -> list[Value]:
        """One for each instance. For a zone, the cell at `offset`."""
        return [self._cells.unknowns[storage.cell(at) + offset] for at in storage.instances()]

    @cached_property
    def owners(self) -> dict[Term, tuple[ir.Storage, tuple[int, ...]]]:
        """For each variable's value and each zone's size, whose it is."""
        pairs = (
            (value, (each, at))
            for each in self.storages
            for value, at in zip(self.values(each), each.instances(), strict=True)
        )
        return {value: owner for value, owner in pairs if isinstance(value, Term)}

    def counts(self, zone: ir.Zone, at: tuple[int, ...]) -> list[Value]:
        first = zone.cell(at) + zone.COUNTS
        return [self._cells.unknowns[first + kind] for kind in range(zone.kinds)]

    @cached_property
    def counts_mask(self) -> int:
        zones = self._cells.game.zones
        return support(*(n for z in zones for at in z.instances() for n in self.counts(z, at)))

    @cached_property
    def scalars(self) -> list[Term]:
        """Single variables, and totals over arrays."""
        terms, found = self.terms, list[Value]()
        for each in self.storages:
            if is_numeric(each) or not each.indices:
                found.append(terms.add(*self.values(each)))
            else:
                found += (terms.add(*tests) for tests in self._tests(each))
        return self.distinct(found)

    @cached_property
    def supplies(self) -> list[Value]:
        """For each type of piece, that the sizes of its zones add up to the supply."""
        terms, game, found = self.terms, self._cells.game, list[Value]()
        for supply in game.supplies:
            sizes = (n for zone in game.zones if zone.supply is supply for n in self.values(zone))
            found.append(terms.equal(terms.add(*sizes), sum(supply.copies)))
        return [*self.distinct(found)]

    def _tests(self, storage: ir.Storage) -> Iterator[list[Value]]:
        """For each named value worth telling apart, whether each instance has it."""
        assert isinstance(storage, ir.Variable)
        type_ = storage.type
        for name in type_.values if type_.count <= _MOST_NAMES else (type_.low,):
            yield [self.terms.equal(value, name) for value in self.values(storage)]

    def _rows(self, storage: ir.Storage) -> Iterator[Value]:
        """Totals for each first index."""
        rows: dict[int, list[Value]] = {}
        if len(storage.indices) > 1 and storage.indices[0].count <= MOST_INSTANCES:
            for at, value in zip(storage.instances(), self.values(storage), strict=True):
                rows.setdefault(at[0], []).append(value)
        return (self.terms.add(*row) for row in rows.values())

    @cached_property
    def summands(self) -> list[Term]:
        """What equations are sought among. The later are expressed by the earlier."""
        names: list[Value] = []
        numbers: list[Value] = []
        for each in self.storages:
            if not is_numeric(each):
                names += (self.terms.add(*tests) for tests in self._tests(each))
            elif each.length <= MOST_INSTANCES:
                numbers += self.values(each)
            else:
                numbers += (*self._rows(each), self.terms.add(*self.values(each)))
        return self.distinct([*names, *numbers])

    @cached_property
    def details(self) -> list[Term]:
        """What a variable may keep the score of: the count of each kind, and who has each cell."""
        found: list[Value] = []
        for each in self.storages:
            if isinstance(each, ir.Zone):
                for offset in range(each.COUNTS, each.slots_offset):
                    found += self.values(each, offset)
            elif each.indices and not is_numeric(each):
                found += (test for tests in self._tests(each) for test in tests)
            elif each.length > MOST_INSTANCES:
                found += self.values(each)
        return self.distinct(found)

    @cached_property
    def seats(self) -> list[Term]:
        """The single variables that name a player."""
        game = self._cells.game
        named = (v for v in game.variables if v.type.family == game.seats and not v.indices)
        return self.distinct(value for each in named for value in self.values(each))

    def from_seat(self, storage: ir.Storage, seat: Term) -> list[Value]:
        """For an array by seat: `out[turn]`, `out[next(turn)]`, and so on round the table."""
        game = self._cells.game
        if [(n.family, n.low, n.width) for n in storage.indices] != [(game.seats, 0, game.players)]:
            return []
        values = self.values(storage)
        turned = (values[n:] + values[:n] for n in range(len(values)))
        return [self.plain(select(self.terms, seat, each)) for each in turned]

    def seats_after(self, seat: Term, other: Term) -> Value:
        """How far round the table `other` sits, or `ir.NONE`."""
        terms, seats = self.terms, range(self._cells.game.players)
        rows = ([ir.NONE, *((n - start) % len(seats) for n in seats)] for start in seats)
        return select(terms, seat, [select(terms, other, row, ir.NONE) for row in rows])

    def beside(self, value: Term) -> list[Term]:
        """For `coins[p2]`, the other values and sizes of `p2`."""
        if value not in self.owners or not self.owners[value][1]:
            return []
        storage, at = self.owners[value]
        alike = (s for s in self.storages if s is not storage and s.indices == storage.indices)
        return self.distinct(self._cells.unknowns[each.cell(at)] for each in alike)
