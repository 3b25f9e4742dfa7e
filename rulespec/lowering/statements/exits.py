"""`return` and `break`. Each sets a flag, and all that it skips stands under a test of that flag.

Nothing runs between a `return` and the caller's taking of its value. So the flag and the value are
scratch variables: a step sets them before it reads them, and leaves them as it found them.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from rulespec import ir
from rulespec.diagnostics import InputError, Span, each_of, error
from rulespec.ir import build
from rulespec.lowering.core import frames, operands
from rulespec.lowering.core.program import Program, Scope
from rulespec.lowering.core.values import Value, truth
from rulespec.lowering.declarations import families
from rulespec.lowering.statements.bindings import resolved
from rulespec.syntax import nodes

_GOING, _BROKEN, _RETURNED = map(build.const, range(3))
_Exit = nodes.Return | nodes.Break
# The name of a local that holds a rule's value, which no spec can write.
_VALUE = "(value)"


def _scratch(program: Program, name: str, type_: ir.Type, span: Span) -> ir.Variable:
    """It may hold a secret for a moment, but must not give an open game a hidden part."""
    zones, variables = program.all(nodes.Zone, "zone"), program.all(nodes.Variable, "var")
    is_open = {n.visibility for n in zones} | {n.visibility for n in variables} <= {"public"}
    seen: ir.Visibility = "public" if is_open else "hidden"
    name = f"{name}.{len(program.scratch)}"
    variable = program.internal_variable(name, type_, span, seen=seen, is_scratch=True)
    program.scratch.add(variable)
    return variable


def _flag(program: Program, span: Span) -> ir.Variable:
    if not program.exit:
        program.exit = _scratch(program, "exit", ir.number_range(0, _RETURNED.value), span)
    return program.exit


def _set(program: Program, value: ir.Expr, span: Span) -> ir.Store:
    return ir.Store(span, _flag(program, span), (), value)


def is_going(program: Program, span: Span) -> ir.Expr:
    return build.binary("==", build.load(_flag(program, span)), _GOING)


def _branches(node: nodes.Statement) -> list[nodes.Block]:
    """Just one of them runs."""
    if isinstance(node, nodes.If):
        return [node.then, node.otherwise]
    if isinstance(node, nodes.Ask):
        has_else = node.may_decline or node.if_able
        return (
            [node.actions[0].body, node.otherwise] if has_else else [n.body for n in node.actions]
        )
    return []


def out_of(scope: Scope, block: Sequence[nodes.Statement]) -> Iterator[_Exit]:
    """The statements that jump out of the block."""
    for node in (resolved(scope, each) for each in block):
        if isinstance(node, _Exit):
            yield node
        elif isinstance(node, nodes.For | nodes.While):
            yield from (n for n in out_of(scope, node.body) if isinstance(n, nodes.Return))
        for branch in _branches(node):
            yield from out_of(scope, branch)


def _never_finishes(scope: Scope, block: nodes.Block) -> bool:
    return any(
        isinstance(node, nodes.Return | nodes.Goto)
        or (bool(ways := _branches(node)) and all(_never_finishes(scope, n) for n in ways))
        for node in (resolved(scope, each) for each in block)
    )


def gives_value(scope: Scope, declared: nodes.Rule) -> bool:
    return any(isinstance(n, nodes.Return) and n.value for n in out_of(scope, declared.body))


def entered(scope: Scope, declared: nodes.Rule, lower: Callable[[Scope], object]) -> Scope:
    """The scope of a rule's body. If it gives a value, a trial pass finds the type."""
    program, span, result = scope.program, declared.span, None
    if gives_value(scope, declared):
        hint = "a rule that gives a value must give one on every path"
        returns = (n for n in out_of(scope, declared.body) if isinstance(n, nodes.Return))
        if bare := next((each for each in returns if not each.value), None):
            raise error("type", bare.span, "this `return` has no value", hint)
        if not _never_finishes(scope, declared.body):
            cause = f"a path through `{declared.name}` ends with no `return`"
            raise error("falls-through", span, cause, hint)
        given: list[tuple[Scope, nodes.Expr]] = []
        trial = frames.Frame(scope.frame.owner, scope.frame.slots)
        lower(replace(scope, frame=trial, in_rule=True, result=given))
        if given:
            result = _scratch(program, f"{declared.name}.value", _type_of(given), span)
    return replace(scope, in_rule=True, result=result)


def around(scope: Scope, declared: nodes.Rule, code: ir.Block) -> ir.Block:
    if not any(out_of(scope, declared.body)):
        return code
    return (going := _set(scope.program, _GOING, declared.span), *code, going)


