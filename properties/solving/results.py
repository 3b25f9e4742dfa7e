"""What solving a game gives, or why it gives nothing."""

from dataclasses import dataclass
from typing import Literal

from engines.steps import Breach
from rulespec import ir

Objective = Literal["win", "score"]
Method = Literal[
    "backward_induction", "interval_iteration", "sequence_form", "cfr_plus", "best_response"
]
Reason = Literal[
    "too_large",
    "three_rivals",
    "no_single_value",
    "partners_with_secrets",
    "loops_with_secrets",
    "never_ends",
    "broken",
]
Limit = Literal["states", "steps", "outcomes", "histories", "memory", "work"]


@dataclass(frozen=True)
class FirstMove:
    """`value` is that of the seat that makes it, if it is known, and `share` how often it does."""

    move: str
    value: float | None
    share: float


@dataclass(frozen=True)
class FirstChoice:
    """One of the situations in which best play first has a choice, and the `chance` of it.

    `sees` has what sets it apart from the others. The best `moves` come first.
    """

    seat: int
    chance: float
    sees: dict[str, str]
    moves: tuple[FirstMove, ...]


@dataclass(frozen=True, kw_only=True)
class Solution:
    """No seat's `value` is further than `error` from the truth.

    `first_choices` are the likeliest of so many `situations`. The moves `never_made` are open to
    best play at some point. If play can loop, `endless` is what each seat gets when it does so for
    ever. Some play meets the `breakdown`, but the bounds hold whatever comes of that.
    """

    game: ir.Game
    objective: Objective
    agents: tuple[str, ...]
    start: str | None = None
    value: tuple[float, ...]
    error: float
    method: Method
    states: int
    has_secrets: bool
    first_choices: tuple[FirstChoice, ...]
    situations: int
    never_made: tuple[str, ...]
    endless: tuple[float, ...] | None
    breakdown: Breach | None


class Unsolvable(Exception):
    """A game that is `too_large` has passed the `limit` of so `many`."""

    def __init__(
        self,
        game: ir.Game,
        reason: Reason,
        *,
        limit: Limit | None = None,
        many: int = 0,
        breakdown: Breach | None = None,
    ) -> None:
        super().__init__(reason)
        self.game, self.reason, self.limit, self.many = game, reason, limit, many
        self.breakdown, self.states = breakdown, 0

    @property
    def exit_code(self) -> int:
        return 1 if self.reason == "broken" else 3
