from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import configuration as storage

import rulespec
from engines.play import replay_files, replays
from properties.checker import Checker
from properties.checking.run import check
from properties.hunts import shrinking, simulation
from properties.workers import pool
from reports.stories.obstacles import obstacle_json
from rulespec import Configuration, InputError, ir
from tests.support.deciders import decider

EXAMPLES = Path(__file__).parents[3] / "examples"
CROW_TOSS = (EXAMPLES / "crow_toss.rules").read_text()
AMPLE = 3000


def results(text, *only, configuration=None, **options):
    report = check(
        rulespec.loads(text),
        configuration or Configuration(),
        only=only,
        **{"budget": AMPLE, "jobs": 1} | options,
    )
    return report, {result.name: result for result in report.results}


def moves_of(result):
    return [step for step in result.witness.finding.steps if step.kind == "move"]


def test_every_check_of_a_sound_game_is_proved_at_every_count():
    report = check(rulespec.load(EXAMPLES / "crow_toss.rules"), budget=AMPLE, jobs=2)
    assert {result.verdict for result in report.results} == {"proved"}
    counts = [each.game.players for each in report.results if each.name == "conserve:Card"]
    assert counts == [2, 3, 4]
    assert [each.game.players for each in report.results if each.name.startswith("case")] == [3]
    assert (report.exit_code, report.unreached) == (0, ())


def test_only_takes_a_name_or_a_family_and_refuses_anything_else():
    two = Configuration(players=2)
    _, found = results(CROW_TOSS, "ensure", "faults", configuration=two)
    assert [*found] == ["ensure:owner_is_rid", "ensure:none_appear", "faults"]
    with pytest.raises(InputError, match="did you mean `ensure:none_appear`"):
        results(CROW_TOSS, "none_appear")
    with pytest.raises(InputError, match="no check `secret`"):
        results(CROW_TOSS, "secret")


def test_a_mistake_in_a_variant_that_is_not_applied_is_still_bad_input():
    with pytest.raises(InputError, match="did you mean `toss_size`"):
        results(CROW_TOSS.replace("set toss_size", "set toss_sise"), "faults")


def test_without_time_nothing_is_proved():
    report, found = results(CROW_TOSS + "# hurried\n", "faults", budget=0, seed=71)
    assert (found["faults"].verdict, report.exit_code) == ("open", 3)


LOCK = """
players 1
var opened: 0..3 = 0
var key: 0..1000000 = 0
phase picking by p1:
    action turn_key(n: 0..999):
        key = (key * 1000 + n) % 1000000
        opened = opened + 1 if n == 137 + 211 * opened else 0
"""


def test_a_fault_that_one_play_in_a_trillion_meets_is_found_by_unrolling():
    text = LOCK.replace("action turn_key(n: 0..999):", "action turn_key:\n        roll n")
    _, found = results(text + "var n: 0..999 = 0\n", "faults")
    assert (found["faults"].verdict, found["faults"].method) == ("violated", "z3")
    assert [step.outcomes[0][1] for step in moves_of(found["faults"])] == [137, 348, 559, 770]


WIDE = """
players 2
var chips[Player]: 0..2000000 = 1000000
var pot: 0..2000000 = 0
var turn: Player = p1
var stake: 0..999 = 0
phase betting by turn:
    action bet:
        roll stake
        let paid = min(stake, chips[turn])
        chips[turn] -= paid
        pot += paid
        turn = next(turn)
    action collect:
        chips[turn] += pot
        pot = 0
"""


def test_a_linear_invariant_is_inferred():
    _, found = results(WIDE, "faults")
    assert (found["faults"].verdict, found["faults"].method) == ("proved", "z3")


FAR_OFF = """
players 1
var count: 0..1000000000 = 0
var noise: 0..1000000 = 0
phase counting by p1:
    action tick:
        roll noise
        count += 1
"""


def test_a_proof_does_not_lean_on_an_invariant_that_is_only_unrefuted():
    text = FAR_OFF + "invariant low: count < 900000000\ninvariant lower: count < 900000001\n"
    report, found = results(text, "invariant", "faults", budget=6)
    assert {each.verdict for each in found.values()} == {"open"}
    assert report.exit_code == 3


