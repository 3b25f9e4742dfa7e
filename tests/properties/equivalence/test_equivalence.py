from collections import Counter
from textwrap import indent

import pytest

from engines.readings.differences import Readings
from engines.readings.following import fork
from engines.work import Budget
from properties.equivalence.identity import are_identical
from properties.equivalence.induction import prove_by_induction
from properties.equivalence.walk import walk_in_step
from tests.support.readings import doubtful, mutated
from tests.support.seeds import SEED, seed_for

TABLE = """
players 2
pieces Card:
    2 ace
    king
zone deck: bag of Card, hidden, full
zone hand[Player]: bag of Card, private
zone burnt: bag of Card, hidden
var round: 0..3 = 0
var die: 1..3 = 1
var shown: 0..9 = 0
var unseen: 0..9 = 0, hidden
phase playing by p1:
    action go(n: 1..2):
{}
        round += 1
        if round == 3:
            end
ranking p by {}
"""


def table(statements, ranking="shown"):
    return doubtful(TABLE.format(indent(statements, " " * 8), ranking))


def steps_agree(spec, *games, seconds):
    return prove_by_induction(spec, Readings(*games), Budget(seconds)).is_proved


def either(plain, other):
    return f"if doubt == plain:\n    {plain}\nelse:\n    {other}"


DIFFERENT = {
    "moves": (table("require n == 1 or doubt == plain or round < 2"), 3),
    "odds": (table(either("roll die among (1, 2, 3)", "roll die among (1, 2, 3, 3)")), 1),
    "told": (table(either("reveal unseen to p1", "reveal unseen to p2")), 1),
    "view": (table("shown = 1 if doubt == other and round == 1 else 0"), 2),
    "ranking": (table("pass", "1 if doubt == other and p == p2 else 0"), 3),
    "fault": (table("unseen += 4 if doubt == other else 0"), 3),
}
ALSO_DIFFERENT = [
    table(either("draw 1 from deck to hand[p1]", "draw 1 from deck to hand[p2]")),
    table("if doubt == other and round == 2:\n    draw 1 from deck to burnt"),
    table("unseen = 1 if doubt == other else 0", "unseen"),
    table(either("pass", 'say "{6 // (2 - round)}"')),
    table(either("pass", "ensure risky: 6 // (2 - round) > 0")),
    table(either("roll die", "roll die among (1, 2)")),
]
SAME = [
    table("shown = (n + round) if doubt == plain else (round + n)"),
    table("require n + round <= (4 if doubt == plain else 9)"),
    table(either("roll die among (1, 2, 2)", "roll die among (2, 1, 2)")),
    table("shown = round\nif doubt == other and shown > 2:\n    reveal unseen"),
    table("if doubt == other and round > 2:\n    draw 1 from deck to burnt\nroll die"),
    table("draw (1 if doubt == plain else min(1, 3 - round)) from deck to hand[p1]"),
    table("pass", "round if doubt == plain else 3"),
]


@pytest.mark.parametrize("kind", DIFFERENT)
def test_the_walk_finds_a_shortest_counterexample_of_each_kind(kind):
    (_, *games), steps = DIFFERENT[kind]
    readings = Readings(*games)
    found = fork(readings, walk_in_step(readings, most_steps=1000).counterexample)
    assert (found.difference.kind, found.shared) == (kind, steps)


@pytest.mark.parametrize("case", [*(each for each, _ in DIFFERENT.values()), *ALSO_DIFFERENT])
def test_nothing_proves_different_readings_the_same(case):
    spec, *games = case
    assert walk_in_step(Readings(*games), most_steps=1000).counterexample
    assert not are_identical(*games)
    found = prove_by_induction(spec, Readings(*games), Budget(60))
    assert not found.is_proved
    assert found.counterexample


@pytest.mark.parametrize("case", SAME)
def test_the_walk_and_z3_both_prove_like_readings_the_same(case):
    spec, *games = case
    assert walk_in_step(Readings(*games), most_steps=10_000).is_proved
    assert steps_agree(spec, *games, seconds=60)


def test_narration_and_checks_alone_leave_the_game_identical():
    _, *games = table(either('say "Off we go, {n}."', "ensure fine: n > 0"))
    assert are_identical(*games)


def test_a_difference_that_nobody_ever_sees_is_none():
    _, *games = table("unseen = 1 if doubt == other else 0")
    assert walk_in_step(Readings(*games), most_steps=1000).is_proved


def test_a_walk_that_is_cut_short_proves_nothing():
    (_, *games), _ = DIFFERENT["ranking"]
    walk = walk_in_step(Readings(*games), most_steps=2)
    assert (walk.is_proved, walk.counterexample) == (False, None)


def test_z3_finds_the_invariant_that_a_game_too_large_to_walk_needs():
    spec, *games = doubtful("""
players 1
var left: 0..100000 = 100000
var taken: 0..100000 = 0
phase taking by p1:
    action take(n: 1..50):
        require n <= (left if doubt == plain else 100000 - taken)
        left -= n
        taken += n
        if left == 0:
            end
ranking p by taken
invariant none_lost: left + taken == 100000
""")
    assert not walk_in_step(Readings(*games), most_steps=1000).is_proved
    assert steps_agree(spec, *games, seconds=60)


@pytest.mark.slow
def test_no_proof_contradicts_the_walk_on_generated_specs():
    seen = Counter()
    for seed in map(seed_for, range(60)):
        spec, *games = mutated(seed)
        walk = walk_in_step(Readings(*games), most_steps=5000)
        is_proved = are_identical(*games) or steps_agree(spec, *games, seconds=1)
        assert not (is_proved and walk.counterexample), seed
        seen[is_proved, bool(walk.counterexample)] += 1
    assert SEED or seen[False, True] >= 20
    assert SEED or seen[True, False] >= 3
