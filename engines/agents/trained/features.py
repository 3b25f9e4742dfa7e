"""What a trained seat looks at, as tables for its C. Each feature is a row of the weights.

All of it follows from the types and visibilities in the spec, and none from a name.
"""

from collections.abc import Hashable, Iterator, Sequence
from enum import IntEnum
from itertools import product
from math import prod
from typing import NamedTuple

from engines.agents.trained import clues
from rulespec import ir
from rulespec.ir.analysis import play_code, walk

# Past so many rows, features share them.
MOST_ROWS = 1 << 14
LARGEST = 1 << 20
# A type with more names than this shares rows among them.
MOST_NAMES = 512
# Further up a row of pieces, only the kinds count, and not their order.
_ORDERED_SLOTS = 8
# An argument that leaves more instances than this open points at none of them.
_MOST_INSTANCES = 6
# An index that starts this far from 0 could take a probe past 32 bits.
_FAR = 1000
# The copies in a handful, and the times that a seat has made a move, are told apart up to these.
COPIES, TIMES = 3, 6


class Sort(IntEnum):
    """How cells, or an argument, are read."""

    UNREAD = 0
    A_NUMBER = 1
    A_NAME = 2
    A_SEAT = 3
    A_SLOT = 4
    SLOT_MARKS = 5
    KIND_COUNTS = 6
    SEEN_KINDS = 7
    EQUAL_CELLS = 8
    AN_ATTRIBUTE = 9
    A_HANDFUL = 10
    TAKEN_COPIES = 11
    GATED_ATTRIBUTE = 12


class Site(NamedTuple):
    """A cell as one seat reads it. A value has the row that is so far from `row`, less `low`.

    `common` are rows that it shares with its like: for a change, or for a slot its kind. A slot's
    marks lie `apart` from it.
    """

    sort: int = Sort.UNREAD
    row: int = ir.NONE
    low: int = 0
    common: int = ir.NONE
    apart: int = 0


class Probe(NamedTuple):
    """What an argument points at: `width` cells from `at`, plus a `stride` for each of its units.

    A `second` argument of the move may take part, with a stride of its own.
    """

    sort: int
    row: int
    at: int
    stride: int = 0
    low: int = 0
    width: int = 1
    second: int = 0
    second_stride: int = 0

    @property
    def is_joint(self) -> bool:
        return bool(self.second_stride) or self.sort in (Sort.TAKEN_COPIES, Sort.GATED_ATTRIBUTE)


class Operand(NamedTuple):
    """A parameter, whose arguments start at `slot`. A piece that it names is tallied `at`.

    Its joint probes read other arguments too. From `told_row` are those for a value that the seat
    was shown in private, lately or earlier.
    """

    sort: int
    slot: int
    row: int
    told_row: int
    low: int
    kinds: int
    is_secret: int
    at: int
    first_probe: int
    first_joint_probe: int
    end_of_probes: int


class Verb(NamedTuple):
    """An action. Its rows are one for itself, one for each way to stop, and those for clues."""

    row: int
    is_unseen: int
    at: int
    first_operand: int
    operands: int


class Attribute(NamedTuple):
    row: int
    thousandths: int


# How far a move was foreseen: to a wait, to chance, to a telling of two sorts, or to three ends.
STOPS = 7


def ramp(value: int) -> int:
    """Each number to 8 begins a ramp, and then four to each doubling, as in `network.h`."""
    size = min(abs(value), LARGEST)
    shift = max(0, size.bit_length() - 3)
    return (4 * shift + (size >> shift)) * (1 if value >= 0 else -1)


def ramps(low: int, high: int) -> tuple[int, int]:
    """The first that such a number can touch, and how many."""
    first = ramp(low) - (low < 0)
    return first, ramp(high) - first + 1


