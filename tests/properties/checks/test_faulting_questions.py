"""A fault is never passed over, wherever its expression stands."""

import pytest

from engines.play import replays
from engines.simulation.simulator import Ending
from properties.checker import Checker
from properties.hunts.breaches import walk
from properties.kernel.safety.proof import STRATEGIES_LEFT_OUT
from rulespec import ir, loads
from tests.support.conformance import assert_engines_agree, random_setup
from tests.support.deciders import decider
from tests.support.proofs import assume
from tests.support.snippets import error_of, source
from tests.support.verdicts_of import VAST, report_on, result_of

RULES = """
var n: 0..3 = 3
var code: 1..2 = 1, hidden
board Cell(wall: bool) from "floor.map"
phase playing by p1:
    action lower(by: 0..1):
        require by <= n
        n -= by
    action stop:
        end
"""
CLAIM = 'strategy plan "Plan":\n    stop only if true\n    by p1\n    '
# Each reads TEST, which faults where n is 0.
QUESTIONS = {
    "terminates": "terminates spell: TEST",
    "secret": "secret kept: code from p2 while TEST",
    "metric": 'metric share "Share" = TEST',
    "edge": 'edge odd "Odd?":\n    when TEST',
    "known": 'known terminates "It may idle":\n    when TEST',
    "known stuck": 'known never_stuck "It may stick":\n    when TEST',
    "picture": 'picture c in Cell:\n    "#" if c.wall\n    "x" if TEST',
    "only if": 'strategy plan "Plan":\n    lower(k) only if k == 1 or TEST',
    "from": CLAIM + "from TEST\n    keeps true",
    "keeps": CLAIM + "from true\n    keeps TEST",
}
FAULTING, GUARDED = "6 // n == 7", "(n > 0 and 6 // n == 7)"


@pytest.fixture
def spec_of(tmp_path):
    (tmp_path / "floor.map").write_text("layer wall: W = yes, o = no\nW o\n")

    def load(*parts):
        (path := tmp_path / "game.rules").write_text(text := source(*parts))
        return loads(text, path=str(path))

    return load


def by_induction(spec):
    """With no hunt, so that a wrong proof has nothing to hide behind."""
    checker = Checker(spec, spec.game(), [ir.FAULTS], seed=0)
    induction = decider(checker)
    induction.prove(0)
    induction.unroll(most_steps=6)
    return checker.statuses[ir.FAULTS]


@pytest.mark.parametrize("question", QUESTIONS.values(), ids=QUESTIONS)
def test_a_question_that_faults_violates_faults_at_its_own_line(question, spec_of):
    spec = spec_of(RULES, question.replace("TEST", FAULTING))
    status = by_induction(spec)
    assert not status.proof
    witness = status.violation[1]
    breach = witness.finding.breach
    assert breach.message == "6 is divided by zero" and FAULTING in breach.span.line_text
    (replayed,) = replays.replay(witness.replay, spec=spec).plays
    assert breach in replayed[-1].breaches and not replayed[-1].ends_play


@pytest.mark.parametrize("question", QUESTIONS.values(), ids=QUESTIONS)
def test_a_question_that_is_guarded_is_no_fault(question, spec_of):
    assert by_induction(spec_of(RULES, question.replace("TEST", GUARDED))).proof


@pytest.mark.parametrize(
    "question",
    [
        'metric share "Share" = 6 // (1 if phase == over else 0)',
        "terminates spell: 6 // (0 if phase == over else 1) == 7",
        'strategy plan "Plan":\n    lower(k) only if 6 // (n + 1 - k) > 0',
        'picture c in Cell:\n    "#" if n == 0\n    "x" if 6 // n == 7',
    ],
)
def test_a_question_is_no_fault_where_it_is_not_read(question, spec_of):
    assert by_induction(spec_of(RULES, question)).proof


@pytest.mark.parametrize("name", ["edge", "only if"])
def test_both_running_engines_note_it_and_play_on(name, spec_of):
    game = spec_of(RULES, QUESTIONS[name].replace("TEST", FAULTING)).game()
    noted = assert_engines_agree(game, random_setup(game, audit=True), range(100), games=1)
    assert 0 < noted["breached"][:, game.checks.index(ir.FAULTS)].sum() < 100
    assert (noted["endings"] == Ending.FINISHED).all()


