"""Proving that a slip changes no play."""

from engines.steps import Step
from engines.work import Budget
from properties.auditing.differences import Slipped
from properties.equivalence.identity import are_identical
from properties.equivalence.induction import prove_by_induction
from properties.equivalence.walk import walk_in_step
from rulespec import Spec, ir

# From the plainest.
METHODS = "identical", "exhaustive", "z3"
_SHORT_WALK, _LONG_WALK, _CELLS_WALKED = 800, 8000, 400_000
_SECONDS, _SECONDS_IF_LARGE, _LARGE_CELLS = 1.5, 0.7, 150


class Harmless:
    """For the slips of one `game`."""

    def __init__(self, spec: Spec, game: ir.Game) -> None:
        self._spec, self._itself = spec, Slipped(game, game)
        self._budget = Budget(_SECONDS if game.cell_count < _LARGE_CELLS else _SECONDS_IF_LARGE)
        self._most_steps = _CELLS_WALKED // game.cell_count
        self._is_walked: dict[int, bool] = {}

    def proof(self, pair: Slipped) -> tuple[str | None, list[Step] | None]:
        """How the two were shown to be one game, or else perhaps a play on which they differ."""
        if are_identical(*pair.games):
            return "identical", None
        if not self._can_walk(_SHORT_WALK):
            found = prove_by_induction(self._spec, pair, self._budget, unrolling=0.5)
            if found.is_proved or found.counterexample or not self._can_walk(_LONG_WALK):
                return "z3" if found.is_proved else None, found.counterexample
        found = walk_in_step(pair, most_steps=_LONG_WALK)
        return "exhaustive" if found.is_proved else None, found.counterexample

    def _can_walk(self, steps: int) -> bool:
        if steps not in self._is_walked:
            most = min(steps, self._most_steps)
            self._is_walked[steps] = walk_in_step(self._itself, most_steps=most).is_proved
        return self._is_walked[steps]
