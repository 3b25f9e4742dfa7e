"""A state as unknowns, and what is true of every state that the engines can make.

An address is a cell of the reference engine, or lies beyond them: one for each bit of a piece's
marks, and one for each running sum. Those are the total of each kind over all zones, and a zone's
sizes and counts summed over its later indices, which spare Z3 a case for every instance.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

from engines.places import Place, place
from engines.symbolic.pivots import Finder
from engines.symbolic.smt.arithmetic import select, within
from engines.symbolic.smt.terms import Term, Terms, Value, support
from rulespec import ir
from rulespec.ir.analysis import play_code, traits, walk
from rulespec.ir.probes import state_probes

# The addresses that differ from the unknowns of `Cells`.
Changes = dict[int, Value]

_FEWEST_SUMMED = 3


class Cells:
    """With `marks` off, it leaves out who has seen each piece, unless the rules ask."""

    def __init__(self, game: ir.Game, terms: Terms, *, marks: bool) -> None:
        self.game, self.terms, self.pivots = game, terms, Finder(game)
        code, asked = list(walk(play_code(game))), list(walk(_questions(game)))
        is_asked = any(isinstance(part, ir.Marked) for part in code + asked)
        self.tracks_marks = marks or is_asked or _claims_read_a_covered_row(game)
        self.places = [place(zone, at) for zone in game.zones for at in zone.instances()]
        self.unknowns: dict[int, Value] = {}
        self.addresses: dict[Term, int] = {}
        self.labels: dict[int, str] = {}
        self.slots_mask = 0
        self.families: dict[int, ir.Family] = {}
        self._created = {traits(part).creates for part in code}
        self._destroyed = {traits(part).destroys for part in code}
        self._totals: dict[int, list[int]] = {}
        self._first_total: dict[ir.Supply, int] = {}
        for supply in game.supplies:
            self._declare_totals(supply)
        for variable in game.variables:
            for at in variable.instances() if variable.base != ir.PHASE_CELL else ():
                type_, label = variable.type, variable.label(at)
                self._declare(variable.cell(at), label, type_.low, type_.high, type_.family)
        for each in self.places:
            self._declare_place(each)
        self.subtotals: dict[ir.Zone, dict[tuple[int, ...], int]] = {}
        for zone in game.zones:
            self._declare_subtotals(zone)
        # So far every variable belongs to the state; any later one is an argument or chance.
        self.mask = (1 << len(terms.variables)) - 1

    def _declare(
        self, address: int, label: str, low: int, high: int, family: ir.Family = ir.NUMBER
    ) -> None:
        self.unknowns[address] = unknown = self.terms.variable(label, low, high)
        self.labels[address], self.families[address] = label, family
        if isinstance(unknown, Term):
            self.addresses[unknown] = address

    @cached_property
    def unwritable(self) -> int:
        """The unknowns whose labels a spec cannot use, or not in every state."""
        game, found = self.game, self.slots_mask
        kept = [each for each in game.storages if each.internal]
        kept += (each for each in game.zones if each.piles or each.part_of)
        for address, unknown in self.unknowns.items():
            is_total = -sum(len(supply.copies) for supply in game.supplies) <= address < 0
            is_kept = any(0 <= address - each.base < each.length * each.width for each in kept)
            if is_total or is_kept or address >= game.cell_count:
                found |= support(unknown)
        return found

    def _declare_totals(self, supply: ir.Supply) -> None:
        self._first_total[supply] = -1 - len(self._totals)
        for kind, label in enumerate(supply.family.labels):
            address = self.total(supply, kind)
            counts = [each.start + ir.Zone.COUNTS + kind for each in self._places_of(supply)]
            self._totals[address] = counts
            at_first = sum(self.game.initial[cell] for cell in counts)
            most = len(counts) * supply.ceilings[kind] if supply in self._created else at_first
            self._declare(
                address, f"all {label}", 0 if supply in self._destroyed else at_first, most
            )

    def _declare_subtotals(self, zone: ir.Zone) -> None:
        """Instances that share their first indices get sums laid out like a bag, downwards."""
        groups: dict[tuple[int, ...], list[int]] = {}
        for at in zone.instances():
            for length in range(len(at)):
                groups.setdefault(at[:length], []).append(zone.cell(at))
        self.subtotals[zone] = {}
        for shared, starts in groups.items():
            if len(starts) < _FEWEST_SUMMED:
                continue
            self.subtotals[zone][shared] = first = -1 - len(self._totals)
            most = [self.most_in_play(zone.supply, kind) for kind in range(zone.kinds)]
            kinds = ["", *(f"[{label}]" for label in zone.supply.family.labels)]
            for offset, (high, kind) in enumerate(zip([sum(most), *most], kinds, strict=True)):
                self._totals[first - offset] = [start + offset for start in starts]
                self._declare(first - offset, _sum_label(zone, shared, kind), 0, high)

    @cached_property
    def sums(self) -> dict[Term, list[tuple[Value, list[Term]]]]:
        """By a cell: the running sums of one zone that start with it, the longest first."""
        found: dict[Term, list[tuple[Value, list[Term]]]] = {}
        for zone, groups in self.subtotals.items():
            for address in (
                first - n for first in groups.values() for n in range(zone.slots_offset)
            ):
                parts = (self.unknowns[cell] for cell in self._totals[address])
                if summed := [part for part in parts if isinstance(part, Term)]:
                    found.setdefault(summed[0], []).append((self.unknowns[address], summed))
        return found

    def _places_of(self, supply: ir.Supply) -> list[Place]:
        return [each for each in self.places if each.zone.supply is supply]

    def _declare_place(self, at: Place) -> None:
        zone = at.zone
        self._declare(at.start, f"size({at.label})", 0, self.largest_size(zone))
        for kind, label in enumerate(zone.supply.family.labels):
            most = self.largest_count(zone, kind)
            self._declare(at.start + zone.COUNTS + kind, f"{at.label}[{label}]", 0, most)
        for slot in range(zone.capacity or 0):
            label = f"{at.label}[{slot + 1}]"
            address = at.start + zone.slots_offset + slot
            self._declare(address, label, ir.NONE, zone.kinds - 1, zone.supply.family)
            self.slots_mask |= support(self.unknowns[address])
            for bit in self.mark_bits(zone):
                seat = self.game.seats.label(bit)
                name = f"seen({label}, {seat})" if bit < self.game.players else f"face_up({label})"
                self._declare(at.start + self.mark(zone, slot, bit), name, 0, 1, ir.TRUTH)

    def total(self, supply: ir.Supply, kind: int) -> int:
        return self._first_total[supply] - kind

    def mark(self, zone: ir.Zone, slot: int, bit: int) -> int:
        """An offset from the start of a row."""
        return zone.marks_offset + slot + (bit + 1) * self.game.cell_count

    def mark_bits(self, zone: ir.Zone) -> range:
        return range(self.game.players + 1 if zone.has_marks and self.tracks_marks else 0)

    def most_in_play(self, supply: ir.Supply, kind: int) -> int:
        total = self.unknowns[self.total(supply, kind)]
        return total if isinstance(total, int) else total.high

    def largest_count(self, zone: ir.Zone, kind: int) -> int:
        supply = zone.supply
        return min(self.most_in_play(supply, kind), supply.ceilings[kind], zone.largest_size)

    def largest_size(self, zone: ir.Zone) -> int:
        return min(zone.largest_size, sum(self.largest_count(zone, k) for k in range(zone.kinds)))

    def value_in(self, state: Any, address: int) -> Any:
        """`state` holds numbers, or a NumPy column for each cell."""
        if address < 0:
            return sum(state[cell] for cell in self._totals[address])
        bit, cell = divmod(address, self.game.cell_count)
        return state[cell] >> bit - 1 & 1 if bit else state[cell]

    def state_in(self, phase: int, model: Callable[[Value], int]) -> tuple[int, ...]:
        """The reference engine's state, given a value for each unknown."""
        state = [0] * self.game.cell_count
        state[ir.PHASE_CELL] = phase
        for address, unknown in self.unknowns.items():
            if address >= 0:
                bit, cell = divmod(address, self.game.cell_count)
                state[cell] += int(model(unknown)) << max(0, bit - 1)
        return tuple(state)

    def constants(self, state: Sequence[int]) -> Changes:
        return {at: self.value_in(state, at) for at in (ir.PHASE_CELL, *self.unknowns)}

    def renaming(self, changes: Changes) -> dict[Term, Value]:
        """For a `Substitution` that reads a formula about the unknowns in another state."""
        pairs = ((self.unknowns.get(address), value) for address, value in changes.items())
        return {old: new for old, new in pairs if isinstance(old, Term) and old is not new}

    @cached_property
    def structure(self) -> list[Value]:
        """Sizes, counts, totals and slots agree. Every primitive keeps this so."""
        return [*self.concerns]

    @cached_property
    def concerns(self) -> dict[Value, int]:
        """For each fact of `structure`, the variables of which a proof must read one to need it."""
        return {fact: support(*about or [fact]) for fact, *about in self._structure() if fact != 1}

    def _structure(self) -> Iterator[tuple[Value, ...]]:
        terms, unknowns = self.terms, self.unknowns
        for variable in self.game.variables:
            for at in variable.instances() if variable.type.members else ():
                yield (within(terms, unknowns[variable.cell(at)], variable.type),)
        yield from ((terms.equal(whole, terms.add(*parts)),) for whole, parts in self.wholes)
        for zone, groups in self.subtotals.items():
            for first in groups.values():
                yield from self._sized(*(unknowns[first - n] for n in range(zone.slots_offset)))
        for each in self.places:
            size, (counts, slots) = unknowns[each.start], self._contents(each)
            yield from self._sized(size, *counts)
            for slot, kind in enumerate(slots):
                is_empty = terms.at_most(size, slot)
                is_held = select(terms, kind, [terms.less(0, n) for n in counts])
                yield terms.equal(is_empty, terms.equal(kind, ir.NONE)), kind
                yield terms.any(is_empty, is_held), kind
                for bit in self.mark_bits(each.zone):
                    marked = unknowns[each.start + self.mark(each.zone, slot, bit)]
                    yield terms.negate(terms.all(is_empty, marked)), marked

    def _sized(self, size: Value, *counts: Value) -> Iterator[tuple[Value, ...]]:
        yield self.terms.equal(size, self.terms.add(*counts)), *counts
        # These follow, but need not bring every other kind into a query.
        yield from ((self.terms.at_most(count, size), count) for count in counts)

    @cached_property
    def wholes(self) -> list[tuple[Value, list[Value]]]:
        """The sums of `structure` that conserve pieces, and their parts, none of them negative."""
        unknowns = self.unknowns
        found = [(unknowns[at], [unknowns[n] for n in cells]) for at, cells in self._totals.items()]
        for supply in self.game.supplies:
            totals = (unknowns[self.total(supply, kind)] for kind in supply.family.type.values)
            sizes = [unknowns[each.start] for each in self._places_of(supply)]
            found.append((self.terms.add(*totals), sizes))
        return found

    @cached_property
    def slot_counts(self) -> list[Value]:
        """A row's counts are those of its slots. Z3 finds this hard, so it is kept apart."""
        terms, facts = self.terms, []
        for each in self.places:
            counts, slots = self._contents(each)
            for kind, count in enumerate(counts) if slots else ():
                facts.append(terms.equal(count, terms.add(*(terms.equal(s, kind) for s in slots))))
        return [fact for fact in facts if fact != 1]

    def _contents(self, at: Place) -> tuple[list[Value], list[Value]]:
        zone = at.zone
        held = [self.unknowns[at.start + n] for n in range(zone.COUNTS, zone.marks_offset)]
        return held[: zone.kinds], held[zone.kinds :]


