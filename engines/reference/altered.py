"""A step run again with one value or piece altered on the way, and a record of what went where."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, assert_never

from engines import causes
from engines.chance import insisting
from engines.expressions import Frame
from engines.facts import Shown
from engines.places import Place
from engines.reference.engine import Reference, each_outcome
from engines.reference.statements import Execute, Statements
from engines.reference.table import Table
from engines.steps import Chance, Fault, Move, Odds, State, Step, Told
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import swapped_bags


class Write(NamedTuple):
    """A value given to a variable, or `amount` pieces of a kind put in a zone.

    `run` counts the runs that the statement has taken from a row so far.
    """

    statement: ir.Effect
    storage: ir.Storage
    at: tuple[int, ...]
    value: int
    amount: int = 1
    source: Place | None = None
    run: int = 0
    marks: int = 0


class ChanceEvent(NamedTuple):
    """A draw or roll. Its `name` still fits when one by another statement is left out."""

    name: Hashable
    statement: ir.Effect
    odds: Odds
    value: int


@dataclass
class Record:
    step: Step
    writes: list[Write] = field(default_factory=list)
    chances: list[ChanceEvent] = field(default_factory=list)


class Alteration(NamedTuple):
    """Each of these is a position in the first run's record, and the value to have there.

    An `outcome` comes up in place of the first. A `drawn` piece is the same one, of another kind.
    """

    write: tuple[int, int] | None = None
    outcome: tuple[int, int] | None = None
    drawn: tuple[int, int] | None = None


class _Plan(NamedTuple):
    earlier: Mapping[Hashable, ChanceEvent] = {}
    alteration: Alteration = Alteration()
    same_draws: bool = False


class _Table(Table):
    def __init__(self, players: int, step: Step, chance: Chance, plan: _Plan) -> None:
        super().__init__(players, step, chance)
        self.record = Record(step)
        self.statement: ir.Effect
        self.subject = ""
        self._earlier, self._alteration, self._same_draws = plan
        self._counts: Counter[Hashable] = Counter()
        self._source: Place | None = None
        self._runs = 0
        self._drawn: int | None = None

    def choose(self, odds: Odds) -> int:
        span, is_draw = self.statement.span, not isinstance(self.statement, ir.Roll)
        self._counts[span, self.subject] += 1
        name = span, self.subject, self._counts[span, self.subject]
        before = self._earlier.get(name)
        value = _altered(self._alteration.outcome, len(self.record.chances))
        if value is None and before and before.odds == odds:
            value = before.value
        elif value is None and before and is_draw and self._same_draws:
            value = self._as_before(before, odds)
        value = self._chance(odds) if value is None else value
        self.step.outcomes.append((odds, value))
        self.record.chances.append(ChanceEvent(name, self.statement, odds, value))
        return value

    def _as_before(self, before: ChanceEvent, odds: Odds) -> int:
        """If the kind is gone, a piece that was not there before is turned into it."""
        assert odds.weights and before.odds.weights
        if odds.weights[before.value]:
            return before.value
        for kind, count in enumerate(odds.weights):
            if count > before.odds.weights[kind]:
                self._drawn = before.value
                return kind
        raise Fault(self.statement.span, causes.NoCandidates("draw"))

    def _draw_one(self, counts: Sequence[int], target: Place, source: Place, span: Span) -> int:
        self.subject = f"{source.label} to {target.label}"
        self._drawn = _altered(self._alteration.drawn, len(self.record.chances))
        kind = super()._draw_one(tuple(counts), target, source, span)
        told = self.step.events[-1]
        if self._drawn is not None and isinstance(told, Told):
            shown = Shown.one(target.zone.supply.family, self._drawn)
            self.step.events[-1] = told._replace(shown=(shown,))
        return kind

    def move(
        self, amount: int, kind: int, source: Place | None, target: Place | None, span: Span
    ) -> None:
        self._source, self._runs = source, 0
        super().move(amount, kind, source, target, span)

    def move_run(
        self, row: Place, start: int, length: int, target: Place | None, span: Span
    ) -> None:
        self._counts[span] += 1
        self._source, self._runs = row, self._counts[span]
        super().move_run(row, start, length, target, span)

    def shuffle(self, row: Place, span: Span) -> None:
        self._source, self._runs = None, 0
        super().shuffle(row, span)

    def swap(self, one: Place, other: Place, span: Span) -> None:
        """Every piece changes bags, so that any of them can be altered."""
        ways = [(one, other), (other, one)] if one != other else []
        held = [(source, target, tuple(source.counts(self.cells))) for source, target in ways]
        for source, _, counts in held:
            for kind, count in enumerate(counts):
                self._take(source, kind, count, span)
        self._runs = 0
        for self._source, target, counts in held:
            for kind, count in enumerate(counts):
                self._put(target, kind, count, 0, span)

    def _put(self, target: Place, kind: int, amount: int, marks: int, span: Span) -> None:
        kind, self._drawn = kind if self._drawn is None else self._drawn, None
        room = target.zone.capacity
        write = Write(self.statement, target.zone, target.at, kind, amount, self._source)
        write = write._replace(run=self._runs, marks=marks if room else 0)
        # In a row each piece has a place of its own, and so a record of its own.
        for lot in [1] * amount if room and 0 < amount <= room else [amount]:
            other = _altered(self._alteration.write, len(self.record.writes))
            self.record.writes.append(write._replace(amount=lot))
            super()._put(target, kind, lot - (other is not None), marks, span)
            if other is not None:
                super()._put(target, other, 1, marks, span)

    def stored(self, variable: ir.Variable, at: tuple[int, ...]) -> None:
        cell, other = variable.cell(at), _altered(self._alteration.write, len(self.record.writes))
        self.record.writes.append(Write(self.statement, variable, at, self.cells[cell]))
        if other is not None:
            self.cells[cell] = other


def _altered(alteration: tuple[int, int] | None, position: int) -> int | None:
    return alteration[1] if alteration and alteration[0] == position else None


class _Statements(Statements):
    def _statement(self, node: ir.Statement) -> Execute:
        if isinstance(node, ir.For) and (bags := swapped_bags(node)):
            return self._swap(node, *bags)
        execute = super()._statement(node)
        if not isinstance(node, ir.Change):
            return execute
        variable: ir.Variable | None
        match node:
            case ir.Store() | ir.Roll():
                variable, indices = node.variable, self._values(node.indices)
            case ir.Move() | ir.MoveRun() | ir.Draw() | ir.Shuffle():
                variable, indices = None, self._values(())
            case _:
                assert_never(node)

        def recorded(table: Table, frame: Frame) -> None:
            assert isinstance(table, _Table)
            table.statement, at = node, tuple(indices(table.cells, frame))
            if variable and isinstance(node, ir.Roll):
                table.subject = variable.label(at)
            execute(table, frame)
            if variable:
                table.stored(variable, at)

        return recorded

    def _swap(self, node: ir.For, *bags: ir.ZoneRef) -> Execute:
        one, other = map(self._place, bags)

        def swap(table: Table, frame: Frame) -> None:
            assert isinstance(table, _Table)
            table.statement = node
            table.swap(one(table.cells, frame), other(table.cells, frame), node.span)

        return swap


class Altered(Reference):
    """It tests no invariant, since an altered state need not keep them."""

    def __init__(self, game: ir.Game) -> None:
        super().__init__(replace(game, invariants=()), audit=False)
        self._statements = _Statements(self._expressions)
        self._plan = _Plan()
        self._record: Record

    def _table(self, step: Step, chance: Chance) -> Table:
        table = _Table(self.game.players, step, chance, self._plan)
        self._record = table.record
        return table

    def record(self, step: Step) -> Record:
        self._plan = _Plan()
        self.step(step.before, step.move, insisting(step.outcome_values))
        return self._record

    def reruns(
        self,
        first: Record,
        state: State,
        move: Move | None,
        alteration: Alteration,
        *,
        same_draws: bool,
    ) -> Iterator[Record]:
        """Chance is as in `first`, and falls in every way where it is new or has other odds.

        With `same_draws`, a draw with other odds gives the same kind as in `first` too.
        """
        plan = _Plan({each.name: each for each in first.chances}, alteration, same_draws)

        def run(chance: Chance) -> Step:
            self._plan = plan
            return self.step(state, move, chance)

        return (self._record for _ in each_outcome(run))
