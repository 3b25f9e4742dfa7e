"""Looking for real plays that never end."""

import heapq
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from operator import ne

import numpy as np

from engines.chance import drawn
from engines.simulation.reference_runner import ReferenceRunner
from engines.simulation.simulator import Ending, Simulator
from engines.steps import Step
from properties.checker import Checker
from properties.graphs import cycles
from properties.graphs.states import StateGraph
from properties.hunts import simulation
from properties.termination import traps
from properties.termination.loops import Loops, condition_of

_REPEATS_READ = 40
_STATES_READ = 8000
_UNFINISHED_READ = 3
_MOVES_TRIED = 10
_STEPS_FROM_A_STATE = 250


def saved_plays(checker: Checker) -> list[list[Step]]:
    """Each as far as play can go on from it."""
    going = ([step for step in play if not step.ends_play] for play in checker.saved_plays)
    return [play for play in going if play and not checker.engine.is_over(play[-1].after)]


def read_saved(checker: Checker, sought: Sequence[Loops]) -> None:
    for play in saved_plays(checker):
        for loops in sought:
            while not loops.is_settled and (found := loops.judge(play)):
                loops.report(found, "simulation", shrink=False)


def _simulators(checker: Checker) -> Iterator[tuple[list[Step], Simulator]]:
    """With the opening that each plays on from."""
    fresh = simulation.simulators(checker)
    yield from (([], each) for each in fresh)
    for play in saved_plays(checker):
        setup = replace(fresh[0].setup, start=play[-1].after)
        yield play, simulation.simulator_for(checker, setup)


def simulate(checker: Checker, sought: Sequence[Loops], moves: int, first: int) -> int:
    """Plays from game number `first`, and gives the number of games."""
    games = 0
    for opening, simulator in _simulators(checker):
        unfinished = _UNFINISHED_READ * len(checker.unsettled("can_end"))
        unread = dict.fromkeys(sought, 5 * _REPEATS_READ)
        share = moves // (8 if opening else 2)
        for batch in simulation.batches(checker, simulator, share, first):
            games += len(batch.moves)
            numbers = simulation.shortest_first(batch, batch.repeats)[:_REPEATS_READ]
            for loops in sought:
                if not loops.is_settled and unread[loops] > 0:
                    unread[loops] -= len(numbers)
                    _read_repeats(checker, loops, simulator, opening, numbers)
            for row in np.flatnonzero(batch.endings == Ending.UNFINISHED)[:unfinished].tolist():
                unfinished -= 1
                _read_unfinished(checker, simulator, opening, batch.first + row)
            if not checker.unsettled("terminates", "can_end"):
                return games
        if not checker.has_time:
            break
    return games


def _replayed(simulator: Simulator, opening: list[Step], number: int, end: int) -> list[Step]:
    """That game as far as its state number `end`."""
    runner = ReferenceRunner(simulator.game, replace(simulator.setup, max_moves=end))
    return [*opening, *runner.steps(number)[bool(opening) : end + 1]]


def _read_repeats(
    checker: Checker, loops: Loops, simulator: Simulator, opening: list[Step], numbers: list[int]
) -> None:
    ends, read = [], 0
    for number in numbers:
        if found := loops.first_in(states := simulation.states_of(simulator, number)):
            ends.append((found[1], number))
        if not checker.has_time or (read := read + len(states)) > _STATES_READ:
            break
    if ends:
        end, number = min(ends)
        if finding := loops.judge(_replayed(simulator, opening, number, end)):
            loops.report(finding, "simulation")


def _read_unfinished(
    checker: Checker, simulator: Simulator, opening: list[Step], number: int
) -> None:
    """If a game was cut off in a trap, its last state is one that came up early and often."""
    if checker.unsettled("can_end") and checker.has_time:
        states = simulation.states_of(simulator, number)
        onward = StateGraph(checker.engine, [Step("start", states[-1], states[-1])])
        if found := cycles.traps(onward.grown(traps.STEPS_IN_A_TRAP)):
            inside = {onward.states[each] for trap in found for each in trap}
            end = next((n for n, state in enumerate(states) if state in inside), len(states) - 1)
            play = _replayed(simulator, opening, number, end)
            traps.search_from(checker, play, "simulation", 2 * traps.STEPS_IN_A_TRAP)


def read_graph(checker: Checker, loops: Loops) -> None:
    """Finds the nearest loop among the states walked so far."""
    graph, status = checker.graph, checker.statuses[loops.check]
    counted = cycles.circling(graph)
    numbers = np.flatnonzero(counted).astype(np.int32)
    if condition := condition_of(checker.game, loops.check):
        counted[numbers] = graph.may_hold(condition, numbers)
    unexcused = counted.copy()
    for excuse in status.excuses:
        unexcused[numbers] &= ~graph.holds(excuse, numbers)
    for allowed in [unexcused] if status.excused else [unexcused, counted]:
        if allowed.any() and (found := cycles.nearest_lasso(graph, allowed)):
            loops.report(loops.lasso(*found), "exhaustive", shrink=False)
            return


def stall(checker: Checker, loops: Loops, opening: Sequence[Step], rng: random.Random) -> None:
    """Tries to come back to where a play stands, by the steps that change the table least."""
    engine, anchor = checker.engine, opening[-1].after
    order, seen = count(), {anchor}
    waiting: list[tuple[int, int, tuple[Step, ...]]] = [(0, 0, ())]
    left = _STEPS_FROM_A_STATE
    while waiting and left > 0:
        way = heapq.heappop(waiting)[2]
        state = way[-1].after if way else anchor
        legal = engine.options(state)
        if isinstance(legal, Step):
            continue
        for move in rng.sample(legal, min(len(legal), _MOVES_TRIED)):
            for _ in range(1 + _MOVES_TRIED // len(legal)):
                left -= 1
                step = engine.step(state, move, drawn(rng.randrange))
                if step.fault or engine.is_over(step.after) or not loops.is_sought(step.after):
                    pass
                elif step.after not in seen:
                    seen.add(step.after)
                    distance = sum(map(ne, step.after, anchor))
                    heapq.heappush(waiting, (distance, next(order), (*way, step)))
                elif any(step.after == each.before for each in (*way, step)):
                    finding = loops.judge([*opening, *way, step])
                    assert finding
                    loops.report(finding, "simulation")
                    return
                if not step.outcomes:
                    break


def stall_anywhere(checker: Checker, loops: Loops, phases: set[int], states: int) -> None:
    """From so many states of those phases, in saved and simulated plays."""
    rng, weighted = random.Random(checker.seed), simulation.simulators(checker, max_moves=300)[0]
    saved = saved_plays(checker)
    for number in range(states // 4):
        play = saved[number] if number < len(saved) else weighted.steps(number)
        fitting = [
            end
            for end, step in enumerate(play, start=1)
            if not step.ends_play and step.after[0] in phases and loops.is_sought(step.after)
        ]
        for end in fitting[-1:] + sorted(rng.sample(fitting, min(len(fitting), 3))):
            if loops.is_settled or not checker.has_time:
                return
            if loops.is_sought(play[end - 1].after):
                stall(checker, loops, play[:end], rng)
