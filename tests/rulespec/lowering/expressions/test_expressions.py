import random

import pytest

from tests.support.seeds import seed_for
from tests.support.snippets import CARDS, value

VARIABLES = """
var a: -9..9 = -7
var b: -9..9 = 2
var zero: -9..9 = 0
var yes: bool = true
var turn: Player = p2
enum Suit: clubs, hearts, spades
"""


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("1 + b * 3 - -a", "0"),
        ("a // b", "-4"),
        ("a % b", "1"),
        ("7 % -b", "-1"),
        ("-b * 3 // 4", "-2"),
        ("a < zero < b", "true"),
        ("a < b < zero", "false"),
        ("not a == b and yes", "true"),
        ("yes or yes and not yes", "true"),
        ("1 if not yes else 2 if yes else 3", "2"),
        ("not yes implies yes implies not yes", "true"),
        ("yes or yes implies not yes", "false"),
        ("yes if yes else yes implies not yes", "false"),
        ("b in (1, 2)", "true"),
        ("b not in (2)", "false"),
        ("b in [1, 2]", "true"),
        ("b in ()", "false"),
        ("b in a..b", "true"),
        ("clubs < hearts < spades", "true"),
        ("max(clubs, spades)", "spades"),
        ("p1 < turn", "true"),
        ("next(turn)", "p1"),
        ("players", "2"),
        ("min(a, b)", "-7"),
        ("sum(c.points * deck[c] for c in Card)", "18"),
        ("count(x < y for x in 1..3 for y in 1..3)", "3"),
        ("sum(x * y for x in 1..3 if x != 2 for y in 1..x)", "19"),
        ("max(c for c in Card if c.points > 0)", "two"),
        ("any(t for t in bool) and not all(t for t in bool)", "true"),
        ("all(not yes for x in 1..zero)", "true"),
        ("size(deck) + size(hand[turn])", "6"),
        ("a * 100000000000000000000 * 100000000000000000000", "-7" + "0" * 40),
        ("b - 1 - 1 + a - a - 1 - 1 + 1 - 1 - 1", "-3"),
    ],
)
def test_core_expressions(expression, expected):
    assert value(expression, VARIABLES, CARDS) == expected


@pytest.mark.parametrize(
    "expression",
    [
        "yes or 1 // zero == 1",
        "not (not yes and 1 // zero == 1)",
        "not yes implies 1 // zero == 1",
        "yes if yes else 1 // zero == 1",
        "not b < a < 1 // zero",
        "b in (2, 1 // zero)",
        "any(1 // (2 - x) == 1 for x in 1..2)",
        "players < 3 or turn == p3",
        " or ".join(["not yes"] * 9 + ["yes"] + ["1 // zero == 1"] * 9),
    ],
)
def test_what_is_not_needed_is_not_evaluated(expression):
    assert value(expression, VARIABLES) == "true"


@pytest.mark.parametrize(
    ("expression", "fault"),
    [
        ("b // zero", "divided by zero"),
        ("b % 0", "divided by zero"),
        ("0 * (1 // zero)", "divided by zero"),
        ("1 // zero < 99 or true", "divided by zero"),
        ("min(1 for x in 1..3 if x < a)", "nothing to choose"),
        ("max(x for x in 1..0)", "nothing to choose"),
        ("turn == p3", "p3, outside p1..p2"),
        ("half(a)", "-7, outside 0..9"),
        ("grid[b]", "2, outside 0..1"),
    ],
)
def test_faults_are_never_folded_away(expression, fault):
    extra = "define half(n: 0..9) = 0\nvar grid[0..1]: 0..0 = 0"
    found = value(expression, VARIABLES, extra)
    assert found.startswith("fault") and fault in found


