"""Whether two sentences put the same things in opposite orders.

The cues alone cannot say: "before A, do B" is the same as "after B, do A".
"""

from collections.abc import Sequence

from rulespec.proofreading.passages import Cue, Word, shared
from rulespec.proofreading.senses import Strength

ORDERS = ("before", "after", "then")


def reversed_order(left: Sequence[Cue], right: Sequence[Cue]) -> tuple[Cue, Cue] | None:
    settled = {
        cue
        for a in left
        for b in right
        if a.sense == b.sense != "then" and shared(_event(a), _event(b)) and _agreement(a, b) >= 0
        if min(a.strength, b.strength) > Strength.FAINT
        for cue in (a, b)
    }
    these, those = (
        [cue for cue in side if cue not in settled and cue.strength > Strength.FAINT]
        for side in (left, right)
    )
    pairs = [(a, b) for a in these for b in those]
    if not pairs:
        # "Once you have drawn" is faint, but it can tell which event it follows.
        loose = ((a, b) for a in left for b in right if settled.isdisjoint((a, b)))
        return next((p for p in loose if _is_opposed(*p) and _agreement(*p) < 0), None)
    for a, b in pairs:
        if {a.sense, b.sense} == {"before", "after"}:
            agreement = _agreement(a, b)
            if (agreement < 0 and _is_opposed(a, b)) or (agreement <= 0 and len(pairs) == 1):
                return a, b
    # The same cue on both sides is some evidence of the same order.
    if all(_agreement(a, b) < -("before" not in {a.sense} ^ {b.sense}) for a, b in pairs):
        return pairs[0]
    return None


def _is_opposed(a: Cue, b: Cue) -> bool:
    """Whether one is before an event, and the other after it."""
    before, after = (a, b) if a.sense == "before" else (b, a)
    is_clear = before.sense == "before" and before.strength > Strength.FAINT
    return is_clear and after.sense == "after" and shared(_event(a), _event(b)) > 0


def _event(cue: Cue) -> list[Word]:
    """What "before" or "after" speaks of."""
    start, end = cue.passage.clause(cue.start)
    if cue.passage.language.data.get("postposed"):
        return cue.passage.between(start, cue.start)[-4:]
    return cue.passage.between(cue.end, end)[:4]


def _timeline(cue: Cue) -> tuple[list[Word], list[Word]]:
    """The words of what comes earlier, and of what comes later."""
    passage = cue.passage
    if cue.sense == "then":
        earlier = passage.between(0, cue.start) or (passage.previous or passage).words
        later = passage.between(cue.end, len(passage.text))
        return [word for word in earlier if word not in later], later
    event = _event(cue)
    rest = [w for w in passage.words if w not in event and not cue.start <= w.start < cue.end]
    return (rest, event) if cue.sense == "before" else (event, rest)


def _distinct(early: list[Word], late: list[Word]) -> tuple[list[Word], list[Word]]:
    both = {word.stem for word in early} & {word.stem for word in late}
    return [w for w in early if w.stem not in both], [w for w in late if w.stem not in both]


def _agreement(a: Cue, b: Cue) -> int:
    """Negative if more words have changed sides than have not."""
    (early, late), (other_early, other_late) = (_distinct(*_timeline(cue)) for cue in (a, b))
    straight = shared(early, other_early), shared(late, other_late)
    crossed = shared(early, other_late), shared(late, other_early)
    # A subject or an object may stay in front while the two verbs change places.
    return sum(straight) - sum(crossed) + 2 * (all(straight) - all(crossed))
