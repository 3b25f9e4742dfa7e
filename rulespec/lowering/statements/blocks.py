"""Type-checking and lowering statements, apart from those that set or move things."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rulespec import ir, limits
from rulespec.diagnostics import InputError, Problems, error, suggest, unknown
from rulespec.ir import build
from rulespec.ir.analysis import may_fault
from rulespec.lowering.core.scope import Scope, Thing, Value
from rulespec.lowering.expressions import calls, clauses, operators, premises
from rulespec.lowering.statements import assignments, transfers
from rulespec.provenance import Notes
from rulespec.syntax import nodes
from rulespec.syntax.parsing import hints
from rulespec.syntax.parsing.statements import KEYWORDS


@dataclass(frozen=True)
class Lowered:
    """`leaves`: every path ends in `goto` or `end`, whatever the options and readings are."""

    code: ir.Block
    leaves: bool = False


def resolved(scope: Scope, node: nodes.Statement) -> nodes.Statement:
    if isinstance(node, nodes.RuleCall) and node.as_keyword:
        is_bare_end = node.rule.name == "end" and not node.arguments
        if is_bare_end or node.rule.name not in scope.program.rules:
            return node.as_keyword
    return node


def block(scope: Scope, given: Sequence[nodes.Statement], site: ir.Site | None = None) -> Lowered:
    code: list[ir.Statement] = _visit(scope, site) if site else []
    leaves = False
    problems = Problems()
    for node in given:
        node = resolved(scope, node)
        if isinstance(node, nodes.Let):
            scope, lets = let(scope, node, problems)
            code += lets
            continue
        with problems:
            lowered = _statement(scope, node)
            code += lowered.code
            leaves = leaves or lowered.leaves
    problems.raise_any()
    return Lowered(tuple(code), leaves)


def let(scope: Scope, node: nodes.Let, problems: Problems) -> tuple[Scope, list[ir.Let]]:
    lets: list[ir.Let] = []
    held: Thing | InputError
    with problems:
        try:
            held = scope.hold_thing(operators.thing(scope, node.value), node.name.name, lets)
        except InputError as problem:
            held = problem
            raise
    return scope.bind(node.name.name, held), lets


def _visit(scope: Scope, site: ir.Site) -> list[ir.Statement]:
    return [scope.program.visit(site)] if scope.frame.counts_visits else []


def _owner(scope: Scope) -> str:
    return scope.frame.owner.partition("<")[0]


def _statement(scope: Scope, node: nodes.Statement) -> Lowered:
    program = scope.program
    match node:
        case nodes.If():
            return _if(scope, node)
        case nodes.Goto(phase=None):
            return Lowered((ir.Goto(node.span, build.const(len(program.phases))),), leaves=True)
        case nodes.Goto(phase=nodes.Expr() as target):
            phase = operators.fitted(scope, target, program.phase_names.type, "the phase")
            return Lowered((ir.Goto(node.span, phase),), leaves=True)
        case nodes.RuleCall(rule=name):
            if name.name not in program.rules:
                raise _no_rule(scope, name)
            return calls.rule(scope, program.rules[name.name], node)
    return Lowered(tuple(_simple(scope, node)))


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
        if not body or (is_elif and notes == Notes()):
            return block(scope, body)
        return block(scope, body, ir.Site("branch", name, _owner(scope), body[0].span, notes))

    text, problems = node.condition.span.text, Problems()
    with problems:
        test = operators.condition(scope, node.condition)
    with problems:
        then = branch(text, node.then, node.then_notes)
    with problems:
        otherwise = branch(f"not ({text})", node.otherwise, node.otherwise_notes)
    problems.raise_any()
    code: ir.Block = (ir.If(node.span, test, then.code, otherwise.code),)
    if isinstance(test, ir.Const):
        code = then.code if test.value else otherwise.code
    return Lowered(code, then.leaves and otherwise.leaves)


def _simple(scope: Scope, node: nodes.Statement) -> Sequence[ir.Statement]:
    span = node.span
    match node:
        case nodes.Assign():
            return assignments.assign(scope, node)
        case nodes.For():
            series = clauses.lower(scope, [node.clause])
            if series.reads_zone:
                hint = "loop over the type of piece, or over `1..size(ROW)`"
                cause = "a `for` statement cannot loop over a zone, which its body might change"
                raise error("context", node.clause.domain.span, cause, hint)
            return [ir.For(span, tuple(series.clauses), block(series.scope, node.body).code)]
        case nodes.While():
            allowed = ir.number_range(1, limits.LOOP_PASSES)
            limit = operators.constant(scope, node.limit, allowed, "the bound")
            test = operators.condition(scope, node.condition)
            return [ir.While(span, test, limit, block(scope, node.body).code)]
        case nodes.Move():
            return transfers.move(scope, node)
        case nodes.Draw():
            return transfers.draw(scope, node)
        case nodes.Shuffle():
            return [ir.Shuffle(span, operators.row(scope, node.zone))]
        case nodes.Swap():
            return assignments.swap(scope, node)
        case nodes.Reset():
            return [
                line for target in node.targets for line in assignments.reset(scope, target, span)
            ]
        case nodes.Roll():
            return [assignments.roll(scope, node)]
        case nodes.Reveal():
            return [_reveal(scope, node)]
        case nodes.Say():
            parts = (
                part if isinstance(part, str) else _shown(operators.thing(scope, part))
                for part in node.parts
            )
            return [ir.Say(span, tuple(parts), node.template, node.sources)]
        case nodes.Ensure():
            return _ensure(replace(scope, in_ensure=True), node)
        case nodes.Tally():
            return [_tally(scope, node)]
        case nodes.Mark(edge=edge):
            edges = scope.program.declared(nodes.Question, "edge")
            if edge.name not in edges:
                raise unknown("edge", edge.name, edge.span, edges)
            return _visit(scope, ir.Site("edge", edge.name, _owner(scope), span, Notes()))
        case nodes.Require():
            hint = "move it up; only `let` may come before it"
            raise error("context", span, "`require` belongs at the start of an action", hint)
    assert isinstance(node, nodes.Pass)
    return []


def _ensure(scope: Scope, node: nodes.Ensure) -> list[ir.Statement]:
    """Its site is visited only when its premise is met, so that a vacuous one shows."""
    name, span = node.name.name, node.span
    test = operators.condition(scope, node.condition)
    visit = _visit(scope, ir.Site("ensure", name, _owner(scope), span, Notes()))
    met = premises.premise(scope, node.condition)
    if met == build.FALSE:
        visit = []
    elif visit and met != build.TRUE and not may_fault(met):
        visit = [ir.If(span, met, tuple(visit), ())]
    return [*visit, ir.Ensure(span, name, test)]


def _shown(thing: Thing) -> ir.Shown:
    return ir.Scalar(thing.expr, thing.family) if isinstance(thing, Value) else thing


def _reveal(scope: Scope, node: nodes.Reveal) -> ir.Statement:
    run = transfers.run_of_row(scope, node.subject)
    audience = operators.player(scope, node.audience) if node.audience else None
    if run:
        return ir.Show(node.span, *run, audience, node.face_up)
    if node.face_up:
        hint = "only pieces in a row lie face up or down; did you mean `reveal`?"
        raise error("type", node.subject.span, "expected a row, or positions in one", hint)
    subject = _shown(operators.thing(scope, node.subject))
    return ir.Reveal(node.span, subject, audience, node.subject.span.text)


def _tally(scope: Scope, node: nodes.Tally) -> ir.Tally:
    metrics = scope.program.declared(nodes.Question, "metric")
    tallied = [name for name, metric in metrics.items() if metric.value is None]
    if node.metric.name not in tallied:
        raise unknown(
            "metric without a formula called", node.metric.name, node.metric.span, tallied
        )
    amount = operators.amount(scope, node.amount) if node.amount else build.ONE
    return ir.Tally(node.span, list(metrics).index(node.metric.name), amount)
