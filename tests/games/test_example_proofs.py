"""The checks of the examples are decided, and a second solver confirms the proofs."""

from pathlib import Path

import pytest

from properties.checking.run import check
from rulespec import Configuration, load
from tests.support.solvers import confirm

FOLDER = Path(__file__).parents[2] / "examples"
# docs/checks.md names what stays open in these, and to show that takes minutes.
UNDECIDED = {"deck_builder", "hex"}
EXAMPLES = sorted(path for path in FOLDER.glob("*.rules") if path.stem not in UNDECIDED)


@pytest.mark.slow
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_every_check_is_decided_at_the_highest_player_count(path, tmp_path):
    spec = load(path)
    report = check(spec, Configuration(players=spec.player_counts()[-1]), jobs=1, export=tmp_path)
    assert {each.name: each.detail for each in report.results if each.verdict == "open"} == {}
    assert [each.name for each in report.results if each.is_failure] == []
    confirm(tmp_path, report.results)
