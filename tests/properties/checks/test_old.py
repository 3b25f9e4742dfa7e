"""`old` is the value on entry to the rule, action or phase, wherever the `ensure` stands."""

import pytest

from tests.support.conformance import assert_engines_agree, full_setup
from tests.support.snippets import Play, game_of, source
from tests.support.verdicts_of import VAST, result_of

ROUND = """
pieces Card:
    3 ace
    3 king
zone deck: bag of Card, public, full
zone hand[Player]: bag of Card, private
zone pile: row of 6 Card, hidden
var pick[Player]: 0..1 = 0, private
var total: 0..9 = 0
var rounds: 0..2 = 0
define picked = sum(pick[p] for p in Player)
rule count_round:
    rounds += 1
    ensure in_rule: old(total) == total and old(rounds) == rounds - 1
phase playing:
    move king from deck to pile
    ensure in_phase: old(size(pile)) == 0
    goto choosing
phase choosing by each s:
    action choose:
        pick[s] = 1 - pick[s]
        total += 1
        if rounds == 0:
            move ace from deck to hand[s]
            turn pile face up
        else:
            move all from pile to deck
        ensure in_action: old(total) == total - 1
    then:
        count_round
        ensure in_then: TEST
        if rounds == 2:
            end
"""
TRUE = [
    "old(total) == total - players",
    "old(rounds) == rounds - 1",
    "all(old(pick[p]) != pick[p] for p in Player)",
    "old(picked) == players - picked",
    "old(size(deck)) == (5 if rounds == 1 else 5 - players)",
    "all(old(hand[p][ace]) == rounds - 1 for p in Player)",
    "size(old(hand[p1])) == rounds - 1",
    "old(top(pile)) == king",
    "old(face_up(pile[1])) == (rounds == 2)",
    "old(actor) == p1",
]


def breached(test, players):
    play = Play(game_of(source(ROUND.replace("TEST", test), players=players)))
    found = play.take().breached
    while not (play.engine.is_over(play.state) or play.step.fault):
        found += play.take("choose").breached
    return set(found)


@pytest.mark.parametrize("players", [1, 2, 3])
@pytest.mark.parametrize("test", TRUE)
def test_then_looks_back_to_before_the_first_seat_chose(test, players):
    assert breached(test, players) == set()
    assert breached(f"not ({test})", players) == {"ensure:in_then"}


def test_a_position_that_was_empty_on_entry_is_a_fault():
    assert breached("old(pile[2]) == king", 2) == {"ensure:in_then", "faults"}
    assert breached("old(size(pile)) < 2 or old(pile[2]) == king", 2) == set()


def test_the_native_engine_looks_back_as_far():
    game = game_of(source(ROUND.replace("TEST", " and ".join(TRUE)), players=3))
    assert not assert_engines_agree(game, full_setup(game), range(1), games=1)["breached"].any()


@pytest.mark.parametrize(("lost", "verdict"), [("players", "proved"), ("1", "violated")])
def test_induction_looks_back_as_far(lost, verdict):
    spec = (VAST, ROUND.replace("TEST", f"old(total) == total - {lost}"))
    assert result_of(spec, "ensure:in_then").verdict == verdict


def test_what_is_remembered_is_not_on_the_table_and_does_not_outlast_the_round():
    plays = [Play(game_of(source(ROUND.replace("TEST", t)))) for t in (TRUE[2], "true")]
    start = plays[0].state[len(plays[1].state) :]
    for play in plays:
        play.take().take("choose").take("choose").take("choose")
    assert plays[0].sees() == plays[1].sees()
    assert plays[0].take("choose").state == plays[1].take("choose").state + start