def _type_of(given: Sequence[tuple[Scope, nodes.Expr]]) -> ir.Type:
    """`none`, or a name that two types share, takes its type from another `return`."""
    problems = []
    for scope, node in given:
        try:
            family = operands.value(scope, node).family
            break
        except InputError as problem:
            problems.append(problem)
    else:
        raise problems[0]
    values = each_of(given, lambda each: operands.typed_as(*each, family).expr)
    return ir.Type(family.name, family, min(n.low for n in values), max(n.high for n in values))


def jump(scope: Scope, node: _Exit) -> list[ir.Statement]:
    program, span = scope.program, node.span
    if isinstance(node, nodes.Break):
        if not scope.in_loop:
            hint = "`return` stops a rule, and `goto` leaves the step"
            raise error("context", span, "this `break` stands in no loop", hint)
        return [_set(program, _BROKEN, span)]
    if not scope.in_rule:
        hint = "move these lines to a `rule`, or leave the step with `goto`"
        raise error("context", span, "this `return` stands in no rule", hint)
    code: list[ir.Statement] = []
    if node.value and isinstance(result := scope.result, ir.Variable):
        value = operands.fitted(scope, node.value, result.type, "the value")
        code.append(ir.Store(span, result, (), value))
    elif node.value and isinstance(scope.result, list):
        scope.result.append((scope, node.value))
    return [*code, _set(program, _RETURNED, span)]


def loop(scope: Scope, node: nodes.For | nodes.While, plain: ir.For | ir.While) -> ir.Block:
    """After a jump, not even the loop's test is made, since that could fault."""
    program, span = scope.program, node.span
    if not (kinds := {type(each) for each in out_of(scope, node.body)}):
        return (plain,)
    going = is_going(program, span)
    if isinstance(plain, ir.While):
        plain = replace(plain, condition=build.all_of([going, plain.condition]))
    else:
        tested = ((n, ir.When(going)) if isinstance(n, ir.Loop) else (n,) for n in plain.clauses)
        plain = replace(plain, clauses=tuple(n for each in tested for n in each))
    if nodes.Break not in kinds:
        return (plain,)
    after: ir.Expr = _GOING
    if nodes.Return in kinds:
        has_returned = build.binary("==", build.load(_flag(program, span)), _RETURNED)
        after = build.conditional(has_returned, _RETURNED, _GOING)
    return _set(program, _GOING, span), plain, _set(program, after, span)


def _whole_value(node: nodes.Statement) -> nodes.Expr | None:
    if isinstance(node, nodes.If):
        return node.condition
    return node.value if isinstance(node, nodes.Let | nodes.Assign | nodes.Return) else None


def call_in(scope: Scope, node: nodes.Statement) -> nodes.RuleCall | None:
    """The call of a rule that is the statement's whole condition or value, or all but a `not`."""
    program, value = scope.program, _whole_value(node)
    if isinstance(value, nodes.Unary) and value.op == "not":
        value = value.operand
    if not isinstance(value, nodes.Name | nodes.Call):
        return None
    name = value.callee if isinstance(value, nodes.Call) else value
    declared = program.rules.get(name.name)
    if not declared or scope.is_declared(name.name) or not gives_value(scope, declared):
        return None
    if isinstance(value, nodes.Call):
        return None if value.through else nodes.RuleCall(value.span, name, value.arguments)
    is_label = program.is_label(name.name) or families.with_label(program, name.name)
    return None if is_label else nodes.RuleCall(value.span, name, ())


def cleared(result: ir.Variable, span: Span) -> ir.Store:
    return ir.Store(span, result, (), build.const(result.initial))


def taken(
    scope: Scope, node: nodes.Statement, call: nodes.RuleCall, result: ir.Variable
) -> tuple[ir.Block, Value]:
    """The code that follows the call, and the statement's condition or value."""
    value, whole = Value(build.load(result), result.type.family), _whole_value(node)
    if isinstance(whole, nodes.Unary):
        value = truth(build.negation(operands.of_family(value, ir.TRUTH, whole.operand).expr))
    name = node.name.name if isinstance(node, nodes.Let) else call.rule.name
    local = scope.frame.local(name, value.expr.low, value.expr.high)
    return (ir.Let(local, value.expr), cleared(result, call.span)), replace(value, expr=local)


def with_value(scope: Scope, node: nodes.Statement, value: Value) -> tuple[Scope, nodes.Statement]:
    """The statement, with a name for `value` in place of the call."""
    whole = _whole_value(node)
    assert whole
    scope = scope.bind(nodes.Name(replace(whole.span, length=0), _VALUE), value)
    name = nodes.Name(whole.span, _VALUE)
    if isinstance(node, nodes.If):
        return scope, replace(node, condition=name)
    assert isinstance(node, nodes.Assign | nodes.Return)
    return scope, replace(node, value=name)
