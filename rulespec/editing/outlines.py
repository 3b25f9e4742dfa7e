"""The declarations of one file, each with what stands inside it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rulespec.diagnostics import Span
from rulespec.editing import lines
from rulespec.syntax import nodes


class Item(NamedTuple):
    """`span` is that of its name. It has no `name` if there can be only one, as with `ranking`."""

    kind: str
    name: str
    span: Span
    last_line: int
    children: tuple["Item", ...]


def outline(
    declarations: Sequence[nodes.Declaration], path: Path, written: Sequence[str]
) -> list[Item]:
    def item(kind: str, name: str, node: nodes.Node) -> Item:
        last = lines.block_end(written, node.span.line - 1) + 1
        inside = tuple(
            item(*each) for each in _inside(node) if node.span.line <= each[2].span.line <= last
        )
        return Item(kind, name, node.span, last, inside)

    own = [each for each in declarations if Path(each.span.file) == path]
    # The rules under a kind are listed there.
    at_margin = (
        n for n in own if n.span.line <= len(written) and not lines.indent(n.span.line_text)
    )
    return [item(each.keyword, _name(each), each) for each in at_margin]


def _name(declared: nodes.Declaration) -> str:
    return declared.text or declared.name if isinstance(declared, nodes.Header) else declared.name


def _inside(node: nodes.Node) -> Iterator[tuple[str, str, nodes.Node]]:
    declared: list[nodes.Declaration] = []
    match node:
        case nodes.Family():
            yield from (("member", each.name, each) for each in node.members if each.name)
        case nodes.Ambiguity():
            yield from (("reading", each.name, each) for each in node.readings)
        case nodes.Member():
            declared += node.own
        case nodes.Variant():
            declared += (edit.declaration for edit in node.edits if not edit.is_implied)
        case nodes.Phase() | nodes.Rule():
            declared += node.actions if isinstance(node, nodes.Phase) else ()
            asks = nodes.asks_in(node.body)
            offered = [action for ask in asks for action in ask.actions]
            nested = {id(part) for each in offered for part in nodes.walk(each.body)}
            declared += (n for n in offered if id(n) not in nested and n.span.text == n.name)
    yield from ((each.keyword, each.name, each) for each in declared)
