import pytest

from rulespec.editing.analysis import Sources, analyse
from rulespec.editing.completion import complete
from tests.support.edited_game import FILES, write

ACTION = "phase later by turn:\n    action sell(ware: Card):\n        "
CASE = 'case new "?":\n    '


@pytest.fixture(scope="module")
def offers(tmp_path_factory):
    """For the end of what is typed below the spec, from the names that it had before."""
    root = write(tmp_path_factory.mktemp("game"))
    names = analyse(Sources(root, {})).names

    def offered(typed):
        lines = (FILES["market.rules"] + typed).split("\n")
        found, _ = complete(names, root, lines, len(lines), len(lines[-1]) + 1)
        return [each.text for each in found]

    return offered


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (ACTION + "goto b", "buying"),
        (ACTION + "if true: goto ", "buying"),
        (ACTION + "require ware.", "cost suit points"),
        (ACTION + "require top(hand[turn]).c", "cost suit points"),
        (ACTION + "require ware.suit == Suit.", "red black"),
        (ACTION + "move ware from ", "stall hand ware"),
        (ACTION + 'say "{ware.', "cost suit points"),
        (ACTION + 'say "plain wo', ""),
        (ACTION + "pass # goto ", ""),
        (ACTION + "let ", ""),
        (CASE + "play ", "buy"),
        (CASE + "with ", "dear"),
        (CASE + "about rule ", "pay"),
        ("labels:\n    zone ", "stall hand"),
        ("labels:\n    value ", "red black ace king"),
        ('variant v "":\n    replace define ', "rich"),
        ("zone box: bag of ", "Card"),
        ("zone box: ", "bag of|row of"),
        ("var box: bool = false, ", "public|private|hidden|seen by"),
        ("var box: ", "Suit Card Player bool Phase"),
        ("conserve ", "Card"),
        ("rule ", ""),
        ('include "parts/', "parts/things.rules"),
    ],
)
def test_only_what_fits_is_offered(offers, typed, expected):
    assert offers(typed) == expected.split("|" if "|" in expected else None)


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        (ACTION + "require ware.suit == ", "red black ware"),
        (ACTION + "require turn != ", "p1 p2"),
        (ACTION + "require phase == ", "buying over"),
        (CASE + "play buy(", "ace king"),
        (ACTION + "move ware ", "of from to"),
    ],
)
def test_what_is_likeliest_comes_first(offers, typed, first):
    assert offers(typed)[: len(first.split())] == first.split()


@pytest.mark.parametrize(
    ("typed", "among", "absent"),
    [
        ("zo", "zone phase case", "move coins"),
        (ACTION, "move require pay coins", "zone case"),
        ("phase later by turn:\n    ", "action", "move"),
        (CASE, "given play expect", "move"),
        (
            ACTION + "let n = 1\n        for q in Player:\n            pay(",
            "n q ware size",
            "left card",
        ),
        (ACTION + "if true:\n            let n = 1\n        require ", "ware rich goal", "n move"),
        (ACTION + "require all(c.cost > 1 for c in ", "c hand Card", "move"),
    ],
)
def test_keywords_and_locals_go_by_the_block(offers, typed, among, absent):
    found = set(offers(typed))
    assert set(among.split()) <= found and not set(absent.split()) & found
