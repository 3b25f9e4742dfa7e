"""Spelling out an unknown changes no step, no count and no answer."""

import random
from itertools import product

import pytest

import rulespec
from engines.symbolic import pivots
from engines.symbolic.engine import Symbolic
from engines.symbolic.smt import counts, solver
from engines.symbolic.smt.terms import Terms
from engines.symbolic.smt.traversal import Evaluator
from tests.engines.symbolic.test_agreement import check_game
from tests.support.seeds import seed_for

LOOPS = (
    "for d in Direction:\n    for e in ray(c, d) if {test}:\n        {write}",
    "for d in Direction:\n    for f in ray(c, d) if disc[f] == turn:\n"
    "        for e in between(c, f):\n            {write}",
    "for i in 1..size(pit[turn][h]):\n    move seed from pit[turn][h] to pit[{seat}][(h + i) % 3]",
    "for i in 0..n:\n    move seed from pit[{seat}][(h + i) % 3] to pit[turn][h]\n    {aside}",
)
PARTS = {
    "test": ("disc[e] != none", "seen(turn, e) > 1", "disc[e] != disc[c]", "6 // n > 2"),
    "write": ("disc[e] = turn", "disc[e] = none", "disc[e] = disc[c]", "n = (n + 1) % 4"),
    "seat": ("turn", "next(turn)", "p1"),
    "aside": ("turn = next(turn)", "n = 3 - n", "ensure stocked: size(pit[turn][h]) > old(n)"),
    "gain": ("discs(turn)", "discs(p1) + discs(p2)", "sum(discs(p) * 2 for p in Player)"),
}
WALKING = """
players 2
board Cell: 3 by 3 squares with diagonals
pieces Seed:
    12 seed
zone supply: bag of Seed, public, full
zone pit[Player][0..2]: bag of Seed, public
var disc[Cell]: Player or none = none
var turn: Player = p1
var n: 0..3 = 1
define discs(p: Player) = count(disc[c] == p for c in Cell)
define seen(p: Player, c: Cell) = count(disc[e] == p for d in Direction for e in ray(c, d))
phase setup:
    for p in Player:
        for h in 0..2:
            move 2 of seed from supply to pit[p][h]
    goto playing
phase playing by turn:
    action place(c: Cell, h: 0..2):
        require seen(turn, c) < 4
        disc[c] = turn
{loops}
        ensure gains: {gain} == old({gain}) + 1
        turn = next(turn)
"""


@pytest.mark.parametrize(
    "seeds", [range(6), pytest.param(range(6, 30), marks=pytest.mark.slow)], ids=["few", "many"]
)
def test_a_loop_that_is_spelt_out_takes_the_reference_engines_step(seeds, monkeypatch):
    monkeypatch.setattr(pivots, "_FEWEST_PASSES", 1)
    monkeypatch.setattr(pivots, "_VAST", 9)
    monkeypatch.setattr(counts, "_FEWEST_CASES", 3)
    monkeypatch.setattr(counts, "_FEWEST_READ", 3)
    for seed in seeds:
        rng = random.Random(seed_for(seed))
        parts = {name: rng.choice(options) for name, options in PARTS.items()}
        lines = "\n".join(rng.sample(LOOPS, 2)).format(**parts).splitlines()
        loops = "\n".join(" " * 8 + line for line in lines)
        game = rulespec.loads(WALKING.format(loops=loops, **parts)).game()
        assert check_game(game, seed, steps=25, with_z3=0, tells=False) > 1
        (symbolic := Symbolic(game)).transitions(1)
        assert symbolic.terms.pivots


def test_a_query_that_is_asked_case_by_case_has_the_answer_of_brute_force(monkeypatch):
    monkeypatch.setattr(solver, "_LEAST_SHRINKING", 0)
    monkeypatch.setattr(solver, "_BULKY", 2)
    rng, terms, statuses = random.Random(seed_for(0)), Terms(), set()
    unknowns = pivot, *others = [terms.variable("x", 0, 3) for _ in range(3)]
    terms.pivots, asker = pivot.support, solver.Solver(terms)
    rows = product(range(4), repeat=3)
    models = [Evaluator(dict(zip(unknowns, row, strict=True)).__getitem__) for row in rows]

    def formula(depth):
        if not depth:
            return rng.choice([terms.equal, terms.less])(rng.choice(unknowns), rng.randint(0, 3))
        join = rng.choice([terms.choose, terms.all, terms.any])
        return join(*(formula(depth - 1) for _ in range(3)))

    for _ in range(60):
        facts = [terms.at_most(pivot, terms.add(*others)), formula(2)]
        supposed = [formula(1), formula(1)]
        query = asker.query(*facts)
        answer = query._by_cases(asker.encodings[0], supposed, 10**6)
        statuses.add(answer.status)
        if answer.status == "possible":
            assert all(map(query.model(), facts + supposed))
        else:
            assert {*answer.core} <= {*supposed}
            assert not any(all(map(model, [*facts, *answer.core])) for model in models)
    assert statuses == {"possible", "impossible"}
