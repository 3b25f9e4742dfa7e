"""A game with too many states to walk, whose proofs need invariants that it does not declare."""

import rulespec

LADDER = """
game "Ladder"
players 2..3
var low: 0..999999 = 0
var high: 0..999999 = 0
var turn: Player = p1
phase climbing by turn:
    action climb(n: 1..3):
        require high + n < 999999
        high += n
        goto following
    action stop:
        end
phase following:
    low = high
    ensure level: low + high <= 2 * low
    ensure room: low < 999999
    goto climbing
invariant ordered: low <= high
variant slow "A rung at a time":
    add invariant small: high < 999999
"""


def ladder(*edits, path="spec.rules"):
    text = LADDER
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return rulespec.loads(text, path=path)
