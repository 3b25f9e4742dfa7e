"""The batch environment. `tests/engines/stepping/` holds it to the reference on generated specs."""

import copy
import pickle

import numpy as np
import pytest

from engines import IllegalMove
from engines.adapters import batch_env, pettingzoo_env
from rulespec import InputError, load, loads
from tests.support.conformance import EXAMPLES
from tests.support.stepping import (
    assert_batches_agree,
    assert_same_turns,
    random_actions,
    reference,
    twins,
)

KUHN = load(EXAMPLES / "kuhn_poker.rules")
RISKY = """
game "Risky"
players 2
var die: 0..3 = 0
var n: 0..1 = 0
phase setup:
    roll die
    if die == 0:
        end
    goto betting
phase betting by p1:
    action overflow:
        n = n + die + 1
    action stick:
        goto stuck
phase stuck by p2:
    action never:
        require die == 0
ranking p by n
"""
WIDE = """
game "Wide"
players 3
pieces Coin:
    3 gold
    2 silver
zone purse: bag of Coin, public, full
var total[Player]: 0..99999 = 0
var turn: Player = p1
type Small = 1..40
subset Odd: n in Small if n % 13 == 1
phase paying by turn:
    action bid(amount: 7..9000, odd: Odd):
        require amount % 1000 == 11
        total[turn] = amount + odd
        turn = next(turn)
    action pay(coins: handful of purse, odd: Odd):
        total[turn] = size(coins) + odd
        turn = next(turn)
    action stop(odd: Odd, sure: bool):
        total[turn] = odd
        if sure:
            end
ranking p by total[p]
"""
TEAMS = """
game "Teams"
players 4
enum Team: red, blue
var die: 1..9 = 1
phase throwing by p1:
    action throw:
        roll die
        end
side p = red if p in (p1, p3) else blue
everybody loses if die == 9
ranking p by lowest (die if p == p1 else 4)
"""


def test_each_row_plays_the_games_of_the_pettingzoo_environment():
    batch, single = batch_env(KUHN, size=3, seed=9), pettingzoo_env(KUHN)
    assert batch.engine == "native" and batch.feature_names == single.feature_names
    turns, luck, games = batch.reset(), np.random.default_rng(0), 0
    single.reset(seed=9)
    single.reset()
    for _ in range(30):
        assert single.agent_selection == f"player_{turns.actors[1]}"
        seen = single.observe(single.agent_selection)
        assert (seen["observation"] == turns.observations[1]).all()
        assert (seen["action_mask"] == turns.action_masks[1]).all()
        actions = random_actions(turns, luck)
        assert batch.action_text(1, actions[1]) == single.action_text(actions[1])
        turns = batch.step(actions)
        single.step(actions[1])
        assert [*single.rewards.values()] == turns.rewards[1].tolist()
        assert single.terminations["player_0"] == turns.terminated[1]
        for _ in range(3 * turns.terminated[1]):
            single.reset()
            games += 1
    assert games >= 30


def test_an_observation_does_not_tell_the_other_card():
    env = batch_env(KUHN, size=200)
    observations = env.reset().observations
    assert len({env._rows[row].state for row in range(200)}) == 6
    assert len(np.unique(observations, axis=0)) == 3


def test_moves_of_several_numbers():
    stopped = assert_batches_agree(twins(lambda: loads(WIDE)), max_moves=4)
    assert stopped["terminated"] and stopped["truncated"]


@pytest.mark.parametrize("reward", ["win", "score", "margin"])
def test_rewards_with_sides_ties_and_a_loss_for_all(reward):
    assert assert_batches_agree(twins(lambda: loads(TEAMS)), reward=reward)["terminated"] == 120


def test_faults_are_told_and_games_with_no_move_are_passed_over():
    specs = twins(lambda: loads(RISKY))
    assert assert_batches_agree(specs, calls=10)["broken"] == 30
    env = batch_env(specs[0], size=2)
    env.reset()
    turns = env.step([0, 1])
    assert turns.truncated.all() and not turns.terminated.any() and not turns.rewards.any()
    (fault,), (stuck,) = turns.violations.values()
    assert (fault.check, stuck.check) == ("faults", "never_stuck")
    assert ":13:" in fault.place and "`n`" in fault.message


def test_a_game_in_which_nobody_ever_moves_is_refused():
    env = batch_env(loads(RISKY.replace("die == 0:", "die >= 0:")), size=1)
    with pytest.raises(InputError, match="1,000 games in a row stopped before anybody had a move"):
        env.reset()


@pytest.mark.parametrize(
    ("actions", "refusal", "words"),
    [
        ([0, 3], IllegalMove, "action 3 is not among the legal ones in row 1"),
        ([-1, 0], IllegalMove, "action -1 is not among the legal ones in row 0"),
        (np.array([0, 2**64 - 1], np.uint64), IllegalMove, "in row 1"),
        ([0], ValueError, r"the shape \(2,\), not \(1,\)"),
        ([[0], [0]], ValueError, r"not \(2, 1\)"),
        ([0.0, 1.0], ValueError, "must be integers, not float64"),
    ],
)
def test_refused_actions_change_nothing(actions, refusal, words):
    env, untouched = batch_env(KUHN, size=2), batch_env(KUHN, size=2)
    env.reset().action_masks[:] = True
    untouched.reset()
    with pytest.raises(refusal, match=words):
        env.step(actions)
    assert_same_turns(env.step([0, 1]), untouched.step([0, 1]))


def test_it_must_be_reset_and_of_a_size_that_fits():
    with pytest.raises(IllegalMove, match="call `reset` first"):
        batch_env(KUHN, size=1).step([0])
    with pytest.raises(InputError, match="too few"):
        batch_env(KUHN, size=0)
    with pytest.raises(InputError, match="over 1 GiB"):
        batch_env(KUHN, size=10**12)


def test_a_seed_gives_the_same_games_and_a_plain_reset_new_ones():
    env = batch_env(KUHN, size=50, seed=-4)
    first, second = env.reset(), env.reset()
    assert (first.observations != second.observations).any()
    assert_same_turns(env.reset(seed=-4), first)
    slow = batch_env(reference(load(KUHN.path)), size=50, seed=-4)
    assert_same_turns(slow.reset(), first)
    assert_same_turns(slow.reset(), second)


def test_copies_go_on_alike_even_with_no_compiler(monkeypatch):
    env, luck = batch_env(loads(WIDE), size=8), np.random.default_rng(0)
    turns = env.step(random_actions(env.reset(), luck))
    twin = copy.deepcopy(env)
    monkeypatch.setenv("CC", "'")
    moved = pickle.loads(pickle.dumps(env))
    assert (twin.engine, twin.notices, moved.engine) == ("native", [], "reference")
    assert "because $CC cannot be read" in moved.notices[0]
    for _ in range(8):
        turns = env.step(actions := random_actions(turns, luck))
        assert_same_turns(twin.step(actions), turns)
        assert_same_turns(moved.step(actions), turns)
