"""Pickles and deep copies, of a spec that is in no file."""

import copy
import pickle

import pytest

from engines.adapters import openspiel_game, pettingzoo_env
from rulespec import loads
from tests.support.studies import EXAMPLES

WHIST = loads((EXAMPLES / "german_whist.rules").read_text())
copiers = pytest.mark.parametrize(
    "copied", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))], ids=["deep", "pickle"]
)


def played_out(env):
    while not any(env.terminations.values()):
        env.step(env.last()[0]["action_mask"].argmax())
    return env.information_state("player_0"), env.rewards, env.as_play().replay


@copiers
def test_a_copy_of_an_environment_goes_on_alone_with_the_same_luck(copied):
    env = pettingzoo_env(WHIST)
    env.reset(seed=3)
    env.step(env.last()[0]["action_mask"].argmax())
    before, twin = env.information_state("player_0"), copied(env)
    ending = played_out(twin)
    assert env.information_state("player_0") == before
    assert played_out(env) == ending


@copiers
def test_a_copy_of_a_game_or_a_state_goes_on_alone(copied):
    game = openspiel_game(WHIST, reward="margin")
    assert str(copied(game)) == str(game)
    state = game.new_initial_state()
    for _ in range(14):
        state.apply_action(state.legal_actions()[0])
    twin = copied(state)
    assert twin.history() == state.history() and str(twin) == str(state)
    twin.apply_action(move := twin.legal_actions()[0])
    assert len(state.history()) == 14
    assert str(twin) == str(state.child(move))
