"""A state as the lines of a case's `given`, and the fewest of them that serve."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from engines.chance import undecided
from engines.places import Cell, Place, declared_places, place
from engines.reference.table import Table
from engines.steps import State, Step
from rulespec import ir

_SHORT = 6


class _Value(NamedTuple):
    name: str
    at: tuple[int, ...]
    value: int


class _Piece(NamedTuple):
    """In a row, it has been `seen` by those seats, with a further bit if it lies face up."""

    zone: str
    at: tuple[int, ...]
    kind: int
    seen: int = 0


class Position(NamedTuple):
    """Pieces come from where the supply starts, which is first emptied into the `sinks`, if any."""

    phase: int
    items: tuple[_Value | _Piece, ...]
    sinks: tuple[tuple[str, tuple[int, ...]], ...] = ()

    def _moves(self, game: ir.Game) -> tuple[dict[ir.Supply, Place], list[tuple[Place, Place]]]:
        """Where each type's pieces are taken from, and the zones that are emptied first."""
        sources, zones, emptied = _stocks(game), {each.name: each for each in game.zones}, []
        for name, at in self.sinks:
            sink = place(zones[name], at)
            emptied.append((sources[sink.zone.supply], sink))
            sources[sink.zone.supply] = sink
        return sources, emptied

    def state(self, game: ir.Game) -> State:
        """May raise `Fault`."""
        table = Table(game.players, Step("given", game.initial, ()), undecided)
        named = {each.name: each for each in game.storages}
        sources, emptied = self._moves(game)
        for stock, sink in emptied:
            for kind, count in enumerate([*stock.counts(table.cells)]):
                table.move(count, kind, stock, sink, sink.zone.span)
        for item in self.items:
            storage = named[item[0]]
            if isinstance(item, _Value):
                table.cells[storage.cell(item.at)] = item.value
            elif isinstance(storage, ir.Zone):
                target = place(storage, item.at)
                table.move(1, item.kind, sources.get(storage.supply), target, storage.span)
                if item.seen:
                    slot = target.start + storage.marks_offset + table.cells[target.start] - 1
                    table.cells[slot] |= item.seen
        table.cells[ir.PHASE_CELL] = self.phase
        return tuple(table.cells)

    def lines(self, game: ir.Game) -> Iterator[str]:
        named = {each.name: each for each in game.storages}
        sources, emptied = self._moves(game)
        yield from (f"move all from {stock.label} to {sink.label}" for stock, sink in emptied)
        count = 0
        for item, following in zip(self.items, (*self.items[1:], None), strict=False):
            storage, count = named[item[0]], count + 1
            label = storage.label(item.at)
            if isinstance(item, _Value) and isinstance(storage, ir.Variable):
                yield f"{label} = {storage.type.family.label(item.value)}"
            elif isinstance(item, _Piece) and isinstance(storage, ir.Zone):
                if item == following and not item.seen:
                    continue
                what = f"{count} of " * (count > 1) + storage.supply.family.label(item.kind)
                source, is_up = sources.get(storage.supply), bool(item.seen >> game.players)
                words = f"move {what} from {source.label}" if source else f"add {what}"
                yield f"{words} to {label}{' face up' * is_up}"
                looks = (n for at, n in enumerate(game.seats.labels) if item.seen >> at & 1)
                yield from (f"reveal top({label}) to {n}" for n in looks if not is_up)
            count = 0
        if self.phase:
            yield f"goto {game.phase_names.label(self.phase)}"


def _stocks(game: ir.Game) -> dict[ir.Supply, Place]:
    bags = (n for n in declared_places(game) if n.zone.full and n.zone.capacity is None)
    return {each.zone.supply: each for each in bags}


def can_be_given(game: ir.Game, state: State, declared: int) -> bool:
    """Only in one of the `declared` phases, and not in the middle of a round of choices."""
    own = (each for each in game.variables[1:] if each.internal)
    is_clear = all(state[n.base + at] == n.initial for n in own for at in range(n.length))
    return is_clear and state[ir.PHASE_CELL] < declared


