"""`best`: it plays from a table, which solving the game gives it. best.h does the same in C."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from engines.agents.base import Agent, Policy, Seat
from engines.chance import absorb
from engines.steps import Move, State
from rulespec import ir
from rulespec.diagnostics import Span, error

Keys = NDArray[np.uint64]
# The key of a play that has only had its first step, which checks the declared state.
FIRST_HISTORY = absorb(0, 0)
# What the weights of one key add up to, but for rounding.
_WHOLE = 2**31


def absorbed(keys: Keys, parts: Keys) -> Keys:
    return absorb(keys, parts)  # type: ignore[arg-type, return-value]


def _absorb_all(key: int, parts: Iterable[int]) -> int:
    return reduce(absorb, parts, key)


def move_key(game: ir.Game, phase: int, move: Move | None) -> int:
    if move is None:
        return 0
    action = sum(len(each.actions) for each in game.phases[:phase]) + move.action
    return _absorb_all(0, (action, *move.arguments))


def step_key(game: ir.Game, phase: int, move: Move | None, outcomes: Sequence[int]) -> int:
    return _absorb_all(0, outcomes) ^ move_key(game, phase, move) >> 1


def cell_keys(cell: int, values: NDArray[Any]) -> Keys:
    """A state's key is the sum of those of its live cells."""
    return absorbed(np.full(1, absorb(0, cell), np.uint64), values.astype(np.int64).view(np.uint64))


@dataclass(frozen=True, eq=False)
class Table:
    """A row for each move that is ever made: the key of where it is made, its own, and its weight.

    The keys rise. They are those of states, if `live` says which cells count in each phase, and
    otherwise those of whole plays.
    """

    live: NDArray[np.bool_] | None
    keys: Keys
    moves: Keys
    weights: NDArray[np.int64]

    @classmethod
    def of(
        cls, live: NDArray[np.bool_] | None, keys: Keys, moves: Keys, shares: NDArray[Any]
    ) -> Self:
        order = keys.argsort(kind="stable")
        return cls(live, keys[order], moves[order], (shares[order] * _WHOLE).astype(np.int64))


@dataclass(frozen=True)
class BestAgent(Agent):
    """Where its table has nothing, it picks at random."""

    name = "best"
    argument = "win|score"
    headers = ("best.h",)
    observes = True

    objective: Literal["win", "score"] | None = None
    table: Table | None = None

    @classmethod
    def parse(cls, argument: str, span: Span) -> Self:
        if argument not in ("win", "score"):
            cause = f"`best` cannot play for `{argument}`"
            raise error("flag", span, cause, "write `best`, `best:win` or `best:score`")
        return cls(objective="win" if argument == "win" else "score")

    @property
    def label(self) -> str:
        return self.name + (f":{self.objective}" if self.objective else "")

    def objection(self, game: ir.Game) -> str | None:
        return None if self.table else "`best` cannot play until the game is solved"

    def parameters(self, game: ir.Game) -> Any:
        table = self.table
        assert table
        live = np.zeros(0, np.int64) if table.live is None else table.live.ravel()
        rows = (each.view(np.int64) for each in (table.keys, table.moves, table.weights))
        return np.concatenate([[len(table.keys), len(live)], *rows, live])

    def policy(self, seat: Seat) -> Policy:
        table, game, stream = self.table, seat.game, seat.stream()
        assert table

        def key_of(state: State) -> int:
            if table.live is None:
                steps = ((s.before[ir.PHASE_CELL], s.move, s.outcome_values) for s in seat.steps)
                return _absorb_all(0, (step_key(game, *each) for each in steps))
            cells = np.flatnonzero(table.live[state[ir.PHASE_CELL]]).tolist()
            return sum(absorb(absorb(0, cell), state[cell]) for cell in cells) % 2**64

        def choose(state: State, moves: list[Move]) -> Move:
            key = np.uint64(key_of(state))
            rows = slice(table.keys.searchsorted(key), table.keys.searchsorted(key, side="right"))
            known = dict(zip(table.moves[rows].tolist(), table.weights[rows].tolist(), strict=True))
            weights = [known.get(move_key(game, state[ir.PHASE_CELL], each), 0) for each in moves]
            if not any(weights):
                return moves[stream.below(len(moves))]
            ticket = stream.below(sum(weights))
            return next(
                m for m, n in zip(moves, weights, strict=True) if (ticket := ticket - n) < 0
            )

        return choose
