"""Statements as closures. Each acts on the table, and returns true if it has left the step."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import assert_never

from engines import causes
from engines.expressions import Cells, Expressions, Frame, new_frame
from engines.facts import Instance, Shown
from engines.places import Place, place
from engines.reference.table import Table
from engines.steps import Breach, Fault, Odds, Revealed, Said, Told
from rulespec import ir
from rulespec.ir.analysis import walk

Execute = Callable[[Table, Frame], bool | None]
_Describe = Callable[[Cells, Frame], Shown]


class Statements:
    def __init__(self, expressions: Expressions) -> None:
        self._expressions = expressions
        self._value = expressions.value
        self._procedures: dict[ir.Procedure, Execute] = {}

    def procedure(self, procedure: ir.Procedure) -> Execute:
        if procedure not in self._procedures:
            body = self._block(procedure.body)
            inside = walk(procedure.body, into_calls=False)
            looks_back = any(isinstance(part, ir.Old) for part in inside)

            def with_snapshot(table: Table, frame: Frame) -> bool | None:
                frame[-1] = tuple(table.cells)
                return body(table, frame)

            self._procedures[procedure] = with_snapshot if looks_back else body
        return self._procedures[procedure]

    def _block(self, block: ir.Block) -> Execute:
        statements = [self._statement(statement) for statement in block]

        def run(table: Table, frame: Frame) -> bool:
            return any(statement(table, frame) for statement in statements)

        return run

    def _values(self, exprs: Sequence[ir.Expr]) -> Callable[[Cells, Frame], list[int]]:
        values = [self._value(expr) for expr in exprs]
        return lambda cells, frame: [value(cells, frame) for value in values]

    def _place(self, of: ir.ZoneRef) -> Callable[[Cells, Frame], Place]:
        at = self._values(of.indices)
        return lambda cells, frame: place(of.zone, at(cells, frame))

    def _place_or_none(self, of: ir.ZoneRef | None) -> Callable[[Cells, Frame], Place | None]:
        return self._place(of) if of else lambda cells, frame: None

    def _audience(self, seat: ir.Expr | None) -> Callable[[Table, Frame], int]:
        if seat is None:
            return lambda table, frame: table.everyone
        value = self._value(seat)
        return lambda table, frame: 1 << value(table.cells, frame)

    def _statement(self, node: ir.Statement) -> Execute:
        match node:
            case ir.Let():
                slot, value = node.local.slot, self._value(node.value)
                return lambda table, frame: frame.__setitem__(slot, value(table.cells, frame))
            case ir.Store(variable=variable):
                cell = self._expressions.offset(variable, node.indices, variable.base, 1)
                value = self._value(node.value)
                return lambda t, f: t.cells.__setitem__(cell(t.cells, f), value(t.cells, f))
            case ir.If():
                holds = self._value(node.condition)
                then, otherwise = self._block(node.then), self._block(node.otherwise)
                return lambda t, f: (then if holds(t.cells, f) else otherwise)(t, f)
            case ir.For():
                passes, body = self._expressions.passes(node.clauses), self._block(node.body)
                return lambda t, f: any(body(t, f) for _ in passes(t.cells, f))
            case ir.While():
                return self._while(node)
            case ir.Run(rule=rule):
                body, arguments = self.procedure(rule), self._values(node.arguments)
                return lambda t, f: body(t, new_frame(rule.slots, arguments(t.cells, f)))
            case ir.Goto():
                return self._goto(node)
            case ir.Roll():
                return self._roll(node)
            case ir.Reveal():
                return self._reveal(node)
            case ir.Say():
                return self._say(node)
            case ir.Ensure():
                return self._ensure(node)
            case ir.Tally():
                metric, amount = self._value(node.metric), self._value(node.amount)
                return lambda t, f: t.step.tallies.append((metric(t.cells, f), amount(t.cells, f)))
            case ir.Visit(site=site):
                return lambda table, frame: table.step.visits.append(site)
            case ir.Move(span=span):
                amount, kind = self._value(node.amount), self._value(node.kind)
                start, end = self._place_or_none(node.source), self._place_or_none(node.target)
                return lambda t, f: t.move(
                    amount(t.cells, f), kind(t.cells, f), start(t.cells, f), end(t.cells, f), span
                )
            case ir.Draw(span=span):
                amount = self._value(node.amount)
                bag, target = self._place(node.source), self._place(node.target)
                return lambda t, f: t.draw(
                    amount(t.cells, f), bag(t.cells, f), target(t.cells, f), span
                )
            case ir.MoveRun(span=span):
                row, end = self._place(node.source), self._place_or_none(node.target)
                first, length = self._value(node.start), self._value(node.length)
                return lambda t, f: t.move_run(
                    row(t.cells, f), first(t.cells, f), length(t.cells, f), end(t.cells, f), span
                )
            case ir.Shuffle(span=span):
                row = self._place(node.row)
                return lambda t, f: t.shuffle(row(t.cells, f), span)
            case ir.Show(face_up=up, span=span):
                row, audience = self._place(node.row), self._audience(node.audience)
                first, length = self._value(node.start), self._value(node.length)
                return lambda t, f: t.show(
                    row(t.cells, f), first(t.cells, f), length(t.cells, f), audience(t, f), up, span
                )
        assert_never(node)

    def _goto(self, node: ir.Goto) -> Execute:
        phase = self._value(node.phase)

        def goto(table: Table, frame: Frame) -> bool:
            table.cells[ir.PHASE_CELL] = phase(table.cells, frame)
            return True

        return goto

    def _while(self, node: ir.While) -> Execute:
        holds, body = self._value(node.condition), self._block(node.body)

        def repeat(table: Table, frame: Frame) -> bool:
            passes = 0
            while holds(table.cells, frame):
                if passes == node.limit:
                    raise Fault(node.span, causes.LoopLimit(node.limit))
                if body(table, frame):
                    return True
                passes += 1
            return False

        return repeat

    def _roll(self, node: ir.Roll) -> Execute:
        variable, type_ = node.variable, node.variable.type
        indices, passes = self._values(node.indices), self._expressions.passes(node.clauses)
        value, weight = self._value(node.value), self._value(node.weight)

        def odds(cells: Cells, frame: Frame) -> Odds:
            if not node.clauses:
                return Odds(type_.family, type_.values, None, type_.count)
            weights: Counter[int] = Counter()
            for _ in passes(cells, frame):
                weights[value(cells, frame)] += weight(cells, frame)
            if not weights.total():
                raise Fault(node.span, causes.NoCandidates())
            values = sorted(weights)
            return Odds(type_.family, values, [weights[each] for each in values], weights.total())

        def roll(table: Table, frame: Frame) -> None:
            at = indices(table.cells, frame)
            rolled = table.cells[variable.cell(at)] = table.choose(odds(table.cells, frame))
            audience = variable.viewers(at, table.players)
            about, shown = Instance.of(variable, at), Shown.one(type_.family, rolled)
            table.step.events.append(Told("roll", audience, about, (shown,), node.span))

        return roll

    def _describe(self, shown: ir.Shown) -> _Describe:
        if isinstance(shown, ir.ZoneRef):
            locate, kinds = self._place(shown), shown.zone.supply.family
            if shown.zone.capacity is None:
                return lambda c, f: Shown(kinds, "counts", tuple(locate(c, f).counts(c)))
            return lambda c, f: Shown(kinds, "row", tuple(locate(c, f).pieces(c)))
        family = shown.family
        if isinstance(shown, ir.Handful):
            counts = self._values(shown.counts)
            return lambda cells, frame: Shown(family, "counts", tuple(counts(cells, frame)))
        value = self._value(shown.value)
        return lambda cells, frame: Shown.one(family, value(cells, frame))

    def _reveal(self, node: ir.Reveal) -> Execute:
        describe, audience = self._describe(node.subject), self._audience(node.audience)
        named: ir.Storage | None = None
        indices = self._values(())
        match node.subject:
            case ir.ZoneRef(named, at) | ir.Scalar(ir.Load(variable=named, indices=at)):
                indices = self._values(at)

        def reveal(table: Table, frame: Frame) -> None:
            shown = describe(table.cells, frame)
            about = (
                Instance.of(named, indices(table.cells, frame))
                if named
                else Revealed(node.text, node.subject, tuple(table.cells), tuple(frame))
            )
            told = Told("reveal", audience(table, frame), about, (shown,), node.span)
            table.step.events.append(told)

        return reveal

    def _say(self, node: ir.Say) -> Execute:
        parts = [part if isinstance(part, str) else self._describe(part) for part in node.parts]

        def say(table: Table, frame: Frame) -> None:
            said = (part if isinstance(part, str) else part(table.cells, frame) for part in parts)
            table.step.events.append(Said(tuple(said), node.span, node.template))

        return say

    def _ensure(self, node: ir.Ensure) -> Execute:
        holds, check = self._value(node.condition), ir.Check("ensure", node.name)

        def ensure(table: Table, frame: Frame) -> None:
            try:
                if not holds(table.cells, frame):
                    table.step.breaches.append(Breach(check, node.span, causes.IsFalse()))
            except Fault as fault:
                table.step.breaches.append(Breach(check, fault.span, fault.cause))
                raise

        return ensure
