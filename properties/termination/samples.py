"""Pairs of consecutive states from real plays. A quantity that rises in one is no measure."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from engines.symbolic.cells import Cells
from engines.symbolic.smt.terms import Value
from properties.checker import Checker
from properties.graphs.cycles import Arc
from properties.hunts import simulation
from properties.proofs.samples import Rows, evaluator, hash_weights, narrowest
from rulespec import ir

_STATES = 60_000
_VALUES = 40_000_000
_VALUES_A_BATCH = 3_000_000
_MOST_OF_AN_ARC = 1500
# Of steps that raise and lower the same things, so many are kept. That leaves room for rare ones.
_MOST_ALIKE = 16


def evaluate(cells: Cells, states: Rows, values: Sequence[Value]) -> Rows:
    """A row for each value. Numbers beyond 64 bits come out wrong, which only spoils a guess."""
    found = np.zeros((len(values), len(states)), np.int64)
    read = evaluator(cells, states.T)
    with suppress(OverflowError):
        for row, value in enumerate(values):
            found[row] = read(value)
    return found


class StepSamples:
    """`pairs` holds the states before and after, by their two phases."""

    def __init__(self, checker: Checker) -> None:
        self._game = game = checker.game
        stored = (*game.variables, *game.zones)
        self._summary = [each.cell(at) for each in stored for at in each.instances()]
        self._weights = hash_weights(game)
        self._keys: dict[Arc, Rows] = {}
        self.pairs: dict[Arc, tuple[Rows, Rows]] = {}
        with suppress(OverflowError):
            for play in checker.saved_plays:
                self._add(np.array([s.after for s in play if not s.ends_play], np.int64))
            wanted = min(_STATES, _VALUES // game.cell_count) // 2
            for simulator in simulation.simulators(checker, max_moves=1000):
                for states in simulation.sampled(checker, simulator, wanted, _VALUES_A_BATCH):
                    self._add(states)

    def _add(self, states: Rows) -> None:
        """The declared state marks the start of another game."""
        if len(states) < 2:
            return
        hashes, phases = states @ self._weights, states[:, ir.PHASE_CELL]
        signs = np.sign(np.diff(states[:, self._summary], axis=0))
        keys = signs @ self._weights[self._summary] + (hashes[:-1] >> 40) % _MOST_ALIKE
        arcs = phases[:-1] * (self._game.over + 1) + phases[1:]
        arcs[hashes[1:] == hashes[0]] = -1
        narrow = narrowest(states)
        for code in np.unique(arcs[arcs >= 0]).tolist():
            arc, here = divmod(code, self._game.over + 1), np.flatnonzero(arcs == code)
            ours, first = np.unique(keys[here], return_index=True)
            before, after = (states[here[first] + n].astype(narrow) for n in (0, 1))
            if arc in self.pairs:
                ours = np.concatenate([self._keys[arc], ours])
                before = np.concatenate([self.pairs[arc][0], before])
                after = np.concatenate([self.pairs[arc][1], after])
            ours, first = (each[:_MOST_OF_AN_ARC] for each in np.unique(ours, return_index=True))
            self._keys[arc], self.pairs[arc] = ours, (before[first], after[first])
