"""Steps as formulas in which a value or piece can be altered on the way.

Each place where that can happen has a flag. With every flag false, it is the real step.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple, assert_never, cast

from engines.symbolic.cells import Cells, Changes
from engines.symbolic.engine import Symbolic
from engines.symbolic.expressions import Frame, Spot
from engines.symbolic.paths import Paths
from engines.symbolic.pieces import Drawing, Load, Pieces
from engines.symbolic.smt.terms import Term, Terms, Value, bounds
from engines.symbolic.statements import Statements
from engines.symbolic.transitions import Event, Transition
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import swapped_bags


class Flag(NamedTuple):
    """It can alter something `when` this holds. `seen` says for each seat that they know that."""

    unknown: Term
    when: Value
    seen: Sequence[Value] = ()


class Put(NamedTuple):
    """A value given to a variable, or the counts and kinds of pieces that are put in a zone."""

    statement: ir.Effect
    when: Value
    target: Spot
    source: Spot | None
    values: tuple[Value, ...]
    flags: tuple[Flag, ...]
    # Those that the first of the `values` count.
    kinds: tuple[int, ...] = ()


class Luck(NamedTuple):
    """A draw or roll, what its odds are made from, and the flags that alter the piece drawn."""

    event: Event
    odds: Sequence[Value]
    flags: list[Term]


@dataclass(eq=False)
class Record:
    transition: Transition = field(init=False)
    puts: list[Put] = field(default_factory=list)
    luck: list[Luck] = field(default_factory=list)
    flags: list[Term] = field(default_factory=list)


class _Recorder:
    def __init__(self, terms: Terms, record: Record, others: dict[object, Value]) -> None:
        self.record, self._terms, self._others = record, terms, others
        self.statement: ir.Effect

    def flag(self) -> Term:
        self.record.flags.append(cast(Term, self._terms.variable("altered", 0, 1)))
        return self.record.flags[-1]

    def either(self, flag: Term, value: Value, low: int, high: int, kind: int = -1) -> Value:
        """Only one thing is altered at a time, so all flags can share what they put instead."""
        if (key := (kind, low, high)) not in self._others:
            self._others[key] = self._terms.variable("other", low, high)
        return self._terms.choose(flag, self._others[key], value)


class _Pieces(Pieces):
    def __init__(self, paths: Paths, recorder: _Recorder, secret: set[ir.Storage]) -> None:
        super().__init__(paths, single_draws=False)
        self._recorder, self._record, self._secret = recorder, recorder.record, secret

    def _tell_draw(
        self, node: Drawing, spots: Sequence[Spot], values: Sequence[Value], amount: Value | None
    ) -> None:
        super()._tell_draw(node, spots, values, amount)
        self._record.luck.append(Luck(self._paths.transition.events[-1], self.counts(spots[0]), []))

    def _put(self, source: Spot | None, target: Spot, load: Load, span: Span) -> None:
        recorder, flags = self._recorder, list[Flag]()
        values, kinds = (*load.counts.values(), *load.kinds), (*load.counts,)
        is_drawn = isinstance(recorder.statement, ir.Draw)
        if is_drawn or target.storage in self._secret:
            load = self._alterable(source, target, load, flags)
        if is_drawn:
            self._record.luck[-1].flags.extend(each.unknown for each in flags)
        put = Put(recorder.statement, self._paths.path, target, source, values, (*flags,), kinds)
        self._record.puts.append(put)
        super()._put(source, target, load, span)

    def _alterable(self, source: Spot | None, target: Spot, load: Load, flags: list[Flag]) -> Load:
        terms, recorder, zone = self._terms, self._recorder, cast(ir.Zone, target.storage)
        most, viewers, kinds = bounds(load.amount)[1], self._paths.viewers(source, target), []
        counted = recorder.flag()
        for n in range(min(most, zone.capacity or 0)):
            marks = [each[min(n, len(each) - 1)] for each in load.marks] or [0] * len(viewers)
            seen = [*map(terms.any, viewers, marks)]
            flags.append(Flag(recorder.flag(), terms.less(n, load.amount), seen))
            kind = load.kinds[min(n, len(load.kinds) - 1)] if load.kinds else 0
            kinds.append(recorder.either(flags[-1].unknown, kind, 0, zone.kinds - 1))
        flags += [each._replace(unknown=counted) for each in flags] or [
            Flag(counted, terms.less(0, load.amount))
        ]
        counts = {
            kind: recorder.either(counted, load.counts.get(kind, 0), 0, most, kind)
            for kind in range(zone.kinds)
        }
        return Load(load.amount, counts, kinds or load.kinds, load.marks)

    def swap(self, one: Spot, other: Spot, span: Span) -> None:
        """Every piece changes bags, so that any of them can be altered."""
        paths, terms = self._paths, self._terms

        def exchange() -> None:
            loads = [
                Load(paths.read(bag), dict(enumerate(self.counts(bag)))) for bag in (one, other)
            ]
            self._adjust(one, loads[0], -1)
            self._adjust(other, loads[1], -1)
            self._put(one, other, loads[0], span)
            self._put(other, one, loads[1], span)

        is_same = terms.all(int(one.storage is other.storage), *map(terms.equal, one.at, other.at))
        paths.branch(terms.negate(is_same), exchange)

    def shuffle(self, row: Spot, node: ir.Shuffle) -> None:
        paths, recorder, earlier = self._paths, self._recorder, len(self._record.luck)
        super().shuffle(row, node)
        zone, counted, values = cast(ir.Zone, row.storage), recorder.flag(), self.slots(row)
        flags = [Flag(counted, 1)]
        for kind, count in enumerate(self.counts(row)):
            altered = recorder.either(
                counted, count, 0, self._cells.largest_count(zone, kind), kind
            )
            paths.write(row, zone.COUNTS + kind, altered)
        for each in self._record.luck[earlier:]:
            each.flags.append(counted)
            flags += (Flag(v, each.event.when) for v in each.event.values if isinstance(v, Term))
        self._record.puts.append(Put(node, paths.path, row, None, (*values,), (*flags,)))

    def show(
        self, row: Spot, start: Value, length: Value, audience: Sequence[Value], node: ir.Show
    ) -> None:
        """What is shown is named by its positions, unless it is the whole row."""
        super().show(row, start, length, audience, node)
        events = self._paths.transition.events
        is_whole = self._terms.equal(length, self._paths.read(row))
        events[-1] = events[-1]._replace(values=(*events[-1].values, start, is_whole))


class _Statements(Statements):
    def __init__(self, paths: Paths, recorder: _Recorder, secret: set[ir.Storage]) -> None:
        self._altered = _Pieces(paths, recorder, secret)
        super().__init__(paths, self._altered, tells=True)
        self._recorder, self._secret = recorder, secret

    def _statement(self, node: ir.Statement, frame: Frame) -> None:
        if not isinstance(node, ir.Let):
            self._recorder.statement = node
        if not isinstance(node, ir.Change):
            super()._statement(node, frame)
            return
        match node:
            case ir.Store() | ir.Roll():
                self._assign(node, frame)
            case ir.Move() | ir.MoveRun() | ir.Draw() | ir.Shuffle():
                super()._statement(node, frame)
            case _:
                assert_never(node)

    def _assign(self, node: ir.Store | ir.Roll, frame: Frame) -> None:
        paths, recorder = self._paths, self._recorder
        spot = paths.spot(node.variable, node.indices, frame)
        if isinstance(node, ir.Store):
            value = paths.value(node.value, frame)
            paths.write(spot, 0, value)
        else:
            faces = self._faces(node, frame)
            odds = [part for made, face, weight in faces for part in (made, face, made, weight)]
            self._roll(node, frame)
            recorder.record.luck.append(Luck(event := paths.transition.events[-1], odds, []))
            (value,) = event.values
        if node.variable in self._secret:
            flag, type_ = recorder.flag(), node.variable.type
            paths.write(spot, 0, recorder.either(flag, value, type_.low, type_.high))
            recorder.record.puts.append(
                Put(node, paths.path, spot, None, (value,), (Flag(flag, 1),))
            )

    def _for(self, node: ir.For, frame: Frame) -> None:
        if bags := swapped_bags(node):
            one, other = (self._spot(each, frame) for each in bags)
            self._altered.swap(one, other, node.span)
            return
        # `move all` is taken whole, without running the statement in its body.
        if node.body and isinstance(node.body[0], ir.Effect):
            self._recorder.statement = node.body[0]
        super()._for(node, frame)


class _RoomyCells(Cells):
    def most_in_play(self, supply: ir.Supply, kind: int) -> int:
        """An altered piece is one more of its new kind."""
        return super().most_in_play(supply, kind) + 1


class Altered(Symbolic):
    """Its `transitions` are the real ones. Puts into the game's secrets, and draws, have flags."""

    _cells_type = _RoomyCells

    def __init__(self, game: ir.Game, *, tells: bool = True, single_draws: bool = False) -> None:
        super().__init__(game, tells=tells, single_draws=single_draws)
        self._secret = {each.storage for each in game.secrets}
        self._others: dict[object, Value] = {}
        self.record = cache(self._record)

    def _record(self, origin: int | None, action: int | None) -> Record:
        """From the declared state too, what can be altered is left unknown."""
        record = Record()
        recorder = _Recorder(self.terms, record, self._others)
        state = self.state_at(origin) if origin is not None else self._declared()
        statements = partial(_Statements, recorder=recorder, secret=self._secret)
        record.transition = self._run(origin, action, state, statements)
        return record

    def _declared(self) -> Changes:
        state = self.state_at(None)
        for storage in (*self.game.variables, *(z for z in self.game.zones if z.full)):
            if storage.base != ir.PHASE_CELL and (
                storage.visibility != "public" or storage in self._secret
            ):
                for at in storage.instances():
                    for cell in contents(storage, at):
                        del state[cell]
        return state


def contents(storage: ir.Storage, at: Sequence[int]) -> range:
    """The cells of a value, or of a zone's kinds. Its size and its marks are public."""
    start = storage.cell(at)
    if isinstance(storage, ir.Zone):
        return range(start + storage.COUNTS, start + storage.marks_offset)
    return range(start, start + 1)
