import pickle
from pathlib import Path

import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability, minimax

from engines.adapters import openspiel_game
from properties import explore
from rulespec import Configuration, InputError, catalogue, load, loads
from tests.support.studies import EXAMPLES, duel

KUHN = EXAMPLES / "kuhn_poker.rules"
SECRET_BID = """
game "Secret bid"
players 2
pieces Coin: 2 coin
zone purse: bag of Coin, public, full
var bid[Player]: 0..2 = 0, private
var guess: 0..2 = 0
phase bidding by p1:
    action offer(secret coins: handful of purse):
        bid[p1] = size(coins)
        goto forgetting
phase forgetting by p1:
    action forget:
        reset bid
        goto guessing
phase guessing by p2:
    action name(n: 0..2):
        guess = n
        end
"""


def states(state):
    yield state
    for action in state.legal_actions():
        yield from states(state.child(action))


def information_sets(game, seat):
    acting = (s for s in states(game.new_initial_state()) if s.current_player() == seat)
    return {state.information_state_string(seat) for state in acting}


@pytest.mark.parametrize(
    "path",
    [
        pytest.param(path, id=path.stem, marks=[pytest.mark.slow] * (path.stem != "crow_toss"))
        for path in sorted(EXAMPLES.glob("*.rules"))
    ],
)
def test_an_example_passes_the_random_simulation_test(path):
    pyspiel.random_sim_test(openspiel_game(load(path)), num_sims=2, serialize=True, verbose=False)


@pytest.mark.slow
@pytest.mark.parametrize("name", catalogue.shipped())
def test_a_shipped_game_passes_the_random_simulation_test(name):
    pyspiel.random_sim_test(openspiel_game(load(name)), num_sims=2, serialize=True, verbose=False)


@pytest.mark.parametrize("reward", ["score", "margin"])
def test_other_rewards_keep_within_their_bounds(reward):
    game = openspiel_game(duel(), reward=reward)
    pyspiel.random_sim_test(game, num_sims=20, serialize=False, verbose=False)


@pytest.mark.slow
def test_cfr_finds_the_value_of_kuhn_poker():
    game = openspiel_game(load(KUHN), reward="margin")
    solver = cfr.CFRSolver(game)
    for _ in range(400):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    value = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)
    assert value[0] == pytest.approx(-1 / 18, abs=5e-4)
    assert exploitability.exploitability(game, policy) < 3e-3


def test_information_sets_are_those_that_explore_counts():
    game = openspiel_game(load(KUHN))
    counted = [len(information_sets(game, seat)) for seat in range(2)]
    assert counted == list(explore(load(KUHN)).information_sets) == [6, 6]


def test_a_secret_handful_is_remembered_by_its_player_and_unknown_to_the_other():
    game = openspiel_game(loads(SECRET_BID))
    guessing = [s for s in states(game.new_initial_state()) if s.current_player() == 1]
    assert len(guessing) == len({s.information_state_string(0) for s in guessing}) == 3
    assert len({s.observation_string(0) for s in guessing}) == 1
    assert len({s.information_state_string(1) for s in guessing}) == 1
    bidding = [s for s in states(game.new_initial_state()) if "phase: bidding" in str(s)]
    assert len(bidding) == len({tuple(s.observation_tensor(0)) for s in bidding}) == 4
    assert len({(s.information_state_string(1), *s.observation_tensor(1)) for s in bidding}) == 1


def test_chance_comes_one_outcome_at_a_time():
    state = openspiel_game(load(KUHN)).new_initial_state()
    assert state.chance_outcomes() == [(0, 1 / 3), (1, 1 / 3), (2, 1 / 3)]
    state.apply_action(1)
    assert {state.action_to_string(n): p for n, p in state.chance_outcomes()} == {
        "jack": 0.5,
        "king": 0.5,
    }


def test_a_game_of_perfect_information_says_so_and_can_be_searched():
    game = openspiel_game(load(EXAMPLES / "tic_tac_toe.rules"))
    state = game.new_initial_state()
    for action in (0, 1, 4):
        state.apply_action(action)
    assert minimax.alpha_beta_search(game, state, maximizing_player_id=0)[0] == 1


def test_a_game_comes_back_from_its_string_whatever_its_path(tmp_path):
    path = tmp_path / "a, (b)=c+d.rules"
    path.write_text(Path(EXAMPLES / "crow_toss.rules").read_text())
    spec = load(path)
    ambiguity = spec.game().ambiguities[0]
    readings = {ambiguity.name: ambiguity.readings[1].name}
    chosen = Configuration(players=3, variants=spec.variants[0].name, readings=readings)
    game = openspiel_game(spec, chosen, reward="score", max_moves=7)
    for again in (pyspiel.load_game(str(game)), pickle.loads(pickle.dumps(game))):
        assert again.encoding.game.configuration == chosen
        assert (again.encoding.reward, again.encoding.max_moves) == ("score", 7)


def test_a_die_too_large_to_list_is_refused():
    text = 'game "G"\nplayers 2\nvar die: 1..1000000000 = 1\nphase a:\n    roll die\n    end\n'
    with pytest.raises(InputError, match="too many values"):
        openspiel_game(loads(text))
