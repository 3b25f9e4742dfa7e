"""A game as learners and solvers want it: its moves, views and results as numbers."""

from collections import Counter
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from engines.adapters.numbering import numbering_of
from engines.places import named_cells
from engines.standings import side_number
from engines.stepping.stepper import stepper_of
from engines.steps import Fault
from rulespec import Configuration, Spec, ir
from rulespec.diagnostics import Span, error, unknown
from rulespec.ir.analysis import reads_seat, reads_state

Reward = Literal["win", "score", "margin"]
# A spec's numbers may be far beyond what a 32-bit float holds.
_LARGEST = 10**30


def real(number: int) -> float:
    return float(max(-_LARGEST, min(number, _LARGEST)))


def _usual_reward(game: ir.Game) -> Reward:
    """Players with nobody to beat play for their score, if they have one."""
    if not game.is_cooperative:
        return "win" if game.players > 1 else "score"
    return "score" if game.ranking[0].value.low < game.ranking[0].value.high else "win"


class Feature(NamedTuple):
    name: str
    low: float
    high: float


class Encoding:
    """What all the episodes of one environment share."""

    def __init__(
        self, spec: Spec, configuration: Configuration, reward: str | None, max_moves: int
    ) -> None:
        self.spec, self.max_moves = spec, max_moves
        self.game = game = spec.game(configuration)
        self.reward = reward or _usual_reward(game)
        if self.reward not in get_args(Reward):
            raise unknown("reward", self.reward, Span(f"reward={reward}"), get_args(Reward))
        if max_moves < 1:
            raise error("flag", Span(f"max_moves={max_moves}"), "this is too few", "give 1 or more")
        self.stepper, self.numbering = stepper_of(game), numbering_of(game)
        self.cells = sorted(named_cells(game), key=lambda cell: cell.number)
        self.seats = [game.seats.label(seat) for seat in range(game.players)]

    def __deepcopy__(self, memo: object) -> "Encoding":
        return self

    @cached_property
    def features(self) -> list[Feature]:
        """What each number of an observation is."""
        cells, parts = self.cells, self.numbering.parts
        return [
            *(Feature(f"is {seat}", 0, 1) for seat in self.seats),
            *(Feature(f"actor is {seat}", 0, 1) for seat in self.seats),
            *(Feature(c.name, real(min(0, c.type.low)), real(max(1, c.type.high))) for c in cells),
            *(Feature(f"sees {cell.name}", 0, 1) for cell in cells if not cell.is_public),
            *(Feature(f"has chosen {number}", 0, self.numbering.longest) for number in parts),
        ]

    @property
    def reward_bounds(self) -> tuple[float, float]:
        if self.reward == "win":
            return -1 / (1 if self.game.has_common_results else max(1, self.game.players - 1)), 1
        low, high = self.score_bounds
        return (low, high) if self.reward == "score" else (low - high, high - low)

    @property
    def score_bounds(self) -> tuple[float, float]:
        """Of a score as a reward, where higher is always better."""
        key, sign = self.game.ranking[0].value, self.game.signs[0]
        ends = 0, sign * key.low, sign * key.high
        return real(min(ends)), real(max(ends))

    @property
    def utility(self) -> Literal["zero_sum", "identical", "general_sum"]:
        """What is sure of the seats' rewards, whatever the play."""
        game = self.game
        if game.is_cooperative and self.reward != "margin":
            is_level = self.reward == "win" or not reads_seat(game.ranking[0])
            return "identical" if is_level else "general_sum"
        if self.reward == "win" and game.has_common_results:
            return "zero_sum" if self._has_two_even_sides() else "general_sum"
        return "general_sum" if self.reward == "score" else "zero_sum"

    def _has_two_even_sides(self) -> bool:
        game, sides = self.game, self.game.sides
        if not sides or game.loss or reads_state(sides.of):
            return False
        seats = range(game.players)
        try:
            own = [self.stepper.engine.evaluate(sides.of, game.initial, (seat,)) for seat in seats]
        except Fault:
            return False
        sizes = Counter(side_number(game, *each) for each in enumerate(own))
        return [*sizes.values()] == [game.players / 2] * 2
