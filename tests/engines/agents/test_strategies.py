"""Priority lists, on both engines."""

import pytest

import variants
from engines.agents.strategies import allowed_moves
from engines.reference import Reference
from engines.steps import move_text
from rulespec import loads

SHOP = """
players 1
pieces Card(cost: 0..9):
    2 gold(cost=6)
    2 silver(cost=3)
    2 hut(cost=3)
option purse: 0..9 = 3
zone shop: bag of Card, public, full
zone owned: bag of Card, public
var turns: 0..5 = 0
phase buying by p1:
    action buy(card in shop if card.cost <= purse):
        move card from shop to owned
        go_on
    action prefer: go_on
    action swap(cards: handful of owned if size(cards) == 1): go_on
rule go_on:
    turns += 1
    if turns == 5: end
ranking p by sum(c.cost * owned[c] for c in Card) + owned[hut]
strategy rich:
    prefer buy(gold)
    prefer buy(silver)
"""


def allowed(lines, purse=3):
    text = SHOP.replace("= 3\n", f"= {purse}\n") + "strategy s:\n  " + "\n  ".join(lines)
    engine = Reference(game := loads(text).game())
    moves = allowed_moves(engine, game.strategies[-1], game.initial, engine.moves(game.initial))
    return [move_text(game, game.initial, move) for move in moves]


@pytest.mark.parametrize(
    ("lines", "purse", "moves"),
    [
        (["with rich"], 6, ["buy(gold)"]),
        (["with rich"], 3, ["buy(silver)"]),
        (["with rich", "prefer buy(hut)"], 6, ["buy(hut)"]),
        (["with rich", "buy(c) only if c != gold"], 6, ["buy(silver)"]),
        (["prefer buy(c) if c.cost == 3", "prefer buy"], 6, ["buy(silver)", "buy(hut)"]),
        (["prefer buy(hut) if shop[hut] > 0"], 3, ["buy(hut)"]),
        (["prefer buy(card)"], 3, ["buy(silver)", "buy(hut)"]),
        (["prefer buy(hut) if purse > 3", "prefer prefer"], 3, ["prefer"]),
        (["prefer swap([hut])", "prefer only if false"], 3, ["buy(silver)", "buy(hut)"]),
    ],
)
def test_the_first_line_that_fits_a_move_decides(lines, purse, moves):
    assert allowed(lines, purse) == moves


def test_both_engines_follow_a_list_and_say_where_it_is_silent():
    spec = loads(SHOP + "strategy whole:\n  prefer prefer if owned[silver] == 2\n  with rich")
    for agent, lapses in (("whole", []), ("random+rich", [("no_move", "rich", 40)])):
        native, plain = (
            variants.simulate(spec, agents=agent, games=40, engine=engine)
            for engine in ("native", "reference")
        )
        assert native.estimates == plain.estimates
        assert [each[:3] for each in native.lapses] == [each[:3] for each in plain.lapses] == lapses
        assert (native.mean_score[0].value == 6) == (agent == "whole")
