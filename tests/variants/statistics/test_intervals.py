"""Intervals cover rare events, and stay within the range of their values."""

import numpy as np
import pytest
from scipy.stats import binom

import variants
from rulespec import loads
from tests.support.studies import covers, flags
from variants.statistics import estimates
from variants.statistics.estimates import Range
from variants.statistics.totals import joint, moments

GAMES = 2000
YES_OR_NO = Range(0, 1)
LOTTERY = """
players 1
option odds: 1..5000 = 5000
var ticket: 1..5000 = 1
phase drawing by p1:
    action enter:
        roll ticket
        if ticket > odds - 1:
            tally prizes by 50
        end
metric won "Won" = ticket > odds - 1
metric lost "Lost" = ticket < odds
metric cash "Cash" = 50 if ticket > odds - 1 else 0
metric prizes "Prizes"
"""


def events(count, start=0):
    values = np.zeros(GAMES)
    values[start : start + count] = 1
    return values


def gap(one, other, **options):
    return estimates.difference(moments(one), moments(other), joint(one, other), **options).estimate


ESTIMATES = {
    "proportion": lambda n: estimates.proportion(n, GAMES),
    "share": lambda n: estimates.share(moments(events(n)), 1),
    "mean": lambda n: estimates.mean(moments(events(n)), YES_OR_NO),
    "gap of means": lambda n: gap(events(0), events(n), within=(YES_OR_NO, YES_OR_NO)),
    "gap of shares": lambda n: gap(events(0), events(n), whole=1),
}


@pytest.mark.parametrize("expected", [0.15, 0.4, 1, 5, 20])
@pytest.mark.parametrize("kind", ESTIMATES)
def test_a_rare_event_is_covered(kind, expected):
    chance = expected / GAMES
    held = [n for n in range(60) if covers(ESTIMATES[kind](n), chance)]
    assert 0.94 < binom.pmf(held, GAMES, chance).sum() < (0.99 if expected >= 5 else 1)


@pytest.mark.parametrize("expected", [0.4, 2, 5])
def test_a_gap_between_two_rare_events_is_covered(expected):
    chance = expected / GAMES
    held = (
        binom.pmf(one, GAMES, chance) * binom.pmf(other, GAMES, 2 * chance)
        for one in range(18)
        for other in range(26)
        if covers(gap(events(one), events(other, 100), within=(YES_OR_NO, YES_OR_NO)), chance)
    )
    assert sum(held) > 0.93


@pytest.mark.parametrize("seed", range(6))
def test_a_rare_metric_is_covered_and_stays_in_range(seed):
    found = variants.simulate(loads(LOTTERY), games=GAMES, seed=seed).metrics
    assert 0 <= found["won"].low <= 1 / 5000 <= found["won"].high < 0.01
    assert 0.99 < found["lost"].low <= 4999 / 5000 <= found["lost"].high <= 1
    for name in ("cash", "prizes"):
        assert 0 <= found[name].low <= 50 / 5000 <= found[name].high < 0.5


def test_a_change_too_rare_to_be_seen_is_not_ruled_out():
    found = variants.compare(loads(LOTTERY), flags(options=["odds=4999"]), games=20, budget=0)
    assert found.difference.metrics["cash"].value == 0
    assert covers(found.difference.metrics["cash"], 50 / 5000)
