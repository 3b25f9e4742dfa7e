"""What must be shown for a secret to be kept: the changes of `secrets` never reach the watcher."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from engines.symbolic.terms import Term, Value, support
from engines.symbolic.transitions import Event, Transition
from engines.symbolic.traversal import Substitution
from properties.leaks.agreement import Agreement
from properties.leaks.secrets import instances, may_name
from properties.leaks.sights import Outlook, Sight, chance_inputs, ranking, reachable_moves
from properties.proofs.obligations import Obligation
from rulespec import ir

Doubtful = dict[Term, Value]


class _Luck(NamedTuple):
    """A draw or roll, its unknowns, and the premises that say what they can be."""

    event: Event
    inputs: list[Term]
    premises: list[Value]


class Telling:
    """The obligations of any secret from one watcher."""

    def __init__(self, outlook: Outlook) -> None:
        self._outlook, self._symbolic, self._terms = outlook, outlook.symbolic, outlook.terms
        self._sights, self._luck = cache(self._all_sights), cache(self._chance_events)

    def obligations(
        self, secret: ir.Secret, excuses: Sequence[ir.Function]
    ) -> Iterator[Obligation]:
        symbolic, terms = self._symbolic, self._terms
        for origin, transition in reachable_moves(symbolic):
            terms.check_limits()
            if doubts := [*self._doubts(secret, origin, transition)]:
                state = symbolic.state_at(origin)
                applies = symbolic.holds(secret.condition, state) if secret.condition else 1
                is_excused = terms.any(*(symbolic.holds(each, state) for each in excuses))
                if (bad := terms.all(applies, terms.negate(is_excused), terms.any(*doubts))) != 0:
                    yield Obligation(origin, bad, transition.premises, transition)

    def _doubts(self, secret: ir.Secret, origin: int | None, step: Transition) -> Iterator[Value]:
        yield from self._of_contents(secret, origin, step)
        lands = {luck.event: self._lands(secret, luck.event) for luck in self._luck(step)}
        if any(each != 0 for each in lands.values()):
            doubtful = self._with_chance(step, {}, lands)
            yield from Agreement(self._outlook, doubtful).doubts(self._sights(step))
        if step.action is not None:
            action = self._symbolic.game.phases[step.phase].actions[step.action]
            for parameter in action.parameters:
                if parameter.secret or may_name(parameter, secret.storage):
                    yield from self._of_argument(secret, step, parameter)

    def _of_contents(self, secret: ir.Secret, origin: int | None, step: Transition) -> list[Value]:
        symbolic, terms, outlook = self._symbolic, self._terms, self._outlook
        cells, storage = symbolic.cells, secret.storage
        if origin is None and not self._is_dealt(secret):
            return []
        recognised, in_view = outlook.recognised(), []
        doubtful: Doubtful = {}
        for at in instances(secret):
            held = [cells.unknowns[cell] for cell in _contents(storage, at)]
            doubtful |= {v: recognised.get(v, 0) for v in held if isinstance(v, Term)}
            if storage.viewers(at, symbolic.game.players) >> secret.watcher & 1:
                size = cells.unknowns[storage.cell(at)]
                in_view.append(terms.less(0, size) if isinstance(storage, ir.Zone) else 1)
        if origin is not None:
            agreement = Agreement(outlook, self._with_chance(step, doubtful, None))
            return in_view + agreement.doubts(self._sights(step))
        # The declared state has the secret's value built in, so the step is read from any state.
        anywhere = symbolic.transitions(0)[step.action or 0]
        agreement = Agreement(outlook, self._with_chance(anywhere, doubtful, None))
        doubts = in_view + agreement.doubts(self._sights(anywhere))
        declared = Substitution(terms, cells.renaming(symbolic.state_at(None)))
        return [declared(terms.all(terms.any(*doubts), *anywhere.premises))] if doubts else []

    def _is_dealt(self, secret: ir.Secret) -> bool:
        """Whether there is anything to it in the declared state."""
        return not isinstance(secret.storage, ir.Zone) or secret.storage.full

    def _of_argument(
        self, secret: ir.Secret, step: Transition, parameter: ir.Parameter
    ) -> Iterator[Value]:
        terms, storage = self._terms, secret.storage
        arguments = [step.arguments[local.slot] for local in parameter.locals]
        starts = [storage.cell(at) for at in instances(secret)]
        cells = [cell for at in instances(secret) for cell in _contents(storage, at)]
        before = self._symbolic.cells.unknowns | self._symbolic.state_at(
            None if step.from_start else step.phase
        )
        exits = [(when, before | changes) for when, changes in step.exits.values()]
        if all(after[cell] == before[cell] for _, after in exits for cell in cells):
            return
        changed: Doubtful = {each: 0 for each in arguments if isinstance(each, Term)}
        agreement = Agreement(self._outlook, self._with_chance(step, changed, {}))
        shows = terms.any(*agreement.doubts(self._sights(step))) if parameter.secret else 1
        is_another = terms.negate(self._outlook.is_acting(step))
        for when, after in exits if shows != 0 else ():
            differs = agreement.doubts([Sight(1, when), *(Sight(1, after[c]) for c in cells)])
            takes_in: Value = 1
            if isinstance(storage, ir.Zone):
                growth = (terms.subtract(after[start], before[start]) for start in starts)
                takes_in = terms.less(0, terms.add(*growth))
            elif not (parameter.secret or parameter.handful):
                takes_in = terms.any(*(terms.equal(after[cell], arguments[0]) for cell in cells))
            yield terms.all(when, is_another, takes_in, terms.any(*differs), shows)

    def _lands(self, secret: ir.Secret, event: Event) -> Value:
        storage, at = event.about[-1]
        if storage is not secret.storage:
            return 0
        return self._terms.all(*map(self._terms.equal, at, secret.at))

    def _with_chance(
        self, step: Transition, changed: Doubtful, lands: dict[Event, Value] | None
    ) -> Doubtful:
        """Adds the outcomes that may have to differ too.

        Unless `lands` is None, those that land in the secret are free to, and those that the
        watcher sees are not.
        """
        terms, doubtful = self._terms, dict(changed)
        in_line: dict[object, Value] = {}
        for event, inputs, premises in self._luck(step):
            agreement, line = Agreement(self._outlook, doubtful), event.node and event.node.span
            indices = (index for _, at in event.about for index in at)
            which = [event.when, 1 if event.amount is None else event.amount, *indices]
            in_line[line] = terms.all(in_line.get(line, 1), *map(agreement.same, which))
            stays = terms.all(*map(agreement.same, premises))
            if lands is not None:
                stays = terms.any(stays, self._outlook.is_told(event))
                stays = terms.all(stays, terms.negate(lands.get(event, 0)))
            if (stays := terms.all(stays, in_line[line])) != 1:
                doubtful |= dict.fromkeys(inputs, stays)
        return doubtful

    def _chance_events(self, step: Transition) -> list[_Luck]:
        chance, found = support(*chance_inputs(self._symbolic, step)), []
        for event in (each for each in step.events if each.channel in ("draw", "roll")):
            own = support(*event.values) & chance
            # A later premise is about a later event, but a shuffle's comes after all its draws.
            later = 0 if isinstance(event.node, ir.Shuffle) else chance & -(1 << own.bit_length())
            premises = [p for p in step.premises if support(p) & own and not support(p) & later]
            found.append(_Luck(event, self._terms.variables_in(own), premises))
        return found

    def _all_sights(self, step: Transition) -> list[Sight]:
        sights = [*self._outlook.sights(step)]
        for event in (*step.events, *ranking(self._symbolic, step)):
            if (told := self._outlook.is_told(event)) != 0:
                values = event.values if event.amount is None else (*event.values, event.amount)
                sights += [Sight(1, told), *(Sight(told, each) for each in values)]
        return sights


def _contents(storage: ir.Storage, at: tuple[int, ...]) -> range:
    """A zone's size is public, and so no part of its secret."""
    start = storage.cell(at)
    if isinstance(storage, ir.Zone):
        return range(start + storage.COUNTS, start + storage.marks_offset)
    return range(start, start + 1)
