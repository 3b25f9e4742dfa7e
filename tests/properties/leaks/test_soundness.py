"""No verdict of any method contradicts brute force, on generated specs."""

import random
from collections import Counter
from functools import cache

import pytest

from properties.inquiry import Inquiry
from properties.leaks.leak_stages import LeakStages
from properties.leaks.looks import Looks, unchecked
from properties.leaks.secret_proofs import Telling
from properties.leaks.secret_stages import SecretStages
from properties.leaks.secrets import Keeper
from properties.leaks.workshop import Workshop
from rulespec import Configuration, loads
from tests.support import generated_secrets, generated_specs
from tests.support.leak_oracle import Oracle, TooLarge

_MOST_WORK = 80_000


def workshop_for(spec, steps=()):
    game = spec.game(Configuration())
    inquiry = Inquiry(spec, game, game.check_names, seconds=float("inf"), seed=0)
    if steps:
        inquiry.observe([inquiry.engine.start(), *steps])
    return Workshop(inquiry)


def judge_leaks(spec, oracle, steps, shortest, tally):
    is_sound = shortest is None
    tally["sound" if is_sound else "leaky"] += 1

    # Half of the samples are held back, so that the prover is offered guesses that are false.
    workshop = workshop_for(spec, steps[::2])
    stages, standing = LeakStages(workshop), workshop.inquiry.standings["no_leak"]
    for effort in (None, 0, 1):
        if not standing.proof:
            stages.prove(effort)
            tally[f"proved at effort {effort}"] += bool(standing.proof)
    assert is_sound or not standing.proof
    assert standing.proof or standing.obstacle
    tally["sound, but not by Z3"] += is_sound and not standing.proof

    workshop = workshop_for(spec)
    LeakStages(workshop).walk(10**6)
    standing = workshop.inquiry.standings["no_leak"]
    assert bool(standing.proof) == is_sound
    if not is_sound:
        finding = standing.violation[1].finding
        assert oracle.confirms(finding)
        assert len(finding.steps) == 1 + shortest

    workshop = workshop_for(spec)
    LeakStages(workshop).hunt(150)
    if violation := workshop.inquiry.standings["no_leak"].violation:
        assert not is_sound
        assert oracle.confirms(violation[1].finding)
        tally["leaks found by twins"] += 1


def judge_secret(spec, steps, tally):
    workshop = workshop_for(spec, steps[::2])
    game = workshop.inquiry.game
    keeper = Keeper(Looks(unchecked(game)), game.secrets[0])
    applying = filter(keeper.applies_to, steps)
    is_told = any(keeper.told_by(s, change) for s in applying for change in keeper.changes(s))
    tally["secrets told" if is_told else "secrets kept"] += 1
    telling = cache(lambda seat: Telling(workshop.outlooks[seat]))
    stages = SecretStages(workshop, "secret:kept", telling)
    standing = workshop.inquiry.standings["secret:kept"]
    stages.prove(0)
    assert not (is_told and standing.proof)
    tally["secrets proved by Z3"] += bool(standing.proof)
    if not standing.proof:
        stages.walk(10**6)
        assert (bool(standing.violation), bool(standing.proof)) == (is_told, not is_told)


def judge(texts):
    tally = Counter()
    for text in texts:
        spec = loads(text)
        oracle = Oracle(spec.game(Configuration()), _MOST_WORK)
        try:
            steps, shortest = [*oracle.reachable_steps()], oracle.shortest_leak()
        except TooLarge:
            tally["too large"] += 1
            continue
        try:
            judge_leaks(spec, oracle, steps, shortest, tally)
            if oracle.game.secrets:
                judge_secret(spec, steps, tally)
        except Exception:
            print(text)
            raise
    print(dict(sorted(tally.items())))
    return tally


def about_secrets(seeds):
    return (generated_secrets.spec_text(random.Random(seed)) for seed in seeds)


def test_a_few_specs():
    tally = judge(about_secrets(range(40)))
    assert min(tally[each] for each in ("sound", "leaky", "secrets told", "secrets kept")) >= 5


@pytest.mark.slow
def test_specs_about_secrets():
    tally = judge(about_secrets(range(1060)))
    assert tally["sound"] + tally["leaky"] >= 1000
    assert min(tally[each] for each in ("sound", "leaky", "secrets told", "secrets kept")) >= 250
    assert tally["sound, but not by Z3"] <= 0.05 * tally["sound"]
    assert tally["leaks found by twins"] >= 0.8 * tally["leaky"]


@pytest.mark.slow
def test_specs_that_use_the_whole_language():
    texts = (generated_specs.spec_text(random.Random(seed), small=True) for seed in range(100))
    tally = judge(texts)
    assert min(tally["sound"], tally["leaky"]) >= 10
