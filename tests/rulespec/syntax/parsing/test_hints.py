"""What a designer might type, and the hint that it gets."""

import pytest

from tests.support.snippets import CARDS, automatic, error_of, source, value


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("subset Good of Card if points > 1", "`subset Low: c in Card if"),
        ("subset Good of Card: c in Player if true", "did you mean `subset Good: c in Player if"),
        ("subset Good: c in Card where c.points > 1", "did you mean `if`?"),
        ("subset Good: c in Card if points > 1", "`x.points`"),
        ("metric had[c: Card] = 1", "`metric NAME[c in Card]"),
        ("pieces Tile(a: 1..3, b: 1..9 = a * 2): 1 of each", "work it out in a define"),
        ("pieces Tile: 2 x cow", "`4 ace(points=9)`"),
        ("pieces Tile: cow(copies=2)", "`4 cow`"),
        ('pieces Tile: from "tiles.csv"', "remove the `:`"),
        ("enum Rank: 2, 3", "two, three"),
        ("var round = 1", "`var round: 1..9 = 1`"),
        ("var seen[Player, Card]: bool = false", "[Player][Suit]"),
        ("var done: bool = no", "`true` or `false`"),
        ("const goal = 3", "`option`"),
        ("invariant i[p: Player]: true", "`all(TEST for p in Player)`"),
        ("invariant i: all(p in Player: true)", "write a series"),
        ("invariant i: true if players == 2", "`TEST implies OTHER`"),
        ("invariant i: deck is empty", "`size(zone) == 0`"),
        ("invariant i: players <> 2", "`!=`"),
        ("invariant i: players => 2", "`>=`"),
        ("ranking p by fewest size(hand[p])", "if the lowest wins"),
        ("phase a by Player:\n  action b: end", "`Player` is a type"),
        ("phase a by p1:\n  action b(c: hand[p1]): end", "`c in ZONE`"),
        ("phase a by p1:\n  action b if true: end", "`require` lines"),
        ("rule r: deal 2 from deck to table", "did you mean `draw`?"),
        ("rule r: draw 2 cards from deck to table", "`draw 2 from deck"),
        ("rule r: reveal deck to all", "with no `to`"),
        ('rule r:\n  for p in Player:\n    assumed "a"\n    pass', "stands under a declaration"),
    ],
)
def test_the_message_leads_to_the_right_form(written, said):
    assert said in str(error_of(source(CARDS, automatic("pass"), written)))


def test_a_subset_may_name_its_type_and_give_a_test():
    subset = "subset Good of Card: c in Card if c.points > 1"
    assert value("sum(c.points for c in Good)", CARDS, subset) == "7"
