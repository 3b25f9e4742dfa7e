"""`solve` and the agent `best`: published values, every kind of game, and plain refusals."""

import json
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

from cli import main
from engines.agents.best import BestAgent
from properties.graphs.walkers import handover
from properties.solving import profiles, solver
from reports import as_json, as_text
from rulespec import Configuration, InputError, load, loads
from tests.support.conformance import assert_engines_agree
from tests.support.generated_duels import duel_text
from tests.support.seeds import seed_for
from variants import Unsolvable, compare, simulate, solve
from variants.runs.plans import Plan

ROOT = Path(__file__).parents[3]

# With every habit that multiplies states: counters, each player's last die, phases in between, a
# turn that may run on without end, and holding at 0, by which both could stall for ever.
WORDY_PIG = """
players 2
option target: 2..100 = 100
var score[Player]: 0..999 = 0
var gathered: 0..{most} = 0
var last[Player]: 1..6 = 1
var turns: 0..999 = 0
var turn: Player = p1
metric length "Turns" = turns
phase choosing by turn:
    action roll:
        roll last[turn]
        goto resolving
    action hold:
        score[turn] += gathered
        say "That was turn {{turns}}."
        if score[turn] >= target:
            end
        goto passing
phase resolving:
    if last[turn] == 1:
        goto passing
    gathered += last[turn]
    goto choosing
phase passing:
    gathered = 0
    turns += 1
    turn = next(turn)
    goto choosing
ranking p by score[p]
"""
# A win for p1 is worth 2 if both show 1, and the value is 1/5.
PENNIES = """
players 2
var shown[Player]: 0..1 = 0
var chips[Player]: -2..2 = 0
phase showing by all p:
    action show(n: 0..1):
        shown[p] = n
    then:
        chips[p1] = 1 + shown[p1] if shown[p1] == shown[p2] else -1
        chips[p2] = -chips[p1]
        {then}
ranking p by chips[p]
"""
NIM = """
players {players}
enum Team: odd, even
var pile: 0..9 = 9
var turn: Player = p1
phase taking by turn:
    action take(n: 1..3):
        require n <= pile
        pile -= n
        if pile == 0:
            end won by turn
        turn = next(turn)
    action resign:
        end won by next(turn)
position four "Four are left":
    pile = 4
position some "Four or five are left":
    roll pile among (4, 5, 5)
strategy greedy "Take three":
    take(n) only if n == min(3, pile)
    resign only if false
variant eight "Eight to begin with":
    replace var pile: 0..9 = 8
"""
GUESSING = """
players 2
side p = team
enum Team: team
var card: 0..2 = 0, {seen}
var hint: 0..1 = 0
var is_right: bool = false
phase dealing:
    roll card
    goto hinting
phase hinting by p1:
    action point(n: 0..1):
        hint = n
        goto guessing
phase guessing by p2:
    action guess(n: 0..2):
        is_right = n == card
        end
everybody loses if not is_right
"""


def example(name):
    return load(ROOT / "examples" / f"{name}.rules")


def target(points):
    return Configuration.from_flags(options=[f"target={points}"])


def nim(players=2, more=""):
    return loads(NIM.format(players=players) + more)


def refusal(spec, *arguments, **options):
    with pytest.raises(Unsolvable) as raised:
        solve(spec, *arguments, **options)
    return raised.value


def assert_holds(solution, truth, within=1e-9):
    assert abs(solution.value[0] - truth) <= solution.error <= within


@pytest.fixture
def eager(monkeypatch):
    """A walk passes to C after its first step."""
    monkeypatch.setattr(handover, "_STEPS_PRICED", 1)
    monkeypatch.setattr(handover.Handover, "_build_work", 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    "spec", [lambda: example("pig"), lambda: loads(WORDY_PIG.format(most=999))]
)
def test_pig_to_100_as_neller_and_presser_found(spec):
    found = solve(spec())
    assert (found.method, round(found.value[0], 4)) == ("interval_iteration", 0.5306)
    assert found.error < 1e-9 and found.states < 1_200_000


