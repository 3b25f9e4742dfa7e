"""The symbol table by place: which name stands where, and where else it stands."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rulespec.diagnostics import Span
from rulespec.editing import lines
from rulespec.symbols.table import Symbol, SymbolTable
from rulespec.syntax import nodes
from rulespec.syntax.tokens import as_name

LOCAL_KINDS = ("local", "parameter")


class Mention(NamedTuple):
    """`span` is just the word."""

    span: Span
    symbol: Symbol
    declares: bool


def spelling(symbol: Symbol) -> str:
    """The word that its uses write: `play`, for `guard.play`."""
    return symbol.name.rpartition(".")[2]


class Names:
    def __init__(self, symbols: SymbolTable, declarations: Sequence[nodes.Declaration]) -> None:
        self.symbols, self.declarations = [*symbols], declarations

    def mentions(self, symbol: Symbol) -> list[Mention]:
        """One that is derived, such as a cell, has none that `declares` it."""
        found = {_word(span, symbol, is_use=True): False for span in symbol.uses}
        found |= {_word(span, symbol, is_use=False): True for span in symbol.declarations}
        return [Mention(span, symbol, declares) for span, declares in found.items() if span]

    def named(self, word: str) -> list[Symbol]:
        return self._by_spelling.get(word, [])

    def of_kind(self, *kinds: str) -> list[Symbol]:
        return [each for each in self.symbols if each.kind in kinds]

    def at(self, path: Path, line: int, column: int) -> list[Mention]:
        """Several, if the word means several things. The cursor may stand just after it."""
        here = [n for n in self._by_line.get((path, line), ()) if n.span.column <= column]
        inside = [each for each in here if column < each.span.column + each.span.length]
        return inside or [each for each in here if column == each.span.column + each.span.length]

    def guessed(self, path: Path, written: Sequence[str], line: int, column: int) -> list[Mention]:
        """By its spelling, for a word that lowering did not get to."""
        for token in lines.tokens(written[line - 1]):
            span = replace(token.span, file=str(path), line=line)
            if token.kind == "name" and span.column <= column <= span.column + span.length:
                above = {text for text, _ in lines.in_scope(written, line - 1)}
                found = [each for each in self.named(token.text) if each.kind not in LOCAL_KINDS]
                found = self.locals_on(path, above, token.text, line)[:1] or found
                return [Mention(span, each, False) for each in found]
        return []

    def locals_on(self, path: Path, texts: Iterable[str], word: str, line: int) -> list[Symbol]:
        """Those declared on a line with one of these `texts`, the nearest to `line` first."""
        wanted = set(texts)
        found = [
            (abs(line - span.line), symbol)
            for symbol in self.named(word)
            for span in symbol.declarations
            if symbol.kind in LOCAL_KINDS and span.line_text in wanted and Path(span.file) == path
        ]
        return [symbol for _, symbol in sorted(found, key=lambda pair: pair[0])]

    def together(self, symbols: Iterable[Symbol]) -> list[Symbol]:
        """With all that share a word with them, as `guard.play` and `baron.play` share a call."""
        found = list(dict.fromkeys(symbols))
        for symbol in found:
            spans = {each.span for each in self.mentions(symbol)}
            for other in self.named(spelling(symbol)):
                theirs = self.mentions(other)
                # `needs[Food]` makes an attribute of each food.
                is_after = (symbol.kind, other.kind) == ("member", "attribute")
                is_after = is_after and any(map(_is_flattened, other.declarations))
                if other not in found and (is_after or spans & {each.span for each in theirs}):
                    found.append(other)
        return found

    def unresolved(self, word: str) -> Iterator[Span]:
        """Where it is written as a name, but lowering has not said which."""
        parts = nodes.walk(self.declarations)
        built_in = {id(n.rule) for n in parts if isinstance(n, nodes.RuleCall) and n.as_keyword}
        if not any(each.kind in ("define", "rule") for each in self.named(word)):
            built_in |= {id(each.callee) for each in parts if isinstance(each, nodes.Call)}
        known = {each.span for symbol in self.named(word) for each in self.mentions(symbol)}
        for each in parts:
            is_word = isinstance(each, nodes.Name) and each.span.text == word
            if is_word and id(each) not in built_in and each.span not in known:
                yield each.span

    @cached_property
    def _by_spelling(self) -> dict[str, list[Symbol]]:
        found = defaultdict(list)
        for each in self.symbols:
            found[spelling(each)].append(each)
        return found

    @cached_property
    def _by_line(self) -> dict[tuple[Path, int], list[Mention]]:
        by_file = defaultdict(list)
        for each in (mention for symbol in self.symbols for mention in self.mentions(symbol)):
            by_file[each.span.file].append(each)
        found = defaultdict(list)
        for file, mentions in by_file.items():
            path = Path(file).resolve()
            for each in mentions:
                found[path, each.span.line].append(each)
        return found


def _is_flattened(span: Span) -> bool:
    return bool(re.match(r"\s*\w+\s*\[", span.line_text[span.column - 1 :]))


def _word(span: Span, symbol: Symbol, *, is_use: bool) -> Span | None:
    """A table may spell a name loosely, and one that is derived is not spelt where declared."""
    word, text = spelling(symbol), span.text
    if not (word and span.line):
        return None
    if text == word or as_name(text).casefold() == word.casefold():
        return span
    if "." in symbol.name and text.endswith(word):
        return replace(span, column=span.column + len(text) - len(word), length=len(word))
    return span if is_use else None
