"""Whether an expression reads what a player cannot see."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeGuard, cast

from engines import views
from engines.expressions import Cells, Evaluate, Expressions, Frame, new_frame
from engines.facts import Instance
from engines.places import Place, places
from engines.steps import Fault, State
from rulespec import ir


class _Side(NamedTuple):
    """One side of a comparison: its value, the range that a player can tell, and its cell."""

    value: int
    ends: tuple[int, int]
    cells: tuple[int, ...]


def compares_a_count(expr: ir.Expr) -> TypeGuard[ir.Binary]:
    return (
        isinstance(expr, ir.Binary)
        and expr.op in ("==", "!=", "<", "<=")
        and ir.Count in (type(expr.left), type(expr.right))
    )


class TracedCells(list[int]):
    """Cells that remember which of them were read, in order."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.read: list[int] = []

    def __getitem__(self, cell: Any) -> Any:
        self.read.append(cell)
        return super().__getitem__(cell)


def is_mixed(supply: ir.Supply) -> bool:
    """With only one kind in play, a zone's size says all that is in it."""
    return sum(map(bool, supply.copies)) > 1


class Knowledge:
    """What one seat can tell of a state by looking.

    `known` are the cells that it sees, or that follow from the pieces and sizes that it sees.
    Each other count of a kind lies in one of the `ranges`.
    """

    def __init__(self, game: ir.Game, state: State, seat: int) -> None:
        self.state = state
        self.known = views.visible(game, state, seat)
        self.ranges: dict[int, tuple[int, int]] = {}
        for place in places(game):
            if place.start + ir.Zone.COUNTS not in self.known:
                self._count(place)

    def _count(self, place: Place) -> None:
        zone, start, state = place.zone, place.start, self.state
        if not is_mixed(zone.supply):
            self.known.update(range(start, start + zone.width))
            return
        slots = range(start + zone.slots_offset, start + zone.marks_offset)
        seen = [state[slot] for slot in slots if slot in self.known]
        for kind, copies in enumerate(zone.supply.copies):
            cell, fewest = start + zone.COUNTS + kind, seen.count(kind)
            if copies and (unseen := state[start] - len(seen)):
                self.ranges[cell] = fewest, fewest + unseen
            else:
                self.known.add(cell)


class SeatCells(TracedCells):
    """A state as one seat reads it."""

    def __init__(self, knowledge: Knowledge) -> None:
        super().__init__(knowledge.state)
        self.knowledge = knowledge

    @property
    def unseen(self) -> set[int]:
        return set(self.read) - self.knowledge.known


class Peeks(Expressions):
    """Evaluates on `SeatCells`. A comparison that the seen pieces settle reads no count."""

    def __init__(self, game: ir.Game) -> None:
        super().__init__()
        self._game = game
        self._last: tuple[State, int, Knowledge] | None = None

    def cells_for(self, state: State, seat: int) -> SeatCells:
        if not self._last or self._last[:2] != (state, seat):
            self._last = state, seat, Knowledge(self._game, state, seat)
        return SeatCells(self._last[2])

    def unseen(
        self, test: ir.Function, state: State, seat: int, arguments: Sequence[int] = ()
    ) -> Instance | None:
        """A variable or zone in which `test` reads what `seat` cannot see."""
        cells = self.cells_for(state, seat)
        with suppress(Fault):
            self.cached(test.value)(cells, new_frame(test.slots, arguments))
        if not cells.unseen:
            return None
        cell = min(cells.unseen)
        instances = ((each, at) for each in self._game.storages for at in each.instances())
        return next(Instance.of(s, at) for s, at in instances if 0 <= cell - s.cell(at) < s.width)

    def value(self, expr: ir.Expr) -> Evaluate:
        if not compares_a_count(expr):
            return super().value(expr)
        compare, (left, right) = ir.OPERATORS[expr.op], map(self._side, (expr.left, expr.right))

        def evaluate(cells: Cells, frame: Frame) -> int:
            traced = cast(SeatCells, cells)
            ours, theirs = left(traced, frame), right(traced, frame)
            # The ends of each range, and any value that the two share, give every answer there is.
            pairs = [(a, b) for a in ours.ends for b in theirs.ends]
            shared = max(ours.ends[0], theirs.ends[0])
            pairs += [(shared, shared)] * (shared <= min(ours.ends[1], theirs.ends[1]))
            if len({compare(a, b) for a, b in pairs}) > 1:
                traced.read += ours.cells + theirs.cells
            return compare(ours.value, theirs.value)

        return evaluate

    def _side(self, expr: ir.Expr) -> Callable[[SeatCells, Frame], _Side]:
        if not isinstance(expr, ir.Count):
            value = self.value(expr)
            return lambda cells, frame: _Side(found := value(cells, frame), (found, found), ())
        start, kind = self.zone_start(expr.of), self.value(expr.kind)

        def count(cells: SeatCells, frame: Frame) -> _Side:
            cell = start(cells, frame) + ir.Zone.COUNTS + kind(cells, frame)
            held = cells.knowledge.state[cell]
            return _Side(held, cells.knowledge.ranges.get(cell, (held, held)), (cell,))

        return count
