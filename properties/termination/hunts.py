"""Looking for real plays that never end."""

import heapq
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from operator import ne

import numpy as np

from engines.agents.uniform import RandomAgent
from engines.chance import drawn
from engines.simulation.reference_runner import ReferenceRunner
from engines.simulation.simulator import Ending, Simulator
from engines.steps import State, Step
from properties.checker import Checker
from properties.graphs import cycles
from properties.graphs.states import StateGraph
from properties.hunts import simulation
from properties.kernel.termination.links import condition_of
from properties.termination import traps
from properties.termination.loops import Loops
from properties.verdicts import Method

_REPEATS_READ = 40
_STATES_READ = 8000
_UNFINISHED_READ = 24
_SUSPECTS_WALKED = 3
_STEPS_FROM_A_SUSPECT = 1_000_000
_SECONDS_NEAR_A_LOOP = 0.15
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
        unfinished, walks = _UNFINISHED_READ, _SUSPECTS_WALKED
        unread = dict.fromkeys(sought, 5 * _REPEATS_READ)
        share = moves // (8 if opening else 2)
        for batch in simulation.batches(checker, simulator, share, first):
            games += len(batch.moves)
            numbers = simulation.shortest_first(batch, batch.repeats)[:_REPEATS_READ]
            for loops in sought:
                if not loops.is_settled and unread[loops] > 0:
                    unread[loops] -= len(numbers)
                    _read_repeats(checker, loops, simulator, opening, numbers)
            cut_off = simulation.shortest_first(batch, batch.endings == Ending.UNFINISHED)
            for number in cut_off[:unfinished]:
                unfinished -= 1
                if walks and checker.has_time and checker.unsettled("terminates", "can_end"):
                    walks -= _read_unfinished(checker, sought, simulator, opening, number)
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


def _unable_to_finish(checker: Checker, simulator: Simulator, start: State) -> Simulator | None:
    """Uniform players from there, unless one of their first few games stops."""
    agents = (RandomAgent(),) * checker.game.players
    onward = simulation.simulator_for(checker, replace(simulator.setup, agents=agents, start=start))
    batches = simulation.batches(checker, onward, 1)
    return onward if all((each.endings == Ending.UNFINISHED).all() for each in batches) else None


def seek_trap(checker: Checker, play: Sequence[Step], method: Method) -> None:
    """Where a play stands, or near it. A long walk is worth its time only for the first."""
    with checker.spending(1, at_most=_SECONDS_NEAR_A_LOOP):
        traps.search_from(checker, play, method, traps.STEPS_IN_A_TRAP)
        if checker.has_time:
            return
    if _unable_to_finish(checker, simulation.simulators(checker)[0], play[-1].after):
        traps.search_from(checker, play, method, traps.STEPS_IN_A_TRAP)


def _read_unfinished(
    checker: Checker,
    sought: Sequence[Loops],
    simulator: Simulator,
    opening: list[Step],
    number: int,
) -> bool:
    """Whether it may have been cut off in a trap, since uniform players cannot finish it either."""
    states = simulation.states_of(simulator, number)
    if not (onward := _unable_to_finish(checker, simulator, states[-1])):
        return False
    later = simulation.states_of(onward, 0)
    graph = StateGraph(checker.engine, [Step("start", later[-1], later[-1])])
    most = traps.STEPS_IN_A_TRAP
    while not (found := cycles.traps(graph.grown(most))) and checker.has_time:
        if graph.is_complete or (most := 4 * most) > _STEPS_FROM_A_SUSPECT:
            break
    if found:
        inside = {graph.states[each] for each in found[0].tolist()}
        states += later[1:]
        end = next((n for n, state in enumerate(states) if state in inside), len(states) - 1)
        cut = len(states) - len(later)
        play = _replayed(simulator, opening, number, min(end, cut))
        play = _replayed(onward, play, 0, end - cut) if end > cut else play
        graph = StateGraph(checker.engine, play).grown(2 * graph.steps_taken)
        if checker.unsettled("can_end"):
            traps.report_traps(checker, graph, "simulation")
        for loops in (each for each in sought if not each.is_settled):
            read_graph(loops, graph, "simulation")
    return True


def read_graph(loops: Loops, graph: StateGraph, method: Method) -> None:
    """Finds the nearest loop among the states walked so far."""
    status = loops.status
    counted = cycles.circling(graph)
    numbers = np.flatnonzero(counted).astype(np.int32)
    if condition := condition_of(graph.engine.game, loops.check):
        counted[numbers] = graph.may_hold(condition, numbers)
    unexcused = counted.copy()
    for excuse in status.excuses:
        unexcused[numbers] &= ~graph.holds(excuse, numbers)
    for allowed in [unexcused] if status.excused else [unexcused, counted]:
        if allowed.any() and (found := cycles.nearest_lasso(graph, allowed)):
            loops.report(loops.lasso(*found), method, shrink=False)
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
