"""Copies that are worked out from attributes, and settings of a table's entries."""

import pytest

from properties.equivalence.unread import idle_changes
from rulespec import Configuration, loads
from tests.support.snippets import automatic, case_failures, error_of, game_of, source, value

TABLES = """
enum Suit: red, black
table hand_size[2..3]: 0..9 = (7, 6)
table bonus[Suit][1..2]: 0..9 = ((1, 2), (3, 4))
variant big "": set hand_size[2] = 9, bonus[black][1] = 0
"""
READ = "hand_size[2] * 100 + bonus[black][1] * 10 + bonus[red][2]"


def copies(pieces, **flags):
    return game_of(source(pieces, automatic("pass"), players="2..3"), **flags).supplies[0].copies


def test_copies_read_attributes_and_the_number_of_players():
    each = "pieces Tile(rank: 1..3): (players if rank == 1 else 4 - rank) of each"
    assert copies(each) == (2, 2, 1)
    assert copies(each, players=3) == (3, 2, 1)
    assert copies(each, options=["rank3.rank=2", "rank1.copies=rank*5"]) == (5, 2, 2)
    suits = "enum Suit: red, black\npieces Tile(suit: Suit): (5 if suit == red else 1) of each"
    assert copies(suits) == (5, 1)


def test_a_constant_comes_before_an_attribute_of_its_name_and_a_variable_does_not():
    pieces = "pieces Tile(rank: 1..2): (rank) of each\n"
    assert copies(pieces + "option rank: 1..9 = 7") == (7, 7)
    assert copies(pieces + "var rank: 1..9 = 7") == (1, 2)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ({}, "732"),
        ({"options": ["hand_size[2]=8", "bonus[Suit.red][2]=5"]}, "835"),
        ({"options": ["hand_size[players] = 1", "hand_size[3]=0"]}, "132"),
        ({"variants": ["big"], "options": ["hand_size[2]=9"]}, "902"),
    ],
)
def test_an_entry_is_set(flags, expected):
    assert value(READ, TABLES, **flags) == expected


def test_a_case_sets_an_entry():
    case = 'case c "":\n  set bonus[red][1] = 8\n  expect bonus[red][1] == 8'
    assert case_failures(source(TABLES, automatic("pass"), case)) == {}


def test_an_entry_of_a_table_that_no_rule_reads_gets_a_notice():
    spec = loads(source(TABLES, automatic('say "{hand_size[2]}"')))
    configuration = Configuration(options={"hand_size[2]": 1, "bonus[red][1]": 1})
    assert idle_changes(spec, configuration) == [
        "No rule reads `bonus[red][1]`, so setting it changes no play."
    ]


@pytest.mark.parametrize(
    ("option", "said"),
    [
        ("hand_size[4]=1", "outside 2..3"),
        ("hand_size[3]=10", "`hand_size[3]` is 10"),
        ("hand_size[1+1]=1", "two patches change `hand_size[2]`"),
        ("hand_size=1", "set one entry"),
        ("hand_sise[2]=1", "did you mean `hand_size`?"),
        ("bonus[red]=1", "takes 2 indices"),
        ("bonus[red][1]+1=1", "expected an entry"),
        ("bonus[red=1", "expected `]`"),
    ],
)
def test_misuse_is_explained(option, said):
    found = error_of(source(TABLES, automatic("pass")), variants=["big"], options=[option])
    assert said in f"{found.cause} {found.hint}"
    assert found.span.file == f"--set {option}"
