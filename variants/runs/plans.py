"""How many games to play, who plays them, and where."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from os import PathLike
from typing import TypedDict

from engines.agents.base import Agent
from engines.agents.best import BestAgent
from engines.agents.registry import seat_agents
from engines.play.loop import MAX_MOVES, Start
from engines.simulation.simulator import Setup
from rulespec import Configuration, InputError, ir
from rulespec.diagnostics import Span, error, unknown

GAMES = 10_000
# A slow agent may play thousands of games in its head for each real one.
SLOW_GAMES = 200
ENGINES = ("native", "reference")
# Seeds and game numbers are 64-bit words in the native engine.
_MOST = 2**63 - 1

Progress = Callable[[int, int], None]
# The name of a position, the path of a replay, or a replay.
Origin = str | PathLike[str] | dict[str, object]


class Options(TypedDict, total=False):
    """The keywords that every study takes. They mean what the command line's flags mean."""

    games: int | None
    agents: str | Sequence[str]
    seed: int
    max_moves: int
    engine: str | None
    jobs: int | None
    scheduler: str | None
    progress: Progress | None


@dataclass(frozen=True, kw_only=True)
class Plan:
    games: int | None = None
    agents: str | Sequence[str] = "random"
    seed: int = 0
    max_moves: int = MAX_MOVES
    engine: str | None = None
    jobs: int | None = None
    scheduler: str | None = None
    progress: Progress | None = None

    def __post_init__(self) -> None:
        require_range("--games", self.games, 1)
        require_range("--seed", self.seed, 0)
        require_range("--max-moves", self.max_moves, 1)
        require_range("--jobs", self.jobs, 1)
        if self.engine is not None and self.engine not in ENGINES:
            raise unknown("engine", self.engine, Span(f"--engine {self.engine}"), ENGINES)

    def games_for(self, setup: Setup, usual: int = GAMES) -> int:
        return self.games or (SLOW_GAMES if setup.is_slow else usual)

    @property
    def agent_names(self) -> Sequence[str]:
        return self.agents.split(",") if isinstance(self.agents, str) else self.agents

    def seated(self, configuration: Configuration) -> Configuration:
        """A list of agents says how many play."""
        if len(self.agent_names) > 1 and configuration.players is None:
            return replace(configuration, players=len(self.agent_names))
        return configuration

    def setup(self, game: ir.Game, start: Start = None) -> Setup:
        agents = ready(game, seat_agents(game, self.agent_names), start)
        return Setup(agents=agents, seed=self.seed, max_moves=self.max_moves, start=start)


def ready(game: ir.Game, agents: tuple[Agent, ...], start: Start) -> tuple[Agent, ...]:
    """The game is solved, if `best` is among them."""
    if not any(isinstance(each, BestAgent) for each in agents):
        return agents
    from properties.solving.results import Unsolvable
    from properties.solving.tables import StartIsSecret, with_tables

    try:
        return with_tables(game, agents, start)
    except Unsolvable as refusal:
        cause = f"`best` cannot play a game that is not solved ({refusal.reason.replace('_', ' ')})"
        hint = "`trained` plays any game, and `rulespec solve` says more"
    except StartIsSecret:
        cause = "`best` would know the secrets of that position"
        hint = "start from a replay of a whole game, or choose `trained`"
    raise error("flag", Span("--agents best"), cause, hint)


@contextmanager
def attributed_to(flag: str, *places: str) -> Iterator[None]:
    """Puts a mistake at one of `places`, such as `--set x=1`, down to the flag that was used."""
    try:
        yield
    except InputError as problem:
        moved = (
            replace(each, span=Span(f"{flag} {each.span.file.partition(' ')[2]}"))
            if each.span.file in places
            else each
            for each in problem.diagnostics
        )
        raise InputError(*moved) from None


def require_range(flag: str, value: int | None, lowest: int) -> None:
    if value is not None and not lowest <= value <= _MOST:
        hint = f"give a whole number from {lowest} to {_MOST:,}"
        raise error("flag", Span(f"{flag} {value}"), "this is out of range", hint)
