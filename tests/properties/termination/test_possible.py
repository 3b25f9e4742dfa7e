"""`possible:NAME`: by hand, against brute force, and with forged certificates."""

import random
from collections import Counter

import pytest

import rulespec
from properties.checker import Checker
from properties.checks.possible import PossibleDecider
from properties.hunts import simulation
from properties.kernel.termination import goals
from properties.kernel.termination.escapes import Way
from properties.kernel.termination.rankings import Ranking, Rule
from properties.termination.goals import GoalHunt
from properties.termination.proving import halts
from rulespec import ir
from tests.support.brute_force import TooLarge, Truth, answer
from tests.support.generated_endings import possible_spec
from tests.support.proofs import assume
from tests.support.searches import keep_small
from tests.support.seeds import SEED, seed_for
from tests.support.verdicts_of import report_on, result_of

HOPE = ir.Check("possible", "hope")
RACE = """players 2
var far[Player]: 0..{goal} = 0
var turn: Player = p1
var possible: bool = false
phase playing by turn:
    action run:
        far[turn] += 1
        if far[turn] == {goal}: end
        turn = next(turn)
    action rest:
        require {may_rest}
        turn = next(turn)
ranking p by far[p]
possible hope for p in Player: phase == over and wins(p){during}
"""


def race(goal=3, may_rest="not possible", during=""):
    return rulespec.loads(RACE.format(goal=goal, may_rest=may_rest, during=during))


@pytest.fixture(autouse=True)
def small_searches(monkeypatch):
    keep_small(monkeypatch)


def opened(spec, *sound):
    checker = Checker(spec, spec.game(), [HOPE], seed=0)
    for check in sound:
        assume(checker, check)
    return checker


def test_a_violation_says_which_step_lost_whose_goal():
    result = result_of(race(may_rest="far[turn] < 2"), "possible:hope")
    finding = result.witness.finding
    assert (result.verdict, result.is_failure, len(finding.steps)) == ("violated", True, 4)
    assert finding.breach.message.startswith("the goal for p = p2 was in reach until step 3,")


def test_it_binds_only_where_its_test_holds_and_may_be_vacuous():
    spec = race(
        may_rest="far[turn] < 2",
        during=" while max(far) < 2\npossible idle: false while far[p1] == 3",
    )
    results = report_on(spec, ["possible"]).results
    assert [(e.verdict, e.vacuous) for e in results] == [("proved", False), ("proved", True)]


def test_a_game_too_large_to_walk_is_proved_by_a_measure():
    checker = opened(race(goal=10**6), ir.FAULTS, ir.NEVER_STUCK)
    simulation.sample(checker)
    PossibleDecider(checker, HOPE).prove(0)
    assert checker.statuses[HOPE].proof.method == "z3"


@pytest.mark.parametrize(
    "rules",
    [
        [],
        # This would do for `can_end`. It fails only in the declared state.
        [Rule("escape", ("playing",), "", ((),), ((Way("run", ()),),))],
        [Rule("level", ("playing",), "", ((),), ((),))],
    ],
)
def test_a_forged_certificate_is_refused(rules):
    checker = opened(race(goal=1, may_rest="possible"), ir.FAULTS, ir.NEVER_STUCK)
    kernels = [goals.Approaches(checker.prover.induction, e) for e in checker.game.possibilities]
    arguments = [(each, Ranking(HOPE, "moves", rules)) for each in kernels]
    for goal in filter(None, (kernel.goal(ranking) for kernel, ranking in arguments)):
        checker.prover.prove(goal, 1)
    assert not goals.approached(HOPE, arguments, halts(checker))
    assert not goals.approached(HOPE, arguments[:1], halts(checker))


def by_walking(checker):
    PossibleDecider(checker, HOPE).stages()[0].run()


def by_hunting(checker):
    GoalHunt(checker, HOPE).simulate(60, 700)


def by_measures(checker):
    """With no hunt before it, a wrong proof has nothing to hide behind."""
    PossibleDecider(checker, HOPE).prove(0)


def assert_is_true(truth, finding):
    cause, states = finding.breach.cause, [step.after for step in finding.steps]
    (claim,) = (each for each in truth.game.possibilities if each.bound == cause.bound)
    lost = truth.out_of_reach(claim)
    assert states[-1] in lost and answer(truth.engine, claim.binds, states[-1]) != 0
    assert cause.lost_by in (None, [state in lost for state in states].index(True))


def tally_of(count):
    tally = Counter()
    for seed in map(seed_for, range(count)):
        spec = rulespec.loads(possible_spec(random.Random(seed)))
        try:
            truth = Truth(spec.game(), most_steps=600)
        except TooLarge:
            continue
        actual = truth.verdict(HOPE)
        sound = [each for each in (ir.FAULTS, ir.NEVER_STUCK) if truth.verdict(each) == "sound"]
        for way in (by_walking, by_hunting, by_measures):
            way(checker := opened(spec, *sound))
            status = checker.statuses[HOPE]
            assert status.is_settled or way is not by_walking, seed
            assert not status.proof or actual == "sound", seed
            assert not status.rest or actual == "excused", seed
            assert not status.violation or actual == "unsound", seed
            for shown in filter(None, (status.violation, status.excused)):
                assert_is_true(truth, shown[1].finding)
            tally[way.__name__, actual] += status.is_settled
    return tally


def test_a_few_generated_games_agree_with_brute_force():
    tally = tally_of(12)
    assert SEED or (tally["by_walking", "sound"] and tally["by_hunting", "unsound"])


@pytest.mark.slow
def test_many_generated_games_agree_with_brute_force():
    tally = tally_of(90)
    assert SEED or min(tally["by_measures", "sound"], tally["by_hunting", "unsound"]) >= 4, tally
