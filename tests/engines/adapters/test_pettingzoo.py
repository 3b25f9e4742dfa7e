import sys
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from engines import IllegalMove
from engines.adapters import openspiel_game, pettingzoo_env
from rulespec import Configuration, InputError, catalogue, load, loads
from tests.support.studies import EXAMPLES, crow_toss, duel

# PettingZoo excuses only its own games, by name, for having an action mask.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation is not a NumPy",
    "ignore:Observation space for each agent",
    "ignore:Action mask numpy array is all zeros",
)

WIDE = """
game "Wide"
players 2
pieces Coin:
    2 copper
    1 gold
zone purse: bag of Coin, public, full
phase choosing by p1:
    action far(n: 1..200000):
        require n in (7, 1024, 1025, 200000)
        end
    action pair(a: 1..100, b: 1..100):
        require a == 3 and b > 98
        end
    action give(coins: handful of purse, to: Player):
        require to == p2
        end
    action stop(soon: bool):
        end
"""


def played_out(env, random):
    rewards = {}
    for agent in env.agent_iter():
        observed, rewards[agent], is_over, is_cut, _ = env.last()
        legal = np.flatnonzero(observed["action_mask"])
        env.step(None if is_over or is_cut else random.choice(legal))
    return rewards


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.rules")), ids=lambda path: path.stem)
def test_an_example_passes_the_api_test(path):
    api_test(pettingzoo_env(load(path), render_mode="ansi"), num_cycles=200)


@pytest.mark.parametrize("name", catalogue.shipped())
def test_a_shipped_game_passes_the_api_test(name):
    api_test(pettingzoo_env(load(name)), num_cycles=300)


def test_a_seed_repeats_its_games_and_each_reset_deals_anew():
    seed_test(lambda: pettingzoo_env(crow_toss()), num_cycles=50)
    env = pettingzoo_env(load(EXAMPLES / "german_whist.rules"))
    deals = []
    for seed in (4, None, 4, None):
        env.reset(seed=seed)
        deals.append(env.information_state("player_0"))
    assert deals[:2] == deals[2:] and deals[0] != deals[1]


def test_the_numbers_spell_each_legal_move_once():
    def ends(state):
        if state.is_terminal():
            return [state.as_play().log()[0]]
        texts = [state.action_to_string(number) for number in state.legal_actions()]
        assert len(set(texts)) == len(texts)
        return [end for number in state.legal_actions() for end in ends(state.child(number))]

    game = openspiel_game(loads(WIDE))
    start = game.new_initial_state()
    legal = [f"p1: {move}" for move in start.as_play().legal_moves]
    assert sorted(ends(start)) == sorted(legal) and len(legal) == 4 + 2 + 6 + 2
    assert game.num_distinct_actions() < 1500


def test_a_number_keeps_its_meaning():
    env, random, meanings = pettingzoo_env(load("barnyard-roundup")), Random(0), {}
    env.reset(seed=0)
    while not env.terminations["player_0"]:
        legal = np.flatnonzero(env.last()[0]["action_mask"])
        for number in legal:
            assert meanings.setdefault(number, env.action_text(number)) == env.action_text(number)
        env.step(random.choice(legal))
    assert "no more cards" in meanings.values()


def test_an_observation_names_its_numbers_and_hides_the_other_hand():
    env = pettingzoo_env(load(EXAMPLES / "kuhn_poker.rules"))
    env.reset(seed=0)
    seen = dict(zip(env.feature_names, env.observe("player_0")["observation"], strict=True))
    own, other = (env.as_play().view()["hand"][seat][0] for seat in ("p1", "p2"))
    assert (seen[f"hand[p1][{own}]"], seen[f"sees hand[p1][{own}]"]) == (1, 1)
    assert (seen[f"hand[p2][{other}]"], seen[f"sees hand[p2][{other}]"]) == (0, 0)
    assert other not in env.information_state("player_0")


@pytest.mark.parametrize(
    ("reward", "bar", "expected"),
    [
        ("win", 7, lambda die: [-1, 1]),
        ("score", 3, lambda die: [die, 3]),
        ("margin", 0, lambda die: [die / 2, -die / 2]),
    ],
)
def test_rewards(reward, bar, expected):
    env = pettingzoo_env(duel(), Configuration(options={"bar": bar}), reward=reward)
    env.reset(seed=1)
    assert list(played_out(env, Random(0)).values()) == expected(env.as_play().view()["die"])


@pytest.mark.parametrize("body", ["pass", "n += 1"], ids=["endless", "fault"])
def test_a_play_that_cannot_finish_is_truncated(body):
    text = f'game "G"\nplayers 2\nvar n: 0..1 = 0\nphase a by p1:\n    action go: {body}\n'
    env = pettingzoo_env(loads(text), max_moves=2)
    env.reset()
    env.step(0)
    assert not any(env.truncations.values())
    env.step(0)
    assert all(env.truncations.values()) and not any(env.terminations.values())
    assert played_out(env, Random(0)) == {"player_0": 0, "player_1": 0}
    assert [each.check for each in env.as_play().violations] == ["faults"] * (body != "pass")


def test_mistakes_are_named():
    with pytest.raises(InputError, match="did you mean `score`"):
        pettingzoo_env(duel(), reward="scores")
    env = pettingzoo_env(duel())
    env.reset()
    with pytest.raises(IllegalMove, match="action 5"):
        env.step(5)


@pytest.mark.parametrize(
    ("adapt", "module", "extra"),
    [(pettingzoo_env, "pettingzoo", "pettingzoo"), (openspiel_game, "pyspiel", "openspiel")],
)
def test_a_missing_extra_is_named(monkeypatch, adapt, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ModuleNotFoundError, match=f"its `{extra}` extra"):
        adapt(duel())
