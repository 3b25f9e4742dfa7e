"""What a walk that seeks only the value of a game leaves out. walks/pruning.h does so in C."""

from typing import NamedTuple

from engines.agents.strategies import allowed_moves
from engines.chance import Undecided, undecided
from engines.reference import Reference
from engines.steps import Move, State
from rulespec import ir


class Pruning(NamedTuple):
    """The cells to forget in each phase and at the end, and each seat's strategy or `NONE`.

    If one of the `winning` seats can win outright by a move with no chance, it makes no other.
    """

    dead_cells: list[list[int]]
    strategies: tuple[int, ...]
    winning: tuple[int, ...] = ()

    def kept(self, engine: Reference, state: State, seat: int, moves: list[Move]) -> list[Move]:
        def wins(move: Move) -> bool:
            try:
                step = engine.step(state, move, undecided)
            except Undecided:
                return False
            is_over = not step.fault and engine.is_over(step.after)
            return is_over and engine.standings(step.after).wins[seat] == 1

        if (number := self.strategies[seat]) != ir.NONE:
            moves = allowed_moves(engine, engine.game.strategies[number], state, moves) or moves
        return [*filter(wins, moves * (seat in self.winning))] or moves
