"""A game in which people sit at some of the seats, and may take moves back."""

from collections.abc import Sequence

from engines.agents.base import Agent, Seat
from engines.agents.best import BestAgent
from engines.agents.registry import seat_agents
from engines.agents.strategies import allowed_moves, strategy_faults
from engines.chance import Stream
from engines.play.loop import Opening, Start, Turn, first_step, play_on
from engines.reference import Reference
from engines.simulation.simulator import Setup, Simulator
from engines.steps import Move, State, Step
from rulespec import ir
from rulespec.diagnostics import Span, error

HUMAN = "human"


def seat_players(game: ir.Game, given: str | None) -> tuple[Agent | None, ...]:
    """None is a person. One agent's name takes every seat but the first."""
    names = typed = [name.strip() for name in (given or "random").split(",")]
    if len(names) == 1:
        names = [HUMAN, *names * (game.players - 1)]
    agents = seat_agents(game, ["random" if name == HUMAN else name for name in names], typed)
    if HUMAN not in names:
        hint = f"name one seat `{HUMAN}`, or watch agents play with `rulespec simulate`"
        raise error("flag", Span(f"--agents {given}"), "no seat is left for you", hint)
    return tuple(None if name == HUMAN else each for name, each in zip(names, agents, strict=True))


class Rivals:
    """The agents of one game, asked for one move at a time."""

    def __init__(self, engine: Reference, seed: int) -> None:
        self._engine, self._game, self._seed = engine, engine.game, seed
        self.notices: list[str] = []

    def prepared(self, agent: Agent) -> Agent:
        """Compiled and trained, if it needs to be."""
        return self._simulator(agent, None).setup.agents[0] if agent.needs_compiler else agent

    def choice(self, agent: Agent, steps: Sequence[Step], legal: list[Move], luck: int) -> Move:
        """Its move after the `steps`. Its random numbers depend on the seed and on `luck`."""
        state = steps[-1].after
        for strategy in self._game.strategies:
            if strategy.name == agent.strategy:
                legal = self._allowed(strategy, state, legal)
        if len(legal) == 1:
            return legal[0]
        if agent.needs_compiler:
            simulator = self._simulator(agent, Opening.of(self._game, steps))
            return next(step.move for step in simulator.steps(luck) if step.move)
        seat = self._engine.actor(state)
        assert seat is not None
        return agent.policy(Seat(self._game, seat, self._seed, luck, steps))(state, legal)

    def _simulator(self, agent: Agent, start: Start) -> Simulator:
        agents = (agent,) * self._game.players
        made = Simulator(
            self._game, Setup(agents=agents, seed=self._seed, max_moves=1, start=start)
        )
        self.notices += made.notices
        return made

    def _allowed(self, strategy: ir.Strategy, state: State, legal: list[Move]) -> list[Move]:
        """The notices name no move and no cause, which could give a hidden card away."""
        if any(strategy_faults(self._engine, strategy, state, legal)):
            self.notices.append(f"A test of the strategy `{strategy.name}` met a fault.")
        if not (allowed := allowed_moves(self._engine, strategy, state, legal)):
            self.notices.append(f"The strategy `{strategy.name}` allowed no move, so any was open.")
        return allowed or legal


class Hotseat:
    """`moves` are those open to the person who is to act, and empty once play has stopped.

    Chance depends on the seed and the step's number, so taking a move back rerolls nothing.
    """

    def __init__(
        self,
        game: ir.Game,
        players: Sequence[Agent | None],
        seed: int,
        steps: Sequence[Step] = (),
        start: Start = None,
        *,
        paused: bool = False,
    ) -> None:
        """If it is `paused`, no step is made until it is told to `advance`."""
        self.game, self.seed = game, seed
        self.engine = Reference(game)
        self.steps = list(steps) or [first_step(self.engine, start, Stream(seed).chance)]
        # A game that was solved from where it was taken up is not solved before that.
        is_solved = any(isinstance(each, BestAgent) for each in players)
        self._fixed = len(steps) if is_solved else 0
        self.moves: list[Move] = []
        self.rivals = Rivals(self.engine, seed)
        self.notices = self.rivals.notices
        # One that cannot be compiled is refused now, and not in the middle of the game.
        ready = {each: self.rivals.prepared(each) for each in set(players) if each}
        self.players = [each and ready[each] for each in players]
        if not paused:
            self.advance()

    @property
    def state(self) -> State:
        return self.steps[-1].after

    def play(self, move: Move) -> None:
        self.steps.append(self._step(move))
        self.advance()

    def undo(self) -> bool:
        """Back to before a person's last move. False if there has been none."""
        for index, step in reversed(list(enumerate(self.steps))[self._fixed :]):
            if step.move and step.actor is not None and self.players[step.actor] is None:
                del self.steps[index:]
                self.advance()
                return True
        return False

    def advance(self) -> None:
        """To a person's turn, or as far as play goes."""
        self.moves = []
        for step in play_on(self.engine, self.steps, self._take):
            self.steps.append(step)

    def _step(self, move: Move | None) -> Step:
        return self.engine.step(self.state, move, Stream(self.seed, len(self.steps)).chance)

    def _take(self, turn: Turn) -> Step | None:
        if turn.actor is None:
            return self._step(None)
        if agent := self.players[turn.actor]:
            return self._step(self.rivals.choice(agent, self.steps, turn.moves, len(self.steps)))
        self.moves = turn.moves
        return None
