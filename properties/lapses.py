"""What goes wrong with a spec's questions in simulated games, while play itself goes on."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.agents.strategies import strategy_faults, strays
from engines.agents.uniform import RandomAgent
from engines.reference import Reference
from engines.simulation.reference_runner import ReferenceRunner, edge_faults, guided_turns
from engines.simulation.simulator import Batch, Setup, Simulator
from engines.steps import Step, move_text
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import reads_hidden

Kind = Literal["metric_fault", "edge_fault", "strategy_fault", "no_move", "peek"]
Subject = tuple[Kind, str]

# Only the slow reference engine can tell what a test reads, so it plays a sample.
_STEPS_WATCHED = 1500
_MOVES_WATCHED = 300


@dataclass(frozen=True)
class Count:
    """`first` is the lowest number among those `games`."""

    games: int
    first: int

    def __add__(self, other: "Count") -> "Count":
        return Count(self.games + other.games, min(self.first, other.first))


class Lapse(NamedTuple):
    """The metric, edge or strategy of this `name` lapsed in so many `games`.

    `span` and `detail` are of the first time: the fault, a move that was legal, or what was read.
    A `peek` is found in a sample, and not counted.
    """

    kind: Kind
    name: str
    games: int | None
    span: Span
    detail: str


def counts_of(
    game: ir.Game, setup: Setup, batch: Batch, measured: NDArray[np.bool_] | np.bool_
) -> dict[Subject, Count]:
    """A metric matters only in the games that are `measured`."""
    found: dict[Subject, Any] = {}
    for metric, values in zip(game.metrics, batch.metrics.T, strict=True):
        found["metric_fault", metric.name] = np.isnan(values) & measured
    for edge, faults in zip(game.edges, batch.edge_faults.T, strict=False):
        found["edge_fault", edge.name] = faults
    for name in _strategies(setup):
        seats = [agent.strategy == name for agent in setup.agents]
        found["strategy_fault", name] = batch.strategy_faults[:, seats].any(axis=1)
        found["no_move", name] = batch.strays[:, seats].any(axis=1)
    return {
        subject: Count(int(games.sum()), batch.first + int(games.argmax()))
        for subject, games in found.items()
        if games.any()
    }


def counts_over(game: ir.Game, setup: Setup, batches: Iterable[Batch]) -> dict[Subject, Count]:
    """With metrics counted in every game, finished or not."""
    counts: dict[Subject, Count] = {}
    for batch in batches:
        for subject, count in counts_of(game, setup, batch, np.True_).items():
            counts[subject] = counts[subject] + count if subject in counts else count
    return counts


def without_metrics(counts: Mapping[Subject, Count]) -> dict[Subject, Count]:
    return {subject: count for subject, count in counts.items() if subject[0] != "metric_fault"}


def explained(game: ir.Game, setup: Setup, counts: Mapping[Subject, Count]) -> Iterator[Lapse]:
    """Each with its place and cause, which its first game is played again to find."""
    if not counts:
        return
    engine, simulator = Reference(game), Simulator(game, setup, engine="reference")
    plays = {n: simulator.steps(n) for n in {count.first for count in counts.values()}}
    for (kind, name), count in sorted(counts.items()):
        span, detail = next(_causes(engine, setup, (kind, name), plays[count.first]))
        yield Lapse(kind, name, count.games, span, detail)


def _causes(
    engine: Reference, setup: Setup, subject: Subject, steps: list[Step]
) -> Iterator[tuple[Span, str]]:
    game, (kind, name) = engine.game, subject
    if kind == "metric_fault":
        formula = next(each.value for each in game.metrics if each.name == name)
        if formula and (fault := engine.fault_in(formula, steps[-1].after)):
            yield fault.span, fault.message
    elif kind == "edge_fault":
        edge = next(each for each in game.edges if each.name == name)
        yield from ((f.span, f.message) for f in edge_faults(engine, edge, steps))
    for _, strategy, state, legal in guided_turns(engine, setup, steps):
        if subject == ("strategy_fault", strategy.name):
            for fault in strategy_faults(engine, strategy, state, legal):
                yield fault.span, fault.message
        elif strategy.name == name and strays(engine, strategy, state, legal):
            test = strategy.tests[state[ir.PHASE_CELL], legal[0].action]
            yield test.span, move_text(game, state, legal[0])


def distinct(*lapses: Lapse) -> tuple[Lapse, ...]:
    """The first for each subject."""
    found: dict[Subject, Lapse] = {}
    for each in lapses:
        found.setdefault((each.kind, each.name), each)
    return tuple(found.values())


def peeks(game: ir.Game, setup: Setup) -> Iterator[Lapse]:
    """The agents' strategies that read what their player cannot see."""
    in_use = (each for each in game.strategies if each.name in _strategies(setup))
    suspects = {each.name for each in in_use if reads_hidden(each.tests.values())}
    if not suspects:
        return
    agents = tuple(RandomAgent(a.strategy) if a.needs_compiler else a for a in setup.agents)
    setup = replace(setup, agents=agents, max_moves=min(setup.max_moves, _MOVES_WATCHED))
    engine, player = Reference(game), ReferenceRunner(game, setup)
    number = watched = 0
    while suspects and watched < _STEPS_WATCHED:
        steps = player.steps(number)
        number, watched = number + 1, watched + len(steps)
        for seat, strategy, state, legal in guided_turns(engine, setup, steps):
            for move in legal if strategy.name in suspects else ():
                test = strategy.tests.get((state[ir.PHASE_CELL], move.action))
                if test and (unseen := engine.peeks.unseen(test, state, seat, move.arguments)):
                    suspects.remove(strategy.name)
                    yield Lapse("peek", strategy.name, None, test.span, unseen.text)
                    break


def _strategies(setup: Setup) -> set[str]:
    return {agent.strategy for agent in setup.agents if agent.strategy}