def _items(game: ir.Game, state: State, without: Iterable[Place]) -> Iterator[_Value | _Piece]:
    left_out = [*without]
    for each in (n for n in declared_places(game) if n not in left_out):
        zone = each.zone
        if zone.capacity is not None:
            known = zone.viewers(each.at, game.players)
            laid = () if zone.full else zip(each.pieces(state), each.marks(state), strict=True)
            yield from (_Piece(zone.name, each.at, kind, seen & ~known) for kind, seen in laid)
        else:
            for kind, count in enumerate(
                map(sum, zip(*(n.counts(state) for n in each.parts), strict=True))
            ):
                yield from [_Piece(zone.name, each.at, kind)] * count
    for variable in (each for each in game.variables if not each.internal):
        for at in variable.instances():
            if (value := state[variable.cell(at)]) != variable.initial:
                yield _Value(variable.name, at, value)


def _candidates(game: ir.Game, state: State) -> Iterator[Position]:
    """The second is short where a deck must be nearly empty."""
    phase, stocks = state[ir.PHASE_CELL], _stocks(game)
    yield Position(phase, tuple(_items(game, state, stocks.values())))
    for supply, stock in stocks.items():
        bags = [
            n
            for n in declared_places(game)
            if n.zone.supply is supply and n.zone.capacity is None and not n.zone.full
        ]
        if bags and 2 * state[stock.start] < sum(supply.copies):
            sink = max(bags, key=lambda n: (not n.at, state[n.start]))
            others = (each for each in stocks.values() if each != stock)
            yield Position(
                phase, tuple(_items(game, state, [sink, *others])), ((sink.zone.name, sink.at),)
            )


def _shrunk(position: Position, serves: Callable[[Position], object]) -> Position:
    length = len(position.items)
    while length:
        start = 0
        while start < len(items := position.items):
            smaller = position._replace(items=items[:start] + items[start + length :])
            position, start = (smaller, start) if serves(smaller) else (position, start + length)
        length //= 2
    return position


def smallest(game: ir.Game, state: State, serves: Callable[[Position], object]) -> Position | None:
    best: tuple[int, Position] | None = None
    for each in filter(serves, _candidates(game, state)):
        size = len([*(each := _shrunk(each, serves)).lines(game)])
        best = min(best or (size, each), (size, each), key=lambda pair: pair[0])
        if size <= _SHORT:
            break
    return best and best[1]


def equation(subject: str, value: str) -> str:
    return {"true": subject, "false": f"not {subject}"}.get(value, f"{subject} == {value}")


def expectation(
    game: ir.Game, ours: State, theirs: State, unlike: Iterable[tuple[Cell, str, str]]
) -> str | None:
    """A test that holds in the first state alone, about one of the cells that are `unlike`."""
    differing = {cell.number: (cell, value) for cell, value, _ in unlike}
    if not differing:
        return None
    if ir.PHASE_CELL in differing:
        return equation("phase", differing[ir.PHASE_CELL][1])
    for each in sorted(declared_places(game), key=lambda each: each.zone.visibility == "hidden"):
        zone, start = each.zone, each.start
        marks = range(start + zone.marks_offset, start + zone.width)
        for number in (n for n in range(start, marks.start) if n in differing):
            cell, value = differing[number]
            if number == start or not zone.piles:
                whole = sum(ours[part.start] for part in each.parts)
                return equation(cell.name, str(whole) if number == start else value)
        for slot, number in enumerate(marks, 1):
            if number in differing:
                return _of_marks(game, f"{each.label}[{slot}]", ours[number], theirs[number])
    for variable in (each for each in game.variables if not each.internal):
        for number in (n for n in differing if 0 <= n - variable.base < variable.length):
            return equation(differing[number][0].name, differing[number][1])
    return None


def _of_marks(game: ir.Game, piece: str, ours: int, theirs: int) -> str:
    bit = (ours ^ theirs).bit_length() - 1
    test = f"face_up({piece})" if bit == game.players else f"seen({piece}, {game.seats.label(bit)})"
    return equation(test, "true" if ours >> bit & 1 else "false")