def test_an_open_check_says_where_the_proof_stopped():
    spec = rulespec.loads(FAR_OFF)
    checker = Checker(spec, spec.game(), [ir.FAULTS], seed=0)
    simulation.sample(checker)
    decider(checker).prove(0)
    obstacle = obstacle_json(checker.statuses[ir.FAULTS].obstacle)
    assert obstacle["step"] == "the action `tick` in the phase `counting`, at line 8 of spec.rules"
    assert obstacle["state"] == {"count": "1000000000"}
    assert "add an invariant" in obstacle["advice"] and "999999999" not in obstacle["advice"]


STUCK = """
players 1
var n: 0..9 = 0
option gap: 0..9 = 9
phase counting by p1:
    action up(by: 1..2):
        require n != 3 and n != gap
        n = min(n + by, 8)
        if n == 8:
            end
known never_stuck "three is a dead end":
    when n == 3
variant mended "Three is fine":
    replace action up(by: 1..2):
        n = min(n + by, 8)
        if n == 8:
            end
"""


def test_a_known_violation_passes():
    report, found = results(STUCK, "never_stuck")
    stuck = found["never_stuck"]
    assert (stuck.verdict, stuck.known, report.exit_code) == ("violated", "three is a dead end", 0)
    assert stuck.detail == "no other violation is possible"
    assert len(moves_of(stuck)) == 2


def test_a_violation_outside_the_known_situation_still_counts():
    report, found = results(STUCK.replace("0..9 = 9", "0..9 = 6"), "never_stuck")
    assert (found["never_stuck"].known, report.exit_code) == (None, 1)
    assert found["never_stuck"].witness.finding.steps[-1].after[1] == 6


def test_a_known_that_no_longer_holds_fails_unless_a_variant_mended_it():
    report, found = results(STUCK.replace("n != 3 and ", ""), "never_stuck")
    assert (found["never_stuck"].verdict, report.exit_code) == ("proved", 1)
    mended = Configuration(variants=("mended",))
    report, found = results(STUCK, "never_stuck", configuration=mended)
    assert (found["never_stuck"].changed, report.exit_code) == (True, 0)


def test_a_case_that_fails_is_changed_only_under_other_rules():
    small = Configuration(variants=("small_toss",))
    report, found = results(CROW_TOSS, "case", configuration=small)
    case = found["case:uneven_three"]
    assert (case.verdict, case.changed, report.exit_code) == ("violated", True, 0)
    default = Configuration.from_flags(readings=["uneven_split=remainder"])
    wrong = CROW_TOSS.replace("farm[p1][crow] == 0", "farm[p1][crow] == 1")
    report, found = results(wrong, "case", configuration=default)
    assert (found["case:uneven_three"].changed, report.exit_code) == (False, 1)


def test_checks_whose_subject_is_out_of_reach_are_vacuous():
    text = CROW_TOSS.replace(
        "        turn = next(turn)\n",
        "        if size(discard) > 7:\n"
        "            ensure overflowing: size(deck) == 99\n"
        "        turn = next(turn)\n",
    )
    text += "invariant too_many: crows_on_farms > 7 implies turn == p1\n"
    report, found = results(text, configuration=Configuration(players=3))
    vacuous = {name for name, result in found.items() if result.vacuous}
    assert vacuous == {"ensure:overflowing", "invariant:too_many"}
    assert [site.name for site in report.unreached] == ["size(discard) > 7"]


def test_all_variants_adds_each_variant_and_each_reading():
    three = Configuration(players=3)
    report, _ = results(CROW_TOSS, "conserve", configuration=three, all_variants=True)
    assert [" ".join(game.configuration.flags[2:]) for game in report.games] == [
        "",
        "--with small_toss",
        "--with kind_scarecrow",
        "--read uneven_split=all_discarded",
    ]
    assert [each.verdict for each in report.results] == ["proved"] * 4


