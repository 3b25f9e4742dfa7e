"""What goes into a secret within a step, and all that a player then sees."""

from textwrap import dedent, indent

import pytest

from properties.checker import Checker
from properties.checking.run import check
from rulespec import Configuration, ir, loads
from tests.support import test_oracles as games
from tests.support.deciders import decide_leaks, hunt_leaks

TABLE = """
players 3
pieces Card(rank: 1..6):
    1 of each
zone deck: bag of Card, hidden, full
zone pile: row of 6 Card, hidden
zone table: bag of Card, public
zone spare: bag of Card, hidden
zone hand[Player]: bag of Card, private
zone brow[Player]: row of 3 Card, hidden
var code: 0..9 = 0, hidden
var seed: 0..9 = 0, hidden
var die: 0..9 = 0
var ship[1..3]: bool = false, hidden
var role[Player]: Card = rank1, hidden
var traitor: Player = p1, hidden
phase setup:
    draw 3 from deck to pile
    draw 1 from deck to spare
    roll seed
    goto first
"""
HAND = "hand[p1] from p2"
CODE = "code from p2"


def move(parameters, *lines):
    return f"phase first by p1:\n    action act({parameters}):\n" + indent(
        "\n".join([*lines, "end"]), " " * 8
    )


def status(secret, rules, name="secret:kept", work=decide_leaks):
    rules = dedent(rules).strip("\n")
    if not rules.startswith("phase"):
        rules = f"phase first:\n{indent(rules, '    ')}\n    end"
    spec = loads(f"{TABLE}{rules}\nsecret kept{' ' if secret[:3] == 'for' else ': '}{secret}\n")
    checker = Checker(spec, spec.game(Configuration()), [ir.Check.parse(name)], seed=0)
    checker.samples.is_thinned = True
    work(checker)
    return checker.statuses[ir.Check.parse(name)]


