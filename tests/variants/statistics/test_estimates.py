"""Intervals, on samples whose true means are known."""

import numpy as np
import pytest

from variants.statistics import estimates
from variants.statistics.estimates import Joint, Moments
from variants.statistics.totals import moments

TRIALS = 1000


def joint(one, other):
    """With no skew in the gaps: test_intervals.py tries that."""
    return Joint(int(one.sum()), int(other.sum()), int(one @ other), Moments(len(one)))


def coverage(estimate, truth):
    rng = np.random.default_rng(0)
    found = (estimate(rng) for _ in range(TRIALS))
    return sum(each.low <= truth <= each.high for each in found) / TRIALS


@pytest.mark.parametrize("chance", [0.01, 0.2, 0.5])
def test_a_proportion_is_covered(chance):
    assert (
        0.92 < coverage(lambda r: estimates.proportion(r.binomial(400, chance), 400), chance) < 0.98
    )


@pytest.mark.parametrize("odds", [(0.5, 0, 0.5), (0.1, 0.8, 0.1), (0.9, 0.05, 0.05)])
def test_a_win_rate_with_shared_wins_is_covered(odds):
    def estimate(rng):
        return estimates.share(moments(rng.choice(3, 400, p=odds)), 2)

    assert 0.93 < coverage(estimate, odds[1] / 2 + odds[2]) < 0.98


@pytest.mark.parametrize("games", [8, 300])
def test_a_mean_is_covered_even_from_few_games(games):
    assert 0.93 < coverage(lambda r: estimates.mean(moments(r.integers(1, 7, games))), 3.5) < 0.97


@pytest.mark.parametrize("whole", [None, 1])
@pytest.mark.parametrize("lost", [0, 0.3])
def test_a_paired_difference_is_covered_though_some_games_are_lost(whole, lost):
    def estimate(rng):
        luck = rng.random(500)
        one, other = (luck < 0.4).astype(int), (luck < 0.55).astype(int)
        kept = rng.random((2, 500)) >= lost
        both = kept.all(axis=0)
        sums = moments(one[kept[0]]), moments(other[kept[1]]), joint(one[both], other[both])
        return estimates.difference(*sums, whole=whole).estimate

    assert 0.93 < coverage(estimate, 0.15) < 0.97


def test_no_games_or_one_give_no_interval():
    assert np.isnan(estimates.mean(Moments())).all()
    assert estimates.mean(Moments(1, 5, 25, 125)) == (5, -np.inf, np.inf)


def test_never_seeing_a_change_does_not_rule_one_out():
    wins = np.arange(100) % 2
    found = estimates.difference(moments(wins), moments(wins), joint(wins, wins), whole=1)
    assert (found.estimate.value, found.p_value) == (0, 1)
    assert 0.02 < found.estimate.high < 0.04


def test_holms_method_steps_down():
    assert estimates.significant({"a": 0.012, "b": 0.016, "c": 0.03, "d": 0.04}) == {"a", "b"}
