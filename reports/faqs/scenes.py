"""What lies on the table that matters to a FAQ's example."""

from collections import Counter
from collections.abc import Collection, Iterable

from engines.steps import State
from reports.languages.translator import Translator
from reports.stories.tabletop import StorageView, storage_views
from reports.stories.words import Words
from rulespec import ir
from variants.faqs.entries import Entry

_MOST_STORED = 6
# A zone with more pieces than this is background, such as a deck.
_MOST_PIECES = 6
# With fewer cases than this, what they have in common may be chance.
_ENOUGH_CASES = 6
_USUAL_SHARE = 1 / 3


def _laid_out(words: Words, state: State) -> list[StorageView]:
    initial = storage_views(words, words.game.initial)
    return [
        stored
        for stored in storage_views(words, state)
        if stored not in initial
        and (
            stored.pieces is None
            or 0 < sum(piece.copies for piece in stored.pieces) <= _MOST_PIECES
        )
    ]


class CommonScene:
    """What a spec's cases commonly lay out, which is therefore not the point of any of them."""

    def __init__(self, entries: Iterable[Entry], tr: Translator) -> None:
        cases = [each for each in entries if each.origin == "case" and each.steps]
        self._most_uses = len(cases) * (_USUAL_SHARE if len(cases) >= _ENOUGH_CASES else 1)
        self._stored, self._holders = Counter[tuple[str, str]](), Counter[str]()
        for each in cases:
            laid = _laid_out(Words(each.game, tr), each.steps[0].after)
            self._stored.update((stored.name, stored.text) for stored in laid)
            self._holders.update({stored.storage.name for stored in laid})

    def of_case(self, words: Words, entry: Entry, state: State) -> list[StorageView]:
        """What its refusals rest on; then what it changes, or lays out as few others do."""
        final = storage_views(words, entry.steps[-1].after)
        cells = {cell for each in entry.barred for cell in entry.grounds[each]}

        def rank(stored: StorageView) -> int | None:
            if self._stored[stored.name, stored.text] > self._most_uses:
                return None
            if not cells.isdisjoint(stored.cells):
                return 0
            if stored not in final:
                return 1
            return 2 if self._holders[stored.storage.name] <= self._most_uses else None

        ranks = {s: n for s in _laid_out(words, state) if (n := rank(s)) is not None}
        kept = sorted(ranks, key=ranks.__getitem__)[:_MOST_STORED]
        return [stored for stored in ranks if stored in kept]


def storage_read(words: Words, state: State, cells: Collection[int]) -> list[StorageView]:
    """Those that hold these cells, but for whose turn it is. Many would say nothing."""
    found = [
        stored
        for stored in storage_views(words, state)
        if any(cell in stored.cells for cell in cells)
        and not (
            isinstance(of := stored.storage, ir.Variable) and of.type.family == words.game.seats
        )
    ]
    return found if len(found) <= _MOST_STORED else []


def scene_text(words: Words, scene: Iterable[StorageView]) -> str:
    lines = (words.tr("{name}: {text}", name=stored.name, text=stored.text) for stored in scene)
    return words.sentences(*map(words.sentence, lines))
