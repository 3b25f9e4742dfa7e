"""What each player sees. Everything here follows from the declared visibilities."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from engines.expressions import Evaluate, Expressions, new_frame
from engines.facts import Instance, Shown
from engines.places import Place, declared_places, places
from engines.steps import Fault, Said, State, Step, Told, is_unseen, move_text
from rulespec import ir


class Observation(NamedTuple):
    """What a seat learns from one step, apart from who acts next and its own legal moves."""

    move: str | None
    told: tuple[tuple[str, str, tuple[int, ...]], ...]
    narration: tuple[str, ...]
    cells: tuple[int | None, ...]


def _variables(game: ir.Game) -> Iterator[tuple[ir.Variable, tuple[int, ...]]]:
    return ((variable, at) for variable in game.variables for at in variable.instances())


def always_sees(game: ir.Game, storage: ir.Storage, at: tuple[int, ...], seat: int) -> bool:
    return bool(storage.viewers(at, game.players) >> seat & 1)


@lru_cache(maxsize=64)
def _compiled(test: ir.Function) -> Evaluate:
    return Expressions().value(test.value)


def grants(sight: ir.Sight, state: State, at: tuple[int, ...], seat: int) -> bool:
    """May raise `Fault`."""
    return bool(_compiled(sight.test)(state, new_frame(sight.test.slots, (*at, seat))))


def sees(
    game: ir.Game, state: State, storage: ir.Storage, at: tuple[int, ...], seat: int | None
) -> bool:
    if seat is None or always_sees(game, storage, at, seat):
        return True
    try:
        return any(grants(each, state, at, seat) for each in game.sights if each.storage is storage)
    except Fault:
        return False


def visible(game: ir.Game, state: State, seat: int) -> set[int]:
    """The cells that `seat` sees."""
    cells = visible_without_tests(game, state, seat)
    for storage in (each.storage for each in game.sights):
        for at in storage.instances():
            if sees(game, state, storage, at, seat):
                cells.update(range(storage.cell(at), storage.cell(at) + storage.width))
    return cells


def visible_without_tests(game: ir.Game, state: State, seat: int) -> set[int]:
    """Leaves out the game's `sights`. Every size is public, and so is who has seen each piece."""
    cells = {each.cell(at) for each, at in _variables(game) if always_sees(game, each, at, seat)}
    for place in places(game):
        zone, start = place.zone, place.start
        if always_sees(game, zone, place.at, seat):
            cells.update(range(start, start + zone.width))
            continue
        cells.update((start, *range(start + zone.marks_offset, start + zone.width)))
        if zone.has_marks:
            marks = enumerate(place.marks(state), start + zone.slots_offset)
            cells.update(cell for cell, seen_by in marks if seen_by >> seat & 1)
    return cells


def view(game: ir.Game, state: State, seat: int) -> tuple[int | None, ...]:
    """The state, with None in each cell that `seat` does not see."""
    seen = visible(game, state, seat)
    return tuple(value if cell in seen else None for cell, value in enumerate(state))


def events_for(step: Step, seat: int | None) -> list[Told | Said]:
    """With no seat, all of them."""
    return [e for e in step.events if seat is None or isinstance(e, Said) or e.audience >> seat & 1]


def news_for(game: ir.Game, step: Step, seat: int | None) -> list[Told | Said]:
    """As `events_for`, but `seen by` tells only of what has just come into view, and only once."""
    sights = {each.span: each.storage for each in game.sights}
    found: list[Told | Said] = []
    for event in events_for(step, seat):
        if isinstance(event, Told) and event.span in sights and isinstance(event.about, Instance):
            viewer = event.audience.bit_length() - 1
            if sees(game, step.before, sights[event.span], event.about.at, viewer):
                continue
            last = found[-1] if found else None
            if isinstance(last, Told) and (last.span, last.about) == (event.span, event.about):
                found[-1] = last._replace(audience=last.audience | event.audience)
                continue
        found.append(event)
    return found


def observe(game: ir.Game, step: Step, seat: int) -> Observation:
    events = events_for(step, seat)
    move, hide = None if is_unseen(game, step, seat) else step.move, seat != step.actor
    return Observation(
        move_text(game, step.before, move, hide_secrets=hide) if move else None,
        tuple((e.channel, e.subject, e.values) for e in events if isinstance(e, Told)),
        tuple(each.text for each in events if isinstance(each, Said)),
        view(game, step.after, seat),
    )


def row(game: ir.Game, state: State, place: Place, seat: int | None) -> list[int | None]:
    """Its kinds from the bottom up, with None for each piece that `seat` has not seen."""
    kinds = place.pieces(state)
    if seat is None or sees(game, state, place.zone, place.at, seat):
        return [*kinds]
    marked = zip(kinds, place.marks(state), strict=True)
    return [kind if marks >> seat & 1 else None for kind, marks in marked]


def face_down(game: ir.Game, state: State, place: Place) -> list[bool]:
    return [place.zone.has_marks and not marks >> game.players for marks in place.marks(state)]


def pieces(game: ir.Game, state: State, place: Place, seat: int | None) -> Counter[int | None]:
    """How many of each kind a bag or a row holds. None counts those that `seat` cannot see."""
    return sum((own_pieces(game, state, part, seat) for part in place.parts), Counter())


def own_pieces(game: ir.Game, state: State, place: Place, seat: int | None) -> Counter[int | None]:
    """Without the piles at the ends of a deck."""
    if place.zone.capacity is not None:
        return Counter(row(game, state, place, seat))
    if sees(game, state, place.zone, place.at, seat):
        return +Counter[int | None](dict(enumerate(place.counts(state))))
    return +Counter[int | None]({None: state[place.start]})


def describe(game: ir.Game, state: State, seat: int | None = None) -> dict[str, str]:
    """Each variable and zone in words, as `seat` sees it. With no seat, all is seen."""
    words = {
        variable.label(at): variable.type.family.label(state[variable.cell(at)])
        for variable, at in _variables(game)
        if not variable.internal and sees(game, state, variable, at, seat)
    }
    for place in declared_places(game):
        filled = [part for part in place.parts if state[part.start]] or [place]
        words[place.label] = "; ".join(
            _contents(game, state, part, seat) + _end(place, part) for part in filled
        )
    return words


def _end(deck: Place, part: Place) -> str:
    return {deck.zone.top: " on top", deck.zone.bottom: " at the bottom"}.get(part.zone, "")


def about(game: ir.Game, state: State) -> list[tuple[str, Shown]]:
    """While an ask waits, the public values that it reads from around it, by name."""
    named = game.phases[state[ir.PHASE_CELL]].about if state[ir.PHASE_CELL] != game.over else ()
    values = (Expressions().cached(each.value)(state, new_frame(each.slots)) for each in named)
    return [(each.name, Shown.one(each.family, n)) for each, n in zip(named, values, strict=True)]


def _contents(game: ir.Game, state: State, place: Place, seat: int | None) -> str:
    family = place.zone.supply.family
    if place.zone.capacity is None or not state[place.start]:
        unseen = own_pieces(game, state, place, seat)[None]
        return f"{unseen} unseen" if unseen else family.handful_label(place.counts(state))
    laid = zip(row(game, state, place, seat), face_down(game, state, place), strict=True)
    return ", ".join(
        "?" if n is None else family.label(n) + " (face down)" * down for n, down in laid
    )
