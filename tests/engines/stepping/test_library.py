"""C comes to the same waits as the reference engine, and shows each seat the same."""

from collections import Counter

import pytest

from engines import Play
from rulespec import InputError, catalogue, limits, load, loads
from tests.support.seeds import SEED
from tests.support.stepping import (
    assert_batches_agree,
    assert_plays_agree,
    generated,
    native,
    twins,
)

LOADED = """
game "Loaded"
players 2
pieces Card(rank: 1..5):
    2 low(rank=1)
    1 middle(rank=3)
    3 high(rank=5)
zone deck: bag of Card, hidden, full
zone out: bag of Card, public
var die: 0..9 = 0
phase throwing by p1:
    action throw:
        draw 3 from deck to out
        roll die among (c.rank for c in deck)
        roll die among (2, 6, 6)
        end
ranking p by die
"""
GREEDY = """
game "Greedy"
players 1
pieces Coin:
    99 gold
    99 silver
zone purse: bag of Coin, public, full
phase paying by p1:
    action pay(coins: handful of purse):
        end
ranking p by 0
"""


@pytest.mark.parametrize(
    "numbers",
    [range(6), *(pytest.param(range(n, n + 6), marks=pytest.mark.slow) for n in (6, 12))],
    ids=str,
)
def test_generated_specs(numbers):
    met = Counter()
    for number in numbers:
        specs = twins(lambda number=number: generated(number))
        met += assert_plays_agree(specs)
        try:
            reward = ("win", "score", "margin")[number // 2 % 3]
            met += assert_batches_agree(specs, reward=reward, max_moves=15 if number % 2 else 99)
        except InputError as refusal:
            assert "before anybody had a move" in str(refusal) and not Play(specs[1]).legal_moves
    assert SEED or {"move", "chance", "end", "truncated"} <= set(met)


@pytest.mark.slow
@pytest.mark.parametrize("name", catalogue.shipped())
def test_shipped_games(name):
    specs = twins(lambda: load(name))
    assert assert_plays_agree(specs, games=2)["move"] >= 30
    assert assert_batches_agree(specs, max_moves=20, calls=50)["truncated"]


def test_a_candidate_that_weighs_nothing_keeps_its_place_in_the_odds():
    assert assert_plays_agree(twins(lambda: loads(LOADED)), games=12)["end"]


def test_too_many_moves_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MOVES_PER_ACTION", 5000)
    spec = native(loads(GREEDY))
    with pytest.raises(InputError, match="`pay` has more than 5,000 moves"):
        Play(spec)
