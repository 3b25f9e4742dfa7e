"""Short runs of real steps that leave a component, or come back to their phase with less to do."""

import random
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, zip_longest

import numpy as np
from numpy.typing import NDArray

from engines.chance import drawn, preferring
from engines.reference import Reference
from engines.steps import Chance, Move, Odds, State, Step
from properties.termination.components import Component, StepEvaluator
from properties.termination.measures import Quantity
from properties.termination.samples import evaluate
from rulespec import ir

Run = tuple[Step, ...]
# Its quantities are compared in order. With none, a run must leave the component.
Measure = Sequence[Quantity]

_LONGEST_RUN = 8
_STEPS_A_LAYER = 60
_MOST_MOVES = 24
_MOST_FACES = 6
_OTHER_OUTCOMES_TRIED = 6


class Runs:
    """From states of one `phase`. Unless it `may_choose`, each search keeps to some one policy."""

    def __init__(
        self,
        engine: Reference,
        evaluator: StepEvaluator,
        component: Component,
        phase: int,
        *,
        may_choose: bool,
    ) -> None:
        self._engine, self._cells = engine, evaluator.prover.symbolic.cells
        self._component, self._phase = component, phase
        self._arcs = {link.arc for link in component.links}
        self._rng, self._may_choose = random.Random(phase), may_choose
        self._found: dict[State, tuple[list[Run], Run | None]] = {}

    def working(self, state: State, measures: Sequence[Measure]) -> list[Run | None]:
        """For each measure, a shortest run that was found to work."""
        if state not in self._found:
            self._found[state] = self._explore(state)
        returning, leaving = self._found[state]
        lowers = self._lowers(state, [run[-1].after for run in returning], measures)
        return [returning[each.argmax()] if each.any() else leaving for each in lowers]

    def _lowers(
        self, state: State, ends: list[State], measures: Sequence[Measure]
    ) -> Iterator[NDArray[np.bool_]]:
        values = [each.values[self._phase] for measure in measures for each in measure]
        rows = evaluate(self._cells, np.array([state, *ends], np.int64), values)
        changes = iter(rows[:, 1:] - rows[:, :1])
        for measure in measures:
            lower = np.zeros(len(ends), bool)
            for change in reversed([*islice(changes, len(measure))]):
                lower = (change < 0) | (change == 0) & lower
            yield lower

    def _explore(self, state: State) -> tuple[list[Run], Run | None]:
        """Those that come back, shortest first, until one leaves."""
        layer: list[Run] = [()]
        returning, seen = list[Run](), {state}
        for _ in range(min(_LONGEST_RUN, 1 + 2 * len(self._component.phases))):
            onward = zip_longest(*(self._onward(state, run) for run in layer))
            runs = [*islice((run for each in onward for run in each if run), _STEPS_A_LAYER)]
            if leaving := next(iter(self._leaving(runs)), None):
                return returning, leaving
            firsts = {run[-1].after: run for run in reversed(runs)}
            layer = [run for run in runs if firsts[run[-1].after] is run]
            layer = [run for run in layer if run[-1].after not in seen]
            seen.update(firsts)
            returning += (run for run in layer if self._is_back(run[-1].after))
        return returning, None

    def _is_back(self, state: State) -> bool:
        return state[ir.PHASE_CELL] == self._phase and self._component.counts(state)

    def _onward(self, first: State, run: Run) -> Iterator[Run]:
        """Each action early on, and the same moves and outcomes from one state to the next."""
        state = run[-1].after if run else first
        if isinstance(legal := self._engine.options(state), Step):
            return
        actions = ([*moves] for _, moves in groupby(legal, lambda move: move and move.action))
        moves = [m for each in zip_longest(*actions) for m in each if m] or [None]
        if not self._may_choose:
            moves = [moves[len(self._found) % len(moves)]]
        tries = zip_longest(*(self._outcomes(state, move) for move in moves[:_MOST_MOVES]))
        yield from ((*run, step) for each in tries for step in each if step and not step.fault)

    def _outcomes(self, state: State, move: Move | None) -> Iterator[Step]:
        met = set()
        for chance in (*map(_nth_outcome, range(_MOST_FACES)), *[drawn(self._rng.randrange)] * 2):
            step = self._engine.step(state, move, chance)
            if step.outcome_values not in met:
                met.add(step.outcome_values)
                yield step
            if not step.outcomes:
                return

    def _leaving(self, runs: Sequence[Run]) -> list[Run]:
        """Those whose last step is none of the component's."""
        by_arc: dict[tuple[int, int], list[Run]] = {}
        for run in (each for each in runs if self._component.counts(each[-1].after)):
            by_arc.setdefault((run[-1].before[0], run[-1].after[0]), []).append(run)
        found = []
        for arc, alike in by_arc.items():
            if arc not in self._arcs:
                return alike
            sides = ([run[-1].before for run in alike], [run[-1].after for run in alike])
            before, after = (
                evaluate(self._cells, np.array(s), [q.values[phase] for q in self._component.level])
                for s, phase in zip(sides, arc, strict=True)
            )
            found += [alike[n] for n in np.flatnonzero((before != after).any(axis=0)).tolist()]
        return found

    def free_steps(self, run: Run, measure: Measure) -> set[int]:
        """The positions at which, it seems, any outcome would do."""
        free: set[int] = set()
        for position in (n for n, step in enumerate(run) if step.outcomes):
            tries = (self._again(run, free | {position}) for _ in range(_OTHER_OUTCOMES_TRIED))
            if all(self._works(each, measure) for each in tries):
                free.add(position)
        return free

    def _again(self, run: Run, free: set[int]) -> Run:
        state, steps, at_random = run[0].before, list[Step](), drawn(self._rng.randrange)
        for position, step in enumerate(run):
            legal = self._engine.options(state)
            if isinstance(legal, Step) or state[0] != step.before[0] or step.move not in legal:
                break
            script = () if position in free else step.outcome_values
            if (step := self._engine.step(state, step.move, preferring(script, at_random))).fault:
                break
            steps.append(step)
            state = step.after
        return tuple(steps)

    def _works(self, run: Run, measure: Measure) -> bool:
        if self._leaving([(step,) for step in run]):
            return True
        ends = [step.after for step in run if self._is_back(step.after)]
        return bool(ends) and bool(next(self._lowers(run[0].before, ends, [measure])).any())


def _nth_outcome(number: int) -> Chance:
    def chance(odds: Odds) -> int:
        weights = odds.weights
        values = [v for v, n in zip(odds.values, weights, strict=True) if n] if weights else None
        faces = values or odds.values
        return faces[-1 - number % len(faces)]

    return chance
