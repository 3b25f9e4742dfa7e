"""The search agent plays well, remembers, and does not peek."""

import pytest

from engines.agents.search import SearchAgent
from engines.agents.strategies import allowed_moves
from engines.native.runner import NativeRunner
from engines.play.loop import Opening
from engines.reference import Reference
from engines.simulation.simulator import Setup, Simulator
from rulespec import catalogue, load
from tests.support.conformance import (
    assert_same,
    example,
    generated_game,
    joined,
    random_setup,
    searchable,
)
from tests.support.peeking import DIE, among_random, assert_no_peeking
from tests.support.snippets import game_of

# The last card can be worked out only by fitting the rival's draws to all that they later play.
LAST_CARD = (
    """
players 2
pieces Card:
"""
    + "".join(f"    c{n}\n" for n in range(7))
    + """
zone deck: bag of Card, hidden, full
zone hand[Player]: bag of Card, private
zone laid: bag of Card, hidden
zone gone: bag of Card, hidden
var right: bool = false
phase dealing:
    draw 6 from deck to hand[p2]
    goto laying
phase laying by p2:
    action lay(secret cards: handful of hand[p2]):
        require size(cards) == 2
        move cards from hand[p2] to laid
        goto showing
phase showing:
    reveal laid
    move all from laid to gone
    goto laying if size(hand[p2]) > 0 else naming
phase naming by p1:
    action name(card: Card):
        reveal deck
        right = deck[card] == 1
        end
ranking p by 1 if right == (p == p1) else 0
"""
)

# A face-up six is five times as likely to come from the first urn.
URNS = """
players 2
var urn: 1..2 = 1, hidden
var face: 1..6 = 1
var right: bool = false
table faces[1..2][1..6]: 1..6 = ((6, 6, 6, 6, 6, 1), (1, 1, 1, 1, 1, 6))
phase rolling:
    roll urn
    roll face among (faces[urn][i] for i in 1..6)
    goto naming
phase naming by p1:
    action name(guess: 1..2):
        reveal urn
        right = guess == urn
        end
ranking p by 1 if right == (p == p1) else 0
"""


def searching(game, iterations, seat=0, strategy=None, **options):
    return among_random(game, SearchAgent(strategy, iterations), seat, **options)


def win_rate(game, iterations, games, seat=0, **options):
    simulator = Simulator(game, searching(game, iterations, seat, **options))
    return joined(simulator.batches(range(games)))["win_shares"][:, seat].mean()


def test_it_guesses_a_hidden_die_at_chance():
    assert 0.07 < win_rate(game_of(DIE), 12, 150) < 0.27


def test_it_names_a_die_that_it_was_shown_earlier():
    assert win_rate(game_of(DIE, options=["shown=true"]), 12, 20) == 1


def test_it_remembers_beyond_the_steps_that_it_keeps():
    assert win_rate(game_of(DIE, options=["shown=true", "delay=3000"]), 30, 10) == 1


def test_it_remembers_an_opening_but_not_what_came_before_a_bare_state():
    game = game_of(DIE, options=["shown=true"])
    steps = Simulator(game, random_setup(game), engine="reference").steps(0)[:-1]
    assert win_rate(game, 30, 50, start=Opening.of(game, steps)) == 1
    assert win_rate(game, 30, 200, start=steps[-1].after) < 0.3


def test_its_guess_fits_all_that_was_shown():
    assert win_rate(game_of(LAST_CARD), 30, 100) == 1


def test_it_weighs_guesses_by_the_odds_of_what_it_saw():
    assert win_rate(game_of(URNS), 200, 400) > 0.78


def test_it_does_not_peek_in_poker():
    assert_no_peeking(example("leduc_poker"), SearchAgent(None, 10), wanted=15, most_steps=9)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in catalogue.shipped() if name != "ninja-taisen"])
def test_it_does_not_peek_in_shipped_games(name):
    assert_no_peeking(load(name).game(), SearchAgent(None, 50), wanted=4, most_steps=40)


def test_it_hardly_ever_loses_at_tic_tac_toe():
    game = example("tic_tac_toe")
    assert win_rate(game, 1000, 100) > 0.97 and win_rate(game, 1000, 100, seat=1) > 0.88


@pytest.mark.slow
def test_it_wins_nine_games_in_ten_of_ninja_taisen():
    game = load("ninja-taisen").game()
    assert sum(win_rate(game, 1000, 150, seat) for seat in range(2)) / 2 >= 0.9


@pytest.mark.slow
@pytest.mark.parametrize("name", catalogue.shipped())
def test_it_beats_random_from_every_seat_and_its_guesses_nearly_always_fit(name):
    game = load(name).game()
    usual = joined(Simulator(game, random_setup(game), games=1).batches(range(500)))
    for seat, rate in enumerate(usual["win_shares"].mean(axis=0)):
        player = NativeRunner(game, searching(game, 60, seat), [], jobs=None, quick=False)
        found = joined(player.batches(range(12)))
        assert found["win_shares"][:, seat].mean() > rate + (1 - rate) / 4
        assert player.failed_guesses < 0.02 * found["moves"].sum()


def test_it_keeps_to_a_strategy_and_its_games_replay_on_the_reference_engine():
    game = load("barnyard-roundup").game()
    engine, (honest,) = Reference(game), (s for s in game.strategies if s.name == "honest")
    setup = searching(game, 10, strategy="honest", audit=True, watch=True, leads=True)
    simulator, limited = Simulator(game, setup), 0
    for step in simulator.steps(0):
        if step.move and step.actor == 0:
            legal = engine.moves(step.before)
            allowed = allowed_moves(engine, honest, step.before, legal)
            assert step.move in (allowed or legal)
            limited += len(allowed) < len(legal)
    assert limited
    replayed = Simulator(game, setup, engine="reference")
    assert_same(joined(simulator.batches(range(2))), joined(replayed.batches(range(2))))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_its_games_of_generated_specs_replay_on_the_reference_engine(seed):
    game = searchable(generated_game(seed))
    setup = Setup(agents=(SearchAgent(iterations=5),) * game.players, max_moves=20, audit=True)
    native, replayed = Simulator(game, setup), Simulator(game, setup, engine="reference")
    assert (native.engine, native.notices) == ("native", [])
    assert_same(joined(native.batches(range(3))), joined(replayed.batches(range(3))))
