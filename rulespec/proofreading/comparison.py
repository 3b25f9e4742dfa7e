"""Where the cues of linked sentences differ.

Cues are paired off, the surest pairs first. Of those that are left, two that oppose each other
make a difference. One alone does so only if it is firm, and nothing else could be saying it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from rulespec.proofreading.alignment import Link
from rulespec.proofreading.contradictions import (
    contradicts,
    exchanged,
    other_subject,
    replaced_subject,
    surely_contradicts,
)
from rulespec.proofreading.order import ORDERS, reversed_order
from rulespec.proofreading.pairing import (
    NEGATIONS,
    Pairing,
    bound,
    is_clear,
    is_same,
    is_subject,
    negation_of,
    overlap,
)
from rulespec.proofreading.passages import Cue, shared
from rulespec.proofreading.senses import SENSES, Strength

# "More than 3" is "at least 4".
_STEPS = {
    ("over", "at_least"): 1,
    ("at_least", "over"): -1,
    ("under", "at_most"): -1,
    ("at_most", "under"): 1,
}


@dataclass(frozen=True)
class Difference:
    link: Link
    kind: str
    original: Cue | None
    translation: Cue | None


def differences(links: Sequence[Link]) -> Iterator[Difference]:
    pairings = [Pairing(link) for link in links]
    for pairing in pairings:
        for kind, a, b in _pair_off(pairing):
            yield Difference(pairing.link, kind, a, b)
    for at, pairing in enumerate(pairings):
        if pairing.link.original and pairing.link.translation:
            before, after = pairings[max(0, at - 1) : at], pairings[at + 1 : at + 2]
            for cue in (*pairing.free[0], *pairing.free[1]):
                if _is_missing(pairing, cue) and not _is_next_door(pairing, cue, before, after):
                    sides = (None, cue) if pairing.side(cue) else (cue, None)
                    yield Difference(pairing.link, SENSES[cue.sense].kind, *sides)


def _pair_off(pairing: Pairing) -> Iterator[tuple[str, Cue, Cue]]:
    """The contradictions. It leaves free the cues that nothing answers or contradicts."""
    for pair in pairing.pair(_is_equal_limit):
        for cue in pair:
            pairing.release(bound(cue))
    # Articles are everywhere, so two are partners only if they govern the same word.
    agreed = pairing.pair(lambda a, b: is_same(a, b) and is_clear(a, b) and a.sense != "one")
    pairing.pair(lambda a, b: is_same(a, b) and overlap(a, b) > (a.sense == "one"))
    pairing.pair(lambda a, b: a.sense in NEGATIONS and b.sense in NEGATIONS and is_clear(a, b))
    opposed = pairing.pair(partial(surely_contradicts, pairing))
    # "Ignore" and "block" are both negative, but neither accounts for the other.
    pairing.pair(lambda a, b: is_same(a, b) and (a.sense != "negative" or _is_one_word(a, b)))
    subjects = list(other_subject(pairing))
    opposed += pairing.pair(partial(contradicts, pairing))
    if found := reversed_order(*([c for c in side if c.sense in ORDERS] for side in pairing.cues)):
        yield "before_after", *found
    for a, b in opposed:
        negations = (negation_of(cue, side) for cue, side in zip((a, b), pairing.free, strict=True))
        # "Not hidden" is "shown".
        if SENSES[a.sense].polar and (negation := next(filter(None, negations), None)):
            pairing.release(negation)
        else:
            yield _kind(a, b), a, b
    yield from ((_kind(a, b), a, b) for a, b in (*exchanged(agreed), *subjects))
    yield from (("who", a, b) for a, b in replaced_subject(pairing))


def _kind(a: Cue, b: Cue) -> str:
    kinds = {SENSES[a.sense].kind, SENSES[b.sense].kind}
    return (
        "negation" if "negation" in kinds and "needless" not in (a.sense, b.sense) else min(kinds)
    )


def _is_one_word(a: Cue, b: Cue) -> bool:
    return shared(a.words, b.words) > 0


def _is_equal_limit(a: Cue, b: Cue) -> bool:
    step = _STEPS.get((a.sense, b.sense))
    if not (step and (here := bound(a)) and (there := bound(b))):
        return False
    return float(here.value) + step == float(there.value)


def _is_missing(pairing: Pairing, cue: Cue) -> bool:
    is_added = pairing.side(cue) == 1
    if cue.strength < (Strength.FIRM if is_added else Strength.KEPT) or pairing.is_excused(cue):
        return False
    if pairing.is_echoed(cue):
        # One "nobody" can become two, where the original has "or" between two verbs.
        is_repeated = sum(each.text == cue.text for each in pairing.cues[1]) > 1
        is_repeated &= any(each.sense == "choice" for each in pairing.cues[0])
        if not SENSES[cue.sense].counted or (is_added and is_repeated):
            return False
    if cue.sense == "everyone" and not (is_subject(cue) and cue.passage.clause(cue.start)[0] == 0):
        return any(SENSES[each.sense].role and is_clear(each) for each in pairing.across(cue))
    if is_added and cue.sense == "other" and not is_subject(cue):
        # A translator may spell out whose thing it is.
        return any(SENSES[each.sense].role and is_clear(each) for each in pairing.free[0])
    if cue.sense in NEGATIONS and len(cue.text) == 1:
        # A lone 不 is often part of an idiom, unless what it denies is on the other side.
        return not cue.scope or shared(cue.scope[:2], pairing.words(not is_added)) > 0
    return True


def _is_next_door(
    pairing: Pairing, cue: Cue, before: Sequence[Pairing], after: Sequence[Pairing]
) -> bool:
    """A translator may move a phrase to the next sentence, or name someone from the last."""
    other = 1 - pairing.side(cue)
    moved = (c for near in (*before, *after) for c in near.free[other] if is_same(cue, c))
    if any(
        is_clear(c) and shared(cue.context, c.context) >= min(2, len(cue.context)) for c in moved
    ):
        return True
    named = (each for near in before for each in near.cues[other])
    return SENSES[cue.sense].role and any(is_same(cue, each) for each in named)
