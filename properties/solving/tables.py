"""The tables by which the agent `best` plays."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from engines.agents import best
from engines.agents.base import Agent
from engines.agents.best import BestAgent, Table
from engines.agents.uniform import RandomAgent
from engines.play import loop
from properties.graphs.arrays import Integers
from properties.solving.profiles import Profile
from properties.solving.results import Objective, Unsolvable
from properties.solving.solver import Solver
from properties.solving.stakes import usual_objective
from rulespec import ir

_UNHURRIED_STATES = 3_000_000


class StartIsSecret(Exception):
    """A solution from there would rest on what the players cannot know."""


def with_tables(game: ir.Game, agents: Sequence[Agent], start: loop.Start) -> tuple[Agent, ...]:
    """Each `best` is given its table. May raise `Unsolvable` or `StartIsSecret`.

    It plays as if all others were `best` too. If the game has no one value, it answers those that
    play at random.
    """

    rivals = tuple(BestAgent(e.strategy if isinstance(e, BestAgent) else None) for e in agents)
    given = tuple(e if isinstance(e, RandomAgent) else rivals[n] for n, e in enumerate(agents))
    others = tuple(n for n, each in enumerate(agents) if not isinstance(each, BestAgent))

    def table(seated: tuple[Agent, ...], objective: Objective) -> Table:
        if start is None or not Solver(game, seated, objective, start).may_give_secrets_away:
            return _solved(game, seated, objective, loop.state_of(start) or start, others)
        if isinstance(start, loop.Opening):
            return _solved(game, seated, objective, None, others)
        raise StartIsSecret

    def ready(agent: BestAgent) -> BestAgent:
        objective = agent.objective or usual_objective(game)
        try:
            return replace(agent, table=table(rivals, objective))
        except Unsolvable as refusal:
            if refusal.reason == "too_large" or given == rivals:
                raise
            return replace(agent, table=table(given, objective))

    return tuple(ready(each) if isinstance(each, BestAgent) else each for each in agents)


@lru_cache(maxsize=8)
def _solved(
    game: ir.Game,
    agents: tuple[Agent, ...],
    objective: Objective,
    start: loop.Start,
    others: tuple[int, ...],
) -> Table:
    """The `others` may pass up a win, so what follows is solved too, unless that is too much."""
    solver = partial(Solver, game, agents, objective, start)
    try:
        return table_of(solver(unhurried=others, max_states=_UNHURRIED_STATES if others else None))
    except Unsolvable as refusal:
        if not others or refusal.reason not in ("too_large", "broken"):
            raise
    return table_of(solver())


def table_of(solver: Solver) -> Table:
    profile, game = solver.profile, solver.game
    arena = profile.arena
    options = np.flatnonzero(
        (profile.weights > 0) & np.isin(arena.actors, solver.seats)[arena.owners]
    )
    moves = [best.move_key(game, *each) for each in profile.walked.moves]
    live = np.ones((game.over + 1, game.cell_count), bool)
    for phase, cells in enumerate(solver.dead_cells):
        live[phase, [cell for cell in cells if cell < game.cell_count]] = False
    keys = _history_keys(game, profile) if profile.tree else _state_keys(profile, live)
    return Table.of(
        None if profile.tree else live,
        keys[arena.owners[options]],
        np.array(moves, np.uint64)[arena.moves[options]],
        profile.weights[options],
    )


def _state_keys(profile: Profile, live: Integers) -> Integers:
    graph = profile.walked.graph
    phases, keys = graph.column(ir.PHASE_CELL), np.zeros(len(graph.states), np.uint64)
    for cell in np.flatnonzero(live[:-1].any(axis=0)).tolist():
        keys += best.cell_keys(cell, graph.column(cell)) * live[phases, cell]
    return keys


def _history_keys(game: ir.Game, profile: Profile) -> Integers:
    """Positions that a seat cannot tell apart have their own keys, but the same weights."""
    graph, tree = profile.walked.graph, profile.tree
    assert tree and tree.arena.steps is not None
    labels = graph.labels[tree.arena.steps]
    used, examples = np.unique(labels, return_index=True)
    phases = graph.column(ir.PHASE_CELL)[tree.arena.states[tree.parents[examples]]]
    steps = np.zeros(labels.max(initial=0) + 1, np.uint64)
    for number, phase in zip(used.tolist(), phases.tolist(), strict=True):
        move, outcomes, _ = graph.label(number)
        steps[number] = best.step_key(game, phase, move, outcomes)
    keys = np.full(len(tree.arena), best.FIRST_HISTORY, np.uint64)
    for layer in tree.layers[1:]:
        keys[layer] = best.absorbed(keys[tree.parents[layer - 1]], steps[labels[layer - 1]])
    return keys
