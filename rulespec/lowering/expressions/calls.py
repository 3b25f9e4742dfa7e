"""Calls: their arguments and parameters, and the defines that they call.

A define or a rule that takes a zone is lowered afresh for each zone that it is given, so the
lowered form passes only integers: the zone's indices, or a handful's counts.
"""

from collections.abc import Callable, Sequence
from functools import partial

from rulespec import ir, limits
from rulespec.diagnostics import InputError, each_of, error
from rulespec.ir import build
from rulespec.lowering.core import constants, operands
from rulespec.lowering.core.program import Program, Scope, once
from rulespec.lowering.core.values import Value, mismatch, typed
from rulespec.lowering.declarations import members
from rulespec.plurals import counted
from rulespec.syntax import nodes

# What a parameter is given: a value of a type, an instance of a zone, or a handful of a supply.
Shape = ir.Type | ir.Zone | ir.Supply
Shapes = tuple[Shape, ...]
_Caller = Callable[[Sequence[ir.Expr]], Value]


def check_arity(callee: nodes.Name, parameters: Sequence[str], given: Sequence[nodes.Node]) -> None:
    if len(given) != len(parameters):
        form = f"{callee.name}({', '.join(parameters)})" if parameters else callee.name
        cause = f"`{callee.name}` takes {counted(len(parameters), 'argument')}, not {len(given)}"
        raise error("arity", callee.span, cause, f"did you mean `{form}`?")


def rule_as_value(name: nodes.Name) -> InputError:
    hint = (
        "a `define` gives a value anywhere; a plain rule with `return VALUE` gives one"
        " only as all that follows `if`, `if not`, `=` or `return`"
    )
    return error("type", name.span, f"`{name.name}` is a rule, which has no value here", hint)


def arguments(
    scope: Scope, declared: nodes.Define | nodes.Rule, at: nodes.Name, given: Sequence[nodes.Expr]
) -> tuple[Shapes, list[ir.Expr]]:
    scope.program.symbols.use(declared.keyword, at)
    check_arity(at, [each.name for each in declared.parameters], given)
    pairs = zip(declared.parameters, given, strict=True)
    found = each_of(pairs, lambda pair: _argument(scope, declared.name, *pair))
    return tuple(shape for shape, _ in found), [each for _, passed in found for each in passed]


def _argument(
    scope: Scope, callee: str, parameter: nodes.Parameter, node: nodes.Expr
) -> tuple[Shape, Sequence[ir.Expr]]:
    if not isinstance(wanted := parameter.type, nodes.Container):
        type_ = scope.program.type_of(wanted)
        return type_, [operands.fitted(scope, node, type_, f"`{parameter.name}` of `{callee}`")]
    supply = members.supply(scope.program, nodes.Name(wanted.of.span, wanted.of.span.text))
    is_row = wanted.shape == "row"
    found = operands.row(scope, node) if is_row else operands.lower(scope, node, supply.family)
    if isinstance(found, ir.ZoneRef) and found.zone.supply is supply:
        return found.zone, found.indices
    if isinstance(found, ir.Handful) and found.family == supply.family:
        return supply, [
            build.checked(count, ir.number_range(0, most), "the handful", node.span)
            for count, most in zip(found.counts, supply.ceilings, strict=True)
        ]
    hint = f"pass a zone or a handful of `{supply.family.name}`"
    raise mismatch(node.span, f"a {wanted.span.text}", found, hint)


def bind(
    scope: Scope, node: nodes.Name | nodes.Parameter, shape: Shape
) -> tuple[Scope, tuple[ir.Local, ...]]:
    """Makes the locals for one parameter."""
    new, name = scope.frame.local, node.name
    if isinstance(shape, ir.Type):
        local = new(name, shape.low, shape.high)
        return scope.bind(node, typed(local, shape), "parameter"), (local,)
    if isinstance(shape, ir.Zone):
        at = tuple(new(name, index.low, index.high) for index in shape.indices)
        return scope.bind(node, ir.ZoneRef(shape, at), "parameter"), at
    kinds = zip(shape.family.labels, shape.ceilings, strict=True)
    counts = tuple(new(f"{name}.{kind}", 0, most) for kind, most in kinds)
    return scope.bind(node, ir.Handful(counts, shape.family), "parameter"), counts


def enter(
    program: Program, declared: nodes.Define | nodes.Rule, shapes: Sequence[Shape]
) -> tuple[Scope, tuple[ir.Local, ...]]:
    nodes.by_name(declared.parameters)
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
        scope, more = bind(scope, parameter, shape)
        made += more
    return scope, made


def check_uncalled(
    program: Program,
    declared: nodes.Define | nodes.Rule,
    lower: Callable[[Program, nodes.Named, Shapes], object],
) -> None:
    """Only a call says which zone a parameter stands for, so a likely one is tried."""
    if program.specialisations[f"{declared.keyword} {declared.name}"]:
        return
    problems = []
    for takes_handfuls in (False, True):
        shapes = each_of(declared.parameters, partial(_likely_shape, program, takes_handfuls))
        if None in shapes:
            return
        try:
            lower(program, declared, tuple(each for each in shapes if each is not None))
            return
        except InputError as problem:
            problems.append(problem)
    # With several such parameters, the author may mean zones for some and handfuls for others.
    if common := [each for each in problems[0].diagnostics if each in problems[1].diagnostics]:
        raise InputError(*common)


def _likely_shape(
    program: Program, takes_handfuls: bool, parameter: nodes.Parameter
) -> Shape | None:
    """None for a row where there is no such zone, since a handful has no order."""
    if not isinstance(wanted := parameter.type, nodes.Container):
        return program.type_of(wanted)
    supply = members.supply(program, nodes.Name(wanted.of.span, wanted.of.span.text))
    is_row = wanted.shape == "row"
    fitting = (z for z in program.zones if z.supply is supply and bool(z.capacity) == is_row)
    if is_row:
        return next(fitting, None)
    return supply if takes_handfuls else next(fitting, supply)


@once
def lower_define(program: Program, name: nodes.Named, shapes: Shapes) -> _Caller:
    declared = program.declared(nodes.Define, "define")[name.name]
    scope, parameters = enter(program, declared, shapes)
    result = operands.value(scope, declared.value)
    program.note_type(declared, result.type)
    function = scope.function(result, declared.span, *parameters)
    plain = [shape for shape in shapes if isinstance(shape, ir.Type)]
    table = constants.tabulated(function, plain) if len(plain) == len(shapes) else None
    call = partial(build.lookup, table) if table else partial(build.call, function)
    return lambda passed: Value(call(passed), result.family, result.members)


def define(
    scope: Scope, declared: nodes.Define, at: nodes.Name, given: Sequence[nodes.Expr]
) -> Value:
    shapes, passed = arguments(scope, declared, at, given)
    return lower_define(scope.program, at, shapes)(passed)
