"""Which kinds a rule or a define such as `guard.play` or `Card.play` belongs to."""

from collections.abc import Sequence
from typing import NamedTuple

from rulespec import ir
from rulespec.diagnostics import error, unknown
from rulespec.lowering.core.program import Program
from rulespec.lowering.core.values import Value
from rulespec.lowering.declarations import families, members
from rulespec.syntax import nodes

_KIND, _SUBSET, _TYPE = range(3)


class Branch(NamedTuple):
    """The `kinds` for which `declared` is the one that counts."""

    declared: nodes.Rule | nodes.Define
    kinds: tuple[int, ...]


def owner(program: Program, name: nodes.Named) -> ir.Type:
    """The type of `this`, in what has that dotted name."""
    word = name.name.partition(".")[0]
    if word in program.type_names:
        type_ = program.type_of(nodes.Name(name.span, word))
        if type_.family.name in program.globals and type_.low != ir.NONE:
            return type_
        hint = "name a kind, an `enum`, a type of `pieces`, or a `subset` of one"
        raise error("type", name.span, f"`{word}` cannot have rules or defines of its own", hint)
    found = families.with_label(program, word)
    if len(found) > 1:
        found = [each for each in found if _stands_under(program, each, name.name)] or found
    if len(found) > 1:
        cause = f"`{word}` is a value of more than one type"
        raise error("ambiguous", name.span, cause, "write it under that kind, in its type")
    if not found:
        labels = [label for family in families.all_families(program) for label in family.labels]
        raise unknown("kind or type", word, name.span, [*labels, *program.type_names])
    return ir.type_of(word, found[0], [found[0].numbers[word]])


def _stands_under(program: Program, family: ir.Family, name: str) -> bool:
    declared = program.globals[family.name]
    kinds = members.read(program, declared) if isinstance(declared, nodes.Family) else ()
    return any(each.name == name for kind in kinds for each in kind.own)


def is_in_force(program: Program, declared: nodes.Declaration) -> bool:
    """A patch that takes a kind away takes its rules with it."""
    word, dot, _ = declared.name.partition(".")
    patched = program.patched
    if not (dot and (patched.variants or patched.settings)) or word in program.type_names:
        return True
    edited = (edit.declaration for variant in patched.variants for edit in variant.edits)
    was_a_kind = any(isinstance(each, nodes.Kind) and each.name == word for each in edited)
    is_new = patched.is_from_variant(declared) and not was_a_kind
    return is_new or bool(families.with_label(program, word))


def _may_belong(program: Program, declared: nodes.Declaration, family: ir.Family) -> bool:
    word, dot, _ = declared.name.partition(".")
    return bool(dot) and (word in family.numbers or word in program.type_names)


def named(
    program: Program, keyword: str, family: ir.Family, name: str
) -> list[nodes.Rule | nodes.Define]:
    """A subset may be worked out from one define, so the owners of the others are not asked for."""
    return [
        each
        for each in program.all(nodes.Declaration, keyword)
        if each.name.endswith(f".{name}") and isinstance(each, nodes.Rule | nodes.Define)
        if _may_belong(program, each, family) and owner(program, each).family == family
    ]


def names(program: Program, keyword: str, family: ir.Family) -> list[str]:
    """Those that a value of `family` may have, for a hint."""
    found = (n for n in program.all(nodes.Declaration, keyword) if _may_belong(program, n, family))
    return list(dict.fromkeys(map(nodes.called, found)))


def possible(kind: Value) -> Sequence[int]:
    values = kind.members or range(kind.expr.low, kind.expr.high + 1)
    return [n for n in values if kind.expr.low <= n <= kind.expr.high]


def branches(
    program: Program, candidates: Sequence[nodes.Rule | nodes.Define], kind: Value
) -> list[Branch]:
    """A kind's own comes before a subset's, and that before a wider subset's or the type's."""
    left, found = set(possible(kind)), []
    settled: set[int] = set()
    subsets: list[tuple[set[int], nodes.Declaration]] = []
    for declared in sorted(candidates, key=lambda each: _breadth(program, each)):
        kinds = set(owner(program, declared).values)
        if (breadth := _breadth(program, declared)[0]) == _KIND:
            settled |= kinds
        elif breadth == _SUBSET:
            _refuse_overlap(kind.family, kinds, declared, subsets, settled)
            subsets.append((kinds, declared))
        if here := left & kinds:
            found.append(Branch(declared, tuple(sorted(here))))
            left -= here
    return found


def _breadth(program: Program, declared: nodes.Declaration) -> tuple[int, int]:
    word, type_ = declared.name.partition(".")[0], owner(program, declared)
    if word not in program.type_names:
        return _KIND, type_.low
    return (_TYPE if word == type_.family.name else _SUBSET), type_.count


def _refuse_overlap(
    family: ir.Family,
    kinds: set[int],
    declared: nodes.Declaration,
    taken: Sequence[tuple[set[int], nodes.Declaration]],
    settled: set[int],
) -> None:
    for others, other in taken:
        if not others < kinds and (shared := others & kinds - settled):
            label = family.label(min(shared))
            cause = f"both `{declared.name}` and `{other.name}` are for `{label}`"
            hint = f"give it its own: `{declared.keyword} {label}.{nodes.called(declared)}`"
            raise error("ambiguous", declared.span, cause, hint, (other.span, "the other"))
