"""When a cue of the original and one of the translation say opposite things of the same matter."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from rulespec.proofreading.pairing import (
    NEGATIONS,
    Pairing,
    bound,
    is_clear,
    is_subject,
    opposes,
    overlap,
)
from rulespec.proofreading.passages import Cue, shared
from rulespec.proofreading.senses import SENSES, Strength

# Chinese may put these after the words that they govern.
_ANYWHERE_IN_THE_CLAUSE = ({"may", "forbidden"}, {"gain", "loss"}, {"any", "each"})


def surely_contradicts(pairing: Pairing, a: Cue, b: Cue) -> bool:
    """So surely that a faint cue elsewhere in the sentence cannot answer for either."""
    senses, kind = {a.sense, b.sense}, SENSES[a.sense].kind
    is_in_place = shared(a.scope[:1], b.scope[:1]) > 0

    def starting_with(sense: str) -> tuple[Cue, Cue]:
        return (a, b) if a.sense == sense else (b, a)

    if "may" in senses and not senses.isdisjoint(NEGATIONS) and is_in_place:
        denial = starting_with("may")[1]
        allowing = {each.sense for each in pairing.across(denial)}
        is_plain = allowing.isdisjoint([*NEGATIONS, "only", "only_then", "unless"])
        return opposes(a, b) or (is_plain and (denial.sense == "forbidden" or is_clear(a, b)))
    if not opposes(a, b):
        return False
    if "everyone" in senses:
        everyone, other = starting_with("everyone")
        is_player = any("player" in word.keys for word in (other.words + other.scope)[:1])
        return is_player and not SENSES[other.sense].role and not pairing.is_echoed(everyone)
    if senses == {"may", "must"} and not is_in_place:
        may, must = starting_with("may")
        is_echoed = pairing.is_echoed(may) or pairing.is_echoed(must, clearly=True)
        return may.strength >= Strength.KEPT and not is_echoed
    if "each" in senses and not is_in_place:
        is_near = shared(a.scope[:2], b.scope[:2]) > 0
        return is_near and not pairing.is_echoed(starting_with("each")[0])
    if kind in ("opposite", "win_lose") and senses != {"gain", "loss"}:
        return not pairing.is_echoed(a, clearly=True) and contradicts(pairing, a, b)
    return is_in_place and kind not in ("who", "before_after", "to_by")


def contradicts(pairing: Pairing, a: Cue, b: Cue) -> bool:
    """Of two cues that have found no partner."""
    if not opposes(a, b):
        return False
    if a.sense == "number":
        return _is_another_number(pairing, a, b)
    first, second = SENSES[a.sense], SENSES[b.sense]
    is_anywhere = {a.sense, b.sense} in _ANYWHERE_IN_THE_CLAUSE
    is_near = bool(shared(a.context, b.context) if is_anywhere else overlap(a, b))
    if (first.scoped or second.scoped) and not is_near:
        return False
    if first.role or second.role:
        is_new = not any(map(pairing.is_echoed, (a, b)))
        signs = is_new + is_near + (is_subject(a) and is_subject(b))
        return signs >= 2 and not any(map(pairing.is_excused, (a, b)))
    if first.kind == second.kind and (here := bound(a)) and (there := bound(b)):
        if first.kind == "to_by":
            return here.value == there.value
        if first.kind == "limit":
            return True
    is_echoed = all(pairing.is_echoed(cue, clearly=True) for cue in (a, b))
    return not (is_echoed or all(map(pairing.is_excused, (a, b))))


def _is_another_number(pairing: Pairing, a: Cue, b: Cue) -> bool:
    """A "one" in words may be only an article."""
    counts = [cue for cue in (a, b) if cue.value != "1" or cue.text.isdecimal()]
    if len(counts) == 2:
        return True
    is_sure = counts[0].strength == Strength.FIRM or overlap(a, b) > 0
    return is_sure and not pairing.is_echoed(counts[0])


def other_subject(pairing: Pairing) -> Iterator[tuple[Cue, Cue]]:
    """One who acts on one side is absent from the other, where somebody else acts."""
    here, there = (
        [cue for cue in side if SENSES[cue.sense].role and is_clear(cue) and is_subject(cue)]
        for side in pairing.cues
    )
    if len(here) == len(there) == 1 and opposes(a := here[0], b := there[0]) and overlap(a, b):
        for cue in (a, b):
            if cue.sense == "you":
                could_be_you = not {a.sense, b.sense}.isdisjoint(["active", "everyone", "that"])
                is_present = could_be_you or pairing.is_echoed(cue, clearly=True)
            else:
                is_present = pairing.is_echoed(cue) or pairing.is_excused(cue)
            if not is_present and cue.sense != "everyone":
                yield a, b


def replaced_subject(pairing: Pairing) -> Iterator[tuple[Cue, Cue]]:
    """One side says "you" where the other has a role of the game's own, such as "the Miller"."""
    for side, cues in enumerate(pairing.cues):
        for you in cues:
            if you.sense != "you" or not (is_clear(you) and is_subject(you)):
                continue
            if any(SENSES[each.sense].role and is_clear(each) for each in pairing.across(you)):
                continue
            for passage in pairing.link.original if side else pairing.link.translation:
                for noun in passage.words:
                    doer = Cue(passage, noun.start, noun.end, "someone", Strength.PLAIN)
                    if (
                        passage.follows_article(noun.start)
                        and is_subject(doer)
                        and passage.language.finite.match(passage.text, noun.end)
                        and overlap(doer, you)
                        and not ("player" in noun.keys or shared([noun], pairing.words(side)))
                    ):
                        yield (doer, you) if side else (you, doer)


def exchanged(agreed: Sequence[tuple[Cue, Cue]]) -> Iterator[tuple[Cue, Cue]]:
    """Both sides have the same cues, but two have changed places."""
    for pairs in combinations(agreed, 2):
        if not opposes(pairs[0][0], pairs[1][0]):
            continue
        (a, b), (c, d) = pairs[::-1] if is_subject(pairs[1][0]) else pairs
        has_other_subject = (
            SENSES[a.sense].role
            and [is_subject(cue) for cue in (a, b, c, d)] == [True, False, False, True]
            and shared(a.scope[:2], d.scope[:2])
        )
        if has_other_subject or (SENSES[a.sense].kind != "any_each" and _are_crossed(a, b, c, d)):
            yield a, d


def _are_crossed(a: Cue, b: Cue, c: Cue, d: Cue) -> bool:
    """Whether `a` stands where `d` does, and `c` where `b` does."""
    if min(overlap(a, d), overlap(c, b)) >= 2 > overlap(a, b) + overlap(c, d):
        return SENSES[a.sense].kind in ("number", "may_must")
    # The words that tell the two clauses of a side apart.
    wa, wb, wc, wd = (
        [w for w in cue.context if w not in cue.words and not shared([w], other.context)]
        for cue, other in ((a, c), (b, d), (c, a), (d, b))
    )
    return bool(shared(wa, wd) and shared(wc, wb)) and not (shared(wa, wb) or shared(wc, wd))
