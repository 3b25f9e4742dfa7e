"""Comparing rule sets among trained players."""

from functools import cache
from random import Random

import pytest

import variants
from reports.commands.compare import comparison_csv, comparison_json, comparison_text
from reports.commands.compare_summary import summary
from rulespec import InputError, loads
from tests.support.studies import covers, flags
from variants.statistics import estimates, repeats
from variants.statistics.estimates import Contrast, Estimate

# The change spoils the one sure way, and makes the three long shots better.
DOORS = loads("""
game "Doors"
players 2
option changed: bool = false
var die: 1..6 = 1
var needed: 1..7 = 1
phase picking by p1:
    action open(door: 1..4):
        needed = 4 if changed else 1 if door == 1 else 7
        roll die
        end won by p1 if die >= needed else p2
""")
CHANGE = flags(options=["changed=true"])
QUICK = {"games": 2000, "budget": 0, "skill_games": 0}


@cache
def doors():
    return variants.compare(DOORS, CHANGE, trainings=4, effort=0.1, **QUICK)


def test_each_rule_set_has_players_trained_for_it():
    trained = doors().trained
    assert (trained.agent, trained.trainings, trained.games) == ("trained:0.1", 4, 2000)
    assert trained.base.wins[0].low > 0.95 and covers(trained.variant.wins[0], 0.5)


def test_it_says_first_that_skill_reverses_the_finding():
    found = doors()
    assert found.difference.wins[0].low > 0.2 and found.trained.difference.wins[0].high < -0.4
    assert summary(found).startswith("The finding changes with skill: among trained players")
    assert "Trained players" in comparison_text(found)
    document = comparison_json(found)
    assert document["changes_with_skill"] == ["win_rate.p1", "win_rate.p2"]
    assert "win_rate.p1" in document["trained"]["significant"]
    assert "trained.win_rate.p1" in comparison_csv(found).text()


def test_a_quick_look_trains_nobody():
    found = variants.compare(DOORS, CHANGE, **QUICK)
    assert (found.trained, found.changes_with_skill) == (None, ())
    assert comparison_json(found)["trained"] is None


@pytest.mark.parametrize("flag", [{"effort": 0}, {"effort": float("nan")}, {"trainings": -1}])
def test_a_bad_flag_is_refused(flag):
    with pytest.raises(InputError, match="out of range"):
        variants.compare(DOORS, CHANGE, **flag, **QUICK)


@pytest.mark.slow
def test_one_training_for_each_rule_set_comes_with_a_caution():
    found = variants.compare(DOORS, CHANGE, agents="trained:0.1", **QUICK)
    assert any("trained once" in each for each in found.notices)


def test_an_interval_covers_the_luck_of_training():
    """The games' own interval is far too narrow here."""
    luck, covered, real = Random(0), 0, 0
    for _ in range(400):
        values = [luck.gauss(0, 0.1) for _ in range(6)]
        centre = sum(values) / 6
        pooled = Contrast(Estimate(centre, centre - 0.001, centre + 0.001), 0)
        found = repeats.difference(values, pooled)
        covered, real = covered + covers(found.estimate, 0), real + (found.p_value < estimates.RISK)
    assert 365 <= covered <= 395 and real == 400 - covered


def test_trainings_that_agree_by_chance_leave_the_luck_of_the_games():
    assert repeats.mean([0.5, 0.5], Estimate(0.5, 0.4, 0.6)) == pytest.approx((0.5, 0.4, 0.6))
