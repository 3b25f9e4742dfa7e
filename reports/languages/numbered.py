"""Names that differ only in a number or a cell, which are translated as one text."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

_NUMBER = re.compile("[0-9]+")
_REGION = re.compile("(.+) ([a-z]{1,2}[0-9]+)")
_FEWEST_ALIKE = 3


class Pattern(NamedTuple):
    """`texts` are a name and perhaps its plural, and `blanks` are what one value puts in them."""

    texts: tuple[str, ...]
    blanks: dict[str, str]


def region_pattern(name: str) -> Pattern | None:
    found = _REGION.fullmatch(name)
    return Pattern((f"{found[1]} {{cell}}",), {"cell": found[2]}) if found else None


def number_patterns(names: Mapping[str, tuple[str, ...]]) -> dict[str, Pattern]:
    """For those of a type's values that share one with others."""
    found = {label: each for label, texts in names.items() if (each := _pattern(texts))}
    sharing = Counter(each.texts for each in found.values())
    return {label: each for label, each in found.items() if sharing[each.texts] >= _FEWEST_ALIKE}


def _pattern(texts: tuple[str, ...]) -> Pattern | None:
    numbers = _NUMBER.findall(texts[0])
    if not numbers or any("{" in each or "}" in each for each in texts):
        return None
    keys = ["number"] if len(numbers) == 1 else [str(n + 1) for n in range(len(numbers))]
    blanks = dict(zip(keys, numbers, strict=True))
    blanked = tuple(with_blanks(each, blanks) or "" for each in texts)
    return Pattern(blanked, blanks) if all(blanked) else None


def with_blanks(text: str, blanks: Mapping[str, str]) -> str | None:
    """None unless its numbers are just those of the blanks, in their order."""
    if _NUMBER.findall(text) != list(blanks.values()):
        return None
    keys = iter(blanks)
    return _NUMBER.sub(lambda _: f"{{{next(keys)}}}", text)
