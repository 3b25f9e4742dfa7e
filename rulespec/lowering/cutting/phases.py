"""The phase of each ask. Its actions run the ask's body, and then the rest of each caller."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from rulespec import ir
from rulespec.diagnostics import Span, error
from rulespec.ir import build
from rulespec.ir.analysis import may_fault, reads_hidden
from rulespec.ir.renaming import Renaming
from rulespec.lowering.core.pauses import Choice, Pause
from rulespec.lowering.core.program import Program, Scope
from rulespec.lowering.core.values import Value
from rulespec.lowering.cutting.effects import Effect, Effects, Stop
from rulespec.lowering.cutting.keeping import Keeping, cleared
from rulespec.lowering.cutting.procedures import Procedures


def cut(program: Program, phases: tuple[ir.Phase, ...]) -> tuple[ir.Phase, ...]:
    """The phases that the spec declares, and then those of its asks."""
    if not program.asks:
        return phases
    cutter = _Cutter(program, phases)
    asks = [
        replace(cutter.ask(name, span), may_decline=ask.may_decline)
        for span, (name, ask) in program.asks.items()
    ]
    program.askers.update((each.name, each.actor) for each in asks if each.actor)
    return (*map(cutter.declared, phases), *asks)


class _Cutter:
    def __init__(self, program: Program, phases: Sequence[ir.Phase]) -> None:
        self._program, self._effects = program, Effects(phases)
        self._keeping = Keeping(program, self._effects)
        self._procedures = Procedures(program, self._effects, self._keeping)
        self._origin = cache(self._origin_of)

    def _origin_of(self, effect: Effect) -> ir.Expr:
        """The phase in which play began what has led to it."""
        if effect.origin is not None:
            return build.const(effect.origin)
        callers = [self._origin(stop.within) for stop in effect.callers]
        if len(set(callers)) == 1:
            return callers[0]
        found = build.pick(self._keeping.returns[effect.procedure], callers)
        scope, span = self._program.scope("phase"), effect.procedure.span
        return build.call(scope.function(Value(found, self._program.phase_names), span), [])

    def declared(self, phase: ir.Phase) -> ir.Phase:
        def started(procedure: ir.Procedure) -> ir.Procedure:
            return (
                self._procedures.started(procedure)
                if procedure in self._effects.found
                else procedure
            )

        actions = tuple(replace(n, procedure=started(n.procedure)) for n in phase.actions)
        return replace(
            phase, actions=actions, procedure=phase.procedure and started(phase.procedure)
        )

    def ask(self, name: str, span: Span) -> ir.Phase:
        """A rule may be lowered several times, so one ask can stand at several stops."""
        program = self._program
        if not (stops := self._keeping.asking.get(name)):
            return _never_asked(program, name, span)
        scope, waiting = program.scope(name), self._keeping.waiting[name]
        origins = [self._origin(each.within) for each in stops]
        program.origins[program.phase_names.numbers[name]] = _either(waiting, origins)
        players = [self._arguments(scope, each)[0] for each in stops]
        actor = scope.function(Value(_either(waiting, players), program.seats), span)
        actions = (self._action(stops, number) for number in range(len(_pause(stops[0]).offers)))
        return ir.Phase(name, span, actor, tuple(actions), None, self._about(name, stops))

    def _arguments(self, scope: Scope, stop: Stop) -> tuple[ir.Expr, ...]:
        kept = {each.local.slot: each.value for each in self._keeping.locals[stop]}
        return Renaming(scope.frame.local, kept)(stop.run.arguments)

    def _about(self, name: str, stops: Sequence[Stop]) -> tuple[ir.Function, ...]:
        found = []
        for word, first in _pause(stops[0]).named:
            scope, values = self._program.scope(word), []
            for stop in stops:
                if value := dict(_pause(stop).named).get(word):
                    given = dict(enumerate(self._arguments(scope, stop)))
                    values.append(Renaming(scope.frame.local, given)(value.expr))
            if len(values) == len(stops):
                either = Value(_either(self._keeping.waiting[name], values), first.family)
                found += (
                    []
                    if reads_hidden([either.expr]) or may_fault(either.expr)
                    else [scope.function(either, stops[0].run.span)]
                )
        return tuple(found)

    def _action(self, stops: Sequence[Stop], number: int) -> ir.Action:
        offer = (pause := _pause(stops[0])).offers[number]
        scope, span = self._program.scope(offer.body.name), offer.body.span
        parameters, waiting = _parameters(scope, offer.choice), self._keeping.waiting[pause.name]
        chosen = tuple(local for each in parameters for local in each.locals)
        choices, here = [], {}
        opening: list[ir.Statement] = [offer.visit]
        # It is clear already, but so no proof needs to know that.
        opening += cleared([build.load(flag)] if (flag := self._program.exit) else [], span)
        bodies: dict[Stop, ir.Block] = {}
        for at, stop in enumerate(stops):
            _, choice, body = _pause(stop).offers[number]
            if [each.type for each in choice.parameters] != [each.type for each in parameters]:
                cause = f"the parameters of `{body.name}` have other types for another zone"
                raise error("type", span, cause, "give them fixed types, and narrow them with `if`")
            given = (*self._arguments(scope, stop), *chosen)
            rename = Renaming(scope.frame.local, dict(enumerate(given)))
            choices.append(Choice(parameters, rename(choice.ranges), rename(choice.tests)))
            here[stop] = _held(scope, build.binary("==", waiting, build.const(at)), opening)
            lets: list[ir.Statement] = []
            held = [_held(scope, each, lets) for each in (*self._arguments(scope, stop), *chosen)]
            spent = [waiting, *(n.value for n in self._keeping.locals[stop] if not n.is_live)]
            bodies[stop] = (
                *lets,
                *cleared(spent, span),
                *self._procedures.calling(stop, body, held),
            )
        steps = [(here[stop], bodies[stop]) for stop in stops]
        for stop, test in self._stack(scope, here, opening):
            steps.append((test, (ir.Run(span, self._procedures.resumed(stop), ()),)))
        # Every effect ends by leaving, so the last is the only one left.
        *others, (_, last) = steps
        for test, code in others:
            opening += code if test == build.TRUE else [ir.If(span, test, code, ())]
        procedure = scope.procedure((*opening, *last), span, *chosen)
        return ir.Action(offer.body.name, parameters, _merged(waiting, choices).guard, procedure)

    def _stack(
        self, scope: Scope, here: dict[Stop, ir.Expr], lets: list[ir.Statement]
    ) -> list[tuple[Stop, ir.Expr]]:
        """The stops that may be waiting, the innermost first, each with the test that it is."""
        tests, found = dict(here), []
        for effect in self._effects.found.values():
            if own := [(stop, tests[stop]) for stop in effect.stops.values() if stop in tests]:
                found += own
                is_waiting = _held(scope, build.any_of(test for _, test in own), lets)
                for stop, test in self._returns(effect, is_waiting):
                    tests[stop] = _held(
                        scope, build.any_of([tests.get(stop, build.FALSE), test]), lets
                    )
        return found

    def _returns(self, effect: Effect, is_waiting: ir.Expr) -> list[tuple[Stop, ir.Expr]]:
        returns = self._keeping.returns[effect.procedure]
        return [
            (stop, build.all_of([is_waiting, build.binary("==", returns, build.const(at))]))
            for at, stop in enumerate(effect.callers)
        ]


def _pause(stop: Stop) -> Pause:
    assert stop.pause
    return stop.pause


def _held(scope: Scope, value: ir.Expr, lets: list[ir.Statement]) -> ir.Expr:
    if isinstance(value, ir.Const | ir.Local):
        return value
    lets.append(ir.Let(local := scope.frame.local("held", value.low, value.high), value))
    return local


def _either(waiting: ir.Expr, values: Sequence[ir.Expr]) -> ir.Expr:
    return values[0] if len(set(values)) == 1 else build.pick(waiting, values)


def _parameters(scope: Scope, choice: Choice) -> tuple[ir.Parameter, ...]:
    rename = Renaming(scope.frame.local)
    return tuple(replace(each, locals=rename(each.locals)) for each in choice.parameters)


def _merged(waiting: ir.Expr, choices: Sequence[Choice]) -> Choice:
    """They come from one text, so they have the same ranges and `require`s, in the same order."""
    first = choices[0]
    ranges = tuple(
        tuple(_same_clause(waiting, alike) for alike in zip(*each, strict=True))
        for each in zip(*(choice.ranges for choice in choices), strict=True)
    )
    tests: list[ir.Let | ir.When] = []
    left = [iter(choice.tests) for choice in choices]
    for require in (each for each in first.tests if isinstance(each, ir.When)):
        conditions = []
        for at, clauses in enumerate(left):
            is_here = build.binary("==", waiting, build.const(at))
            while isinstance(clause := next(clauses), ir.Let):
                spare = build.const(clause.local.low)
                tests.append(replace(clause, value=build.conditional(is_here, clause.value, spare)))
            conditions.append(clause.condition)
        tests.append(replace(require, condition=_either(waiting, conditions)))
    return Choice(first.parameters, ranges, tuple(tests))


def _same_clause(waiting: ir.Expr, alike: Sequence[ir.Clause]) -> ir.Clause:
    ends = [each.last for each in alike if isinstance(each, ir.Loop)]
    return (
        replace(alike[0], last=_either(waiting, ends))
        if isinstance(alike[0], ir.Loop)
        else alike[0]
    )


def _never_asked(program: Program, name: str, span: Span) -> ir.Phase:
    """Constants have cut it off, but cases and strategies may still name its actions."""
    actions = []
    for _, choice, body in program.pauses[name].offers if name in program.pauses else ():
        scope = program.scope(body.name)
        parameters = _parameters(scope, choice)
        chosen = [local for each in parameters for local in each.locals]
        firsts = [0 if each.handful else each.type.low for each in parameters for _ in each.locals]
        guard = (
            ir.Loop(n, build.const(v), build.const(v)) for n, v in zip(chosen, firsts, strict=True)
        )
        ending = scope.procedure((ir.Goto(span, build.const(program.over)),), body.span, *chosen)
        actions.append(ir.Action(body.name, parameters, tuple(guard), ending))
    nobody = program.scope(name).function(Value(build.ZERO, program.seats), span)
    return ir.Phase(name, span, nobody, tuple(actions), None)
