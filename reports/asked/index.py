"""How well each entry of a FAQ fits a question, by the rarity of the words that they share."""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from reports.asked.terms import Term, terms_of

_SYNONYM = 0.6
# Of a fit, this much is how far the entry covers the question. The rest is the other way round.
_COVERING = 0.65
_UNKNOWN = 0.6  # A word that no entry has is often mere chat.


class Index:
    """Of each entry's question and answer, by its id."""

    def __init__(self, entries: Mapping[str, tuple[str, str]], tag: str) -> None:
        terms = terms_of([text for pair in entries.values() for text in pair], tag)
        self._asked = dict(zip(entries, terms[::2], strict=True))
        self._holders, self._kin = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
        for name, asked, answered in zip(entries, terms[::2], terms[1::2], strict=True):
            for term in asked | answered:
                self._holders[term.stem].add(name)
                for sense in term.senses:
                    self._kin[sense].add(name)
        self._weight = cache(self._rarity)

    def _rarity(self, stem: str) -> float:
        holders = len(self._holders[stem])
        return math.log(1 + len(self._asked) / (holders + 1)) * (1 if holders else _UNKNOWN)

    def fits(self, question: set[Term]) -> list[tuple[str, float]]:
        """From 0 to 1, the best first."""
        covered = defaultdict[str, float](float)
        for term in sorted(question):
            holders = self._holders[term.stem]
            for name in holders.union(*(self._kin[each] for each in term.senses)):
                covered[name] += self._weight(term.stem) * (1 if name in holders else _SYNONYM)
        whole = sum(self._weight(each.stem) for each in question)
        stems, senses = {e.stem for e in question}, {s for e in question for s in e.senses}

        def fit(name: str) -> float:
            weights = [(self._weight(each.stem), each) for each in self._asked[name]]
            met = sum(
                weight * (1 if each.stem in stems else _SYNONYM * bool(each.senses & senses))
                for weight, each in weights
            )
            asked = met / (sum(weight for weight, _ in weights) or 1)
            return round(_COVERING * covered[name] / whole + (1 - _COVERING) * asked, 6)

        return sorted(((name, fit(name)) for name in covered), key=lambda e: (-e[1], e[0]))
