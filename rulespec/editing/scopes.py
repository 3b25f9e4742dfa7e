"""What the lines around the cursor say, read word by word since they may not parse."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rulespec import ir
from rulespec.editing import lines
from rulespec.editing.names import LOCAL_KINDS, Names
from rulespec.symbols.table import SymbolType
from rulespec.syntax import nodes

_BINDING_NEXT = ("let", "ranking", "side", "picture")
_WITH_PARAMETERS = ("rule", "define", "action", "ask")


class Surroundings:
    """`headings` are the words of the lines that the cursor stands under, the nearest first."""

    def __init__(self, names: Names, path: Path, written: Sequence[str], line: int) -> None:
        self.names, self._path, self._line = names, path, line
        above = [*lines.in_scope(written, line - 1)]
        self.headings = [unedited(lines.words(text)) for text, heads in above if heads]
        binding = [text for text, heads in above if heads or lines.words(text)[:1] == ["let"]]
        self._texts = [written[line - 1], *binding]
        # For each, the word that follows its `in`, `:` or `=`.
        self.locals: dict[str, str] = {}
        for text in self._texts:
            self.locals = dict(_bound(unedited(lines.words(text)))) | self.locals
        if any(each[0] in ("rule", "define") and "." in each[:3] for each in self.headings if each):
            owner = next(n[1] for n in self.headings if n[0] in ("rule", "define"))
            self.locals.setdefault(nodes.THIS, owner)
        elif self.headings[1:] and self.headings[-1][0] in nodes.FAMILY_KEYWORDS:
            self.locals.setdefault(nodes.THIS, "".join(self.headings[-1][1:2]))

    def family(self, words: Sequence[str]) -> ir.Family | None:
        """Of the value that ends these words, such as `hand[p][1]` or `card.suit`."""
        words = _without_brackets(words)
        if not words:
            return None
        word = words[-1]
        if words[-2:-1] == ["."]:
            owner = self.family(words[:-2])
            found = [n for n in self.names.named(word) if owner and n.owner == owner.name]
            return _family(found[0].type) if found else None
        if word in self.locals:
            found = self.names.locals_on(self._path, self._texts, word, self._line)
            return _family(found[0].type) if found else self._global(self.locals[word])
        return self._global(word)

    def declared_family(self, parameter: nodes.Parameter) -> ir.Family | None:
        found = (n for n in self.names.named(parameter.name) if parameter.span in n.declarations)
        return next((_family(each.type) for each in found), None)

    def _global(self, word: str) -> ir.Family | None:
        found = (n for n in self.names.named(word) if n.kind not in (*LOCAL_KINDS, "attribute"))
        return next(filter(None, (_family(each.type) for each in found)), None)


def unedited(words: list[str]) -> list[str]:
    """Without a variant's verb, or `unseen`."""
    is_edit = words[:1] in (["add"], ["replace"]) and {*words[1:3]} & {*_WITH_PARAMETERS, "phase"}
    words = words[1:] if is_edit else words
    return words[1:] if words[:1] == ["unseen"] and words[1:] else words


def _bound(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    depth = 0
    padded = ["", *words, "", ""]
    for before, word, after, what in zip(padded, padded[1:], padded[2:], padded[3:], strict=False):
        depth += (word == "(") - (word == ")")
        has_parameters = (
            words[0] in _WITH_PARAMETERS and depth == 1 and before in ("(", ",", "secret")
        )
        if word.isidentifier() and (
            (after == "in" and before in ("for", "through", "past", "sort"))
            or (has_parameters and after in ("in", ":"))
            or (before == words[0] and before in _BINDING_NEXT)
            or (words[0] == "phase" and before in ("all", "each"))
            or (words[0] in ("metric", "subset") and after == "in" and before in ("[", ":"))
        ):
            yield word, what


def _without_brackets(words: Sequence[str]) -> list[str]:
    """A call such as `top(pile)` is taken for its argument, whose family it has."""
    left = list(words)
    while left and left[-1] in (")", "]"):
        depth, inside = 0, list[str]()
        while left:
            inside.insert(0, word := left.pop())
            if not (depth := depth + (word in (")", "]")) - (word in ("(", "["))):
                break
        if left[-1:] in (["top"], ["the"], ["old"]):
            left = inside[1:-1]
    return left


def _family(type_: SymbolType) -> ir.Family | None:
    return type_.supply.family if isinstance(type_, ir.Zone) else type_.family if type_ else None
