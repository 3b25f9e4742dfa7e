"""Whether one step tells a player a secret: would it look different with one thing changed?"""

from collections.abc import Iterator
from contextlib import suppress

from engines import views
from engines.causes import Channel
from engines.reference.altered import Altered, Record
from engines.steps import Fault, Move, State, Step, action_of
from properties.kernel.leaks.observations import Difference, Item, Observer, item_of, told_to
from properties.kernel.leaks.secrets.changes import Change, Changes
from properties.kernel.leaks.secrets.flows import FlowRules
from rulespec import ir

# Where the watcher sees the change, or two steps that look different to them.
Telling = Difference | tuple[Step, Step]


def _granted(sight: ir.Sight, state: State, seat: int) -> dict[int, State]:
    """By its first cell, each instance that the test lets `seat` see. May raise `Fault`."""
    storage = sight.storage
    starts = (
        storage.cell(at) for at in storage.instances() if views.grants(sight, state, at, seat)
    )
    return {start: state[start : start + storage.width] for start in starts}


class SecretMonitor:
    """Judges steps for one secret and its watcher."""

    def __init__(
        self, observer: Observer, altered: Altered, rules: FlowRules, secret: ir.Secret
    ) -> None:
        self._observer, self._altered, self._rules = observer, altered, rules
        self._engine, self.secret, self.seat = observer.engine, secret, secret.watcher
        self.changes = Changes(observer, rules, secret)

    def applies_to(self, step: Step) -> bool:
        condition = self.secret.condition
        return (
            step.kind in ("move", "automatic")
            and not step.fault
            and (not condition or self._engine.may_hold(condition, step.before))
            and self._observer.menu(step.after) is not None
        )

    def told_by(self, first: Record, change: Change) -> Iterator[Telling | None]:
        """For each run with this change, how it tells the secret, or else None."""
        step, thing = first.step, change.thing
        state = change.applied_to(step.before)
        move = change.argument[1] if change.argument else step.move
        if change.cells and not thing and (seen := self._beforehand(step.before, state)):
            yield seen
        elif change.cells and move and not self._allows(state, step.actor, move):
            yield None
        else:
            reruns = self._altered.reruns
            shown = self._shown_by_right(step)
            for again in reruns(first, state, move, change.alteration, same_draws=bool(thing)):
                counts = (
                    not again.step.fault
                    and self._shown_by_right(again.step) == shown
                    and (not thing or self._rules.takes(self.secret, thing, first, again))
                )
                yield self._between(step, again.step, change) if counts else None

    def _shown_by_right(self, step: Step) -> list[list[Item]]:
        """What each statement that the secret allows tells the watcher."""
        told = told_to(self._observer.game, step, self.seat) if self.secret.allowed else []
        return [[item_of(n) for n in told if n.span == span] for span in self.secret.allowed]

    def _allows(self, state: State, actor: int | None, move: Move) -> bool:
        menu = self._observer.menu(state)
        return menu is not None and menu[0] == actor and move in menu[1]

    def _beforehand(self, real: State, changed: State) -> Telling | None:
        observer, seat = self._observer, self.seat
        if observer.cells(real, seat) != observer.cells(changed, seat):
            return Difference(Channel("sight"), self.secret.storage.span)
        with suppress(Fault):
            for sight in observer.game.sights:
                if _granted(sight, real, seat) != _granted(sight, changed, seat):
                    return Difference(Channel("sight"), sight.span)
        return self._apart(*(Step("start", state, state) for state in (real, changed)))

    def _between(self, step: Step, again: Step, change: Change) -> Telling | None:
        if change.argument and not (parameter := change.argument[0]).secret:
            span = action_of(self._observer.game, step.before, change.argument[1]).procedure.span
            if self._observer.menu(again.after) is None or span in self.secret.allowed:
                return None
            return Difference(Channel("argument", (parameter.name,)), span)
        return self._apart(step, again)

    def _apart(self, one: Step, other: Step) -> Telling | None:
        ours, theirs = (self._observer.of(each, self.seat) for each in (one, other))
        return (one, other) if ours and theirs and ours != theirs else None
