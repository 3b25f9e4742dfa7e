"""No verdict on a safety check contradicts a plain search through every state."""

import random
from collections import Counter
from dataclasses import replace
from itertools import islice

import pytest

from engines.play.loop import play_out
from engines.reference import Reference
from engines.steps import Step
from properties.checker import Checker
from properties.checking import scheduler, vacuity
from rulespec import ir
from tests.support.brute_force import a_question_faults, answer
from tests.support.deciders import SAFETY, decider
from tests.support.generated_specs import generated_spec
from tests.support.seeds import SEED, seed_for

MOST_STEPS = 2500
# Most take a twentieth of this. One that runs out leaves its check open, which is never wrong.
SECONDS_A_STAGE = 2


def is_excused(engine, check, step):
    state = step.before if check.kind in ("faults", "ensure") else step.after
    whens = [known.situation for known in engine.game.knowns if known.check == check]
    return any(not when or answer(engine, when, state) for when in whens)


def brute_force(game):
    """The checks that are violated, and unexcused; the sites reached; whether that is all play."""
    engine = Reference(game)
    violated, unexcused, sites, seen = set(), set(), set(), set()
    waiting, taken = [engine.start()], 0
    while waiting and taken < MOST_STEPS:
        step = waiting.pop()
        violated.update(breached := {breach.check for breach in step.breaches})
        if not step.ends_play:
            assert (ir.FAULTS in breached) == a_question_faults(engine, step)
        unexcused.update(check for check in breached if not is_excused(engine, check, step))
        sites.update(step.visits)
        if step.ends_play or step.after in seen or engine.is_over(step.after):
            continue
        seen.add(state := step.after)
        moves = [None] if engine.is_automatic(state) else engine.choices(state)
        if isinstance(moves, Step):
            following = [moves]
        else:
            following = [each for move in moves for _, each in engine.outcomes(state, move)]
        waiting += following
        taken += len(following)
    return violated, unexcused, sites, not waiting


def checker_of(spec, rng):
    """Its samples are few on purpose, so that the prover is tempted by false guesses."""
    game = spec.game()
    checker = Checker(spec, game, game.checks, seed=0)
    for _ in range(rng.choice([0, 2, 10])):
        play = play_out(
            checker.engine,
            lambda state, seat, moves: rng.choice(moves),
            lambda odds: odds.at(rng.randrange(odds.total)),
        )
        checker.observe(list(islice(play, 12)))
    scheduler.check_start(checker)
    return checker


def judge(seed, tally):
    rng = random.Random(seed)
    spec = generated_spec(rng, small=True)
    violated, unexcused, sites, is_whole = brute_force(spec.game())
    checker = checker_of(spec, rng)
    induction = decider(checker)
    # No hunt comes first, so Z3 is asked to prove the false checks too.
    for effort in range(3 if seed % 25 == 0 else 2 if seed % 5 == 0 else 1):
        with checker.spending(1, at_most=SECONDS_A_STAGE):
            induction.prove(effort)
    if seed % 5 == 1:
        with checker.spending(1, at_most=SECONDS_A_STAGE):
            induction.unroll(most_steps=3)
    if seed % 25 == 2:
        induction.hunt_with_hypothesis(work=500)
    if seed % 5 == 3:
        with checker.spending(1, at_most=SECONDS_A_STAGE):
            vacuity.flag(checker)
    if checker.statuses[ir.FAULTS].caveat:
        violated, unexcused, *_ = brute_force(replace(checker.game, strategies=()))
        is_whole = False
    for check, status in checker.statuses.items():
        family, name = check.kind, check.subject
        if family not in SAFETY:
            continue
        assert not (status.proof and check in violated), f"seed {seed}: {check} is not true"
        assert not (status.rest_proved and check in unexcused), f"seed {seed}: {check}"
        assert not (status.violation and is_whole and check not in unexcused), f"seed {seed}"
        if status.vacuous and family == "ensure":
            assert all(checker.game.sites[site].name != name for site in sites), f"seed {seed}"
        truth = "unsound" if check in violated else "sound" if is_whole else "too large"
        tally[family, truth] += 1
        tally[family, "proved"] += truth == "sound" and bool(status.proof)
        tally[family, "found"] += bool(status.violation)


def assert_sound(seeds, capsys):
    tally = Counter()
    for seed in map(seed_for, seeds):
        judge(seed, tally)
    with capsys.disabled():
        print(f"\n{len(seeds)} generated specs:")
        for family in SAFETY:
            counts = (f"{tally[family, k]} {k}" for k in ("sound", "proved", "unsound", "found"))
            print(f"  {family}: {', '.join(counts)}")
    for family in SAFETY:
        assert SEED or tally[family, "unsound"] > 0
        assert SEED or tally[family, "proved"] > tally[family, "sound"] / 2


def test_verdicts_agree_with_brute_force(capsys):
    assert_sound(range(30), capsys)


@pytest.mark.slow
@pytest.mark.parametrize("first", [1000, 1060])
def test_many_verdicts_agree_with_brute_force(first, capsys):
    assert_sound(range(first, first + 60), capsys)
