"""Where the cues of linked sentences differ.

Cues are paired off, the surest pairs first. Of those that are left, two that oppose each other
make a difference. absences.py judges one that stands alone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from rulespec.proofreading.absences import absences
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
    negation_of,
    overlap,
)
from rulespec.proofreading.passages import Cue, shared
from rulespec.proofreading.senses import SENSES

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
    for pairing, cue in absences(pairings):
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
    # "Hidden until the end" is "shown only at the end".
    is_for_a_time = any(cue.sense == "until" for side in pairing.free for cue in side)
    for a, b in opposed:
        negations = (
            negation
            for cue, side in zip((a, b), pairing.free, strict=True)
            if (negation := negation_of(cue, side))
            and len(cue.passage.between(negation.end, cue.start)) <= 1
        )
        # "Not hidden" is "shown".
        if SENSES[a.sense].polar and (denial := next(negations, None)):
            pairing.release(denial)
        elif not (SENSES[a.sense].kind == "opposite" and is_for_a_time):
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
