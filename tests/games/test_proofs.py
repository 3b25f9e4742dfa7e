"""Every check of every shipped game is decided; only holes in the published rules are excused."""

import pytest

import rulespec
from engines.play import replays
from properties.checking.run import check
from rulespec import Configuration, catalogue

# Far more than is needed, so that a slow machine changes nothing.
BUDGET = 3000
NEVER_EXCUSED = ("conserve", "no_leak", "secret", "faults", "ensure", "case")
DECIDED = (*NEVER_EXCUSED, "invariant", "never_stuck", "terminates")
EVERY_COUNT = [
    (name, n) for name in catalogue.shipped() for n in rulespec.load(name).player_counts()
]


def verdicts(name, *only, **flags):
    configuration = Configuration.from_flags(**flags)
    return check(rulespec.load(name), configuration, only=only, budget=BUDGET, jobs=1)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "players"), EVERY_COUNT)
def test_no_check_is_left_open(name, players):
    game = rulespec.load(name).game(Configuration(players=players))
    families = {each.kind for each in game.checks}
    for result in verdicts(name, *families.intersection(DECIDED), players=players).results:
        may_be_known = result.check.kind not in NEVER_EXCUSED
        is_known = may_be_known and result.verdict == "violated" and result.known
        assert result.verdict == "proved" or is_known, (result.name, result.detail)
        assert not result.is_failure
        if result.name.startswith("conserve:"):
            assert result.method == "z3"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "variant"),
    [(name, each.name) for name in catalogue.shipped() for each in rulespec.load(name).variants],
)
def test_no_variant_leaks(name, variant):
    fewest = rulespec.load(name).player_counts()[0]
    (result,) = verdicts(name, "no_leak", players=fewest, variants=[variant]).results
    assert result.verdict == "proved", result.detail


@pytest.mark.parametrize(
    ("players", "reading"),
    [
        pytest.param(
            n, reading, marks=[] if (n, reading) == (3, "owner_picks") else pytest.mark.slow
        )
        for n in range(2, 7)
        for reading in ("remainder", "all_discarded", "owner_picks")
    ],
)
def test_crows_are_shared_rightly_under_each_reading(players, reading):
    readings = [f"uneven_crows={reading}"]
    report = verdicts("barnyard-roundup", "conserve", "ensure", players=players, readings=readings)
    assert sum(result.name.startswith("ensure:crows_") for result in report.results) == 3
    for result in report.results:
        assert (result.verdict, result.method, result.vacuous) == ("proved", "z3", False)


def test_a_hand_with_no_animal_has_no_move_as_the_rules_are_written():
    readings = ["no_animal=as_written"]
    report = verdicts("barnyard-roundup", "never_stuck", players=2, readings=readings)
    (result,) = report.results
    assert (result.verdict, report.exit_code) == ("violated", 0)
    assert "only crows and copycats" in result.known
    (steps,) = replays.replay(result.replay).plays
    assert steps[-1].kind == "halt"
    assert sum(step.kind == "move" for step in steps) <= 8
