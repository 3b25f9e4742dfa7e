"""Where the cues of linked sentences differ.

Cues are paired off, the surest pairs first. Of those that are left, two that oppose each other
make a difference. One alone does so only if it is firm, and nothing else could be saying it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from rulespec.proofreading.alignment import Link
from rulespec.proofreading.order import ORDERS, reversed_order
from rulespec.proofreading.passages import Cue, Passage, shared
from rulespec.proofreading.senses import SENSES, Strength

_NEGATIONS = ("not", "forbidden")
_NEGATED = {"over": "at_most", "under": "at_least"}
# "More than 3" is "at least 4".
_STEPS = {("over", "at_least"): 1, ("under", "at_most"): -1}
_MOST_CUES = 150  # A side with more is no sentence, and its pairs would take long to try.


@dataclass(frozen=True)
class Difference:
    kind: str
    original: Cue | None
    translation: Cue | None


def differences(links: Sequence[Link]) -> Iterator[tuple[Link, Difference]]:
    pairings = [_Pairing(link) for link in links]
    for at, pairing in enumerate(pairings):
        if pairing.link.original and pairing.link.translation:
            before, after = pairings[max(0, at - 1) : at], pairings[at + 1 : at + 2]
            for difference in pairing.differences(before, after):
                yield pairing.link, difference


def _cues(passages: Sequence[Passage]) -> list[Cue]:
    """With "cannot hold more than" made into one cue, "at most"."""
    cues = [cue for passage in passages for cue in passage.cues][:_MOST_CUES]
    # Headings are translated freely.
    cues = [cue for cue in cues if cue.value or cue.passage.sentence.kind != "heading"]
    for cue in [cue for cue in cues if cue.sense in _NEGATED]:
        start = cue.passage.clause(cue.start)[0]
        for other in cues:
            is_before = other.passage is cue.passage and start <= other.start < cue.start
            if is_before and other.sense in _NEGATIONS:
                cues[cues.index(cue)] = replace(cue, start=other.start, sense=_NEGATED[cue.sense])
                cues[cues.index(other)] = replace(other, strength=Strength.FAINT)
                break
    return cues


def _overlap(a: Cue, b: Cue) -> int:
    here, there = a.scope, b.scope
    return shared(here, there) + shared(here[:1], there[:1])


def _is_same(a: Cue, b: Cue) -> bool:
    return (a.sense, a.value) == (b.sense, b.value)


def _is_clear(*cues: Cue) -> bool:
    return all(cue.strength >= Strength.PLAIN for cue in cues)


def _opposes(a: Cue, b: Cue) -> bool:
    is_other_number = a.sense == b.sense and a.value != b.value
    return _is_clear(a, b) and (is_other_number or b.sense in SENSES[a.sense].opposes)


def _bound(cue: Cue) -> Cue | None:
    """The number that a limit speaks of."""
    numbers = [each for each in cue.passage.cues if each.value.isdecimal() and _is_clear(each)]
    return min(numbers, key=lambda n: max(n.start - cue.end, cue.start - n.end), default=None)


def _is_subject(cue: Cue) -> bool:
    text, language = cue.passage.text, cue.passage.language
    start = cue.passage.clause(cue.start)[0]
    is_first = language.subject.fullmatch(text, start, cue.start)
    return bool(is_first) and not language.possessive.match(text, cue.end)


def _are_crossed(a: Cue, b: Cue, c: Cue, d: Cue) -> bool:
    """Whether `a` stands where `d` does, and `c` where `b` does."""
    straight = _overlap(a, b) + _overlap(c, d)
    if min(_overlap(a, d), _overlap(c, b)) >= 2 and straight < 2:
        return a.sense == "number" or SENSES[a.sense].kind == "may_must"
    # The words that tell the two clauses of a side apart.
    wa, wb, wc, wd = (
        [w for w in cue.context if w not in cue.words and not shared([w], other.context)]
        for cue, other in ((a, c), (b, d), (c, a), (d, b))
    )
    return bool(shared(wa, wd) and shared(wc, wb)) and not (shared(wa, wb) or shared(wc, wd))


class _Pairing:
    """`cues` has each side's cues, and `free` those that have no partner yet."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.cues = (_cues(link.original), _cues(link.translation))
        self.free = (list(self.cues[0]), list(self.cues[1]))
        self._drop_equal_limits()
        self.agreed = self._pair(lambda a, b: _is_same(a, b) and _is_clear(a, b))
        self._pair(lambda a, b: _is_same(a, b) and _overlap(a, b) > 0)
        self._pair(lambda a, b: a.sense in _NEGATIONS and b.sense in _NEGATIONS and _is_clear(a, b))
        self.opposed = self._pair(self._contradicts_in_place)
        self._pair(_is_same)

    def _pair(self, fits: Callable[[Cue, Cue], bool]) -> list[tuple[Cue, Cue]]:
        left, right = self.free
        places = {cue: n / len(side) for side in self.cues for n, cue in enumerate(side)}
        options = [(a, b) for a in left for b in right if fits(a, b)]
        options.sort(
            key=lambda p: (
                p[0].text.isdecimal() != p[1].text.isdecimal(),
                -_overlap(*p) - shared(p[0].context, p[1].context),
                -p[0].strength - p[1].strength,
                abs(places[p[0]] - places[p[1]]),
            )
        )
        pairs = []
        for a, b in options:
            if a in left and b in right:
                left.remove(a)
                right.remove(b)
                pairs.append((a, b))
        return pairs

    def _drop_equal_limits(self) -> None:
        def is_equal(a: Cue, b: Cue) -> bool:
            step = _STEPS.get((a.sense, b.sense)) or -_STEPS.get((b.sense, a.sense), 0)
            if not (step and (here := _bound(a)) and (there := _bound(b))):
                return False
            return float(here.value) + step == float(there.value)

        for pair in self._pair(is_equal):
            for side, cue in zip(self.free, pair, strict=True):
                if (number := _bound(cue)) in side:
                    side.remove(number)

    def _contradicts_in_place(self, a: Cue, b: Cue) -> bool:
        """This outranks a faint partner elsewhere in the sentence."""
        if not _opposes(a, b) or SENSES[a.sense].role:
            return False
        if SENSES[a.sense].kind in ("opposite", "win_lose") and not self._is_echoed(a, 0, True):
            return self._contradicts(a, b)
        is_firm = SENSES[a.sense].kind in ("may_must", "negation", "number", "limit", "any_each")
        return is_firm and shared(a.scope[:1], b.scope[:1]) > 0

    def _senses(self, side: int, *, free: bool) -> set[str]:
        return {cue.sense for cue in (self.free if free else self.cues)[side]}

    def _is_excused(self, cue: Cue, side: int) -> bool:
        sense = SENSES[cue.sense]
        if sense.implied & self._senses(1 - side, free=False):
            return True
        excuses = [other for other in self.free[1 - side] if other.sense in sense.excused]
        if not sense.counted:
            return bool(excuses)
        # A word such as "skip" is no way of saying "not" if it translates one.
        own = self.link.translation if side else self.link.original
        words = [word for passage in own for word in passage.words]
        return any(_is_clear(other) or not shared(other.words, words) for other in excuses)

    def _is_echoed(self, cue: Cue, side: int, clearly: bool = False) -> bool:
        others = filter(_is_clear, self.cues[1 - side]) if clearly else self.cues[1 - side]
        return any(_is_same(cue, other) for other in others)

    def _contradicts(self, a: Cue, b: Cue) -> bool:
        if not _opposes(a, b):
            return False
        first, second = SENSES[a.sense], SENSES[b.sense]
        if a.sense == "number":
            is_article = [cue.value == "1" and not cue.text.isdecimal() for cue in (a, b)]
            is_new = not (self._is_echoed(a, 0) or is_article[0]) or not (
                self._is_echoed(b, 1) or is_article[1]
            )
            return is_new or not any(is_article)
        if (first.scoped or second.scoped) and not _overlap(a, b):
            return False
        if first.role or second.role:
            is_echoed = self._is_echoed(a, 0) or self._is_echoed(b, 1)
            signs = [not is_echoed, _is_subject(a) and _is_subject(b), _overlap(a, b) > 0]
            return sum(signs) >= 2 and not (self._is_excused(a, 0) or self._is_excused(b, 1))
        if first.kind in ("limit", "to_by") and second.kind == first.kind:
            here, there = _bound(a), _bound(b)
            if here and there:
                return here.value == there.value or first.kind == "limit"
        if self._is_echoed(a, 0, True) and self._is_echoed(b, 1, True):
            return False
        return not (self._is_excused(a, 0) and self._is_excused(b, 1))

    def differences(
        self, before: Sequence["_Pairing"], after: Sequence["_Pairing"]
    ) -> Iterator[Difference]:
        if found := reversed_order(*([c for c in side if c.sense in ORDERS] for side in self.cues)):
            yield Difference("before_after", *found)
        for a, b in self.opposed + self._pair(self._contradicts):
            if not self._cancels(a, b):
                kinds = {SENSES[a.sense].kind, SENSES[b.sense].kind}
                is_denied = "negation" in kinds and "needless" not in (a.sense, b.sense)
                kind = "negation" if is_denied else min(kinds)
                yield Difference(kind, a, b)
        yield from self._exchanged()
        yield from self._other_subject()
        for side in (0, 1):
            for cue in self.free[side]:
                if self._is_missing(cue, side, before, after):
                    pair = (None, cue) if side else (cue, None)
                    yield Difference(SENSES[cue.sense].kind, *pair)

    def _cancels(self, a: Cue, b: Cue) -> bool:
        """As "not hidden" does with "shown"."""
        if SENSES[a.sense].polar:
            for side, cue in zip(self.free, (a, b), strict=True):
                start = cue.passage.clause(cue.start)[0]
                for other in side:
                    is_before = other.passage is cue.passage and start <= other.start < cue.start
                    if is_before and other.sense in _NEGATIONS:
                        side.remove(other)
                        return True
        return False

    def _other_subject(self) -> Iterator[Difference]:
        """One who acts on one side is absent from the other, where somebody else acts."""
        here, there = (
            [cue for cue in side if SENSES[cue.sense].role and _is_clear(cue) and _is_subject(cue)]
            for side in self.cues
        )
        if len(here) == len(there) == 1 and _opposes(a := here[0], b := there[0]):
            for side, cue in enumerate((a, b)):
                is_absent = not (self._is_echoed(cue, side) or self._is_excused(cue, side))
                if is_absent and cue.sense not in ("you", "everyone") and _overlap(a, b):
                    yield Difference("who", a, b)

    def _exchanged(self) -> Iterator[Difference]:
        """Both sides have the same cues, but two have changed places."""
        for (a, b), (c, d) in combinations(self.agreed, 2):
            if not _opposes(a, c):
                continue
            if SENSES[a.sense].role and SENSES[c.sense].role:
                if _is_subject(c):
                    (a, b), (c, d) = (c, d), (a, b)
                acts = [_is_subject(cue) for cue in (a, b, c, d)]
                if acts == [True, False, False, True] and shared(a.scope[:2], d.scope[:2]):
                    yield Difference("who", a, d)
                    continue
            if SENSES[a.sense].kind != "any_each" and _are_crossed(a, b, c, d):
                yield Difference(SENSES[a.sense].kind, a, d)

    def _is_missing(
        self, cue: Cue, side: int, before: Sequence["_Pairing"], after: Sequence["_Pairing"]
    ) -> bool:
        sense = SENSES[cue.sense]
        if cue.strength < (Strength.FIRM if side else Strength.KEPT) or self._is_excused(cue, side):
            return False
        if not sense.counted and self._is_echoed(cue, side):
            return False
        # A translator may move a phrase to the next sentence, or repeat one from the last.
        for near in (*before, *after):
            moved = [c for c in near.free[1 - side] if _is_same(cue, c) and _is_clear(c)]
            if any(shared(cue.context, c.context) >= min(2, len(cue.context)) for c in moved):
                return False
        if sense.role and any(near._is_echoed(cue, side) for near in before):
            return False
        if cue.sense in _NEGATIONS:
            # If what is denied is not on the other side, it was put another way.
            others = self.link.original if side else self.link.translation
            words = [word for passage in others for word in passage.words]
            scope = cue.scope[:2] if cue.sense == "not" else cue.scope
            is_allowed = cue.sense == "forbidden" and "may" in self._senses(1 - side, free=True)
            return is_allowed or not scope or shared(scope, words) > 0
        return True
