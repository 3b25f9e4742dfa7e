"""Simplified characters in a Traditional text."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from opencc import OpenCC

from rulespec.proofreading.passages import Passage

_COMMON_IN_BIG5 = (b"\xa4\x40", b"\xc6\x7e")


@cache
def _converter() -> Callable[[str], str]:
    convert: Callable[[str], str] = OpenCC("s2tw").convert
    return convert


def simplified(passages: Iterable[Passage]) -> Iterator[tuple[Passage, str, str]]:
    """Each sentence that has any, with those characters and their Traditional forms."""
    convert = _converter()
    for passage in passages:
        text, data = passage.sentence.text, passage.language.data
        wrong = {
            old: new
            for old, new in zip(text, convert(text), strict=False)
            if old != new and old not in data["shared"] and passage.language.fold(new) == old
            if old in data["suspect"] or not _is_common(old)
        }
        if wrong:
            yield passage, "".join(wrong), "".join(wrong.values())


def _is_common(character: str) -> bool:
    """Many such characters are right in both scripts, though a converter would change them."""
    first, last = _COMMON_IN_BIG5
    return first <= character.encode("big5", "ignore") <= last
