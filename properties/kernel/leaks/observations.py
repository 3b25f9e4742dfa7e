"""What one player observes of a step, and whether two observations differ by a leak."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import zip_longest
from operator import itemgetter
from typing import NamedTuple

from engines import views
from engines.causes import Channel
from engines.places import places
from engines.reference import Reference
from engines.silence import is_silent
from engines.steps import Fault, Move, Said, State, Step, Told, action_of
from rulespec import ir
from rulespec.diagnostics import Span

_MOST_MENUS_REMEMBERED = 200

# Two plays. Either may have silent steps that the other has not.
Plays = tuple[Sequence[Step], Sequence[Step]]


class Item(NamedTuple):
    """One told value, and what it is of. Which statement told it is no part of it."""

    channel: str
    subject: str
    text: str


class Observation(NamedTuple):
    """All that a player takes from one step. `moves` are theirs, if they are to act."""

    told: tuple[Item, ...]
    narration: tuple[str, ...]
    cells: tuple[object, ...]
    actor: int | None
    moves: tuple[Move, ...]


class Difference(NamedTuple):
    channel: Channel
    span: Span


def told_to(game: ir.Game, step: Step, seat: int) -> list[Told]:
    """What `seen by` shows comes first. Last, it would excuse a draw that only one play made."""
    told = (each for each in views.events_for(step, seat) if isinstance(each, Told))
    return sorted(told, key=lambda each: not game.is_sight(each.span))


def said_in(step: Step) -> list[Said]:
    return [each for each in step.events if isinstance(each, Said)]


def item_of(told: Told) -> Item:
    return Item(told.channel, told.subject, told.text)


def is_excused(one: Item | None, other: Item | None) -> bool:
    """Whether the rules give this first difference openly. None is nothing told."""
    if any(each and each.channel == "reveal" for each in (one, other)):
        return True
    return (one and one[:2]) == (other and other[:2])


def is_leak(one: Observation, other: Observation) -> bool:
    for ours, theirs in zip_longest(one.told, other.told):
        if ours != theirs:
            return not is_excused(ours, theirs)
    return one != other


def unchecked(game: ir.Game) -> Reference:
    """An engine that plays the same but for the invariants, which take most of a step's time."""
    return Reference(replace(game, invariants=()), audit=False)


class Observer:
    def __init__(self, engine: Reference) -> None:
        self.engine, self.game = engine, engine.game
        self._menus: dict[State, tuple[int | None, tuple[Move, ...]] | None] = {}
        self._rows = [each for each in places(self.game) if each.zone.has_marks]
        # Whose go it was, and what was chosen, is not on the table once the game has ended.
        inner = {v.cell(at) for v in self.game.variables[1:] if v.internal for at in v.instances()}
        self._always_seen = cache(
            lambda seat: itemgetter(*(n for n in always_seen(self.game, seat) if n not in inner))
        )

    def menu(self, state: State) -> tuple[int | None, tuple[Move, ...]] | None:
        """Who is to act and their legal moves, or None if working that out is a fault."""
        if state not in self._menus:
            if len(self._menus) > _MOST_MENUS_REMEMBERED:
                self._menus.clear()
            try:
                self._menus[state] = self.engine.actor(state), tuple(self.engine.moves(state))
            except Fault:
                self._menus[state] = None
        return self._menus[state]

    def move(self, state: State, move: Move | None, *, is_own: bool) -> Move | None:
        """The move, less what the watcher does not see of it."""
        if move is None or is_own:
            return move
        if (action := action_of(self.game, state, move)).unseen:
            return None
        shown = (each for each in action.parameters if not each.secret)
        return Move(move.action, tuple(move.arguments[at.slot] for p in shown for at in p.locals))

    def move_in(self, step: Step, seat: int) -> Move | None:
        return self.move(step.before, step.move, is_own=step.actor == seat)

    def is_silent(self, step: Step, seat: int) -> bool:
        return is_silent(self.game, step, seat)

    def cells(self, state: State, seat: int) -> tuple[object, ...]:
        """As `views.view`, packed."""
        pieces = (zip(row.pieces(state), row.marks(state), strict=True) for row in self._rows)
        known = (kind for row in pieces for kind, marks in row if marks >> seat & 1)
        return self._always_seen(seat)(state), *known

    def of(self, step: Step, seat: int) -> Observation | None:
        """None if the step meets a fault or leads straight to one: then it is not compared."""
        if step.ends_play or (menu := self.menu(step.after)) is None:
            return None
        actor, moves = menu
        told = tuple(map(item_of, told_to(self.game, step, seat)))
        narration, cells = tuple(each.text for each in said_in(step)), self.cells(step.after, seat)
        return Observation(told, narration, cells, actor, moves if actor == seat else ())

    def first_leak(self, plays: Iterable[Iterable[Step]], seat: int) -> Plays | None:
        """Two plays up to a leak to `seat`, if they show one."""
        so_far: tuple[list[Step], list[Step]] = [], []

        def noticed(play: Iterable[Step], taken: list[Step]) -> Iterator[Step]:
            for step in play:
                taken.append(step)
                if not self.is_silent(step, seat):
                    yield step

        for pair in zip(*map(noticed, plays, so_far), strict=False):
            ours, theirs = (self.move_in(step, seat) for step in pair)
            if pair[0] == pair[1] and not pair[0].ends_play:
                continue
            one, other = (self.of(step, seat) for step in pair)
            if ours != theirs or one is None or other is None:
                break
            if one != other:
                return so_far if is_leak(one, other) else None
        return None


def always_seen(game: ir.Game, seat: int) -> list[int]:
    """The cells that `seat` sees in every state."""
    return sorted(views.visible_without_tests(game, (0,) * game.cell_count, seat))
