"""When a check says anything at all. One whose premise is never met holds for no good reason."""

from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import may_skip
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Scope
from rulespec.lowering.expressions import builtins, calls, clauses
from rulespec.syntax import nodes

# Each define that is looked into is lowered once more.
_DEFINES_ENTERED = 3


def premise(scope: Scope, node: nodes.Expr, defines: int = _DEFINES_ENTERED) -> ir.Expr:
    """A test of whether `node`, which has been type-checked, has anything to say."""
    match node:
        case nodes.Binary(op="implies"):
            met = operands.condition(scope, node.left)
            return build.binary("and", met, premise(scope, node.right, defines))
        case nodes.Binary(op="and"):
            return build.any_of(premise(scope, side, defines) for side in (node.left, node.right))
        case nodes.Call(callee=nodes.Name(name="all"), arguments=(nodes.Comprehension() as over,)):
            series = clauses.lower(scope, over.clauses)
            return _for_some(series, premise(series.scope, over.element, defines), node)
        case nodes.Call() if defines and not (builtins.has_series(node) or node.through):
            return _of_define(scope, node.callee, node.arguments, defines - 1)
        case nodes.Name() if defines and node.name not in scope.locals:
            return _of_define(scope, node, (), defines - 1)
    return build.TRUE


def _for_some(series: clauses.Series, met: ir.Expr, node: nodes.Expr) -> ir.Expr:
    if met == build.TRUE and not any(map(may_skip, series.clauses)):
        return met
    return build.fold("any", series.clauses, met, node.span)


def _of_define(
    scope: Scope, name: nodes.Name, given: tuple[nodes.Expr, ...], defines: int
) -> ir.Expr:
    declared = scope.program.globals.get(name.name)
    if not isinstance(declared, nodes.Define) or len(given) != len(declared.parameters):
        return build.TRUE
    shapes, passed = calls.arguments(scope, declared, name, given)
    inside = Scope(scope.program, scope.frame)
    slots: list[ir.Local] = []
    for parameter, shape in zip(declared.parameters, shapes, strict=True):
        inside, more = calls.bind(inside, parameter, shape)
        slots += more
    series = clauses.Series(inside, [ir.Let(*pair) for pair in zip(slots, passed, strict=True)])
    return _for_some(series, premise(inside, declared.value, defines), name)
