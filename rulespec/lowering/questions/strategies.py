"""Lowering strategies, and what they claim."""

from __future__ import annotations

from collections.abc import Sequence

from rulespec import ir
from rulespec.diagnostics import unknown
from rulespec.ir import build
from rulespec.lowering.core.program import Program
from rulespec.lowering.core.scope import Scope, Value, truth
from rulespec.lowering.expressions import calls, operators
from rulespec.lowering.questions.checks import test
from rulespec.lowering.statements import phases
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
    for restriction in _restrictions(program, declared):
        for phase, action, _ in actions_named(lowered, restriction.action):
            grouped.setdefault((phase, action), []).append(restriction)
    tests = {}
    for (phase, position), restrictions in grouped.items():
        parameters = lowered[phase].actions[position].parameters
        scope = phases.scope_within(program, declared.name, program.phases[lowered[phase].name])
        slots = tuple(local for each in parameters for local in each.locals)
        scope.frame.slots = len(slots)
        allowed = build.all_of(_allows(scope, each, parameters) for each in restrictions)
        tests[phase, position] = scope.function(truth(allowed), restrictions[0].span, *slots)
    claim = _claim(program, declared.name, declared.claim) if declared.claim else None
    return ir.Strategy(declared.name, declared.text, tests, claim)


def _restrictions(program: Program, declared: nodes.Strategy) -> list[nodes.Restriction]:
    """Those of the strategies that it builds on, and then its own."""

    def gather() -> list[nodes.Restriction]:
        strategies = program.declared(nodes.Strategy, "strategy")
        found: list[nodes.Restriction] = []
        for base in declared.bases:
            if base.name not in strategies:
                raise unknown("strategy", base.name, base.span, strategies)
            found += _restrictions(program, strategies[base.name])
        return list(dict.fromkeys([*found, *declared.restrictions]))

    return program.once(("strategy", declared.name), declared.name, declared.span, gather)


def _claim(program: Program, name: str, node: nodes.Claim) -> ir.Claim:
    player = operators.constant(program.scope(), node.player, program.seats.type, "the player")
    start, goal, *helpers = (
        test(program.scope(name), each) for each in (node.start, node.goal, *node.helpers)
    )
    return ir.Claim(player, start, goal, tuple(helpers), node.span)


def _allows(scope: Scope, node: nodes.Restriction, parameters: Sequence[ir.Parameter]) -> ir.Expr:
    if node.parameters:
        calls.check_arity(node.action, [each.name for each in parameters], node.parameters)
    for name, each in zip(node.parameters, parameters, strict=False):
        family = each.type.family
        if each.handful:
            scope = scope.bind(name.name, ir.Handful(each.locals, family))
        else:
            scope = scope.bind(name.name, Value(each.locals[0], family, each.type.members))
    return operators.condition(scope, node.condition)
