"""The symbol table, which lowering fills as it resolves each name."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.syntax import nodes
from rulespec.syntax.tokens import as_name

SymbolType = ir.Type | ir.Zone | ir.Handful | None


@dataclass(eq=False)
class Symbol:
    """`kind` is a keyword, or `member`, `attribute`, `reading`, `parameter` or `local`.

    `owner` is the type of a member or an attribute, the ambiguity of a reading, or the place of a
    parameter or a local. A name has several declarations if variants change it, or if phases
    share an action. One that is derived, such as a cell, is declared by what it comes from.
    """

    kind: str
    name: str
    owner: str
    type: SymbolType = None
    declarations: dict[Span, nodes.Node] = field(default_factory=dict)
    uses: set[Span] = field(default_factory=set)


class SymbolTable:
    """Built-in names have no symbol. The first type that a symbol is given stays."""

    def __init__(self) -> None:
        self._symbols: dict[tuple[str, str, str], Symbol] = {}
        self._declaring: set[Span] = set()

    def __iter__(self) -> Iterator[Symbol]:
        return iter(self._symbols.values())

    def declare(
        self, kind: str, name: str, node: nodes.Node, owner: str = "", type_: SymbolType = None
    ) -> None:
        symbol = self._symbols.setdefault((kind, name, owner), Symbol(kind, name, owner))
        symbol.type = symbol.type or type_
        symbol.declarations.setdefault(node.span, node)
        self._declaring.add(node.span)

    def use(self, kind: str, name: nodes.Named, owner: str = "", *, is_spelt: bool = True) -> None:
        """A column's heading need not be spelt as its attribute is: `Pts` is read as `points`."""
        symbol, span = self._symbols.get((kind, name.name, owner)), name.span
        if symbol and span.line and span not in self._declaring:
            # A name that the compiler made up is not spelt there. A table may spell one loosely.
            text, spellings = span.text, (name.name, name.name.rpartition(".")[2])
            if (
                not is_spelt
                or text in spellings
                or as_name(text).casefold() == name.name.casefold()
            ):
                symbol.uses.add(span)

    def absorb(self, tables: Iterable["SymbolTable"]) -> None:
        for table in tables:
            for key, theirs in table._symbols.items():
                own = self._symbols.setdefault(key, Symbol(*key))
                own.type = own.type or theirs.type
                for span, node in theirs.declarations.items():
                    own.declarations.setdefault(span, node)
                own.uses |= theirs.uses
            self._declaring |= table._declaring
