"""Resolving a type's name or range."""

from __future__ import annotations

from rulespec import ir
from rulespec.diagnostics import error, suggest, unknown, warning
from rulespec.lowering.core import constants
from rulespec.lowering.core.program import TYPE_KEYWORDS, Program
from rulespec.lowering.core.scope import Scope
from rulespec.lowering.declarations import families
from rulespec.lowering.expressions import clauses, operators
from rulespec.syntax import nodes


def _built_in(program: Program) -> dict[str, ir.Type]:
    return {f.name: f.type for f in (ir.TRUTH, program.seats, program.phase_names)}


def is_type(scope: Scope, node: nodes.Expr) -> bool:
    if not isinstance(node, nodes.Name) or node.name in scope.locals:
        return isinstance(node, nodes.Range | nodes.OrNone)
    declared = scope.program.globals.get(node.name)
    return declared.keyword in TYPE_KEYWORDS if declared else node.name in _built_in(scope.program)


def names(program: Program) -> list[str]:
    return [*program.declared(nodes.Declaration, *TYPE_KEYWORDS), *_built_in(program)]


def resolve(scope: Scope, node: nodes.Expr) -> ir.Type:
    if isinstance(node, nodes.Name):
        return _named(scope.program, node)
    if isinstance(node, nodes.Range):
        low, high = (
            constants.constant(operators.amount(scope, end), end.span)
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
        hint = "to choose from a zone, take a kind such as `c: Card`, and `require c in ZONE`"
    raise error("type", node.span, f"`{node.span.text}` cannot be a type here", hint)


def or_none(base: ir.Type) -> ir.Type:
    return ir.type_of(f"{base.name} or none", base.family, [ir.NONE, *base.values])


def _named(program: Program, node: nodes.Name) -> ir.Type:
    declared = program.globals.get(node.name)
    if isinstance(declared, nodes.Subset):
        key = ("subset", node.name)
        return program.once(key, node.name, node.span, lambda: _subset(program, declared))
    if declared and declared.keyword in families.KEYWORDS:
        return families.family(program, declared).type
    if node.name in _built_in(program):
        return _built_in(program)[node.name]
    if node.name in ("int", "number"):
        hint = "did you mean a range, such as `0..100`?"
        raise error("type", node.span, "a number's type must give its bounds", hint)
    if declared:
        cause = f"`{node.name}` is not a type: it is declared by `{declared.keyword}`"
        raise error("type", node.span, cause, suggest(node.name, names(program)))
    raise unknown("type", node.name, node.span, names(program))


def _subset(program: Program, declared: nodes.Subset) -> ir.Type:
    scope = program.scope()
    whole = resolve(scope, declared.of)
    if declared.keyword == "type":
        return whole
    values = [operators.constant(scope, each, whole, "the member") for each in declared.members]
    first = dict(zip(values[::-1], declared.members[::-1], strict=True))
    for value, each in zip(values, declared.members, strict=True):
        if first[value] is not each:
            cause = f"`{each.span.text}` is in `{declared.name}` already, and counts once"
            program.warnings.append(warning("no-effect", each.span, cause, "remove it"))
    if declared.clause:
        series = clauses.lower(scope, [declared.clause])
        member = operators.value(series.scope, declared.clause.variable).expr
        values = constants.all_values(series.clauses, member, declared.clause.span)
    if not values:
        raise error("range", declared.span, f"`{declared.name}` has no values", "loosen its test")
    return ir.type_of(declared.name, whole.family, values)
