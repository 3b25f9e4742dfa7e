"""What a seat knows, as text. All of it comes through `engines.views`."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b

from engines import views
from engines.places import Cell
from engines.silence import is_silent
from engines.steps import Move, Said, State, Step, move_text
from rulespec import ir

_MOST_MOVES_LISTED = 8


def offer_text(game: ir.Game, state: State, moves: Sequence[Move]) -> str:
    """A seat sees its own legal moves. A long list is known by its digest."""
    if len(moves) <= _MOST_MOVES_LISTED:
        return " | ".join(move_text(game, state, move) for move in moves)
    numbers = repr([tuple(move) for move in moves]).encode()
    return f"{len(moves)} moves #{blake2b(numbers, digest_size=8).hexdigest()}"


class Memory:
    """One step as each seat saw it, put into words when it is first asked for."""

    def __init__(
        self, game: ir.Game, cells: Sequence[Cell], step: Step, offered: Sequence[Move]
    ) -> None:
        self._game, self._cells, self._step = game, cells, step
        self._offer = offer_text(game, step.before, offered) if step.move else ""
        self._lines: dict[int, str] = {}

    def line(self, seat: int) -> str:
        """Empty if the step is silent to the seat."""
        if seat not in self._lines:
            is_missed = is_silent(self._game, self._step, seat)
            self._lines[seat] = "" if is_missed else "; ".join(self._parts(seat))
        return self._lines[seat]

    def _parts(self, seat: int) -> Iterator[str]:
        game, step = self._game, self._step
        observed = views.observe(game, step, seat)
        if step.actor is None or observed.move is None:
            yield game.phase_names.label(step.before[ir.PHASE_CELL])
        else:
            offer = f" of {self._offer}" if seat == step.actor else ""
            yield f"{game.seats.label(step.actor)}: {observed.move}{offer}"
        for event in views.news_for(game, step, seat):
            yield repr(event.text) if isinstance(event, Said) else f"{event.channel} {event.text}"
        before = views.view(game, step.before, seat)
        changes = (
            f"{cell.name}={'?' if value is None else cell.type.family.label(value)}"
            for cell in self._cells
            if (value := observed.cells[cell.number]) != before[cell.number]
        )
        yield " ".join(changes)
