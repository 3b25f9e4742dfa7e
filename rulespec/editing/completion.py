"""What may be written at a place: its keywords, and the names of the right kind."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rulespec import ir
from rulespec.editing import lines
from rulespec.editing.names import Names, spelling
from rulespec.editing.scopes import Surroundings, unedited
from rulespec.lowering.expressions.builtins import every_name
from rulespec.provenance import AUTHORITIES, SUBJECTS
from rulespec.symbols.table import Symbol
from rulespec.syntax import nodes
from rulespec.syntax.parsing.display import LABELLED
from rulespec.syntax.parsing.notes import NOTE_WORDS
from rulespec.syntax.parsing.parser import DECLARATION_WORDS, VERBS
from rulespec.syntax.parsing.statements import KEYWORDS
from rulespec.syntax.tokens import plain

_CONTEXT = ("players", "with", "read", "set")
# The first words of the lines under each heading that holds no statements.
_UNDER = {
    "case": ("given", "play", "refuse", "expect", "about", *_CONTEXT),
    "variant": VERBS,
    "ambiguity": ("reading", "with", "read"),
    "labels": LABELLED,
    "edge": ("when", "about"),
    "known": ("when", *_CONTEXT),
    "witness": _CONTEXT,
    "strategy": ("prefer", "with", "by", "from", "keeps", "given"),
    "secret": ("in",),
    "rulebook": ("no rule",),
}
_WITH_STATEMENTS = (
    *("rule", "action", "phase", "position", "given", "then", "in"),
    *("ask", "if", "elif", "else", "for", "while"),
)
# The kinds of name that follow a line's first word.
_FIRST = {
    "goto": ("phase",),
    "tally": ("metric",),
    "mark": ("edge",),
    "conserve": ("pieces",),
    "ruling": ("ambiguity",),
    "read": ("ambiguity",),
    "set": ("option", "table", "member"),
    "roll": ("var",),
    "shuffle": ("zone",),
    **dict.fromkeys(("play", "refuse", "prefer"), ("action",)),
}
_NAMING = (*DECLARATION_WORDS, "action", "let", "for", "ensure", "reading")
_CONSTANTS = ("true", "false", "none", "players", "phase", "actor")
_OPERATORS = ("and", "or", "in", "not", "implies", "if", "else", "for")
_JOINING = {
    "move": ("of", "from", "to", "face up", "face down"),
    "draw": ("from", "to", "face up", "face down"),
    "add": ("of", "to"),
    "remove": ("of", "from"),
    "ask": ("to", "or decline", "if able"),
    "play": ("with chance",),
    "given": ("with chance",),
    "refuse": ("because",),
    "end": ("won by",),
    "secret": ("from", "while", "until shown"),
    **dict.fromkeys(("reveal", "pass"), ("to",)),
    **dict.fromkeys(("phase", "ranking", "for", "tally", "sort"), ("by",)),
}
_SEEN = ("public", "private", "hidden", "seen by")
_WORD_SO_FAR = re.compile(r"\w*$")
_FILES = {"include": (".rules",), "from": (".csv", ".tsv", ".xlsx", ".ods", ".map")}


class Offer(NamedTuple):
    """`kind` is a symbol's, or `keyword`, `function`, `constant`, `type` or `file`."""

    text: str
    kind: str
    symbol: Symbol | None = None


def complete(
    names: Names, path: Path, written: Sequence[str], line: int, column: int
) -> tuple[list[Offer], int]:
    """The likeliest first, and the column at which the word that they replace begins."""
    typed = plain(written[line - 1][: column - 1])
    before = _WORD_SO_FAR.sub("", typed)
    tokens = lines.tokens(before)
    words = [each.text for each in tokens]
    rest = before[tokens[-1].span.column + tokens[-1].span.length - 1 if tokens else 0 :].lstrip()
    around = Surroundings(names, path, written, line)
    offers: Iterable[Offer] = ()
    if not rest:
        offers = _offers(around, words)
    elif rest[0] != "#" and "say" in words and rest.rfind("{") > rest.rfind("}"):
        offers = _in_a_value(around, lines.words(rest[rest.rfind("{") + 1 :]))
    elif rest[0] == '"' and words and words[-1] in _FILES:
        start = len(before) - len(rest) + 1
        return [*_files(path, typed[start:], _FILES[words[-1]])], start + 1
    first: dict[str, Offer] = {}
    for each in offers:
        first.setdefault(each.text, each)
    return [*first.values()], len(before) + 1