def test_pig_to_2_by_hand():
    """The first roll that is no 1 wins, so p = 5/6 + (1 - p)/6."""
    assert_holds(solve(example("pig"), target(2)), 6 / 7)


def test_the_phrasing_of_pig_and_a_fault_that_nobody_needs_change_nothing():
    plain, wordy = (solve(s, target(8)) for s in (example("pig"), loads(WORDY_PIG.format(most=14))))
    assert wordy.value == pytest.approx(plain.value, abs=1e-9)
    assert wordy.breakdown and not plain.breakdown and wordy.endless == (0.5, 0.5)
    assert [(m.move, m.share) for m in wordy.first_choices[0].moves] == [("roll", 1), ("hold", 0)]


def test_a_fault_that_matters_leaves_no_value():
    problem = refusal(loads(WORDY_PIG.format(most=5)), target(8))
    assert (problem.reason, problem.exit_code) == ("broken", 1)
    assert "`gathered`" in problem.breakdown.message


def test_both_engines_leave_out_the_same_moves(eager, monkeypatch):
    monkeypatch.setattr(solver, "_SMALL", 0)
    found = solve(loads(WORDY_PIG.format(most=999)), target(8))
    assert found.value == pytest.approx(solve(example("pig"), target(8)).value, abs=1e-9)
    assert solve(nim(), agents="best,random+greedy").value == (1, 0)


def test_tic_tac_toe_is_a_draw():
    found = solve(example("tic_tac_toe"))
    assert (found.value, found.error, found.method) == ((0.5, 0.5), 0, "backward_induction")


@pytest.mark.parametrize("method", ["sequence_form", "cfr_plus"])
@pytest.mark.parametrize(
    ("path", "truth", "digits"),
    [
        ("examples/kuhn_poker", -1 / 18, 0),
        ("bench/specs/kuhn_poker_b", -1 / 18, 0),
        pytest.param("examples/leduc_poker", -0.0856, 5e-5, marks=pytest.mark.slow),
        pytest.param("bench/specs/leduc_poker_b", -0.0856, 5e-5, marks=pytest.mark.slow),
    ],
)
def test_poker(path, truth, digits, method, monkeypatch):
    if method == "cfr_plus":
        monkeypatch.setattr(profiles, "MOST_SEQUENCES", 0)
    found = solve(load(ROOT / f"{path}.rules"), objective="score")
    assert found.method == method and found.value[1] == -found.value[0]
    assert abs(found.value[0] - truth) - digits <= found.error < 0.001


def test_best_responses_to_random_play_in_kuhn_poker():
    """Their sum is OpenSpiel's NashConv of the uniform policy, 11/12."""
    spec = example("kuhn_poker")
    assert_holds(solve(spec, objective="score", agents="best,random"), 1 / 2)
    assert_holds(solve(spec, objective="score", agents="random,best"), -5 / 12)
    assert_holds(solve(spec, objective="score", agents="random"), 1 / 8)


def test_choosing_at_once_is_not_choosing_in_turn():
    found = solve(loads(PENNIES.format(then="end")), objective="score")
    assert_holds(found, 1 / 5)
    assert [each.share for each in found.first_choices[0].moves] == pytest.approx([3 / 5, 2 / 5])


def test_first_moves_and_moves_never_made():
    found = solve(nim())
    assert [(each.move, each.value) for each in found.first_choices[0].moves[:2]] == [
        ("take(1)", 1),
        ("take(2)", 0),
    ]
    assert solve(nim(), agents="best,random+greedy").never_made == ("take(2)", "resign")


def test_positions_and_variants():
    assert solve(nim(), start="four").value == (0, 1)
    assert_holds(solve(nim(), start="some"), 2 / 3)
    assert solve(nim(), Configuration(variants=("eight",))).value == (0, 1)


def test_what_a_position_deals_in_secret_stays_secret():
    text = (ROOT / "examples" / "kuhn_poker.rules").read_text(encoding="utf-8")
    dealt = "    for p in Player:\n        draw 1 from deck to hand[p]\n    goto opening\n"
    spec = loads(f'{text}position dealt "Dealt":\n{dealt}')
    assert_holds(solve(spec, objective="score", start="dealt"), -1 / 18)


