"""Agents' moves and hints. They may take long, so they are worked out from a copy of the play."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Lock

from engines.agents.base import Agent
from engines.agents.best import BestAgent
from engines.agents.registry import seat_agents
from engines.agents.search import SearchAgent
from engines.agents.trained import TrainedAgent
from engines.play.loop import Opening, Start
from engines.progress import BAR
from engines.reference import Reference
from engines.silence import noticed
from engines.simulation.hotseat import Rivals
from engines.steps import Move
from reports.workbench.lines import Line
from reports.workbench.session import has_secrets
from rulespec import ir
from variants.runs.plans import ready


class Closing(Exception):
    pass


class Thinker:
    """`progress` is the share that is done of any training. Once `is_closing`, that stops."""

    def __init__(self) -> None:
        self.progress: float | None = None
        self.is_closing = Event()
        self._lock = Lock()
        self._game: ir.Game | None = None
        self._agents: dict[tuple[Agent, object], Agent] = {}

    def move(
        self, engine: Reference, line: Line, name: str, legal: list[Move], seed: int
    ) -> tuple[Move, list[str]]:
        """With any notices, which may rest on the agent's secrets."""
        rivals = Rivals(engine, seed)
        agent = self._prepared(rivals, line, seat_agents(line.game, [name])[0])
        return rivals.choice(agent, line.steps, legal, len(line.steps)), rivals.notices

    def hint(self, line: Line, seat: int, legal: list[Move]) -> Move:
        """It depends only on what the seat has seen, and so not on the seed or on unseen moves."""
        game, rivals = line.game, Rivals(Reference(line.game), seed=0)
        # With no history to guess from, `search` would take the secrets of a position as known.
        can_guess = not (SearchAgent().objection(game) or (line.opening and has_secrets(game)))
        agent = self._prepared(rivals, line, SearchAgent() if can_guess else TrainedAgent())
        return rivals.choice(agent, line.steps, legal, len(noticed(game, line.steps, seat)))

    def _prepared(self, rivals: Rivals, line: Line, agent: Agent) -> Agent:
        if not agent.needs_compiler and not isinstance(agent, BestAgent):
            return agent
        taken_up = line.steps[: line.inherited]
        is_solved_late = isinstance(agent, BestAgent) and taken_up[-1].kind != "start"
        start: Start = Opening.of(line.game, taken_up) if is_solved_late else None
        key = agent, is_solved_late and tuple(each.after for each in taken_up)
        with self._lock:
            if self._game is not line.game:
                self._game, self._agents = line.game, {}
            if key not in self._agents:
                BAR.set(self._bar)
                seated = ready(line.game, (agent,) * line.game.players, start)[0]
                self._agents[key] = rivals.prepared(seated)
            return self._agents[key]

    @contextmanager
    def _bar(self, label: str) -> Iterator[Callable[[int, int], None]]:
        def show(done: int, total: int) -> None:
            if self.is_closing.is_set():
                raise Closing
            self.progress = done / (total or 1)

        try:
            yield show
        finally:
            self.progress = None
