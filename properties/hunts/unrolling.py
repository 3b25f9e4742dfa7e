"""Bounded model checking: Z3 looks among all plays of one step, then two, and so on.

This finds the fault that one play in a billion meets. It proves nothing about longer plays.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from engines.reference import Reference
from engines.steps import Step
from engines.symbolic.cells import Changes
from engines.symbolic.engine import Symbolic, concrete
from engines.symbolic.smt.arithmetic import first_of
from engines.symbolic.smt.terms import Value, bounds, support
from engines.symbolic.smt.traversal import Evaluator, Substitution
from engines.symbolic.transitions import Exit, Transition
from properties.hunts.scripts import Line, follow
from properties.kernel.obligations import Obligation
from rulespec import ir


class _Taken(NamedTuple):
    """A transition at one depth: the test that it is taken, and how to read its terms there."""

    transition: Transition
    when: Value
    read: Callable[[Value], Value]


class _Unrolling:
    """`frontier` holds, for each origin, the plays of the present depth that end there."""

    def __init__(self, symbolic: Symbolic, origin: int | None, state: Changes) -> None:
        self._symbolic, self._terms = symbolic, symbolic.terms
        self._layers: list[list[_Taken]] = []
        self.frontier = {origin: Exit(1, state)}

    def _reader(self, origin: int | None, inputs: int) -> Substitution:
        renaming = self._symbolic.cells.renaming(self.frontier[origin].changes)
        return Substitution(self._terms, renaming | self._terms.copies(inputs))

    def find(self, targets: Sequence[Obligation]) -> list[Line] | bool:
        """A play that breaks one of `targets` at this depth, or else whether none can."""
        terms, mask = self._terms, self._symbolic.cells.mask
        here = [each for each in targets if each.origin in self.frontier]
        inputs: dict[int | None, int] = defaultdict(int)
        for each in here:
            inputs[each.origin] |= support(each.bad, *each.premises) & ~mask
            inputs[each.origin] |= each.transition.inputs if each.transition else 0
        readers = {origin: self._reader(origin, mask) for origin, mask in inputs.items()}
        broken = [
            terms.all(self.frontier[o.origin].when, *map(readers[o.origin], (o.bad, *o.premises)))
            for o in here
        ]
        query = self._symbolic.solver.query(terms.any(*broken), topic="unrolling")
        if (status := query.check(patience=3).status) != "possible":
            return status == "impossible"
        model = query.model()
        last = next(each for each, when in zip(here, broken, strict=True) if model(when))
        taken = [next(each for each in layer if model(each.when)) for layer in self._layers]
        taken += [_Taken(last.transition, 1, readers[last.origin])] if last.transition else []
        return [_line(each, model) for each in taken]

    def deepen(self) -> None:
        terms, game = self._terms, self._symbolic.game
        choice = terms.variable("action", 0, max(len(phase.actions) for phase in game.phases) - 1)
        layer: list[_Taken] = []
        arrivals: dict[int, list[Exit]] = defaultdict(list)
        for origin, (reached, state) in self.frontier.items():
            for each in self._symbolic.transitions(origin) if origin != game.over else ():
                read = self._reader(origin, each.inputs)
                chosen = 1 if each.action is None else terms.equal(choice, each.action)
                if (when := terms.all(reached, chosen, read(each.legal))) == 0:
                    continue
                layer.append(_Taken(each, when := terms.all(when, *map(read, each.premises)), read))
                for phase, (leaves, changes) in each.exits.items():
                    if (arrives := terms.all(when, read(leaves))) != 0:
                        after = state | {at: read(value) for at, value in changes.items()}
                        arrivals[phase].append(Exit(arrives, after))
        self.frontier = {phase: self._merged(exits) for phase, exits in arrivals.items()}
        self._layers.append(layer)

    def _merged(self, exits: Sequence[Exit]) -> Exit:
        terms = self._terms
        state: Changes = {}
        for at, unknown in self._symbolic.cells.unknowns.items():
            value = first_of(terms, [(when, changes[at]) for when, changes in exits])
            state[at] = terms.narrowed(value, *bounds(unknown))
        return Exit(terms.any(*(each.when for each in exits)), state)


def _line(taken: _Taken, model: Evaluator) -> Line:
    move, outcomes = concrete(taken.transition, lambda value: model(taken.read(value)))
    return Line(taken.transition.phase, move, outcomes)


def plays_breaking(
    symbolic: Symbolic,
    engine: Reference,
    targets: Sequence[Obligation],
    most_steps: int,
    opening: Sequence[Step] = (),
) -> Iterator[list[Step]]:
    """For each depth past the `opening`, a play or no steps, for as long as Z3 can answer."""
    state = opening[-1].after if opening else symbolic.game.initial
    origin = state[ir.PHASE_CELL] if len(opening) > 1 else None
    unrolling = _Unrolling(symbolic, origin, symbolic.cells.constants(state))
    for _ in range(most_steps + 1):
        if not unrolling.frontier or (found := unrolling.find(targets)) is False:
            return
        yield [] if found is True else [*follow(engine, found, opening)]
        unrolling.deepen()
