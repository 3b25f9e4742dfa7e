"""Which sentences of a translation go with which of the original.

A link's score is the log of how much likelier its words, lengths and layout are in a translation
than by chance. The best path of links is found in order, and then what has moved is paired.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rulespec.proofreading.passages import Keys, Passage
from rulespec.proofreading.senses import SENSES, Strength
from rulespec.rulebooks.blocks import width

Scores = NDArray[np.float32]
_Group = tuple[list[int], list[int]]

# How many sentences of each text a link may take, and what that costs.
_SHAPES = {
    (1, 1): 0.0,
    (1, 2): 2.0,
    (2, 1): 2.0,
    (2, 2): 4.0,
    (1, 3): 4.2,
    (3, 1): 4.2,
    (2, 3): 6.5,
    (3, 2): 6.5,
    (1, 4): 6.5,
    (4, 1): 6.5,
}
_WIDEST = 4
_UNPAIRED = 2.6
_ACROSS_BLOCKS = 2.5
_KEPT = 0.7  # How often a known word has its translation in a faithful partner.
_EACH_WAY = 0.6  # A pair of words is counted from both sides.
_MOVED = 3.0  # The score that pairs two sentences out of order.
_MOVED_FAR = 7.0
_SWAPPED = -1.0
_NEARBY = 4
_ROWS_AT_ONCE = 500  # This bounds the memory.
_NEVER = -1e6


@dataclass(frozen=True)
class Link:
    """One side is empty for a sentence with no partner."""

    original: tuple[Passage, ...]
    translation: tuple[Passage, ...]
    score: float = 0.0


def _marks(passage: Passage, weakest: Strength) -> set[str]:
    return {
        f"#{cue.value or cue.sense}"
        for cue in passage.cues
        if cue.strength >= weakest and SENSES[cue.sense].kind
    }


class _Side:
    """One text's words, and which sentences of the other text could translate each."""

    def __init__(self, own: Sequence[Passage], other: Sequence[Passage]) -> None:
        holders: dict[str, list[int]] = defaultdict(list)
        for index, passage in enumerate(other):
            for key in passage.keys | _marks(passage, Strength.FAINT):
                holders[key].append(index)
        language = other[0].language
        known = set[str]().union(holders, *language.meanings.values())
        types: dict[Keys, int] = {}
        self.words: list[NDArray[np.intp]] = []
        for passage in own:
            found = {w.keys for w in passage.words if len(w.keys) > 1 or w.stem in holders}
            found = {keys for keys in found if language.code == "en" or not known.isdisjoint(keys)}
            found |= {frozenset([mark]) for mark in _marks(passage, Strength.PLAIN)}
            numbers = [types.setdefault(keys, len(types)) for keys in sorted(found, key=sorted)]
            self.words.append(np.array(numbers, np.intp))
        self.found = np.zeros((len(types), len(other)), dtype=bool)
        for keys, index in types.items():
            for key in keys:
                self.found[index, holders.get(key, [])] = True
        supply, demand = self.found.sum(axis=1), np.bincount(np.concatenate(self.words))
        kept = np.minimum(_KEPT, (supply + 0.8) / (demand + 1))
        # A short text says little of how common a word is.
        chance = (supply + 0.5) / (len(other) + 10)
        self.missed = [float(np.log(1 - kept[words]).sum()) for words in self.words]
        # Several sentences that were made from one hold little more than one does.
        self.gain = {
            size: np.log1p(kept / (1 - kept) / (1 - (1 - chance) ** size**0.6)).astype(np.float32)
            for size in range(1, _WIDEST + 1)
        }
        self.lengths = np.cumsum([0, *(width(each.text.strip()) + 4 for each in own)])
        self.blocks = np.array([each.sentence.block for each in own])
        self.opens = np.append(True, self.blocks[1:] != self.blocks[:-1])
        self.closes = np.append(self.opens[1:], True)
        self.is_heading = np.array([each.sentence.kind == "heading" for each in own])
        self.sections = np.cumsum(self.is_heading)
        self.is_remark = np.array([bool(p.language.remark.search(p.text)) for p in own])
        self.labels = np.array([hash(p.sentence.label) for p in own])
        self.seams = np.cumsum(self.opens * (1 + self.is_heading + np.roll(self.is_heading, 1)))

    def evidence(self, own: range, others: range, size: int) -> Scores:
        """The words of each of `own`, against the `size` sentences that end at each of `others`."""
        found = self.found[:, max(0, others.start - size + 1) : others.stop]
        within = found.copy()
        for back in range(1, size):
            within[:, back:] |= found[:, :-back]
        within = within[:, -len(others) :]
        scores = np.empty((len(own), len(others)), np.float32)
        for row, index in enumerate(own):
            words = self.words[index]
            scores[row] = self.gain[size][words] @ within[words] + self.missed[index]
        return scores

    def against(self, own: Sequence[int], others: Sequence[int]) -> float:
        words = np.concatenate([self.words[index] for index in own])
        found = self.found[words[:, None], others].any(axis=1)
        gain = self.gain[min(len(others), _WIDEST)][words] @ found
        return float(gain + sum(self.missed[index] for index in own))


