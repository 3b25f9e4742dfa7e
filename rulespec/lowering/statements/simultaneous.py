"""Lowering a phase `by all`. A move is only recorded, and one automatic step carries all out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from rulespec import ir
from rulespec.diagnostics import Span, error
from rulespec.ir import analysis, build
from rulespec.lowering.core.program import Pick, Program, Scope
from rulespec.lowering.core.values import truth
from rulespec.lowering.expressions import actors, clauses
from rulespec.lowering.statements import blocks, choosers, picks
from rulespec.syntax import nodes


class _Option(NamedTuple):
    """An action as written, in the frame of the automatic step."""

    guard: tuple[ir.Clause, ...]
    body: ir.Block
    locals: tuple[ir.Local, ...]
    records: tuple[ir.Record, ...]

    def arguments(self, seat: ir.Expr) -> list[ir.Let]:
        loads = [load for each in self.records for load in each.loads(seat)]
        return list(map(ir.Let, self.locals, loads))


def lower(
    program: Program, declared: nodes.Phase, actions: Sequence[ir.Action]
) -> tuple[ir.Action, ...]:
    """The actions that only record. The automatic step is left in `program.simultaneous`."""
    scope, span = program.scope(declared.name), declared.span
    seat, which = actors.seat(program, declared), None
    if len(actions) > 1:
        names = ir.Family(f"{declared.name}.action", tuple(each.name for each in actions))
        which = _private(program, names.name, (), names.type, span)
    options = [_option(scope, declared, *each) for each in enumerate(actions)]
    step = _Step(scope, declared, seat, which, options)
    again = choosers.goto(scope, here := choosers.number(program, declared.name), span)
    moves = tuple(step.code())
    body = (*moves, *blocks.block(replace(scope, picks=step.picks), declared.body).code, *again)
    then = ir.Phase(declared.then_name, span, None, (), scope.procedure(body, span))
    records = tuple(record for each in options for record in each.records)
    about = ir.Simultaneous(here.value, seat, which, records, step.legality(), span)
    program.simultaneous.append((about, then))
    onward = choosers.onward(program, declared)
    return tuple(_recording(about, onward, *each) for each in enumerate(actions))


def _private(
    program: Program, name: str, indices: tuple[ir.Type, ...], type_: ir.Type, span: Span
) -> ir.Variable:
    return program.internal_variable(name, type_, span, (program.seats.type, *indices), "private")


def _option(scope: Scope, declared: nodes.Phase, number: int, action: ir.Action) -> _Option:
    program, written, records = scope.program, declared.actions[number], []
    for parameter, node in zip(action.parameters, written.parameters, strict=True):
        name, type_, kinds = f"{action.name}.{node.name}", parameter.type, parameter.handful
        if kinds:
            type_ = ir.number_range(0, max(each.high for each in parameter.locals))
        variable = _private(program, name, (parameter.type,) * kinds, type_, node.span)
        records.append(ir.Record(number, replace(parameter, secret=node.secret), variable))
    body = action.procedure.body[1:]
    for part in analysis.walk([*action.lets, *body]):
        if isinstance(part, ir.Pick) and part.index == build.load(program.phase):
            cause = f"there is no `actor` while the choices of `{declared.name}` are carried out"
            raise error("context", written.span, cause, "use the name that follows `by all`")
    first = scope.frame.slots
    scope.frame.slots += action.procedure.slots

    def moved(code: Any) -> Any:
        if isinstance(code, ir.Local):
            return replace(code, slot=first + code.slot)
        return analysis.rebuilt(code, moved)

    guard, locals_ = moved(action.guard), moved(action.procedure.parameters)
    return _Option(guard, moved(body), locals_, tuple(records))


def _recording(
    about: ir.Simultaneous, onward: ir.Procedure, number: int, action: ir.Action
) -> ir.Action:
    """Among several actions, which one was chosen is hidden too."""
    span, seat, (visit, *_) = about.span, build.load(about.seat), action.procedure.body
    code = [visit]
    if about.which:
        code.append(ir.Store(span, about.which, (seat,), build.const(number)))
    for record in (each for each in about.records if each.action == number):
        given = zip(record.loads(seat), record.parameter.locals, strict=True)
        code += (ir.Store(span, record.variable, load.indices, local) for load, local in given)
    code.append(ir.Run(span, onward, (build.binary("+", seat, build.ONE),)))
    procedure = replace(action.procedure, body=tuple(code))
    return replace(action, procedure=procedure, unseen=bool(about.which))


class _Step:
    def __init__(
        self,
        scope: Scope,
        declared: nodes.Phase,
        seat: ir.Variable,
        which: ir.Variable | None,
        options: Sequence[_Option],
    ) -> None:
        self._scope, self._declared, self._span = scope, declared, declared.span
        self._seat, self._which, self._options = seat, which, options
        self._seats = [build.const(each) for each in range(scope.program.players)]
        self.picks: dict[str, Pick] = {}

    def _choice(self, seat: ir.Expr) -> ir.Expr:
        """The action's number, or `NONE`."""
        chooses = build.call(choosers.test(self._scope.program, self._declared), [seat])
        number = build.load(self._which, [seat]) if self._which else build.ZERO
        return build.conditional(chooses, number, build.const(ir.NONE))

    def _as_seat(self, code: Any, seat: ir.Expr) -> Any:
        if isinstance(code, ir.Load) and code.variable is self._seat:
            return seat
        return analysis.rebuilt(code, lambda part: self._as_seat(part, seat))

    def code(self) -> Iterator[ir.Statement]:
        """All that was tested is worked out before any body changes the state."""
        span, held, series = self._span, clauses.Series(self._scope), clauses.Series(self._scope)
        choices = [held.hold(self._choice(seat), "choice") for seat in self._seats]
        each = series.each_of(self._scope.program.seats.type)
        bodies: list[ir.Statement] = [ir.Store(span, self._seat, (), each)]
        for number, option in enumerate(self._options):
            lets = self._tested(held, option, [_is(choice, number) for choice in choices], each)
            body = (*option.arguments(each), *lets, *option.body)
            bodies += _provided(span, _is(build.pick(each, choices), number), body)
        yield from held.lets
        for seat, choice in zip(self._seats, choices, strict=True):
            for number, option in enumerate(self._options):
                yield from _provided(span, _is(choice, number), tuple(self._reveals(option, seat)))
        yield ir.For(span, tuple(series.clauses), tuple(bodies))
        records = [record for option in self._options for record in option.records]
        held = clauses.Series(self._scope)
        self.picks = picks.named(held, self._declared, records, choices)
        yield from held.lets
        for variable in filter(None, (self._seat, self._which, *(n.variable for n in records))):
            series = clauses.Series(self._scope)
            at = tuple(map(series.each_of, variable.indices))
            yield series.around(span, ir.Store(span, variable, at, build.const(variable.initial)))

    def _tested(
        self, held: clauses.Series, option: _Option, chose: Sequence[ir.Expr], each: ir.Expr
    ) -> list[ir.Let]:
        """The `let`s of its guard, for the seat `each`, from values that are `held` for all."""
        lets, found = [each for each in option.guard if isinstance(each, ir.Let)], []
        for count, let in enumerate(lets, start=1):
            values, spare = [], build.const(let.local.low)
            for seat, did in zip(self._seats, chose, strict=True):
                so_far = (*option.arguments(seat), *self._as_seat(tuple(lets[:count]), seat))
                value = build.fold("first", so_far, let.local, self._span)
                values.append(held.hold(build.conditional(did, value, spare), let.local.name))
            found.append(ir.Let(let.local, build.pick(each, values)))
        return found

    def _reveals(self, option: _Option, seat: ir.Const) -> Iterator[ir.Reveal]:
        if which := self._which:
            name = ir.Scalar(build.load(which, [seat]), which.type.family)
            yield ir.Reveal(self._span, name, None, which.name)
        for record in (each for each in option.records if not each.parameter.secret):
            loads, family = record.loads(seat), record.parameter.type.family
            is_many = record.parameter.handful
            shown = ir.Handful(loads, family) if is_many else ir.Scalar(loads[0], family)
            text = f"{record.variable.name}[{self._scope.program.seats.label(seat.value)}]"
            yield ir.Reveal(self._span, shown, None, text)

    def legality(self) -> ir.Function:
        program, declared = self._scope.program, self._declared
        is_choosing, is_done = (
            build.binary("==", build.load(program.phase), choosers.number(program, name))
            for name in (declared.name, declared.then_name)
        )
        facts = []
        for seat in self._seats:
            is_past = build.all_of([is_choosing, build.binary("<", seat, build.load(self._seat))])
            for number, option in enumerate(self._options):
                chose = [build.any_of([is_done, is_past]), _is(self._choice(seat), number)]
                tests = (
                    ir.When(build.binary("<=", each.local, each.last))
                    if isinstance(each, ir.Loop)
                    else each
                    for each in self._as_seat(option.guard, seat)
                )
                is_legal = build.fold(
                    "any", (*option.arguments(seat), *tests), build.TRUE, self._span
                )
                facts.append(build.any_of([build.negation(build.all_of(chose)), is_legal]))
        return self._scope.function(truth(build.all_of(facts)), self._span)


def _is(choice: ir.Expr, number: int) -> ir.Expr:
    return build.binary("==", choice, build.const(number))


def _provided(span: Span, test: ir.Expr, code: ir.Block) -> ir.Block:
    if isinstance(test, ir.Const) or not code:
        return code if test.low else ()
    return (ir.If(span, test, code, ()),)
