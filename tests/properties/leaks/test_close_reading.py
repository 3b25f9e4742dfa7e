"""What the closer reading clears, with what players remember, against brute force."""

import random
from textwrap import indent

import pytest

from properties.checks.no_leak import KIND
from properties.kernel.leaks.reading import Reading
from tests.support.leak_oracle import Oracle
from tests.support.seeds import seed_for
from tests.support.snippets import game_of

SPEC = """
players 2
pieces Card(rank: 1..2):
    2 low(rank=1)
    1 high(rank=2)
zone deck: bag of Card, hidden, full
zone hand[Player]: bag of Card, private
zone pile: bag of Card, hidden
zone line: row of 3 Card, hidden
var h: 0..1 = 0, hidden
var g: 0..1 = 0, hidden
var mine[Player]: 0..9 = 0, private
var open: 0..9 = 0
var turn: Player = p1
var out[Player]: bool = false
define held(p: Player) = sum(c.rank for c in hand[p])
phase setup:
    roll h
    roll turn
    for p in Player:
        draw 1 from deck to hand[p]
    goto opening
phase opening by turn:
    action go(n: 0..1):
        out[turn] = n == 1
{}
        goto closing
phase closing by {}:
    action stop{}:
{}
{}
"""


def game_with(first, second, by="turn", parameters=""):
    ending = "    then: end" if by == "all p" else "        end"
    first, second = (indent(each, " " * 8) for each in (first, second))
    return game_of(SPEC.format(first, by, parameters, second, ending))


def is_plainly_clear(game):
    reading = Reading(game)
    steps = [(origin or 0, action) for origin, action in reading.steps()]
    return all(reading.step(*each).is_clear and reading.is_menu_clear(each[0]) for each in steps)


BOOKS = "for c in Card if c in hand[turn]:\n    reveal c\n    open = c.rank"
SHOWDOWN = "for p in Player if not out[p]:\n    reveal hand[p]\n"
HANDFUL = "(secret cards: handful of hand[p] if size(cards) == 1)"
# The two steps, and the edit that makes them leak.
IDIOMS = {
    "a reveal under a hidden test": (("pass", BOOKS), "reveal c", "reveal c to p1"),
    "a later reveal that reads the same": (
        ("pass", "if h == 1:\n    reveal g\n    open = 1\nelse:\n    reveal h"),
        "reveal h",
        "reveal g",
    ),
    "passes that read the same": (("pass", BOOKS), "reveal c", "reveal g"),
    "passes that are not counted": (
        ("pass", "for i in 0..1 if i == h:\n    reveal i\n    open = i"),
        "1 if i == h:\n    reveal i",
        "1 + open if i == h:\n    reveal g",
    ),
    "two hidden tests": (
        ("roll g", "if open == 0:\n    if h == 1:\n        reveal hand[p1]\n        open = 1"),
        "open == 0:\n    if h == 1:\n        reveal hand[p1]\n        open",
        "g == 0:\n    if h == 1:\n        reveal hand[p1]\n    open",
    ),
    "a showdown": (
        ("pass", SHOWDOWN + "open = sum(held(p) for p in Player if not out[p])"),
        "if not out[p])",
        "if out[p])",
    ),
    "a guarded value": (
        ("pass", SHOWDOWN + "open = 0 if out[p1] else held(p1)"),
        "0 if out",
        "0 if not out",
    ),
    "a guarded test": (
        ("pass", SHOWDOWN + "if out[p1] or held(p1) == 1:\n    open = 1"),
        "] or",
        "] and",
    ),
    "a value from the step before": (("reveal h", "open = h"), "reveal h", "reveal h\nroll h"),
    "a value that one player was shown": (
        ("reveal h to turn", "mine[turn] = h"),
        "to turn",
        "to turn\nturn = next(turn)",
    ),
    "a value that is shown on one way only": (
        ("if n < 2:\n    reveal h", "open = h"),
        "n < 2",
        "n < 1",
    ),
    "a value across an ask": (
        ("reveal h\nask turn to wait: pass\nopen = h", "pass"),
        "reveal h",
        "reveal h to turn",
    ),
    "a row that is shown piece by piece": (
        ("draw 1 from deck to line\nreveal top(line) to turn", "require low in line"),
        "to turn",
        "to next(turn)",
    ),
    "a value that a loop keeps": (
        ("reveal h", "for i in 0..open + 1:\n    mine[p1] = g\n    g = h"),
        "g = h",
        "roll g",
    ),
    "a remembered legal move": (("reveal h", "require h == 1"), "reveal h", "pass"),
    "a handful chosen by all": (
        ("pass", "move cards from hand[p] to pile", "all p", HANDFUL),
        "== 1",
        "<= 1",
    ),
}


