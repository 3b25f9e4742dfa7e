"""Lowering strategies, and what they claim."""

from collections.abc import Sequence
from functools import partial

from rulespec import ir
from rulespec.diagnostics import Problems, each_of, unknown
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Program, Scope, once
from rulespec.lowering.core.values import truth, typed
from rulespec.lowering.expressions import actors, calls
from rulespec.lowering.questions import checks
from rulespec.syntax import nodes


def actions_named(
    lowered: Sequence[ir.Phase], name: nodes.Name
) -> list[tuple[int, int, ir.Action]]:
    every = [
        (p, a, each) for p, phase in enumerate(lowered) for a, each in enumerate(phase.actions)
    ]
    if not (found := [entry for entry in every if entry[2].name == name.name]):
        raise unknown("action", name.name, name.span, [entry[2].name for entry in every])
    return found


def strategy(
    program: Program, declared: nodes.Strategy, lowered: Sequence[ir.Phase]
) -> ir.Strategy:
    grouped: dict[tuple[int, int], list[nodes.Restriction]] = {}
    problems = Problems()
    for restriction in _restrictions(program, declared):
        with problems:
            for phase, action, _ in actions_named(lowered, restriction.action):
                grouped.setdefault((phase, action), []).append(restriction)
    tests = {}
    for (phase, position), restrictions in grouped.items():
        parameters = lowered[phase].actions[position].parameters
        scope = program.scope(declared.name)
        if within := program.phases.get(lowered[phase].name):
            scope = actors.scope_within(program, declared.name, within)
        slots = tuple(local for each in parameters for local in each.locals)
        scope.frame.slots = len(slots)
        with problems:
            allowed = build.all_of(each_of(restrictions, partial(_allows, scope, parameters)))
            tests[phase, position] = scope.function(truth(allowed), restrictions[0].span, *slots)
    with problems:
        claim = _claim(program, declared.name, declared.claim) if declared.claim else None
    problems.raise_any()
    return ir.Strategy(declared.name, declared.text, tests, claim)


@once
def _restrictions(program: Program, declared: nodes.Strategy) -> list[nodes.Restriction]:
    """Those of the strategies that it builds on, and then its own."""
    found: list[nodes.Restriction] = []
    for base in declared.bases:
        found += _restrictions(program, program.find(nodes.Strategy, "strategy", base))
    return list(dict.fromkeys([*found, *declared.restrictions]))


def _claim(program: Program, name: str, node: nodes.Claim) -> ir.Claim:
    player = operands.constant(program.scope(), node.player, program.seats.type, "the player")
    tests = (node.start, node.goal, *node.helpers)
    start, goal, *helpers = each_of(tests, lambda each: checks.test(program.scope(name), each))
    return ir.Claim(player, start, goal, tuple(helpers), node.span)


def _allows(scope: Scope, parameters: Sequence[ir.Parameter], node: nodes.Restriction) -> ir.Expr:
    if node.parameters:
        calls.check_arity(node.action, [each.name for each in parameters], node.parameters)
    for name, each in zip(node.parameters, parameters, strict=False):
        handful = ir.Handful(each.locals, each.type.family) if each.handful else None
        scope = scope.bind(name, handful or typed(each.locals[0], each.type), "parameter")
    return operands.condition(scope, node.condition)
