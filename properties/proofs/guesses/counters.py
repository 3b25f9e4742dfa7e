"""Which counter a failure turns on: a number, or the size of a zone."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice

from engines.symbolic.smt.terms import Term, Value, support
from engines.symbolic.smt.traversal import Evaluator
from properties.kernel.induction import Induction
from properties.kernel.obligations import Fact, Obligation
from properties.proofs.guesses.fitting import BoundSearch
from properties.proofs.guesses.generator import InvariantGenerator
from properties.proofs.guesses.thresholds import thresholds
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import play_code, walk

# A counter with fewer values is mostly bounded by plainer guesses.
_NARROWEST = 6
_MOST_SUSPECTS = _MOST_LOST = 3


class Counters:
    """`trusted` gives the facts of a phase that are proved, or that the spec declares."""

    def __init__(
        self,
        induction: Induction,
        generator: InvariantGenerator,
        trusted: Callable[[int], Sequence[Value]],
    ) -> None:
        self._generator = generator
        self._new_search = partial(BoundSearch, induction, generator, trusted)
        self._searches: dict[tuple[ir.Storage, int], BoundSearch] = {}
        self._lost = Counter[Term]()

    @property
    def has_bounds(self) -> bool:
        return any(each.given for each in self._searches.values())

    def is_fitted(self, fact: Fact) -> bool:
        return any(fact in each.given for each in self._searches.values())

    def is_misleading(self, lost: Fact) -> bool:
        """True once, when several ranges of one zone's size were lost. Each rests on the next."""
        read = self._generator.terms.variables_in(support(lost.formula))
        owner = self._generator.quantities.owners.get(read[0]) if len(read) == 1 else None
        if not (owner and isinstance(owner[0], ir.Zone)):
            return False
        self._lost[read[0]] += 1
        return self._lost[read[0]] == _MOST_LOST

    def doubt(self, fact: Fact) -> None:
        """It could not be proved."""
        for each in self._searches.values():
            if fact in each.given:
                each.doubt()

    @cached_property
    def _stores(self) -> dict[Span, ir.Variable]:
        """By the place of each test that a number fits a variable, that variable."""
        stores = (n for n in walk(play_code(self._generator.cells.game)) if isinstance(n, ir.Store))
        return {
            each.value.span: each.variable
            for each in stores
            if isinstance(each.value, ir.Checked) and each.variable.type.family == ir.NUMBER
        }

    def overflowing(self, obligation: Obligation, effort: int) -> ir.Variable | None:
        """The counter, if the obligation is that one stays in its range."""
        counter = self._stores.get(obligation.span) if obligation.span else None
        is_worth_it = counter and (counter.type.width >= _NARROWEST or (effort and counter.indices))
        return counter if is_worth_it else None

    def bounds(self, obligation: Obligation, model: Evaluator, effort: int) -> list[Fact]:
        """For each phase, if `model` breaks the obligation by a counter that is far out."""
        generator, phase = self._generator, obligation.origin
        if phase is None or not generator.sampled.count(phase):
            return []
        owners, counter = generator.quantities.owners, self.overflowing(obligation, effort)
        numbers = [
            each
            for each, (storage, _) in owners.items()
            if isinstance(storage, ir.Variable) and storage.type.family == ir.NUMBER
        ]
        own = [each for each in numbers if owners[each][0] is counter]
        blame = partial(thresholds, generator.sampled, phase, obligation.bad, model)
        blamed = [*blame(own)] or [*blame(own, rising=True)] or [*blame(numbers)]
        for variable, sign, _ in sorted(blamed, key=lambda t: t.variable.low - t.variable.high)[:1]:
            return self._search(variable, sign).ruling_out(obligation, variable)
        suspects = self._suspects(phase, obligation, model) if effort else ()
        for size, sign, limit in islice(suspects, _MOST_SUSPECTS):
            if (search := self._search(size, sign)).would_do(obligation, size, limit):
                return search.ruling_out(obligation, size)
        return []

    def _search(self, variable: Term, sign: int) -> BoundSearch:
        if (key := (self._generator.quantities.owners[variable][0], sign)) not in self._searches:
            self._searches[key] = self._new_search(*key)
        return self._searches[key]

    def _suspects(
        self, phase: int, obligation: Obligation, model: Evaluator
    ) -> Iterator[tuple[Term, int, int]]:
        """The zones that the fault or its guard reads, and that `model` makes largest or least.

        Each comes with a sign, and a limit on its size that the model is beyond.
        """
        generator, quantities = self._generator, self._generator.quantities
        inputs = support(obligation.bad) & ~generator.cells.mask
        read = support(obligation.bad)
        read |= support(*[each for each in obligation.premises if support(each) & inputs][:1])
        for size, (zone, at) in quantities.owners.items():
            is_wide = size.high - size.low >= _NARROWEST
            if isinstance(zone, ir.Zone) and is_wide:
                extent, now = generator.sampled.extent(phase, size), int(model(size))
                if extent.varies and support(size, *quantities.counts(zone, at)) & read:
                    if now > extent.high:
                        yield size, 1, extent.high
                    elif now <= extent.low:
                        yield size, -1, max(extent.low, now + 1)
