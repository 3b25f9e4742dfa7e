"""Plays that reach each branch of some steps, however rare, picked from many simulated games."""

from collections import Counter
from collections.abc import Collection, Iterator

from engines.steps import Step
from properties.checker import Checker
from properties.hunts.simulation import batches, shortest_first, simulators
from rulespec import ir
from rulespec.ir.analysis import walk

_VISITS = 3


def tour(
    checker: Checker, suspects: Collection[tuple[int, int | None]], moves: int
) -> Iterator[list[Step]]:
    """Each ends in one of the `suspects`, which are given by phase and action."""
    phases = checker.game.phases
    code = (phases[n] if action is None else phases[n].actions[action] for n, action in suspects)
    inside = walk(filter(None, (each.procedure for each in code)))
    due = Counter({each.site: _VISITS for each in inside if isinstance(each, ir.Visit)})

    def stops(play: list[Step]) -> Iterator[list[Step]]:
        for number, step in enumerate(play):
            taken = step.before[ir.PHASE_CELL], step.move.action if step.move else None
            if taken in suspects and any(due[site] > 0 for site in step.visits):
                due.subtract(set(step.visits))
                yield play[: number + 1]

    for simulator in simulators(checker) if due else ():
        for batch in batches(checker, simulator, moves // 2):
            for site in sorted(+due):
                for number in shortest_first(batch, batch.sites[:, site])[:_VISITS]:
                    if due[site] > 0:
                        yield from stops(simulator.steps(number))
                        # The try counts, since it may be only other steps that come here.
                        due[site] -= 1
            if not +due:
                return
