"""`random`: each legal move is as likely as any other."""

from engines.agents.base import Agent, Policy, Seat


class RandomAgent(Agent):
    name = "random"
    headers = ("uniform.h",)

    def policy(self, seat: Seat) -> Policy:
        stream = seat.stream()
        return lambda state, moves: moves[stream.below(len(moves))]
