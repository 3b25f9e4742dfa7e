"""The procedures that may stop to ask, the places where they do, and what is still needed there."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from math import prod
from typing import Any

from rulespec import ir, limits
from rulespec.diagnostics import Span, error
from rulespec.ir import build
from rulespec.ir.analysis import may_fault, rebuilt, walk
from rulespec.ir.renaming import Renaming, free_locals
from rulespec.lowering.core.frames import Frame
from rulespec.lowering.core.pauses import Pause

Locals = dict[int, ir.Local]
# The name of a local that holds an `old`, which no spec can write.
OLD = "(old)"


@dataclass(eq=False)
class Stop:
    """An ask, or a call that may come to one. What follows it reads the `live` locals."""

    within: Effect
    run: ir.Run
    live: Locals

    @property
    def pause(self) -> Pause | None:
        return self.run.rule if isinstance(self.run.rule, Pause) else None

    @property
    def callees(self) -> list[ir.Procedure]:
        return [each.body for each in self.pause.offers] if self.pause else [self.run.rule]


@dataclass(eq=False)
class Effect:
    """A procedure that may stop. In its `body`, a `for` around a stop has just one `Loop`.

    `stops` are by the `id` of their statement, and `callers` are the stops that it returns to. If
    there are none, play starts it in the phase `origin`. The `chooser` knows its `secret` locals.
    """

    procedure: ir.Procedure
    frame: Frame
    body: ir.Block = ()
    stops: dict[int, Stop] = field(default_factory=dict)
    loops: list[ir.While] = field(default_factory=list)
    callers: list[Stop] = field(default_factory=list)
    origin: int | None = None
    lets: tuple[ir.Let, ...] = ()
    chooser: ir.Local | None = None
    secret: tuple[ir.Local, ...] = ()
    is_unseen: bool = False


class Effects:
    """`found` has each procedure after those that it calls."""

    def __init__(self, phases: Sequence[ir.Phase]) -> None:
        self.found: dict[ir.Procedure, Effect] = {}
        self._may_stop = cache(self._holds_a_stop)
        for number, phase in enumerate(phases):
            if phase.procedure and self._may_stop(phase.procedure):
                self._add(phase.procedure).origin = number
            for action in phase.actions:
                if phase.actor and self._may_stop(action.procedure):
                    self._add_action(action, phase.actor).origin = number

    @property
    def stops(self) -> Iterator[Stop]:
        return (stop for each in self.found.values() for stop in each.stops.values())

    def _holds_a_stop(self, procedure: ir.Procedure) -> bool:
        return isinstance(procedure, Pause) or self.may_stop(procedure.body)

    def may_stop(self, code: Iterable[ir.Statement]) -> bool:
        parts = walk(code, into_calls=False)
        return any(isinstance(n, ir.Run) and self._may_stop(n.rule) for n in parts)

    def _add_action(self, action: ir.Action, actor: ir.Function) -> Effect:
        effect = Effect(action.procedure, _frame_of(action.procedure), lets=action.lets)
        effect.secret, effect.is_unseen = _secret(action.parameters), action.unseen
        opening = []
        if effect.secret:
            seat = build.call(actor, ())
            effect.chooser = effect.frame.local("chooser", seat.low, seat.high)
            opening.append(ir.Let(effect.chooser, seat))
        return self._finish(effect, opening)

    def _add(self, procedure: ir.Procedure) -> Effect:
        if procedure not in self.found:
            self._finish(Effect(procedure, _frame_of(procedure)), [])
        return self.found[procedure]

    def _finish(self, effect: Effect, opening: list[ir.Let]) -> Effect:
        procedure = effect.procedure
        given = [*procedure.parameters, *(each.local for each in effect.lets)]
        olds = _Olds(effect.frame, {each.slot for each in given})
        body = self._simple(effect, procedure.body, olds, is_late=False)
        effect.body = (*opening, *olds.lets, *body)
        self._find_stops(effect, effect.body, {each.slot: each for each in given}, set())
        for stop in effect.stops.values():
            for callee in filter(self._may_stop, stop.callees):
                self._add(callee).callers.append(stop)
            for offer in stop.pause.offers if stop.pause else ():
                if inner := self.found.get(offer.body):
                    inner.chooser, inner.secret = (
                        offer.body.parameters[0],
                        _secret(offer.choice.parameters),
                    )
        self.found[procedure] = effect
        return effect

    def _simple(self, effect: Effect, block: ir.Block, olds: _Olds, *, is_late: bool) -> ir.Block:
        """Code `is_late` if it can run in a later step than its procedure began in."""
        code: list[ir.Statement] = []
        for node in block:
            if not self.may_stop([node]):
                code.append(olds.taken_out(node) if is_late else node)
                continue
            match node:
                case ir.If():
                    arms = (node.then, node.otherwise)
                    then, otherwise = (self._simple(effect, n, olds, is_late=is_late) for n in arms)
                    code.append(replace(node, then=then, otherwise=otherwise))
                case ir.For():
                    body = self._simple(effect, node.body, olds, is_late=True)
                    code += _nested(effect.frame, node.span, node.clauses, body)
                case ir.While():
                    body = self._simple(effect, node.body, olds, is_late=True)
                    effect.loops.append(loop := replace(node, body=body))
                    code.append(loop)
                case _:
                    code.append(replace(node))
            is_late = True
        return tuple(code)

    def _find_stops(self, effect: Effect, block: ir.Block, bound: Locals, needed: set[int]) -> None:
        for at, node in enumerate(block):
            if isinstance(node, ir.Let):
                bound = bound | {node.local.slot: node.local}
            elif self.may_stop([node]):
                later = needed | free_locals(block[at + 1 :]).keys()
                match node:
                    case ir.If():
                        self._find_stops(effect, node.then, bound, later)
                        self._find_stops(effect, node.otherwise, bound, later)
                    case ir.For(clauses=(ir.Loop(local, _, last),)):
                        later |= free_locals([local, last, *node.body]).keys()
                        self._find_stops(effect, node.body, bound | {local.slot: local}, later)
                    case ir.While():
                        self._find_stops(
                            effect, node.body, bound, later | free_locals([node]).keys()
                        )
                    case _:
                        assert isinstance(node, ir.Run)
                        live = {slot: local for slot, local in bound.items() if slot in later}
                        effect.stops[id(node)] = Stop(effect, node, live)


def _frame_of(procedure: ir.Procedure) -> Frame:
    return Frame(procedure.name, procedure.slots)


def _secret(parameters: Iterable[ir.Parameter]) -> tuple[ir.Local, ...]:
    return tuple(local for each in parameters if each.secret for local in each.locals)


def _nested(frame: Frame, span: Span, clauses: Sequence[ir.Clause], body: ir.Block) -> ir.Block:
    """A statement for each clause, so that a loop can be taken up again from its local."""
    for clause in reversed(clauses):
        if isinstance(clause, ir.Let):
            body = (clause, *body)
        elif isinstance(clause, ir.When):
            body = (ir.If(span, clause.condition, body, ()),)
        elif isinstance(last := clause.last, ir.Const | ir.Local):
            body = (ir.For(span, (clause,), body),)
        else:
            end = frame.local("last", last.low, last.high)
            body = (ir.Let(end, last), ir.For(span, (replace(clause, last=end),), body))
    return body


class _Olds:
    """An engine remembers only how the step began, so a late `old` is worked out on entry."""

    def __init__(self, frame: Frame, on_entry: set[int]) -> None:
        self._frame, self._on_entry = frame, on_entry
        self._held: dict[ir.Expr, ir.Let] = {}

    @property
    def lets(self) -> list[ir.Let]:
        return list(self._held.values())

    def taken_out(self, code: Any, span: Span | None = None) -> Any:
        if not isinstance(code, ir.Old):
            place = code.span if isinstance(code, ir.Located) else span
            return rebuilt(code, lambda part: self.taken_out(part, place))
        assert span
        later = [n for slot, n in free_locals([code]).items() if slot not in self._on_entry]
        hint = "name the value with `let`, before the `ask`"
        if may_fault(code):
            raise error("context", span, "after an `ask`, `old` takes nothing that can fault", hint)
        values = prod(each.high - each.low + 1 for each in later)
        limits.enforce(values, limits.OLD_VALUES, "values for `old` to keep", span, hint)
        return self._for_each(code, later, {})

    def _for_each(self, old: ir.Old, later: list[ir.Local], fixed: dict[int, ir.Expr]) -> ir.Expr:
        if later:
            local, *others = later
            values = map(build.const, range(local.low, local.high + 1))
            options = [self._for_each(old, others, fixed | {local.slot: n}) for n in values]
            return build.pick(build.binary("-", local, build.const(local.low)), options)
        value = Renaming(self._frame.local, {**free_locals([old]), **fixed})(old)
        if value not in self._held:
            self._held[value] = ir.Let(self._frame.local(OLD, old.low, old.high), value)
        return self._held[value].local
