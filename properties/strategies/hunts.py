"""Looking for real plays that reach a claim's `from`, and then beat the strategy."""

from collections.abc import Iterable, Sequence

from engines.agents.weighted import WeightedAgent
from engines.simulation.simulator import Setup, Simulator
from engines.steps import State, Step
from properties.checker import Checker
from properties.hunts import simulation
from properties.hunts.scripts import shrunk
from properties.kernel.proofs import Proof
from properties.kernel.strategies.exhaustive import ClaimWalk
from properties.kernel.strategies.monitor import ClaimMonitor
from properties.proofs.samples import Samples
from properties.verdicts import Finding, Method

_MOST_OPENINGS = 40
_OPENINGS_A_PLAY = 3
_MOVES_FROM_AN_OPENING = 150
_MOVES_FROM_THE_START = 500
# Listing the moves that a strategy allows is slow, so it is done in only one of these.
_GAMES_FROM_AN_OPENING = 4


class ClaimHunt:
    """`openings` are plays that end where `from` holds. `samples` are where the claim binds."""

    def __init__(self, checker: Checker, monitor: ClaimMonitor) -> None:
        self._checker, self._monitor = checker, monitor
        self._status = checker.statuses[monitor.check]
        self.openings: dict[State, Sequence[Step]] = {}
        self.samples = Samples(checker.game)
        self.games = self._rounds = 0

    @property
    def _goes_on(self) -> bool:
        return self._checker.has_time and not self._status.is_settled

    def read(self, steps: Iterable[Step], method: Method, *, shrink: bool = True) -> None:
        """Learns what it can from a play that begins in the declared state."""
        checker, monitor, play = self._checker, self._monitor, [*steps]
        bound = [end for end, (_, binds) in enumerate(monitor.bound(play)) if binds]
        self._sample([play[end].after for end in bound if not monitor.breach(play[end].after)])
        starts = [end for end in bound if monitor.starts(play[end].after)]
        for end in starts[:: 1 + len(starts) // _OPENINGS_A_PLAY]:
            if len(self.openings) < _MOST_OPENINGS:
                self.openings.setdefault(play[end].after, play[: end + 1])
        for finding in monitor.findings(play):
            if checker.is_new(finding):
                checker.found(self._shrunk(finding) if shrink else finding, method)

    def _sample(self, states: Sequence[State]) -> None:
        self.samples.add_states([self._checker.game.initial, *states])

    def _shrunk(self, finding: Finding) -> Finding:
        checker, is_alike = self._checker, self._checker.alike(finding)

        def judge(steps: Iterable[Step]) -> Finding | None:
            found = self._monitor.findings(steps) if checker.has_time else ()
            return next(filter(is_alike, found), None)

        return shrunk(checker.engine, finding, judge)

    def _strategy_simulator(self, start: State | None, moves: int) -> Simulator:
        checker, monitor = self._checker, self._monitor
        agents = [WeightedAgent()] * checker.game.players
        agents[monitor.claim.player] = WeightedAgent(monitor.strategy.name)
        setup = Setup(agents=tuple(agents), seed=checker.seed, max_moves=moves, start=start)
        return simulation.simulator_for(checker, setup)

    def seek_openings(self, states: int) -> None:
        """In plays of any kind, and in those where the player keeps to the strategy throughout."""
        free = simulation.simulators(self._checker, max_moves=_MOVES_FROM_THE_START)
        for simulator in (*free, self._strategy_simulator(None, _MOVES_FROM_THE_START)):
            left, found, number = states // 3, 0, self.games
            while left > 0 and found < _MOST_OPENINGS // 8 and self._goes_on:
                played = simulation.states_of(simulator, number)
                if any(map(self._monitor.starts, played)):
                    self.read(simulator.steps(number), "simulation")
                    found += 1
                left, number, self.games = left - len(played) - 20, number + 1, self.games + 1

    def play_on(self, states: int) -> None:
        """From each opening in turn, and from those that these plays add."""
        simulators: dict[State, Simulator] = {}
        while states > 0 and self.openings and self._goes_on:
            numbers = range(self._rounds, self._rounds + _GAMES_FROM_AN_OPENING)
            self._rounds = numbers.stop
            for start, opening in [*self.openings.items()]:
                if start not in simulators:
                    simulators[start] = self._strategy_simulator(start, _MOVES_FROM_AN_OPENING)
                for number in numbers:
                    states -= 20 + self._play(opening, simulators[start], number)
                    if states <= 0 or not self._goes_on:
                        return

    def _play(self, opening: Sequence[Step], simulator: Simulator, number: int) -> int:
        """Gives the number of states judged."""
        states, monitor = simulation.states_of(simulator, number), self._monitor
        self.games += 1
        for end, state in enumerate(states):
            is_judged = number % _GAMES_FROM_AN_OPENING == 0 or not monitor.keeps(state)
            if is_judged and (breach := monitor.breach(state)):
                if self._checker.is_new(Finding((Step("start", state, state),), breach)):
                    self.read([*opening, *simulator.steps(number)[1 : end + 1]], "simulation")
                states = states[:end]
                break
        self._sample(states)
        return len(states)

    def read_graph(self) -> Proof | None:
        """A proof, if the graph is whole and there was time to judge it all."""
        checker, graph = self._checker, self._checker.graph
        judged = ClaimWalk(graph, self._monitor.strategy)
        for number in judged.starts[: max(0, _MOST_OPENINGS - len(self.openings))]:
            self.openings.setdefault(graph.states[number], graph.play_to(number))
        for source, breach, _ in judged.walk.grow():
            if not self._goes_on:
                return None
            if breach:
                state = graph.states[judged.walk.nodes[source]]
                if checker.is_new(Finding((Step("start", state, state),), breach)):
                    self.read(judged.play_to(source), "exhaustive")
        return judged.proof()
