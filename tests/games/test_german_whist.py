from random import Random

import pytest

from engines import Play
from rulespec import Configuration, load
from tests.support.studies import EXAMPLES

WHIST = EXAMPLES / "german_whist.rules"
RANKS = ["ten", "jack", "queen", "king", "ace"]


def suit(card):
    return card.split("_")[1]


@pytest.mark.parametrize("is_free", [False, True])
@pytest.mark.parametrize("reading", ["uncounted", "counted"])
def test_suit_is_followed_and_the_best_card_takes_the_trick(is_free, reading):
    chosen = Configuration(variants=["free_play"] * is_free, readings={"early_tricks": reading})
    spec, random = load(WHIST), Random(0)
    for seed in range(10):
        play, tricks = Play(spec, chosen, seed=seed), {"p1": 0, "p2": 0}
        trump = suit(play.view()["prize"][0])
        for number in range(10):
            leader, is_early = play.actor, number < 5
            play.move("lead", card=(led := random.choice(play.view()["hand"][leader])))
            follower, hand = play.actor, play.view()["hand"][play.actor]
            same = [card for card in hand if suit(card) == suit(led)]
            allowed = hand if is_free and is_early else same or hand
            assert [move.arguments["card"] for move in play.legal_moves] == allowed
            play.move("follow", card=(reply := random.choice(allowed)))
            strengths = [
                (suit(card) == trump, suit(card) == suit(led), RANKS.index(card.split("_")[0]))
                for card in (led, reply)
            ]
            winner = leader if strengths[0] > strengths[1] else follower
            assert play.view()["leader"] == winner
            tricks[winner] += reading == "counted" or not is_early
        assert play.scores == tricks
