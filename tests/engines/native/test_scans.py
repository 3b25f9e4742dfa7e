"""Loops that are worked out on bit masks give what the reference engine gives, faults included."""

from random import Random

import pytest

from engines.native.codegen.source import c_source
from engines.native.codegen.unit import Features
from engines.simulation.simulator import Ending
from tests.support.conformance import STRICT_COMPILER, assert_engines_agree, random_setup
from tests.support.generated_scans import scanning_spec
from tests.support.seeds import seed_for
from tests.support.snippets import game_of

BOARD = """players 2
board Cell: 9 by 8 squares with diagonals
subset Inner: c in Cell if not on_rim(c)
pieces Card(cost: -9..9):
{kinds}
zone deck: bag of Card, public, full
zone hand[Player]: bag of Card, public
var stone[Cell]: Player or none = none
var level[-3..8]: -2..3 = 0
var stack[Player][1..4][0..5]: 0..2 = 0
var spot: Cell = a1
var mover: Player = p1
var k: 0..4 = 0
var die: 0..5 = 0
var which: 0..{last} = 0
var answer: -{widest}..{widest} = 0
metric told "Told" = answer
define is_mine(c: Cell or none) = c != none and stone[c] == mover
phase filling:
    roll k
    roll spot
    roll mover
    for c in Cell:
        roll die
        stone[c] = none if die == 5 else p1 if die < k else p2
    for i in -3..8: roll level[i]
    for p in Player:
        for x in 1..4:
            for y in 0..5: roll stack[p][x][y]
    draw 3 * k from deck to hand[mover]
    stone[spot] = mover
    roll which
"""
QUESTIONS = (
    # A fault counts only if it comes before the pass that settles the answer.
    "1 if any(6 // level[i] == 2 for i in -3..8) else 0",
    "1 if all(level[i + k] < 3 for i in -3..8) else 0",
    "first(i for i in -3..8 if level[i + 1] == 3)",
    "max(i for i in -3..8 if level[i] < k - 4)",
    "count(stone[c.south] == mover for c in Cell if stone[c] == none and c.x == k)",
    "count(level[level[i] + k] > 0 for i in -3..8)",
    "count(level[i] // (k - 2) < 0 for i in -3..8)",
    "max(c.x for c in Cell if any(stone[c] == p and level[c.y] > 2 for p in Player))",
    "sum(max(y if stack[mover][x][y] > 1 else 0 for y in 0..5) for x in 1..4)",
    "count(min(5 - y for y in 0..5 if stack[mover][x][y] > 0) < k for x in 1..4)",
    "count(first(n for n in 1..3 if n == 3 or level[i + n] < 0) == 2 for i in -3..5)",
    # No line may wrap round an edge, or be lost between two words.
    "count(is_mine(c) and is_mine(c.east) and is_mine(c.southwest) for c in Cell)",
    "count(is_mine(step(c, d)) for c in Cell if stone[c] == none for d in Direction)",
    "count(stack[mover][x][y] == stack[next(mover)][5 - x][y] for x in 1..4 for y in 0..5)",
    "count(stack[p][x][k] > stack[p][x][k + 1] for p in Player for x in 1..4)",
    "count(level[j] < level[i] for i in -3..8 for j in i + 1..k + 4)",
    # Weights and cells of either sign, and a total that passes 16 bits.
    "sum(level[i] * (i - 2) for i in -3..8)",
    "sum(level[i] * 3000 for i in -3..8) // 100",
    "sum(c.cost for c in hand[mover])",
    "count(level[i] < 20000 * k - 39999 for i in -3..8)",
    "size(group(spot through c in Inner if stone[c] == mover))",
    "1 if connected(Inner, a8 through c in Cell if stone[c] != mover) else 0",
    "sum(c.x * c.y for c in group(neighbours(spot) through s in Cell if stone[s] == none))",
    "size(group(spot through c in Cell if stone[c] == mover or level[c.x + k - 4] > 2))",
)
GUARDS = (
    ("x: 1..9, y in x..9", "level[y - 1] > 0 and level[y - 2] + level[y - 3] < 4"),
    ("x: 1..9, y in k..x", "level[y - 1] > 0 and level[y - 2] + level[y - 3] < 4"),
    ("x: 0..8, y: -3..9", "x != y and (y < 9 or k == 0) and level[y] > level[x]"),
    ("x: 0..4, y: 0..70", "x < k and y > 60 + x and level[y - 62] != 0"),
    ("x: 0..4, y: 0..70", "x > k and 6 // (4 - k) > 1 and y % 7 == x"),
    ("x: 1..2, y in Inner", "stone[y] == none and is_mine(y.east) and stack[mover][x][k] > 0"),
)


