"""Lowering what a player may choose: an action's parameters, and its `require`s."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from rulespec import ir, limits
from rulespec.diagnostics import InputError, Problems, each_of, error
from rulespec.ir import build
from rulespec.lowering.core import frames, operands
from rulespec.lowering.core.pauses import Choice
from rulespec.lowering.core.program import Scope
from rulespec.lowering.core.values import Value
from rulespec.lowering.expressions import calls, clauses
from rulespec.lowering.statements import decks
from rulespec.lowering.statements.bindings import let, resolved
from rulespec.syntax import nodes


def lower(
    scope: Scope, declared: nodes.Rule, problems: Problems, *, all_secret: bool = False
) -> tuple[Scope, Choice, nodes.Block]:
    """With the scope of the rest of the body, and that rest."""
    try:
        scope, choice = _parameters(scope, declared, all_secret=all_secret)
    except InputError as problem:
        problems.add(problem)
        scope, choice = scope.without(declared.parameters, problem), Choice((), (), ())
    body = tuple(resolved(scope, node) for node in declared.body)
    leading = enumerate(takewhile(lambda node: isinstance(node, nodes.Let | nodes.Require), body))
    opening = max((at + 1 for at, node in leading if isinstance(node, nodes.Require)), default=0)
    tests = list(choice.tests)
    for node in body[:opening]:
        if isinstance(node, nodes.Let):
            scope, lets = let(scope, node, problems)
            tests += lets
        elif isinstance(node, nodes.Require):
            with problems:
                tests.append(
                    ir.When(operands.condition(scope, node.condition), node.reason, node.span)
                )
    return scope, choice._replace(tests=tuple(tests)), body[opening:]


def _parameters(scope: Scope, declared: nodes.Rule, *, all_secret: bool) -> tuple[Scope, Choice]:
    nodes.by_name(declared.parameters)
    written = (each.type for each in declared.parameters if not each.is_narrowed)
    each_of((n for n in written if not isinstance(n, nodes.Container)), scope.program.type_of)
    parameters, scopes = [], [scope]
    for each in declared.parameters:
        shape = _shape(scope, each)
        scope, slots = calls.bind(scope, each, shape)
        scopes.append(scope)
        type_ = shape if isinstance(shape, ir.Type) else shape.family.type
        secret = each.secret or all_secret
        parameters.append(ir.Parameter(each.name, type_, slots, shape is not type_, secret))
    # Parameters take the first slots, so locals inside a handful's zone must come after them all.
    ranges = tuple(map(_range, scopes, declared.parameters, parameters))
    plain = [c for p, each in zip(parameters, ranges, strict=True) if not p.handful for c in each]
    limits.enforce(build.most_passes(plain), limits.MOVES_PER_ACTION, "moves", declared.span)
    tests = map(_narrowing, scopes, scopes[1:], declared.parameters, parameters)
    return scope, Choice(tuple(parameters), ranges, tuple(n for each in tests for n in each))


def _shape(scope: Scope, declared: nodes.Parameter) -> ir.Type | ir.Supply:
    wanted = declared.type
    trial = replace(scope, frame=frames.Frame("", scope.frame.slots))
    if isinstance(wanted, nodes.Container):
        if wanted.shape != "handful":
            hint = "did you mean `handful of ZONE`?"
            raise error("type", wanted.span, "a player cannot choose a whole zone", hint)
        return operands.zone(trial, wanted.of).zone.supply
    if not _has_domain(scope, declared):
        return scope.program.type_of(wanted)
    _, each = _members(trial, declared)
    if each.members:
        return ir.type_of(wanted.span.text, each.family, each.members)
    return each.type


def _has_domain(scope: Scope, declared: nodes.Parameter) -> bool:
    """Whether it is chosen from something other than a type."""
    wanted = declared.type
    is_type = scope.is_type(wanted) and not isinstance(wanted, nodes.Range)
    return declared.is_narrowed and not is_type and not isinstance(wanted, nodes.Container)


def _members(scope: Scope, declared: nodes.Parameter) -> tuple[Sequence[ir.Clause], Value]:
    unwritten = nodes.Name(replace(declared.span, length=0), declared.name)
    clause = nodes.Clause(declared.type.span, unwritten, declared.type, None, False, None)
    series = clauses.lower(scope, [clause])
    return series.clauses, operands.value(series.scope, unwritten)


def _range(
    scope: Scope, declared: nodes.Parameter, parameter: ir.Parameter
) -> tuple[ir.Clause, ...]:
    if isinstance(declared.type, nodes.Container):
        source = operands.zone(scope, declared.type.of)
        return tuple(
            ir.Loop(local, build.ZERO, decks.at_most(build.count(source, build.const(kind)), local))
            for kind, local in enumerate(parameter.locals)
        )
    (local,), type_ = parameter.locals, parameter.type
    loop = ir.Loop(local, build.const(type_.low), build.const(type_.high))
    return (loop, ir.When(build.within(local, type_))) if type_.members else (loop,)


def _narrowing(
    before: Scope, after: Scope, declared: nodes.Parameter, parameter: ir.Parameter
) -> list[ir.When]:
    """A reason belongs to the last test."""
    tests = []
    if _has_domain(before, declared):
        tests.append(_is_offered(before, declared, parameter.locals[0]))
    if test := declared.condition:
        tests.append(ir.When(operands.condition(after, test), None, test.span))
    if declared.reason is not None:
        if not tests:
            cause = f"every `{declared.name}` may be chosen, so this reason is never given"
            raise error("context", declared.span, cause, "remove it, or put `if TEST` before it")
        tests[-1] = ir.When(tests[-1].condition, declared.reason, tests[-1].span)
    return tests


def _is_offered(scope: Scope, declared: nodes.Parameter, chosen: ir.Local) -> ir.When:
    domain, span = declared.type, declared.span.through(declared.type.span)
    if isinstance(domain, nodes.Range):
        low, high = (operands.amount(scope, end) for end in (domain.low, domain.high))
        ends = build.binary("<=", low, chosen), build.binary("<=", chosen, high)
        return ir.When(build.all_of(ends), None, span)
    passes, each = _members(scope, declared)
    if (holder := _holder(scope, domain)) is not None:
        is_held = build.binary("<", build.ZERO, build.count(holder, chosen))
        return ir.When(is_held, None, span, takes_piece=isinstance(holder, ir.ZoneRef))
    is_met = build.binary("==", each.expr, chosen)
    return ir.When(build.fold("any", passes, is_met, span), None, span)


def _holder(scope: Scope, domain: nodes.Expr) -> ir.ZoneRef | ir.Handful | None:
    """Other domains, such as a list, are no operands."""
    try:
        found = operands.lower(scope, domain)
    except InputError:
        return None
    return None if isinstance(found, Value) else found
