"""Pairs of words that the two texts themselves show to translate each other."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from rulespec.proofreading.alignment import Link
from rulespec.proofreading.language import Language
from rulespec.proofreading.passages import HAN, LEARNED, Keys, Passage, Word, keys_of, words_of

_LONGEST_TERM = 4
_WEAKEST = 0.6
_KNOWN = 0.2  # What a pair gains if the language files have it too.


@dataclass(frozen=True)
class Pair:
    """Stems, or runs of Chinese characters, and the number of links that have both."""

    original: str
    translation: str
    together: int


def units(passages: Iterable[Passage]) -> dict[str, Sequence[Word]]:
    """What might be a word. In Chinese, that is also any short run of words and characters."""
    found: dict[str, Sequence[Word]] = {}
    for each in passages:
        found.update((word.stem, [word]) for word in each.words)
        words = [] if each.language.is_spaced else each.words
        for at, first in enumerate(words):
            run = first.stem
            for last, word in enumerate(words[at + 1 : at + _LONGEST_TERM], at + 1):
                if word.start != first.start + len(run) or word.end - first.start > _LONGEST_TERM:
                    break
                found[run := run + word.stem] = words[at : last + 1]
    return found


def learn(links: Sequence[Link]) -> list[Pair]:
    """Each word's most constant companion, by Dice's coefficient, if that has no better one."""
    links = [link for link in links if link.original and link.translation]
    sides = [(units(link.original), units(link.translation)) for link in links]
    lefts, rights = (Counter(unit for pair in sides for unit in pair[n]) for n in (0, 1))
    partners: dict[str, Counter[str]] = defaultdict(Counter)
    meanings: dict[str, Keys] = {}
    explained = Counter[str]()
    for link, pair in zip(links, sides, strict=True):
        for side, others in zip(pair, (link.translation, link.original), strict=True):
            given = {key for key in keys_of(words_of(others)) if key[0] != LEARNED}
            meanings.update((u, keys_of(words)) for u, words in side.items() if u not in meanings)
            explained.update(u for u, words in side.items() if all(w.keys & given for w in words))
    for left, right in sides:
        repeated = [unit for unit in right if rights[unit] > 1]
        for unit in left:
            partners[unit].update(repeated if lefts[unit] > 1 else ())

    def is_known(unit: str, other: str) -> bool:
        here = _meanings(unit, links[0].original[0].language)
        return not here.isdisjoint(_meanings(other, links[0].translation[0].language))

    def is_chance(unit: str, other: str) -> bool:
        """One of them mostly has a translation already, and the other is no part of that."""
        is_taken = max(explained[unit] / lefts[unit], explained[other] / rights[other]) > 0.6
        return is_taken and all(key[0] == LEARNED for key in meanings[unit] & meanings[other])

    ranked = []
    for unit, counts in partners.items():
        for other, together in counts.items():
            dice = 2 * together / (lefts[unit] + rights[other])
            if together > 1 and dice >= _WEAKEST - _KNOWN and not is_chance(unit, other):
                dice += _KNOWN * is_known(unit, other)
                # A lone character is usually part of a word, even where it is the more constant.
                rank = dice - 0.4 / together - 0.2 * sum(len(each) == 1 for each in (unit, other))
                if dice >= _WEAKEST:
                    ranked.append((-rank, -len(unit + other), unit, other, together))
    taken: tuple[set[str], set[str]] = (set(), set())
    pairs = []
    for *_, unit, other, together in sorted(ranked):
        if unit not in taken[0] and other not in taken[1]:
            longer = [w for w, n in partners[unit].items() if other in w and n >= 0.7 * together]
            if len(other) == 1 and len(longer) > 1:
                other = max(longer, key=lambda w: (len(w) > 1, partners[unit][w], w))
                together = partners[unit][other]
            if known := [w for w in _parts(other) if len(w) > 1 and is_known(unit, w)]:
                other = max(known, key=len)
            pairs.append(Pair(unit, other, together))
            taken[0].update(_parts(unit))
            taken[1].update(_parts(other))
    return pairs


def _meanings(word: str, language: Language) -> set[str]:
    return {word, *language.meanings.get(word, ())}


def _parts(word: str) -> list[str]:
    if not HAN.fullmatch(word):
        return [word]
    return [word[start:end] for start, end in combinations(range(len(word) + 1), 2)]


def as_keys(pairs: Iterable[Pair]) -> tuple[dict[str, Keys], dict[str, Keys]]:
    """A key of its own for each pair, by the original's word and by the translation's."""
    keyed = [(pair, frozenset([LEARNED + pair.original])) for pair in pairs]
    return {p.original: key for p, key in keyed}, {p.translation: key for p, key in keyed}
