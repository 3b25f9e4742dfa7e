"""Fitting a bound on one counter: it is at most so much for each round, card or cell.

No sample comes near such a bound. It is fitted to sampled steps instead, and then to each step
that Z3 finds to break it, until it survives them all and rules out the failure.
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from itertools import product

import numpy as np

from engines.symbolic.smt.solver import Query
from engines.symbolic.smt.terms import Term, Value, bounds, support
from engines.symbolic.smt.traversal import Evaluator
from engines.symbolic.transitions import Transition
from properties.kernel.induction import Induction
from properties.kernel.obligations import Fact, Obligation
from properties.proofs.guesses.ceilings import Ceiling
from properties.proofs.guesses.flags import flagged_limits
from properties.proofs.guesses.generator import InvariantGenerator
from properties.proofs.guesses.progress import progress
from properties.proofs.guesses.thresholds import Threshold, thresholds
from properties.proofs.samples import Rows, evaluator
from rulespec import ir

_MOST_ROUNDS = 120
_STATES_A_PHASE = 200
_MOST_POINTS = 8000
_MOST_INSTANCES = 60
# Once Z3 has given up so often on one bound, it is asked about no further instance.
_MOST_DOUBTS = 3


class BoundSearch:
    """For all the instances of a counter. `sign` -1 bounds it from below."""

    def __init__(
        self,
        induction: Induction,
        generator: InvariantGenerator,
        trusted: Callable[[int], Sequence[Value]],
        counter: ir.Storage,
        sign: int,
    ) -> None:
        self._induction, self._generator, self._trusted = induction, generator, trusted
        self._terms, self._cells, self._sign = generator.terms, generator.cells, sign
        self._counter, self._phases = counter, generator.cells.game.over
        self._progress = cache(partial(progress, self._cells, generator.quantities))
        self._flagged = cache(partial(flagged_limits, generator, counter))
        self._point = cache(self._quantities)
        self._query = cache(self._new_query)
        self.ruling_out = cache(self._ruling_out)
        self._ceiling: Ceiling | None = None
        self._rounds = self._patience = self._doubts = 0
        self.given: set[Fact] = set()
        self._unbroken: set[tuple[Transition, int, Value, Value]] = set()

    def _quantities(self, variable: Term) -> list[Value]:
        near, far = self._progress(*self._generator.quantities.owners[variable])
        return [self._terms.product(self._sign, variable), *near, *far]

    def _instances(self, blamed: Term) -> list[Term]:
        """Of a large array, each is bounded only when it is blamed."""
        if self._counter.length > _MOST_INSTANCES:
            return [blamed]
        return self._generator.quantities.distinct(self._generator.quantities.values(self._counter))

    def _points(self, values: Sequence[Rows | int], phase: int) -> Rows:
        columns = [*values, *(int(each == phase) for each in range(self._phases))]
        return np.stack(np.broadcast_arrays(*map(np.atleast_1d, columns)), axis=1, dtype=np.int64)

    def _fitted(self, instances: Sequence[Term]) -> Ceiling:
        samples = self._generator.sampled.samples

        def points(rows: Rows, phase: int) -> Rows:
            evaluate = evaluator(self._cells, rows.T)
            each = (self._points([*map(evaluate, self._point(v))], phase) for v in instances)
            return np.concatenate([*each])

        states = (points(samples.of(n)[:_STATES_A_PHASE], n) for n in range(self._phases))
        # By their types, so that the cheapest bound needs the fewest other facts.
        ends = np.array([bounds(each) for each in self._point(instances[0])[1:]], float)
        ceiling = Ceiling(
            1 + np.diff(ends.reshape(-1, 2))[:, 0],
            self._phases,
            near=len(self._progress(*self._generator.quantities.owners[instances[0]])[0]),
            start=self._sign * self._cells.game.initial[self._cells.addresses[instances[0]]],
        )
        ceiling.include(np.concatenate([*states]))
        for (origin, phase), pairs in samples.steps.items():
            if phase < self._phases:
                few = pairs[: _MOST_POINTS // len(instances)]
                ceiling.follow((origin, phase), points(few[:, 0], origin), points(few[:, 1], phase))
        return ceiling

    def would_do(self, obligation: Obligation, blamed: Term, limit: int) -> bool:
        """Whether the obligation would be met, if no instance went beyond that."""
        terms, query = self._terms, self._failing(obligation)
        signed = (terms.product(self._sign, each) for each in self._instances(blamed))
        return not self._state(query, *(terms.at_most(n, self._sign * limit) for n in signed))

    def _failing(self, obligation: Obligation) -> Query:
        return self._query(obligation.origin, obligation.bad, (*obligation.premises,))

    def doubt(self) -> None:
        """A bound that it gave could not be proved, so it looks once more, and harder."""
        if not self._patience:
            self._patience = 1
            self._unbroken.clear()
            self.ruling_out.cache_clear()

    def _ruling_out(self, obligation: Obligation, blamed: Term) -> list[Fact]:
        instances = self._instances(blamed)
        self._ceiling = ceiling = self._ceiling or self._fitted(instances)
        while self._rounds < _MOST_ROUNDS and ceiling.fit():
            self._rounds += 1
            if not (
                self._is_refuted(ceiling, instances)
                or self._is_too_high(ceiling, instances, obligation)
                or self._is_broken(ceiling, instances)
            ):
                phases = range(self._phases)
                found = [Fact(p, self._bound(ceiling, v, p)) for p in phases for v in instances]
                self.given.update(found)
                return found + [Fact(p, each) for p in phases for each in self._helpers(p)]
        self._rounds = _MOST_ROUNDS
        return []

    def _helpers(self, phase: int) -> list[Value]:
        """What a proof of the bound may need, such as the limit for those who wait their turn."""
        quantities, found = self._generator.quantities, [*self._flagged(phase)]
        for seat in quantities.seats[:1]:
            for each in quantities.distinct(quantities.from_seat(self._counter, seat))[1:]:
                signed = self._terms.product(self._sign, each)
                if (extent := self._generator.sampled.extent(phase, signed)).is_high_sure:
                    found.append(self._terms.at_most(signed, extent.high))
        return found

    def _bound(self, ceiling: Ceiling, variable: Term, phase: int, spare: int = 0) -> Value:
        counter, *quantities = self._point(variable)
        weights = ceiling.weights.tolist()
        most = self._terms.linear(
            zip(weights, quantities, strict=False),
            weights[phase - self._phases] - spare * ceiling.scale,
        )
        return self._generator.plain(
            self._terms.at_most(self._terms.product(ceiling.scale, counter), most)
        )

    def _is_refuted(self, ceiling: Ceiling, instances: list[Term]) -> bool:
        """By a sample, since only a few of them were fitted."""
        sampled = self._generator.sampled
        is_refuted = False
        for phase, variable in product(range(self._phases), instances):
            is_met = sampled.column(phase, self._bound(ceiling, variable, phase))
            if not is_met.all():
                values = sampled.matrix(phase, self._point(variable))[:, is_met == 0]
                points = self._points([*values], phase)
                ceiling.include(points[np.argsort(-ceiling.excess(points))[:_STATES_A_PHASE]])
                is_refuted = True
        return is_refuted

    def _is_too_high(self, ceiling: Ceiling, instances: list[Term], obligation: Obligation) -> bool:
        phase = obligation.origin
        assert phase is not None
        query = self._failing(obligation)
        if not (model := self._state(query, *(self._bound(ceiling, v, phase) for v in instances))):
            return False
        # The nearest failure would move the bound by a hair each round.
        for spare in (max(1, (instances[0].high - instances[0].low) // n) for n in (16, 4, 1)):
            wider = [self._bound(ceiling, each, phase, spare) for each in instances]
            if not (found := self._state(query, *wider)):
                break
            model = found
        sampled = self._generator.sampled
        blame = partial(thresholds, sampled, phase, obligation.bad, model, instances)
        blamed = [*blame()] or [*blame(rising=True)]
        if not blamed and isinstance(self._counter, ir.Zone):
            furthest = max(instances, key=lambda each: self._sign * model(each))
            blamed = [Threshold(furthest, self._sign, int(model(furthest)))]
        for variable, _, first in (each for each in blamed if each.sign == self._sign):
            values = [self._sign * first, *map(model, self._point(variable)[1:])]
            ceiling.exclude(self._points(values, phase)[0])
            return True
        return False

    def _is_broken(self, ceiling: Ceiling, instances: list[Term]) -> bool:
        """Instances are alike, so the next is tried only once the bound holds of those before."""
        self._doubts = 0
        for variable in instances:
            if self._doubts >= _MOST_DOUBTS:
                break
            for position, way in enumerate(self._ways):
                if self._breaks(ceiling, variable, *way):
                    # It is the likeliest to break the next bound too.
                    self._ways.insert(0, self._ways.pop(position))
                    return True
        return False

    @cached_property
    def _ways(self) -> list[tuple[int | None, Transition, int]]:
        arrivals = self._induction.arrivals
        return [(*each, phase) for phase in range(self._phases) for each in arrivals[phase]]

    def _breaks(
        self, ceiling: Ceiling, variable: Term, origin: int | None, step: Transition, phase: int
    ) -> bool:
        later, point = self._induction.after(step, phase), self._point(variable)
        kept = later(self._bound(ceiling, variable, phase))
        held = 1 if origin is None else self._bound(ceiling, variable, origin)
        if kept in (1, held) or (step, phase, held, kept) in self._unbroken:
            return False
        query = self._query(origin, step.exits[phase].when, (*step.premises,))
        model, spare = None, 0
        # The least breach would move the bound by a hair each round.
        while spare <= variable.high - variable.low:
            missed = self._terms.negate(later(self._bound(ceiling, variable, phase, -spare)))
            if not (found := self._state(query, held, missed)):
                break
            model = found
            after = self._points([model(later(each)) for each in point], phase)
            if ceiling.is_generous and after[0, 0] > model(point[0]):
                break
            spare = 2 * max(1, int(ceiling.excess(after)[0]))
        if model is None:
            self._unbroken.add((step, phase, held, kept))
        elif origin is None:
            ceiling.include(after)
        else:
            before = self._points([*map(model, point)], origin)
            ceiling.follow((origin, phase), before, after)
            ceiling.allow_for(before, after)
        return model is not None

    def _new_query(self, phase: int | None, test: Value, premises: Sequence[Value]) -> Query:
        """Its models are taken for real, so it has all that is known or likely about them."""
        known: list[Value] = []
        if phase is not None:
            cells = self._cells
            unread = cells.slots_mask & ~support(test)
            known += (each for each in cells.structure if not support(each) & unread)
            reads_slots = support(test) & cells.slots_mask
            known += (
                n for n in (cells.slot_counts if reads_slots else ()) if not support(n) & unread
            )
            known += (*self._trusted(phase), *self._generator.laws(phase), *self._flagged(phase))
        return self._generator.symbolic.solver.query(test, *premises, *known, topic=(phase, test))

    def _state(self, query: Query, *formulas: Value) -> Evaluator | None:
        """Z3 soon finds one if there is any, so to give up counts as none until a proof fails."""
        status = query.check([n for n in formulas if n != 1], patience=self._patience).status
        self._doubts += status == "unknown"
        return query.model() if status == "possible" else None