def _questions(game: ir.Game) -> Iterator[ir.Function]:
    yield from (*game.endings, *game.measures, *game.subjects.values(), *state_probes(game))
    yield from (test for each in game.possibilities for test in (each.goal, each.binds))
    yield from (known.situation for known in game.knowns if known.situation)
    yield from (secret.condition for secret in game.secrets if secret.condition)
    for strategy in game.strategies:
        yield from strategy.tests.values()
        if claim := strategy.claim:
            yield from (claim.start, claim.goal, *claim.helpers)


def _claims_read_a_covered_row(game: ir.Game) -> bool:
    """Such a strategy is fair only where its player has seen the pieces."""
    tests = (test for each in game.strategies if each.claim for test in each.tests.values())
    inspected = filter(None, (traits(part).inspects for part in walk(tests)))
    return any(isinstance(each, ir.Zone) and each.has_marks for each, _ in inspected)


def _sum_label(zone: ir.Zone, shared: tuple[int, ...], kind: str) -> str:
    free = [(f"i{n}", index.name) for n, index in enumerate(zone.indices[len(shared) :], start=1)]
    fixed = (index.family.label(value) for index, value in zip(zone.indices, shared, strict=False))
    one = zone.name + "".join(f"[{each}]" for each in (*fixed, *(name for name, _ in free)))
    loops = " ".join(f"for {name} in {type_}" for name, type_ in free)
    return f"sum({one + kind if kind else f'size({one})'} {loops})"
