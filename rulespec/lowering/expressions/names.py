"""Resolving a name, with any indices or attribute after it."""

import re
from collections.abc import Sequence
from typing import assert_never

from rulespec import ir
from rulespec.diagnostics import InputError, did_you_mean, error, suggest
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Program, Scope
from rulespec.lowering.core.values import Operand, Value, describe, fit, mismatch, number, typed
from rulespec.lowering.declarations import attributes, families, settings, storage
from rulespec.lowering.expressions import actors, builtins, calls, owned, types
from rulespec.syntax import nodes

_SEAT = re.compile(r"p([1-9][0-9]{0,5})")


def name(scope: Scope, node: nodes.Name, expected: ir.Family | None) -> Operand:
    local = scope.locals.get(node.name)
    if expected and node.name in expected.numbers and not isinstance(local, InputError):
        shadowed = scope.is_declared(node.name) and not scope.program.has_own_namespace(expected)
        if not shadowed and not (isinstance(local, Value) and local.family == expected):
            return member(scope.program, expected, node)
    if local is not None:
        kind, owner = scope.binders[node.name]
        scope.program.symbols.use(kind, node, owner)
        if isinstance(local, InputError):
            raise InputError(*local.diagnostics)
        return local
    if node.name in scope.program.globals:
        return _declared(scope, node, ())
    can_be_none = expected not in (None, ir.NUMBER, ir.TRUTH)
    if node.name == "none" and expected and can_be_none:
        return Value(build.const(ir.NONE), expected)
    if expected == scope.program.seats and (seat := _seat(scope, node)):
        return seat
    return _bare_member(scope.program, node) or _built_in(scope, node, expected)


def member(program: Program, family: ir.Family, node: nodes.Name) -> Value:
    if family == program.phase_names:
        program.symbols.use("phase", node)
    else:
        kind = "reading" if program.has_own_namespace(family) else "member"
        program.symbols.use(kind, node, family.name)
    return Value(build.const(family.numbers[node.name]), family)


def _bare_member(program: Program, node: nodes.Name) -> Value | None:
    found = families.with_label(program, node.name)
    if len(found) > 1:
        choices = " or ".join(f"`{each.name}.{node.name}`" for each in found)
        cause = f"`{node.name}` is a value of more than one type"
        raise error("ambiguous", node.span, cause, f"did you mean {choices}?")
    return member(program, found[0], node) if found else None


def is_built_in_player(name: str) -> bool:
    return name == "actor" or bool(_SEAT.fullmatch(name))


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
        "phase": actors.phase(program),
    }
    if found := values.get(node.name) or _seat(scope, node):
        return found
    if expected and scope.program.has_own_namespace(expected):
        what = (
            "phase" if expected == program.phase_names else f"reading of `{expected.name}` called"
        )
        hint = suggest(node.name, expected.labels)
        raise error("unknown-name", node.span, f"there is no {what} `{node.name}`", hint)
    if node.name in program.phase_names.labels:
        return member(program, program.phase_names, node)
    for family in (program.directions, program.sides):
        if node.name in family.labels:
            return member(program, family, node)
    if node.name == "actor":
        return actors.actor(program)
    raise _unknown(scope, node, expected, [*values, "actor"])


def _unknown(
    scope: Scope, node: nodes.Name, expected: ir.Family | None, others: Sequence[str]
) -> InputError:
    program = scope.program
    if node.name in scope.picks:
        hint = f"say whose: `{node.name}[p]`, where `p` is a player"
        return error("type", node.span, f"each player chose their own `{node.name}`", hint)
    if node.name in program.rules:
        return calls.rule_as_value(node)
    if node.name in program.type_names:
        hint = "name one of its values, or a variable that holds one, such as `turn`"
        return error("type", node.span, f"`{node.name}` is a type, not a value", hint)
    declared = program.all(nodes.Family, *nodes.FAMILY_KEYWORDS)
    if owners := [n for n in declared if any(each.name == node.name for each in n.attributes)]:
        return _bare_attribute(program, node, owners)
    labels = [label for family in families.all_families(program) for label in family.labels]
    choices = [*scope.locals, *program.globals, *labels, *others, *program.type_names]
    wanted = f"write {describe(expected)}, or declare it" if expected else "declare it"
    hint = did_you_mean(node.name, choices)
    if expected and expected.labels:
        hint = suggest(node.name, expected.labels, otherwise=hint)
    if node.name in builtins.every_name():
        hint = f"did you mean `{node.name}(...)`?"
    if node.name == "all" and expected == program.seats:
        hint = "name one player; `reveal` with no `to` shows everybody"
    if expected == ir.TRUTH and node.name in ("yes", "no"):
        hint = "write `true` or `false`"
    if node.name == "none":
        hint = "`none` goes with a type that is declared `or none`; a number cannot be none"
    return error(
        "unknown-name", node.span, f"there is nothing called `{node.name}` here", hint or wanted
    )


