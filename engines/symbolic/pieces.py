"""Moving pieces, symbolically.

A zone's size, its counts and its slots are each updated on their own, so that a proof about one
need not drag in the others.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, cast

from engines.symbolic.expressions import Place
from engines.symbolic.paths import Paths
from engines.symbolic.smt.arithmetic import cases_of, select
from engines.symbolic.smt.terms import Value, bounds
from engines.symbolic.transitions import Event
from rulespec import ir
from rulespec.diagnostics import Span

Drawing = ir.Draw | ir.Shuffle


class Transfer(NamedTuple):
    """Pieces in the air. From the bottom up they have `kinds`, and each bit's `marks`."""

    amount: Value
    counts: dict[int, Value]
    kinds: Sequence[Value] = ()
    marks: Sequence[Sequence[Value]] = ()


def _zone(place: Place) -> ir.Zone:
    return cast(ir.Zone, place.storage)


class Pieces:
    """With `single_draws`, a draw of several is never taken as one choice of a handful."""

    def __init__(self, paths: Paths, *, single_draws: bool) -> None:
        self._paths, self._terms, self._cells = paths, paths.terms, paths.cells
        self._single_draws = single_draws

    def _shift(self, place: Place, offset: int, change: Value, most: int) -> None:
        paths, terms = self._paths, self._terms
        for test, start in place.starts:
            parts = (1, paths.get(start + offset)), (1, terms.only_if(test, change))
            paths.put(start + offset, terms.linear(parts, within=(0, most)))
        for shared, first in self._cells.subtotals[_zone(place)].items():
            if (test := terms.all(*map(terms.equal, place.at, shared))) != 0:
                changed = terms.add(paths.get(first - offset), terms.only_if(test, change))
                paths.put(first - offset, changed)

    def _adjust(self, place: Place, moved: Transfer, sign: int) -> None:
        zone, cells, times = _zone(place), self._cells, self._terms.product
        self._shift(place, 0, times(sign, moved.amount), cells.largest_size(zone))
        for kind, count in moved.counts.items():
            self._shift(
                place, zone.COUNTS + kind, times(sign, count), cells.largest_count(zone, kind)
            )

    def _count_in_totals(self, supply: ir.Supply, moved: Transfer, sign: int) -> None:
        for kind, count in moved.counts.items():
            address = self._cells.total(supply, kind)
            total = self._terms.linear(((1, self._paths.get(address)), (sign, count)))
            self._paths.put(address, total)

    def _planes(self, zone: ir.Zone) -> list[tuple[Sequence[int], int]]:
        """A row's offsets for the kinds and for each bit of the marks, with their empty values."""
        slots = range(zone.capacity or 0)
        marks = (
            [self._cells.mark(zone, n, bit) for n in slots] for bit in self._cells.mark_bits(zone)
        )
        return [(range(zone.slots_offset, zone.marks_offset), ir.NONE), *((m, 0) for m in marks)]

    def _put(self, source: Place | None, target: Place, moved: Transfer, span: Span) -> None:
        paths, terms, zone = self._paths, self._terms, _zone(target)
        for kind, count in moved.counts.items():
            ceiling = zone.supply.ceilings[kind]
            if source is None or self._cells.most_in_play(zone.supply, kind) > ceiling:
                held = terms.add(paths.read(target, zone.COUNTS + kind), count)
                paths.fault_if(terms.less(ceiling, held), span)
        if zone.capacity is not None:
            size = paths.read(target)
            top = terms.add(size, moved.amount)
            paths.fault_if(terms.less(zone.capacity, top), span)
            seen = (*paths.viewers(source, target), 0)
            marks = [
                [terms.any(mark, seen[bit]) for mark in (moved.marks[bit] if moved.marks else [0])]
                for bit in self._cells.mark_bits(zone)
            ]
            for (offsets, _), values in zip(self._planes(zone), [moved.kinds, *marks], strict=True):
                for slot, offset in enumerate(offsets):
                    lands = terms.all(terms.at_most(size, slot), terms.less(slot, top))
                    if lands != 0 and values:
                        new = select(terms, terms.subtract(slot, size), values)
                        paths.write(
                            target, offset, terms.choose(lands, new, paths.read(target, offset))
                        )
        self._adjust(target, moved, 1)

    def carry(
        self, source: Place | None, target: Place | None, moved: Transfer, span: Span
    ) -> None:
        if source:
            self._adjust(source, moved, -1)
        elif target:
            self._count_in_totals(_zone(target).supply, moved, 1)
        if target:
            self._put(source, target, moved, span)
        elif source:
            self._count_in_totals(_zone(source).supply, moved, -1)

    def _amount(self, amount: Value, held: Value | None, span: Span) -> Value:
        """`amount`, which faults if it is negative or more than is `held`."""
        terms = self._terms
        self._paths.fault_if(terms.less(amount, 0), span)
        if held is not None:
            self._paths.fault_if(terms.less(held, amount), span)
        return terms.narrowed(amount, 0, max(0, bounds(amount if held is None else held)[1]))

    def _of_one_kind(self, amount: Value, kind: Value, zone: ir.Zone) -> Transfer:
        cases = cases_of(self._terms, kind, 0, zone.kinds - 1)
        return Transfer(amount, {n: self._terms.only_if(test, amount) for test, n in cases}, [kind])

    def move(
        self, amount: Value, kind: Value, source: Place | None, target: Place | None, span: Span
    ) -> None:
        zone = _zone(cast(Place, source or target))
        held = self._paths.count(source, zone, kind) if source else None
        moved = self._of_one_kind(self._amount(amount, held, span), kind, zone)
        if source:
            # This follows, but a proof about sizes should not need the counts to see it.
            self._paths.settle()
            self._paths.suppose(self._terms.at_most(moved.amount, self._paths.read(source)))
        self.carry(source, target, moved, span)

    def move_all(self, source: Place, target: Place, span: Span) -> None:
        moved = Transfer(self._paths.read(source), dict(enumerate(self.counts(source))))
        self.carry(source, target, moved, span)

    def swap(self, one: Place, other: Place, span: Span) -> None:
        """Of two bags. Taken whole, Z3 need not add up the kinds to see that the sizes swap."""
        paths, subtract = self._paths, self._terms.subtract
        counts = map(subtract, self.counts(one), self.counts(other))
        surplus = Transfer(subtract(paths.read(one), paths.read(other)), dict(enumerate(counts)))
        self._adjust(one, surplus, -1)
        self._adjust(other, surplus, 1)

    def counts(self, place: Place) -> list[Value]:
        zone = _zone(place)
        return [self._paths.read(place, zone.COUNTS + kind) for kind in range(zone.kinds)]

    def slots(self, row: Place) -> list[Value]:
        return [self._paths.read(row, offset) for offset in self._planes(_zone(row))[0][0]]

    def _tell_draw(
        self, node: Drawing, places: Sequence[Place], values: Sequence[Value], amount: Value | None
    ) -> None:
        paths, about = self._paths, tuple((place.storage, place.at) for place in places)
        event = Event("draw", paths.path, paths.viewers(*places), (*values,), node, amount, about)
        paths.transition.events.append(event)

    def draw(self, amount: Value, source: Place, target: Place, node: ir.Draw) -> None:
        paths, terms, zone = self._paths, self._terms, _zone(target)
        amount = self._amount(amount, paths.read(source), node.span)
        most = bounds(amount)[1]
        if self._single_draws or most <= 1 or zone.capacity or zone is source.storage:
            for drawn in range(min(most, (zone.capacity or most) + 1)):
                one = partial(self._draw_one, source, target, node)
                paths.branch(terms.less(drawn, amount), one)
            return
        held = self.counts(source)
        taken = [paths.input("drawn", 0, min(most, bounds(count)[1])) for count in held]
        fits = map(terms.at_most, taken, held)
        paths.chance(amount, terms.all(terms.equal(terms.add(*taken), amount), *fits), taken)
        self._tell_draw(node, (source, target), taken, amount)
        self.carry(source, target, Transfer(amount, dict(enumerate(taken))), node.span)

    def _draw_one(self, source: Place, target: Place, node: ir.Draw) -> None:
        paths, terms, zone = self._paths, self._terms, _zone(source)
        kind = paths.input("drawn", 0, zone.kinds - 1)
        moved, held = self._of_one_kind(1, kind, zone), self.counts(source)
        # Said as sums, so that Z3 can see without counting cases that a deal empties a bag.
        fits = (terms.at_most(taken, held[each]) for each, taken in moved.counts.items())
        paths.chance(kind, terms.all(terms.equal(terms.add(*moved.counts.values()), 1), *fits))
        self._tell_draw(node, (source, target), [kind], None)
        self.carry(source, target, moved, node.span)

    def _run(self, row: Place, start: Value, length: Value, span: Span) -> Value:
        """The length, once the run is known to lie in the row."""
        paths, terms, size = self._paths, self._terms, self._paths.read(row)
        length = self._amount(length, None, span)
        outside = terms.any(terms.less(start, 1), terms.less(size, terms.add(start, length, -1)))
        paths.fault_if(terms.all(terms.less(0, length), outside), span)
        return terms.narrowed(length, 0, bounds(size)[1])

    def _lifted(
        self, row: Place, start: Value, length: Value, offsets: Sequence[int]
    ) -> list[Value]:
        slots = (self._terms.add(start, n - 1) for n in range(bounds(length)[1]))
        return [self._paths.read_at(row, slot, offsets) for slot in slots]

    def move_run(
        self, row: Place, start: Value, length: Value, target: Place | None, span: Span
    ) -> None:
        paths, terms, zone = self._paths, self._terms, _zone(row)
        takes_top = terms.equal(terms.add(start, length, -1), paths.read(row)) == 1
        length = self._run(row, start, length, span)
        kinds, *marks = (self._lifted(row, start, length, at) for at, _ in self._planes(zone))
        counts = self.counts(row)
        if not (takes_top and start == 1):
            taken = [(terms.less(n, length), kind) for n, kind in enumerate(kinds)]
            counts = [
                terms.add(*(terms.all(goes, terms.equal(kind, each)) for goes, kind in taken))
                for each in range(zone.kinds)
            ]
        for offsets, empty in self._planes(zone):
            old = [paths.read(row, offset) for offset in offsets]
            for slot, offset in enumerate(offsets):
                above = empty if takes_top else select(terms, length, [*old[slot:], empty])
                paths.write(
                    row, offset, terms.choose(terms.less(slot + 1, start), old[slot], above)
                )
        self.carry(row, target, Transfer(length, dict(enumerate(counts)), kinds, marks), span)

    def shuffle(self, row: Place, node: ir.Shuffle) -> None:
        paths, terms, zone = self._paths, self._terms, _zone(row)
        size, seen = paths.read(row), (*paths.viewers(row), 0)
        (slots, _), *marks = self._planes(zone)
        dealt: list[Value] = []
        for slot, offset in enumerate(slots):
            filled, kind = terms.less(slot, size), paths.input("shuffled", 0, zone.kinds - 1)

            def deal(kind: Value = kind) -> None:
                paths.chance(kind, 1)
                self._tell_draw(node, (row,), [kind], None)

            paths.branch(filled, deal)
            dealt.append(terms.choose(filled, kind, ir.NONE))
            paths.write(row, offset, dealt[-1])
            for bit, (offsets, _) in enumerate(marks):
                paths.write(row, offsets[slot], terms.all(filled, seen[bit]))
        for each, count in enumerate(self.counts(row)):
            paths.suppose(terms.equal(count, terms.add(*(terms.equal(k, each) for k in dealt))))

    def show(
        self, row: Place, start: Value, length: Value, audience: Sequence[Value], node: ir.Show
    ) -> None:
        paths, terms = self._paths, self._terms
        length = self._run(row, start, length, node.span)
        (slots, _), *marks = self._planes(_zone(row))
        kinds = enumerate(self._lifted(row, start, length, slots))
        shown = tuple(terms.choose(terms.less(n, length), kind, ir.NONE) for n, kind in kinds)
        about = ((row.storage, (*row.at, terms.choose(terms.less(0, length), start, 0))),)
        event = Event("reveal", paths.path, (*audience,), shown, node, about=about)
        paths.transition.events.append(event)
        for (offsets, _), told in zip(marks, (*audience, int(node.face_up)), strict=False):
            for position, offset in enumerate(offsets, start=1):
                inside = terms.between(start, position, terms.add(start, length, -1))
                marked = terms.any(paths.read(row, offset), terms.all(told, inside))
                paths.write(row, offset, marked)
