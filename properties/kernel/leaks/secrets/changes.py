"""The things in a step that could be changed, to see whether it tells a secret."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, permutations
from typing import NamedTuple

from engines.places import Place, place
from engines.reference.altered import Alteration, ChanceEvent, Record, Write
from engines.steps import Move, State, Step, action_of, argument_values
from properties.kernel.leaks.observations import Observer
from properties.kernel.leaks.secrets.flows import FlowRules, Thing, family_of
from rulespec import ir
from rulespec.ir.analysis import traits, walk


class Change(NamedTuple):
    """`cells` are set at the start. With no `thing`, it is the secret itself that is changed."""

    thing: Thing | None
    cells: tuple[tuple[int, int], ...] = ()
    alteration: Alteration = Alteration()
    argument: tuple[ir.Parameter, Move] | None = None

    def applied_to(self, state: State) -> State:
        cells = list(state)
        for cell, value in self.cells:
            cells[cell] = value
        return tuple(cells)


# For each value, piece, outcome or argument: the ways to change it.
Ways = list[Iterator[Change]]


def _others(storage: ir.Storage, value: int) -> Iterator[int]:
    type_ = storage.type if isinstance(storage, ir.Variable) else family_of(storage).type
    return (each for each in type_.values if each != value)


def _named_in(code: ir.Phase | ir.Action) -> list[ir.Storage]:
    assert code.procedure
    roots = [*(code.guard if isinstance(code, ir.Action) else ()), code.procedure]
    named: list[ir.Storage | None] = []
    for each in map(traits, walk(roots)):
        named += each.reads, *(w for w in each.writes if isinstance(w, ir.Variable))
    return [*dict.fromkeys(filter(None, named))]


def _other_kinds(state: State, held: Place, slot: int | None, old: int) -> Iterator[Change]:
    zone, counts = held.zone, held.start + held.zone.COUNTS
    for new in _others(zone, old):
        if (count := state[counts + new]) < zone.supply.ceilings[new]:
            cells = {counts + old: state[counts + old] - 1, counts + new: count + 1}
            cells |= {} if slot is None else {held.start + zone.slots_offset + slot: new}
            yield Change(Thing("hidden", zone.supply.family, (old,), (new,)), (*cells.items(),))


def _other_outcomes(position: int, chance: ChanceEvent, is_told: bool) -> Iterator[Change]:
    _, statement, odds, old = chance
    outcomes: Iterable[int] = (n for n, _ in odds.possible())
    if isinstance(statement, ir.Roll):
        outcomes = statement.variable.type.values
    kinds = () if isinstance(statement, ir.Roll) else odds.values
    drawn = ((n, Alteration(drawn=(position, n))) for n in kinds)
    for new, alteration in chain(drawn, ((n, Alteration(outcome=(position, n))) for n in outcomes)):
        if new != old:
            thing = Thing("open" if is_told else "hidden", odds.family, (old,), (new,))
            yield Change(thing, alteration=alteration)


def _argument(parameter: ir.Parameter, old: State, new: State) -> Thing:
    if parameter.handful:
        gains = [*enumerate(b - a for a, b in zip(old, new, strict=True))]
        old = tuple(kind for kind, gain in gains if gain < 0)
        new = tuple(kind for kind, gain in gains if gain > 0)
    return Thing("argument" if parameter.secret else "open", parameter.type.family, old, new)


def _other_arguments(state: State, record: ir.Record, seat: int) -> Iterator[Change]:
    """Any other value; or a handful with one piece more, fewer or changed."""
    parameter, variable = record.parameter, record.variable
    start = variable.base + seat * variable.strides[0]
    old = state[start : start + len(parameter.locals)]
    others: Iterable[State] = ((each,) for each in parameter.type.values)
    if parameter.handful:
        trades = permutations([None, *range(len(old))], 2)
        others = (tuple(n - (k == a) + (k == b) for k, n in enumerate(old)) for a, b in trades)
    for new in others:
        pairs = zip(parameter.locals, new, strict=True)
        if new != old and all(local.low <= value <= local.high for local, value in pairs):
            yield Change(_argument(parameter, old, new), (*enumerate(new, start),))


class Changes:
    def __init__(self, observer: Observer, rules: FlowRules, secret: ir.Secret) -> None:
        self._observer, self._game, self._rules = observer, observer.game, rules
        self._secret, self._seat = secret, secret.watcher
        self._named_in = cache(_named_in)
        self._moves = {each.which for each in self._game.simultaneous}
        self._moves |= {each.variable for each in self._game.records}

    def of(self, record: Record) -> list[Ways]:
        """By kind: the secret at the start, what is put in it, and what may go into it."""
        step = record.step
        kinds = [self._contents(step.before), self._arrivals(record)]
        code = action_of(self._game, step.before, step.move) if step.move else None
        named = self._named_in(code or self._observer.engine.phase(step.before))
        if self._secret.storage in named:
            only = self._only_family(record)
            kinds += [self._unseen(step.before, named, only), self._chances(record, only)]
            kinds += [self._arguments(step, only) + self._recorded(step.before, named, only)]
        return kinds

    def _sees(self, storage: ir.Storage, at: tuple[int, ...]) -> bool:
        return bool(storage.viewers(at, self._game.players) >> self._seat & 1)

    def _is_unknown(self, row: ir.Storage, at: tuple[int, ...], marks: int) -> bool:
        """A piece that the watcher saw earlier is no secret, but one that is in view is told."""
        return self._sees(row, at) or not marks >> self._seat & 1

    def _only_family(self, record: Record) -> ir.Family | None:
        """Unless pieces are plainly put in a zone, only a thing of their own type can go in."""
        secret, plain = self._secret, self._rules.plain(record.writes)
        if isinstance(secret.storage, ir.Variable) or any(
            secret.covers(p.storage, p.at) for p in plain
        ):
            return None
        return family_of(secret.storage)

    def _contents(self, state: State) -> Ways:
        storage = self._secret.storage
        return [
            (change._replace(thing=None) for change in ways)
            for at in storage.instances()
            if self._secret.covers(storage, at)
            for ways in self._at_start(state, storage, at)
        ]

    def _arrivals(self, record: Record) -> Ways:
        def otherwise(position: int, write: Write) -> Iterator[Change]:
            for value in _others(write.storage, write.value):
                yield Change(None, alteration=Alteration(write=(position, value)))

        return [
            otherwise(position, write)
            for position, write in enumerate(record.writes)
            if write.amount and self._secret.covers(write.storage, write.at)
            if self._is_unknown(write.storage, write.at, write.marks)
        ]

    def _unseen(self, state: State, named: list[ir.Storage], only: ir.Family | None) -> Ways:
        return [
            ways
            for storage in named
            if only in (None, family_of(storage)) and storage not in self._moves
            for at in storage.instances()
            if not (self._sees(storage, at) or self._secret.covers(storage, at))
            for ways in self._at_start(state, storage, at)
        ]

    def _at_start(self, state: State, storage: ir.Storage, at: tuple[int, ...]) -> Ways:
        if not isinstance(storage, ir.Zone):
            cell, family = storage.cell(at), family_of(storage)
            things = (
                Thing("hidden", family, (state[cell],), (n,)) for n in _others(storage, state[cell])
            )
            return [(Change(thing, ((cell, thing.new[0]),)) for thing in things)]
        held = place(storage, at)
        if storage.capacity is None:
            kinds = (kind for kind, count in enumerate(held.counts(state)) if count)
            return [_other_kinds(state, held, None, kind) for kind in kinds]
        row = enumerate(zip(held.pieces(state), held.marks(state), strict=True))
        unknown = ((slot, kind) for slot, (kind, by) in row if self._is_unknown(storage, at, by))
        return [_other_kinds(state, held, *each) for each in unknown]

    def _chances(self, record: Record, only: ir.Family | None) -> Ways:
        audiences = [each.audience for each in record.step.chance_events]
        return [
            _other_outcomes(position, chance, bool(audiences[position] >> self._seat & 1))
            for position, chance in enumerate(record.chances)
            if only in (None, chance.odds.family)
        ]

    def _recorded(self, state: State, named: list[ir.Storage], only: ir.Family | None) -> Ways:
        """The arguments that others chose in a phase `by all`."""
        return [
            _other_arguments(state, record, seat)
            for record in self._game.records
            if record.variable in named
            if record.parameter.secret or only in (None, record.parameter.type.family)
            for seat in range(self._game.players)
            if seat != self._seat
        ]

    def _arguments(self, step: Step, only: ir.Family | None) -> Ways:
        if not (played := step.move) or step.actor == self._seat:
            return []
        action, menu = action_of(self._game, step.before, played), self._observer.menu(step.before)
        given = dict(argument_values(action, played))

        def otherwise(parameter: ir.Parameter) -> Iterator[Change]:
            for move in menu[1] if menu else ():
                if move.action != played.action:
                    continue
                others = dict(argument_values(action, move))
                if [each for each in given if given[each] != others[each]] == [parameter]:
                    thing = _argument(parameter, given[parameter], others[parameter])
                    yield Change(thing, argument=(parameter, move))

        return [otherwise(p) for p in given if p.secret or only in (None, p.type.family)]
