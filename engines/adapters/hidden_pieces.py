"""Following the pieces that a guess drew unseen, to know which of them are still free to change."""

from collections import defaultdict
from typing import NamedTuple

from engines.places import Place, places
from engines.steps import State, Step
from rulespec import ir


class Choice(NamedTuple):
    """A hidden outcome, by its step and its place among that step's. At -1 is a secret move."""

    step: int
    at: int


# By each draw, the cell that counts its piece, or None once the piece has come into view.
Locations = dict[Choice, int | None]


class Tracker:
    def __init__(self, game: ir.Game, seat: int) -> None:
        self._seat = seat
        self._zones = [
            each
            for each in places(game)
            if not each.zone.viewers(each.at, game.players) >> seat & 1
        ]

    def _unseen(self, zone: Place, state: State) -> list[int]:
        counts = list(zone.counts(state))
        if zone.zone.has_marks:
            for kind, marks in zip(zone.pieces(state), zone.marks(state), strict=True):
                counts[kind] -= marks >> self._seat & 1
        return counts

    def after(self, located: Locations, step: Step, number: int) -> Locations:
        """Pieces of one kind are alike, so any that left a zone may be any that arrived."""
        before, after = step.before, step.after
        gains: dict[tuple[ir.Family, int], list[int]] = defaultdict(list)
        leaving: dict[tuple[ir.Family, int], list[Choice]] = defaultdict(list)
        located = dict(located)
        for zone in self._zones:
            was, now = self._unseen(zone, before), self._unseen(zone, after)
            for kind, (old, new) in enumerate(zip(was, now, strict=True)) if was != now else ():
                value, cell = (zone.zone.supply.family, kind), zone.start + zone.zone.COUNTS + kind
                gains[value] += [cell] * (new - old)
                if new < old:
                    leaving[value] += [c for c, at in located.items() if at == cell][: old - new]
        chance = zip(step.chance_events, step.outcomes, strict=False)
        for at, (told, (odds, kind)) in enumerate(chance):
            if told.channel == "draw" and not told.audience >> self._seat & 1:
                leaving[odds.family, kind].append(Choice(number, at))
        for value, pieces in leaving.items():
            located |= {each: gains[value].pop() if gains[value] else None for each in pieces}
        return located
