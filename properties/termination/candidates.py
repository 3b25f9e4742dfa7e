"""Choosing quantities that no sampled step of a component raises, the likeliest first."""

from collections.abc import Iterator, Sequence
from graphlib import TopologicalSorter

import numpy as np

from engines.symbolic.smt.arithmetic import first_of, select
from engines.symbolic.smt.terms import Term, Value, bounds, support
from engines.symbolic.smt.traversal import Evaluator, Substitution, conjuncts
from properties.graphs.cycles import components
from properties.kernel.termination.links import Link
from properties.termination.components import Component, StepEvaluator
from properties.termination.measures import Quantity
from rulespec import ir

# A step of a link, from a state that Z3 made up and that may not be reachable.
Example = tuple[Link, Evaluator]

_FIRST_SIMPLE_GUESSES = 2
_LARGEST_FITTED_CHANGE = 2**40


class CandidateMeasures:
    """`examples` stand in for steps that no sample shows. `rises` refuted earlier guesses."""

    def __init__(
        self, evaluator: StepEvaluator, component: Component, examples: Sequence[Example] = ()
    ) -> None:
        self._evaluator, self._component, self._examples = evaluator, component, examples
        self._quantities = evaluator.quantities
        self.rises: list[Example] = []

    def hinted(self) -> Iterator[Quantity]:
        """In the author's order, unless the samples show every step and so can judge them."""
        evaluator, component, unseen = self._evaluator, self._component, self._component.unseen
        hints = [
            q for measure in self._quantities.measures for q in measure if q not in component.level
        ]
        likely = []
        for hint, changes in zip(hints, evaluator.sampled(component, hints), strict=True):
            lows = [bounds(evaluator.change(link, hint))[0] for link in unseen]
            falls = int((changes < 0).sum())
            if (changes <= 0).all() and max(lows, default=0) <= 0 and (falls or any(lows)):
                likely.append((hint, 0 if unseen else falls))
        return (hint for hint, _ in sorted(likely, key=lambda each: -each[1]))

    def unhinted(self) -> Iterator[Quantity]:
        yield from self._stages()
        simple = self._simple()
        yield from simple[:_FIRST_SIMPLE_GUESSES]
        yield from self._fitted()
        yield from simple[_FIRST_SIMPLE_GUESSES:]
        refuted = 0
        while refuted < (refuted := len(self.rises)):
            yield from self._fitted()

    def _simple(self) -> list[Quantity]:
        """Those that plainly never rise come first, since they need no proof."""
        evaluator, component, costs = self._evaluator, self._component, {}
        changes = evaluator.sampled_simple(component)
        for position in np.flatnonzero((changes <= 0).all(axis=1)).tolist():
            quantity = self._quantities.simple[position]
            falls = int((changes[position] < 0).sum()) or sum(
                model(evaluator.change(link, quantity)) < 0 for link, model in self._examples
            )
            if falls and quantity not in component.level:
                may_rise = any(
                    bounds(evaluator.change(link, quantity))[1] > 0 for link in component.links
                )
                costs[quantity] = may_rise, -falls
        return sorted(costs, key=costs.__getitem__)

    def _fitted(self) -> Iterator[Quantity]:
        evaluator, component = self._evaluator, self._component
        rows = slice(0, 2 * len(self._quantities.features), 2)
        features, imagined = self._quantities.simple[rows], [*self._examples, *self.rises]
        extra = [[model(evaluator.change(link, q)) for q in features] for link, model in imagined]
        arcs = [arc for arc, steps in component.seen.items() for _ in steps]
        arcs += [link.arc for link, _ in imagined]
        if arcs and features and all(abs(n) < _LARGEST_FITTED_CHANGE for row in extra for n in row):
            changes = np.vstack([evaluator.sampled_simple(component)[rows].T, *extra])
            yield from filter(None, [self._quantities.fitted(changes, np.array(arcs))])

    def idle_seats(self) -> Iterator[Quantity]:
        """A step that only some players can take comes round to one who cannot."""
        evaluator, component = self._evaluator, self._component
        cells, terms = evaluator.prover.symbolic.cells, evaluator.prover.terms
        for name, mover in self._quantities.seats.items():
            words = f"the seats from `{name}` to a player who cannot be idle"
            for link in component.links if all(q.words != words for q in component.level) else ():
                step = link.transition
                tests = conjuncts(terms, terms.all(step.legal, step.exits[link.target].when))
                own = (t for t in tests if support(t) & mover.support and support(t) <= cells.mask)
                if isinstance(idle := evaluator.prover.induction.plain(terms.all(*own)), Term):
                    quantity = Quantity(words, self._seats_until(link, mover, terms.negate(idle)))
                    if (evaluator.sampled(component, [quantity]) <= 0).all():
                        yield quantity

    def _seats_until(self, link: Link, mover: Term, is_busy: Value) -> list[Value]:
        """After that link, and until the turn has passed, they are counted from the next seat."""
        prover = self._evaluator.prover
        terms, game, links = prover.terms, prover.symbolic.game, self._component.links
        stays = [e.arc for e in links if prover.after(e.transition, e.target)(mover) is mover]
        later = {link.target} if link.arc in stays else set()
        for _ in stays:
            later |= {b for a, b in stays if a in later and b != link.transition.phase}
        seats = range(game.players)
        busy = [Substitution(terms, {mover: seat})(is_busy) for seat in seats] * 3
        ways = [
            first_of(terms, [*((busy[first + n], n) for n in seats), (1, game.players)])
            for first in range(game.players + 1)
        ]
        now, then = (select(terms, mover, ways[shift:]) for shift in (0, 1))
        return [then if phase in later - {link.arc[0]} else now for phase in range(game.over)]

    def _stages(self) -> Iterator[Quantity]:
        """A variable that holds the phase to return to makes one phase stand for several."""
        game = self._evaluator.prover.symbolic.game
        for variable in game.variables[1:]:
            if variable.type.family == game.phase_names and not variable.indices:
                yield from self._stage(variable)

    def _stage(self, variable: ir.Variable) -> Iterator[Quantity]:
        prover, pairs = self._evaluator.prover, self._evaluator.samples.pairs
        low, width, over = variable.type.low, variable.type.width, prover.symbolic.game.over
        arcs: set[tuple[int, int]] = set()
        for arc, rows in self._component.seen.items():
            sides = zip(pairs[arc], arc, strict=True)
            ends = (s[rows, variable.base].astype(int) - low + phase * width for s, phase in sides)
            arcs.update(zip(*(each.tolist() for each in ends), strict=True))
        heights = _heights(sorted(arcs), over * width)
        if len(set(heights.values())) > 1:
            unknown, values = prover.symbolic.cells.unknowns[variable.base], list[Value]()
            for nodes in (range(phase * width, (phase + 1) * width) for phase in range(over)):
                usual = max((heights[node] for node in nodes if node in heights), default=0)
                values.append(
                    select(prover.terms, unknown, [heights.get(n, usual) for n in nodes], low)
                )
            yield Quantity(f"the stage of play that `{variable.name}` records", values)


def _heights(arcs: Sequence[tuple[int, int]], nodes: int) -> dict[int, int]:
    """For each node of an arc, the longest way down from it. A cycle counts as one node."""
    labels = components(arcs, nodes)
    below: dict[int, set[int]] = {labels[node]: set() for arc in arcs for node in arc}
    for source, target in arcs:
        below[labels[source]] |= {labels[target]} - {labels[source]}
    height: dict[int, int] = {}
    for label in TopologicalSorter(below).static_order():
        height[label] = 1 + max((height[each] for each in below[label]), default=-1)
    return {node: height[labels[node]] for arc in arcs for node in arc}
