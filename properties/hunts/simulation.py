"""Hunting by playing many games, on the native engine where there is one."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engines import work
from engines.agents.uniform import RandomAgent
from engines.agents.weighted import WeightedAgent
from engines.play.loop import MAX_AUTOMATIC_RUN
from engines.simulation.simulator import Batch, Ending, Setup, Simulator
from engines.steps import State, Step
from properties.checker import Checker
from properties.hunts import shrinking
from properties.hunts.breaches import judge_like, report
from properties.hunts.scripts import shrunk
from properties.proofs.samples import Rows
from properties.verdicts import Finding, Method

MOST_MOVES = 2000
REFERENCE_SLOWNESS = 200
_STEPS_PRICED = 20
_VALUE_PRICE = 10 * work.SAMPLE
_STATES_TO_SAMPLE = 150_000
_VALUES_A_SAMPLE = 4_000_000
# For a check with a `known`, so many of a batch's breaches are read for one that is not excused.
_BREACHES_READ = 10
_MOVES_TO_SHORTEN = 1_500_000


def simulator_for(checker: Checker, setup: Setup) -> Simulator:
    return Simulator(checker.game, setup, jobs=1, games=10_000)


def simulators(checker: Checker, *, max_moves: int = MOST_MOVES) -> list[Simulator]:
    """Weighted players, and uniform ones. Their games are audited and watched."""
    found = []
    for agent in (WeightedAgent(), RandomAgent()):
        agents = (agent,) * checker.game.players
        setup = Setup(agents=agents, seed=checker.seed, max_moves=max_moves, watch=True, audit=True)
        found.append(simulator_for(checker, setup))
        checker.notices += found[-1].notices
    return found


def batches(checker: Checker, simulator: Simulator, moves: int, first: int = 0) -> Iterator[Batch]:
    """Games from number `first`, until about so many moves are played or time is up."""
    moves //= 1 if simulator.engine == "native" else REFERENCE_SLOWNESS
    size, price = 8, _price(checker) * (simulator.engine == "native")
    while moves > 0:
        for batch in simulator.batches(range(first, first + size)):
            moves -= (played := _moves(batch, simulator))
            work.meter.work += price * played
            yield batch
            if moves <= 0 or not checker.has_time:
                return
        first, size = first + size, min(2 * size, 4096)


def step_price(play: Iterable[Step], most_work: float) -> int:
    """In C, which counts no work, by what the opening of a play costs the reference engine."""
    began, steps = work.meter.work, 0
    for _ in play:
        steps += 1
        if work.meter.work - began > most_work:
            break
    return (work.meter.work - began) // steps // REFERENCE_SLOWNESS


def _price(checker: Checker) -> int:
    if checker.allowance.budget.is_timed:
        return 0
    play = shrinking.played(checker.engine, bytes(range(1, 256)))
    return step_price(islice(play, _STEPS_PRICED), work.SECOND / 10)


def _moves(batch: Batch, simulator: Simulator) -> int:
    """A game that stopped short of its limit was caught in automatic phases.

    Where nobody ever moves, the steps of one game stand for the moves of each.
    """
    if simulator.setup.max_moves and not batch.moves.any():
        return len(batch.moves) * max(1, len(states_of(simulator, batch.first)))
    is_caught = (batch.endings == Ending.UNFINISHED) & (batch.moves < simulator.setup.max_moves)
    return int(batch.moves.sum() + len(batch.moves) + MAX_AUTOMATIC_RUN * is_caught.sum())


def hunt(checker: Checker, moves: int) -> None:
    """Each hunt plays games that no earlier one did."""
    checks, first = checker.game.checks, checker.games_played
    for simulator in simulators(checker):
        for batch in batches(checker, simulator, moves // 2, first):
            checker.games_played += len(batch.moves)
            checker.reached_sites.update(np.flatnonzero(batch.sites.any(axis=0)).tolist())
            for column in np.flatnonzero(batch.breached.any(axis=0)).tolist():
                for number in shortest_first(batch, batch.breached[:, column])[:_BREACHES_READ]:
                    # A play against a proof shows a bug of ours, which must not pass unseen.
                    if (
                        checks[column] in checker.unsettled()
                        or checker.statuses[checks[column]].proof
                    ):
                        report(checker, simulator.steps(number), "simulation", shorten)
            checker.simulated(checker.unsettled_audited, checker.games_played)
    if checker.unsettled_conditions:
        _hunt_conditions(checker, moves // REFERENCE_SLOWNESS)


def _hunt_conditions(checker: Checker, steps: int) -> None:
    """No engine marks these, so the reference engine plays each game for them."""
    weighted, games = simulators(checker)[0], 0
    while steps > 0 and checker.has_time and checker.unsettled_conditions:
        report(checker, play := weighted.steps(games), "simulation")
        steps, games = steps - len(play), games + 1
        checker.simulated(checker.unsettled_conditions, games)


def shortest_first(batch: Batch, marks: NDArray[Any]) -> list[int]:
    """The numbers of the games that are marked."""
    rows = np.flatnonzero(marks)
    return [batch.first + n for n in rows[np.argsort(batch.moves[rows], kind="stable")].tolist()]


def shorten(checker: Checker, finding: Finding, method: Method) -> None:
    """Games cut off before the known play ends are quick, so a great many can be tried."""
    judge, column = judge_like(checker, finding), checker.game.checks.index(finding.breach.check)
    weighted = simulators(checker)[0].setup
    moves, first = _MOVES_TO_SHORTEN, 0
    while moves > 0 and checker.has_time:
        # Play that is cut off does not look for a halt, so that takes a move more.
        most = sum(step.kind in ("move", "halt") for step in finding.steps) - 1
        if most < 1:
            break
        simulator = simulator_for(checker, replace(weighted, max_moves=most))
        for batch in batches(checker, simulator, moves, first):
            moves -= _moves(batch, simulator)
            first = batch.first + len(batch.moves)
            plays = map(simulator.steps, shortest_first(batch, batch.breached[:, column])[:3])
            found = min([finding, *filter(None, map(judge, plays))], key=lambda f: len(f.steps))
            if len(found.steps) < len(finding.steps):
                finding = found
                break
        else:
            break
    finding = shrunk(checker.engine, finding, judge)
    checker.found(finding, method)
    shrinking.hunt(checker, judge, steps=len(finding.steps) - 1, work=1500)


def sample(checker: Checker, part: float = 1) -> None:
    """Gathers states for the prover to test its guesses on, or that `part` of them."""
    cells, price = checker.game.cell_count, _price(checker)
    for share, simulator in zip((0.7, 0.3), simulators(checker, max_moves=1000), strict=True):
        wanted = part * share * min(_STATES_TO_SAMPLE, 40 * _VALUES_A_SAMPLE // cells)
        # Numbers beyond 64 bits cannot be sampled, and leave the prover to do without.
        with suppress(OverflowError):
            for states in sampled(checker, simulator, wanted, _VALUES_A_SAMPLE):
                work.meter.work += price * len(states) + _VALUE_PRICE * states.size
                checker.samples.add(states)
    for prover in checker.certificates.provers:
        prover.resample()


def sampled(checker: Checker, simulator: Simulator, wanted: float, values: int) -> Iterator[Rows]:
    """About so many states, of ever more games at a time until a lot holds so many `values`."""
    wanted /= 1 if simulator.engine == "native" else 20
    games, first = 2, 0
    while wanted > 0 and checker.has_time:
        yield (states := simulator.states(range(first, first + games)))
        first, wanted = first + games, wanted - max(games, len(states))
        games *= 2 if states.size < values and len(states) < wanted else 1


def states_of(simulator: Simulator, game: int) -> list[State]:
    try:
        return [*map(tuple, simulator.states(range(game, game + 1)).tolist())]
    except OverflowError:
        return [step.after for step in simulator.steps(game) if not step.ends_play]