TOLD = {
    "filled, then shown": (HAND, "move top(pile) to hand[p1]\nreveal hand[p1]"),
    "filled from a bag, then shown": (HAND, "move all from spare to hand[p1]\nreveal hand[p1]"),
    "swapped in, then shown": (HAND, "swap spare with hand[p1]\nreveal hand[p1] to p2"),
    "shown, then swapped in": (HAND, "reveal spare\nswap spare with hand[p1]"),
    "shown, then moved in": (HAND, "reveal top(pile)\nmove top(pile) to hand[p1]"),
    "shuffled, shown and moved in": (
        HAND,
        "shuffle pile\nreveal top(pile).rank > 3\nmove top(pile) to hand[p1]",
    ),
    "shown, moved in and shuffled": (
        "brow[p1] from p2",
        "reveal pile[1].rank\nmove pile[1..2] to brow[p1]\nshuffle brow[p1]",
    ),
    "passing through": (
        HAND,
        "move top(pile) to hand[p1]\nreveal hand[p1]\nmove all from hand[p1] to spare",
    ),
    "drawn in, and drawn out face up": (
        HAND,
        "draw 1 from deck to hand[p1]\ndraw 1 from hand[p1] to table",
    ),
    "by way of the table": (HAND, "draw 1 from deck to table\nmove all from table to hand[p1]"),
    "the rest of the deck is shown": (HAND, "draw 1 from deck to hand[p1]\nreveal deck"),
    "a full row is looked at": ("pile from p2", "reveal pile[1] to p2"),
    "named, and taken from a row": (
        HAND,
        move("c: Card", "require c in pile", "move c from pile to hand[p1]"),
    ),
    "copied, then shown": (CODE, "code = seed\nreveal code"),
    "copied, shown and cleared": (CODE, 'code = seed\nsay "{code}"\nreset code'),
    "shown, then copied": (CODE, "reveal seed > 4\ncode = seed"),
    "worked out from what is shown": (CODE, "code = 9 - seed\nreveal seed"),
    "copied from an open roll": (CODE, "roll die\nseed = die\ncode = seed"),
    "the odds of an open roll": (CODE, "roll code\nroll die among (code, code)"),
    "which one is shown": (CODE, "roll code\nreveal ship[1 + code % 3]"),
    "an open argument picks the index": ("ship from p2", move("n: 1..3", "ship[n] = true")),
    "an open roll picks one index": (
        "ship[2] from p2",
        "roll die among (1, 2, 3)\nship[die] = true",
    ),
    "worked out by way of a hidden variable": (
        CODE,
        move("n: 0..3", "seed = n", "code = seed + 1"),
    ),
    "a shown number picks the kind": (
        HAND,
        "reveal seed\nadd (rank1 if seed > 4 else rank2) to hand[p1]",
    ),
    "an open argument picks a face-up piece": (
        HAND,
        "phase first:\n    draw 2 from deck to market\n    goto buying\n"
        + move("n: 1..2", "move market[n] to hand[p1]").replace("first", "buying")
        + "\nzone market: row of 2 Card, public",
    ),
    "the ranking": (CODE, "phase first:\n    code = seed\n    end\nranking p by code"),
    "who acts": (
        "traitor from p2 while phase == first",
        """
        phase first:
            roll traitor among (p1, p3)
            goto night
        phase night by traitor:
            action strike:
                end""",
    ),
    "who was to act": (
        "traitor from p2 while phase == first",
        "phase first by traitor:\n    action strike:\n        end",
    ),
    "their own legal moves": (
        CODE,
        """
        phase first:
            code = seed
            goto guessing
        phase guessing by p2:
            action guess(n: 0..9):
                require n != code
                end""",
    ),
    "a test that faults": ("seed from p2 while top(brow[p1]) == rank1", "reveal seed"),
}
KEPT = {
    "on the forehead": (
        "for p in Player: brow[p] from p",
        "for p in (p1, p2):\n    draw 1 from deck to brow[p]\n    reveal brow[p] to next(p)",
    ),
    "each row is shown to the others": (
        "for p in Player: brow[p] from p",
        "for p in Player:\n    move top(pile) to brow[p]\n    reveal brow[p] to next(p)",
    ),
    "the same, straight after a shuffle": (
        "for p in Player: brow[p] from p",
        "shuffle pile\nfor p in Player:\n    move top(pile) to brow[p]\n"
        "    reveal brow[p] to next(p)",
    ),
    "an open roll picks a face-down piece": (
        HAND,
        "roll die among (1, 2, 3)\nmove pile[die] to hand[p1]",
    ),
    "an open argument picks one": (HAND, move("n: 1..3", "move pile[n] to hand[p1]")),
    "an open roll grants a draw": (HAND, "roll die\nif die > 4:\n    draw 1 from deck to hand[p1]"),
    "a card decides who is dealt to first": (
        HAND,
        move(
            "c: Card",
            "for p in Player from (p1 if c.rank > 3 else p3):",
            "    move top(pile) to hand[p]",
        ),
    ),
    "two roles are swapped in the open": (
        "role from p2",
        move("a: Player, b: Player", "swap role[a] with role[b]"),
    ),
    "an open roll clears it": (CODE, "roll die\nif die > 4:\n    reset code"),
    "another piece is shown": (HAND, "reveal pile[1]\nmove pile[2] to hand[p1]"),
    "copied, and shown to somebody else": (CODE, "code = seed\nreveal code to p3"),
}


@pytest.mark.parametrize("way", TOLD)
def test_a_secret_is_told(way):
    assert status(*TOLD[way]).violation


@pytest.mark.parametrize("way", KEPT)
def test_a_secret_is_kept(way):
    assert status(*KEPT[way]).proof.method == "z3"


def test_whose_hand_is_shown_is_part_of_the_reveal():
    rules = """
        reveal pile
        move top(pile) to hand[p1]
        move top(pile) to hand[p3]
        let loser = p1 if seed > 4 else p3
        reveal hand[loser]
        die = ordinal(loser)"""
    assert status(CODE, rules, "no_leak").proof.method == "z3"


def test_which_variable_is_rolled_is_told():
    rules = """
        phase first:
            if seed > 4:
                roll die
            else:
                roll other
            reset die, other
            end
        var other: 0..9 = 0"""
    found = status(CODE, rules, "no_leak")
    assert "which roll happens" in found.violation[1].finding.breach.message


@pytest.mark.parametrize(
    ("text", "only", "verdict"),
    [
        (games.DEALT_AND_SHOWN, "secret", "violated"),
        (games.TRAITOR, "secret", "violated"),
        (games.FAULTING_TEST, "secret", "violated"),
        (games.FOREHEAD.replace("1..4", "1..13"), "secret", "proved"),
        (games.WHO_IS_SHOWN, "no_leak", "proved"),
    ],
)
def test_whole_games(text, only, verdict):
    assert [each.verdict for each in check(loads(text), only=only).results] == [verdict]


def test_whose_go_it_was_is_not_seen_after_the_end():
    rules = """
        phase first by each p:
            action choose:
                if p == p3 and seed > 4:
                    end
            then:
                end"""
    for name in ("secret:kept", "no_leak"):
        assert not status("seed from p2", rules, name, hunt_leaks).violation
