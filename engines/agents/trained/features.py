"""What a trained seat looks at, as tables for its C. Each feature is a row of the weights.

All of it follows from the types and visibilities in the spec, and none from a name.
"""

from collections.abc import Hashable

from engines.agents.trained import clues
from engines.agents.trained.layout import (
    LARGEST,
    MOST_NAMES,
    MOST_ROWS,
    STOPS,
    TIMES,
    Layout,
    Operand,
    Probe,
    Site,
    Sort,
    Verb,
    ramp,
)
from engines.agents.trained.probes import Prober, type_of
from rulespec import ir

# Further up a row of pieces, only the kinds count, and not their order.
_ORDERED_SLOTS = 8


class Features:
    """`sites` go by seat and then by cell, with a cell more for each score and one for the lead.

    `verbs` go by seat and then by action.
    """

    def __init__(self, game: ir.Game) -> None:
        self._game, self._layout, self.tallies = game, Layout(game), 0
        self._prober = Prober(self._layout)
        self._tallied: dict[Hashable, int] = {}
        self.operands: list[Operand] = []
        self.probes: list[Probe] = []
        self.clued, seats = clues.clued_slots(game), range(game.players)
        self.seat_row = self._layout.block("seat", game.players)
        self.sites = [site for seat in seats for site in self._sites(seat)]
        self.verbs = [self._verb(seat, action) for seat in seats for action in game.actions]
        self.tally_row = self._layout.block("tallies", 2 * TIMES * self.tallies)
        self.rows, self.attributes = self._layout.rows, self._prober.attributes

    def _sites(self, seat: int) -> list[Site]:
        game = self._game
        sites = [Site()] * game.cell_count
        for storage in game.storages:
            for at in storage.instances():
                relative, start = self._layout.relative(storage, at, seat), storage.cell(at)
                owners = zip(relative, storage.indices, strict=True)
                group = storage, *(n for n, index in owners if index.family == game.seats)
                is_seen = self._layout.may_see(storage, at, seat)
                if isinstance(storage, ir.Zone):
                    found = self._zone(storage, (storage, relative), group, is_seen=is_seen)
                    sites[start : start + storage.width] = found
                elif is_seen and not storage.is_scratch:
                    sites[start] = self._site(storage.type, (storage, relative), group)
        score = game.ranking[0].value
        spread = score.high - score.low
        scores = [("score", n) for n in range(game.players)]
        type_ = ir.number_range(score.low, score.high)
        lead = self._site(ir.number_range(-spread, spread), "lead", "lead")
        return [*sites, *(self._site(type_, key, key) for key in scores), lead]

    def _site(self, type_: ir.Type, key: Hashable, group: Hashable = None) -> Site:
        sort, low, count = self._layout.sort(type_)
        changes = 2 if sort == Sort.A_NUMBER else count
        common = self._layout.block(("change", group), changes) if group else ir.NONE
        return Site(sort, self._layout.block(("cell", key), count), low, common)

    def _zone(self, zone: ir.Zone, key: Hashable, group: Hashable, *, is_seen: bool) -> list[Site]:
        sites = [self._site(ir.number_range(0, zone.largest_size), key, group)]
        for kind, ceiling in enumerate(zone.supply.ceilings):
            counted = ir.number_range(0, min(ceiling, zone.largest_size))
            is_counted = is_seen and not zone.has_marks
            sites.append(self._site(counted, (key, kind)) if is_counted else Site())
        # One name more stands for a piece that the seat has not seen.
        names, capacity = min(zone.kinds + 1, MOST_NAMES), zone.capacity or 0
        apart = capacity * zone.has_marks
        common = self._layout.block(("kinds", key), names) if zone.has_marks else ir.NONE
        for slot in range(capacity):
            row = (
                self._layout.block(("slot", key, slot), names) if slot < _ORDERED_SLOTS else ir.NONE
            )
            sites.append(Site(Sort.A_SLOT, row, names - 1, common, apart))
        return sites + [Site(Sort.SLOT_MARKS, apart=apart)] * apart

    def _tally(self, key: Hashable, count: int) -> int:
        if key not in self._tallied:
            is_room = 2 * TIMES * (self.tallies + count) <= MOST_ROWS // 4
            self._tallied[key] = self.tallies if is_room else ir.NONE
            self.tallies += count * is_room
        return self._tallied[key]

    def _verb(self, seat: int, action: ir.Action) -> Verb:
        """Where nothing is hidden, the view is all that matters, so no move is remembered."""
        game, first, slot = self._game, len(self.operands), 0
        remembers = any(each.visibility != "public" for each in game.storages)
        pieces = [supply.family for supply in game.supplies]
        for parameter in action.parameters:
            type_, key = type_of(parameter), (action, slot)
            sort, low, count = self._layout.sort(type_)
            at, kinds = ir.NONE, len(parameter.locals)
            if parameter.handful:
                sort, low, count = Sort.A_HANDFUL, 0, count + ramp(LARGEST) + 1
            probes = list(self._prober.probes(seat, action, parameter, slot))
            if remembers and type_.family in pieces and type_.low >= 0:
                at = self._tally(key, len(type_.family.labels))
            ends = [len(self.probes)]
            for is_joint in (False, True):
                self.probes += (each for each in probes if each.is_joint == is_joint)
                ends.append(len(self.probes))
            rows = self._layout.block(("operand", key), count), self._layout.block(("told", key), 2)
            self.operands.append(
                Operand(sort, slot, *rows, low, kinds, parameter.secret, at, *ends)
            )
            slot += kinds
        at = self._tally(action, 1) if remembers else ir.NONE
        row = self._layout.block(action, 1 + STOPS + clues.ROWS * bool(self.clued))
        return Verb(row, action.unseen, at, first, len(action.parameters))
