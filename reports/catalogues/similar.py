"""Finding the earlier wording of a text, in time that does not grow with the catalogue."""

import re
from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest
from itertools import pairwise

_LEAST_LIKENESS = 0.5
_CLUES, _TEXTS_A_CLUE, _CANDIDATES = 16, 24, 6


class Wordings:
    """Only the few texts that share a text's rarest clues are compared with it."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._holders: dict[str, list[int]] = defaultdict(list)
        for number, text in enumerate(texts):
            for clue in _clues(text):
                self._holders[clue].append(number)

    def nearest(self, text: str) -> int | None:
        """Its position among the texts, if one is alike enough."""
        known = sorted((len(self._holders[c]), c) for c in _clues(text) if c in self._holders)
        votes: dict[int, float] = defaultdict(float)
        for holders, clue in known[:_CLUES]:
            for number in self._holders[clue][:_TEXTS_A_CLUE]:
                votes[number] += 1 / holders
        own = _trigrams(text)
        likeness = {
            number: _likeness(own, _trigrams(self._texts[number]))
            for number in nlargest(_CANDIDATES, votes, key=votes.__getitem__)
        }
        best = max(likeness, key=likeness.__getitem__, default=None)
        return best if best is not None and likeness[best] >= _LEAST_LIKENESS else None


def _trigrams(text: str) -> set[str]:
    padded = f" {text.casefold()} "
    return {padded[at : at + 3] for at in range(len(text))}


def _clues(text: str) -> set[str]:
    words = re.findall(r"\w+", text.casefold())
    return {text, *_trigrams(text), *words, *map(" ".join, pairwise(words))}


def _likeness(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other))
