"""Metrics, edges and strategies that go wrong are counted, on either engine and in every study."""

import csv

import pytest

import variants
from engines.agents.uniform import RandomAgent
from engines.simulation.hotseat import Hotseat
from engines.simulation.simulator import Setup
from reports import as_json, as_text
from reports.commands.compare import comparison_csv
from reports.commands.simulate import simulation_csv
from reports.commands.study import study_csv
from reports.commands.sweep import sweep_csv
from rulespec import loads
from tests.support.conformance import assert_engines_agree
from tests.support.studies import flags
from variants.report import game_report

GAME = """
players 2
option top: 1..9 = 6
var die: 0..2 = 1
var unseen: 0..1 = 0, hidden
var own[Player]: 0..1 = 0, private
var n: 0..2 = 1
phase rolling:
    roll die
    roll unseen
    goto picking
phase picking by p1:
    action pick(k: 0..2):
        require k > 0 or top > 1 or doubt == plain
        n = k
        end
ranking p by n if p == p1 else die
metric ratio "Ratio" = top // die
edge third "What if it is a half?":
    when top // die == 3
strategy fussy "Beat the die":
    pick(k) only if k > die
strategy dividing "Divide":
    pick(k) only if k == 1 or k // die == 2
strategy peeking "Look":
    pick(k) only if k > unseen
strategy fair "Look at your own":
    pick(k) only if k > own[p1]
ambiguity doubt "May I pick nothing?":
    reading plain "Yes"
    reading strict "No"
"""
FEW = {"games": 90, "engine": "reference"}
SPEC = loads(GAME)


@pytest.fixture(scope="module")
def faces():
    """How many of the games roll 0, and 2."""
    more = 'metric zero "0" = die == 0\nmetric two "2" = die == 2'
    found = variants.simulate(loads(GAME + more), **FEW).metrics
    return [round(found[name].value * 90) for name in ("zero", "two")]


def lapses(result):
    return {(each.kind, each.name): each.games for each in result.lapses}


def rows(table):
    return list(csv.DictReader(table.csv().split("\n")))


@pytest.mark.parametrize("strategy", ["fussy", "dividing"])
def test_the_engines_count_alike(strategy):
    setup = Setup(agents=(RandomAgent(strategy),) * 2, watch=True)
    found = assert_engines_agree(SPEC.game(), setup, range(60))
    assert found["edge_faults"].any() and not found["edge_faults"].all()
    assert found["strays" if strategy == "fussy" else "strategy_faults"][:, 0].any()


def test_a_metric_that_faults_says_how_many_games_it_rests_on(faces):
    found, (zeros, _) = variants.simulate(SPEC, **FEW), faces
    assert lapses(found) == {("metric_fault", "ratio"): zeros} and zeros
    assert as_json(found)["metric_games"] == {"ratio": 90 - zeros}
    assert as_json(found)["lapses"][0]["detail"] == "6 is divided by zero"
    assert f"`ratio` met a fault in {zeros} games" in as_text(found)
    *others, ratio = rows(simulation_csv(found))
    assert (ratio["games"], ratio["left_out"]) == (f"{90 - zeros}", f"{zeros}")
    assert {row["games"] for row in others} == {"90"}


def test_a_tally_that_faults_is_a_fault_and_the_csv_counts_it(faces):
    text = GAME.replace("        n = k\n", "        tally sum by 6 // die\n") + 'metric sum "Sum"'
    found = variants.simulate(loads(text), **FEW)
    assert (found.faults, found.exit_code) == (faces[0], 1)
    assert {row["left_out"] for row in rows(simulation_csv(found))} == {f"{faces[0]}"}


@pytest.mark.parametrize("agent", ["random", "search:5"])
def test_a_strategy_that_allows_no_move_is_counted(agent, faces):
    found = variants.simulate(SPEC, agents=f"{agent}+fussy", games=90)
    assert lapses(found)["no_move", "fussy"] == faces[1]
    assert "`fussy` allowed no move" in as_text(found)


@pytest.mark.parametrize(
    ("strategy", "kinds"), [("dividing", ["strategy_fault"]), ("peeking", ["peek"]), ("fair", [])]
)
def test_a_strategy_that_faults_or_peeks_is_reported(strategy, kinds):
    found = variants.simulate(SPEC, agents=f"random+{strategy}", **FEW)
    assert [kind for kind, name in lapses(found) if name == strategy] == kinds


def test_a_comparison_and_a_sweep_report_them(faces):
    options = {"agents": "random+fussy", **FEW}
    compared = variants.compare(SPEC, flags(options=["top=3"]), budget=0, skill_games=0, **options)
    assert "`fussy` allowed no move" in as_json(compared)["summary"]
    assert rows(comparison_csv(compared))[-1]["variant_left_out"] == f"{faces[0]}"
    swept = variants.sweep(SPEC, option="top", values=[3, 4], **options)
    assert "For top=4: the strategy `fussy` allowed no move" in as_text(swept)
    assert rows(sweep_csv(swept))[0]["metrics.ratio_games"] == f"{90 - faces[0]}"


def test_ambiguities_report_them(faces):
    found = variants.ambiguities(
        SPEC, flags(options=["top=1"]), agents="random+fussy", budget=0, **FEW
    )
    assert lapses(found.judgements[0]) == {("no_move", "fussy"): faces[1]}


def test_a_faq_and_a_report_tell_of_a_faulting_edge_but_blame_no_rule(faces):
    found = variants.faq(SPEC, **FEW)
    assert lapses(found)["edge_fault", "third"] == faces[0]
    assert found.exit_code == 0
    assert ("edge_fault", "third") in lapses(game_report(SPEC, budget=0, jobs=1, **FEW))


def test_a_study_does_not_take_a_faulting_metric_for_zero(tmp_path, faces):
    (tmp_path / "g.rules").write_text(GAME)
    (tmp_path / "s.toml").write_text(
        'game = "g.rules"\ngames = 90\nagents = "random+fussy"\n'
        '[[tables]]\nname = "t"\namong = "ratio"\nlength = "ratio"'
    )
    found = variants.study(tmp_path / "s.toml")
    (row,) = found.tables[0].rows
    assert (row.reached.value, set(row.lengths.finished)) == (1, {3, 6})
    assert lapses(row) == {("metric_fault", "ratio"): faces[0], ("no_move", "fussy"): faces[1]}
    assert rows(study_csv(found))[0]["among_faults"] == f"{faces[0]}"


def test_a_person_at_the_table_is_told():
    hotseats = [Hotseat(SPEC.game(), [RandomAgent("fussy"), None], seed) for seed in range(12)]
    told = [any("allowed no move" in each for each in s.notices) for s in hotseats]
    assert told == [s.steps[1].outcomes[0][1] == 2 for s in hotseats] and any(told)
