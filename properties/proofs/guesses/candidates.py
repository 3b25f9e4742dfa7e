"""Guesses for one proof: facts that hold in every sample, but not in the state where it stopped.

The quantities and tests to guess about are taken from the failed formula itself, so that
`size(hand[turn])` is tried wherever the rules read it.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from math import inf

import numpy as np

from engines import work
from engines.symbolic.smt.arithmetic import divide
from engines.symbolic.smt.terms import Term, Value, age, bounds, support
from engines.symbolic.smt.traversal import Evaluator, conjuncts
from properties.proofs.guesses.generator import InvariantGenerator
from properties.proofs.guesses.pieces import flagged_kinds, sorted_piles
from properties.proofs.guesses.thresholds import thresholds
from properties.proofs.samples import Rows

_MOST_QUANTITIES = 120
_MOST_TESTS = 250
_MOST_PAIRED = 40
_MOST_LISTED_VALUES = 32
# An extreme that few samples reach is more likely the tail of a distribution than a law.
_SHARE_AT_A_TRUE_RELATION = 0.03
# A guess that reads many variables is slow to prove, and seldom true.
_WIDEST_BY_EFFORT = (8, 24, 2000)
_FURTHER_GENERATIONS = 4
_FEW_ZONES = 6
# A relation that unrelated samples would hardly break says nothing.
_FEWEST_AGAINST_CHANCE = 8

Kind = Callable[[Evaluator], Iterator[Value]]


class CandidateInvariants:
    """Guesses for one failed formula, `roots[0]`, in one phase. The other roots are premises.

    With no `depth_left` it gives only the kinds of which there are few, so that a chain of guesses
    comes to an end; and in the end only constants and equations.
    """

    def __init__(
        self,
        generator: InvariantGenerator,
        phase: int,
        roots: Sequence[Value],
        effort: int,
        *,
        depth_left: float,
    ) -> None:
        self._widest = _WIDEST_BY_EFFORT[effort]
        self._generator, self._phase, self._roots = generator, phase, roots
        self._terms, self._sampled = generator.terms, generator.sampled
        self._cone = support(*roots)
        self._quantities, self._tests = self._parts()
        self._quantities.sort(key=lambda term: term.support.bit_count())
        may_guess, may_go_on = depth_left > 0, depth_left > -_FURTHER_GENERATIONS
        # Each lot is tried before facts that would bring more variables into the query.
        self.of_flags: list[Kind] = [partial(flagged_kinds, generator, phase, roots[0])]
        self.of_piles: list[Kind] = [partial(sorted_piles, generator, roots[0])]
        # A phase's own equations leave out the zones that are empty in it, which is hard to prove.
        supplies = partial(self._equations, lambda _: generator.quantities.supplies, _FEW_ZONES)
        self.sure: list[Kind] = [
            partial(self._ranges, of_variables=True, widest=1),
            *[supplies] * bool(effort),
            partial(self._equations, generator.equations, self._widest),
        ]
        self.likely: list[Kind] = [self._sure_ranges] * may_go_on
        ledgers = partial(self._equations, generator.ledgers, inf)
        self.of_counters: list[Kind] = [*self.sure, *self.likely, ledgers]
        rough: list[Kind] = [
            *[self._thresholds] * bool(effort),
            partial(self._ranges, of_variables=False, widest=inf),
            self._own_tests,
            self._loose_ranges,
        ]
        self.simple: list[Kind] = [
            *[partial(self._ranges, of_variables=True, widest=inf)] * may_guess,
            *[self._of_named_players, self._tables] * may_go_on,
            *rough * may_guess,
        ]
        dearer: list[Kind] = [
            partial(self._equations, generator.ledgers, self._widest),
            self._relations,
            self._own_clauses,
            self._gaps,
            self._conditional_ranges,
        ]
        self.further: list[Kind] = may_guess * [self._strides, *dearer * bool(effort)]

    def include(self, mask: int) -> None:
        """Guesses about these variables too, after all the earlier ones."""
        self._cone |= mask
        variables = self._terms.variables_in(mask & self._generator.cells.mask)
        self._quantities = [*dict.fromkeys(self._quantities + variables)]

    def against(self, model: Evaluator, kinds: Sequence[Kind]) -> Iterator[Iterator[Value]]:
        """For each kind of guess, those that hold in the samples and fail in `model`."""
        if not self._sampled.count(self._phase):
            yield iter([0])
            return
        for kind in kinds:
            failing = (each for each in kind(model) if not model(each))
            yield (each for each in failing if self._sampled.always(self._phase, each))

    def _is_about_state(self, value: Value) -> bool:
        return isinstance(value, Term) and not value.support & ~self._generator.cells.mask

    def _parts(self) -> tuple[list[Term], list[Term]]:
        """The quantities and the tests under the roots that read only the state, nearest first."""
        terms = self._terms
        quantities: dict[Value, None] = {}
        tests: dict[Value, None] = {}
        waiting, seen = deque((root, True) for root in self._roots), set()
        while waiting and (len(quantities) < _MOST_QUANTITIES or len(tests) < _MOST_TESTS):
            term, stands_out = waiting.popleft()
            if isinstance(term, int) or term in seen:
                continue
            seen.add(term)
            is_about_state = self._is_about_state(term)
            if is_about_state and term.is_truth and term.op != "not":
                tests[term] = None
            elif is_about_state and not term.is_truth and (stands_out or term.op == "var"):
                quantities[term] = None
            elif term.op == "sum":
                pairs = zip(term.data[0], term.args, strict=True)
                quantities[terms.linear(p for p in pairs if self._is_about_state(p[1]))] = None
            waiting += ((each, term.op != "if" or not is_about_state) for each in term.args)
        variables = terms.variables_in(self._cone & self._generator.cells.mask)
        return (
            self._plain([*islice(quantities, _MOST_QUANTITIES), *variables]),
            self._plain([*tests][:_MOST_TESTS]),
        )

    def _plain(self, values: Sequence[Value]) -> list[Term]:
        found = self._generator.quantities.distinct(values)
        return [each for each in found if each.support.bit_count() <= self._widest]

    def _ranged(self, *, of_variables: bool) -> Iterator[Term]:
        slots = self._generator.cells.slots_mask
        for each in self._quantities:
            if (each.op == "var") == of_variables and not (of_variables and each.support & slots):
                yield each

    def _ranges(self, model: Evaluator, *, of_variables: bool, widest: float) -> Iterator[Value]:
        for each in self._ranged(of_variables=of_variables):
            extent = self._sampled.extent(self._phase, each)
            if extent.high - extent.low <= widest:
                yield from self._laws(each, int(model(each)))

    def _sure_ranges(self, model: Evaluator) -> Iterator[Value]:
        for each in self._ranged(of_variables=True):
            extent, now = self._sampled.extent(self._phase, each), int(model(each))
            if extent.is_low_sure if now < extent.low else extent.is_high_sure:
                yield from self._laws(each, now)

    def _laws(self, quantity: Term, now: int) -> Iterator[Value]:
        extent = self._sampled.extent(self._phase, quantity)
        if now < extent.low and extent.is_low_a_law:
            yield self._terms.at_most(extent.low, quantity)
        elif now > extent.high and extent.is_high_a_law:
            yield self._terms.at_most(quantity, extent.high)

    def _loose_ranges(self, model: Evaluator) -> Iterator[Value]:
        """That a quantity never reaches an end of its type."""
        for each in (*self._ranged(of_variables=True), *self._ranged(of_variables=False)):
            extent, now = self._sampled.extent(self._phase, each), model(each)
            if now == each.low < extent.low:
                yield self._terms.less(each.low, each)
            elif now == each.high > extent.high:
                yield self._terms.less(each, each.high)

    def _thresholds(self, model: Evaluator) -> Iterator[Value]:
        """That a number is no further beyond the samples than the failed formula can bear."""
        variables = self._ranged(of_variables=True)
        for each, sign, first in thresholds(
            self._sampled, self._phase, self._roots[0], model, variables
        ):
            yield self._terms.less(self._terms.product(sign, each), sign * first)

    def _of_named_players(self, model: Evaluator) -> Iterator[Value]:
        quantities = self._generator.quantities
        owners = (quantities.owners.get(each) for each in self._quantities)
        for storage in dict.fromkeys(each[0] for each in owners if each):
            named = (n for seat in quantities.seats for n in quantities.from_seat(storage, seat))
            for each in quantities.distinct(named):
                yield from self._laws(each, int(model(each)))

    def _strides(self, model: Evaluator) -> Iterator[Value]:
        """That a number goes in steps, as a deck does from which everybody draws."""
        for each in self._ranged(of_variables=True):
            extent = self._sampled.extent(self._phase, each)
            if extent.stride > 1 and (model(each) - extent.low) % extent.stride:
                _, remainder = divide(self._terms, each, extent.stride)
                yield self._generator.plain(
                    self._terms.equal(remainder, extent.low % extent.stride)
                )

    def _gaps(self, model: Evaluator) -> Iterator[Value]:
        for each in self._ranged(of_variables=True):
            extent, now = self._sampled.extent(self._phase, each), int(model(each))
            is_inside = extent.low < now < extent.high < extent.low + _MOST_LISTED_VALUES
            if is_inside and now not in self._sampled.column(self._phase, each):
                yield self._terms.negate(self._terms.equal(each, now))

    def _equations(
        self, of: Callable[[int], list[Value]], widest: float, model: Evaluator
    ) -> Iterator[Value]:
        def novelty(equation: Value) -> int:
            return (support(equation) & ~self._cone).bit_count()

        touching = (each for each in of(self._phase) if support(each) & self._cone)
        near = sorted((each for each in touching if not model(each)), key=novelty)
        return (each for each in near if novelty(each) <= min(widest, 2 * novelty(near[0])))

    def _tables(self, model: Evaluator) -> Iterator[Value]:
        varying = (q for q in self._quantities if self._sampled.extent(self._phase, q).varies)
        return self._generator.tables(self._phase).against(model, varying)

    def _own_tests(self, model: Evaluator) -> Iterator[Value]:
        for test in sorted(self._tests, key=age):
            yield from conjuncts(self._terms, self._terms.negate(test) if model(test) else test)

    def _own_clauses(self, model: Evaluator) -> Iterator[Value]:
        """That the state never meets all the conditions of the failure at once."""
        terms = self._terms
        parts = [part for root in self._roots for part in conjuncts(terms, root)]
        about_state = self._plain([*filter(self._is_about_state, parts)])[:_MOST_PAIRED]
        matrix = self._sampled.matrix(self._phase, about_state).astype(bool)
        kept = [*range(len(about_state))]
        for spare in reversed(range(len(about_state))):
            others = [at for at in kept if at != spare]
            if not matrix[others].all(axis=0).any():
                kept = others
        yield terms.negate(terms.all(*(about_state[at] for at in kept)))

    def _limits(self, value: Value, column: Rows, now: int, share: float) -> Iterator[Value]:
        """Bounds on `value` that `column` suggests, and `now` breaks."""
        terms, (least, most) = self._terms, bounds(value)
        low, high = int(column.min()), int(column.max())
        if now < low:
            is_law = np.mean(column == low) >= share
            yield terms.at_most(low if is_law else least + 1, value)
        elif now > high:
            is_law = np.mean(column == high) >= share
            yield terms.at_most(value, high if is_law else most - 1)

    def _relations(self, model: Evaluator) -> Iterator[Value]:
        terms, ours = self._terms, self._quantities[:_MOST_PAIRED]
        both = [*dict.fromkeys([*ours, *self._generator.quantities.scalars[: 2 * _MOST_PAIRED]])]
        matrix = self._sampled.matrix(self._phase, both)
        lows, highs = matrix.min(axis=1), matrix.max(axis=1)
        now = [int(model(each)) for each in both]
        varying = np.flatnonzero(lows < highs).tolist()
        pairs = [(a, b) for a in varying for b in varying if a < min(b, len(ours))]
        work.meter.work += 6 * work.SAMPLE * len(pairs) * matrix.shape[1]
        for sign in (-1, 1):
            for a, b in pairs:
                column, value = matrix[a] + sign * matrix[b], now[a] + sign * now[b]
                low, high = int(column.min()), int(column.max())
                ends = sorted((sign * lows[b], sign * highs[b]))
                edge = low if value < low > lows[a] + ends[0] else None
                edge = high if value > high < highs[a] + ends[1] else edge
                is_law = edge is not None and np.mean(column == edge) >= _SHARE_AT_A_TRUE_RELATION
                if is_law:
                    # Samples come in no order, so this pairs the two by chance.
                    mixed = matrix[a] + sign * matrix[b][::-1]
                    beyond = mixed < low if value < low else mixed > high
                    is_law = np.count_nonzero(beyond) >= min(
                        _FEWEST_AGAINST_CHANCE, len(mixed) / 20
                    )
                never_equal = sign < 0 and value == 0 and low < 0 < high and column.all()
                if is_law or never_equal:
                    combined = terms.linear(((1, both[a]), (sign, both[b])))
                    if never_equal:
                        yield terms.negate(terms.equal(combined, 0))
                    else:
                        yield from self._limits(combined, column, value, 0)

    def _conditional_ranges(self, model: Evaluator) -> Iterator[Value]:
        terms = self._terms
        flags = [
            s for s in self._generator.quantities.scalars if s.op == "var" and s.high - s.low < 16
        ]
        conditions = [terms.equal(each, int(model(each))) for each in flags]
        conditions += [t if model(t) else terms.negate(t) for t in self._tests[:_MOST_PAIRED]]
        subjects = self._quantities[:_MOST_PAIRED] + self._tests[:_MOST_PAIRED]
        matrix = self._sampled.matrix(self._phase, subjects)
        now = [int(model(each)) for each in subjects]
        for condition in dict.fromkeys(conditions):
            met = matrix[:, self._sampled.column(self._phase, condition) != 0]
            if 0 < met.shape[1] < matrix.shape[1]:
                for subject, column, value in zip(subjects, met, now, strict=True):
                    for limit in self._limits(subject, column, value, _SHARE_AT_A_TRUE_RELATION):
                        yield terms.implies(condition, limit)
