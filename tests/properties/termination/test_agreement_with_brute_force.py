"""No verdict on endings or strategies contradicts a brute-force search.

Hunts and samples would catch most unsound games before Z3 saw them. So some games are tried
`blind`: with no hunt and next to no samples, a wrong proof has nothing to hide behind.
"""

import random
from collections import Counter
from itertools import product
from math import inf

import pytest

import rulespec
from engines.play import loop
from properties.checker import Checker
from properties.checking import scheduler
from properties.checks import strategy as strategy_stages
from properties.deciders import luck
from properties.deciders import termination as ending_stages
from properties.hunts import scripts, simulation
from properties.strategies import hunts as strategy_hunts
from properties.termination import hunts as ending_hunts
from properties.termination import samples, traps
from rulespec import ir
from tests.support.brute_force import TooLarge, Truth
from tests.support.deciders import TERMINATION, decider
from tests.support.generated_endings import ending_spec
from tests.support.generated_specs import generated_spec
from tests.support.proofs import assume
from tests.support.searches import keep_small
from tests.support.seeds import SEED, seed_for

FAMILIES = ("terminates", "can_end", "strategy")


@pytest.fixture(autouse=True)
def small_searches(monkeypatch):
    keep_small(monkeypatch)
    for module, sizes in {
        loop: {"MAX_AUTOMATIC_RUN": 12},
        scripts: {"_STEPS_TO_SHRINK": 30},
        traps: {"STEPS_IN_A_TRAP": 60},
        ending_hunts: {"_STEPS_FROM_A_STATE": 20},
        ending_stages: {"_FIRST_HUNT_MOVES": 1, "_LONG_HUNT_MOVES": 1, "_DEEPEST_UNROLLING": 3},
        strategy_hunts: {"_MOVES_FROM_AN_OPENING": 8, "_MOVES_FROM_THE_START": 8},
        strategy_stages: {"_FIRST_HUNT_STATES": 200, "_LONG_HUNT_STATES": 200},
    }.items():
        for name, size in sizes.items():
            monkeypatch.setattr(module, name, size)
    monkeypatch.setattr(strategy_stages, "_DEEPEST_UNROLLING", 3)
    monkeypatch.setattr(ending_stages, "_STATES_TO_STALL_IN", 8)


def small_games(count):
    for seed in map(seed_for, range(count)):
        rng = random.Random(seed)
        spec = (
            generated_spec(rng, small=True) if seed % 8 == 7 else rulespec.loads(ending_spec(rng))
        )
        try:
            yield seed, spec, Truth(spec.game(), most_steps=1500)
        except TooLarge:
            continue


def opened(spec, truth):
    """It is told the truth about `faults` and `never_stuck`, and must find out the rest."""
    wanted = [check for check in truth.game.checks if check.kind in FAMILIES]
    checker = Checker(spec, truth.game, wanted, seed=0)
    for check in (ir.FAULTS, ir.NEVER_STUCK):
        if truth.verdict(check) == "sound":
            assume(checker, check, "exhaustive", "")
    return checker


def with_everything(checker, truth, patch):
    simulation.sample(checker)
    scheduler.hunt_kinds(checker, TERMINATION)
    scheduler.decide_kinds(checker, TERMINATION)
    scheduler.decide_kinds(checker, ["strategy"])


def without_walks(checker, truth, patch):
    patch.setattr(ending_stages.TerminationDecider, "_walk", lambda *_: None)
    patch.setattr(strategy_stages.StrategyDecider, "_walk", lambda *_: None)
    with_everything(checker, truth, patch)


def blind(checker, truth, patch):
    """A check with a `known` is told that it is violated, so that it tries to prove the rest."""
    patch.setattr(samples, "_STATES", 0)
    for check, status in checker.statuses.items():
        if status.knowns and check in checker.wanted:
            status.excused = "simulation", None, status.knowns[0]
    proofs = decider(checker, TERMINATION)
    patch.setattr(ending_stages.TerminationDecider, "_infer", lambda _: None)
    proofs.prove(0)
    for check in checker.unsettled("strategy"):
        trial = strategy_stages.StrategyDecider(checker, check)
        trial._hunt.openings = dict.fromkeys(starts := truth.starts(check))
        trial._hunt._sample(starts)
        trial._prove(1)


def said_of_luck(checker, check, way):
    """By each means alone. A blind one has no loop to start from."""
    status, found = checker.statuses[check], []
    if way is blind:
        attempts = [lambda: luck.by_ranking(checker, check)]
    else:
        is_endless = status.violation or status.excused
        attempts = luck.attempts(checker, check, thorough=True) if is_endless else []
    for attempt in attempts:
        with checker.spending(1, at_most=0.5):
            found.append(attempt())
    return [*filter(None, found)]


def disagreements(count):
    wrong, tally = [], Counter()
    for seed, spec, truth in small_games(count):
        checker = opened(spec, truth)
        way = (blind, without_walks, blind, without_walks, with_everything)[seed % 5]
        # Z3 can labour for minutes over the wilder specs. Stopping it only leaves a check open.
        seconds = 0.5 if seed % 8 == 7 and way is not with_everything else inf
        with pytest.MonkeyPatch.context() as patch, checker.spending(1, at_most=seconds):
            way(checker, truth, patch)
        tally["specs"] += 1
        for check in sorted(checker.wanted, key=str):
            status, possible = checker.statuses[check], truth.verdicts(check)
            actual = " or ".join(sorted(possible))
            claims = {
                "proved": status.proof and "sound" in possible,
                "rest proved": status.rest_proved and possible != {"unsound"},
                "violated": status.violation and "unsound" in possible,
                "known": status.excused and (actual != "sound" or way is blind),
            }
            made = (status.proof, status.rest_proved, status.violation, status.excused)
            said = [name for name, is_made in zip(claims, made, strict=True) if is_made]
            wrong += [(seed, check, name, actual) for name in said if not claims[name]]
            if status.proof and check.kind == "strategy":
                wrong += [(seed, check, "vacuity")] * (status.vacuous == bool(truth.starts(check)))
            if check.kind == "terminates":
                for each in said_of_luck(checker, check, way):
                    wrong += [(seed, check, "luck")] * (each.is_needed != truth.needs_luck(check))
                    tally["luck", each.is_needed, each.proof.method] += actual != "sound"
                if way is with_everything and actual != "sound" and not status.luck:
                    wrong.append((seed, check, "luck left open"))
            verdict = said[0] if said else "open"
            tally[check.kind, actual, verdict] += 1
            if way is not with_everything:
                tally[check.kind, verdict] += 1
            elif not status.is_settled:
                wrong.append((seed, check, "left open", actual))
    return wrong, tally


def test_a_few_generated_games():
    wrong, tally = disagreements(40)
    assert not wrong
    for family in FAMILIES:
        assert SEED or (tally[family, "proved"] and tally[family, "unsound", "violated"])


@pytest.mark.slow
def test_many_generated_games(capsys):
    wrong, tally = disagreements(350)
    with capsys.disabled():
        print(f"\n{tally['specs']} specs")
        for key in sorted((each for each in tally if len(each) == 3), key=str):
            print("{}: {}, and found {}:".format(*key), tally[key])
    assert not wrong
    assert SEED or tally["specs"] >= 300
    for means in product((True, False), ("z3", "exhaustive")):
        assert SEED or tally["luck", *means] >= 3
    for family in FAMILIES:
        assert SEED or min(tally[family, "proved"], tally[family, "violated"]) >= 9
