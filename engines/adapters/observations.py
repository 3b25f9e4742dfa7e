"""What a seat knows, as text. All of it comes through `engines.views`."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from weakref import WeakKeyDictionary

from engines import views
from engines.places import Cell
from engines.reference import Reference
from engines.silence import is_silent
from engines.stepping.history import History, Leg
from engines.steps import Move, Said, State, Step, move_text
from rulespec import ir

_MOST_MOVES_LISTED = 8
# By seat. Plays that branch share their earlier legs, which are put into words only once.
_WORDED: WeakKeyDictionary[Leg, dict[int, list[str]]] = WeakKeyDictionary()


def offer_text(game: ir.Game, state: State, moves: Sequence[Move]) -> str:
    """A seat sees its own legal moves. A long list is known by its digest."""
    if len(moves) <= _MOST_MOVES_LISTED:
        return " | ".join(move_text(game, state, move) for move in moves)
    numbers = repr([tuple(move) for move in moves]).encode()
    return f"{len(moves)} moves #{blake2b(numbers, digest_size=8).hexdigest()}"


def memory(history: History, cells: Sequence[Cell], seat: int) -> Iterator[str]:
    """A line for each step that is not silent to the seat, as the seat saw it."""
    engine = history.stepper.engine
    for leg in history.legs:
        if seat not in (lines := _WORDED.setdefault(leg, {})):
            lines[seat] = [
                "; ".join(_parts(engine, cells, step, seat))
                for step in leg.steps
                if step.kind != "start" and not is_silent(engine.game, step, seat)
            ]
        yield from lines[seat]


def _parts(engine: Reference, cells: Sequence[Cell], step: Step, seat: int) -> Iterator[str]:
    game = engine.game
    observed = views.observe(game, step, seat)
    if step.actor is None or observed.move is None:
        yield game.phase_names.label(step.before[ir.PHASE_CELL])
    else:
        offer = seat == step.actor and offer_text(game, step.before, engine.moves(step.before))
        yield f"{game.seats.label(step.actor)}: {observed.move}{f' of {offer}' if offer else ''}"
    for event in views.news_for(game, step, seat):
        yield repr(event.text) if isinstance(event, Said) else f"{event.channel} {event.text}"
    before = views.view(game, step.before, seat)
    changes = (
        f"{cell.name}={'?' if value is None else cell.type.family.label(value)}"
        for cell in cells
        if (value := observed.cells[cell.number]) != before[cell.number]
    )
    yield " ".join(changes)
