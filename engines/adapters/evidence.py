"""What one seat saw of a play, and how a guess at that play differs from it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from engines import views
from engines.expressions import Expressions, new_frame
from engines.facts import Shown
from engines.places import places
from engines.play.history import History
from engines.reference import Reference
from engines.reference.peeks import TracedCells
from engines.steps import (
    Fault,
    Move,
    Revealed,
    Said,
    State,
    Step,
    Told,
    action_of,
    argument_values,
)
from rulespec import ir

# A piece's kind, or a value that can be rolled or chosen.
Value = tuple[ir.Family, int]


class Evidence(NamedTuple):
    """One step, or the turn that play waits at. Others' secret arguments are 0 in `move`."""

    kind: str
    actor: int | None
    move: Move | None
    offered: Sequence[Move] | None
    events: Sequence[tuple[object, ...]] = ()
    shown: Sequence[Shown] = ()
    outcomes: Sequence[int] = ()
    cells: Sequence[tuple[int, int]] = ()
    is_fault: bool = False


@dataclass(frozen=True)
class Mismatch:
    """A lower `distance` is nearer. It might help to have what is `wanted`, or not `unwanted`.

    `place` is the cell at which the counts of the zone at fault start, if that is known.
    """

    distance: tuple[int, int]
    wanted: Sequence[Value] = ()
    unwanted: Sequence[Value] = ()
    place: int | None = None


WRONG_TURN = Mismatch((5, 0))


def evidence_of(engine: Reference, history: History, seat: int) -> list[Evidence]:
    """Nothing else of the real play reaches a guess."""
    game, found = engine.game, []
    for step in history.steps[1:]:
        view = views.view(game, step.after, seat)
        found.append(
            Evidence(
                step.kind,
                step.actor,
                step.move and masked(game, step.before, step.move, step.actor != seat),
                engine.moves(step.before) if step.move and step.actor == seat else None,
                list(map(_event, views.events_for(step, seat))),
                _shown(step, seat),
                [step.outcomes[at][1] for at in seen_outcomes(step, seat)],
                [(cell, value) for cell, value in enumerate(view) if value is not None],
                step.fault is not None,
            )
        )
    if history.move or history.moves:
        actor = engine.actor(history.state)
        move = history.move and masked(game, history.state, history.move, actor != seat)
        offered = engine.moves(history.state) if actor == seat else None
        found.append(Evidence("waiting", actor, move, offered))
    return found


def masked(game: ir.Game, state: State, move: Move, hides: bool = True) -> Move:
    secret = secret_slots(game, state, move) if hides else ()
    return Move(move.action, tuple(n * (at not in secret) for at, n in enumerate(move.arguments)))


def secret_slots(game: ir.Game, state: State, move: Move) -> set[int]:
    parameters = action_of(game, state, move).parameters
    return {local.slot for each in parameters if each.secret for local in each.locals}


def seen_outcomes(step: Step, seat: int) -> list[int]:
    return [at for at, event in enumerate(step.chance_events) if event.audience >> seat & 1]


def move_values(game: ir.Game, state: State, move: Move) -> Counter[Value]:
    arguments = argument_values(action_of(game, state, move), move)
    return _values(
        [Shown(p.type.family, "counts" if p.handful else "value", n) for p, n in arguments]
    )


def _event(event: Said | Told) -> tuple[object, ...]:
    return (event.text,) if isinstance(event, Said) else (event.channel, event.values, event.text)


def _shown(step: Step, seat: int) -> list[Shown]:
    events = views.events_for(step, seat)
    told = (each for each in events if isinstance(each, Said) or each.channel != "ranking")
    return [part for each in told for part in each.shown]


def _values(shown: Sequence[Shown]) -> Counter[Value]:
    found: Counter[Value] = Counter()
    for family, shape, values in shown:
        counts = enumerate(values) if shape == "counts" else Counter(values).items()
        found.update({(family, value): count for value, count in counts if count})
    return found


def _chosen_unseen(game: ir.Game) -> set[ir.Family]:
    """The families of all that can be drawn, rolled or picked in secret."""
    return {
        *(each.family for each in game.supplies),
        *(each.type.family for each in game.variables if each.visibility != "public"),
        *(p.type.family for action in game.actions for p in action.parameters if p.secret),
    }


