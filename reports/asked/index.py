"""How well each entry of a FAQ fits a question, by the rarity of the words that they share."""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from reports.asked.terms import Term, terms_of

_SYNONYM = 0.6
_IN_THE_ANSWER = 0.7
# Of a fit, this much is how far the entry covers the question. The rest is the other way round.
_COVERING = 0.65
_UNKNOWN = 0.6


class Index:
    """Of each entry's question and answer, by its id."""

    def __init__(self, entries: Mapping[str, tuple[str, str]], tag: str) -> None:
        terms = terms_of([text for pair in entries.values() for text in pair], tag)
        self._asked = dict(zip(entries, terms[::2], strict=True))
        self._holders = defaultdict[str, dict[str, float]](dict)
        self._kin = defaultdict[str, dict[str, float]](dict)
        for strength, part in ((_IN_THE_ANSWER, terms[1::2]), (1, terms[::2])):
            for name, own in zip(entries, part, strict=True):
                for term in own:
                    self._holders[term.stem][name] = strength
                    for sense in term.senses:
                        self._kin[sense][name] = strength * _SYNONYM
        self._weight = cache(self._rarity)

    def _rarity(self, stem: str) -> float:
        holders = len(self._holders.get(stem, ()))
        return math.log(1 + len(self._asked) / (holders + 1)) * (1 if holders else _UNKNOWN)

    def fits(self, question: set[Term]) -> list[tuple[str, float]]:
        """From 0 to 1, the best first."""
        covered = defaultdict[str, float](float)
        for term in sorted(question):
            found = [self._holders.get(term.stem, {}), *(self._kin[each] for each in term.senses)]
            for name in {name for each in found for name in each}:
                covered[name] += self._weight(term.stem) * max(e.get(name, 0) for e in found)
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
