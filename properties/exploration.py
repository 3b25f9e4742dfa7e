"""Exact figures, by walking every state of a small game."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from operator import mul
from random import Random
from typing import Literal, NamedTuple, TypeVar

from engines import views
from engines.play import replays
from engines.play.loop import play_out
from engines.reference import Reference
from engines.reference.engine import probability
from engines.steps import Breach, Move, State, Step
from properties.verdicts import Finding, Witness
from rulespec import Configuration, Spec, ir

MAX_STATES = 100_000
# Walking takes time for each step and memory for each cell, whatever the number of states.
_STEPS_FOR_A_STATE = 10
_CELLS_FOR_A_STATE = 200
_PROBES = 10
_PROBE_MOVES = 200
# A walk that gets this far takes seconds, so it is worth a compilation to learn if it is hopeless.
_SECOND_THOUGHTS = 6000
_SAMPLES_FOR_A_STATE = 5
_GAMES_A_SAMPLE = 100
# `branching` is right on average, so it is rarely too high by this factor.
GUESS_MARGIN = 1000

N = TypeVar("N", bound=Hashable)
V = TypeVar("V")


@dataclass(frozen=True)
class Exploration:
    """Expectations are under `random` agents. Lists go by seat."""

    game: ir.Game
    states: int
    plays: int
    expected_score: tuple[Fraction, ...]
    win_rate: tuple[Fraction, ...]
    expected_moves: Fraction
    information_sets: tuple[int, ...]


class Unexplorable(Exception):
    """There are no exact figures. `witness` is the play that is endless or `broken`."""

    def __init__(
        self,
        game: ir.Game,
        reason: Literal["too_large", "endless", "broken"],
        detail: str,
        witness: Witness | None = None,
    ) -> None:
        super().__init__(detail)
        self.game, self.reason, self.detail, self.witness = game, reason, detail, witness

    @property
    def exit_code(self) -> int:
        return 1 if self.reason == "broken" else 3


class _Edge(NamedTuple):
    move: Move | None
    odds: Fraction
    after: State
    # What each seat is told and sees of the move, as a number that is equal for equal news.
    news: tuple[int, ...]


class _Outlook(NamedTuple):
    plays: int
    # Each seat's score, each seat's share of the win, and then the moves.
    expected: tuple[Fraction, ...]


def explore(
    spec: Spec,
    configuration: Configuration | None = None,
    *,
    max_states: int = MAX_STATES,
    progress: Callable[[int, int], None] | None = None,
) -> Exploration:
    """May raise `Unexplorable`. Progress counts towards `max_states`."""
    game = spec.game(configuration or Configuration())
    walk = _Walk(spec, game, max_states, progress)
    walk.probe()
    walk.run()
    plays, expected = _folded(game.initial, walk.successors, walk.outlook)
    seats = game.players
    sets = tuple(walk.information_sets(seat) for seat in range(seats))
    return Exploration(
        game, len(walk.edges), plays, expected[:seats], expected[seats:-1], expected[-1], sets
    )


def branching(step: Step) -> int:
    """A guess at how many outcomes the step has, from the choices along this one."""
    return prod(
        sum(map(bool, odds.weights)) if odds.weights else odds.total for odds, _ in step.outcomes
    )


def _folded(root: N, under: Callable[[N], list[N]], join: Callable[[N, list[V]], V]) -> V:
    """Joins each node's value from those under it, once a node. Plays outrun Python's stack."""
    values: dict[N, V] = {}
    waiting: list[tuple[N, list[N] | None]] = [(root, None)]
    while waiting:
        node, children = waiting.pop()
        if children is not None:
            values[node] = join(node, [values[child] for child in children])
        elif node not in values:
            children = under(node)
            waiting += [(node, children), *((child, None) for child in children)]
    return values[root]


class _Walk:
    def __init__(
        self,
        spec: Spec,
        game: ir.Game,
        max_states: int,
        progress: Callable[[int, int], None] | None,
    ) -> None:
        self.spec, self.game, self.progress = spec, game, progress
        self.engine = Reference(game, audit=False)
        self.max_states = max(
            1, min(max_states, max_states * _CELLS_FOR_A_STATE // game.cell_count)
        )
        self.work_left = max_states * _STEPS_FOR_A_STATE
        self.edges: dict[State, list[_Edge]] = {}
        self._known_news: dict[Hashable, tuple[int, ...]] = {}
        self._numbers: dict[Hashable, int] = {}

    def probe(self) -> None:
        """A few random plays show at once that most real games are hopeless."""
        random = Random(0)
        for _ in range(_PROBES):
            for step in play_out(
                self.engine,
                lambda state, seat, moves: random.choice(moves),
                lambda odds: odds.at(random.randrange(odds.total)),
                max_moves=_PROBE_MOVES,
            ):
                if (ways := branching(step)) > self.work_left * GUESS_MARGIN:
                    size = f"some 10^{int(ways.bit_length() * 0.301)}"
                    detail = f"one step in `{self.engine.phase(step.before).name}` has {size}"
                    raise Unexplorable(self.game, "too_large", f"{detail} outcomes")

    def run(self) -> None:
        """Depth first, so that a state met again on the way down is a loop."""
        path: list[Step] = []
        depths: dict[State, int] = {}
        untried: list[Iterator[Step]] = [iter([self.engine.start()])]
        while untried:
            if (step := next(untried[-1], None)) is None:
                untried.pop()
                if path:
                    del depths[path.pop().after]
            elif step.ends_play:
                breach = step.breaches[-1]
                witness = self._witness([*path, step], breach)
                raise Unexplorable(self.game, "broken", breach.message, witness)
            elif step.after in depths:
                detail = "a play can return to an earlier state, and so go on for ever"
                breach = Breach("terminates", self.engine.phase(step.after).span, detail)
                witness = self._witness([*path, step], breach, len(path) - depths[step.after])
                raise Unexplorable(self.game, "endless", detail, witness)
            elif step.after not in self.edges:
                self._admit(step.after)
                depths[step.after] = len(path)
                path.append(step)
                untried.append(self._steps(step.after))

    def _admit(self, state: State) -> None:
        walked = len(self.edges)
        if walked == self.max_states or (walked == _SECOND_THOUGHTS and self._overflows()):
            detail = f"it has more than {self.max_states:,} states"
            raise Unexplorable(self.game, "too_large", detail)
        self.edges[state] = []
        if self.progress and len(self.edges) % 500 == 0:
            self.progress(len(self.edges), self.max_states)

    def _overflows(self) -> bool:
        """Whether random play meets too many states, which the native engine shows far sooner."""
        from engines.agents.seating import Agent
        from engines.simulation.simulator import Setup, Simulator

        setup = Setup(agents=(Agent(),) * self.game.players, max_moves=_PROBE_MOVES)
        simulator = Simulator(self.game, setup, games=1)
        met: set[int] = set()
        first, left = 0, _SAMPLES_FOR_A_STATE * self.max_states
        with suppress(OverflowError):
            while simulator.engine == "native" and left > 0 and len(met) <= self.max_states:
                states = simulator.states(range(first, first := first + _GAMES_A_SAMPLE))
                met.update(hash(state.tobytes()) for state in states)
                left -= len(states) + _GAMES_A_SAMPLE
        return len(met) > self.max_states

    def _spend(self, work: int) -> None:
        self.work_left -= work
        if self.work_left < 0:
            detail = f"its {len(self.edges):,} states so far are joined in too many ways"
            raise Unexplorable(self.game, "too_large", detail)

    def _steps(self, state: State) -> Iterator[Step]:
        for step in self.engine.steps_from(state):
            if step.kind != "halt":
                self._spend(1)
                edge = _Edge(step.move, probability(step), step.after, self._news(step))
                self.edges[state].append(edge)
            yield step

    def _news(self, step: Step) -> tuple[int, ...]:
        key = (step.before[ir.PHASE_CELL], step.actor, step.move, *step.events)
        if key not in self._known_news:
            observed = (views.observe(self.game, step, seat) for seat in range(self.game.players))
            self._known_news[key] = tuple(self._number(o._replace(cells=())) for o in observed)
        return self._known_news[key]

    def _number(self, thing: Hashable) -> int:
        return self._numbers.setdefault(thing, len(self._numbers))

    def _witness(self, steps: list[Step], breach: Breach, loop: int = 0) -> Witness:
        saved = replays.record(self.spec, self.game, steps, check=breach.check, loop=loop)
        (replayed,) = replays.replay(saved, spec=self.spec).plays
        return Witness(Finding(tuple(replayed), breach, loop=loop), saved)

    def successors(self, state: State) -> list[State]:
        return [edge.after for edge in self.edges[state]]

    def outlook(self, state: State, following: list[_Outlook]) -> _Outlook:
        if not (edges := self.edges[state]):
            winners = self.engine.winners(state)
            scores = [Fraction(keys[0]) for keys in self.engine.ranking(state)]
            shares = [Fraction(seat in winners, len(winners)) for seat in range(len(scores))]
            return _Outlook(1, (*scores, *shares, Fraction(0)))
        odds = [edge.odds for edge in edges]
        # The odds add up to one for each legal move.
        choices = sum(odds, Fraction())
        *sums, moves = (
            sum(map(mul, odds, column), Fraction()) / choices
            for column in zip(*(each.expected for each in following), strict=True)
        )
        plays = sum(each.plays for each in following)
        return _Outlook(plays, (*sums, moves + (edges[0].move is not None)))

    def information_sets(self, seat: int) -> int:
        """Counts the histories that `seat` can tell apart, and acts after.

        What follows a history depends only on the states that it leaves possible, so histories
        that leave the same ones are counted together.
        """
        sights = {state: self._number(self._sight(state, seat)) for state in self.edges}

        def split(possible: frozenset[State]) -> list[frozenset[State]]:
            by_news = defaultdict(set)
            for state in possible:
                self._spend(1)
                for edge in self.edges[state]:
                    by_news[edge.news[seat], sights[edge.after]].add(edge.after)
            return [frozenset(states) for states in by_news.values()]

        def count(possible: Iterable[State], later: list[int]) -> int:
            return sum(later) + (self.engine.actor(next(iter(possible))) == seat)

        return _folded(frozenset([self.game.initial]), split, count)

    def _sight(self, state: State, seat: int) -> Hashable:
        actor = self.engine.actor(state)
        own_moves = tuple(dict.fromkeys(edge.move for edge in self.edges[state]))
        return views.view(self.game, state, seat), actor, own_moves if actor == seat else ()
