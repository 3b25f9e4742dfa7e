# ruff: noqa: RUF001
import pytest

from rulespec.quotes.matching import Finder

SENTENCES = [
    "Give each player 11 chips.",
    'If you can\'t pay, say "no thanks" and take the face-up card.',
    "A crow scores -1 point.",
    "The player with the lowest total wins, unless they have no chips.",
    "Draw a card.",
    "If your hand is empty, draw a card.",
    "每位玩家拿取 11 枚籌碼（不可公開）。",
    "In a team game, the higher total wins.",
    "Play 2, 3 or 4 cards",
]
FINDER = Finder(SENTENCES)


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("Give each\n   player 11 chips.", [0]),
        ("Give **each** player _11_ [chips](#chips).", [0]),
        ("6. Give each player １１ chips．", [0]),
        ("If you can’t pay, say “no thanks” and take the face‑up card.", [1]),
        ("take the faceup card", [1]),
        ("If you can't pay ... take the face-up card.", [1]),
        ("scores −1 point", [2]),
        ("The player with the lowest total wins", [3]),
        ("Draw a card.", [4]),
        ("Draw a card. If your hand is empty", [4, 5]),
        ("每位玩家拿取11枚籌碼(不可公開)。", [6]),
        ("拿取１１枚", [6]),
        ("Play 2, 3 or 4 cards.", [8]),
    ],
)
def test_a_quote_is_found_however_it_is_typed(quote, found):
    assert [list(each) for each in FINDER.places(quote)] == [found]


@pytest.mark.parametrize(
    ("quote", "nearest"),
    [
        ("Give each player 1 chips.", 0),
        ("1 chips", 0),
        ("If you can", 1),
        ("A crow scores 1 point.", 2),
        ("The player with the lowest total wins.", 3),
        ("每位玩家拿取 12 枚籌碼。", 6),
        ("The higher total wins.", 7),
        ("Play 23 or 4 cards", 8),
        ("Shuffle the discards into a new deck.", None),
        ("", None),
    ],
)
def test_a_change_of_meaning_is_stale_and_names_the_nearest_sentence(quote, nearest):
    assert (FINDER.places(quote), FINDER.nearest(quote)) == ([], nearest)
