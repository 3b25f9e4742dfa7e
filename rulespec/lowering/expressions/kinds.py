"""Finding a kind by its attributes, as in `Card(55)` or `Card(rank=3, suit=hearts)`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from rulespec import ir, limits
from rulespec.diagnostics import clash, error
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Scope
from rulespec.lowering.core.values import Value, typed
from rulespec.lowering.expressions import clauses
from rulespec.syntax import nodes


def find(scope: Scope, node: nodes.Call) -> Value:
    program, series = scope.program, clauses.Series(scope)
    type_ = program.type_of(node.callee)
    columns, sought = [], []
    for name, given in _attributes(scope, node, type_.family):
        table, _ = program.dispatch.attribute(program, type_.family, name)
        columns.append(table.values)
        sought.append(series.hold(operands.typed_as(scope, given, table.family).expr, name.name))
    kinds: dict[tuple[int, ...], int] = {}
    for kind in (each for each in type_.values if each != ir.NONE):
        key = tuple(column[kind] for column in columns)
        may_fit = all(each.low <= n <= each.high for each, n in zip(sought, key, strict=True))
        if may_fit and kinds.setdefault(key, kind) != kind:
            one, other = map(type_.family.label, (kinds[key], kind))
            cause = f"`{node.span.text}` could be `{one}` or `{other}`"
            hint = "give an attribute that tells them apart, or name the kind"
            raise error("ambiguous", node.span, cause, hint)
    found = _among(node, type_.family, kinds, sought) if kinds else build.const(ir.NONE)
    if series.clauses:
        found = build.fold("first", series.clauses, found, node.span)
    found = build.checked(found, type_.family.type, ir.Quote(node.span.text), node.span)
    return Value(found, type_.family) if type_.low == ir.NONE else typed(found, type_)


def _attributes(
    scope: Scope, node: nodes.Call, family: ir.Family
) -> list[tuple[nodes.Name, nodes.Expr]]:
    declared, name = scope.program.globals.get(family.name), node.callee.name
    written = declared.attributes if isinstance(declared, nodes.Family) else ()
    order = [each.name for each in written if not each.index]
    hint = f"did you mean `{name}({', '.join(f'{each}=...' for each in order)})`?"
    if not order:
        hint = f"`{name}` declares no attributes; name one of its values"
    if not node.arguments:
        raise error("arity", node.span, f"`{name}` is given no attribute to go by", hint)
    found: dict[str, tuple[nodes.Name, nodes.Expr]] = {}
    for position, given in enumerate(node.arguments):
        if isinstance(given, nodes.Entry) and isinstance(given.key, nodes.Name):
            attribute, value = given.key, given.value
        elif position < len(order) and list(found) == order[:position]:
            attribute, value = nodes.Name(replace(given.span, length=0), order[position]), given
        else:
            raise error("arity", given.span, "it is not clear which attribute this is", hint)
        if attribute.name in found:
            raise clash(f"`{attribute.name}`", given.span, found[attribute.name][1].span)
        found[attribute.name] = attribute, value
    return list(found.values())


def _among(
    node: nodes.Call,
    family: ir.Family,
    kinds: dict[tuple[int, ...], int],
    sought: Sequence[ir.Expr],
) -> ir.Expr:
    """The kind, or none."""
    ranges = tuple(ir.number_range(min(each), max(each)) for each in zip(*kinds, strict=True))
    entries, what = ir.Array("", ranges).length, "combinations of these attributes' values"
    limits.enforce(entries, limits.STATE_CELLS, what, node.span)
    values = (kinds.get(key, ir.NONE) for key in product(*(each.values for each in ranges)))
    table = ir.Table(family.name, ranges, family, tuple(values))
    fits = build.all_of(map(build.within, sought, ranges))
    found = build.lookup(table, [*map(_nearest, sought, ranges)])
    return build.conditional(fits, found, build.const(ir.NONE))


def _nearest(value: ir.Expr, range_: ir.Type) -> ir.Expr:
    """Provers work out both branches of a test, so an index must fit either way."""
    if build.always_within(value, range_):
        return value
    above = build.binary("max", value, build.const(range_.low))
    return build.binary("min", above, build.const(range_.high))
