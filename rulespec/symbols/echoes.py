"""Words that repeat others, and which lowering matches whole, without resolving their names."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from rulespec.diagnostics import Span
from rulespec.symbols.table import Symbol, SymbolTable
from rulespec.syntax import nodes


def link(symbols: SymbolTable, parts: Sequence[nodes.Node]) -> None:
    """Each name in an echo means what it means in the original."""
    meant: dict[Span, list[Symbol]] = defaultdict(list)
    for symbol in symbols:
        for span in (*symbol.declarations, *symbol.uses):
            meant[span].append(symbol)
    for original, echo in (*_shown_lines(parts), *_repeated_settings(parts)):
        for one, other in zip(nodes.walk([original]), nodes.walk([echo]), strict=True):
            for symbol in () if other.span in meant else meant.get(one.span, ()):
                symbol.uses.add(other.span)


def _shown_lines(parts: Sequence[nodes.Node]) -> Iterator[tuple[nodes.Node, nodes.Node]]:
    """A secret's `in RULE: line`."""
    places = [each for each in parts if isinstance(each, nodes.Rule | nodes.Phase)]
    for showing in (each for each in parts if isinstance(each, nodes.Showing) and each.lines):
        names = {each.name for each in showing.places}
        inside = nodes.walk([each for each in places if each.name in names])
        yield from (pair for pair in product(inside, showing.lines) if pair[0] == pair[1])


def _repeated_settings(parts: Sequence[nodes.Node]) -> Iterator[tuple[nodes.Node, nodes.Node]]:
    """Cases that name the same configuration share a game, made from the first one's words."""
    alike: dict[nodes.Setting, list[nodes.Setting]] = defaultdict(list)
    for context in (each for each in parts if isinstance(each, nodes.Context)):
        for setting in context.settings:
            alike[setting].append(setting)
    for settings in alike.values():
        yield from product(settings, repeat=2)
