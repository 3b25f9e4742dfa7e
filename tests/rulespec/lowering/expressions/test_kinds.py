"""Finding a kind by its attributes."""

import pytest

from tests.support.snippets import automatic, case_failures, error_of, source, value

CARDS = """
enum Suit: hearts, spades
pieces Card(rank: 1..3, suit: Suit):
    1 of each
subset Red: c in Card if c.suit == hearts
enum Coin(worth: 0..9):
    penny(worth=1)
    nickel(worth=5)
var n: 0..9 = 3
var led: Suit = spades
"""


@pytest.mark.parametrize(
    ("expression", "kind"),
    [
        ("Card(2, hearts)", "rank2_hearts"),
        ("Card(suit=led, rank=n)", "rank3_spades"),
        ("Card(n - 2, suit=hearts)", "rank1_hearts"),
        ("Red(n)", "rank3_hearts"),
        ("Coin(n + 2)", "nickel"),
        ("all(Card(c.rank, c.suit) == c for c in Card)", "true"),
    ],
)
def test_it_is_found(expression, kind):
    assert value(expression, CARDS) == kind


@pytest.mark.parametrize("expression", ["Coin(n)", "Coin(n + 3)", "Coin(n - 3)", "Card(4, hearts)"])
def test_no_such_kind_is_a_fault(expression):
    assert value(expression, CARDS).startswith(f"fault: `{expression}`")


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("Card(3)", "could be `rank3_hearts` or `rank3_spades`"),
        ("Card(rank=n)", "could be `rank1_hearts` or `rank1_spades`"),
        ("Card(1, hearts, 2)", "not clear which attribute"),
        ("Card(suit=hearts, 2)", "not clear which attribute"),
        ("Player(1)", "not clear which attribute"),
        ("Card(1, rank=2)", "`rank`"),
        ("Card(colour=1)", "no attribute of `Card` called `colour`"),
        ("Card(hearts, 1)", "expected a number"),
        ("abs(n=1)", "this is a setting"),
    ],
)
def test_mistakes(expression, cause):
    assert cause in error_of(source(CARDS, automatic(f"reveal {expression}"))).cause


def test_a_type_named_as_a_built_in_leaves_it_alone():
    assert value("abs(0 - 2)", "enum abs: one") == "2"


def test_in_a_case():
    rules = """
    pieces Card(number: 1..60):
        1 of each
    zone deck: bag of Card, hidden, full
    zone table: bag of Card, public
    phase playing by p1:
        action swap_for(card in table):
            move card from table to deck
            draw 1 from deck to table
    case swapped "What comes?":
        given:
            move Card(55) from deck to table
        refuse swap_for(Card(54))
        play swap_for(Card(number=55)) with chance Card(7)
        expect the(table) == Card(7) and the(table).number == 7
    """
    assert case_failures(source(rules)) == {}
