"""Which kinds of piece a move names: as an argument, in a handful, or by where they lie.

A slot or a place names what it holds if the action takes from it or reads it, and the player can
see it. A seat is no such place. Every test is of the state before the move, and none faults.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import (
    Code,
    children,
    may_fault,
    rebuilt,
    slots_read,
    traits,
    unchecked,
    walk,
)

# By slot, the value of each local that follows from the move's arguments and the state.
_Known = dict[int, ir.Expr]


class _Holder(NamedTuple):
    """A variable or a zone. It may be only a `run` of a row, or only one `kind` in a bag."""

    storage: ir.Variable | ir.Zone
    indices: tuple[ir.Expr, ...]
    run: tuple[ir.Expr, ...] = ()
    kind: ir.Expr | None = None

    @property
    def family(self) -> ir.Family:
        held = self.storage
        return held.supply.family if isinstance(held, ir.Zone) else held.type.family


class Mentions:
    """Of one action. Its tests take the action's arguments, and need a frame of so many `slots`."""

    def __init__(self, game: ir.Game, phase: int, number: int) -> None:
        action, actor = game.phases[phase].actions[number], game.phases[phase].actor
        assert actor
        self._game, self._action, self._seat = game, action, build.call(actor, ())
        arguments = action.procedure.parameters
        self.slots = 1 + max((each.slot + 1 for each in arguments), default=0)
        places = (e for e in action.parameters if not e.handful and e.type.family != game.seats)
        self._places = {each.locals[0].slot for each in places}
        self._entered: set[object] = set()
        self._recorded: dict[ir.Variable, ir.Expr] = {}
        found = [
            *self._held((*action.lets, *action.procedure.body), {e.slot: e for e in arguments})
        ]
        # Where all choose at once, the action only records, and an automatic step does the rest.
        for about in (each for each in game.simultaneous if each.phase == phase):
            own = (e for e in about.records if e.action == number and not e.parameter.handful)
            self._recorded = {each.variable: each.parameter.locals[0] for each in own}
            for step in filter(None, (each.procedure for each in game.phases)):
                found += self._held(step.body, {}) if step.span == about.span else ()
        self._holders = list(dict.fromkeys(filter(self._is_named, found)))

    def test(self, family: ir.Family, kind: int) -> ir.Expr:
        tests = [
            build.binary("<", build.ZERO, each.locals[kind])
            if each.handful
            else build.binary("==", each.locals[0], build.const(kind))
            for each in self._action.parameters
            if each.type.family == family and kind in each.type
        ]
        held = (self._holds(each, kind) for each in self._holders if each.family == family)
        return build.any_of([*tests, *held])

    def _value(self, code: Any, known: _Known) -> Any:
        """In terms of the arguments. Raises `KeyError` if it needs some other local."""
        if isinstance(code, ir.Local):
            return known[code.slot]
        if isinstance(code, ir.Load) and code.variable in self._recorded:
            return self._recorded[code.variable]
        if isinstance(code, ir.Fold | ir.Search | ir.Old):
            raise KeyError
        return rebuilt(code, lambda part: self._value(part, known))

    def _bound(self, pairs: Iterable[tuple[ir.Local, ir.Expr]], known: _Known) -> _Known:
        found = {}
        for local, value in pairs:
            try:
                found[local.slot] = self._value(value, known)
            except KeyError:
                continue
        return found

    def _held(self, parts: Iterable[Code], known: _Known) -> Iterator[_Holder]:
        for code in parts:
            if isinstance(code, ir.Say | ir.Ensure | ir.Tally | ir.Function | ir.Procedure):
                continue
            yield from self._held(children(code), known)
            match code:
                case ir.Let() | ir.Loop():
                    pairs = [(code.local, code.value)] if isinstance(code, ir.Let) else []
                    bound = self._bound(pairs, known)
                    known.pop(code.local.slot, None)
                    known |= bound
                case ir.Run(rule=rule):
                    yield from self._inside(rule, rule.body, code.arguments, known)
                case ir.Call(function=function):
                    yield from self._inside(function, [function.value], code.arguments, known)
                case _:
                    try:
                        yield from self._touched(code, known)
                    except KeyError:
                        continue

    def _inside(
        self,
        callee: ir.Function | ir.Procedure,
        body: Sequence[Code],
        arguments: Sequence[ir.Expr],
        known: _Known,
    ) -> Iterator[_Holder]:
        own = self._bound(zip(callee.parameters, arguments, strict=True), known)
        key = callee, *own.items()
        if key not in self._entered and slots_read(*own.values()) & self._places:
            self._entered.add(key)
            yield from self._held(body, own)

    def _touched(self, code: Code, known: _Known) -> Iterator[_Holder]:
        """A mere read counts only at the very place that is named, and not at its neighbours."""

        def holder(of: ir.ZoneRef, *run: ir.Expr) -> _Holder:
            return _Holder(of.zone, self._value(of.indices, known), self._value(run, known))

        read = None
        match code:
            case ir.MoveRun():
                yield holder(code.source, code.start, code.length)
            case ir.Move(source=ir.ZoneRef() as source, kind=kind):
                is_fixed = isinstance(kind, ir.Const)
                if is_fixed or not slots_read(kind) <= known.keys():
                    yield holder(source)._replace(kind=kind if is_fixed else None)
            case ir.Draw():
                yield holder(code.source)
            case ir.Piece():
                read = holder(code.of, code.position, build.ONE)
            case ir.Count() if not slots_read(code.kind) <= known.keys():
                read = holder(code.of)
            case ir.Load() if code.variable not in self._recorded:
                read = _Holder(code.variable, self._value(code.indices, known))
        where = map(unchecked, (*read.indices, *read.run)) if read else ()
        if read and all(isinstance(each, ir.Local) or not slots_read(each) for each in where):
            yield read

    def _is_named(self, holder: _Holder) -> bool:
        where = [unchecked(each) for each in (*holder.indices, *holder.run)]
        inspected = filter(None, (traits(part).inspects for part in walk(where)))
        is_open = all(storage.visibility == "public" for storage, _ in inspected)
        return (
            is_open and not any(map(may_fault, where)) and bool(slots_read(*where) & self._places)
        )

    def _holds(self, holder: _Holder, kind: int) -> ir.Expr:
        storage, at, wanted = holder.storage, holder.indices, build.const(kind)
        if holder.kind not in (None, wanted):
            return build.FALSE
        pairs = zip(at, storage.indices, strict=True)
        exists = [build.within(unchecked(index), type_) for index, type_ in pairs]
        sees = self._sees(storage, at)
        if isinstance(storage, ir.Variable):
            return build.all_of(
                [*exists, sees, build.binary("==", build.load(storage, at), wanted)]
            )
        of, span = ir.ZoneRef(storage, at), storage.span
        if storage.capacity is None:
            is_there = build.binary("<", build.ZERO, build.own_count(of, wanted))
            return build.all_of([*exists, sees, is_there])
        first: ir.Expr = build.ONE
        last = build.own_size(of)
        if holder.run:
            start, length = map(unchecked, holder.run)
            end = build.binary("-", build.binary("+", start, length), build.ONE)
            first, last = build.binary("max", first, start), build.binary("min", last, end)
        slot = ir.Local(1, storage.capacity, self.slots - 1, "slot")
        is_seen = build.any_of([sees, ir.Marked(0, 1, of, slot, self._seat, span)])
        is_it = build.all_of([is_seen, build.binary("==", build.piece(of, slot, span), wanted)])
        return build.all_of([*exists, build.fold("any", [ir.Loop(slot, first, last)], is_it, span)])

    def _sees(self, storage: ir.Storage, at: Sequence[ir.Expr]) -> ir.Expr:
        game, viewers = self._game, tuple(storage.all_viewers(self._game.players))
        if storage.visibility == "public":
            return build.TRUE
        table = ir.Table("viewers", storage.indices, ir.NUMBER, viewers)
        always = build.binary("bit", build.lookup(table, at), self._seat)
        sights = (each.test for each in game.sights if each.storage is storage)
        return build.any_of([always, *(build.call(each, [*at, self._seat]) for each in sights)])
