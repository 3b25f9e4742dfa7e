"""Where a proof stops, what it blames and suggests must not be false."""

import re

from engines.reference import Reference
from properties.checker import Checker
from properties.hunts.breaches import walk
from reports.stories.obstacles import advice
from rulespec import ir, loads
from tests.support.deciders import decider
from tests.support.snippets import source

HAND = """
pieces Card:
    9 ace
    9 king
    9 queen
zone deck: bag of Card, hidden, full
zone hand: bag of Card, public
var dealt: 0..12 = 0
phase dealing:
    roll dealt
    draw dealt from deck to hand
    goto choosing
phase choosing by p1:
    action discard(cards: handful of hand):
        require TEST
        end
"""
LONG_ROAD = """
var a: 0..1 = 1
var b: 0..1 = 1
var c: 0..1 = 1
var d: 0..1 = 1
var far: 0..999999 = 0
phase walking by p1:
    action step:
        require a + b + c + d + far < 999999
        far += 1
    action flip:
        require far < 9
        a = 1 - a
"""


def attempted(text, check):
    spec = loads(source(text))
    checker = Checker(spec, spec.game(), [ir.Check.parse(check)], seed=0)
    walk(checker, 40)
    checker.observe([checker.graph.play_to(n)[-1] for n in range(len(checker.graph.states))])
    decider(checker).prove(0)
    return checker


def test_discarding_down_to_a_limit_is_never_stuck():
    text = HAND.replace("TEST", "size(cards) == max(0, size(hand) - 3)")
    assert attempted(text, "never_stuck").statuses[ir.NEVER_STUCK].proof


def test_a_state_with_a_legal_move_is_not_blamed():
    text = HAND.replace("TEST", "cards[ace] + cards[king] == (hand[ace] + hand[king] + 1) // 2")
    obstacle = attempted(text, "never_stuck").statuses[ir.NEVER_STUCK].obstacle
    assert not obstacle.state and "invariant" not in advice(obstacle)
    assert "it missed `discard([" in advice(obstacle)


def test_no_state_that_was_reached_refutes_a_suggested_invariant():
    checker = attempted(LONG_ROAD, "never_stuck")
    (suggested,) = re.findall("`(invariant .*)`", advice(checker.statuses[ir.NEVER_STUCK].obstacle))
    game = loads(source(LONG_ROAD, suggested)).game()
    engine = Reference(game)
    assert all(engine.evaluate(game.invariants[0], state) for state in checker.graph.states)


def test_no_invariant_is_suggested_against_values_that_play_reaches():
    rare = "var n: 0..99999999 = 0\n        roll n\n        ensure rare: n != 12345678 or a == 0"
    declared, lines = rare.split("\n", 1)
    checker = attempted(f"{declared}{LONG_ROAD}{lines}", "ensure:rare")
    obstacle = checker.statuses[ir.Check("ensure", "rare")].obstacle
    assert obstacle.state and "`invariant" not in advice(obstacle)
