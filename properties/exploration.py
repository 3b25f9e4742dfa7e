"""Exact figures, by walking every state of a small game."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Literal, NoReturn

import numpy as np

from engines import causes
from engines.play import replays
from engines.reference import Reference
from engines.steps import Breach, State, Step
from properties.graphs import cycles, flows
from properties.graphs.arrays import Rows
from properties.graphs.information import Information
from properties.graphs.sizes import branching, has_far_more_outcomes, some_steps
from properties.graphs.states import StateGraph
from properties.graphs.walk import DepthFirstWalk
from properties.graphs.walkers.base import AUTOMATIC, OVER
from properties.verdicts import Finding, Witness
from rulespec import Configuration, Spec, ir

MAX_STATES, MAX_STATES_UNCOMPILED = 10_000_000, 100_000
# Walking takes time for each step and for each cell, whatever the number of states.
_STEPS_FOR_A_STATE = 10
_CELLS_FOR_A_STATE = 200
_PROBES = 10
# The steps that are taken depth first: before the walk, and before giving up.
_FIRST_DIVE, _LAST_DIVE = 100, 5000
# Loops are sought whenever the graph has grown so many times.
_GROWTH = 8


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
        *,
        lacks_memory: bool = False,
    ) -> None:
        super().__init__(detail)
        self.lacks_memory = lacks_memory
        self.game, self.reason, self.detail, self.witness = game, reason, detail, witness

    @property
    def exit_code(self) -> int:
        return 1 if self.reason == "broken" else 3


def explore(
    spec: Spec,
    configuration: Configuration | None = None,
    *,
    max_states: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Exploration:
    """May raise `Unexplorable`. Progress counts towards `max_states`."""
    explorer = _Explorer(spec, spec.game(configuration or Configuration()), max_states)
    try:
        explorer.walk(progress)
        return explorer.figures()
    except MemoryError:
        raise explorer.lack_of_memory() from None


class _Explorer:
    def __init__(self, spec: Spec, game: ir.Game, max_states: int | None) -> None:
        self._spec, self._game, self._max_states = spec, game, max_states
        self._engine = Reference(game, audit=False)
        self._start = self._engine.start()
        self._graph = StateGraph(self._engine, traces=True)
        self._deep = DepthFirstWalk(self._start.after, self._successors)
        self._states_read = 0

    def _limits(self, usual: int) -> tuple[int, int]:
        """On states, and on steps."""
        asked = usual if self._max_states is None else self._max_states
        states = min(asked, asked * _CELLS_FOR_A_STATE // self._game.cell_count)
        return max(1, states), asked * _STEPS_FOR_A_STATE

    def walk(self, progress: Callable[[int, int], None] | None) -> None:
        graph, (most_states, most_steps) = self._graph, self._limits(MAX_STATES)
        probed = some_steps(self._engine, plays=_PROBES)
        if step := next((each for each in probed if has_far_more_outcomes(each, most_steps)), None):
            size = f"some 10^{int(branching(step).bit_length() * 0.301)}"
            detail = f"one step in `{self._engine.phase(step.before).name}` has {size}"
            raise Unexplorable(self._game, "too_large", f"{detail} outcomes")
        if self._start.ends_play:
            raise self._broken([self._start])
        self._dive(_FIRST_DIVE)
        searched, (slow_states, slow_steps) = _FIRST_DIVE, self._limits(MAX_STATES_UNCOMPILED)
        # With a step for the start, and one to learn that the last has been taken.
        for _ in graph.legs(most_steps + 2, most_states):
            states = len(graph.states)
            if progress:
                progress(min(states, most_states), most_states)
            if graph.breach_count > 1:
                self._refuse_breach()
            if states > _GROWTH * searched:
                self._refuse_loop()
                searched = states
            if not graph.is_native and (states > slow_states or graph.steps_taken > slow_steps + 1):
                most_states = slow_states
                break
        if graph.lacks_memory:
            raise self.lack_of_memory()
        self._refuse_loop()
        if not graph.is_complete:
            self._dive(_LAST_DIVE)
            if len(graph.states) <= most_states:
                raise self._too_many_ways()
            raise Unexplorable(self._game, "too_large", f"it has more than {most_states:,} states")

    def _successors(self, state: State) -> Iterator[tuple[Step, State | None]]:
        steps = self._engine.steps_from(state)
        return ((step, None if step.ends_play else step.after) for step in steps)

    def _dive(self, most_steps: int) -> None:
        """Depth first, a walk meets the loops and faults that lie beyond all limits on breadth."""
        for source, step, target in self._deep.grow(most_steps, self._limits(MAX_STATES)[0]):
            if target is None:
                raise self._broken([*self._dive_to(source), step])
            if target in self._deep.ancestors:
                play = self._dive_to(source)
                raise self._endless([*play, step], len(play) - len(self._deep.path_to(target)))

    def _dive_to(self, number: int) -> list[Step]:
        path, steps_from = self._deep.path_to(number), self._engine.steps_from
        return [self._start, *(next(islice(steps_from(s), n, None)) for s, n in path)]

    def _refuse_breach(self) -> NoReturn:
        graph = self._graph
        self._dive(_LAST_DIVE)
        firsts = (next(graph.breaching(each, 1), None) for each in (ir.FAULTS, ir.NEVER_STUCK))
        plays = ([*graph.play_to(source), step] for source, step in filter(None, firsts))
        raise self._broken(min(plays, key=len))

    def _refuse_loop(self) -> None:
        if found := cycles.nearest_lasso(self._graph):
            self._dive(_LAST_DIVE)
            raise self._endless(*found)

    def _broken(self, play: list[Step]) -> Unexplorable:
        breach = play[-1].breaches[-1]
        return Unexplorable(self._game, "broken", breach.message, self._witness(play, breach))

    def _endless(self, play: list[Step], loop: int) -> Unexplorable:
        breach = Breach(ir.TERMINATES, self._engine.phase(play[-1].after).span, causes.Repeats())
        witness = self._witness(play, breach, loop)
        return Unexplorable(self._game, "endless", breach.message, witness)

    def _too_many_ways(self) -> Unexplorable:
        detail = f"its {len(self._graph.states):,} states so far are joined in too many ways"
        return Unexplorable(self._game, "too_large", detail)

    def lack_of_memory(self) -> Unexplorable:
        detail = f"its {len(self._graph.states):,} states so far fill the memory at hand"
        return Unexplorable(self._game, "too_large", detail, lacks_memory=True)

    def _witness(self, steps: list[Step], breach: Breach, loop: int = 0) -> Witness:
        saved = replays.record(self._spec, self._game, steps, check=breach.check, loop=loop)
        (replayed,) = replays.replay(saved, spec=self._spec).plays
        return Witness(Finding(tuple(replayed), breach, loop=loop), saved)

    def _spend(self, states: int) -> None:
        self._states_read += states
        if self._states_read + self._graph.steps_taken - 1 > self._limits(MAX_STATES)[1]:
            raise self._too_many_ways()

    def figures(self) -> Exploration:
        graph, game, seats = self._graph, self._game, self._game.players
        information = Information(graph, self._spend)
        sets = tuple(map(information.count_sets, range(seats)))
        plays = flows.count_paths(graph.starts, graph.targets, graph.actors == OVER)
        moves, expected = self._expected()
        scores, shares, wins = (expected[n * seats : (n + 1) * seats] for n in range(3))
        sides = dict(zip(game.rival_sides, expected[3 * seats :], strict=True))
        return Exploration(game, len(graph.states), plays, scores, shares, moves, sets, wins, sides)

    def _expected(self) -> tuple[Fraction, tuple[Fraction, ...]]:
        """The moves; and each seat's score, share of the win and wins, and each side's wins."""
        graph, game = self._graph, self._game
        ends = np.flatnonzero(graph.actors == OVER).astype(np.int32)
        rows = Rows(len(ends))
        for part in game.standing:
            for seat in range(game.players):
                rows.add(graph.values(part, ends, [seat])[0])
        # The classes are the states where a player moves, the automatic ones, and each result.
        classes = (graph.actors == AUTOMATIC).astype(np.int32)
        classes[ends] = 2 + (results := rows.numbers())
        moves, _, *chances = flows.expected_visits(graph, classes)
        examples = np.zeros(len(chances), np.int32)
        examples[results] = ends
        terms = []
        for chance, number in zip(chances, examples.tolist(), strict=True):
            end = self._engine.standings(graph.states[number])
            parts = *map(Fraction, end.scores), *end.win_shares, *end.wins, *end.side_wins
            terms.append([chance * each for each in parts])
        return moves, tuple(sum(column, Fraction()) for column in zip(*terms, strict=True))
