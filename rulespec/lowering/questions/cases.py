"""Lowering cases."""

from collections.abc import Sequence

from rulespec import ir
from rulespec.diagnostics import InputError, Problems, Span, each_of, unknown
from rulespec.ir.analysis import walk
from rulespec.lowering.core import constants, operands
from rulespec.lowering.core.frames import Frame
from rulespec.lowering.core.pauses import Pause
from rulespec.lowering.core.program import Program, Scope
from rulespec.lowering.declarations import families
from rulespec.lowering.expressions import calls, names
from rulespec.lowering.questions import checks, strategies, subjects
from rulespec.lowering.statements import asks, blocks
from rulespec.syntax import nodes


def case(program: Program, declared: nodes.Case, phases: Sequence[ir.Phase]) -> ir.Case:
    def line(node: nodes.Attempt | nodes.Expect) -> ir.Attempt | ir.Expectation:
        if isinstance(node, nodes.Attempt):
            return _attempt(program, node, phases)
        return _expect(program, node)

    problems = Problems()
    with problems:
        given = _opening(program, "given", declared.given, declared.span)
    with problems:
        chance = _outcomes(program, declared.chance)
    with problems:
        script = each_of(declared.script, line)
    with problems:
        subjects.check(program, declared)
    problems.raise_any()
    notes = subjects.notes(program, declared)
    return ir.Case(declared.name, declared.question, given, chance, script, notes, declared.span)


def _opening(program: Program, name: str, body: nodes.Block, span: Span) -> ir.Procedure:
    scope = Scope(program, Frame(name, counts_visits=False))
    code = blocks.block(scope, body).code
    for call in (each for each in walk(code, into_calls=False) if isinstance(each, ir.Run)):
        if any(isinstance(part, Pause) for part in walk([call])):
            raise asks.in_an_opening(call.span)
    return scope.procedure(code, span)


def position(program: Program, declared: nodes.Position) -> ir.Position:
    procedure = _opening(program, declared.name, declared.body, declared.span)
    return ir.Position(declared.name, declared.text, procedure, declared.span)


def _outcomes(program: Program, given: Sequence[nodes.Expr]) -> tuple[str, ...]:
    """Outcomes are matched by name when they come up, since only then is their type known."""
    if not given:
        return ()
    named = (*families.all_families(program), program.seats, program.phase_names, ir.TRUTH)
    labels = ["none", *(label for family in named for label in family.labels)]

    def outcome(node: nodes.Expr) -> str:
        scope = program.scope()
        if isinstance(node, nodes.Name) and node.name in labels:
            for family in named:
                if node.name in family.numbers:
                    names.member(program, family, node)
            return node.name
        if isinstance(node, nodes.Name) and not scope.is_declared(node.name):
            raise unknown("outcome", node.name, node.span, labels)
        value = operands.value(scope, node)
        return value.family.label(constants.constant(value.expr, node.span))

    return each_of(given, outcome)


def _expect(program: Program, node: nodes.Expect) -> ir.Expectation:
    sides: list[ir.Function] = []
    tested = node.condition
    condition = checks.test(program.scope("expect"), tested)
    if isinstance(tested, nodes.Comparison) and not {"in", "not in"} & set(tested.ops):
        for pair in zip(tested.operands, tested.operands[1:], strict=False):
            scope = program.scope("expect")
            for side, value in zip(pair, operands.alike(scope, pair), strict=True):
                if not isinstance(value.expr, ir.Const):
                    sides.append(scope.function(value, side.span))
    return ir.Expectation(condition, tuple(sides), node.span)


def _attempt(program: Program, node: nodes.Attempt, phases: Sequence[ir.Phase]) -> ir.Attempt:
    moves = {}
    problems = []
    for phase, position, action in strategies.actions_named(phases, node.action):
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
    pairs = zip(node.arguments, action.parameters, strict=True)
    values = [value for pair in pairs for value in strategies.argument(scope, *pair)]
    return tuple(scope.function(value, node.span) for value in values)