def _offers(around: Surroundings, words: list[str]) -> Iterable[Offer]:
    heading = around.headings[0] if around.headings else []
    if (
        ":" in words
        and words[0] in _WITH_STATEMENTS
        and (inline := _after_colon(words)) is not None
    ):
        heading, words = unedited(words), inline
    under = "".join(heading[:1])
    if not words:
        return _first_words(around, heading)
    if words[0] == "source":
        return _keywords(AUTHORITIES if words[-1] == "by" else ("at", "by")) if words[1:] else ()
    if words[-1] == ".":
        return _after_a_dot(around, words[:-1], is_setting=words[0] == "set")
    named = _named_here(around, under, words)
    if named is not None:
        return named
    if under == "variant" and words[0] in ("add", "replace") and words[1] in _NAMING:
        words = words[1:]
    words = unedited(words)
    if len(words) == 1 and words[0] in _NAMING:
        return ()
    in_a_type = _in_a_heading(around, words)
    return _in_a_value(around, words) if in_a_type is None else in_a_type


def _after_colon(words: list[str]) -> list[str] | None:
    depth = 0
    for at, word in enumerate(words):
        depth += (word in ("(", "[")) - (word in (")", "]"))
        if word == ":" and not depth:
            return words[at + 1 :]
    return None


def _first_words(around: Surroundings, heading: list[str]) -> Iterator[Offer]:
    if not heading:
        yield from _keywords(DECLARATION_WORDS)
        return
    under = heading[1] if heading[0] in ("add", "replace") and heading[1:] else heading[0]
    if under == "phase" and "by" in heading:
        yield from _keywords(
            ("action", "unseen action", *["then"] * bool({"all", "each"} & {*heading}))
        )
    elif under in _WITH_STATEMENTS:
        yield from _keywords(("if", "elif", "else", *KEYWORDS, *["action"] * (under == "ask")))
        yield from _named(each for each in around.names.of_kind("rule") if "." not in each.name)
        yield from _named(around.names.of_kind("var"))
        yield from (Offer(each, "local") for each in around.locals)
    elif under in _UNDER:
        yield from _keywords(_UNDER[under])
        yield from _named(around.names.of_kind("action") if under == "strategy" else ())
    elif heading[-1] in ("(", "=") or heading.count("(") > heading.count(")"):
        yield from _in_a_value(around, [])
        return
    elif around.headings[-1][0] in nodes.FAMILY_KEYWORDS and around.headings[1:]:
        yield from _keywords(("rule", "define"))
    yield from _keywords(NOTE_WORDS)


def _named_here(around: Surroundings, under: str, words: list[str]) -> Iterable[Offer] | None:
    """Where the words so far call for one kind of name."""
    first, last, of_kind = words[0], words[-1], around.names.of_kind
    is_next = len(words) == 1 or (last == "," and words.count("(") == words.count(")"))
    if first == "with" and is_next:
        return _named(of_kind("strategy" if under == "strategy" else "variant"))
    if (first == "in" and under == "secret" and is_next) or words[-2:] == ["shown", "in"]:
        return _named(of_kind("rule", "action", "phase"))
    if first == "about":
        return _keywords(SUBJECTS) if is_next else _named(of_kind(last))
    if under == "labels":
        return _named(of_kind("member" if first == "value" else first)) if is_next else ()
    if under == "variant" and first in ("add", "replace", "remove"):
        if len(words) == 1:
            return _keywords(("action", *DECLARATION_WORDS))
        if len(words) == 2 and first != "add":
            return _named(of_kind(last))
    if first in ("read", "ruling") and last == "=":
        return _named(each for each in of_kind("reading") if each.owner == words[-2])
    if first in _FIRST and (len(words) == 1 or (is_next and first in _CONTEXT)):
        return _named(of_kind(*_FIRST[first]))
    if first in ("move", "draw", "add", "remove") and last in ("from", "to", "reshuffling"):
        if under == "variant":
            return _named(of_kind(*nodes.FAMILY_KEYWORDS))
        if words[-2] != "up":
            return [*_named(of_kind("zone")), *(Offer(each, "local") for each in around.locals)]
    return None


