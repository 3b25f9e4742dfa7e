"""No verdict of any method contradicts brute force, on generated specs."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from properties.checker import Checker
from properties.checks.no_leak import KIND, NoLeakDecider
from properties.checks.secret import SecretDecider
from properties.leaks.context import Context
from rulespec import Configuration, ir, loads
from tests.support import (
    generated_choices,
    generated_secrets,
    generated_showings,
    generated_silence,
    generated_specs,
)
from tests.support.deciders import decide_leaks
from tests.support.leak_oracle import Oracle, TooLarge
from tests.support.secret_oracle import SecretOracle
from tests.support.seeds import SEED, seed_for

_MOST_WORK = 80_000
_SORTS = ("sound", "leaky", "secrets told", "secrets kept")


def context_for(spec, steps=()):
    game = spec.game(Configuration())
    checker = Checker(spec, game, game.checks, seed=0)
    # A `known` would let a check off, which the oracles know nothing of.
    for status in checker.statuses.values():
        status.knowns.clear()
    if steps:
        checker.observe([checker.engine.start(), *steps])
    return Context(checker)


def judge_leaks(spec, oracle, steps, shortest, tally):
    is_sound = shortest is None
    assert is_sound or not KIND.evident(spec.game(Configuration()))

    # Half of the samples are held back, so that the prover is offered guesses that are false.
    context = context_for(spec, steps[::2])
    stages, status = NoLeakDecider(context, ir.NO_LEAK), context.checker.statuses[ir.NO_LEAK]
    for effort in (None, 0, 1):
        if not status.proof:
            stages.prove(effort)
            tally[f"proved at effort {effort}"] += bool(status.proof)
    assert is_sound or not status.proof
    assert status.proof or status.obstacle
    tally["sound, but not by Z3"] += is_sound and not status.proof

    context = context_for(spec)
    NoLeakDecider(context, ir.NO_LEAK).walk(10**6)
    status = context.checker.statuses[ir.NO_LEAK]
    assert bool(status.proof) == is_sound
    if not is_sound:
        finding = status.violation[1].finding
        assert oracle.confirms(finding)
        assert len(oracle.looks(finding.watcher, finding.steps)) == 1 + shortest

    context = context_for(spec)
    NoLeakDecider(context, ir.NO_LEAK).simulate(150)
    if violation := context.checker.statuses[ir.NO_LEAK].violation:
        assert not is_sound
        assert oracle.confirms(violation[1].finding)
        tally["leaks found by twins"] += 1


def tells(oracle, steps, name):
    secrets = [each for each in oracle.game.secrets if each.name == name]
    return any(oracle.is_told(secret, step) for step in steps for secret in secrets)


def judge_secret(spec, steps, name, is_told, tally):
    check = ir.Check("secret", name)
    stages = SecretDecider(context_for(spec, steps[::2]), check)
    stages.prove(None if is_told else 0)
    assert not (is_told and stages.status.proof)
    tally["secrets kept, but not by Z3"] += not (is_told or stages.status.proof)

    stages = SecretDecider(context_for(spec), check)
    stages.walk(10**6)
    assert (bool(stages.status.violation), bool(stages.status.proof)) == (is_told, not is_told)
    if is_told:
        last = stages.status.violation[1].finding.steps[-1:]
        assert tells(SecretOracle(spec.game(Configuration()), float("inf")), last, name)


def judge_verdicts(spec, oracle, shortest, told):
    """The stages in the order that `check` runs them."""
    checker = context_for(spec).checker
    decide_leaks(checker)
    expected = {"no_leak": shortest is not None} | {f"secret:{n}": told[n] for n in told}
    for check, fails in expected.items():
        status = checker.statuses[ir.Check.parse(check)]
        assert (bool(status.violation), bool(status.proof)) == (fails, not fails), check
    assert shortest is None or oracle.confirms(checker.statuses[ir.NO_LEAK].violation[1].finding)


def judge(texts, *, each_method=True):
    tally = Counter()
    for text in texts:
        spec = loads(text)
        game = spec.game(Configuration())
        oracle, secrets = Oracle(game, _MOST_WORK), SecretOracle(game, 5 * _MOST_WORK)
        try:
            steps, shortest = [*oracle.reachable_steps()], oracle.shortest_leak()
            told = {each.name: tells(secrets, steps, each.name) for each in game.secrets}
        except TooLarge:
            tally["too large"] += 1
            continue
        tally["sound" if shortest is None else "leaky"] += 1
        tally.update("secrets told" if each else "secrets kept" for each in told.values())
        try:
            if each_method:
                judge_leaks(spec, oracle, steps, shortest, tally)
                for name, is_told in told.items():
                    judge_secret(spec, steps, name, is_told, tally)
            else:
                judge_verdicts(spec, oracle, shortest, told)
        except Exception:
            print(text)
            raise
    print(dict(sorted(tally.items())))
    return tally


def about_secrets(seeds):
    return (generated_secrets.spec_text(random.Random(seed_for(n))) for n in seeds)


def test_a_few_specs():
    tally = judge(about_secrets(range(40)))
    assert SEED or min(tally[each] for each in _SORTS) >= 5


@pytest.mark.slow
def test_each_method_on_specs_about_secrets():
    tally = judge(about_secrets(range(40, 160)))
    assert SEED or min(tally[each] for each in _SORTS) >= 32
    assert SEED or tally["sound, but not by Z3"] <= 0.08 * tally["sound"]
    assert SEED or tally["secrets kept, but not by Z3"] <= 0.15 * tally["secrets kept"]
    assert SEED or tally["leaks found by twins"] >= 0.8 * tally["leaky"]


def about_silence(seeds):
    return (generated_silence.spec_text(random.Random(seed_for(n))) for n in seeds)


def test_a_few_specs_with_unseen_moves():
    tally = judge(about_silence(range(8)))
    assert SEED or min(tally[each] for each in _SORTS) >= 1


@pytest.mark.slow
def test_each_method_on_specs_with_unseen_moves():
    tally = judge(about_silence(range(8, 38)))
    assert SEED or min(tally[each] for each in _SORTS) >= 8
    assert SEED or tally["sound, but not by Z3"] <= 0.2 * tally["sound"]
    assert SEED or tally["leaks found by twins"] >= 0.8 * tally["leaky"]


@pytest.mark.slow
def test_verdicts_on_specs_about_secrets():
    tally = judge(about_secrets(range(640, 790)), each_method=False)
    assert SEED or tally["too large"] <= 8


@pytest.mark.slow
def test_choices_that_decide_what_goes_into_a_secret():
    tally = Counter()
    for text in generated_choices.spec_texts():
        spec = loads(text)
        oracle = SecretOracle(spec.game(Configuration()), float("inf"))
        steps = [*oracle.reachable_steps()]
        tally[is_told := tells(oracle, steps, "kept")] += 1
        judge_secret(spec, steps, "kept", is_told, tally)
    assert min(tally[True], tally[False]) >= 80, tally


def judge_showings(seeds):
    tally = Counter()
    for text in (generated_showings.spec_text(random.Random(seed_for(n))) for n in seeds):
        spec = loads(text)
        game = spec.game(Configuration())
        oracle = SecretOracle(game, 5 * _MOST_WORK)
        strict = [replace(each, allowed=()) for each in game.secrets]
        try:
            steps = [*oracle.reachable_steps()]
            is_told = tells(oracle, steps, "kept")
            is_shown = is_told or any(oracle.is_told(n, step) for step in steps for n in strict)
        except TooLarge:
            continue
        tally["told" if is_told else "kept only as allowed" if is_shown else "kept"] += 1
        tally["followed"] += len({each.storage for each in game.secrets}) > 1
        try:
            judge_secret(spec, steps, "kept", is_told, tally)
        except Exception:
            print(text)
            raise
    print(dict(sorted(tally.items())))
    return tally


def test_a_few_secrets_that_may_be_shown():
    tally = judge_showings(range(25))
    assert SEED or min(tally["told"], tally["kept only as allowed"], tally["followed"]) >= 1


@pytest.mark.slow
def test_secrets_that_may_be_shown():
    tally = judge_showings(range(25, 275))
    assert SEED or min(tally["told"], tally["kept only as allowed"], tally["followed"]) >= 20
    assert SEED or tally["secrets kept, but not by Z3"] <= 0.22 * (250 - tally["told"])


@pytest.mark.slow
def test_specs_that_use_the_whole_language():
    texts = (generated_specs.spec_text(random.Random(seed_for(n)), small=True) for n in range(40))
    tally = judge(texts)
    assert SEED or min(tally["sound"], tally["leaky"]) >= 4
