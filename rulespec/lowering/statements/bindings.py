"""The names in a block: the word that starts a line, and what a `let` binds."""

from rulespec import ir
from rulespec.diagnostics import InputError, Problems
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Scope
from rulespec.lowering.core.values import Operand
from rulespec.lowering.expressions import clauses
from rulespec.syntax import nodes


def resolved(scope: Scope, node: nodes.Statement) -> nodes.Statement:
    if isinstance(node, nodes.RuleCall) and node.as_keyword:
        is_bare_end = node.rule.name == "end" and not node.arguments
        if is_bare_end or node.rule.name not in scope.program.rules:
            return node.as_keyword
    return node


def let(scope: Scope, node: nodes.Let, problems: Problems) -> tuple[Scope, list[ir.Let]]:
    series = clauses.Series(scope)
    held: Operand | InputError
    try:
        held = series.hold_operand(operands.lower(scope, node.value), node.name.name)
    except InputError as problem:
        problems.add(held := problem)
    return scope.bind(node.name, held), series.lets
