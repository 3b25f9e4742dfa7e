"""Lowering phases and actions."""

from rulespec import ir, limits
from rulespec.diagnostics import Problems, error
from rulespec.ir import analysis, build
from rulespec.lowering.core import frames
from rulespec.lowering.core.program import Program, Scope
from rulespec.lowering.expressions import actors
from rulespec.lowering.statements import blocks, choices, simultaneous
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
    if declared.is_simultaneous and not declared.actions:
        raise error("context", span, f"`{name}` has no action", "add one, for each to choose")
    if declared.each and not declared.is_simultaneous and len(declared.actions) != 1:
        hint = "write `by all`, or make the choice a parameter, since an action's name is public"
        raise error("context", span, "a phase `by each` player has one action", hint)
    seat = actors.seat(program, declared) if declared.each else None
    by = None
    with program.problems, limits.nesting(span):
        by = actors.of_phase(program, declared)
    actions = program.each(declared.actions, lambda each: _action(program, declared, each, seat))
    if declared.is_simultaneous and len(actions) == len(declared.actions):
        actions = simultaneous.lower(program, declared, actions)
    return ir.Phase(name, span, by, actions, None)


def _action(
    program: Program, within: nodes.Phase, declared: nodes.Rule, seat: ir.Variable | None
) -> ir.Action:
    scope = actors.scope_within(program, declared.name, within)
    problems = Problems()
    if declared.unseen and within.each:
        cause = "everybody knows that each player makes this move, and its arguments are secret"
        problems.add(error("context", declared.span, cause, "remove `unseen`"))
    all_secret = within.each or declared.unseen
    scope, choice, body = choices.lower(scope, declared, problems, all_secret=all_secret)
    site = ir.Site("action", declared.name, within.name, declared.span, declared.notes)
    with problems:
        code = blocks.block(scope, body, site).code
    problems.raise_any()
    if seat:
        _refuse_goto(program, within, code)
    if seat and not within.is_simultaneous:
        code = _one_go(Scope(program, scope.frame), within, seat, code)
    guard = choice.guard
    frames.check_guard(guard, choice.parameters, declared.span)
    procedure = scope.procedure(code, declared.span, *choice.locals)
    return ir.Action(declared.name, choice.parameters, guard, procedure, declared.unseen)


def _refuse_goto(program: Program, declared: nodes.Phase, body: ir.Block) -> None:
    for part in analysis.walk(body):
        if isinstance(part, ir.Goto) and part.phase != build.const(program.over):
            cause = f"this `goto` would leave `{declared.name}` before everybody has chosen"
            raise error("context", part.span, cause, "move it to the `then:` block")


def _one_go(scope: Scope, declared: nodes.Phase, seat: ir.Variable, body: ir.Block) -> ir.Block:
    """A go in a phase `by each` player, and then the next seat, or after the last, `then`."""
    span = declared.span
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
