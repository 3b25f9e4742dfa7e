"""Whether one step tells a player a secret: would it look different if the secret were?

The step is run again with one thing changed: what the secret held, or a draw, roll or argument that
puts something in it. The move and the other chance outcomes stay the same wherever they can.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, zip_longest
from typing import NamedTuple

from engines.places import Place, place
from engines.steps import Breach, Fault, Move, State, Step, Told, action_of
from properties.leaks.looks import Looks
from properties.leaks.wandering import outcomes_of, preferring
from properties.leaks.wording import Difference, difference
from rulespec import ir


class Change(NamedTuple):
    """How to run a step again. `outcome` is the position and the value of a changed one."""

    state: State
    move: Move | None
    outcome: tuple[int, int] | None = None


def instances(secret: ir.Secret) -> list[tuple[int, ...]]:
    return [at for at in secret.storage.instances() if at[: len(secret.at)] == secret.at]


def may_name(parameter: ir.Parameter, storage: ir.Storage) -> bool:
    """Whether an argument that everybody sees could be the very thing that is kept secret."""
    if isinstance(storage, ir.Zone):
        return parameter.type.family == storage.supply.family
    assert isinstance(storage, ir.Variable)
    return parameter.handful or parameter.type.family == storage.type.family


def _chance_events(step: Step) -> list[Told]:
    return [e for e in step.events if isinstance(e, Told) and e.channel in ("draw", "roll")]


def _chance_names(step: Step) -> list[Hashable]:
    """Names that still fit when an earlier draw or roll is left out."""
    earlier: Counter[Hashable] = Counter()
    names: list[Hashable] = []
    for event in _chance_events(step):
        earlier[event.span, event.subject] += 1
        names.append((event.span, event.subject, earlier[event.span, event.subject]))
    return names


class Keeper:
    """Judges steps for one secret and its watcher."""

    def __init__(self, looks: Looks, secret: ir.Secret) -> None:
        self._looks, self._engine, self.secret = looks, looks.engine, secret
        self._seat, self._storage, self._instances = (
            secret.watcher,
            secret.storage,
            instances(secret),
        )
        self._labels = [secret.storage.label(at) for at in self._instances]
        self._starts = [secret.storage.cell(at) for at in self._instances]

    def applies_to(self, step: Step) -> bool:
        condition = self.secret.condition
        is_taken = step.kind in ("move", "automatic") and not step.fault
        return is_taken and (not condition or self._engine.holds(condition, step.before))

    def changes(self, step: Step) -> Iterator[Change]:
        return chain(*self.kinds_of_change(step))

    def kinds_of_change(self, step: Step) -> tuple[Iterator[Change], ...]:
        earlier = (Change(state, step.move) for state in self._other_states(step.before))
        return earlier, self._other_outcomes(step), self._other_moves(step)

    def _other_outcomes(self, step: Step) -> Iterator[Change]:
        for position, event in enumerate(_chance_events(step)):
            is_zone = event.channel == "draw"
            if (event.subject.rpartition(" to ")[2] if is_zone else event.subject) in self._labels:
                odds, came_up = step.outcomes[position]
                values = (value for value, _ in odds.possible() if value != came_up)
                yield from (Change(step.before, step.move, (position, value)) for value in values)

    def _other_moves(self, step: Step) -> Iterator[Change]:
        if step.move and step.actor != self._seat and self._takes_in(step):
            menu = self._looks.menu(step.before)
            for move in menu[1] if menu else ():
                if self._changed_parameter(step, move):
                    yield Change(step.before, move)

    def _other_states(self, state: State) -> Iterator[State]:
        storage = self._storage
        for at, start in zip(self._instances, self._starts, strict=True):
            if isinstance(storage, ir.Zone):
                yield from self._other_pieces(state, place(storage, at))
            elif isinstance(storage, ir.Variable):
                values = (value for value in storage.type.values if value != state[start])
                yield from ((*state[:start], value, *state[start + 1 :]) for value in values)

    def _other_pieces(self, state: State, at: Place) -> Iterator[State]:
        """One piece is of another kind. A piece that the watcher saw earlier is no secret."""
        zone, counts = at.zone, at.start + at.zone.COUNTS
        pieces: list[tuple[int | None, int]]
        if zone.capacity is None:
            pieces = [(None, kind) for kind, count in enumerate(at.counts(state)) if count]
        else:
            is_in_view = zone.viewers(at.at, self._looks.game.players) >> self._seat & 1
            row = enumerate(zip(at.pieces(state), at.marks(state), strict=True))
            pieces = [(n, kind) for n, (kind, by) in row if is_in_view or not by >> self._seat & 1]
        for slot, kind in pieces:
            for other, copies in enumerate(zone.supply.copies):
                if other != kind and state[counts + other] < copies:
                    cells = list(state)
                    cells[counts + kind] -= 1
                    cells[counts + other] += 1
                    if slot is not None:
                        cells[at.start + zone.slots_offset + slot] = other
                    yield tuple(cells)

    def _contents(self, state: State) -> list[Sequence[int]]:
        zone = self._storage
        width = zone.marks_offset if isinstance(zone, ir.Zone) else 1
        return [state[start : start + width] for start in self._starts]

    def _takes_in(self, step: Step) -> bool:
        """A variable may always take a value in; a zone only by growing."""
        growth = sum(step.after[start] - step.before[start] for start in self._starts)
        return growth > 0 or isinstance(self._storage, ir.Variable)

    def _changed_parameter(self, step: Step, move: Move) -> ir.Parameter | None:
        """The one parameter in which `move` differs, if it may put something in the secret."""
        if not step.move or move.action != step.move.action:
            return None
        changed = [
            parameter
            for parameter in action_of(self._looks.game, step.before, move).parameters
            if any(move.arguments[n.slot] != step.move.arguments[n.slot] for n in parameter.locals)
        ]
        fits = len(changed) == 1 and (changed[0].secret or may_name(changed[0], self._storage))
        return changed[0] if fits else None

    def _again(self, step: Step, change: Change) -> Step | None:
        """None if the move is illegal in the changed state, or the step faults."""
        engine, (state, move, outcome) = self._engine, change
        values = outcomes_of(step)
        if outcome:
            values[outcome[0]] = outcome[1]
        wanted = dict(zip(_chance_names(step), values, strict=True))
        with suppress(Fault):
            if move and (engine.actor(state) != step.actor or engine.refusal(state, move)):
                return None
            while True:
                again = engine.step(state, move, preferring(values, lambda odds: odds.at(0)))
                named = zip(_chance_names(again), again.outcomes, strict=False)
                matched = [wanted.get(name, odds.at(0)) for name, (odds, _) in named]
                if matched == values:
                    return None if again.fault else again
                values = matched
        return None

    def told_by(self, step: Step, change: Change) -> tuple[Breach, str] | None:
        """The breach that this change shows, and a hint."""
        if not (found := self._difference(step, change)):
            return None
        name = self._storage.name + "".join(
            f"[{index.family.label(value)}]"
            for index, value in zip(self._storage.indices, self.secret.at, strict=False)
        )
        message = (
            f"{self._looks.game.seats.label(self._seat)} learns of `{name}` from {found.channel}"
        )
        hint = found.hint or "if the rules mean this, limit the secret with `while`"
        return Breach(f"secret:{self.secret.name}", found.span, message), hint

    def _difference(self, step: Step, change: Change) -> Difference | None:
        looks, seat = self._looks, self._seat
        is_earlier = change.state != step.before
        if is_earlier and looks.cells(change.state, seat) != looks.cells(step.before, seat):
            hint = "declare it `hidden`, or `private` to another player"
            return Difference("seeing it", self._storage.span, hint)
        if not (again := self._again(step, change)):
            return None
        if change.move and change.move != step.move:
            if not self._takes_in(again) or self._contents(again.after) == self._contents(
                step.after
            ):
                return None
            parameter = self._changed_parameter(step, change.move)
            assert parameter
            if not parameter.secret:
                return self._open_argument(parameter, step, again)
        ours, theirs = looks.at_table(step, seat), looks.at_table(again, seat)
        if ours == theirs:
            return None
        first = next((p for p in zip_longest(ours.told, theirs.told) if p[0] != p[1]), ())
        is_luck = {each and each.channel for each in first} in ({"draw"}, {"roll"})
        sees_it = change.outcome and _chance_events(step)[change.outcome[0]].audience >> seat & 1
        # That a card is in one's own hand, and so not in another's, is inference.
        if is_luck and not (is_earlier or sees_it):
            return None
        return difference(looks, step, again, seat)._replace(hint="")

    def _open_argument(self, parameter: ir.Parameter, *steps: Step) -> Difference | None:
        for step in steps if isinstance(self._storage, ir.Variable) else ():
            assert step.move
            named = step.move.arguments[parameter.locals[0].slot]
            if not parameter.handful and all(step.after[cell] != named for cell in self._starts):
                return None
        assert steps[0].move
        span = action_of(self._looks.game, steps[0].before, steps[0].move).procedure.span
        return Difference(f"the argument `{parameter.name}`", span, "mark that argument `secret`")