@pytest.fixture
def tasks_run(monkeypatch):
    run, concluded = [], pool.concluded

    def spying(jobs, at_once):
        run.extend(jobs)
        return concluded(jobs, at_once)

    monkeypatch.setattr(pool, "concluded", spying)
    return run


def test_verdicts_are_cached_by_content(tasks_run, tmp_path, monkeypatch):
    monkeypatch.setenv("RULESPEC_CACHE", str(tmp_path))
    first = results(STUCK, "never_stuck")[1]["never_stuck"]
    again = results(STUCK, "never_stuck")[1]["never_stuck"]
    assert len(tasks_run) == 1
    assert (again.known, again.witness.replay) == (first.known, first.witness.replay)
    # Only the `known` differs, which is no part of how the game plays.
    assert results(STUCK.replace("when n == 3", "when n == 4"), "never_stuck")[0].exit_code == 1
    for path in (tmp_path / "verdicts").iterdir():
        path.write_bytes(path.read_bytes().replace(b"violated", b"proved  "))
    assert results(STUCK, "never_stuck")[1]["never_stuck"].verdict == "violated"
    assert len(tasks_run) == 3


def test_a_witness_is_replayed_and_never_trusted(tmp_path):
    text = LOCK.replace("0..3 = 0", "0..4 = 0") + "invariant shut: opened < 4\n"
    turns = [
        {"phase": "picking", "move": "turn_key", "arguments": {"n": n}}
        for n in (137, 348, 559, 770)
    ]
    (tmp_path / "lock.rules").write_text(text + 'witness invariant:shut "play.json"\n')

    def verdict(steps):
        saved = {"format": 1, "game": "lock.rules", "players": 1, "plays": [{"steps": steps}]}
        replay_files.write(saved, tmp_path / "play.json")
        spec = rulespec.load(tmp_path / "lock.rules")
        report = check(spec, only=["invariant"], prove=False, jobs=1, budget=0)
        return report.results[0], report.notices

    found, _ = verdict(turns)
    assert found.verdict == "violated"
    assert replays.replay(found.witness.replay).plays[0][-1].breaches[0].check.subject == "shut"
    assert verdict(turns[:3])[0].verdict == "open"
    misfit, notices = verdict([{"phase": "picking", "move": "kick"}])
    assert misfit.verdict == "open"
    assert "no longer fits" in notices[0]


def test_hypothesis_finds_and_shrinks_a_violation(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wandering = STUCK.replace("by: 1..2", "by: 0..1")
    spec = rulespec.loads(wandering.replace("known never_stuck", "edge dead_end"))
    checker = Checker(spec, spec.game(), [ir.NEVER_STUCK], seed=0)
    decider(checker).hunt_with_hypothesis()
    method, witness = checker.statuses[ir.NEVER_STUCK].violation
    assert (method, len(witness.finding.steps)) == ("hypothesis", 5)
    assert not [*tmp_path.iterdir()]


def hunted_plays():
    spec, plays = rulespec.loads(FAR_OFF), []
    checker = Checker(spec, spec.game(), [ir.FAULTS], seed=0)
    shrinking.hunt(checker, lambda steps: plays.append([s.after for s in steps]), steps=2, work=900)
    return plays


def test_one_seed_gives_one_hunt_whatever_modules_are_loaded(monkeypatch):
    before = hunted_plays()
    # Hypothesis passes over the modules of tests, and so over pytest's own temporary folders.
    with TemporaryDirectory() as folder:
        constants = [bytes([n, n + 1, n + 2]) for n in range(200)]
        Path(folder, "full_of_bytes.py").write_text(f"CONSTANTS = {constants}")
        monkeypatch.syspath_prepend(folder)
        import_module("full_of_bytes")
        assert hunted_plays() == before
    assert len(before) > 100


def test_a_hunt_leaves_hypothesis_the_home_that_the_caller_gave_it(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "__hypothesis_home_directory", tmp_path)
    hunted_plays()
    assert vars(storage)["__hypothesis_home_directory"] == tmp_path
    assert not [*tmp_path.iterdir()]
