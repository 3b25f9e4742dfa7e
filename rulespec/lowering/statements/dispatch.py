"""Lowering `card.play`, which runs the rule of whichever kind `card` is, to a chain of `if`s."""

from collections.abc import Callable, Sequence

from rulespec import ir
from rulespec.diagnostics import InputError, Span, each_of, error, suggest
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Scope
from rulespec.lowering.core.values import Value, describe
from rulespec.lowering.declarations import owners
from rulespec.lowering.expressions import clauses, owned
from rulespec.syntax import nodes

# A longer chain is halved, so that it counts as little nesting.
_LONGEST_CHAIN = 8
# Code, and whether every path through it leaves the step.
_Lowered = tuple[ir.Block, bool]
_Arm = tuple[tuple[int, ...], ir.Block]


def run(
    scope: Scope, node: nodes.RuleCall, plain: Callable[[Scope, nodes.RuleCall], _Lowered]
) -> _Lowered:
    """A kind with no such rule does nothing."""
    assert node.owner
    found, name = operands.value(scope, node.owner), node.rule
    if not (candidates := owners.named(scope.program, "rule", found.family, name.name)):
        raise _no_rule(scope, found, name)
    owned.check_arity(scope, candidates, name, node.arguments)
    held = clauses.Series(scope)
    kind = held.hold_value(owned.receiver(found, node.owner), "kind")

    def arm(branch: owners.Branch) -> _Lowered:
        inner, callee, passed = owned.call(scope, kind, branch, name, node.arguments)
        return plain(inner, nodes.RuleCall(node.span, callee, passed))

    branches = owners.branches(scope.program, candidates, kind)
    lowered = each_of(branches, arm)
    arms = [(branch.kinds, code) for branch, (code, _) in zip(branches, lowered, strict=True)]
    is_whole = sum(len(kinds) for kinds, _ in arms) == len(owners.possible(kind))
    chain = _chain(kind, arms, node.span, is_whole=is_whole)
    return (*held.lets, *chain), is_whole and all(leaves for _, leaves in lowered)


def _chain(kind: Value, arms: Sequence[_Arm], span: Span, *, is_whole: bool) -> ir.Block:
    """If it `is_whole`, the kind is known to be that of some arm."""
    if len(arms) <= is_whole:
        return arms[0][1] if arms else ()
    half = len(arms) // 2 if len(arms) > _LONGEST_CHAIN else 1
    first, *others = values = [value for kinds, _ in arms[:half] for value in kinds]
    test = build.binary("==", kind.expr, build.const(first))
    if others:
        test = build.within(kind.expr, ir.type_of(kind.family.name, kind.family, values))
    then = _chain(kind, arms[:half], span, is_whole=True)
    return (ir.If(span, test, then, _chain(kind, arms[half:], span, is_whole=is_whole)),)


def _no_rule(scope: Scope, found: Value, name: nodes.Name) -> InputError:
    program, family = scope.program, found.family
    hint = f"write `rule {name.name}:` under a kind, or `rule {family.name}.{name.name}:`"
    hint = suggest(name.name, owners.names(program, "rule", family), otherwise=hint)
    if family.name not in program.globals:
        hint = "only the kinds of an `enum` or of `pieces` have rules of their own"
    if owners.named(program, "define", family, name.name):
        hint = "a `define` gives a value, and a line of its own calls a `rule`"
    return error("unknown-name", name.span, f"{describe(family)} has no rule `{name.name}`", hint)
