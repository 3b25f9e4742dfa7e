"""The names that need no lowering: what is declared, and what is named outside expressions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from rulespec.diagnostics import Span
from rulespec.symbols import echoes
from rulespec.symbols.table import SymbolTable
from rulespec.syntax import nodes
from rulespec.syntax.tokens import scan

# These are named after something else, which is of this kind.
_NAMED_AFTER = {"conserve": "pieces", "picture": "board"}
_NAMELESS = ("rulespec", "game", "players", "include", "side", *nodes.REPEATABLE, *_NAMED_AFTER)


def declare(symbols: SymbolTable, declarations: Iterable[nodes.Declaration]) -> None:
    """What any variant declares counts too, so that a label or a case may name it."""
    edited: list[nodes.Declaration] = []
    for each in nodes.with_actions(declarations):
        if isinstance(each, nodes.Kind):
            if each.added:
                symbols.declare("member", each.name, each, each.family.name)
        elif each.keyword not in _NAMELESS:
            symbols.declare(each.keyword, each.name, each)
        if isinstance(each, nodes.Variant):
            edited += (edit.declaration for edit in each.edits)
        elif isinstance(each, nodes.Ambiguity):
            for reading in each.readings:
                symbols.declare("reading", reading.name, reading, each.name)
    if edited:
        declare(symbols, edited)


def link(symbols: SymbolTable, declarations: Sequence[nodes.Declaration]) -> None:
    """It follows lowering, which finds the members of each type."""
    for part in (parts := nodes.walk(declarations)):
        if isinstance(part, nodes.Declaration):
            _link_heading(symbols, part)
        elif isinstance(part, nodes.Attempt | nodes.Restriction | nodes.Preference):
            symbols.use("action", part.action)
        elif isinstance(part, nodes.Label) and part.what == "value":
            *family, member = _names(part.span)
            _link(symbols, member, "member", owners=[each.name for each in family])
            for name in family:
                _link(symbols, name, *nodes.FAMILY_KEYWORDS)
        elif isinstance(part, nodes.Label):
            symbols.use(part.what, part)
            _link_owner(symbols, part.what, part.span)
            _link_placeholders(symbols, part)
        elif isinstance(part, nodes.Context):
            for name in part.variants:
                symbols.use("variant", name)
            for setting in part.settings:
                first, *attribute = _names(setting.span)
                if setting.indices:
                    symbols.use("table", first)
                    continue
                kinds = ["member"] if attribute else ["option", "ambiguity"]
                owners = _link(symbols, first, *kinds)
                for name in attribute:
                    _link(symbols, name, "attribute", owners=owners)
    echoes.link(symbols, parts)


def _link_heading(symbols: SymbolTable, declared: nodes.Declaration) -> None:
    for subject in declared.notes.about:
        symbols.use(subject.kind, nodes.Name(subject.span, subject.name))
        _link_owner(symbols, subject.kind, subject.span)
    if declared.keyword in ("rule", "define"):
        _link_owner(symbols, declared.keyword, declared.span)
    if isinstance(declared, nodes.Kind):
        _link(symbols, declared.family, *nodes.FAMILY_KEYWORDS)
        for name in filter(None, (declared.after, nodes.Name(declared.span, declared.name))):
            symbols.use("member", name, declared.family.name)
    if isinstance(declared, nodes.Rule) and declared.phase:
        symbols.use("phase", declared.phase)
    if isinstance(declared, nodes.Ruling):
        _link(symbols, nodes.Name(declared.span, declared.name), "ambiguity")
        for name in filter(None, [declared.reading]):
            _link(symbols, name, "reading", owners=[declared.name])
    if declared.keyword in _NAMED_AFTER:
        symbols.use(_NAMED_AFTER[declared.keyword], declared)
    if declared.keyword in ("known", "witness"):
        kind, *named = _names(declared.span)
        for name in named:
            symbols.use(_NAMED_AFTER.get(kind.name, kind.name), name)


def _link_owner(symbols: SymbolTable, kind: str, span: Span) -> None:
    """The two halves of `guard.play`."""
    for owner, own in pairwise(_names(span)):
        _link(symbols, owner, "member", *nodes.TYPE_KEYWORDS)
        symbols.use(kind, replace(own, name=f"{owner.name}.{own.name}"))


def _link_placeholders(symbols: SymbolTable, label: nodes.Label) -> None:
    """The label of an action or a rule may name its parameters between braces."""
    labelled = (each for each in symbols if (each.kind, each.name) == (label.what, label.name))
    rules = [
        n for each in labelled for n in each.declarations.values() if isinstance(n, nodes.Rule)
    ]
    for span in (text.span for text in label.texts):
        for match in nodes.PLACEHOLDER.finditer(span.text):
            place = replace(span, column=span.column + match.start() + 1, length=len(match[0]) - 2)
            for parameter in (each for rule in rules for each in rule.parameters):
                symbols.use("parameter", nodes.Name(place, place.text), str(parameter.span))


def _link(
    symbols: SymbolTable, name: nodes.Name, *kinds: str, owners: Sequence[str] = ()
) -> list[str]:
    """Gives the owners of the symbols that it may mean."""
    found = [each for each in symbols if each.name == name.name and each.kind in kinds]
    found = [each for each in found if each.owner in owners or not owners]
    for each in found:
        symbols.use(each.kind, name, each.owner)
    return [each.owner for each in found]


def _names(span: Span) -> list[nodes.Name]:
    """The parts of a name such as `ace.copies` or `invariant:fair`."""
    return [nodes.Name(each.span, each.text) for each in scan(span) if each.kind == "name"]