def hard_questions(widest):
    asked = [f"    if which == {n}: answer = {each}" for n, each in enumerate(QUESTIONS)]
    phases = []
    for number, (parameters, test) in enumerate(GUARDS, len(QUESTIONS)):
        asked.append(f"    if which == {number}: goto choosing{number}")
        second = "ordinal(y)" if "Inner" in parameters else "y"
        phases += (
            f"phase choosing{number} by mover:\n    action pick({parameters}):",
            f"        require {test}\n        answer = 100 * x + {second}\n        end",
        )
    kinds = "\n".join(f"    2 kind{n}(cost={n * 7 % 19 - 9})" for n in range(11))
    head = BOARD.format(kinds=kinds, last=len(QUESTIONS) + len(GUARDS) - 1, widest=widest)
    return game_of("\n".join((head, *asked, "    end", *phases, "")))


@pytest.mark.parametrize(
    ("widest", "flags", "games"),
    [
        pytest.param(9999, "", 1, id="quick"),
        pytest.param(9999, "", None, id="tuned", marks=pytest.mark.slow),
        pytest.param(99_999, "", 1, id="cells of 32 bits", marks=pytest.mark.slow),
        pytest.param(9999, "-U__SSE2__ -U__BMI2__", 1, id="not x86", marks=pytest.mark.slow),
    ],
)
def test_hard_questions(monkeypatch, widest, flags, games):
    monkeypatch.setenv("CC", f"{STRICT_COMPILER} {flags}")
    game = hard_questions(widest)
    code = c_source(game, Features())
    rules = code[code.index("num from_table") :]
    for routine in "cells_equal(", "cells_below(", "weighted_sum(", "flood(", "store_in_blocks(":
        assert routine in rules
    found = assert_engines_agree(game, random_setup(game), range(400), games=games)
    assert set(found["endings"]) >= {Ending.FINISHED, Ending.FAULT}


def test_a_loop_of_statements_over_directions_gives_each_its_own_scan():
    game = game_of(
        "players 2\nvar grid[1..7][1..6]: 0..1 = 0\nmetric lines\n"
        "define has(x: -9..20, y: -9..20) = x in 1..7 and y in 1..6 and grid[x][y] == 1\n"
        "phase only:\n    for x in 1..7:\n        for y in 1..6: roll grid[x][y]\n"
        "    for dx in 0..1:\n        for dy in -1..1 if dx == 1 or dy == 1:\n"
        "            if any(all(has(x + i * dx, y + i * dy) for i in 0..3)\n"
        "                    for x in 1..7 for y in 1..6):\n"
        "                tally lines by 10 * dx + dy + 2\n"
        "                grid[4][3 + dy] = 0\n"
        "                if grid[1][1] == dx: end\n    end\n"
    )
    assert c_source(game, Features()).count("INLINE num scan") == 4
    found = assert_engines_agree(game, random_setup(game), range(60), games=1)
    assert len(set(found["metrics"].flat)) > 5


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(each, marks=pytest.mark.slow) for each in range(1, 6))]
)
def test_generated_questions(seed):
    game = game_of(scanning_spec(Random(seed_for(seed)), 12))
    found = assert_engines_agree(game, random_setup(game), range(120), games=None if seed else 1)
    assert Ending.FINISHED in found["endings"]
