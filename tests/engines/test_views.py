import pytest

from engines import views
from tests.support.snippets import CARDS, Play, game_of, run, source

STATE = """
var open: 0..9 = 1
var mine[Player][bool]: 0..9 = 2, private
var nobody: 0..9 = 3, hidden
ranking p by mine[p][true], 7
"""


def test_a_player_sees_what_is_public_their_own_and_every_size():
    play = run("move [ace, two] from deck to hand[p1]", CARDS, STATE)
    shared = {"open": "1", "deck": "4 unseen", "hand[p2]": "nothing", "table": "nothing"}
    own = [{f"mine[{p}][{index}]": "2" for index in ("false", "true")} for p in ("p1", "p2")]
    assert play.sees(0) == shared | own[0] | {"hand[p1]": "ace, two"}
    assert play.sees(1) == shared | own[1] | {"hand[p1]": "2 unseen"}


def test_states_that_differ_only_in_secrets_look_alike():
    one, other = (run("draw 1 from deck to hand[p1]", CARDS, chance=[c]) for c in ("ace", "two"))
    for seat, is_alike in enumerate([False, True]):
        seen = [views.observe(play.game, play.step, seat) for play in (one, other)]
        assert (seen[0] == seen[1]) == (seen[0].cells == seen[1].cells) == is_alike


@pytest.mark.parametrize(
    ("statement", "first", "second"),
    [
        ("draw 1 from deck to hand[p1]", ["ace"], []),
        ("draw 1 from deck to table", ["ace"], ["ace"]),
        ("draw 1 from deck to deck", [], []),
        ("add 1 of two to hand[p2]\ndraw 1 from hand[p2] to deck", [], ["two"]),
        ("move 1 of ace from deck to hand[p1]", [], []),
        ("roll open", ["0"], ["0"]),
        ("roll mine[p2][false]", [], ["0"]),
        ("roll nobody", [], []),
        ("reveal nobody", ["3"], ["3"]),
        ("reveal deck to p2", [], ["3 ace, 2 two, joker"]),
        ('say "{nobody}"', ["3"], ["3"]),
    ],
)
def test_what_each_is_told(statement, first, second):
    play, ranking = run(statement, CARDS, STATE), ["2, 7", "2, 7"]
    assert (play.told(0), play.told(1)) == (first + ranking, second + ranking)


def test_only_the_mover_sees_a_secret_argument():
    text = source("phase a by p2:\n  action bid(secret card: 1..4, stake: 1..2): pass")
    play = Play(game_of(text)).take("bid(3, 2)")
    moves = [views.observe(play.game, play.step, seat).move for seat in (0, 1)]
    assert moves == ["bid(?, 2)", "bid(3, 2)"]
