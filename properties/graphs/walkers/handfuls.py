"""Drawing several pieces into a bag as one outcome, in whatever order they come."""

from functools import lru_cache

from engines.places import Place
from engines.reference import Reference
from engines.reference.table import Table
from engines.steps import Chance, Odds, Step
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import play_code, traits, walk

Routes = frozenset[tuple[ir.Zone, ir.Zone]]


@lru_cache(maxsize=4)
def merged_routes(game: ir.Game) -> Routes:
    """From one bag to another that cannot overflow, since that would cut a draw short."""
    growing = {traits(code).creates for code in walk(play_code(game))}
    for supply in game.supplies:
        if sum(each.length for each in game.zones if each.supply is supply and each.full) > 1:
            growing.add(supply)
    bags = {each for each in game.zones if each.capacity is None and each.supply not in growing}
    draws = (each for each in walk(play_code(game)) if isinstance(each, ir.Draw))
    routes = {(each.source.zone, each.target.zone) for each in draws if each.amount.high > 1}
    return frozenset(route for route in routes if len(bags.intersection(route)) == 2)


@lru_cache(maxsize=4)
def merging(engine: Reference) -> Reference:
    """One in which such a draw takes its kinds in rising order, with the odds of every order."""
    return _Merging(engine.game, audit=engine.audits) if merged_routes(engine.game) else engine


class _Merging(Reference):
    def _table(self, step: Step, chance: Chance) -> Table:
        return _MergingTable(self.game, step, chance)


class _MergingTable(Table):
    def __init__(self, game: ir.Game, step: Step, chance: Chance) -> None:
        super().__init__(game.players, step, chance)
        self._game, self._undrawn = game, 0
        self._drawn: list[int] = []

    def draw(self, amount: int, source: Place, target: Place, span: Span) -> None:
        if amount > 1 and (source.zone, target.zone) in merged_routes(self._game):
            self._undrawn, self._drawn = amount, []
        super().draw(amount, source, target, span)

    def choose(self, odds: Odds) -> int:
        """The Nth piece, if it is the Rth of its kind, multiplies the orders by N / R."""
        if not self._undrawn:
            return super().choose(odds)
        assert odds.weights
        last = self._drawn[-1] if self._drawn else 0
        place, run = len(self._drawn) + 1, self._drawn.count(last) + 1
        weights, left = [0] * last, sum(odds.weights[last:])
        for kind, count in enumerate(odds.weights[last:], last):
            weights.append(count * place * (1 if kind == last else run) * (left >= self._undrawn))
            left -= count
        self._drawn.append(super().choose(odds._replace(weights=weights, total=odds.total * run)))
        self._undrawn -= 1
        return self._drawn[-1]
