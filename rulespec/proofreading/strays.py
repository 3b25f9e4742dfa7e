"""Sentences with no partner: which really have none, and which of those state a rule."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import inf

from rulespec.proofreading.alignment import Link
from rulespec.proofreading.pairing import is_clear
from rulespec.proofreading.passages import Keys, Passage, keys_of, words_of
from rulespec.proofreading.senses import SENSES, Strength
from rulespec.rulebooks.blocks import width

# English stems, which every language's words have as keys.
_PLAY = (
    "draw discard deal shuffl take gain pay place put move roll reveal score win lose return remov "
    "give pass skip swap buy sell bid card deck hand token coin point turn round die tile space "
    "action player tie pile"
)
_WEIGHTY = ("number", "may_must", "negation", "limit", "only", "to_by", "win_lose")
_BINDING = ("forbidden", "must")
_USES_OF_A_TERM = 3
_LEAST_ROOM = 0.75  # Of the expected length of two sentences, for one that translates both.
_SHORTEST_CLAUSE = 0.4  # Of the length of a sentence that it translates.


def _own_share(passage: Passage, beside: Sequence[Passage], others: Sequence[Passage]) -> int:
    """How many words and numbers of `others` it accounts for, which those `beside` it do not."""
    spare = words_of(others)
    for word in words_of(beside):
        # A word accounts for one translation of it, and leaves a second.
        if partner := next((each for each in spare if each.keys & word.keys), None):
            spare.remove(partner)
    keys = keys_of(spare)
    values = [_values(each) for each in ([passage], others, beside)]
    stems = {word.stem for word in passage.words if word.keys & keys}
    return len(stems) + len(values[0] & (values[1] - values[2]))


def _has_room(
    passage: Passage, beside: Sequence[Passage], others: Sequence[Passage], ratio: float
) -> bool:
    """Whether `others` have clauses enough for it, which those `beside` it do not account for.

    `ratio` is how long their text is, for the length of its own.
    """
    if _width(others) < _LEAST_ROOM * ratio * _width([passage, *beside]):
        return False
    own, theirs = (keys_of(words_of(each)) | _senses(each) for each in ([passage], beside))
    spare, is_own, is_likely = 0, False, False
    for other in others:
        for start, end in pairwise(other.breaks):
            signs = [word.keys for word in other.between(start, end)]
            signs += [_senses([other], start, end)]
            mine, rival = (
                sum(bool(keys & a) and not keys & b for keys in signs)
                for a, b in ((own, theirs), (theirs, own))
            )
            if mine > 2 * rival or not rival:
                spare += width(other.text[start:end])
                is_own |= mine > 0
                is_likely |= any(keys & own for keys in signs)
    return is_likely and spare >= (_SHORTEST_CLAUSE if is_own else 1) * ratio * _width([passage])


def _width(passages: Iterable[Passage]) -> int:
    return sum(width(each.text.strip()) + 1 for each in passages)


def _senses(passages: Sequence[Passage], start: int = 0, end: float = inf) -> Keys:
    cues = (cue for each in passages for cue in each.cues if start <= cue.start < end)
    clear = (cue for cue in cues if cue.strength >= Strength.PLAIN and cue.value != "1")
    return frozenset(f"#{cue.value or cue.sense}" for cue in clear) - {"#one", "#you"}


def _values(passages: Sequence[Passage]) -> Counter[str]:
    cues = (cue for each in passages for cue in each.cues if cue.strength >= Strength.KEPT)
    return Counter(cue.value or cue.sense for cue in cues)


def _known(passage: Passage) -> int:
    return len({word.stem for word in passage.words if len(word.keys) > 1})


def settle(links: Sequence[Link]) -> list[Link]:
    """Splits off a merged sentence that adds nothing, and merges a stray that adds much."""
    for _ in ("original", "translation"):
        ratio = _width(p for link in links for p in link.translation) / _width(
            p for link in links for p in link.original
        )
        merged = _merged([each for link in links for each in _split(link, ratio)], ratio)
        links = [Link(each.translation, each.original, each.score) for each in merged]
    return list(links)


def _split(link: Link, ratio: float) -> list[Link]:
    group, others = link.original, link.translation
    for passage in group if len(group) > len(others) > 0 else ():
        rest, known = tuple(each for each in group if each is not passage), _known(passage)
        is_idle = known >= 4 and _own_share(passage, rest, others) <= known // 6
        if is_idle and not _has_room(passage, rest, others, ratio):
            pair = [Link((passage,), ()), replace(link, original=rest)]
            return pair if passage is group[0] else pair[::-1]
    return [link]


def _merged(links: list[Link], ratio: float) -> list[Link]:
    for at, stray in enumerate(links):
        if len(alone := stray.original) != 1 or stray.translation:
            continue
        for near in (n for n in (at - 1, at + 1) if 0 <= n < len(links)):
            beside, others = links[near].original, links[near].translation
            is_close = any(each.sentence.block == alone[0].sentence.block for each in beside)
            if is_close and (
                _own_share(alone[0], beside, others) >= max(2, _known(alone[0]) / 2)
                or _has_room(alone[0], beside, others, ratio)
            ):
                merged = beside + alone if near < at else alone + beside
                links[near], links[at] = replace(links[near], original=merged), Link((), ())
                break
    return [link for link in links if link.original or link.translation]


def rules_among(
    strays: Sequence[Passage], text: Sequence[Passage], added: bool
) -> Iterator[Passage]:
    """The rest are flavour or remarks, which translators add far more often than they drop."""
    uses = Counter(stem for each in text for stem in {word.stem for word in each.words})
    play = set(_PLAY.split())
    for passage in strays:
        kinds = {SENSES[cue.sense].kind for cue in passage.cues if cue.strength >= Strength.PLAIN}
        terms = {
            word.stem
            for word in passage.words
            if word.keys & play or (len(word.stem) > 1 and uses[word.stem] >= _USES_OF_A_TERM)
        }
        evidence = min(len(terms), 3) + sum(kind in kinds for kind in _WEIGHTY) + len(kinds) / 2
        is_ruling = (
            not kinds.isdisjoint(_WEIGHTY) or sum(bool(w.keys & play) for w in passage.words) > 1
        )
        evidence -= added and not is_ruling
        evidence += bool(passage.language.condition.search(passage.text))
        evidence -= 2.5 * bool(passage.language.remark.search(passage.text))
        is_binding = any(cue.sense in _BINDING and is_clear(cue) for cue in passage.cues)
        is_of_the_game = terms or is_binding or {"number", "may_must"} <= kinds
        needed = 1 + passage.is_opening + 2 * added
        if is_of_the_game and passage.sentence.kind != "heading" and evidence >= needed:
            yield passage
