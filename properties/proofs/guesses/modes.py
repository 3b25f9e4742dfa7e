"""Bounds that go by turn order, or by a few small variables, as one table for all their values.

"Those who have played to the trick hold one card fewer" is true only by such cases. Each case
leads to the next as the turn goes round, so they are guessed and proved together.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from engines import work
from engines.symbolic.smt.terms import Term, Terms, Value
from properties.proofs.samples import SampleEvaluator

_SHARE_AT_A_TRUE_BOUND = 0.05
_FEWEST_SAMPLES = 3
# The logarithm of the odds against a bound that chance alone would often make in some mode.
_SURPRISE_BY_CHANCE = 8


class Table(NamedTuple):
    """For each mode, the most of `sign * quantity`; None if that may be a distribution's tail.

    `evidence` is how unlikely the samples would be to keep to it, if the modes did not matter.
    """

    evidence: float
    quantity: Term
    sign: int
    bounds: list[int | None]


class Modes:
    """The samples of a phase, grouped by the values of the `keys`."""

    def __init__(
        self, terms: Terms, sampled: SampleEvaluator, phase: int, keys: Sequence[Term]
    ) -> None:
        self._terms, self._sampled, self._phase, self._keys = terms, sampled, phase, keys
        columns = sampled.matrix(phase, keys)
        codes = np.ravel_multi_index(
            tuple(columns - columns.min(axis=1, keepdims=True)), np.ptp(columns, axis=1) + 1
        )
        self._order = np.argsort(codes, kind="stable")
        _, self._starts, self._sizes = np.unique(
            codes[self._order], return_index=True, return_counts=True
        )
        values = columns[:, self._order[self._starts]].T.tolist()
        self._numbers = {tuple(each): number for number, each in enumerate(values)}
        self._table = cache(self._new_table)
        work.meter.work += 20 * work.SAMPLE * len(codes)

    def against(self, quantity: Term, mode: tuple[int, ...], now: int) -> Table | None:
        """Bounds on `quantity` in every mode, if that of `mode` rules out its being `now`."""
        number = self._numbers.get(mode)
        for table in () if number is None else (self._table(quantity, n) for n in (1, -1)):
            if (bound := table.bounds[number or 0]) is not None and table.sign * now > bound:
                return table if table.evidence > 0 else None
        return None

    def _new_table(self, quantity: Term, sign: int) -> Table:
        column = sign * self._sampled.column(self._phase, quantity)[self._order]
        work.meter.work += 5 * work.SAMPLE * len(column)
        highs = np.maximum.reduceat(column, self._starts)
        met = np.add.reduceat(column == np.repeat(highs, self._sizes), self._starts, dtype=int)
        is_law = met >= np.maximum(_FEWEST_SAMPLES, _SHARE_AT_A_TRUE_BOUND * self._sizes)
        is_law |= met == self._sizes
        within = {high: np.mean(column <= high) for high in set(highs[is_law].tolist())}
        pairs = zip(highs.tolist(), is_law.tolist(), strict=True)
        bounds = [high if law else None for high, law in pairs]
        surprises = (
            -size * np.log(within[bound]) - _SURPRISE_BY_CHANCE
            for bound, size in zip(bounds, self._sizes.tolist(), strict=True)
            if bound is not None and within[bound] < 1
        )
        return Table(float(sum(surprises)), quantity, sign, bounds)

    def formula(self, table: Table) -> Value:
        terms, cases = self._terms, []
        value = terms.product(table.sign, table.quantity)
        for mode, bound in zip(self._numbers, table.bounds, strict=True):
            if bound is not None and (limit := terms.at_most(value, bound)) != 1:
                cases.append(terms.implies(terms.all(*map(terms.equal, self._keys, mode)), limit))
        return terms.all(*cases)
