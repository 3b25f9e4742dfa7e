"""Calling what belongs to a kind: `card.worth(p)`, and the arguments of `card.play(p)`."""

from collections.abc import Sequence
from dataclasses import replace

from rulespec import ir
from rulespec.diagnostics import clash, each_of, error, suggest
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Scope
from rulespec.lowering.core.values import Value, describe, fit
from rulespec.lowering.declarations import owners
from rulespec.lowering.expressions import calls
from rulespec.syntax import nodes

# No user can write this name.
_RECEIVER = "this kind"


def receiver(found: Value, node: nodes.Expr) -> Value:
    """`none` has no rules, so calling on it is a fault."""
    expr = fit(found, found.family.type, ir.Quote(node.span.text), node.span)
    members = tuple(n for n in found.members or () if n != ir.NONE)
    return Value(expr, found.family, members or None)


def check_arity(
    scope: Scope,
    candidates: Sequence[nodes.Rule | nodes.Define],
    at: nodes.Name,
    given: Sequence[nodes.Expr],
) -> None:
    """A kind that needs none of the arguments may leave its parameters out."""
    for each in candidates:
        scope.program.symbols.use(each.keyword, replace(at, name=each.name))
    for each in [n for n in candidates if n.parameters[1:]] or candidates:
        written = [parameter.name for parameter in each.parameters[1:]]
        calls.check_arity(replace(at, name=each.name), written, given)


def call(
    scope: Scope, kind: Value, branch: owners.Branch, at: nodes.Name, given: Sequence[nodes.Expr]
) -> tuple[Scope, nodes.Name, tuple[nodes.Expr, ...]]:
    """The plain call that one branch makes, and the scope for it."""
    declared, (first, *others) = branch
    this = nodes.Name(replace(at.span, length=0), _RECEIVER)
    value = Value(kind.expr if others else build.const(first), kind.family)
    passed = given if declared.parameters[1:] else ()
    return scope.bind(this, value), replace(at, name=declared.name), (this, *passed)


def define(scope: Scope, found: Value, node: nodes.Attribute) -> Value | None:
    """None if it can only be an attribute."""
    program, name, family = scope.program, node.attribute, found.family
    if not (candidates := owners.named(program, "define", family, name.name)):
        _refuse_as_attribute(scope, family, node)
        return None
    if namesake := _attributes(scope, family).get(name.name):
        raise clash(f"`{name.name}`", candidates[0].span, namesake.span)
    check_arity(scope, candidates, name, node.arguments)
    kind = receiver(found, node.base)
    branches = owners.branches(program, candidates, kind)
    chosen = {value: at for at, branch in enumerate(branches) for value in branch.kinds}
    if lacking := [value for value in owners.possible(kind) if value not in chosen]:
        cause = (
            f"`{node.base.span.text}` may be `{family.label(lacking[0])}`, with no `{name.name}`"
        )
        hint = f"give it one, or write a default: `define {family.name}.{name.name} = ...`"
        raise error("attribute", node.span, cause, hint)
    scope.frame.charge_copies(kind.expr, sum(bool(n.kinds[1:]) for n in branches), node.span)

    def option(branch: owners.Branch) -> Value:
        assert isinstance(branch.declared, nodes.Define)
        inner, callee, passed = call(scope, kind, branch, name, node.arguments)
        return calls.define(inner, branch.declared, callee, passed)

    options = each_of(branches, option)
    for (declared, _), each in zip(branches, options, strict=True):
        if each.family != options[0].family:
            first = branches[0].declared
            cause = f"`{declared.name}` is {describe(each)}, but `{first.name}` is not"
            hint = f"make both {describe(options[0])}, or give them different names"
            raise error("type", declared.span, cause, hint, (first.span, "the other"))
    which = tuple(chosen.get(value, 0) for value in family.type.values)
    table = ir.Table(f"{family.name}.{name.name}", (family.type,), ir.NUMBER, which)
    return operands.choice(build.lookup(table, [kind.expr]), options)


def _attributes(scope: Scope, family: ir.Family) -> dict[str, nodes.Parameter]:
    declared = scope.program.globals.get(family.name)
    return {n.name: n for n in declared.attributes} if isinstance(declared, nodes.Family) else {}


def _refuse_as_attribute(scope: Scope, family: ir.Family, node: nodes.Attribute) -> None:
    name, program = node.attribute, scope.program
    is_attribute = name.name in _attributes(scope, family)
    if not is_attribute and owners.named(program, "rule", family, name.name):
        raise calls.rule_as_value(name)
    if node.arguments:
        defines = owners.names(program, "define", family)
        hint = "an attribute takes no `(...)`" if is_attribute else suggest(name.name, defines)
        cause = f"{describe(family)} has no define `{name.name}`"
        raise error("unknown-name", name.span, cause, hint)
