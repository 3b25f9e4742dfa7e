"""A game whose loops are cut plays as the game does, and its proofs are true of the game."""

import random
from collections import Counter

import pytest

import rulespec
from engines.reference import Reference
from engines.steps import Step
from properties.kernel.induction import Induction
from properties.kernel.obligations import Fact
from properties.kernel.safety.passes import PassByPass, cut
from properties.kernel.safety.proof import Safety
from properties.proofs.prover import Prover
from properties.proofs.samples import Samples
from properties.proofs.stuck import likely_moves
from rulespec import ir
from tests.support.seeds import seed_for

STATEMENTS = (
    "x = (x + {a} + 1) % 4",
    "y += 1",
    "y = {a} % 3",
    "if x == {a}: goto second",
    "if y > {a}: end",
    "ensure small{n}: x + {a} < 5",
    "ensure grown{n}: x + y + {a} >= old(x + y)",
    "ensure moved{n}: x <= old(x + {a})",
    "roll y",
    "if x > {a}: spread(y, {a})",
)


def block(rng, names, depth, number, *, in_rule=False):
    lines = []
    for _ in range(rng.randint(1, 3)):
        a, n = rng.choice([*names, "x", "1"]), next(number)
        if depth and rng.random() < 0.5:
            heading, more = rng.choice(
                [
                    (f"for i{n} in 1..{a}:", [f"i{n}"]),
                    (f"for i{n} in y..x if i{n} != {a}:", [f"i{n}"]),
                    (f"for i{n} in 0..1:", [f"i{n}"]),
                    (f"while x < {a}, at most 2 times:", []),
                    (f"if y < {a}:", []),
                ]
            )
            inner = block(rng, names + more, depth - 1, number, in_rule=in_rule)
            if more and rng.random() < 0.3:
                inner.insert(0, f"if x == {a}: break")
            lines += [heading, *(f"    {line}" for line in inner)]
        elif rng.random() < 0.2:
            lines += [f"let k{n} = x", f"x = (k{n} + 1) % 4"]
            names = [*names, f"k{n}"]
        else:
            lines.append(rng.choice(STATEMENTS[: -1 if in_rule else None]).format(a=a, n=n))
    return lines


def looping_game(rng):
    number = iter(range(1000))

    def body(indent, names, depth, **how):
        return "".join(
            f"{' ' * indent}{line}\n" for line in block(rng, names, depth, number, **how)
        )

    return rulespec.loads(
        'game "Loops"\nplayers 1\nvar x: 0..3 = 1\nvar y: 0..3 = 0\n'
        f"phase first by p1:\n    action go(n: 0..2):\n        let m = x\n{body(8, ['n', 'm'], 2)}"
        f"phase second:\n{body(4, [], 1)}    goto first\n"
        f"rule spread(u: 0..3, v: 0..3):\n    for j in 1..u:\n"
        f"{body(8, ['j', 'v'], 1, in_rule=True)}"
        f"invariant apart: phase == over or x + y != {rng.randint(3, 7)}\n"
        f'metric ratio "Ratio" = 6 // (x + {rng.randint(0, 1)})\n'
    ).game()


def explored(game):
    """The states that play reaches, and the checks that it violates."""
    engine = Reference(game)
    waiting, seen, violated = [engine.start()], {}, set()
    for step in waiting:
        violated.update(each.check for each in step.breaches)
        if not (step.ends_play or (state := step.after) in seen):
            seen[state] = None
            if not engine.is_over(state):
                moves = [None] if engine.is_automatic(state) else engine.choices(state)
                assert not isinstance(moves, Step)
                waiting += (each for move in moves for _, each in engine.outcomes(state, move))
    return [*seen], violated


def proof_of(prover, check):
    moves = likely_moves(prover.symbolic, thorough=False)
    safety = Safety(prover.induction, check, moves, is_partial=False)
    return None if prover.prove(safety.goal, 0) else safety.proof()


@pytest.mark.parametrize(
    "seeds", [range(12), pytest.param(range(12, 50), marks=pytest.mark.slow)], ids=["few", "many"]
)
def test_cutting_keeps_the_states_and_proves_nothing_false(seeds):
    tally = Counter()
    for seed in seeds:
        game = looping_game(random.Random(seed_for(seed)))
        states, violated = explored(game)
        finer, _ = explored(passes := cut(game, 1))
        assert {*states} == {n[: game.cell_count] for n in finer if n[0] <= game.over}, seed
        (samples := Samples(passes)).add_states(finer)
        prover = Prover(Induction(PassByPass(game, 1)), samples)
        for check in game.checks:
            if check.kind in ("invariant", "ensure", "faults") and passes is not game:
                proof = proof_of(prover, check)
                assert not proof or (proof.game is game and check not in violated), (seed, check)
                tally["proved" if proof else "violated" if check in violated else "open"] += 1
    assert min(tally["proved"], tally["violated"]) >= len(seeds) // 4, tally


COUNTING = """
game "Counting"
players 1
var left: 0..40 = 40
var laid: 0..{most} = 0
phase playing by p1:
    action lay(n in 0..left):
        for i in 1..n:
            left -= 1
            laid += 1
        {more}
"""


def test_a_forged_invariant_of_the_loop_is_refused():
    game = rulespec.loads(COUNTING.format(most=39, more="")).game()
    induction = Induction(PassByPass(game))
    safety = Safety(induction, ir.FAULTS, lambda *_: (), is_partial=False)
    forged = [Fact(game.over + 1, 0)]
    assert induction.admit(safety.goal, dict.fromkeys(safety.goal.obligations, forged))
    assert safety.proof() is None


@pytest.mark.parametrize(
    "more", ["ensure grows: laid >= old(40 // left) - 40", "if phase == playing: end"]
)
def test_a_step_that_reads_its_phase_or_a_past_that_may_fault_is_left_whole(more):
    whole, plain = (
        rulespec.loads(COUNTING.format(most=40, more=n)).game()
        for n in (more, "ensure grows: laid >= old(laid)")
    )
    assert cut(whole) is whole
    assert cut(plain).over == plain.over + 2
