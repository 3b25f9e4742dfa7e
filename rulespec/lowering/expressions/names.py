"""Resolving a name, with any indices or attribute after it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rulespec import ir
from rulespec.diagnostics import InputError, error, suggest
from rulespec.ir import build
from rulespec.lowering.core.program import Program
from rulespec.lowering.core.scope import Scope, Thing, Value, describe, fit, mismatch, number, typed
from rulespec.lowering.declarations import attributes, families, storage
from rulespec.lowering.expressions import builtins, calls, operators, types
from rulespec.lowering.statements import phases
from rulespec.syntax import nodes

_SEAT = re.compile(r"p([1-9][0-9]{0,5})")


def is_declared(scope: Scope, name: str) -> bool:
    return name in scope.locals or name in scope.program.globals


def has_own_namespace(scope: Scope, family: ir.Family) -> bool:
    """Phases and readings may share their names with anything, so only context finds them."""
    program = scope.program
    is_ambiguity = isinstance(program.globals.get(family.name), nodes.Ambiguity)
    return is_ambiguity or family == program.phase_names


def name(scope: Scope, node: nodes.Name, expected: ir.Family | None) -> Thing:
    local = scope.locals.get(node.name)
    if isinstance(local, InputError):
        raise InputError(*local.diagnostics)
    if expected and node.name in expected.numbers:
        shadowed = is_declared(scope, node.name) and not has_own_namespace(scope, expected)
        if not shadowed and not (isinstance(local, Value) and local.family == expected):
            return Value(build.const(expected.numbers[node.name]), expected)
    if local is not None:
        return local
    if node.name in scope.program.globals:
        return _declared(scope, node, ())
    can_be_none = expected not in (None, ir.NUMBER, ir.TRUTH)
    if node.name == "none" and expected and can_be_none:
        return Value(build.const(ir.NONE), expected)
    if expected == scope.program.seats and (seat := _seat(scope, node)):
        return seat
    return _member(scope, node) or _built_in(scope, node, expected)


def _member(scope: Scope, node: nodes.Name) -> Value | None:
    homes = families.homes(scope.program, node.name)
    if len(homes) > 1:
        choices = " or ".join(f"`{home.name}.{node.name}`" for home in homes)
        cause = f"`{node.name}` is a value of more than one type"
        raise error("ambiguous", node.span, cause, f"did you mean {choices}?")
    return Value(build.const(homes[0].numbers[node.name]), homes[0]) if homes else None


def _seat(scope: Scope, node: nodes.Name) -> Value | None:
    if not (match := _SEAT.fullmatch(node.name)):
        return None
    seats = scope.program.seats
    seat = build.const(int(match[1]) - 1)
    present = ir.Type(f"p1..p{scope.program.players}", seats, 0, scope.program.players - 1)
    return Value(build.checked(seat, present, "the seat", node.span), seats)


def _built_in(scope: Scope, node: nodes.Name, expected: ir.Family | None) -> Value:
    program = scope.program
    values = {
        "true": Value(build.TRUE, ir.TRUTH),
        "false": Value(build.FALSE, ir.TRUTH),
        "players": number(build.const(program.players)),
        "phase": Value(build.load(program.phase), program.phase_names),
    }
    if found := values.get(node.name) or _seat(scope, node):
        return found
    if expected and has_own_namespace(scope, expected):
        what = (
            "phase" if expected == program.phase_names else f"reading of `{expected.name}` called"
        )
        hint = suggest(node.name, expected.labels)
        raise error("unknown-name", node.span, f"there is no {what} `{node.name}`", hint)
    if node.name in program.phase_names.labels:
        return Value(build.const(program.phase_names.labels.index(node.name)), program.phase_names)
    if node.name == "actor":
        return phases.actor(program)
    raise unknown_name(scope, node, expected, [*values, "actor"])


def unknown_name(
    scope: Scope, node: nodes.Name, expected: ir.Family | None, others: Sequence[str]
) -> InputError:
    program = scope.program
    if node.name in program.rules:
        hint = "call a rule on a line of its own; a `define` gives a value"
        return error("type", node.span, f"`{node.name}` is a rule, which has no value", hint)
    if node.name in types.names(program):
        hint = "name one of its values, or a variable that holds one, such as `turn`"
        return error("type", node.span, f"`{node.name}` is a type, not a value", hint)
    declared = program.all(nodes.Family, *families.KEYWORDS)
    if owners := [n for n in declared if any(each.name == node.name for each in n.attributes)]:
        return _bare_attribute(program, node, owners)
    labels = [label for family in families.all_families(program) for label in family.labels]
    choices = [*scope.locals, *program.globals, *labels, *others, *types.names(program)]
    wanted = f"write {describe(expected)}, or declare it" if expected else "declare it"
    hint = suggest(node.name, choices, otherwise=wanted)
    if expected and expected.labels:
        hint = suggest(node.name, expected.labels, otherwise="" if hint == wanted else hint)
    if node.name in builtins.every_name():
        hint = f"did you mean `{node.name}(...)`?"
    if node.name == "all" and expected == program.seats:
        hint = "name one player; `reveal` with no `to` shows everybody"
    if expected == ir.TRUTH and node.name in ("yes", "no"):
        hint = "write `true` or `false`"
    if node.name == "none":
        hint = "`none` goes with a type that is declared `or none`; a number cannot be none"
    return error("unknown-name", node.span, f"there is nothing called `{node.name}` here", hint)


def _bare_attribute(
    program: Program, node: nodes.Name, owners: Sequence[nodes.Family]
) -> InputError:
    for owner in owners:
        cause = f"`{node.name}` is an attribute of `{owner.name}`"
        if program.is_under_way(("supply", owner.name)):
            hint = "give each kind a line of its own, or a row in a table with a `copies` column"
            return error("context", node.span, f"{cause}, which its copies cannot use", hint)
        if any(program.is_under_way(("attribute", owner.name, n.name)) for n in owner.attributes):
            hint = f"work it out in a define: `define NAME(x: {owner.name}) = x.{node.name} ...`"
            return error("context", node.span, f"{cause}, which its attributes cannot use", hint)
    cause = f"`{node.name}` is an attribute of `{owners[0].name}`, and no value by itself"
    hint = f"say whose: `x.{node.name}`, where `x` is a `{owners[0].name}`"
    return error("unknown-name", node.span, cause, hint)


def split_indices(node: nodes.Expr) -> tuple[nodes.Expr, list[nodes.Expr]]:
    found: list[nodes.Expr] = []
    while isinstance(node, nodes.Index):
        found.insert(0, node.index)
        node = node.base
    return node, found


def indices(
    scope: Scope, array: ir.Array, at: nodes.Name, given: Sequence[nodes.Expr]
) -> tuple[ir.Expr, ...]:
    if len(given) != len(array.indices):
        form = array.name + "".join(f"[{index.name}]" for index in array.indices)
        count = len(array.indices)
        cause = f"`{array.name}` takes {count} {'index' if count == 1 else 'indices'}"
        raise error("arity", at.span, f"{cause}, not {len(given)}", f"did you mean `{form}`?")
    what = f"the index of `{array.name}`"
    pairs = zip(given, array.indices, strict=True)
    return tuple(operators.fitted(scope, node, type_, what) for node, type_ in pairs)


def _declared(scope: Scope, node: nodes.Name, given: Sequence[nodes.Expr]) -> Thing:
    program = scope.program
    match program.globals[node.name]:
        case nodes.Zone() as declared:
            zone = storage.zone(program, declared)
            return ir.ZoneRef(zone, indices(scope, zone, node, given))
        case nodes.Variable(keyword="var") as declared:
            variable = storage.variable(program, declared)
            return typed(build.load(variable, indices(scope, variable, node, given)), variable.type)
        case nodes.Variable(keyword="table") as declared:
            table, type_ = storage.table(program, declared)
            return typed(build.lookup(table, indices(scope, table, node, given)), type_)
        case nodes.Variable() as declared:
            option = storage.option(program, declared)
            return Value(build.const(option.value), option.type.family)
        case nodes.Ambiguity() as declared:
            chosen = storage.chosen_reading(program, declared)
            return Value(build.const(chosen), storage.readings(declared))
        case nodes.Define() as declared:
            return calls.define(scope, declared, node, ())
    hint = f"name one of its values, or loop over it: `for x in {node.name}`"
    raise error("type", node.span, f"`{node.name}` is a type, not a value", hint)


def index(scope: Scope, node: nodes.Index) -> Thing:
    base, given = split_indices(node)
    if isinstance(base, nodes.Name) and base.name not in scope.locals:
        declared = scope.program.globals.get(base.name)
        is_variable = isinstance(declared, nodes.Variable) and declared.keyword != "option"
        is_zone = isinstance(declared, nodes.Zone) and len(given) != len(declared.indices) + 1
        if is_variable or is_zone:
            return _declared(scope, base, given)
    if isinstance(node.base, nodes.Attribute):
        return _indexed_attribute(scope, node.base, node.index)
    holder = operators.thing(scope, node.base)
    if isinstance(holder, Value):
        raise mismatch(node.base.span, "something with indices", holder, "remove the `[...]`")
    family = holder.family if isinstance(holder, ir.Handful) else holder.zone.supply.family
    key = operators.value(scope, node.index, family)
    if isinstance(holder, ir.ZoneRef) and holder.zone.capacity and key.family == ir.NUMBER:
        return Value(build.piece(holder, key.expr, node.span), family)
    kind = fit(operators.of_family(key, family, node.index), family.type, "the kind", node.span)
    return number(count_of(holder, kind))


def count_of(holder: ir.ZoneRef | ir.Handful, kind: ir.Expr) -> ir.Expr:
    if isinstance(holder, ir.Handful):
        return build.pick(kind, holder.counts)
    return build.count(holder, kind)


def attribute(scope: Scope, node: nodes.Attribute) -> Thing:
    if types.is_type(scope, node.base):
        family, wanted = types.resolve(scope, node.base).family, node.attribute.name
        if wanted not in family.labels:
            cause = f"{describe(family)} cannot be `{wanted}`"
            raise error("unknown-name", node.attribute.span, cause, suggest(wanted, family.labels))
        return Value(build.const(family.labels.index(wanted)), family)
    owner = operators.thing(scope, node.base)
    if not isinstance(owner, Value):
        text, wanted = node.base.span.text, node.attribute.name
        hint = f"did you mean `the({text}).{wanted}`, or `sum(x.{wanted} for x in {text})`?"
        if wanted in ("size", "count", "length"):
            hint = f"did you mean `size({text})`?"
        raise mismatch(node.base.span, "one piece", owner, hint)
    table, type_ = attributes.attribute(scope.program, owner.family, node.attribute)
    member = fit(owner, owner.family.type, ir.Quote(node.base.span.text), node.span)
    return _entry(scope, table, [member], type_, node)


def _entry(
    scope: Scope, table: ir.Table, at: list[ir.Expr], type_: ir.Type, node: nodes.Attribute
) -> Value:
    """A piece may belong to a seat that is not in play. Asking whose it is is then a fault."""
    found = build.lookup(table, at)
    if table.family == scope.program.seats and found.high >= scope.program.players:
        found = build.checked(found, type_, ir.Quote(node.span.text), node.span)
    return typed(found, type_)


def _indexed_attribute(scope: Scope, node: nodes.Attribute, given: nodes.Expr) -> Value:
    owner = operators.value(scope, node.base)
    found = attributes.indexed_attribute(scope.program, owner.family, node.attribute)
    if found is None:
        plain = attribute(scope, node)
        raise mismatch(node.span, "something with indices", plain, "remove the `[...]`")
    table, type_ = found
    member = fit(owner, owner.family.type, ir.Quote(node.base.span.text), node.span)
    at = operators.fitted(scope, given, table.indices[1], f"the index of `{table.name}`")
    return _entry(scope, table, [member, at], type_, node)