def _runs(scores: Scores, size: int) -> Scores:
    """Each row, added to those just above it."""
    sums = scores.copy()
    for back in range(1, size):
        sums[back:] += scores[:-back]
    return sums


def _needed_to_move(distance: int, has_partner: bool) -> float:
    """Two neighbours change places far more often than one is dropped and another added there."""
    if distance <= 2 and not has_partner:
        return _SWAPPED
    return _MOVED if distance <= _NEARBY else _MOVED_FAR


class _Aligner:
    def __init__(self, left: Sequence[Passage], right: Sequence[Passage], by_block: bool) -> None:
        self.a, self.b, self.by_block = _Side(left, right), _Side(right, left), by_block
        self.n, self.m = len(left), len(right)
        self.ratio = float(np.log(self.b.lengths[-1] / self.a.lengths[-1]).clip(-0.6, 0.4))
        self.singles = np.empty((self.n, self.m), np.float32)

    def path(self, widest: int) -> list[_Group]:
        linking = [each for each in _SHAPES if sum(each) <= widest + 1 and each[1] <= self.m]
        shapes = [*linking, (1, 0), (0, 1)]
        gaps = _UNPAIRED * np.arange(self.m + 1)
        best, taken = {0: -gaps}, np.full((self.n + 1, self.m + 1), len(shapes) - 1, np.int8)
        for end, scores in enumerate(self._rows(linking), 1):
            options = np.full((len(shapes) - 1, self.m + 1), _NEVER)
            options[-1] = best[end - 1] - _UNPAIRED
            for at, (size, other) in enumerate(linking):
                if size <= end:
                    options[at, other:] = best[end - size][:-other] + scores[at][other - 1 :]
            linked = options.max(axis=0)
            best[end] = np.maximum.accumulate(linked + gaps) - gaps
            is_skip = best[end] > linked + 1e-6
            taken[end] = np.where(is_skip, len(shapes) - 1, options.argmax(axis=0))
            best.pop(end - _WIDEST, None)
        groups, i, j = [], self.n, self.m
        while i or j:
            size, other = shapes[taken[i, j]]
            groups.append((list(range(i - size, i)), list(range(j - other, j))))
            i, j = i - size, j - other
        return groups[::-1]

    def _rows(self, shapes: Sequence[tuple[int, int]]) -> Iterator[list[Scores]]:
        """For each sentence and shape, the scores of the links that end there, by their partner."""
        columns, sizes = range(self.m), {size for shape in shapes for size in shape}
        for start in range(0, self.n, _ROWS_AT_ONCE):
            rows = range(max(0, start - _WIDEST), min(start + _ROWS_AT_ONCE, self.n))
            forward = {size: self.a.evidence(rows, columns, size) for size in sizes}
            backward = {size: self.b.evidence(columns, rows, size) for size in sizes}
            self.singles[rows.start : rows.stop] = forward[1] + backward[1].T
            tables = [
                _EACH_WAY * (_runs(forward[other], size) + _runs(backward[size], other).T)
                + self._layout(np.array(rows)[:, None], size, other)
                for size, other in shapes
            ]
            yield from ([t[row - rows.start] for t in tables] for row in range(start, rows.stop))

    def _layout(self, end: NDArray[np.intp], size: int, other: int) -> Scores:
        a, b, last = self.a, self.b, np.arange(self.m)
        start, first = np.maximum(end - size + 1, 0), np.maximum(last - other + 1, 0)
        here, there = a.lengths[end + 1] - a.lengths[start], b.lengths[1:] - b.lengths[first]
        scores = self._fit(here, there) - _SHAPES[size, other]
        if self.by_block:
            is_within = (a.blocks[start] == b.blocks[last]) & (a.blocks[end] == b.blocks[first])
            return np.where(is_within, scores + 1, _NEVER)
        scores -= _ACROSS_BLOCKS * (a.seams[end] - a.seams[start]).astype(np.float32) + 1.2
        scores -= _ACROSS_BLOCKS * (b.seams[last] - b.seams[first]).astype(np.float32)
        is_labelled = a.labels[start] != hash("")
        for weight, holds in (
            (1.0, a.opens[start] == b.opens[first]),
            (1.0, a.closes[end] == b.closes),
            (2.0, a.is_heading[start] & b.is_heading[first]),
            (-2.5, a.is_heading[start] != b.is_heading[first]),
            (-1.2, a.is_remark[start] < b.is_remark[first]),
            (1.5, is_labelled & (a.labels[start] == b.labels[first])),
        ):
            scores += np.float32(weight) * holds
        return scores

    def _fit(self, here: ArrayLike, there: ArrayLike) -> Scores:
        """Of two lengths. Loose translations stray far, so the tails are heavy."""
        left, right = np.asarray(here, np.float32), np.asarray(there, np.float32)
        gap = np.log(right) - (np.log(left) + self.ratio)
        return np.asarray(0.8 - 2.5 * np.log1p(gap * gap / (0.24 + 12 / left)))

    def score(self, left: list[int], right: list[int]) -> float:
        if not (left and right):
            return 0.0
        here, there = (
            sum(side.lengths[n + 1] - side.lengths[n] for n in each)
            for side, each in ((self.a, left), (self.b, right))
        )
        words = self.a.against(left, right) + self.b.against(right, left)
        return _EACH_WAY * words + float(self._fit(here, there))

    def pair_moved(self, groups: list[_Group]) -> list[_Group]:
        """Among sentences that have no partner, or a poor one, pairs those that fit well."""
        poor = [group for group in groups if self.score(*group) <= 0.5]
        lefts, rights = ([n for group in poor for n in group[side]] for side in (0, 1))
        pairs = []
        for i in lefts if rights else ():
            scores = self.singles[i, rights]
            pairs.append((self.score([i], [j := rights[scores.argmax()]]), i, j))
        places = {id(group): at for at, group in enumerate(groups)}
        homes = {(side, n): group for group in poor for side in (0, 1) for n in group[side]}
        queue = [
            (i, j)
            for score, i, j in sorted(pairs, reverse=True)
            if (distance := abs(places[id(homes[0, i])] - places[id(homes[1, j])]))
            and score >= _needed_to_move(distance, all(homes[0, i]) or all(homes[1, j]))
        ]
        moved: dict[int, list[_Group]] = defaultdict(list)
        for i, j in queue:
            if (0, i) in homes and (1, j) in homes:
                home = homes.pop((0, i))
                home[0].remove(i)
                homes.pop((1, j))[1].remove(j)
                moved[id(home)].append(([i], [j]))
                # Whole sections move, so the sentences beside a pair need less to go on.
                beside = ((i + step, j + step) for step in (-1, 1))
                free = [(x, y) for x, y in beside if (0, x) in homes and (1, y) in homes]
                queue += [(x, y) for x, y in free if self.score([x], [y]) > 0]
        return [each for group in groups for each in (group, *moved[id(group)]) if any(each)]

    def attach_strays(self, groups: list[_Group]) -> list[_Group]:
        """A sentence with no partner may have been merged into one a little way off."""
        for at, stray in enumerate(groups):
            if all(stray) or not any(stray):
                continue
            side = 0 if stray[0] else 1
            sections = (self.a, self.b)[side].sections
            hosts = [
                group
                for group in groups[max(0, at - _NEARBY) : at + _NEARBY + 1]
                if all(group) and sections[group[side][0]] == sections[stray[side][0]]
            ]
            gains = [
                self.score(host[0] + stray[0], host[1] + stray[1]) - self.score(*host)
                for host in hosts
            ]
            if gains and max(gains) >= _MOVED - 1:
                host = hosts[gains.index(max(gains))][side]
                host[:] = sorted(host + stray[side])
                stray[side].clear()
        return [group for group in groups if any(group)]


def align(
    original: Sequence[Passage],
    translation: Sequence[Passage],
    *,
    by_block: bool,
    roughly: bool = False,
) -> list[Link]:
    """In the original's order. With `by_block`, partners are in blocks of the same number."""
    aligner = _Aligner(original, translation, by_block)
    groups = aligner.path(2 if roughly else _WIDEST)
    if not by_block:
        groups = aligner.pair_moved(groups)
        groups = groups if roughly else aligner.attach_strays(groups)
    return [
        Link(
            tuple(original[n] for n in left),
            tuple(translation[n] for n in right),
            aligner.score(left, right),
        )
        for left, right in groups
    ]
