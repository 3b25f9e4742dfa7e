"""Finding what a spec declares and never uses.

It goes by names in the syntax tree, so that a use under any variant, reading or option counts.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from rulespec.diagnostics import Diagnostic, Span, warning
from rulespec.syntax import nodes

_HINTS = {
    "option": "no value of it can change a play; use it in a rule, or remove it",
    "ambiguity": "every reading plays alike; test it in a rule, or say why not with `inert`",
    "phase": "no `goto` leads to it",
    "rule": "call it, or remove it",
    "metric": "give it `= VALUE`, or `tally` it in a rule",
    "edge": "give it a `when` line, or `mark` it in a rule",
}
_USED_BY_NAME = {*nodes.TYPE_KEYWORDS, *nodes.VALUE_KEYWORDS, *_HINTS} - {"regions", "links"}


def unused(declarations: Sequence[nodes.Declaration]) -> list[Diagnostic]:
    everything = nodes.walk(declarations)
    mentions = _mentions(everything)
    first_phase = next((each for each in declarations if each.keyword == "phase"), None)
    added = [e.declaration for e in everything if isinstance(e, nodes.Edit) and e.verb == "add"]
    found = []
    for each in [*declarations, *added]:
        if each is first_phase or not _needs_a_use(each):
            continue
        members = each.members if isinstance(each, nodes.Family) else ()
        inside = _mentions(nodes.walk([each]))[each.name] if each.keyword == "phase" else 0
        if mentions[nodes.called(each)] == inside and not any(mentions[m.name] for m in members):
            hint = _HINTS.get(each.keyword, "use it, or remove it")
            found.append(_warning(each.span, f"the {each.keyword} `{each.name}`", hint))
    for part in everything:
        if isinstance(part, nodes.Rule | nodes.Phase):
            found += _unused_lets(part.body)
    return sorted(found, key=lambda each: (each.span.file, each.span.line))


def _warning(span: Span, what: str, hint: str) -> Diagnostic:
    return warning("unused", span, f"{what} is never used", hint)


def _needs_a_use(declared: nodes.Declaration) -> bool:
    if isinstance(declared, nodes.Question) and declared.value is not None:
        return False
    if isinstance(declared, nodes.Ambiguity) and any(r.notes.inert for r in declared.readings):
        return False
    return declared.keyword in _USED_BY_NAME and not declared.notes.inert


def _mentions(parts: Sequence[nodes.Node]) -> Counter[str]:
    """The type of `this` is named as its rule is, and mentions only the owner."""
    return Counter(part.name.partition(".")[0] for part in parts if isinstance(part, nodes.Name))


def _unused_lets(body: nodes.Block) -> Iterator[Diagnostic]:
    parts = nodes.walk(body)
    lets = [part.name for part in parts if isinstance(part, nodes.Let)]
    uses = _mentions(parts) - _mentions(lets)
    for name in lets:
        if not uses[name.name]:
            yield _warning(name.span, f"`{name.name}`", "use it, or remove its `let`")