def _bare_attribute(
    program: Program, node: nodes.Name, owners: Sequence[nodes.Family]
) -> InputError:
    for owner in owners:
        cause = f"`{node.name}` is an attribute of `{owner.name}`"
        if any(program.is_under_way(("attribute", owner.name, n.name)) for n in owner.attributes):
            hint = f"work it out in a define: `define NAME(x: {owner.name}) = x.{node.name} ...`"
            return error("context", node.span, f"{cause}, which its attributes cannot use", hint)
    cause = f"`{node.name}` is an attribute of `{owners[0].name}`, and no value by itself"
    hint = f"say whose: `x.{node.name}`, where `x` is a `{owners[0].name}`"
    return error("unknown-name", node.span, cause, hint)


def _declared(scope: Scope, node: nodes.Name, given: Sequence[nodes.Expr]) -> Operand:
    program, declared = scope.program, scope.program.globals[node.name]
    program.symbols.use(declared.keyword, node)
    match declared:
        case nodes.Zone():
            zone = storage.zone(program, declared)
            return ir.ZoneRef(zone, operands.indices(scope, zone, node, given))
        case nodes.Variable(keyword="var"):
            variable = storage.variable(program, declared)
            return typed(
                build.load(variable, operands.indices(scope, variable, node, given)), variable.type
            )
        case nodes.Variable(keyword="table"):
            table, type_ = storage.table(program, declared)
            return typed(build.lookup(table, operands.indices(scope, table, node, given)), type_)
        case nodes.Variable():
            option = settings.option(program, declared)
            return Value(build.const(option.value), option.type.family)
        case nodes.Ambiguity():
            chosen = settings.chosen_reading(program, declared)
            return Value(build.const(chosen), settings.readings(declared))
        case nodes.Define():
            return calls.define(scope, declared, node, ())
        case nodes.Family() | nodes.Regions() | nodes.Subset():
            hint = f"name one of its values, or loop over it: `for x in {node.name}`"
            raise error("type", node.span, f"`{node.name}` is a type, not a value", hint)
        case _:
            assert_never(declared)


def index(scope: Scope, node: nodes.Index) -> Operand:
    base, given = operands.split_indices(node)
    if isinstance(base, nodes.Name) and base.name not in scope.locals:
        declared = scope.program.globals.get(base.name)
        if not declared and base.name in scope.picks and len(given) == 1:
            return scope.picks[base.name](scope, node.index)
        is_variable = isinstance(declared, nodes.Variable) and declared.keyword != "option"
        is_zone = isinstance(declared, nodes.Zone) and len(given) != len(declared.indices) + 1
        if is_variable or is_zone:
            return _declared(scope, base, given)
    if isinstance(node.base, nodes.Attribute):
        return _indexed_attribute(scope, node.base, node.index)
    holder = operands.lower(scope, node.base)
    if isinstance(holder, Value):
        raise mismatch(node.base.span, "something with indices", holder, "remove the `[...]`")
    family = holder.family
    key = operands.value(scope, node.index, family)
    if isinstance(holder, ir.ZoneRef) and holder.zone.capacity and key.family == ir.NUMBER:
        return Value(build.piece(holder, key.expr, node.span), family)
    kind = fit(operands.of_family(key, family, node.index), family.type, "the kind", node.span)
    return number(build.count(holder, kind))


def attribute(scope: Scope, node: nodes.Attribute) -> Operand:
    if scope.is_type(node.base) and not node.arguments:
        family, wanted = types.resolve(scope, node.base).family, node.attribute.name
        if wanted not in family.labels:
            cause = f"{describe(family)} cannot be `{wanted}`"
            raise error("unknown-name", node.attribute.span, cause, suggest(wanted, family.labels))
        return member(scope.program, family, node.attribute)
    owner = operands.lower(scope, node.base)
    if not isinstance(owner, Value):
        text, wanted = node.base.span.text, node.attribute.name
        hint = f"did you mean `the({text}).{wanted}`, or `sum(x.{wanted} for x in {text})`?"
        if wanted in ("size", "count", "length"):
            hint = f"did you mean `size({text})`?"
        raise mismatch(node.base.span, "one piece", owner, hint)
    if found := owned.define(scope, owner, node):
        return found
    table, type_ = attributes.attribute(scope.program, owner.family, node.attribute)
    whose = fit(owner, owner.family.type, ir.Quote(node.base.span.text), node.span)
    return _entry(scope, table, [whose], type_, node)


def _entry(
    scope: Scope, table: ir.Table, at: list[ir.Expr], type_: ir.Type, node: nodes.Attribute
) -> Value:
    """A piece may belong to a seat that is not in play. Asking whose it is is then a fault."""
    found = build.lookup(table, at)
    if table.family == scope.program.seats and found.high >= scope.program.players:
        found = build.checked(found, type_, ir.Quote(node.span.text), node.span)
    return typed(found, type_)


def _indexed_attribute(scope: Scope, node: nodes.Attribute, given: nodes.Expr) -> Value:
    owner = operands.value(scope, node.base)
    found = attributes.indexed_attribute(scope.program, owner.family, node.attribute)
    if found is None or node.arguments:
        plain = attribute(scope, node)
        raise mismatch(node.span, "something with indices", plain, "remove the `[...]`")
    table, type_ = found
    whose = fit(owner, owner.family.type, ir.Quote(node.base.span.text), node.span)
    at = operands.fitted(scope, given, table.indices[1], f"the index of `{table.name}`")
    return _entry(scope, table, [whose, at], type_, node)
