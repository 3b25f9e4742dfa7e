"""What must be shown for a secret to be kept: nothing that may be changed reaches the watcher."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product, takewhile

from engines.symbolic.altered import Altered, Record, contents
from engines.symbolic.expressions import Expressions
from engines.symbolic.smt.terms import Term, Value, support
from engines.symbolic.smt.traversal import Substitution
from engines.symbolic.transitions import Event, Transition
from properties.kernel.leaks.agreement import Agreement
from properties.kernel.leaks.reading import Reading
from properties.kernel.leaks.secrets.allowed import Allowed
from properties.kernel.leaks.secrets.flows import FlowRules, family_of
from properties.kernel.leaks.secrets.symbolic_flows import Flows, Source, inside, naming
from properties.kernel.leaks.symbolic_views import Observable, SymbolicView, indices
from properties.kernel.obligations import Obligation, is_excused
from rulespec import ir


def _unknowns(values: Iterable[Value]) -> list[Term]:
    return [each for each in values if isinstance(each, Term)]


class Hazards:
    """The obligations of any secret from one watcher."""

    def __init__(self, altered: Altered, reading: Reading, rules: FlowRules, seat: int) -> None:
        self._altered, self._rules, self._terms = altered, rules, altered.terms
        self._view = SymbolicView(altered, seat)
        self._recognised = self._view.recognised()
        self._reading, self._observables = reading, cache(self._all_observables)

    def _menu(self, phase: int) -> list[Observable]:
        """One that is clear follows from what is in view, which is compared anyway."""
        return [] if self._reading.is_menu_clear(phase) else self._view.menu(phase)

    def obligation(
        self,
        secret: ir.Secret,
        origin: int | None,
        action: int | None,
        excuses: Sequence[ir.Function],
    ) -> Obligation | None:
        """None if the step plainly has no hazard."""
        altered, terms = self._altered, self._terms
        terms.check_limits()
        state = altered.state_at(origin)
        applies = altered.may_hold(secret.condition, state) if secret.condition else 1
        applies = terms.all(applies, terms.negate(is_excused(altered, origin, excuses)))
        if applies == 0:
            return None
        record = altered.record(origin, action)
        hazards = [*self._of_contents(secret, record), *self._of_sources(secret, record)]
        unaltered = dict.fromkeys(record.selectors, 0) | altered.cells.renaming(state)
        real, step = Substitution(terms, unaltered), record.transition
        if (bad := terms.all(applies, real(terms.any(*hazards)))) == 0:
            return None
        premises = [*map(real, step.premises), *map(terms.negate, record.selectors)]
        return Obligation(origin, bad, premises, step)

    def _of_contents(self, secret: ir.Secret, record: Record) -> list[Value]:
        """The secret is changed at the start, or as something is put in it."""
        terms, cells = self._terms, self._altered.cells
        storage, seat = secret.storage, secret.watcher
        step, hazards = record.transition, []
        changed: dict[Term, Value] = {}
        for at in (each for each in storage.instances() if secret.covers(storage, each)):
            held = _unknowns(cells.unknowns[cell] for cell in contents(storage, at))
            size = cells.unknowns[storage.cell(at)]
            holds = terms.less(0, size) if isinstance(storage, ir.Zone) else 1
            for each in held:
                changed[each] = terms.all(holds, terms.negate(self._recognised.get(each, 0)))
            if storage.viewers(at, cells.game.players) >> seat & 1:
                hazards.append(holds)
        for write in record.writes:
            if (arrives := terms.all(write.when, inside(terms, secret, write.target))) != 0:
                is_in_view = Expressions(cells, {}).sees(write.target, seat)
                for unknown, when, seen in write.selectors:
                    is_new = terms.implies(seen[seat], is_in_view) if seen else 1
                    may_change = terms.all(arrives, when, is_new)
                    changed[unknown] = terms.any(changed.get(unknown, 0), may_change)
        agreement = self._agreement(secret, record, changed, same_draws=False)
        # No line of the step can allow what is seen before it.
        at_first = Agreement(self._view, {v: terms.negate(t) for v, t in changed.items()})
        sights = self._tellings(takewhile(self._view.is_sight, step.events))
        hazards += at_first.hazards([*self._menu(step.phase), *sights])
        return hazards + self._seen(agreement, step)

    def _of_sources(self, secret: ir.Secret, record: Record) -> list[Value]:
        """Something is changed that then goes into the secret."""
        terms, step = self._terms, record.transition
        if not (flows := Flows(terms, secret, record, self._rules)):
            return []
        hazards: list[Value] = []
        changed: dict[Term, Value] = {}
        sources = (*self._unseen(secret), *self._recorded(secret), *self._chosen(secret, record))
        for source, goes_in in flows.of([each for each in sources if each.unknowns]):
            # One that was chosen `by all` is revealed, and so is among what is told.
            if source.parameter and step.action is not None:
                hazards.append(terms.all(goes_in, source.is_open))
            for unknown in source.unknowns if goes_in != 0 else ():
                changed[unknown] = terms.any(changed.get(unknown, 0), goes_in)
        if changed:
            hazards += self._seen(self._agreement(secret, record, changed, same_draws=True), step)
        return hazards

    def _unseen(self, secret: ir.Secret) -> Iterator[Source]:
        game, unknowns = self._altered.game, self._altered.cells.unknowns
        variables = (each for each in game.variables if each.is_kept or not each.internal)
        for storage in (*variables, *(each for each in game.zones if not each.internal)):
            kinds = storage.kinds if isinstance(storage, ir.Zone) else 1
            for at in (each for each in storage.instances() if not secret.covers(storage, each)):
                if storage.viewers(at, game.players) >> secret.watcher & 1:
                    continue
                held = [unknowns[cell] for cell in contents(storage, at)]
                counts, slots = _unknowns(held[:kinds]), _unknowns(held[kinds:])
                # A piece in a row is in its slot, and in the row's counts.
                for slot in slots:
                    yield Source([slot, *counts], family_of(storage), self._recognised[slot])
                if not slots:
                    yield Source(counts, family_of(storage))

    def _recorded(self, secret: ir.Secret) -> Iterator[Source]:
        """The arguments that others chose in a phase `by all`."""
        game, unknowns = self._altered.game, self._altered.cells.unknowns
        for record, seat in product(game.records, range(game.players)):
            kept, parameter = record.variable, record.parameter
            held = _unknowns(unknowns[kept.cell(at)] for at in kept.instances() if at[0] == seat)
            is_own, is_open = int(seat == secret.watcher), int(not parameter.secret)
            yield Source(held, parameter.type.family, is_own, is_open, parameter)

    def _chosen(self, secret: ir.Secret, record: Record) -> Iterator[Source]:
        """By chance, or by the player to act."""
        view, step = self._view, record.transition
        for event, _, selectors in record.chances:
            unknowns = [*_unknowns(event.values), *selectors]
            yield Source(unknowns, family_of(event.about[0][0]), 0, view.is_told(event))
        if step.action is not None:
            is_own = view.is_acting(step)
            action = self._altered.game.phases[step.phase].actions[step.action]
            for each in action.parameters:
                if each.secret or action.procedure.span not in secret.allowed:
                    unknowns = _unknowns(step.arguments[local.slot] for local in each.locals)
                    yield Source(unknowns, each.type.family, is_own, int(not each.secret), each)

    def _agreement(
        self, secret: ir.Secret, record: Record, changed: dict[Term, Value], *, same_draws: bool
    ) -> Agreement:
        """Each unknown is `changed` only if its test holds. Chance may then have to differ too."""
        terms = self._terms
        agreement = Agreement(self._view, {v: terms.negate(t) for v, t in changed.items()})
        in_line: dict[object, Value] = {}
        chances = {id(each.event): each for each in record.chances}
        allowed = Allowed(self._view, agreement, secret, record.transition)
        for event in record.transition.events:
            if chance := chances.pop(id(event), None):
                line = event.node and event.node.span
                stays = terms.all(in_line.get(line, 1), *map(agreement.same, naming(chance)))
                in_line[line] = stays
                if not (same_draws and event.channel == "draw"):
                    stays = terms.all(stays, *map(agreement.same, chance.odds))
                agreement.taint(_unknowns(event.values), stays)
            allowed.meet(event)
        assert not chances
        return agreement

    def _seen(self, agreement: Agreement, step: Transition) -> list[Value]:
        hazards = agreement.hazards(self._observables(step))
        cells = self._altered.cells
        for phase, (when, changes) in step.exits.items():
            menu = self._menu(phase)
            read = support(*(value for observable in menu for value in observable)) & cells.mask
            after = {v: changes.get(cells.addresses[v], v) for v in self._terms.variables_in(read)}
            if any(agreement.same(each) != 1 for each in after.values()):
                then = Substitution(self._terms, after)
                observables = (Observable(self._terms.all(when, then(a)), then(b)) for a, b in menu)
                hazards += agreement.hazards(observables)
        return hazards

    def _all_observables(self, step: Transition) -> list[Observable]:
        events = (*step.events, *self._view.ranking(step))
        return [*self._view.observables(step), *self._tellings(events)]

    def _tellings(self, events: Iterable[Event]) -> Iterator[Observable]:
        for event in events:
            if (told := self._view.is_told(event)) != 0:
                amount = 1 if event.amount is None else event.amount
                yield Observable(1, told)
                yield from (Observable(told, n) for n in (*event.values, *indices(event), amount))
