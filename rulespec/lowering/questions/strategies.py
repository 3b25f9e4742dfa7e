"""Lowering strategies, and what they claim."""

from collections.abc import Mapping, Sequence
from functools import partial

from rulespec import ir
from rulespec.diagnostics import Problems, Span, each_of, error, unknown
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Program, Scope, once
from rulespec.lowering.core.values import Value, mismatch, number, truth, typed
from rulespec.lowering.declarations import families
from rulespec.lowering.expressions import actors, calls
from rulespec.lowering.questions import checks
from rulespec.syntax import nodes

_Line = nodes.Restriction | nodes.Preference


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
    grouped: dict[tuple[int, int], list[_Line]] = {}
    problems, lines = Problems(), _lines(program, declared)
    preferences = [each for each in lines if isinstance(each, nodes.Preference)]
    priorities = {each: ir.Strategy.UNLISTED + n for n, each in enumerate(preferences[::-1], 1)}
    listed: dict[int, Span] = {}
    for line in lines:
        with problems:
            for phase, action, _ in actions_named(lowered, line.action):
                grouped.setdefault((phase, action), []).append(line)
                if isinstance(line, nodes.Preference):
                    listed[phase] = line.span
    for phase in listed:
        for action in range(len(lowered[phase].actions)):
            grouped.setdefault((phase, action), [])
    tests = {}
    for (phase, position), own in grouped.items():
        parameters = lowered[phase].actions[position].parameters
        scope = program.scope(declared.name)
        if within := program.phases.get(lowered[phase].name):
            scope = actors.scope_within(program, declared.name, within)
        slots = tuple(local for each in parameters for local in each.locals)
        scope.frame.slots = len(slots)
        with problems:
            passed = dict(zip(own, each_of(own, partial(_passes, scope, parameters)), strict=True))
            value = _priority(passed, priorities if phase in listed else {})
            tests[phase, position] = scope.function(
                value, own[0].span if own else listed[phase], *slots
            )
    with problems:
        if declared.claim and preferences:
            hint = "write the line with `only if`, or put the list in a strategy of its own"
            cause = f"`{declared.name}` makes a claim, so it cannot `prefer`"
            raise error("syntax", preferences[0].span, cause, hint)
        claim = _claim(program, declared.name, declared.claim) if declared.claim else None
    problems.raise_any()
    return ir.Strategy(declared.name, declared.text, tests, claim)


@once
def _lines(program: Program, declared: nodes.Strategy) -> list[_Line]:
    """Its own list comes before those that it builds on, so that it can overrule them."""
    found: list[_Line] = []
    for base in declared.bases:
        found += _lines(program, program.find(nodes.Strategy, "strategy", base))
    return list(dict.fromkeys([*declared.preferences, *found, *declared.restrictions]))


def _priority(passed: Mapping[_Line, ir.Expr], priorities: Mapping[nodes.Preference, int]) -> Value:
    allowed = build.all_of(test for line, test in passed.items() if line not in priorities)
    if not priorities:
        return truth(allowed)
    unlisted = build.const(ir.Strategy.UNLISTED)
    fitting = [
        build.conditional(passed[line], build.const(priority), unlisted)
        for line, priority in priorities.items()
        if line in passed
    ]
    best = build.balanced("max", fitting or [unlisted])
    return number(build.conditional(allowed, best, build.ZERO))


def _claim(program: Program, name: str, node: nodes.Claim) -> ir.Claim:
    player = operands.constant(program.scope(), node.player, program.seats.type, "the player")
    tests = (node.start, node.goal, *node.helpers)
    start, goal, *helpers = each_of(tests, lambda each: checks.test(program.scope(name), each))
    return ir.Claim(player, start, goal, tuple(helpers), node.span)


def _passes(scope: Scope, parameters: Sequence[ir.Parameter], line: _Line) -> ir.Expr:
    given = line.parameters if isinstance(line, nodes.Restriction) else line.arguments
    if given:
        calls.check_arity(line.action, [each.name for each in parameters], given)
    inner, tests = scope, list[ir.Expr]()
    for node, each in zip(given, parameters, strict=False):
        if isinstance(node, nodes.Name) and _stands_for_any(scope, line, node, each):
            handful = ir.Handful(each.locals, each.type.family) if each.handful else None
            inner = inner.bind(node, handful or typed(each.locals[0], each.type), "parameter")
        else:
            pairs = zip(each.locals, argument(scope, node, each), strict=True)
            tests += (build.binary("==", local, value.expr) for local, value in pairs)
    if line.condition:
        tests.append(operands.condition(inner, line.condition))
    return build.all_of(tests)


def _stands_for_any(scope: Scope, line: _Line, name: nodes.Name, parameter: ir.Parameter) -> bool:
    """A new name that nothing uses is more likely a misspelt value."""
    if isinstance(line, nodes.Restriction) or name.name == parameter.name:
        return True
    if scope.is_declared(name.name) or families.with_label(scope.program, name.name):
        return False
    used = nodes.walk([line.condition] if line.condition else [])
    return any(isinstance(each, nodes.Name) and each.name == name.name for each in used)


def argument(scope: Scope, given: nodes.Expr, parameter: ir.Parameter) -> list[Value]:
    """A value for each of the parameter's locals."""
    family = parameter.type.family
    if not parameter.handful:
        return [operands.typed_as(scope, given, family)]
    found = operands.lower(scope, given, family)
    if not isinstance(found, ir.Handful) or found.family != family:
        hint = f"did you mean `[{given.span.text}]`?"
        raise mismatch(given.span, f"a handful of `{family.name}`", found, hint)
    return list(map(number, found.counts))
