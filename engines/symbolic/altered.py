"""Steps as formulas in which a value or piece can be altered on the way.

Each place where that can happen has a selector. With all of them false, it is the real step.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, assert_never, cast

from engines.symbolic.cells import Cells, Changes
from engines.symbolic.engine import Symbolic
from engines.symbolic.expressions import Frame, Place
from engines.symbolic.paths import Paths
from engines.symbolic.pieces import Drawing, Pieces, Transfer
from engines.symbolic.smt.terms import Term, Value, bounds
from engines.symbolic.statements import Statements
from engines.symbolic.transitions import Event, Transition
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import swapped_bags


class Selector(NamedTuple):
    """It can alter something `when` this holds. `seen` says for each seat that they know that."""

    unknown: Term
    when: Value
    seen: Sequence[Value] = ()


class Write(NamedTuple):
    """A value given to a variable, or the counts and kinds of pieces that are put in a zone."""

    statement: ir.Effect
    when: Value
    target: Place
    source: Place | None
    values: tuple[Value, ...]
    selectors: tuple[Selector, ...]
    # Those that the first of the `values` count.
    kinds: tuple[int, ...] = ()


class ChanceEvent(NamedTuple):
    """A draw or roll, what its odds are made from, and the selectors that alter the piece drawn."""

    event: Event
    odds: Sequence[Value]
    selectors: list[Term]


@dataclass(eq=False)
class Record:
    transition: Transition = field(init=False)
    writes: list[Write] = field(default_factory=list)
    chances: list[ChanceEvent] = field(default_factory=list)
    selectors: list[Term] = field(default_factory=list)


class _Recorder:
    def __init__(self, paths: Paths, record: Record, others: dict[object, Value]) -> None:
        self.paths, self.record, self._terms, self._others = paths, record, paths.terms, others
        self.secrets = {each.storage for each in paths.cells.game.secrets}
        self.statement: ir.Effect

    def note_chance(self, odds: Sequence[Value]) -> None:
        self.record.chances.append(ChanceEvent(self.paths.transition.events[-1], odds, []))

    def selector(self) -> Term:
        self.record.selectors.append(cast(Term, self._terms.variable("altered", 0, 1)))
        return self.record.selectors[-1]

    def either(self, selector: Term, value: Value, low: int, high: int, kind: int = -1) -> Value:
        """Only one thing is altered at a time, so all selectors can share what they put instead."""
        if (key := (kind, low, high)) not in self._others:
            self._others[key] = self._terms.variable("other", low, high)
        return self._terms.choose(selector, self._others[key], value)


class _Pieces(Pieces):
    def __init__(self, recorder: _Recorder) -> None:
        super().__init__(recorder.paths, single_draws=False)
        self._recorder, self._record = recorder, recorder.record

    def _tell_draw(
        self, node: Drawing, places: Sequence[Place], values: Sequence[Value], amount: Value | None
    ) -> None:
        super()._tell_draw(node, places, values, amount)
        self._recorder.note_chance(self.counts(places[0]))

    def _put(self, source: Place | None, target: Place, moved: Transfer, span: Span) -> None:
        recorder, selectors, when = self._recorder, list[Selector](), self._paths.path
        values, kinds = (*moved.counts.values(), *moved.kinds), (*moved.counts,)
        is_drawn = isinstance(recorder.statement, ir.Draw)
        if is_drawn or target.storage in recorder.secrets:
            moved = self._alterable(source, target, moved, selectors)
        if is_drawn:
            self._record.chances[-1].selectors.extend(each.unknown for each in selectors)
        write = Write(recorder.statement, when, target, source, values, (*selectors,), kinds)
        self._record.writes.append(write)
        super()._put(source, target, moved, span)

    def _alterable(
        self, source: Place | None, target: Place, moved: Transfer, selectors: list[Selector]
    ) -> Transfer:
        terms, recorder, zone = self._terms, self._recorder, cast(ir.Zone, target.storage)
        most, viewers, kinds = bounds(moved.amount)[1], self._paths.viewers(source, target), []
        counted = recorder.selector()
        for n in range(min(most, zone.capacity or 0)):
            marks = [each[min(n, len(each) - 1)] for each in moved.marks] or [0] * len(viewers)
            seen = [*map(terms.any, viewers, marks)]
            selectors.append(Selector(recorder.selector(), terms.less(n, moved.amount), seen))
            kind = moved.kinds[min(n, len(moved.kinds) - 1)] if moved.kinds else 0
            kinds.append(recorder.either(selectors[-1].unknown, kind, 0, zone.kinds - 1))
        selectors += [each._replace(unknown=counted) for each in selectors] or [
            Selector(counted, terms.less(0, moved.amount))
        ]
        counts = {
            kind: recorder.either(counted, moved.counts.get(kind, 0), 0, most, kind)
            for kind in range(zone.kinds)
        }
        return Transfer(moved.amount, counts, kinds or moved.kinds, moved.marks)

    def swap(self, one: Place, other: Place, span: Span) -> None:
        """Every piece changes bags, so that any of them can be altered."""
        paths, terms = self._paths, self._terms

        def exchange() -> None:
            transfers = [
                Transfer(paths.read(bag), dict(enumerate(self.counts(bag)))) for bag in (one, other)
            ]
            self._adjust(one, transfers[0], -1)
            self._adjust(other, transfers[1], -1)
            self._put(one, other, transfers[0], span)
            self._put(other, one, transfers[1], span)

        is_same = terms.all(int(one.storage is other.storage), *map(terms.equal, one.at, other.at))
        paths.branch(terms.negate(is_same), exchange)

    def shuffle(self, row: Place, node: ir.Shuffle) -> None:
        paths, recorder, earlier = self._paths, self._recorder, len(self._record.chances)
        super().shuffle(row, node)
        zone, counted, values = cast(ir.Zone, row.storage), recorder.selector(), self.slots(row)
        selectors = [Selector(counted, 1)]
        for kind, count in enumerate(self.counts(row)):
            altered = recorder.either(
                counted, count, 0, self._cells.largest_count(zone, kind), kind
            )
            paths.write(row, zone.COUNTS + kind, altered)
        for each in self._record.chances[earlier:]:
            each.selectors.append(counted)
            drawn = (value for value in each.event.values if isinstance(value, Term))
            selectors += (Selector(value, each.event.when) for value in drawn)
        self._record.writes.append(Write(node, paths.path, row, None, (*values,), (*selectors,)))

    def show(
        self, row: Place, start: Value, length: Value, audience: Sequence[Value], node: ir.Show
    ) -> None:
        """What is shown is named by its positions, unless it is the whole row."""
        super().show(row, start, length, audience, node)
        events = self._paths.transition.events
        is_whole = self._terms.equal(length, self._paths.read(row))
        events[-1] = events[-1]._replace(values=(*events[-1].values, start, is_whole))


class _Statements(Statements):
    def __init__(self, recorder: _Recorder) -> None:
        self._recorder = recorder
        super().__init__(recorder.paths, _Pieces(recorder), tells=True)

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
        place = paths.place(node.variable, node.indices, frame)
        if isinstance(node, ir.Store):
            value = paths.value(node.value, frame)
            paths.write(place, 0, value)
        else:
            faces = self._faces(node, frame)
            odds = [part for made, face, weight in faces for part in (made, face, made, weight)]
            self._roll(node, frame)
            recorder.note_chance(odds)
            (value,) = paths.transition.events[-1].values
        if node.variable in recorder.secrets:
            selector, type_ = recorder.selector(), node.variable.type
            paths.write(place, 0, recorder.either(selector, value, type_.low, type_.high))
            write = Write(node, paths.path, place, None, (value,), (Selector(selector, 1),))
            recorder.record.writes.append(write)

    def _for(self, node: ir.For, frame: Frame) -> None:
        # `move all` is taken whole, without running the statement in its body.
        if node.body and isinstance(node.body[0], ir.Effect) and not swapped_bags(node):
            self._recorder.statement = node.body[0]
        super()._for(node, frame)


class _WiderCells(Cells):
    def most_in_play(self, supply: ir.Supply, kind: int) -> int:
        """An altered piece is one more of its new kind."""
        return super().most_in_play(supply, kind) + 1


class Altered(Symbolic):
    """Its `transitions` are the real ones. Writes to secrets, and draws, have selectors."""

    _cells_type = _WiderCells

    def __init__(self, game: ir.Game, *, tells: bool = True, single_draws: bool = False) -> None:
        super().__init__(game, tells=tells, single_draws=single_draws)
        self._others: dict[object, Value] = {}
        self.record = cache(self._record)

    def _record(self, origin: int | None, action: int | None) -> Record:
        """From the declared state too, what can be altered is left unknown."""
        record = Record()
        state = self.state_at(origin) if origin is not None else self._declared()
        record.transition = self._run(
            origin, action, state, lambda paths: _Statements(_Recorder(paths, record, self._others))
        )
        return record

    def _declared(self) -> Changes:
        state, secrets = self.state_at(None), {each.storage for each in self.game.secrets}
        for storage in (*self.game.variables, *(z for z in self.game.zones if z.full)):
            is_unknown = storage.visibility != "public" or storage in secrets
            for at in storage.instances() if is_unknown and storage.base != ir.PHASE_CELL else ():
                for cell in contents(storage, at):
                    del state[cell]
        return state


def contents(storage: ir.Storage, at: Sequence[int]) -> range:
    """The cells of a value, or of a zone's kinds. Its size and its marks are public."""
    start = storage.cell(at)
    if isinstance(storage, ir.Zone):
        return range(start + storage.COUNTS, start + storage.marks_offset)
    return range(start, start + 1)
