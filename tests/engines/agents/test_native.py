"""An agent's header is all that the native engine needs to play it."""

from engines.agents.base import Agent
from engines.agents.uniform import RandomAgent
from engines.simulation.hotseat import Hotseat
from engines.simulation.simulator import Setup, Simulator
from tests.support.conformance import assert_engines_agree, example

GAME = example("tic_tac_toe")


class LastButOneInC(Agent):
    name = "last"
    headers = ("last.h",)

    def parameters(self, game):
        return [1]


class LastButOne(LastButOneInC):
    def policy(self, seat):
        return lambda state, moves: moves[-2:][0]


def against_random(agent):
    return Setup(agents=(RandomAgent(), agent))


def test_an_agent_in_both_languages_plays_alike_on_both_engines():
    assert_engines_agree(GAME, against_random(LastButOne()), range(20), games=20)


def test_an_agent_in_c_alone_makes_its_moves_on_the_reference_engine_and_at_the_hot_seat():
    def moves(agent):
        steps = Simulator(GAME, against_random(agent), engine="reference", games=1).steps(0)
        hotseat = Hotseat(GAME, [None, agent], seed=0)
        hotseat.play(hotseat.moves[0])
        return [step.move for step in (*steps, *hotseat.steps)]

    assert moves(LastButOneInC()) == moves(LastButOne())
