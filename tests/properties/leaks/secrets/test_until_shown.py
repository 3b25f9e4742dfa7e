"""A secret that follows its pieces, and the lines that may show it."""

from textwrap import indent

import pytest

from properties.checker import Checker
from rulespec import Configuration, InputError, ir, loads
from tests.support.deciders import decide_leaks
from tests.support.secret_oracle import SecretOracle

TABLE = """
players 2
pieces Card:
    ace
    king
    queen
option is_open: bool = false
zone deck: bag of Card, hidden, full
zone hand[Player]: bag of Card, private
zone kept[Player]: bag of Card, private
zone laid: bag of Card, hidden
zone pile: row of 3 Card, hidden
zone other_pile: row of 3 Card, hidden
zone far_pile: row of 3 Card, hidden
zone table: bag of Card, public
var aces: 0..1 = 0
phase dealing:
    draw 2 from deck to hand[p1]
    goto laying
phase laying by p1:
    action lay(secret card in hand[p1]):
        move card from hand[p1] to laid
        goto showdown
rule peek:
    reveal laid to p2
"""
HANDS = "hand from others until shown"
COUNTED = ["reveal hand[p1][ace]", "aces = hand[p1][ace]"]
STEAL = "draw 1 from hand[p1] to hand[p2]"


def spec_of(secret, lines, more=""):
    showdown = indent("\n".join([*lines, "end"]), "    ")
    return loads(f"{TABLE}phase showdown:\n{showdown}\nsecret kept: {secret}\n{more}")


def is_kept(spec, **flags):
    game, check = spec.game(Configuration.from_flags(**flags)), ir.Check("secret", "kept")
    decide_leaks(checker := Checker(spec, game, [check], seed=0))
    status, oracle = checker.statuses[check], SecretOracle(game, float("inf"))
    steps = [*oracle.reachable_steps()]
    is_told = any(oracle.is_told(secret, step) for secret in game.secrets for step in steps)
    assert (bool(status.proof), bool(status.violation)) == (not is_told, is_told)
    assert is_told or status.proof.method == "z3"
    return not is_told


@pytest.mark.parametrize(
    ("secret", "lines", "expected"),
    [
        ("hand from others", ["reveal laid"], True),
        ("hand from others", ["reveal hand[p1] to p1"], True),
        ("hand from everybody", [], False),
        (HANDS, ["reveal laid"], False),
        (HANDS, ["move all from laid to pile", "turn pile face up"], False),
        (f"{HANDS} in showdown", ["reveal laid", "move all from laid to table"], True),
        (f"{HANDS} in showdown", ["reveal laid", 'say "{hand[p1]}"'], False),
        (f"{HANDS} in showdown", ["peek"], False),
        (f"{HANDS} in dealing, peek", ["peek"], True),
        (f"{HANDS} in peek", ["peek", "reveal hand[p1]"], False),
        (f"{HANDS} in showdown: reveal laid", ["reveal hand[p1]", "reveal laid"], False),
        (f"{HANDS} in showdown: reveal laid", ["reveal laid", "reveal hand[p1]"], False),
        (f"{HANDS} in showdown: reveal   laid", ["reveal laid"], True),
        (f"{HANDS} in showdown: reveal laid to p1", ["reveal laid"], False),
        (f"{HANDS} in showdown: {COUNTED[0]}", COUNTED, True),
        (f"{HANDS} in showdown: {COUNTED[0]}", [COUNTED[0], "aces = hand[p1][king]"], False),
        (f"{HANDS} in showdown: reveal ace", ["if ace in laid: reveal ace"], True),
        (f"{HANDS} in showdown: {STEAL}", [STEAL], True),
        (HANDS, [STEAL], False),
    ],
)
def test_only_the_named_lines_may_show_it(secret, lines, expected):
    assert is_kept(spec_of(secret, lines)) == expected


def test_a_line_may_be_allowed_under_an_option():
    spec = spec_of(f"{HANDS}:\n    in showdown if is_open:\n        reveal laid", ["reveal laid"])
    assert not is_kept(spec)
    assert is_kept(spec, options=["is_open=true"])


@pytest.mark.parametrize(("place", "expected"), [("", False), (" in take", True)])
def test_an_open_argument_shows_what_it_puts_in(place, expected):
    take = "phase taking by p1:\n    action take(card: Card):\n        add card to hand[p1]\n"
    assert is_kept(spec_of(HANDS + place, ["goto taking"], take + "        end\n")) == expected


@pytest.mark.parametrize(
    ("allowed", "then", "expected"),
    [
        ("add card to hand[p1]", "pass", True),
        ("add card to hand[p1]", "reveal hand[p1]", False),
        ("aces = 1", "aces = 1", False),
    ],
)
def test_naming_a_move_allows_only_the_open_arguments(allowed, then, expected):
    body = indent(
        f"action take(card: Card):\n    add card to hand[p1]\n    {then}\n    end\n", "    "
    )
    spec = spec_of(f"{HANDS} in take: {allowed}", ["goto taking"], f"phase taking by p1:\n{body}")
    assert is_kept(spec) == expected


def covered(secret, lines):
    game = spec_of(secret, lines).game()
    return {
        storage.label(at)
        for storage in game.zones
        for at in storage.instances()
        if any(each.watcher == 1 and each.covers(storage, at) for each in game.secrets)
    }


@pytest.mark.parametrize(
    ("lines", "more"),
    [
        ([], []),
        (["move all from laid to kept[p1]"], ["kept[p1]"]),
        (["move all from laid to pile", "swap pile with other_pile"], ["pile", "other_pile"]),
        (["move all from laid to pile", "swap other_pile with far_pile"], ["pile"]),
        (["move all from laid to table", "move all from table to pile"], []),
        (["move all from laid to the top of deck", "draw 1 from deck to pile"], []),
        (["move all from pile to laid"], []),
    ],
)
def test_where_pieces_are_followed(lines, more):
    assert covered(HANDS, lines) == {"hand[p1]", "laid", *more}


def test_a_deck_is_not_followed():
    assert covered("deck from everybody until shown", []) == {"deck"}


def test_a_line_that_is_not_there_gets_a_warning():
    spec = spec_of(f"{HANDS} in showdown: reveal laid to p2", ["reveal laid"])
    assert any("`showdown` has no such line" in str(each) for each in spec.warnings())


def test_a_variant_may_remove_a_place():
    spec = spec_of(f"{HANDS} in peek", [], 'variant blind "No peek":\n    remove rule peek\n')
    assert is_kept(spec, variants=["blind"])


@pytest.mark.parametrize(
    ("secret", "words"),
    [
        (f"{HANDS} in showdwn", "did you mean `showdown`"),
        ("laid from others", "its first index is not a player"),
        ("hand from others until revealed", "expected `shown`"),
        (f"{HANDS}:\n    reveal laid", "`in RULE: reveal VALUE`"),
        (f"{HANDS} in showdown if aces > 0", "constant"),
    ],
)
def test_mistakes_are_explained(secret, words):
    with pytest.raises(InputError, match=words):
        spec_of(secret, []).game()