@pytest.mark.parametrize("idiom", IDIOMS)
def test_an_idiom_is_cleared_and_its_near_miss_is_not(idiom):
    parts, old, new = IDIOMS[idiom]
    sound, leaky = game_with(*parts), game_with(*(each.replace(old, new) for each in parts))
    assert KIND.evident(sound) and not is_plainly_clear(sound)
    assert Oracle(sound, 10**6).shortest_leak() is None
    assert not KIND.evident(leaky) and Oracle(leaky, 10**6).shortest_leak() is not None


def code(rng, depth=0):
    def pick(*options):
        return rng.choice(options)

    who, i = pick("turn", "next(turn)", "p1"), f"i{depth}"
    value = pick(
        *("h", "h", "g", "1", f"min(1, mine[{who}])", f"min(1, hand[{who}][low])"),
        f"(0 if out[{who}] else h)",
        "min(1, count(low in hand[q] for q in Player if not out[q]))",
    )
    test = pick("h == 1", "g == 1", f"out[{who}]", f"low in hand[{who}]", f"out[{who}] or h == 1")
    shown = pick("h", "g", f"hand[{who}]", value)
    simple = pick(
        *(f"reveal {shown}", f"reveal {shown}", f"reveal {shown} to {who}", SHOWDOWN.strip()),
        *(f"open = {value}", f"mine[{who}] = {value}", f"g = {value}", "roll g", "swap g with h"),
        f"if size(deck) > 0:\n    draw 1 from deck to line\n    reveal top(line) to {who}",
        f"mine[{who}] = count(c == low for c in line)",
        *("turn = next(turn)", f"draw up to 1 from deck to hand[{who}]"),
    )
    if depth == 2 or rng.random() < 0.6:
        return simple
    one, other = (
        indent("\n".join(code(rng, depth + 1) for _ in range(pick(1, 2))), "    ") for _ in "ab"
    )
    return pick(
        f"if {test}:\n{one}",
        f"if {test}:\n    reveal {shown}\n{one}",
        f"if {test}:\n    reveal {shown}\n{one}\nelse:\n{other}",
        f"if {test}:\n    reveal {shown}\n    end",
        f"for {i} in 0..{pick('1', 'min(1, open)', 'h')}:\n{one}",
        f"for {i} in 0..1 if {i} == {value}:\n    reveal {pick(shown, i)}\n{one}",
    )


def cleared(count):
    """Of that many generated specs, how many only the closer reading clears. None may leak."""
    rng, found = random.Random(seed_for(0)), 0
    for _ in range(count):
        steps = ["\n".join(code(rng) for _ in range(rng.randint(1, 3))) for _ in "ab"]
        game = game_with(*steps, rng.choice(["turn", "next(turn)"]))
        if KIND.evident(game) and not is_plainly_clear(game):
            assert Oracle(game, 10**6).shortest_leak() is None, steps
            found += 1
    return found


@pytest.mark.parametrize("count", [100, pytest.param(800, marks=pytest.mark.slow)])
def test_no_generated_spec_that_it_clears_has_a_leak(count):
    assert cleared(count) > count // 20
