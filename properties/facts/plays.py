"""The simulated games that facts are drawn from."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engines import work
from engines.agents.base import Agent
from engines.agents.uniform import RandomAgent
from engines.agents.weighted import WeightedAgent
from engines.chance import Stream
from engines.play.loop import random_play
from engines.reference import Reference
from engines.simulation.simulator import Setup, Simulator
from engines.standings import Standings
from engines.steps import State
from properties.hunts.simulation import MOST_MOVES, REFERENCE_SLOWNESS, step_price
from properties.proofs.samples import Rows
from rulespec import InputError, Spec, ir, patches
from rulespec.diagnostics import Span

GAMES = 2000
# Of those that finish, for any figure.
FEWEST_GAMES = 30
# For each game that was asked for, so that long or slow games are fewer.
_WORK_A_GAME = work.SECOND // 500
_VALUE_PRICE = 5 * work.SAMPLE
_VALUES_A_LOT = 4_000_000
_VALUES_KEPT = 4_000_000
_MOST_STATES_KEPT = 20_000
_MOST_QUIET_STATES = 20
_WORK_TO_PRICE = work.SECOND // 50

Marks = NDArray[np.bool_]


def state_of(row: Rows) -> State:
    return tuple(row.tolist())


def declared(game: ir.Game) -> list[ir.Variable | ir.Zone]:
    """The storages that the spec can name."""
    named = (each for each in game.storages[1:] if not each.internal)
    return [each for each in named if not (isinstance(each, ir.Zone) and each.part_of)]


def amounts(storage: ir.Storage, states: Rows) -> Rows:
    """A column for each instance: a variable's value, or a zone's size."""
    parts = [storage, *(storage.piles if isinstance(storage, ir.Zone) else ())]
    found: Rows = np.sum([states[:, [*map(n.cell, n.instances())]] for n in parts], axis=0)
    return found


def _actions_played(simulator: Simulator, games: int) -> Counter[Span]:
    found = Counter[Span]()
    for batch in simulator.batches(range(games)):
        for site, count in zip(simulator.game.sites, batch.sites.sum(axis=0), strict=True):
            found[site.span] += int(count) * (site.kind == "action")
    return found


class Plays:
    """Half are by uniform players, and half by those who favour some actions.

    Each finished game has a row in `openings` (at its first choice, or with none after its first
    step) and in `finals`. `states` are a fair sample of all, of which some are `later` than the
    opening. `quiet` ones were left by a move that changed few cells.
    `reached` counts the games in which each action was played, by its place in the spec.
    It raises `OverflowError` if a number needs more than 64 bits.
    """

    def __init__(self, spec: Spec, game: ir.Game, games: int, seed: int, jobs: int | None) -> None:
        self.spec, self.game, self.seed, self.jobs = spec, game, seed, jobs
        self.declarations = patches.apply(spec.declarations, game.configuration).declarations
        self.engine = Reference(game, audit=False)
        self.games, self.notices, self.reached = 0, list[str](), Counter[Span]()
        self.random = np.random.default_rng(seed % 2**64)
        self.has_actor = np.array([*(bool(each.actor) for each in game.phases), False])
        self._price = step_price(random_play(self.engine, Stream(0, 0).below), _WORK_TO_PRICE)
        self._keeps = min(_MOST_STATES_KEPT, _VALUES_KEPT // game.cell_count)
        parts = [
            self._gathered(states, share)
            for agent, count in ((RandomAgent(), games - games // 2), (WeightedAgent(), games // 2))
            for states, share in self._lots(agent, count)
        ]
        self.openings, self.finals, self.states, self.later, self.quiet = (
            np.concatenate(each) for each in zip(*parts, strict=True)
        )

    def simulator(
        self, agent: Agent, *, start: State | None = None, game: ir.Game | None = None
    ) -> Simulator:
        """As the hunts have it, so that one compiled library serves both."""
        game = game or self.game
        setup = Setup(agents=(agent,) * game.players, seed=self.seed, max_moves=MOST_MOVES)
        setup = replace(setup, start=start, watch=True, audit=True)
        return Simulator(game, setup, jobs=self.jobs, games=GAMES)

    def _lots(self, agent: Agent, games: int) -> Iterator[tuple[Rows, float]]:
        """The states of some games at a time, and about what share of all they are."""
        simulator = self.simulator(agent)
        self.notices += simulator.notices
        price = self._price * (simulator.engine == "native" or REFERENCE_SLOWNESS)
        first, size, allowed, spent = 0, 1, games * _WORK_A_GAME, 0
        while first < games and spent < allowed:
            numbers = range(first, first := min(games, first + size))
            states = simulator.states(numbers)
            spent += (cost := price * len(states) + _VALUE_PRICE * states.size)
            yield states, max(len(numbers) / games, cost / allowed) / 2
            size *= 1 + (2 * states.size < _VALUES_A_LOT and 4 * cost < allowed)
        self.games += first
        self.reached += _actions_played(simulator, first)

    def at_other_counts(self) -> Iterator[Counter[Span]]:
        """What is `reached` with each other number of players, from the most down."""
        for players in reversed(self.spec.player_counts(self.game.configuration)):
            with suppress(InputError):
                game = self.spec.game(replace(self.game.configuration, players=players))
                if players != self.game.players:
                    simulator = self.simulator(WeightedAgent(), game=game)
                    yield _actions_played(simulator, self.games)

    def _gathered(self, states: Rows, share: float) -> tuple[Rows, ...]:
        """A game that comes back to the declared state counts as a new one from there."""
        game, phases, rows = self.game, states[:, ir.PHASE_CELL], np.arange(len(states))
        is_start = (states == game.initial).all(axis=1)
        start = np.maximum.accumulate(rows * is_start)
        stops = self.has_actor[phases] if self.has_actor.any() else ~is_start
        stops = np.flatnonzero(stops | (phases == game.over))
        opening = np.append(stops, len(states))[np.searchsorted(stops, start)]
        ends = np.flatnonzero(phases == game.over)
        kept = self.random.permutation(len(states))[: int(share * self._keeps) + 1]
        moves = np.flatnonzero(self.has_actor[phases[:-1]] & ~is_start[1:])
        changes = np.count_nonzero(states[1:] != states[:-1], axis=1)[moves]
        quiet = moves[np.argsort(changes, kind="stable")[:_MOST_QUIET_STATES]]
        later = kept[(kept > opening[kept]) & (phases[kept] != game.over)]
        return tuple(states[each] for each in (opening[ends], ends, kept, later, quiet))

    @cached_property
    def standings(self) -> list[Standings]:
        return [self.engine.standings(state_of(each)) for each in self.finals]

    @cached_property
    def wins(self) -> Marks:
        """By finished game and seat."""
        found = np.zeros((len(self.finals), self.game.players), np.bool_)
        for row, each in zip(found, self.standings, strict=True):
            row[each.winners] = True
        return found
