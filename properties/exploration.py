"""Exact figures, by walking every state of a small game."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from operator import mul
from random import Random
from typing import Literal, NamedTuple

from engines import causes, views
from engines.play import replays
from engines.play.loop import random_play
from engines.reference import Reference
from engines.reference.engine import probability
from engines.silence import is_silent
from engines.steps import Breach, Move, State, Step
from properties.graphs.states import branching, has_far_more_outcomes
from properties.graphs.walk import DepthFirstWalk
from properties.verdicts import Finding, Witness
from rulespec import Configuration, Spec, ir

MAX_STATES = 100_000
# Walking takes time for each step and memory for each cell, whatever the number of states.
_STEPS_FOR_A_STATE = 10
_CELLS_FOR_A_STATE = 200
_PROBES = 10
_PROBE_MOVES = 200
# A walk that gets this far takes seconds, so it is worth a compilation to learn if it is hopeless.
_STATES_BEFORE_SAMPLING = 6000
_SAMPLES_FOR_A_STATE = 5
_GAMES_A_SAMPLE = 100


@dataclass(frozen=True)
class Exploration:
    """Expectations are under `random` agents. Lists go by seat.

    `win_rate` splits a win among its seats, and `wins` among its sides.
    """

    game: ir.Game
    states: int
    plays: int
    expected_score: tuple[Fraction, ...]
    win_rate: tuple[Fraction, ...]
    expected_moves: Fraction
    information_sets: tuple[int, ...]
    wins: tuple[Fraction, ...]
    side_wins: dict[str, Fraction]

    @property
    def all_lose(self) -> Fraction:
        return 1 - sum(self.win_rate, Fraction())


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
    target: int
    # What each seat is told and sees of the move, as a number that is equal where that is.
    observed: tuple[int | None, ...]


class _Value(NamedTuple):
    plays: int
    # Each seat's score, share of the win and wins, each side's wins, and then the moves.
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
    explorer = _Explorer(spec, game, max_states)
    explorer.probe()
    explorer.run(progress)
    plays, expected = explorer.walk.fold(explorer.value)
    seats, states = game.players, len(explorer.walk.nodes)
    sets = tuple(explorer.information_sets(seat) for seat in range(seats))
    scores, shares, wins = (expected[n * seats : (n + 1) * seats] for n in range(3))
    sides = dict(zip(game.rival_sides, expected[3 * seats : -1], strict=True))
    return Exploration(game, states, plays, scores, shares, expected[-1], sets, wins, sides)


class _Explorer:
    def __init__(self, spec: Spec, game: ir.Game, max_states: int) -> None:
        self.spec, self.game = spec, game
        self.engine = Reference(game, audit=False)
        self.max_states = max(
            1, min(max_states, max_states * _CELLS_FOR_A_STATE // game.cell_count)
        )
        self.work_left = max_states * _STEPS_FOR_A_STATE
        self.start = self.engine.start()
        self.walk = DepthFirstWalk(self.start.after, self._successors)
        self.edges: dict[int, list[_Edge]] = defaultdict(list)
        self._observations: dict[Hashable, tuple[int, ...]] = {}
        self._numbers: dict[Hashable, int] = {}

    def probe(self) -> None:
        """A few random plays show at once that most real games are hopeless."""
        random = Random(0)
        for _ in range(_PROBES):
            for step in random_play(self.engine, random.randrange, max_moves=_PROBE_MOVES):
                if has_far_more_outcomes(step, self.work_left):
                    size = f"some 10^{int(branching(step).bit_length() * 0.301)}"
                    detail = f"one step in `{self.engine.phase(step.before).name}` has {size}"
                    raise Unexplorable(self.game, "too_large", f"{detail} outcomes")

    def run(self, progress: Callable[[int, int], None] | None) -> None:
        if self.start.ends_play:
            raise self._broken([self.start])
        for most_states in (min(_STATES_BEFORE_SAMPLING, self.max_states), self.max_states):
            shown = len(self.walk.nodes)
            for source, step, target in self.walk.grow(most_nodes=most_states):
                self._read(source, step, target)
                if progress and shown < len(self.walk.nodes) and len(self.walk.nodes) % 500 == 0:
                    progress(shown := len(self.walk.nodes), self.max_states)
            if self.walk.is_complete:
                return
            if most_states == self.max_states or self._overflows():
                detail = f"it has more than {self.max_states:,} states"
                raise Unexplorable(self.game, "too_large", detail)

    def _successors(self, state: State) -> Iterator[tuple[Step, State | None]]:
        for step in self.engine.steps_from(state):
            if step.kind != "halt":
                self._spend()
            yield step, None if step.ends_play else step.after

    def _read(self, source: int, step: Step, target: int | None) -> None:
        if target is None:
            raise self._broken([*self._play_to(source), step])
        if target in self.walk.ancestors:
            breach = Breach(ir.TERMINATES, self.engine.phase(step.after).span, causes.Repeats())
            play = self._play_to(source)
            loop = len(play) - len(self.walk.path_to(target))
            witness = self._witness([*play, step], breach, loop)
            raise Unexplorable(self.game, "endless", breach.message, witness)
        self.edges[source].append(_Edge(step.move, probability(step), target, self._observed(step)))

    def _play_to(self, number: int) -> list[Step]:
        path = self.walk.path_to(number)
        return [self.start, *(next(islice(self.engine.steps_from(s), n, None)) for s, n in path)]

    def _broken(self, play: list[Step]) -> Unexplorable:
        breach = play[-1].breaches[-1]
        return Unexplorable(self.game, "broken", breach.message, self._witness(play, breach))

    def _overflows(self) -> bool:
        """Whether random play meets too many states, which the native engine shows far sooner."""
        from engines.agents.uniform import RandomAgent
        from engines.simulation.simulator import Setup, Simulator

        setup = Setup(agents=(RandomAgent(),) * self.game.players, max_moves=_PROBE_MOVES)
        simulator = Simulator(self.game, setup, games=1)
        met: set[int] = set()
        first, left = 0, _SAMPLES_FOR_A_STATE * self.max_states
        with suppress(OverflowError):
            while simulator.engine == "native" and left > 0 and len(met) <= self.max_states:
                states = simulator.states(range(first, first := first + _GAMES_A_SAMPLE))
                met.update(hash(state.tobytes()) for state in states)
                left -= len(states) + _GAMES_A_SAMPLE
        return len(met) > self.max_states

    def _spend(self) -> None:
        self.work_left -= 1
        if self.work_left < 0:
            detail = f"its {len(self.walk.nodes):,} states so far are joined in too many ways"
            raise Unexplorable(self.game, "too_large", detail)

    def _observed(self, step: Step) -> tuple[int | None, ...]:
        """None for a seat to which the step is silent."""
        key = (step.before[ir.PHASE_CELL], step.actor, step.move, *step.events)
        if key not in self._observations:
            observed = (views.observe(self.game, step, seat) for seat in range(self.game.players))
            self._observations[key] = tuple(self._number(o._replace(cells=())) for o in observed)
        if not self.game.has_unseen_actions:
            return self._observations[key]
        seen = enumerate(self._observations[key])
        return tuple(None if is_silent(self.game, step, seat) else each for seat, each in seen)

    def _number(self, thing: Hashable) -> int:
        return self._numbers.setdefault(thing, len(self._numbers))

    def _witness(self, steps: list[Step], breach: Breach, loop: int = 0) -> Witness:
        saved = replays.record(self.spec, self.game, steps, check=breach.check, loop=loop)
        (replayed,) = replays.replay(saved, spec=self.spec).plays
        return Witness(Finding(tuple(replayed), breach, loop=loop), saved)

    def value(self, number: int, following: list[_Value]) -> _Value:
        if not (edges := self.edges[number]):
            state = self.walk.nodes[number]
            standings = self.engine.standings(state)
            scores, shares = map(Fraction, standings.scores), standings.win_shares
            return _Value(1, (*scores, *shares, *standings.wins, *standings.side_wins, Fraction(0)))
        odds = [edge.odds for edge in edges]
        # The odds add up to one for each legal move.
        choices = sum(odds, Fraction())
        *sums, moves = (
            sum(map(mul, odds, column), Fraction()) / choices
            for column in zip(*(each.expected for each in following), strict=True)
        )
        plays = sum(each.plays for each in following)
        return _Value(plays, (*sums, moves + (edges[0].move is not None)))

    def information_sets(self, seat: int) -> int:
        """Counts the histories that `seat` can tell apart, and acts after.

        What follows a history depends only on the states that it leaves possible, so histories
        that leave the same ones are counted together.
        """
        states = self.walk.nodes
        views_of = [self._number(self._view(number, seat)) for number in range(len(states))]

        def split(possible: frozenset[int]) -> Iterator[tuple[None, frozenset[int]]]:
            alike, members, met = defaultdict(set), [*possible], {*possible}
            for number in members:
                self._spend()
                for edge in self.edges[number]:
                    if edge.observed[seat] is not None:
                        alike[edge.observed[seat], views_of[edge.target]].add(edge.target)
                    elif edge.target not in met:
                        met.add(edge.target)
                        members.append(edge.target)
            return ((None, frozenset(each)) for each in alike.values())

        def count(number: int, later: list[int]) -> int:
            return sum(later) + (self.engine.actor(states[min(sets.nodes[number])]) == seat)

        sets = DepthFirstWalk(frozenset([0]), split)
        return sets.fold(count)

    def _view(self, number: int, seat: int) -> Hashable:
        actor = self.engine.actor(state := self.walk.nodes[number])
        own_moves = tuple(dict.fromkeys(edge.move for edge in self.edges[number]))
        return views.view(self.game, state, seat), actor, own_moves if actor == seat else ()
