"""Stepping games from Python: one `Play`, and a batch for learners."""

import time
from collections.abc import Iterator
from functools import partial
from random import Random

import numpy as np

import rulespec
from bench import measuring
from bench.measuring import ROOT, Row, at_least, rates, rounded, seconds
from engines import Play
from engines.adapters import batch_env
from engines.stepping.stepper import stepper_of
from rulespec import catalogue

# These are slower, since each move is named when it is first listed.
_FIRST_GAMES = 200
_BATCH_RATE = 2_000_000
_BATCH_SIZE = 1024


def _random_plays(spec: rulespec.Spec) -> measuring.Play:
    luck = Random(0)

    def run(games: int) -> None:
        for _ in range(games):
            play = Play(spec, seed=luck.getrandbits(32))
            while moves := play.legal_moves:
                play.move(luck.choice(moves))

    return run


def play() -> Iterator[Row]:
    for name in catalogue.shipped():
        native, reference = rulespec.load(name), rulespec.load(name)
        stepper_of(native.game()).compile()
        stepper_of(reference.game()).obstacle = "it is being measured"
        compiled = _random_plays(native)
        first = _FIRST_GAMES / seconds(partial(compiled, _FIRST_GAMES), time.process_time)
        fast, slow = rates(compiled, _random_plays(reference), each=0.8, rounds=3)
        measure = f"`Play` of {native.game().title}, over the reference engine"
        detail = f"{rounded(fast)} and {slow:.1f} games/s; {rounded(first)} in the first games"
        yield at_least(measure, fast / slow, 30, detail)


def _batch_rate(spec: rulespec.Spec) -> float:
    """Steps a second in the best of some rounds, without the time that choosing the moves takes."""
    env, luck = batch_env(spec, size=_BATCH_SIZE), np.random.default_rng(0)
    if not (library := stepper_of(spec.game()).library):
        raise SystemExit(" ".join(env.notices))
    library.builds.wait(quick=False)
    turns, taken = env.reset(), np.zeros((5, 100))
    for call in np.ndindex(taken.shape):
        actions = (luck.random(turns.action_masks.shape) + turns.action_masks).argmax(axis=1)
        began = time.process_time()
        turns = env.step(actions)
        taken[call] = time.process_time() - began
    return float(_BATCH_SIZE / taken.mean(axis=1).min())


def batch() -> Iterator[Row]:
    plain = sorted(ROOT.glob("bench/specs/connect_four_*.rules"))
    for path in (*plain, ROOT / "examples" / "connect_four.rules"):
        rate, wanted = _batch_rate(rulespec.load(path)), f"{_BATCH_RATE:,} steps/s"
        measure = f"`batch_env` of `{path.relative_to(ROOT).as_posix()}`"
        yield Row(measure, f"{rounded(rate)} steps/s", wanted, rate >= _BATCH_RATE)
