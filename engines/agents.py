"""Naming the agents that play a simulation."""

from collections.abc import Sequence
from dataclasses import dataclass

from rulespec import ir
from rulespec.diagnostics import Span, error, unknown


@dataclass(frozen=True)
class Agent:
    """With a `strategy`, it picks among the moves that this allows, unless there are none."""

    strategy: str | None = None

    def __str__(self) -> str:
        return "random" + (f"+{self.strategy}" if self.strategy else "")


def seat_agents(game: ir.Game, names: Sequence[str]) -> tuple[Agent, ...]:
    """One name fills every seat; several go by seat."""
    span = Span(f"--agents {','.join(names)}")
    if len(names) not in (1, game.players):
        cause = f"{len(names)} agents are named for {game.players} players"
        raise error("flag", span, cause, "name one agent for all seats, or one for each")
    agents = tuple(_agent(game, name.strip(), span) for name in names)
    return agents * game.players if len(agents) == 1 else agents


def _agent(game: ir.Game, name: str, span: Span) -> Agent:
    kind, has_strategy, strategy = name.partition("+")
    if kind != "random":
        raise unknown("agent", kind, span, ["random"])
    declared = [each.name for each in game.strategies]
    if has_strategy and strategy not in declared:
        raise unknown("strategy", strategy, span, declared)
    return Agent(strategy or None)
