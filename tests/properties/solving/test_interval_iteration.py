"""Bounds on games that loop, held to a trial of every pair of strategies."""

from itertools import product
from random import Random

import numpy as np
import pytest

from properties.solving import interval_iteration as module
from properties.solving.arenas import Arena, Bounds, offsets
from properties.solving.interval_iteration import interval_iteration
from tests.support.seeds import seed_for

INNER, ENDS = 5, 3


def random_game(rng):
    """Most steps are sure and stay inside, so that players can often keep play going."""

    def option():
        pool = range(INNER + ENDS * (rng.random() < 0.5))
        return [rng.choice(pool) for _ in range(rng.choice([1, 1, 2, 3]))]

    options = [[option() for _ in range(rng.randint(1, 2))] for _ in range(INNER)] + [[]] * ENDS
    flat = [each for own in options for each in own]
    arena = Arena(
        firsts=offsets(np.array([*map(len, options)])),
        starts=offsets(np.array([*map(len, flat)])),
        targets=np.concatenate(flat),
        odds=np.array([1 / len(each) for each in flat for _ in each]),
        actors=np.zeros(INNER + ENDS, int),
        moves=np.zeros(len(flat), int),
        states=np.arange(INNER + ENDS),
    )
    maximises = np.array([rng.random() < 0.5 for _ in options])
    return arena, maximises, np.array([0] * INNER + [-1, 0.3, 1]), rng.choice([-1, 0, 0, 0.5, 1])


def outcome(arena, choices, results, endless):
    steps = np.diag((arena.counts == 0).astype(float))
    for position, option in enumerate(choices):
        edges = slice(*arena.starts[option : option + 2])
        np.add.at(steps[position], arena.targets[edges], arena.odds[edges])
    ends = np.linalg.matrix_power(steps, 2**16)[:, INNER:]
    return ends @ results[INNER:] + (1 - ends.sum(axis=1)) * endless


def answered(arena, choices, is_free, pick, *stakes):
    """What the others get by their best answer to these choices."""
    ways = [range(*arena.firsts[n : n + 2]) if is_free[n] else [choices[n]] for n in range(INNER)]
    return pick([outcome(arena, each, *stakes) for each in product(*ways)], axis=0)


@pytest.mark.parametrize("native", [True, False], ids=["c", "numpy"])
def test_the_bounds_meet_and_each_sides_choices_get_them(native):
    stalled = 0
    for number in range(150 if native else 50):
        arena, maximises, results, endless = random_game(Random(seed_for(number)))
        ends = Bounds(results, results)
        (low, high), choices, _ = interval_iteration(arena, maximises, ends, endless, native=native)
        assert (low <= high).all() and (high - low).max() < 1e-9
        assert answered(arena, choices, ~maximises, np.min, results, endless) == pytest.approx(
            low, abs=1e-8
        )
        assert answered(arena, choices, maximises, np.max, results, endless) == pytest.approx(
            high, abs=1e-8
        )
        stalled += endless in (0, 0.5) and (abs(low[:INNER] - endless) < 1e-9).any()
    assert stalled > 3


@pytest.mark.parametrize(("native", "work"), [(True, 40), (False, 130_000)], ids=["c", "numpy"])
def test_bounds_that_are_cut_short_are_still_true(native, work, monkeypatch):
    wide = 0
    for number in range(60):
        arena, maximises, results, endless = random_game(Random(seed_for(number)))
        arguments = arena, maximises, Bounds(results, results), endless
        truth = interval_iteration(*arguments).bounds
        with monkeypatch.context() as patch:
            patch.setattr(module, "MOST_WORK", work)
            low, high = interval_iteration(*arguments, native=native).bounds
        assert (low <= truth.high).all() and (high >= truth.low).all()
        wide += (high - low).max() > 0.01
    assert wide > 10
