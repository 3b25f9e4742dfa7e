"""Lowering phases and actions."""

from dataclasses import replace
from itertools import takewhile

from rulespec import ir, limits
from rulespec.diagnostics import InputError, Problems, each_of, error
from rulespec.ir import analysis, build
from rulespec.lowering.core import frames, operands
from rulespec.lowering.core.program import Program, Scope
from rulespec.lowering.expressions import actors, calls
from rulespec.lowering.statements import blocks
from rulespec.lowering.statements.snapshots import Snapshot
from rulespec.syntax import nodes


def phase(program: Program, declared: nodes.Phase) -> ir.Phase:
    name, span = declared.name, declared.span
    scope = program.scope(name)
    if name == "over":
        raise error("duplicate", span, "`over` is the phase after the end", "choose another name")
    if declared.actor is None:
        body = blocks.block(scope, declared.body, ir.Site("phase", name, "", span, declared.notes))
        if not body.leaves:
            cause = f"a path through `{name}` ends in neither `goto` nor `end`"
            raise error("falls-through", span, cause, "finish the phase with `goto PHASE` or `end`")
        return ir.Phase(name, span, None, (), scope.procedure(body.code, span))
    if declared.each and len(declared.actions) != 1:
        hint = "make the choice a parameter of one action, since an action's name is public"
        raise error("context", span, "a phase `by each` player has one action", hint)
    seat = actors.seat(program, declared) if declared.each else None
    by = None
    with program.problems, limits.nesting(span):
        by = actors.of_phase(program, declared)
    actions = program.each(declared.actions, lambda each: _action(program, declared, each, seat))
    return ir.Phase(name, span, by, actions, None)


def _action(
    program: Program, within: nodes.Phase, declared: nodes.Rule, seat: ir.Variable | None
) -> ir.Action:
    scope = actors.scope_within(program, declared.name, within)
    problems = Problems()
    if declared.unseen and within.each:
        cause = "everybody knows that each player makes this move, and its arguments are secret"
        problems.add(error("context", declared.span, cause, "remove `unseen`"))
    try:
        all_secret = within.each or declared.unseen
        scope, parameters, choices = _parameters(scope, declared, all_secret=all_secret)
    except InputError as problem:
        problems.add(problem)
        scope = scope.without(declared.parameters, problem)
    body = [blocks.resolved(scope, node) for node in declared.body]
    leading = enumerate(takewhile(lambda node: isinstance(node, nodes.Let | nodes.Require), body))
    opening = max((at + 1 for at, node in leading if isinstance(node, nodes.Require)), default=0)
    tests: list[ir.Clause] = []
    for node in body[:opening]:
        if isinstance(node, nodes.Let):
            scope, lets = blocks.let(scope, node, problems)
            tests += lets
        elif isinstance(node, nodes.Require):
            with problems:
                test = operands.condition(scope, node.condition)
                tests += [] if test == build.TRUE else [ir.When(test, node.reason, node.span)]
    site = ir.Site("action", declared.name, within.name, declared.span, declared.notes)
    with problems:
        code = blocks.block(scope, body[opening:], site).code
    problems.raise_any()
    if seat:
        code = _one_go(Scope(program, scope.frame), within, seat, code)
    slots = tuple(local for each in parameters for local in each.locals)
    guard = _interleave(choices, tests)
    frames.check_guard(guard, parameters, declared.span)
    procedure = scope.procedure(code, declared.span, *slots)
    return ir.Action(declared.name, tuple(parameters), guard, procedure, declared.unseen)


def _parameters(
    scope: Scope, declared: nodes.Rule, *, all_secret: bool
) -> tuple[Scope, list[ir.Parameter], list[list[ir.Clause]]]:
    """Also, for each parameter, the clauses that run through its values."""
    nodes.by_name(declared.parameters)
    written = (each.type for each in declared.parameters)
    each_of((n for n in written if not isinstance(n, nodes.Container)), scope.program.type_of)
    parameters, scopes = [], []
    for each in declared.parameters:
        scopes.append(scope)
        shape = _shape(scope, each.type)
        scope, slots = calls.bind(scope, each, shape)
        type_ = shape if isinstance(shape, ir.Type) else shape.family.type
        secret = each.secret or all_secret
        parameters.append(ir.Parameter(each.name, type_, slots, shape is not type_, secret))
    # Parameters take the first slots, so locals inside a handful's zone must come after them all.
    choices = list(map(_choices, scopes, declared.parameters, parameters))
    plain = [c for p, each in zip(parameters, choices, strict=True) if not p.handful for c in each]
    limits.enforce(build.most_passes(plain), limits.MOVES_PER_ACTION, "moves", declared.span)
    return scope, parameters, choices


def _shape(scope: Scope, wanted: nodes.Expr) -> ir.Type | ir.Supply:
    if not isinstance(wanted, nodes.Container):
        return scope.program.type_of(wanted)
    if wanted.shape != "handful":
        hint = "did you mean `handful of ZONE`?"
        raise error("type", wanted.span, "a player cannot choose a whole zone", hint)
    trial = replace(scope, frame=frames.Frame("", scope.frame.slots))
    return operands.zone(trial, wanted.of).zone.supply


def _choices(scope: Scope, declared: nodes.Parameter, parameter: ir.Parameter) -> list[ir.Clause]:
    if isinstance(declared.type, nodes.Container):
        source = operands.zone(scope, declared.type.of)
        return [
            ir.Loop(local, build.ZERO, build.count(source, build.const(kind)))
            for kind, local in enumerate(parameter.locals)
        ]
    (local,), type_ = parameter.locals, parameter.type
    loop = ir.Loop(local, build.const(type_.low), build.const(type_.high))
    return [loop, ir.When(build.within(local, type_))] if type_.members else [loop]


def _interleave(choices: list[list[ir.Clause]], tests: list[ir.Clause]) -> tuple[ir.Clause, ...]:
    """Keeps both orders, and puts each test before the arguments that nothing so far has read."""
    guard: list[ir.Clause] = []
    waiting = list(choices)
    for test in tests:
        read = analysis.slots_read(test)
        while any(
            isinstance(c, ir.Loop) and c.local.slot in read for each in waiting for c in each
        ):
            guard += waiting.pop(0)
        guard.append(test)
    return (*guard, *(clause for each in waiting for clause in each))


def _one_go(scope: Scope, declared: nodes.Phase, seat: ir.Variable, body: ir.Block) -> ir.Block:
    """A go in a phase `by each` player, and then the next seat, or after the last, `then`."""
    span, over = declared.span, build.const(len(scope.program.phases))
    for part in analysis.walk(body):
        if isinstance(part, ir.Goto) and part.phase != over:
            cause = f"this `goto` would leave `{declared.name}` before everybody has chosen"
            raise error("context", part.span, cause, "move it to the `then:` block")
    here = build.load(seat)
    following = build.binary("%", build.binary("+", here, build.ONE), build.const(seat.type.width))
    then = blocks.block(scope, declared.body).code
    is_first = build.binary("==", here, build.ZERO)
    snapshot = Snapshot(scope, seat, body, span)
    if scope.program.players > 1:
        then = snapshot.looking_back(then)
    opening = [ir.If(span, is_first, tuple(snapshot.save), ())] if snapshot.save else []
    closing = ir.If(span, is_first, (*snapshot.clear, *then), ())
    return (*opening, *body, ir.Store(span, seat, (), following), closing)
