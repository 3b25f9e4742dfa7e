"""What each player chose in a phase `by all`, as its `then` block reads it: `card[p]`."""

from collections.abc import Sequence
from functools import partial

from rulespec import ir
from rulespec.diagnostics import error
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Pick, Scope
from rulespec.lowering.core.values import Operand, Value, truth
from rulespec.lowering.expressions import clauses
from rulespec.syntax import nodes


def named(
    held: clauses.Series,
    declared: nodes.Phase,
    records: Sequence[ir.Record],
    choices: Sequence[ir.Expr],
) -> dict[str, Pick]:
    """`choices` has each seat's action. What the block names is `held`, to outlast the records."""
    indexed = (n.base for n in nodes.walk(declared.body) if isinstance(n, nodes.Index))
    used = {each.name for each in indexed if isinstance(each, nodes.Name)}
    used -= held.scope.program.globals.keys()
    found: dict[str, Pick] = {
        action.name: partial(_whether, [_among(each, [number]) for each in choices])
        for number, action in enumerate(declared.actions)
    }
    for name in dict.fromkeys(each.parameter.name for each in records):
        alike = [each for each in records if each.parameter.name == name]
        if (
            name in used
            and len({(n.parameter.type.family, n.parameter.handful) for n in alike}) > 1
        ):
            span = next(
                n.span for n in declared.actions[alike[-1].action].parameters if n.name == name
            )
            cause = f"`then` reads `{name}`, which is of another type in another action"
            raise error("type", span, cause, "give them different names")
        seats = enumerate(choices if name in used else ())
        rows = [_held(held, alike, build.const(seat), choice) for seat, choice in seats]
        chose = [_among(each, [n.action for n in alike]) for each in choices]
        found[name] = partial(_argument, alike[0].parameter, rows, chose)
    return found


def _among(choice: ir.Expr, actions: Sequence[int]) -> ir.Expr:
    return build.any_of(build.binary("==", choice, build.const(each)) for each in actions)


def _held(
    held: clauses.Series, alike: Sequence[ir.Record], seat: ir.Expr, choice: ir.Expr
) -> list[ir.Expr]:
    """One value, or a handful's counts."""
    values: list[ir.Expr] = [build.const(each.low) for each in alike[0].loads(seat)]
    for record in alike:
        pairs = zip(record.loads(seat), values, strict=True)
        values = [build.conditional(_among(choice, [record.action]), *each) for each in pairs]
    return [held.hold(each, alike[0].parameter.name) for each in values]


def _whether(chose: Sequence[ir.Expr], scope: Scope, whose: nodes.Expr) -> Operand:
    return truth(build.pick(operands.player(scope, whose), chose))


def _argument(
    parameter: ir.Parameter,
    rows: Sequence[Sequence[ir.Expr]],
    chose: Sequence[ir.Expr],
    scope: Scope,
    whose: nodes.Expr,
) -> Operand:
    seat, family = operands.player(scope, whose), parameter.type.family
    scope.frame.charge_copies(seat, 2 * len(rows[0]), whose.span)
    if any(each != build.TRUE for each in chose):
        chooser = build.conditional(build.pick(seat, chose), seat, build.const(ir.NONE))
        what = f"the player who chose this `{parameter.name}`"
        seat = build.checked(chooser, scope.program.seats.type, what, whose.span)
    values = tuple(build.pick(seat, column) for column in zip(*rows, strict=True))
    return ir.Handful(values, family) if parameter.handful else Value(values[0], family)
