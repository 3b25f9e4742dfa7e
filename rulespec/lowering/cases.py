"""Lowering cases."""

from __future__ import annotations

from collections.abc import Sequence

from rulespec import ir
from rulespec.diagnostics import Diagnostic, InputError, unknown
from rulespec.lowering import calls, expressions, families, questions, statements
from rulespec.lowering.program import Program
from rulespec.lowering.scope import Frame, Scope, Value, mismatch, number
from rulespec.syntax import nodes


def case(program: Program, declared: nodes.Case, phases: Sequence[ir.Phase]) -> ir.Case:
    """A variant may take away what a case names, so an error is kept in the case, not raised."""
    scope = Scope(program, Frame("given", counts_visits=False))
    body: ir.Block = ()
    chance: tuple[str, ...] = ()
    script: list[ir.Attempt | ir.Expectation] = []
    problems: tuple[Diagnostic, ...] = ()
    try:
        body = statements.block(scope, declared.given).code
        chance = _outcomes(program, declared.chance)
        for line in declared.script:
            if isinstance(line, nodes.Attempt):
                script.append(_attempt(program, line, phases))
            else:
                script.append(_expect(program, line))
    except InputError as problem:
        problems = problem.diagnostics
    given = ir.Procedure("given", (), scope.frame.slots, body, declared.span)
    name, question = declared.name, declared.question
    return ir.Case(
        name, question, given, chance, (*script,), problems, declared.notes, declared.span
    )


def position(program: Program, declared: nodes.Position) -> ir.Position:
    scope = Scope(program, Frame(declared.name, counts_visits=False))
    body = statements.block(scope, declared.body).code
    procedure = ir.Procedure(declared.name, (), scope.frame.slots, body, declared.span)
    return ir.Position(declared.name, declared.text, procedure, declared.span)


def _outcomes(program: Program, given: Sequence[nodes.Expr]) -> tuple[str, ...]:
    """Outcomes are matched by name when they come up, since only then is their type known."""
    named = (*families.all_families(program), program.seats, program.phase_names, ir.TRUTH)
    labels = ["none", *(label for family in named for label in family.labels)]
    found = []
    for node in given:
        if not isinstance(node, nodes.Name):
            wide = ir.number_range(-(2**256), 2**256)
            found.append(str(expressions.constant(program.scope(), node, wide, "the outcome")))
        elif node.name in labels:
            found.append(node.name)
        else:
            raise unknown("outcome", node.name, node.span, labels)
    return tuple(found)


def _expect(program: Program, node: nodes.Expect) -> ir.Expectation:
    sides: list[ir.Function] = []
    tested = node.condition
    condition = questions.test(program.scope("expect"), tested)
    if isinstance(tested, nodes.Comparison) and not {"in", "not in"} & set(tested.ops):
        for pair in zip(tested.operands, tested.operands[1:], strict=False):
            scope = program.scope("expect")
            for side, value in zip(pair, expressions.alike(scope, pair), strict=True):
                if not isinstance(value.expr, ir.Const):
                    sides.append(scope.function(value, side.span))
    return ir.Expectation(condition, tuple(sides), node.span)


def _attempt(program: Program, node: nodes.Attempt, phases: Sequence[ir.Phase]) -> ir.Attempt:
    moves = {}
    problems = []
    for phase, position, action in questions.actions_named(phases, node.action):
        try:
            moves[phase] = position, _arguments(program, node, action)
        except InputError as problem:
            problems.append(problem)
    if not moves:
        raise problems[0]
    chance = _outcomes(program, node.chance)
    return ir.Attempt(node.legal, node.action.name, moves, chance, node.reason, node.span)


def _arguments(program: Program, node: nodes.Attempt, action: ir.Action) -> tuple[ir.Function, ...]:
    """An argument outside its type is no fault here: it makes the move illegal."""
    calls.check_arity(node.action, [each.name for each in action.parameters], node.arguments)
    scope = program.scope("argument")
    values: list[Value] = []
    for parameter, given in zip(action.parameters, node.arguments, strict=True):
        family = parameter.type.family
        if not parameter.handful:
            values.append(expressions.typed_as(scope, given, family))
            continue
        found = expressions.thing(scope, given, family)
        if not isinstance(found, ir.Handful) or found.family != family:
            hint = f"did you mean `[{given.span.text}]`?"
            raise mismatch(given.span, f"a handful of `{family.name}`", found, hint)
        values += map(number, found.counts)
    return tuple(scope.function(value, node.span) for value in values)
