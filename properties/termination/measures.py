"""Quantities that might fall as play goes on. Any function of the state is a sound guess."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import permutations, product
from math import lcm

import numpy as np

from engines.symbolic.smt.arithmetic import divide
from engines.symbolic.smt.terms import Term, Value
from properties.proofs.prover import Prover
from properties.proofs.samples import Rows
from rulespec import ir

_MOST_INSTANCES = 32
_MOST_KINDS = 16
_FEWEST_PLACES, _FEWEST_SUMMED = 5, 10
_MOST_OWNERS = 5
_MOST_FEATURES = 400
_MOST_SEAT_VARIABLES, _MOST_MOVERS = 6, 2
_LARGEST_DENOMINATOR = 60


@dataclass(frozen=True, eq=False)
class Quantity:
    """Its value in each phase. `words` name it for a reader."""

    words: str
    values: Sequence[Value]
    is_hint: bool = False


class Quantities:
    def __init__(self, prover: Prover) -> None:
        self._prover, self._terms = prover, prover.terms
        self._game, self._cells = prover.symbolic.game, prover.symbolic.cells

    def _steady(self, words: str, value: Value) -> Quantity:
        return Quantity(words, [value] * self._game.over)

    @cached_property
    def measures(self) -> list[list[Quantity]]:
        """The parts of each `measure`, the weightiest first."""
        symbolic, plain = self._prover.symbolic, self._prover.generator.plain
        found: dict[str, list[Quantity]] = {}
        for part in self._game.measures:
            states = map(symbolic.state_at, range(self._game.over))
            readings = (symbolic.evaluate(part, state) for state in states)
            values = [plain(self._terms.choose(faults, 0, value)) for value, faults in readings]
            found.setdefault(part.name, []).append(Quantity(f"`{part.name}`", values, True))
        return [*found.values()]

    @cached_property
    def features(self) -> dict[Term, str]:
        """What a player could count: totals first, and then their parts."""
        found: dict[Term, str] = {}
        for words, value in (*self._totals(), *self._advances(), *self._details()):
            value = self._prover.generator.plain(value)
            if isinstance(value, Term) and len(found) < _MOST_FEATURES:
                found.setdefault(value, f"`{words}`")
        return found

    def _parts(self, storage: ir.Storage, offset: int = 0) -> list[Value]:
        return [self._cells.unknowns[storage.cell(at) + offset] for at in storage.instances()]

    def _totals(self) -> Iterator[tuple[str, Value]]:
        for variable in self._game.variables[1:]:
            yield variable.name, self._terms.add(*self._parts(variable))
        for zone in self._game.zones:
            yield f"size({zone.name})", self._terms.add(*self._parts(zone))

    def _advances(self) -> Iterator[tuple[str, Value]]:
        """How far along a board or a track the pieces stand, for each owner."""
        game = self._game
        for storage in (e for e in (*game.variables, *game.zones) if e.length >= _FEWEST_SUMMED):
            places = [*storage.instances()]
            for axis in self._axes(storage, places):
                for held in self._by_owner(storage, places):
                    total = self._terms.linear(zip(axis, held, strict=True))
                    yield f"{storage.name}, by place", total

    def _by_owner(
        self, storage: ir.Storage, places: list[tuple[int, ...]]
    ) -> Iterator[list[Value]]:
        """Each gives what one owner has in every instance."""
        parts = self._parts(storage)
        if isinstance(storage, ir.Variable) and storage.type.family != ir.NUMBER:
            for owner in storage.type.values if storage.type.count <= _MOST_OWNERS else ():
                yield [self._terms.equal(each, owner) for each in parts]
        elif storage.indices[0].family == self._game.seats:
            for seat in range(self._game.players):
                yield [n if at[0] == seat else 0 for n, at in zip(parts, places, strict=True)]
        else:
            yield parts

    def _axes(self, storage: ir.Storage, places: list[tuple[int, ...]]) -> Iterator[list[int]]:
        """Each gives every instance a coordinate."""
        points = {board.family: board.points for board in self._game.boards}
        for n, index in enumerate(storage.indices):
            if points.get(index.family):
                yield from ([points[index.family][at[n]][k] for at in places] for k in (0, 1))
            elif index.family == ir.NUMBER and index.count >= _FEWEST_PLACES:
                yield [at[n] for at in places]

    def _details(self) -> Iterator[tuple[str, Value]]:
        terms, game = self._terms, self._game
        for variable in game.variables[1:]:
            type_, parts = variable.type, self._parts(variable)
            for value in type_.values if 2 < type_.count <= _MOST_KINDS else ():
                if type_.family != ir.NUMBER or value == variable.initial:
                    words = f"{variable.name} == {type_.family.label(value)}"
                    yield words, terms.add(*(terms.equal(each, value) for each in parts))
        for each in (*game.variables[1:], *game.zones):
            for at in each.instances() if each.length <= _MOST_INSTANCES else ():
                yield self._cells.labels[each.cell(at)], self._cells.unknowns[each.cell(at)]
        for zone in game.zones:
            for kind in range(zone.kinds) if zone.kinds <= _MOST_KINDS else ():
                words = f"{zone.name}[{zone.supply.family.label(kind)}]"
                yield words, terms.add(*self._parts(zone, zone.COUNTS + kind))

    @cached_property
    def seats(self) -> dict[str, Term]:
        """The variables that each name a player."""
        game = self._game
        named = [v for v in game.variables if v.type.family == game.seats and not v.indices]
        cells = ((v.name, self._cells.unknowns[v.base]) for v in named[:_MOST_SEAT_VARIABLES])
        return {name: cell for name, cell in cells if isinstance(cell, Term)}

    @cached_property
    def simple(self) -> list[Quantity]:
        """Each feature, falling or rising, and how far one seat has to go round to another."""
        terms, game = self._terms, self._game
        found = [
            self._steady(words, terms.product(sign, value))
            for value, words in self.features.items()
            for sign in (1, -1)
        ]
        for (name, mover), (other, mark) in permutations(self.seats.items(), 2):
            gap = terms.subtract(mark, mover)
            for shift in (0, -1):
                way = divide(terms, terms.add(gap, shift), game.players)[1]
                words = f"the seats from `{name}` to `{other}`"
                found.append(self._steady(words, self._prover.generator.plain(way)))
        return found

    @cached_property
    def favourites(self) -> list[list[Quantity]]:
        """Measures under which the first player gains, and the others only pass the turn on."""
        terms, game, found = self._terms, self._game, []
        movers = [*self.seats.values()][:_MOST_MOVERS]
        for storage in (*game.variables, *game.zones):
            if not storage.indices or storage.indices[0].family != game.seats:
                continue
            held = zip(self._parts(storage), storage.instances(), strict=True)
            total = self._prover.generator.plain(terms.add(*(n for n, at in held if at[0] == 0)))
            words = f"`{storage.name}` of the first player"
            for mover, sign in product(movers, (-1, 1)):
                wait = terms.choose(terms.equal(mover, 0), 0, terms.subtract(game.players, mover))
                found.append([self._steady(words, n) for n in (terms.product(sign, total), wait)])
        return found

    def fitted(self, changes: Rows, arcs: Rows) -> Quantity | None:
        """The simplest sum of features, plus a number for each phase, that falls and never rises.

        Each step has a row in `changes`, with a column for each feature, and its phases in `arcs`.
        """
        phases = np.eye(self._game.over, dtype=np.int64)
        rows = np.hstack([changes, phases[arcs[:, 1]] - phases[arcs[:, 0]]])
        # Totals are cheaper to prove things of than their parts, and phases are free.
        costs = [1 + position / 50 for position in range(len(self.features))] + [0.01] * len(phases)
        weights = _never_rising(np.unique(rows, axis=0), np.array(costs))
        used = [(n, value) for n, value in zip(weights, self.features, strict=False) if n]
        if not used:
            return None
        words = " and ".join(self.features[value] for _, value in used[:4])
        words = f"a sum of {words}{' and more' * (len(used) > 4)}" if len(used) > 1 else words
        offsets = weights[len(self.features) :]
        return Quantity(words, [self._terms.linear(used, offset) for offset in offsets])


def _never_rising(rows: Rows, costs: Rows) -> list[int]:
    """Whole weights under which no row is positive and some are negative, if any are found."""
    from scipy.optimize import linprog

    moving = np.flatnonzero(rows.any(axis=0))
    if not len(moving):
        return []
    limits = np.vstack([rows[:, moving], rows[:, moving].sum(axis=0)])
    solved = linprog(
        np.tile(costs[moving], 2),
        A_ub=np.hstack([limits, -limits]),
        b_ub=[0] * len(rows) + [-len(rows)],
    )
    if not solved.success:
        return []
    found = np.zeros(rows.shape[1])
    found[moving] = solved.x[: len(moving)] - solved.x[len(moving) :]
    unit = np.abs(found[np.abs(found) > 1e-6 * np.abs(found).max()]).min()
    ratios = [Fraction(each).limit_denominator(_LARGEST_DENOMINATOR) for each in found / unit]
    scale = lcm(*(each.denominator for each in ratios))
    weights = [int(each * scale) for each in ratios]
    is_exact = scale <= _LARGEST_DENOMINATOR and (rows @ np.array(weights) <= 0).all()
    return weights if is_exact else []
