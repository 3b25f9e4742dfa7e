"""Rules that call themselves. All that is in the circle is lowered once for each depth."""

from collections.abc import Callable

from rulespec import ir, limits
from rulespec.diagnostics import Span, error
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import LoweredRule, Program, Scope
from rulespec.lowering.expressions.calls import Shapes
from rulespec.syntax import nodes


def too_deep(scope: Scope, declared: nodes.Rule, span: Span) -> ir.Statement | None:
    """The fault that takes the place of a call past the rule's bound."""
    program = scope.program
    if not declared.depth:
        return None
    allowed = ir.number_range(1, limits.DEPTH)
    most = operands.constant(program.scope(), declared.depth, allowed, "the depth")
    if program.calls.depth(declared.name) < most:
        return None
    what = f"the depth of `{declared.name}`"
    fault = build.checked(build.const(most + 1), ir.number_range(1, most), what, span)
    return ir.Let(scope.frame.local("depth", fault.low, fault.high), fault)


def lowered(
    program: Program, name: nodes.Named, shapes: Shapes, lower: Callable[[], LoweredRule]
) -> LoweredRule:
    """`lower()`, once for each set of depths that makes a difference to it."""
    calls, declared = program.calls, program.rules[name.name]
    copies = calls.copies.setdefault((declared.name, shapes), [])
    for depths, found in copies:
        if all(calls.depths[rule] == depth for rule, depth in depths.items()):
            calls.consulted.update(depths)
            return found
    key = "rule", declared.name, shapes, frozenset((+calls.depths).items())
    if program.is_under_way(key):
        hint = f"give it a bound, as in `rule {declared.name}, at most 3 deep:`; or use a loop"
        raise error("cycle", name.span, f"`{name.name}` depends on itself", hint)
    what = f"copies of `{declared.name}`, one for each depth"
    limits.enforce(len(copies) + 1, limits.SPECIALISATIONS, what, declared.span, "lower a bound")
    outer, calls.consulted = calls.consulted, set()
    calls.depths[declared.name] += bool(declared.depth)
    try:
        found = program.once(key, name.name, name.span, lower)
    finally:
        calls.depths[declared.name] -= bool(declared.depth)
        consulted, calls.consulted = calls.consulted, outer | calls.consulted
    copies.append(({rule: calls.depths[rule] for rule in consulted}, found))
    return found
