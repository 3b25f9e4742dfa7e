"""Simulating on the reference engine, which defines what the native engine must give."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

import numpy as np

from engines.agents.base import Seat
from engines.agents.strategies import allowed_moves, forbidden_moves, strategy_faults, strays
from engines.chance import Stream
from engines.play.batches import Batch, Ending, Habit, Setup
from engines.play.loop import Chooser, Opening, first_step, play_on, taking
from engines.reference import Reference
from engines.standings import side_number
from engines.steps import Fault, Move, State, Step
from rulespec import ir
from rulespec.ir.analysis import may_fault


class ReferenceRunner:
    def __init__(self, game: ir.Game, setup: Setup) -> None:
        self._game, self._setup = game, setup
        self._engine = Reference(game, audit=setup.audit)

    def steps(self, number: int, choose: Chooser | None = None) -> list[Step]:
        """With `choose`, it picks the moves in the agents' place."""
        engine, setup = self._engine, self._setup
        chance = Stream(setup.seed, number).chance
        first = first_step(engine, setup.start, chance)
        history = list(setup.start.steps) if isinstance(setup.start, Opening) else [first]
        take, begun = taking(engine, choose or self._agents(number, history), chance), len(history)
        for step in play_on(engine, [first], take, max_moves=setup.max_moves):
            history.append(step)
        return [first, *history[begun:]]

    def _agents(self, number: int, history: list[Step]) -> Chooser:
        game, setup = self._game, self._setup
        strategies = {each.name: each for each in game.strategies}
        policies = [
            agent.policy(Seat(game, seat, setup.seed, number, history))
            for seat, agent in enumerate(setup.agents)
        ]

        def choose(state: State, seat: int, moves: list[Move]) -> Move:
            if name := setup.agents[seat].strategy:
                moves = allowed_moves(self._engine, strategies[name], state, moves) or moves
            return policies[seat](state, moves)

        return choose

    def record(self, steps: list[Step], batch: Batch, row: int) -> None:
        engine, game, setup, last = self._engine, self._game, self._setup, steps[-1]
        states = states_of(steps)
        batch.moves[row] = sum(step.kind == "move" for step in steps)
        if setup.watch:
            batch.sites[row, [site for step in steps for site in step.visits]] = True
            batch.edges[row] = [any(meets(engine, e, step) for step in steps) for e in game.edges]
            batch.edge_faults[row] = [any(edge_faults(engine, e, steps)) for e in game.edges]
        for seat, strategy, state, legal in guided_turns(engine, setup, steps):
            batch.strays[row, seat] += strays(engine, strategy, state, legal)
            batch.strategy_faults[row, seat] += any(strategy_faults(engine, strategy, state, legal))
        if setup.audit:
            breached = {breach.check for step in steps for breach in step.breaches}
            batch.breached[row] = [check in breached for check in game.checks]
            batch.repeats[row] = len(set(states)) < len(states)
        if setup.leads:
            self._note_leads(states, batch, row)
        if setup.habits:
            self._note_habits(steps, batch, row)
        if last.fault:
            batch.endings[row] = Ending.FAULT
            return
        self._measure(steps, batch, row)
        if not engine.is_over(last.after):
            batch.endings[row] = Ending.STUCK if last.ends_play else Ending.UNFINISHED
            return
        standings = engine.standings(last.after)
        batch.scores[row], batch.wins[row] = standings.scores, standings.wins
        batch.win_shares[row] = standings.win_shares
        if game.sides:
            batch.sides[row] = standings.sides

    def _measure(self, steps: list[Step], batch: Batch, row: int) -> None:
        for metric, amount in (tally for step in steps for tally in step.tallies):
            batch.metrics[row, metric] += amount
        for column, each in enumerate(self._game.metrics):
            if each.value:
                batch.metrics[row, column] = np.nan
                with suppress(Fault):
                    batch.metrics[row, column] = self._engine.evaluate(each.value, steps[-1].after)

    def _note_habits(self, steps: list[Step], batch: Batch, row: int) -> None:
        engine, setup = self._engine, self._setup
        turns = [step for step in steps if step.kind == "move"]
        for turn, step in enumerate(turns):
            legal = engine.moves(step.before) if step.actor == setup.habit_seat else []
            for number, strategy in enumerate(self._game.strategies[: setup.habits]):
                forbidden = forbidden_moves(engine, strategy, step.before, legal)
                counts = batch.habits[row, number, int(2 * turn >= len(turns))]
                if 0 < len(forbidden) < len(legal):
                    counts[Habit.OFFERED :] += (
                        1,
                        step.move in forbidden,
                        len(forbidden) / len(legal),
                    )
                elif forbidden:
                    counts[Habit.FORCED] += 1

    def _note_leads(self, states: list[State], batch: Batch, row: int) -> None:
        """Nobody leads where a score cannot be worked out yet."""
        game, evaluate, seats = self._game, self._engine.evaluate, range(self._game.players)
        leaders: list[int] = []
        for state in states:
            with suppress(Fault):
                scores = [game.signs[0] * evaluate(game.ranking[0], state, (n,)) for n in seats]
                sides = [
                    evaluate(game.sides.of, state, (n,)) if game.sides else ir.NONE for n in seats
                ]
                best = max(scores)
                behind = [float(best) - float(own) for own in scores]
                batch.deficits[row] = np.maximum(batch.deficits[row], behind)
                leading = {side_number(game, n, sides[n]) for n in seats if scores[n] == best}
                leaders += leading if len(leading) == 1 else ()
        batch.lead_changes[row] = sum(old != new for old, new in pairwise(leaders))


def states_of(steps: Sequence[Step]) -> list[State]:
    return [step.after for step in steps if not step.ends_play]


def guided_turns(
    engine: Reference, setup: Setup, steps: Sequence[Step]
) -> Iterator[tuple[int, ir.Strategy, State, list[Move]]]:
    """Each turn of an agent that has a strategy: its seat, the state and the legal moves."""
    strategies = {each.name: each for each in engine.game.strategies}
    for step in steps:
        if step.move and step.actor is not None and (name := setup.agents[step.actor].strategy):
            yield step.actor, strategies[name], step.before, engine.moves(step.before)


def edge_faults(engine: Reference, edge: ir.Edge, steps: Sequence[Step]) -> Iterator[Fault]:
    if edge.condition and may_fault(edge.condition):
        yield from filter(None, (engine.fault_in(edge.condition, s) for s in states_of(steps)))


def meets(engine: Reference, edge: ir.Edge, step: Step) -> bool:
    sites = (engine.game.sites[number] for number in step.visits)
    if any(site.kind == "edge" and site.name == edge.name for site in sites):
        return True
    return bool(edge.condition and not step.ends_play and engine.holds(edge.condition, step.after))
