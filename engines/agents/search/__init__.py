"""`search`: information-set Monte Carlo tree search, in C alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from engines.agents.base import Agent, is_one_team
from rulespec import ir
from rulespec.diagnostics import Span, error

# Visits are counted in 32 bits.
MAX_ITERATIONS = 1_000_000_000
_GUESSING = ("memory.h", "dealing.h", "replays.h", "guesses.h")


class Guesser(Agent):
    """The part of `search` that guesses. It watches an opening, and never moves."""

    name = "guesser"
    headers = (*_GUESSING, "samples.h")
    observes = True


@dataclass(frozen=True)
class SearchAgent(Agent):
    name = "search"
    argument = "ITERATIONS"
    headers = (*_GUESSING, "search.h")
    observes = is_slow = True

    iterations: int = 1000

    @classmethod
    def parse(cls, argument: str, span: Span) -> Self:
        if not re.fullmatch("[0-9]{1,10}", argument) or not 1 <= int(argument) <= MAX_ITERATIONS:
            cause = f"the iterations must be a whole number from 1 to {MAX_ITERATIONS:,}"
            raise error("flag", span, cause, f"write `{cls()}`, for example")
        return cls(iterations=int(argument))

    @property
    def label(self) -> str:
        return f"{self.name}:{self.iterations}"

    def objection(self, game: ir.Game) -> str | None:
        """Its guess has a step for each real one, so it would know how many there were."""
        if unseen := next((action for action in game.actions if action.unseen), None):
            return f"`search` cannot guess at unseen actions, such as `{unseen.name}`"
        return None

    @classmethod
    def constants(cls, game: ir.Game) -> dict[str, int]:
        return {"COOPERATIVE": is_one_team(game)}

    def parameters(self, game: ir.Game) -> Sequence[int]:
        return [self.iterations]