def arithmetic(rng, depth):
    if not depth:
        return rng.choice(["a", "b", "zero", "-3", "1", "5"])
    left, right = arithmetic(rng, depth - 1), arithmetic(rng, rng.randrange(depth))
    form = rng.choice(["{} + {}", "{} - {}", "{} * {}", "{} // {}", "{} % {}", "min({}, {})"])
    form = rng.choice([form, f"({form})", "({0} if {0} < {1} <= 5 else -{1})"])
    return form.format(left, right)


def test_arithmetic_is_pythons():
    rng = random.Random(seed_for(0))
    for _ in range(200):
        expression = arithmetic(rng, 3)
        try:
            expected = str(eval(expression, {"a": -7, "b": 2, "zero": 0}))
        except ZeroDivisionError:
            expected = "fault"
        assert value(expression, VARIABLES).partition(":")[0] == expected, expression


EXTENSIONS = """
subset Good of Card: ace, joker
subset Cheap: c in Card if c.points < 3
type Face = 1..6
table cost[2..3][bool]: 0..9 = ((1, 2), (3, 4))
var face: Face = 6
var winner: Player or none = none
enum Colour: red, hearts
enum Food: bun, patty
enum Order(needs[Food]: 0..3 = 1, tip: 0..9 = 4): lunch(bun=2), dinner(patty=3, tip=9)
ranking p by ordinal(p)
"""


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("sum(c.points for c in Good)", "4"),
        ("two in Good or ace in Cheap", "false"),
        ("sum(f for f in Face) + face", "27"),
        ("cost[b][yes] + cost[3][false]", "5"),
        ("winner == none", "true"),
        ("next(winner)", "fault: `winner` would be none, outside Player"),
        ("Colour.hearts > red and Suit.hearts < spades", "true"),
        ("sum(o.needs[f] * o.tip for o in Order for f in Food)", "48"),
        ("lunch.bun", "2"),
        ("sum(c.copies for c in Card)", "6"),
        ("previous(clubs)", "spades"),
        ("ordinal(spades) + abs(a)", "10"),
        ("first(x for x in reversed(1..b))", "2"),
        ("first(p for p in Player after turn)", "p1"),
        ("first(p for p in Player from turn)", "p2"),
        ("sum(x for x in (a, b))", "-5"),
        ("sum(c.points for c in deck)", "18"),
        ("joker in deck and not joker in table", "true"),
        ("the(deck)", "fault: the number of pieces in `deck` would be 6, outside 1..1"),
        ("size([ace, ace, two])", "3"),
        ("score(p2)", "2"),
        ("wins(p2) and not wins(p1)", "true"),
        ("highest(c for c in Card by deck[c] % 2)", "ace"),
        ("highest(c for c in Card by deck[c] % 2, -c.points)", "joker"),
        ("lowest(c for c in Card if c != joker by c.points)", "two"),
        ("lowest(x for x in 1..zero by x)", "fault: `lowest` is given nothing to choose from"),
        ("size(deck if players == 2 else table)", "6"),
    ],
)
def test_extensions(expression, expected):
    assert value(expression, VARIABLES, CARDS, EXTENSIONS) == expected


def test_a_piece_may_belong_to_a_seat_that_is_not_in_play():
    pawns = "pieces Pawn(owner: Player): red(owner=p1), green(owner=p3)"
    owners = "max(pawn.owner for pawn in Pawn)"
    assert value("red.owner", pawns) == "p1"
    assert value(owners, pawns) == "fault: `pawn.owner` would be p3, outside Player"
    assert value(owners, pawns, players="3") == "p3"


def test_a_kind_for_each_combination():
    pack = """
        enum Suit: clubs, hearts
        pieces Card(rank: -1..0, suit: Suit, wild: bool = false):
            (players) of each
            joker(rank=0, suit=clubs, wild=true)
        zone deck: bag of Card, public, full
    """
    kinds = "rankminus1_clubs, 2 rankminus1_hearts, 2 rank0_clubs, 2 rank0_hearts"
    assert value("deck", pack) == f"2 {kinds}, joker"
    assert value("sum(c.rank for c in deck if c.suit == hearts and not c.wild)", pack) == "-2"
