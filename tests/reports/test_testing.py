import os
import subprocess
import sys
from pathlib import Path

import pytest

SPEC = """
game "Counting"
players 2
var total: 0..3 = 0
phase adding by p1:
    action more:
        total += 1
        if total == 3:
            end
invariant holds: total <= 3
invariant broken: total < 2
invariant excused: total < 3
invariant mended: total >= 0
known invariant:excused "as printed"
known invariant:mended "no longer so"
variant strict "One more rule":
    add invariant added: total < 9
case first "What comes first?":
    play more
    expect total == 1
"""

TESTS = """
from reports import as_tests
from rulespec import load

test_rules = as_tests(load("counting.rules"), all_variants=True, jobs=1)
test_hurried = as_tests(load("barnyard-roundup"), budget=0, jobs=1)
test_lenient = as_tests(load("barnyard-roundup"), budget=0, jobs=1, allow_open=True)
"""


def run_pytest(folder, *flags):
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "RULESPEC_CACHE": str(folder)}
    command = [sys.executable, "-m", "pytest", *flags]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True).stdout


@pytest.mark.slow
def test_each_verdict_becomes_the_right_outcome(tmp_path):
    (tmp_path / "counting.rules").write_text(SPEC)
    (tmp_path / "test_game.py").write_text(TESTS)
    chosen = "(test_rules and (invariant or case)) or (not test_rules and faults)"
    output = run_pytest(tmp_path, "-v", "-k", chosen)
    lines = (line.split() for line in output.splitlines() if line.startswith("test_game.py::"))
    assert {words[0].partition("::test_")[2]: words[1] for words in lines} == {
        "rules[invariant:holds]": "PASSED",
        "rules[invariant:broken]": "FAILED",
        "rules[invariant:excused]": "XFAIL",
        "rules[invariant:mended]": "FAILED",
        "rules[invariant:added]": "PASSED",
        "rules[case:first]": "PASSED",
        "hurried[faults]": "FAILED",
        "lenient[faults]": "SKIPPED",
    }
    assert "2. Player 1: more" in output


COUNTED = """
import os
from pathlib import Path

from reports import as_tests, testing
from rulespec import load


def noting(*arguments, only, check=testing.check, **flags):
    with Path(f"checked-{os.getpid()}").open("a") as file:
        print(*only, file=file)
    return check(*arguments, only=only, **flags)


testing.check = noting


class TestGame:
    test_rules = as_tests(load("counting.rules"), jobs=1)
"""


@pytest.mark.slow
@pytest.mark.parametrize("workers", [0, 2])
def test_in_a_class_each_check_is_run_once_however_many_workers_there_are(tmp_path, workers):
    (tmp_path / "counting.rules").write_text(SPEC)
    (tmp_path / "test_game.py").write_text(COUNTED)
    output = run_pytest(tmp_path, "-n", str(workers), "-k", "holds or broken or first")
    assert "1 failed, 2 passed" in output
    checked = [name for each in tmp_path.glob("checked-*") for name in each.read_text().split()]
    assert sorted(checked) == ["case:first", "invariant:broken", "invariant:holds"]
