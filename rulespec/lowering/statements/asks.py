"""Lowering `ask` to the call of a `Pause`, at which `cutting` later cuts the effect."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rulespec import ir, limits
from rulespec.diagnostics import InputError, Problems, Span, error
from rulespec.ir import build
from rulespec.ir.renaming import Renaming, free_locals
from rulespec.lowering.core import frames, operands
from rulespec.lowering.core.pauses import Choice, Offer, Pause
from rulespec.lowering.core.program import Scope
from rulespec.lowering.core.values import Value
from rulespec.lowering.expressions import actors, clauses
from rulespec.lowering.statements import choices
from rulespec.syntax import nodes

# Code, and whether every path through it leaves the step.
_Lowered = tuple[ir.Block, bool]
_Lower = Callable[[Scope, nodes.Block], _Lowered]


def ask(scope: Scope, node: nodes.Ask, block: _Lower) -> _Lowered:
    program, span, problems = scope.program, node.span, Problems()
    if span not in program.asks:
        raise in_an_opening(span)
    name, held = program.asks[span][0], clauses.Series(scope)
    with problems:
        player = operands.player(scope, node.player)
        # Anything else is worked out in the ask's own phase, where nothing has changed yet.
        player = held.hold(player, "player") if actors.reads_phase(program, [player]) else player
    asked = scope.frame.local("actor", 0, program.players - 1)
    inside = scope
    if not scope.is_declared("actor") or scope.binders.get("actor", ("",))[0] == "asked":
        unwritten = nodes.Name(replace(span, length=0), "actor")
        inside = scope.bind(unwritten, Value(asked, program.seats), "asked")
    has_else = node.may_decline or node.if_able
    declared = list(node.actions[:1] if has_else else node.actions)
    first_own, parts = scope.frame.slots, []
    for action in declared:
        with problems:
            parts.append(_action(inside, action, block))
    if has_else:
        declared.append(replace(node.actions[-1], name="decline"))
        with problems:
            parts.append(
                (Choice((), (), ()), *block(_own_frame(inside, "decline"), node.otherwise))
            )
    problems.raise_any()
    read = free_locals(n for choice, body, _ in parts for n in (*choice.guard, *body))
    inputs = (asked, *(n for slot, n in read.items() if slot < first_own and n != asked))
    closed = [
        _closed(n, inputs, choice, body)
        for n, (choice, body, _) in zip(declared, parts, strict=True)
    ]
    sites = (ir.Site("action", n.name, name, n.span, n.notes) for n in node.actions)
    offers = tuple(Offer(program.visit(n), *each) for n, each in zip(sites, closed, strict=False))
    arguments = (player, *inputs[1:])
    code: ir.Block = (ir.Run(span, _pause(scope, name, span, inputs, offers, player), arguments),)
    if node.if_able:
        skip = (ir.Run(span, closed[1][1], arguments),) if node.otherwise else ()
        code = (ir.If(span, _is_able(scope, node, offers[0], arguments), code, skip),)
    return (*held.lets, *code), all(leaves for *_, leaves in parts)


def in_an_opening(span: Span) -> InputError:
    hint = "set up the table as it was before, and `play` the move that leads to the ask"
    return error("context", span, "a `given` or a `position` cannot stop to `ask`", hint)


def _own_frame(scope: Scope, name: str) -> Scope:
    """Its locals are numbered on from those around it."""
    return replace(scope, frame=frames.Frame(name, scope.frame.slots))


def _action(scope: Scope, declared: nodes.Rule, block: _Lower) -> tuple[Choice, ir.Block, bool]:
    problems = Problems()
    scope, choice, rest = choices.lower(_own_frame(scope, declared.name), declared, problems)
    with problems:
        code, leaves = block(scope, rest)
    problems.raise_any()
    frames.check_guard(choice.guard, choice.parameters, declared.span)
    return choice, (*(n for n in choice.tests if isinstance(n, ir.Let)), *code), leaves


def _closed(
    declared: nodes.Rule, inputs: Sequence[ir.Local], choice: Choice, body: ir.Block
) -> tuple[Choice, ir.Procedure]:
    frame = frames.Frame(declared.name)
    rename = Renaming(frame.local)
    taken = rename((*inputs, *choice.locals))
    parameters = tuple(replace(each, locals=rename(each.locals)) for each in choice.parameters)
    choice, body = Choice(parameters, rename(choice.ranges), rename(choice.tests)), rename(body)
    procedure = ir.Procedure(declared.name, taken, frame.slots, body, declared.span)
    return choice, frames.within_limits(procedure)


def _pause(
    scope: Scope,
    name: str,
    span: Span,
    inputs: Sequence[ir.Local],
    offers: tuple[Offer, ...],
    player: ir.Expr,
) -> Pause:
    own = offers[0].body.parameters[: len(inputs)]
    named = {
        inputs.index(each.expr): (word, Value(own[inputs.index(each.expr)], each.family))
        for word, each in scope.locals.items()
        if isinstance(each, Value) and isinstance(each.expr, ir.Local) and each.expr in inputs
        if each.expr != player and scope.binders[word][0] != "asked" and word != nodes.THIS
    }
    body = tuple(ir.Run(span, each.body, each.body.parameters) for each in offers)
    slots = max(each.body.slots for each in offers)
    pause = Pause(name, own, slots, body, span, offers, tuple(named.values()))
    scope.program.pauses.setdefault(name, pause)
    return pause


def _is_able(scope: Scope, node: nodes.Ask, offer: Offer, arguments: Sequence[ir.Expr]) -> ir.Expr:
    choice, span = offer.choice, node.span
    hint = "put the `ask` under an `if` that says when"
    if any(each.handful for each in choice.parameters):
        raise error("context", span, "`if able` cannot try every handful", hint)
    if actors.reads_phase(scope.program, choice.guard):
        cause = "`if able` is settled before `phase` and `actor` are those of the ask"
        raise error("context", span, cause, hint)
    limits.enforce(build.most_passes(choice.guard), limits.LOOP_PASSES, "moves to try", span, hint)
    guard = Renaming(scope.frame.local, dict(enumerate(arguments)))(choice.guard)
    match guard:
        case ir.Loop(local), ir.When(ir.Binary(right=ir.Count(of=of)), takes_piece=True):
            # Everybody sees the size, so this is plainly no leak.
            if local.slot not in free_locals([of]):
                return build.binary("<", build.ZERO, build.size(of))
    plain = [ir.When(n.condition) if isinstance(n, ir.When) else n for n in guard]
    return build.fold("any", plain, build.TRUE, span)
