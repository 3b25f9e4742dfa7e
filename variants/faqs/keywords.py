"""How much two of a spec's sentences are about the same thing, judged by their words."""

import re
from collections import Counter
from collections.abc import Iterable
from math import log, sqrt

# Words that any question has. Other languages rely on the weighting by rarity alone.
_COMMON = frozenset(
    re.findall(
        r"\w+",
        "a an and any are as at be but by can do does for from get has have how i if in is it its "
        "may me my no not of on one or that the their them then there they this to was what when "
        "where which who with yes you your player",
    )
)
# Scripts without spaces are compared two characters at a time.
_WORD = re.compile(r"(?=([\u3040-\u9fff]{2}))|([^\W\u3040-\u9fff_]+)")


def keywords(*texts: str | None) -> frozenset[str]:
    plain = re.sub(r"\{[^}]*\}", " ", " ".join(filter(None, texts)).casefold())
    words = (pair or word for pair, word in _WORD.findall(plain))
    stems = (re.sub(r"(?<=...)(ing|ed|es|s|e)$", "", w) for w in words if w not in _COMMON)
    return frozenset(stem for stem in stems if len(stem) > 1 and stem not in _COMMON)


class Vocabulary:
    """A word counts for more, the fewer of a game's texts have it."""

    def __init__(self, texts: Iterable[frozenset[str]]) -> None:
        listed = list(filter(None, texts))
        self._uses = Counter(word for each in listed for word in each)
        self._texts = len(listed)

    def _weight(self, words: frozenset[str]) -> float:
        return sum(log(1 + self._texts / max(self._uses[word], 1)) for word in sorted(words))

    def likeness(self, one: frozenset[str], other: frozenset[str]) -> float:
        """From 0 to 1."""
        shared = self._weight(one & other)
        return shared and shared / sqrt(self._weight(one) * self._weight(other))
