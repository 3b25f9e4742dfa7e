"""The former spelling of agents, until its last callers have moved to the agents' own modules."""

from typing import Any

from engines.agents import base
from engines.agents.registry import seat_agents
from engines.agents.roaming import RoamingAgent
from engines.agents.search import MAX_ITERATIONS, SearchAgent
from engines.agents.uniform import RandomAgent

__all__ = ["MAX_ITERATIONS", "Agent", "seat_agents"]


class Agent(base.Agent):
    def __new__(cls, strategy: str | None = None, iterations: int = 0, roams: bool = False) -> Any:
        if iterations:
            return SearchAgent(strategy, iterations)
        return (RoamingAgent if roams else RandomAgent)(strategy)

    def __init__(self, *arguments: object, **keywords: object) -> None: ...
