"""Bounds that go by turn order, or by some other quantity with few values, as one table.

"Those who have played to the trick hold one card fewer" is true only by such cases. Each case
leads to the next as the turn goes round, so all cases and seats are guessed and proved together.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from engines import work
from engines.symbolic.smt.terms import Term, Value, support
from engines.symbolic.smt.traversal import Evaluator
from properties.proofs.guesses.quantities import Quantities
from properties.proofs.samples import Rows, SampleEvaluator
from rulespec import ir

MOST_MODES = 12
_MOST_KEYS = 10
_MOST_ARRAYS = 10
_SHARE_AT_A_TRUE_BOUND = 0.05
_FEWEST_SAMPLES = 3
# The logarithm of the odds against a bound that chance alone would often make in some mode.
_SURPRISE_BY_CHANCE = 6


class _Line(NamedTuple):
    """For values of `key`, the most of `sign * quantity`, where that seems to be a law.

    `evidence` is how unlikely the samples would be to keep to it, if the key did not matter.
    """

    key: Term
    quantity: Term
    sign: int
    most: dict[int, int]
    evidence: float

    def is_broken(self, model: Evaluator) -> bool:
        most = self.most.get(int(model(self.key)))
        return most is not None and self.sign * model(self.quantity) > most


class Tables:
    """Those of one phase."""

    def __init__(self, quantities: Quantities, sampled: SampleEvaluator, phase: int) -> None:
        self._quantities, self._sampled, self._phase = quantities, sampled, phase
        self._terms = quantities.terms
        self._tables = cache(self._of_storage)
        self._modes = cache(self._by_value)

    def against(self, model: Evaluator, values: Iterable[Term]) -> Iterator[Value]:
        """For the array of each of these, the likeliest table that `model` breaks."""
        owners = self._quantities.owners
        storages = dict.fromkeys(owners[each][0] for each in values if each in owners)
        for storage in [*storages][:_MOST_ARRAYS]:
            broken = (t for t in self._tables(storage) if any(n.is_broken(model) for n in t))
            if table := next(broken, None):
                yield self._terms.all(*(case for line in table for case in self._cases(line)))

    def _cases(self, line: _Line) -> Iterator[Value]:
        terms, value = self._terms, self._terms.product(line.sign, line.quantity)
        for mode, most in line.most.items():
            yield terms.implies(terms.equal(line.key, mode), terms.at_most(value, most))

    def _narrow(self, values: Iterable[Value], widest: int = MOST_MODES - 1) -> list[Term]:
        extents = {
            v: self._sampled.extent(self._phase, v) for v in self._quantities.distinct(values)
        }
        return [value for value, each in extents.items() if 0 < each.high - each.low <= widest]

    @cached_property
    def _keys(self) -> list[Term]:
        return self._narrow([*self._quantities.seats, *self._quantities.scalars])

    def _of_storage(self, storage: ir.Storage) -> list[list[_Line]]:
        """The likeliest first."""
        found: list[tuple[float, list[_Line]]] = []
        for pairs in self._layouts(storage) if storage.length <= MOST_MODES else ():
            for sign in (1, -1):
                lines = [n for pair in pairs if (n := self._line(*pair, sign)).most]
                if (evidence := sum(line.evidence for line in lines)) > 0:
                    found.append((evidence, lines))
        return [lines for _, lines in sorted(found, key=lambda each: -each[0])]

    def _layouts(self, storage: ir.Storage) -> Iterator[list[tuple[Term, Term]]]:
        """For each table that there might be, the key and the quantity of each line."""
        quantities = self._quantities
        values = quantities.values(storage)
        keys = [key for key in self._keys if not key.support & support(*values)][:_MOST_KEYS]
        yield from self._by_each(keys, values)
        beside = [[(key, v) for key in quantities.beside(v)] for v in quantities.distinct(values)]
        for pairs in zip(*beside, strict=False):
            yield [pair for pair in pairs if self._narrow(pair[:1])]
        seats = [each for each in quantities.seats if each in keys]
        for seat in (each for each in seats if self._sampled.extent(self._phase, each).low >= 0):
            others = (quantities.seats_after(seat, each) for each in seats if each is not seat)
            turned = [*self._narrow(others), *(key for key in keys if key not in seats)]
            yield from self._by_each(turned, quantities.from_seat(storage, seat))

    def _by_each(
        self, keys: Sequence[Term], values: list[Value]
    ) -> Iterator[list[tuple[Term, Term]]]:
        """The values; and their differences, which stay close while the values themselves fall."""
        differences = self._narrow(map(self._terms.subtract, values, values[1:]), 2)
        for subjects in (self._quantities.distinct(values), differences):
            yield from ([(key, each) for each in subjects] for key in keys)

    def _by_value(self, key: Term) -> tuple[Rows, Rows, Rows, Rows]:
        """The order that sorts the samples by `key`; its values; their starts; and their sizes."""
        column = self._sampled.column(self._phase, key)
        order = np.argsort(column.astype(np.int16), kind="stable")
        return order, *np.unique(column[order], return_index=True, return_counts=True)

    def _line(self, key: Term, quantity: Term, sign: int) -> _Line:
        order, modes, starts, sizes = self._modes(key)
        column = sign * self._sampled.column(self._phase, quantity)[order]
        work.meter.work += 3 * work.SAMPLE * len(column) + 4 * work.TERM
        highs = np.maximum.reduceat(column, starts)
        met = np.add.reduceat(column == np.repeat(highs, sizes), starts, dtype=int)
        is_law = met >= np.minimum(
            sizes, np.maximum(_FEWEST_SAMPLES, _SHARE_AT_A_TRUE_BOUND * sizes)
        )
        most, evidence = {}, 0.0
        for at in np.flatnonzero(is_law).tolist():
            most[int(modes[at])] = int(highs[at])
            if highs[at] < highs.max():
                share = np.count_nonzero(column <= highs[at]) / len(column)
                evidence += -sizes[at] * np.log(share) - _SURPRISE_BY_CHANCE
        return _Line(key, quantity, sign, most, evidence)