@pytest.mark.parametrize("start", [(), (VAST,)], ids=["small", "vast"])
@pytest.mark.parametrize(
    ("name", "check"),
    [("terminates", "terminates:spell"), ("from", "strategy:plan"), ("only if", "strategy:plan")],
)
def test_no_check_is_proved_thanks_to_a_fault(name, check, start, spec_of):
    question = QUESTIONS[name].replace("TEST", FAULTING)
    question += "\n    by p1\n    from true\n    keeps true" * (name == "only if")
    assert result_of(spec_of(*start, RULES, question), check).verdict == "violated"


def test_a_goal_that_faults_is_not_called_false(spec_of):
    result = result_of(spec_of(RULES, f"{CLAIM}from n == 3\n    keeps 6 // n > 0"), "strategy:plan")
    assert result.witness.finding.breach.message == "6 is divided by zero"


def test_a_fault_in_a_question_about_the_declared_state_is_no_trap(spec_of):
    spec = spec_of(RULES, 'edge odd "Odd?":\n    when 6 // (n - 3) == 7')
    verdicts = {r.name: r.verdict for r in report_on(spec, ["faults", "can_end"]).results}
    assert verdicts == {"faults": "violated", "can_end": "proved"}


@pytest.mark.parametrize(
    "line",
    [
        "tally events by 6 // n",
        'say "{6 // n}"',
        "reveal 6 // n",
        "reveal code to p1 if 6 // n > 0 else p2",
        "ensure fine: 6 // n > 0",
    ],
)
def test_a_statement_that_only_reports_can_fault(line, spec_of):
    rules = RULES.replace("n -= by", f"n -= by\n        {line}")
    assert by_induction(spec_of(rules, 'metric events "Events"')).violation


@pytest.mark.parametrize(
    "line", ["expect 6 // n > 0", "play lower(6 // n)", "refuse lower(6 // n)"]
)
def test_a_line_of_a_case_that_faults_fails_the_case(line, spec_of):
    spec = spec_of(RULES, f'case zero "Zero?":\n    given:\n        n = 0\n    {line}')
    assert result_of(spec, "case:zero").witness.finding.breach.message == "6 is divided by zero"


@pytest.mark.parametrize(
    "question",
    [
        "secret kept: own[6 // 0] from p2",
        "secret kept: own[0] from p1 if 6 // 0 > 0 else p2",
        "secret kept for i in 0..1 if 6 // i > 0: own[i] from p2",
        'strategy plan "Plan":\n    stop only if true\n    by p1 if 6 // 0 > 0 else p2\n'
        "    from true\n    keeps true",
    ],
)
def test_a_constant_that_faults_is_refused(question):
    rules = "var own[0..1]: 0..1 = 0, hidden\nphase playing by p1:\n    action stop:\n        end"
    assert "zero" in error_of(source(rules, question)).cause


@pytest.mark.parametrize(
    ("hint", "check"),
    [
        ("measure progress: 6 // n", "terminates"),
        (f"{CLAIM}from true\n    keeps n < 9\n    given 6 // n > 0", "strategy:plan"),
    ],
)
def test_a_hint_that_faults_is_named_and_proves_nothing_false(hint, check, spec_of):
    report = report_on(spec_of(VAST, RULES, hint), [check, "faults"])
    verdicts = {each.name: each.verdict for each in report.results}
    assert verdicts == {"faults": "proved", check: "violated" if "measure" in hint else "proved"}
    assert any("`6 // n" in each and "divided by zero" in each for each in report.notices)


def test_a_proof_that_leaves_out_a_strategy_says_so(spec_of):
    rules = "var far: 0..999999 = 0\nphase going by p1:\n    action go:\n"
    rules += "        far = min(999999, far + 1)"
    spec = spec_of(rules, 'strategy plan "Plan":\n    go only if 6 // (999999 - far) < 9')
    checker = Checker(spec, spec.game(), [ir.FAULTS], seed=0)
    decider(checker).prove(1)
    status = checker.statuses[ir.FAULTS]
    assert status.proof and status.caveat == STRATEGIES_LEFT_OUT


def test_a_play_in_which_a_strategy_faults_overturns_a_proof_that_left_it_out(spec_of):
    spec = spec_of(RULES, QUESTIONS["only if"].replace("TEST", FAULTING))
    checker = Checker(spec, spec.game(), [ir.FAULTS], seed=0)
    assume(checker, ir.FAULTS, caveat=STRATEGIES_LEFT_OUT)
    walk(checker, 1000)
    assert checker.statuses[ir.FAULTS].violation and not checker.statuses[ir.FAULTS].proof
