"""What is learned once from the samples of a phase, for all the proofs that stop in it."""

from functools import cache, cached_property, partial
from itertools import compress

import numpy as np

from engines.symbolic.engine import Symbolic
from engines.symbolic.smt.terms import Term, Value, support
from properties.proofs.guesses.equations import equations
from properties.proofs.guesses.quantities import Quantities
from properties.proofs.guesses.tables import MOST_MODES, Tables
from properties.proofs.samples import SampleEvaluator
from rulespec import ir

_MOST_SUMMANDS = 300
_MOST_DETAILS = 600


class InvariantGenerator:
    def __init__(self, symbolic: Symbolic, sampled: SampleEvaluator) -> None:
        self.symbolic, self.sampled = symbolic, sampled
        self.terms, self.cells = symbolic.terms, symbolic.cells
        self.quantities = Quantities(self.cells)
        self.plain = self.quantities.plain
        self.equations = cache(self._equations)
        self.ledgers = cache(self._ledgers)
        self.contents = cache(self._contents)
        self.laws = cache(self._laws)
        self.tables = cache(partial(Tables, self.quantities, sampled))

    def _contents(self, zone: ir.Zone, at: tuple[int, ...]) -> Value | None:
        """The count of the kinds that were ever seen there, if most were not."""
        counts = self.quantities.counts(zone, at)
        unknown = sum(isinstance(each, Term) for each in counts)
        first, phases = zone.cell(at) + zone.COUNTS, range(self.cells.game.over + 1)
        rows = (self.sampled.samples.of(n)[:, first : first + zone.kinds] for n in phases)
        is_seen = np.any([each.any(axis=0) for each in rows], axis=0).tolist()
        seen = [*compress(counts, is_seen)]
        return self.terms.add(*seen) if 0 < 2 * len(seen) <= unknown else None

    def _equations(self, phase: int) -> list[Value]:
        """Among the variables, whose turn it is, the sizes of zones and counts of cells."""
        summands = self.quantities.summands[:_MOST_SUMMANDS]
        return [*self.quantities.distinct(equations(self.terms, self.sampled, phase, summands))]

    def _ledgers(self, phase: int) -> list[Value]:
        """Equations that give a number from the kinds in some zones, or from who has what."""
        quantities = self.quantities
        numbers = [
            value
            for value, (storage, _) in quantities.owners.items()
            if isinstance(storage, ir.Variable) and storage.type.family == ir.NUMBER
        ]
        details = [d for d in quantities.details if self.sampled.extent(phase, d).varies]
        both = [*dict.fromkeys([*details[:_MOST_DETAILS], *numbers[:_MOST_SUMMANDS]])]
        if not (numbers and details) or self.sampled.count(phase) < 3 * len(both):
            return []
        found, scores = equations(self.terms, self.sampled, phase, both), support(*numbers)
        return [each for each in quantities.distinct(found) if each.support & scores]

    @cached_property
    def _by_turn(self) -> list[Term]:
        quantities = self.quantities
        pairs = ((each, seat) for each in quantities.storages for seat in quantities.seats[:1])
        return quantities.distinct(n for pair in pairs for n in quantities.from_seat(*pair))

    def _laws(self, phase: int) -> list[Value]:
        """The equations, and the bounds of values and sizes that many samples reach."""
        if not self.sampled.count(phase):
            return [0]
        found, owners = [*self.equations(phase)], self.quantities.owners
        for each in [*owners][:_MOST_SUMMANDS] + self._by_turn[:_MOST_SUMMANDS]:
            extent = self.sampled.extent(phase, each)
            if extent.high - extent.low < MOST_MODES:
                # A loop seldom makes its last pass, but no luck lets it make more.
                is_loop = each in owners and owners[each][0].internal
                low = extent.low if extent.is_low_sure else each.low
                is_high = extent.is_high_a_law if is_loop else extent.is_high_sure
                high = extent.high if is_high else each.high
                found.append(self.terms.between(low, each, high))
        return found
