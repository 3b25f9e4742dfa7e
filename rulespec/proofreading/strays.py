"""Sentences with no partner: which really have none, and which of those state a rule."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulespec.proofreading.alignment import Link
from rulespec.proofreading.passages import Passage, Word, keys_of
from rulespec.proofreading.senses import SENSES, Strength

# English stems, which every language's words have as keys.
_PLAY = (
    "draw discard deal shuffl take gain pay place put move roll reveal score win lose return remov "
    "give pass skip swap buy sell bid card deck hand token coin point turn round die tile space "
    "action player tie pile"
)
_WEIGHTY = ("number", "may_must", "negation", "limit", "only", "to_by", "win_lose")
_USES_OF_A_TERM = 3


def _own_share(passage: Passage, beside: Sequence[Passage], others: Sequence[Passage]) -> int:
    """How many words and numbers of `others` it accounts for, which those `beside` it do not."""
    words = [word for each in others for word in each.words]
    spare: list[Word] = list(words)
    for word in (word for each in beside for word in each.words):
        # A word accounts for one translation of it, and leaves a second.
        if partner := next((each for each in spare if each.keys & word.keys), None):
            spare.remove(partner)
    keys = keys_of(spare)
    values = [_values(each) for each in ([passage], others, beside)]
    stems = {word.stem for word in passage.words if word.keys & keys}
    return len(stems) + len(values[0] & (values[1] - values[2]))


def _values(passages: Sequence[Passage]) -> Counter[str]:
    cues = (cue for each in passages for cue in each.cues if cue.strength >= Strength.KEPT)
    return Counter(cue.value or cue.sense for cue in cues)


def _known(passage: Passage) -> int:
    return len({word.stem for word in passage.words if len(word.keys) > 1})


def settle(links: Sequence[Link]) -> list[Link]:
    """Splits off a merged sentence that adds nothing, and merges a stray that adds much."""
    for _ in ("original", "translation"):
        split = [each for link in links for each in _split(link)]
        links = [Link(each.translation, each.original, each.score) for each in _merged(split)]
    return list(links)


def _split(link: Link) -> list[Link]:
    group, others = link.original, link.translation
    for passage in group if len(group) > len(others) > 0 else ():
        rest, known = tuple(each for each in group if each is not passage), _known(passage)
        if known >= 4 and _own_share(passage, rest, others) <= known // 6:
            pair = [Link((passage,), ()), replace(link, original=rest)]
            return pair if passage is group[0] else pair[::-1]
    return [link]


def _merged(links: list[Link]) -> list[Link]:
    for at, stray in enumerate(links):
        if len(alone := stray.original) != 1 or stray.translation:
            continue
        for near in (n for n in (at - 1, at + 1) if 0 <= n < len(links)):
            beside, others = links[near].original, links[near].translation
            is_close = any(each.sentence.block == alone[0].sentence.block for each in beside)
            if is_close and _own_share(alone[0], beside, others) >= max(2, _known(alone[0]) / 2):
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
        if terms and passage.sentence.kind != "heading" and evidence >= (3 if added else 2):
            yield passage
