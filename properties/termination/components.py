"""Steps that may lie on a loop, with the samples of them, and how quantities change there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from engines.steps import State
from engines.symbolic.cells import Cells
from engines.symbolic.smt.terms import Value
from properties.graphs.cycles import Arc
from properties.kernel.termination.links import Link, links_within, looping, scope
from properties.kernel.termination.rankings import Rankings
from properties.proofs.obligations import Failure
from properties.proofs.obstacles import obstacle
from properties.proofs.prover import Prover
from properties.proofs.samples import Rows
from properties.termination.measures import Quantities, Quantity
from properties.termination.samples import StepSamples, evaluate
from properties.verdicts import Location, NoMeasure, Obstacle
from rulespec import ir

_LARGEST_CHANGE = 30_000


@dataclass
class Component:
    """Steps that may yet lie on a loop, along which the quantities in `level` do not change.

    `seen` picks the sampled steps that are among them. `failure` is where a likely quantity failed.
    """

    links: list[Link]
    seen: dict[Arc, NDArray[np.intp]]
    level: tuple[Quantity, ...] = ()
    failure: tuple[Quantity, Failure] | None = None

    @property
    def phases(self) -> set[int]:
        return {link.target for link in self.links}

    @property
    def unseen(self) -> list[Link]:
        return [link for link in self.links if link.arc not in self.seen]

    def counts(self, state: State) -> bool:
        """Whether a way out is needed from there, and may stop there."""
        return True

    def among(self, links: list[Link]) -> "Component":
        arcs = {link.arc for link in links}
        seen = {arc: rows for arc, rows in self.seen.items() if arc in arcs and len(rows)}
        return Component(links, seen, self.level)

    def connected(self) -> list["Component"]:
        """Its strongly connected parts, each of which has a loop of phases."""
        return [*map(self.among, looping(self.links))]

    def obstacle(self, cells: Cells, *, may_choose: bool) -> Obstacle:
        """With `may_choose`, it would be enough that some move and outcome made progress."""
        steps = tuple(dict.fromkeys(link.transition.name for link in self.links))
        if not self.failure:
            phases = tuple(map(cells.game.phase_names.label, sorted(self.phases)))
            return Obstacle(Location(phases), NoMeasure(steps, may_choose))
        quantity, failure = self.failure
        found = obstacle(cells, failure)
        likeliest = quantity.words, found.difficulty
        return replace(found, difficulty=NoMeasure(steps, may_choose, likeliest))


class StepEvaluator:
    """Reads quantities and conditions along steps, both as formulas and in the samples."""

    def __init__(self, prover: Prover, kernel: Rankings, samples: StepSamples) -> None:
        self.prover, self.samples, self.quantities = prover, samples, Quantities(prover)
        self._kernel, self._symbolic = kernel, prover.symbolic
        self._simple: dict[Arc, NDArray[np.int16]] = {}

    def whole(self, check: ir.Check, avoided: Sequence[ir.Function]) -> Component:
        """Every step between states that the check speaks of, and that are not `avoided`."""
        symbolic, tests = self._symbolic, scope(self.prover.induction, check, avoided)
        links = [*links_within(self.prover.induction, tests)]
        seen = {}
        for arc in sorted({link.arc for link in links} & self.samples.pairs.keys()):
            sides = zip(self.samples.pairs[arc], arc, strict=True)
            met = [evaluate(symbolic.cells, states, [tests[phase]])[0] for states, phase in sides]
            seen[arc] = np.flatnonzero(met[0] & met[1])
        return Component(links, seen).among(links)

    def change(self, link: Link, quantity: Quantity) -> Value:
        values = (quantity.values[phase] for phase in link.arc)
        return self._kernel.change(link.transition, link.target, *values)

    def _along(self, arc: Arc, rows: NDArray[np.intp] | slice, read: Sequence[Quantity]) -> Rows:
        before, after = (
            evaluate(self._symbolic.cells, states[rows], [each.values[phase] for each in read])
            for states, phase in zip(self.samples.pairs[arc], arc, strict=True)
        )
        return after - before

    def sampled(self, component: Component, quantities: Sequence[Quantity]) -> Rows:
        """For each quantity, its change in each sampled step."""
        found = (self._along(arc, rows, quantities) for arc, rows in component.seen.items())
        return np.hstack([np.zeros((len(quantities), 0), np.int64), *found])

    def sampled_simple(self, component: Component) -> NDArray[np.int16]:
        """The same for the simple quantities, which are many and are asked for often."""
        simple = self.quantities.simple
        for arc in component.seen.keys() - self._simple.keys():
            changes = self._along(arc, slice(None), simple)
            self._simple[arc] = changes.clip(-_LARGEST_CHANGE, _LARGEST_CHANGE).astype(np.int16)
        found = (self._simple[arc][:, rows] for arc, rows in component.seen.items())
        return np.hstack([np.zeros((len(simple), 0), np.int16), *found])

    def levelled(self, component: Component, quantity: Quantity, links: list[Link]) -> Component:
        """`links` are the steps of the component that do not change the quantity."""
        seen = {
            a: rows[self._along(a, rows, [quantity])[0] == 0] for a, rows in component.seen.items()
        }
        return Component(links, seen, (*component.level, quantity)).among(links)
