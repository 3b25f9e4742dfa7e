"""Resolving a type's name or range."""

from rulespec import ir
from rulespec.diagnostics import each_of, error, suggest, unknown, warning
from rulespec.lowering.core import constants, operands
from rulespec.lowering.core.program import Program, Scope
from rulespec.lowering.core.values import or_none
from rulespec.lowering.declarations import families, owners
from rulespec.lowering.expressions import clauses
from rulespec.syntax import nodes


def resolve(scope: Scope, node: nodes.Expr) -> ir.Type:
    if isinstance(node, nodes.Name):
        return (owners.owner if "." in node.name else _named)(scope.program, node)
    if isinstance(node, nodes.Range):
        low, high = (
            constants.constant(operands.amount(scope, end), end.span)
            for end in (node.low, node.high)
        )
        if low > high:
            cause = f"the type {low}..{high} has no values"
            raise error("range", node.span, cause, f"did you mean `{high}..{low}`?")
        return ir.number_range(low, high)
    if isinstance(node, nodes.OrNone):
        base = resolve(scope, node.base)
        if base.family in (ir.NUMBER, ir.TRUTH):
            hint = "let a spare number, such as 0, stand for none"
            raise error("type", node.span, "only a type of named values can be `or none`", hint)
        return or_none(base)
    hint = "write `bool`, a range such as `1..6`, or the name of a type"
    if isinstance(node, nodes.Index):
        hint = "to choose from a zone, write an action's parameter as `c in ZONE`"
    raise error("type", node.span, f"`{node.span.text}` cannot be a type here", hint)


def _named(program: Program, node: nodes.Name) -> ir.Type:
    declared = program.globals.get(node.name)
    if declared:
        program.symbols.use(declared.keyword, node)
    if isinstance(declared, nodes.Subset):
        key = ("subset", node.name)
        return program.once(key, node.name, node.span, lambda: _subset(program, declared))
    if isinstance(declared, nodes.Family | nodes.Regions):
        return families.family(program, declared).type
    if node.name in program.built_in_types:
        return program.built_in_types[node.name]
    if node.name in ("int", "number"):
        hint = "did you mean a range, such as `0..100`?"
        raise error("type", node.span, "a number's type must give its bounds", hint)
    if declared:
        cause = f"`{node.name}` is not a type: it is declared by `{declared.keyword}`"
        raise error("type", node.span, cause, suggest(node.name, program.type_names))
    raise unknown("type", node.name, node.span, program.type_names)


def _subset(program: Program, declared: nodes.Subset) -> ir.Type:
    scope = program.scope()
    whole = resolve(scope, declared.of)
    if declared.keyword == "type":
        return whole
    values = each_of(declared.members, lambda n: operands.constant(scope, n, whole, "the member"))
    first = dict(zip(values[::-1], declared.members[::-1], strict=True))
    for value, each in zip(values, declared.members, strict=True):
        if first[value] is not each:
            cause = f"`{each.span.text}` is in `{declared.name}` already, and counts once"
            program.warnings.append(warning("no-effect", each.span, cause, "remove it"))
    if declared.clause:
        series = clauses.lower(scope, [declared.clause])
        member = operands.value(series.scope, declared.clause.variable).expr
        values = tuple(constants.all_values(series.clauses, member, declared.clause.span))
    if not values:
        raise error("range", declared.span, f"`{declared.name}` has no values", "loosen its test")
    return ir.type_of(declared.name, whole.family, values)
