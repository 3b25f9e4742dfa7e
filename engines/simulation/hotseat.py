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
    ) -> None:
        self.game, self.seed = game, seed
        self.engine = Reference(game)
        self.steps = list(steps) or [first_step(self.engine, start, Stream(seed).chance)]
        # A game that was solved from where it was taken up is not solved before that.
        is_solved = any(isinstance(each, BestAgent) for each in players)
        self._fixed = len(steps) if is_solved else 0
        self.moves: list[Move] = []
        self.notices: list[str] = []
        # One that cannot be compiled is refused now, and not in the middle of the game.
        compiled = {each for each in players if each and each.needs_compiler}
        ready = {each: self._simulator(each, None).setup.agents[0] for each in compiled}
        self.players = [each and ready.get(each, each) for each in players]
        self._advance()

    @property
    def state(self) -> State:
        return self.steps[-1].after

    def play(self, move: Move) -> None:
        self.steps.append(self._step(move))
        self._advance()

    def undo(self) -> bool:
        """Back to before a person's last move. False if there has been none."""
        for index, step in reversed(list(enumerate(self.steps))[self._fixed :]):
            if step.move and step.actor is not None and self.players[step.actor] is None:
                del self.steps[index:]
                self._advance()
                return True
        return False

    def _step(self, move: Move | None) -> Step:
        return self.engine.step(self.state, move, Stream(self.seed, len(self.steps)).chance)

    def _advance(self) -> None:
        self.moves = []
        for step in play_on(self.engine, self.steps, self._take):
            self.steps.append(step)

    def _take(self, turn: Turn) -> Step | None:
        if turn.actor is None:
            return self._step(None)
        if agent := self.players[turn.actor]:
            return self._step(self._choice(agent, turn.actor, turn.moves))
        self.moves = turn.moves
        return None

    def _choice(self, agent: Agent, seat: int, legal: list[Move]) -> Move:
        for strategy in self.game.strategies:
            if strategy.name == agent.strategy:
                legal = self._allowed(strategy, legal)
        if len(legal) == 1:
            return legal[0]
        if agent.needs_compiler:
            simulator = self._simulator(agent, Opening.of(self.game, self.steps))
            return next(step.move for step in simulator.steps(len(self.steps)) if step.move)
        policy = agent.policy(Seat(self.game, seat, self.seed, len(self.steps), self.steps))
        return policy(self.state, legal)

    def _simulator(self, agent: Agent, start: Start) -> Simulator:
        agents = (agent,) * self.game.players
        made = Simulator(self.game, Setup(agents=agents, seed=self.seed, max_moves=1, start=start))
        self.notices += made.notices
        return made

    def _allowed(self, strategy: ir.Strategy, legal: list[Move]) -> list[Move]:
        """The notices name no move and no cause, which could give a hidden card away."""
        if any(strategy_faults(self.engine, strategy, self.state, legal)):
            self.notices.append(f"A test of the strategy `{strategy.name}` met a fault.")
        if not (allowed := allowed_moves(self.engine, strategy, self.state, legal)):
            self.notices.append(f"The strategy `{strategy.name}` allowed no move, so any was open.")
        return allowed or legal
