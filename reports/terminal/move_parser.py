"""Reading which move a person means, from words in any order and any language of the game."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from reports.languages.translator import PLACEHOLDER
from reports.stories.words import Words, spaced
from rulespec import ir

# The values that were named, by parameter. A handful has a count for each kind.
Arguments = dict[str, tuple[int, ...]]

_HAN = "\u3400-\u9fff"
_LETTER = rf"[^\W{_HAN}]"
_EDGE = f"(?:(?<!{_LETTER})|(?!{_LETTER}))"
_TIMES = "\N{MULTIPLICATION SIGN}"
_NUMBER = r"-?[0-9]{1,18}"
_FILLERS = {"a", "an", "the", "i", "my", "to", "on", "of", "at", "and", "with", "not", "can", "t"}


def plain(text: str) -> str:
    return " ".join(text.replace("_", " ").casefold().split())


def terms(text: str) -> set[str]:
    """Its words. Chinese has no spaces, so there each two neighbouring characters count as one."""
    runs = re.findall(f"[{_HAN}]+", text)
    pairs = {run[n : n + 2] for run in runs for n in range(max(len(run) - 1, 1))}
    return pairs | set(re.findall(f"{_LETTER}+", plain(text))) - _FILLERS


def actions_meant(words: Words, actions: Sequence[ir.Action], text: str) -> list[ir.Action]:
    """Those whose names have most in common with `text`, allowing for a slip of the keys."""
    names = [(spaced(each.name), words.name("action", each.name)) for each in actions]
    known = [
        terms(" ".join([*own, PLACEHOLDER.sub(" ", words.template("action", each.name))]))
        for own, each in zip(names, actions, strict=True)
    ]
    said, vocabulary = terms(text), sorted(set().union(*known))
    if not said.intersection(vocabulary):
        said = {near for each in said for near in get_close_matches(each, vocabulary, 1, 0.8)}
    scores = [
        (len(said & theirs), any(set() < terms(name) <= said for name in own))
        for own, theirs in zip(names, known, strict=True)
    ]
    best = max(scores, default=(0, False))
    return [each for each, score in zip(actions, scores, strict=True) if score == best and best[0]]


def arguments_meant(words: Words, action: ir.Action, text: str) -> Arguments:
    """They may come as the action declares them, or as its label tells them. Some may lack."""
    spellings = {each.name: _spellings(words, each) for each in action.parameters}
    known = sorted({s for each in spellings.values() for s in each if s}, key=len, reverse=True)
    either = "|".join([*map(re.escape, known), f"{_TIMES}?{_NUMBER}"])
    mentions = re.findall(f"{_EDGE}(?:{either}){_EDGE}", plain(text))
    template = words.template("action", action.name)
    as_told = sorted(action.parameters, key=lambda each: template.find(f"{{{each.name}}}"))
    readings = [_read(each, spellings, mentions) for each in (action.parameters, as_told)]
    return max(readings, key=lambda each: (len(each[0]), each[1] == sorted(each[1])))[0]


def _spellings(words: Words, parameter: ir.Parameter) -> dict[str, int]:
    family = parameter.type.family
    return {
        plain(text): value
        for value in (parameter.type.values if family.labels else ())
        for text in (family.label(value), *(words.value(family, value, n) for n in (1, 2)))
    }


def _read(
    parameters: Sequence[ir.Parameter], spellings: dict[str, dict[str, int]], mentions: list[str]
) -> tuple[Arguments, list[int]]:
    """Each takes the first mention left that fits it. Also gives where those stood."""
    found: Arguments = {}
    left, places = dict(enumerate(mentions)), []
    for parameter in parameters:
        own = spellings[parameter.name]
        if not parameter.type.family.labels:
            own = {each: int(each) for each in mentions if re.fullmatch(_NUMBER, each)}
        if (place := next((n for n, each in left.items() if each in own), None)) is None:
            continue
        places.append(place)
        if parameter.handful:
            counts = _handful(own, left, place)
            found[parameter.name] = tuple(counts.get(kind, 0) for kind in parameter.type.values)
        else:
            found[parameter.name] = (own[left.pop(place)],)
    return found, places


def _handful(kinds: dict[str, int], left: dict[int, str], place: int) -> dict[int, int]:
    """Takes the run of kinds from `place` on. Each may have a count before or after it."""
    counts: dict[int, int] = {}
    while left.get(place) in kinds:
        kind, count = kinds[left.pop(place)], 1
        if left.get(place + 1, "").startswith(_TIMES):
            count = int(left.pop(place := place + 1)[1:])
        elif left.get(place - 1, "").isdecimal():
            count = int(left.pop(place - 1))
        counts[kind] = counts.get(kind, 0) + count
        place += 2 if left.get(place + 1, "").isdecimal() else 1
    return counts
