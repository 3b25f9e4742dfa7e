"""The cues of a link's two sides, as they are paired off."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rulespec.proofreading.alignment import Link
from rulespec.proofreading.passages import (
    LEARNED,
    Cue,
    Keys,
    Passage,
    Word,
    keys_of,
    shared,
    words_of,
)
from rulespec.proofreading.senses import SENSES, Strength

NEGATIONS = ("not", "forbidden")
_NEGATED = {"over": "at_most", "under": "at_least"}
_MOST_CUES = 150  # A side with more is no sentence, and its pairs would take long to try.


def is_same(a: Cue, b: Cue) -> bool:
    return (a.sense, a.value) == (b.sense, b.value)


def is_clear(*cues: Cue) -> bool:
    return all(cue.strength >= Strength.PLAIN for cue in cues)


def opposes(a: Cue, b: Cue) -> bool:
    is_other_number = a.sense == b.sense and a.value != b.value
    return is_clear(a, b) and (is_other_number or b.sense in SENSES[a.sense].opposes)


def overlap(a: Cue, b: Cue) -> int:
    """How far they govern the same words. The first counts twice."""
    return shared(a.scope, b.scope) + shared(a.scope[:1], b.scope[:1])


def bound(cue: Cue) -> Cue | None:
    """The number that a limit speaks of."""
    numbers = [each for each in cue.passage.cues if each.value and is_clear(each)]
    return min(numbers, key=lambda n: max(n.start - cue.end, cue.start - n.end), default=None)


def is_subject(cue: Cue) -> bool:
    text, language = cue.passage.text, cue.passage.language
    is_first = language.subject.fullmatch(text, cue.passage.clause(cue.start)[0], cue.start)
    return bool(is_first) and not language.possessive.match(text, cue.end)


def negation_of(cue: Cue, among: Sequence[Cue]) -> Cue | None:
    start = cue.passage.clause(cue.start)[0]
    earlier = (c for c in among if c.passage is cue.passage and start <= c.start < cue.start)
    return next((each for each in earlier if each.sense in NEGATIONS), None)


def _cues(passages: Sequence[Passage]) -> list[Cue]:
    """With "cannot hold more than" made into one cue, "at most"."""
    cues = [cue for passage in passages for cue in passage.cues][:_MOST_CUES]
    # Headings are translated freely.
    cues = [cue for cue in cues if cue.value or cue.passage.sentence.kind != "heading"]
    for at, cue in enumerate(cues):
        if cue.sense in _NEGATED and (negation := negation_of(cue, cues)):
            cues[at] = replace(cue, start=negation.start, sense=_NEGATED[cue.sense])
            cues[cues.index(negation)] = replace(negation, strength=Strength.FAINT)
    return cues


class Pairing:
    """`cues` has those of the original and of the translation, and `free` the unpaired ones."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.cues = (_cues(link.original), _cues(link.translation))
        self.free = (list(self.cues[0]), list(self.cues[1]))
        self._places = {cue: n / len(side) for side in self.cues for n, cue in enumerate(side)}

    def side(self, cue: Cue) -> int:
        return int(cue.passage not in self.link.original)

    def across(self, cue: Cue) -> list[Cue]:
        return self.cues[1 - self.side(cue)]

    def words(self, side: int) -> list[Word]:
        return words_of(self.link.translation if side else self.link.original)

    def keys(self, side: int) -> Keys:
        return keys_of(self.words(side))

    def spare(self, side: int) -> list[Word]:
        """Its words that are no cue, and have no translation on the other side."""
        given = self.keys(1 - side)
        cued = {word for cue in self.cues[side] if is_clear(cue) for word in cue.words}
        return [w for w in self.words(side) if w.keys.isdisjoint(given) and w not in cued]

    def pair(self, fits: Callable[[Cue, Cue], bool]) -> list[tuple[Cue, Cue]]:
        """Takes pairs that fit from the free cues, the likeliest first."""
        left, right = self.free
        options = [(a, b) for a in left for b in right if fits(a, b)]
        pairs = []
        # Ranking is dear, and needed only where two pairs want one cue.
        if any(len(set(side)) < len(options) for side in zip(*options, strict=True)):
            options.sort(key=self._unlikeness)
        for a, b in options:
            if a in left and b in right:
                left.remove(a)
                right.remove(b)
                pairs.append((a, b))
        return pairs

    def release(self, cue: Cue | None) -> None:
        """It is accounted for, though it has no partner."""
        if cue and cue in (free := self.free[self.side(cue)]):
            free.remove(cue)

    def is_echoed(self, cue: Cue, *, clearly: bool = False) -> bool:
        """Whether the other side has its sense at all."""
        return any(is_same(cue, c) and (is_clear(c) or not clearly) for c in self.across(cue))

    def is_excused(self, cue: Cue) -> bool:
        """Whether the other side may be saying it in another way."""
        sense, side = SENSES[cue.sense], self.side(cue)
        if any(each.sense in sense.implied for each in self.across(cue)):
            return True
        # A game may have its own use for a role's name: its 莊家 is the declarer, and no dealer.
        names = keys_of(word for word in cue.words if sense.role and "player" not in word.keys)
        if any(key[0] == LEARNED or len(cue.words) == 1 for key in names & self.keys(1 - side)):
            return True
        excuses = [each for each in self.free[1 - side] if each.sense in sense.excused]
        if sense.kind != "may_must":
            # A faint "must", such as 得 or 要, is too often something else.
            excuses = [e for e in excuses if is_clear(e) or SENSES[e.sense].kind != "may_must"]
        if not sense.counted:
            return bool(excuses)
        # A word such as "skip" is no way of saying "not" if it translates one.
        return any(is_clear(each) or not shared(each.words, self.words(side)) for each in excuses)

    def _unlikeness(self, pair: tuple[Cue, Cue]) -> tuple[float, ...]:
        a, b = pair
        return (
            a.text.isdecimal() != b.text.isdecimal(),
            -overlap(a, b) - shared(a.context, b.context),
            -shared(a.scope[:1], b.scope[:1]),
            -a.strength - b.strength,
            abs(self._places[a] - self._places[b]),
        )
