"""What is decided about each shipped game. Only holes in the published rules are excused."""

import pytest

import rulespec
from engines.play import replays
from properties.checker import Checker
from properties.checking.run import check
from properties.hunts.witnesses import replay_witnesses
from properties.termination.traps import search_from
from rulespec import Configuration, catalogue, ir
from tests.support.solvers import confirm

# Far more than is needed, so that a slow machine changes nothing.
BUDGET = 3000
NEVER_EXCUSED = ("conserve", "no_leak", "secret", "faults", "ensure", "case")
# The README names these. One that becomes decided must be struck out in both places.
OPEN = {"castle-nightingale": {"can_end"}, "ninja-taisen": {"can_end"}}
STALEMATE = {"invariant:never_one_vase", "terminates", "terminates:one_vase", "strategy:guard"}
KNOWN = {"castle-nightingale": STALEMATE, "ninja-taisen": {"terminates"}}
# Its obligations come to hundreds of megabytes, so cvc5 is given one in five.
CONFIRMED = {"castle-nightingale": 5}
EVERY_COUNT = [
    (name, n) for name in catalogue.shipped() for n in rulespec.load(name).player_counts()
]


def verdicts(name, *only, **flags):
    configuration = Configuration.from_flags(**flags)
    return check(rulespec.load(name), configuration, only=only, budget=BUDGET, jobs=1)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "players"), EVERY_COUNT)
def test_just_the_listed_checks_are_left_open(name, players, tmp_path):
    spec = rulespec.load(name)
    export = tmp_path if players == spec.player_counts()[0] else None
    results = check(spec, Configuration(players=players), jobs=1, export=export).results
    left_open = {result.name: result.detail for result in results if result.verdict == "open"}
    assert set(left_open) == OPEN.get(name, set()), left_open
    for result in results:
        assert not result.is_failure, result.name
        if result.changed and result.check.kind == "case":
            # It was written for another number of players.
            continue
        assert result.verdict == "proved" or result.check.kind not in NEVER_EXCUSED, result.name
        assert result.verdict != "violated" or result.known, result.name
        assert result.method == "z3" or result.check.kind != "conserve", result.name
    assert {result.name for result in results if result.known} == KNOWN.get(name, set())
    assert not export or confirm(export, results, every=CONFIRMED.get(name, 1))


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


@pytest.mark.slow
def test_a_hand_with_no_animal_has_no_move_as_the_rules_are_written():
    readings = ["no_animal=as_written"]
    report = verdicts("barnyard-roundup", "never_stuck", players=2, readings=readings)
    (result,) = report.results
    assert (result.verdict, report.exit_code) == ("violated", 0)
    assert "only crows and copycats" in result.known
    (steps,) = replays.replay(result.replay).plays
    assert steps[-1].kind == "halt"
    assert sum(step.kind == "move" for step in steps) <= 8


@pytest.mark.parametrize("players", [2, 3])
def test_a_table_where_all_must_pass_can_never_end(players):
    spec = rulespec.load("barnyard-roundup")
    game = spec.game(Configuration.from_flags(players=players, readings=["no_animal=pass_turn"]))
    checker = Checker(spec, game, [ir.CAN_END], seed=0)
    replay_witnesses(checker)
    (play,) = checker.saved_plays
    search_from(checker, play, "simulation", 100)
    status = checker.statuses[ir.CAN_END]
    assert status.excused and not status.violation
