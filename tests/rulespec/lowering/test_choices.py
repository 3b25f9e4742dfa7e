"""An action's narrowed parameters."""

import pytest

from engines.steps import Move
from reports.stories.words import Words
from tests.support.snippets import CARDS, Play, error_of, game_of, source

TABLE = """
var limit: 0..3 = 2
table steps[1..2]: 0..9 = (4, 7)
phase deal:
    move 2 of ace from deck to hand[p1]
    move joker from deck to hand[p1]
    goto choosing
"""


def spec(parameters):
    phase = f"phase choosing by p1:\n    action pick({parameters}):\n        end"
    return source(CARDS, TABLE, phase, players="3")


def play(parameters):
    return Play(game_of(spec(parameters))).take()


@pytest.mark.parametrize(
    ("parameters", "moves"),
    [
        ("card in hand[p1]", ["ace", "joker"]),
        ("secret card in hand[p1] if card.points > 0", ["ace"]),
        ("secret in hand[p1]", ["ace", "joker"]),
        ("card in [two, two]", ["two"]),
        ("q in Player if q != p2", ["p1", "p3"]),
        ("q: Player if q != p2", ["p1", "p3"]),
        ("n in 1..limit", ["1", "2"]),
        ("n in limit..1", []),
        ("n in (5, limit, 5)", ["2", "5"]),
        ("n in steps", ["4", "7"]),
        ("c in hand[p1], n in 1..hand[p1][c]", ["ace, 1", "ace, 2", "joker, 1"]),
        ("q in Player, c in hand[q] if c != ace", ["p1, joker"]),
        (
            "cs: handful of hand[p1] if size(cs) == 3, c in cs if c != ace",
            ["[2 ace, joker], joker"],
        ),
    ],
)
def test_the_moves_are_those_that_the_parameters_allow(parameters, moves):
    assert [*play(parameters).legal()] == [f"pick({each})" for each in moves]


@pytest.mark.parametrize(
    ("parameters", "argument", "reason"),
    [
        ("card in hand[p1]", 1, "there is no two in hand[p1]"),
        ('card in hand[p1] else "not yours"', 1, "not yours"),
        ('card in hand[p1] if card != ace else "too high"', 0, "too high"),
        ('card in hand[p1] if card != ace else "too high"', 1, "there is no two in hand[p1]"),
        ("card in hand[p1] if card != ace", 0, "the rules say `card != ace`"),
        ("n in 1..limit", 3, "the rules say `n in 1..limit`"),
    ],
)
def test_a_refusal_has_a_reason(parameters, argument, reason):
    here = play(parameters)
    assert here.engine.refusal(here.state, Move(0, (argument,))).told == reason


def test_a_missing_piece_is_told_in_the_players_words_unless_it_is_hidden():
    own, hidden = play("card in hand[p1]"), play("card in deck")
    refusal = own.engine.refusal(own.state, Move(0, (1,)))
    assert Words(own.game).refusal(refusal) == "there is no two in Player 1's hand"
    assert hidden.engine.refusal(hidden.state, Move(0, (2,))).is_secret


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        (spec('q in Player else "never"'), "put `if TEST` before it"),
        (spec("n in limit"), "did you mean `1..limit`?"),
        (spec("n: 0..1") + "rule pay(c in deck): pass", "only an action's parameter"),
        (spec("n: 0..1") + "define f(c: Card if true) = 1", "only an action's parameter"),
    ],
)
def test_misuse_is_refused(text, hint):
    assert hint in error_of(text).hint
