"""What lies on the table that matters to a FAQ's example."""

from collections import Counter
from collections.abc import Collection, Iterable

from engines.steps import State
from reports.languages.translator import Translator
from reports.stories.tabletop import StorageView, shown_places, shown_variables, storage_views
from reports.stories.words import Words, capitalised
from rulespec import ir
from variants.faqs.entries import Entry

_MOST_STORED = 6
# A zone with more pieces than this is background, such as a deck.
_MOST_PIECES = 6
# With fewer cases than this, what they have in common may be chance.
_ENOUGH_CASES = 6
_USUAL_SHARE = 1 / 3


def _holders(words: Words) -> dict[str, tuple[ir.Storage, range]]:
    """For the name of each spot: its zone or variable, and its cells."""
    found: list[tuple[ir.Storage, tuple[int, ...], range]] = [
        *((p.zone, p.at, range(p.start, p.start + p.zone.width)) for p in shown_places(words)),
        *((v, at, range(v.cell(at), v.cell(at) + 1)) for v, at in shown_variables(words)),
    ]
    return {capitalised(words.storage(of, at)): (of, cells) for of, at, cells in found}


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
            words = Words(each.game, tr)
            laid, holders = _laid_out(words, each.steps[0].after), _holders(words)
            self._stored.update((stored.name, stored.text) for stored in laid)
            self._holders.update({holders[stored.name][0].name for stored in laid})

    def of_case(self, words: Words, entry: Entry, state: State) -> list[StorageView]:
        """What its refusals rest on; then what it changes, or lays out as few others do."""
        final, holders = storage_views(words, entry.steps[-1].after), _holders(words)
        cells = {cell for each in entry.barred for cell in entry.grounds[each]}

        def rank(stored: StorageView) -> int | None:
            holder, own_cells = holders[stored.name]
            if self._stored[stored.name, stored.text] > self._most_uses:
                return None
            if not cells.isdisjoint(own_cells):
                return 0
            if stored not in final:
                return 1
            return 2 if self._holders[holder.name] <= self._most_uses else None

        ranks = {s: n for s in _laid_out(words, state) if (n := rank(s)) is not None}
        kept = sorted(ranks, key=ranks.__getitem__)[:_MOST_STORED]
        return [stored for stored in ranks if stored in kept]


def storage_read(words: Words, state: State, cells: Collection[int]) -> list[StorageView]:
    """Those that hold these cells, but for whose turn it is. Many would say nothing."""
    if not cells:
        return []
    holders, found = _holders(words), []
    for stored in storage_views(words, state):
        holder, own_cells = holders[stored.name]
        is_seat = isinstance(holder, ir.Variable) and holder.type.family == words.game.seats
        if not is_seat and any(cell in own_cells for cell in cells):
            found.append(stored)
    return found if len(found) <= _MOST_STORED else []


def scene_text(words: Words, scene: Iterable[StorageView]) -> str:
    lines = (words.tr("{name}: {text}", name=stored.name, text=stored.text) for stored in scene)
    return words.sentences(*map(words.sentence, lines))
