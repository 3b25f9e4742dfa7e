import pytest
from hypothesis import Phase, find, given, settings

from engines import Play
from properties import plays
from rulespec import Configuration, load, loads
from tests.support.studies import EXAMPLES, crow_toss

COUNTING = loads("""
game "Counting"
players 2
var total: 0..9 = 0
phase adding by p1:
    action add_on(n: 0..3): total = min(9, total + n)
""")


@settings(max_examples=25)
@given(plays(crow_toss(), Configuration(players=3), whole=True))
def test_a_whole_play_ends_and_can_be_replayed(play):
    assert play.is_over and len(play.seats) == 3
    assert Play.load(play.replay).view() == play.view()


@settings(max_examples=25)
@given(plays(COUNTING, whole=True, max_moves=5))
def test_an_endless_play_stops_at_the_limit_and_can_go_on(play):
    play.move(play.legal_moves[0])
    assert len(play.log()) == 6


def test_plays_also_stop_part_way():
    poker = load(EXAMPLES / "kuhn_poker.rules")
    assert find(plays(poker), lambda play: play.phase == "response").legal_moves == ["fold", "call"]


def test_a_failure_is_shrunk_and_shown_by_its_moves():
    @settings(phases=[Phase.generate, Phase.shrink])
    @given(plays(COUNTING, max_moves=40))
    def stays_small(play):
        assert play.view()["total"] < 6

    with pytest.raises(AssertionError) as failure:
        stays_small()
    assert "<Play of Counting: p1: add_on(3); p1: add_on(3)>" in "".join(failure.value.__notes__)
