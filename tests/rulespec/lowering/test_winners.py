"""`end won by`."""

import pytest

from engines.readings.differences import Difference, Readings
from tests.support.conformance import assert_engines_agree, random_setup
from tests.support.snippets import Play, automatic, error_of, game_of, source

GAME = """
var coins[Player]: 0..9 = 0
var winner: bool = false
phase playing by p1:
    action give(p in Player if coins[p] < 9): coins[p] += 1
    action crown(p: Player): end won by p
    action stop: end
"""
RANKING = "ranking p by coins[p]"
SIDES = "enum Team: red, blue\nside p = blue if p == p2 else red"
LOSS = "everybody loses if coins[p2] == 1"


@pytest.mark.parametrize(
    ("more", "last", "winners", "scores"),
    [
        ([], "crown(p3)", [2], [0, 0, 1]),
        ([], "stop", [0, 1, 2], [0, 0, 0]),
        ([RANKING], "crown(p3)", [2], [0, 1, 0]),
        ([RANKING], "stop", [1], [0, 1, 0]),
        (["ranking p by lowest coins[p]"], "crown(p2)", [1], [0, 1, 0]),
        ([RANKING, SIDES], "crown(p3)", [0, 2], [0, 1, 0]),
        ([RANKING, SIDES, LOSS], "crown(p3)", [], [0, 1, 0]),
        (["ranking p by 4", "everybody loses if winner"], "crown(p1)", [0], [4, 4, 4]),
    ],
)
def test_who_wins(more, last, winners, scores):
    game = game_of(source(GAME, *more, 'metric won[p in Player] "Won" = wins(p)', players="3"))
    play = Play(game).take("give(p2)").take(last)
    standings = play.engine.standings(play.state)
    assert (standings.winners, standings.scores) == (winners, scores)
    said = [play.engine.evaluate(each.value, play.state, ()) for each in game.metrics]
    assert [seat for seat, wins in enumerate(said) if wins] == winners
    assert not game.is_cooperative


@pytest.mark.slow
@pytest.mark.parametrize("more", [[RANKING], [RANKING, SIDES, LOSS]])
def test_the_engines_agree(more):
    game = game_of(source(GAME, *more, players="3"))
    assert_engines_agree(game, random_setup(game), range(40))


def test_a_variant_that_is_not_in_use_changes_nothing():
    variant = 'variant sudden "Sudden":\n    replace phase only: end won by p2'
    assert game_of(source(automatic("pass"), variant)).winner is None
    game = game_of(source(automatic("pass"), variant), variants=["sudden"])
    play = Play(game).take()
    assert play.engine.winners(play.state) == [1]


def test_the_winner_is_a_player():
    assert "expected a `Player`" in error_of(source("phase only: end won by 1")).cause
    nobody = source("var best: Player or none = none", "phase only: end won by best")
    assert Play(game_of(nobody)).take().step.fault


def test_readings_that_part_at_the_winner_say_so():
    games = [game_of(source(f"phase only: end won by {seat}")) for seat in ("p1", "p2")]
    found = Readings(*games).in_step(*(Play(each).take().step for each in games))
    assert found == Difference("winner", sides=("p1", "p2"))
