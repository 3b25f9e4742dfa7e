"""Cues that only one side has.

One is far weaker evidence than a contradiction, since a loose translation says things in other
ways. It counts only if nothing else could be saying it, and the rest of its matter is there.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from rulespec.proofreading.pairing import (
    NEGATIONS,
    Pairing,
    bound,
    is_clear,
    is_same,
    is_subject,
    overlap,
)
from rulespec.proofreading.passages import Cue, shared
from rulespec.proofreading.senses import SENSES, Strength

_NEXT_TO = 3  # In characters.


def absences(pairings: Sequence[Pairing]) -> Iterator[tuple[Pairing, Cue]]:
    """Of pairings whose cues have been paired off."""
    free = [(at, cue) for at, each in enumerate(pairings) for side in each.free for cue in side]
    # A negation that goes unanswered again and again is part of a name, such as 不速之客.
    phrases = Counter(_phrase(cue) for _, cue in free if _is_particle(cue))
    for at, cue in free:
        pairing, before, after = (
            pairings[at],
            pairings[max(0, at - 1) : at],
            pairings[at + 1 : at + 2],
        )
        if (
            pairing.link.original
            and pairing.link.translation
            and phrases[_phrase(cue)] < 2
            and _is_missing(pairing, cue)
            and _matters(pairing, cue)
            and (SENSES[cue.sense].role or _is_anchored(pairing, cue) or _is_cut(pairing, cue))
            and not _is_next_door(pairing, cue, before, after)
        ):
            yield pairing, cue


def _is_particle(cue: Cue) -> bool:
    """A lone 不 is often part of an idiom."""
    return cue.sense in NEGATIONS and len(cue.text) == 1


def _phrase(cue: Cue) -> str:
    return cue.passage.text[cue.start : cue.end + 2]


def _is_missing(pairing: Pairing, cue: Cue) -> bool:
    is_added = pairing.side(cue) == 1
    if cue.strength < (Strength.FIRM if is_added else Strength.KEPT) or pairing.is_excused(cue):
        return False
    if pairing.is_echoed(cue):
        # One "nobody" can become two, where the original has "or" between two verbs.
        is_repeated = sum(each.text == cue.text for each in pairing.cues[1]) > 1
        is_repeated &= any(each.sense == "choice" for each in pairing.cues[0])
        return SENSES[cue.sense].counted and not (is_added and is_repeated)
    return True


def _matters(pairing: Pairing, cue: Cue) -> bool:
    needs, across = SENSES[cue.sense].needs, {each.sense for each in pairing.across(cue)}
    if (cue.passage.is_opening and not cue.value) or (needs and needs.isdisjoint(across)):
        return False
    if cue.sense == "everyone" and not (is_subject(cue) and cue.passage.clause(cue.start)[0] == 0):
        return any(SENSES[each.sense].role and is_clear(each) for each in pairing.across(cue))
    if pairing.side(cue) and cue.sense == "other" and not is_subject(cue):
        # A translator may spell out whose thing it is.
        return any(SENSES[each.sense].role and is_clear(each) for each in pairing.free[0])
    if cue.sense == "may":
        # "Can" and 可以 often say only what a thing does.
        return cue.strength == Strength.FIRM
    if cue.sense == "only" and "may" not in across:
        # "Only two" says little more than "two".
        numbers = (c for c in cue.passage.cues if c.value and 0 <= c.start - cue.end <= _NEXT_TO)
        return not any(pairing.is_echoed(each, clearly=is_clear(each)) for each in numbers)
    return True


def _is_anchored(pairing: Pairing, cue: Cue) -> bool:
    """Whether what it speaks of is on the other side. If not, that side was worded afresh."""
    other, kind = 1 - pairing.side(cue), SENSES[cue.sense].kind
    if kind == "limit" and (number := bound(cue)):
        return pairing.is_echoed(number)
    # Cards "that were not played" may be "the rest", or "leftover" ones.
    modifiers = cue.passage.language.modifier.finditer(cue.passage.text)
    if cue.sense == "not" and any(each.start() <= cue.start < each.end() for each in modifiers):
        return not pairing.spare(other)
    if kind in ("negation", "number"):
        is_whole = len(cue.context) == len(cue.passage.words)
        governed = cue.context if is_whole or not cue.scope else cue.scope[:2]
        return shared(governed, pairing.words(other)) > 0
    return shared(cue.context, pairing.words(other)) > 0 or not cue.passage.is_aside(cue.start)


def _is_cut(pairing: Pairing, cue: Cue) -> bool:
    """Whether its clause is simply absent: the other side has no words that could stand for it."""
    other = 1 - pairing.side(cue)
    is_close = 4 * len(pairing.spare(other)) <= len(pairing.words(other))
    return is_close and not (_is_particle(cue) or cue.passage.is_aside(cue.start))


def _is_next_door(
    pairing: Pairing, cue: Cue, before: Sequence[Pairing], after: Sequence[Pairing]
) -> bool:
    """A translator may move a phrase to the next sentence, or name someone from the last."""
    other, enough = 1 - pairing.side(cue), min(2, len(cue.context))
    for each in (each for near in (*before, *after) for each in near.free[other]):
        is_alike = is_same(cue, each) or {cue.sense, each.sense} <= {*NEGATIONS}
        is_near = is_alike and (overlap(cue, each) or shared(cue.context, each.context) >= enough)
        if is_near and is_clear(each):
            return True
    named = (each for near in before for each in near.cues[other])
    return SENSES[cue.sense].role and any(is_same(cue, each) for each in named)