class Features:
    """`sites` go by seat and then by cell, with a cell more for each score and one for the lead.

    `verbs` go by seat and then by action.
    """

    def __init__(self, game: ir.Game) -> None:
        self._game, self._blocks, self._next = game, dict[Hashable, int](), 0
        self.rows = self.tallies = 0
        self._tallied: dict[Hashable, int] = {}
        self._attributed: dict[ir.Table, int] = {}
        looked_up = (part.table for part in walk(play_code(game)) if isinstance(part, ir.Lookup))
        self._tables = [each for each in dict.fromkeys(looked_up) if len(each.indices) == 1]
        self.operands: list[Operand] = []
        self.probes: list[Probe] = []
        self.attributes: list[Attribute] = []
        self.clued, seats = clues.clued_slots(game), range(game.players)
        self.seat_row = self.block("seat", game.players)
        self.sites = [site for seat in seats for site in self._sites(seat)]
        self.verbs = [self._verb(seat, action) for seat in seats for action in game.actions]
        self.tally_row = self.block("tallies", 2 * TIMES * self.tallies)

    def block(self, key: Hashable, count: int) -> int:
        """The first of so many rows, which are the same for the same key."""
        if key not in self._blocks:
            first = self._next if self._next + count <= MOST_ROWS else 0
            self._blocks[key], self._next = first, first + count
            self.rows = max(self.rows, self._next)
        return self._blocks[key]

    def _relative(self, storage: ir.Storage, at: Sequence[int], seat: int) -> tuple[int, ...]:
        return tuple(
            (n - seat) % self._game.players if index.family == self._game.seats else n
            for n, index in zip(at, storage.indices, strict=True)
        )

    def _may_see(self, storage: ir.Storage, at: Sequence[int], seat: int) -> bool:
        is_granted = any(each.storage is storage for each in self._game.sights)
        return is_granted or bool(storage.viewers(at, self._game.players) >> seat & 1)

    def _sort(self, type_: ir.Type) -> tuple[Sort, int, int]:
        """With the `low` of its rows, and their number."""
        if type_.family == self._game.seats:
            return Sort.A_SEAT, ir.NONE, self._game.players + 1
        if type_.family in (ir.NUMBER, ir.TRUTH):
            return Sort.A_NUMBER, *ramps(type_.low, type_.high)
        return Sort.A_NAME, type_.low, min(type_.width, MOST_NAMES)

    def _sites(self, seat: int) -> list[Site]:
        game = self._game
        sites = [Site()] * game.cell_count
        for storage in game.storages:
            for at in storage.instances():
                relative, start = self._relative(storage, at, seat), storage.cell(at)
                owners = zip(relative, storage.indices, strict=True)
                group = storage, *(n for n, index in owners if index.family == game.seats)
                is_seen = self._may_see(storage, at, seat)
                if isinstance(storage, ir.Zone):
                    found = self._zone(storage, (storage, relative), group, is_seen=is_seen)
                    sites[start : start + storage.width] = found
                elif is_seen and not storage.is_scratch:
                    sites[start] = self._site(storage.type, (storage, relative), group)
        score = game.ranking[0].value
        spread = score.high - score.low
        scores = [("score", n) for n in range(game.players)]
        type_ = ir.number_range(score.low, score.high)
        lead = self._site(ir.number_range(-spread, spread), "lead", "lead")
        return [*sites, *(self._site(type_, key, key) for key in scores), lead]

    def _site(self, type_: ir.Type, key: Hashable, group: Hashable = None) -> Site:
        sort, low, count = self._sort(type_)
        changes = 2 if sort == Sort.A_NUMBER else count
        common = self.block(("change", group), changes) if group else ir.NONE
        return Site(sort, self.block(("cell", key), count), low, common)

    def _zone(self, zone: ir.Zone, key: Hashable, group: Hashable, *, is_seen: bool) -> list[Site]:
        sites = [self._site(ir.number_range(0, zone.largest_size), key, group)]
        for kind, ceiling in enumerate(zone.supply.ceilings):
            counted = ir.number_range(0, min(ceiling, zone.largest_size))
            is_counted = is_seen and not zone.has_marks
            sites.append(self._site(counted, (key, kind)) if is_counted else Site())
        # One name more stands for a piece that the seat has not seen.
        names, capacity = min(zone.kinds + 1, MOST_NAMES), zone.capacity or 0
        apart = capacity * zone.has_marks
        common = self.block(("kinds", key), names) if zone.has_marks else ir.NONE
        for slot in range(capacity):
            row = self.block(("slot", key, slot), names) if slot < _ORDERED_SLOTS else ir.NONE
            sites.append(Site(Sort.A_SLOT, row, names - 1, common, apart))
        return sites + [Site(Sort.SLOT_MARKS, apart=apart)] * apart

    def _tally(self, key: Hashable, count: int) -> int:
        if key not in self._tallied:
            is_room = 2 * TIMES * (self.tallies + count) <= MOST_ROWS // 4
            self._tallied[key] = self.tallies if is_room else ir.NONE
            self.tallies += count * is_room
        return self._tallied[key]

    def _verb(self, seat: int, action: ir.Action) -> Verb:
        """Where nothing is hidden, the view is all that matters, so no move is remembered."""
        game, first, slot = self._game, len(self.operands), 0
        remembers = any(each.visibility != "public" for each in game.storages)
        pieces = [supply.family for supply in game.supplies]
        for parameter in action.parameters:
            type_, key = _type_of(parameter), (action, slot)
            sort, low, count = self._sort(type_)
            at, kinds = ir.NONE, len(parameter.locals)
            if parameter.handful:
                sort, low, count = Sort.A_HANDFUL, 0, count + ramp(LARGEST) + 1
            probes = list(self._probes(seat, action, parameter, slot))
            if remembers and type_.family in pieces and type_.low >= 0:
                at = self._tally(key, len(type_.family.labels))
            ends = [len(self.probes)]
            for is_joint in (False, True):
                self.probes += (each for each in probes if each.is_joint == is_joint)
                ends.append(len(self.probes))
            rows = self.block(("operand", key), count), self.block(("told", key), 2)
            self.operands.append(
                Operand(sort, slot, *rows, low, kinds, parameter.secret, at, *ends)
            )
            slot += kinds
        at = self._tally(action, 1) if remembers else ir.NONE
        row = self.block(action, 1 + STOPS + clues.ROWS * bool(self.clued))
        return Verb(row, action.unseen, at, first, len(action.parameters))

    def _probes(
        self, seat: int, action: ir.Action, parameter: ir.Parameter, slot: int
    ) -> Iterator[Probe]:
        game, type_, key = self._game, _type_of(parameter), (action, slot)
        for table in self._tables:
            if _fits(type_, table.indices[0]) and type_.family != game.seats:
                yield self._attribute(table, key)
        others, at = list[tuple[int, ir.Type]](), 0
        for other in () if parameter.handful else action.parameters:
            if other.handful and other.type.family == type_.family and type_.low >= 0:
                row = self.block(("taken", key, at), 2 * (COPIES + 1))
                yield Probe(Sort.TAKEN_COPIES, row, at, width=len(other.locals))
            elif not other.handful and at != slot:
                others.append((at, other.type))
            at += len(other.locals)
        for storage in game.storages:
            if isinstance(storage, ir.Variable) and storage.is_scratch:
                continue
            yield from self._holders(seat, storage, type_, key)
            for position, index in enumerate(storage.indices):
                if _fits(type_, index):
                    found = list(self._instances(seat, storage, position, others, key))
                    yield from found
                    if isinstance(storage, ir.Variable) and storage.type.family == ir.TRUTH:
                        yield from self._gated(found, others)

    def _gated(
        self, flags: Sequence[Probe], others: Sequence[tuple[int, ir.Type]]
    ) -> Iterator[Probe]:
        """Another argument's numbers, by a flag on this one: a card's power, by whose target."""
        for flag, (slot, type_), table in product(flags, others, self._tables):
            if not flag.is_joint and table.family == ir.NUMBER and _fits(type_, table.indices[0]):
                row, first = self.block(("gated", flag.row, slot, table), 4), self._listed(table)
                yield Probe(Sort.GATED_ATTRIBUTE, row, flag.at, flag.stride, first, second=slot)

    def _listed(self, table: ir.Table) -> int:
        """Where its attribute for the index 0 would lie.

        A number counts by its size, with a row for each sign. A name has a row of its own.
        """
        low, high = table.bounds
        if table not in self._attributed:
            self._attributed[table] = len(self.attributes) - table.indices[0].low
            self.attributes += (
                Attribute(n < 0, 2000 * abs(n) // max(1, -low, high))
                if table.family in (ir.NUMBER, ir.TRUTH)
                else Attribute((n - low) % MOST_NAMES, 1000)
                for n in table.values
            )
        return self._attributed[table]

    def _attribute(self, table: ir.Table, key: Hashable) -> Probe:
        (low, high), is_number = table.bounds, table.family in (ir.NUMBER, ir.TRUTH)
        row = self.block((table, key), 2 if is_number else min(high - low + 1, MOST_NAMES))
        return Probe(Sort.AN_ATTRIBUTE, row, self._listed(table), 1)

    def _holders(
        self, seat: int, storage: ir.Variable | ir.Zone, type_: ir.Type, key: Hashable
    ) -> Iterator[Probe]:
        """The variables that may hold its value, and the zones that may hold its kind."""
        game = self._game
        if isinstance(storage, ir.Variable):
            is_alike = storage.type.family == type_.family and _fits(type_, storage.type)
            if not is_alike or storage.length > 4 * _MOST_INSTANCES:
                return
            if not any(index.family == game.seats for index in storage.indices):
                if all(self._may_see(storage, at, seat) for at in storage.instances()):
                    row = self.block(("equal", storage, key), 1)
                    yield Probe(Sort.EQUAL_CELLS, row, storage.base, width=storage.length)
                return
        elif storage.supply.family != type_.family or type_.low < 0:
            return
        for at in storage.instances() if storage.length <= _MOST_INSTANCES else ():
            if self._may_see(storage, at, seat):
                own, start = (
                    ("holds", storage, self._relative(storage, at, seat), key),
                    storage.cell(at),
                )
                if isinstance(storage, ir.Variable):
                    yield Probe(Sort.EQUAL_CELLS, self.block(own, 1), start)
                else:
                    _, count = ramps(0, max(storage.supply.ceilings))
                    yield Probe(Sort.A_NUMBER, self.block(own, count), start + storage.COUNTS, 1)

    def _instances(
        self,
        seat: int,
        storage: ir.Variable | ir.Zone,
        position: int,
        others: Sequence[tuple[int, ir.Type]],
        key: Hashable,
    ) -> Iterator[Probe]:
        """Those that the argument names as an index. Another argument may give a second."""
        indices, steps = storage.indices, [each * storage.width for each in storage.strides]
        bound, second, second_stride = {position}, 0, 0
        for (slot, type_), other in product(others, range(len(indices))):
            if other != position and _fits(type_, indices[other]):
                if other < position:
                    return
                bound, second, second_stride = {position, other}, slot, steps[other]
                break
        free = [[each.low] if n in bound else each.values for n, each in enumerate(indices)]
        if prod(map(len, free)) > _MOST_INSTANCES:
            return
        for at in product(*free):
            named = product(*(e.values if n in bound else [at[n]] for n, e in enumerate(indices)))
            is_seen = any(self._may_see(storage, each, seat) for each in named)
            relative = self._relative(storage, at, seat)
            own = storage, position, tuple(e for n, e in enumerate(relative) if n not in bound), key
            start = storage.cell(at) - sum(indices[n].low * steps[n] for n in bound)
            for sort, offset, low, width, count in self._readings(storage, is_seen=is_seen):
                row = self.block((own, sort), count)
                yield Probe(
                    sort, row, start + offset, steps[position], low, width, second, second_stride
                )

    def _readings(
        self, storage: ir.Variable | ir.Zone, *, is_seen: bool
    ) -> Iterator[tuple[Sort, int, int, int, int]]:
        """Of one instance: a sort, the first cell, its `low`, the cells, and the rows."""
        if isinstance(storage, ir.Variable):
            sort, low, count = self._sort(storage.type)
            if is_seen:
                yield sort, 0, low, 1, count
            return
        yield Sort.A_NUMBER, 0, 0, 1, ramps(0, storage.largest_size)[1]
        if 1 < storage.kinds <= MOST_NAMES and storage.has_marks:
            yield Sort.SEEN_KINDS, storage.slots_offset, 0, storage.capacity or 0, storage.kinds
        elif 1 < storage.kinds <= MOST_NAMES and is_seen:
            yield Sort.KIND_COUNTS, storage.COUNTS, 0, storage.kinds, storage.kinds


def _type_of(parameter: ir.Parameter) -> ir.Type:
    """A handful is read kind by kind."""
    return parameter.type.family.type if parameter.handful else parameter.type


def _fits(argument: ir.Type, index: ir.Type) -> bool:
    """Numbers have no family to go by, so they must start alike and be nearly as many."""
    is_within = index.low <= argument.low and argument.high <= index.high
    is_like = argument.family != ir.NUMBER or index.width - argument.width <= 1
    return argument.family == index.family and is_within and is_like and abs(index.low) < _FAR
