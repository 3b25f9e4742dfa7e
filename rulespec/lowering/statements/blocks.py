"""The dispatcher of statements, and blocks and rules, which hold them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import assert_never

from rulespec import ir, limits
from rulespec.diagnostics import InputError, Problems, Span, each_of, error, suggest
from rulespec.ir import build
from rulespec.ir.analysis import may_fault
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import LoweredRule, Program, Scope
from rulespec.lowering.core.values import Value
from rulespec.lowering.expressions import calls, clauses, premises, results
from rulespec.lowering.statements import (
    asks,
    assignments,
    choosers,
    decks,
    dispatch,
    exits,
    metrics,
    ordered,
    passing,
    recursion,
    transfers,
)
from rulespec.lowering.statements.bindings import let, resolved
from rulespec.provenance import Notes
from rulespec.syntax import nodes
from rulespec.syntax.parsing import hints
from rulespec.syntax.parsing.statements import KEYWORDS


@dataclass(frozen=True)
class Lowered:
    """`leaves`: every path ends in `goto` or `end`, whatever the options and readings are."""

    code: ir.Block
    leaves: bool = False


def block(scope: Scope, given: Sequence[nodes.Statement], site: ir.Site | None = None) -> Lowered:
    code: list[ir.Statement] = _visit(scope, site) if site else []
    # Each line that may jump, with the code before it. All the rest stands under a test.
    jumps: list[tuple[Span, list[ir.Statement]]] = []
    leaves = False
    problems = Problems()
    for node in given:
        inner, node = scope, resolved(scope, node)
        if call := exits.call_in(scope, node):
            try:
                lowered, result = _call(scope, call)
                code += lowered.code
                if not result:
                    # The call is past its rule's bound, so nothing follows it.
                    leaves = leaves or not jumps
                    break
                taking, value = exits.taken(scope, node, call, result)
            except InputError as problem:
                problems.add(problem)
                scope = scope.bind(node.name, problem) if isinstance(node, nodes.Let) else scope
                continue
            code += taking
            if isinstance(node, nodes.Let):
                scope = scope.bind(node.name, value)
                continue
            inner, node = exits.with_value(scope, node, value)
        if isinstance(node, nodes.Let):
            scope, lets = let(scope, node, problems)
            code += lets
            continue
        with problems:
            lowered = _statement(inner, node)
            code += lowered.code
            leaves = leaves or (lowered.leaves and not jumps)
        if any(exits.out_of(scope, [node])):
            jumps.append((node.span, code))
            code = []
    problems.raise_any()
    for span, before in reversed(jumps):
        rest = [ir.If(span, exits.is_going(scope.program, span), tuple(code), ())] if code else []
        code = [*before, *rest]
    return Lowered(tuple(code), leaves)


def _call(scope: Scope, node: nodes.RuleCall) -> tuple[Lowered, ir.Variable | None]:
    program, name = scope.program, node.rule
    if name.name not in program.rules:
        raise _no_rule(scope, name)
    shapes, passed = calls.arguments(scope, program.rules[name.name], name, node.arguments)
    if fault := recursion.too_deep(scope, program.rules[name.name], node.span):
        return Lowered((fault,), leaves=True), None
    procedure, leaves, result = _lower_rule(program, name, shapes)
    return Lowered((ir.Run(node.span, procedure, tuple(passed)),), leaves), result


def _lower_rule(program: Program, name: nodes.Named, shapes: calls.Shapes) -> LoweredRule:
    def lower() -> LoweredRule:
        declared = program.rules[name.name]
        scope, parameters = calls.enter(program, declared, shapes)
        if depth := program.calls.depths.total():
            scope.frame.owner += f"<{depth}>"
        site = ir.Site("rule", declared.name, "", declared.span, declared.notes)
        scope = exits.entered(scope, declared, lambda trial: block(trial, declared.body))
        body = block(scope, declared.body, site)
        code = exits.around(scope, declared, body.code)
        result = scope.result if isinstance(scope.result, ir.Variable) else None
        return LoweredRule(scope.procedure(code, site.span, *parameters), body.leaves, result)

    return recursion.lowered(program, name, shapes, lower)


def check_rule(program: Program, declared: nodes.Rule) -> None:
    try:
        calls.check_uncalled(program, declared, _lower_rule)
    except InputError as problem:
        scope = program.scope(declared.name).without(declared.parameters, problem)
        scope = replace(scope, in_rule=True)
        raise _with_errors_of(scope, declared.body, problem) from None


def _with_errors_of(scope: Scope, body: nodes.Block, problem: InputError) -> InputError:
    """An error in a heading, and those of its body."""
    try:
        block(scope, body)
    except InputError as more:
        return InputError(*problem.diagnostics, *more.diagnostics)
    return problem


def _visit(scope: Scope, site: ir.Site) -> list[ir.Statement]:
    return [scope.program.visit(site)] if scope.frame.counts_visits else []


def _owner(scope: Scope) -> str:
    return scope.frame.owner.partition("<")[0]


def _statement(scope: Scope, node: nodes.Statement) -> Lowered:
    program, span = scope.program, node.span
    code: Sequence[ir.Statement]
    match node:
        case nodes.If():
            return _if(scope, node)
        case nodes.Goto():
            phase: ir.Expr = build.const(program.over)
            if node.phase:
                phase = _destination(scope, node.phase)
            won = (results.declare_winner(scope, node.winner),) if node.winner else ()
            return Lowered((*won, *choosers.goto(scope, phase, span)), leaves=True)
        case nodes.RuleCall() if node.owner:
            return Lowered(*dispatch.run(scope, node, _plain_call))
        case nodes.RuleCall():
            called, result = _call(scope, node)
            unread = [exits.cleared(result, span)] if result else []
            return replace(called, code=(*called.code, *unread))
        case nodes.Return() | nodes.Break():
            code = exits.jump(scope, node)
        case nodes.Ask():
            return Lowered(*asks.ask(scope, node, _plain_block))
        case nodes.Assign():
            code = assignments.assign(scope, node)
        case nodes.For() | nodes.While():
            code = exits.loop(scope, node, _loop(replace(scope, in_loop=True), node))
        case nodes.Move():
            code = transfers.move(scope, node)
        case nodes.Draw():
            code = transfers.draw(scope, node)
        case nodes.Shuffle():
            code = decks.shuffle(scope, node)
        case nodes.Sort():
            code = ordered.sort(scope, node)
        case nodes.Swap():
            code = assignments.swap(scope, node)
        case nodes.PassOn():
            code = passing.pass_on(scope, node)
        case nodes.Reset():
            resets = each_of(node.targets, lambda target: assignments.reset(scope, target, span))
            code = [line for lines in resets for line in lines]
        case nodes.Roll():
            code = [assignments.roll(scope, node)]
        case nodes.Reveal():
            code = [_reveal(scope, node)]
        case nodes.Say():
            parts = each_of(node.parts, lambda n: n if isinstance(n, str) else _shown(scope, n))
            code = [ir.Say(span, parts, node.template, node.sources)]
        case nodes.Ensure():
            code = _ensure(replace(scope, in_ensure=True), node)
        case nodes.Tally():
            code = [metrics.tally(scope, node)]
        case nodes.Mark(edge=edge):
            program.find(nodes.Question, "edge", edge)
            code = _visit(scope, ir.Site("edge", edge.name, _owner(scope), span, Notes()))
        case nodes.Require():
            hint = "move it up; only `let` may come before it"
            raise error("context", span, "`require` belongs at the start of an action", hint)
        case nodes.Pass():
            code = []
        case nodes.Let():
            raise AssertionError("it changes the scope, so `block` lowers it")
        case _:
            assert_never(node)
    return Lowered(tuple(code))


def _plain_call(scope: Scope, node: nodes.RuleCall) -> tuple[ir.Block, bool]:
    lowered = _statement(scope, node)
    return lowered.code, lowered.leaves


def _plain_block(scope: Scope, given: nodes.Block) -> tuple[ir.Block, bool]:
    lowered = block(scope, given)
    return lowered.code, lowered.leaves


def _destination(scope: Scope, node: nodes.Expr) -> ir.Expr:
    phases = scope.program.built_in_types["Phase"]
    found = operands.fitted(scope, node, phases, "the phase")
    if isinstance(found, ir.Checked) and isinstance(found.value, ir.Const) and found.value.low >= 0:
        cause = f"`{node.span.text}` is the phase of an `ask`, which only that `ask` begins"
        raise error("context", node.span, cause, "call the rule that asks")
    return found


def _loop(scope: Scope, node: nodes.For | nodes.While) -> ir.For | ir.While:
    try:
        if isinstance(node, nodes.While):
            allowed = ir.number_range(1, limits.LOOP_PASSES)
            limit = operands.constant(scope, node.limit, allowed, "the bound")
            test = operands.condition(scope, node.condition)
        elif node.keys or (series := clauses.lower(scope, [node.clause])).reads_state:
            series = ordered.loop(scope, node)
    except InputError as problem:
        inside = scope.bind(node.clause.variable, problem) if isinstance(node, nodes.For) else scope
        raise _with_errors_of(inside, node.body, problem) from None
    if isinstance(node, nodes.While):
        return ir.While(node.span, test, limit, block(scope, node.body).code)
    return ir.For(node.span, tuple(series.clauses), block(series.scope, node.body).code)


def _no_rule(scope: Scope, name: nodes.Name) -> InputError:
    if name.name in KEYWORDS:
        return error(
            "syntax", name.span, f"this `{name.name}` is incomplete", "write the rest of it"
        )
    hint = suggest(name.name, [*scope.program.rules, *KEYWORDS], otherwise="declare it")
    hint = hints.STATEMENTS.get(name.name, hint)
    if name.name in scope.program.globals:
        hint = "a line of its own is a statement, or the call of a `rule`"
    if name.name in scope.program.phases:
        hint = f"did you mean `goto {name.name}`?"
    return error("unknown-name", name.span, f"there is no rule `{name.name}`", hint)


def _if(scope: Scope, node: nodes.If) -> Lowered:
    def branch(name: str, body: nodes.Block, notes: Notes) -> Lowered:
        is_elif = len(body) == 1 and isinstance(body[0], nodes.If) and body is node.otherwise
        # A quote alone makes no site, since it must leave the lowered game as it is.
        is_plain = replace(notes, source=None, place=None, authority=None) == Notes()
        if not body or (is_elif and is_plain):
            return block(scope, body)
        return block(scope, body, ir.Site("branch", name, _owner(scope), body[0].span, notes))

    text, problems = node.condition.span.text, Problems()
    with problems:
        test = operands.condition(scope, node.condition)
    with problems:
        then = branch(text, node.then, node.then_notes)
    with problems:
        otherwise = branch(f"not ({text})", node.otherwise, node.otherwise_notes)
    problems.raise_any()
    code: ir.Block = (ir.If(node.span, test, then.code, otherwise.code),)
    if isinstance(test, ir.Const):
        code = then.code if test.value else otherwise.code
    return Lowered(code, then.leaves and otherwise.leaves)


def _ensure(scope: Scope, node: nodes.Ensure) -> list[ir.Statement]:
    """Its site is visited only when its premise is met, so that a vacuous one shows."""
    name, span = node.name.name, node.span
    scope.program.symbols.declare("ensure", name, node.name)
    test = operands.condition(scope, node.condition)
    visit = _visit(scope, ir.Site("ensure", name, _owner(scope), span, Notes()))
    met = premises.premise(scope, node.condition)
    if met == build.FALSE:
        visit = []
    elif visit and met != build.TRUE and not may_fault(met):
        visit = [ir.If(span, met, tuple(visit), ())]
    return [*visit, ir.Ensure(span, name, test)]


def _shown(scope: Scope, node: nodes.Expr) -> ir.Shown:
    operand = operands.lower(scope, node)
    if isinstance(operand, Value):
        return ir.Scalar(operand.expr, operand.family)
    return decks.whole(operand)


def _reveal(scope: Scope, node: nodes.Reveal) -> ir.Statement:
    run = transfers.run_of_row(scope, node.subject)
    audience = operands.player(scope, node.audience) if node.audience else None
    if run:
        return ir.Show(node.span, *run, audience, node.face_up)
    if node.face_up:
        hint = "only pieces in a row lie face up or down; did you mean `reveal`?"
        raise error("type", node.subject.span, "expected a row, or positions in one", hint)
    return ir.Reveal(node.span, _shown(scope, node.subject), audience, node.subject.span.text)
