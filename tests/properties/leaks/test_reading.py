"""What reading a step's code settles, and the near misses that it must not, by brute force."""

from pathlib import Path
from textwrap import indent

import pytest

from properties.checks.no_leak import KIND
from rulespec import Configuration, load
from tests.support.leak_oracle import Oracle
from tests.support.snippets import game_of

SPEC = """
players 3
pieces Card(rank: 1..2):
    2 low(rank=1)
    2 high(rank=2)
zone deck: bag of Card, hidden, full
zone hand[Player]: bag of Card, private
zone pile: row of 2 Card, hidden
zone table_top: bag of Card, public
var h: 0..1 = 0, hidden
var g[0..1]: 0..3 = 0, hidden
var mine[Player]: 0..3 = 0, private
var open: 0..9 = 0
define held(p: Player) = sum(c.rank for c in hand[p])
rule finds(n: 1..2):
    for i in 0..4:
        if i == n:
            return true
        if i > 0:
            break
    return false
phase setup:
    roll h
    for p in Player:
        draw 1 from deck to hand[p]
    draw 1 from deck to pile
    goto playing
phase playing by p1:
    action go({}):
{}
        end
"""
AIM = "t in (p2, p3)"
CARDS = "secret cards: handful of hand[p1]"
DISCARD = "move cards from hand[p1] to deck"
BOTH_SHOWN = "reveal hand[t] to p1\nreveal hand[p1] to t\n"

# The parameters, the code, and the edit that makes it leak.
IDIOMS = {
    "a swap": (AIM, BOTH_SHOWN + "swap hand[p1] with hand[t]", "] to t", "] to p2"),
    "a pass": (
        AIM,
        "pass hand[p] to next(p) for p in Player\nmine[t] = held(t)",
        "ld(t)",
        "ld(p1)",
    ),
    "a comparison": (
        AIM,
        "reveal held(t) == held(p1)\nif held(p1) != held(t):\n    open = 1",
        "!=",
        "<",
    ),
    "a hand named by a secret": (
        AIM,
        "let p = p1 if h == 1 else t\nreveal hand[p]\nmove all from hand[p] to table_top",
        "reveal hand[p]",
        "reveal held(p)",
    ),
    "every hand": (
        AIM,
        "for p in Player:\n    reveal hand[p]\nopen = sum(held(p) for p in Player)",
        "in Player:",
        "in Player if p != t:",
    ),
    "a reveal under the same test": (
        AIM,
        "if t == p2:\n    reveal h\nif t == p2:\n    open = h",
        "p2:\n    open",
        "p3:\n    open",
    ),
    "a value that is not changed since": (
        AIM,
        "g[0] = h\nreveal g[1]\nopen = g[1]",
        "n = g[1]",
        "n = g[0]",
    ),
    "a write at a hidden index": (
        AIM,
        "g[h] = 1\nreveal g[0]\nopen = g[0]",
        "g[h] = 1\nreveal g[0]",
        "reveal g[0]\ng[h] = 1",
    ),
    "a loop that leaves it alone": (
        AIM,
        "reveal g[0]\nfor i in 1..ordinal(t):\n    open = g[0]",
        "open = g[0]",
        "open = g[0]\n    g[0] = h",
    ),
    "a hidden number of passes": (AIM, "for i in 1..h:\n    g[0] = 1", "g[0]", "mine[t]"),
    "a hidden `while`": (
        AIM,
        "while g[0] < h, at most 2 times:\n    g[0] += 1",
        "+= 1",
        "+= 1\n    open = 1",
    ),
    "a rule's answer": (
        AIM,
        "if finds(ordinal(t) - 1):\n    open = 1",
        "(ordinal(t) - 1)",
        "(h + 1)",
    ),
    "a branch for one player": (
        AIM,
        "if low in hand[t]:\n    mine[t] = 1\n    roll h",
        "roll h",
        "roll mine[p1]",
    ),
    "a revealed size": (CARDS, f"reveal size(cards)\n{DISCARD}", "reveal size(cards)", "pass"),
    "a required size": (CARDS, f"require size(cards) == size(hand[p2])\n{DISCARD}", "==", "<="),
    "a secret card": ("secret c in hand[p1]", "move c from hand[p1] to deck", "deck", "hand[p2]"),
    "a piece of a row": (
        AIM,
        "reveal pile[1] to t\nmove pile[1] to hand[t]",
        "hand[t]",
        "table_top",
    ),
    "a draw": (
        AIM,
        "move all from hand[t] to deck\ndraw 1 from deck to hand[t]",
        "draw 1",
        "draw h",
    ),
    "narration": (AIM, 'reveal hand[t]\nsay "{hand[t]}"', "reveal hand[t]", "reveal hand[t] to p1"),
    "a legal move": (AIM, "require t == p2 or low in hand[p1]", "hand[p1]", "hand[t]"),
}


def game_with(parameters, code):
    return game_of(SPEC.format(parameters, indent(code, " " * 8)))


@pytest.mark.parametrize("idiom", IDIOMS)
def test_an_idiom_is_settled_and_its_near_miss_is_not(idiom):
    parameters, code, old, new = IDIOMS[idiom]
    sound, leaky = game_with(parameters, code), game_with(parameters, code.replace(old, new))
    assert KIND.evident(sound) and Oracle(sound, 10**6).shortest_leak() is None
    assert not KIND.evident(leaky) and Oracle(leaky, 10**6).shortest_leak() is not None


@pytest.mark.parametrize("name", ["love_letter", "deck_builder", "sushi_go", "hidden_roles"])
def test_an_example_needs_no_formula_at_its_most_players(name):
    spec = load(Path(__file__).parents[3] / "examples" / f"{name}.rules")
    assert KIND.evident(spec.game(Configuration(players=spec.player_counts()[-1])))