def test_a_position_with_chance_may_leave_no_choice():
    spec = nim(more='position last "One or two":\n    roll pile among (1, 2)')
    found = solve(spec, agents="best+greedy", start="last")
    assert found.value == pytest.approx((1, 0)) and not found.first_choices


def test_teams_are_two_rivals_and_three_players_are_not():
    teams = nim(4, "side p = odd if p in (p1, p3) else even")
    assert solve(teams).value == (1, 0, 1, 0)
    assert refusal(nim(3)).reason == "three_rivals"
    answered = solve(nim(3), agents="best,random+greedy,random+greedy")
    assert (answered.value, answered.method) == ((1, 0, 0), "best_response")


def test_partners_are_solved_only_if_they_know_the_same():
    assert solve(loads(GUESSING.format(seen="public"))).value == pytest.approx((1, 1))
    assert_holds(solve(loads(GUESSING.format(seen="hidden"))), 1 / 3)
    assert refusal(loads(GUESSING.format(seen="seen by p1"))).reason == "partners_with_secrets"


def test_one_player_plays_for_the_score_and_does_not_stall():
    spec = loads("""
players 1
var die: 1..6 = 6
var tries: 0..2 = 0
phase playing by p1:
    action wait: pass
    action throw:
        require tries < 2
        roll die
        tries += 1
    action keep:
        end
ranking p by lowest die
""")
    assert_holds(solve(spec), 2.75)
    assert simulate(spec, agents="best", games=200, engine="reference").unfinished == 0


def test_other_refusals():
    assert refusal(example("pig"), target(6), objective="score").reason == "no_single_value"
    replayed = loads(PENNIES.format(then="if chips[p1] != 1: end"))
    assert refusal(replayed, objective="score").reason == "loops_with_secrets"
    assert refusal(example("tic_tac_toe"), max_states=50).limit == "states"
    assert refusal(example("german_whist")).limit == "histories"
    with pytest.raises(InputError, match="odds of what `search` plays"):
        solve(nim(), agents="best,search")
    with pytest.raises(InputError, match="three rivals"):
        simulate(nim(3), agents="best")


def test_the_command_gives_up_with_a_null_value_and_points_to_trained(tmp_path):
    (path := tmp_path / "nim.rules").write_text(NIM.format(players=3))
    result = CliRunner().invoke(main, ["solve", str(path), "--json"])
    document = json.loads(result.stdout)
    assert (result.exit_code, document["value"], document["reason"]) == (3, None, "three_rivals")
    assert "--agents trained" in CliRunner().invoke(main, ["solve", str(path)]).stdout


@pytest.mark.parametrize("count", [2, pytest.param(10, marks=pytest.mark.slow)])
def test_the_agent_gets_the_value_and_plays_alike_on_both_engines(count):
    for number in range(count):
        spec = loads(duel_text(Random(seed_for(number)), has_secrets=number % 2 == 0))
        game, value = spec.game(), solve(spec, objective="score").value[0]
        assert_engines_agree(game, Plan(agents="best:score").setup(game), range(30))
        for agents, low, high in [
            ("best:score", value, value),
            ("best:score,random", value, 2),
            ("random,best:score", -2, value),
        ]:
            score = simulate(spec, agents=agents, games=20_000, jobs=1).mean_score[0].value
            assert low - 0.05 < score < high + 0.05


def test_the_agent_cannot_play_unsolved_or_from_a_secret_position():
    assert BestAgent().objection(nim().game())
    spec = loads(GUESSING.format(seen="hidden") + 'position dealt "Dealt":\n    goto hinting')
    with pytest.raises(InputError, match="secrets of that position"):
        simulate(spec, agents="best", start="dealt")


def test_compare_gives_exact_values():
    options = {"games": 20, "budget": 0, "engine": "reference"}
    found = compare(nim(), Configuration(variants=("eight",)), **options)
    assert as_json(found)["solved"]["difference"] == {"value": [-1, 1], "error": 0}
    assert "With best play, p2's wins go from 0.00% to 100.00%." in as_text(found)
    assert not compare(nim(3), Configuration(variants=("eight",)), **options).solutions
