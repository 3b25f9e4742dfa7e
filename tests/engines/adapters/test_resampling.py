import random
from collections import Counter
from functools import cache

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import ismcts, mcts

from engines.adapters import openspiel_game, resampling
from engines.native import compilers
from engines.native.runner import NativeRunner
from rulespec import InputError, catalogue, load, loads
from tests.support.studies import EXAMPLES

GAMES = ["leduc_poker", "liars_dice", "german_whist", "crow_toss"]
# Each action shows something of a secret die, by being legal or by how play then breaks down.
TELLING = """
game "Telling"
players 2
var die: 1..400 = 1, hidden
var coin: 0..1 = 0, hidden
var total: 0..397 = 0, hidden
phase rolling:
    roll die
    goto choosing
phase choosing by p1:
    action toss(secret call: 1..3):
        require die == call
        roll coin
        end
    action add:
        total = die
        end
    action wait:
        goto waiting
phase waiting by p2:
    action leave:
        require die > 3
        end
ranking p by die
"""


def example(name):
    return openspiel_game(load(EXAMPLES / f"{name}.rules"))


@cache
def telling():
    return openspiel_game(loads(TELLING))


def random_states(game, seed):
    luck, state = random.Random(seed), game.new_initial_state()
    yield state
    while not state.is_terminal():
        yield (state := state.child(luck.choice(state.legal_actions())))


def after(game, *words):
    state = game.new_initial_state()
    for word in words:
        state.apply_action({state.action_to_string(n): n for n in state.legal_actions()}[word])
    return state


def resampled(state, seat, seed):
    return state.resample_from_infostate(seat, random.Random(seed).random)


def assert_alike(state, sample, seat):
    assert sample.information_state_string(seat) == state.information_state_string(seat)
    assert sample.observation_string(seat) == state.observation_string(seat)
    assert sample.current_player() == state.current_player()
    assert sample.current_player() != seat or sample.legal_actions() == state.legal_actions()


@pytest.mark.parametrize("name", GAMES)
def test_a_sample_fits_all_that_the_seat_has_seen(name):
    states = list(random_states(example(name), 1))
    for number, state in enumerate(states[:: -1 - len(states) // 12]):
        for seat in range(2):
            assert_alike(state, resampled(state, seat, number), seat)


@pytest.mark.slow
@pytest.mark.parametrize("name", catalogue.shipped())
def test_a_sample_fits_in_a_game_with_secret_moves_rows_and_dice(name):
    game = openspiel_game(load(name), max_moves=40)
    state = [each for each in random_states(game, 0) if each.current_player() >= 0][-1]
    for seat in range(game.num_players()):
        assert_alike(state, resampled(state, seat, 0), seat)


@pytest.mark.parametrize(
    ("words", "dice"),
    [
        (["2"], {1: range(1, 401)}),
        (["2"], {0: [2]}),
        (["2", "toss(2)"], {0: [2], 1: [1, 2, 3]}),
        (["2", "wait"], {1: [1, 2, 3]}),
        (["399", "add"], {1: [398, 399, 400]}),
        (["77", "add"], {1: [77]}),
    ],
    ids=["another's turn", "own moves", "chance to come", "stuck", "fault", "ranking"],
)
def test_a_sample_fits_how_play_stands_at_the_end(words, dice):
    state = after(telling(), *words)
    for seat, possible in dice.items():
        assert_alike(state, sample := resampled(state, seat, 0), seat)
        assert sample.history()[0] + 1 in possible


def test_a_sample_does_not_depend_on_what_the_seat_cannot_see():
    states = [s for s in random_states(example("german_whist"), 2) if s.current_player() == 0]
    twin = resampled(state := states[4], 0, "twin")
    assert twin.information_state_string(1) != state.information_state_string(1)
    samples = [[resampled(each, 0, seed).history() for seed in range(6)] for each in (state, twin)]
    assert samples[0] == samples[1]
    assert len(set(map(tuple, samples[0]))) == 6 and state.history() not in samples[0]


def test_samples_come_as_often_as_the_odds_say():
    """Of two jacks, two queens and two kings, p1 holds a jack and a queen is on the table."""
    state = after(example("leduc_poker"), "jack", "jack", "call", "call", "queen")
    rivals = Counter(resampled(state, 0, seed).history()[1] for seed in range(400))
    assert [rivals[kind] / 400 for kind in range(3)] == pytest.approx([0.25, 0.25, 0.5], abs=0.06)


def test_a_search_that_fails_says_so_and_does_not_fall_back_on_the_real_play(monkeypatch):
    monkeypatch.setattr(resampling, "_MOST_TRIES", 0)
    *_, state = random_states(example("german_whist"), 0)
    with pytest.raises(RuntimeError, match="no play was found"):
        resampled(state, 0, 0)


def test_a_guess_that_looks_otherwise_or_is_illegal_is_never_returned(monkeypatch):
    state = after(example("leduc_poker"), "jack", "queen", "call")
    call = state.episode.history.steps[-1].move
    wrong = [[2, 1, call], [0, 7, call], [0, 1, call._replace(action=9)], [0, 1], None]
    guesses = iter([*wrong, [0, 2, call]])
    monkeypatch.setattr(NativeRunner, "guess", lambda *_: next(guesses))
    assert resampled(state, 0, 0).history() == [0, 2, state.history()[-1]]


def test_with_no_compiler_it_is_refused(monkeypatch):
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setattr(compilers, "_SYSTEM_COMPILERS", ())
    monkeypatch.setattr(compilers, "find_spec", lambda name: None)
    resampling._runner.cache_clear()
    with pytest.raises(InputError, match="runs only as compiled C, but no C compiler was found"):
        resampled(after(example("leduc_poker"), "jack"), 0, 0)


@pytest.mark.parametrize(
    "name", ["leduc_poker", pytest.param("german_whist", marks=pytest.mark.slow)]
)
def test_the_ismcts_bot_plays_a_game_out(name):
    game, luck = example(name), np.random.RandomState(0)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, luck), 2.0, 6, random_state=luck)
    state = game.new_initial_state()
    while not state.is_terminal():
        is_chance = state.current_player() == pyspiel.PlayerId.CHANCE
        state.apply_action(luck.choice(state.legal_actions()) if is_chance else bot.step(state))
    assert state.as_play().is_over
