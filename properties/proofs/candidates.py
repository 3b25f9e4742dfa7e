"""Guessing helper invariants: facts that hold in every sample, but not where a proof stopped.

The quantities and tests to guess about are taken from the failed formula itself, so that
`size(hand[turn])` is tried wherever the rules read it.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import chain, islice
from math import inf, lcm

import numpy as np

from engines.symbolic.engine import Symbolic
from engines.symbolic.smt.terms import Term, Value, bounds, support
from engines.symbolic.smt.traversal import Evaluator, Plain, conjuncts
from properties.proofs.samples import Rows, SampleEvaluator

_MOST_QUANTITIES = 120
_MOST_TESTS = 250
_MOST_PAIRED = 40
_MOST_LISTED_VALUES = 32
# An extreme that few samples reach is more likely the tail of a distribution than a law.
_SHARE_AT_A_TRUE_BOUND = 0.004
_SHARE_AT_A_TRUE_RELATION = 0.03
# Kinds of guess, from the simplest, that each degree of effort may use.
KINDS_BY_EFFORT = (4, 7, 8)
# A guess that reads many variables is slow to prove, and seldom true.
_WIDEST_BY_EFFORT = (8, 24, 200)


class InvariantGenerator:
    def __init__(self, symbolic: Symbolic, sampled: SampleEvaluator) -> None:
        self.symbolic, self.sampled = symbolic, sampled
        self.terms, self.cells = symbolic.terms, symbolic.cells
        self.plain = Plain(self.terms, self.cells.sums)
        self.equations = cache(self._equations)

    def _cells_by_storage(self) -> list[list[Value]]:
        game, unknowns = self.symbolic.game, self.cells.unknowns
        stored = (*game.variables[1:], *game.zones)
        return [[unknowns[each.cell(at)] for at in each.instances()] for each in stored]

    @cached_property
    def scalars(self) -> list[Term]:
        """What a rulebook would name: single variables, and totals of variables and of zones."""
        totals = [self.terms.add(*cells) for cells in self._cells_by_storage()]
        return [each for each in map(self.plain, totals) if isinstance(each, Term)]

    def _equations(self, phase: int) -> list[Value]:
        """Linear equations among the variables and the sizes of zones."""
        terms, cells = self.terms, [*chain(*self._cells_by_storage())][:300]
        return [
            self.plain(terms.equal(terms.linear((n, cells[at]) for at, n in weights), total))
            for weights, total in _dependencies(self.sampled.matrix(phase, cells))
        ]


def _dependencies(matrix: Rows) -> Iterator[tuple[list[tuple[int, int]], int]]:
    """Each row that is a combination of earlier ones: whole weights by row, and their total."""
    centred = matrix - matrix.mean(axis=1, keepdims=True)
    gram = centred @ centred.T
    free: list[int] = []
    for row in np.flatnonzero(gram.diagonal() > 1e-6).tolist():
        fitted = np.linalg.solve(gram[np.ix_(free, free)], gram[free, row])
        if gram[row, row] - fitted @ gram[free, row] > 1e-7 * gram[row, row]:
            free.append(row)
            continue
        ratios = [Fraction(-each).limit_denominator(12) for each in fitted.tolist()]
        scale = lcm(*(each.denominator for each in ratios))
        pairs = zip([*free, row], [*ratios, Fraction(1)], strict=True)
        weights = [(at, int(n * scale)) for at, n in pairs if n]
        if scale <= 12:
            totals = np.array([n for _, n in weights]) @ matrix[[at for at, _ in weights]]
            if (totals == totals[0]).all():
                yield weights, int(totals[0])


class CandidateInvariants:
    """Guesses for one failed formula, `roots[0]`, in one phase. The other roots are premises."""

    def __init__(
        self, generator: InvariantGenerator, phase: int, roots: Sequence[Value], effort: int
    ) -> None:
        self._widest = _WIDEST_BY_EFFORT[effort]
        self._generator, self._phase, self._roots = generator, phase, roots
        self._terms, self._sampled = generator.terms, generator.sampled
        self._quantities, self._tests = self._parts()
        self._quantities.sort(key=lambda term: term.support.bit_count())
        self._kinds: list[Callable[[Evaluator], Iterator[Value]]] = [
            partial(self._ranges, of_variables=True, widest=1),
            partial(self._ranges, of_variables=True, widest=inf),
            partial(self._ranges, of_variables=False, widest=inf),
            self._own_tests,
            lambda model: iter(generator.equations(phase)),
            self._relations,
            self._own_clauses,
            self._conditional_ranges,
        ]

    def include(self, mask: int) -> None:
        """Guesses about these variables too, after all the earlier ones."""
        variables = self._terms.variables_in(mask & self._generator.cells.mask)
        self._quantities = [*dict.fromkeys(self._quantities + variables)]

    def against(self, model: Evaluator, kinds: slice) -> Iterator[Iterator[Value]]:
        """For each kind of guess, those that hold in the samples and fail in `model`."""
        if not self._sampled.count(self._phase):
            yield iter([0])
            return
        for kind in self._kinds[kinds]:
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
        variables = terms.variables_in(support(*self._roots) & self._generator.cells.mask)
        return (
            self._plain([*islice(quantities, _MOST_QUANTITIES), *variables]),
            self._plain([*tests][:_MOST_TESTS]),
        )

    def _plain(self, values: Sequence[Value]) -> list[Term]:
        found = dict.fromkeys(map(self._generator.plain, values))
        terms = (each for each in found if isinstance(each, Term))
        return [each for each in terms if each.support.bit_count() <= self._widest]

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

    def _ranges(self, model: Evaluator, *, of_variables: bool, widest: float) -> Iterator[Value]:
        terms = self._terms
        for each in self._quantities:
            is_slot = each.support & self._generator.cells.slots_mask
            if (each.op == "var") != of_variables or (of_variables and is_slot):
                continue
            column, now = self._sampled.column(self._phase, each), int(model(each))
            low, high = int(column.min()), int(column.max())
            if high - low <= widest:
                yield from self._limits(each, column, now, _SHARE_AT_A_TRUE_BOUND)
                is_inside = low < now < high < low + _MOST_LISTED_VALUES
                if of_variables and is_inside and now not in column:
                    yield terms.negate(terms.equal(each, now))

    def _own_tests(self, model: Evaluator) -> Iterator[Value]:
        for test in sorted(self._tests, key=lambda term: term.number):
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

    def _relations(self, model: Evaluator) -> Iterator[Value]:
        terms, ours = self._terms, self._quantities[:_MOST_PAIRED]
        both = [*dict.fromkeys([*ours, *self._generator.scalars[: 2 * _MOST_PAIRED]])]
        matrix = self._sampled.matrix(self._phase, both)
        lows, highs = matrix.min(axis=1), matrix.max(axis=1)
        now = [int(model(each)) for each in both]
        varying = np.flatnonzero(lows < highs).tolist()
        pairs = [(a, b) for a in varying for b in varying if a < min(b, len(ours))]
        for sign in (-1, 1):
            for a, b in pairs:
                column, value = matrix[a] + sign * matrix[b], now[a] + sign * now[b]
                low, high = int(column.min()), int(column.max())
                ends = sorted((sign * lows[b], sign * highs[b]))
                edge = low if value < low > lows[a] + ends[0] else None
                edge = high if value > high < highs[a] + ends[1] else edge
                is_law = edge is not None and np.mean(column == edge) >= _SHARE_AT_A_TRUE_RELATION
                never_equal = sign < 0 and value == 0 and low < 0 < high and column.all()
                if is_law or never_equal:
                    combined = terms.linear(((1, both[a]), (sign, both[b])))
                    if never_equal:
                        yield terms.negate(terms.equal(combined, 0))
                    else:
                        yield from self._limits(combined, column, value, 0)

    def _conditional_ranges(self, model: Evaluator) -> Iterator[Value]:
        terms = self._terms
        flags = [s for s in self._generator.scalars if s.op == "var" and s.high - s.low < 16]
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
