"""What an argument of a move points at: its attributes, and the cells that it indexes or fills."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from math import prod

from engines.agents.trained.layout import COPIES, MOST_NAMES, Attribute, Layout, Probe, Sort, ramps
from rulespec import ir
from rulespec.ir.analysis import play_code, walk

# An argument that leaves more instances than this open points at none of them.
_MOST_INSTANCES = 6
# An index that starts this far from 0 could take a probe past 32 bits.
_FAR = 1000


class Prober:
    """`attributes` holds each table that a probe reads."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._game = layout, layout.game
        code = walk(play_code(layout.game))
        looked_up = (part.table for part in code if isinstance(part, ir.Lookup))
        self._tables = [each for each in dict.fromkeys(looked_up) if len(each.indices) == 1]
        self._attributed: dict[ir.Table, int] = {}
        self.attributes: list[Attribute] = []

    def probes(
        self, seat: int, action: ir.Action, parameter: ir.Parameter, slot: int
    ) -> Iterator[Probe]:
        game, type_, key = self._game, type_of(parameter), (action, slot)
        for table in self._tables:
            if _fits(type_, table.indices[0]) and type_.family != game.seats:
                yield self._attribute(table, key)
        others, at = list[tuple[int, ir.Type]](), 0
        for other in () if parameter.handful else action.parameters:
            if other.handful and other.type.family == type_.family and type_.low >= 0:
                row = self._layout.block(("taken", key, at), 2 * (COPIES + 1))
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
                row, first = (
                    self._layout.block(("gated", flag.row, slot, table), 4),
                    self._listed(table),
                )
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
        row = self._layout.block((table, key), 2 if is_number else min(high - low + 1, MOST_NAMES))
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
                if all(self._layout.may_see(storage, at, seat) for at in storage.instances()):
                    row = self._layout.block(("equal", storage, key), 1)
                    yield Probe(Sort.EQUAL_CELLS, row, storage.base, width=storage.length)
                return
        elif storage.supply.family != type_.family or type_.low < 0:
            return
        for at in storage.instances() if storage.length <= _MOST_INSTANCES else ():
            if self._layout.may_see(storage, at, seat):
                own, start = (
                    ("holds", storage, self._layout.relative(storage, at, seat), key),
                    storage.cell(at),
                )
                if isinstance(storage, ir.Variable):
                    yield Probe(Sort.EQUAL_CELLS, self._layout.block(own, 1), start)
                else:
                    _, count = ramps(0, max(storage.supply.ceilings))
                    yield Probe(
                        Sort.A_NUMBER, self._layout.block(own, count), start + storage.COUNTS, 1
                    )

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
            is_seen = any(self._layout.may_see(storage, each, seat) for each in named)
            relative = self._layout.relative(storage, at, seat)
            own = storage, position, tuple(e for n, e in enumerate(relative) if n not in bound), key
            start = storage.cell(at) - sum(indices[n].low * steps[n] for n in bound)
            for sort, offset, low, width, count in self._readings(storage, is_seen=is_seen):
                row = self._layout.block((own, sort), count)
                yield Probe(
                    sort, row, start + offset, steps[position], low, width, second, second_stride
                )

    def _readings(
        self, storage: ir.Variable | ir.Zone, *, is_seen: bool
    ) -> Iterator[tuple[Sort, int, int, int, int]]:
        """Of one instance: a sort, the first cell, its `low`, the cells, and the rows."""
        if isinstance(storage, ir.Variable):
            sort, low, count = self._layout.sort(storage.type)
            if is_seen:
                yield sort, 0, low, 1, count
            return
        yield Sort.A_NUMBER, 0, 0, 1, ramps(0, storage.largest_size)[1]
        if 1 < storage.kinds <= MOST_NAMES and storage.has_marks:
            yield Sort.SEEN_KINDS, storage.slots_offset, 0, storage.capacity or 0, storage.kinds
        elif 1 < storage.kinds <= MOST_NAMES and is_seen:
            yield Sort.KIND_COUNTS, storage.COUNTS, 0, storage.kinds, storage.kinds


def type_of(parameter: ir.Parameter) -> ir.Type:
    """A handful is read kind by kind."""
    return parameter.type.family.type if parameter.handful else parameter.type


def _fits(argument: ir.Type, index: ir.Type) -> bool:
    """Numbers have no family to go by, so they must start alike and be nearly as many."""
    is_within = index.low <= argument.low and argument.high <= index.high
    is_like = argument.family != ir.NUMBER or index.width - argument.width <= 1
    return argument.family == index.family and is_within and is_like and abs(index.low) < _FAR
