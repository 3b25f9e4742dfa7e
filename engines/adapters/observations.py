"""What a seat knows, as numbers and as text. All of it comes through `engines.views`."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import NamedTuple

from engines import views
from engines.places import Place, place
from engines.steps import Move, Said, State, Step, move_text
from rulespec import ir

_MOST_MOVES_LISTED = 8


class Cell(NamedTuple):
    name: str
    type: ir.Type
    is_public: bool


def cells_of(game: ir.Game) -> dict[int, Cell]:
    """By their positions in a state. An index type with gaps leaves some positions unused."""
    found = {
        each.cell(at): Cell(each.label(at), each.type, each.visibility == "public")
        for each in game.variables
        for at in each.instances()
    }
    for zone in game.zones:
        for at in zone.instances():
            found.update(enumerate(_zone_cells(place(zone, at), game.players), zone.cell(at)))
    return dict(sorted(found.items()))


def _zone_cells(where: Place, players: int) -> Iterator[Cell]:
    zone, label = where.zone, where.label
    family, is_public = zone.supply.family, zone.visibility == "public"
    positions = range(1, (zone.capacity or 0) + 1)
    yield Cell(f"size({label})", ir.number_range(0, zone.largest_size), True)
    for kind, most in zip(family.labels, zone.supply.ceilings, strict=True):
        yield Cell(f"{label}[{kind}]", ir.number_range(0, most), is_public)
    slot = ir.Type(family.name, family, ir.NONE, zone.kinds - 1)
    yield from (Cell(f"{label}[{position}]", slot, is_public) for position in positions)
    if zone.has_marks:
        marks = ir.number_range(0, (2 << players) - 1)
        yield from (Cell(f"seen({label}[{position}])", marks, True) for position in positions)


def offer_text(game: ir.Game, state: State, moves: Sequence[Move]) -> str:
    """A seat sees its own legal moves. A long list is known by its digest."""
    if len(moves) <= _MOST_MOVES_LISTED:
        return " | ".join(move_text(game, state, move) for move in moves)
    numbers = repr([tuple(move) for move in moves]).encode()
    return f"{len(moves)} moves #{blake2b(numbers, digest_size=8).hexdigest()}"


class Memory:
    """One step as each seat saw it, put into words when it is first asked for."""

    def __init__(
        self, game: ir.Game, cells: dict[int, Cell], step: Step, offered: Sequence[Move]
    ) -> None:
        self._game, self._cells, self._step = game, cells, step
        self._offer = offer_text(game, step.before, offered) if step.move else ""
        self._lines: dict[int, str] = {}

    def line(self, seat: int) -> str:
        if seat not in self._lines:
            self._lines[seat] = "; ".join(self._parts(seat))
        return self._lines[seat]

    def _parts(self, seat: int) -> Iterator[str]:
        game, step = self._game, self._step
        observed = views.observe(game, step, seat)
        if step.actor is None or observed.move is None:
            yield game.phase_names.label(step.before[ir.PHASE_CELL])
        else:
            offer = f" of {self._offer}" if seat == step.actor else ""
            yield f"{game.seats.label(step.actor)}: {observed.move}{offer}"
        for event in views.events_for(step, seat):
            yield repr(event.text) if isinstance(event, Said) else f"{event.channel} {event.text}"
        before = views.view(game, step.before, seat)
        changes = (
            f"{cell.name}={'?' if value is None else cell.type.family.label(value)}"
            for at, cell in self._cells.items()
            if (value := observed.cells[at]) != before[at]
        )
        yield " ".join(changes)