def _in_a_heading(around: Surroundings, words: list[str]) -> Iterable[Offer] | None:
    """Types, and who sees a thing."""
    first, last, of_kind = words[0], words[-1], around.names.of_kind
    is_open = words.count("(") > words.count(")")
    if first == "zone" and last == ":":
        return _keywords(("bag of", "row of"))
    if words[-2:] in (["bag", "of"], ["row", "of"]) or words[-3:-1] == ["row", "of"]:
        return _named(of_kind("pieces"))
    if words[-2:] == ["handful", "of"]:
        return _named(of_kind("zone"))
    if first in ("zone", "var") and last == "," and not is_open:
        return _keywords((*_SEEN, *["full"] * (first == "zone")))
    is_storage = first in ("zone", "var", "option", "table") and "=" not in words
    has_parameters = first in ("rule", "define", "action", "ask", *nodes.FAMILY_KEYWORDS)
    if (is_storage and last in (":", "[")) or (has_parameters and is_open and last == ":"):
        built_in = (Offer(each, "type") for each in ("Player", "bool", "Phase"))
        shapes = ("handful of",) if first in ("action", "ask") else ("bag of", "row of")
        return [
            *_named(of_kind(*nodes.TYPE_KEYWORDS)),
            *built_in,
            *_keywords(shapes * has_parameters),
        ]
    return None


def _after_a_dot(around: Surroundings, words: list[str], *, is_setting: bool) -> Iterator[Offer]:
    names, family = around.names, around.family(words)
    is_type = bool(words) and any(n.kind in nodes.TYPE_KEYWORDS for n in names.named(words[-1]))
    if family and is_type:
        yield from _values(names, family)
        return
    yield from _named(n for n in names.of_kind("attribute") if not family or n.owner == family.name)
    if is_setting:
        yield Offer("copies", "attribute")
        return
    for each in names.of_kind("define", "rule"):
        owner, dot, _ = each.name.partition(".")
        if dot and (not family or around.family([owner]) == family):
            yield Offer(spelling(each), each.kind, each)


def _in_a_value(around: Surroundings, words: list[str]) -> Iterator[Offer]:
    names, last = around.names, "".join(words[-1:])
    if last == ".":
        yield from _after_a_dot(around, words[:-1], is_setting=False)
        return
    joining = _JOINING.get("".join(words[:1]), ())
    is_value = last in around.locals or last in _CONSTANTS or last.isdigit()
    is_value = is_value or bool(names.named(last))
    is_value = last in (")", "]") or (is_value and len(words) > 1 and last not in joining)
    if is_value or words in (["end"], ["given"]):
        yield from _keywords((*joining, *_OPERATORS) if is_value else joining)
        return
    if last in ("==", "!=", "=", "<", ">", "<=", ">="):
        if words[-2:-1] == ["phase"]:
            yield from (*_named(names.of_kind("phase")), Offer("over", "constant"))
        elif family := around.family(words[:-1]):
            yield from _values(names, family)
    elif last in ("(", ",") and (family := _argument(around, words)):
        yield from _values(names, family)
    yield from (Offer(each, "local") for each in around.locals)
    if last == "in":
        yield from (*_named(names.of_kind(*nodes.TYPE_KEYWORDS)), Offer("Player", "type"))
    values = names.of_kind(*nodes.VALUE_KEYWORDS)
    yield from _named(each for each in values if "." not in each.name)
    yield from _named(names.of_kind("member"))
    yield from (Offer(each, "function") for each in every_name())
    yield from (Offer(each, "constant") for each in _CONSTANTS)
    yield from _keywords(("not", *["all"] * (words == ["move"]), *["up to"] * (words == ["draw"])))


def _argument(around: Surroundings, words: list[str]) -> ir.Family | None:
    """What the call that is open takes next."""
    depth = commas = 0
    for at in range(len(words) - 1, 0, -1):
        depth += (words[at] in (")", "]")) - (words[at] in ("(", "["))
        commas += words[at] == "," and not depth
        if depth < 0:
            declared = (
                n for each in around.names.named(words[at - 1]) for n in each.declarations.values()
            )
            for callee in (n for n in declared if isinstance(n, nodes.Rule | nodes.Define)):
                for parameter in callee.parameters[commas : commas + 1]:
                    return around.declared_family(parameter)
            break
    return None


def _values(names: Names, family: ir.Family) -> Iterator[Offer]:
    for label in family.labels:
        symbol = next((each for each in names.named(label) if each.owner == family.name), None)
        yield Offer(label, symbol.kind if symbol else "constant", symbol)


def _files(path: Path, typed: str, suffixes: Sequence[str]) -> Iterator[Offer]:
    folder = typed[: typed.rfind("/") + 1]
    if ".." in folder or Path(folder).is_absolute():
        return
    for each in sorted((path.parent / folder).glob("*")):
        if each != path and (each.suffix.lower() in suffixes or each.is_dir()):
            yield Offer(folder + each.name + "/" * each.is_dir(), "file")


def _keywords(words: Iterable[str]) -> list[Offer]:
    return [Offer(each, "keyword") for each in words]


def _named(symbols: Iterable[Symbol]) -> list[Offer]:
    return [Offer(each.name, each.kind, each) for each in symbols if each.name]
