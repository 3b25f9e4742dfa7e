"""Naming the agents that play a simulation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from rulespec import ir
from rulespec.diagnostics import Span, error, unknown
from rulespec.ir.analysis import slots_read

DEFAULT_ITERATIONS = 1000
# Visits are counted in 32 bits.
MAX_ITERATIONS = 1_000_000_000
# A roaming agent's weights are the powers of 4 below this one.
ROAMING_LEVELS = 6


@dataclass(frozen=True)
class Agent:
    """It searches for so many `iterations` before each move, or with none moves at random.

    With a `strategy`, it picks among the moves that this allows, unless there are none.
    One that `roams` is for hunts: it picks an action by weights drawn anew for each game, and then
    one of its moves, which reaches corners that uniform play misses.
    """

    strategy: str | None = None
    iterations: int = 0
    roams: bool = False

    @property
    def searches(self) -> bool:
        return self.iterations > 0

    def __str__(self) -> str:
        unsearching = "roaming" if self.roams else "random"
        kind = f"search:{self.iterations}" if self.searches else unsearching
        return kind + (f"+{self.strategy}" if self.strategy else "")


def is_cooperative(game: ir.Game) -> bool:
    """Whether the ranking is the same for every seat, by its very wording."""
    seat_is_read = (key.parameters[0].slot in slots_read(key.value) for key in game.ranking)
    return game.players == 1 or not any(seat_is_read)


def key_weights(game: ir.Game) -> list[float]:
    """They sum the ranking's keys to one number, in which a later key only breaks ties."""
    weights = [Fraction(1)]
    for key in game.ranking[1:]:
        weights.append(weights[-1] / (key.value.high - key.value.low + 1))
    return list(map(float, weights))


def seat_agents(game: ir.Game, names: Sequence[str]) -> tuple[Agent, ...]:
    """One name fills every seat; several go by seat."""
    span = Span(f"--agents {','.join(names)}")
    if len(names) not in (1, game.players):
        cause = f"{len(names)} agents are named for {game.players} players"
        raise error("flag", span, cause, "name one agent for all seats, or one for each")
    agents = tuple(_agent(game, name.strip(), span) for name in names)
    return agents * game.players if len(agents) == 1 else agents


def _agent(game: ir.Game, name: str, span: Span) -> Agent:
    player, has_strategy, strategy = name.partition("+")
    iterations = _iterations(player, span)
    declared = [each.name for each in game.strategies]
    if has_strategy and strategy not in declared:
        raise unknown("strategy", strategy, span, declared)
    return Agent(strategy or None, iterations)


def _iterations(player: str, span: Span) -> int:
    kind, has_number, number = player.partition(":")
    if kind not in ("random", "search"):
        raise unknown("agent", kind, span, ["random", "search"])
    if not has_number:
        return DEFAULT_ITERATIONS if kind == "search" else 0
    if kind == "random":
        hint = f"write `random`, or `search:{DEFAULT_ITERATIONS}`"
        raise error("flag", span, "`random` takes no number of iterations", hint)
    if not re.fullmatch("[0-9]{1,10}", number) or not 1 <= int(number) <= MAX_ITERATIONS:
        cause = f"the iterations must be a whole number from 1 to {MAX_ITERATIONS:,}"
        raise error("flag", span, cause, f"write `search:{DEFAULT_ITERATIONS}`, for example")
    return int(number)
