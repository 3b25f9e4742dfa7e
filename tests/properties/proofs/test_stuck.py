"""The moves that are offered to a proof that somebody can always move."""

from pathlib import Path

import pytest

import rulespec
from properties import check

BOX = (Path(__file__).with_name("specs") / "shut_the_box.rules").read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "verdict"),
    [(BOX, "proved"), (BOX.replace("if can_shut:", "if can_shut or thrown == 2:"), "violated")],
    ids=["as written", "with a throw that nothing fits"],
)
def test_a_sum_may_need_any_handful(text, verdict):
    spec, two = rulespec.loads(text), rulespec.Configuration(players=2)
    (result,) = check(spec, two, only=["never_stuck"], jobs=1).results
    assert result.verdict == verdict
