"""What is said of a name: its declaration, its type, who sees it, and the rulebook's sentence."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.editing.names import LOCAL_KINDS, Names
from rulespec.symbols.table import Symbol
from rulespec.syntax import nodes

if TYPE_CHECKING:
    from rulespec import CrossReference

_MARKUP = re.compile(r"[\\`*_{}\[\]<>()#+!|~&$:@-]")
_MOST_VALUES = 12
_SEEN = {
    "public": "Public: everybody sees it.",
    "private": "Private: only its owner sees it, until a rule shows it.",
    "hidden": "Hidden: nobody sees it, until a rule shows it.",
}


def escaped(text: str) -> str:
    """A spec's text stays text."""
    return _MARKUP.sub(r"\\\g<0>", text).replace("\n", "  \n")


def code(text: str) -> str:
    fence = "`" * max([3, *(len(each) + 1 for each in re.findall("`+", text))])
    return f"{fence}rulespec\n{text}\n{fence}"


def type_text(symbol: Symbol) -> str:
    match symbol.type:
        case ir.Type() as type_:
            return type_.name
        case ir.Zone() as zone:
            shape = f"row of {zone.capacity}" if zone.capacity else "bag of"
            return f"{shape} {zone.supply.family.name}"
        case ir.Handful() as handful:
            return f"handful of {handful.family.name}"
    return ""


def about(symbol: Symbol, names: Names, books: "CrossReference | None") -> Iterator[str]:
    """Paragraphs of Markdown."""
    span, node = next(iter(symbol.declarations.items()))
    is_written = isinstance(node, nodes.Declaration | nodes.Reading) and span.text in symbol.name
    if is_written and symbol.kind not in ("member", "attribute"):
        line = span.line_text.strip().removesuffix(":")
        yield code(line + "…)" * line.endswith("("))
    else:
        yield code(_heading(symbol, node))
    yield from _type(symbol, node)
    yield from _audience(symbol, node)
    if label := _label(symbol, node, names):
        yield f"Readers see “{escaped(label)}”."
    notes = node.notes if isinstance(node, nodes.Declaration | nodes.Reading) else None
    if symbol.kind not in LOCAL_KINDS:
        yield from sentences(span, names.declarations, books)
    if assumed := node.assumed if isinstance(node, nodes.Member) else notes and notes.assumed:
        yield f"Assumed: {escaped(assumed)}"
    others = [
        n.name for n in names.declarations if isinstance(n, nodes.Variant) and _edits(n, symbol)
    ]
    if others:
        yield f"Changed by {', '.join(f'`{each}`' for each in others)}."


def sentences(
    span: Span, declarations: Sequence[nodes.Declaration], books: "CrossReference | None"
) -> Iterator[str]:
    """Those behind a line. With no rulebook to find them in, they are as the spec quotes them."""
    passages = books.behind(span.file, span.line) if books else []
    for each in dict.fromkeys(n for passage in passages for n in (passage, *passage.partners)):
        place = ", ".join(filter(None, [Path(each.file).name, each.heading]))
        yield f"> {escaped(each.text)}\n>\n> — {escaped(place)}"
    quotes = (each for declared in declarations for each in declared.quotes)
    own = (each for each in quotes if each.part.span.file == span.file)
    around = [each for each in own if each.part.span.line <= span.line <= each.part.last_line]
    if around and not passages:
        quote = max(around, key=lambda each: len(each.parts))
        text = " ".join(text for text, _ in quote.lines)
        place = ", ".join(filter(None, [quote.authority, quote.place]))
        yield f"> {escaped(text)}" + f"\n>\n> — {escaped(place)}" * bool(place)


def _heading(symbol: Symbol, node: nodes.Node) -> str:
    if isinstance(node, nodes.Member):
        copies = f"{node.copies.span.text} " if node.copies else ""
        given = ", ".join(f"{each.name}={_value(each.value)}" for each in node.attributes)
        return f"{copies}{symbol.name}" + f"({given})" * bool(given)
    name = f"{symbol.owner}.{symbol.name}" if symbol.kind == "attribute" else symbol.name
    return f"{symbol.kind} {name}"


def _value(node: nodes.Expr) -> str:
    if isinstance(node, nodes.Number):
        return str(node.value)
    return node.name if isinstance(node, nodes.Name) else node.span.text


def _type(symbol: Symbol, node: nodes.Node) -> Iterator[str]:
    if isinstance(type_ := symbol.type, ir.Type) and symbol.kind in (
        *nodes.TYPE_KEYWORDS,
        "ambiguity",
    ):
        if type_.family.labels:
            shown = [f"`{type_.family.label(each)}`" for each in type_.values[:_MOST_VALUES]]
            more = f" and {type_.count - len(shown):,} more" * (type_.count > len(shown))
            yield f"Values: {', '.join(shown)}{more}."
    elif text := type_text(symbol):
        yield f"Type: `{text}`"
    elif symbol.kind == "reading":
        yield f"A reading of `{symbol.owner}`."


def _audience(symbol: Symbol, node: nodes.Node) -> Iterator[str]:
    if isinstance(node, nodes.Zone | nodes.Variable) and node.keyword in ("zone", "var"):
        if isinstance(seen := node.visibility, nodes.SeenBy):
            when = f" while `{seen.condition.span.text}`" if seen.condition else ""
            yield f"Seen by `{seen.who.span.text}`{when}."
        else:
            sizes = " Everybody sees how many pieces it holds."
            yield _SEEN[seen] + sizes * (node.keyword == "zone" and seen != "public")
    elif isinstance(node, nodes.Parameter) and node.secret and symbol.kind == "parameter":
        yield "Secret: only the player who moves sees it."
    elif isinstance(node, nodes.Rule) and node.unseen:
        yield "Unseen: the others do not see which move was made."


def _label(symbol: Symbol, node: nodes.Node, names: Names) -> str | None:
    what = "value" if symbol.kind == "member" else symbol.kind
    wanted = (symbol.name, f"{symbol.owner}.{symbol.name}")
    blocks = (each for each in names.declarations if isinstance(each, nodes.Labels))
    found = [n for each in blocks for n in each.lines if n.what == what and n.name in wanted]
    return (
        found[-1].texts[0].value
        if found
        else node.label
        if isinstance(node, nodes.Member)
        else None
    )


def _edits(variant: nodes.Variant, symbol: Symbol) -> bool:
    spans = [each.declaration.span for each in variant.edits if each.verb != "add"]
    is_set = any(each.span in symbol.uses for each in variant.context.settings)
    return is_set or any(each in symbol.declarations for each in spans)
