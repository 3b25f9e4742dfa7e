"""Parsing the rules and defines that belong to a kind.

One that stands under its kind is the same as `rule KIND.NAME` at the margin, and is moved there.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from rulespec.diagnostics import Span, error
from rulespec.provenance import Notes
from rulespec.syntax import nodes
from rulespec.syntax.parsing.cursor import Cursor, each_line
from rulespec.syntax.parsing.notes import split_notes

Parse = Callable[[Cursor], nodes.Declaration]
D = TypeVar("D", bound=nodes.Declaration)
_FORM = "under a kind, write `rule NAME:` or `define NAME = VALUE`"


def with_own(cursor: Cursor, kinds: tuple[nodes.Member, ...], parse: Parse) -> nodes.Member:
    """The one kind of a line, with what stands after its colon."""
    kind, *others = kinds
    if others or isinstance(kind, nodes.EachKind):
        hint = "to share a rule, write `rule TYPE.NAME:` at the margin, for a type or a subset"
        raise error("syntax", cursor.peek().span, "this line is of more than one kind", hint)
    notes, lines = split_notes(cursor.block())

    def own(cursor: Cursor) -> nodes.Declaration:
        if cursor.peek().text not in ("rule", "define"):
            raise cursor.unexpected("`rule` or `define`", _FORM)
        if "." in (declared := parse(cursor)).name:
            hint = f"write plain `{nodes.called(declared)}`, or move it to the margin"
            raise error("syntax", declared.span, f"this belongs to `{kind.name}` already", hint)
        named = replace(declared, name=f"{kind.name}.{declared.name}")
        return with_this(replace(named, notes=notes) if named.notes == Notes() else named)

    found = each_line(lines, own)
    if replace(notes, assumed=None) != Notes() and not any(n.notes is notes for n in found):
        cause = f"the notes under `{kind.name}` belong to no rule"
        raise error("syntax", kind.span, cause, "put them under one of its rules, or its type")
    return replace(kind, own=found, assumed=notes.assumed)


def with_this(declared: D) -> D:
    """`this` is an unwritten first parameter. Its type goes by the declaration's own name."""
    if "." not in declared.name or not isinstance(declared, nodes.Rule | nodes.Define):
        return declared
    for each in declared.parameters:
        if each.name == nodes.THIS:
            cause = f"`{nodes.THIS}` is the kind that the {declared.keyword} belongs to"
            raise error("duplicate", each.span, cause, "choose another name")
    unwritten: Span = replace(declared.span, length=0)
    this = nodes.Parameter(unwritten, nodes.THIS, nodes.Name(declared.span, declared.name))
    return replace(declared, parameters=(this, *declared.parameters))


def hoisted(declared: nodes.Declaration) -> list[nodes.Declaration]:
    """It, and then what stands under its kinds, which keep only the headings."""

    def bare(kind: nodes.Member) -> nodes.Member:
        headings = tuple(nodes.Declaration(n.span, n.keyword, n.name) for n in kind.own)
        return replace(kind, own=headings) if headings else kind

    if isinstance(declared, nodes.Family):
        own = [each for kind in declared.members for each in kind.own]
        return [replace(declared, members=tuple(map(bare, declared.members))), *own]
    if isinstance(declared, nodes.Kind) and declared.added:
        return [replace(declared, added=bare(declared.added)), *declared.added.own]
    return [declared]


def with_implied(edit: nodes.Edit) -> list[nodes.Edit]:
    declared, *own = hoisted(edit.declaration)
    implied = (nodes.Edit(each.span, edit.verb, each, is_implied=True) for each in own)
    return [replace(edit, declaration=declared), *implied]
