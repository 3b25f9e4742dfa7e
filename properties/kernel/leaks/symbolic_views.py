"""What a player is told and sees in a symbolic step."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from engines.symbolic.engine import Symbolic
from engines.symbolic.smt.terms import Term, Value
from engines.symbolic.transitions import Event, Transition
from properties.kernel.leaks.observations import always_seen
from rulespec import ir


class Observable(NamedTuple):
    """The player sees `value` if `when` holds."""

    when: Value
    value: Value


class Slot(NamedTuple):
    """The addresses of a face-down row's slot, and of the mark that the watcher has seen it."""

    kind: int
    mark: int
    is_empty: Value


class SymbolicView:
    """One seat's place at the table. `unseen` are the unknowns that it does not always see."""

    def __init__(self, symbolic: Symbolic, seat: int) -> None:
        self.symbolic, self.terms, self.seat = symbolic, symbolic.terms, seat
        game, cells = symbolic.game, symbolic.cells
        self._seen = set(always_seen(game, seat))
        self.rows: list[tuple[range, list[Slot]]] = []
        # The compiler's spare rows are empty between steps, so there is nothing in them to hide.
        spare: set[int] = set()
        for place in cells.places:
            zone, start = place.zone, place.start
            if zone.internal:
                spare.update(range(start, start + zone.width))
            elif zone.capacity and start + zone.slots_offset not in self._seen:
                slots = [
                    Slot(
                        start + zone.slots_offset + n,
                        start + cells.mark(zone, n, seat),
                        self.terms.at_most(cells.unknowns[start], n),
                    )
                    for n in range(zone.capacity)
                ]
                self.rows.append((range(start + zone.COUNTS, start + zone.slots_offset), slots))
        self.unseen = [
            unknown
            for unknown, at in cells.addresses.items()
            if not (self.always_sees(at) or at in spare)
        ]
        self.observables = cache(lambda transition: [*self._observables(transition)])
        self.menu = cache(self._menu)

    def always_sees(self, address: int) -> bool:
        """Beyond the cells lie the marks, which are public."""
        return address in self._seen or address >= self.symbolic.game.cell_count

    def recognised(self) -> dict[Term, Value]:
        """For each face-down slot, the test that the watcher has seen the piece in it."""
        unknowns = self.symbolic.cells.unknowns
        return {
            kind: unknowns[slot.mark]
            for _, slots in self.rows
            for slot in slots
            if isinstance(kind := unknowns[slot.kind], Term)
        }

    def is_told(self, event: Event) -> Value:
        return self.terms.all(event.when, event.audience[self.seat])

    def is_sight(self, event: Event) -> bool:
        """Whether a `seen by` reveals it."""
        return event.node is not None and self.symbolic.game.is_sight(event.node.span)

    def is_acting(self, transition: Transition) -> Value:
        return 0 if transition.actor is None else self.terms.equal(transition.actor, self.seat)

    def secret_parameters(self, transition: Transition) -> list[list[Term]]:
        """The unknowns of each secret argument."""
        if transition.action is None:
            return []
        action = self.symbolic.game.phases[transition.phase].actions[transition.action]
        secret = (each for each in action.parameters if each.secret)
        values = ([transition.arguments[at.slot] for at in each.locals] for each in secret)
        return [[each for each in group if isinstance(each, Term)] for group in values]

    def chance_inputs(self, transition: Transition) -> list[Term]:
        inputs = self.terms.variables_in(transition.inputs)
        return [each for each in inputs if each not in transition.arguments]

    def ranking(self, transition: Transition) -> list[Event]:
        """The keys, sides and loss that are told if the step ends the game."""
        game, evaluate = self.symbolic.game, self.symbolic.evaluate
        if not (end := transition.exits.get(game.over)):
            return []
        keys = ((key, seat) for seat in range(game.players) for key in game.standing)
        values = tuple(evaluate(key, end.changes, [seat]).value for key, seat in keys)
        return [Event("ranking", end.when, (1,) * game.players, values, None)]

    def _observables(self, transition: Transition) -> Iterator[Observable]:
        """The next phase, and all that is in view and may have changed."""
        unknowns = self.symbolic.cells.unknowns
        for when, changes in transition.exits.values():
            yield Observable(1, when)
            yield from (Observable(when, v) for at, v in changes.items() if self.always_sees(at))
            for kind, mark, _ in (slot for _, slots in self.rows for slot in slots):
                if kind in changes or mark in changes:
                    is_known = self.terms.all(when, changes.get(mark, unknowns[mark]))
                    yield Observable(is_known, changes.get(kind, unknowns[kind]))

    def _menu(self, phase: int) -> list[Observable]:
        """Who is to act in a phase, and for any arguments whether the watcher may make a move."""
        symbolic, terms = self.symbolic, self.terms
        if phase == symbolic.game.over or not (by := symbolic.game.phases[phase].actor):
            return []
        state = symbolic.state_at(phase)
        actor = symbolic.evaluate(by, state).value
        found = [Observable(1, actor)]
        if (is_acting := terms.equal(actor, self.seat)) != 0:
            for action in symbolic.game.phases[phase].actions:
                parameters = action.procedure.parameters
                arguments = [terms.variable(p.name, p.low, p.high) for p in parameters]
                is_legal = symbolic.legality(action, state, arguments).value
                found.append(Observable(is_acting, is_legal))
        return found


def indices(event: Event) -> list[Value]:
    """Those that say which zone, variable or positions it is of."""
    return [index for _, at in event.about for index in at]


def shape(shown: ir.Shown) -> tuple[ir.Family, bool]:
    """The family of what is shown, and whether it is a count for each kind."""
    if isinstance(shown, ir.ZoneRef):
        return shown.zone.supply.family, shown.zone.capacity is None
    return shown.family, isinstance(shown, ir.Handful)
