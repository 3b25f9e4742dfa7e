"""Playing a play again, to learn which earlier steps each value comes from."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from engines.chance import insisting
from engines.expressions import Expressions, Frame, new_frame
from engines.reference.engine import Reference
from engines.reference.statements import Execute, Statements
from engines.reference.table import Table
from engines.steps import Chance, Fault, State, Step, action_of
from rulespec import ir
from rulespec.diagnostics import Span


@dataclass(eq=False)
class Change:
    """The `step` at this position changed a `cell`, by a statement that had `read` these."""

    step: int
    cell: int
    read: list["Change"]


class _Cells(list[int]):
    """`reads` has a list for each statement that is running, from the outermost in."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.position, self.reads = 0, [list[Change]()]
        self.latest: dict[int, Change] = {}

    def __getitem__(self, at: Any) -> Any:
        cells = range(*at.indices(len(self))) if isinstance(at, slice) else (at,)
        self.reads[-1] += (self.latest[each] for each in cells if each in self.latest)
        return super().__getitem__(at)

    def __setitem__(self, at: Any, value: Any) -> None:
        if super().__getitem__(at) != value:
            self.latest[at] = Change(self.position, at, self.read)
        super().__setitem__(at, value)

    @property
    def read(self) -> list[Change]:
        """The most recently read first."""
        return [*dict.fromkeys(each for part in self.reads[::-1] for each in part[::-1])]

    @contextmanager
    def apart(self) -> Iterator[None]:
        self.reads.append([])
        try:
            yield
        finally:
            self.reads.pop()


class _Statements(Statements):
    """`blamed` is what a statement had read when it met a fault, or found its `ensure` false."""

    def __init__(self, expressions: Expressions, cells: _Cells) -> None:
        super().__init__(expressions)
        self._cells, self.blamed = cells, dict[Span, list[Change]]()

    def _statement(self, node: ir.Statement) -> Execute:
        execute, cells = super()._statement(node), self._cells

        def traced(table: Table, frame: Frame) -> bool | None:
            breaches = len(table.step.breaches)
            with cells.apart():
                try:
                    has_left = execute(table, frame)
                except Fault as fault:
                    self.blamed.setdefault(fault.span, cells.read)
                    raise
                for breach in table.step.breaches[breaches:]:
                    self.blamed.setdefault(breach.span, cells.read)
                return has_left

        # What a `let` reads counts for the rest of its block.
        return execute if isinstance(node, ir.Let) else traced


class Origins(Reference):
    """Its answers are about the last of the `steps`."""

    def __init__(self, game: ir.Game, steps: Sequence[Step]) -> None:
        super().__init__(game, audit=False)
        self._cells = cells = _Cells(steps[0].after)
        self._statements = self._traced = _Statements(self._expressions, cells)
        for cells.position, step in enumerate(steps):
            self._traced.blamed.clear()
            if step.kind in ("move", "automatic"):
                with cells.apart():
                    self._read_lets(step)
                    self.step(step.before, step.move, insisting(step.outcome_values))

    def _read_lets(self, step: Step) -> None:
        if step.move:
            action = action_of(self.game, step.before, step.move)
            frame = new_frame(action.procedure.slots, step.move.arguments)
            for let in action.lets:
                frame[let.local.slot] = self._expressions.cached(let.value)(self._cells, frame)

    def _table(self, step: Step, chance: Chance) -> Table:
        table = super()._table(step, chance)
        table.cells = self._cells
        return table

    def read_at(self, span: Span) -> list[Change]:
        """By the statement that was at fault there, and by those around it."""
        return self._traced.blamed.get(span, [])

    def read_by(self, question: Callable[[Any], object]) -> list[Change]:
        """It is asked of the last state."""
        with self._cells.apart():
            with suppress(Fault):
                question(self._cells)
            return self._cells.read
