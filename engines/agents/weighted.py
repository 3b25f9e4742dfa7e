"""The agent of hunts, which reaches corners that uniform play misses."""

from engines.agents.base import Agent, Policy, Seat
from engines.chance import Stream
from engines.steps import Move, State
from rulespec import ir

# The weights are the powers of 4 below this one.
_LEVELS = 6


class WeightedAgent(Agent):
    """It picks an action by weights, and then one of its moves.

    The weights are drawn anew for each game, and are the same in every seat.
    """

    name = "weighted"
    headers = ("weighted.h",)

    @classmethod
    def constants(cls, game: ir.Game) -> dict[str, int]:
        return {"WEIGHT_LEVELS": _LEVELS}

    def policy(self, seat: Seat) -> Policy:
        stream, shared = seat.stream(), Stream(seat.seed, seat.game_number, 1 + seat.game.players)
        by_phase = [[4 ** shared.below(_LEVELS) for _ in p.actions] for p in seat.game.phases]

        def choose(state: State, moves: list[Move]) -> Move:
            weights, actions = by_phase[state[ir.PHASE_CELL]], sorted({m.action for m in moves})
            ticket = stream.below(sum(weights[action] for action in actions))
            chosen = next(each for each in actions if (ticket := ticket - weights[each]) < 0)
            moves = [move for move in moves if move.action == chosen]
            return moves[stream.below(len(moves))]

        return choose
