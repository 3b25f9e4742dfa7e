"""Defines and rules, and calls of them.

One that takes a zone is lowered afresh for each zone that it is given, so the lowered form passes
only integers: the zone's indices, or a handful's counts.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from rulespec import ir, limits
from rulespec.diagnostics import InputError, Span, clash, each_of, error
from rulespec.ir import build
from rulespec.lowering.core import constants
from rulespec.lowering.core.program import Program
from rulespec.lowering.core.scope import Scope, Value, mismatch, number, typed
from rulespec.lowering.declarations import families
from rulespec.lowering.expressions import operators, types
from rulespec.lowering.statements import blocks
from rulespec.syntax import nodes

# What a parameter is given: a value of a type, an instance of a zone, or a handful of a supply.
Shape = ir.Type | ir.Zone | ir.Supply


@dataclass(frozen=True)
class _Define:
    function: ir.Function
    members: tuple[int, ...] | None
    table: ir.Table | None


def check_arity(callee: nodes.Name, parameters: Sequence[str], given: Sequence[nodes.Node]) -> None:
    if len(given) != len(parameters):
        wanted = f"{len(parameters)} argument{'' if len(parameters) == 1 else 's'}"
        form = f"{callee.name}({', '.join(parameters)})" if parameters else callee.name
        cause = f"`{callee.name}` takes {wanted}, not {len(given)}"
        raise error("arity", callee.span, cause, f"did you mean `{form}`?")


def check_distinct(parameters: Sequence[nodes.Parameter]) -> None:
    seen: dict[str, nodes.Parameter] = {}
    for each in parameters:
        if seen.setdefault(each.name, each) is not each:
            raise clash(f"`{each.name}`", each.span, seen[each.name].span)


def arguments(
    scope: Scope, declared: nodes.Define | nodes.Rule, at: nodes.Name, given: Sequence[nodes.Expr]
) -> tuple[tuple[Shape, ...], list[ir.Expr]]:
    check_arity(at, [each.name for each in declared.parameters], given)
    shapes: list[Shape] = []
    passed: list[ir.Expr] = []
    for parameter, node in zip(declared.parameters, given, strict=True):
        if not isinstance(wanted := parameter.type, nodes.Container):
            shapes.append(type_ := types.resolve(scope.program.scope(), wanted))
            what = f"`{parameter.name}` of `{declared.name}`"
            passed.append(operators.fitted(scope, node, type_, what))
            continue
        supply = families.supply(scope.program, nodes.Name(wanted.of.span, wanted.of.span.text))
        is_row = wanted.shape == "row"
        found = (
            operators.row(scope, node) if is_row else operators.thing(scope, node, supply.family)
        )
        if isinstance(found, ir.ZoneRef) and found.zone.supply is supply:
            shapes.append(found.zone)
            passed += found.indices
        elif isinstance(found, ir.Handful) and found.family == supply.family:
            shapes.append(supply)
            passed += (
                build.checked(count, ir.number_range(0, most), "the handful", node.span)
                for count, most in zip(found.counts, supply.ceilings, strict=True)
            )
        else:
            hint = f"pass a zone or a handful of `{supply.family.name}`"
            raise mismatch(node.span, f"a {wanted.span.text}", found, hint)
    return tuple(shapes), passed


def bind(scope: Scope, name: str, shape: Shape) -> tuple[Scope, tuple[ir.Local, ...]]:
    """Makes the locals for one parameter."""
    new = scope.frame.local
    if isinstance(shape, ir.Type):
        local = new(name, shape.low, shape.high)
        return scope.bind(name, typed(local, shape)), (local,)
    if isinstance(shape, ir.Zone):
        at = tuple(new(name, index.low, index.high) for index in shape.indices)
        return scope.bind(name, ir.ZoneRef(shape, at)), at
    kinds = zip(shape.family.labels, shape.ceilings, strict=True)
    counts = tuple(new(f"{name}.{kind}", 0, most) for kind, most in kinds)
    return scope.bind(name, ir.Handful(counts, shape.family)), counts


def _enter(
    program: Program, declared: nodes.Define | nodes.Rule, shapes: Sequence[Shape]
) -> tuple[Scope, tuple[ir.Local, ...]]:
    check_distinct(declared.parameters)
    program.specialisations[key := f"{declared.keyword} {declared.name}"] += 1
    what = f"combinations of zones given to `{declared.name}`"
    limits.enforce(program.specialisations[key], limits.SPECIALISATIONS, what, declared.span)
    given = (s.name if isinstance(s, ir.Zone) else "" for s in shapes if not isinstance(s, ir.Type))
    scope = program.scope(declared.name + "".join(f"<{name}>" for name in given))
    made: tuple[ir.Local, ...] = ()
    for parameter, shape in zip(declared.parameters, shapes, strict=True):
        if parameter.secret:
            hint = "remove `secret`"
            raise error("context", parameter.span, "only an action's argument is secret", hint)
        scope, more = bind(scope, parameter.name, shape)
        made += more
    return scope, made


def check_uncalled(program: Program, declared: nodes.Define | nodes.Rule) -> None:
    """Only a call says which zone a parameter stands for, so a likely one is tried."""
    if program.specialisations[f"{declared.keyword} {declared.name}"]:
        return
    problems = []
    for takes_handfuls in (False, True):
        shapes = tuple(_likely_shape(program, p.type, takes_handfuls) for p in declared.parameters)
        try:
            if isinstance(declared, nodes.Define):
                lower_define(program, declared, shapes, declared.span)
            else:
                lower_rule(program, declared, shapes, declared.span)
            return
        except InputError as problem:
            problems.append(problem)
    # With several such parameters, the author may mean zones for some and handfuls for others.
    if common := [each for each in problems[0].diagnostics if each in problems[1].diagnostics]:
        raise InputError(*common)


def _likely_shape(program: Program, wanted: nodes.Expr, takes_handfuls: bool) -> Shape:
    if not isinstance(wanted, nodes.Container):
        return types.resolve(program.scope(), wanted)
    supply = families.supply(program, nodes.Name(wanted.of.span, wanted.of.span.text))
    is_row = wanted.shape == "row"
    fitting = (z for z in program.zones if z.supply is supply and bool(z.capacity) == is_row)
    return supply if takes_handfuls and not is_row else next(fitting, supply)


def lower_define(
    program: Program, declared: nodes.Define, shapes: tuple[Shape, ...], at: Span
) -> _Define:
    def lower() -> _Define:
        scope, parameters = _enter(program, declared, shapes)
        result = operators.value(scope, declared.value)
        function = scope.function(result, declared.span, *parameters)
        plain = [shape for shape in shapes if isinstance(shape, ir.Type)]
        table = constants.tabulated(function, plain) if len(plain) == len(shapes) else None
        return _Define(function, result.members, table)

    return program.once(("define", declared.name, shapes), declared.name, at, lower)


def define(
    scope: Scope, declared: nodes.Define, at: nodes.Name, given: Sequence[nodes.Expr]
) -> Value:
    shapes, passed = arguments(scope, declared, at, given)
    lowered = lower_define(scope.program, declared, shapes, at.span)
    function, table = lowered.function, lowered.table
    result = build.lookup(table, passed) if table else build.call(function, passed)
    return Value(result, function.family, lowered.members)


def lower_rule(
    program: Program, declared: nodes.Rule, shapes: tuple[Shape, ...], at: Span
) -> tuple[ir.Procedure, bool]:
    """The rule, and whether every path through it leaves the step."""

    def lower() -> tuple[ir.Procedure, bool]:
        scope, parameters = _enter(program, declared, shapes)
        site = ir.Site("rule", declared.name, "", declared.span, declared.notes)
        body = blocks.block(scope, declared.body, site)
        return scope.procedure(body.code, site.span, *parameters), body.leaves

    return program.once(("rule", declared.name, shapes), declared.name, at, lower)


def rule(scope: Scope, declared: nodes.Rule, node: nodes.RuleCall) -> blocks.Lowered:
    shapes, passed = arguments(scope, declared, node.rule, node.arguments)
    procedure, leaves = lower_rule(scope.program, declared, shapes, node.rule.span)
    return blocks.Lowered((ir.Run(node.span, procedure, tuple(passed)),), leaves)


def ranking(program: Program) -> tuple[ir.Function, ...]:
    """The keys, each a function of a seat. With no `ranking`, everybody scores 0."""
    declared = program.declared(nodes.Ranking, "ranking").get("")
    span = declared.span if declared else Span("")

    def key(position: int, node: nodes.Expr | None) -> ir.Function:
        name = declared.player.name if declared else "p"
        scope, seat = bind(program.scope(f"key {position}"), name, program.seats.type)
        value = operators.value(scope, node) if node else number(build.ZERO)
        return scope.function(value, node.span if node else span, *seat)

    def lower() -> tuple[ir.Function, ...]:
        keys = declared.keys if declared else (None,)
        return each_of(enumerate(keys, start=1), lambda numbered: key(*numbered))

    return program.once("ranking", "ranking", span, lower)
