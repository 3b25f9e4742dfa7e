"""Sides and a loss for all are judged and told at the end, and every prover knows it."""

import pytest

from engines.readings.differences import Readings
from engines.work import Budget
from properties import check
from properties.equivalence.identity import are_identical
from properties.equivalence.induction import prove_by_induction
from rulespec import Configuration, loads

# Too many states for any search, so a proof must come from the solver.
GAME = """
players 2
enum Team: red, blue
var h: 0..99999 = 0, hidden
var open: 0..99999 = 0
ambiguity doubt "?":
    reading plain "A"
    reading other "B"
phase setup:
    roll h
    roll open
    goto last
phase last by p1:
    action stop:
        end
secret kept: h from p1 while phase == last
"""
FORMS = ["side p = red if p == p1 and {} else blue", "everybody loses if {}"]


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("test", "verdict"), [("7 // (h % 3) > 3", "violated"), ("7 // (open + 1) > 0", "proved")]
)
def test_what_they_read_is_told_and_may_fault(form, test, verdict):
    report = check(
        loads(GAME + form.format(test)), only=["faults", "secret:kept"], jobs=1, budget=30
    )
    assert [each.verdict for each in report.results] == [verdict] * 2


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("other", "is_same"), [("h >= 77778", True), ("h >= 77777", False)])
def test_readings_are_the_same_only_if_they_are(form, other, is_same):
    spec = loads(GAME + form.format(f"({other} if doubt == other else h > 77777)"))
    games = spec.game(), spec.game(Configuration(readings={"doubt": "other"}))
    assert not are_identical(*games)
    assert prove_by_induction(spec, Readings(*games), Budget(20)).is_proved == is_same


def test_the_lowest_is_not_the_highest():
    games = (loads(f"{GAME}ranking p by {end} h * ordinal(p)").game() for end in ("lowest", ""))
    assert not are_identical(*games)
