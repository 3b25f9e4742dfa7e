"""Finding mistakes of names and types in a spec that also has mistakes of syntax.

What could be parsed is compiled without the rest. An error on a line that uses a name from the
rest may be no more than an echo, so it waits for the next run.
"""

import re
from collections.abc import Callable, Iterator

from rulespec import patches
from rulespec.configuration import Configuration
from rulespec.diagnostics import Diagnostic, InputError, Problems, Span
from rulespec.syntax import nodes
from rulespec.syntax.parsing.parser import DECLARATION_WORDS, PartlyParsed
from rulespec.syntax.tokens import plain

_Lower = Callable[[patches.Patched], object]
_WORD = re.compile(r"\w+")
_HEADING = re.compile(r"\s*(\w+)\s*(\w*)")
_INNER_NAME = re.compile(r"\b(?:action|ensure)\s+(\w+)")
_AFTER_A_NAME = re.compile(r"\s*(?:[:=(\[\"\u201c\u300c#]|by\b|for\b|$)")
# These have no name. Each is given with the words whose meaning it decides.
_UNNAMED = {
    "ranking": ("score", "key"),
    **dict.fromkeys(("side", "everybody"), ()),
    **dict.fromkeys(("game", "labels", "picture", "players", "rulespec"), ()),
}


class _UnknownNames(Exception):
    """There is no telling which names the unparsed lines declare."""


def all_errors(partly: PartlyParsed, lower: _Lower) -> InputError:
    problems = Problems()
    problems.found = dict.fromkeys([*partly.diagnostics, *_beyond_syntax(partly, lower)])
    return problems.gathered()


def _beyond_syntax(partly: PartlyParsed, lower: _Lower) -> list[Diagnostic]:
    declarations, unparsed_names = list(partly.declarations), set[str]()
    phases = {each.name for each in declarations if each.keyword == "phase"}
    try:
        for line in partly.unparsed:
            unparsed_names.update(_inner_names(plain(line.line_text)))
            for keyword, name in _declared_by(line):
                unparsed_names.add(name)
                if keyword in nodes.VALUE_KEYWORDS or (keyword == "phase" and name not in phases):
                    declarations.append(_placeholder(keyword, name, line))
        if any(isinstance(each, nodes.Players) for each in declarations):
            lower(patches.apply(declarations, Configuration()))
    except _UnknownNames:
        pass
    except InputError as problem:
        return [each for each in problem.diagnostics if _is_sure(each, unparsed_names)]
    return []


def _inner_names(text: str) -> Iterator[str]:
    for found in _INNER_NAME.finditer(text):
        if not _AFTER_A_NAME.match(text, found.end()):
            raise _UnknownNames
        yield found[1]


def _declared_by(line: Span) -> Iterator[tuple[str, str]]:
    """An indented line counts too, since its indent may be the mistake."""
    text = plain(line.line_text)
    heading = _HEADING.match(text)
    if not heading or heading[1] not in DECLARATION_WORDS:
        if not text[0].isspace():
            raise _UnknownNames
        return
    keyword, name = heading.groups()
    if keyword in _UNNAMED:
        yield from ((keyword, word) for word in _UNNAMED[keyword])
    elif keyword in (*nodes.TYPE_KEYWORDS, "include") or not _AFTER_A_NAME.match(
        text, heading.end()
    ):
        raise _UnknownNames
    elif name:
        yield keyword, name
    elif not text[0].isspace():
        raise _UnknownNames


def _placeholder(keyword: str, name: str, line: Span) -> nodes.Declaration:
    """One for a value fails on its own line, and so does whatever is worked out from it."""
    if keyword == "phase":
        return nodes.Phase(line, keyword, name, None, False, (), (nodes.Goto(line, None),))
    return nodes.Define(line, "define", name, (), nodes.Name(line, ""))


def _is_sure(found: Diagnostic, unparsed_names: set[str]) -> bool:
    spans = [found.span, *(span for span, _ in found.related)]
    words = {word for span in spans for word in _WORD.findall(plain(span.line_text))}
    return bool(words) and not words & unparsed_names
