"""The table during one step: the cells being changed, and everything that moves pieces."""

from collections.abc import Sequence

from engines import causes
from engines.facts import Shown
from engines.places import Place
from engines.steps import Chance, Fault, Odds, Route, Slots, Step, Told
from rulespec import ir
from rulespec.diagnostics import Span


class Table:
    def __init__(self, players: int, step: Step, chance: Chance) -> None:
        self.players = players
        self.everyone = (1 << players) - 1
        self.step = step
        self.cells = list(step.before)
        self.made_or_destroyed: dict[ir.Supply, Span] = {}
        self._chance = chance

    def choose(self, odds: Odds) -> int:
        value = self._chance(odds)
        self.step.outcomes.append((odds, value))
        return value

    def _viewers(self, *places: Place | None) -> int:
        seats = 0
        for each in filter(None, places):
            seats |= each.zone.viewers(each.at, self.players)
        return seats

    def _adjust(self, at: Place, kind: int, change: int) -> None:
        self.cells[at.start] += change
        self.cells[at.start + at.zone.COUNTS + kind] += change

    def _take(self, source: Place, kind: int, amount: int, span: Span) -> None:
        if (held := source.counts(self.cells)[kind]) < amount:
            which = Shown.one(source.zone.supply.family, kind)
            raise Fault(span, causes.TooFew(source.instance, amount, held, which))
        self._adjust(source, kind, -amount)

    def _put(self, target: Place, kind: int, amount: int, marks: int, span: Span) -> None:
        zone, size = target.zone, self.cells[target.start]
        if (held := target.counts(self.cells)[kind] + amount) > zone.supply.ceilings[kind]:
            which, supply = Shown.one(zone.supply.family, kind), zone.supply.copies[kind]
            raise Fault(span, causes.TooMany(target.instance, held, which, supply))
        if zone.capacity is not None:
            if size + amount > zone.capacity:
                raise Fault(span, causes.NoRoom(target.instance, zone.capacity))
            for free in range(target.start + size, target.start + size + amount):
                self.cells[free + zone.slots_offset] = kind
                if zone.has_marks:
                    self.cells[free + zone.marks_offset] = marks
        self._adjust(target, kind, amount)

    def move(
        self, amount: int, kind: int, source: Place | None, target: Place | None, span: Span
    ) -> None:
        _refuse_negative(amount, span)
        if source:
            self._take(source, kind, amount, span)
        if target:
            self._put(target, kind, amount, self._viewers(source, target), span)
        if amount and not (source and target) and (either := source or target):
            self.made_or_destroyed[either.zone.supply] = span

    def draw(self, amount: int, source: Place, target: Place, span: Span) -> None:
        _refuse_negative(amount, span)
        if (size := self.cells[source.start]) < amount:
            raise Fault(span, causes.TooFew(source.instance, amount, size))
        for _ in range(amount):
            kind = self._draw_one(source.counts(self.cells), target, source, span)
            self.move(1, kind, source, target, span)

    def _draw_one(self, counts: Sequence[int], target: Place, source: Place, span: Span) -> int:
        family = target.zone.supply.family
        kind = self.choose(Odds(family, range(len(counts)), counts, sum(counts)))
        route, audience = Route(source.instance, target.instance), self._viewers(source, target)
        self.step.events.append(Told("draw", audience, route, (Shown.one(family, kind),), span))
        return kind

    def _run(self, row: Place, start: int, length: int, span: Span) -> slice:
        _refuse_negative(length, span)
        size, last = self.cells[row.start], start + length - 1
        if length and (start < 1 or last > size):
            raise Fault(span, causes.NoPosition(row.instance, size, start, last))
        return slice(start - 1, last) if length else slice(0, 0)

    def _lift(self, row: Place, run: slice) -> list[tuple[int, int]]:
        """Takes pieces out of a row, and gives each one's kind and marks."""
        pieces = list(zip(row.pieces(self.cells), row.marks(self.cells), strict=True))
        lifted = pieces[run]
        del pieces[run]
        for cell, (kind, marks) in enumerate(pieces + [(ir.NONE, 0)] * len(lifted), row.start):
            self.cells[cell + row.zone.slots_offset] = kind
            if row.zone.has_marks:
                self.cells[cell + row.zone.marks_offset] = marks
        for kind, _ in lifted:
            self._adjust(row, kind, -1)
        return lifted

    def move_run(
        self, row: Place, start: int, length: int, target: Place | None, span: Span
    ) -> None:
        for kind, marks in self._lift(row, self._run(row, start, length, span)):
            if target:
                self._put(target, kind, 1, marks | self._viewers(row, target), span)
            else:
                self.made_or_destroyed[row.zone.supply] = span

    def shuffle(self, row: Place, span: Span) -> None:
        counts = list(row.counts(self.cells))
        for _ in self._lift(row, slice(None)):
            kind = self._draw_one(tuple(counts), row, row, span)
            counts[kind] -= 1
            self._put(row, kind, 1, self._viewers(row), span)

    def show(
        self, row: Place, start: int, length: int, audience: int, face_up: bool, span: Span
    ) -> None:
        run = self._run(row, start, length, span)
        shown = Shown(row.zone.supply.family, "row", tuple(row.pieces(self.cells)[run]))
        is_whole = length == self.cells[row.start]
        about = row.instance if is_whole else Slots(row.instance, start, start + length - 1)
        self.step.events.append(Told("reveal", audience, about, (shown,), span))
        for slot in range(run.start, run.stop) if row.zone.has_marks else ():
            self.cells[row.start + row.zone.marks_offset + slot] |= (
                audience | face_up << self.players
            )


def _refuse_negative(amount: int, span: Span) -> None:
    if amount < 0:
        raise Fault(span, causes.NegativeAmount(amount))