class Matcher:
    """Says how a guess falls short of what `seat` saw."""

    def __init__(self, game: ir.Game, seat: int) -> None:
        self._game, self._seat, self._expressions = game, seat, Expressions()
        self._counted: dict[int, Value] = {}
        self._chosen = _chosen_unseen(game)
        self._families = {v.cell(at): v.type.family for v in game.variables for at in v.instances()}
        for zone, _, start in places(game):
            family, slots = zone.supply.family, start + zone.slots_offset
            self._counted |= {start + zone.COUNTS + n: (family, n) for n in range(zone.kinds)}
            self._families |= dict.fromkeys(range(slots, slots + (zone.capacity or 0)), family)

    def of_move(self, state: State, move: Move) -> Mismatch | None:
        """None if it is legal. The last hidden cell that its guard read is the likely cause."""
        action = action_of(self._game, state, move)
        cells, frame = TracedCells(state), new_frame(action.procedure.slots, move.arguments)
        value = self._expressions.cached
        for clause in action.guard:
            if isinstance(clause, ir.Let):
                frame[clause.local.slot] = value(clause.value)(cells, frame)
            elif isinstance(clause, ir.When):
                if not value(clause.condition)(cells, frame):
                    return self._refused(state, move, cells.read, needs_more=False)
            elif frame[clause.local.slot] > value(clause.last)(cells, frame):
                return self._refused(state, move, cells.read, needs_more=True)
        return None

    def _refused(self, state: State, move: Move, read: list[int], needs_more: bool) -> Mismatch:
        distance, seen = (3, -len(read)), views.visible(self._game, state, self._seat)
        arguments = list(move_values(self._game, state, move))
        for cell in reversed(read):
            if cell not in seen and (held := self._held(cell, state[cell])):
                if cell not in self._counted:
                    return Mismatch(distance, arguments, [held])
                if needs_more or not state[cell]:
                    return Mismatch(distance, [held], [], cell - held[1])
                return Mismatch(distance, [], [held], cell - held[1])
        return Mismatch(distance, arguments)

    def _held(self, cell: int, value: int) -> Value | None:
        return (self._families[cell], value) if cell in self._families else self._counted.get(cell)

    def of_step(self, step: Step, sight: Evidence) -> Mismatch | None:
        heard, after = views.events_for(step, self._seat), step.after
        events = list(map(_event, heard))
        cells = [(cell, value) for cell, value in sight.cells if after[cell] != value]
        if events == sight.events and not cells and (step.fault is not None) == sight.is_fault:
            return None
        for at, outcome in zip(seen_outcomes(step, self._seat), sight.outcomes, strict=False):
            odds, drawn = step.outcomes[at]
            if drawn != outcome:
                # Either it was taken by a hidden draw, or it should have been put back.
                return Mismatch((2, -at), [(odds.family, outcome)], [(odds.family, outcome)])
        shown = _shown(step, self._seat)
        real, guessed = _values(sight.shown), _values(shown)
        for counts, state in ((real, dict(cells)), (guessed, {c: after[c] for c, _ in cells})):
            counts.update(self._contents(state))
        wrong = sum(one != other for one, other in zip_longest(events, sight.events))
        distance = wrong + len(cells) + (real - guessed).total() + (guessed - real).total()
        for event, expected in zip(heard, sight.events, strict=False):
            if isinstance(event, Said) or event.values in expected:
                continue
            if isinstance(event.about, Revealed):
                return self._miscalculated(event.about, expected, (1, distance))
            if _event(event) != expected:
                break
        # The first thing that is shown wrongly tells which value stands for which.
        for one, other in zip(sight.shown, shown, strict=False):
            if one != other and one.family in self._chosen:
                real, guessed = _values([one]), _values([other])
                break
        wanted, unwanted = (
            [each for each in counts.elements() if each[0] in self._chosen]
            for counts in (real - guessed, guessed - real)
        )
        return Mismatch((1, distance), wanted, unwanted)

    def _miscalculated(
        self, revealed: Revealed, expected: tuple[object, ...], distance: tuple[int, int]
    ) -> Mismatch:
        """Tries other values in the last hidden cell that a revealed expression read."""
        if not isinstance(revealed.expression, ir.Scalar):
            return Mismatch(distance)
        value = self._expressions.cached(revealed.expression.value)
        cells = TracedCells(revealed.cells)
        value(cells, list(revealed.frame))
        seen = views.visible(self._game, revealed.cells, self._seat)
        if (cell := next((c for c in reversed(cells.read) if c not in seen), None)) is None:
            return Mismatch(distance)
        if not (held := self._held(cell, cells[cell])) or cell in self._counted:
            return Mismatch(distance, [held] if held else [], [held] if held else [])
        wanted = []
        for cells[cell] in range(len(held[0].labels)):
            with suppress(Fault, IndexError):
                if (value(cells, list(revealed.frame)),) in expected:
                    wanted.append((held[0], cells[cell]))
        return Mismatch(distance, wanted, [held])

    def written(self, step: Step) -> set[ir.Family]:
        """Those of the variables, not public, that the step changed."""
        return {
            each.type.family
            for each in self._game.variables
            for cells in [slice(each.base, each.base + each.length)]
            if each.visibility != "public" and step.before[cells] != step.after[cells]
        }

    def _contents(self, cells: dict[int, int]) -> Iterator[Value]:
        for cell, value in cells.items():
            if held := self._held(cell, value):
                yield from [held] * (value if cell in self._counted else 1)
