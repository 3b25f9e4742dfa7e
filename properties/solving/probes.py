"""What a few random plays tell of a game, before it is walked."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from engines import views
from engines.agents.base import Agent
from engines.agents.strategies import allowed_moves
from engines.chance import drawn, first_outcome, preferring
from engines.play import loop
from engines.reference import Reference
from engines.standings import Standings
from engines.steps import Move, State, Step
from properties.graphs.sizes import branching, edges_of
from properties.solving.walks import best_seats
from rulespec import ir

_PLAYS, _MOVES = 12, 200
# The outcomes that are changed, one at a time, to see whether a seat would notice.
_TRIALS = 60


class Probe(NamedTuple):
    """The `best` seats that had a choice, and Knuth's guess at the size of the tree."""

    steps: list[Step]
    pickers: set[int]
    end: Standings | None
    histories: int


class TooManyOutcomes(Exception):
    pass


def probes(
    engine: Reference, agents: Sequence[Agent], root: State | None, most_outcomes: int
) -> Iterator[Probe]:
    """May raise `TooManyOutcomes`, for one step."""
    random, seats = Random(0), best_seats(agents)
    strategies = {each.name: each for each in engine.game.strategies}

    def probe() -> Probe:
        pickers, histories = set[int](), 1

        def choose(state: State, seat: int, moves: list[Move]) -> Move:
            nonlocal histories
            if name := agents[seat].strategy:
                moves = allowed_moves(engine, strategies[name], state, moves) or moves
            if len(moves) > 1 and seat in seats:
                pickers.add(seat)
            histories *= len(moves)
            return random.choice(moves)

        chance, steps = drawn(random.randrange), []
        for step in loop.play_out(engine, choose, chance, max_moves=_MOVES, start=root):
            if edges_of(step, engine.game) > most_outcomes:
                raise TooManyOutcomes
            steps.append(step)
            histories *= branching(step)
        end = engine.standings(steps[-1].after) if loop.is_finished(engine, steps[-1]) else None
        return Probe(steps, pickers, end, histories)

    return (probe() for _ in range(_PLAYS))


def shows_a_secret(
    engine: Reference, steps: Sequence[Step], seats: Sequence[int], dead_cells: list[list[int]]
) -> bool:
    """Whether other luck in some step changes what matters, and nothing that one seat sees."""
    game = engine.game
    seen = [views.visible_without_tests(game, (0,) * game.cell_count, seat) for seat in seats]
    events = ((step, n) for step in steps if not step.fault for n in range(len(step.outcomes)))
    for step, number in islice(events, _TRIALS):
        (odds, value), script = step.outcomes[number], [*step.outcome_values]
        script[number] = next((each for each, _ in odds.possible() if each != value), value)
        other = engine.step(step.before, step.move, preferring(script, first_outcome))
        changed = {n for n, cell in enumerate(step.after) if cell != other.after[n]}
        changed -= {*dead_cells[step.after[ir.PHASE_CELL]]}
        if changed and not other.fault and any(map(changed.isdisjoint, seen)):
            return True
    return False
