"""What each seat plays for, and whether that gives the game one value."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from engines.agents.base import is_one_team
from engines.standings import Standings
from properties.solving.arenas import Floats
from properties.solving.results import Objective, Unsolvable
from rulespec import ir

# Results are whole numbers, or a win split among a few.
_SAME = 1e-9


def usual_objective(game: ir.Game) -> Objective:
    """The score, where there is nobody to beat and no way for a team to lose."""
    return "score" if game.players == 1 or (is_one_team(game) and not game.loss) else "win"


class Stakes:
    """`results` has a row for each of the `ends`, in which more is better for each seat."""

    def __init__(self, game: ir.Game, objective: Objective, ends: Iterable[Standings]) -> None:
        self._game, self._objective = game, objective
        self.sign = game.signs[0] if objective == "score" else 1
        rows = [each.scores if objective == "score" else each.wins for each in ends]
        self.results: Floats = self.sign * np.array(rows, float).reshape(-1, game.players)

    @property
    def unknown(self) -> tuple[float, float]:
        """The worst and the best that can come of a play whose end is not known."""
        key = self._game.ranking[0].value
        ends = (self.sign * key.low, self.sign * key.high) if self._objective == "score" else (0, 1)
        return min(ends), max(ends)

    @property
    def spread(self) -> float:
        return max(1.0, float(np.ptp(self.results, axis=0).max()))

    def teams(self, seats: Iterable[int]) -> list[list[int]]:
        """Those that always get the same."""
        found: dict[bytes, list[int]] = {}
        for seat in seats:
            found.setdefault(self.results[:, seat].tobytes(), []).append(seat)
        return [*found.values()]

    def total(self, seats: Sequence[int], *, loops: bool = False) -> float | None:
        """What they get together, if that is always the same."""
        rows = np.vstack([self.results, self.endless]) if loops else self.results
        sums = rows[:, seats].sum(axis=1)
        return float(sums[0]) if np.ptp(sums) < _SAME else None

    @cached_property
    def endless(self) -> Floats:
        """A play that never ends is a draw between rivals, and otherwise the worst result."""
        game, seats = self._game, [*range(self._game.players)]
        for rivals in ([team[0] for team in self.teams(seats)], seats):
            is_contest = len(rivals) > 1 and not game.is_cooperative
            if is_contest and (total := self.total(rivals)) is not None:
                return np.full(game.players, total / len(rivals))
        return np.zeros(game.players) if self._objective == "win" else self.results.min(axis=0)

    def sides(self, seats: Iterable[int], *, loops: bool = False) -> list[list[int]]:
        """One team at most, or two of which each loses what the other gains. May raise."""
        if len(teams := self.teams(seats)) > 2:
            raise Unsolvable(self._game, "three_rivals")
        if len(teams) == 2 and self.total([team[0] for team in teams], loops=loops) is None:
            raise Unsolvable(self._game, "no_single_value")
        return teams
